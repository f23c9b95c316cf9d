//! Writes code: listings between fences, and words between backticks.

use kashsearch_page::dom::Flags;
use kashsearch_page::{Node, TextWriter};

use crate::reading::grid::outermost;

/// How highlighters begin the class that names a language.
const LANGUAGE_PREFIXES: [&str; 4] = ["language-", "lang-", "highlight-source-", "highlight-"];
/// What they put there for no language.
const NO_LANGUAGE: [&str; 5] = ["default", "none", "plain", "plaintext", "text"];

/// Whether it is a block of code. Style makes one of a `code` element, or of any whose text is indented.
pub fn is_listing(node: Node<'_>) -> bool {
    let has_lines = || node.descendants().filter_map(Node::raw_text).any(|text| text.trim().contains('\n'));
    let is_indented = || node.children().filter_map(Node::raw_text).any(|text| text.trim().contains("\n  "));
    match node.tag() {
        "pre" => true,
        "table" => numbered_lines(node).is_some(),
        "code" => has_lines() && node.subtree().any(|inner| inner.flags().contains(Flags::PREFORMATTED)),
        _ => node.flags().contains(Flags::PREFORMATTED) && node.is_block() && is_indented(),
    }
}

/// The cells of code in a table that only puts line numbers beside it, as the viewers of repositories do.
fn numbered_lines(table: Node<'_>) -> Option<Vec<Node<'_>>> {
    let is_number = |cell: Node<'_>| cell.text_up_to(40).chars().all(|c| c.is_ascii_digit() || c == ' ');
    let rows = outermost(table, |node| node.tag() == "tr").map(|row| {
        let [number, code] = Vec::from_iter(row.children().filter(|cell| !cell.is_text()))[..] else { return None };
        let is_line = is_number(number) && code.subtree().any(|node| node.flags().contains(Flags::PREFORMATTED));
        is_line.then_some(code)
    });
    rows.collect::<Option<Vec<_>>>().filter(|lines| !lines.is_empty())
}

pub fn fenced<'a>(listing: Node<'a>, is_kept: &impl Fn(Node<'a>) -> bool) -> String {
    let verbatim = |part: Node<'a>| {
        let mut writer = TextWriter::verbatim(part);
        // Lines of code may be chosen one by one, and the white space between them is in none.
        for node in part.descendants().filter(|node| is_kept(*node) || (node.is_blank() && node.is_visible())) {
            writer.push(node);
        }
        writer.finish()
    };
    let parts = (listing.tag() == "table").then(|| numbered_lines(listing)).flatten().unwrap_or(vec![listing]);
    let code = Vec::from_iter(parts.into_iter().map(verbatim)).join("\n");
    let fence = "`".repeat(longest_backticks(&code).max(2) + 1);
    format!("{fence}{}\n{code}\n{fence}", language(listing).unwrap_or_default())
}

pub fn span(code: &str) -> String {
    let (ticks, padding) = ("`".repeat(longest_backticks(code) + 1), if code.contains('`') { " " } else { "" });
    format!("{ticks}{padding}{code}{padding}{ticks}")
}

fn longest_backticks(code: &str) -> usize {
    code.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// The language that the listing, its `code` element or its wrappers name.
fn language(listing: Node<'_>) -> Option<&str> {
    let inner = listing.children().filter(|child| child.tag() == "code");
    let named = inner.chain(listing.lineage().take(3)).find_map(|element| {
        let classes = element.attribute("class").unwrap_or_default().split_whitespace();
        let in_class = |prefix| classes.clone().find_map(|class| class.strip_prefix(prefix));
        let declared = element.attribute("data-lang").or(element.attribute("data-language"));
        declared.or_else(|| LANGUAGE_PREFIXES.into_iter().find_map(in_class))
    })?;
    let is_name = named.len() <= 24 && named.chars().all(|c| c.is_ascii_alphanumeric() || "+#-_.".contains(c));
    (is_name && !NO_LANGUAGE.contains(&named)).then_some(named)
}
