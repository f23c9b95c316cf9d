//! Holds candidates to what their sentence said beyond the label.

use std::cell::LazyCell;

use kashsearch_page::{Node, Page, Role};

use super::lexicon::{Hit, Source};
use super::likeness::{self, Grade};
use super::phrase::Phrase;
use super::record::is_record;
use super::tie;
use super::vocabulary::{COMMANDS, DESTROYING, FILLERS, FURNITURE, lists, meaning};
use crate::intent::Purpose;
use crate::intent::caveats::{self, Caveats};
use crate::intent::description::Description;

const SEARCHING: &str = "search find filter look go";
/// A label of more words is a sentence, in which a verb has no plain object.
const MAX_COMMAND: usize = 5;

/// Keeps those of `hits` that meet the caveats of `reading`.
pub(super) fn retain<'a>(hits: &mut Vec<Hit<'a>>, reading: &Description, purpose: Purpose, page: &'a Page) {
    let caveats = &reading.caveats;
    if *caveats == Caveats::default() {
        return;
    }
    let phrases = |words: &[String]| words.iter().map(|it| Phrase::new(it)).filter(|it| !it.is_empty()).collect();
    let (mentions, exclusions): (Vec<_>, Vec<_>) = (phrases(&caveats.mentions), phrases(&caveats.exclusions));
    let are_on_page = LazyCell::new(|| mentions.iter().all(|words| page.nodes().any(|node| says(node, words))));
    // A record that a qualifier names is the one meant, whatever else is mentioned.
    let is_placed = reading.links.iter().any(|link| !link.is_scenery);
    let is_meant = |node: Node<'_>| {
        let acts = purpose == Purpose::Fill || node.role() == Role::Button || is_weighty(node);
        let Some(record) = acts.then(|| record_of(node)).flatten() else {
            return !is_destructive(node) || *are_on_page;
        };
        let has = |words: &Phrase| data(record).any(|node| says(node, words));
        let around = || [node].into_iter().chain(node.section_heading()).chain(record.ancestors());
        (is_placed || mentions.iter().all(|words| has(words) || around().any(|node| says(node, words))))
            && (exclusions.is_empty() || !exclusions.iter().all(has))
    };
    let suits = |hit: &Hit<'_>, node: Node<'_>| match &caveats.source {
        caveats::Source::Named => true,
        caveats::Source::Sight => !is_weighty(node) || tie::destination(node).is_some(),
        caveats::Source::Search => is_for_searching(node),
        caveats::Source::Verb(object) => {
            let is_the_objects = !reading.links.is_empty() && record_of(node).is_some();
            is_the_objects || !is_weighty(node) || !has_other_object(hit, &reading.label, object)
        }
    };
    hits.retain(|hit| {
        let node = hit.node.control().unwrap_or(hit.node);
        is_meant(node) && suits(hit, node)
    });
}

/// Whether Enter in `field` sends a search, or nothing at all.
fn is_for_searching(field: Node<'_>) -> bool {
    let Some(form) = field.ancestors().find(|outer| outer.tag() == "form") else { return true };
    let says_so = |node: Node<'_>| Phrase::new(node.name()).words.iter().any(|word| lists(SEARCHING, word));
    let is_search = |node: Node<'_>| node.role() == Role::Search || node.input_type().is_some_and(|it| it == "search");
    field.lineage().any(is_search)
        || says_so(field)
        || form.descendants().any(|it| it.role() == Role::Button && says_so(it))
}

fn is_destructive(node: Node<'_>) -> bool {
    let label = Phrase::new(node.raw_text().unwrap_or(node.name()));
    is_weighty(node) && label.words.first().is_some_and(|verb| lists(DESTROYING, verb) || lists(COMMANDS, verb))
}

/// Whether pressing it spends or destroys something.
pub(super) fn is_weighty(node: Node<'_>) -> bool {
    !node.role().is_field() && likeness::is_command(&Phrase::new(node.raw_text().unwrap_or(node.name())))
}

/// The row or card that `node` is one control of.
pub(super) fn record_of(node: Node<'_>) -> Option<Node<'_>> {
    let has_data = |row: &Node<'_>| data(*row).any(|part| !node.contains(part) && part.control() != Some(node));
    node.ancestors().filter(|row| is_record(*row)).find(has_data)
}

/// The words of a record that are not those of its buttons.
fn data(record: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_data = |node: &Node<'_>| {
        let is_text = node.is_text() && !node.is_blank();
        (is_text || node.role() == Role::Image) && node.control().is_none_or(|it| it.role() != Role::Button)
    };
    record.descendants().filter(is_data)
}

fn says(node: Node<'_>, words: &Phrase) -> bool {
    let text = node.raw_text().unwrap_or(node.name());
    node.is_visible() && (words.is_said_by(text) || words.is_within(text))
}

/// Whether a label goes on from `verb` to something that is not `object`: `Close account`, for `Close the banner`.
fn has_other_object(hit: &Hit<'_>, verb: &str, object: &str) -> bool {
    let (label, sentence) = (Phrase::new(hit.node.name()), Phrase::new(&format!("{verb} {object}")));
    let asked = meaning(&sentence.words);
    let is_foreign = |word: &&str| {
        let is_asked = asked.iter().any(|own| likeness::same_word(own, word));
        !is_asked && !lists(FILLERS, word) && !lists(FURNITURE, word) && !word.starts_with(char::is_numeric)
    };
    let is_worded = hit.source != Source::Markup && !hit.node.has_guessed_name();
    let is_command = label.words.len() <= MAX_COMMAND;
    hit.grade > Grade::Synonym && is_worded && is_command && meaning(&label.words).iter().any(is_foreign)
}
