//! Which elements a role word can mean.

use kashsearch_language::target::Kind;
use kashsearch_page::markup::{mentions, only};
use kashsearch_page::{Node, Role};
use kashsearch_text::synonyms;

use crate::label::{Folded, is_wordless};

/// Whether `node` is of `kind` by its markup.
pub fn is_a(node: Node<'_>, kind: Kind) -> bool {
    let role = node.role();
    match kind {
        Kind::Button => matches!(role, Role::Button | Role::Clickable),
        Kind::Link => role == Role::Link,
        Kind::Command => is_pressable(node) && role != Role::Canvas,
        Kind::CloseControl => is_close_control(node),
        Kind::Control => node.is_control() && node.tag() != "option",
        Kind::Field => role.is_field(),
        Kind::TextField => node.takes_text(),
        Kind::SearchField => node.takes_text() && kashsearch_widget::is_search(node),
        Kind::Box => role.is_field() && !matches!(role, Role::Radio | Role::Slider),
        Kind::CheckBox => matches!(role, Role::CheckBox | Role::Switch),
        Kind::Radio => role == Role::Radio,
        Kind::Switch => role == Role::Switch || node.pressed().is_some(),
        Kind::Dropdown => matches!(role, Role::Select | Role::ComboBox),
        Kind::Option => role == Role::Option,
        Kind::MenuItem => role == Role::MenuItem,
        Kind::Tab => role == Role::Tab,
        Kind::Menu => role == Role::Menu,
        Kind::Slider => role == Role::Slider,
        Kind::Icon => is_pressable(node) && role != Role::Canvas && is_wordless(node),
        Kind::Image => node.tag() == "img" || node.attribute("role") == Some("img"),
        Kind::Video => node.tag() == "video",
        Kind::Canvas => role == Role::Canvas,
        Kind::Progress => role == Role::Progress,
        Kind::Heading(level) => role == Role::Heading && level.is_none_or(|level| node.heading_level() == Some(level)),
        Kind::Text => false,
        Kind::Paragraph => node.tag() == "p",
        Kind::Alert => role == Role::Alert && !node.text_up_to(1).is_empty(),
        Kind::Row => (role == Role::Row || node.tag() == "tr") && !is_header_row(node),
        Kind::Item => role == Role::ListItem || node.tag() == "li",
        Kind::Article => role == Role::Article,
        Kind::Cell => role == Role::Cell,
        Kind::Column => role == Role::HeaderCell && node.parent().is_some_and(is_header_row),
        Kind::Table => role == Role::Table,
        Kind::List => role == Role::List,
        Kind::Form => role == Role::Form || node.tag() == "form",
        Kind::Dialog => node.page().dialogs().any(|dialog| dialog == node),
        Kind::Frame => role == Role::Frame,
        Kind::Section => matches!(role, Role::Region | Role::Group),
        Kind::Navigation => role == Role::Navigation,
        Kind::Header => role == Role::Header,
        Kind::Footer => role == Role::Footer,
        Kind::Sidebar => role == Role::Aside,
        Kind::Main => role == Role::Main,
    }
}

/// Whether a person may call `node`, which has the label that they gave, a `kind`, though its markup does not.
pub fn resembles(node: Node<'_>, kind: Kind) -> bool {
    let role = node.role();
    // A listener high up in the page makes a button of any text, and leaves no trace on it.
    let is_plain = !node.is_control() && !is_region(node) && !is_caption(node);
    match kind {
        Kind::Button => {
            is_pressable(node) || is_plain || role.is_checkable() || matches!(role, Role::File | Role::ComboBox)
        }
        Kind::Link | Kind::MenuItem | Kind::Menu if is_pressable(node) || is_plain => true,
        Kind::Menu => matches!(role, Role::Navigation | Role::Select | Role::ComboBox | Role::ListBox),
        Kind::Field | Kind::TextField | Kind::Box => role.is_field() || matches!(role, Role::ListBox | Role::Group),
        Kind::CheckBox | Kind::Radio => role.is_checkable() || node.pressed().is_some(),
        Kind::Switch => role.is_checkable() || is_pressable(node),
        Kind::Dropdown => node.is_control() || is_plain || matches!(role, Role::ListBox | Role::Group | Role::Menu),
        Kind::Option | Kind::Tab => is_pressable(node) || is_plain || role.is_checkable(),
        Kind::Icon | Kind::Image => role == Role::Image || is_pressable(node),
        Kind::Heading(_) => node.lineage().take(3).chain(node.descendants().take(4)).any(|it| is_a(it, kind)),
        Kind::Text | Kind::Control => !role.is_field() || role.is_checkable(),
        Kind::List => matches!(role, Role::ListBox | Role::Select | Role::ComboBox | Role::Menu) || !node.is_control(),
        _ => kind.is_container() && !matches!(role, Role::Button | Role::MenuItem),
    }
}

/// Whether `node` may be what a role word alone means, on a page whose markup has no element of that `kind`.
pub(crate) fn stands_in_for(node: Node<'_>, kind: Kind) -> bool {
    let is_called = |words| {
        node.is_block() && !node.is_control() && mentions(node, words) && !matches!(node.tag(), "body" | "html")
    };
    match kind {
        Kind::Row | Kind::Item => is_record(node) && !is_header_row(node),
        Kind::Option => matches!(node.role(), Role::MenuItem | Role::TreeItem),
        Kind::Menu => node.role() == Role::Navigation,
        Kind::Navigation => node.role() == Role::Menu || is_called(&["nav"]),
        Kind::Header => is_called(&["header", "masthead"]),
        Kind::Footer => is_called(&["footer"]),
        Kind::Sidebar => is_called(&["sidebar"]),
        _ => false,
    }
}

/// The row, dialog or other container of `kind` that `text` names: the one that holds it, or the only one that it heads.
pub fn container(text: Node<'_>, kind: Kind) -> Option<Node<'_>> {
    let is_container = |node: &Node<'_>| is_a(*node, kind) || (kind.is_record() && is_record(*node));
    let heading = text.lineage().take(4).find(|outer| outer.role() == Role::Heading);
    let headed = heading.filter(|_| !kind.is_record()).and_then(|heading| {
        let section = heading.section().nodes(text.page()).filter(|node| node.is_visible() && is_container(node));
        if kind == Kind::Section { Some(heading) } else { only(section) }
    });
    headed.or_else(|| text.lineage().find(is_container)).filter(|_| kind.is_container())
}

/// Whether it exists to hold other things.
pub fn is_region(node: Node<'_>) -> bool {
    use Role::*;
    node.role().is_landmark()
        || matches!(node.role(), Region | Group | Table | List | ListBox | Menu | TabList | Frame | Article)
}

/// Whether it is a row, a list item or a card. One with very many nodes is a part of the page's layout instead.
pub(crate) fn is_record(node: Node<'_>) -> bool {
    const MAX_NODES: u32 = 400;
    node.is_row() && size(node) <= MAX_NODES
}

/// How many nodes it has.
pub(crate) fn size(node: Node<'_>) -> u32 {
    node.span().end.0 - node.id().0
}

/// Whether it is text that names something else.
pub(crate) fn is_caption(node: Node<'_>) -> bool {
    let names = |outer: Node<'_>| {
        matches!(outer.role(), Role::Heading | Role::Label | Role::HeaderCell)
            || matches!(outer.tag(), "legend" | "caption")
    };
    !node.is_control() && node.lineage().take(4).any(names)
}

pub(crate) fn is_pressable(node: Node<'_>) -> bool {
    node.is_control() && !node.role().is_field()
}

fn is_header_row(row: Node<'_>) -> bool {
    let has = |role| row.children().any(|cell| cell.role() == role);
    let is_in_head = row.parent().is_some_and(|group| group.tag() == "thead");
    is_in_head || (has(Role::HeaderCell) && !has(Role::Cell))
}

/// Whether a control says that it closes what it is in and no more, by its whole label or, as an icon, by its markup.
fn is_close_control(node: Node<'_>) -> bool {
    let name = Folded::new(node.name());
    let is_named = synonyms::pictures("close").chain(["close"]).any(|label| name.is_said_by(label));
    let is_marked = || {
        let declares = ["data-dismiss", "data-bs-dismiss"].iter().any(|name| node.attribute(name).is_some());
        declares || node.attribute("command") == Some("close") || mentions(node, &["close", "dismiss"])
    };
    // The cross on a chip or a row removes that, and leaves the dialog open.
    let is_in_record = || {
        node.ancestors()
            .take_while(|outer| !is_a(*outer, Kind::Dialog))
            .any(|outer| is_a(outer, Kind::Item) || is_a(outer, Kind::Row))
    };
    is_pressable(node) && (is_named || (is_wordless(node) && is_marked())) && !is_in_record()
}
