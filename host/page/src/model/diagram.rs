//! Diagrams in SVG: the area that they are drawn in, shapes by the text on them, and ports and wires by their shapes.

use super::markup::{later_siblings, only};
use super::{Node, NodeId, Page, Role};
use crate::dom::Flags;
use crate::geometry::Rect;

/// A smaller drawing is a picture or a chart.
const MIN_AREA_SIDE: i32 = 200;
/// Nothing larger is a port.
const MAX_PORT_SIDE: i32 = 20;
/// How far from a shape's edge a port, or the end of a wire, may be.
const REACH: i32 = 12;
/// How many nodes a shape may have, with its text and ports.
const MAX_SHAPE_NODES: u32 = 80;
/// In a larger diagram, wires are not followed to their shapes.
const MAX_DIAGRAM_NODES: u32 = 5000;

/// Gives their roles to the parts of diagrams that reacting to a pointer does not settle.
pub(super) fn find(page: &mut Page) {
    find_wires(page);
    find_areas(page);
}

/// A thin line takes its presses through a thick, transparent copy. The group of the two is what a person sees.
fn find_wires(page: &mut Page) {
    let is_copy = |node: &Node<'_>| node.tag() == "path" && node.role() == Role::Clickable && !node.is_visible();
    let is_wire = |copy: &Node<'_>| {
        let group = copy.parent().filter(|group| group.tag() == "g" && group.is_visible());
        group.is_some_and(|group| only(group.descendants().filter(|part| !part.is_blank())).is_some())
    };
    let wires: Vec<_> =
        page.nodes().filter(is_copy).filter(is_wire).filter_map(|it| Some((it.id(), it.parent()?.id()))).collect();
    for (copy, group) in wires {
        page.entry_mut(copy).role = Role::Generic;
        page.entry_mut(group).role = Role::Clickable;
    }
}

/// Makes a canvas of each large drawing that takes presses on its background.
fn find_areas(page: &mut Page) {
    let is_large = |node: Node<'_>| node.is_visible() && node.rect().width.min(node.rect().height) >= MIN_AREA_SIDE;
    let takes_presses = |part: Node<'_>| part.flags().contains(Flags::LISTENS) && is_large(part);
    let is_area = |node: &Node<'_>| {
        node.tag() == "svg"
            && is_large(*node)
            && node.subtree().take(8).any(takes_presses)
            && !node.ancestors().any(Node::is_control)
    };
    // Offsets count from the corner of what is seen, and the drawing may be far larger than its window.
    let window = |drawing: Node<'_>| {
        let is_window = |outer: &Node<'_>| outer.role() == Role::Generic && outer.flags().contains(Flags::CLIPS_Y);
        drawing
            .parent()
            .filter(|outer| is_window(outer) && outer.rect().area() < drawing.rect().area())
            .unwrap_or(drawing)
            .id()
    };
    let areas: Vec<NodeId> = page.nodes().filter(is_area).map(window).collect();
    for id in areas {
        page.entry_mut(id).role = Role::Canvas;
    }
}

/// The text that is drawn on a shape, in an element beside it.
pub(super) fn text_on(shape: Node<'_>) -> Option<Node<'_>> {
    let is_flat =
        |next: &Node<'_>| next.tag() == "text" && shape.parent().is_some_and(|it| matches!(it.tag(), "svg" | "g"));
    let group = groups(shape).next().or_else(|| later_siblings(shape).next().filter(is_flat))?;
    let lies_on_it = |text: &Node<'_>| {
        let (shared, rect) = (text.rect().intersection(shape.rect()), text.rect());
        text.is_visible() && text.is_text() && !text.is_blank() && shared.area() * 2 > rect.area()
    };
    let mut texts = group.descendants().filter(lies_on_it);
    let (first, last) = (texts.next()?, texts.next_back());
    first.ancestors().find(|outer| last.is_none_or(|last| outer.contains(last))).filter(|it| !it.contains(shape))
}

/// What a port or a wire is called, after the shapes that it touches.
pub(super) fn name_by_place(part: Node<'_>) -> Option<String> {
    if part.rect().width.max(part.rect().height) <= MAX_PORT_SIDE { port_name(part) } else { wire_name(part) }
}

/// The small groups of an SVG around `part`, from the innermost.
fn groups(part: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    part.ancestors().take_while(|outer| outer.tag() == "g" && outer.span().end.0 - outer.id().0 <= MAX_SHAPE_NODES)
}

/// `Alarm right port`, or `Alarm right port 2` where that side has several.
fn port_name(port: Node<'_>) -> Option<String> {
    let (group, (shape, text)) = groups(port).find_map(|group| Some((group, only(shapes_in(group))?)))?;
    let side = side_of(port.rect(), shape.rect())?;
    let is_fellow = |other: &Node<'_>| {
        let is_small = other.rect().width.max(other.rect().height) <= MAX_PORT_SIDE;
        other.is_control() && other.is_visible() && is_small && side_of(other.rect(), shape.rect()) == Some(side)
    };
    let fellows = group.descendants().filter(is_fellow);
    let place = |node: Node<'_>| (node.rect().y, node.rect().x);
    let number = 1 + fellows.clone().filter(|other| place(*other) < place(port)).count();
    let name = format!("{} {side} port", text.text());
    Some(if fellows.count() > 1 { format!("{name} {number}") } else { name })
}

/// `wire from Reading to Alarm`, with the shape on the left first. Its ends are opposite corners of its box.
fn wire_name(wire: Node<'_>) -> Option<String> {
    let drawing = wire.ancestors().find(|outer| outer.tag() == "svg").filter(|_| is_line(wire))?;
    let is_small = drawing.span().end.0 - drawing.id().0 <= MAX_DIAGRAM_NODES;
    let shapes: Vec<_> = is_small.then(|| shapes_in(drawing))?.collect();
    let rect = wire.rect();
    let at = |x, y| {
        let corner = Rect::new(x, y, 1, 1);
        only(shapes.iter().filter(|(shape, _)| side_of(corner, shape.rect()).is_some())).map(|(_, text)| *text)
    };
    let diagonals = [(rect.y, rect.bottom()), (rect.bottom(), rect.y)];
    let mut ends: Vec<_> = diagonals.iter().filter_map(|(y, end)| at(rect.x, *y).zip(at(rect.right(), *end))).collect();
    ends.dedup();
    let (from, to) = only(ends.into_iter())?;
    Some(format!("wire from {} to {}", from.text(), to.text()))
}

fn is_line(node: Node<'_>) -> bool {
    node.subtree().take(2).any(|part| matches!(part.tag(), "path" | "line" | "polyline"))
}

/// The shapes with text on them, each with that text.
fn shapes_in(group: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    let shapes = group.descendants().filter(|node| node.role() == Role::Clickable && node.is_visible());
    shapes.filter(|shape| !is_line(*shape)).filter_map(|shape| Some((shape, text_on(shape)?)))
}

/// The side of `shape` that `part` sits on, if it is at its edge.
fn side_of(part: Rect, shape: Rect) -> Option<&'static str> {
    let (across, down) = part.gap(shape);
    let (x, y) = (part.center().x as i32, part.center().y as i32);
    let sides =
        [(x - shape.x, "left"), (x - shape.right(), "right"), (y - shape.y, "top"), (y - shape.bottom(), "bottom")];
    let (distance, side) = sides.into_iter().min_by_key(|(distance, _)| distance.abs())?;
    (across.max(down) <= REACH && distance.abs() <= REACH).then_some(side)
}
