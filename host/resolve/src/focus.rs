//! The parts of a page that an agent is working in, which win a tie against the rest.

use std::sync::Arc;

use kashsearch_language::action::Purpose;
use kashsearch_page::dom::Key;
use kashsearch_page::markup::floats;
use kashsearch_page::{Node, Page, Role, Span};

/// Where an agent is working.
#[derive(Debug, Clone, Copy, Default)]
pub struct Focus<'a> {
    /// The region that it has put in scope.
    pub scope: Option<Span>,
    /// Its last step, if that had a target.
    pub last_step: Option<&'a LastStep>,
}

/// A step that has run.
#[derive(Debug, Clone)]
pub struct LastStep {
    /// The page before it.
    pub before: Arc<Page>,
    /// The element that it acted on.
    pub target: Key,
    /// What that element was wanted for.
    pub purpose: Purpose,
}

impl LastStep {
    /// Whether `node` is in the menu that the step opened, or in the form that it filled.
    pub(crate) fn leads_to(&self, node: Node<'_>) -> bool {
        let Some(target) = node.page().find(self.target) else { return false };
        if target.role().is_field() && self.purpose != Purpose::Hover && !self.has_opened(target, node) {
            let form = target.ancestors().find(|outer| outer.tag() == "form" || outer.role() == Role::Form);
            return form.is_some_and(|form| form.contains(node));
        }
        self.has_opened(target, node)
    }

    /// A row that the step added is new too, but it is no menu.
    fn has_opened(&self, opener: Node<'_>, node: Node<'_>) -> bool {
        let is_new = |node: &Node<'_>| self.before.find(node.key()).is_none_or(|old| !old.is_visible());
        let mut appeared = node.lineage().take_while(is_new).peekable();
        let is_menu = |outer: Node<'_>| matches!(outer.role(), Role::Menu | Role::ListBox) || floats(outer);
        let is_opener = opener.expanded() == Some(true) || self.purpose == Purpose::Hover;
        appeared.peek().is_some() && (is_opener || appeared.any(is_menu))
    }
}
