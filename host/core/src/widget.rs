//! Reads scripted widgets from a page: which elements make one up, and which of them does what.
//!
//! Invariant: a widget is known by its shape, its ARIA pattern and plain words in its markup, never by its library.

mod calendar;
mod chosen;
mod dropdown;
mod face;
mod opening;
mod parts;
mod reaction;
mod slider;
mod transfer;

pub use self::calendar::Calendar;
pub use self::chosen::{chip, is_held, is_one_of_several, shows_value};
pub use self::dropdown::{Dropdown, option_scroller};
pub(crate) use self::face::{drawn_value, draws_value, editor_for, face, texts_over};
pub use self::face::{is_code_editor, shown, stand_in};
pub(crate) use self::opening::opens_search;
pub use self::opening::{is_search, looks_like_select, may_open_picker, opened_field};
pub use self::parts::{Segment, Unit, date_as_hinted, option_of_unit, segments, split, unit_mismatch};
pub(crate) use self::parts::{are_one_field, is_compound};
pub use self::reaction::{has_changed_around, has_put_elsewhere, has_scrolled};
pub use self::slider::{is_vertical, thumb_and_track};
pub use self::transfer::{drop_zone, file_input_of, grip, leaves_page};
use crate::dom::Flags;
use crate::page::{Node, Page, Role};

/// Whether typing changes it. The input of a drop-down may be there only to hold the keyboard.
pub fn takes_typing(field: Node<'_>) -> bool {
    let is_dummy = field.role() == Role::ComboBox && field.attribute("inputmode") == Some("none");
    field.takes_text() && !field.is_read_only() && !is_dummy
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

/// Whether it lies over the page, or in something that does.
pub fn is_floating(node: Node<'_>) -> bool {
    node.lineage().any(floats)
}

pub(crate) fn floats(node: Node<'_>) -> bool {
    node.flags().intersects(Flags::ABSOLUTE | Flags::FIXED)
}

/// Whether it can be seen, and could not be on the page `before`.
fn is_new(node: Node<'_>, before: &Page) -> bool {
    node.is_visible() && before.find(node.key()).is_none_or(|old| !old.is_visible())
}

fn mentions_in_class(node: Node<'_>, words: &[&str]) -> bool {
    node.attribute("class").map(str::to_lowercase).is_some_and(|class| words.iter().any(|word| class.contains(word)))
}

/// Whether its name, or its author's names for it, hold one of `words`, which are in lower case.
fn mentions(node: Node<'_>, words: &[&str]) -> bool {
    let attributes = ["class", "id", "name", "title", "aria-label", "data-action", "data-testid"];
    let names = attributes.into_iter().filter_map(|name| node.attribute(name)).chain([node.name()]);
    names.map(str::to_lowercase).any(|name| words.iter().any(|word| name.contains(word)))
}

/// The one item that there is.
fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The elements that follow `node` under its parent.
fn later_siblings(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.next_sibling(), |next| next.next_sibling()).filter(|next| !next.is_text())
}
