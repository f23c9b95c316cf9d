//! Finds a page's main list and reads its cards or rows as records.
//!
//! While a list is collected across pages, the first page decides which list it is and what its fields are called.
//! A last page with one card would otherwise yield the site's menu.

mod fields;
mod kin;
mod list;
mod naming;
mod pieces;
#[cfg(test)]
mod tests;

use kashsearch_page::{Node, Page, Role, Span};
use serde_json::{Map, Value};

use self::fields::Layout;
use self::kin::Build;
pub(crate) use self::list::List;
use self::list::Member;
use super::kinds::add_field;
use super::{NODE_FIELD, Request};
use crate::reading::grid::Grid;

/// What people call the members of any list.
pub(crate) const MEMBER_NOUNS: &str = "item card record result listing entry row";

pub(super) fn items(request: &Request<'_>) -> Value {
    let (page, span) = (&**request.page, request.span());
    let Some((first_page, first_span)) = request.first else {
        let list = List::best(page, span, request.what);
        return list.map(|list| records(&list, &list)).unwrap_or_default().into();
    };
    let first = List::best(first_page, first_span, request.what);
    let rows = first.map(|first| rows(&first.continued_in(page, span), &first)).unwrap_or_default();
    let with_row = |(row, mut record): (Node<'_>, Map<_, _>)| {
        record.extend(request.row_field(row));
        record
    };
    rows.into_iter().map(with_row).collect()
}

/// The members of `list` as records, with their fields named as those of `model` are.
pub(crate) fn records(list: &List<'_>, model: &List<'_>) -> Vec<Map<String, Value>> {
    rows(list, model).into_iter().map(|(_, record)| record).collect()
}

/// A record with its element.
type Row<'a> = (Node<'a>, Map<String, Value>);

fn rows<'a>(list: &List<'a>, model: &List<'_>) -> Vec<Row<'a>> {
    table_rows(list).unwrap_or_else(|| {
        // Cards of another build, such as featured ones, have their title and price in other places.
        let usual = Build::usual_in(model);
        let layouts = [true, false]
            .map(|is_usual| Layout::of(&usual.select(model, is_usual)).extended_by(&usual.select(list, is_usual)));
        let row = |member: &Member<'a>| (member.root, layouts[usize::from(!usual.fit(member))].record(member));
        list.members.iter().map(row).collect()
    })
}

/// The records of a list that is the rows of tables with named columns.
fn table_rows<'a>(list: &List<'a>) -> Option<Vec<Row<'a>>> {
    let first = list.members.first()?.root;
    let grids = (first.role() == Role::Row).then(|| Grid::all_in(first.page(), first.page().root().span()))?;
    let tables = grids.iter().filter(|grid| list.members.iter().any(|member| grid.table.contains(member.root)));
    let tables: Vec<_> = tables.collect();
    if !tables.iter().any(|grid| grid.has_header()) {
        return None;
    }
    let rows = tables.into_iter().flat_map(|grid| grid.rows.iter().map(move |row| (grid, row)));
    let is_in_span = |row: &[Option<Node<'_>>]| row.iter().flatten().any(|cell| list.span.contains(*cell));
    // One cell across all columns is a subheading or a pager.
    let rows = rows.filter(|(_, row)| is_in_span(row) && (row.len() == 1 || row.first() != row.last()));
    let records = rows.filter_map(|(grid, row)| {
        let link = row.iter().flatten().find_map(|cell| links(first.page(), cell.span()).next());
        let mut record = Map::from_iter(link.map(|link| (NODE_FIELD.to_owned(), link.id().0.into())));
        let cells = grid.named_cells(row).zip(&grid.columns).zip(row);
        for (((name, text), _), cell) in cells.filter(|(((_, text), column), _)| !text.is_empty() || !column.is_empty())
        {
            let mut parts = cell.iter().flat_map(|cell| cell.descendants());
            let exact = parts.find_map(|part| datetime(part).filter(|_| part.text() == text));
            add_field(&mut record, &name, exact.map_or(text, String::from));
        }
        link.and_then(Node::href).into_iter().for_each(|url| add_field(&mut record, "url", url.to_owned()));
        Some((Grid::element_of(row)?, record))
    });
    Some(records.filter(|(_, record)| record.values().any(|value| value != "")).collect())
}

/// The visible links in `span` that lead somewhere.
fn links(page: &Page, span: Span) -> impl Iterator<Item = Node<'_>> {
    span.nodes(page).filter(|node| node.is_visible() && leads_somewhere(*node))
}

/// The time in full that an element gives for its words, such as `3 days ago`. On an edit, it is when that was made.
fn datetime(element: Node<'_>) -> Option<&str> {
    element.attribute("datetime").filter(|time| !time.trim().is_empty() && !matches!(element.tag(), "ins" | "del"))
}

fn leads_somewhere(node: Node<'_>) -> bool {
    node.href().is_some_and(|url| url.starts_with("http") && !url.ends_with('#'))
}
