//! Finds the plain elements that are controls: those that react to a pointer, though their markup does not say so.

use rustc_hash::FxHashSet;

use super::markup::{first_class, later_siblings};
use super::structure::labelled_field;
use super::{Node, NodeId, Page, Role, Visibility, face};
use crate::dom::Flags;

/// A plain element with more text than this is a container, whatever listens on it.
const MAX_PLAIN_CONTROL_TEXT: usize = 240;
/// The same for one that shows no sign of being clickable, whose text a label would cut short.
const MAX_QUIET_CONTROL_TEXT: usize = 80;
/// The most space between a field and its label.
const MAX_LABEL_GAP: i32 = 24;
/// Anything taller is a part of the page, and no card.
const MAX_CARD_HEIGHT: i32 = 420;

/// Gives a role to the innermost plain elements that react to a pointer, and to the titles of the cards that do.
pub(super) fn find(page: &mut Page) {
    let mut holds_control = vec![false; page.entries.len()];
    let labels: FxHashSet<_> = page.controls().flat_map(declared_labels).map(Node::id).collect();
    for id in (0..page.entries.len() as u32).rev().map(NodeId) {
        let node = page.node(id);
        let found = match node {
            _ if node.is_text() || labels.contains(&id) => None,
            _ if opens_menu(node) => Some((id, if is_in_menu(node) { Role::MenuItem } else { Role::Button })),
            _ if is_card(node, holds_control[id.index()]) => title(node).map(|title| (title.id(), Role::Clickable)),
            _ => (!holds_control[id.index()] && acts_as_control(node)).then_some((id, Role::Clickable)),
        };
        if let Some((control, role)) = found {
            page.entry_mut(control).role = role;
        }
        let node = page.node(id);
        if let Some(parent) = node.parent() {
            let is_shown_control =
                node.is_control() && (node.is_visible() || node.role().is_checkable() || face::face(node).is_some());
            let holds_title = found.is_some_and(|(control, _)| control != id);
            holds_control[parent.id().index()] |= holds_control[id.index()] || is_shown_control || holds_title;
        }
    }
}

/// Whether it says that it opens something, and shows a face of its own to open it by.
fn opens_menu(node: Node<'_>) -> bool {
    let says_so = node.attribute("aria-haspopup").is_some_and(|kind| kind != "false")
        || (node.role() == Role::Menu && node.attribute("aria-expanded").is_some());
    let is_plain = matches!(node.role(), Role::Generic | Role::ListItem | Role::Menu);
    if !is_plain || !says_so || node.attribute("tabindex").is_none() || !node.is_visible() {
        return false;
    }
    let shows =
        |part: &Node<'_>| part.is_visible() && !part.is_blank() && (part.is_text() || part.role() != Role::Generic);
    let face = node.descendants().find(shows);
    !node.ancestors().any(Node::is_control)
        && face.is_none_or(|face| !face.is_control() && face.role() != Role::ListItem)
}

fn is_in_menu(node: Node<'_>) -> bool {
    node.parent().is_some_and(|parent| parent.role() == Role::Menu)
}

/// Whether it reacts as a whole, and is too much to be one control: it holds others, or is one of several long records.
fn is_card(node: Node<'_>, holds_control: bool) -> bool {
    let is_plain = matches!(node.role(), Role::Generic | Role::ListItem | Role::Row | Role::Article | Role::Region);
    let Some(parent) = node.parent().filter(|_| is_plain && node.is_visible()) else { return false };
    let has_own_hand = node.flags().contains(Flags::POINTER) && !parent.flags().contains(Flags::POINTER);
    if !has_own_hand && !node.flags().contains(Flags::LISTENS) {
        return false;
    }
    let is_twin = |other: Node<'_>| other.tag() == node.tag() && first_class(other) == first_class(node);
    let earlier =
        || std::iter::successors(node.previous_sibling(), |it| it.previous_sibling()).find(|it| !it.is_text());
    let has_twin = later_siblings(node).take(1).chain(earlier()).any(is_twin);
    let is_long = || node.text_up_to(MAX_PLAIN_CONTROL_TEXT).len() >= MAX_PLAIN_CONTROL_TEXT;
    let is_much = match (has_own_hand, has_twin) {
        (true, true) => holds_control || node.descendants().any(Node::is_control) || is_long(),
        // A field's wrapper passes a click on to the field.
        (true, false) | (false, true) => holds_control && !node.descendants().any(|part| part.takes_text()),
        (false, false) => false,
    };
    is_much
        && node.rect().height <= MAX_CARD_HEIGHT
        && !is_collection(node)
        && !node.ancestors().any(|outer| outer.is_control() || is_bound_label(outer))
}

/// The element of a card's first words, through which a click reaches the card. None if those are a control already.
fn title(card: Node<'_>) -> Option<Node<'_>> {
    let has_words = |text: &Node<'_>| {
        text.is_visible() && text.raw_text().is_some_and(|it| it.contains(char::is_alphabetic)) && !text.is_icon_word()
    };
    let heading = card.descendants().find(|part| part.role() == Role::Heading && part.is_visible());
    let text = heading.unwrap_or(card).descendants().find(has_words)?;
    let mut within = text.ancestors().take_while(|outer| *outer != card);
    let is_taken = within.any(|outer| outer.is_control() || is_bound_label(outer));
    let is_whole_line = |outer: &Node<'_>| !matches!(outer.tag(), "mark" | "em" | "i" | "u");
    let holder = text.ancestors().find(is_whole_line).filter(|holder| *holder != card && !is_taken)?;
    let is_short = holder.text_up_to(MAX_PLAIN_CONTROL_TEXT).len() < MAX_PLAIN_CONTROL_TEXT;
    // A cell or a heading has to stay what it is, and its text can be clicked all the same.
    (holder.role() == Role::Generic && is_short && !holder.descendants().any(Node::is_control)).then_some(holder)
}

fn is_collection(node: Node<'_>) -> bool {
    matches!(node.tag(), "ul" | "ol" | "table" | "tbody") || is_plain_list(node)
}

/// What a field names as its label, and a click on which is meant for the field. A box may be named after the title
/// of its row, and an input after the head of its column, which do something else when they are clicked.
fn declared_labels(field: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_label = move |label: &Node<'_>| {
        let (across, down) = label.rect().gap(field.rect());
        let is_beside = label.role() == Role::Generic && across.max(down) <= MAX_LABEL_GAP;
        label.role() == Role::Label || (is_beside && !field.role().is_checkable())
    };
    field.role().is_field().then(|| field.related("aria-labelledby")).into_iter().flatten().filter(is_label)
}

fn acts_as_control(node: Node<'_>) -> bool {
    use Role::*;
    if !matches!(node.role(), Generic | Image | ListItem | Row | Cell | HeaderCell | Article | Label | Region) {
        return false;
    }
    let Some(parent) = node.parent().filter(|_| node.visibility() != Visibility::Hidden) else { return false };
    let listens = |node: Node<'_>| node.flags().contains(Flags::LISTENS);
    let shows_hand = node.flags().contains(Flags::POINTER);
    let reacts = (listens(node) && !is_collection(node))
        || (shows_hand && !parent.flags().contains(Flags::POINTER) && !is_collection(node))
        || (matches!(node.role(), ListItem | Row) && (listens(parent) || shows_hand) && is_collection(parent))
        || (listens(parent) && is_plain_list(parent))
        // A chart or a map listens once for all its shapes.
        || (node.is_titled_shape() && is_in_listening_picture(node))
        // A link with no address is run by a listener somewhere above it, unless it is only a place to link to.
        || (node.tag() == "a" && node.attribute("name").is_none() && node.children().any(|child| !child.is_blank()))
        || node.attribute("draggable") == Some("true");
    if !reacts || node.tag() == "body" || node.ancestors().any(|outer| outer.is_control() || is_bound_label(outer)) {
        return false;
    }
    // An empty item only parts those around it.
    if node.role() == ListItem && node.attribute("aria-hidden") == Some("true") && node.text_up_to(1).is_empty() {
        return false;
    }
    let is_backdrop = node.rect().area() * 2 > node.page().viewport().area();
    let max_text = if shows_hand || node.attribute("draggable").is_some() {
        MAX_PLAIN_CONTROL_TEXT
    } else {
        MAX_QUIET_CONTROL_TEXT
    };
    let is_code = || !shows_hand && node.subtree().take(4).any(|inner| inner.tag() == "pre");
    !is_backdrop && !is_bound_label(node) && !is_code() && node.text_up_to(max_text).len() < max_text
}

fn is_in_listening_picture(shape: Node<'_>) -> bool {
    let picture = shape.lineage().find(|outer| outer.tag() == "svg");
    let around = || shape.ancestors().take_while(|outer| picture.is_some_and(|picture| picture.contains(*outer)));
    around().any(|outer| outer.flags().contains(Flags::LISTENS))
}

/// Whether it listens on behalf of the like items that it holds, as a list that can be sorted does.
fn is_plain_list(node: Node<'_>) -> bool {
    let items = || node.children().filter(|child| !child.is_blank());
    let Some(first) = items().next().filter(|_| node.flags().contains(Flags::LISTENS)) else { return false };
    let are_alike = || items().all(|item| !item.is_text() && have_one_look(first, item));
    let is_stack = || {
        let is_below = |line: Node<'_>| line.is_block() && line.rect().y >= first.rect().bottom();
        first.tag() == "div" && !node.flags().contains(Flags::POINTER) && items().skip(1).all(is_below)
    };
    // The lines of a card, or the words of a button, are alike too, but seldom so many and of one class.
    let is_series =
        || first_class(first).is_some() && items().nth(2).is_some() && items().all(|it| it.text_up_to(8).len() > 1);
    items().nth(1).is_some() && are_alike() && (is_stack() || is_series())
}

fn have_one_look(a: Node<'_>, b: Node<'_>) -> bool {
    a.tag() == b.tag() && first_class(a) == first_class(b) && a.font_size() == b.font_size()
}

fn is_bound_label(node: Node<'_>) -> bool {
    labelled_field(node).is_some()
}
