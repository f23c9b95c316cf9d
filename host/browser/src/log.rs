//! A context's log of requests and console messages, which outlasts its pages.
//!
//! Invariant: the log is bounded, and a fault is the last thing to make room.

use std::collections::VecDeque;
use std::sync::Arc;

use kashsearch_report::log::Entry;

const MAX_ENTRIES: usize = 2000;

/// A place in the log, from which to read what came after.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct LogMark(u64);

/// Where the entries of a tab's present page begin.
#[derive(Default)]
pub(crate) struct PageStart {
    pub mark: LogMark,
    /// The request that fetched the page. It was answered before the page began, as were its redirects.
    pub request: Option<Arc<str>>,
}

struct Line {
    mark: LogMark,
    tab: u32,
    request: Option<Arc<str>>,
    entry: Entry,
}

#[derive(Default)]
pub(crate) struct Log {
    lines: VecDeque<Line>,
    end: LogMark,
}

impl Log {
    pub fn push(&mut self, tab: u32, request: Option<&str>, entry: Entry) {
        if self.lines.len() >= MAX_ENTRIES {
            let harmless = self.lines.iter().take(MAX_ENTRIES * 3 / 4).position(|line| !line.entry.is_fault());
            self.lines.remove(harmless.unwrap_or(0));
        }
        self.lines.push_back(Line { mark: self.end, tab, request: request.map(Arc::from), entry });
        self.end.0 += 1;
    }

    pub fn end(&self) -> LogMark {
        self.end
    }

    /// The entries of every tab from `mark` on.
    pub fn since(&self, mark: LogMark) -> Vec<Entry> {
        self.lines.iter().filter(|line| line.mark >= mark).map(|line| line.entry.clone()).collect()
    }

    /// The entries of one page.
    pub fn of_page(&self, tab: u32, start: &PageStart) -> Vec<Entry> {
        let is_its =
            |line: &&Line| line.mark >= start.mark || (line.request.is_some() && line.request == start.request);
        self.lines.iter().filter(|line| line.tab == tab).filter(is_its).map(|line| line.entry.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_outlasts_a_flood_of_chatter() {
        let message = |level: &str| Entry::Console { level: level.into(), text: String::new() };
        let mut log = Log::default();
        log.push(1, None, message("error"));
        (0..MAX_ENTRIES * 2).for_each(|_| log.push(1, None, message("log")));
        let kept = log.of_page(1, &PageStart::default());
        assert_eq!((kept.len(), &kept[0]), (MAX_ENTRIES, &message("error")));
    }
}
