//! Which items share a line: those of a record, and those that stand side by side.

use super::{Item, Kind};
use crate::model::markup::{first_class, later_siblings};
use crate::model::{Node, Page, Role};

/// A taller table row lays a page out.
const MAX_TABLE_ROW_HEIGHT: i32 = 150;
/// A taller row, or a card that is larger either way, is a part of the page.
const MAX_ROW_HEIGHT: i32 = 200;
const MAX_CARD_SIDE: i32 = 460;
/// A record has no more nodes than this.
const MAX_RECORD_NODES: u32 = 400;
/// Anything taller is not on a line with its neighbour.
const MAX_LINE_HEIGHT: i32 = 60;
/// Texts that are closer than this read as one phrase.
const WORD_GAP: i32 = 6;
/// So many nameless controls in a row are the cells of a grid.
const MIN_REPEATS: usize = 8;

/// Whether it is a row, a card or a message that is small enough to be one line.
pub(super) fn is_record(node: Node<'_>) -> bool {
    let rect = node.rect();
    if node.role() == Role::Row {
        return rect.height <= MAX_TABLE_ROW_HEIGHT;
    }
    let is_small = rect.height <= MAX_ROW_HEIGHT || rect.width.max(rect.height) <= MAX_CARD_SIDE;
    // Badges that wrap are one below the other too.
    let is_wide = |part: Node<'_>| part.rect().width * 3 >= rect.width * 2;
    let is_more = |part: Node<'_>| {
        let is_section = matches!(part.role(), Role::Table | Role::Dialog) || part.heading_level() == Some(1);
        part.is_visible()
            && (is_section || matches!(part.tag(), "pre" | "textarea") || (is_wide(part) && heads_list(part)))
    };
    node.is_row() && is_small && node.span().end.0 - node.id().0 <= MAX_RECORD_NODES && !node.descendants().any(is_more)
}

/// Whether it is a record with another below it. The lines of a card may be alike too, but each says one thing.
fn heads_list(row: Node<'_>) -> bool {
    let says_something =
        |part: &Node<'_>| part.is_visible() && (part.role().is_field() || (part.is_text() && !part.is_blank()));
    let is_record =
        |row: Node<'_>| row.is_row() && (row.tag() == "li" || row.subtree().filter(says_something).nth(1).is_some());
    let is_next = |next: Node<'_>| {
        first_class(next) == first_class(row) && next.rect().y >= row.rect().bottom() - 1 && is_record(next)
    };
    is_record(row) && later_siblings(row).next().is_some_and(is_next)
}

/// Puts the finishing touches to `items`, whose lines so far follow blocks and records alone.
pub(super) fn arrange(page: &Page, items: Vec<Item>) -> Vec<Item> {
    let mut items = without_repeats(page, items);
    for record in items.chunk_by_mut(|a, b| a.record.is_some() && a.record == b.record) {
        record[0].fills_record = record.len() == 1 && record[0].record.is_some();
    }
    let (mut line, mut block) = (0, 0);
    for index in 0..items.len() {
        let (earlier, later) = items.split_at_mut(index);
        let item = &mut later[0];
        let starts_block = std::mem::replace(&mut block, item.line) != item.line;
        if let Some(last) = earlier.last_mut() {
            let gap = gap_within_line(page, last, item);
            let is_apart = |it: &Item| it.record.is_some() && !it.fills_record;
            line += u32::from(starts_block && (gap.is_none() || is_apart(last) || is_apart(item)));
            let are_texts = last.kind == Kind::Text && item.kind == Kind::Text && last.line == line;
            item.opens_cell |=
                are_texts && gap.is_none_or(|gap| gap > WORD_GAP) && (starts_block || item.record.is_some());
            item.line = line;
        } else {
            item.line = 0;
        }
    }
    for index in 0..items.len() {
        items[index].is_named_by_row = is_named_by_row(page, &items[index], &items[index + 1..]);
    }
    items
}

/// The space between two items, if the second stands right of the first on its line.
fn gap_within_line(page: &Page, first: &Item, second: &Item) -> Option<i32> {
    let [left, right] = [first, second].map(|item| page.node(item.node).rect());
    let is_code =
        |item: &Item| item.text.contains('\n') || page.node(item.node).ancestors().take(3).any(|it| it.tag() == "pre");
    let is_beside =
        left.shares_line_with(right) && right.x >= left.right() - 2 && left.height.max(right.height) <= MAX_LINE_HEIGHT;
    (is_beside && !is_code(first) && !is_code(second)).then(|| right.x - left.right())
}

/// Keeps only the first of many nameless controls that are alike.
fn without_repeats(page: &Page, mut items: Vec<Item>) -> Vec<Item> {
    let guess = |item: &Item| {
        let node = page.node(item.node);
        let is_cell = item.kind == Kind::Control
            && node.role() == Role::Clickable
            && item.record.is_none_or(|it| it == item.node);
        (is_cell && node.has_guessed_name()).then(|| node.name())
    };
    let mut is_kept = Vec::with_capacity(items.len());
    for run in items.chunk_by_mut(|a, b| guess(a).is_some() && guess(a) == guess(b)) {
        let is_grid = run.len() >= MIN_REPEATS;
        if is_grid {
            run[0].repeats = run.len() - 1;
        }
        is_kept.extend((0..run.len()).map(|index| index == 0 || !is_grid));
    }
    items.into_iter().zip(is_kept).filter_map(|(item, is_kept)| is_kept.then_some(item)).collect()
}

/// Whether `item` is a record's box, whose name only repeats the title that comes later in it.
fn is_named_by_row(page: &Page, item: &Item, later: &[Item]) -> bool {
    let node = page.node(item.node);
    let mut rest = later.iter().take_while(|next| item.record.is_some() && next.record == item.record);
    let title = node.role().is_checkable().then(|| rest.find(|next| next.is_title(page))).flatten();
    title.map(|title| title.words(page)).is_some_and(|words| words.len() > 2 && node.marked_name().contains(words))
}
