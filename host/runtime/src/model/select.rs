//! Matches CSS selectors against the model.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::ptr::NonNull;
use std::time::Instant;

use kashsearch_page::{Node, Page, Span};
use kashsearch_text::clip;
use scraper::selector::{CssLocalName, CssString, NonTSPseudoClass, Parser, PseudoElement, Simple};
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::matching::{
    ElementSelectorFlags, MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode,
    SelectorCaches, matches_selector_list,
};
use selectors::parser::{ParseRelative, SelectorImpl, SelectorList};
use selectors::{Element, OpaqueElement};

use super::{Answers, Fault, facts};

type Namespace = <Simple as SelectorImpl>::NamespaceUrl;

/// How many steps through the tree are taken between looks at the clock.
const STRIDE: u32 = 256;

/// The ids of the elements of `within` that match `selector`.
pub(super) fn matching(page: &Page, within: Span, selector: &str, deadline: Instant) -> Answers<u32> {
    let list =
        SelectorList::parse(&Parser, &mut cssparser::Parser::new(selector), ParseRelative::No).map_err(|_| {
            let known = "of pseudo-classes there are only the structural ones, :is, :where, :not and :has";
            Fault::new("bad-selector", format!("{:?} is no selector; {known}", clip(selector, 80)))
        })?;
    let mut caches = SelectorCaches::default();
    let mut context = MatchingContext::new(
        MatchingMode::Normal,
        None,
        &mut caches,
        QuirksMode::NoQuirks,
        NeedsSelectorFlags::No,
        MatchingForInvalidation::No,
    );
    let clock = Clock { deadline, steps: Cell::new(0), is_late: Cell::new(false) };
    let elements = within.nodes(page).filter(|node| !node.is_text()).map_while(|node| clock.step_to(node));
    let found = elements.filter(|element| matches_selector_list(&list, element, &mut context));
    let found = found.map(|element| element.node.id().0).collect();
    if clock.is_late.get() { Err(Fault::out_of_time()) } else { Ok(found) }
}

/// Nested selectors can take exponential time on a single element, so at the deadline every way through the tree ends.
#[derive(Debug)]
struct Clock {
    deadline: Instant,
    steps: Cell<u32>,
    is_late: Cell<bool>,
}

impl Clock {
    fn step_to<'a>(&'a self, node: Node<'a>) -> Option<Subject<'a>> {
        if self.steps.replace(self.steps.get().wrapping_add(1)).is_multiple_of(STRIDE) {
            self.is_late.set(Instant::now() >= self.deadline);
        }
        (!self.is_late.get()).then_some(Subject { node, clock: self })
    }
}

/// An element as the matcher sees it.
#[derive(Debug, Clone, Copy)]
struct Subject<'a> {
    node: Node<'a>,
    clock: &'a Clock,
}

impl<'a> Subject<'a> {
    /// The first element among `start` and the nodes that `next` leads to.
    fn first_element(&self, start: Option<Node<'a>>, next: fn(Node<'a>) -> Option<Node<'a>>) -> Option<Self> {
        self.clock.step_to(std::iter::successors(start, |node| next(*node)).find(|node| !node.is_text())?)
    }
}

impl Element for Subject<'_> {
    type Impl = Simple;

    fn opaque(&self) -> OpaqueElement {
        let identity = NonZeroUsize::MIN.saturating_add(self.node.id().index());
        OpaqueElement::from_non_null_ptr(NonNull::without_provenance(identity))
    }

    fn parent_element(&self) -> Option<Self> {
        self.clock.step_to(self.node.parent()?)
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
        facts::attribute(self.node, &name.0).is_some_and(|value| operation.eval_str(value))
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
