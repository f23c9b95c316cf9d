//! Reads digits and the marks between them.

use unicode_normalization::UnicodeNormalization;

use crate::squash;

/// The zeros of the Arabic, Persian, Devanagari, Bengali, Tamil, Thai and Burmese digits.
const ZEROS: [char; 7] = ['٠', '۰', '०', '০', '௦', '๐', '၀'];
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺";

/// What a point or a comma between digits does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum MarkRole {
    Decimal,
    Grouping,
}

/// `text` with ASCII digits, spaces and signs, and with `^` before raised digits.
pub(super) fn normalize(text: &str) -> String {
    let mut plain = String::new();
    let mut was_raised = false;
    for c in squash(text).chars() {
        let is_raised = RAISED.contains(c);
        plain.extend((is_raised && !was_raised).then_some('^'));
        was_raised = is_raised;
        // The digits of a fraction such as `½` must not join those before it.
        let form = if c.is_numeric() && !is_raised && c.nfkc().count() > 1 { vec![c] } else { c.nfkc().collect() };
        plain.extend(form.into_iter().map(ascii));
    }
    plain
}

fn ascii(c: char) -> char {
    let digit = |zero: &char| char::from_digit(u32::from(c).checked_sub(u32::from(*zero))?, 10);
    match c {
        '−' | '–' | '‒' | '‐' => '-',
        '’' | '٬' => '\'',
        '٫' => '.',
        '٪' => '%',
        c => ZEROS.iter().find_map(digit).unwrap_or(c),
    }
}

/// Each way to read `digits`, written with a decimal point and no groups. There is none for `1.2.3` or `12 5`.
///
/// `lone_mark` decides what the digits themselves leave open, as those of `1.234` do.
pub(super) fn readings(digits: &str, lone_mark: &[MarkRole]) -> Vec<String> {
    let with_fraction = digits.rfind(['.', ',']).and_then(|at| {
        let (whole, mark, fraction) = (&digits[..at], &digits[at..=at], &digits[at + 1..]);
        let is_plain = !whole.contains(mark) && fraction.bytes().all(|byte| byte.is_ascii_digit());
        Some(format!("{}.{fraction}", ungrouped(whole).filter(|_| is_plain)?))
    });
    match (with_fraction, ungrouped(digits)) {
        (Some(decimal), Some(whole)) => {
            lone_mark.iter().map(|role| if *role == MarkRole::Decimal { &decimal } else { &whole }).cloned().collect()
        }
        (decimal, whole) => decimal.or(whole).into_iter().collect(),
    }
}

/// A whole number without the marks that group its digits: in threes or, as in India, in twos before the last three.
fn ungrouped(digits: &str) -> Option<String> {
    let Some(mark) = digits.chars().find(|c| !c.is_ascii_digit()) else { return Some(digits.to_owned()) };
    let groups: Vec<_> = digits.split(mark).collect();
    let [first, middle @ .., last] = &groups[..] else { return None };
    let all_have = |length| middle.iter().all(|group| group.len() == length);
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && (all_have(3) || (mark == ',' && all_have(2)))
        && last.len() == 3;
    Some(groups.concat()).filter(|whole| is_grouped && whole.bytes().all(|byte| byte.is_ascii_digit()))
}
