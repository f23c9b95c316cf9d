//! The semantic model: one flat arena per tab, with frames and shadow roots stitched in.
//!
//! Nodes are stored in document order, so a subtree is a range and every walk is a loop. A page never changes;
//! each capture that finds something new builds another.

mod build;
mod captions;
mod classes;
mod diagram;
mod drawn;
pub mod editor;
pub mod face;
mod faces;
mod hints;
mod link;
pub mod markup;
mod names;
mod node;
mod omission;
pub mod outline;
mod plain;
mod role;
mod state;
mod structure;
#[cfg(test)]
mod tests;
mod text;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

pub use self::node::Node;
pub use self::omission::Omission;
use self::outline::Item;
pub use self::role::Role;
pub use self::state::Checked;
pub use self::text::{Struck, TextWriter, flow};
use crate::dom::{Document, DocumentId, Element, Key, Summary};
use crate::geometry::Rect;

/// The most elements of one document that are modelled.
pub const MAX_ELEMENTS: usize = 250_000;

/// Replies cut a name to this many characters. The whole name is still in the model.
pub const SHOWN_NAME: usize = 64;

/// A node's place in the document order of one [`Page`]. Use a [`Key`] to follow a node to another capture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub u32);

impl NodeId {
    /// The id as an index.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Whether a person can see a node. The order is from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    /// It is drawn, on screen or within reach of scrolling.
    Visible,
    /// It has a box but draws nothing: transparent, clipped away or off the page. Hovering or scrolling may reveal it.
    Concealed,
    /// It is not rendered.
    Hidden,
}

bitflags::bitflags! {
    /// Facts derived while the page is built.
    #[derive(Debug, Clone, Copy, Default)]
    struct Marks: u16 {
        const ON_SCREEN = 1;
        /// One of several siblings of the same shape.
        const ROW = 1 << 1;
        /// It or an ancestor is disabled.
        const DISABLED = 1 << 2;
        /// It or an ancestor keeps changing by itself.
        const CHURNING = 1 << 3;
        /// It or an ancestor stays put when the page scrolls.
        const PINNED = 1 << 4;
        /// Its name is a guess from its surroundings.
        const GUESSED_NAME = 1 << 5;
        /// It is drawn with a line through it, or lies in a deletion.
        const STRUCK = 1 << 6;
        /// It lies in a formula.
        const FORMULA = 1 << 7;
        /// It is or lies in something that stays out of the text around it.
        const ANNOTATION = 1 << 8;
        /// It is a field only by how it is drawn.
        const DRAWN_FIELD = 1 << 9;
    }
}

#[derive(Debug, Clone)]
struct Entry {
    key: Key,
    /// The element, or a text node's parent.
    element: Arc<Element>,
    /// A text node's place among its parent's children.
    child: u32,
    parent: Option<NodeId>,
    /// One past its last descendant.
    end: NodeId,
    role: Role,
    visibility: Visibility,
    marks: Marks,
    rect: Rect,
    name: Box<str>,
    /// The control that it is, lies in, or gives its name to.
    control: Option<NodeId>,
    /// The visible label that stands in for a hidden box or radio.
    proxy: Option<NodeId>,
}

/// Everything in one tab at one moment.
#[derive(Debug)]
pub struct Page {
    entries: Vec<Entry>,
    summary: Summary,
    documents: Vec<DocumentId>,
    truncated: bool,
    omission: Option<Omission>,
    focus: Option<NodeId>,
    target: Option<NodeId>,
    dialogs: Vec<NodeId>,
    modals: Vec<NodeId>,
    headings: Vec<NodeId>,
    /// Elements by document, shadow scope and `id` attribute.
    html_ids: FxHashMap<(DocumentId, u32, Box<str>), NodeId>,
    /// The names that have struck parts, with their marks.
    marked_names: FxHashMap<NodeId, Box<str>>,
    by_key: OnceLock<FxHashMap<Key, NodeId>>,
    outline: OnceLock<Vec<Item>>,
}

impl Page {
    /// Builds the model of `top`. `embedded` gives the document that a frame element shows.
    pub fn build<'a>(top: &'a Document, embedded: impl Fn(Key) -> Option<&'a Document>) -> Self {
        let mut page = build::flatten(top, embedded);
        text::replace_drawings(&mut page);
        plain::find(&mut page);
        diagram::find(&mut page);
        structure::link_controls(&mut page);
        faces::link(&mut page);
        drawn::find(&mut page);
        structure::find_rows(&mut page);
        names::assign(&mut page);
        structure::find_dialogs(&mut page);
        page
    }

    /// A page with nothing on it.
    pub fn blank() -> Self {
        Self::build(&Document::new(DocumentId(0)), |_| None)
    }

    /// The top document's address.
    pub fn url(&self) -> &str {
        &self.summary.url
    }

    /// The top document's title.
    pub fn title(&self) -> &str {
        &self.summary.title
    }

    /// The top document's media type.
    pub fn content_type(&self) -> &str {
        &self.summary.content_type
    }

    /// The top document. It differs after every navigation that loads a new one.
    pub fn document(&self) -> DocumentId {
        self.documents[0]
    }

    /// The top document, then those of its frames.
    pub fn documents(&self) -> &[DocumentId] {
        &self.documents
    }

    /// The part of the page that is on screen. All boxes are in these coordinates, those within frames too.
    pub fn viewport(&self) -> Rect {
        self.summary.viewport
    }

    /// The part of the page that scrolling the window can reach.
    pub fn extent(&self) -> Rect {
        self.summary.extent
    }

    /// Whether elements past [`MAX_ELEMENTS`] were left out.
    pub fn is_truncated(&self) -> bool {
        self.truncated
    }

    /// What the model lacks of the page, if anything.
    pub fn omission(&self) -> Option<Omission> {
        self.omission
    }

    /// The document element.
    pub fn root(&self) -> Node<'_> {
        self.node(NodeId(0))
    }

    /// The node of an id that this page gave out.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node::new(self, id)
    }

    /// The node of an id from an untrusted source.
    pub fn get(&self, id: NodeId) -> Option<Node<'_>> {
        (id.index() < self.entries.len()).then(|| self.node(id))
    }

    /// The node that a key from any capture names, if it is still here.
    pub fn find(&self, key: Key) -> Option<Node<'_>> {
        let index = self.by_key.get_or_init(|| self.nodes().map(|node| (node.key(), node.id())).collect());
        index.get(&key).map(|id| self.node(*id))
    }

    /// Every node in document order, hidden ones and text too.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + ExactSizeIterator + Clone {
        (0..self.entries.len() as u32).map(|index| self.node(NodeId(index)))
    }

    /// Every control, hidden ones too.
    pub fn controls(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + Clone {
        self.nodes().filter(|node| node.is_control())
    }

    /// The visible headings.
    pub fn headings(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + Clone {
        self.headings.iter().map(|id| self.node(*id))
    }

    /// The open dialogs, modal or not, and overlays that act as such.
    pub fn dialogs(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + Clone {
        self.dialogs.iter().map(|id| self.node(*id))
    }

    /// What is in front while the rest of the page is blocked; nothing if it is not.
    pub fn modals(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + Clone {
        self.modals.iter().map(|id| self.node(*id))
    }

    /// The element that has the keyboard.
    pub fn focused(&self) -> Option<Node<'_>> {
        self.focus.map(|id| self.node(id))
    }

    /// The element that the URL's fragment names.
    pub fn fragment_target(&self) -> Option<Node<'_>> {
        self.target.map(|id| self.node(id))
    }

    /// What a reader meets, in order.
    pub fn outline(&self) -> &[Item] {
        self.outline.get_or_init(|| outline::build(self))
    }

    /// The places in the outline of what lies in `span`.
    pub fn outline_range(&self, span: Span) -> Range<usize> {
        let place = |id| self.outline().partition_point(|item| item.node < id);
        place(span.start)..place(span.end)
    }

    /// The places in the outline of the record that has the item at `index`; that place alone if it is in none.
    pub fn record_range(&self, index: usize) -> Range<usize> {
        let record = self.outline()[index].record;
        record.map_or(index..index + 1, |record| self.outline_range(self.node(record).span()))
    }

    /// The place in the outline of the first words that tell that record from others.
    pub fn record_title(&self, index: usize) -> Option<usize> {
        self.record_range(index).find(|index| self.outline()[*index].is_title(self))
    }

    /// What a reader meets in `span`.
    pub fn outline_of(&self, span: Span) -> &[Item] {
        &self.outline()[self.outline_range(span)]
    }

    fn entry_mut(&mut self, id: NodeId) -> &mut Entry {
        &mut self.entries[id.index()]
    }
}

/// A stretch of a page in document order: an element with all in it, or a heading with its section.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span {
    /// Its first node.
    pub start: NodeId,
    /// One past its last node.
    pub end: NodeId,
}

impl Span {
    /// Whether `node` lies within it.
    pub fn contains(self, node: Node<'_>) -> bool {
        (self.start..self.end).contains(&node.id())
    }

    /// Its nodes in `page`, the page that it came from.
    pub fn nodes(self, page: &Page) -> impl DoubleEndedIterator<Item = Node<'_>> + Clone {
        (self.start.0..self.end.0).map(|index| page.node(NodeId(index)))
    }
}
