//! What is drawn in place of a field that is kept out of sight, and what a widget shows as its value.

use kashsearch_text::squash;

use super::editor::{self, is_code_editor};
use super::markup::{later_siblings, mentions, mentions_in_class};
use crate::dom::Flags;
use crate::geometry::Rect;
use crate::model::{Node, Role, Visibility};

/// How far above its field the outer box of a widget may be.
const LEVELS: usize = 5;
/// Nothing smaller is the face of a field.
const MIN_SIDE: i32 = 10;
/// Nothing larger is the face of a box or a switch.
const MAX_TICK_SIDE: i32 = 96;
/// How many nodes of a widget are searched for its value.
const MAX_PARTS: usize = 80;
/// How much taller than its field a widget may be, as when its chosen values fill a few lines.
pub const HEADROOM: i32 = 72;

/// The box that a person sees and clicks for a field that only takes the keyboard or holds the state: that of a code
/// editor, a drop-down, a slider's thumb or a switch. A field that is hidden to trap robots has none.
pub(crate) fn face(field: Node<'_>) -> Option<Node<'_>> {
    let is_unseen = field.visibility() == Visibility::Concealed || (field.is_visible() && field.rect().width <= 2);
    let is_input = matches!(field.tag(), "input" | "textarea") || editor::is_input(field);
    if !is_unseen || !is_input || field.attribute("aria-hidden") == Some("true") {
        return None;
    }
    let is_drawn = |outer: &Node<'_>| outer.is_visible() && outer.rect().width.min(outer.rect().height) >= MIN_SIDE;
    let is_shut = |outer: &Node<'_>| outer.flags().intersects(Flags::TRANSPARENT | Flags::CLIPS_Y) && !is_drawn(outer);
    let mut around = field.ancestors().take(3);
    let face = match field.role() {
        Role::TextBox if editor::is_input(field) => around.find(is_drawn)?,
        // Its label lies where its text will be, and moves aside once it has the keyboard.
        Role::TextBox if field.attribute("autocomplete") != Some("one-time-code") => {
            let is_label = |text: Node<'_>| {
                text.is_visible() && text.is_text() && !text.is_blank() && text.rect().intersects(field.rect())
            };
            let is_reached = field.attribute("tabindex") != Some("-1") && field.rect().width > HEADROOM;
            let mut snug =
                field.ancestors().take(LEVELS * 2).take_while(|outer| is_reached && outer.rect().height <= HEADROOM);
            snug.find(|outer| is_drawn(outer) && outer.descendants().any(is_label))?
        }
        Role::File => return None,
        // The wrapper of its caret may be what is kept transparent.
        Role::ComboBox => {
            around.take_while(|outer| Some(*outer) == field.parent() || !is_shut(outer)).find(is_drawn)?
        }
        _ => around.take_while(|outer| !is_shut(outer)).find(is_drawn)?,
    };
    let is_snug = match field.role() {
        role if role.is_checkable() => face.rect().width.max(face.rect().height) <= MAX_TICK_SIDE,
        _ => field.tag() != "input" || face.rect().height <= HEADROOM,
    };
    let is_alone = || face.descendants().all(|part| part == field || !part.role().is_field() || !part.is_visible());
    (is_snug && face.tag() != "body" && is_alone()).then_some(face)
}

/// The texts that a drop-down draws over its input, its label aside.
pub(crate) fn texts_over(field: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_input = field.role() == Role::ComboBox && field.tag() == "input";
    let around = field.ancestors().take(3).take_while(move |outer| is_input && outer.rect().height <= HEADROOM).last();
    let is_label = move |text: Node<'_>| {
        text.ancestors()
            .take_while(|outer| !outer.contains(field))
            .any(|outer| outer.role() == Role::Label || outer.tag() == "legend" || mentions_in_class(outer, &["label"]))
    };
    let lies_over = move |text: &Node<'_>| {
        text.is_text()
            && !text.is_blank()
            && text.is_visible()
            && overlaps(text.rect(), field.rect())
            && !is_label(*text)
    };
    around.into_iter().flat_map(Node::descendants).take(MAX_PARTS).filter(lies_over)
}

/// Whether `text` lies over `field`. Rounding may give a box beside it one pixel of it.
fn overlaps(text: Rect, field: Rect) -> bool {
    let shared = text.intersection(field);
    !shared.is_empty() && (shared.width > 1 || field.width <= 1)
}

/// Whether `text` is a part of how the value of `field` is drawn.
pub(crate) fn draws_value(field: Node<'_>, text: Node<'_>) -> bool {
    match field.role() {
        Role::ComboBox => texts_over(field).any(|over| over == text),
        role => (role == Role::Select || is_code_editor(field)) && field.pointer_target().contains(text),
    }
}

/// The value of a field that does not hold it itself: a code editor's, or that of a drop-down with an empty input.
pub(crate) fn drawn_value(field: Node<'_>) -> Option<String> {
    let is_hint = |text: &Node<'_>| {
        // Some give the chosen value the class of the hint, which then has another for being a hint.
        text.ancestors().take(2).any(|outer| {
            mentions_in_class(outer, &["placeholder"]) && !mentions_in_class(outer, &["selected"])
                || mentions_in_class(outer, &["transparent"])
        })
    };
    let chosen = || {
        let is_empty = field.element()?.value.as_deref() == Some("");
        let texts: Vec<_> = texts_over(field).filter(|text| !is_hint(text)).filter_map(Node::raw_text).collect();
        (is_empty && !texts.is_empty()).then(|| texts.join(" "))
    };
    editor::code(field).or_else(chosen)
}

/// The scripted drop-down that is drawn for a hidden native select.
pub fn stand_in(select: Node<'_>) -> Option<Node<'_>> {
    if select.role() != Role::Select {
        return None;
    }
    if select.pointer_target() != select {
        return Some(select.pointer_target());
    }
    let is_set_aside = select.flags().contains(Flags::TRANSPARENT) && select.attribute("tabindex") == Some("-1");
    if select.is_visible() && !is_set_aside {
        return None;
    }
    let opens = |part: &Node<'_>| {
        part.is_visible() && (part.role() == Role::ComboBox || part.attribute("aria-haspopup").is_some())
    };
    let reacts = |part: &Node<'_>| part.is_visible() && part.flags().intersects(Flags::POINTER | Flags::LISTENS);
    let mut around = select.ancestors().take(2).filter(|outer| outer.rect().height <= HEADROOM * 2);
    let beside = later_siblings(select).next().filter(|next| next.is_visible() && next.role() != Role::Select);
    let beside = beside
        .filter(|next| mentions(*next, &["select", "drop", "combo", "cho"]) || next.subtree().any(|part| opens(&part)));
    around
        .clone()
        .find(opens)
        .or_else(|| beside?.subtree().find(opens))
        .or_else(|| around.next().filter(reacts))
        .or_else(|| beside?.subtree().find(reacts))
}

/// The outermost box that holds `field` and what it shows, and no other field.
pub fn frame(field: Node<'_>) -> Node<'_> {
    let is_other =
        |part: Node<'_>| part.role().is_field() && part.is_visible() && !part.contains(field) && !field.contains(part);
    let is_snug = |outer: &Node<'_>| {
        outer.rect().height <= field.rect().height + HEADROOM
            && outer.tag() != "body"
            && !outer.role().is_landmark()
            && !outer.descendants().any(is_other)
    };
    field.ancestors().take(LEVELS).take_while(is_snug).last().unwrap_or(field)
}

/// All that a drop-down shows as its value: the text in its box, less its label and its list.
pub fn shown(field: Node<'_>) -> String {
    let frame = frame(field);
    let is_aside = |outer: Node<'_>| {
        matches!(outer.role(), Role::Label | Role::Status) && !outer.contains(field)
            || (outer.rect().y >= field.rect().bottom() && !outer.contains(field))
    };
    let is_name = |text: Node<'_>| {
        let is_label = text.ancestors().any(|outer| outer.role() == Role::Label);
        is_label && text.raw_text().is_some_and(|text| field.name().contains(text.trim()))
    };
    let is_value = |text: Node<'_>| {
        text.is_visible() && !is_name(text) && !text.lineage().take_while(|it| *it != frame).any(is_aside)
    };
    // The role may be on a box around the input.
    let input = field.subtree().find(|part| part.tag() == "input" && part.takes_text() && part.is_visible());
    let typed = input.unwrap_or(field).element().and_then(|it| it.value.as_deref());
    squash(&format!("{} {}", frame.text_where(2000, is_value), typed.unwrap_or_default()))
}
