//! Reduces text to the words that carry meaning, and ranks texts by how many they share.

use crate::synonyms::head_word;
use crate::{fold, letters};

const FILLER: &str = "a an the is are was were be been do does did of for in on at to by with from and it its this that \
    these there what whats which who whos whom when where how much many me i my we our you your can could should \
    will would please tell give get has have had as about listed shown displayed given s";
/// Texts that share no word are close only if they are spelled at least this much alike.
const MIN_LIKENESS: f64 = 0.6;
/// A longer text is not compared letter by letter.
const MAX_SPELLED: usize = 80;

/// The stems of the meaningful words of `text`, in order.
pub fn terms(text: &str) -> Vec<String> {
    let plain = text.replace("'s ", " ").replace("’s ", " ").replace(" No.", " number").replace(" NO.", " number");
    let folded = fold(&plain).replace("e mail", "email");
    let words: Vec<_> = folded.split(' ').filter(|word| !word.is_empty()).collect();
    // In `Plan A` the letter is a name, and in `phone number` the noun adds nothing.
    let is_filler = |index: usize| match words[index] {
        "a" | "i" | "s" if index > 0 && index + 1 == words.len() => false,
        "number" | "no" => index > 0 && matches!(words[index - 1], "phone" | "telephone" | "fax" | "tel"),
        "address" => index > 0 && words[index - 1] == "email",
        word => FILLER.split_whitespace().any(|filler| filler == word),
    };
    (0..words.len()).filter(|index| !is_filler(*index)).map(|index| stem(words[index])).collect()
}

/// A folded word without its English ending. Synonyms have one stem.
pub fn stem(word: &str) -> String {
    let word = head_word(word);
    let endings = [("ies", "y"), ("ie", "y"), ("ing", ""), ("ed", ""), ("es", ""), ("ss", "ss"), ("s", ""), ("e", "")];
    let mut stems = endings.iter().filter_map(|(ending, stand_in)| Some((word.strip_suffix(ending)?, stand_in)));
    stems
        .find(|(stem, _)| stem.len() > 2)
        .map_or_else(|| word.to_owned(), |(stem, stand_in)| format!("{stem}{stand_in}"))
}

/// Scores texts by how close they come to one that was asked for.
#[derive(Debug)]
pub struct Ranker {
    terms: Vec<String>,
    letters: String,
}

impl Ranker {
    /// A ranker for `wanted`.
    pub fn new(wanted: &str) -> Self {
        Self { terms: terms(wanted), letters: letters(wanted) }
    }

    /// From 0 for a text that has nothing in common with it, to 1 for the same words.
    pub fn score(&self, text: &str) -> f64 {
        let (terms, letters) = (terms(text), letters(text));
        let shared = self.terms.iter().filter(|term| terms.contains(term)).count();
        let by_words = 2.0 * shared as f64 / (self.terms.len() + terms.len()).max(1) as f64;

        // Spelling finds a typo, and the part of a word in a script without spaces.
        let (short, long) =
            if letters.len() < self.letters.len() { (&letters, &self.letters) } else { (&self.letters, &letters) };
        let by_letters = match long.len() <= MAX_SPELLED && short.len() > 3 {
            true if long.contains(short.as_str()) => short.len() as f64 / long.len() as f64,
            true => Some(strsim::normalized_damerau_levenshtein(short, long))
                .filter(|it| *it >= MIN_LIKENESS)
                .unwrap_or(0.0),
            false => 0.0,
        };
        by_words.max(by_letters * 0.9).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_words_rank_above_spelling_and_nothing_in_common_is_zero() {
        let ranker = Ranker::new("Remove the invoices");
        let scores = ["Delete invoice", "Invoice history", "Help"].map(|text| ranker.score(text));
        assert_eq!(scores, [1.0, 0.5, 0.0]);
        assert!(Ranker::new("订阅").score("取消订阅") > 0.0);
    }
}
