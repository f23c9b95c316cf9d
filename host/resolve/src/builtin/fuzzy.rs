//! The fuzzy stage: a control's label with letters swapped, dropped or doubled.

use kashsearch_language::target::Selector;

use crate::label::{Entry, Folded, Grade, LabelIndex, Match, Source, typo};
use crate::search::{Found, Search};

pub(super) fn find<'a>(search: &mut Search<'a>, selector: &Selector) -> Option<Found<'a>> {
    if selector.label.is_empty() || selector.ordinal.is_some() || selector.needs_whole_label {
        return None;
    }
    let matches =
        misspelt(search.labels(), &selector.label).into_iter().filter_map(|it| search.with_role(it, selector));
    let matches = matches.map(|(it, _)| it).collect();
    search.narrow(matches, selector)
}

/// The named nodes whose label `label` misspells.
pub(crate) fn misspelt<'a>(labels: &LabelIndex<'a>, label: &str) -> Vec<Match<'a>> {
    let wanted = Folded::new(label);
    let is_close = |entry: &&Entry<'_>| entry.source != Source::Text && entry.text.len().abs_diff(label.len()) <= 12;
    let judge = |entry: &Entry<'a>| Some(entry.matched(Grade::Typo, typo(&wanted, &Folded::new(&entry.text))?));
    labels.entries().iter().filter(is_close).filter_map(judge).collect()
}
