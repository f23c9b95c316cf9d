//! What a caller is told, and the lookups beside [`element`].

use std::sync::Arc;

use expect_test::expect;
use kashsearch_language::action::Purpose;
use kashsearch_language::target::Target;
use kashsearch_page::fixture::page;
use kashsearch_page::refs::{Label, Refs};
use kashsearch_page::{Node, Page};
use kashsearch_text::values::Values;

use super::buttons;
use crate::{Focus, LastStep, ResolveError, Resolved, element, option};

fn region<'a>(page: &'a Page, refs: &mut Refs, text: &str) -> Result<Node<'a>, ResolveError> {
    element(page, refs, &Target::new(text), Purpose::Region, Focus::default()).map(|found| found.node)
}

fn show(outcome: Result<Resolved<'_>, ResolveError>) -> String {
    let found = |it: Resolved<'_>| format!("{} {}", Label::with_ref(it.node, None), it.note().unwrap_or_default());
    outcome.map_or_else(|error| error.to_string(), found).trim_end().to_owned() + "\n"
}

fn click(page: &Page, targets: &[&str]) -> String {
    let mut refs = Refs::default();
    targets
        .iter()
        .map(|text| show(element(page, &mut refs, &Target::new(text), Purpose::Click, Focus::default())))
        .collect()
}

#[test]
fn a_reply_gives_the_stage_or_the_way_on() {
    let page = page(&format!(
        "<table><tr><td>Ada<td><button>Delete</button><tr><td>Grace<td><button>Delete</button></table>{}<p hidden><button>Publish</button>",
        buttons("Submit|Unsubscribe|Sign in with Google")
    ));
    let targets = [
        "Delete",
        "Sumbit",
        "Google",
        "the button next to Grace",
        "Subscribe",
        "Delete for Gracie",
        "Publish",
        "Zeppelin",
        "e1",
    ];
    expect![[r#"
        "Delete" fits 2: btn: Delete(e0) in Ada | btn: Delete(e1) in Grace; use a ref
        btn: Submit fuzzy 0.83
        nothing matches "Google"; closest: btn: Sign in with Google(e2)
        btn: Delete in Grace; spatial 0.80
        nothing matches "Subscribe"; closest: btn: Unsubscribe(e3)
        nothing matches "Delete for Gracie"; closest: btn: Delete(e1) in Grace | btn: Delete(e0) in Ada
        btn: Publish is hidden; open what holds it first
        nothing matches "Zeppelin"; use a label or ref from the view, or look with find
        btn: Delete
    "#]]
    .assert_eq(&click(&page, &targets));
}

#[test]
fn options_that_were_run_together_get_a_hint() {
    let page = page("<select multiple><option>Bug<option>Docs</select>");
    let options = Vec::from_iter(page.nodes().filter(|node| node.tag() == "option"));
    let refusal = crate::option(&options, "Bug and Docs").unwrap_err().to_string();
    assert!(refusal.ends_with("Bug | Docs; to pick several, put each in quotes"), "{refusal}");
}

#[test]
fn an_open_modal_is_suggested_from_first() {
    let dialog = format!("<div role=dialog aria-modal=true>{}</div>", buttons("Cancel|Revoke access"));
    let page = page(&(buttons("Give access|Deny access|Ask access") + &dialog));
    let refusal = click(&page, &["access"]);
    assert!(refusal.contains("closest: btn: Revoke access("), "{refusal}");
}

#[test]
fn a_ref_after_a_label_is_its_own_or_its_neighbours() {
    let page = page(
        "<ul><li><a href=/a>Bills for Ada</a> <button>Pay</button><li><a href=/b>Bob</a> <button>Pay</button></ul>",
    );
    let mut refs = Refs::default();
    let controls: Vec<_> = page.controls().inspect(|node| _ = refs.of(*node)).collect();
    for (text, index) in [("Bills for Ada(e0)", 0), ("Pay for Ada(e0)", 1), ("Pay near e2", 3), ("btn: Pay(e3)", 3)] {
        let found = element(&page, &mut refs, &Target::new(text), Purpose::Click, Focus::default());
        assert_eq!(found.map(|found| found.node), Ok(controls[index]), "{text}");
    }
}

#[test]
fn a_refusal_shows_no_value() {
    let target = Target::with_values("{{key}} button", &Values::parse(["key=hunter2"]).unwrap());
    let refusal = show(element(&page(""), &mut Refs::default(), &target, Purpose::Click, Focus::default()));
    assert!(refusal.starts_with("nothing matches \"{{key}} button\""), "{refusal}");
}

#[test]
fn the_scope_beats_the_rest() {
    let page = page(
        "<h2>Billing</h2><button id=a>Edit</button><h2>Shipping</h2><button id=b>Edit</button><button id=c>Help</button>",
    );
    let mut refs = Refs::default();
    let scope = region(&page, &mut refs, "Billing").unwrap().section();
    let mut find = |text| {
        element(&page, &mut refs, &Target::new(text), Purpose::Click, Focus { scope: Some(scope), last_step: None })
            .unwrap()
            .node
    };
    assert_eq!([find("Edit"), find("Help")].map(|node| node.attribute("id")), [Some("a"), Some("c")]);
}

#[test]
fn regions_go_by_name_or_kind() {
    let page = page(
        "<nav><a href=#p>Permissions</a></nav><fieldset id=p aria-labelledby=h><h2 id=h>Permissions</h2></fieldset>
        <table id=t><tr><td>1</table><h2 id=d>Important dates</h2><footer id=f>End</footer>",
    );
    let find = |text| region(&page, &mut Refs::default(), text).map(|node| node.attribute("id").unwrap());
    assert_eq!(["Permissions", "the table", "Important", "footer"].map(find), ["p", "t", "d", "f"].map(Ok));
    expect![[
        r#"no region matches "Zeppelin"; there are: page | nav | Permissions | table | Important dates | footer"#
    ]]
    .assert_eq(&crate::suggest::regions(&page, &Target::new("Zeppelin")).to_string());
}

#[test]
fn options_follow_the_rules_of_labels() {
    let page = page(
        "<select><option value=''>Choose<option value=no>Norway<option>North Korea<option>South Korea<option>Not listed
        <option>10<option>100</select>",
    );
    let options: Vec<_> = page.root().options().collect();
    let wanted = ["norway", "no", "Norwya", "Korea", "listed", "10", "1", "the first option"];
    expect![[r#"
        option: Norway
        option: Norway semantic 0.75
        option: Norway fuzzy 0.83
        no option matches "Korea"; the options are: Choose | Norway | North Korea | South Korea | Not listed | 10 | 100
        no option matches "listed"; the options are: Choose | Norway | North Korea | South Korea | Not listed | 10 | 100
        option: 10
        no option matches "1"; the options are: Choose | Norway | North Korea | South Korea | Not listed | 10 | 100
        option: Norway spatial 0.80
    "#]]
    .assert_eq(&wanted.map(|wanted| show(option(&options, wanted))).concat());
}

#[test]
fn the_menu_just_opened_and_the_form_just_filled_win_a_tie() {
    let html = |state: &str, added: &str| {
        format!(
            "<a href=/all>History</a> <a href=/in>Sign in</a> <button data-key=9>Add row</button>
            <form><input data-key=1><button id=form>Sign in</button></form><button data-key=2 aria-expanded=true>More</button>
            <div {state}><a id=menu href=#>History</a></div><ul><li>Ada <button>Delete</button>{added}</ul>"
        )
    };
    let (before, after) =
        (Arc::new(page(&html("hidden", ""))), page(&html("", "<li>Bob <button id=new>Delete</button>")));
    let find = |element_id, purpose, text| {
        let target = after.nodes().find(|node| node.key().element == element_id).unwrap().key();
        let focus = Focus { scope: None, last_step: Some(&LastStep { before: Arc::clone(&before), target, purpose }) };
        element(&after, &mut Refs::default(), &Target::new(text), Purpose::Click, focus).ok()?.node.attribute("id")
    };
    assert_eq!(find(1, Purpose::Fill, "Sign in"), Some("form"));
    assert_eq!(find(2, Purpose::Click, "History"), Some("menu"));
    assert_eq!([find(1, Purpose::Fill, "Delete"), find(9, Purpose::Click, "Delete")], [None, None]);
}
