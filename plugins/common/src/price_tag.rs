//! Finds the prices that a page shows, also those that it sets in pieces: `<b>$</b><b>29</b><sup>99</sup>`.

use kashsearch_sdk::Node;

use crate::flow::{Line, Run, is_space, squeeze};
use crate::money::{self, Locale, Sign};
use crate::names::{self, common_ancestor};
use crate::terms::Terms;

/// The word for a price, in text or in the names of elements.
pub static PRICE: Terms = Terms::new(
    "price*, pricing, cost*, fee, fees, preis*, prix, precio*, preço*, preco, prezz*, prijs, pris, hinta, cena, ceny, \
     fiyat*, harga, цена, ціна, מחיר, 価格, 价格, 가격",
);
static FORMER: Terms = Terms::new("strike*, strikethrough, line through, linethrough, crossed*, stroke");
static CENTS: Terms = Terms::new("sup, cent, cents, decimal*, fraction*, mantissa, pence, penny");

/// The pieces of one price lie in an element with no more nodes than this.
const MOST_NODES: usize = 24;

/// A sum on the page, or a number that has a line or an element to itself and so may be one.
pub struct PriceTag<'a> {
    pub amount: f64,
    pub sign: Option<Sign>,
    /// As it is shown.
    pub text: String,
    /// The text of its first digit.
    pub run: Run<'a>,
    /// The index of its line.
    pub line: usize,
    /// The text of its line since the last price.
    pub before: String,
    /// The text of its line up to the next price.
    pub after: String,
}

impl<'a> PriceTag<'a> {
    /// The elements around it that hold little else, innermost first.
    pub fn wrappers(&self) -> impl Iterator<Item = Node<'a>> {
        self.run.node.ancestors().take(5).take_while(|outer| outer.descendants().len() <= 2 * MOST_NODES)
    }

    /// Whether it is struck through.
    pub fn is_struck(&self) -> bool {
        self.run.node.is_struck() || self.wrappers().take(3).any(|outer| FORMER.occur_in(&names::of(outer)))
    }

    /// Whether its label or the name of an element around it says that it is a price.
    pub fn is_called_price(&self) -> bool {
        PRICE.occur_in(&self.before) || self.wrappers().take(3).any(|outer| PRICE.occur_in(&names::of(outer)))
    }
}

/// The tags in `lines`, in document order.
pub fn find<'a>(lines: &[Line<'a>], locale: &Locale) -> Vec<PriceTag<'a>> {
    let Joined { text, pieces } = Joined::of(lines);
    let piece_at = |offset| &pieces[pieces.partition_point(|piece| piece.offset <= offset) - 1];
    let mut sums = money::scan(&text, locale);
    sums.retain(|sum| {
        let piece = piece_at(sum.range.start);
        sum.sign.is_some() || (piece.offset == sum.range.start && !piece.run.text.contains(char::is_alphabetic))
    });
    let tag = |(index, sum): (usize, &money::Money)| {
        let shown = &text[sum.range.clone()];
        let piece = piece_at(sum.range.start + shown.find(|c: char| c.is_ascii_digit()).unwrap_or_default());
        let from = index.checked_sub(1).map_or(0, |previous| sums[previous].range.end);
        let to = sums.get(index + 1).map_or(text.len(), |next| next.range.start);
        PriceTag {
            amount: sum.amount,
            sign: sum.sign,
            text: shown.to_owned(),
            run: piece.run,
            line: piece.line,
            before: squeeze(text[from..sum.range.start].rsplit('\n').next().unwrap_or_default()),
            after: squeeze(text[sum.range.end..to].split('\n').next().unwrap_or_default()),
        }
    };
    sums.iter().enumerate().map(tag).collect()
}

/// All the text, with the pieces of each price put together.
#[derive(Default)]
struct Joined<'a> {
    text: String,
    pieces: Vec<Piece<'a>>,
}

struct Piece<'a> {
    offset: usize,
    line: usize,
    run: Run<'a>,
}

impl<'a> Joined<'a> {
    fn of(lines: &[Line<'a>]) -> Self {
        let mut joined = Self::default();
        for (index, line) in lines.iter().enumerate() {
            let mut gap = "\n";
            for &run in &line.runs {
                let text = squeeze(run.text);
                if gap.is_empty() && run.text.starts_with(is_space) {
                    gap = " ";
                }
                if !text.is_empty() {
                    let joint = joined.joint(gap, run, &text);
                    joined.text.push_str(joint);
                    joined.pieces.push(Piece { offset: joined.text.len(), line: index, run });
                    joined.text.push_str(&text);
                    gap = if run.text.ends_with(is_space) { " " } else { "" };
                }
            }
        }
        joined
    }

    /// What to put before `next`, the text of `run`, where the page has `gap`.
    fn joint(&self, gap: &'static str, run: Run<'a>, next: &str) -> &'static str {
        let Some(piece) = self.pieces.last() else { return "" };
        let last = &self.text[piece.offset..];
        let is_digit = |c: char| c.is_ascii_digit();
        let is_sign = |text: &str| Sign::beginning(text).is_some_and(|sign| sign.text == text);
        let is_close = || common_ancestor(run.node, piece.run.node).descendants().len() <= MOST_NODES;
        let is_cents = || {
            let rest = next.trim_start_matches(is_digit);
            let is_smaller = || run.node.font_size() < piece.run.node.font_size();
            let is_so_named = || run.node.parent().is_some_and(|parent| CENTS.occur_in(&names::of(parent)));
            let has_shape = next.len() - rest.len() == 2 && (rest.is_empty() || is_sign(rest.trim_start()));
            has_shape && is_close() && (is_so_named() || (is_smaller() && self.has_one_sign(rest)))
        };
        let number = last.rsplit(|c: char| !is_digit(c) && !matches!(c, '.' | ',')).next().unwrap_or_default();
        let is_whole = number.rsplit_once(['.', ',']).is_none_or(|(_, group)| group.len() == 3);

        if last.ends_with(is_digit) && next.starts_with(is_digit) {
            match gap {
                _ if is_whole && is_cents() => [".", ","][usize::from(number.contains('.'))],
                "\n" => gap,
                _ if piece.run.node.parent() == run.node.parent() => gap,
                // Two numbers, which a space would make one.
                _ => "\t",
            }
        } else {
            let after_number = self.text.trim_end_matches(['.', ',']).ends_with(is_digit);
            let is_fraction = next.starts_with(['.', ',']) && !next[1..].starts_with(|c| !is_digit(c) && c != '-');
            let continues = (after_number && is_fraction)
                || (after_number && last.ends_with(['.', ',']) && next.starts_with(is_digit) && next.len() == 2);
            let is_signed = || {
                (next.starts_with(is_digit) && is_sign(last))
                    || (after_number && is_sign(next.trim_end_matches(is_digit)))
            };
            match gap {
                "" => gap,
                _ if continues && is_close() => "",
                "\n" if is_signed() && is_close() => "",
                _ => gap,
            }
        }
    }

    /// Whether the last number has a sign either before it or in `rest`, which follows its cents, but not both.
    fn has_one_sign(&self, rest: &str) -> bool {
        let before = self.text.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | ',' | ' '));
        Sign::ending(before).is_none() || rest.is_empty()
    }
}
