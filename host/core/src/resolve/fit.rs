//! Which elements suit a verb, and which a role word.

use crate::intent::Purpose;
use crate::intent::qualifier::Kind;
use crate::page::{Node, Role, Visibility};

/// How well an element suits what it is wanted for, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fitness {
    /// What the verb is made for.
    Proper,
    /// It will do, as plain text does for a click.
    Passable,
    /// It will do only if no later stage finds a proper one, as a heading does for a click.
    Makeshift,
}

/// How `node` suits `purpose`; none if it cannot be meant.
pub(super) fn fitness(node: Node<'_>, purpose: Purpose) -> Option<Fitness> {
    use Fitness::*;
    let role = node.role();
    let is_choice = |inner: Node<'_>| inner.role().is_checkable();
    let is_choice_group = || role == Role::Group && node.descendants().any(is_choice);
    let opens_something = matches!(role, Role::Button | Role::Clickable | Role::MenuItem | Role::Link);
    let content = || {
        (matches!(role, Role::Text | Role::Generic | Role::Image | Role::Media) || is_content(node))
            .then(|| if is_caption(node) { Makeshift } else { Passable })
    };
    match purpose {
        Purpose::Click | Purpose::Hover | Purpose::Choose | Purpose::Drag if node.is_control() => Some(Proper),
        Purpose::Click | Purpose::Hover | Purpose::Choose | Purpose::Drag => content(),
        Purpose::Press => node.is_control().then_some(Proper),
        Purpose::Fill if role.is_field() && !role.is_checkable() => Some(Proper),
        Purpose::Fill => (role.is_checkable() || role == Role::ListBox || is_choice_group()).then_some(Makeshift),
        Purpose::Select if matches!(role, Role::Select | Role::ComboBox | Role::ListBox) => Some(Proper),
        Purpose::Select if is_choice_group() => Some(Passable),
        Purpose::Select => (opens_something
            || matches!(role, Role::TextBox | Role::Menu | Role::TabList | Role::Group))
        .then_some(Makeshift),
        Purpose::Check if node.checked().is_some() || node.pressed().is_some() => Some(Proper),
        Purpose::Check => (opens_something || matches!(role, Role::Option | Role::TreeItem)).then_some(Makeshift),
        Purpose::Upload if role == Role::File => Some(Proper),
        Purpose::Upload if node.is_control() => Some(if opens_something { Passable } else { Makeshift }),
        Purpose::Upload => content().map(|_| Makeshift),
        // A link to the reviews is not the reviews.
        Purpose::Scroll | Purpose::Drop if role == Role::Heading || is_region(node) || is_caption(node) => Some(Proper),
        Purpose::Scroll | Purpose::Drop => Some(Passable),
        Purpose::Read => Some(if node.is_control() { Proper } else { Passable }),
    }
}

fn is_content(node: Node<'_>) -> bool {
    use Role::*;
    matches!(node.role(), Heading | Label | Cell | HeaderCell | ListItem | Row | Article | Alert | Status)
}

/// Whether it is text that names something else.
fn is_caption(node: Node<'_>) -> bool {
    let names = |outer: Node<'_>| {
        matches!(outer.role(), Role::Heading | Role::Label | Role::HeaderCell)
            || matches!(outer.tag(), "legend" | "caption")
    };
    !node.is_control() && node.lineage().take(4).any(names)
}

/// Whether it exists to hold other things.
pub(super) fn is_region(node: Node<'_>) -> bool {
    use Role::*;
    node.role().is_landmark()
        || matches!(node.role(), Region | Group | Table | List | ListBox | Menu | TabList | Frame | Article)
}

/// How visible `node` is for `purpose`. Some elements are worked without being seen.
pub(super) fn visibility(node: Node<'_>, purpose: Purpose) -> Visibility {
    let has_stand_in = || node.parent().is_some_and(Node::is_visible);
    match (purpose, node.role()) {
        (Purpose::Upload | Purpose::Fill, Role::File) => node.visibility().min(Visibility::Concealed),
        (Purpose::Select | Purpose::Fill, Role::Select) if has_stand_in() => {
            node.visibility().min(Visibility::Concealed)
        }
        (Purpose::Choose, Role::Option) if node.tag() == "option" && !node.is_visible() => {
            let select = node.ancestors().find(|outer| outer.role() == Role::Select);
            select.map_or(node.visibility(), |select| select.visibility().max(Visibility::Concealed))
        }
        _ => node.visibility(),
    }
}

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
    let is_pictured =
        || role == Image || (is_pressable && node.descendants().take(12).any(|inner| inner.role() == Image));
    let is_wordless = || is_pressable && node.text_up_to(8).chars().filter(|c| c.is_alphanumeric()).count() < 2;
    let opens = || is_pressable && (node.expanded().is_some() || node.attribute("aria-haspopup").is_some());
    let (is_right, is_loose) = match kind {
        Kind::Button => {
            (matches!(role, Button | Clickable), is_pressable || role.is_checkable() || matches!(role, File | ComboBox))
        }
        Kind::Link => (role == Link || (is_pressable && node.href().is_some()), is_pressable),
        Kind::Field => (role.is_field() && !role.is_checkable(), role.is_field() || role == ListBox),
        Kind::Box => (role.is_field() && !matches!(role, Radio | Slider), node.is_control() || is_region(node)),
        Kind::CheckBox => (role == CheckBox, role.is_checkable() || node.pressed().is_some()),
        Kind::Radio => (role == Radio, role.is_checkable()),
        Kind::Switch => (role == Switch || node.pressed().is_some(), role.is_checkable() || is_pressable),
        Kind::Dropdown => (matches!(role, Select | ComboBox | ListBox) || opens(), node.is_control() || role == Group),
        Kind::Option => (matches!(role, Option | MenuItem | TreeItem | Radio), node.is_control() || is_plain),
        Kind::Tab => (role == Tab, is_pressable || role == Radio),
        Kind::Menu => (matches!(role, Menu | Navigation | Select | ComboBox | ListBox) || opens(), is_pressable),
        Kind::Slider => (role == Slider, false),
        Kind::Icon => (is_wordless(), is_pressable || role == Image),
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
        Kind::Navigation => (role == Navigation, role == Menu),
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
    let (is_right, is_loose) = match kind {
        Kind::Row => (role == Role::Row && node.children().any(|cell| cell.role() == Role::Cell), node.is_row()),
        Kind::Item => {
            (matches!(role, Role::Option | Role::Article), node.is_row() && !node.landmark().is_some_and(is_furniture))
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
        Kind::Navigation | Kind::Menu => (
            matches!(role, Role::Navigation | Role::Menu),
            role == Role::Header || is_called(&["nav", "menu", "breadcrumb"]),
        ),
        Kind::Sidebar => (
            role == Role::Aside,
            is_called(&["sidebar", "side-bar", "sidenav", "side-nav"]) || role == Role::Navigation,
        ),
        Kind::Button => (matches!(role, Role::Button | Role::Clickable), role == Role::Link),
        _ => (!node.is_text() && aptness(node, kind) == Some(Aptness::Right), false),
    };
    if is_right { Some(Aptness::Right) } else { is_loose.then_some(Aptness::Loose) }
}

fn is_furniture(landmark: Node<'_>) -> bool {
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
