//! Decides which equal candidates are really one, and says what tells the rest apart.

use kashsearch_page::refs::{Label, Refs, role_word};
use kashsearch_page::{Node, Role};
use kashsearch_text::escape::escape;
use kashsearch_text::{clip, squash};
use kashsearch_widget as widget;

use crate::error::{Contender, ResolveError};
use crate::focus::LastStep;
use crate::label::Match;
use crate::role::is_record;

/// How many candidates a tie lists.
const MAX_LISTED: usize = 6;
const MAX_CONTEXT: usize = 40;

/// The elements that `matches` come down to.
pub(crate) fn reduce<'a>(matches: &[Match<'a>], last_step: Option<&LastStep>) -> Vec<Match<'a>> {
    let mut matches: Vec<_> = matches.iter().map(|it| Match { node: it.element(), ..*it }).collect();
    matches.sort_by_key(|it| it.node.id());
    // Of a control within a control of the same name, a click reaches the inner.
    matches.dedup_by(|inner, outer| {
        let is_nested =
            outer.node.contains(inner.node) && (outer.node == inner.node || outer.node.name() == inner.node.name());
        if is_nested {
            *outer = *inner;
        }
        is_nested
    });
    // A group and the heading that names it are one region.
    matches.dedup_by(|inner, outer| {
        !inner.node.is_control() && !outer.node.is_control() && outer.node.section().contains(inner.node)
    });
    let are_stacked = matches.windows(2).all(|pair| pair[0].node.rect() == pair[1].node.rect());
    // A copy that is kept from screen readers is decoration: a carousel's clone, the ghost text behind a field.
    let is_underlay = |node: Node<'_>| (node.is_disabled() || node.attribute("tabindex") == Some("-1")) && are_stacked;
    let is_copy = |it: &Match<'_>| {
        it.node.lineage().any(|it| it.attribute("aria-hidden") == Some("true") || it.attribute("inert").is_some())
            || is_underlay(it.node)
    };
    if !matches.iter().all(is_copy) {
        matches.retain(|it| !is_copy(it));
    }
    let is_in_focus = |it: &Match<'_>| last_step.is_some_and(|step| step.leads_to(it.node));
    if matches.len() > 1 && matches.iter().any(is_in_focus) {
        matches.retain(is_in_focus);
    }
    if matches.len() > 1 && widget::are_one_field(&matches.iter().map(|it| it.node).collect::<Vec<_>>()) {
        matches.truncate(1);
    }
    if matches.len() > 1 && matches.iter().all(|it| it.node.leads_where(matches[0].node)) {
        return matches.into_iter().min_by_key(|it| !it.node.is_on_screen()).into_iter().collect();
    }
    matches
}

/// The refusal of a tie among `nodes`.
pub(crate) fn refuse(target: String, nodes: &[Node<'_>], refs: &mut Refs) -> ResolveError {
    let mut listed = nodes.to_vec();
    if listed.len() > MAX_LISTED {
        listed.sort_by_key(|node| !node.is_on_screen());
        listed.truncate(MAX_LISTED);
    }
    let candidates = listed.iter().map(|node| contender(*node, &listed, refs)).collect();
    ResolveError::Tie { target, candidates, total: nodes.len() }
}

/// `node` with its ref, and with what tells it from the others among `all`.
pub(crate) fn contender<'a>(node: Node<'a>, all: &[Node<'a>], refs: &mut Refs) -> Contender {
    Contender { label: Label::of(node, refs), context: context(node, all) }
}

/// The first texts of the record that `node` is in, apart from its own and those of the record's buttons.
pub(crate) fn record_name(node: Node<'_>) -> Option<String> {
    let is_data = |text: &Node<'_>| {
        let is_button = text.control().is_some_and(|control| control.role() == Role::Button);
        text.is_visible()
            && !node.contains(*text)
            && !is_button
            && text.raw_text().is_some_and(|it| it.contains(char::is_alphanumeric))
    };
    let mut names = node.ancestors().filter(|outer| is_record(*outer)).map(|record| {
        let texts = record.descendants().filter(is_data).filter_map(Node::raw_text).take(2);
        shown(&texts.map(str::trim).collect::<Vec<_>>().join(", "))
    });
    names.find(|name| !name.is_empty())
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
        &|node| node.destination().map(|href| format!("to {}", shown(href.splitn(4, '/').last().unwrap_or(href)))),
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
