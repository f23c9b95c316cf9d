//! Writes a page's text as Markdown: CommonMark, with GitHub's tables and struck text.
//!
//! It reads the model rather than HTML, since only the model knows what style hides, breaks or adds. So the words are
//! those of every other tool.
//!
//! Invariant: page text stays text. A parser finds no markup in the result but what the page's elements gave.

mod code;
mod inline;
mod table;
#[cfg(test)]
mod tests;

use kashsearch_page::{Node, Page, Role, Span};

use crate::reading::flow::Flow;
use crate::reading::grid::Grid;

/// Lists and quotations that are nested deeper are written at this depth.
const MAX_DEPTH: usize = 12;

/// The visible text in `span` whose nodes `keep` accepts. A row of a table is written whole or not at all.
pub fn write<'a>(page: &'a Page, span: Span, keep: impl Fn(Node<'a>) -> bool) -> String {
    let is_kept = |node: Node<'a>| span.contains(node) && node.is_visible() && keep(node);
    let mut grids = Grid::all_in(page, span);
    grids.retain(table::is_tabular);
    let flow = Flow::of(page, span, is_kept);
    let (mut document, mut inline) = (Document::default(), inline::Writer::default());
    // The end of the table or listing that has been written whole.
    let mut written_until = span.start;
    for line in flow.lines() {
        let first = page.node(line.first.id());
        if first.id() < written_until {
            continue;
        }
        if let Some(grid) = grids.iter().find(|grid| grid.table.contains(first)) {
            written_until = grid.table.span().end;
            document.add(grid.table, &table::write(grid, &is_kept));
        } else if let Some(listing) = first.ancestors().filter(|outer| code::is_listing(*outer)).last() {
            written_until = listing.span().end;
            document.add(listing, &code::fenced(listing, &is_kept));
        } else if let Some(level) = first.ancestors().find_map(Node::heading_level) {
            let text = inline.plain_weight(flow.runs(line));
            document.add(first, &format!("{} {text}", "#".repeat(level.clamp(1, 6).into())));
        } else {
            document.add(first, &inline::escape_start(inline.write(flow.runs(line))));
        }
    }
    document.text
}

/// Blocks in order, each within its lists and quotations.
#[derive(Default)]
struct Document<'a> {
    text: String,
    /// Where the last block began.
    previous: Option<Node<'a>>,
}

impl<'a> Document<'a> {
    /// Appends the `markdown` of a block that begins at `start`.
    fn add(&mut self, start: Node<'a>, markdown: &str) {
        let mut containers = Vec::from_iter(start.ancestors().filter(|it| matches!(it.tag(), "li" | "blockquote")));
        containers.reverse();
        containers.truncate(MAX_DEPTH);
        let previous = self.previous.replace(start);
        let open = containers.partition_point(|outer| previous.is_some_and(|previous| outer.contains(previous)));
        let indent = |containers: &[Node<'_>]| String::from_iter(containers.iter().map(|it| continuation(*it)));
        if let Some(previous) = previous {
            self.text.push('\n');
            if !is_tight(previous, start, containers.get(open).copied()) {
                self.text.extend([indent(&containers[..open]).trim_end(), "\n"]);
            }
        }
        self.text += &indent(&containers[..open]);
        self.text.extend(containers[open..].iter().map(|outer| opening(*outer)));
        let indent = indent(&containers);
        for (index, line) in markdown.split('\n').enumerate() {
            if index > 0 {
                self.text.extend(["\n", if line.is_empty() { indent.trim_end() } else { &indent }]);
            }
            self.text += line;
        }
    }
}

/// Whether `next` needs no blank line before it: it goes on with a block, or `opens` another item of a list.
fn is_tight<'a>(previous: Node<'a>, next: Node<'a>, opens: Option<Node<'a>>) -> bool {
    let block = |node: Node<'a>| node.lineage().find(|outer| outer.is_block());
    let list = |node: Node<'a>| node.ancestors().filter(|outer| outer.role() == Role::List).last();
    match opens {
        Some(opened) => opened.tag() == "li" && list(previous) == list(next),
        None => previous.is_text() && next.is_text() && block(previous) == block(next),
    }
}

/// What the first line in a quotation or an item starts with.
fn opening(container: Node<'_>) -> String {
    match container.list_marker() {
        _ if container.tag() == "blockquote" => "> ".into(),
        Some(number) if is_decimal(number) => format!("{number} "),
        // Markdown cannot count in letters.
        Some(letter) => format!("- {letter} "),
        None => "- ".into(),
    }
}

/// What its other lines start with.
fn continuation(container: Node<'_>) -> String {
    match container.list_marker().filter(|marker| is_decimal(marker)) {
        _ if container.tag() == "blockquote" => "> ".into(),
        number => " ".repeat(number.map_or(1, str::len) + 1),
    }
}

fn is_decimal(marker: &str) -> bool {
    marker.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok())
}
