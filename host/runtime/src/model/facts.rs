//! The open sets of names in `wit/model.wit`. A name may be added, but never changed or removed.

use std::borrow::Cow;

use kashsearch_page::dom::Flags;
use kashsearch_page::{Checked, Node, Role, Struck, Visibility};

use super::html;

pub(super) fn field(name: &str) -> Option<fn(Node<'_>) -> Option<String>> {
    Some(match name {
        "tag" => |node| Some(node.element()?.tag.to_string()),
        "role" => |node| Some(node.role().as_str().to_owned()),
        "name" => |node| Some(node.name().to_owned()).filter(|name| !name.is_empty()),
        "text" => |node| Some(node.marked_text()),
        "line" => |node| node.line_text(),
        "all-text" => |node| Some(node.write_text(Struck::Marked, usize::MAX, |_| true)),
        "data" => |node| node.raw_text().map(str::to_owned),
        "value" => |node| node.value().map(Cow::into_owned),
        "url" => |node| node.href().or(node.src()).map(str::to_owned),
        "json" => |node| node.json().map(str::to_owned),
        "html" => |node| Some(html::all(node)),
        "visible-html" => |node| Some(html::visible(node)),
        _ => return None,
    })
}

pub(super) fn state(name: &str) -> Option<fn(Node<'_>) -> bool> {
    Some(match name {
        "visible" => |node| node.is_visible(),
        "rendered" => |node| node.visibility() != Visibility::Hidden,
        "on-screen" => |node| node.is_on_screen(),
        "pinned" => |node| node.is_pinned(),
        "block" => |node| node.is_block(),
        "bold" => |node| styled(node).flags().contains(Flags::BOLD),
        "struck" => |node| node.lineage().any(Node::is_struck),
        "preformatted" => |node| styled(node).flags().contains(Flags::PREFORMATTED),
        "control" => |node| node.is_control(),
        "row" => |node| node.is_row(),
        "checked" => |node| node.checked() == Some(Checked::Yes),
        "selected" => |node| node.is_selected(),
        "pressed" => |node| node.pressed() == Some(true),
        "expanded" => |node| node.expanded() == Some(true),
        "current" => |node| node.is_current(),
        "disabled" => |node| node.is_disabled(),
        "read-only" => |node| node.is_read_only(),
        "required" => |node| node.is_required(),
        "invalid" => |node| node.is_invalid(),
        "focused" => |node| node.page().focused() == Some(node),
        _ => return None,
    })
}

pub(super) fn quantity(name: &str) -> Option<fn(Node<'_>) -> Option<f64>> {
    Some(match name {
        "font-size" => |node| Some(node.font_size().into()).filter(|size| *size > 0.0),
        "heading-level" => |node| node.heading_level().map(f64::from),
        _ => return None,
    })
}

pub(super) fn relation(name: &str) -> Option<fn(Node<'_>) -> Option<Node<'_>>> {
    Some(match name {
        "parent" => |node| node.parent(),
        "previous-sibling" => |node| node.previous_sibling(),
        "next-sibling" => |node| node.next_sibling(),
        "last" => |node| node.subtree().next_back(),
        "control" => |node| node.control(),
        "row" => |node| node.row(),
        "landmark" => |node| node.landmark(),
        "frame" => |node| node.ancestors().find(|node| node.role() == Role::Frame),
        "heading" => |node| node.section_heading(),
        _ => return None,
    })
}

pub(super) fn attribute<'a>(node: Node<'a>, name: &str) -> Option<&'a str> {
    node.attributes().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

/// The element whose style sets `node`.
fn styled(node: Node<'_>) -> Node<'_> {
    node.parent().filter(|_| node.is_text()).unwrap_or(node)
}
