//! Writes a table of data.

use kashsearch_page::Node;

use super::code::is_listing;
use super::inline::{self, escape, escape_start};
use crate::reading::flow::Flow;
use crate::reading::grid::{Grid, cell_text};

/// In a table without a header, a cell with more bytes is a column of the page.
const MAX_CELL: usize = 400;

/// Whether a table holds data, and not a page's columns or code, which no cell can hold.
pub fn is_tabular(grid: &Grid<'_>) -> bool {
    let is_short = |cell: &Node<'_>| cell.text_up_to(MAX_CELL).len() < MAX_CELL;
    let needs_fence = |node: Node<'_>| node.tag() == "pre" && node.descendants().any(has_lines);
    grid.columns.len() > 1
        && !is_listing(grid.table)
        && !grid.table.descendants().any(needs_fence)
        && (grid.has_header() || grid.rows.iter().flatten().flatten().all(is_short))
}

fn has_lines(node: Node<'_>) -> bool {
    node.raw_text().is_some_and(|text| text.trim_end_matches('\n').contains('\n') || text == "\n")
}

/// Its caption, its header, and the rows in which `is_kept` accepts anything.
pub fn write<'a>(grid: &Grid<'a>, is_kept: &impl Fn(Node<'a>) -> bool) -> String {
    let line = |cells: Vec<String>| {
        format!("| {} |", Vec::from_iter(cells.iter().map(|cell| cell.replace('|', "\\|"))).join(" | "))
    };
    let row = |row: &Vec<Option<Node<'a>>>| {
        // A cell across the whole table is a subheading, which is said once.
        let cells = if row.first() == row.last() { &row[..1] } else { row };
        line(cells.iter().map(|cell| cell.map(text).unwrap_or_default()).collect())
    };
    let caption = grid.table.children().find(|child| child.tag() == "caption");
    let caption = caption.map(text).filter(|text| !text.is_empty()).map(|text| escape_start(text) + "\n");
    let head = [
        line(grid.columns.iter().map(|name| escape(name, false)).collect()),
        format!("|{}", "-|".repeat(grid.columns.len())),
    ];
    let rows = grid.rows.iter().filter(|row| row.iter().flatten().any(|cell| cell.subtree().any(is_kept)));
    Vec::from_iter(caption.into_iter().chain(head).chain(rows.map(row))).join("\n")
}

fn text(cell: Node<'_>) -> String {
    let (flow, mut inline) = (Flow::visible(cell.page(), cell.span()), inline::Writer::default());
    let lines = Vec::from_iter(flow.lines().map(|line| inline.write(flow.runs(line))));
    if lines.is_empty() { escape(&cell_text(cell), false) } else { lines.join(" ") }
}
