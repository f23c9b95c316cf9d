//! How good a claim a candidate has, whatever its label.

use kashsearch_page::{Node, Span, Visibility};

use super::fit::{self, Fitness};
use crate::intent::Purpose;

/// Visible beats hidden, a control beats text, an open modal beats the page, the scope beats the rest. The least is
/// the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Standing {
    pub(super) class: Class,
    is_behind_modal: bool,
    is_out_of_scope: bool,
}

/// Visibility and fitness together, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    Proper,
    Passable,
    /// Proper, and hovering or scrolling may reveal it.
    Concealed,
    Makeshift,
    /// Concealed and not proper.
    Faint,
    Hidden,
}

impl Standing {
    /// None if `node` cannot serve the purpose.
    pub(super) fn of(node: Node<'_>, purpose: Purpose, scope: Option<Span>) -> Option<Self> {
        let class = match (fit::visibility(node, purpose), fit::fitness(node, purpose)?) {
            (Visibility::Visible, Fitness::Proper) => Class::Proper,
            (Visibility::Visible, Fitness::Passable) => Class::Passable,
            (Visibility::Visible, Fitness::Makeshift) => Class::Makeshift,
            (Visibility::Concealed, Fitness::Proper) => Class::Concealed,
            (Visibility::Concealed, _) => Class::Faint,
            (Visibility::Hidden, _) => Class::Hidden,
        };
        Some(Self { class, ..Self::by_place(node, scope) })
    }

    /// The standing that `node` has from where it is alone.
    pub(super) fn by_place(node: Node<'_>, scope: Option<Span>) -> Self {
        let mut modals = node.page().modals().peekable();
        Self {
            class: Class::Proper,
            is_behind_modal: modals.peek().is_some() && !modals.any(|modal| modal.contains(node)),
            is_out_of_scope: scope.is_some_and(|scope| !scope.contains(node)),
        }
    }

    /// The standing that it would have under the pointer.
    pub(super) fn revealed(self) -> Self {
        Self { class: if self.class == Class::Concealed { Class::Proper } else { self.class }, ..self }
    }
}
