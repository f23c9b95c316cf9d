//! Finds what markup does not declare: what belongs to which control, repeated records, and dialogs.

use super::markup::first_class;
use super::{Marks, Node, NodeId, Page, Role, Visibility, face};
use crate::dom::Flags;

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
        // What is drawn in a diagram is no part of its label.
        let around = || node.parent()?.control().filter(|control| control.role() != Role::Canvas);
        let control = if node.is_control() { Some(node) } else { field.or_else(around) };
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
