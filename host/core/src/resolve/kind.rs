//! Which elements a role word can mean.

use kashsearch_page::{Node, Role};

use super::fit::{is_caption, is_region};
use crate::intent::qualifier::Kind;

/// A larger picture is no icon.
const MAX_ICON: i32 = 80;

/// How a role word fits an element.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Aptness {
    Right,
    /// As it looks rather than as it is: a link that is drawn as a button.
    Loose,
}

pub(super) fn aptness(node: Node<'_>, kind: Kind) -> Option<Aptness> {
    use Role::*;
    let role = node.role();
    let is_pressable = node.is_control() && !role.is_field();
    let is_plain = !node.is_control() && !is_region(node) && role != Heading;
    // A listener high up in the page makes a button of any text, and leaves no trace on it.
    let is_bare_text = node.is_text() && !is_caption(node);
    let is_pictured =
        || role == Image || (is_pressable && node.descendants().take(12).any(|inner| inner.role() == Image));
    let is_wordless =
        || is_pressable && role != Canvas && node.text_up_to(8).chars().filter(|c| c.is_alphanumeric()).count() < 2;
    let opens = || is_pressable && (node.expanded().is_some() || node.attribute("aria-haspopup").is_some());
    let is_menu_entry = || (is_pressable || (is_plain && node.row().is_some())) && !is_in_footer(node);
    let (is_right, is_loose) = match kind {
        // `Cancel plan` is not the Cancel button, whatever else is missing.
        Kind::Row | Kind::Item | Kind::Cell | Kind::Column | Kind::Section
            if role == Button && !opens() && !node.name().contains(' ') =>
        {
            (false, false)
        }
        Kind::Button => {
            (is_button(node), is_pressable || is_bare_text || role.is_checkable() || matches!(role, File | ComboBox))
        }
        Kind::Link => (role == Link || (is_pressable && node.href().is_some()), is_pressable || is_bare_text),
        Kind::Field => (role.is_field() && !role.is_checkable(), role.is_field() || role == ListBox),
        Kind::Box => (role.is_field() && !matches!(role, Radio | Slider), node.is_control() || is_region(node)),
        Kind::CheckBox => (role == CheckBox, role.is_checkable() || node.pressed().is_some()),
        Kind::Radio => (role == Radio, role.is_checkable()),
        Kind::Switch => (role == Switch || node.pressed().is_some(), role.is_checkable() || is_pressable),
        Kind::Dropdown => {
            (matches!(role, Select | ComboBox | ListBox) || opens(), node.is_control() || role == Group || is_bare_text)
        }
        Kind::Option => (matches!(role, Option | MenuItem | TreeItem | Radio), node.is_control() || is_plain),
        Kind::Tab => (role == Tab, is_menu_entry() || role == Radio),
        Kind::Menu => (matches!(role, Menu | Navigation | Select | ComboBox | ListBox) || opens(), is_menu_entry()),
        Kind::Slider => (role == Slider, false),
        Kind::Icon | Kind::Arrow => (is_wordless(), is_pressable || role == Image),
        Kind::Image => (is_pictured(), is_pressable),
        Kind::Logo => (is_logo(node) && (is_pressable || role == Image), is_pictured() || role == Link),
        Kind::Canvas => (role == Canvas, false),
        Kind::Heading => {
            (node.lineage().take(3).chain(node.descendants().take(4)).any(|it| it.role() == Heading), !role.is_field())
        }
        Kind::Text | Kind::Thing => (true, true),
        Kind::Row => (node.row().is_some(), true),
        Kind::Item => (node.row().is_some() || matches!(role, Option | MenuItem | TreeItem), true),
        Kind::Cell => (node.lineage().any(|outer| matches!(outer.role(), Cell | HeaderCell)), false),
        Kind::Column | Kind::Section => (!node.is_control(), true),
        Kind::Table => (role == Table, !node.is_control()),
        Kind::List => (matches!(role, List | ListBox | Select | ComboBox | Menu), !node.is_control() || opens()),
        Kind::Form => (matches!(role, Form | Search), !node.is_control()),
        Kind::Dialog => (node.page().dialogs().any(|dialog| dialog == node), !node.is_control()),
        Kind::Frame => (role == Frame, false),
        Kind::Navigation => (role == Navigation, role == Menu || is_pressable),
        Kind::Breadcrumb => (node.lineage().take(8).any(|outer| mentions(outer, &["breadcrumb"])), is_pressable),
        Kind::Phone => (is_phone(node), false),
        Kind::Email => (
            is_pressable && node.name().contains('@') && node.name().contains('.'),
            node.href().is_some_and(|href| href.starts_with("mailto:")),
        ),
        Kind::Header => (role == Header, node.lineage().take(4).any(|it| matches!(it.role(), Heading | HeaderCell))),
        Kind::Footer => (role == Footer, false),
        Kind::Sidebar => (role == Aside, role == Navigation),
        Kind::Main => (role == Main, false),
    };
    if is_right { Some(Aptness::Right) } else { is_loose.then_some(Aptness::Loose) }
}

/// Whether `node` is itself a `kind`, for a description that has no label: `the second row`, `the dialog`.
pub(super) fn embodies(node: Node<'_>, kind: Kind) -> Option<Aptness> {
    let role = node.role();
    let is_called = |words: &[&str]| {
        node.is_block() && !node.is_control() && mentions(node, words) && !matches!(node.tag(), "body" | "html")
    };
    // A row of column headers is not counted among a table's records.
    let is_data_row = || node.is_row() && !is_header_row(node);
    let (is_right, is_loose) = match kind {
        Kind::Row => (role == Role::Row && node.children().any(|cell| cell.role() == Role::Cell), is_data_row()),
        Kind::Item => {
            (matches!(role, Role::Option | Role::Article), is_data_row() && !node.landmark().is_some_and(is_furniture))
        }
        Kind::Cell => (role == Role::Cell, false),
        Kind::Heading => (role == Role::Heading, false),
        Kind::Image => (role == Role::Image, false),
        Kind::Thing => (node.is_control(), false),
        Kind::Text | Kind::Column => (false, false),
        Kind::Section => (matches!(role, Role::Region | Role::Group), false),
        Kind::Header => {
            (role == Role::Header, is_called(&["header", "masthead", "topbar", "top-bar"]) || role == Role::Navigation)
        }
        Kind::Footer => (role == Role::Footer, is_called(&["footer"])),
        Kind::Navigation | Kind::Menu => {
            (matches!(role, Role::Navigation | Role::Menu), role == Role::Header || is_called(&["nav", "menu"]))
        }
        Kind::Sidebar => (
            role == Role::Aside,
            is_called(&["sidebar", "side-bar", "sidenav", "side-nav"]) || role == Role::Navigation,
        ),
        Kind::Button => (is_button(node), role == Role::Link),
        Kind::Icon => (aptness(node, kind) == Some(Aptness::Right) || is_emblem(node), false),
        Kind::Arrow => (embodies(node, Kind::Icon).is_some(), node.is_control()),
        Kind::Tab | Kind::Option => (aptness(node, kind) == Some(Aptness::Right), is_in_menu(node)),
        Kind::Email => return aptness(node, kind),
        Kind::Breadcrumb => (!node.is_control() && mentions(node, &["breadcrumb"]), false),
        _ => (!node.is_text() && aptness(node, kind) == Some(Aptness::Right), false),
    };
    if is_right { Some(Aptness::Right) } else { is_loose.then_some(Aptness::Loose) }
}

/// Whether `node` could lie in a `kind` of container that the markup does not put it in. `is_declared` tells whether the
/// page marks any such container.
pub(super) fn could_hold(kind: Kind, node: Node<'_>, is_declared: bool) -> bool {
    let is_in = |role| node.ancestors().any(|outer| outer.role() == role);
    let (screen, extent) = (node.page().viewport(), node.page().extent());
    match kind {
        Kind::Header => {
            !is_in_footer(node)
                && (node.is_pinned() || node.rect().y < screen.height / 3)
                && !(is_declared && is_in(Role::Main))
        }
        Kind::Footer => !is_declared && node.rect().y > extent.bottom() - screen.height * 2 && !is_in(Role::Header),
        // Pages have more menus than they mark.
        Kind::Navigation | Kind::Menu | Kind::Sidebar | Kind::Breadcrumb => {
            !is_in_footer(node) && (!is_declared || node.row().is_some())
        }
        _ => true,
    }
}

/// Whether it is a button, or a link that its author dressed as one.
fn is_button(node: Node<'_>) -> bool {
    let is_dressed = |class: &str| class.split([' ', '-', '_']).any(|word| matches!(word, "btn" | "button"));
    matches!(node.role(), Role::Button | Role::Clickable)
        || (node.role() == Role::Link && node.attribute("class").is_some_and(is_dressed))
}

/// Whether it is a link that people take for a tab or a menu's item.
fn is_in_menu(node: Node<'_>) -> bool {
    let is_menu = |outer: Node<'_>| outer.role() == Role::Navigation || mentions(outer, &["nav", "menu", "tabs"]);
    node.role() == Role::Link && node.ancestors().take(4).any(is_menu)
}

/// Whether it is a small picture on a control that also has words.
fn is_emblem(node: Node<'_>) -> bool {
    let is_drawing = matches!(node.tag(), "svg" | "img" | "i") && node.text_up_to(1).is_empty();
    let is_on_words = |control: Node<'_>| control != node && aptness(control, Kind::Icon) == Some(Aptness::Loose);
    is_drawing && node.rect().width.max(node.rect().height) <= MAX_ICON && node.control().is_some_and(is_on_words)
}

fn is_in_footer(node: Node<'_>) -> bool {
    let is_pages = |outer: Node<'_>| {
        outer.rect().bottom() > node.page().extent().bottom() - node.page().viewport().height && outer.rect().y > 0
    };
    node.ancestors().any(|outer| outer.role() == Role::Footer || (is_pages(outer) && mentions(outer, &["footer"])))
}

fn is_phone(node: Node<'_>) -> bool {
    let is_dialled =
        |name: &str| name.chars().filter(char::is_ascii_digit).count() >= 7 && !name.contains(char::is_alphabetic);
    node.href().is_some_and(|href| href.starts_with("tel:")) || (node.is_control() && is_dialled(node.name()))
}

fn is_header_row(node: Node<'_>) -> bool {
    let has = |role| node.children().any(|cell| cell.role() == role);
    has(Role::HeaderCell) && !has(Role::Cell)
}

pub(super) fn is_furniture(landmark: Node<'_>) -> bool {
    matches!(landmark.role(), Role::Navigation | Role::Header | Role::Footer | Role::Aside)
}

fn is_logo(node: Node<'_>) -> bool {
    let around = node.ancestors().take(2).filter(|outer| outer.span().end.0 - outer.id().0 < 24);
    node.subtree().take(8).chain(around).any(|part| mentions(part, &["logo", "brand"]))
}

/// Whether its author's names for it hold one of `words`.
fn mentions(node: Node<'_>, words: &[&str]) -> bool {
    let names =
        ["id", "class", "alt", "src", "aria-label", "title"].into_iter().filter_map(|name| node.attribute(name));
    names.map(str::to_ascii_lowercase).any(|name| words.iter().any(|word| name.contains(word)))
}
