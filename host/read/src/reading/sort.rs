//! The sorts of value that can be told by their look: a price, a date, a telephone number.

use std::sync::LazyLock;

use kashsearch_text::pattern;
use regex::Regex;

const CURRENCY: &str = "USD|EUR|GBP|CHF|CAD|AUD|JPY|CNY|INR|AED|SEK|NOK|DKK|PLN|Rs|Rp|kr|zł|Kč";
/// Digits, perhaps with raised cents.
const AMOUNT: &str = r"\d(?:[\d,.]*\d)?(?:\^\d\d\b)?";
const MONTH: &str =
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?";

const STREET: &str = r"\b\d+\w? (?:[\w.'-]+ ){1,4}(?:St|Street|Ave|Avenue|Rd|Road|Dr|Drive|Ln|Lane|Blvd|Boulevard|Hwy|Highway|Way|Place|Court|Parkway|Pkwy|Square|Circle|Plaza)\b";
/// An American state and ZIP code, or a British postcode.
const POSTCODE: &str = r",? (?:[A-Z]{2},? \d{5}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2})\b";
/// How many lines an address may take, and how long each may be.
const ADDRESS_LINES: usize = 4;
const MAX_ADDRESS_LINE: usize = 100;

static ADDRESS_ENDS: LazyLock<[Regex; 2]> =
    LazyLock::new(|| [pattern(&format!("^{STREET}")), pattern(&format!("{POSTCODE}$"))]);

static PATTERNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        format!(r"(?:\p{{Sc}}|\b(?:{CURRENCY})\.?) ?{AMOUNT}|{AMOUNT} ?(?:[€£₽₺円元원]|(?:{CURRENCY})\b)"),
        format!(
            r"(?i)\b(?:\d{{4}}[-/]\d\d[-/]\d\d|\d\d?[./-]\d\d?[./-](?:\d{{4}}|\d\d)|{MONTH}\.? \d\d?(?:st|nd|rd|th)?(?:,? \d{{4}})?|\d\d?(?:st|nd|rd|th)?[ -]{MONTH}(?:,?[ -]\d{{4}})?)\b"
        ),
        r"\+\d[\d ().-]{7,16}\d|(?:\(\d{3}\) ?|\b(?:1[ .-])?\d{3}[ .-])\d{3}[ .-]\d{4}\b".to_owned(),
        r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+".to_owned(),
        format!(r"{STREET}[\w .,#&'-]{{0,60}}?{POSTCODE}|{STREET}|\p{{Lu}}[\p{{L}} .'-]{{2,30}}{POSTCODE}"),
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

    /// The postal address that begins with the first of `lines`, and how many of them it takes.
    pub fn address_from<'a>(lines: impl Iterator<Item = &'a str>) -> Option<(String, usize)> {
        let [street, postcode] = &*ADDRESS_ENDS;
        let mut lines = lines
            .take(ADDRESS_LINES)
            .map(|line| line.split(" | ").next().unwrap_or(line))
            .take_while(|line| line.len() <= MAX_ADDRESS_LINE);
        let first =
            lines.next().filter(|first| first.starts_with(|c: char| c.is_ascii_digit()) && first.contains(' '))?;
        let mut address = first.to_owned();
        for length in 1..=ADDRESS_LINES {
            let is_street = street.is_match(first)
                || (length <= 2 && Self::ALL[..4].iter().all(|sort| sort.find_in(first).next().is_none()));
            if postcode.is_match(&address) && is_street {
                return Some((address, length));
            }
            let Some(line) = lines.next().filter(|line| !street.is_match(line)) else { break };
            address = format!("{}, {line}", address.trim_end_matches(','));
        }
        (street.is_match(first) && Self::Address.is_most_of(first)).then(|| (first.to_owned(), 1))
    }

    /// Whether `text` is such a value and little else.
    pub fn is_most_of(self, text: &str) -> bool {
        self.find_in(text).map(str::len).sum::<usize>() * 2 > text.trim_matches('~').len()
    }
}
