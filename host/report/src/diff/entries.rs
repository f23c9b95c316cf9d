//! Groups changed items into the entries of a diff, so that it speaks of records and not of their cells.

use kashsearch_page::markup::floats;
use kashsearch_page::outline::Kind;
use kashsearch_page::{Node, NodeId, Page};
use rustc_hash::FxHashSet;

use super::matching::Matching;

/// Fewer controls of one kind are listed one by one.
pub(super) const MIN_RUN: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    Modified,
    Added,
    Removed,
    Moved,
}

/// Items of one line. They are places in the old outline if they were removed, and else in the new one.
#[derive(Clone)]
pub(super) struct Entry {
    pub change: Change,
    pub items: Vec<usize>,
    /// How many more changed items it stands for, as the first of a dialog that has closed does.
    pub unlisted: usize,
}

/// Every entry, by kind of change and then in the order of its page.
pub(super) fn of(matching: &Matching, before: &Page, after: &Page) -> Vec<Entry> {
    let added: FxHashSet<_> = matching.added.iter().copied().collect();
    let menus = in_menus(after, &matching.added);
    let mut changed = [&*matching.modified, &matching.added].concat();
    changed.retain(|at| menus.binary_search(at).is_err());
    changed.sort_unstable();
    let mut entries: Vec<_> = by_record(after, &changed).map(|changed| present(after, changed, &added)).collect();
    entries.extend(menus.iter().map(|at| Entry { change: Change::Added, items: vec![*at], unlisted: 0 }));
    entries.extend(removed(&matching.removed, before, after));
    let moved = by_record(after, &matching.moved).map(|moved| vec![title_among(after, moved).unwrap_or(moved[0])]);
    entries.extend(moved.map(|items| Entry { change: Change::Moved, items, unlisted: 0 }));
    entries.sort_by_key(|entry| entry.change);
    entries
}

/// Those of `added` that lie in a long menu which hangs from a record. They are no cells of it, and are listed as a run.
fn in_menus(page: &Page, added: &[usize]) -> Vec<usize> {
    let menu = |at: &usize| {
        let item = &page.outline()[*at];
        let record = page.node(item.record?);
        page.node(item.node).ancestors().take_while(|outer| outer.id() > record.id()).find(|outer| floats(*outer))
    };
    let menus = added.chunk_by(|a, b| menu(a).is_some() && menu(a) == menu(b));
    menus.filter(|items| items.len() >= MIN_RUN).flatten().copied().collect()
}

fn by_record<'a>(page: &'a Page, places: &'a [usize]) -> impl Iterator<Item = &'a [usize]> {
    let record = |at: &usize| page.outline()[*at].record;
    places.chunk_by(move |a, b| record(a).is_some() && record(a) == record(b))
}

/// The title of the record that `places` lie in, if it is one of them.
fn title_among(page: &Page, places: &[usize]) -> Option<usize> {
    page.record_title(places[0]).filter(|title| places.contains(title))
}

/// A record with a new title is told whole. In any other, what changed is told after the title.
fn present(page: &Page, changed: &[usize], added: &FxHashSet<usize>) -> Entry {
    let is_new = changed.iter().all(|at| added.contains(at));
    let (is_new, mut items) = match page.record_title(changed[0]) {
        Some(title) if changed.contains(&title) => {
            let is_listed = |at: &usize| page.outline()[*at].kind != Kind::OnHover;
            (added.contains(&title), page.record_range(title).filter(is_listed).collect())
        }
        title => {
            (is_new, changed.iter().copied().chain(title.filter(|_| !stand_alone(page, changed))).collect::<Vec<_>>())
        }
    };
    items.sort_unstable();
    Entry { change: if is_new { Change::Added } else { Change::Modified }, items, unlisted: 0 }
}

/// Whether they are fields with labels of their own, which need no title to be understood.
fn stand_alone(page: &Page, places: &[usize]) -> bool {
    places.iter().map(|at| &page.outline()[*at]).all(|item| {
        let node = page.node(item.node);
        let is_twin = |other: Node<'_>| other != node && other.name() == node.name() && other.is_visible();
        node.role().is_field() && !item.is_named_by_row && !node.name().is_empty() && !page.controls().any(is_twin)
    })
}

/// A record that is gone goes by its title, and a menu or a dialog that has closed by its first item.
fn removed(places: &[usize], before: &Page, after: &Page) -> Vec<Entry> {
    let layer = |at: &usize| -> Option<NodeId> {
        let is_gone = |outer: &Node<'_>| after.find(outer.key()).is_none_or(|now| !now.is_visible());
        let gone = before.node(before.outline()[*at].node).ancestors().take_while(is_gone);
        gone.filter(|outer| floats(*outer) || before.dialogs().any(|dialog| dialog == *outer)).last().map(Node::id)
    };
    let entry = |items, unlisted| Entry { change: Change::Removed, items, unlisted };
    let mut entries = Vec::new();
    for group in places.chunk_by(|a, b| layer(a) == layer(b)) {
        if layer(&group[0]).is_some() && group.len() > 2 {
            entries.push(entry(vec![group[0]], group.len() - 1));
            continue;
        }
        entries.extend(by_record(before, group).map(|gone| {
            match (title_among(before, gone), before.record_title(gone[0])) {
                (Some(title), _) => entry(with_more_if_initials(before, title, gone), 0),
                (None, title) => entry(title.into_iter().chain(gone.iter().copied()).collect(), 0),
            }
        }));
    }
    entries
}

/// `title`, and the next words of its record if it is so short that it may be an avatar or a sample that others share.
fn with_more_if_initials(page: &Page, title: usize, record: &[usize]) -> Vec<usize> {
    let items = page.outline();
    let next = record.iter().copied().find(|at| *at > title && items[*at].is_title(page));
    [title].into_iter().chain(next.filter(|_| items[title].words(page).len() <= 2)).collect()
}
