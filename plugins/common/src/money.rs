//! Reads sums of money as people write them.

mod currency;

use std::ops::Range;

use kashsearch_sdk::Value;

pub use self::currency::{Locale, Sign};

const MAGNITUDES: [(&str, f64); 9] = [
    (" thousand", 1e3),
    (" million", 1e6),
    (" billion", 1e9),
    (" trillion", 1e12),
    ("k", 1e3),
    ("K", 1e3),
    ("m", 1e6),
    ("M", 1e6),
    ("bn", 1e9),
];

/// A sum within a text.
#[derive(Debug, Clone, PartialEq)]
pub struct Money {
    pub amount: f64,
    /// None for a bare number.
    pub sign: Option<Sign>,
    /// Where it is, with its sign.
    pub range: Range<usize>,
}

/// Every number in `text`, whose spaces are single, with the currency sign that belongs to it.
pub fn scan(text: &str, locale: &Locale) -> Vec<Money> {
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find(|c: char| c.is_ascii_digit()).map(|at| from + at) {
        let money = read(text, from, start, locale);
        from = money.range.end;
        found.push(money);
    }
    found
}

/// The amount in a price that is meant for machines, where a lone point is always the decimal one.
pub fn declared_amount(text: &str, locale: &Locale) -> Option<f64> {
    let amount = text.parse().ok().or_else(|| Some(scan(text, locale).first()?.amount));
    amount.filter(|amount: &f64| amount.is_finite() && *amount > 0.0)
}

/// An amount as a JSON number, which has no fraction if it is whole.
pub fn to_json(amount: f64) -> Value {
    if amount.fract() == 0.0 && amount.abs() < 1e15 { (amount as i64).into() } else { amount.into() }
}

/// The sum whose digits begin at `start`. What lies before `from` belongs to another.
fn read(text: &str, from: usize, start: usize, locale: &Locale) -> Money {
    let before = &text[from..start];
    let before = before.strip_suffix(' ').unwrap_or(before);
    let leading = Sign::ending(before);
    let mut digits = number(&text[start..], leading.is_none_or(Sign::allows_spaced_digits)).to_owned();
    let mut range = leading.map_or(start, |sign| from + before.len() - sign.text.len())..start + digits.len();
    range.end += [",-", ".-", ",–", ".–"].iter().find(|it| is_token(&text[range.end..], it)).map_or(0, |it| it.len());

    let mut sign = leading;
    let mut factor = 1.0;
    let rest = &text[range.end..];
    if leading.is_some() {
        let (word, size) = MAGNITUDES.into_iter().find(|(word, _)| is_token(rest, word)).unwrap_or(("", 1.0));
        (range.end, factor) = (range.end + word.len(), size);
        // `$5 CAD` says which dollar.
        let code = Sign::beginning(rest.trim_start_matches(' ')).filter(|code| code.is_code() && word.is_empty());
        if let Some(code) = code.filter(|_| leading.is_some_and(Sign::is_ambiguous)) {
            (sign, range.end) = (Some(code), text.len() - rest.trim_start_matches(' ').len() + code.text.len());
        }
    } else if let Some((trailing, after)) = trailing_sign(rest, &digits) {
        (sign, range.end) = (Some(trailing), text.len() - after.len());
        // `29€99`
        let cents = number(after, false);
        if cents.len() == 2 && !has_cents(&digits) && Sign::beginning(after[2..].trim_start_matches(' ')).is_none() {
            (digits, range.end) = (format!("{digits},{cents}"), range.end + 2);
        }
    }
    let amount = (amount(&digits, sign, locale) * factor * 1e6).round() / 1e6;
    match text[from..range.start].strip_suffix(['-', '−']) {
        Some(rest) if sign.is_some() && (rest.ends_with([' ', '\n', '(']) || from + rest.len() == 0) => {
            Money { amount: -amount, sign, range: from + rest.len()..range.end }
        }
        _ => Money { amount, sign, range },
    }
}

/// The sign that `rest` begins with and what follows it, unless it belongs to the next number as in `2 $5.00`.
fn trailing_sign<'a>(rest: &'a str, digits: &str) -> Option<(Sign, &'a str)> {
    let unspaced = rest.strip_prefix(' ').unwrap_or(rest);
    let sign = Sign::beginning(unspaced)?;
    let after = &unspaced[sign.text.len()..];
    let onward = after.strip_prefix(' ').unwrap_or(after);
    let next = number(onward, false);
    let next_has_its_own = Sign::beginning(onward[next.len()..].trim_start_matches(' ')).is_some();
    let leans_right = (unspaced.len() < rest.len() && onward.len() == after.len()) || has_cents(next);
    (next.is_empty() || next_has_its_own || has_cents(digits) || !leans_right).then_some((sign, after))
}

/// The digits and separators that `text` begins with.
fn number(text: &str, allows_spaces: bool) -> &str {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits(text);
    let mut may_group = end <= 3;
    while let Some(separator) = text[end..].chars().next().filter(|_| end > 0) {
        let group = digits(&text[end + separator.len_utf8()..]);
        match separator {
            '.' | ',' if group > 0 => may_group = false,
            '\'' | '’' if group == 3 => {}
            ' ' if group == 3 && may_group && allows_spaces => {}
            _ => break,
        }
        end += separator.len_utf8() + group;
    }
    &text[..end]
}

fn has_cents(digits: &str) -> bool {
    digits.rsplit_once(['.', ',']).is_some_and(|(_, last)| last.len() <= 2)
}

fn amount(digits: &str, sign: Option<Sign>, locale: &Locale) -> f64 {
    let is_decimal = |&at: &usize| {
        let (whole, point, fraction) = (&digits[..at], &digits[at..=at], &digits[at + 1..]);
        let is_thousandths = || match whole.rfind(['.', ',']) {
            Some(earlier) => &whole[earlier..=earlier] != point,
            None if whole == "0" || whole.len() > 3 => true,
            None => point == "." && sign.is_some_and(|sign| locale.writes_thousandths(sign, fraction)),
        };
        fraction.len() != 3 || is_thousandths()
    };
    let point = digits.rfind(['.', ',']).filter(is_decimal);
    let plain = digits.char_indices().filter_map(|(at, c)| match c {
        _ if Some(at) == point => Some('.'),
        c => c.is_ascii_digit().then_some(c),
    });
    String::from_iter(plain).parse().unwrap_or_default()
}

fn is_token(text: &str, token: &str) -> bool {
    text.strip_prefix(token).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sums(language: &str, text: &str) -> String {
        let locale = Locale::new(language, "shop.test", None);
        let signed = |money: Money| Some(format!("{} {}", money.amount, locale.currency(money.sign)?));
        Vec::from_iter(scan(text, &locale).into_iter().filter_map(signed)).join("; ")
    }

    #[test]
    fn sums_are_read_in_every_notation() {
        for (text, expected) in [
            ("£1,299.50", "1299.5 GBP"),
            ("1.299,50 €", "1299.5 EUR"),
            ("1.299 €", "1299 EUR"),
            ("€ 20,-", "20 EUR"),
            ("1 148 zł /szt.", "1148 PLN"),
            ("CHF 1'250.–", "1250 CHF"),
            ("₹1,29,999", "129999 INR"),
            ("Rp 150.000", "150000 IDR"),
            ("KWD 1.250", "1.25 KWD"),
            ("29€99", "29.99 EUR"),
            ("価格1,980円です", "1980 JPY"),
            ("R$ 49,90", "49.9 BRL"),
            ("US $5", "5 USD"),
            ("$5 CAD", "5 CAD"),
            ("€0.125", "0.125 EUR"),
            ("£1.2 million or £40k", "1200000 GBP; 40000 GBP"),
            ("Discount -£5.00", "-5 GBP"),
        ] {
            assert_eq!(sums("", text), expected, "{text}");
        }
    }

    #[test]
    fn a_sign_goes_to_one_of_its_neighbours() {
        for (text, expected) in [
            ("2 £5.00", "5 GBP"),
            ("2 € 5,00", "5 EUR"),
            ("5 € 10 €", "5 EUR; 10 EUR"),
            ("19€29€", "19 EUR; 29 EUR"),
            ("€ 5 € 10", "5 EUR; 10 EUR"),
            ("12,44 € 3 left", "12.44 EUR"),
            ("£5-£10", "5 GBP; 10 GBP"),
            ("£5 100 pack", "5 GBP"),
        ] {
            assert_eq!(sums("", text), expected, "{text}");
        }
    }

    #[test]
    fn other_numbers_have_no_currency() {
        assert_eq!(sums("en", "5 EUROPEAN cities, 20% off, 3 krakens, COLOUR 5, 6 ft, model R5, ALL 4, TRY 2"), "");
    }

    #[test]
    fn the_language_settles_what_is_ambiguous() {
        assert_eq!(sums("en-US", "$3.499"), "3.499 USD");
        assert_eq!(sums("es-CL", "$3.499"), "3499 CLP");
        assert_eq!(sums("sv", "199 kr"), "199 SEK");
        assert_eq!(sums("", "$5"), "5 $");
    }

    #[test]
    fn a_declared_amount_is_positive_and_finite() {
        let amount = |text| declared_amount(text, &Locale::new("de", "", None));
        assert_eq!(["1.250", "19,99 €", "0", "NaN", "inf"].map(amount), [Some(1.25), Some(19.99), None, None, None]);
    }
}
