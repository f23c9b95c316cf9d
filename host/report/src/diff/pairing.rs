//! What tells that two items, one of each outline, are the same thing, though a re-render has replaced its nodes.

use std::hash::{BuildHasher, Hash, Hasher};

use kashsearch_page::outline::{Item, Kind};
use kashsearch_page::{Node, Page, Role, Struck};
use rustc_hash::FxBuildHasher;

use crate::notation;

/// One of the two outlines, with digests of its items.
pub(super) struct Side<'a> {
    pub page: &'a Page,
    pub items: &'a [Item],
    /// All that a person would notice about each item.
    pub content: Vec<u64>,
    /// The content of the whole record of each item, and the words of that record's title; zero outside records.
    records: Vec<(u64, u64)>,
}

/// What is compared of an item; none if it cannot be paired so.
pub(super) type Likeness = fn(&Side<'_>, usize) -> Option<u64>;

/// The ways to know an item that is as it was, from the surest. Its record counts, since rows share many cells.
pub(super) const UNCHANGED: [Likeness; 2] = [
    |side, at| Some(digest((side.records[at].0, side.content[at]))),
    |side, at| Some(digest((side.records[at].1, side.content[at]))),
];

/// The ways to know an item that has changed: a control by its label, and anything by its place.
pub(super) const CHANGED: [Likeness; 2] = [
    |side, at| {
        let control = side.page.node(side.items[at].control()?);
        let letters: String = control.name().chars().filter(|c| c.is_alphabetic()).collect();
        (!letters.is_empty()).then(|| digest((side.records[at].1, control.role(), letters, control.href())))
    },
    |side, at| {
        let (item, node) = (&side.items[at], side.page.node(side.items[at].node));
        let is_icon = item.kind == Kind::Control && !node.name().contains(char::is_alphabetic);
        let is_title = item.record.is_some() && side.page.record_title(at) == Some(at);
        (is_icon || (item.control().is_none() && !is_title))
            .then(|| digest((side.records[at].1, node.role(), node.rect().x, node.rect().y, node.font_size())))
    },
];

impl<'a> Side<'a> {
    pub fn of(page: &'a Page) -> Self {
        let items = page.outline();
        let content: Vec<_> = items.iter().map(|item| content(page, item)).collect();
        let mut records = Vec::with_capacity(items.len());
        for record in items.chunk_by(|a, b| a.record.is_some() && a.record == b.record) {
            let title = record.iter().find(|item| item.is_title(page)).map(|item| item.words(page));
            let whole = (digest(&content[records.len()..][..record.len()]), digest(title));
            records.extend(std::iter::repeat_n(if record.len() > 1 { whole } else { (0, 0) }, record.len()));
        }
        Self { page, items, content, records }
    }
}

fn digest(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

fn content(page: &Page, item: &Item) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    let node = page.node(item.control().unwrap_or(item.node));
    (&item.text, node.role(), node.marked_name(), item.repeats).hash(&mut hasher);
    if item.kind != Kind::Text {
        (notation::state(node), node.value()).hash(&mut hasher);
        if node.attribute("aria-label").is_some() || node.name().ends_with('…') {
            node.write_text(Struck::Marked, 4096, Node::is_visible).hash(&mut hasher);
        }
        if node.role() == Role::Select {
            node.options().for_each(|option| option.name().hash(&mut hasher));
        }
    }
    hasher.finish()
}
