//! Operations on plain text that every other crate shares. It knows nothing of pages or browsers.

pub mod escape;
pub mod input;
pub mod number;
pub mod passage;
mod reference;
pub mod struck;
pub mod synonyms;
pub mod terms;
pub mod tokens;
pub mod values;

use std::borrow::Cow;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub use self::reference::{NotARef, Ref};

/// Whether a character draws nothing: controls, soft hyphens, zero-width and direction marks, tag characters.
///
/// Joiners are not counted, since they shape emoji and several scripts.
pub fn is_invisible(c: char) -> bool {
    (c.is_control() && !c.is_whitespace())
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// Whether a character is from a private-use area, where icon fonts keep their glyphs.
pub fn is_icon_glyph(c: char) -> bool {
    matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

/// Joins pieces of text as a reader sees them: trimmed, with each run of white space as one space.
#[derive(Debug, Default)]
struct Joiner {
    text: String,
    space_due: bool,
}

impl Joiner {
    /// Appends a piece, which runs on from the last unless white space or [`Self::separate`] parts them.
    fn push(&mut self, piece: &str) {
        for c in piece.chars() {
            if c.is_whitespace() {
                self.separate();
            } else if !is_invisible(c) && !is_icon_glyph(c) {
                if std::mem::take(&mut self.space_due) {
                    self.text.push(' ');
                }
                self.text.push(c);
            }
        }
    }

    /// Puts a space before whatever comes next.
    fn separate(&mut self) {
        self.space_due = !self.text.is_empty();
    }

    /// The joined text.
    fn finish(self) -> String {
        self.text
    }
}

/// `text` on one trimmed line, without the characters that draw nothing.
pub fn squash(text: &str) -> String {
    let mut joiner = Joiner::default();
    joiner.push(text);
    joiner.finish()
}

/// `text` cut to at most `limit` characters, at a word's end if one is near, with `…` marking the cut.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    if text.chars().nth(limit).is_none() {
        return text.into();
    }
    let end = text.char_indices().nth(limit.saturating_sub(1)).map_or(text.len(), |(at, _)| at);
    let word_end = text[..end].rfind(' ').filter(|at| *at > end * 3 / 4).unwrap_or(end);
    format!("{}…", text[..word_end].trim_end()).into()
}

/// What is left of `c` without its letter case, its accents and its compatibility form; nothing of one that draws nothing.
pub fn fold_char(c: char) -> impl Iterator<Item = char> {
    // Upper case comes first, since it merges more: `ß` with `ss`, and `ς` with `σ`.
    let cased = c.nfkd().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    cased.filter(|c| !is_combining_mark(*c) && !is_invisible(*c))
}

/// The words of `text` in lower case, without accents or decoration, parted by single spaces.
pub fn fold(text: &str) -> String {
    let mut joiner = Joiner::default();
    let mut after_accentable = false;
    for c in text.nfkd().flat_map(char::to_lowercase) {
        // Marks are accents on Latin, Greek, Cyrillic, Hebrew and Arabic letters, and part of the spelling elsewhere.
        let is_mark = is_combining_mark(c);
        if (is_mark && after_accentable) || matches!(c, '\'' | '’' | '‘' | '\u{fe0f}') || is_invisible(c) {
            continue;
        }
        after_accentable = c < '\u{800}';
        if c.is_alphanumeric() || is_mark {
            joiner.push(if c == 'ς' { 'σ' } else { c }.encode_utf8(&mut [0; 4]));
        } else {
            joiner.separate();
        }
    }
    joiner.finish()
}

/// The letters and digits of `text`, folded, however they were spaced.
pub fn letters(text: &str) -> String {
    fold(text).replace(' ', "")
}

/// Whether two folded words are the same, or one is the regular English plural of the other.
pub fn same_noun(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let takes_es = short.ends_with(['s', 'x', 'z', 'h', 'o']);
    match long.strip_prefix(short) {
        Some(ending) => ending.is_empty() || (short.len() > 1 && (ending == "s" || (ending == "es" && takes_es))),
        None => short.strip_suffix('y').is_some_and(|stem| long.strip_suffix("ies") == Some(stem)),
    }
}

/// A number with its thousands parted by commas, and a noun that agrees with it.
pub fn count(number: usize, noun: &str) -> String {
    let digits = number.to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    format!("{grouped} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Up to `limit` of `items` separated by ` | `, then how many were left out.
pub fn list(items: impl IntoIterator<Item = String>, limit: usize, noun: &str) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(limit).collect();
    match items.count() {
        0 => {}
        rest => shown.push(format!("+{}", count(rest, noun))),
    }
    shown.join(" | ")
}

/// Compiles a regular expression that is a constant of the program.
#[expect(clippy::unwrap_used, reason = "the patterns are constants, which the tests compile")]
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).unwrap()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_ignores_case_accents_and_decoration() {
        assert_eq!(fold("  Café\u{a0}MENU → "), "cafe menu");
        assert_eq!(fold("Yes, I’m sure"), fold("yes i'm sure"));
        assert_eq!(fold("ΟΔΌΣ"), fold("οδος"));
        assert_ne!(fold("かき"), fold("かぎ"));
    }

    #[test]
    fn clipping_keeps_within_the_limit() {
        assert_eq!(clip("one two three four", 16), "one two three…");
        assert_eq!(clip("登录登录登录", 4), "登录登…");
        assert_eq!(clip("short", 5), "short");
    }

    #[test]
    fn counts_are_grouped() {
        assert_eq!([count(1, "link"), count(1_234_567, "word")], ["1 link", "1,234,567 words"]);
    }
}
