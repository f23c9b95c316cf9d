//! Reads scripted widgets from a page: which elements make one up, and which of them does what.
//!
//! Invariant: a widget is known by its shape, its ARIA pattern and plain words in its markup, never by its library.

mod calendar;
mod chosen;
mod dropdown;
mod opening;
mod parts;
mod reaction;
mod slider;
mod transfer;

pub use kashsearch_page::editor::{is_code_editor, is_partial};
pub use kashsearch_page::face::{shown, stand_in};
pub use kashsearch_page::markup::is_floating;
pub(crate) use kashsearch_page::markup::{floats, later_siblings, mentions, mentions_in_class, only};
use kashsearch_page::{Node, Page, Role};

pub use self::calendar::Calendar;
pub use self::chosen::{chip, is_held, is_one_of_several, shows_value};
pub use self::dropdown::{Dropdown, option_scroller};
pub use self::opening::{is_search, looks_like_select, may_hold_options, may_open_picker, opened_field, opens_search};
pub use self::parts::{
    Segment, Unit, are_one_field, date_as_hinted, is_compound, option_of_unit, segments, split, unit_mismatch,
};
pub use self::reaction::{has_changed_around, has_put_elsewhere, has_scrolled};
pub use self::slider::{is_vertical, thumb_and_track};
pub use self::transfer::{drop_zone, file_input_of, grip, leaves_page};

/// The types of input that take no keys.
pub const WHOLE_VALUE_TYPES: [&str; 7] = ["date", "time", "datetime-local", "month", "week", "range", "color"];

/// Whether typing changes it. The input of a drop-down may be there only to hold the keyboard.
pub fn takes_typing(field: Node<'_>) -> bool {
    let is_dummy = field.role() == Role::ComboBox && field.attribute("inputmode") == Some("none");
    field.takes_text() && !field.is_read_only() && !is_dummy
}

/// Whether it has a caret. A date, a colour or the like is an input too, but takes its value whole.
pub fn has_caret(field: Node<'_>) -> bool {
    let is_whole = |kind: String| WHOLE_VALUE_TYPES.contains(&&*kind);
    takes_typing(field) && !field.input_type().is_some_and(is_whole) && !is_segment(field)
}

/// Whether it is a number that keys only step or overtype, such as the month of a date in parts.
fn is_segment(field: Node<'_>) -> bool {
    field.attribute("role") == Some("spinbutton") && field.tag() != "input"
}

/// The box that stands for `item`: itself, or the only one in it that belongs to no item within it.
///
/// An item of a tree may have the state too, but a click on its row selects or opens it.
pub fn own_box(item: Node<'_>) -> Option<Node<'_>> {
    let has_box = |node: Node<'_>| node.checked().is_some() && node.is_visible();
    let is_another = |outer: Node<'_>| {
        has_box(outer) || matches!(outer.role(), Role::TreeItem | Role::Option | Role::ListItem | Role::Row)
    };
    let is_own = |part: &Node<'_>| {
        has_box(*part)
            && part.role() != Role::TreeItem
            && !part.ancestors().take_while(|outer| *outer != item).any(is_another)
    };
    let (itself, inner) = (item.checked().map(|_| item), || only(item.descendants().filter(is_own)));
    if item.role() == Role::TreeItem { inner().or(itself) } else { itself.or_else(inner) }
}

/// Whether it can be seen, and could not be on the page `before`.
pub fn is_new(node: Node<'_>, before: &Page) -> bool {
    node.is_visible() && before.find(node.key()).is_none_or(|old| !old.is_visible())
}
