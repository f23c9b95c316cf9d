use expect_test::{Expect, expect};
use kashsearch_page::fixture;

use super::*;
use crate::view::{DEFAULT_BUDGET, Focus, View};

const FILLER: &str = "<main><p>One<p>Two<p>Three<p>Four<p>Five<p>Six<p>Seven<p>Eight<p>Nine</main>";

fn diff(before: &Page, after: &Page, churn: Churn) -> String {
    let mut refs = Refs::default();
    View::of(before, &mut refs, Focus::Page, DEFAULT_BUDGET);
    refs.follow(before, after);
    Diff::between(before, after, &mut refs, churn, DEFAULT_BUDGET).map_or("a full view".into(), |diff| diff.to_string())
}

#[track_caller]
fn check(before: &str, after: &str, expect: Expect) {
    let page = |html| fixture::page(&format!("{FILLER}{html}"));
    expect.assert_eq(&diff(&page(before), &page(after), Churn::Ignore));
}

#[test]
fn added_removed_and_modified() {
    check(
        "<p data-key=1>Total: 9</p><a data-key=2 href=/c>Coupon</a><dl><dt data-key=5>Items<dd data-key=6>1</dl>",
        "<p data-key=1>Total: 7</p><input data-key=3 aria-label=Code><dl><dt data-key=5>Items<dd data-key=6>2</dl>",
        expect![[r#"
            added: [input: Code(e1)]
            removed: [link: Coupon(e0)]
            modified: [Total: 7, 2 (after Items)]"#]],
    );
}

#[test]
fn options_of_one_name_are_told_apart_by_their_group() {
    let town = |maine, oregon| {
        format!(
            "<select aria-label=Town><optgroup label=Maine><option value=me {maine}>Portland</optgroup>
            <optgroup label=Oregon><option value=or {oregon}>Portland</select>"
        )
    };
    check(
        &town("selected", ""),
        &town("", "selected"),
        expect![[r#"modified: [select: Town(e0)="Portland" in Oregon of Portland/Portland]"#]],
    );
}

#[test]
fn a_re_render_of_the_same_content_is_no_change() {
    check(
        "<p data-key=1>Hi</p><button data-key=2>Go</button>",
        "<p data-key=3>Hi</p><button data-key=4>Go</button>",
        expect!["no change"],
    );
}

#[test]
fn a_new_order_is_a_change() {
    check(
        "<p data-key=1>Ada<p data-key=2>Grace<p data-key=3>Linus",
        "<p data-key=2>Grace<p data-key=3>Linus<p data-key=1>Ada",
        expect!["moved: [Ada (after Linus)]"],
    );
}

#[test]
fn a_dialog_is_announced_and_a_row_stays_together() {
    check(
        "",
        "<table><tr><td>Ada<td>Admin</table><dialog open aria-label=Confirm><p>Sure?</p><button>Yes</button></dialog>",
        expect!["added: [Ada | Admin, dialog: Confirm, Sure?, btn: Yes(e0)]"],
    );
}

#[test]
fn most_of_the_page_or_another_address_calls_for_a_view() {
    let before = fixture::page(FILLER);
    assert_eq!(diff(&before, &fixture::page("<h1>Inbox</h1>"), Churn::Ignore), "a full view");
    let grown = format!("{FILLER}<p>A<p>B<p>C<p>D<p>E");
    let at = |url: &'static str| fixture::page_with(&grown, |summary| summary.url = url.into());
    assert_eq!(diff(&before, &at("https://example.test/inbox"), Churn::Ignore), "a full view");
    assert!(
        diff(&before, &at("https://example.test/?q=1"), Churn::Ignore)
            .starts_with("url: https://example.test/?q=1\nadded:")
    );
}

#[test]
fn a_clock_is_not_the_effect_of_an_action() {
    let at =
        |time| fixture::page_with(&format!("<p>Now <b data-key=1>{time}</b></p>"), |summary| summary.churn = vec![1]);
    assert_eq!(diff(&at("10:00"), &at("10:01"), Churn::Ignore), "no change");
    assert_eq!(diff(&at("10:00"), &at("10:01"), Churn::Report), "modified: [Now 10:01]");
}

#[test]
fn a_long_diff_keeps_the_alert_and_counts_what_it_drops() {
    let lines = |count| (0..count).map(|i| format!("<p>Entry number {i} of the log")).collect::<String>();
    let after = fixture::page(&format!("{}<p role=alert>Disk full", lines(2000)));
    let diff = diff(&fixture::page(&lines(1000)), &after, Churn::Ignore);
    assert!(diff.contains("Disk full, +") && kashsearch_text::tokens::count(&diff) <= DEFAULT_BUDGET, "{diff}");
}

#[test]
fn a_long_text_shows_the_parts_that_changed() {
    let filler = |from: usize| (from..from + 150).map(|n| format!("w{n}")).collect::<Vec<_>>().join(" ");
    let text = |key, [a, b, c]: [&str; 3]| format!("<p data-key={key}>{a} {} {b} {} {c}", filler(0), filler(150));
    let before = text(1, ["Due", "is not paid", "100"]);
    check(&before, &text(1, ["Due", "is not paid", "900"]), expect!["modified: […w296 w297 w298 w299 900]"]);
    check(
        &before,
        &text(2, ["Due", "is not paid", "100 and more"]),
        expect!["modified: […w297 w298 w299 100 and more]"],
    );
    check(&before, &text(2, ["Late", "is not paid", "100"]), expect!["modified: [Late w0 w1 w2 w3…]"]);
    check(
        &before,
        &text(1, ["Late", "is paid", "900"]),
        expect![[
            r#"modified: [Late w0 w1 w2 w3 … w147 w148 w149 is paid w150 w151 w152 … w296 w297 w298 w299 900 (without "not")]"#
        ]],
    );
    let clauses = |last| format!("<p data-key=1>{}{last}", "今日は休みです。".repeat(80));
    check(
        &clauses("残り三日"),
        &clauses("残り二日"),
        expect!["modified: […今日は休みです。今日は休みです。今日は休みです。今日は休みです。残り二日]"],
    );
}

#[test]
fn a_change_past_the_cut_of_a_value_or_a_heading_is_shown() {
    let words = "one two three ".repeat(40);
    let page = |end| format!("<h2 data-key=1>{words}{end}</h2><input data-key=2 aria-label=Note value='{words}{end}'>");
    check(
        &page("yes"),
        &page("no"),
        expect![[
            r#"modified: [h2: one two three one two three one two three one two three one two three one two… (now "…three one two three no"), input: Note(e0) (now "…three one two three no")]"#
        ]],
    );
}

/// A table whose elements are all new, as after a redraw.
fn redrawn(generation: u32, rows: &[[&str; 3]]) -> String {
    let mut keys = generation * 100..;
    let mut key = || keys.next().unwrap();
    let mut row = |cells: &[&str; 3]| {
        format!("<tr data-key={}>{}", key(), cells.map(|it| format!("<td data-key={}>{it}", key())).concat())
    };
    format!("<table>{}</table>", rows.iter().map(&mut row).collect::<String>())
}

#[test]
fn a_diff_speaks_of_records() {
    let (ada, grace) = (["Ada", "Admin", "Active"], ["Grace", "Admin", "Paused"]);
    let before = redrawn(1, &[ada, grace]);
    check(
        &before,
        &redrawn(2, &[["Linus", "Admin", "Active"], grace]),
        expect![[r#"
        added: [Linus | Admin | Active]
        removed: [Ada]"#]],
    );
    check(
        &before,
        &redrawn(2, &[["Ada", "Admin", "Paused"], ["Grace", "Admin", "Active"]]),
        expect!["modified: [Ada | Paused, Grace | Active]"],
    );
    check(&before, &redrawn(2, &[grace, ada]), expect!["moved: [Grace (after Nine)]"]);
    let (small, large) = (["Ag", "Small", "13px"], ["Ag", "Large", "18px"]);
    check(&redrawn(1, &[small, large]), &redrawn(2, &[small]), expect!["removed: [Ag | Large]"]);
}

#[test]
fn a_new_value_in_a_redrawn_field_is_one_change() {
    let form = |key: u32, value| {
        format!("<p data-key={key}>Total: {value}</p><input data-key={} aria-label=X value={value}>", key + 1)
    };
    check(&form(1, 13), &form(3, 12), expect![[r#"modified: [Total: 12, input: X(e0)="12"]"#]]);
}

#[test]
fn a_long_run_is_one_entry_and_a_closed_menu_goes_by_its_first_item() {
    let items: String = (1..=6).map(|i| format!("<p><button>Item {i}</button>")).collect();
    let menu = format!("<div data-key=1 style=position:absolute>{items}</div>");
    check(
        "",
        &menu,
        expect!["added: [btns: Item 1(e0) | Item 2(e1) | Item 3(e2) | Item 4(e3) | Item 5(e4) | Item 6(e5)]"],
    );
    check(&menu, "", expect!["removed: [btn: Item 1(e0), +5 more]"]);
}

#[test]
fn a_menu_that_hangs_from_a_row_is_a_run_and_no_new_row() {
    let items: String = (1..=5).map(|i| format!("<div style=cursor:pointer data-key=1{i}>Item {i}</div>")).collect();
    let table = |menu: &str| {
        format!(
            "<table data-key=1><tr data-key=2><td data-key=3><button data-key=4>Pick</button>{menu}<td data-key=5>Oak
            <tr data-key=6><td data-key=7>None<td data-key=8>Elm</table>"
        )
    };
    check(
        &table(""),
        &table(&format!("<div data-key=9 style=position:absolute>{items}</div>")),
        expect!["added: [btns: Item 1(e1) | Item 2(e2) | Item 3(e3) | Item 4(e4) | Item 5(e5)]"],
    );
}
