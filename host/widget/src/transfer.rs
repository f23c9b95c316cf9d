//! Where a dragged item is picked up and put down, and where files go.

use kashsearch_page::{Node, Role};

use crate::{later_siblings, mentions, mentions_in_class, only};

/// How far above a piece of text the item or the widget that it belongs to may be.
const LEVELS: usize = 4;
/// The most space between a column's heading and its list.
const MAX_HEADING_GAP: i32 = 48;

/// What a person takes hold of to drag `node`: the handle of its row if there is one, or else itself.
pub fn grip(node: Node<'_>) -> Node<'_> {
    let is_handle = |part: &Node<'_>| {
        let is_small = part.rect().width <= 64 && !part.rect().is_empty();
        is_small && mentions(*part, &["handle", "grip", "reorder", "drag"]) && !mentions(*part, &["resiz"])
    };
    let row = node.lineage().take(LEVELS).find(|outer| outer.is_row()).filter(|_| !node.role().is_field());
    let handle = row.and_then(|row| row.descendants().find(is_handle).filter(|handle| !handle.contains(node)));
    handle.filter(|handle| !is_handle(&node) && handle.row() == row).unwrap_or(node)
}

/// What takes a drop that is meant for `node`: the list under it if it heads a column, or else itself.
pub fn drop_zone(node: Node<'_>) -> Node<'_> {
    let is_heading = |part: Node<'_>| {
        part.role() == Role::Heading || (!part.is_control() && mentions_in_class(part, &["title", "head"]))
    };
    let is_card = |part: Node<'_>| part.attribute("draggable") == Some("true") || part.role() == Role::ListItem;
    if node.lineage().take(3).any(is_card) {
        return node;
    }
    let head = node.lineage().take(2).filter(|part| is_heading(*part)).last();
    let wrappers = head.into_iter().flat_map(Node::lineage).take(2).take_while(|outer| outer.text() == node.text());
    let below = wrappers.filter_map(|outer| later_siblings(outer).find(|next| next.rect().height > 0)).next();
    let is_its_list = |list: &Node<'_>| {
        let (across, down) = list.rect().gap(node.rect());
        let is_like_head = |part: Node<'_>| {
            head.is_some_and(|head| part.tag() == head.tag() && part.attribute("class") == head.attribute("class"))
        };
        across == 0 && down <= MAX_HEADING_GAP && !list.subtree().any(is_like_head)
    };
    below.filter(is_its_list).unwrap_or(node)
}

/// The file input that `node` is, labels or holds. A caption also stands for the only one in the box around it.
pub fn file_input_of(node: Node<'_>) -> Option<Node<'_>> {
    let is_input = |part: &Node<'_>| part.role() == Role::File;
    let levels = if node.control().is_some() { 1 } else { LEVELS };
    let is_snug = |outer: &Node<'_>| *outer == node || (outer.tag() != "body" && !outer.role().is_landmark());
    let mut boxes = node.lineage().take(levels).take_while(is_snug);
    node.control().filter(is_input).or_else(|| {
        let around = boxes.find(|outer| outer.subtree().any(|part| is_input(&part)))?;
        only(around.subtree().filter(|part| part.role().is_field())).filter(is_input)
    })
}

/// Whether a click on `node` would open another page or send a form.
pub fn leaves_page(node: Node<'_>) -> bool {
    let control = node.control().unwrap_or(node);
    let is_in_form = control.ancestors().any(|outer| outer.tag() == "form");
    control.destination().is_some() || (is_in_form && control.attribute("type") == Some("submit"))
}
