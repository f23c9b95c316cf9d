//! Answers with a value that has no label but is known by its look, such as the telephone number on a card.

use std::ops::Range;

use kashsearch_page::Node;
use kashsearch_text::struck::unstruck_parts;
use kashsearch_text::terms::terms;

use super::asked::Asked;
use super::{shown_for, unique};
use crate::reading::flow::{Flow, Line};
use crate::reading::markup;
use crate::reading::sort::Sort;

/// A box with more lines than this is no card, and its first line does not say what the rest are about.
const MAX_CARD_LINES: usize = 12;
/// Words that go with a sort's name and add nothing to it.
const BESIDE_SORT: &str = "contact street postal mailing full number";

/// A value, and the lines that it takes.
struct Found {
    text: String,
    lines: Range<usize>,
}

pub(super) fn answer(asked: &Asked, flow: &Flow<'_>) -> Option<String> {
    let (sort, lines) = (asked.sort?, flow.lines().collect::<Vec<_>>());
    let (own, values) = (terms(&format!("{} {BESIDE_SORT}", sort.noun())), values(sort, &lines));
    let wanted: Vec<_> =
        asked.terms.iter().filter(|term| !own.contains(term) && !asked.implied.contains(term)).collect();
    if wanted.is_empty() {
        // A page's only price or date may well be that of something else, such as its delivery.
        let sole = unique(values.iter().map(|value| &value.text)).filter(|_| !matches!(sort, Sort::Price | Sort::Date));
        return sole.map(|text| shown_for(text, None));
    }
    let fits = values.iter().enumerate().filter_map(|(index, value)| {
        let card = card_of(index, &values, &lines);
        let mut titles = lines[card.start..value.lines.start].iter().take(2).map(|line| (line.text, terms(line.text)));
        // In `the Leeds office`, the markup may be all that says what kind of thing Leeds is.
        let kinds = terms(&lines[card.start].first.ancestors().take(4).map(markup).collect::<Vec<_>>().join(" "));
        let named = |words: &[String]| wanted.iter().filter(|term| words.contains(term)).count();
        let is_meant = |words: &[String]| wanted.iter().all(|term| words.contains(term) || kinds.contains(term));
        let (title, words) = titles.find(|(_, words)| named(words) > 0 && is_meant(words))?;
        Some((&value.text, (words.len() > named(&words)).then_some(title)))
    });
    let mut fits: Vec<_> = fits.collect();
    if fits.iter().any(|(_, partly_named)| partly_named.is_none()) {
        fits.retain(|(_, partly_named)| partly_named.is_none());
    }
    unique(fits.iter().map(|(value, _)| value)).map(|value| shown_for(value, fits[0].1))
}

fn values(sort: Sort, lines: &[Line<'_>]) -> Vec<Found> {
    let mut values: Vec<Found> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if values.last().is_some_and(|last| last.lines.end > index) {
            continue;
        }
        if sort == Sort::Address {
            let found = Sort::address_from(lines[index..].iter().map(|line| line.text));
            values.extend(found.map(|(text, length)| Found { text, lines: index..index + length }));
        } else if !lines[index.saturating_sub(1)..=index]
            .iter()
            .any(|near| is_fax_label(near.text, near.text == line.text))
        {
            let found = unstruck_parts(line.text).flat_map(|part| sort.find_in(part));
            values.extend(found.map(|text| Found { text: text.to_owned(), lines: index..index + 1 }));
        }
    }
    values
}

fn is_fax_label(text: &str, holds_number: bool) -> bool {
    text.to_lowercase().contains("fax") && (holds_number || !text.contains(|c: char| c.is_ascii_digit()))
}

/// The lines of the largest small box that holds one of `values` and no other.
fn card_of(index: usize, values: &[Found], lines: &[Line<'_>]) -> Range<usize> {
    let (value, neighbours) = (&values[index], [index.wrapping_sub(1), index + 1].map(|other| values.get(other)));
    let within = |outer: Node<'_>| {
        let before = |id| lines.partition_point(|line| line.first.id() < id);
        before(outer.id())..before(outer.span().end)
    };
    let is_card = |card: &Range<usize>| {
        card.len() <= MAX_CARD_LINES && neighbours.iter().flatten().all(|other| !card.contains(&other.lines.start))
    };
    let cards = lines[value.lines.start].first.ancestors().map(within).take_while(is_card);
    cards.filter(|card| card.start <= value.lines.start).last().unwrap_or(value.lines.clone())
}
