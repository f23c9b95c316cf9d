//! Says what a price is for, from where it stands.

use common::flow::{self, Line};
use common::names;
use common::price_tag::{PRICE, PriceTag};
use common::terms::Terms;

use crate::table::Cell;

/// Words that say what kind of price it is, but not what it buys.
static QUALIFIER: Terms = Terms::new(
    "price, from, starting, starts, at, only, just, now, was, sale, regular, list, original, current, our, your, new, \
     rrp, msrp, save, you, or, to, and, for, off, per, a, each, mo, month, monthly, yr, year, yearly, preis, ab, nur, \
     statt, uvp, prix, dès, à partir de, precio, desde, prezzo, da, vanaf",
);
static NAME: Terms = Terms::new("title, name, heading");

const MOST_WORDS: usize = 12;
/// How many lines above a price its heading or its card's name may stand.
const REACH: usize = 8;

pub struct Labeller<'l, 'a> {
    lines: &'l [Line<'a>],
    /// For each line that holds a price, the words before its first.
    openings: Vec<Option<&'l str>>,
}

impl<'l, 'a> Labeller<'l, 'a> {
    pub fn new(lines: &'l [Line<'a>], tags: &'l [PriceTag<'a>]) -> Self {
        let mut openings = vec![None; lines.len()];
        tags.iter().rev().for_each(|tag| openings[tag.line] = Some(tag.before.as_str()));
        Self { lines, openings }
    }

    /// The thing that is priced, then the words that tell this price of it from others: `Kettle: Was`.
    pub fn label(&self, tag: &PriceTag<'a>) -> Option<String> {
        let sentence = tag.before.rsplit(". ").find(|it| it.contains(char::is_alphabetic)).unwrap_or_default();
        let own = tidy(sentence.split(' ').skip(sentence.split(' ').count().saturating_sub(MOST_WORDS)));
        let parts = match Cell::around(tag.run.node).and_then(|cell| Some((cell.row_header(self.lines)?, cell))) {
            Some((row, cell)) => [Some(row), cell.column_header(self.lines).filter(|it| !PRICE.make_up(it)), own],
            None => {
                let own = own.or_else(|| self.term(tag));
                match own.as_deref().filter(|own| !QUALIFIER.make_up(own)) {
                    Some(_) => [self.card_heading(tag), own, None],
                    None => [self.subject(tag), own.filter(|own| !PRICE.make_up(own)), None],
                }
            }
        };
        let mut parts = Vec::from_iter(parts.iter().flatten().filter_map(|part| tidy(part.split(' '))));
        parts.dedup();
        Some(parts.join(": ")).filter(|label| !label.is_empty())
    }

    /// The line before it, if the two are a pair: side by side, or a term and its definition.
    fn term(&self, tag: &PriceTag<'a>) -> Option<String> {
        let line = &self.lines[tag.line.checked_sub(1).filter(|index| self.openings[*index].is_none())?];
        let (left, price) = (line.start().rect(), tag.run.node.rect());
        let is_beside = left.y < price.bottom() - 4.0 && price.y < left.bottom() - 4.0;
        (is_beside || line.block.tag() == "dt" || line.text.ends_with(':')).then(|| line.text.clone())
    }

    /// The heading of the card that it lies in.
    fn card_heading(&self, tag: &PriceTag<'a>) -> Option<String> {
        let card = tag.run.node.row()?;
        self.names_near(tag).find(|line| card.contains(line.start()) && is_heading(line)).map(|line| line.text.clone())
    }

    /// What a price with no words of its own is for.
    fn subject(&self, tag: &PriceTag<'a>) -> Option<String> {
        // `Kettle $30 $25`, then `$5 a cup of tea`.
        let opening = self.openings[tag.line].filter(|opening| !QUALIFIER.make_up(opening));
        let following = Some(tag.after.as_str()).filter(|after| !after.starts_with('/') && !QUALIFIER.make_up(after));
        let nearby = opening.or_else(|| self.card_name(tag)).or(following).or_else(|| self.name_above(tag));
        nearby.map(str::to_owned).or_else(|| Some(tag.run.node.heading()?.text()))
    }

    /// The name in the card that it lies in: a title, or else the first link, or else the first words.
    fn card_name(&self, tag: &PriceTag<'a>) -> Option<&'l str> {
        let card = tag.run.node.row()?;
        let inside = self.names_near(tag).filter(|line| card.contains(line.start()));
        Some(&inside.min_by_key(|line| (!is_title(line), line.runs[0].link.is_none(), line.start()))?.text)
    }

    /// The nearest title above it, or else the nearest words.
    fn name_above(&self, tag: &PriceTag<'a>) -> Option<&'l str> {
        let above = || self.names_near(tag).take_while(|line| line.start() < tag.run.node);
        Some(&above().find(|line| is_title(line)).or_else(|| above().next())?.text)
    }

    /// The lines around a price that could name something: those above it, nearest first, then those below.
    fn names_near(&self, tag: &PriceTag<'a>) -> impl Iterator<Item = &'l Line<'a>> {
        let above = (tag.line.saturating_sub(REACH)..tag.line).rev();
        let below = tag.line + 1..self.lines.len().min(tag.line + REACH);
        let unpriced =
            above.chain(below).filter(|index| self.openings[*index].is_none()).map(|index| &self.lines[index]);
        unpriced.filter(|line| !QUALIFIER.make_up(&line.text))
    }
}

fn is_heading(line: &Line<'_>) -> bool {
    line.start().ancestors().take(3).any(|outer| outer.role() == "heading")
}

fn is_title(line: &Line<'_>) -> bool {
    is_heading(line) || line.start().ancestors().take(2).any(|outer| NAME.occur_in(&names::of(outer)))
}

/// The first few of `words`, without the punctuation that leads to a price. None if they have no letter.
fn tidy<'w>(words: impl Iterator<Item = &'w str>) -> Option<String> {
    let text = flow::squeeze(&Vec::from_iter(words.take(MOST_WORDS)).join(" "));
    let text = text.trim_matches([' ', ':', '-', '–', '—', '.', '…', ',', ';', '|', '·', '/', '+', '=']);
    let text = text.trim_end_matches(['(', ' ']).trim_start_matches([')', ' ']);
    text.contains(char::is_alphabetic).then(|| text.to_owned())
}
