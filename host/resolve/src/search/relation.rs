//! Narrows candidates by how they stand to another element: in its row, next to it, below it.

use kashsearch_language::target::{Relation, Selector};
use kashsearch_page::{Node, Role};

use super::anchor::Anchors;
use super::record::{are_apart, held, is_in_other_section, titled_span};
use crate::role::is_record;

/// How far `near` reaches from one line to another, and along a line.
const NEAR: i32 = 160;
const ALONG: i32 = 900;
/// How far to one side something may lie and still be above or below.
const SIDEWAYS: i32 = 120;
/// How far a target without a label reaches up or down.
const REACH: i32 = 400;
/// Distances that differ by less are the same to the eye.
const SLACK: i32 = 4;

/// Those of `candidates`, which are in document order, that stand in `relation` to one of the anchors.
pub(super) fn narrow<'a>(
    candidates: &[Node<'a>],
    relation: Relation,
    anchors: &Anchors<'a>,
    selector: &Selector,
) -> Vec<Node<'a>> {
    if selector.ordinal.is_some() && selector.label.is_empty() && anchors.nodes.len() > 1 {
        return narrow_by_one(candidates, relation, anchors, selector);
    }
    let each = |related: &dyn Fn(Node<'a>) -> Vec<Node<'a>>| {
        let mut found: Vec<_> = anchors.nodes.iter().flat_map(|anchor| related(*anchor)).collect();
        found.sort_by_key(|node| node.id());
        found.dedup();
        found
    };
    let holders = || {
        each(&|anchor| {
            let holds = |node: &&Node<'_>| node.contains(anchor) || anchor.control() == Some(**node);
            candidates.iter().rfind(holds).copied().into_iter().collect()
        })
    };
    // A card that is one link holds both its `More` and its title, and `the row for Grace` holds Grace.
    let is_card = |node: &Node<'_>| {
        let is_record = selector.kind.is_some_and(|kind| kind.is_record()) && selector.label.is_empty();
        is_record
            || (!selector.label.is_empty() && node.role() == Role::Link && node.name().len() > selector.label.len())
    };
    let is_within = matches!(relation, Relation::In | Relation::Under) && !anchors.are_containers;
    let cards: Vec<_> = if is_within { holders().into_iter().filter(is_card).collect() } else { Vec::new() };
    match relation {
        _ if !cards.is_empty() => cards,
        Relation::In => each(&|anchor| held(candidates, anchor, anchors, selector)),
        Relation::With => holders(),
        Relation::Under => {
            let titles = |anchor: Node<'a>| anchors.are_containers || titled_span(anchor).is_some();
            let inside =
                each(&|anchor| if titles(anchor) { held(candidates, anchor, anchors, selector) } else { Vec::new() });
            let below = |candidates: &[Node<'a>]| nearest(candidates, Relation::Below, &anchors.nodes, selector);
            if inside.is_empty() {
                let mut found = below(candidates);
                found.retain(|node| anchors.nodes.iter().any(|anchor| !is_in_other_section(*node, *anchor)));
                found
            } else if selector.ordinal.is_some() {
                inside
            } else if !selector.label.is_empty() {
                // What stands right under a heading is under it more than what a lower heading has.
                let is_direct = |node: &&Node<'_>| {
                    node.section_heading().is_some_and(|heading| anchors.nodes.iter().any(|it| heading.contains(*it)))
                };
                let direct: Vec<_> = inside.iter().filter(is_direct).copied().collect();
                if direct.is_empty() { inside } else { direct }
            } else {
                Some(below(&inside)).filter(|found| !found.is_empty()).unwrap_or(inside)
            }
        }
        _ => nearest(candidates, relation, &anchors.nodes, selector),
    }
}

/// `the first link in the list` counts within one list. If the anchor could be several, none is taken.
fn narrow_by_one<'a>(
    candidates: &[Node<'a>],
    relation: Relation,
    anchors: &Anchors<'a>,
    selector: &Selector,
) -> Vec<Node<'a>> {
    let by = |anchor: &Node<'a>| {
        let one = Anchors { nodes: vec![*anchor], kind: anchors.kind, are_containers: anchors.are_containers };
        (*anchor, narrow(candidates, relation, &one, selector))
    };
    let mut lists: Vec<_> = anchors.nodes.iter().map(by).filter(|(_, found)| !found.is_empty()).collect();
    if lists.iter().any(|(anchor, _)| titled_span(*anchor).is_some()) {
        lists.retain(|(anchor, _)| titled_span(*anchor).is_some());
    }
    lists.dedup_by(|inner, outer| outer.0.contains(inner.0) || outer.1 == inner.1);
    lists.pop().filter(|_| lists.is_empty()).map_or_else(Vec::new, |(_, found)| found)
}

/// The candidates that are nearest to an anchor in the way of `relation`; for an ordinal, all, the nearest first.
fn nearest<'a>(
    candidates: &[Node<'a>],
    relation: Relation,
    anchors: &[Node<'a>],
    selector: &Selector,
) -> Vec<Node<'a>> {
    let mut best: Vec<(i32, Node<'a>)> = Vec::new();
    for &anchor in anchors {
        // A field is found by its label, so the label speaks for it.
        if anchor.role().is_field()
            && anchors.iter().any(|it| *it != anchor && it.control() == Some(anchor))
            && candidates.contains(&anchor)
        {
            continue;
        }
        let others = candidates.iter().filter(|node| !node.contains(anchor));
        let mut scored: Vec<_> =
            others.filter_map(|node| Some((distance(*node, anchor, relation, selector)?, *node))).collect();
        scored.sort_by_key(|(distance, node)| (*distance, node.id()));
        let least = scored.first().map_or(0, |(distance, _)| *distance);
        scored.retain(|(distance, _)| selector.ordinal.is_some() || *distance <= least + SLACK);
        // Where the anchor's words stand in several records, each has its own nearest, and those are a tie.
        let is_own = |node: Node<'_>| anchor.row().is_some_and(|row| is_record(row) && row.contains(node));
        best.extend(
            scored
                .into_iter()
                .map(|(distance, node)| (if is_own(node) && selector.ordinal.is_none() { 0 } else { distance }, node)),
        );
    }
    best.sort_by_key(|(distance, node)| (*distance, node.id()));
    let least = best.first().map_or(0, |(distance, _)| *distance);
    let mut seen = rustc_hash::FxHashSet::default();
    best.retain(|(distance, node)| {
        (selector.ordinal.is_some() || *distance <= least * 2 + 10 * SLACK) && seen.insert(node.id())
    });
    best.into_iter().map(|(_, node)| node).collect()
}

fn distance(node: Node<'_>, anchor: Node<'_>, relation: Relation, selector: &Selector) -> Option<i32> {
    let (own, other) = (node.rect(), anchor.rect());
    let is_same_layer = node.page().modals().all(|modal| modal.contains(node) == modal.contains(anchor));
    if own.is_empty() || !is_same_layer {
        return None;
    }
    let (across, down) = own.gap(other);
    let on_line = own.shares_line_with(other);
    let in_column =
        across <= SIDEWAYS && !on_line && (down <= REACH || !selector.label.is_empty() || selector.ordinal.is_some());
    let shares_record = anchor.ancestors().take(8).any(|row| is_record(row) && row.contains(node));
    let (holds, distance) = match relation {
        Relation::Above => (in_column && own.center().y < other.center().y, down + across * 3),
        // A banner that floats over the page is under nothing in it.
        Relation::Below => (
            in_column && (anchor.is_pinned() || !node.is_pinned()) && own.center().y > other.center().y,
            down + across * 3,
        ),
        Relation::LeftOf => (on_line && own.center().x < other.center().x, across),
        Relation::RightOf => (on_line && own.center().x > other.center().x, across),
        Relation::Before => (node.id() < anchor.id(), (anchor.id().0.abs_diff(node.id().0) * 8) as i32),
        Relation::After => (node.id() > anchor.id(), (anchor.id().0.abs_diff(node.id().0) * 8) as i32),
        _ if on_line => (across <= ALONG || shares_record, across / 4),
        _ => (shares_record || across.max(down) <= NEAR, ALONG / 8 + across + down),
    };
    let is_sideways = matches!(relation, Relation::Near | Relation::LeftOf | Relation::RightOf);
    let is_foreign = is_sideways && !on_line && are_apart(node, anchor);
    let is_labelled_by = anchor.control() == Some(node);
    let outside_record = if shares_record || !is_sideways { 0 } else { ALONG / 4 };
    (holds && !is_foreign).then_some(if is_labelled_by { 0 } else { 2 * SLACK + distance + outside_record })
}
