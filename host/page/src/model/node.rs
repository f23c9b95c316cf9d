//! A handle on one node: what it is, where it is, and the way to its relatives.

use std::fmt;

use super::{Entry, Marks, NodeId, Page, Role, Span, Visibility};
use crate::dom::{Child, Element, Flags, Key};
use crate::geometry::Rect;

/// An element or a run of text in a [`Page`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    page: &'a Page,
    id: NodeId,
}

impl<'a> Node<'a> {
    pub(super) fn new(page: &'a Page, id: NodeId) -> Self {
        Self { page, id }
    }

    pub(super) fn entry(self) -> &'a Entry {
        &self.page.entries[self.id.index()]
    }

    /// The page that holds it.
    pub fn page(self) -> &'a Page {
        self.page
    }

    /// Its place in this page.
    pub fn id(self) -> NodeId {
        self.id
    }

    /// Its identity across captures.
    pub fn key(self) -> Key {
        self.entry().key
    }

    /// What it is.
    pub fn role(self) -> Role {
        self.entry().role
    }

    /// What it is called: its accessible name or, for a control without one, a guess. Empty for most plain elements.
    pub fn name(self) -> &'a str {
        &self.entry().name
    }

    /// Its name as a reply gives it, with `~~` around what is struck through.
    pub fn marked_name(self) -> &'a str {
        self.page.marked_names.get(&self.id).map_or(self.name(), |name| name)
    }

    /// Whether its name is a guess from the text beside it, its icon or its attributes.
    pub fn has_guessed_name(self) -> bool {
        self.entry().marks.contains(Marks::GUESSED_NAME)
    }

    /// Its box, in the coordinates of the top document.
    pub fn rect(self) -> Rect {
        self.entry().rect
    }

    /// Whether a person can see it.
    pub fn visibility(self) -> Visibility {
        self.entry().visibility
    }

    /// Whether it is drawn, on screen or not.
    pub fn is_visible(self) -> bool {
        self.visibility() == Visibility::Visible
    }

    /// Whether some of it is on screen now.
    pub fn is_on_screen(self) -> bool {
        self.entry().marks.contains(Marks::ON_SCREEN)
    }

    /// Whether it stays put when the page scrolls.
    pub fn is_pinned(self) -> bool {
        self.entry().marks.contains(Marks::PINNED)
    }

    /// Whether it keeps changing by itself, as a clock does.
    pub fn is_churning(self) -> bool {
        self.entry().marks.contains(Marks::CHURNING)
    }

    /// Whether it is one of several records of the same shape: a row, a list item or a card.
    pub fn is_row(self) -> bool {
        self.entry().marks.contains(Marks::ROW)
    }

    /// Whether it is a text node.
    pub fn is_text(self) -> bool {
        self.role() == Role::Text
    }

    /// Whether it is a text node of white space alone.
    pub fn is_blank(self) -> bool {
        self.raw_text().is_some_and(|text| text.trim().is_empty())
    }

    /// Whether a person can act on it.
    pub fn is_control(self) -> bool {
        self.role().is_control()
    }

    /// Whether it starts a new line. A line break and a table cell do.
    pub fn is_block(self) -> bool {
        (self.flags().contains(Flags::BLOCK) && !self.is_in_formula()) || self.tag() == "br"
    }

    /// The raw element; none for text.
    pub fn element(self) -> Option<&'a Element> {
        (!self.is_text()).then(|| &*self.entry().element)
    }

    /// Its tag in lower case; empty for text.
    pub fn tag(self) -> &'a str {
        self.element().map_or("", |element| &element.tag)
    }

    /// Its style and state; empty for text.
    pub fn flags(self) -> Flags {
        self.element().map_or(Flags::empty(), |element| element.flags)
    }

    /// The value of an attribute.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.element()?.attribute(name)
    }

    /// Its attributes, less a password that a framework has mirrored into its field's `value`.
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let pairs = self.element().into_iter().flat_map(Element::attribute_pairs);
        pairs.filter(move |(name, _)| !(*name == "value" && self.is_password()))
    }

    /// The language tag of its text, from the nearest `lang` in its document; empty if there is none.
    pub fn language(self) -> &'a str {
        let mut within = self.lineage().take_while(|outer| outer.key().document == self.key().document);
        within.find_map(|outer| outer.attribute("lang").or(outer.attribute("xml:lang"))).unwrap_or_default()
    }

    /// The font size in pixels of a text node, or of an element's own text; otherwise zero.
    pub fn font_size(self) -> u16 {
        self.entry().element.font_size
    }

    /// A text node's characters. Runs of white space are single spaces, unless the text is preformatted.
    pub fn raw_text(self) -> Option<&'a str> {
        let entry = self.entry();
        match entry.element.children.get(entry.child as usize).filter(|_| self.is_text())? {
            Child::Text(text) | Child::PlacedText(text, _) | Child::Generated { generated: text } => Some(text),
            Child::Element(_) => None,
        }
    }

    /// Its parent. That of a frame's document element is the frame.
    pub fn parent(self) -> Option<Self> {
        self.entry().parent.map(|id| self.page.node(id))
    }

    /// Its parent, and so on up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// Itself, then its ancestors.
    pub fn lineage(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// Its children, text too.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(self.descendants().next(), |child| child.next_sibling())
    }

    /// The node after it under the same parent.
    pub fn next_sibling(self) -> Option<Self> {
        self.page.get(self.entry().end).filter(|next| next.entry().parent == self.entry().parent)
    }

    /// The node before it under the same parent.
    pub fn previous_sibling(self) -> Option<Self> {
        let before = self.page.node(NodeId(self.id.0.checked_sub(1)?));
        let parent = self.entry().parent;
        before.lineage().take_while(|node| Some(node.id) != parent).last()
    }

    /// Itself and all in it.
    pub fn span(self) -> Span {
        Span { start: self.id, end: self.entry().end }
    }

    /// Itself and all in it, in document order.
    pub fn subtree(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.span().nodes(self.page)
    }

    /// All in it, in document order.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        Span { start: NodeId(self.id.0 + 1), end: self.entry().end }.nodes(self.page)
    }

    /// Whether `other` is this node or lies within it.
    pub fn contains(self, other: Self) -> bool {
        self.span().contains(other)
    }

    /// The control that it is, lies in, or is the label of.
    pub fn control(self) -> Option<Self> {
        self.entry().control.map(|id| self.page.node(id))
    }

    /// What a pointer aims at to reach it: itself, or the visible label of a hidden box or radio.
    pub fn pointer_target(self) -> Self {
        self.entry().proxy.map_or(self, |id| self.page.node(id))
    }

    /// The elements whose ids an attribute such as `aria-controls` lists.
    pub fn related(self, attribute: &str) -> impl Iterator<Item = Self> + use<'a> {
        let (document, scope) = (self.key().document, self.entry().element.scope);
        let ids = self.attribute(attribute).unwrap_or_default().split_whitespace();
        ids.filter_map(move |id| self.page.html_ids.get(&(document, scope, id.into())))
            .map(move |id| self.page.node(*id))
    }

    /// The nearest landmark that it is or lies in.
    pub fn landmark(self) -> Option<Self> {
        self.lineage().find(|node| node.role().is_landmark())
    }

    /// The nearest row, list item or card that it is or lies in.
    pub fn row(self) -> Option<Self> {
        self.lineage().find(|node| node.is_row())
    }

    /// Whether it only parts its neighbours: white space, a rule or an empty box.
    pub fn is_filler(self) -> bool {
        let is_empty_box = !self.is_text() && self.role() == Role::Generic && self.children().all(Self::is_blank);
        self.is_blank() || is_empty_box || self.tag() == "hr"
    }

    /// A heading's level, from 1.
    pub fn heading_level(self) -> Option<u8> {
        let from_tag = || self.tag().strip_prefix('h')?.parse().ok();
        let declared = || self.attribute("aria-level")?.parse().ok();
        (self.role() == Role::Heading).then(|| declared().or_else(from_tag).unwrap_or(2))
    }

    /// The heading of the innermost section that it lies in.
    pub fn section_heading(self) -> Option<Self> {
        let before = self.page.headings.partition_point(|id| *id <= self.id);
        let mut candidates = self.page.headings[..before].iter().rev().take(64).map(|id| self.page.node(*id));
        candidates.find(|heading| heading.section().contains(self))
    }

    /// A heading's whole section: up to the next heading of its rank, or the end of the part that holds it.
    /// For any other node, its own span.
    pub fn section(self) -> Span {
        let Some(level) = self.heading_level() else { return self.span() };
        let after = self.page.headings.partition_point(|id| *id <= self.id);
        let mut later = self.page.headings[after..].iter().map(|id| self.page.node(*id));
        let rival = later.find(|heading| heading.heading_level() <= Some(level));
        let encloses = |node: &Self| {
            let is_part = node.role().is_landmark() || node.is_row();
            let is_part = is_part || matches!(node.role(), Role::Article | Role::Region | Role::Group | Role::Frame);
            is_part && node.span().end > self.span().end
        };
        let part = self.ancestors().find(encloses).unwrap_or(self.page.root());
        // The rival's wrappers belong to its section, and so does whatever precedes it within them.
        let rival_start = rival.and_then(|rival| rival.lineage().take_while(|node| !node.contains(self)).last());
        Span { start: self.id, end: rival_start.map_or(part.span().end, |node| node.id.min(part.span().end)) }
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.page, other.page)
    }
}

impl Eq for Node<'_> {}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?} #{}", self.role().as_str(), self.raw_text().unwrap_or(self.name()), self.id.0)
    }
}
