//! Judges whether something is visible, and how many there are.

use kashsearch_page::refs::{Label, Ref, Refs, StaleRef};
use kashsearch_page::{Node, Page, Role};
use kashsearch_text::escape::quote;
use kashsearch_text::{count, fold, same_noun};

use super::parse::leading_comparison;
use super::{Comparison, Finding};
use crate::reading::flow::{Flow, excerpt};
use crate::reading::markup;
use crate::reading::phrase::Phrase;
use crate::reading::subject::{Subject, lookalike};
use crate::reading::words::{after, around, before, gaps, quoted, unquote, without_article};

/// Nouns for things that markup has no role for, and the words in a `class` or `id` that suggest one.
const SUGGESTED: [(&str, &[&str]); 3] = [
    ("spinner|loader|loading indicator|loading spinner", &["spinner", "loader", "loading"]),
    ("error|error message", &["error", "errors", "errorlist", "danger"]),
    ("toast|notification|snackbar", &["toast", "snackbar", "notification"]),
];

pub(super) fn visible(words: &str, page: &Page, refs: &mut Refs) -> Finding {
    if let Ok(id) = words.parse::<Ref>() {
        return match refs.lookup(page, id) {
            Ok(node) => {
                let state = if node.is_visible() { "visible" } else { "hidden" };
                Finding::decided(node.is_visible(), format!("{} is {state}", Label::of(node, refs)))
            }
            Err(stale @ StaleRef::Unknown(_)) => Finding::undecided(stale.to_string()),
            Err(stale) => Finding::decided(false, stale.to_string()),
        };
    }
    if let Some(sighting) = sight(words, page, refs) {
        return Finding::decided(true, format!("{sighting} is visible"));
    }
    if let Some((comparison, things)) =
        leading_comparison(words).filter(|(_, things)| number_of(things, page).is_some())
    {
        return counted(things, comparison, page);
    }
    if let Some(sighting) = sight_loosely(words, page, refs) {
        let words = quote(unquote(words), 60);
        return Finding::undecided(format!("{words} is not on the page, but {sighting} is; quote exact text"));
    }
    if page.is_truncated() {
        return Finding::undecided("it is not in the part of this very large page that is modelled".into());
    }
    Finding::decided(false, absence(words, page))
}

pub(super) fn counted(things: &str, comparison: Comparison, page: &Page) -> Finding {
    let Some((number, noun)) = number_of(things, page) else {
        return Finding::undecided(format!("nothing on the page holds {}", quote(things, 60)));
    };
    Finding::decided(comparison.holds_for(number as f64), count(number, noun).replace("xs", "xes"))
}

/// How many elements `things` names, and their noun. None if it names no kind, or a container that is not there.
pub(crate) fn number_of(things: &str, page: &Page) -> Option<(usize, &'static str)> {
    let counts = Subject::readings(things).into_iter().filter_map(|mut subject| {
        let (kind, name) = (subject.kind?, after(subject.name, "visible").unwrap_or(subject.name));
        let state = super::State::ending(name).filter(|(rest, ..)| rest.is_empty());
        subject.name = if state.is_some() { "" } else { name };
        let is_in_state = |node: &Node<'_>| state.is_none_or(|(_, state, opposite)| state.of(*node) == Some(!opposite));
        let number = subject.elements_with_words(page).into_iter().filter(is_in_state).count();
        (!subject.places(page).is_empty()).then(|| (number, kind.noun(), subject.container.is_none()))
    });
    // `links in the footer` is also a footer called "links in the"; the reading that finds something is meant.
    let counts: Vec<_> = counts.collect();
    let names_container = Subject::readings(things).iter().any(|it| it.kind.is_some() && it.container.is_some());
    let empty = counts.iter().find(|(.., is_whole_page)| *is_whole_page != names_container);
    counts.iter().find(|(number, ..)| *number > 0).or(empty).map(|(number, noun, _)| (*number, *noun))
}

/// What is visible under some reading of `words`, as a reply names it.
fn sight(words: &str, page: &Page, refs: &mut Refs) -> Option<String> {
    Subject::readings(words).into_iter().find_map(|subject| {
        if subject.kind.is_some() {
            let mut found = subject.elements_with_words(page).into_iter();
            let node = found.find(|node| node.is_visible())?;
            return Some(Label::with_ref(node, node.is_control().then(|| refs.of(node))).to_string());
        }
        let phrase = Phrase::new(subject.name);
        subject.places(page).into_iter().find_map(|place| {
            let flow = Flow::visible(page, place);
            if let Some(found) = flow.search(|text| phrase.find_whole(text)).into_iter().next() {
                return Some(quote(excerpt(flow.text(), found), 80));
            }
            let mut shown = place.nodes(page).filter(|node| node.is_visible());
            let node = shown.find(|node| shows_apart_from_text(*node, &phrase))?;
            Some(Label::with_ref(node, node.is_control().then(|| refs.of(node))).to_string())
        })
    })
}

/// Whether the words are an icon's or field's name, a placeholder, or the chosen option.
///
/// What was typed into a field does not count: `Buy milk visible` must not pass on the box that it was typed into.
fn shows_apart_from_text(node: Node<'_>, phrase: &Phrase) -> bool {
    if !node.is_control() && node.role() != Role::Image {
        return false;
    }
    let has_words = |text: &str| phrase.find_whole(text).is_some();
    let is_wordless = || !node.has_guessed_name() && node.text_up_to(1).is_empty();
    phrase.is(node.name())
        || (has_words(node.name()) && is_wordless())
        || (!node.is_filled() && node.placeholder().is_some_and(|hint| has_words(&hint)))
        || (node.role() == Role::Select && node.value().is_some_and(|value| has_words(&value)))
}

/// Something visible that `words` may describe in a way that is not understood, so that absence is not claimed.
fn sight_loosely(words: &str, page: &Page, refs: &mut Refs) -> Option<String> {
    if quoted(words).is_some() {
        return None;
    }
    let bare = without_article(words);
    let listed = around(bare, "and|or|nor").flat_map(|(left, right)| [left, right]);
    let placed = around(bare, "at|near|above|below|left of|right of|to the").map(|(left, _)| left);
    let has_kind = |words: &&str| Subject::readings(words).iter().any(|subject| subject.kind.is_some());
    let qualified =
        gaps(bare).filter(|(_, rest)| after(rest, "in|on|for|with|of|under").is_some()).map(|(left, _)| left);
    let is_unplaced = || Subject::readings(words).iter().all(|it| it.container.is_none() || it.places(page).is_empty());
    let qualified = qualified.filter(has_kind).filter(|_| is_unplaced() && before(bare, "row|card").is_none());
    let ranked = after(bare, "first|second|third|last|any|all");
    let mut parts = listed.chain(placed).chain(qualified).chain(ranked).take(8);
    parts
        .find_map(|part| sight(part, page, refs))
        .or_else(|| Some(Label::of(lookalike(page, words)?, refs).to_string()))
        .or_else(|| suggested(bare, page))
}

fn suggested(words: &str, page: &Page) -> Option<String> {
    let noun = fold(words);
    let (_, hints) = SUGGESTED.iter().find(|(nouns, _)| nouns.split('|').any(|known| same_noun(known, &noun)))?;
    let is_hinted = |node: &Node<'_>| {
        let is_declared = match hints[0] {
            "spinner" => node.role() == Role::Progress || node.attribute("aria-busy") == Some("true"),
            _ => node.role() == Role::Alert || node.is_invalid(),
        };
        let has_content = || hints[0] == "spinner" || node.is_control() || !node.text_up_to(1).is_empty();
        (is_declared || markup(*node).split(' ').any(|word| hints.contains(&word))) && has_content()
    };
    let node = page.nodes().filter(|node| node.is_visible() && !node.is_text()).find(is_hinted)?;
    Some(format!("what may be one ({})", Label::with_ref(node, None)))
}

/// Says that `words` are not visible, with what comes closest.
fn absence(words: &str, page: &Page) -> String {
    let (text, whole) = (unquote(words), page.root().span());
    let shown = Flow::visible(page, whole);
    if Phrase::new(text).find_whole(Flow::of(page, whole, |node| !node.is_visible()).text()).is_some() {
        return format!("{} is hidden", quote(text, 60));
    }
    let longest = text.split(' ').max_by_key(|word| word.len()).filter(|word| word.len() > 3).unwrap_or(text);
    let near = [text, longest].into_iter().find_map(|part| Phrase::new(part).find_in(shown.text()).next());
    let near = near.map(|found| format!("; closest: {}", quote(excerpt(shown.text(), found), 80)));
    format!("no {} on the page{}", quote(text, 60), near.unwrap_or_default())
}
