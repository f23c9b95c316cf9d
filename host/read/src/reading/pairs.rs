//! Finds the values that stand beside labels: `Total: 7`, terms and definitions, two-cell rows, figures on cards.

use std::sync::LazyLock;

use kashsearch_page::dom::Flags;
use kashsearch_page::{Node, Page, Role, Span};
use kashsearch_text::struck::{in_force, unmarked};
use regex::Regex;
use rustc_hash::FxHashSet;

use super::flow::{Flow, Line, holder_of};
use super::grid::cell_text;

/// Longer text is prose, not a label.
const MAX_LABEL: usize = 60;
/// Where only the layout pairs two texts, a longer one is not taken for a value.
const MAX_FIGURE: usize = 40;
/// More lines than this under a caption are a section or a menu.
const MAX_VALUES: usize = 8;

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
    // A caption is the weakest sign, so it yields to any other pair with its words.
    let labels = FxHashSet::from_iter(found.iter().map(|pair| pair.label.to_lowercase()));
    let captioned = (0..lines.len()).filter_map(|index| under_caption(page, &lines[index..]));
    found.extend(captioned.filter(|pair| !labels.contains(&pair.label.to_lowercase())));
    found.sort_by_key(|pair| pair.node.id());
    found
}

/// The short lines under the first of `lines` if that is a caption, as in a sidebar. Either may be a control, since a
/// caption often opens an editor and a value is often a link.
fn under_caption<'a>(page: &'a Page, lines: &[Line<'_>]) -> Option<Pair<'a>> {
    let is_caption = |line: &Line<'_>| is_title(line.first) && is_title(line.last);
    let (caption, rest) = lines.split_first().filter(|(caption, _)| is_caption(caption))?;
    let (holder, above) = (holder_of(caption.first, rest.first()?.first), caption.first.rect());
    let is_apart = |node: Node<'_>| node.tag() == "hr" || matches!(node.role(), Role::Table | Role::Navigation);
    let mut previous = caption.last;
    let below = rest.iter().take_while(|line| {
        let between = Span { start: std::mem::replace(&mut previous, line.last).id(), end: line.first.id() };
        holder.contains(line.first) && !is_caption(line) && !between.nodes(page).any(is_apart)
    });
    let below = Vec::from_iter(below.take(MAX_VALUES + 1));
    let is_button = |outer: Node<'_>| outer.is_control() && outer.href().is_none();
    let values = below.iter().filter(|line| !line.first.ancestors().any(is_button));
    let values = Vec::from_iter(values.map(|line| line.text));
    // A title that leads elsewhere heads a card, and a wide box holds a section of the page.
    let is_field = caption.text.len() <= MAX_FIGURE
        && caption.text.contains(char::is_alphabetic)
        && caption.first.control().is_none_or(|control| control.href().is_none_or(|url| url.ends_with('#')))
        && holder.tag() != "body"
        && holder.rect().width * 2 <= page.viewport().width
        && below.first().is_some_and(|first| first.first.rect().y > above.y);
    let is_value = (1..=MAX_VALUES).contains(&below.len()) && values.iter().all(|text| text.len() <= MAX_FIGURE * 2);
    (is_field && is_value && !values.is_empty()).then(|| Pair {
        label: unmarked(caption.text).into(),
        value: in_force(&values.join(", ")).into(),
        node: page.node(caption.first.id()),
    })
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
