//! Judges whether something is visible, and how many there are.

use kashsearch_language::condition::{Comparison, ConditionError, Countable};
use kashsearch_language::target::{Kind, Selector, Target};
use kashsearch_page::dom::Flags;
use kashsearch_page::refs::{Label, StaleRef};
use kashsearch_page::{Node, Page, Role};
use kashsearch_resolve::label::{Folded, is_abridged};
use kashsearch_resolve::{Finder, role};
use kashsearch_text::escape::quote;
use kashsearch_text::terms::{Ranker, terms};
use kashsearch_text::{count, fold, same_noun};

use super::{Finding, state};
use crate::reading::flow::{Flow, excerpt};
use crate::reading::markup;
use crate::reading::phrase::Phrase;

/// Nouns for things that markup has no role for, and the words in a `class` or `id` that suggest one.
const SUGGESTED: [(&str, &[&str]); 3] = [
    ("spinner|loader|loading indicator|loading spinner", &["spinner", "loader", "loading"]),
    ("error|error message", &["error", "errors", "errorlist", "danger"]),
    ("toast|notification|snackbar", &["toast", "snackbar", "notification"]),
];

pub(super) fn visible(target: &Target, finder: &mut Finder<'_, '_>) -> Result<Finding, ConditionError> {
    match finder.by_ref(target) {
        Ok(Some(node)) => {
            let state = if node.is_visible() { "visible" } else { "hidden" };
            return Ok(Finding::decided(node.is_visible(), format!("{} is {state}", Label::of(node, finder.refs))));
        }
        Ok(None) => {}
        Err(stale @ StaleRef::Unknown(_)) => return Ok(Finding::undecided(stale.to_string())),
        Err(stale) => return Ok(Finding { is_true: target.as_ref().map(|_| false), actual: stale.to_string() }),
    }
    if target.as_css().is_some() {
        return Ok(match finder.elements(target) {
            Ok(nodes) => Finding::decided(!nodes.is_empty(), format!("{} shown", count(nodes.len(), "element"))),
            Err(error) => Finding::undecided(error.to_string()),
        });
    }
    if let Some(seen) = sight(target, finder) {
        return Ok(Finding::decided(true, format!("{seen} is visible")));
    }
    let wanted = quote(&target.text(), 60);
    if let Some(found) = target.selectors().iter().find_map(|selector| nearly_named(selector, finder.page())) {
        return Err(ConditionError::NearlyNamed { wanted, found: Label::with_ref(found, None).to_string() });
    }
    Ok(match possible_sight(target, finder) {
        Some(seen) => Finding::undecided(format!("{wanted} is not on the page, but {seen} is; quote exact text")),
        None if finder.page().is_truncated() => {
            Finding::undecided("it is not in the part of this very large page that is modelled".into())
        }
        None => Finding::decided(false, absence(&target.text(), finder.page())),
    })
}

pub(super) fn counted(things: &Countable, comparison: Comparison, finder: &mut Finder<'_, '_>) -> Finding {
    let Some((number, selector)) = number_of(things, finder) else {
        return Finding::undecided(format!("nothing on the page holds {}", quote(&things.target.text(), 60)));
    };
    let noun = selector.kind.map_or("element", Kind::noun);
    Finding::decided(comparison.holds_for(number as f64), count(number, noun).replace("xs", "xes"))
}

/// How many elements `things` names, and by which parse. None if what they are said to be in is not there.
pub(crate) fn number_of(things: &Countable, finder: &mut Finder<'_, '_>) -> Option<(usize, Selector)> {
    finder.by_ref(&things.target).ok()?;
    let is_in_state =
        |node: &Node<'_>| things.state.is_none_or(|(state, holds)| state::is_in(*node, state) == Some(holds));
    let mut counts = Vec::new();
    for selector in things.target.selectors().into_iter().filter(|selector| selector.kind.is_some()) {
        counts.push((of_role(&selector, finder).into_iter().filter(is_in_state).count(), selector));
    }
    // `links in the footer` is also a footer called "links in the". Where no parse finds any, the barest is meant.
    let found = counts.iter().find(|(number, _)| *number > 0);
    let barest = counts.iter().min_by_key(|(_, selector)| selector.label.len());
    found.or(barest.filter(|(_, selector)| finder.has_anchors(selector))).cloned()
}

/// The visible link that `target` calls a button, or the reverse. Such controls are often styled as one another.
pub(crate) fn lookalike<'a>(target: &Target, finder: &mut Finder<'a, '_>) -> Option<Node<'a>> {
    let miscalled =
        target.selectors().into_iter().filter(|it| it.kind.is_some_and(Kind::is_control) && !it.label.is_empty());
    miscalled.into_iter().find_map(|it| of_role(&Selector { kind: Some(Kind::Control), ..it }, finder).pop())
}

/// What is visible under some parse of `target`, as a reply names it.
fn sight(target: &Target, finder: &mut Finder<'_, '_>) -> Option<String> {
    let seen = target.selectors().iter().find_map(|selector| match selector.kind {
        Some(kind) if selector.label.is_empty() && is_vague(kind) && !selector.is_qualified() => None,
        None | Some(Kind::Text) => text_in_sight(selector, finder),
        Some(_) => of_role(selector, finder).into_iter().find(|node| node.is_visible()).map(|node| name(node, finder)),
    });
    seen.or_else(|| finder.proposed(target).into_iter().find(|node| node.is_visible()).map(|node| name(node, finder)))
}

/// Whether nearly any page has one, so that the word alone names nothing.
fn is_vague(kind: Kind) -> bool {
    matches!(kind, Kind::Item | Kind::Section | Kind::Control | Kind::Text)
}

/// The elements that have the role, the label and the qualifiers of `selector`.
///
/// A control needs its whole label, less at most a count or a shortcut. Anything else needs only to hold the words.
fn of_role<'a>(selector: &Selector, finder: &mut Finder<'a, '_>) -> Vec<Node<'a>> {
    let Some(kind) = selector.kind else { return Vec::new() };
    let (folded, phrase) = (Folded::new(&selector.label), Phrase::new(&selector.label));
    let has_words = |text: &str| phrase.find_whole(text).next().is_some();
    let is_named = |node: &Node<'_>| match node.is_control() {
        _ if selector.label.is_empty() => true,
        true => {
            is_abridged(&folded, *node, node.name()) || node.other_names().iter().any(|name| folded.is_said_by(name))
        }
        false => has_words(&node.text()) || has_words(node.name()),
    };
    let mut nodes: Vec<_> = finder.of_kind(kind).into_iter().filter(is_named).collect();
    if nodes.is_empty() && kind.is_container() && !selector.label.is_empty() {
        let flow = Flow::visible(finder.page(), finder.page().root().span());
        nodes.extend(occurrences(&flow, &phrase).into_iter().filter_map(|(text, _)| role::container(text, kind)));
        nodes.dedup();
    }
    finder.qualified(nodes, selector)
}

fn text_in_sight(selector: &Selector, finder: &mut Finder<'_, '_>) -> Option<String> {
    let (page, phrase) = (finder.page(), Phrase::new(&selector.label));
    let flow = Flow::visible(page, page.root().span());
    let texts = occurrences(&flow, &phrase);
    let placed = finder.qualified(texts.iter().map(|(node, _)| *node).collect(), selector);
    if let Some((_, excerpt)) = texts.iter().find(|(node, _)| placed.first() == Some(node)) {
        return Some(quote(excerpt, 80));
    }
    let others = page.nodes().filter(|node| node.is_visible() && shows_apart_from_text(*node, &phrase)).collect();
    finder.qualified(others, selector).first().map(|node| name(*node, finder))
}

/// The first node of each place where `phrase` stands as whole words, with the words around it.
fn occurrences<'a, 'f>(flow: &'f Flow<'a>, phrase: &Phrase) -> Vec<(Node<'a>, &'f str)> {
    let found = flow.search(|text| phrase.find_whole(text).collect::<Vec<_>>());
    found.into_iter().map(|range| (flow.ends_of(range.clone()).0, excerpt(flow.text(), range))).collect()
}

fn name(node: Node<'_>, finder: &mut Finder<'_, '_>) -> String {
    Label::with_ref(node, node.is_control().then(|| finder.refs.of(node))).to_string()
}

/// Whether the words are an icon's or field's name, a placeholder, or the chosen option.
///
/// What was typed into a field does not count: `Buy milk visible` must not pass on the box that it was typed into.
fn shows_apart_from_text(node: Node<'_>, phrase: &Phrase) -> bool {
    if !node.is_control() && node.role() != Role::Image {
        return false;
    }
    let has_words = |text: &str| phrase.find_whole(text).next().is_some();
    let is_wordless = || !node.has_guessed_name() && node.text_up_to(1).is_empty();
    phrase.is(node.name())
        || (has_words(node.name()) && is_wordless())
        || (!node.is_filled() && node.placeholder().is_some_and(|hint| has_words(&hint)))
        || (node.role() == Role::Select && node.value().is_some_and(|value| has_words(&value)))
}

/// A visible dialog or region of the role of `selector` whose name is nearly its label.
fn nearly_named<'a>(selector: &Selector, page: &'a Page) -> Option<Node<'a>> {
    let kind = selector.kind.filter(|kind| !selector.label.is_empty() && !kind.is_control() && !kind.is_record())?;
    let (ranker, wanted) = (Ranker::new(&selector.label), terms(&selector.label));
    let is_near = |node: &Node<'_>| {
        // A banner or a panel that lies over the page is known by what it says, as a dialog is.
        let is_overlay = role::is_a(*node, Kind::Dialog) || node.flags().contains(Flags::FIXED);
        let is_of_kind = role::is_a(*node, kind) || (is_overlay && matches!(kind, Kind::Dialog | Kind::Section));
        let heading = || node.subtree().find(|inner| inner.role() == Role::Heading).map_or("", Node::name);
        let mentions = || terms(&node.text_up_to(400)).iter().any(|term| wanted.contains(term));
        let is_part = role::is_region(*node) || is_overlay || kind == Kind::Alert;
        is_of_kind
            && is_part
            && (ranker.score(node.name()).max(ranker.score(heading())) >= 0.5
                || ((is_overlay || kind == Kind::Alert) && mentions()))
    };
    page.nodes().filter(|node| node.is_visible() && !node.is_text()).find(is_near)
}

/// Something visible that `target` may describe in a way that is not understood, so that absence is not claimed.
fn possible_sight(target: &Target, finder: &mut Finder<'_, '_>) -> Option<String> {
    if target.is_quoted() {
        return None;
    }
    let listed = target.alternatives().iter().take(8).find_map(|part| sight(part, finder));
    // A row that is gone has no buttons, but a bar that is not found may only go by another name.
    let names_record = |anchor: &Target| anchor.as_ref().is_some() || anchor.barest().kind.is_none_or(Kind::is_record);
    let unplaced = target.selectors().into_iter().filter(|it| it.kind.is_some()).find_map(|selector| {
        let is_lost =
            !selector.relations.iter().all(|(_, anchor)| names_record(anchor)) && !finder.has_anchors(&selector);
        let is_alone = selector.label.is_empty() && !selector.is_qualified() && !selector.role_may_be_label;
        let anywhere = Selector { relations: Vec::new(), place: None, ..selector.clone() };
        let node = (is_lost || is_alone || selector.place.is_some()).then(|| of_role(&anywhere, finder))?.pop()?;
        Some(name(node, finder))
    });
    listed
        .or(unplaced)
        .or_else(|| lookalike(target, finder).map(|node| name(node, finder)))
        .or_else(|| suggested(&target.text(), finder.page()))
}

fn suggested(words: &str, page: &Page) -> Option<String> {
    let folded = fold(words);
    let noun = ["the ", "an ", "a "].iter().find_map(|article| folded.strip_prefix(article)).unwrap_or(&folded);
    let (_, hints) = SUGGESTED.iter().find(|(nouns, _)| nouns.split('|').any(|known| same_noun(known, noun)))?;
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

/// Says that `text` is not visible, with what comes closest.
fn absence(text: &str, page: &Page) -> String {
    let whole = page.root().span();
    if Phrase::new(text).find_whole(Flow::of(page, whole, |node| !node.is_visible()).text()).next().is_some() {
        return format!("{} is hidden", quote(text, 60));
    }
    let shown = Flow::visible(page, whole);
    let longest = text.split(' ').max_by_key(|word| word.len()).filter(|word| word.len() > 3).unwrap_or(text);
    let near = [text, longest].into_iter().find_map(|part| Phrase::new(part).find_in(shown.text()).next());
    let near = near.map(|found| format!("; closest: {}", quote(excerpt(shown.text(), found), 80)));
    format!("no {} on the page{}", quote(text, 60), near.unwrap_or_default())
}
