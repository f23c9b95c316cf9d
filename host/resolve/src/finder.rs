//! Finds all that a target names, for conditions and questions, which take no synonym, part or typo.

use kashsearch_language::action::Purpose;
use kashsearch_language::target::{Kind, Selector, Target};
use kashsearch_page::refs::{Refs, StaleRef};
use kashsearch_page::{Node, Page, Role};

use crate::builtin::id;
use crate::error::ResolveError;
use crate::pipeline::has_role;
use crate::resolver::Proposals;
use crate::search::Search;
use crate::stage::{Builtin, Placement};
use crate::{css, role};

/// Looks targets up on one page.
pub struct Finder<'a, 'r> {
    search: Search<'a>,
    proposals: &'r Proposals,
    /// The agent's refs, for looking one up and for naming what was found.
    pub refs: &'r mut Refs,
}

impl<'a, 'r> Finder<'a, 'r> {
    /// A finder that also takes what the stages of plugins have proposed for `page`.
    pub fn new(page: &'a Page, refs: &'r mut Refs, proposals: &'r Proposals) -> Self {
        Self { search: Search::new(page, Purpose::Read, None), proposals, refs }
    }

    /// The page.
    pub fn page(&self) -> &'a Page {
        self.search.page
    }

    /// The element of a target that is a ref. For any other target, the refs in its qualifiers are looked up.
    pub fn by_ref(&mut self, target: &Target) -> Result<Option<Node<'a>>, StaleRef> {
        id::find(self.search.page, self.refs, target)
            .map_or_else(|| self.search.bind(target, self.refs).map(|()| None), |node| node.map(Some))
    }

    /// The shown controls, groups and elements of a named role that `target` names. Those of an open modal hide the rest.
    pub fn elements(&mut self, target: &Target) -> Result<Vec<Node<'a>>, ResolveError> {
        if let Some(node) = self.by_ref(target)? {
            return Ok(vec![node]);
        }
        if let Some(nodes) = css::select(self.page(), target) {
            return Ok(nodes?.into_iter().filter(|node| node.is_shown()).collect());
        }
        let is_early = |placement| {
            matches!(placement, Placement::Before(Builtin::Id | Builtin::Exact) | Placement::After(Builtin::Id))
        };
        let mut nodes = self.proposed_by(target, is_early);
        for selector in target.selectors() {
            if nodes.is_empty() {
                nodes = self.named(&selector);
            }
        }
        if nodes.is_empty() {
            nodes = self.proposed(target);
        }
        let is_in_modal = |node: &Node<'_>| node.page().modals().any(|modal| modal.contains(*node));
        if nodes.iter().any(is_in_modal) {
            nodes.retain(is_in_modal);
        }
        Ok(nodes)
    }

    /// The shown elements that the stages of plugins take `target` to name.
    pub fn proposed(&mut self, target: &Target) -> Vec<Node<'a>> {
        self.proposed_by(target, |_| true)
    }

    /// The shown elements that are of `kind` by their markup.
    pub fn of_kind(&self, kind: Kind) -> Vec<Node<'a>> {
        self.page().nodes().filter(|node| role::is_a(*node, kind) && node.is_shown()).collect()
    }

    /// Those of `nodes`, which are in document order, that meet the ordinal, the place and the relations of `selector`.
    pub fn qualified(&mut self, nodes: Vec<Node<'a>>, selector: &Selector) -> Vec<Node<'a>> {
        if selector.is_qualified() { Search::placed(self.search.related(nodes, selector), selector) } else { nodes }
    }

    /// Whether all that the relations of `selector` point to is on the page.
    pub fn has_anchors(&mut self, selector: &Selector) -> bool {
        self.search.has_anchors(selector)
    }

    fn named(&mut self, selector: &Selector) -> Vec<Node<'a>> {
        let mut nodes = match selector.kind.filter(|_| selector.label.is_empty()) {
            Some(kind) => self.of_kind(kind),
            None => {
                let matches = self.search.labels().exact(&selector.label).into_iter();
                let fitting =
                    matches.filter_map(|it| self.search.with_role(it, selector)).filter(|(_, has_role)| *has_role);
                let has_state = |node: &Node<'_>| {
                    node.is_control() || matches!(node.role(), Role::Group | Role::ListBox | Role::Progress)
                };
                let nodes =
                    fitting.map(|(it, _)| it.element()).filter(|node| selector.kind.is_some() || has_state(node));
                nodes.filter(|node| node.is_shown()).collect()
            }
        };
        nodes.sort_by_key(|node| node.id());
        nodes.dedup();
        self.qualified(nodes, selector)
    }

    fn proposed_by(&mut self, target: &Target, is_asked: fn(Placement) -> bool) -> Vec<Node<'a>> {
        let (page, proposals, selector) = (self.page(), self.proposals, target.barest());
        let answers = proposals.sure.iter().filter(|(asked, placement, _)| asked == target && is_asked(*placement));
        let mut found = answers.map(|(.., ids)| {
            let mut nodes: Vec<_> =
                ids.iter().map(|id| page.node(*id)).filter(|it| it.is_shown() && has_role(*it, &selector)).collect();
            nodes.sort_by_key(|node| node.id());
            nodes.dedup();
            self.qualified(nodes, &selector)
        });
        found.find(|nodes| !nodes.is_empty()).unwrap_or_default()
    }
}
