//! Writes the changes that matter most within a budget, and counts the others.

use kashsearch_page::outline::{Item, Kind};
use kashsearch_page::refs::{Label, Ref, Refs};
use kashsearch_page::{Node, Page, Role};
use kashsearch_text::escape::{escape, quote};
use kashsearch_text::{clip, tokens};
use rustc_hash::FxHashMap;

use super::Diff;
use super::entries::{self, Change, Entry, MIN_RUN};
use super::excerpt::Excerpt;
use super::matching::{LONG_TEXT, Matching};
use crate::{notation, runs};

/// What is gone or only moved needs no more than recognising.
const MAX_BRIEF_ENTRIES: usize = 6;
const BRIEF_TEXT: usize = 40;
const CELL_TEXT: usize = 120;
const FULL_TEXT: usize = 400;
/// More entries than this fit no budget.
const MAX_ENTRIES: usize = 150;

type RefSource<'a> = dyn FnMut(Node<'_>) -> Ref + 'a;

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
    let entries = entries::of(matching, before, after);
    let mut writer = Writer { header, matching, entries: &entries, before, after, excerpts: FxHashMap::default() };
    let ranked = writer.ranked();
    let shown = |entries: &[&Entry]| -> Vec<usize> {
        entries.iter().filter(|entry| entry.change != Change::Removed).flat_map(|entry| entry.items.clone()).collect()
    };
    writer.excerpts = shown(&ranked).into_iter().filter_map(|at| Some((at, writer.excerpt(at)?))).collect();
    let dearest = refs.upcoming_after(shown(&ranked).len());
    let fits = |length: usize| {
        let trial = writer.write(&ranked[..length], refs, &mut |_| dearest);
        tokens::fits(&trial.to_string(), budget * 2 / 3)
    };
    let lengths: Vec<_> = (1..=ranked.len()).collect();
    let length = if fits(ranked.len()) { ranked.len() } else { lengths.partition_point(|length| fits(*length)) };

    let mut places = shown(&ranked[..length]);
    places.sort_unstable();
    for control in places.into_iter().filter_map(|at| after.outline()[at].control()) {
        refs.of(after.node(control));
    }
    writer.write(&ranked[..length], refs, &mut |node| refs.known(node.key()).unwrap_or(dearest))
}

struct Writer<'a> {
    header: Diff,
    matching: &'a Matching,
    entries: &'a [Entry],
    before: &'a Page,
    after: &'a Page,
    /// What changed in each modified item that is too long to show it by its start.
    excerpts: FxHashMap<usize, Excerpt>,
}

impl<'a> Writer<'a> {
    fn of(&self, change: Change) -> impl Iterator<Item = &'a Entry> + use<'a> {
        self.entries.iter().filter(move |entry| entry.change == change)
    }

    /// The changes worth telling, most important first: dialogs and alerts, the screen, then the rest.
    fn ranked(&self) -> Vec<&'a Entry> {
        let urgency = |entry: &&Entry| {
            if entry.change >= Change::Removed {
                return 2;
            }
            let item = &self.after.outline()[entry.items[0]];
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
        let brief = [Change::Removed, Change::Moved].map(|change| self.of(change).take(MAX_BRIEF_ENTRIES));
        let mut ranked: Vec<_> =
            self.of(Change::Modified).chain(self.of(Change::Added)).chain(brief.into_iter().flatten()).collect();
        ranked.sort_by_cached_key(urgency);
        ranked.truncate(MAX_ENTRIES);
        ranked
    }

    fn write(&self, chosen: &[&Entry], refs: &Refs, ref_of: &mut RefSource<'_>) -> Diff {
        let mut list = |change: Change| {
            let mut entries: Vec<_> = chosen.iter().copied().filter(|entry| entry.change == change).collect();
            entries.sort_by_key(|entry| entry.items[0]);
            let mut written = match change {
                Change::Removed => entries.iter().map(|entry| self.removed(entry, refs)).collect(),
                _ => self.present(&entries, ref_of),
            };
            let left_out =
                self.of(change).count() - entries.len() + entries.iter().map(|it| it.unlisted).sum::<usize>();
            written.extend((left_out > 0).then(|| format!("+{left_out} more")));
            written
        };
        Diff {
            added: list(Change::Added),
            removed: list(Change::Removed),
            modified: list(Change::Modified),
            moved: list(Change::Moved),
            ..self.header.clone()
        }
    }

    fn removed(&self, entry: &Entry, refs: &Refs) -> String {
        let write = |at: &usize| {
            let item = &self.before.outline()[*at];
            let node = self.before.node(item.node);
            match item.kind {
                Kind::Control => {
                    Label::new(node.role(), &clip(node.name(), BRIEF_TEXT), refs.known(node.key())).to_string()
                }
                _ => notation::item(item, self.before, None, BRIEF_TEXT),
            }
        };
        let mut written: Vec<_> = entry.items.iter().map(write).collect();
        // The title of a record that has lost only a part is still there.
        let title = self.matching.removed.binary_search(&entry.items[0]).is_err().then(|| written.remove(0));
        written.join(" | ") + &title.map(|title| format!(" (in {title})")).unwrap_or_default()
    }

    /// Writes entries of the new page, with the name of a dialog that has opened before those in it.
    fn present(&self, entries: &[&Entry], ref_of: &mut RefSource<'_>) -> Vec<String> {
        let items = self.after.outline();
        let (mut written, mut last_dialog) = (Vec::new(), None);
        let mut rest = entries;
        while let Some(entry) = rest.first() {
            let first = &items[entry.items[0]];
            let opened = self.after.dialogs().find(|it| it.contains(self.after.node(first.node)) && self.is_new(*it));
            if let Some(dialog) = opened.filter(|_| opened != last_dialog) {
                let is_told = dialog.name().is_empty() || dialog.name() == first.text;
                written.push(if is_told {
                    "dialog".into()
                } else {
                    Label::new(Role::Dialog, dialog.name(), None).to_string()
                });
            }
            last_dialog = opened;
            if let Some((run, length)) = self.run(rest, ref_of) {
                written.push(run);
                rest = &rest[length..];
                continue;
            }
            rest = &rest[1..];
            let limit = match entry.change {
                Change::Moved => BRIEF_TEXT,
                _ if entry.items.len() > 1 && entries.len() > 1 => CELL_TEXT,
                _ => FULL_TEXT,
            };
            let cells: Vec<_> = entry.items.iter().map(|at| self.item(*at, limit, ref_of)).collect();
            let is_unplaced = entry.change == Change::Modified && cells.len() == 1 && is_bare_figure(first);
            let position =
                (entry.change == Change::Moved || is_unplaced).then(|| self.position(entry.items[0], entries));
            written.push(cells.join(" | ") + &position.flatten().unwrap_or_default());
        }
        written
    }

    /// The long run of new controls of one kind that `entries` start with, and its length.
    fn run(&self, entries: &[&Entry], ref_of: &mut RefSource<'_>) -> Option<(String, usize)> {
        let is_single = |entry: &&&Entry| entry.change == Change::Added && entry.items.len() == 1;
        let items = entries.iter().take_while(is_single).map(|entry| &self.after.outline()[entry.items[0]]);
        let (word, length) = runs::starting(self.after, items.clone()).filter(|(_, length)| *length >= MIN_RUN)?;
        let nodes = items.take(length).map(|item| self.after.node(item.node));
        let write = |node| Label::with_ref(node, Some(ref_of(node))).bare() + &notation::details(node);
        Some((format!("{word}: {}", nodes.map(write).collect::<Vec<_>>().join(" | ")), length))
    }

    fn item(&self, at: usize, limit: usize, ref_of: &mut RefSource<'_>) -> String {
        let item = &self.after.outline()[at];
        let id = item.control().map(|control| ref_of(self.after.node(control)));
        let written = notation::item(item, self.after, id, limit);
        let Some(Excerpt { passages, deleted }) = self.excerpts.get(&at) else { return written };
        let written = match item.kind {
            Kind::Text => escape(passages),
            Kind::Control => {
                format!("{} (now {})", Label::with_ref(self.after.node(item.node), id), quote(passages, FULL_TEXT))
            }
            _ => format!("{written} (now {})", quote(passages, FULL_TEXT)),
        };
        written + &deleted.as_ref().map(|words| format!(" (without {})", quote(words, FULL_TEXT))).unwrap_or_default()
    }

    fn excerpt(&self, at: usize) -> Option<Excerpt> {
        let (old, new) = (&self.before.outline()[*self.matching.earlier.get(&at)?], &self.after.outline()[at]);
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

    /// Names what an item follows: the start of its line, or else the item or the record before it, unless that is listed too.
    fn position(&self, at: usize, listed: &[&Entry]) -> Option<String> {
        let items = self.after.outline();
        let line_start = items[..at].partition_point(|other| other.line < items[at].line);
        let anchor = if line_start < at && items[at].record.is_none() {
            line_start
        } else {
            let earlier = self.after.record_range(at).start.checked_sub(1)?;
            self.after.record_title(earlier).unwrap_or(earlier)
        };
        let words = items[anchor].words(self.after);
        let is_listed = listed.iter().any(|entry| entry.items.contains(&anchor));
        (!words.is_empty() && !is_listed).then(|| format!(" (after {})", escape(&clip(words, 24))))
    }
}

/// Whether it is a number that says nothing without its label.
fn is_bare_figure(item: &Item) -> bool {
    item.kind == Kind::Text && !item.text.chars().any(char::is_alphabetic)
}
