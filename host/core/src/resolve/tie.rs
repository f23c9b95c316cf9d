//! Decides which equal candidates are really one, and says what tells the rest apart.

use kashsearch_page::Node;
use kashsearch_page::refs::{Label, Refs, role_word};
use kashsearch_text::escape::escape;
use kashsearch_text::{clip, squash};

use super::lexicon::Hit;
use super::{Contender, ResolveError};
use crate::widget;

/// How many candidates a tie lists.
const MAX_LISTED: usize = 6;
const MAX_CONTEXT: usize = 40;

/// Where a link really leads; none for a bare `#`, `javascript:` or the page itself, which only a script gives meaning.
pub(crate) fn destination(node: Node<'_>) -> Option<&str> {
    let href = node.href()?;
    let here = node.page().url();
    let is_here = href == here || here.split('#').next() == Some(href);
    let is_written_empty = node.attribute("href").is_some_and(|written| written.trim().is_empty());
    let is_idle =
        href.ends_with('#') || href.ends_with("#!") || href.ends_with("#0") || href.starts_with("javascript:");
    (!is_here && !is_idle && !is_written_empty).then_some(href)
}

pub(crate) fn lead_to_one_place(a: Node<'_>, b: Node<'_>) -> bool {
    // A script may tell apart links that the address does not.
    let verb =
        |node: Node<'_>| ["data-method", "data-turbo-method"].map(|name| node.attribute(name).map(str::to_owned));
    let address = |node| destination(node).map(untracked);
    address(a).is_some() && address(a) == address(b) && verb(a) == verb(b)
}

/// An address's path, its parameters other than those that only say which link was followed, and its fragment.
fn untracked(href: &str) -> (&str, Vec<&str>, &str) {
    let (rest, fragment) = href.split_once('#').unwrap_or((href, ""));
    let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
    let parameters = query.split('&').filter(|it| !it.is_empty() && !it.starts_with("utm_"));
    (path.trim_end_matches('/'), parameters.collect(), fragment)
}

/// The elements that `hits` come down to.
pub(super) fn settle<'a>(hits: &[Hit<'a>]) -> Vec<Hit<'a>> {
    let mut hits: Vec<_> = hits.iter().map(|hit| Hit { node: hit.element(), ..*hit }).collect();
    hits.sort_by_key(|hit| hit.node.id());
    // Of a control within a control of the same name, a click reaches the inner.
    hits.dedup_by(|inner, outer| {
        let is_nested =
            outer.node.contains(inner.node) && (outer.node == inner.node || outer.node.name() == inner.node.name());
        if is_nested {
            *outer = *inner;
        }
        is_nested
    });
    let are_stacked = hits.windows(2).all(|pair| pair[0].node.rect() == pair[1].node.rect());
    // A copy that is kept from screen readers is decoration: a carousel's clone, the ghost text behind a field.
    let is_underlay = |node: Node<'_>| (node.is_disabled() || node.attribute("tabindex") == Some("-1")) && are_stacked;
    let is_copy = |hit: &Hit<'_>| {
        hit.node.lineage().any(|it| it.attribute("aria-hidden") == Some("true") || it.attribute("inert").is_some())
            || is_underlay(hit.node)
    };
    if !hits.iter().all(is_copy) {
        hits.retain(|hit| !is_copy(hit));
    }
    if hits.len() > 1 && widget::are_one_field(&hits.iter().map(|hit| hit.node).collect::<Vec<_>>()) {
        hits.truncate(1);
    }
    if hits.len() > 1 && hits.iter().all(|hit| lead_to_one_place(hit.node, hits[0].node)) {
        return hits.into_iter().min_by_key(|hit| !hit.node.is_on_screen()).into_iter().collect();
    }
    hits
}

/// The refusal of a tie among `nodes`.
pub(super) fn refuse(target: String, nodes: &[Node<'_>], refs: &mut Refs) -> ResolveError {
    let mut listed = nodes.to_vec();
    if listed.len() > MAX_LISTED {
        listed.sort_by_key(|node| !node.is_on_screen());
        listed.truncate(MAX_LISTED);
    }
    let contender = |node: &Node<'_>| Contender { label: Label::of(*node, refs), context: context(*node, &listed) };
    ResolveError::Tie { target, candidates: listed.iter().map(contender).collect(), total: nodes.len() }
}

/// The first thing about `node` that none of the others has.
fn context<'a>(node: Node<'a>, all: &[Node<'a>]) -> String {
    let others = || all.iter().copied().filter(|other| *other != node);
    let label = |node| Label::with_ref(node, None);
    if others().all(|other| label(other) != label(node)) {
        return String::new();
    }
    let clues: [&dyn Fn(Node<'a>) -> Option<String>; 6] = [
        &|node| record(node, all).map(|text| format!("in {text}")),
        &|node| {
            node.landmark().map(|landmark| {
                format!("in {}", format!("{} {}", role_word(landmark.role()), shown(landmark.name())).trim_end())
            })
        },
        &|node| node.section_heading().map(|heading| format!("under {}", shown(heading.name()))),
        &|node| preceding_text(node).map(|text| format!("after {text}")),
        &|node| destination(node).map(|href| format!("to {}", shown(href.splitn(4, '/').last().unwrap_or(href)))),
        &|node| Some(format!("at {},{}", node.rect().x, node.rect().y)),
    ];
    let telling = |clue: &&dyn Fn(Node<'a>) -> Option<String>| {
        clue(node).filter(|own| others().all(|other| clue(other).as_ref() != Some(own)))
    };
    clues.iter().find_map(telling).unwrap_or_default()
}

/// The first text of the row that holds `node` and none of the others, leaving out what their rows say too.
fn record<'a>(node: Node<'a>, all: &[Node<'a>]) -> Option<String> {
    let texts = |node: Node<'a>| {
        let own = node.lineage().take_while(|outer| all.iter().all(|other| *other == node || !outer.contains(*other)));
        let row = own.filter(|outer| outer.is_row() && !outer.landmark().is_some_and(|it| outer.contains(it))).last();
        let texts = row
            .into_iter()
            .flat_map(|row| row.descendants().take(200))
            .filter(move |it| it.is_visible() && !node.contains(*it));
        texts.filter_map(Node::raw_text).map(shown).filter(|text| text.chars().any(char::is_alphanumeric))
    };
    let rival = all.iter().find(|other| **other != node)?;
    let shared: Vec<_> = texts(*rival).collect();
    texts(node).find(|text| !shared.contains(text))
}

fn preceding_text(node: Node<'_>) -> Option<String> {
    let before = node.page().nodes().take(node.id().index()).rev().take(40);
    let mut texts = before.filter(|it| it.is_visible() && it.control() != Some(node)).filter_map(Node::raw_text);
    texts.find(|text| text.chars().any(char::is_alphanumeric)).map(shown)
}

fn shown(text: &str) -> String {
    escape(&clip(&squash(&text[..text.ceil_char_boundary(MAX_CONTEXT * 8)]), MAX_CONTEXT)).replace('|', "\\|")
}
