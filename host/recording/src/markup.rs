//! What a tool that goes by ARIA and CSS alone has to know of an element, beyond its clues.
//!
//! A replay reads none of it: KashSearch sees through frames, and names what ARIA leaves nameless.

use std::collections::BTreeSet;

use kashsearch_page::{Node, Role, Visibility};
use kashsearch_text::{fold, squash};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::clue::{Clue, TEST_IDS};
use crate::surroundings;

/// The ARIA role of an element that has none.
pub(super) const NO_ROLE: &str = "none";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Markup {
    /// A selector for each frame around it, the outermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<String>,
    /// Its ARIA role, unless that is the [usual one](usual_role).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// How its name differs from the accessible one, if it may.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Naming>,
    /// A selector for records such as its own, if its record tells it from others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    /// The place of its cell in the row, from 1, if its column tells it from others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<usize>,
    /// The attribute that holds its test id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_id: Option<String>,
    /// Whether its dialog tells it from others, and is one by its looks alone.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub undeclared_dialog: bool,
    /// Whether other links of its name lead to its address.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub repeated: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Naming {
    /// Signs, icons and spacing may differ.
    Decorated,
    /// The accessible name also has a count.
    Counted,
    /// It is from a caption nearby, an icon or the like, so no other tool knows it.
    Guessed,
}

impl Markup {
    /// That of `node`, which is recorded as `name` and is told from its look-alikes by the `telling` clues.
    pub fn of(node: Node<'_>, name: &str, telling: BTreeSet<Clue>) -> Self {
        let mut frames: Vec<_> = node.ancestors().filter(|it| it.role() == Role::Frame).map(frame_selector).collect();
        frames.reverse();
        let cell = node.lineage().find(|outer| matches!(outer.tag(), "td" | "th"));
        let is_repeat = |other: Node<'_>| {
            other != node
                && other.visibility() != Visibility::Hidden
                && other.name() == node.name()
                && other.leads_where(node)
        };
        let role = aria_role(node);
        Self {
            frames,
            name: naming(node, name, role),
            role: (role != usual_role(node.role().as_str())).then(|| role.into()),
            row: surroundings::record(node).filter(|_| telling.contains(&Clue::Row)).map(shape_selector),
            cell: cell.filter(|_| telling.contains(&Clue::Column)).map(|cell| {
                std::iter::successors(Some(cell), |it| it.previous_sibling()).filter(|it| !it.is_text()).count()
            }),
            test_id: TEST_IDS.into_iter().find(|name| node.attribute(name).is_some()).map(String::from),
            undeclared_dialog: telling.contains(&Clue::Dialog) && !node.ancestors().any(is_declared_dialog),
            repeated: node.role() == Role::Link && node.page().controls().any(is_repeat),
        }
    }

    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }
}

/// The ARIA role by which an element of one of KashSearch's roles is usually found.
pub(super) fn usual_role(role: &str) -> &str {
    match role {
        "select" => "combobox",
        "image" => "img",
        "text" | "generic" | "clickable" | "file" | "canvas" | "media" | "label" | "frame" => NO_ROLE,
        // These take no name from their content, so they are found by their text.
        "listitem" | "row" | "list" | "article" | "alert" | "status" => NO_ROLE,
        role => role,
    }
}

fn aria_role(node: Node<'_>) -> &str {
    let usual = usual_role(node.role().as_str());
    let declared = node.attribute("role").and_then(|roles| roles.split_whitespace().next());
    match (node.tag(), node.input_type().as_deref()) {
        _ if usual == NO_ROLE || (node.name().is_empty() && !node.is_control()) => NO_ROLE,
        _ if let Some(declared) = declared.filter(|it| Role::named(it) == Some(node.role())) => declared,
        ("select", _) if node.attribute("multiple").is_some() => "listbox",
        ("input", _) if node.takes_text() && node.attribute("list").is_some() => "combobox",
        ("input", Some("search")) => "searchbox",
        ("input", Some("number")) => "spinbutton",
        ("a" | "area" | "button" | "input" | "select" | "option" | "textarea", _) => usual,
        _ if node.is_control() => NO_ROLE,
        _ => usual,
    }
}

fn naming(node: Node<'_>, name: &str, role: &str) -> Option<Naming> {
    let parts = || node.descendants().filter(|part| !part.is_blank() && (part.is_text() || !part.name().is_empty()));
    let is_shown = || fold(&node.text_up_to(name.len() * 2)).starts_with(&fold(name.trim_end_matches('…')));
    if node.has_guessed_name() || (role == NO_ROLE && !node.role().is_field() && !is_shown()) {
        Some(Naming::Guessed)
    } else if name != surroundings::title(node) {
        Some(Naming::Counted)
    } else if node.role().is_field() {
        let is_caption = |text: &Node<'_>| {
            text.is_text() && !text.is_blank() && text.control() == Some(node) && !node.contains(*text)
        };
        let is_marked = |text: Node<'_>| text.is_generated() || squash(text.raw_text().unwrap_or_default()) != name;
        // A style sheet often gives the label of a required field a star.
        (node.is_required() || node.page().nodes().filter(is_caption).any(is_marked)).then_some(Naming::Decorated)
    } else {
        (parts().nth(1).is_some() || parts().any(Node::is_generated)).then_some(Naming::Decorated)
    }
}

/// `[name="value"]`. A JSON string is a CSS string too, once it has no control characters.
pub(super) fn attribute_selector(name: &str, operator: &str, value: &str) -> String {
    format!("[{name}{operator}{}]", Value::from(squash(value)))
}

fn is_declared_dialog(node: Node<'_>) -> bool {
    node.tag() == "dialog" || node.attribute("role").is_some_and(|role| role.ends_with("dialog"))
}

fn frame_selector(frame: Node<'_>) -> String {
    let lasts = |value: &&str| !value.is_empty() && !value.contains(char::is_numeric);
    let named = |name| Some(attribute_selector(name, "=", frame.attribute(name).filter(lasts)?));
    ["name", "title", "id"].into_iter().find_map(named).map_or_else(
        || {
            let is_earlier = |other: &Node<'_>| other.tag() == frame.tag() && other.id() < frame.id();
            let earlier = frame.page().nodes().filter(is_earlier);
            let place = earlier.filter(|other| other.key().document == frame.key().document).count();
            format!("{} >> nth={place}", frame.tag())
        },
        |attribute| format!("{}{attribute}", frame.tag()),
    )
}

/// Its tag and, where that says little, its first class.
fn shape_selector(node: Node<'_>) -> String {
    let class = node.attribute("class").and_then(|all| all.split_whitespace().next());
    let class = class.filter(|_| !matches!(node.tag(), "tr" | "li" | "article"));
    format!("{}{}", node.tag(), class.map(|class| attribute_selector("class", "~=", class)).unwrap_or_default())
}
