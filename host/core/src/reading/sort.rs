//! The sorts of value that can be told by their look: a price, a date, a telephone number.

use std::sync::LazyLock;

use regex::Regex;

use crate::notation::pattern;

const MONTH: &str =
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?";

static PATTERNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        r"(?:[$€£¥₹]|\b(?:USD|EUR|GBP)) ?\d(?:[\d,.]*\d)?|\d(?:[\d,.]*\d)? ?(?:[€£]|(?:USD|EUR|GBP)\b)".to_owned(),
        format!(
            r"(?i)\b(?:\d{{4}}[-/]\d\d[-/]\d\d|\d\d?[./-]\d\d?[./-](?:\d{{4}}|\d\d)|{MONTH}\.? \d\d?(?:st|nd|rd|th)?(?:,? \d{{4}})?|\d\d?(?:st|nd|rd|th)?[ -]{MONTH}(?:,?[ -]\d{{4}})?)\b"
        ),
        r"\+\d[\d ().-]{7,16}\d|(?:\(\d{3}\) ?|\b(?:1[ .-])?\d{3}[ .-])\d{3}[ .-]\d{4}\b".to_owned(),
        r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+".to_owned(),
        r"\b\d+ [\w .,#'-]{4,80},? [A-Z]{2},? \d{5}\b".to_owned(),
    ]
    .map(|source| pattern(&source))
});

/// A sort of value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Price,
    Date,
    Phone,
    Email,
    Address,
}

impl Sort {
    pub const ALL: [Self; 5] = [Self::Price, Self::Date, Self::Phone, Self::Email, Self::Address];

    /// What a field of this sort is called.
    pub fn noun(self) -> &'static str {
        ["price", "date", "phone", "email", "address"][self as usize]
    }

    /// Each value of this sort in `text`.
    pub fn find_in(self, text: &str) -> impl Iterator<Item = &str> {
        PATTERNS[self as usize].find_iter(text).map(|found| found.as_str())
    }

    /// Whether `text` is such a value and little else.
    pub fn is_most_of(self, text: &str) -> bool {
        self.find_in(text).map(str::len).sum::<usize>() * 2 > text.len()
    }
}
