//! The visible text as Markdown: headings, lists, quotations, code and tables.
//!
//! Links are left as their words. Their addresses would double the cost, and `links` gives them.

use kashsearch_page::dom::Flags;
use kashsearch_page::{Node, NodeId, Role, Span, TextWriter};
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
        } else if let Some(listing) = line.first.ancestors().filter(|outer| is_listing(*outer)).last() {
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
    let caption =
        grid.table.children().find(|child| child.tag() == "caption").map(|it| format!("{}\n", it.marked_text()));
    let head = [line(grid.columns.clone()), format!("|{}", "-|".repeat(grid.columns.len()))];
    let body = grid.rows.iter().map(|row| line(row.iter().map(|it| it.map(cell_text).unwrap_or_default()).collect()));
    caption.into_iter().chain(head).chain(body).collect::<Vec<_>>().join("\n")
}

/// Whether it is a block of code. Style makes one of a `code` element, or of any whose text is indented.
fn is_listing(node: Node<'_>) -> bool {
    let has_lines = || node.descendants().filter_map(Node::raw_text).any(|text| text.trim().contains('\n'));
    let is_indented = || node.children().filter_map(Node::raw_text).any(|text| text.trim().contains("\n  "));
    match node.tag() {
        "pre" => true,
        "code" => has_lines() && node.subtree().any(|inner| inner.flags().contains(Flags::PREFORMATTED)),
        _ => node.flags().contains(Flags::PREFORMATTED) && node.is_block() && is_indented(),
    }
}

fn fenced(listing: Node<'_>, span: Span) -> String {
    let mut writer = TextWriter::verbatim(listing);
    for node in listing.descendants().filter(|node| span.contains(*node) && node.is_visible()) {
        writer.push(node);
    }
    let code = writer.finish();
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}\n{code}\n{fence}")
}

/// What a line starts with to show that it is a heading, an item or a quotation.
fn marker(first: Node<'_>, previous: Option<Node<'_>>) -> String {
    let quotes = "> ".repeat(first.ancestors().filter(|outer| outer.tag() == "blockquote").count());
    if let Some(level) = first.ancestors().find_map(Node::heading_level) {
        let number = first.list_marker().map(|marker| format!("{marker} ")).unwrap_or_default();
        return format!("{quotes}{} {number}", "#".repeat(level.clamp(1, 6).into()));
    }
    let mut items = first.ancestors().filter(|outer| outer.tag() == "li");
    let Some(item) = items.next() else { return quotes };
    let bullet_of = |item: Node<'_>| format!("{} ", item.list_marker().unwrap_or("-"));
    let indent_of = |item: Node<'_>| " ".repeat(bullet_of(item).chars().count());
    let is_continued = previous.is_some_and(|previous| item.contains(previous));
    let bullet = if is_continued { indent_of(item) } else { bullet_of(item) };
    format!("{quotes}{}{bullet}", items.map(indent_of).collect::<String>())
}

/// One newline within a list or a block, and a blank line between blocks.
fn separator(previous: Node<'_>, next: Node<'_>) -> &'static str {
    fn unit(text: Node<'_>) -> Option<NodeId> {
        let list = text.ancestors().filter(|outer| outer.role() == Role::List).last();
        list.or_else(|| text.ancestors().find(|outer| outer.is_block())).map(Node::id)
    }
    if unit(previous) == unit(next) { "\n" } else { "\n\n" }
}
