//! What a caller is told, and the lookups beside [`element`].

use expect_test::expect;
use kashsearch_page::Page;
use kashsearch_page::fixture::page;
use kashsearch_page::refs::{Label, Refs};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::buttons;
use crate::intent::{Purpose, Target, Values};
use crate::resolve::{ResolveError, Resolved, element, option, region};

fn show(outcome: Result<Resolved<'_>, ResolveError>) -> String {
    let found = |it: Resolved<'_>| format!("{} {}", Label::with_ref(it.node, None), it.note().unwrap_or_default());
    outcome.map_or_else(|error| error.to_string(), found).trim_end().to_owned() + "\n"
}

fn click(page: &Page, targets: &[&str]) -> String {
    let mut refs = Refs::default();
    targets.iter().map(|text| show(element(page, &mut refs, &Target::new(text), Purpose::Click, None))).collect()
}

#[test]
fn a_reply_gives_the_stage_or_the_way_on() {
    let page = page(&format!(
        "<table><tr><td>Ada<td><button>Delete</button><tr><td>Grace<td><button>Delete</button></table>{}<p hidden><button>Publish</button>",
        buttons("Submit|Unsubscribe|Sign in with Google")
    ));
    let targets = ["Delete", "Sumbit", "Google", "the button next to Grace", "Subscribe", "Publish", "Zeppelin", "e1"];
    expect![[r#"
        "Delete" fits 2: btn: Delete(e0) in Ada | btn: Delete(e1) in Grace; use a ref
        btn: Submit fuzzy 0.67
        btn: Sign in with Google semantic 0.77
        btn: Delete spatial 0.80
        nothing matches "Subscribe"; closest: btn: Unsubscribe(e2)
        btn: Publish is hidden; open what holds it first
        nothing matches "Zeppelin"; use a label or ref from the view, or look with find
        btn: Delete
    "#]]
    .assert_eq(&click(&page, &targets));
}

#[test]
fn a_ref_after_a_label_is_its_own_or_its_neighbours() {
    let page = page(
        "<ul><li><a href=/a>Bills for Ada</a> <button>Pay</button><li><a href=/b>Bob</a> <button>Pay</button></ul>",
    );
    let mut refs = Refs::default();
    let controls: Vec<_> = page.controls().inspect(|node| _ = refs.of(*node)).collect();
    for (text, index) in [("Bills for Ada(e0)", 0), ("Pay for Ada(e0)", 1), ("Pay near e2", 3), ("btn: Pay(e3)", 3)] {
        let found = element(&page, &mut refs, &Target::new(text), Purpose::Click, None);
        assert_eq!(found.map(|found| found.node), Ok(controls[index]), "{text}");
    }
}

#[test]
fn a_refusal_shows_no_value() {
    let target = Target::with_values("{{key}} button", &Values::parse(["key=hunter2"]).unwrap());
    let refusal = show(element(&page(""), &mut Refs::default(), &target, Purpose::Click, None));
    assert!(refusal.starts_with("nothing matches \"{{key}} button\""), "{refusal}");
}

#[test]
fn the_scope_beats_the_rest() {
    let page = page(
        "<h2>Billing</h2><button id=a>Edit</button><h2>Shipping</h2><button id=b>Edit</button><button id=c>Help</button>",
    );
    let mut refs = Refs::default();
    let scope = region(&page, &mut refs, "Billing").unwrap().section();
    let mut find = |text| element(&page, &mut refs, &Target::new(text), Purpose::Click, Some(scope)).unwrap().node;
    assert_eq!([find("Edit"), find("Help")].map(|node| node.attribute("id")), [Some("a"), Some("c")]);
}

#[test]
fn regions_go_by_name_or_kind() {
    let page = page(
        "<nav><a href=#p>Permissions</a></nav><fieldset id=p aria-labelledby=h><h2 id=h>Permissions</h2></fieldset>
        <table id=t><tr><td>1</table><h2 id=d>Important dates</h2><footer id=f>End</footer>",
    );
    let find = |text| region(&page, &mut Refs::default(), text).map(|node| node.attribute("id").unwrap());
    assert_eq!(["Permissions", "the table", "dates", "footer"].map(find), ["p", "t", "d", "f"].map(Ok));
    expect![[
        r#"no region matches "Zeppelin"; there are: page | nav | Permissions | table | Important dates | footer"#
    ]]
    .assert_eq(&find("Zeppelin").unwrap_err().to_string());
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
        option: Norway semantic 0.90
        option: Norway fuzzy 0.67
        "Korea" fits 2: option: North Korea | option: South Korea; use a ref
        no option matches "listed"; the options are: Choose | Norway | North Korea | South Korea | Not listed | 10 | 100
        option: 10
        no option matches "1"; the options are: Choose | Norway | North Korea | South Korea | Not listed | 10 | 100
        option: Norway semantic 0.80
    "#]]
    .assert_eq(&wanted.map(|wanted| show(option(&options, wanted))).concat());
}

fn label() -> impl Strategy<Value = String> {
    let words = "Save|Sign|in|up|with|near|the|first|Last|button|link|row|to|and|Order|7|1042|Don't|all|登录|Café|top";
    let word = prop::sample::select(words.split('|').collect::<Vec<_>>());
    prop::collection::vec(word, 1..16).prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_name_as_a_view_shows_it_reaches_its_element_or_a_tie(labels in prop::collection::vec(label(), 1..5)) {
        let page = page(&buttons(&labels.join("|")));
        for node in page.controls() {
            let target = Target::new(&Label::with_ref(node, None).name);
            match element(&page, &mut Refs::default(), &target, Purpose::Click, None) {
                Ok(found) => prop_assert_eq!(found.node, node),
                Err(error) => prop_assert!(matches!(error, ResolveError::Tie { .. }), "{}", error),
            }
        }
    }

    #[test]
    fn one_number_is_never_taken_for_another(asked in 0..2000u32, present in 0..2000u32, noun in "Order|Invoice no\\.|Row|Item") {
        let page = page(&buttons(&format!("{noun} {present}")));
        let found = element(&page, &mut Refs::default(), &Target::new(&format!("{noun} {asked}")), Purpose::Click, None);
        prop_assert_eq!(found.is_ok(), asked == present);
    }
}
