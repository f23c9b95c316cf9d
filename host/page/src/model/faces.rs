//! Makes one control of a field and what a script draws for it, so that the view and the resolver meet it once.

use super::structure::{labelled_field, show_as};
use super::{Node, NodeId, Page, Role, editor, face};

/// A field, and the nodes that only draw it.
struct Drawing {
    field: NodeId,
    /// What stands in for it, if it cannot be seen itself.
    proxy: Option<NodeId>,
    parts: Vec<NodeId>,
}

pub(super) fn link(page: &mut Page) {
    for find in [hidden_fields, replaced_fields, wrapped_inputs, drawn_values] {
        for Drawing { field, proxy, parts } in find(page) {
            proxy.into_iter().for_each(|proxy| show_as(page, field, proxy));
            for part in parts {
                let entry = page.entry_mut(part);
                entry.control = Some(field);
                entry.role = if entry.role.is_control() { Role::Generic } else { entry.role };
            }
        }
    }
}

/// Fields that take the keyboard or hold the state from out of sight. All in an editor's box is the editor.
fn hidden_fields(page: &Page) -> Vec<Drawing> {
    let drawing = |field: Node<'_>| {
        let face = face::face(field)?;
        let is_part = |part: &Node<'_>| match field.tag() {
            "input" => part.role() == Role::Clickable && field.role().is_checkable(),
            _ => *part != field && !part.lineage().any(|it| it.role() == Role::Option),
        };
        let parts = face.subtree().filter(is_part).map(Node::id);
        Some(Drawing { field: field.id(), proxy: Some(face.id()), parts: parts.collect() })
    };
    page.controls().filter_map(drawing).collect()
}

/// Labelled native fields that a script has set aside: a select for a drop-down, a text area for an editor.
fn replaced_fields(page: &Page) -> Vec<Drawing> {
    let drawing = |label: Node<'_>| {
        let field = labelled_field(label)?;
        if let Some(editor) = editor::replacing(field) {
            return Some(Drawing { field: editor.id(), proxy: None, parts: label.subtree().map(Node::id).collect() });
        }
        let face = face::stand_in(field)?;
        let is_apart = |part: Node<'_>| {
            let is_list = super::markup::floats(part) && part.rect().y >= face.rect().bottom() - 4;
            part == field
                || is_list
                || matches!(part.tag(), "input" | "button")
                || !part.is_visible() && !part.is_text()
        };
        let is_part = |part: &Node<'_>| !part.lineage().take_while(|outer| *outer != face).any(is_apart);
        Some(Drawing {
            field: field.id(),
            proxy: Some(face.id()),
            parts: face.subtree().filter(is_part).map(Node::id).collect(),
        })
    };
    page.nodes().filter_map(drawing).collect()
}

/// The nameless combo box around an input that is the real one.
fn wrapped_inputs(page: &Page) -> Vec<Drawing> {
    let drawing = |outer: Node<'_>| {
        let input =
            outer.descendants().find(|inner| inner.tag() == "input" && inner.is_visible() && inner.takes_text())?;
        let is_same = input.role() == Role::ComboBox && outer.attribute("aria-label").is_none();
        is_same.then(|| Drawing {
            field: input.id(),
            proxy: None,
            parts: outer.subtree().filter(|part| part.control() == Some(outer)).map(Node::id).collect(),
        })
    };
    page.controls().filter(|outer| outer.role() == Role::ComboBox).filter_map(drawing).collect()
}

/// The chosen value, or the hint, that a drop-down draws over its empty input.
fn drawn_values(page: &Page) -> Vec<Drawing> {
    let drawing = |field: Node<'_>| {
        let parts =
            face::texts_over(field).flat_map(|text| text.lineage().take_while(move |part| !part.contains(field)));
        Drawing { field: field.id(), proxy: None, parts: parts.map(Node::id).collect() }
    };
    page.controls().filter(|field| field.role() == Role::ComboBox && field.is_visible()).map(drawing).collect()
}
