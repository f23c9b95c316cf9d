//! Lines up the cells of neighbouring lines in columns.

use crate::Table;
use crate::line::Line;

/// The table that `lines` make, unless their cells do not stand in columns.
pub fn of(lines: &[Line]) -> Option<Table> {
    let mut spans = Vec::from_iter(lines.iter().flat_map(|line| &line.cells).map(|cell| (cell.left, cell.right)));
    spans.sort_by(|one, other| one.0.total_cmp(&other.0));
    // Cells that overlap lie in one column.
    let mut ends = Vec::<f64>::new();
    for (left, right) in spans {
        match ends.last_mut().filter(|end| left < **end) {
            Some(end) => *end = end.max(right),
            None => ends.push(right),
        }
    }
    if lines.len() < 2 || ends.len() < 2 {
        return None;
    }
    let row = |line: &Line| {
        let mut row = vec![Vec::new(); ends.len()];
        for cell in &line.cells {
            row[ends.partition_point(|end| *end < cell.right)].push(cell.text.as_str());
        }
        Vec::from_iter(row.into_iter().map(|texts| texts.join(" ")))
    };
    let rows = Vec::from_iter(lines.iter().map(row));
    let has_figure = |text: &String| text.contains(char::is_numeric);
    // Two columns are as often labels and their values.
    let has_body = ends.len() > 2 || rows[1..].iter().all(|row| has_figure(&row[1]));
    let is_name = |text: &String| !text.ends_with(':') && (text.contains(char::is_alphabetic) || !has_figure(text));
    let has_header = has_body && rows[0].iter().all(is_name) && (ends.len() > 2 || !has_figure(&rows[0][1]));
    Some(Table { has_header, rows })
}
