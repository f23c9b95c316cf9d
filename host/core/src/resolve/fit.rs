//! Which elements suit a verb.

use kashsearch_page::{Node, Role, Visibility};

use crate::intent::Purpose;
use crate::widget;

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
    let is_pressable = node.is_control() || (!node.is_text() && node.control().is_some_and(|it| it.contains(node)));
    let content = || {
        (matches!(role, Role::Text | Role::Generic | Role::Image | Role::Media) || is_content(node))
            .then(|| if is_caption(node) { Makeshift } else { Passable })
    };
    match purpose {
        Purpose::Click | Purpose::Hover | Purpose::Choose | Purpose::Drag if is_pressable => Some(Proper),
        Purpose::Click | Purpose::Hover | Purpose::Choose | Purpose::Drag => content(),
        Purpose::Press => node.is_control().then_some(Proper),
        Purpose::Fill if role.is_field() && !role.is_checkable() => Some(Proper),
        Purpose::Fill if role == Role::Group && widget::is_compound(node) => Some(Proper),
        Purpose::Fill if opens_something && widget::opens_search(node) => Some(Passable),
        Purpose::Fill if opens_something => node.attribute("aria-haspopup").map(|_| Makeshift),
        Purpose::Fill => (role.is_checkable() || role == Role::ListBox || is_choice_group()).then_some(Makeshift),
        Purpose::Select if matches!(role, Role::Select | Role::ComboBox) => Some(Proper),
        // An open list goes by the name of the field that it hangs from.
        Purpose::Select if role == Role::ListBox || is_choice_group() => Some(Passable),
        Purpose::Select => (opens_something
            || matches!(role, Role::TextBox | Role::Menu | Role::TabList | Role::Group))
        .then_some(Makeshift),
        Purpose::Check if node.checked().is_some() || node.pressed().is_some() => Some(Proper),
        // A box with no name of its own goes by that of its item.
        Purpose::Check if role == Role::TreeItem && widget::own_box(node).is_some_and(Node::has_guessed_name) => {
            Some(Proper)
        }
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
pub(super) fn is_caption(node: Node<'_>) -> bool {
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

/// Whether it is drawn beyond the page's edge, as a closed drawer is. Hidden selects and file inputs are still worked there.
pub(super) fn is_parked(node: Node<'_>) -> bool {
    let is_outside = !node.rect().is_empty() && !node.rect().intersects(node.page().extent());
    node.visibility() == Visibility::Concealed && is_outside && !matches!(node.role(), Role::Select | Role::File)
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
