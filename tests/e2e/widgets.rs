//! Scripted widgets. Each page is the least that has the shape and the habits of one kind.

use expect_test::{Expect, expect};

use crate::support::Agent;

/// Opens `html` and takes each step. Compares the first line of each reply, and what the page reported of it.
async fn check(html: &str, steps: &[&str], expected: Expect) {
    let agent = Agent::on(html).await;
    let mut lines = Vec::new();
    for step in steps {
        let known = agent.site.hits().len();
        let reply = agent.act(step).await;
        lines.push(format!("{} {:?}", reply.lines().next().unwrap_or_default(), &agent.site.hits()[known..]));
    }
    expected.assert_eq(&lines.join("\n"));
}

#[tokio::test]
async fn lists() {
    let steps = [
        "select Norway from Country",
        "select Atlantis from Country",
        "select Item 40 from Part",
        "select \"Chile\" and \"Peru\" from Markets",
        "select Chile from Markets",
        "select Peru from Stubborn",
        "fill Region with South",
    ];
    check(
        include_str!("widgets/lists.html"),
        &steps,
        expect![[r#"
            done: select Norway from Country(e0) ["Norway"]
            error: no option matches "Atlantis"; the options are: Chile | Norway []
            done: select Item 40 from Part(e1) ["Item 40"]
            done: select Chile and Peru from Markets(e2) ["Chile", "Chile, Peru"]
            done: select Chile from Markets(e2) (already so) []
            error: combo: Stubborn(e3) did not take it; it is "Chile" []
            done: fill Region(e4) ["South"]"#]],
    )
    .await;
}

#[tokio::test]
async fn a_picker_that_redraws_its_search_field() {
    let steps = ["select Nobody from Assignee", "select Grace Hopper from Assignee"];
    check(
        include_str!("widgets/redrawn.html"),
        &steps,
        expect![[r#"
        error: no option matches "Nobody"; the options are: Ada Byron | Alan Kay []
        done: select Grace Hopper from Assignee(e0) ["Grace Hopper"]"#]],
    )
    .await;
}

#[tokio::test]
async fn autocompletes() {
    let steps = [
        "select Niger from Origin",
        "select Guin from Origin",
        "select Atlantis from Origin",
        "fill Origin with Peru",
        "fill Origin with Chile, click Chile",
        "fill Search with Peru",
    ];
    check(
        include_str!("widgets/autocompletes.html"),
        &steps,
        expect![[r#"
            done: select Niger from Origin(e0) ["Niger"]
            error: no option matches "Guin"; the options are: Guinea Bissau | Guinea Conakry | … []
            error: no option matches "Atlantis"; the options are: Chile | Guinea Bissau | Guinea Conakry []
            done: fill Origin(e0) (picked from its list) ["Peru"]
            done: fill Origin(e0), click Chile(e2) ["Chile"]
            done: fill Search(e1) []"#]],
    )
    .await;
}

#[tokio::test]
async fn dates() {
    let steps = [
        "fill Arrival with 9 March 2027",
        "fill Arrival with 2024-12-31",
        "fill Arrival with 13 December 2024",
        "fill Due with 9 March 2027",
        "fill Born with 9 March 1985, click Save",
        "fill Born with 03/04/1985",
    ];
    check(
        include_str!("widgets/dates.html"),
        &steps,
        expect![[r#"
        done: fill Arrival(e0) (it shows "3/9/2027") ["3/9/2027"]
        done: fill Arrival(e0) (it shows "12/31/2024") ["12/31/2024"]
        error: the calendar of input: Arrival(e0) does not offer 2024-12-13 []
        done: fill Due(e1) ["09.03.2027"]
        done: fill Born, click Save(e5) ["09,Mar,1985"]
        error: group: Born: the day and the month could be read either way round; write the date as YYYY-MM-DD []"#]],
    )
    .await;
}

#[tokio::test]
async fn sliders_and_switches() {
    let steps = ["set Volume to 63", "set Volume to 200", "set Guests to 4", "set Seats to 14", "check Alerts"];
    check(
        include_str!("widgets/sliders.html"),
        &steps,
        expect![[r#"
        done: fill Volume(e0) []
        error: slider: Volume(e0) goes from 0 to 100 []
        done: fill Guests(e1) ["63", "2", "3", "4"]
        done: fill Seats(e2) (the page made it "10") ["10"]
        done: check Alerts(e3) ["true"]"#]],
    )
    .await;
}

#[tokio::test]
async fn typed_fields() {
    let steps = [
        "fill Phone with 5551234",
        "fill Phone with none",
        "fill Code with 4711",
        "fill Script with let a",
        "fill Search with otters",
        "fill Name with Ada",
    ];
    check(
        include_str!("widgets/typed.html"),
        &steps,
        expect![[r#"
        done: fill Phone(e0) (the page made it "555-1234") []
        error: input: Phone(e0) did not take it; it is empty []
        done: fill Code ["4711"]
        done: fill Script(e5) ["let a"]
        done: fill Search(e6) (in input: Type to look up(e8), which it opened) ["otters"]
        error: input: Name(e7) lost the focus to input: Email(e9), so nothing was typed []"#]],
    )
    .await;
}

#[tokio::test]
async fn a_closed_shadow_root_in_the_markup() {
    let inside = "<label>Card <input oninput='hit(this.value)'></label>";
    let html = format!("<div><template shadowrootmode=closed>{inside}</template></div>");
    check(&html, &["fill Card with 4242"], expect![[r#"done: fill Card(e0) ["4242"]"#]]).await;
}

#[tokio::test]
async fn trees() {
    let steps = ["click Animals", "click Projects", "check Animals", "check Plants", "check Fern"];
    check(
        include_str!("widgets/trees.html"),
        &steps,
        expect![[r#"
        done: click Animals(e2) ["Animals"]
        done: click Projects(e0) ["Projects"]
        done: check Animals(e2) ["Animals true"]
        done: check Plants(e6) ["Plants 1"]
        done: check Fern(e8) ["Fern 1"]"#]],
    )
    .await;
}

#[tokio::test]
async fn lists_that_take_several() {
    let steps = [
        "select Bug from Tags",
        "select \"Bug\" and \"Docs\" from Tags",
        "select Legal from Teams",
        "select \"Legal\" and \"Sales\" from Teams",
        "select Monday from Days",
        "select Monday from Days",
        "click Invite, select Viewer from Roles, click Send",
    ];
    check(
        include_str!("widgets/several.html"),
        &steps,
        expect![[r#"
            done: select Bug from Tags(e0) ["Bug"]
            done: select Bug and Docs from Tags(e0) (it had "Bug" already) ["Bug,Docs"]
            done: select Legal from Teams(e1) ["Legal"]
            done: select Legal and Sales from Teams(e1) (it had "Legal" already) ["Legal,Sales"]
            done: select Monday from Days(e2) ["Monday"]
            error: combo: Days(e2) did not take it; it is "Never" [""]
            done: click Invite(e3), select Viewer from Roles(e6), click Send(e7) ["Viewer", "sent"]"#]],
    )
    .await;
}

#[tokio::test]
async fn fields_among_their_labels_and_wrappers() {
    let steps = [
        "click Fruit",
        "click the Minutes button",
        "select Large from Size",
        "click Size",
        "select Lisbon from Depot",
        "fill Code with 47",
    ];
    check(
        include_str!("widgets/wrapped.html"),
        &steps,
        expect![[r#"
            done: click Fruit(e0) ["fruit"]
            done: click Minutes(e2) ["opened"]
            done: select Large from Size(e3) []
            done: click Size(e3) []
            done: select Lisbon from Depot(e4) []
            done: fill Code(e6) ["47"]"#]],
    )
    .await;
}

#[tokio::test]
async fn a_hint_makes_a_password_only_of_a_field_without_suggestions() {
    let page = "<input aria-label=City role=combobox autocomplete=new-password value=Bern>
        <input aria-label=Key autocomplete=new-password value=hunter22>
        <input aria-label=Pin role=combobox type=password value=hunter33>";
    let view = Agent::new().await.open(page).await;
    assert!(view.contains("Bern") && !view.contains("hunter"), "{view}");
}

#[tokio::test]
async fn a_role_and_a_state_in_element_internals() {
    let page = "<label>Express <x-radio style='display:inline-block;padding:9px'></x-radio></label><script>
        customElements.define('x-radio', class extends HTMLElement {
          #internals = Object.assign(this.attachInternals(), { role: 'radio', ariaChecked: 'false' });
          connectedCallback() { this.onclick = () => (this.#internals.ariaChecked = 'true') }
        })</script>";
    expect![[r#"
        done: select Express(e0)
        modified: [radio: Express(e0) checked]"#]]
    .assert_eq(&Agent::on(page).await.act("choose Express").await);
}

#[tokio::test]
async fn a_card_keeps_its_ref_in_another_column() {
    let column = |title, cards| {
        format!(
            "<div class=column><h3>{title}</h3><ul style=padding:20px ondragover='return false'
            ondrop='this.append(held)'>{cards}</ul></div>"
        )
    };
    let board = column("To do", "<li draggable=true>Fix login<li draggable=true>Ship it")
        + &column("Done", "<li draggable=true>Plan")
        + "<script>ondragstart = ({ target }) => (held = target)</script>";
    expect![[r#"
        done: drag Fix login(e0) to Done
        moved: [btn: Fix login(e0) (after Plan)]"#]]
    .assert_eq(&Agent::on(&board).await.act("drag Fix login to Done").await);
}
