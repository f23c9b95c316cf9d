//! The page as a whole: its facts, selection, batch reads and `evaluate`.

use std::mem::ManuallyDrop;
use std::ops::Range;

use crate::glue::host::model;
use crate::node::{Columns, Node, Rect};
use crate::{Fault, Value};

/// One tab at one moment: every element and run of text, hidden ones and the head too, with frames and shadow roots
/// stitched in.
///
/// [`Self::nodes`], [`Self::select`] and [`Self::html`] keep to the region that the caller narrowed the call to.
/// Start from [`Self::root`] to look beyond it.
pub struct Page {
    pub(crate) host: ManuallyDrop<model::Page>,
    pub(crate) count: u32,
    pub(crate) columns: Columns,
    scope: Range<u32>,
}

impl Page {
    /// Lends `plugin` a page that has no lifetime parameter, which keeps authors' signatures simple.
    pub(crate) fn lend<T>(host: &model::Page, plugin: impl FnOnce(&Self) -> T) -> T {
        // SAFETY: the second handle is never dropped, and does not outlive the borrow of the first.
        let host = ManuallyDrop::new(unsafe { model::Page::from_handle(host.handle()) });
        let model::Span { start, end } = host.scope();
        plugin(&Self { count: host.node_count(), host, columns: Columns::default(), scope: start..end })
    }

    /// The top document's address.
    pub fn url(&self) -> String {
        self.host.url()
    }

    /// The top document's title.
    pub fn title(&self) -> String {
        self.host.title()
    }

    /// The part of the page that is on screen.
    pub fn viewport(&self) -> Rect {
        self.host.viewport().into()
    }

    /// The document element.
    pub fn root(&self) -> Node<'_> {
        Node::new(self, 0)
    }

    /// The node that has this [`Node::id`].
    pub fn node(&self, id: u32) -> Option<Node<'_>> {
        (id < self.count).then(|| Node::new(self, id))
    }

    /// Whether the caller narrowed the call to a region.
    pub fn is_scoped(&self) -> bool {
        self.scope != (0..self.count)
    }

    /// Every node in scope, in document order.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + ExactSizeIterator + Clone {
        self.range(self.scope.clone())
    }

    /// The elements in scope that match a CSS selector list, in document order.
    pub fn select(&self, selector: &str) -> Result<Vec<Node<'_>>, Fault> {
        self.select_in(self.scope.clone(), selector)
    }

    /// The markup of what is in scope, as [`Node::html`] gives it.
    pub fn html(&self) -> String {
        self.outermost().map(Node::html).collect()
    }

    /// The markup of what a person can see in scope.
    pub fn visible_html(&self) -> String {
        self.outermost().map(Node::visible_html).collect()
    }

    /// Every JSON-LD block of the top document, whatever the scope. One that is past repair is left out.
    pub fn json_ld(&self) -> Vec<Value> {
        let scripts = self.root().select("script[type*='ld+json' i]:not(iframe *, frame *)").unwrap_or_default();
        scripts.iter().filter_map(|script| crate::json_ld::parse(&script.json()?)).collect()
    }

    /// One field of many nodes in a single call, such as `text` or `@href`. `wit/model.wit` lists the fields.
    pub fn read(&self, nodes: &[Node<'_>], field: &str) -> Result<Vec<Option<String>>, Fault> {
        Ok(self.host.read(&Vec::from_iter(nodes.iter().map(|node| node.id())), field)?)
    }

    /// The visible text in `nodes` as one Markdown document.
    pub fn markdown(&self, nodes: &[Node<'_>]) -> Result<String, Fault> {
        Ok(self.host.markdown(&Vec::from_iter(nodes.iter().map(|node| node.id())))?)
    }

    /// Runs read-only JavaScript on the live page. Its value must be a primitive, and comes back as text.
    pub fn evaluate(&self, script: &str) -> Result<String, Fault> {
        Ok(self.host.evaluate(script)?)
    }

    pub(crate) fn range(
        &self,
        ids: Range<u32>,
    ) -> impl DoubleEndedIterator<Item = Node<'_>> + ExactSizeIterator + Clone {
        ids.map(|id| Node::new(self, id))
    }

    pub(crate) fn select_in(&self, Range { start, end }: Range<u32>, selector: &str) -> Result<Vec<Node<'_>>, Fault> {
        let found = self.host.select(model::Span { start, end }, selector)?;
        Ok(found.into_iter().map(|id| Node::new(self, id)).collect())
    }

    /// The nodes in scope that lie within no other node in scope.
    fn outermost(&self) -> impl Iterator<Item = Node<'_>> {
        let in_scope = |id| self.scope.contains(&id).then(|| Node::new(self, id));
        std::iter::successors(in_scope(self.scope.start), move |node| in_scope(node.end()))
    }
}
