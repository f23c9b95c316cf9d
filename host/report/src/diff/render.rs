//! Writes the changes that matter most within a budget, and counts the others.

use kashsearch_page::outline::{Item, Kind};
use kashsearch_page::refs::{Label, Ref, Refs};
use kashsearch_page::{Node, Page, Role};
use kashsearch_text::escape::{escape, quote};
use kashsearch_text::{clip, tokens};
use rustc_hash::FxHashMap;

use super::Diff;
use super::excerpt::Excerpt;
use super::matching::{LONG_TEXT, Matching};
use crate::notation;

/// What is gone or only moved needs no more than recognising.
const MAX_BRIEF_ENTRIES: usize = 6;
const BRIEF_TEXT: usize = 40;
const FULL_TEXT: usize = 400;
/// More entries than this fit no budget.
const MAX_ENTRIES: usize = 150;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Modified,
    Added,
    Removed,
    Moved,
}

pub(super) fn short(text: &str, budget: usize) -> String {
    escape(&clip(text, (tokens::truncate(text, budget / 8).chars().count()).min(160)))
}

pub(super) fn within_budget(
    header: Diff,
    matching: &Matching,
    before: &Page,
    after: &Page,
    refs: &mut Refs,
    budget: usize,
) -> Diff {
    let mut writer = Writer { header, matching, before, after, excerpts: FxHashMap::default() };
    let ranked = writer.ranked();
    writer.excerpts = ranked
        .iter()
        .filter(|(change, _)| *change == Change::Modified)
        .filter_map(|(_, at)| Some((*at, writer.excerpt(*at)?)))
        .collect();
    let dearest = refs.upcoming_after(ranked.len());
    let fits = |length: usize| {
        let trial = writer.write(&ranked[..length], refs, &mut |_| dearest);
        tokens::fits(&trial.to_string(), budget * 2 / 3)
    };
    let lengths: Vec<_> = (1..=ranked.len()).collect();
    let length = if fits(ranked.len()) { ranked.len() } else { lengths.partition_point(|length| fits(*length)) };

    let mut chosen = ranked[..length].to_vec();
    chosen.sort_unstable_by_key(|(_, at)| *at);
    for (_, at) in chosen.iter().filter(|(change, _)| *change != Change::Removed) {
        if let Some(control) = after.outline()[*at].control() {
            refs.of(after.node(control));
        }
    }
    writer.write(&chosen, refs, &mut |node| refs.known(node.key()).unwrap_or(dearest))
}

struct Writer<'a> {
    header: Diff,
    matching: &'a Matching,
    before: &'a Page,
    after: &'a Page,
    /// What changed in each modified item that is too long to show it by its start.
    excerpts: FxHashMap<usize, Excerpt>,
}

impl Writer<'_> {
    fn list(&self, change: Change) -> &[usize] {
        match change {
            Change::Modified => &self.matching.modified,
            Change::Added => &self.matching.added,
            Change::Removed => &self.matching.removed,
            Change::Moved => &self.matching.moved,
        }
    }

    /// The changes worth telling, most important first: dialogs and alerts, the screen, then the rest.
    fn ranked(&self) -> Vec<(Change, usize)> {
        let urgency = |change: Change, at: usize| {
            if change >= Change::Removed {
                return 2;
            }
            let item = &self.after.outline()[at];
            let node = self.after.node(item.node);
            let is_message = || node.ancestors().any(|outer| matches!(outer.role(), Role::Alert | Role::Status));
            if self.after.dialogs().any(|dialog| dialog.contains(node)) || is_message() {
                0
            } else if item.on_screen {
                1
            } else {
                3
            }
        };
        let entries = |change, limit| self.list(change).iter().take(limit).map(move |at| (change, *at));
        let mut ranked: Vec<_> = entries(Change::Modified, usize::MAX)
            .chain(entries(Change::Added, usize::MAX))
            .chain(entries(Change::Removed, MAX_BRIEF_ENTRIES))
            .chain(entries(Change::Moved, MAX_BRIEF_ENTRIES))
            .collect();
        ranked.sort_by_cached_key(|(change, at)| urgency(*change, *at));
        ranked.truncate(MAX_ENTRIES);
        ranked
    }

    fn write(&self, chosen: &[(Change, usize)], refs: &Refs, ref_of: &mut dyn FnMut(Node<'_>) -> Ref) -> Diff {
        let mut entries = |change: Change| {
            let mut places: Vec<_> = chosen.iter().filter(|(kind, _)| *kind == change).map(|(_, at)| *at).collect();
            places.sort_unstable();
            let mut entries = match change {
                Change::Removed => places.iter().map(|at| self.removed(*at, refs)).collect(),
                _ => self.present(change, &places, ref_of),
            };
            let left_out = self.list(change).len() - places.len();
            entries.extend((left_out > 0).then(|| format!("+{left_out} more")));
            entries
        };
        Diff {
            added: entries(Change::Added),
            removed: entries(Change::Removed),
            modified: entries(Change::Modified),
            moved: entries(Change::Moved),
            ..self.header.clone()
        }
    }

    fn removed(&self, at: usize, refs: &Refs) -> String {
        let item = &self.before.outline()[at];
        let node = self.before.node(item.node);
        match item.kind {
            Kind::Control => {
                Label::new(node.role(), &clip(node.name(), BRIEF_TEXT), refs.known(node.key())).to_string()
            }
            _ => notation::item(item, self.before, None, BRIEF_TEXT),
        }
    }

    /// Writes items of the new page. Those that share a line there share an entry here.
    fn present(&self, change: Change, places: &[usize], ref_of: &mut dyn FnMut(Node<'_>) -> Ref) -> Vec<String> {
        let items = self.after.outline();
        let mut entries: Vec<String> = Vec::new();
        let mut last: Option<&Item> = None;
        for at in places {
            let (item, node) = (&items[*at], self.after.node(items[*at].node));
            let opened = self.after.dialogs().find(|dialog| dialog.contains(node) && self.is_new(*dialog));
            if let Some(dialog) =
                opened.filter(|dialog| !last.is_some_and(|last| dialog.contains(self.after.node(last.node))))
            {
                let name = Label::new(Role::Dialog, dialog.name(), None);
                entries.push(if dialog.name().is_empty() || dialog.name() == item.text {
                    "dialog".into()
                } else {
                    name.to_string()
                });
            }
            let id = item.control().map(|control| ref_of(self.after.node(control)));
            let mut written =
                notation::item(item, self.after, id, if change == Change::Moved { BRIEF_TEXT } else { FULL_TEXT });
            if let Some(Excerpt { passages, deleted }) = self.excerpts.get(at).filter(|_| change == Change::Modified) {
                written = match item.kind {
                    Kind::Text => escape(passages),
                    _ => format!("{written} (now {})", quote(passages, FULL_TEXT)),
                };
                written.extend(deleted.iter().map(|words| format!(" (without {})", quote(words, FULL_TEXT))));
            }
            let follows_in_row = item.opens_cell && last.is_some_and(|last| last.line == item.line);
            if change == Change::Moved || (change == Change::Modified && !follows_in_row && is_bare_figure(item)) {
                written += &self.position(*at, places);
            }
            match entries.last_mut().filter(|_| follows_in_row) {
                Some(row) => *row += &format!(" | {written}"),
                None => entries.push(written),
            }
            last = Some(item);
        }
        entries
    }

    fn excerpt(&self, at: usize) -> Option<Excerpt> {
        let (old, new) = (&self.before.outline()[self.matching.earlier[&at]], &self.after.outline()[at]);
        if new.kind == Kind::Text {
            return (new.text.len() > LONG_TEXT).then(|| Excerpt::of(&old.text, &new.text, FULL_TEXT))?;
        }
        // The label or the value of anything else is cut, and the change may lie past the cut.
        let whole = |page: &Page, item: &Item| {
            let node = page.node(item.node);
            node.value().map_or_else(|| node.text(), String::from)
        };
        let looks_same =
            notation::item(old, self.before, None, FULL_TEXT) == notation::item(new, self.after, None, FULL_TEXT);
        looks_same.then(|| Excerpt::of(&whole(self.before, old), &whole(self.after, new), BRIEF_TEXT * 3))?
    }

    fn is_new(&self, dialog: Node<'_>) -> bool {
        !self.before.dialogs().any(|old| old.key() == dialog.key())
    }

    /// Names what an item follows, or the row that it is in, unless that is listed too.
    fn position(&self, at: usize, listed: &[usize]) -> String {
        let items = self.after.outline();
        let line_start = items[..at].partition_point(|other| other.line < items[at].line);
        let Some(anchor) = (if line_start < at { Some(line_start) } else { at.checked_sub(1) }) else {
            return String::new();
        };
        let item = &items[anchor];
        let words = if item.text.is_empty() { self.after.node(item.node).name() } else { &item.text };
        if words.is_empty() || listed.binary_search(&anchor).is_ok() {
            return String::new();
        }
        format!(" (after {})", escape(&clip(words, 24)))
    }
}

/// Whether it is a number that says nothing without its label.
fn is_bare_figure(item: &Item) -> bool {
    item.kind == Kind::Text && !item.text.chars().any(char::is_alphabetic)
}
