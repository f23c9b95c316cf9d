//! The headers of a table's cell.

use common::flow::{self, Line};
use kashsearch_sdk::Node;

/// A cell with more nodes in it lays out a page, and is no datum.
const MOST_NODES: usize = 30;

pub struct Cell<'a> {
    element: Node<'a>,
    row: Node<'a>,
}

impl<'a> Cell<'a> {
    /// The cell that `node` lies in.
    pub fn around(node: Node<'a>) -> Option<Self> {
        let element = node.ancestors().take_while(|outer| outer.descendants().len() <= MOST_NODES).find(is_cell)?;
        Some(Self { element, row: element.parent()? })
    }

    /// The first words in its row, if they come before it.
    pub fn row_header(&self, lines: &[Line<'_>]) -> Option<String> {
        let earlier = flow::within(lines, self.row).iter().take_while(|line| line.start() < self.element);
        earlier.map(|line| &line.text).find(|text| text.contains(char::is_alphabetic)).cloned()
    }

    /// The text above it in the table's first row, if that is one of headers.
    pub fn column_header(&self, lines: &[Line<'_>]) -> Option<String> {
        let table = self.row.ancestors().find(|outer| matches!(outer.role(), "table" | "grid"))?;
        let first = table.descendants().find(is_cell)?.parent().filter(|row| *row != self.row)?;
        let column: usize = self.row.children().filter(is_cell).take_while(|it| *it != self.element).map(span).sum();
        let mut end = 0;
        let header = first.children().filter(is_cell).find(|header| {
            end += span(*header);
            end > column
        })?;
        let is_header = header.tag() == "th" || header.role() == "columnheader" || first.parent()?.tag() == "thead";
        Some(flow::within(lines, header).first().filter(|_| is_header)?.text.clone())
    }
}

fn is_cell(node: &Node<'_>) -> bool {
    matches!(node.tag(), "td" | "th") || matches!(node.role(), "cell" | "gridcell" | "columnheader" | "rowheader")
}

fn span(cell: Node<'_>) -> usize {
    cell.attribute("colspan").and_then(|span| span.trim().parse().ok()).unwrap_or(1).clamp(1, 1000)
}
