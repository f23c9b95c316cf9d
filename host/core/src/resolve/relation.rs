//! Narrows candidates by how they stand to another element: in its row, next to it, below it.

use kashsearch_page::geometry::Rect;
use kashsearch_page::{Node, Role};

use super::kind::{Aptness, aptness};
use super::record::{are_apart, held, is_in_other_section, is_record, titled_span};
use crate::intent::qualifier::{Kind, Relation};

/// How far `near` reaches from one line to another, and along a line.
const NEAR: i32 = 160;
const ALONG: i32 = 900;
/// How far to one side something may lie and still be above or below.
const SIDEWAYS: i32 = 120;
/// How far a description without a label reaches up or down.
const REACH: i32 = 400;
/// How far from its label an arrow may be.
const TOUCHING: i32 = 60;
/// Distances that differ by less are the same to the eye.
const SLACK: i32 = 4;

/// So few words are a name, even with a full stop: `Acme Inc.`
const MAX_NAME_WORDS: usize = 3;

/// What a qualifier points to.
#[derive(Clone)]
pub(super) struct Anchors<'a> {
    pub(super) nodes: Vec<Node<'a>>,
    /// The role word that it was given: the `row` of `the Grace row`.
    pub(super) kind: Option<Kind>,
    /// Whether the nodes are the containers themselves, and not something in them.
    pub(super) are_containers: bool,
}

impl Anchors<'_> {
    /// Whether they are sentences. A title says what a part of the page is about, and a sentence only mentions it.
    pub(super) fn are_mentions(&self) -> bool {
        self.nodes.iter().all(|node| node.raw_text().is_some_and(|text| text.trim_end().ends_with('.')))
    }

    /// Whether they are sentences that belong to no record or dialog.
    pub(super) fn are_loose_mentions(&self) -> bool {
        let is_placed = |node: &Node<'_>| {
            let is_name = node.raw_text().is_some_and(|text| text.split_whitespace().count() <= MAX_NAME_WORDS);
            is_name || node.row().is_some_and(is_record) || node.page().dialogs().any(|dialog| dialog.contains(*node))
        };
        self.are_mentions() && !self.nodes.iter().any(is_placed)
    }
}

/// What is known of the element that is looked for.
#[derive(Clone, Copy)]
pub(super) struct Wish {
    pub(super) is_labelled: bool,
    /// Whether an ordinal will pick among all that fit, so that the nearest is not enough.
    pub(super) is_counted: bool,
    /// Whether no word named the relation, so that only a clear record or section will do.
    pub(super) is_implied: bool,
}

/// Those of `candidates`, which are in document order, that stand in `relation` to one of the anchors.
pub(super) fn narrow<'a>(
    candidates: &[Node<'a>],
    relation: Relation,
    anchors: &Anchors<'a>,
    wish: Wish,
) -> Vec<Node<'a>> {
    if wish.is_counted && !wish.is_labelled && anchors.nodes.len() > 1 {
        return narrow_by_one(candidates, relation, anchors, wish);
    }
    let each = |related: &dyn Fn(Node<'a>) -> Vec<Node<'a>>| {
        let mut found: Vec<_> = anchors.nodes.iter().flat_map(|anchor| related(*anchor)).collect();
        found.sort_by_key(|node| node.id());
        found.dedup();
        found
    };
    match relation {
        Relation::In => each(&|anchor| held(candidates, anchor, anchors, wish)),
        Relation::With => each(&|anchor| {
            let holds = |node: &&Node<'_>| node.contains(anchor) || anchor.control() == Some(**node);
            candidates.iter().rfind(holds).copied().into_iter().collect()
        }),
        Relation::Under => {
            let titles = |anchor: Node<'a>| anchors.are_containers || titled_span(anchor).is_some();
            let inside =
                each(&|anchor| if titles(anchor) { held(candidates, anchor, anchors, wish) } else { Vec::new() });
            let below = |candidates: &[Node<'a>]| nearest(candidates, Relation::Below, &anchors.nodes, wish);
            if inside.is_empty() {
                let mut found = below(candidates);
                found.retain(|node| anchors.nodes.iter().any(|anchor| !is_in_other_section(*node, *anchor)));
                found
            } else if wish.is_counted {
                inside
            } else if wish.is_labelled {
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
        _ => nearest(candidates, relation, &anchors.nodes, wish),
    }
}

/// The arrows at `anchors`: those that all but touch one, or else the control that draws its arrow itself.
pub(super) fn arrows<'a>(candidates: &[Node<'a>], anchors: &Anchors<'a>) -> Vec<Node<'a>> {
    let belongs = |node: Node<'a>, anchor: &Node<'a>| match aptness(node, Kind::Icon) {
        Some(Aptness::Loose) if node.is_control() => anchor.control() == Some(node),
        _ => {
            let is_close =
                node.rect().gap(anchor.rect()).0 <= TOUCHING || anchor.row().is_some_and(|row| row.contains(node));
            is_close && node.rect().shares_line_with(anchor.rect())
        }
    };
    candidates.iter().copied().filter(|node| anchors.nodes.iter().any(|anchor| belongs(*node, anchor))).collect()
}

/// Whether `node` is far from every anchor, with a link in between. That link may be drawn as the button that is meant.
pub(super) fn is_beyond_a_link(node: Node<'_>, anchors: &Anchors<'_>) -> bool {
    anchors.nodes.iter().all(|anchor| {
        let (own, its) = (node.rect(), anchor.rect());
        let between = own.right().min(its.right())..own.x.max(its.x);
        let is_between = |link: Node<'_>| {
            link.role() == Role::Link
                && link.is_visible()
                && link.rect().shares_line_with(its)
                && between.contains(&(link.rect().center().x as i32))
        };
        let shares_record = anchor.ancestors().any(|row| is_record(row) && row.contains(node));
        own.gap(its).0 > NEAR && !shares_record && node.page().controls().any(is_between)
    })
}

/// `the first link in the list` counts within one list. If the anchor could be several, none is taken.
fn narrow_by_one<'a>(candidates: &[Node<'a>], relation: Relation, anchors: &Anchors<'a>, wish: Wish) -> Vec<Node<'a>> {
    let by = |anchor: &Node<'a>| {
        let one = Anchors { nodes: vec![*anchor], kind: anchors.kind, are_containers: anchors.are_containers };
        (*anchor, narrow(candidates, relation, &one, wish))
    };
    let mut lists: Vec<_> = anchors.nodes.iter().map(by).filter(|(_, found)| !found.is_empty()).collect();
    if lists.iter().any(|(anchor, _)| titled_span(*anchor).is_some()) {
        lists.retain(|(anchor, _)| titled_span(*anchor).is_some());
    }
    lists.dedup_by(|inner, outer| outer.0.contains(inner.0) || outer.1 == inner.1);
    if lists.iter().any(|(anchor, _)| anchor.is_on_screen()) && !anchors.are_containers {
        lists.retain(|(anchor, _)| anchor.is_on_screen());
    }
    lists.pop().filter(|_| lists.is_empty()).map_or_else(Vec::new, |(_, found)| found)
}

/// The candidates that are nearest to an anchor in the way of `relation`; for an ordinal, all, the nearest first.
fn nearest<'a>(candidates: &[Node<'a>], relation: Relation, anchors: &[Node<'a>], wish: Wish) -> Vec<Node<'a>> {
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
            others.filter_map(|node| Some((distance(*node, anchor, relation, wish)?, *node))).collect();
        scored.sort_by_key(|(distance, node)| (*distance, node.id()));
        let least = scored.first().map_or(0, |(distance, _)| *distance);
        scored.retain(|(distance, _)| wish.is_counted || *distance <= least + SLACK);
        // Where the anchor's words stand in several records, each has its own nearest, and those are a tie.
        let is_own = |node: Node<'_>| anchor.row().is_some_and(|row| is_record(row) && row.contains(node));
        best.extend(
            scored
                .into_iter()
                .map(|(distance, node)| (if is_own(node) && !wish.is_counted { 0 } else { distance }, node)),
        );
    }
    best.sort_by_key(|(distance, node)| (*distance, node.id()));
    let least = best.first().map_or(0, |(distance, _)| *distance);
    let mut seen = rustc_hash::FxHashSet::default();
    best.retain(|(distance, node)| (wish.is_counted || *distance <= least * 2 + 10 * SLACK) && seen.insert(node.id()));
    best.into_iter().map(|(_, node)| node).collect()
}

fn distance(node: Node<'_>, anchor: Node<'_>, relation: Relation, wish: Wish) -> Option<i32> {
    let (own, other): (Rect, Rect) = (node.rect(), anchor.rect());
    let is_same_layer = node.page().modals().all(|modal| modal.contains(node) == modal.contains(anchor));
    if own.is_empty() || !is_same_layer {
        return None;
    }
    let (across, down) = own.gap(other);
    let on_line = own.shares_line_with(other);
    let in_column = across <= SIDEWAYS && !on_line && (down <= REACH || wish.is_labelled || wish.is_counted);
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
    let is_sideways = relation.is_beside();
    let is_foreign = is_sideways && !on_line && are_apart(node, anchor);
    let is_labelled_by = anchor.control() == Some(node);
    let outside_record = if shares_record || !is_sideways { 0 } else { ALONG / 4 };
    (holds && !is_foreign).then_some(if is_labelled_by { 0 } else { 2 * SLACK + distance + outside_record })
}
