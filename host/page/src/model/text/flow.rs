//! A page's text as one string, with the way back from each character to its node.

use std::ops::Range;

use super::writer::TextWriter;
use crate::model::{Node, NodeId, Page, Span};

/// Text that runs on across inline tags, with its marks and the numbers of list items.
///
/// A newline parts blocks, a tab blocks that stand side by side, and a carriage return stands for `<br>`.
#[derive(Debug)]
pub struct Flow<'a> {
    page: &'a Page,
    text: String,
    /// Where each text node starts.
    starts: Vec<(usize, NodeId)>,
    /// The marks that a search may pass over.
    optional_marks: Vec<Range<usize>>,
}

/// The text of one block, or one line of it.
#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    /// The text, without the number of its list item.
    pub text: &'a str,
    /// Its first text node.
    pub first: Node<'a>,
    /// Its last text node.
    pub last: Node<'a>,
    /// Where `text` starts in its flow.
    offset: usize,
}

impl<'a> Flow<'a> {
    /// The text that a person can see in `span`.
    pub fn visible(page: &'a Page, span: Span) -> Self {
        Self::of(page, span, Node::is_visible)
    }

    /// The text of the nodes in `span` that `keep` accepts.
    pub fn of(page: &'a Page, span: Span, keep: impl Fn(Node<'a>) -> bool) -> Self {
        let mut writer = TextWriter::lines(page.get(span.start).unwrap_or(page.root()));
        let texts = span.nodes(page).filter(|node| node.is_text() && keep(*node));
        let starts = texts.filter_map(|node| Some((writer.push(node)?, node.id()))).collect();
        let (text, optional_marks) = writer.finish_with_marks();
        Self { page, text, starts, optional_marks }
    }

    /// All of the text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What `search` finds in the text, in order, with its marks or without: `m^2` is also found as `m2`.
    ///
    /// A mark between two digits is never passed over.
    pub fn search<I: IntoIterator<Item = Range<usize>>>(&self, search: impl Fn(&str) -> I) -> Vec<Range<usize>> {
        let mut found = Vec::from_iter(search(&self.text));
        if self.optional_marks.is_empty() {
            return found;
        }
        // For each mark: where it was cut out, and how much has been cut with it.
        let (mut bare, mut cuts, mut from) = (String::new(), Vec::new(), 0);
        for mark in &self.optional_marks {
            bare += &self.text[from..mark.start];
            cuts.push((bare.len(), mark.end - bare.len()));
            from = mark.end;
        }
        bare += &self.text[from..];
        let marked = |at: usize| at + cuts[..cuts.partition_point(|(cut, _)| *cut <= at)].last().map_or(0, |it| it.1);
        let ranges = search(&bare).into_iter().filter(|range| !range.is_empty());
        found.extend(ranges.map(|range| marked(range.start)..marked(range.end - 1) + 1));
        found.sort_by_key(|range| range.start);
        found.dedup_by(|later, earlier| later.start < earlier.end);
        found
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
            let unnumbered = first.list_marker().and_then(|marker| text.strip_prefix(marker)?.strip_prefix(' '));
            let text = unnumbered.unwrap_or(text);
            Line { text, first, last, offset: start - 1 - text.len() }
        })
    }

    /// The text nodes of one of its lines, each with its part of the text and the marks and space that follow that.
    pub fn runs(&self, line: Line<'_>) -> impl Iterator<Item = (Node<'a>, &str)> {
        let (from, to) = (line.offset, line.offset + line.text.len());
        let starts = &self.starts[self.starts.partition_point(|(start, _)| *start <= from) - 1..];
        let ends = starts.iter().skip(1).map(|(start, _)| *start).chain([to]);
        let runs = starts.iter().zip(ends).take_while(move |((start, _), _)| *start < to);
        runs.map(move |(&(start, id), end)| (self.page.node(id), &self.text[start.max(from)..end.min(to)]))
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
