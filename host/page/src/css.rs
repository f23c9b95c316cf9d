//! Matches CSS selectors against the model.

use std::cell::Cell;
use std::fmt;
use std::num::NonZeroUsize;
use std::ptr::NonNull;

use kashsearch_text::escape::quote;
use scraper::selector::{CssLocalName, CssString, NonTSPseudoClass, Parser, PseudoElement, Simple};
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::matching::{
    ElementSelectorFlags, MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode,
    SelectorCaches, matches_selector_list,
};
use selectors::parser::{ParseRelative, SelectorImpl, SelectorList};
use selectors::{Element, OpaqueElement};

use crate::{Node, Page, Span};

type Namespace = <Simple as SelectorImpl>::NamespaceUrl;

/// How many steps through the tree are taken between two questions whether to give up.
const STRIDE: u32 = 256;

/// Why a selector matched nothing.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum CssError {
    /// It cannot be parsed.
    #[error("{0} is no selector; of pseudo-classes there are only the structural ones, :is, :where, :not and :has")]
    Malformed(String),
    /// Matching was given up.
    #[error("the selector takes too long to match; use a simpler one")]
    TooSlow,
}

/// The elements of `within` that match `selector`. `gives_up` is told now and then how many steps have been taken.
pub fn matching<'a>(
    page: &'a Page,
    within: Span,
    selector: &str,
    gives_up: &dyn Fn(u32) -> bool,
) -> Result<Vec<Node<'a>>, CssError> {
    let list = SelectorList::parse(&Parser, &mut cssparser::Parser::new(selector), ParseRelative::No)
        .map_err(|_| CssError::Malformed(quote(selector, 80)))?;
    let mut caches = SelectorCaches::default();
    let mut context = MatchingContext::new(
        MatchingMode::Normal,
        None,
        &mut caches,
        QuirksMode::NoQuirks,
        NeedsSelectorFlags::No,
        MatchingForInvalidation::No,
    );
    let meter = Meter { gives_up, steps: Cell::new(0), has_given_up: Cell::new(false) };
    let elements = within.nodes(page).filter(|node| !node.is_text()).map_while(|node| meter.step_to(node));
    let found = elements.filter(|element| matches_selector_list(&list, element, &mut context));
    let found = found.map(|element| page.node(element.node.id())).collect();
    if meter.has_given_up.get() { Err(CssError::TooSlow) } else { Ok(found) }
}

/// Nested selectors can take exponential time on a single element, so on giving up every way through the tree ends.
struct Meter<'a> {
    gives_up: &'a dyn Fn(u32) -> bool,
    steps: Cell<u32>,
    has_given_up: Cell<bool>,
}

impl<'a> Meter<'a> {
    fn step_to(&'a self, node: Node<'a>) -> Option<Subject<'a>> {
        let steps = self.steps.replace(self.steps.get().wrapping_add(1));
        if steps.is_multiple_of(STRIDE) && (self.gives_up)(steps) {
            self.has_given_up.set(true);
        }
        (!self.has_given_up.get()).then_some(Subject { node, meter: self })
    }
}

/// An element as the matcher sees it.
#[derive(Clone, Copy)]
struct Subject<'a> {
    node: Node<'a>,
    meter: &'a Meter<'a>,
}

impl fmt::Debug for Subject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.node.fmt(f)
    }
}

impl<'a> Subject<'a> {
    /// The first element among `start` and the nodes that `next` leads to.
    fn first_element(&self, start: Option<Node<'a>>, next: fn(Node<'a>) -> Option<Node<'a>>) -> Option<Self> {
        self.meter.step_to(std::iter::successors(start, |node| next(*node)).find(|node| !node.is_text())?)
    }
}

impl Element for Subject<'_> {
    type Impl = Simple;

    fn opaque(&self) -> OpaqueElement {
        let identity = NonZeroUsize::MIN.saturating_add(self.node.id().index());
        OpaqueElement::from_non_null_ptr(NonNull::without_provenance(identity))
    }

    fn parent_element(&self) -> Option<Self> {
        self.meter.step_to(self.node.parent()?)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.first_element(self.node.previous_sibling(), Node::previous_sibling)
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.first_element(self.node.next_sibling(), Node::next_sibling)
    }

    fn first_element_child(&self) -> Option<Self> {
        self.first_element(self.node.children().next(), Node::next_sibling)
    }

    fn has_local_name(&self, name: &CssLocalName) -> bool {
        self.node.tag() == &*name.0
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.node.tag() == other.node.tag()
    }

    fn attr_matches(
        &self,
        _: &NamespaceConstraint<&Namespace>,
        name: &CssLocalName,
        operation: &AttrSelectorOperation<&CssString>,
    ) -> bool {
        self.node.attributes().any(|(key, value)| key.eq_ignore_ascii_case(&name.0) && operation.eval_str(value))
    }

    fn has_id(&self, id: &CssLocalName, _: CaseSensitivity) -> bool {
        self.node.attribute("id") == Some(&id.0)
    }

    fn has_class(&self, name: &CssLocalName, _: CaseSensitivity) -> bool {
        self.node.attribute("class").is_some_and(|list| list.split_ascii_whitespace().any(|class| class == &*name.0))
    }

    fn is_empty(&self) -> bool {
        self.node.children().next().is_none()
    }

    fn is_root(&self) -> bool {
        self.node.parent().is_none()
    }

    // The model is one flat HTML tree, without namespaces, shadow boundaries or pseudo-elements.

    fn is_html_element_in_html_document(&self) -> bool {
        true
    }

    fn has_namespace(&self, _: &Namespace) -> bool {
        true
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn match_non_ts_pseudo_class(&self, class: &NonTSPseudoClass, _: &mut MatchingContext<'_, Simple>) -> bool {
        match *class {}
    }

    fn match_pseudo_element(&self, element: &PseudoElement, _: &mut MatchingContext<'_, Simple>) -> bool {
        match *element {}
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn is_link(&self) -> bool {
        false
    }

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _: &CssLocalName) -> bool {
        false
    }

    fn imported_part(&self, _: &CssLocalName) -> Option<CssLocalName> {
        None
    }

    fn is_part(&self, _: &CssLocalName) -> bool {
        false
    }

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}
