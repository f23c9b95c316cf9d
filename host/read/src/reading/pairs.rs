//! Finds the values that stand beside labels: `Total: 7`, terms and definitions, two-cell rows, figures on cards.

use std::sync::LazyLock;

use kashsearch_page::dom::Flags;
use kashsearch_page::{Node, Page, Role, Span};
use kashsearch_text::struck::{in_force, unmarked};
use regex::Regex;

use super::flow::{Flow, Line, holder_of};
use super::grid::cell_text;

/// Longer text is prose, not a label.
const MAX_LABEL: usize = 60;
/// Where only the layout pairs two texts, a longer one is not taken for a value.
const MAX_FIGURE: usize = 40;

/// A label that needs no colon: `Order No. 1042`.
static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| kashsearch_text::pattern(r"(?i)^([\p{L} ]{2,30} (?:no\.|id|number)) #?([\w-]*\d[\w-]*)$"));

/// A label and its value.
#[derive(Debug, Clone)]
pub struct Pair<'a> {
    /// The label, without its colon.
    pub label: String,
    /// The value, without any that it has replaced.
    pub value: String,
    /// The label's first text node.
    pub node: Node<'a>,
}

/// Every visible pair in `span`, in the page's order.
pub fn pairs(page: &Page, span: Span) -> Vec<Pair<'_>> {
    let flow = Flow::visible(page, span);
    let lines: Vec<_> = flow.lines().collect();
    let mut found = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let node = page.node(line.first.id());
        let mut add = |label: &str, value: String| {
            let label = label.trim_end_matches([':', '：', ' ']);
            if !value.is_empty() && label.chars().count() <= MAX_LABEL && label.chars().any(char::is_alphabetic) {
                found.push(Pair { label: unmarked(label).into(), value: in_force(&value).into(), node });
            }
        };
        let inline = within_line(*line);
        if inline.is_empty() && line.text.len() <= MAX_LABEL * 4 && line.first.control().is_none() {
            let value = by_markup(*line).or_else(|| by_layout(&lines, index));
            add(line.text, value.unwrap_or_default());
        }
        inline.into_iter().for_each(|(label, value)| add(label, value.to_owned()));
    }
    found
}

/// `Total: 7`, several such parted by bars, or a label in an element of its own before a figure.
fn within_line(line: Line<'_>) -> Vec<(&str, &str)> {
    let parts = line.text.split(['|', '·', '•']).map(str::trim);
    let with_colon: Vec<_> = parts.filter_map(|part| part.split_once(": ").or_else(|| part.split_once('：'))).collect();
    let numbered = NUMBERED.captures(line.text).filter(|_| with_colon.is_empty()).map(|parts| parts.extract().1.into());
    if !with_colon.is_empty() || numbered.is_some() || line.first == line.last {
        return with_colon.into_iter().chain(numbered).collect();
    }
    let label = line.first.raw_text().unwrap_or_default().trim();
    let is_bold = line.first.parent().is_some_and(|parent| parent.flags().contains(Flags::BOLD));
    let value = line.text.strip_prefix(label).map(|rest| rest.trim_start_matches([':', ' ']));
    let is_value = |value: &&str| label.ends_with(':') || is_figure(value) || (is_bold && value.len() <= MAX_FIGURE);
    value.filter(|value| !value.is_empty()).filter(is_value).map(|value| (label, value)).into_iter().collect()
}

/// The definitions of a term, or the other cell of a row.
fn by_markup(line: Line<'_>) -> Option<String> {
    let is_label = |node: &Node<'_>| matches!(node.tag(), "dt" | "th" | "td");
    let label =
        line.holder().lineage().take(4).find(is_label).filter(|label| label.text_up_to(400) == unmarked(line.text))?;
    let mut later = std::iter::successors(label.next_sibling(), |node| node.next_sibling()).filter(|it| !it.is_text());
    if label.tag() == "dt" {
        let definitions = later.take_while(|node| node.tag() == "dd").map(cell_text);
        return Some(definitions.collect::<Vec<_>>().join(", "));
    }
    let row = label.parent()?;
    let cells: Vec<_> = row.children().filter(|cell| !cell.is_text() && cell.is_visible()).collect();
    let is_marked = line.text.ends_with(':') || (label.tag() == "th" && cells.iter().any(|cell| cell.tag() == "td"));
    let is_first_of_two = cells.len() == 2 && cells[0] == label;
    let alternates = is_marked && cells.len() % 2 == 0 && cells.iter().step_by(2).all(|it| it.tag() == label.tag());
    // No other reading is tried for a cell: its neighbours in the text belong to other columns.
    let value = later.next().filter(|value| value.tag() == "td" && (is_first_of_two || alternates));
    Some(value.map(cell_text).unwrap_or_default())
}

/// The line after a label with a colon, or the other line of a box that holds just two.
fn by_layout(lines: &[Line<'_>], index: usize) -> Option<String> {
    let label = lines[index];
    let line_at = |offset: isize| lines.get(index.checked_add_signed(offset)?).copied();
    if label.text.ends_with([':', '：']) {
        let next = line_at(1).filter(|next| !next.text.ends_with(':') && next.first.control().is_none_or(is_link))?;
        return Some(next.text.to_owned());
    }
    [(1, [-1, 2]), (-1, [-2, 1])].into_iter().find_map(|(offset, outside)| {
        let value = line_at(offset)?;
        let holder = holder_of(label.first, value.last);
        let is_alone = outside.into_iter().filter_map(line_at).all(|other| !holder.contains(other.first));
        let is_beside = offset == 1 && label.first.rect().shares_line_with(value.first.rect());
        // One of the two stands out: a title over its text, or a value under its caption.
        let is_under_title =
            offset == 1 && is_title(label.first) != is_title(value.first) && label.text.len() <= MAX_FIGURE;
        let is_value = is_figure(value.text) || ((is_beside || is_under_title) && value.text.len() <= MAX_FIGURE * 2);
        let is_box = holder.tag() != "body" && holder.role() != Role::List && value.first.control().is_none();
        (is_alone && is_box && is_value && !is_figure(label.text)).then(|| value.text.to_owned())
    })
}

fn is_title(text: Node<'_>) -> bool {
    text.parent().is_some_and(|parent| parent.flags().contains(Flags::BOLD) || parent.role() == Role::Heading)
}

fn is_link(control: Node<'_>) -> bool {
    control.role() == Role::Link
}

/// Whether `text` is short and mostly a number: an amount, a date, a count.
fn is_figure(text: &str) -> bool {
    let digits = text.chars().filter(char::is_ascii_digit).count();
    digits > 0 && text.len() <= MAX_FIGURE && text.chars().filter(|c| c.is_alphabetic()).count() <= digits + 3
}
