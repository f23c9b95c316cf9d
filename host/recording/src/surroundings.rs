//! The text around an element that says which one it is: its record, its column, its section, its neighbour.

use std::iter::successors;

use kashsearch_page::dom::Flags;
use kashsearch_page::{Node, Role, Span, Struck, TextWriter};
use kashsearch_text::{clip, fold, squash};

const MAX_TEXT: usize = 120;
/// A row of more nodes is a part of the layout and no record.
const MAX_RECORD_NODES: usize = 200;
/// The most texts that identify one record.
const MAX_RECORD_TEXTS: usize = 5;
/// How many nodes either side of an element are searched for its neighbour.
const NEIGHBOUR_REACH: usize = 60;

/// What a person would call `node`: its name, or else its first line.
pub(super) fn title(node: Node<'_>) -> String {
    if !node.name().is_empty() || node.role().is_field() {
        return node.name().into();
    }
    let block = |text: Node<'_>| text.ancestors().find(|outer| outer.is_block()).map(Node::id);
    let mut texts = node.subtree().take(MAX_RECORD_NODES).filter(|text| text.is_text() && text.is_visible()).peekable();
    while texts.next_if(|text| text.is_blank()).is_some() {}
    let first = texts.peek().copied().and_then(block);
    let mut line = TextWriter::new(node, Struck::Plain).up_to(MAX_TEXT * 8);
    texts.take_while(|text| block(*text) == first).for_each(|text| _ = line.push(text));
    clip(&line.finish(), MAX_TEXT).into()
}

/// The texts that tell the record of `node` from the others of its list; none if it is in no record.
pub(super) fn record_key(node: Node<'_>) -> Vec<String> {
    let Some(row) = record(node) else { return Vec::new() };
    let siblings = || row.parent().into_iter().flat_map(Node::children).filter(|other| is_one_of_many(*other));
    let position = siblings().take_while(|other| *other != row).count();
    let mut others: Vec<Vec<_>> = siblings()
        .filter(|other| *other != row)
        .map(|other| texts(other).map(|text| fold(&piece(text))).collect())
        .collect();

    let is_rank = |text: &str| [position, position + 1].iter().any(|rank| fold(text) == rank.to_string());
    let mut own: Vec<_> = data(row, node).map(|text| (text, piece(text))).collect();
    // What names a record comes first, and what changes from day to day last.
    own.sort_by_key(|(text, piece)| {
        let is_heading = text.ancestors().take_while(|outer| *outer != row).any(|outer| outer.role() == Role::Heading);
        let is_time = text.ancestors().take_while(|outer| *outer != row).any(|it| it.attribute("datetime").is_some());
        (is_rank(piece) || is_volatile(piece) || is_time, !is_heading)
    });

    let mut key: Vec<String> = Vec::new();
    for (index, (_, text)) in own.into_iter().enumerate() {
        let before = others.len();
        others.retain(|other| other.contains(&fold(&text)));
        // A caption such as `Name:` names nothing by itself.
        let follows_caption = key.last().is_some_and(|last| last.ends_with(':')) && key.len() == index;
        if index == 0 || others.len() < before || follows_caption {
            key.push(text);
        }
    }
    key.truncate(MAX_RECORD_TEXTS);
    key
}

/// Whether what stands with `node` shows every text of a record's `key`.
pub(super) fn shows_record(node: Node<'_>, key: &[String]) -> bool {
    let shown: Vec<String> = match record(node) {
        Some(row) => beside(row, node).map(piece).collect(),
        // The last record of a list has no twin to show that it is one.
        None => {
            let is_beside = |text: &Node<'_>| {
                text.ancestors().find(|outer| is_one_of_many(*outer)).is_none_or(|row| row.contains(node))
            };
            let mut parts = node.ancestors().take_while(|outer| is_small(*outer));
            let part = parts.find(|outer| data(*outer, node).next().is_some());
            let near = part.into_iter().flat_map(texts).filter(is_beside).map(piece);
            near.chain(node.section_heading().filter(is_beside).map(title)).collect()
        }
    };
    let shown: Vec<_> = shown.iter().map(|text| fold(text)).collect();
    key.iter().all(|text| shown.contains(&fold(text)))
}

/// The row, card or group around the record of `node`.
pub(super) fn outer_row(node: Node<'_>) -> Option<Node<'_>> {
    let inner = record(node).unwrap_or(node);
    inner.ancestors().find(|outer| is_one_of_many(*outer) && data(*outer, node).any(|text| !inner.contains(text)))
}

/// The heading of the table column that `node` lies in.
pub(super) fn column(node: Node<'_>) -> Option<String> {
    let is_cell = |cell: &Node<'_>| matches!(cell.role(), Role::Cell | Role::HeaderCell);
    let cell = node.lineage().find(is_cell)?;
    let index = successors(cell.previous_sibling(), |cell| cell.previous_sibling()).filter(is_cell).count();
    let table = cell.ancestors().find(|outer| outer.role() == Role::Table)?;
    let head = table.descendants().find(|row| row.role() == Role::Row).filter(|row| !row.contains(cell))?;
    head.children().filter(is_cell).nth(index).filter(|cell| cell.role() == Role::HeaderCell).map(title)
}

/// The named group or the heading, whichever is nearer, under which `node` stands.
pub(super) fn section(node: Node<'_>) -> Option<Node<'_>> {
    let is_group = |outer: &Node<'_>| matches!(outer.role(), Role::Group | Role::Region | Role::Table | Role::Frame);
    let group = node.ancestors().filter(is_group).find(|outer| !outer.name().is_empty());
    let heading = node.section_heading().filter(|heading| !heading.contains(node) && !node.contains(*heading));
    group.into_iter().chain(heading).max_by_key(|part| part.id())
}

/// The plain text that stands closest to `node`: in the smallest part that has any, on its line or else before it.
pub(super) fn nearest_text(node: Node<'_>) -> Option<String> {
    let is_plain = |text: &Node<'_>| is_readable(*text) && text.control().is_none();
    for part in node.ancestors() {
        let before = preceding(node, part).find(is_plain);
        let after = following(node, part).find(is_plain);
        let mut either = before.into_iter().chain(after);
        let on_line = either.clone().find(|text| text.rect().shares_line_with(node.rect()));
        if let Some(text) = on_line.or_else(|| either.next()) {
            return Some(piece(text));
        }
    }
    None
}

fn preceding<'a>(node: Node<'a>, part: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    Span { start: part.id(), end: node.id() }.nodes(node.page()).rev().take(NEIGHBOUR_REACH)
}

fn following<'a>(node: Node<'a>, part: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    Span { start: node.span().end, end: part.span().end }.nodes(node.page()).take(NEIGHBOUR_REACH)
}

/// The innermost small row that holds `node` and some data beside it.
pub(super) fn record(node: Node<'_>) -> Option<Node<'_>> {
    let mut parts = node.ancestors().take_while(|outer| is_small(*outer));
    parts.find(|outer| is_one_of_many(*outer) && data(*outer, node).next().is_some())
}

/// Looser than [`Node::is_row`], since a card that has lost its button is still a card.
fn is_one_of_many(part: Node<'_>) -> bool {
    fn shape(node: Node<'_>) -> (&str, Option<&str>, Option<&str>) {
        let class = node.attribute("class").and_then(|all| all.split_whitespace().next());
        (node.tag(), class, node.children().find(|child| !child.is_blank()).map(Node::tag))
    }
    let neighbours = || {
        let steps = [Node::previous_sibling, Node::next_sibling].into_iter();
        steps.filter_map(|step| successors(step(part), |other| step(*other)).find(|other| !other.is_filler()))
    };
    let is_plain_block = part.is_block() && matches!(part.role(), Role::Generic | Role::Region | Role::Form);
    part.is_row() || (is_plain_block && neighbours().any(|other| shape(other) == shape(part)))
}

pub(super) fn is_small(part: Node<'_>) -> bool {
    part.subtree().nth(MAX_RECORD_NODES).is_none()
}

/// The texts of `part` that say what it is about: neither those of `node` nor the captions of other actions.
fn data<'a>(part: Node<'a>, node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    beside(part, node).filter(move |text| {
        let is_action =
            |control: Node<'_>| control == node || (control.role() != Role::Link && control.contains(*text));
        !node.contains(*text) && !text.control().is_some_and(is_action)
    })
}

/// The texts of `part`, without those of the other items of any list in it that holds `node`.
fn beside<'a>(part: Node<'a>, node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let items = node.ancestors().take_while(|outer| *outer != part).filter(|outer| matches!(outer.tag(), "li" | "tr"));
    let lists: Vec<_> = items.filter_map(|item| Some((item.parent()?, item))).collect();
    texts(part).filter(move |text| lists.iter().all(|(list, item)| item.contains(*text) || !list.contains(*text)))
}

fn texts(part: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    part.subtree().take(MAX_RECORD_NODES).filter(|text| is_readable(*text))
}

fn is_readable(text: Node<'_>) -> bool {
    text.is_visible() && !text.is_churning() && text.raw_text().is_some_and(|raw| raw.contains(char::is_alphanumeric))
}

/// Whether it is an amount or an age.
fn is_volatile(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
        && (text.contains(['$', '€', '£', '¥', '₹', '%']) || text.ends_with(" ago"))
}

fn piece(text: Node<'_>) -> String {
    clip(&squash(start(text.raw_text().unwrap_or_default())), MAX_TEXT).into()
}

fn start(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_TEXT * 8)]
}

/// Whether it is a drawn field or a card. Either is a plain button while it lacks its caption or its inner controls.
pub(super) fn is_pressed_whole(node: Node<'_>) -> bool {
    let shows_hand = |node: Node<'_>| node.flags().contains(Flags::POINTER);
    let is_card = node.control().is_none() && shows_hand(node) && !node.parent().is_some_and(shows_hand);
    node.is_drawn_field() || is_card
}
