//! Finds the words that a step quotes within a longer text.

use std::ops::Range;

use regex::Regex;

/// Where `words` stand in `text`, in their own letter case and with any white space between them.
///
/// Where they stand as whole words, the places at which they are only a part of one do not count.
pub fn occurrences(text: &str, words: &str) -> Vec<Range<usize>> {
    let places = |pattern: &str| match Regex::new(pattern) {
        Ok(pattern) => Vec::from_iter(pattern.find_iter(text).map(|found| found.range())),
        Err(_) => text.match_indices(words).map(|(at, _)| at..at + words.len()).collect(),
    };
    // An editor turns some spaces into ones that do not break.
    let verbatim = places(&regex::escape(words).replace(' ', "[ \u{a0}]"));
    let found = match words.split_whitespace().map(regex::escape).collect::<Vec<_>>() {
        _ if words.is_empty() => Vec::new(),
        // Indentation tells lines of code apart, and is replaced with them.
        parts if parts.is_empty() || (words.trim() != words && !verbatim.is_empty()) => verbatim,
        parts => places(&parts.join(r"\s+")),
    };
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let parts_word = |at: usize| text[..at].ends_with(is_word) && text[at..].starts_with(is_word);
    let whole: Vec<_> = found.iter().filter(|it| !parts_word(it.start) && !parts_word(it.end)).cloned().collect();
    if whole.is_empty() { found } else { whole }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn starts(text: &str, words: &str) -> Vec<usize> {
        occurrences(text, words).into_iter().map(|found| found.start).collect()
    }

    #[test]
    fn a_whole_word_beats_a_part_of_one() {
        assert_eq!(starts("concatenate a cat", "cat"), [14]);
        assert_eq!(starts("concatenate", "cat"), [3]);
        assert_eq!(starts("cat, cat, Cat", "cat"), [0, 5]);
        assert_eq!(starts("今日は休み", "休み"), [9]);
    }

    #[test]
    fn white_space_matches_any_unless_it_is_indentation() {
        assert_eq!(starts("a\u{a0}b a\n b", "a b"), [0, 5]);
        assert_eq!(starts("x\n    x (y)", "    x"), [2]);
        assert_eq!(starts("sun\u{a0}today", " today"), [3]);
        assert_eq!(starts("a", ""), [0usize; 0]);
    }
}
