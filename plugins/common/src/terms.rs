//! Lists of words and phrases to look for in text.

use std::ops::Range;
use std::sync::OnceLock;

/// Terms in lower case, parted by commas. Each matches whole words, or any ending if it ends in `*`.
pub struct Terms {
    source: &'static str,
    sorted: OnceLock<Vec<&'static str>>,
}

impl Terms {
    pub const fn new(source: &'static str) -> Self {
        Self { source, sorted: OnceLock::new() }
    }

    /// Whether `text`, in any case, holds a term.
    pub fn occur_in(&self, text: &str) -> bool {
        self.matches(&text.to_lowercase()).next().is_some()
    }

    /// Whether the first word of `text`, in any case, begins a term.
    pub fn begin(&self, text: &str) -> bool {
        self.length_at(text.trim_start_matches(|c: char| !c.is_alphanumeric()).to_lowercase().as_str()).is_some()
    }

    /// Whether `text`, in any case, has no letter but in terms.
    pub fn make_up(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let found = Vec::from_iter(self.matches(&text));
        text.char_indices().all(|(at, c)| !c.is_alphabetic() || found.iter().any(|term| term.contains(&at)))
    }

    /// The longest term at each word of `text`, which is in lower case.
    pub fn matches(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let mut previous = ' ';
        text.char_indices().filter_map(move |(at, c)| {
            let is_start = !is_one_word(std::mem::replace(&mut previous, c), c);
            Some(at..at + is_start.then(|| self.length_at(&text[at..]))??)
        })
    }

    fn length_at(&self, text: &str) -> Option<usize> {
        let sorted = self.sorted.get_or_init(|| {
            let mut terms = Vec::from_iter(self.source.split(',').map(str::trim));
            terms.sort_unstable();
            terms
        });
        let initial = text.bytes().next();
        let alike = sorted[sorted.partition_point(|term| term.bytes().next() < initial)..].iter();
        let length = |term: &&str| {
            let stem = term.trim_end_matches('*');
            let (last, rest) = (stem.chars().next_back()?, text.strip_prefix(stem)?);
            let ending = rest.find(|next| !is_one_word(last, next)).unwrap_or(rest.len());
            (ending == 0 || stem.len() < term.len()).then_some(stem.len() + ending)
        };
        alike.take_while(|term| term.bytes().next() == initial).filter_map(length).max()
    }
}

/// Whether `c` is of a script that does not part its words with spaces, or joins particles to them.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

fn is_one_word(left: char, right: char) -> bool {
    [left, right].into_iter().all(|c| c.is_alphabetic() && !is_unspaced(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    static TERMS: Terms = Terms::new("ad, sold out, recommend*, 品切れ, art.-nr");

    #[test]
    fn a_term_is_whole_words_unless_it_is_a_stem() {
        for text in ["an AD", "ad2", "Sold out!", "recommendations", "現在品切れです", "Art.-Nr. 7"] {
            assert!(TERMS.occur_in(text), "{text}");
        }
        for text in ["add", "head", "sold outside", "unrecommended", ""] {
            assert!(!TERMS.occur_in(text), "{text}");
        }
    }

    #[test]
    fn terms_begin_or_make_up_a_text() {
        assert!(TERMS.begin("» Recommended for you") && !TERMS.begin("An ad"));
        assert!(TERMS.make_up("Ad: recommended (2)") && !TERMS.make_up("Ad hoc"));
    }
}
