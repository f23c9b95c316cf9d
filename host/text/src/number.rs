//! Reads numbers as people write them, in any language: `1.234,56 €`, `($5.00)`, `1.2M`, `4 × 10^6`.
//!
//! Invariant: text that can be read as two numbers gives neither. It gives [`NumberError::Ambiguous`], with both.

mod locale;
mod numeral;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use self::locale::Locale;
use self::numeral::{normalize, readings};
use crate::{pattern, squash};

/// The first numeral of a text, with what scales it: an exponent, raised digits, or cents after a currency sign.
static NUMERAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?<digits>[0-9]+(?:[.,' ][0-9]+)*|\B[.,][0-9]+)",
        r"(?:(?:[eE]| ?[×x*·⋅] ?10\^\(?)(?<exponent>[-+]?[0-9]{1,3})\)?",
        r"|\^\(?(?<raised>[-+]?[0-9]{1,3})\)?",
        r"|(?<currency>\p{Sc})(?<cents>[0-9]{2})\b",
        r"|[.,]--?)?",
    ))
});
/// A minus that belongs to the number after it, perhaps across a currency. That of `A-5` or `Hats - $5` does not.
static MINUS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:^|[ :(]|\p{Sc})-(?:[A-Z]{0,3}\p{Sc} ?|[A-Z]{3} ?)?$|(?:^|: |\p{Sc} ?)- (?:\p{Sc} ?)?$")
});
/// The power of a unit, as in `m^2`, or the mark of a footnote after a word.
static UNIT_POWER: LazyLock<Regex> = LazyLock::new(|| pattern(r"([\p{L}\p{Sc}%])\^\(?-?[0-9]+\)?"));
static CURRENCY: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{Sc}"));
/// All that may stand before and after a number that is written alone.
static BARE: LazyLock<[Regex; 2]> =
    LazyLock::new(|| [pattern(r"^(?:[-+]? ?\p{Sc}?|\p{Sc} ?[-+]) ?$"), pattern(r"^ ?[%°\p{Sc}]?$")]);

/// A number that was read. It is displayed as a program would write it, with the zeros that it was written with.
#[derive(Debug, Clone, PartialEq)]
pub struct Number {
    value: f64,
    digits: String,
}

/// Why text gives no number.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum NumberError {
    /// It holds none, or several, as a date or a range does.
    #[error("is not one number")]
    NotANumber,
    /// It can be read as either of these, the smaller first.
    #[error("can be read as {0} or as {1}")]
    Ambiguous(f64, f64),
}

/// The one number in `text`, whatever words stand around it. A percentage is its own figure: `45%` is 45.
///
/// `language` is a tag such as `de-CH`, or empty if it is not known. It settles whether `1.234` has a fraction.
pub fn read(text: &str, language: &str) -> Result<Number, NumberError> {
    Written::find(&normalize(text), language).ok_or(NumberError::NotANumber)?.number()
}

/// Like [`read`], for text that is a number and no more, but for its sign, a currency sign, `%` or `°`.
pub fn parse(text: &str, language: &str) -> Result<Number, NumberError> {
    let text = normalize(text);
    Written::find(&text, language).filter(Written::is_bare).ok_or(NumberError::NotANumber)?.number()
}

/// Whether [`parse`] finds a number in `text` in any language.
pub fn is_number(text: &str) -> bool {
    parse(text, "") != Err(NumberError::NotANumber)
}

impl Number {
    /// Its value.
    pub fn value(&self) -> f64 {
        self.value
    }

    fn new(digits: String) -> Option<Self> {
        digits.parse().ok().filter(|value: &f64| value.is_finite()).map(|value| Self { value, digits })
    }

    /// The point is moved in the digits, since `1.1 * 1000.0` is not 1100.
    fn scaled(&self, exponent: i32) -> Option<Self> {
        if exponent == 0 {
            return Some(self.clone());
        }
        Self::new(format!("{}e{exponent}", self.digits).parse::<f64>().ok()?.to_string())
    }

    fn negated(&self) -> Self {
        Self { value: -self.value, digits: format!("-{}", self.digits) }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.digits)
    }
}

/// A numeral within its text.
struct Written<'a> {
    before: &'a str,
    parts: regex::Captures<'a>,
    after: &'a str,
    locale: Locale,
}

impl<'a> Written<'a> {
    fn find(text: &'a str, language: &str) -> Option<Self> {
        let parts = NUMERAL.captures(text)?;
        let range = parts.get(0)?.range();
        let (before, after) = (&text[..range.start], &text[range.end..]);
        let is_alone = !UNIT_POWER.replace_all(after, "$1").contains(char::is_numeric);
        is_alone.then(|| Self { before, parts, after, locale: Locale::new(language) })
    }

    fn is_bare(&self) -> bool {
        BARE[0].is_match(self.before) && BARE[1].is_match(self.after)
    }

    fn is_money(&self) -> bool {
        let (before, after) = (self.before.trim_end_matches([' ', '-', '+']), self.after.trim_start());
        let neighbours = before.chars().next_back().into_iter().chain(after.chars().next());
        self.parts.name("currency").is_some() || CURRENCY.is_match(&String::from_iter(neighbours))
    }

    fn number(&self) -> Result<Number, NumberError> {
        let (unscaled, exponents) = (self.unscaled(), self.exponents());
        let unsigned = unscaled.iter().flat_map(|number| exponents.iter().filter_map(|it| number.scaled(*it)));
        let mut numbers: Vec<_> = unsigned.flat_map(|number| self.signed(number)).collect();
        numbers.sort_by(|a, b| a.value.total_cmp(&b.value));
        numbers.dedup_by(|a, b| a.value == b.value);
        match &numbers[..] {
            [] => Err(NumberError::NotANumber),
            [only] => Ok(only.clone()),
            [least, .., most] => Err(NumberError::Ambiguous(least.value, most.value)),
        }
    }

    /// What the digits may stand for, with any that are raised.
    fn unscaled(&self) -> Vec<Number> {
        let digits = &self.parts["digits"];
        let marks = self.locale.roles_of_lone_mark(digits, self.is_money().then_some(self.before));
        let numbers = readings(digits, marks).into_iter().filter_map(Number::new);
        let Some(raised) = self.parts.name("raised").or(self.parts.name("cents")).map(|it| it.as_str()) else {
            return numbers.collect();
        };
        let read = |number: Number| {
            let with_cents = (raised.len() == 2).then(|| Number::new(format!("{number}.{raised}"))).flatten();
            let power = || Number::new(number.value.powi(raised.parse().ok()?).to_string());
            match with_cents {
                _ if self.is_money() => vec![with_cents.or(Some(number))],
                _ if digits == "10" => vec![raised.parse().ok().and_then(|power: i32| number.scaled(power - 1))],
                // Raised digits may as well be cents, or the mark of a footnote.
                Some(with_cents) => vec![Some(with_cents), Some(number)],
                None => vec![power(), Some(number)],
            }
        };
        numbers.flat_map(read).flatten().collect()
    }

    /// The powers of ten that it may be scaled by.
    fn exponents(&self) -> Vec<i32> {
        match self.parts.name("exponent") {
            Some(exponent) => exponent.as_str().parse().into_iter().collect(),
            None => self.locale.magnitudes(self.after, self.is_money()),
        }
    }

    fn signed(&self, number: Number) -> Vec<Number> {
        let is_wordless = |text: &str| !text.contains(char::is_lowercase);
        let is_bracketed = self.before.starts_with('(') && self.after.ends_with(')');
        if MINUS.is_match(self.before) || squash(&CURRENCY.replace(self.after, "")) == "-" {
            vec![number.negated()]
        } else if !is_bracketed || !is_wordless(self.before) || !is_wordless(self.after) {
            vec![number]
        } else {
            // Accounts put a loss in brackets, and so do lists a count or a share.
            let is_loss = self.is_money() || (number.digits.contains('.') && !self.after.contains('%'));
            if is_loss { vec![number.negated()] } else { vec![number.negated(), number] }
        }
    }
}
