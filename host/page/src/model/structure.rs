//! Finds what markup does not declare: plain elements that are controls, repeated records, and dialogs.

use rustc_hash::FxHashSet;

use super::{Marks, Node, NodeId, Page, Role, Visibility, face};
use crate::dom::Flags;

/// A plain element with more text than this is a container, whatever listens on it.
const MAX_PLAIN_CONTROL_TEXT: usize = 240;
/// The same for one that shows no sign of being clickable, whose text a label would cut short.
const MAX_QUIET_CONTROL_TEXT: usize = 80;
/// The most space between a field and its label.
const MAX_LABEL_GAP: i32 = 24;

/// Gives [`Role::Clickable`] to the innermost plain elements that react to a pointer.
pub(super) fn find_plain_controls(page: &mut Page) {
    let mut holds_control = vec![false; page.entries.len()];
    let labels: FxHashSet<_> = page.controls().flat_map(declared_labels).map(Node::id).collect();
    for id in (0..page.entries.len() as u32).rev().map(NodeId) {
        if !holds_control[id.index()] && acts_as_control(page.node(id)) && !labels.contains(&id) {
            page.entry_mut(id).role = Role::Clickable;
        }
        let node = page.node(id);
        if let Some(parent) = node.parent() {
            let is_shown_control =
                node.is_control() && (node.is_visible() || node.role().is_checkable() || face::face(node).is_some());
            holds_control[parent.id().index()] |= holds_control[id.index()] || is_shown_control;
        }
    }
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
    let is_collection = |node: Node<'_>| matches!(node.tag(), "ul" | "ol" | "table" | "tbody") || is_plain_list(node);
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

/// Whether it listens on behalf of the like lines of text that it holds, as a list that can be sorted does.
fn is_plain_list(node: Node<'_>) -> bool {
    let mut lines = node.children().filter(|child| !child.is_blank());
    let is_like = |first: Node<'_>, line: Node<'_>| {
        line.is_block() && have_one_look(first, line) && line.rect().y >= first.rect().bottom()
    };
    node.flags().contains(Flags::LISTENS)
        && !node.flags().contains(Flags::POINTER)
        && lines.next().is_some_and(|first| {
            let mut next = lines.peekable();
            first.tag() == "div" && next.peek().is_some() && next.all(|line| is_like(first, line))
        })
}

fn have_one_look(a: Node<'_>, b: Node<'_>) -> bool {
    let class = |node: Node<'_>| node.attribute("class").filter(|class| !class.is_empty()).map(str::to_owned);
    a.tag() == b.tag() && class(a) == class(b) && a.font_size() == b.font_size()
}

fn is_bound_label(node: Node<'_>) -> bool {
    labelled_field(node).is_some()
}

/// The field that a `<label>` names.
pub(super) fn labelled_field(label: Node<'_>) -> Option<Node<'_>> {
    if label.tag() != "label" {
        return None;
    }
    if label.attribute("for").is_some() {
        return label.related("for").next().filter(|field| field.is_control());
    }
    let is_labelable = |node: &Node<'_>| {
        let is_custom_field = node.role().is_field() && node.tag().contains('-');
        is_custom_field || matches!(node.tag(), "input" | "select" | "textarea" | "button")
    };
    label.descendants().filter(is_labelable).find(|node| node.is_control())
}

/// Ties each node to the control that it lies in or labels, and lets a label stand in for its hidden box.
pub(super) fn link_controls(page: &mut Page) {
    for id in (0..page.entries.len() as u32).map(NodeId) {
        let node = page.node(id);
        let field = labelled_field(node).filter(|field| field.role().is_field());
        let stands_in = |field: &Node<'_>| {
            let is_clicked = field.role().is_checkable() || field.role() == Role::File;
            let is_drawn = || field.role() == Role::Switch && face::face(*field).is_some();
            is_clicked && !field.is_visible() && node.is_visible() && !is_drawn()
        };
        let hidden_field = field.filter(stands_in).map(Node::id);
        let control = if node.is_control() { Some(node) } else { field.or_else(|| node.parent()?.control()) };
        let is_heading = node.role() == Role::Heading && node.is_visible();

        page.entry_mut(id).control = control.map(Node::id);
        if is_heading {
            page.headings.push(id);
        }
        if let Some(field) = hidden_field {
            show_as(page, field, id);
        }
    }
}

/// Lets `proxy` be seen and clicked in place of a field that is not.
pub(super) fn show_as(page: &mut Page, field: NodeId, proxy: NodeId) {
    let (rect, marks) = (page.entries[proxy.index()].rect, page.entries[proxy.index()].marks);
    let entry = page.entry_mut(field);
    (entry.proxy, entry.rect, entry.visibility) = (Some(proxy), rect, Visibility::Visible);
    entry.marks.set(Marks::ON_SCREEN, marks.contains(Marks::ON_SCREEN));
}

/// Marks rows, list items, articles, and plain blocks that repeat their neighbour's shape.
pub(super) fn find_rows(page: &mut Page) {
    let mut rows = Vec::new();
    for node in page.nodes().filter(|node| !node.is_text() && node.visibility() != Visibility::Hidden) {
        if matches!(node.role(), Role::Row | Role::ListItem | Role::Article) || matches!(node.tag(), "tr" | "li") {
            rows.push(node.id());
        } else if node.is_block() && !matches!(node.role(), Role::Cell | Role::HeaderCell | Role::Heading) {
            let next = std::iter::successors(node.next_sibling(), |next| next.next_sibling()).find(|n| !n.is_filler());
            if let Some(twin) = next.filter(|next| have_one_shape(node, *next)) {
                rows.extend([node.id(), twin.id()]);
            }
        }
    }
    for id in rows {
        page.entry_mut(id).marks |= Marks::ROW;
    }
}

fn have_one_shape(a: Node<'_>, b: Node<'_>) -> bool {
    fn first_class(node: Node<'_>) -> Option<&str> {
        node.attribute("class")?.split_whitespace().next()
    }
    fn parts(node: Node<'_>) -> impl Iterator<Item = &str> {
        node.children().filter(|child| !child.is_blank()).map(Node::tag).take(3)
    }
    let holds_field = |node: Node<'_>| node.descendants().take(8).any(|inner| inner.takes_text());
    a.tag() == b.tag()
        && first_class(a) == first_class(b)
        && parts(a).eq(parts(b))
        // Paragraphs of prose and the lines of a form are alike too, but they are no records.
        && (a.is_control() || a.descendants().any(Node::is_control) || (first_class(a).is_some() && a.tag() != "p"))
        && !(holds_field(a) && a.descendants().filter(|inner| inner.is_control()).take(2).count() == 1)
}

/// Settles which dialogs are open and which of them block the page.
pub(super) fn find_dialogs(page: &mut Page) {
    let has_content = |node: &Node<'_>| {
        node.descendants()
            .any(|inner| inner.is_on_screen() && (inner.is_control() || inner.is_text() && !inner.is_blank()))
    };
    let is_dialog = |node: &Node<'_>| node.role() == Role::Dialog && node.is_visible() && has_content(node);
    let declared: Vec<_> = page.nodes().filter(is_dialog).collect();
    let overlays: Vec<_> = page.modals().filter(has_content).collect();
    let hides_something = || {
        let mut outside = page.controls().filter(|control| !overlays.iter().any(|overlay| overlay.contains(*control)));
        outside.any(Node::is_visible)
    };

    let mut modals = if overlays.is_empty() || !hides_something() { Vec::new() } else { overlays };
    for modal in &mut modals {
        // A wrapper that only dims the page is better known by the dialog in it.
        let mut inner = declared.iter().filter(|dialog| modal.contains(**dialog));
        if let (Some(only), None) = (inner.next(), inner.next()) {
            *modal = *only;
        }
    }
    if modals.is_empty() {
        let blocks =
            |node: &&Node<'_>| node.flags().contains(Flags::MODAL) || node.attribute("aria-modal") == Some("true");
        modals.extend(declared.iter().rfind(blocks));
    }
    let mut dialogs: Vec<_> = declared.iter().chain(&modals).copied().collect();
    dialogs.sort_by_key(|dialog| dialog.id());
    dialogs.dedup_by(|inner, outer| outer.contains(*inner));
    let ids = |nodes: Vec<Node<'_>>| nodes.into_iter().map(Node::id).collect();
    (page.dialogs, page.modals) = (ids(dialogs), ids(modals));
}
