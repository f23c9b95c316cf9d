//! Finds what belongs to the record, section or column that some text names.
//!
//! Invariant: what the anchor's own record lacks is never taken from the record beside it.

use kashsearch_language::target::{Kind, Selector};
use kashsearch_page::{Node, Role, Span};

use super::anchor::Anchors;
use crate::role::{is_record, is_region, size};

/// An unmarked box with no more nodes than this is about one thing.
const MAX_CARD: u32 = 60;
/// How many more nodes a record may have than the box that holds its content: a picture, a badge.
const MAX_WRAPPING: u32 = 20;

/// The link that is the title of a record or a heading: the one that holds its first words.
pub(super) fn title_link(record: Node<'_>) -> Option<Node<'_>> {
    let has_words =
        |node: &Node<'_>| node.is_visible() && node.raw_text().is_some_and(|it| it.contains(char::is_alphabetic));
    let title = record.subtree().find(|node| node.role() == Role::Heading).unwrap_or(record);
    // A button there may be Delete, so it has to be all that the record says.
    let is_title = |control: &Node<'_>| control.role() == Role::Link || control.text() == record.text();
    title.descendants().find(has_words)?.control().filter(is_title)
}

/// The empty link that a card stretches over `node`, so that a click anywhere on the card follows it.
pub(super) fn covering_link(node: Node<'_>) -> Option<Node<'_>> {
    let card = node.ancestors().take_while(|outer| size(*outer) <= MAX_CARD).last()?;
    let covers =
        |link: &Node<'_>| link.rect().intersection(node.rect()) == node.rect() && link.text_up_to(1).is_empty();
    card.descendants().filter(|link| link.role() == Role::Link && link.is_visible() && node.is_visible()).find(covers)
}

/// The section, group or table that `anchor` is the title of.
pub(super) fn titled_span(anchor: Node<'_>) -> Option<Span> {
    anchor.lineage().take(4).find_map(|node| match node.tag() {
        "legend" | "caption" | "summary" => Some(node.parent()?.span()),
        "li" if node != anchor && node.children().any(|it| it.role() == Role::List && it.id() > anchor.id()) => {
            Some(node.span())
        }
        _ if node.role() == Role::Heading => Some(node.section()),
        _ => (node == anchor && is_region(node)).then(|| node.span()),
    })
}

/// Whether `anchor` is a title, and `node` stands under another.
pub(super) fn is_in_other_section(node: Node<'_>, anchor: Node<'_>) -> bool {
    // The titles of the cards in a list start no section of the page.
    let in_card = |heading: Node<'_>| heading.lineage().any(is_record) && !anchor.lineage().any(is_record);
    let heading = node.subtree().find(|inner| inner.role() == Role::Heading).or(node.section_heading());
    titled_span(anchor).is_some_and(|span| !span.contains(node))
        && heading != anchor.section_heading()
        && !heading.is_some_and(in_card)
}

/// Whether the two belong to different records: `node` is outside the anchor's row, and that row is a table's or has
/// a twin that holds `node`.
pub(super) fn are_apart(node: Node<'_>, anchor: Node<'_>) -> bool {
    // A twin with nothing else to say is a cell of the same record, or one link in a list.
    let is_data = |text: Node<'_>| {
        let is_free =
            text.control().is_none_or(|control| control.role() == Role::Link || control.role().is_checkable());
        text.is_text() && !text.is_blank() && is_free && !node.contains(text)
    };
    let mut own_rows = anchor.lineage().take_while(|row| !row.contains(node)).filter(|row| is_record(*row));
    own_rows.any(|row| {
        let is_twin = |other: &Node<'_>| other.is_row() && other.parent() == row.parent() && other.tag() == row.tag();
        row.role() == Role::Row || node.ancestors().find(is_twin).is_some_and(|twin| twin.descendants().any(is_data))
    })
}

/// Whether each is in a record that has buttons and words of its own, as a dish on a menu and one in a basket are.
fn are_in_two_lists(node: Node<'_>, anchor: Node<'_>) -> bool {
    let has_button = |row: Node<'_>| row.descendants().any(|part| part.role() == Role::Button && part.is_visible());
    let is_data = |text: Node<'_>| {
        text.is_text() && !text.is_blank() && text.control().is_none_or(|it| it != node && it.role() != Role::Button)
    };
    let has_words = |row: &Node<'_>| row.descendants().any(is_data);
    anchor.row().is_some_and(|row| is_record(row) && !row.contains(node) && has_button(row))
        && node.ancestors().filter(|row| is_record(*row)).find(has_words).is_some_and(|row| !row.contains(anchor))
}

/// Those of `candidates`, which are in document order, that are in the row, card or section that `anchor` names.
pub(super) fn held<'a>(
    candidates: &[Node<'a>],
    anchor: Node<'a>,
    anchors: &Anchors<'a>,
    selector: &Selector,
) -> Vec<Node<'a>> {
    let title =
        anchor.lineage().take(if selector.ordinal.is_some() { 4 } else { 1 }).find(|node| node.role() == Role::Heading);
    let inside = |span: Span| -> Vec<_> {
        let from = candidates.partition_point(|node| node.id() < span.start);
        let within = candidates[from..].iter().copied().take_while(|node| span.contains(*node));
        let is_title = |node: Node<'_>| title.is_some_and(|title| title.contains(node) || node.contains(title));
        within
            .filter(|node| anchors.are_containers || !((node.contains(anchor) && !node.is_text()) || is_title(*node)))
            .collect()
    };
    let enclosing = |role| anchor.lineage().find(|node| node.role() == role).map(Node::span);
    let declared = match anchors.kind {
        _ if anchors.are_containers => Some(anchor.span()),
        Some(Kind::Row) => enclosing(Role::Row),
        Some(Kind::Dialog) => anchor.page().dialogs().find(|dialog| dialog.contains(anchor)).map(Node::span),
        Some(Kind::Form) => enclosing(Role::Form).filter(|_| titled_span(anchor).is_none()),
        _ => None,
    };
    if let Some(span) = declared {
        return inside(span);
    }
    if column_header(anchor).is_some() {
        return column(anchor).flat_map(|cell| inside(cell.span())).collect();
    }
    let opened = anchor.control().into_iter().flat_map(|control| control.related("aria-controls")).map(Node::span);
    if let Some(mut found) = titled_span(anchor).into_iter().chain(opened).map(inside).find(|found| !found.is_empty()) {
        // The last heading of a column has a section that runs on past the column.
        let has_list = |outer: &Node<'_>| found.iter().filter(|node| outer.contains(**node)).nth(1).is_some();
        if let Some(column) = anchor.ancestors().find(has_list).filter(|_| selector.ordinal.is_some()) {
            found.retain(|node| column.contains(*node));
        }
        return found;
    }
    let mut holders = anchor.ancestors().map(|holder| (holder, inside(holder.span())));
    let Some((holder, mut found)) = holders.find(|(_, found)| !found.is_empty()) else { return Vec::new() };
    found.retain(|node| !are_apart(*node, anchor) && !are_in_two_lists(*node, anchor));
    // A card often keeps its content in a wrapper.
    let is_all_of = |row: Node<'_>| {
        is_record(row) && size(row) <= size(holder) + MAX_WRAPPING && inside(row.span()).len() == found.len()
    };
    if is_record(holder)
        || holder.row().is_some_and(is_all_of)
        || holder.role() == Role::Dialog
        || (anchors.kind == Some(Kind::Dialog) && holder.is_pinned())
    {
        found
    } else {
        unmarked(found, anchor, holder, anchors.kind == Some(Kind::Row))
    }
}

/// Where nothing marks a record's bounds, it is the anchor's line, or else what follows up to the next like it.
fn unmarked<'a>(mut found: Vec<Node<'a>>, anchor: Node<'a>, holder: Node<'a>, is_line: bool) -> Vec<Node<'a>> {
    let is_on_line = |node: &Node<'_>| node.rect().shares_line_with(anchor.rect());
    let run = run_after(anchor, holder);
    let is_title = titled_span(anchor).is_some();
    let is_card = size(holder) <= MAX_CARD && holder.role() != Role::Main && holder.tag() != "body";
    if found.iter().any(is_on_line) || (is_line && !is_card) {
        found.retain(is_on_line);
    } else if is_title
        && found
            .iter()
            .all(|node| node.id() > anchor.id() && node.row().is_some_and(|row| holder.contains(row) && row != holder))
    {
        // A list that a heading stands over, each in a wrapper of its own.
        found.retain(|node| !is_in_other_section(*node, anchor));
    } else if !is_card || run.end < holder.span().end || found.iter().any(|node| run.contains(*node)) {
        let is_in_reach = |node: &Node<'_>| is_card || node.section_heading() == anchor.section_heading();
        found.retain(|node| run.contains(*node) && !is_in_other_section(*node, anchor) && is_in_reach(node));
    }
    found
}

/// The cells under the header that `anchor` is in; none if it is in none.
pub(crate) fn column(anchor: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    column_header(anchor).into_iter().flat_map(|header| {
        let table = header.ancestors().find(|outer| outer.role() == Role::Table);
        let sides = header.rect().x..header.rect().right();
        let is_under =
            move |cell: &Node<'_>| cell.role() == Role::Cell && sides.contains(&(cell.rect().center().x as i32));
        table.into_iter().flat_map(Node::descendants).filter(is_under)
    })
}

fn column_header(anchor: Node<'_>) -> Option<Node<'_>> {
    // One that sorts its column is a button too.
    let is_header = |node: &Node<'_>| node.role() == Role::HeaderCell || node.tag() == "th";
    let header = anchor.lineage().take(4).find(is_header)?;
    let mut cells = header.parent()?.children().filter(|cell| !cell.is_blank());
    (header.attribute("scope") == Some("col") || cells.all(|cell| is_header(&cell))).then_some(header)
}

/// From `anchor` to the next child of `holder` that looks like the one that it is in.
fn run_after(anchor: Node<'_>, holder: Node<'_>) -> Span {
    let own = anchor.lineage().find(|node| node.parent() == Some(holder)).unwrap_or(anchor);
    let is_peer = |node: &Node<'_>| {
        let is_alike = node.tag() == own.tag() && node.attribute("class") == own.attribute("class");
        is_alike && !node.is_blank() && !node.subtree().any(Node::is_control)
    };
    let peer = std::iter::successors(own.next_sibling(), |node| node.next_sibling()).find(is_peer);
    Span { start: anchor.id(), end: peer.map_or(holder.span().end, Node::id) }
}
