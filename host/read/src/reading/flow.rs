//! A page's text as one string, with the way back from each character to its node.

use std::ops::Range;

use kashsearch_page::dom::Flags;
use kashsearch_page::{Node, NodeId, Page, Span};
use kashsearch_text::{is_icon_glyph, is_invisible};

/// How many pixels between two texts make them two words, and two columns.
const WORD_GAP: i32 = 4;
const COLUMN_GAP: i32 = 48;

/// What parts two runs of text, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    None,
    Space,
    /// A `<br>`, or a newline in preformatted text.
    Break,
    Block,
}

/// Text that runs on across inline tags.
///
/// A newline parts blocks, a tab blocks that stand side by side, and a carriage return stands for `<br>`.
#[derive(Debug)]
pub struct Flow<'a> {
    page: &'a Page,
    text: String,
    /// Where each text node starts.
    starts: Vec<(usize, NodeId)>,
}

/// The text of one block, or one line of it.
#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    /// The text.
    pub text: &'a str,
    /// Its first text node.
    pub first: Node<'a>,
    /// Its last text node.
    pub last: Node<'a>,
}

impl<'a> Flow<'a> {
    /// The text that a person can see in `span`.
    pub fn visible(page: &'a Page, span: Span) -> Self {
        Self::of(page, span, Node::is_visible)
    }

    /// The text of the nodes in `span` that `keep` accepts.
    pub fn of(page: &'a Page, span: Span, keep: impl Fn(Node<'a>) -> bool) -> Self {
        let mut flow = Self { page, text: String::new(), starts: Vec::new() };
        let mut open: Vec<(NodeId, Gap)> = Vec::new();
        let mut gap = Gap::None;
        for node in span.nodes(page) {
            while let Some((_, closing)) = open.pop_if(|(end, _)| *end <= node.id()) {
                gap = gap.max(closing);
            }
            if let Some(text) = node.raw_text() {
                if keep(node) {
                    flow.push(node, text, &mut gap);
                }
            } else if keep(node) || !node.flags().contains(Flags::UNRENDERED) {
                let own = gap_around(node);
                gap = gap.max(own);
                open.push((node.span().end, own));
            }
        }
        flow
    }

    fn push(&mut self, node: Node<'a>, text: &str, gap: &mut Gap) {
        let mut has_started = false;
        let keeps_lines = node.parent().is_some_and(|parent| parent.flags().contains(Flags::PREFORMATTED));
        for c in text.chars().filter(|c| !is_invisible(*c) && !is_icon_glyph(*c)) {
            if c.is_whitespace() {
                *gap = if c == '\n' && keeps_lines { Gap::Break } else { Gap::Space }.max(*gap);
                continue;
            }
            let last = self.starts.last().map(|(_, id)| self.page.node(*id));
            let drawn = last.filter(|_| !has_started).map_or(Gap::None, |last| gap_between(last, node));
            match (std::mem::replace(gap, Gap::None).max(drawn), last) {
                (Gap::None, _) | (_, None) => {}
                (Gap::Space, _) => self.text.push(' '),
                (Gap::Break, _) => self.text.push('\r'),
                (Gap::Block, Some(last)) if last.rect().shares_line_with(node.rect()) => self.text.push('\t'),
                (Gap::Block, _) => self.text.push('\n'),
            }
            if !std::mem::replace(&mut has_started, true) {
                self.starts.push((self.text.len(), node.id()));
            }
            self.text.push(c);
        }
    }

    /// All of the text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The first and the last text node of a stretch of the text, which must not be empty.
    pub fn ends_of(&self, range: Range<usize>) -> (Node<'a>, Node<'a>) {
        let at = |offset| self.page.node(self.starts[self.starts.partition_point(|(start, _)| *start <= offset) - 1].1);
        (at(range.start), at(range.end - 1))
    }

    /// The text block by block, and line by line where `<br>` breaks one.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let mut start = 0;
        self.text.split(['\n', '\t', '\r']).filter(|text| !text.is_empty()).map(move |text| {
            let (first, last) = self.ends_of(start..start + text.len());
            start += text.len() + 1;
            Line { text, first, last }
        })
    }
}

impl<'a> Line<'a> {
    /// The smallest element that holds all of it.
    pub fn holder(self) -> Node<'a> {
        holder_of(self.first, self.last)
    }
}

/// The smallest element that holds both nodes.
pub fn holder_of<'a>(first: Node<'a>, last: Node<'a>) -> Node<'a> {
    first.lineage().find(|node| !node.is_text() && node.contains(last)).unwrap_or(first)
}

/// What margins put between two texts on one line, though no character does.
fn gap_between(left: Node<'_>, right: Node<'_>) -> Gap {
    match left.rect().gap(right.rect()).0 {
        _ if !left.is_visible() || !left.rect().shares_line_with(right.rect()) => Gap::None,
        COLUMN_GAP.. => Gap::Block,
        WORD_GAP.. => Gap::Space,
        _ => Gap::None,
    }
}

fn gap_around(node: Node<'_>) -> Gap {
    if node.tag() == "br" {
        Gap::Break
    } else if node.is_block() || node.role().is_field() || matches!(node.tag(), "button" | "option" | "iframe") {
        Gap::Block
    } else if node.flags().contains(Flags::INLINE_BOX) {
        Gap::Space
    } else {
        Gap::None
    }
}

/// A match with a few words of its line on either side.
pub fn excerpt(text: &str, found: Range<usize>) -> &str {
    const REACH: usize = 30;
    let breaks = ['\n', '\t', '\r'];
    let line_start = text[..found.start].rfind(breaks).map_or(0, |at| at + 1);
    let line_end = text[found.end..].find(breaks).map_or(text.len(), |at| found.end + at);
    let mut start = text.floor_char_boundary(found.start.saturating_sub(REACH)).max(line_start);
    let mut end = text.ceil_char_boundary(found.end + REACH).min(line_end);
    if start > line_start {
        start += text[start..found.start].find(' ').map_or(0, |at| at + 1);
    }
    if end < line_end {
        end = text[found.end..end].rfind(' ').map_or(end, |at| found.end + at);
    }
    &text[start..end]
}
