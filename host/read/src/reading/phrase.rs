//! Finds the caller's words in a page's text, literally but for letter case and typography.

use std::ops::Range;

use kashsearch_text::squash;
use regex::{Regex, RegexBuilder};
use unicode_normalization::UnicodeNormalization;

/// Literal text to look for.
#[derive(Debug, Clone)]
pub struct Phrase(Option<Regex>);

impl Phrase {
    /// A phrase of `text`. One that is blank occurs nowhere.
    pub fn new(text: &str) -> Self {
        let text: String = squash(text).replace('…', "...").nfc().collect();
        let pieces = text.split("...").map(|piece| piece.chars().map(pattern_of).collect::<String>());
        let pattern = pieces.collect::<Vec<_>>().join(r"(?:\.\.\.|…)");
        Self(RegexBuilder::new(&pattern).case_insensitive(true).build().ok().filter(|_| !text.is_empty()))
    }

    /// Each place where it occurs in `text`.
    pub fn find_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.0.iter().flat_map(move |pattern| pattern.find_iter(text)).map(|found| found.range())
    }

    /// Each place where it occurs as whole words and numbers, and within one block or line.
    pub fn find_whole<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.overlapping(text).filter(|found| {
            // A colon ties a label to the value below it.
            let spans_blocks = text[found.clone()].replace(":\n", "").contains('\n');
            !spans_blocks && is_word_edge(text, found.start) && is_word_edge(text, found.end)
        })
    }

    /// Whether `text` ends with it.
    pub fn ends(&self, text: &str) -> bool {
        self.overlapping(text).any(|found| found.end == text.len())
    }

    /// Each place where it occurs, also where that is within the one before.
    fn overlapping<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let from = move |at: usize| Some(self.0.as_ref()?.find_at(text, text.ceil_char_boundary(at))?.range());
        std::iter::successors(from(0), move |found| from(found.start + 1))
    }

    /// Whether it is all of `text`.
    pub fn is(&self, text: &str) -> bool {
        self.find_in(text).next() == Some(0..text.len())
    }
}

fn pattern_of(c: char) -> String {
    match c {
        ' ' => r"[ \n\t\r]".into(),
        '\'' | '‘' | '’' => "['‘’]".into(),
        '"' | '“' | '”' => "[\"“”]".into(),
        c => regex::escape(c.encode_utf8(&mut [0; 4])),
    }
}

/// Whether no word or number runs across `at`. `1.5`, `-5`, `can't` and `non-stop` are each one.
fn is_word_edge(text: &str, at: usize) -> bool {
    // Scripts from Thai to the ideographs, Hangul aside, put no spaces between words.
    let is_unspaced = |c: char| matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}');
    let is_letter = |c: Option<char>| c.is_some_and(|c| (c.is_alphanumeric() || c == '_') && !is_unspaced(c));
    let is_digit = |c: Option<char>| c.is_some_and(|c| c.is_ascii_digit());
    let joins = |left, mark, right| match mark {
        Some('.' | ',' | '^') => is_digit(left) && is_digit(right),
        Some('-' | '\'' | '’') => is_letter(left) && is_letter(right),
        _ => false,
    };
    let (mut left, mut right) = (text[..at].chars().rev(), text[at..].chars());
    let (left_1, left_2, right_1, right_2) = (left.next(), left.next(), right.next(), right.next());
    let is_possessive = matches!((right_1, right_2), (Some('\'' | '’'), Some('s'))) && !is_letter(right.next());
    let is_negative = matches!(left_1, Some('-' | '−')) && is_digit(right_1);
    let runs_on = (is_letter(left_1) && is_letter(right_1))
        || joins(left_2, left_1, right_1)
        || (joins(left_1, right_1, right_2) && !is_possessive)
        || is_negative;
    !runs_on
}

/// A label in lower case, without the decoration around it: a colon, a star, an arrow or `(required)`.
pub fn bare_label(label: &str) -> String {
    let label = squash(label).replace(['‘', '’'], "'").nfkc().collect::<String>().to_lowercase();
    let is_decoration = |c: char| !c.is_alphanumeric() && !matches!(c, '+' | '#' | '%' | '(' | ')');
    let trimmed = label.trim_matches(is_decoration);
    let trimmed = ["(required)", "(optional)"].iter().find_map(|note| trimmed.strip_suffix(note)).unwrap_or(trimmed);
    match trimmed.trim_matches(is_decoration).trim_start_matches("+ ") {
        "" => label,
        bare => bare.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_words_take_in_numbers_and_compounds() {
        let occurs = |phrase, text| Phrase::new(phrase).find_whole(text).next().is_some();
        assert!(occurs("order 1042", "Order 1042.") && occurs("Ada", "Ada’s page") && occurs("登录", "请登录账户"));
        assert!(occurs("I'm loading...", "I’m loading…") && occurs("a a", "ba a a"));
        for (phrase, text) in [("5 left", "1.5 left"), ("$1", "$1,204"), ("5", "-5"), ("stop", "non-stop")] {
            assert!(!occurs(phrase, text), "{phrase} in {text}");
        }
        assert!(!occurs("paid in", "paid\nin") && !occurs("can", "can't") && !occurs(" ", "a b"));
    }

    #[test]
    fn decoration_is_no_part_of_a_label() {
        assert_eq!(["E-mail *:", "Name (required)", "C++", "×"].map(bare_label), ["e-mail", "name", "c++", "×"]);
    }
}
