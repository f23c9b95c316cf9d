//! Joins glyphs into lines, and parts a line into words and cells by its gaps.

/// The gaps that part two words and two cells, in ems.
const WORD_GAP: f64 = 0.15;
const CELL_GAP: f64 = 1.1;

/// One glyph, in points. The axes are turned so that `x` runs along its baseline and `y` towards the next line.
pub struct Glyph {
    pub text: String,
    /// The direction of its baseline on the page, in radians.
    pub angle: f64,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub size: f64,
}

/// Words with no wide gap between them.
pub struct Cell {
    pub text: String,
    pub left: f64,
    pub right: f64,
}

/// The text on one baseline. It has at least one cell.
pub struct Line {
    pub cells: Vec<Cell>,
    pub y: f64,
    /// The size of most of its text.
    pub size: f64,
}

impl Line {
    pub fn text(&self) -> String {
        Vec::from_iter(self.cells.iter().map(|cell| cell.text.as_str())).join(" ")
    }

    pub fn left(&self) -> f64 {
        self.cells[0].left
    }

    pub fn right(&self) -> f64 {
        self.cells[self.cells.len() - 1].right
    }
}

/// The lines of `glyphs`, in the order in which they were drawn.
pub fn join(glyphs: &[Glyph]) -> Vec<Line> {
    let shares_line = |last: &Glyph, next: &Glyph| {
        (last.angle - next.angle).abs() < 0.05 && (last.y - next.y).abs() < 0.6 * last.size.max(next.size)
    };
    glyphs.chunk_by(shares_line).filter_map(line).collect()
}

fn line(drawn: &[Glyph]) -> Option<Line> {
    let mut glyphs = Vec::from_iter(drawn);
    glyphs.sort_by(|one, other| one.size.total_cmp(&other.size));
    let &Glyph { y, size, .. } = glyphs[glyphs.len() / 2];
    glyphs = Vec::from_iter(drawn);
    glyphs.sort_by(|one, other| one.x.total_cmp(&other.x));
    // Text is made bold by drawing it twice.
    glyphs.dedup_by(|next, last| next.text == last.text && next.x - last.x < 0.3 * last.width);

    let mut cells = Vec::<(Vec<&str>, Cell)>::new();
    let (mut is_spaced, mut was_raised) = (false, false);
    for glyph in glyphs {
        if glyph.text.trim().is_empty() {
            is_spaced = true;
            continue;
        }
        let is_raised =
            glyph.size < 0.85 * size && y - glyph.y > 0.2 * size && glyph.text.starts_with(char::is_numeric);
        match cells.last_mut().filter(|(_, cell)| glyph.x - cell.right < CELL_GAP * size) {
            Some((parts, cell)) => {
                if is_spaced || glyph.x - cell.right > WORD_GAP * size {
                    parts.push(" ");
                } else if is_raised && !was_raised {
                    parts.push("^");
                }
                parts.push(&glyph.text);
                cell.right = cell.right.max(glyph.x + glyph.width);
            }
            None => {
                let cell = Cell { text: String::new(), left: glyph.x, right: glyph.x + glyph.width };
                cells.push((vec![&glyph.text], cell));
            }
        }
        (is_spaced, was_raised) = (false, is_raised);
    }
    let cells = Vec::from_iter(cells.into_iter().map(|(parts, cell)| Cell { text: in_reading_order(parts), ..cell }));
    (!cells.is_empty()).then_some(Line { cells, y, size })
}

/// Whether a glyph's text is read in one direction.
type Direction = fn(&str) -> bool;

fn is_leftward(part: &str) -> bool {
    part.starts_with(|c| matches!(c, '\u{590}'..='\u{8ff}') && !c.is_numeric())
}

fn is_rightward(part: &str) -> bool {
    !is_leftward(part) && part.starts_with(char::is_alphanumeric)
}

/// The text of glyphs that are listed from left to right, though Hebrew and Arabic are read the other way.
fn in_reading_order(mut parts: Vec<&str>) -> String {
    let count = |is_of: Direction| parts.iter().filter(|part| is_of(part)).count();
    let [usual, other]: [Direction; 2] = if count(is_leftward) > count(is_rightward) {
        parts.reverse();
        [is_leftward, is_rightward]
    } else {
        [is_rightward, is_leftward]
    };
    for stretch in parts.split_mut(|part| usual(part)) {
        let first = stretch.iter().position(|part| other(part));
        if let Some((first, last)) = first.zip(stretch.iter().rposition(|part| other(part))) {
            stretch[first..=last].reverse();
        }
    }
    parts.concat()
}

/// The glyphs of `text` in a font of equal widths. A space draws nothing.
#[cfg(test)]
pub fn typeset(text: &str, x: f64, y: f64, size: f64) -> Vec<Glyph> {
    let width = size / 2.0;
    let glyph = |(at, c): (usize, char)| Glyph { text: c.into(), angle: 0.0, x: x + at as f64 * width, y, width, size };
    text.chars().enumerate().filter(|(_, c)| *c != ' ').map(glyph).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells(runs: impl IntoIterator<Item = Vec<Glyph>>) -> Vec<String> {
        let lines = join(&Vec::from_iter(runs.into_iter().flatten()));
        lines.into_iter().flat_map(|line| line.cells).map(|cell| cell.text).collect()
    }

    #[test]
    fn gaps_part_words_and_cells() {
        assert_eq!(cells([typeset("Net total    12", 0.0, 0.0, 10.0)]), ["Net total", "12"]);
    }

    #[test]
    fn a_raised_figure_does_not_join_the_number_before_it() {
        assert_eq!(cells([typeset("about 10", 0.0, 20.0, 10.0), typeset("12", 40.0, 16.0, 7.0)]), ["about 10^12"]);
    }

    #[test]
    fn text_that_is_drawn_twice_is_read_once() {
        assert_eq!(cells([typeset("Bill", 0.0, 0.0, 10.0), typeset("Bill", 0.3, 0.0, 10.0)]), ["Bill"]);
    }

    #[test]
    fn hebrew_is_read_from_the_right_and_its_numbers_from_the_left() {
        let drawn = String::from_iter("םילקש".chars().chain(" 12.50 ".chars()).chain("ריחמ".chars()));
        assert_eq!(cells([typeset(&drawn, 0.0, 0.0, 10.0)]), ["מחיר 12.50 שקלים"]);
    }
}
