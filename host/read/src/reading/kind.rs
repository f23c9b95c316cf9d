//! The nouns by which people name kinds of elements: links, buttons, rows.

use kashsearch_page::{Node, Role};
use kashsearch_text::same_noun;

use super::words::before;

/// A kind of element.
#[derive(Debug, Clone, Copy)]
pub struct Kind {
    /// Its nouns, parted by `|`.
    nouns: &'static str,
    includes: fn(Node<'_>) -> bool,
}

const fn kind(nouns: &'static str, includes: fn(Node<'_>) -> bool) -> Kind {
    Kind { nouns, includes }
}

/// Nouns of two words come before those that end them.
const KINDS: &[Kind] = &[
    kind("radio button|radio", |node| node.role() == Role::Radio),
    kind("checkbox|check box|tick box", |node| node.role().is_checkable() && node.role() != Role::Radio),
    kind("switch|toggle", |node| node.role().is_checkable() || node.pressed().is_some()),
    kind("dropdown|drop-down|select|combobox|combo box", |node| matches!(node.role(), Role::Select | Role::ComboBox)),
    kind("text field|text box|textbox|text input|textarea|text area", |node| node.takes_text()),
    kind("field|input field|form field|input|box", |node| node.role().is_field()),
    kind("slider", |node| node.role() == Role::Slider),
    kind("link|hyperlink", |node| node.role() == Role::Link),
    kind("button|btn", |node| matches!(node.role(), Role::Button | Role::Clickable)),
    kind("control", |node| node.is_control() && node.role() != Role::Option),
    kind("option", |node| node.role() == Role::Option),
    kind("tab", |node| node.role() == Role::Tab),
    kind("menu item", |node| node.role() == Role::MenuItem),
    kind("item|list item", |node| node.tag() == "li" || node.role() == Role::ListItem),
    kind("row|table row|data row", is_data_row),
    kind("column", |node| node.role() == Role::HeaderCell && node.parent().is_some_and(|row| !is_data_row(row))),
    kind("table", |node| node.role() == Role::Table),
    kind("list", |node| node.role() == Role::List),
    kind("form", |node| node.tag() == "form" || node.role() == Role::Form),
    kind("h1", |node| node.heading_level() == Some(1)),
    kind("h2", |node| node.heading_level() == Some(2)),
    kind("h3", |node| node.heading_level() == Some(3)),
    kind("heading", |node| node.role() == Role::Heading),
    kind("image|picture|photo|img", |node| node.tag() == "img" || node.attribute("role") == Some("img")),
    kind("video", |node| node.tag() == "video"),
    kind("canvas", |node| node.role() == Role::Canvas),
    kind("frame|iframe", |node| node.role() == Role::Frame),
    kind("paragraph", |node| node.tag() == "p"),
    kind("article", |node| node.role() == Role::Article),
    kind("menu", |node| node.role() == Role::Menu),
    kind("dialog|modal|popup|pop-up", |node| node.page().dialogs().any(|dialog| dialog == node)),
    kind("alert", |node| node.role() == Role::Alert && !node.text_up_to(1).is_empty()),
    kind("progress bar|progressbar", |node| node.role() == Role::Progress),
    kind("navigation|nav", |node| node.role() == Role::Navigation),
    kind("header", |node| node.role() == Role::Header),
    kind("footer", |node| node.role() == Role::Footer),
    kind("sidebar", |node| node.role() == Role::Aside),
];

impl Kind {
    /// The kind that `text` ends with, in the singular or plural, and the words before it.
    pub fn ending(text: &str) -> Option<(&str, Self)> {
        let last = text.rsplit(' ').next()?;
        let (start, last) = (text[..text.len() - last.len()].trim_end(), last.to_lowercase());
        KINDS.iter().find_map(|kind| {
            // The longest noun first, so that `input field` leaves no `input` behind.
            let rests = kind.nouns.split('|').filter_map(|noun| match noun.rsplit_once(' ') {
                Some((first, second)) => before(start, first).filter(|_| same_noun(second, &last)),
                None => same_noun(noun, &last).then_some(start),
            });
            Some((rests.min_by_key(|rest| rest.len())?, *kind))
        })
    }

    /// Whether `node` is of this kind.
    pub fn includes(self, node: Node<'_>) -> bool {
        (self.includes)(node)
    }

    /// Its usual noun.
    pub fn noun(self) -> &'static str {
        self.nouns.split('|').next().unwrap_or_default()
    }
}

/// A row that is not the table's header.
fn is_data_row(node: Node<'_>) -> bool {
    let is_row = node.role() == Role::Row || node.tag() == "tr";
    let is_in_head = || node.parent().is_some_and(|group| group.tag() == "thead");
    is_row && !is_in_head() && node.descendants().any(|cell| cell.role() == Role::Cell || cell.tag() == "td")
}
