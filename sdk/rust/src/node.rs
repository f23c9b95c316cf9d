//! A handle on one node: what it is, where it is, and the way to its relatives.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::column::Column;
use crate::glue::host::model;
use crate::{Fault, Page};

/// A box in CSS pixels, from the corner of the top document.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rect {
    /// The left edge.
    pub x: f64,
    /// The top edge.
    pub y: f64,
    /// Never negative.
    pub width: f64,
    /// Never negative.
    pub height: f64,
}

impl Rect {
    /// The right edge.
    pub fn right(self) -> f64 {
        self.x + self.width
    }

    /// The bottom edge.
    pub fn bottom(self) -> f64 {
        self.y + self.height
    }
}

impl From<model::Rect> for Rect {
    fn from(model::Rect { x, y, width, height }: model::Rect) -> Self {
        Self { x, y, width, height }
    }
}

/// The facts that are cheap for the host and that a walk over the page asks for again and again.
#[derive(Default)]
pub(crate) struct Columns {
    tag: Column<Option<String>>,
    role: Column<Option<String>>,
    data: Column<Option<String>>,
    line: Column<Option<String>>,
    attributes: Column<Vec<(String, String)>>,
    parent: Column<Option<u32>>,
    last: Column<Option<u32>>,
    rect: Column<model::Rect>,
    font_size: Column<Option<f64>>,
    visible: Column<bool>,
    rendered: Column<bool>,
    block: Column<bool>,
    bold: Column<bool>,
    struck: Column<bool>,
}

/// An element or a run of text. Nodes compare by their place in document order.
///
/// Tags, roles, attributes, text nodes, boxes, visibility, type styles and the tree are fetched in batches and kept,
/// so walking the whole page is cheap. Every other method is one call to the host.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    page: &'a Page,
    id: u32,
}

impl<'a> Node<'a> {
    pub(crate) fn new(page: &'a Page, id: u32) -> Self {
        Self { page, id }
    }

    /// Its place in document order, from 0. It means nothing beyond this call.
    pub fn id(self) -> u32 {
        self.id
    }

    /// The page that holds it.
    pub fn page(self) -> &'a Page {
        self.page
    }

    /// Its tag in lower case; empty for text.
    pub fn tag(self) -> &'a str {
        self.kept(&self.page.columns.tag, |host, ids| host.read(ids, "tag")).as_deref().unwrap_or_default()
    }

    /// Its ARIA role where there is one, `generic` for a plain element, `text` for text.
    pub fn role(self) -> &'a str {
        self.kept(&self.page.columns.role, |host, ids| host.read(ids, "role")).as_deref().unwrap_or_default()
    }

    /// A text node's characters; none for an element.
    pub fn data(self) -> Option<&'a str> {
        self.kept(&self.page.columns.data, |host, ids| host.read(ids, "data")).as_deref()
    }

    /// For the first visible text of a line, the text up to the next block or `<br>`, marked as in replies.
    pub fn line(self) -> Option<&'a str> {
        self.kept(&self.page.columns.line, |host, ids| host.read(ids, "line")).as_deref()
    }

    /// Every attribute but `style`, as name and value.
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> + Clone {
        let pairs = self.kept(&self.page.columns.attributes, model::Page::attributes);
        pairs.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The value of an attribute.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.attributes().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    /// Its accessible name or, for a control without one, a guess. Empty for most plain elements.
    pub fn name(self) -> String {
        self.field("name").unwrap_or_default()
    }

    /// All the text that a person can see in it, on one line.
    pub fn text(self) -> String {
        self.field("text").unwrap_or_default()
    }

    /// All the text in it, hidden or not, on one line.
    pub fn all_text(self) -> String {
        self.field("all-text").unwrap_or_default()
    }

    /// What a field holds now. Never a password.
    pub fn value(self) -> Option<String> {
        self.field("value")
    }

    /// A link's or an image's absolute address.
    pub fn url(self) -> Option<String> {
        self.field("url")
    }

    /// The source of a script that holds JSON.
    pub fn json(self) -> Option<String> {
        self.field("json")
    }

    /// Its markup, without styles, the code of scripts and the documents of frames.
    pub fn html(self) -> String {
        self.field("html").unwrap_or_default()
    }

    /// Its markup, without what a person cannot see.
    pub fn visible_html(self) -> String {
        self.field("visible-html").unwrap_or_default()
    }

    /// Its box. It means nothing unless the node is rendered.
    pub fn rect(self) -> Rect {
        (*self.kept(&self.page.columns.rect, model::Page::boxes)).into()
    }

    /// The size of text, or of an element's own text, in CSS pixels.
    pub fn font_size(self) -> Option<f64> {
        *self.kept(&self.page.columns.font_size, |host, ids| host.measure(ids, "font-size"))
    }

    /// A heading's level, from 1.
    pub fn heading_level(self) -> Option<u8> {
        granted(self.page.host.measure(&[self.id], "heading-level"))[0].map(|level| level as u8)
    }

    /// Whether it is a text node.
    pub fn is_text(self) -> bool {
        self.tag().is_empty()
    }

    /// Whether it is drawn, on screen or not.
    pub fn is_visible(self) -> bool {
        self.kept_state(&self.page.columns.visible, "visible")
    }

    /// Whether it is laid out, though perhaps transparent, clipped away or off the page.
    pub fn is_rendered(self) -> bool {
        self.kept_state(&self.page.columns.rendered, "rendered")
    }

    /// Whether it starts a new line.
    pub fn is_block(self) -> bool {
        self.kept_state(&self.page.columns.block, "block")
    }

    /// Whether text, or an element's own text, is bold.
    pub fn is_bold(self) -> bool {
        self.kept_state(&self.page.columns.bold, "bold")
    }

    /// Whether text, or an element's own text, is struck through.
    pub fn is_struck(self) -> bool {
        self.kept_state(&self.page.columns.struck, "struck")
    }

    /// Whether it is in any other state that `wit/model.wit` lists, such as `checked`, `pinned` or `control`.
    pub fn is(self, state: &str) -> Result<bool, Fault> {
        Ok(self.page.host.test(&[self.id], state)?[0])
    }

    /// Its parent. That of a frame's document element is the frame.
    pub fn parent(self) -> Option<Self> {
        self.page.node((*self.kept(&self.page.columns.parent, |host, ids| host.follow(ids, "parent")))?)
    }

    /// Its parent, and so on up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// Its children, text too.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(self.descendants().next(), |child| child.next_sibling())
    }

    /// All in it, in document order.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        self.page.range(self.id + 1..self.end())
    }

    /// The node after it under the same parent.
    pub fn next_sibling(self) -> Option<Self> {
        self.page.node(self.end()).filter(|next| next.parent() == self.parent())
    }

    /// The node before it under the same parent.
    pub fn previous_sibling(self) -> Option<Self> {
        self.relative("previous-sibling")
    }

    /// Whether `other` is this node or lies within it.
    pub fn contains(self, other: Self) -> bool {
        (self.id..self.end()).contains(&other.id)
    }

    /// The control that it is, lies in or labels.
    pub fn control(self) -> Option<Self> {
        self.relative("control")
    }

    /// The nearest table row, list item or card that it is or lies in.
    pub fn row(self) -> Option<Self> {
        self.relative("row")
    }

    /// The nearest landmark that it is or lies in.
    pub fn landmark(self) -> Option<Self> {
        self.relative("landmark")
    }

    /// The nearest frame element that it lies in; none in the top document.
    pub fn frame(self) -> Option<Self> {
        self.relative("frame")
    }

    /// The heading of the innermost section that it lies in.
    pub fn heading(self) -> Option<Self> {
        self.relative("heading")
    }

    /// The elements within it that match a CSS selector list, in document order.
    pub fn select(self, selector: &str) -> Result<Vec<Self>, Fault> {
        self.page.select_in(self.id + 1..self.end(), selector)
    }

    /// Whether it matches a CSS selector list.
    pub fn matches(self, selector: &str) -> Result<bool, Fault> {
        Ok(!self.page.select_in(self.id..self.id + 1, selector)?.is_empty())
    }

    /// One past the id of the last node within it.
    pub(crate) fn end(self) -> u32 {
        self.kept(&self.page.columns.last, |host, ids| host.follow(ids, "last")).unwrap_or(self.id) + 1
    }

    fn field(self, name: &str) -> Option<String> {
        granted(self.page.host.read(&[self.id], name)).pop()?
    }

    fn relative(self, relation: &str) -> Option<Self> {
        self.page.node(granted(self.page.host.follow(&[self.id], relation))[0]?)
    }

    fn kept_state(self, column: &'a Column<bool>, state: &str) -> bool {
        *self.kept(column, |host, ids| host.test(ids, state))
    }

    fn kept<T>(self, column: &'a Column<T>, fetch: impl FnOnce(&model::Page, &[u32]) -> Answer<T>) -> &'a T {
        column.get(self.id, self.page.count, |ids| granted(fetch(&self.page.host, ids)))
    }
}

type Answer<T> = Result<Vec<T>, model::Fault>;

/// The nodes exist and the names are known, so only a limit can be in the way, and that ends the call.
fn granted<T>(answer: Answer<T>) -> Vec<T> {
    answer.unwrap_or_else(|fault| panic!("{}", fault.message))
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Node<'_> {}

impl PartialOrd for Node<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Node<'_> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.id.cmp(&other.id)
    }
}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.data() {
            Some(data) => write!(f, "{data:?} #{}", self.id),
            None => write!(f, "<{}> #{}", self.tag(), self.id),
        }
    }
}
