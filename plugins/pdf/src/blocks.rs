//! Makes headings, paragraphs, lists and tables of a page's lines.

use crate::line::Line;
use crate::{Block, table};

/// The last two are the bullets of symbol fonts.
const BULLETS: [char; 8] = ['•', '◦', '▪', '■', '●', '‣', '\u{f0b7}', '\u{f0a7}'];
/// The farthest that the lines of a paragraph and the rows of a table are apart, in ems.
const LINE_PITCH: f64 = 1.65;
const ROW_PITCH: f64 = 3.5;
/// A narrower stack of lines, in ems, is an address or a list of facts rather than wrapped prose.
const NARROWEST_PROSE: f64 = 18.0;
/// How much larger than most of the page a heading is set, and how many characters it may have.
const HEADING_SCALE: f64 = 1.15;
const LONGEST_HEADING: usize = 160;

pub fn of(lines: &[Line]) -> Vec<Block> {
    let usual_size = usual_size(lines);
    let is_same_kind = |last: &Line, next: &Line| match (is_row(last), is_row(next)) {
        (true, true) => follows(last, next, ROW_PITCH),
        (false, false) => follows(last, next, LINE_PITCH) && (last.size - next.size).abs() < 0.1 * last.size,
        _ => false,
    };
    let mut blocks = Vec::new();
    for stack in lines.chunk_by(is_same_kind) {
        match is_row(&stack[0]).then(|| table::of(stack)).flatten() {
            Some(table) => blocks.push(Block::Table(table)),
            None => blocks.extend(paragraphs(stack).map(|lines| block(lines, usual_size))),
        }
    }
    blocks
}

/// The size of the median character.
fn usual_size(lines: &[Line]) -> f64 {
    let mut sizes = Vec::from_iter(lines.iter().flat_map(|line| std::iter::repeat_n(line.size, line.text().len())));
    sizes.sort_by(f64::total_cmp);
    sizes.get(sizes.len() / 2).copied().unwrap_or_default()
}

fn follows(last: &Line, next: &Line, pitch: f64) -> bool {
    (0.0..pitch * last.size.max(next.size)).contains(&(next.y - last.y))
}

/// Whether it has several cells, not counting the bullet or number of a list's item.
fn is_row(line: &Line) -> bool {
    line.cells.len() > 1 + usize::from(is_marker(&line.cells[0].text))
}

fn is_marker(word: &str) -> bool {
    let number = word.strip_suffix(['.', ')']).map(|number| number.trim_start_matches('('));
    word.chars().all(|c| BULLETS.contains(&c)) || number.is_some_and(|it| it.len() <= 2 && it.parse::<u8>().is_ok())
}

/// Parts lines of one size wherever one ends though the next word would have fitted.
fn paragraphs(stack: &[Line]) -> impl Iterator<Item = &[Line]> {
    let margin = stack.iter().map(Line::right).fold(f64::MIN, f64::max);
    stack.chunk_by(move |last, next| {
        let text = next.text();
        let word = text.split(' ').next().unwrap_or_default();
        let word_width = (next.right() - next.left()) * (word.len() + 1) as f64 / text.len() as f64;
        let is_full = last.right() + word_width + last.size > margin;
        let is_prose = margin - last.left() > NARROWEST_PROSE * last.size || text.starts_with(char::is_lowercase);
        is_full && is_prose && !is_marker(word) && !word.starts_with(BULLETS) && !is_row(last)
    })
}

fn block(lines: &[Line], usual_size: f64) -> Block {
    let text = lines.iter().map(Line::text).reduce(unwrap).unwrap_or_default();
    match text.strip_prefix(BULLETS) {
        Some(item) => Block::Item(item.trim_start().to_owned()),
        None if lines[0].size > HEADING_SCALE * usual_size && text.len() <= LONGEST_HEADING => Block::Heading(text),
        None => match text.split_once(". ").and_then(|(number, step)| Some((number.parse().ok()?, step.to_owned()))) {
            Some(step) => Block::Step(step),
            None => Block::Paragraph(text),
        },
    }
}

/// Joins a line to the text before it, mending a word that was split between them.
fn unwrap(mut text: String, line: String) -> String {
    let is_unspaced = |c| matches!(c, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    match text.strip_suffix(['-', '\u{ad}', '‐']).filter(|stem| stem.ends_with(char::is_alphanumeric)) {
        Some(stem) if stem.ends_with(char::is_alphabetic) && line.starts_with(char::is_lowercase) => {
            text.truncate(stem.len());
        }
        Some(_) => {}
        None if text.ends_with(is_unspaced) && line.starts_with(is_unspaced) => {}
        None => text.push(' '),
    }
    text + &line
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Table;
    use crate::line::{join, typeset};

    /// The blocks of a page that is typed as `text`. A line that starts with `#` is set larger.
    fn blocks(text: &str) -> Vec<Block> {
        let glyphs = text.lines().zip(0..).flat_map(|(line, row)| {
            let size = if line.starts_with('#') { 16.0 } else { 10.0 };
            typeset(line.trim_start_matches('#'), 0.0, 12.0 * f64::from(row), size)
        });
        of(&join(&Vec::from_iter(glyphs)))
    }

    #[test]
    fn wrapped_lines_are_one_paragraph() {
        let page = "#Terms\nA bicycle is hired by the day, and the de-\nposit is paid back when it comes home to\nLeeds.\n\
            Locks are free.\n•   Bring a helmet\n2. Ride";
        let prose = "A bicycle is hired by the day, and the deposit is paid back when it comes home to Leeds.";
        let expected = [
            Block::Heading("Terms".into()),
            Block::Paragraph(prose.into()),
            Block::Paragraph("Locks are free.".into()),
            Block::Item("Bring a helmet".into()),
            Block::Step((2, "Ride".into())),
        ];
        assert_eq!(blocks(page), expected);
    }

    #[test]
    fn short_facts_keep_their_lines() {
        let expected = ["Invoice: 1042", "Total: 7"].map(|text| Block::Paragraph(text.into()));
        assert_eq!(blocks("Invoice: 1042\nTotal: 7"), expected);
    }

    #[test]
    fn cells_in_columns_are_a_table_with_its_blanks() {
        let rows = [["Bike", "Gears", "Price"], ["Tourer", "21", "18"], ["Cargo", "", "30"]];
        let rows = rows.map(|row| row.map(String::from).to_vec()).to_vec();
        let page = "Bike      Gears    Price\nTourer    21          18\nCargo                 30";
        assert_eq!(blocks(page), [Block::Table(Table { has_header: true, rows })]);
    }
}
