//! How good a claim a candidate has, whatever its label: whether it is visible, and whether it suits the verb.

use kashsearch_language::action::Purpose;
use kashsearch_page::{Node, Role, Span, Visibility};
use kashsearch_widget as widget;

use crate::role::{is_caption, is_region};

/// Visible beats hidden, a control beats text, an open modal beats the page, and the scope beats the rest. The least
/// is the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tier {
    pub(crate) class: Class,
    is_behind_modal: bool,
    is_out_of_scope: bool,
}

/// Visibility and fitness for the verb together, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    /// It is visible, and what the verb is made for.
    Ideal,
    /// It is visible and will do, as plain text does for a click.
    Usable,
    /// It is what the verb is made for, and hovering or scrolling may reveal it.
    Concealed,
    /// It is visible, and will do only if nothing better is found, as a heading does for a click.
    LastResort,
    Hidden,
}

impl Tier {
    /// None if `node` cannot serve the purpose.
    pub(crate) fn of(node: Node<'_>, purpose: Purpose, scope: Option<Span>) -> Option<Self> {
        let class = match (visibility(node, purpose), fitness(node, purpose)?) {
            (Visibility::Visible, class) => class,
            (Visibility::Concealed, Class::Ideal) => Class::Concealed,
            _ => Class::Hidden,
        };
        Some(Self { class, ..Self::by_place(node, scope) })
    }

    /// The tier that `node` has from where it is alone.
    pub(crate) fn by_place(node: Node<'_>, scope: Option<Span>) -> Self {
        let mut modals = node.page().modals().peekable();
        Self {
            class: Class::Ideal,
            is_behind_modal: modals.peek().is_some() && !modals.any(|modal| modal.contains(node)),
            is_out_of_scope: scope.is_some_and(|scope| !scope.contains(node)),
        }
    }

    /// The tier that it would have under the pointer.
    pub(crate) fn revealed(self) -> Self {
        Self { class: if self.class == Class::Concealed { Class::Ideal } else { self.class }, ..self }
    }
}

/// The class of `node` for `purpose` if it were visible. None if it cannot be meant.
fn fitness(node: Node<'_>, purpose: Purpose) -> Option<Class> {
    use Class::{Ideal, LastResort, Usable};
    let role = node.role();
    let is_button = matches!(role, Role::Button | Role::Clickable | Role::MenuItem | Role::Link);
    let content =
        || (!is_region(node) || role == Role::Article).then(|| if is_caption(node) { LastResort } else { Usable });
    let is_choice = |inner: Node<'_>| inner.role().is_checkable() || inner.role() == Role::Option;
    let holds_choices = || matches!(role, Role::ListBox | Role::Group) && node.descendants().any(is_choice);
    match purpose {
        Purpose::Click | Purpose::Hover | Purpose::Choose | Purpose::Drag if node.is_control() => Some(Ideal),
        Purpose::Click | Purpose::Hover | Purpose::Choose | Purpose::Drag => content(),
        Purpose::Press => node.is_control().then_some(Ideal),
        Purpose::Fill if role.is_field() && !role.is_checkable() => Some(Ideal),
        Purpose::Fill if role == Role::Group && widget::is_compound(node) => Some(Ideal),
        Purpose::Fill if is_button && widget::opens_search(node) => Some(Usable),
        Purpose::Fill if is_button => node.attribute("aria-haspopup").map(|_| LastResort),
        Purpose::Fill => (role.is_checkable() || holds_choices()).then_some(LastResort),
        Purpose::Select if matches!(role, Role::Select | Role::ComboBox) => Some(Ideal),
        // An open list goes by the name of the field that it hangs from.
        Purpose::Select if holds_choices() || matches!(role, Role::Menu | Role::TabList) => Some(Usable),
        Purpose::Select => widget::may_hold_options(node).then_some(LastResort),
        Purpose::Check if node.checked().is_some() || node.pressed().is_some() => Some(Ideal),
        // A box with no name of its own goes by that of its item.
        Purpose::Check if role == Role::TreeItem && widget::own_box(node).is_some_and(Node::has_guessed_name) => {
            Some(Ideal)
        }
        Purpose::Check => (is_button || matches!(role, Role::Option | Role::TreeItem)).then_some(LastResort),
        Purpose::Upload if role == Role::File => Some(Ideal),
        Purpose::Upload if is_button => Some(Usable),
        Purpose::Upload => content().map(|_| LastResort),
        // A link to the reviews is not the reviews.
        Purpose::Scroll | Purpose::Drop | Purpose::Region => {
            let is_part = is_region(node) || is_caption(node) || node.page().dialogs().any(|dialog| dialog == node);
            Some(if is_part { Ideal } else { Usable })
        }
        Purpose::Read => Some(if node.is_control() { Ideal } else { Usable }),
    }
}

/// How visible `node` is for `purpose`. Some elements are worked without being seen.
pub(crate) fn visibility(node: Node<'_>, purpose: Purpose) -> Visibility {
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
        _ if node.shows_on_hover() => Visibility::Concealed,
        _ => node.visibility(),
    }
}

/// Whether it is drawn beyond the page's edge, as a closed drawer is.
pub(crate) fn is_off_page(node: Node<'_>) -> bool {
    let is_outside = !node.rect().is_empty() && !node.rect().intersects(node.page().extent());
    // Hidden selects and file inputs are still worked there.
    node.visibility() == Visibility::Concealed && is_outside && !matches!(node.role(), Role::Select | Role::File)
}
