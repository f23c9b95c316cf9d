use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::fixture;

fn people(rows: &[(u32, &str)]) -> Page {
    let row = |(key, name): &(u32, &str)| format!("<li><span>{name}</span> <button data-key={key}>Reply</button>");
    fixture::page(&format!("<ul>{}</ul>", rows.iter().map(row).collect::<String>()))
}

fn first_control(page: &Page) -> Node<'_> {
    page.controls().next().unwrap()
}

#[test]
fn a_ref_follows_its_element_through_a_re_render() {
    let (before, after) = (people(&[(1, "Ada"), (2, "Grace")]), people(&[(3, "Grace"), (4, "Ada")]));
    let mut refs = Refs::default();
    let ada = refs.of(first_control(&before));
    refs.follow(&before, &after);
    assert_eq!(refs.lookup(&after, ada).unwrap().key().element, 4);
}

#[test]
fn a_recycled_row_is_refused_with_what_is_there_now() {
    let (before, after) = (people(&[(1, "Ada"), (2, "Grace")]), people(&[(1, "Grace"), (2, "Ada")]));
    let mut refs = Refs::default();
    let ada = refs.of(first_control(&before));
    let refusal = refs.lookup(&after, ada).unwrap_err().to_string();
    assert_eq!(refusal, r#"e0 stood for "Ada", but that row now shows "Grace", as btn: Reply(e1)"#);
}

#[test]
fn a_label_changed_by_acting_keeps_its_ref_unless_another_record_moved_up() {
    let list = |first: &str| fixture::page(&format!("<li><button>{first}</button><li><button>Blue</button>"));
    for (label, survives) in [("Red (chosen)", true), ("Blue", false)] {
        let (before, after, mut refs) = (list("Red"), list(label), Refs::default());
        let red = refs.of(first_control(&before));
        refs.acted_on(first_control(&before), &after);
        assert_eq!(refs.lookup(&after, red).is_ok(), survives, "{label}");
    }
}

#[test]
fn the_same_button_in_another_dialog_is_no_successor() {
    let dialog = |key, file| fixture::page(&format!("<dialog open>Erase {file}?<button data-key={key}>Yes</button>"));
    let (before, after, mut refs) = (dialog(1, "a.txt"), dialog(2, "b.txt"), Refs::default());
    let yes = refs.of(first_control(&before));
    refs.follow(&before, &after);
    assert!(matches!(refs.lookup(&after, yes), Err(StaleRef::Gone { .. })));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn no_ref_ever_reaches_another_record(
        renders in prop::collection::vec(
            (Just(vec!["Ada", "Grace", "Linus", "Mary"]).prop_shuffle(), 1..=4usize, 0..3u32), 2..8)
    ) {
        let (mut refs, mut given, mut last) = (Refs::default(), FxHashMap::default(), people(&[]));
        for (names, length, generation) in renders {
            let rows: Vec<_> = (generation * 10 + 1..).zip(names).take(length).collect();
            let page = people(&rows);
            refs.follow(&last, &page);
            for (id, record) in &given {
                if let Ok(node) = refs.lookup(&page, *id) {
                    prop_assert_eq!(&node.row().unwrap().text(), record);
                }
            }
            for node in page.controls() {
                let record = node.row().unwrap().text();
                prop_assert_eq!(given.entry(refs.of(node)).or_insert(record.clone()), &record);
            }
            last = page;
        }
    }
}

#[test]
fn a_ref_follows_a_counter_and_a_twin_in_its_place_but_no_other_number() {
    let follows = |was: &str, is: &str| {
        let page = |html: &str, key: u32| {
            fixture::page(&html.replacen('#', &key.to_string(), 1).replace('#', &(key + 1).to_string()))
        };
        let (before, after, mut refs) = (page(was, 1), page(is, 3), Refs::default());
        let first = refs.of(first_control(&before));
        refs.follow(&before, &after);
        refs.lookup(&after, first).is_ok_and(|node| node == first_control(&after))
    };
    let button = |label: &str| format!("<button data-key=#>{label}</button>");
    assert!(follows(&button("Inbox <b>13</b>"), &button("Inbox <b>12</b>")));
    assert!(follows(&button("Drafts (1)"), &button("Drafts")));
    assert!(follows(&button("Edit").repeat(2), &button("Edit").repeat(2)));
    assert!(!follows(&button("Pay 13"), &button("Pay 12")));
    assert!(!follows(
        &(button("Order <b>1</b>") + &button("Order <b>2</b>")),
        &(button("Order <b>3</b>") + &button("Order <b>4</b>"))
    ));
}
