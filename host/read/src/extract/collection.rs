//! Gathers one list from many readings of it: its pages, or the windows of a list that scrolls.
//!
//! A [`Collection`] is a state machine that reads no clock. Its driver takes a step, hands it readings, and does what
//! it asks for next.
//!
//! Invariant: a record is left out only if it is the very one that is held already, and being equal does not make it
//! so. Whatever had to be guessed or could not be read is among the [`Collection::remarks`].

mod align;
mod reading;
#[cfg(test)]
mod tests;

use std::time::Duration;

use kashsearch_page::Page;
use kashsearch_page::dom::{DocumentId, ElementId};
use kashsearch_text::count;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use self::align::Pairs;
use self::reading::{Reading, Row};

/// How long records may come after a scroll has settled, as those that a socket or a slow timer brings do.
const LATE_AFTER_SCROLL: Duration = Duration::from_millis(1500);
/// The same after any other step. Going on too early would pass over a page.
const LATE_AFTER_CLICK: Duration = Duration::from_secs(3);
/// How long a page that says it is loading is waited for.
const LOADING_LIMIT: Duration = Duration::from_secs(8);
/// After so many pages in a row that equal earlier ones, the list counts as going round.
const MAX_REPEATED_PAGES: usize = 3;
/// The same where each has a new page number or address.
const MAX_REPEATED_NUMBERED_PAGES: usize = 8;

/// What was done to bring more records.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// A box or the window was scrolled, or is at its end.
    Scroll {
        /// Whether it moved.
        has_moved: bool,
    },
    /// A script took a turn of the wheel for itself.
    Wheel,
    /// A key or the like, which may scroll the list or turn its page.
    Key,
    /// A click or anything else, which turns the page or adds to it.
    Click,
}

/// What the driver is to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Next {
    /// Take the step again.
    Step,
    /// Read again when the page changes, or once this long has passed since the last step or scroll.
    Wait(Duration),
    /// Scroll back over records that the step jumped past, then read again.
    Scroll {
        /// A document's window, or an element in it.
        scroller: (DocumentId, Option<ElementId>),
        /// How far down; negative for up.
        pixels: i32,
    },
    /// Stop.
    End(End),
}

/// Why a list has no more to give.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    /// The step brought no new records.
    NothingNew,
    /// It brought none, and the page still says that it is loading.
    StillLoading,
    /// It only brings pages that were read before.
    Repeating,
}

/// The records read so far, each once.
#[derive(Debug)]
pub struct Collection {
    records: Vec<Value>,
    is_text: bool,
    /// The rows of each table or list as they were last taken in.
    windows: FxHashMap<String, Vec<Row>>,
    /// How many of each record are held, for those that are the same wherever they recur, such as links.
    recurring: FxHashMap<u64, usize>,
    /// The cards that are held, as long as each has an address of its own.
    addressed: Option<FxHashSet<u64>>,
    /// A digest of each page's rows.
    pages: FxHashSet<u64>,
    /// The page number and the scroll position of the last reading that was taken in.
    place: (u64, Option<i32>),
    /// The latest pages, if they equal earlier ones: where their records begin, and how many pages they are.
    repeated: Option<(usize, usize)>,
    /// Whether a [`Step::Key`] has scrolled the list.
    key_scrolls: bool,
    progress: Progress,
    doubts: Doubts,
}

/// What has happened since the last step.
#[derive(Debug)]
struct Progress {
    step: Step,
    has_scrolled_back: bool,
    /// Whether scrolling back, after this step or the one before, brought nothing.
    is_gap_empty: bool,
    has_seen_loading: bool,
    /// How often the rows have changed, and the digest that they last had.
    changes: (usize, u64),
}

/// What the caller has to be told.
#[derive(Debug, Default)]
struct Doubts {
    dropped_repeats: usize,
    equal_pages: usize,
    gaps: usize,
    unloaded: usize,
    cut_pages: usize,
}

/// How the rows of a reading follow from those before.
enum Sequel {
    /// They overlap, or follow on the same page.
    Continued(Pairs),
    /// They look like the same rows, and may yet be another page.
    Alike,
    /// They are another page.
    Turned,
    /// Rows between were jumped over, by so many pixels.
    Gap(i32),
}

impl Collection {
    /// A collection of `records`, which an extractor read from `page`.
    pub fn new(page: &Page, records: Value) -> Self {
        let mut collection = Self {
            records: Vec::new(),
            is_text: super::write::as_prose(&records).is_some(),
            windows: FxHashMap::default(),
            recurring: FxHashMap::default(),
            addressed: Some(FxHashSet::default()),
            pages: FxHashSet::default(),
            place: (0, None),
            repeated: None,
            key_scrolls: false,
            progress: Progress::after(Step::Key, 0),
            doubts: Doubts::default(),
        };
        collection.take(&Reading::of(page, records), FxHashMap::default());
        collection
    }

    /// Notes that a step is about to be taken. Should it be cut off, it counts as one of the kind before.
    pub fn begin_step(&mut self) {
        let Progress { step, is_gap_empty, changes: (_, rows), .. } = self.progress;
        self.progress = Progress { is_gap_empty, ..Progress::after(step, rows) };
    }

    /// Notes what kind of step it was.
    pub fn stepped(&mut self, step: Step) {
        self.progress.step = step;
    }

    /// Takes in `records`, read from `page` when `waited` had passed since the last step or scroll.
    pub fn read(&mut self, page: &Page, records: Value, waited: Duration) -> Next {
        let reading = Reading::of(page, records);
        self.progress.note(&reading);
        let step = self.effect_of_step(&reading);
        if reading.placeholders > 0 && waited < LOADING_LIMIT {
            return Next::Wait(LOADING_LIMIT);
        }
        let late = if matches!(step, Step::Scroll { .. } | Step::Wheel) { LATE_AFTER_SCROLL } else { LATE_AFTER_CLICK };
        let is_loading = reading.is_loading || (reading.is_empty() && step == Step::Click);
        let patience = if is_loading { LOADING_LIMIT } else { late };

        let (mut pairs, mut alike) = (FxHashMap::default(), Vec::new());
        for (name, rows) in &reading.lists {
            let window = self.windows.get(name).map_or(&[][..], Vec::as_slice);
            match Sequel::of(window, rows, step) {
                Sequel::Continued(paired) => drop(pairs.insert(name.as_str(), paired)),
                Sequel::Alike => alike.push((name.as_str(), align::in_order(rows.len(), window.len()))),
                // The rest of a short page may be on its way.
                Sequel::Turned if reading.is_loading && rows.len() < window.len() && waited < late => {
                    return Next::Wait(late);
                }
                Sequel::Turned => {}
                Sequel::Gap(_) if self.progress.has_scrolled_back && waited < patience => return Next::Wait(patience),
                Sequel::Gap(pixels) => match reading.scroller.filter(|_| self.progress.try_scrolling_back()) {
                    Some(scroller) => return Next::Scroll { scroller, pixels: -pixels },
                    None => self.doubts.gaps += 1,
                },
            }
        }
        let is_all_alike = !alike.is_empty() && alike.len() == reading.lists.len();
        let is_turned = !reading.lists.is_empty() && pairs.is_empty() && !is_all_alike;
        if is_turned && !matches!(step, Step::Scroll { .. }) && self.pages.contains(&reading.digest()) {
            return self.take_repeated(&reading);
        }
        pairs.extend(alike);
        if self.take(&reading, pairs) > 0 {
            (self.progress.is_gap_empty, self.repeated) = (false, None);
            return Next::Step;
        }
        // An endless list grows only near its end, so a scroll that moved is progress by itself.
        if step == (Step::Scroll { has_moved: true }) && !self.progress.has_scrolled_back {
            self.place.1 = reading.scroll;
            return Next::Step;
        }
        if waited < patience {
            return Next::Wait(patience);
        }
        self.conclude(&reading, is_all_alike)
    }

    /// How many records it holds for certain.
    pub fn count(&self) -> usize {
        self.repeated.map_or(self.records.len(), |(start, _)| start)
    }

    /// The first `limit` records.
    pub fn records(&self, limit: usize) -> Value {
        let records = self.records.iter().take(limit);
        if self.is_text {
            return records.filter_map(Value::as_str).collect::<Vec<_>>().join("\n\n").into();
        }
        records.cloned().collect()
    }

    /// Whether records may be missing between those that it holds.
    pub fn has_gaps(&self) -> bool {
        self.doubts.gaps + self.doubts.unloaded + self.doubts.cut_pages > 0
    }

    /// What may be missing or doubled, and what was left out.
    pub fn remarks(&self) -> Vec<String> {
        let Doubts { dropped_repeats, equal_pages, gaps, unloaded, cut_pages } = self.doubts;
        let remarks = [
            (gaps, format!("records may be missing in {} that scrolling jumped over", count(gaps, "place"))),
            (cut_pages, format!("read only the start of {}", count(cut_pages, "page"))),
            (unloaded, format!("left out {} that did not load", count(unloaded, "row"))),
            (
                dropped_repeats,
                format!("left out {} of a record with the same address", count(dropped_repeats, "repeat")),
            ),
            (equal_pages, format!("kept {} that equalled an earlier one", count(equal_pages, "page"))),
        ];
        remarks.into_iter().filter(|(number, _)| *number > 0).map(|(_, remark)| remark).collect()
    }

    /// What the last step amounts to. A key that has scrolled the list once is at its end when it moves nothing.
    fn effect_of_step(&mut self, reading: &Reading) -> Step {
        if self.progress.step != Step::Key {
            return self.progress.step;
        }
        let has_moved = reading.scroll.is_some() && reading.scroll != self.place.1;
        self.key_scrolls |= has_moved && reading.page_number == self.place.0;
        if self.key_scrolls { Step::Scroll { has_moved } } else { Step::Key }
    }

    /// Decides on a step that has brought nothing new in all its time.
    fn conclude(&mut self, reading: &Reading, is_all_alike: bool) -> Next {
        if self.progress.has_scrolled_back {
            self.progress.is_gap_empty = true;
            return Next::Step;
        }
        let windows = || reading.lists.iter().filter_map(|(name, rows)| Some((self.windows.get(name)?, rows)));
        let is_redrawn = windows().any(|(old, new)| old[0].key() != new[0].key());
        let is_shorter = windows().any(|(old, new)| new.len() < old.len());
        let is_renumbered = reading.page_number != self.place.0;
        let has_other_values = windows().any(|(old, new)| align::mostly_differ(old, new));
        // Values that tick go on changing, and those of another page change once.
        let is_other_page = is_shorter || (has_other_values && (is_renumbered || self.progress.changes.0 == 1));
        if is_all_alike && is_other_page {
            self.take(reading, FxHashMap::default());
            self.repeated = None;
            Next::Step
        } else if reading.is_loading {
            Next::End(End::StillLoading)
        } else if is_all_alike && (is_redrawn || is_renumbered || self.progress.has_seen_loading) {
            self.take_repeated(reading)
        } else {
            Next::End(End::NothingNew)
        }
    }

    /// Takes in a page that equals an earlier one. It is given up if the list turns out to go round.
    fn take_repeated(&mut self, reading: &Reading) -> Next {
        let (start, pages) = self.repeated.unwrap_or((self.records.len(), 0));
        let most = if reading.page_number == self.place.0 { MAX_REPEATED_PAGES } else { MAX_REPEATED_NUMBERED_PAGES };
        let is_addressed = self.addressed.is_some() && reading.rows().all(|row| row.address().is_some());
        if is_addressed || pages >= most {
            self.records.truncate(start);
            (self.doubts.equal_pages, self.repeated) = (self.doubts.equal_pages - pages, None);
            return Next::End(End::Repeating);
        }
        self.take(reading, FxHashMap::default());
        self.doubts.equal_pages += 1;
        self.repeated = Some((start, pages + 1));
        Next::Step
    }

    /// Adds the rows that `pairs` finds no counterpart for, and says how many records are new.
    fn take(&mut self, reading: &Reading, pairs: FxHashMap<&str, Pairs>) -> usize {
        let before = self.records.len();
        self.addressed.take_if(|_| reading.has_shared_address());
        let mut fresh: Vec<&Row> = Vec::new();
        for (name, rows) in &reading.lists {
            let is_new = |index: &usize| pairs.get(name.as_str()).is_none_or(|pairs| pairs[*index].is_none());
            let new: Vec<_> = (0..rows.len()).filter(is_new).map(|index| &rows[index]).collect();
            if !new.is_empty() {
                let window = self.windows.insert(name.clone(), rows.clone()).unwrap_or_default();
                fresh.extend(new.into_iter().filter(|row| !self.drop_if_repeat(row, &window)));
            }
        }
        let mut read: FxHashMap<u64, usize> = FxHashMap::default();
        for row in &reading.recurring {
            let (read, held) = (read.entry(row.digest).or_default(), self.recurring.entry(row.digest).or_default());
            *read += 1;
            if read > held {
                *held += 1;
                fresh.push(row);
            }
        }
        fresh.sort_by_key(|row| row.order);
        self.records.extend(fresh.into_iter().map(|row| row.record.clone()));
        if self.records.len() > before {
            self.pages.insert(reading.digest());
            self.place = (reading.page_number, reading.scroll);
            self.progress.changes.1 = reading.digest();
            self.doubts.unloaded += reading.placeholders;
            self.doubts.cut_pages += usize::from(reading.is_cut);
        }
        self.records.len() - before
    }

    /// Whether a row is one that is held, going by its address: a list may pin a record, or shift between two pages.
    fn drop_if_repeat(&mut self, row: &Row, window: &[Row]) -> bool {
        let Some(addressed) = self.addressed.as_mut().filter(|_| row.address().is_some()) else { return false };
        // The link in a table's row often leads to a party to the record, and not to the record.
        let is_repeat =
            !addressed.insert(row.digest) && (!row.is_tabular || window.iter().any(|held| held.digest == row.digest));
        self.doubts.dropped_repeats += usize::from(is_repeat);
        is_repeat
    }
}

impl Progress {
    fn after(step: Step, rows: u64) -> Self {
        Self { step, has_scrolled_back: false, is_gap_empty: false, has_seen_loading: false, changes: (0, rows) }
    }

    /// Whether scrolling back may close a gap. It is tried once a step.
    fn try_scrolling_back(&mut self) -> bool {
        !self.is_gap_empty && !std::mem::replace(&mut self.has_scrolled_back, true)
    }

    fn note(&mut self, reading: &Reading) {
        self.has_seen_loading |= reading.is_loading || reading.placeholders > 0;
        let rows = reading.digest();
        if !reading.is_empty() && rows != self.changes.1 {
            self.changes = (self.changes.0 + 1, rows);
        }
    }
}

impl Sequel {
    fn of(old: &[Row], new: &[Row], step: Step) -> Self {
        match step {
            _ if old.is_empty() => Self::Turned,
            Step::Scroll { .. } => match align::by_position(old, new).or_else(|| align::by_content(old, new)) {
                Some(pairs) if pairs.iter().any(Option::is_some) => Self::Continued(pairs),
                _ => align::gap(old, new).map_or(Self::Turned, Self::Gap),
            },
            Step::Wheel => align::by_content(old, new).map_or(Self::Turned, Self::Continued),
            Step::Key | Step::Click if align::repeats(old, new) => Self::Alike,
            Step::Key | Step::Click => align::on_one_page(old, new).map_or(Self::Turned, Self::Continued),
        }
    }
}
