//! Finds the plain controls that are drawn as fields: switches, boxes, radios and drop-downs.

use super::markup::{later_siblings, mentions_in_class, only};
use super::{Marks, Node, NodeId, Page, Role, captions, classes};

/// Nothing taller is a switch, a box or a radio.
const MAX_TICK_HEIGHT: i32 = 40;
/// Nothing taller is a drop-down that is shut.
const MAX_DROPDOWN_HEIGHT: i32 = 64;
const ARROWS: [char; 7] = ['▾', '▼', '⌄', '⏷', '˅', '▴', '▲'];

/// Gives each such control the role of the field that it is drawn as.
pub(super) fn find(page: &mut Page) {
    let is_plain = |node: &Node<'_>| matches!(node.role(), Role::Clickable | Role::Button) && node.is_visible();
    let role_of = |node: Node<'_>| tick_role(node).or_else(|| is_dropdown(node).then_some(Role::ComboBox));
    let found: Vec<(NodeId, Role)> =
        page.nodes().filter(is_plain).filter_map(|it| Some((it.id(), role_of(it)?))).collect();
    for (id, role) in found {
        let entry = page.entry_mut(id);
        entry.role = role;
        entry.marks |= Marks::DRAWN_FIELD;
    }
}

fn tick_role(node: Node<'_>) -> Option<Role> {
    let (width, height) = (node.rect().width, node.rect().height);
    let is_declared =
        ["aria-pressed", "aria-expanded", "aria-haspopup"].iter().any(|name| node.attribute(name).is_some());
    let has_words = || node.text_up_to(8).chars().filter(|c| c.is_alphanumeric()).count() > 3;
    if height > MAX_TICK_HEIGHT || width > height * 3 || is_declared || has_words() {
        return None;
    }
    let is_called =
        |words: &[&str]| node.subtree().take(3).any(|part| part.tag() != "svg" && mentions_in_class(part, words));
    if width * 2 >= height * 3 {
        // A button that toggles a menu has an icon where a switch has its knob.
        let has_icon = node.descendants().any(|part| part.role() == Role::Image);
        (is_called(&["switch", "toggle"]) && !has_icon).then_some(Role::Switch)
    } else if is_called(&["checkbox"]) {
        Some(Role::CheckBox)
    } else {
        is_called(&["radio"]).then_some(Role::Radio)
    }
}

/// Whether a drawn switch, box or radio is on, by its classes or else by the side that its knob is on.
pub(super) fn is_on(field: Node<'_>) -> bool {
    let is_snug = |outer: &Node<'_>| only(outer.children().filter(|child| !child.is_blank())).is_some();
    let is_knob = |part: &Node<'_>| {
        let (track, knob) = (field.rect(), part.rect());
        part.is_visible() && !part.is_text() && knob.width * 3 <= track.width * 2 && knob.height * 2 >= track.height
    };
    let has_slid = |knob: Node<'_>| {
        let is_mirrored = field.lineage().find_map(|outer| outer.attribute("dir")) == Some("rtl");
        (knob.rect().center().x > field.rect().center().x) != is_mirrored
    };
    let has_tick = |part: Node<'_>| {
        part.is_visible() && (part.role() == Role::Image || part.raw_text().is_some_and(|it| it.contains(['✓', '✔'])))
    };
    field.subtree().take(3).chain(field.parent().filter(is_snug)).any(classes::say_chosen)
        || match field.role() {
            Role::Switch => only(field.descendants().filter(is_knob)).is_some_and(has_slid),
            _ => field.tag() != "button" && field.descendants().any(has_tick),
        }
}

/// Whether it shows a value under a caption, and a sign that it opens a list. A menu of actions has no such caption.
fn is_dropdown(node: Node<'_>) -> bool {
    if node.rect().height > MAX_DROPDOWN_HEIGHT || node.attribute("aria-label").is_some() || node.tag() == "summary" {
        return false;
    }
    let is_called_so = |part: Node<'_>| mentions_in_class(part, &["select-", "-select", "selector", "drop", "combo"]);
    let shows_sign = node.attribute("aria-haspopup") == Some("listbox")
        || node.text_up_to(200).ends_with(ARROWS)
        || [node].into_iter().chain(node.parent()).any(|part| is_called_so(part) && !classes::say_chosen(part));
    let is_option = || mentions_in_class(node, &["item", "option"]);
    if !shows_sign || is_option() || node.attribute("aria-labelledby").is_some() {
        return false;
    }
    let value = shown_value(node);
    let lists_value = || {
        let list = node.children().chain(later_siblings(node).take(1)).filter(|list| !list.is_text());
        let mut entries = list.filter(|list| !list.is_visible() || !node.contains(*list)).flat_map(Node::descendants);
        entries.any(|text| text.raw_text().is_some_and(|text| text.trim() == value))
    };
    let caption = || captions::of_group(node).or_else(|| captions::column_header(node));
    !value.is_empty() && caption().is_some_and(|caption| captions::is_label(caption) || lists_value())
}

/// What a drawn drop-down shows, less its arrow and its open list.
pub(super) fn shown_value(field: Node<'_>) -> String {
    let is_on_face = |text: Node<'_>| text.is_visible() && text.rect().intersects(field.rect()) && !text.is_icon_word();
    field.text_where(400, is_on_face).trim_end_matches(ARROWS).trim_end().to_owned()
}
