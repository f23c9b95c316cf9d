//! Narrows candidates by how they stand to another element: in its row, next to it, below it.
//!
//! Invariant: what the anchor's own record lacks is never taken from the record beside it.

use super::fit::is_region;
use crate::geometry::Rect;
use crate::intent::qualifier::{Kind, Relation};
use crate::page::{Node, Role, Span};

/// How far `near` reaches from one line to another, and along a line.
const NEAR: i32 = 160;
const ALONG: i32 = 900;
/// How far to one side something may lie and still be above or below.
const SIDEWAYS: i32 = 120;
/// How far a description without a label reaches up or down.
const REACH: i32 = 400;
/// Distances that differ by less are the same to the eye.
const SLACK: i32 = 4;
/// A row with more nodes than this is a part of the page's layout.
const MAX_RECORD: u32 = 400;

/// What a qualifier points to.
pub(super) struct Anchors<'a> {
    pub(super) nodes: Vec<Node<'a>>,
    /// The role word that it was given: the `row` of `the Grace row`.
    pub(super) kind: Option<Kind>,
    /// Whether the nodes are the containers themselves, and not something in them.
    pub(super) are_containers: bool,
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
                found.retain(|node| anchors.nodes.iter().any(|anchor| !is_in_later_section(*node, *anchor)));
                found
            } else if wish.is_labelled || wish.is_counted {
                inside
            } else {
                Some(below(&inside)).filter(|found| !found.is_empty()).unwrap_or(inside)
            }
        }
        _ => nearest(candidates, relation, &anchors.nodes, wish),
    }
}

fn within<'a>(candidates: &[Node<'a>], span: Span) -> Vec<Node<'a>> {
    let from = candidates.partition_point(|node| node.id() < span.start);
    candidates[from..].iter().take_while(|node| span.contains(**node)).copied().collect()
}

/// The section, group or table that `anchor` is the title of.
fn titled_span(anchor: Node<'_>) -> Option<Span> {
    anchor.lineage().take(4).find_map(|node| match node.tag() {
        "legend" | "caption" | "summary" => Some(node.parent()?.span()),
        _ if node.role() == Role::Heading => Some(node.section()),
        _ => (node == anchor && is_region(node)).then(|| node.span()),
    })
}

fn is_in_later_section(node: Node<'_>, anchor: Node<'_>) -> bool {
    titled_span(anchor).is_some_and(|span| !span.contains(node)) && node.section_heading() != anchor.section_heading()
}

/// The candidates in the row, card or section that `anchor` names.
fn held<'a>(candidates: &[Node<'a>], anchor: Node<'a>, anchors: &Anchors<'a>, wish: Wish) -> Vec<Node<'a>> {
    let inside = |span| {
        let mut found = within(candidates, span);
        found.retain(|node| anchors.are_containers || (*node != anchor && !node.contains(anchor)));
        found
    };
    if anchors.are_containers {
        return inside(anchor.span());
    }
    let enclosing = |is_it: fn(Role) -> bool| anchor.lineage().find(|node| is_it(node.role())).map(Node::span);
    let declared = match anchors.kind {
        Some(Kind::Row) => enclosing(|role| role == Role::Row),
        Some(Kind::Dialog) => anchor.page().dialogs().find(|dialog| dialog.contains(anchor)).map(Node::span),
        Some(Kind::Form) => enclosing(|role| role == Role::Form).filter(|_| titled_span(anchor).is_none()),
        _ => None,
    };
    if let Some(span) = declared {
        return inside(span);
    }
    if let Some(header) = column_header(anchor).filter(|_| anchors.kind != Some(Kind::Row)) {
        let mut found =
            header.ancestors().find(|it| it.role() == Role::Table).map_or_else(Vec::new, |it| inside(it.span()));
        found.retain(|node| (header.rect().x..header.rect().right()).contains(&(node.rect().center().x as i32)));
        return found;
    }
    let opened = anchor.control().into_iter().flat_map(|control| control.related("aria-controls")).map(Node::span);
    let mut spans = titled_span(anchor).into_iter().chain(opened);
    if let Some(found) = spans.find_map(|span| Some(inside(span)).filter(|found| !found.is_empty())) {
        return found;
    }
    let Some((holder, mut found)) = anchor.ancestors().map(|it| (it, inside(it.span()))).find(|(_, it)| !it.is_empty())
    else {
        return Vec::new();
    };
    found.retain(|node| !are_apart(*node, anchor));
    if is_record(holder) || holder.role() == Role::Dialog {
        return found;
    }
    if wish.is_implied && wish.is_labelled {
        return Vec::new();
    }
    // Nothing marks the record's bounds, so it is the anchor's line, or else what follows up to the next like it.
    let on_line: Vec<_> = found.iter().copied().filter(|node| node.rect().shares_line_with(anchor.rect())).collect();
    if !on_line.is_empty() {
        return on_line;
    }
    let is_small =
        holder.span().end.0 - holder.id().0 <= 60 && !matches!(holder.role(), Role::Main) && holder.tag() != "body";
    let run = run_after(anchor, holder);
    if found.iter().any(|node| run.contains(*node)) || !is_small || anchors.kind == Some(Kind::Row) {
        found.retain(|node| {
            run.contains(*node) && !is_in_later_section(*node, anchor) && anchors.kind != Some(Kind::Row)
        });
    }
    found
}

fn column_header(anchor: Node<'_>) -> Option<Node<'_>> {
    let header = anchor.lineage().take(4).find(|node| node.role() == Role::HeaderCell)?;
    let mut cells = header.parent()?.children().filter(|cell| !cell.is_blank());
    (header.attribute("scope") == Some("col") || cells.all(|cell| cell.role() == Role::HeaderCell)).then_some(header)
}

/// From `anchor` to the next child of `holder` that looks like the one that it is in.
fn run_after(anchor: Node<'_>, holder: Node<'_>) -> Span {
    let own = anchor.lineage().find(|node| node.parent() == Some(holder)).unwrap_or(anchor);
    let is_peer = |node: &Node<'_>| {
        let is_alike = node.tag() == own.tag() && node.attribute("class") == own.attribute("class");
        is_alike && !node.is_blank() && !node.subtree().any(Node::is_control)
    };
    let peer = std::iter::successors(own.next_sibling(), |node| node.next_sibling()).find(is_peer);
    Span { start: anchor.id(), end: peer.map_or(holder.span().end, Node::id) }
}

fn is_record(node: Node<'_>) -> bool {
    node.is_row() && node.span().end.0 - node.id().0 <= MAX_RECORD
}

/// Whether the two belong to different records: `node` is outside the anchor's row, and that row has a twin that
/// holds it, or is a table's.
fn are_apart(node: Node<'_>, anchor: Node<'_>) -> bool {
    let mut own_rows = anchor.lineage().take_while(|row| !row.contains(node)).filter(|row| is_record(*row));
    own_rows.any(|row| {
        let is_twin = |other: Node<'_>| other.is_row() && other.parent() == row.parent() && other.tag() == row.tag();
        // A twin with nothing else to say is a cell of the same record, or one link in a list.
        let says_more = |twin: Node<'_>| {
            twin.descendants().any(|it| {
                it.is_text()
                    && !it.is_blank()
                    && it.control().is_none_or(|c| c.role() == Role::Link)
                    && !node.contains(it)
            })
        };
        row.role() == Role::Row || node.ancestors().any(|other| is_twin(other) && says_more(other))
    })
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
        Relation::Below => (in_column && own.center().y > other.center().y, down + across * 3),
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
