//! Finds the text that a person takes for the label of a field that has none.

use super::markup::mentions_in_class;
use super::{Node, NodeId, Role, Span};

/// How many nodes before or after a field are searched for its caption.
const REACH: u32 = 16;
/// Longer text is prose, not a caption.
const MAX_CAPTION: usize = 80;
/// How far above a field the box that it shares with its caption may be, and how tall that may be beyond the field.
const GROUP_LEVELS: usize = 5;
const GROUP_HEADROOM: i32 = 96;
/// Text farther from a box than this is not its label.
const MAX_BOX_GAP: i32 = 240;

/// The caption of a field: that of its group, the text beside it, or the head of its column.
pub(super) fn of(field: Node<'_>) -> Option<Node<'_>> {
    let is_titled = |caption: &Node<'_>| is_label(*caption) || field.is_drawn_field();
    let is_in_cell = || !field.role().is_checkable() && !is_layout_cell(field);
    field.role().is_field().then_some(())?;
    of_group(field)
        .filter(is_titled)
        .or_else(|| column_header(field).filter(|_| is_in_cell()))
        .or_else(|| beside(field))
}

/// Whether its markup calls it a label, though it is bound to no field.
pub(super) fn is_label(caption: Node<'_>) -> bool {
    caption.lineage().take(2).any(|it| it.tag() == "label" || (it.is_block() && mentions_in_class(it, &["label"])))
}

/// The first line in the smallest box around a control that has text before it, and no other control there.
pub(super) fn of_group(control: Node<'_>) -> Option<Node<'_>> {
    let is_snug = |outer: &Node<'_>| {
        let is_part =
            outer.role().is_landmark() || matches!(outer.role(), Role::Row | Role::Table) || outer.tag() == "body";
        outer.rect().height <= control.rect().height + GROUP_HEADROOM && !is_part
    };
    let before = |outer: Node<'_>| Span { start: outer.id(), end: control.id() };
    let page = control.page();
    let mut groups = control.ancestors().take(GROUP_LEVELS).take_while(is_snug).map(|outer| before(outer).nodes(page));
    let mut earlier = groups.find(|nodes| nodes.clone().any(|node| has_words(node) || is_shown_control(node)))?;
    let text = earlier.clone().find(|node| has_words(*node)).filter(|_| !earlier.any(is_shown_control))?;
    whole_line(text, control).filter(|_| text.control().is_none_or(|owner| owner == control))
}

/// The head of the column that a control fills a cell of.
pub(super) fn column_header(control: Node<'_>) -> Option<Node<'_>> {
    let cell = control.ancestors().take(GROUP_LEVELS).find(|outer| outer.role() == Role::Cell)?;
    let table = cell.ancestors().find(|outer| outer.role() == Role::Table)?;
    let first_row = table.descendants().find(|node| node.role() == Role::Row).filter(|row| !row.contains(cell))?;
    let is_over = |head: &Node<'_>| (head.rect().x..head.rect().right()).contains(&(cell.rect().center().x as i32));
    let head = first_row.children().filter(|head| head.role() == Role::HeaderCell).find(is_over)?;
    (head.attribute("scope") != Some("row") && head.subtree().any(has_words)).then_some(head)
}

/// Whether its row is a line of a form, with the label in a cell before it.
fn is_layout_cell(field: Node<'_>) -> bool {
    let row = field.ancestors().find(|outer| outer.role() == Role::Row);
    row.is_some_and(|row| row.children().any(|cell| cell.role() == Role::HeaderCell))
}

fn is_shown_control(node: Node<'_>) -> bool {
    node.is_control() && node.is_visible()
}

/// Whether it is text that could be a caption, unlike the numbers in an editor's gutter or an avatar's initials.
fn has_words(node: Node<'_>) -> bool {
    let is_decoration = || node.ancestors().take(4).any(|outer| outer.attribute("aria-hidden") == Some("true"));
    let says = |text: &str| text.contains(char::is_alphabetic) || (text.contains(char::is_numeric) && !is_decoration());
    node.is_visible() && node.raw_text().is_some_and(says) && !node.is_icon_word()
}

/// The text just before a field or, for a box or radio, just after it.
fn beside(field: Node<'_>) -> Option<Node<'_>> {
    let page = field.page();
    let end = field.span().end;
    // What is drawn for the field is its value, and no caption.
    let start = if field.role().is_checkable() { field.id() } else { field.pointer_target().id().min(field.id()) };
    let is_value = |text: &Node<'_>| {
        text.rect().intersects(field.rect())
            && text
                .raw_text()
                .is_some_and(|it| field.role() == Role::ComboBox && text.control() == Some(field) || it.len() == 1)
    };
    let before = Span { start: NodeId(start.0.saturating_sub(REACH)), end: start }.nodes(page).rev();
    let before = before.filter(|node| !is_value(node));
    let after = Span { start: end, end: NodeId(end.0 + REACH).min(page.root().span().end) }.nodes(page);
    let beside = |text: &Node<'_>| text.rect().shares_line_with(field.rect());
    let above = |text: &Node<'_>| {
        let (across, down) = text.rect().gap(field.rect());
        across == 0 && down <= 40 && text.rect().y < field.rect().y
    };
    let following =
        || nearest_text(field, after).filter(|it| beside(it) && it.rect().gap(field.rect()).0 <= MAX_BOX_GAP);
    let preceding = || nearest_text(field, before).filter(|text| beside(text) || above(text));
    if field.role().is_checkable() { following().or_else(preceding) } else { preceding() }
}

/// The first free text among `nodes`, unless another field comes first.
fn nearest_text<'a>(field: Node<'a>, nodes: impl Iterator<Item = Node<'a>>) -> Option<Node<'a>> {
    let text = nodes
        .filter(|node| node.is_visible() && !node.contains(field))
        .take_while(|node| !node.role().is_field())
        .find(|node| has_words(*node))
        .filter(|text| text.control().is_none_or(|control| control == field))?;
    // Text in another field's box is about that one, as what it has chosen is.
    let apart = text.ancestors().take_while(|outer| !outer.contains(field)).last();
    let has_own_words = field.role() == Role::ComboBox && !field.takes_text();
    let is_rival = |it: Node<'_>| is_shown_control(it) && (it.role().is_field() || has_own_words);
    let is_anothers = apart.is_some_and(|it| it.descendants().take(200).any(is_rival));
    whole_line(text, field).filter(|_| !is_anothers)
}

/// `text` with its inline wrappers, unless that is a title or prose.
fn whole_line<'a>(text: Node<'a>, field: Node<'a>) -> Option<Node<'a>> {
    let is_caption = |node: &Node<'_>| {
        !node.contains(field) && node.span().end.0 - node.id().0 <= 6 && !node.subtree().any(Node::is_control)
    };
    let mut caption = text;
    for wrapper in text.ancestors().take_while(is_caption) {
        caption = wrapper;
        if wrapper.is_block() {
            break;
        }
    }
    let is_title = caption.heading_level().is_some_and(|level| level <= 2);
    (!is_title && caption.text_up_to(MAX_CAPTION + 1).len() <= MAX_CAPTION).then_some(caption)
}
