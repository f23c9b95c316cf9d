//! Tells a label that was mistyped from another label that looks like it.

use kashsearch_text::tokens;

use super::Folded;

/// The least edit similarity of a typo.
const MIN_SIMILARITY: f64 = 0.6;
/// In a shorter word, any slip makes another word.
const MIN_LETTERS: usize = 4;

/// The edit similarity of the two, if `wanted` is `label` with letters swapped, dropped or doubled.
pub(crate) fn typo(wanted: &Folded, label: &Folded) -> Option<f32> {
    let (asked, said) = (wanted.words(), label.words());
    let is_mistyped = asked.len() == said.len()
        && !wanted.has_opposite_sign(label)
        && asked.iter().zip(said).all(|(asked, said)| asked == said || (is_slip(asked, said) && !is_word(asked)));
    let similarity = is_mistyped.then(|| strsim::normalized_damerau_levenshtein(wanted.key(), label.key()))?;
    (similarity >= MIN_SIMILARITY).then_some(similarity as f32)
}

/// Whether one slip of the finger, after the first letter, makes `asked` of `said`.
fn is_slip(asked: &str, said: &str) -> bool {
    let (asked, said): (Vec<_>, Vec<_>) = (asked.chars().collect(), said.chars().collect());
    // Scripts without letter case leave out vowels or write whole syllables, so one character less is another word.
    if said.len() < MIN_LETTERS || !asked.iter().chain(&said).all(|c| c.is_lowercase()) {
        return false;
    }
    let same = asked.iter().zip(&said).take_while(|(a, b)| a == b).count();
    let is_swapped = match (&asked[same..], &said[same..]) {
        ([a, b, rest @ ..], [c, d, other @ ..]) => (a, b) == (d, c) && rest == other,
        _ => false,
    };
    let is_dropped = said.get(same + 1..) == Some(&asked[same..]);
    let is_doubled = || asked.get(same + 1..) == Some(&said[same..]) && asked[same] == asked[same - 1];
    same > 0 && (is_swapped || is_dropped || is_doubled())
}

/// Whether it is a word or a name in its own right. The token vocabulary, which is made of the common words of many
/// languages, serves as the dictionary.
fn is_word(word: &str) -> bool {
    let mut letters = word.chars();
    let capitalized: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    [word, &capitalized].iter().any(|spelling| tokens::count(&format!(" {spelling}")) == 1)
}
