//! Editing a part of a text: typing at the caret, `highlight` and `replace`.

use expect_test::expect;
use serde_json::json;

use crate::support::Agent;

const CODE: &str =
    "<label>Code <textarea id=t rows=4>def mean(values):\n    return sum(valeus) / len(values)</textarea></label>";

#[tokio::test]
async fn type_presses_keys_at_the_caret() {
    let agent =
        Agent::on(&format!("{CODE}<script>t.onkeydown = (e) => {{ if (e.key == '#') hit('key') }}</script>")).await;
    agent.act(r#"click Code, press Ctrl+End, type " # ok""#).await;
    expect![[r#"
        def mean(values):
            return sum(valeus) / len(values) # ok"#]]
    .assert_eq(&agent.call("query", json!({ "question": "value of Code" })).await);
    assert_eq!(agent.site.hits(), ["key"]);
}

#[tokio::test]
async fn typing_follows_a_field_that_each_key_redraws() {
    let agent = Agent::on(
        "<div id=app></div><script>const draw = (value) => {
            app.innerHTML = `<input id=q aria-label=Search value='${value}' oninput='draw(this.value)'>`;
            q.focus(); q.selectionStart = value.length }; draw('sea ')</script>",
    )
    .await;
    expect![[r#"
        done: type Search(e0)
        modified: [input: Search(e0)="sea otters"]"#]]
    .assert_eq(&agent.act("type otters").await);
}

#[tokio::test]
async fn each_key_waits_for_what_the_last_one_left_for_later() {
    for later in ["setTimeout(tidy)", "requestAnimationFrame(tidy)", "channel.port2.postMessage(0)"] {
        // Like many masks, it rewrites the value at once and puts the caret back later.
        let agent = Agent::on(&format!(
            "<input id=q aria-label=Code><script>const channel = new MessageChannel();
            const tidy = channel.port1.onmessage = () => q.setSelectionRange(99, 99);
            q.oninput = () => {{ q.value = q.value.toUpperCase(); q.setSelectionRange(0, 0); {later} }}</script>"
        ))
        .await;
        agent.act("click Code, type abcdefghijklmnop").await;
        assert_eq!(agent.inject("q.value").await, "ABCDEFGHIJKLMNOP", "{later}");
    }
}

#[tokio::test]
async fn replace_takes_only_words_that_stand_once() {
    let agent = Agent::on(&format!("{CODE}<input aria-label=Mail type=email value=ada@exmaple.test>")).await;
    expect![[r#"error: input: Code(e0) has "values" in several places: "def mean(values):" | "return sum(valeus) / len(values)"; quote more of the one that you mean"#]].assert_eq(&agent.act(r#"replace "values" with "xs" in Code"#).await);
    expect![[r#"error: input: Code(e0) does not have "Mean"; quote them exactly, in their letter case"#]]
        .assert_eq(&agent.act(r#"replace "Mean" with "avg" in Code"#).await);
    agent.act(r#"replace "valeus" with "values" in Code, replace " / len(values)" with "", replace exmaple with example in Mail"#).await;
    expect![[r#"["def mean(values):\n    return sum(values)","ada@example.test"]"#]]
        .assert_eq(&agent.inject("[t.value, document.querySelector('input').value]").await);
}

#[tokio::test]
async fn highlighted_words_take_the_next_key() {
    let agent =
        Agent::on("<div id=n contenteditable aria-label=Notes><p>Check the <i>wea</i>ther.<p>Then go.</div>").await;
    agent.act(r#"highlight "weather" in Notes, press Ctrl+B, replace "Then go" with "Stay""#).await;
    expect!["<p>Check the <b><i>wea</i>ther</b>.</p><p>Stay.</p>"].assert_eq(&agent.inject("n.innerHTML").await);
}

#[tokio::test]
async fn a_password_is_not_searched() {
    let agent = Agent::on("<input type=password aria-label=PIN value=4711>").await;
    expect!["error: input: PIN(e0) holds a password or a secret, so it can only be filled anew"]
        .assert_eq(&agent.act(r#"highlight "47" in PIN"#).await);
}

#[tokio::test]
async fn an_editor_that_draws_a_part_says_so_and_is_edited_whole() {
    let agent = Agent::on(include_str!("pages/editor.html")).await;
    expect![[r#"
        line(0)
          line(1)
        line(2)
          line(3)
        line(4)
        [partial: the editor draws only these lines; scroll in it for the others]"#]]
    .assert_eq(&agent.call("query", json!({ "question": "value of Script" })).await);
    expect![[r#"
        done: replace Script(e0) (out of sight, so it was not read back)
        no change"#]]
    .assert_eq(&agent.act(r#"replace "line(41)" with "last()" in Script"#).await);
    expect![[r#"["line(40)","  last()","line(42)"]"#]]
        .assert_eq(&agent.inject("code.split('\\n').slice(40, 43)").await);
    assert!(agent.act(r#"replace "line(5" with "x" in Script"#).await.starts_with("done"));
    assert!(agent.act(r#"replace "line" with "x" in Script"#).await.contains("in several places"));
}

#[tokio::test]
async fn the_shortcuts_of_both_keyboards_edit_text() {
    let agent = Agent::on("<textarea id=t aria-label=Note></textarea>").await;
    for (keys, expected) in [
        ("Ctrl+Home x", "xone two\nred fox"),
        ("Cmd+Up x", "xone two\nred fox"),
        ("Ctrl+End x", "one two\nred foxx"),
        ("Cmd+Down x", "one two\nred foxx"),
        ("Cmd+Right x", "one twox\nred fox"),
        ("Cmd+Shift+Left x", "xo\nred fox"),
        ("Ctrl+Shift+Left x", "one xo\nred fox"),
        ("Ctrl+Shift+End x", "one twx"),
        ("Ctrl+Backspace", "one o\nred fox"),
        ("Cmd+Backspace", "o\nred fox"),
        ("Cmd+Delete", "one tw\nred fox"),
        ("Cmd+A x Cmd+Z", "one two\nred fox"),
        ("Cmd+A x Cmd+Z Cmd+Shift+Z", "x"),
        ("Cmd+A x Ctrl+Z Ctrl+Y", "x"),
    ] {
        agent.inject(r"t.value = 'one two\nred fox'; t.focus(); t.setSelectionRange(6, 6)").await;
        agent.call("diff", json!({})).await;
        agent.act(&format!("press {}", keys.replace(' ', ", press "))).await;
        assert_eq!(agent.inject("t.value").await, expected, "{keys}");
    }
}

#[tokio::test]
async fn a_shortcut_that_edits_nothing_still_scrolls() {
    let agent = Agent::on("<p style='height: 5000px'>Tall</p>").await;
    agent.act("press Ctrl+End").await;
    assert_eq!(agent.inject("scrollY > 4000").await, "true");
}
