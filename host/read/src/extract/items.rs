//! Finds a page's main list and reads its cards or rows as records.
//!
//! While a list is collected across pages, the first page decides which list it is and what its fields are called.
//! A last page with one card would otherwise yield the site's menu.

mod fields;
mod list;
mod pieces;
#[cfg(test)]
mod tests;

use kashsearch_page::{Node, Page, Role, Span};
use serde_json::{Map, Value};

use self::fields::Layout;
pub(crate) use self::list::List;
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
    first.map(|first| records(&first.continued_in(page, span), &first)).unwrap_or_default().into()
}

/// The members of `list` as records, with their fields named as those of `model` are.
pub(crate) fn records(list: &List<'_>, model: &List<'_>) -> Vec<Map<String, Value>> {
    table_rows(list).unwrap_or_else(|| {
        let layout = Layout::of(model).extended_by(list);
        list.members.iter().map(|member| layout.record(member)).collect()
    })
}

/// The records of a list that is the rows of tables with named columns.
fn table_rows(list: &List<'_>) -> Option<Vec<Map<String, Value>>> {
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
    let records = rows.map(|(grid, row)| {
        let link = row.iter().flatten().find_map(|cell| links(first.page(), cell.span()).next());
        let mut record = Map::from_iter(link.map(|link| (NODE_FIELD.to_owned(), link.id().0.into())));
        let cells = grid.named_cells(row).zip(&grid.columns);
        for ((name, text), _) in cells.filter(|((_, text), column)| !text.is_empty() || !column.is_empty()) {
            add_field(&mut record, &name, text);
        }
        link.and_then(Node::href).into_iter().for_each(|url| add_field(&mut record, "url", url.to_owned()));
        record
    });
    Some(records.filter(|record| record.values().any(|value| value != "")).collect())
}

/// The visible links in `span` that lead somewhere.
fn links(page: &Page, span: Span) -> impl Iterator<Item = Node<'_>> {
    span.nodes(page).filter(|node| node.is_visible() && leads_somewhere(*node))
}

fn leads_somewhere(node: Node<'_>) -> bool {
    node.href().is_some_and(|url| url.starts_with("http") && !url.ends_with('#'))
}
