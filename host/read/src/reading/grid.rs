//! A table as a grid: spans expanded, and the header told from the body.

use kashsearch_page::dom::Flags;
use kashsearch_page::{Node, Page, Role, Span, Visibility};
use kashsearch_text::squash;

/// Spans stop at this many columns, so that a few attributes cannot make millions of cells.
const MAX_COLUMNS: usize = 200;

/// The cells of one table. A cell that spans several places stands in each.
#[derive(Debug)]
pub struct Grid<'a> {
    /// The table.
    pub table: Node<'a>,
    /// The name of each column; empty where it has none.
    pub columns: Vec<String>,
    /// The rows below the header, each as wide as `columns`.
    pub rows: Vec<Vec<Option<Node<'a>>>>,
}

impl<'a> Grid<'a> {
    /// The tables of data that `span` holds or lies in. One that holds other tables only lays the page out.
    pub fn all_in(page: &'a Page, span: Span) -> Vec<Self> {
        let is_table = |node: &Node<'_>| node.role() == Role::Table && node.is_visible();
        let enclosing = page.node(span.start).ancestors().find(is_table);
        let mut grids: Vec<Self> = Vec::new();
        for table in enclosing.into_iter().chain(span.nodes(page).filter(is_table)) {
            let mut grid = Self::of(table, span);
            // A header that stays put while the body scrolls is often a table of its own.
            let is_header = |last: &mut Self| last.rows.is_empty() && last.columns.len() == grid.columns.len();
            if let Some(header) = grids.pop_if(|last| is_header(last) && !grid.has_header()) {
                grid.columns = header.columns;
            }
            let is_layout = !grid.has_header() && table.descendants().any(|inner| is_table(&inner));
            if !is_layout && !grid.columns.is_empty() {
                grids.push(grid);
            }
        }
        grids
    }

    fn of(table: Node<'a>, span: Span) -> Self {
        let mut rows = expand(table);
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        rows.iter_mut().for_each(|row| row.resize(width, None));
        let mut header_rows = rows.iter().take_while(|row| is_header_row(row, is_declared_header)).count();
        let is_bold_row = |index: usize| rows.get(index).is_some_and(|row| is_header_row(row, is_bold));
        if header_rows == 0 && rows.len() > 1 && width > 1 && is_bold_row(0) && !is_bold_row(1) {
            header_rows = 1;
        }
        let mut body = rows.split_off(header_rows);
        body.retain(|row| row.iter().flatten().any(|cell| span.contains(*cell)));
        // A title across the whole table names no column. Alone, it heads the first of the body's groups.
        let titles: Vec<_> = rows.extract_if(.., |row| width > 1 && row.first() == row.last()).collect();
        if rows.is_empty() {
            body.splice(..0, titles);
        }
        let name = |column: usize| {
            let mut cells: Vec<_> = rows.iter().filter_map(|row| row[column]).collect();
            cells.dedup();
            // The box that selects every row has a state, but that is no name.
            cells.retain(|cell| !(cell.text().is_empty() && cell.descendants().any(|it| it.checked().is_some())));
            squash(&cells.into_iter().map(cell_text).collect::<Vec<_>>().join(" "))
        };
        Self { table, columns: (0..width).map(name).collect(), rows: body }
    }

    /// Whether any column has a name.
    pub fn has_header(&self) -> bool {
        self.columns.iter().any(|name| !name.is_empty())
    }

    /// The text of each cell of `row`, with its column's name or number.
    pub fn named_cells(&self, row: &[Option<Node<'a>>]) -> impl Iterator<Item = (String, String)> {
        self.columns.iter().zip(row).enumerate().map(|(index, (name, cell))| {
            let name = if name.is_empty() { format!("column {}", index + 1) } else { name.clone() };
            (name, cell.map(cell_text).unwrap_or_default())
        })
    }

    /// The element of one of its rows. A cell that reaches down into the row begins before it.
    pub fn element_of(row: &[Option<Node<'a>>]) -> Option<Node<'a>> {
        let own = row.iter().flatten().max_by_key(|cell| cell.id())?;
        own.ancestors().find(|outer| outer.role() == Role::Row || outer.tag() == "tr")
    }

    /// The table's caption, or else the heading above it.
    pub fn title(&self) -> &'a str {
        let heading = || self.table.section_heading().map_or("", Node::name);
        if self.table.name().is_empty() { heading() } else { self.table.name() }
    }
}

/// What a cell shows: its text, or else the value of its field or the name of its picture.
pub fn cell_text(cell: Node<'_>) -> String {
    let text = cell.marked_text();
    let shown = |node: Node<'_>| match node.checked() {
        Some(state) => Some(format!("{state:?}").to_lowercase()),
        None if node.role().is_field() => node.value().map(|value| squash(&value)),
        None => (!node.name().is_empty()).then(|| node.name().to_owned()),
    };
    let pictured = || cell.descendants().filter(|node| node.is_visible()).find_map(shown).unwrap_or_default();
    if text.is_empty() { pictured() } else { text }
}

fn expand(table: Node<'_>) -> Vec<Vec<Option<Node<'_>>>> {
    let is_rendered = |node: &Node<'_>| node.visibility() != Visibility::Hidden;
    let is_row = |node: Node<'_>| node.role() == Role::Row || node.tag() == "tr";
    let is_cell =
        |node: Node<'_>| matches!(node.role(), Role::Cell | Role::HeaderCell) || matches!(node.tag(), "td" | "th");
    let mut rows: Vec<Vec<Option<Node<'_>>>> = Vec::new();
    // For each column, the cell that reaches down into later rows, and how many.
    let mut hanging: Vec<Option<(Node<'_>, usize)>> = vec![None; MAX_COLUMNS];
    let mut group = None;
    for row in outermost(table, is_row).filter(is_rendered) {
        if std::mem::replace(&mut group, row.parent()) != row.parent() {
            hanging.fill(None);
        }
        let mut places: Vec<_> = hanging.iter().map(|cell| cell.map(|(cell, _)| cell)).collect();
        hanging
            .iter_mut()
            .for_each(|place| *place = place.and_then(|(cell, left)| (left > 1).then(|| (cell, left - 1))));
        let mut column = 0;
        for cell in outermost(row, is_cell).filter(is_rendered) {
            let span = |name: &str| cell.attribute(name)?.trim().parse::<usize>().ok();
            let across = span("colspan").or(span("aria-colspan")).unwrap_or(1).clamp(1, MAX_COLUMNS);
            // Zero reaches the end of the group.
            let below = span("rowspan").or(span("aria-rowspan")).unwrap_or(1).wrapping_sub(1);
            column += places.iter().skip(column).take_while(|place| place.is_some()).count();
            for place in (column..column + across).take_while(|place| *place < MAX_COLUMNS) {
                (places[place], hanging[place]) = (Some(cell), (below > 0).then_some((cell, below)));
            }
            column += across;
        }
        if let Some(last) = places.iter().rposition(Option::is_some) {
            rows.push(places[..=last].to_vec());
        }
    }
    rows
}

/// The nodes within `root` that `is_wanted` accepts and that lie in no other such.
pub fn outermost<'a>(root: Node<'a>, is_wanted: impl Fn(Node<'a>) -> bool) -> impl Iterator<Item = Node<'a>> {
    let mut resume = root.id();
    root.descendants().filter(move |node| {
        let is_found = node.id() >= resume && is_wanted(*node);
        if is_found {
            resume = node.span().end;
        }
        is_found
    })
}

fn is_header_row(row: &[Option<Node<'_>>], is_header: fn(Node<'_>) -> bool) -> bool {
    let mut filled = row.iter().flatten().filter(|cell| !cell.text_up_to(1).is_empty()).peekable();
    filled.peek().is_some() && filled.all(|cell| is_header(*cell))
}

fn is_declared_header(cell: Node<'_>) -> bool {
    let heads_row = cell.attribute("scope") == Some("row") || cell.attribute("role") == Some("rowheader");
    let is_header = (cell.role() == Role::HeaderCell || cell.tag() == "th") && !heads_row;
    is_header || cell.ancestors().take(2).any(|outer| outer.tag() == "thead")
}

fn is_bold(cell: Node<'_>) -> bool {
    let mut texts = cell.descendants().filter(|node| node.is_text() && !node.is_blank());
    texts.all(|text| text.parent().is_some_and(|parent| parent.flags().contains(Flags::BOLD)))
}
