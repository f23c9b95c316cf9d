//! Steps that do not name their element, and batches that stop before they do harm.

use expect_test::expect;

use crate::support::{Agent, Route, button, form};

#[tokio::test]
async fn a_near_miss_is_suggested_and_never_pressed() {
    let agent = Agent::on(&["Close account", "Deactivate account", "Pay now", "Print"].map(button).concat()).await;
    let intents =
        ["click Close", "click Close if present", "click Reactivate account", "open the invoice", "I need to print"];
    let mut replies = Vec::new();
    for intent in intents {
        replies.push(agent.act(intent).await);
    }
    expect![[r#"
        error: nothing matches "Close"; closest: btn: Close account(e0)
        done: click (skipped: not present)
        no change
        error: nothing matches "Reactivate account"; closest: btn: Deactivate account(e1) | btn: Close account(e0)
        error: nothing matches "the invoice"; use a label or ref from the view, or look with find
        error: "I" is no verb; use click, double-click, right-click, hover, fill X with Y, type Y into X, clear, select Y from X, check, uncheck, press, scroll, drag X to Y, upload FILE to X, accept dialog, dismiss dialog, assert, wait for, go to, reload, resize to WxH, emulate, close tab
        closest: btn: Print(e3)"#]].assert_eq(&replies.join("\n"));
    assert!(agent.site.hits().is_empty());
}

#[tokio::test]
async fn closing_the_dialog_presses_its_own_close_control() {
    let close = "<button aria-label=Close onclick=\"hit('x'); box.close()\">×</button>";
    let dialog = format!("<dialog id=box><h2>Account</h2>{}{close}</dialog>", button("Close account"));
    let agent = Agent::on(&format!("{dialog}<script>box.showModal()</script>")).await;
    let reply = agent.act("close the dialog").await;
    assert_eq!(agent.site.hits(), ["x"], "{reply}");
}

#[tokio::test]
async fn the_form_just_filled_and_the_menu_just_opened_win_a_tie() {
    let menu = "<button aria-haspopup=menu onclick='list.hidden = false'>More</button>
        <div role=menu id=list hidden><button role=menuitem onclick=\"hit('menu')\">Send</button></div>";
    let forms = form("<label>Email <input name=e></label>") + &form("<label>Code <input name=c></label>");
    let agent = Agent::on(&(forms + menu)).await;
    assert!(agent.act("click Send").await.contains("fits 2"));
    let reply = agent.act("fill Code with 7, click Send, click More, click Send").await;
    assert_eq!(agent.site.hits(), ["c=7", "menu"], "{reply}");
}

#[tokio::test]
async fn a_batch_stops_when_the_page_makes_another_number() {
    let field = r#"<label>Amount <input name=a oninput="value = value.replace(/\D/g, '')"></label>"#;
    let agent = Agent::on(&form(field)).await;
    expect![[r#"
        error: step 1 failed: the page did not keep the value as it was given
        not run: click Send
        done: fill Amount(e0) (the page made it "1250")
        modified: [input: Amount(e0)="1250"]"#]]
    .assert_eq(&agent.act("fill Amount with 12.50, click Send").await);
    assert!(agent.site.hits().is_empty());
}

#[tokio::test]
async fn a_batch_goes_on_when_the_page_only_formats_a_value() {
    let field = r#"<label>Card <input name=c oninput="value = value.replace(/(\d{4})(?=\d)/g, '$1 ')"></label>"#;
    let agent = Agent::on(&form(field)).await;
    let reply = agent.act("fill Card with 12345678, click Send").await;
    assert_eq!(agent.site.hits(), ["c=1234 5678"], "{reply}");
}

#[tokio::test]
async fn a_batch_stops_when_the_browser_refuses_a_form() {
    let agent = Agent::on(&(form("<label>Name <input name=n required></label>") + &button("Next"))).await;
    let reply = agent.act("click Send, click Next").await;
    assert!(reply.starts_with("error: step 1") && reply.contains("not run: click Next"), "{reply}");
    assert!(agent.site.hits().is_empty());
}

#[tokio::test]
async fn a_batch_stops_at_a_failed_write_but_not_at_a_failed_read() {
    let fetch = |method| format!("<button onclick=\"fetch('/note', {{ method: '{method}' }})\">{method}</button>");
    let agent = Agent::on(&(fetch("POST") + &fetch("GET") + &button("Publish"))).await;
    agent.site.route("/note", Route::text(500, "Down"));
    expect![[r#"
        error: step 1 failed: a request to change something on the site failed
        not run: click Publish
        done: click POST(e0)
        failed: POST /note 500"#]]
    .assert_eq(&agent.act("click POST, click Publish").await);
    assert!(agent.site.hits().is_empty());
    agent.act("click GET, click Publish").await;
    assert_eq!(agent.site.hits(), ["Publish"]);
}

#[tokio::test]
async fn an_assertion_guards_the_steps_after_it() {
    let agent = Agent::on(&format!("<dl><dt>Total<dd>$45</dl>{}", button("Pay"))).await;
    expect![[r#"
        error: step 1 failed: the assertion does not hold: "Total" is "$45"
        not run: click Pay"#]]
    .assert_eq(&agent.act("assert Total is $40, click Pay").await);
    assert!(agent.site.hits().is_empty());
    agent.act("assert Total is $45, click Pay").await;
    assert_eq!(agent.site.hits(), ["Pay"]);
}

#[tokio::test]
async fn a_select_that_fails_changes_nothing() {
    let editor = "<div id=editor contenteditable role=textbox aria-label=Style>My draft</div>";
    let agent = Agent::on(&format!("<a href=/milestones>Milestone</a>{editor}")).await;
    for intent in ["select Heading from Style", "select Backlog from Milestone"] {
        assert!(agent.act(intent).await.starts_with("error"), "{intent}");
    }
    assert_eq!(agent.inject("editor.textContent + location.pathname").await, "My draft/");
}

#[tokio::test]
async fn a_key_may_be_a_separator() {
    let agent =
        Agent::on("<script>onkeydown = event => event.key.length == 1 && hit(event.ctrlKey + event.key)</script>")
            .await;
    let reply = agent.act("press Ctrl+., press Ctrl+,").await;
    assert_eq!(agent.site.hits(), ["true.", "true,"], "{reply}");
}
