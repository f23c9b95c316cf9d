//! Turns nodes into the text that a person reads.
//!
//! Invariant: every tool's text comes from [`TextWriter`], and it never runs two numbers into one: `$24<sup>95</sup>`
//! is `$24^95`, and `<del>30</del><ins>14</ins>` is `~~30~~ 14`.

pub mod flow;
mod formula;
mod gap;
mod script;
#[cfg(test)]
mod tests;
mod writer;

pub(super) use self::formula::replace_drawings;
pub use self::writer::{Struck, TextWriter};
use super::{Marks, Node, Span};
use crate::dom::Child;

impl<'a> Node<'a> {
    /// All the text that a person can see in it, on one line. Struck text is not marked, as suits a label.
    pub fn text(self) -> String {
        self.text_up_to(usize::MAX)
    }

    /// Like [`Self::text`], but stops soon after `bytes`.
    pub fn text_up_to(self, bytes: usize) -> String {
        self.text_where(bytes, Node::is_visible)
    }

    /// The text of the text nodes in it that `keep` accepts, on one line, stopping soon after `bytes`.
    pub fn text_where(self, bytes: usize, keep: impl Fn(Self) -> bool) -> String {
        self.write_text(Struck::Plain, bytes, keep)
    }

    /// Its text as a reply gives it: like [`Self::text`], with `~~` around what is struck through.
    pub fn marked_text(self) -> String {
        self.write_text(Struck::Marked, usize::MAX, Node::is_visible)
    }

    /// What [`Self::text_where`] and [`Self::marked_text`] are short for.
    pub fn write_text(self, struck: Struck, bytes: usize, keep: impl Fn(Self) -> bool) -> String {
        let mut writer = TextWriter::new(self, struck).up_to(bytes);
        for node in self.subtree().filter(|node| node.is_text() && keep(*node)) {
            writer.push(node);
            if writer.is_full() {
                break;
            }
        }
        writer.finish()
    }

    /// For the first text of a line, the marked text up to where a block or a `<br>` ends that line.
    pub fn line_text(self) -> Option<String> {
        let page = self.page();
        let is_text = |node: &Self| node.is_text() && node.is_visible();
        let is_word = |node: &Self| is_text(node) && !node.is_blank();
        let mut earlier = Span { start: page.root().id(), end: self.id() }.nodes(page);
        if !is_word(&self) || earlier.rfind(is_word).is_some_and(|last| !gap::breaks_line(last, self)) {
            return None;
        }
        let (mut writer, mut last) = (TextWriter::new(self.start_of_marks(), Struck::Marked), self);
        for node in (Span { start: self.id(), end: page.root().span().end }).nodes(page).filter(is_text) {
            if gap::breaks_line(std::mem::replace(&mut last, node), node) {
                break;
            }
            writer.push(node);
        }
        Some(writer.finish())
    }

    /// Whether it is struck through, or marked up as deleted.
    pub fn is_struck(self) -> bool {
        self.entry().marks.contains(Marks::STRUCK)
    }

    /// Whether it stays out of the text around it, as the reading above a word does.
    pub fn is_annotation(self) -> bool {
        self.entry().marks.contains(Marks::ANNOTATION)
    }

    /// Whether it is text that style adds, as the `content` of `::before` or `::after`.
    pub fn is_generated(self) -> bool {
        let entry = self.entry();
        self.is_text() && matches!(entry.element.children.get(entry.child as usize), Some(Child::Generated { .. }))
    }

    /// The number or letter, such as `4.`, of the list item that it is or that begins with it.
    pub fn list_marker(self) -> Option<&'a str> {
        let item = self.lineage().find(|outer| outer.tag() == "li")?;
        item.element()?.marker.as_deref().filter(|_| item.is_opened_by(self))
    }

    /// Where a text that begins with it has to start for a formula to get all its marks.
    pub fn start_of_marks(self) -> Self {
        let parts = self.ancestors().take_while(|outer| outer.is_in_formula() && outer.is_opened_by(self));
        parts.last().and_then(Self::parent).unwrap_or(self)
    }

    /// Whether it shows no text before `inner`.
    fn is_opened_by(self, inner: Self) -> bool {
        let mut before = Span { start: self.id(), end: inner.id() }.nodes(self.page());
        !before.any(|node| node.is_text() && node.is_visible() && !node.is_blank())
    }
}
