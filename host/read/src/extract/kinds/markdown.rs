//! The visible text as Markdown: headings, lists, quotations, code and tables.
//!
//! Links are left as their words. Their addresses would double the cost, and `links` gives them.

use kashsearch_page::dom::Flags;
use kashsearch_page::{Node, NodeId, Role, Span};
use serde_json::Value;

use crate::extract::Request;
use crate::reading::flow::Flow;
use crate::reading::grid::{Grid, cell_text};

pub(super) fn text(request: &Request<'_>) -> Value {
    let (page, span) = (&**request.page, request.span());
    let grids = Grid::all_in(page, span);
    let flow = Flow::visible(page, span);
    let mut markdown = String::new();
    // The end of the table or listing that has been written whole.
    let mut written_until = span.start;
    let mut previous: Option<Node<'_>> = None;
    for line in flow.lines() {
        if line.first.id() < written_until {
            continue;
        }
        let grid = grids.iter().find(|grid| grid.table.contains(line.first) && is_tabular(grid));
        let text = if let Some(grid) = grid {
            written_until = grid.table.span().end;
            table(grid)
        } else if let Some(listing) = line.first.ancestors().filter(|outer| outer.tag() == "pre").last() {
            written_until = listing.span().end;
            fenced(listing, span)
        } else {
            format!("{}{}", marker(line.first, previous), line.text)
        };
        markdown += previous.map_or("", |previous| separator(previous, line.first));
        markdown += &text;
        previous = Some(line.last);
    }
    markdown.into()
}

/// Whether a table holds data, and not a page's columns.
fn is_tabular(grid: &Grid<'_>) -> bool {
    let is_short = |cell: &Node<'_>| cell.text_up_to(400).len() < 400;
    grid.columns.len() > 1 && (grid.has_header() || grid.rows.iter().flatten().flatten().all(is_short))
}

fn table(grid: &Grid<'_>) -> String {
    let line = |cells: Vec<String>| {
        format!("| {} |", cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
    };
    let caption = grid.table.children().find(|child| child.tag() == "caption").map(|it| format!("{}\n", it.text()));
    let head = [line(grid.columns.clone()), format!("|{}", "-|".repeat(grid.columns.len()))];
    let body = grid.rows.iter().map(|row| line(row.iter().map(|it| it.map(cell_text).unwrap_or_default()).collect()));
    caption.into_iter().chain(head).chain(body).collect::<Vec<_>>().join("\n")
}

fn fenced(listing: Node<'_>, span: Span) -> String {
    let mut code = String::new();
    for node in listing.descendants().filter(|node| span.contains(*node)) {
        match node.raw_text() {
            Some(text) if node.is_visible() => code += text,
            None if node.tag() == "br" || (node.flags().contains(Flags::BLOCK) && !code.ends_with('\n')) => {
                code += "\n"
            }
            _ => {}
        }
    }
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}\n{}\n{fence}", code.trim_matches('\n').trim_end())
}

/// What a line starts with to show that it is a heading, an item or a quotation.
fn marker(first: Node<'_>, previous: Option<Node<'_>>) -> String {
    let quotes = "> ".repeat(first.ancestors().filter(|outer| outer.tag() == "blockquote").count());
    if let Some(level) = first.ancestors().find_map(Node::heading_level) {
        return format!("{quotes}{} ", "#".repeat(level.clamp(1, 6).into()));
    }
    let mut items = first.ancestors().filter(|outer| outer.tag() == "li");
    let Some(item) = items.next() else { return quotes };
    let bullet = match item.parent() {
        _ if previous.is_some_and(|previous| item.contains(previous)) => "  ".into(),
        Some(list) if list.tag() == "ol" => {
            let start = list.attribute("start").and_then(|start| start.parse().ok()).unwrap_or(1_usize);
            let before = list.children().take_while(|child| *child != item).filter(|child| child.tag() == "li");
            format!("{}. ", start.saturating_add(before.count()))
        }
        _ => "- ".into(),
    };
    format!("{quotes}{}{bullet}", "  ".repeat(items.count()))
}

/// One newline within a list or a block, and a blank line between blocks.
fn separator(previous: Node<'_>, next: Node<'_>) -> &'static str {
    fn unit(text: Node<'_>) -> Option<NodeId> {
        let list = text.ancestors().filter(|outer| outer.role() == Role::List).last();
        list.or_else(|| text.ancestors().find(|outer| outer.is_block())).map(Node::id)
    }
    if unit(previous) == unit(next) { "\n" } else { "\n\n" }
}
