//! Which words are about the same thing, for someone who says what they want and not what the control is called.
//!
//! These are looser than the synonyms of [`crate::resolve::vocabulary`], and count only as evidence.

use std::sync::LazyLock;

use kashsearch_text::same_noun;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

use crate::resolve::phrase::Phrase;
use crate::resolve::vocabulary::{LANGUAGES, SYNONYMS, lists};

/// Each line is one topic.
const TOPICS: &str = include_str!("topics.txt");
/// The longest phrase of a topic, in words.
const LONGEST: usize = 4;
/// Verbs that a particle makes another word of.
const PHRASAL: &str = "sign log opt zoom";

/// Nouns that are not about what their stem is.
const UNSTEMMED: &str =
    "news opening giving posting listing setting training meeting organization organisation direction";

/// A line of the thesaurus.
pub(super) type Topic = u16;

static BY_PHRASE: LazyLock<FxHashMap<Vec<String>, Vec<Topic>>> = LazyLock::new(|| {
    let mut by_phrase = FxHashMap::<_, Vec<_>>::default();
    for (line, topic) in [TOPICS, SYNONYMS, LANGUAGES].into_iter().flat_map(str::lines).zip(0..) {
        for phrase in line.trim().split('|') {
            by_phrase.entry(words(phrase).iter().map(|word| stem(word)).collect()).or_default().push(topic);
        }
    }
    by_phrase
});

/// The folded words of `text`. `Sign me in` is one, and has nothing in common with `Sign up`.
pub(super) fn words(text: &str) -> Vec<String> {
    let mut words = Phrase::new(text).words;
    words.dedup_by(|word, previous| joins(previous, word));
    words
}

/// Makes `word` a part of `previous`, if it is one.
pub(super) fn joins(previous: &mut String, word: &str) -> bool {
    let is_phrasal = lists(PHRASAL, previous);
    if is_phrasal && lists("in into on out off up", word) {
        previous.push_str(if word == "into" { "in" } else { word });
        return true;
    }
    is_phrasal && lists("me us", word)
}

pub(super) fn stem(word: &str) -> String {
    let noun = UNSTEMMED.split(' ').find(|noun| same_noun(noun, word) && word.len() >= noun.len());
    noun.map_or_else(|| Stemmer::create(Algorithm::English).stem(word).into(), String::from)
}

/// The topics of each of `stems`, by itself or in a phrase with its neighbours.
pub(super) fn topics(stems: &[String]) -> Vec<Vec<Topic>> {
    let mut topics = vec![Vec::new(); stems.len()];
    for length in 1..=LONGEST {
        for (start, run) in stems.windows(length).enumerate() {
            // A letter is a sign only when it stands alone.
            let is_letter = length == 1 && stems.len() > 1 && run[0] == "x";
            let found = BY_PHRASE.get(run).filter(|_| !is_letter).map_or(&[][..], Vec::as_slice);
            topics[start..start + length].iter_mut().for_each(|own| own.extend(found));
        }
    }
    topics
}

/// The topics of two words that others stand between: `create a free account`.
pub(super) fn topics_of_pair(first: &str, second: &str) -> &'static [Topic] {
    BY_PHRASE.get(&[first.to_owned(), second.to_owned()][..]).map_or(&[], Vec::as_slice)
}
