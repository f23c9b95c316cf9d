//! Changes whole pages as redesigns do, and counts what is found again.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use kashsearch_page::fixture::page;
use kashsearch_page::{Node, Page};
use kashsearch_text::synonyms::rewordings;
use regex::{Captures, Regex};

use crate::Descriptor;
use crate::clue::Clue;

/// A page is a list of parts. `old~new` is a label and its rewording, `#id` an id, and `|` parts the items of a list.
const PARTS: &[(&str, &str, &str)] = &[
    (
        "<nav><ul>{}</ul></nav>",
        "<li><a @ href=/{1}>{0}</a></li>",
        "Pricing~Plans,pricing|Docs~Guides,docs|Blog~News,blog|Contact~Talk to us,contact|Careers~Jobs,jobs",
    ),
    (
        "<header>{}</header>",
        "<button @ id={1}>{0}</button>",
        "Sign in~Log in,login|Sign up~Register,join|Search~Search the site,find|Help~Help center,help",
    ),
    (
        "<form><h2>Billing</h2>{}<button @>Save~Save changes</button></form>",
        "<p><label>{0} <input @ id=b-{1} name=bill_{1}></label></p>",
        "Name~Full name,name|Street~Address,street|City~Town,city|ZIP~Postcode,zip",
    ),
    (
        "<form><h2>Shipping</h2>{}<button @>Save~Save changes</button></form>",
        "<p><label>{0} <input @ id=s-{1} name=ship_{1}></label></p>",
        "Name~Full name,name|Street~Address,street|City~Town,city|ZIP~Postcode,zip",
    ),
    (
        "<section><h2>People</h2><table><tr><th>Name<th>Role<th>Admin<th>Alerts<th></tr>{}</table></section>",
        "<tr><td>{0}<td>{1}<td><input @ type=checkbox aria-label=Allow><td><input @ type=checkbox aria-label=Allow>\
         <td><button @ id=edit%>Edit~Modify</button> <button @ id=del% class=danger>Delete~Remove</button></tr>",
        "Ada,Owner|Grace,Editor|Linus,Editor|Ada Byron,Viewer|Alan,Viewer",
    ),
    (
        "<section><h2>Orders</h2><ul>{}</ul></section>",
        "<li><a @ href=/orders/{0}>Order {0}</a> <span>{1}</span> <button @>Track~Track parcel</button></li>",
        "1041,Open|1042,Open|1043,Sent|1044,Late",
    ),
    (
        "<section><h2>Shop</h2><div>{}</div></section>",
        "<div class=card><h3>{0}</h3><p>{1}</p><button @ data-testid=add>Add to cart~Add to bag</button>\
         <a @ href=#>Details~View details</a></div>",
        "Blue mug,$9|Red mug,$9|Teapot,$30|Kettle,$45",
    ),
    (
        "<fieldset><legend>Delivery</legend>{}</fieldset>",
        "<label><input @ type=radio name=via value={1}>{0}</label>",
        "Standard~Economy,post|Express~Next day,air|Pick up~Collect,shop",
    ),
    (
        "<aside><h2>Mail</h2>{}</aside>",
        "<button @ id={1}>{0}</button>",
        "Subscribe~Subscribe now,sub|Unsubscribe~Unsubscribe now,unsub|Show tips~Show me tips,on|Hide tips~Hide the tips,off",
    ),
    (
        "<footer>{}</footer>",
        "<button @ data-testid={1}>{0}</button>",
        "Continue~Next,go|Continue and pay~Pay now,pay|Cookies~Privacy choices,privacy|Help~Support,support",
    ),
];

static MARKUP: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?<rename>[^<>~]+~[^<>]+)| id=(?<id>[^ >]+)|class=(?<class>\w+)").unwrap());
static CONTROL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<input data-key=(\d+)[^>]*>|<(?:a|button) data-key=(\d+).*?</(?:a|button)>").unwrap()
});

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, PartialEq)]
    struct Changes: u8 {
        const RENAMED = 1;
        const MOVED = 1 << 1;
        const REWRAPPED = 1 << 2;
        const REORDERED = 1 << 3;
        const NEW_IDS = 1 << 4;
    }
}

/// The page after `changes`, without the control of key `removed`. A control has the same key in every design.
fn design(changes: Changes, removed: Option<u32>) -> Page {
    let mut key = 0;
    let mut keyed = |html: String| {
        let mut pieces = html.split('@');
        let first = pieces.next().unwrap().to_owned();
        pieces.fold(first, |done, piece| {
            key += 1;
            format!("{done}data-key={key}{piece}")
        })
    };
    let mut parts = Vec::new();
    for (outer, item, items) in PARTS {
        let fill = |(first, second)| item.replace("{0}", first).replace("{1}", second);
        let mut items: Vec<_> = items.split('|').map(|item| keyed(fill(item.split_once(',').unwrap()))).collect();
        if changes.contains(Changes::REORDERED) {
            items.rotate_left(1);
            items.swap(0, 1);
        }
        let numbered = items.iter().enumerate().map(|(index, item)| item.replace('%', &index.to_string()));
        parts.push(keyed((*outer).into()).replace("{}", &numbered.collect::<String>()));
    }
    if changes.contains(Changes::MOVED) {
        parts.reverse();
        let relocated = |part: &String| part.replace("header>", "div>").replace("aside>", "header>");
        parts = parts.iter().map(|part| format!("<main>{}</main>", relocated(part))).collect();
    }

    let html = CONTROL
        .replace_all(&parts.concat(), |control: &Captures<'_>| {
            match control.get(1).or(control.get(2)).unwrap().as_str().parse().ok() {
                key if key == removed => String::new(),
                _ if changes.contains(Changes::REWRAPPED) => {
                    format!("<span class=wrap><span>{}</span></span>", &control[0])
                }
                _ => control[0].into(),
            }
        })
        .into_owned();
    page(&MARKUP.replace_all(&html, |found: &Captures<'_>| {
        if let Some((old, new)) = found.name("rename").and_then(|label| label.as_str().split_once('~')) {
            return if changes.contains(Changes::RENAMED) { new } else { old }.into();
        }
        match (changes.contains(Changes::NEW_IDS), found.name("id"), found.name("class")) {
            (true, Some(id), _) => format!(" id=ui{}", id.start()),
            (true, _, Some(class)) => format!("class=css-{}", class.len()),
            _ => found[0].to_owned(),
        }
    }))
}

fn key(node: Node<'_>) -> u32 {
    node.key().element
}

fn targets() -> BTreeMap<u32, Descriptor> {
    design(Changes::empty(), None).controls().map(|node| (key(node), Descriptor::of(node))).collect()
}

/// Whether the control has kept no handle and says something else, as one that replaced it would.
fn has_only_new_words(target: &Descriptor, page: &Page, wanted: u32) -> bool {
    let node = page.controls().find(|node| key(*node) == wanted).unwrap();
    let is_kept = |clue: Clue| clue.is_firm(target.clue(clue)) && clue.read(node).as_deref() == Some(target.clue(clue));
    let name = target.clue(Clue::Name);
    let is_synonym = rewordings(name).iter().any(|other| other.eq_ignore_ascii_case(node.name()));
    name != node.name() && !is_synonym && !Clue::HANDLES.into_iter().any(is_kept)
}

#[test]
fn surviving_targets_are_found_again() {
    let (targets, mut missed) = (targets(), Vec::new());
    let designs = (0..=Changes::all().bits()).map(Changes::from_bits_retain);
    let total = designs.len() * targets.len();
    for changes in designs {
        let page = design(changes, None);
        for (wanted, target) in &targets {
            match target.find(&page) {
                Ok(found) => assert_eq!(key(found.node), *wanted, "{changes:?}: {target:?}"),
                Err(_) if has_only_new_words(target, &page, *wanted) => {}
                Err(lost) => missed.push(format!("{changes:?}: {lost}")),
            }
        }
    }
    assert!(total > 2000 && missed.len() * 50 <= total, "missed {} of {total}: {missed:#?}", missed.len());
}

#[test]
fn nothing_stands_in_for_a_removed_target() {
    for (removed, target) in targets() {
        for changes in [Changes::empty(), Changes::all(), Changes::from_bits_truncate(removed as u8)] {
            let page = design(changes, Some(removed));
            assert_eq!(target.find(&page).ok(), None, "{changes:?}: {target:?}");
        }
    }
}
