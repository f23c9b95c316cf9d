//! Ranks a page's passages by the words that they share with a question.

use std::ops::Range;

use kashsearch_page::{Node, Page, Role};
use kashsearch_text::escape::quote;
use kashsearch_text::terms::terms;
use kashsearch_text::tokens;

use super::asked::Asked;
use crate::reading::flow::Flow;
use crate::reading::on_page;

const MAX_PASSAGES: usize = 3;
/// The most bytes in a passage.
const MAX_LENGTH: usize = 320;
/// The most units that follow a passage's first, outside a card or row.
const MAX_FOLLOWING: usize = 4;
/// The most tokens in all passages.
const BUDGET: usize = 200;
/// A passage that scores less than this share of the best is left out.
const MIN_SHARE: f64 = 0.6;

/// A line, or a sentence of a long one.
struct Unit<'a> {
    text: &'a str,
    node: Node<'a>,
    /// For each term of the question, whether it has it.
    has: Vec<bool>,
    length: usize,
}

pub(super) fn closest(asked: &Asked, page: &Page) -> String {
    let flow = Flow::visible(page, page.root().span());
    let sentences = flow.lines().flat_map(|line| sentences(line.text).map(move |text| (text, line.first)));
    let units: Vec<_> = sentences
        .map(|(text, node)| {
            let words = terms(text);
            Unit { text, node, has: asked.terms.iter().map(|term| words.contains(term)).collect(), length: words.len() }
        })
        .collect();
    let rarity =
        |term: usize| (1.0 + units.len() as f64 / units.iter().filter(|it| it.has[term]).count().max(1) as f64).ln();
    let weights: Vec<_> = (0..asked.terms.len()).map(rarity).collect();
    let is_lead = |unit: &Unit<'_>| unit.has.contains(&true) || (asked.terms.len() <= 2 && has_sort(asked, unit.text));
    let leads = (0..units.len()).filter(|index| is_lead(&units[*index]));
    let mut ranked: Vec<_> = leads.map(|lead| (score(asked, &units, lead, &weights), window(&units, lead))).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));

    let floor = ranked.first().map_or(0.0, |(best, _)| best * MIN_SHARE);
    let (mut taken, mut lines) = (Vec::<Range<usize>>::new(), Vec::new());
    for (_, window) in ranked.into_iter().take_while(|(score, _)| *score >= floor) {
        let text = units[window.clone()].iter().map(|unit| unit.text).collect::<Vec<_>>().join(" · ");
        let line = quote(&text, MAX_LENGTH + 40) + &on_page(units[window.start].node).unwrap_or_default();
        if !lines.contains(&line) && !taken.iter().any(|other| other.start < window.end && window.start < other.end) {
            taken.push(window);
            lines.push(line);
        }
        if lines.len() == MAX_PASSAGES {
            break;
        }
    }
    while lines.len() > 1 && !tokens::fits(&lines.join("\n"), BUDGET) {
        lines.pop();
    }
    if lines.is_empty() {
        return "no answer, and no passage has those words; try other words, or extract".into();
    }
    format!("no exact answer; closest passages:\n{}", lines.join("\n"))
}

fn sentences(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let start = &line[..line.floor_char_boundary(MAX_LENGTH * 3 / 4)];
        let ends = start.match_indices(['.', '?', '!', '。']).map(|(at, mark)| at + mark.len());
        let mut ends = ends.filter(|end| *end > 40 && (line[*end..].starts_with(' ') || line[..*end].ends_with('。')));
        let cut = ends.next().or(start.rfind(' ').filter(|at| *at > 0)).filter(|_| start.len() < line.len());
        let (sentence, rest) = line.split_at(cut.unwrap_or(start.len()));
        line = rest.trim_start();
        (!sentence.is_empty()).then_some(sentence)
    })
}

/// The units to show with the one at `lead`: its card or row, or else what follows it.
fn window(units: &[Unit<'_>], lead: usize) -> Range<usize> {
    let within = |outer: Node<'_>| {
        units.partition_point(|unit| unit.node.id() < outer.id())
            ..units.partition_point(|unit| unit.node.id() < outer.span().end)
    };
    let length = |range: Range<usize>| units[range].iter().take(100).map(|unit| unit.text.len() + 3).sum::<usize>();
    let rows = units[lead].node.ancestors().filter(|outer| outer.is_row()).map(within);
    let mut rows = rows.filter(|row| row.len() > 2 || units[lead].node.row().is_some_and(|it| it.role() == Role::Row));
    let row = rows.next().filter(|row| row.contains(&lead)).unwrap_or_else(|| neighbourhood(units, lead));
    let fits = length(row.start..lead + 1) <= MAX_LENGTH / 2 || length(row.clone()) <= MAX_LENGTH;
    let start = if fits { row.start } else { lead };
    let ends = (lead + 2..=row.end).take_while(|end| length(start..*end) <= MAX_LENGTH);
    start..ends.last().unwrap_or(lead + 1)
}

/// The unit at `lead` and the few after it in its section. A bare value takes the label before it too, and a
/// label the figure before it.
fn neighbourhood(units: &[Unit<'_>], lead: usize) -> Range<usize> {
    let is_heading = |unit: &&Unit<'_>| unit.node.ancestors().take(4).any(|outer| outer.role() == Role::Heading);
    let after = units[lead + 1..].iter().take(MAX_FOLLOWING).enumerate();
    let following = after.take_while(|(index, unit)| !is_heading(unit) || (*index == 0 && is_heading(&&units[lead])));
    let is_figure = |unit: &Unit<'_>| unit.text.starts_with(|c: char| c.is_ascii_digit()) && unit.length <= 4;
    let takes_previous = !units[lead].has.contains(&true) || units[..lead].last().is_some_and(is_figure);
    lead.saturating_sub(usize::from(takes_previous))..lead + 1 + following.count()
}

fn score(asked: &Asked, units: &[Unit<'_>], lead: usize, weights: &[f64]) -> f64 {
    let (unit, passage) = (&units[lead], &units[window(units, lead)]);
    let heading = unit.node.section_heading().map(|heading| terms(heading.name())).unwrap_or_default();
    let presence = |term: usize| match () {
        () if unit.has[term] => 1.0,
        () if passage.iter().any(|near| near.has[term]) => 0.6,
        () if heading.contains(&asked.terms[term]) => 0.4,
        () => 0.0,
    };
    let shared: f64 = weights.iter().enumerate().map(|(term, weight)| weight * presence(term)).sum();
    let density = unit.has.iter().filter(|has| **has).count() as f64 / unit.length.max(1) as f64;
    let has_number = |unit: &Unit<'_>| unit.text.contains(|c: char| c.is_ascii_digit()) || has_number_word(unit.text);
    let has_value = passage.iter().any(|near| has_sort(asked, near.text)) || (asked.is_count && has_number(unit));
    let is_menu = unit.node.ancestors().any(|outer| outer.role() == Role::Navigation)
        || passage.iter().all(|near| near.node.control().is_some());
    (shared + density + if has_value { 3.0 } else { 0.0 }) * if is_menu { 0.6 } else { 1.0 }
}

fn has_number_word(text: &str) -> bool {
    let names = "two three four five six seven eight nine ten eleven twelve dozen";
    text.split(' ').any(|word| names.split(' ').any(|name| name.eq_ignore_ascii_case(word)))
}

fn has_sort(asked: &Asked, text: &str) -> bool {
    asked.sort.is_some_and(|sort| sort.find_in(text).next().is_some())
}
