use expect_test::{Expect, expect};
use kashsearch_page::fixture;
use kashsearch_page::refs::Refs;
use kashsearch_resolve::Proposals;

use super::*;

fn ask(question: &str, page: &Page, refs: &mut Refs) -> Answer {
    answer(&question.parse().unwrap(), &mut Finder::new(page, refs, &Proposals::default()))
}

const PAGE: &str = r#"<html lang=en><title>Team Dashboard</title><nav><a href=/a>Reports</a> <a href=/b>Billing</a></nav>
    <main><h1>Overview</h1><dl><dt>Balance<dd>$1,204.50<dt>Renewal date<dd>3 May</dl><p>Showing 1-20 of 345 results</p>
    <label>Email <input value="ada@example.test"></label><label><input type=checkbox checked> Alerts</label>
    <label>Password <input type=password value=hunter2></label>
    <label>Size <select><option>Small<option selected>Large</select></label><button disabled>Upgrade</button>
    <table><tr><th>Plan<th>Price<th>Seats<tr><td>Pro<td>$9<td>5<tr><td>Pro Max<td>$19<td>50<tr><td>Solo Lite<td>$2<td>1</table>
    <h2>Offices</h2>
    <div class=office><h3>Leeds</h3><p>12 Quay Street<br>Leeds LS1 4AP</p><p>Open since the spring of 2019, by the river</p><p>(555) 010-2000</p></div>
    <div class=office><h3>York</h3><p>Open since the winter of 2021, by the minster</p><p>(555) 010-3000</p></div>
    <div class=office><h3>Hull</h3><p>Open since the summer of 2024, by the docks</p><p>(555) 010-4000</p></div>
    <p>Order No. 1042</p><h2>Refunds</h2><p>You can return anything within 30 days.</p></main>"#;

#[track_caller]
fn check(questions: &str, expected: Expect) {
    let (page, mut refs) = (fixture::page(PAGE), Refs::default());
    let answers = questions.split(';').map(str::trim).map(|question| match ask(question, &page, &mut refs) {
        Answer::Text(text) => format!("{question} {text}\n"),
        Answer::Style { properties, .. } => format!("{question} {properties:?}\n"),
    });
    expected.assert_eq(&answers.collect::<String>());
}

#[test]
fn the_page_and_its_counts() {
    check(
        "what is the page title?; URL?; what is the main heading?; what is the page language?; how many links?;
        how many links are in the nav?; how many rows does the table have?; how many images are there on this page?;
        how many results were found?",
        expect![[r#"
            what is the page title? Team Dashboard
            URL? https://example.test/
            what is the main heading? Overview
            what is the page language? en
            how many links? 2
            how many links are in the nav? 2
            how many rows does the table have? 3
            how many images are there on this page? 0
            how many results were found? 345 results
        "#]],
    );
}

#[test]
fn controls_give_their_value_and_state() {
    check(
        "what is the value of Email?; what is in the Email field?; is Alerts checked?; is the Upgrade button enabled?;
        which size is selected?; what are the options in Size?; where does the Billing link go?; what is the password?;
        is there a dialog?; is there a Reports link?; is there a Billing button?; does the title contain Team?",
        expect![[r#"
            what is the value of Email? ada@example.test
            what is in the Email field? ada@example.test
            is Alerts checked? yes
            is the Upgrade button enabled? no: btn: Upgrade(e1) is disabled
            which size is selected? Large
            what are the options in Size? Small | Large
            where does the Billing link go? https://example.test/b
            what is the password? input: Password(e2) filled
            is there a dialog? no: no "dialog" on the page
            is there a Reports link? yes
            is there a Billing button? yes, as link: Billing(e4)
            does the title contain Team? yes
        "#]],
    );
}

#[test]
fn labelled_values_cells_and_cards() {
    check(
        "what is the balance?; when is the renewal?; what is the price of Pro?; how much does the Pro Max plan cost?;
        how many seats does Solo have?; what is the price in the last row?; what is York's phone number?;
        where is the Leeds office?; how many offices are there?; what is the balance of this account?; what is the order number?",
        expect![[r#"
            what is the balance? $1,204.50
            when is the renewal? 3 May
            what is the price of Pro? $9
            how much does the Pro Max plan cost? $19
            how many seats does Solo have? 1 (for "Solo Lite")
            what is the price in the last row? $2
            what is York's phone number? (555) 010-3000
            where is the Leeds office? 12 Quay Street, Leeds LS1 4AP
            how many offices are there? 3 items in the list that starts with "Leeds 12 Quay Street"
            what is the balance of this account? $1,204.50
            what is the order number? 1042
        "#]],
    );
}

#[test]
fn boxes_and_styles() {
    check(
        "how big is the Upgrade button?; what colour is the Upgrade button?; what is the font size of Overview?",
        expect![[r#"
            how big is the Upgrade button? 56x20 px at 684,140 on the page
            what colour is the Upgrade button? ["color"]
            what is the font size of Overview? ["font-size"]
        "#]],
    );
}

#[test]
fn all_else_gets_passages_and_never_a_guess() {
    check(
        "who won the cup in 1998?; what is the price?; what is the price of Enterprise?; what was the previous balance?;
        can I return a hat?; is there a login button?; what is the balance this month?; how many social links?; what is the phone number?",
        expect![[r#"
            who won the cup in 1998? no answer, and no passage has those words; try other words, or extract
            what is the price? no exact answer; closest passages:
            "Plan · Price · Seats"
            "Balance · $1,204.50 · Renewal date · 3 May · Showing 1-20 of 345 results · Email"
            "Pro · $9 · 5"
            what is the price of Enterprise? no exact answer; closest passages:
            "Plan · Price · Seats"
            "Balance · $1,204.50 · Renewal date · 3 May · Showing 1-20 of 345 results · Email"
            "Pro · $9 · 5"
            what was the previous balance? no exact answer; closest passages:
            "Balance · $1,204.50 · Renewal date · 3 May · Showing 1-20 of 345 results"
            can I return a hat? no exact answer; closest passages:
            "You can return anything within 30 days."
            is there a login button? no answer, and no passage has those words; try other words, or extract
            what is the balance this month? no exact answer; closest passages:
            "Balance · $1,204.50 · Renewal date · 3 May · Showing 1-20 of 345 results"
            how many social links? no answer, and no passage has those words; try other words, or extract
            what is the phone number? no exact answer; closest passages:
            "Leeds · 12 Quay Street · Leeds LS1 4AP · Open since the spring of 2019, by the river · (555) 010-2000"
            "York · Open since the winter of 2021, by the minster · (555) 010-3000"
            "Hull · Open since the summer of 2024, by the docks · (555) 010-4000"
        "#]],
    );
}

#[test]
fn a_value_may_stand_apart_from_its_label_and_a_filter_is_none() {
    let page = fixture::page(
        "<div role=combobox aria-label=Type>Type</div><div><div>Type</div><div><b>Full-time</b></div></div>
        <div><span data-box=0,100,40,20>Fuel</span><span data-box=200,100,50,20>Petrol</span></div>",
    );
    let answer = |question: &str| ask(question, &page, &mut Refs::default());
    assert_eq!(["what is the type?", "fuel"].map(answer), ["Full-time", "Petrol"].map(|it| Answer::Text(it.into())));
}

#[test]
fn rows_are_counted_by_a_whole_cell() {
    let page = fixture::page(
        "<table><tr><th>Name<th>Status<th>Total<tr><td>Ann<td>Active<td>5<tr><td>Bob<td>Inactive<td>50<tr><td>Cy<td>Inactive<td>9</table>",
    );
    let answers =
        ["how many rows are Active?", "how many rows are Inactive?"].map(|it| ask(it, &page, &mut Refs::default()));
    assert_eq!(answers, ["1", "2"].map(|it| Answer::Text(it.into())));
}

#[test]
fn a_sidebar_has_its_values_under_captions() {
    let page = fixture::page(
        "<main><h1>Crash</h1><h2>Steps</h2><p data-box=0,60,900,20>Open the cart<p>Pay</main><div data-box=1000,0,250,400>
        <div><div onclick=edit()><strong>Labels</strong></div><a href=/bug>bug</a><br><a href=/urgent>urgent</a></div>
        <div><button><b>Milestone</b></button><div><a href=/m>Spring</a></div></div>
        <b>Due date</b><p>None set</p><button>Edit</button><hr><p>Reference 7</div>",
    );
    let ask = |question| ask(question, &page, &mut Refs::default());
    assert_eq!(ask("what are the labels?"), Answer::Text("bug, urgent".into()));
    assert_eq!(ask("what is the milestone?"), Answer::Text("Spring".into()));
    assert_eq!(ask("what is the due date?"), Answer::Text("None set".into()));
    assert!(matches!(ask("what are the steps?"), Answer::Text(text) if text.starts_with("no exact answer")));
}
