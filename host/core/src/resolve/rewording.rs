//! Judges whether a label that has changed can still name the same thing.
//!
//! A stage compares what an agent said with a label. Here both sides are labels, one from before a redesign and one
//! from after, so every rule holds in both directions.

use super::likeness::{Grade, adds_commitment, semantic};
use super::phrase::Phrase;
use super::vocabulary::{self as words, lists, meaning};

/// Each line parts two opposed sets of meanings.
const OPPOSITES: &str = "\
    accept approve allow grant yes ok confirm save apply submit|reject cancel discard block no dismiss
    add create new save keep restore join follow install|delete discard leave erase
    on enable activate start resume play|off disable deactivate stop pause end
    open expand view more maximize reveal|close collapse hide less fewer minimize
    next last newer newest later|previous first older oldest earlier
    up increase add raise higher highest ascending max top|down decrease minus reduce lower lowest descending min bottom
    in login signin|out logout signout up register
    out logout signout|up register
    buy deposit|sell withdraw refund
    import upload|export download
    public online|private offline
    light|dark
    left|right
    undo|redo
    true|false
    old current|new
    billing|shipping";
/// Commitments that are alike enough for one to be reworded as another.
const STAKES: [&str; 2] =
    ["pay payment buy purchase checkout order charge donate upgrade renew transfer withdraw", words::DESTROYING];

/// How much of a label is left after a change, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    Unrelated,
    /// One is the other with more words.
    Partial,
    Synonymous,
    /// Only accents, spacing or decoration differ.
    Restyled,
    Identical,
}

/// A label from before a change.
pub(crate) struct OldLabel {
    text: String,
    phrase: Phrase,
}

impl OldLabel {
    pub(crate) fn new(text: &str) -> Self {
        Self { text: text.to_lowercase(), phrase: Phrase::new(text) }
    }

    pub(crate) fn likeness(&self, text: &str) -> Likeness {
        let (old, new) = (&self.phrase, &Phrase::new(text));
        if self.text == text.to_lowercase() {
            return Likeness::Identical;
        } else if old.is(new) {
            return Likeness::Restyled;
        }
        let (short, long) = if old.key().len() <= new.key().len() { (old, new) } else { (new, old) };
        // `Delete account` is not `Delete` in more words, nor is `Page 2` `Page`, nor a sentence a word in it.
        let stays_narrow = || {
            let widens = |word: &String| lists(words::WIDENERS, word) || word.contains(char::is_numeric);
            let mut added = long.words.iter().filter(|word| !short.words.contains(word));
            !has(short, STAKES[1]) && long.words.len() <= short.words.len() + 3 && !added.any(widens)
        };
        match semantic(short, long, true) {
            Some((Grade::Synonym, _)) => Likeness::Synonymous,
            Some((Grade::Part | Grade::PartInOtherWords | Grade::Scattered, _)) if stays_narrow() => Likeness::Partial,
            _ => Likeness::Unrelated,
        }
    }

    /// Whether `text` negates it, is its opposite, has another number or commits to more.
    pub(crate) fn is_contradicted_by(&self, text: &str) -> bool {
        let (old, new) = (&self.phrase, &Phrase::new(text));
        let raises_stakes = || {
            let is_extension = old.words.iter().all(|word| new.words.contains(word));
            let is_new_stake = STAKES.iter().any(|stake| has(new, stake) && !has(old, stake));
            let is_wider = has(new, words::WIDENERS) && !has(old, words::WIDENERS);
            adds_commitment(old, new) && (is_extension || is_new_stake || is_wider)
        };
        !old.is(new) && (are_at_odds(old, new) || raises_stakes())
    }

    /// Whether acting on it spends or destroys something.
    pub(crate) fn is_weighty(&self) -> bool {
        has(&self.phrase, words::COMMITMENTS) || has(&self.phrase, "cancel refund")
    }
}

/// Whether two texts differ in nothing but a number that is long enough to identify something.
pub(crate) fn names_another_record(old: &str, new: &str) -> bool {
    let (old, new) = (Phrase::new(old), Phrase::new(new));
    let is_identifier = |word: &String| word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_digit());
    let is_amount = old.words.iter().any(|word| lists("$ € £ ¥ ₹", word));
    let mut differing = old.words.iter().zip(&new.words).filter(|(old, new)| old != new).peekable();
    let is_same_form = old.words.len() == new.words.len() && !is_amount;
    is_same_form && differing.peek().is_some() && differing.all(|(old, new)| is_identifier(old) && is_identifier(new))
}

/// Whether two dialogs' titles are at odds, or have nothing in common.
pub(crate) fn asks_something_else(old: &str, new: &str) -> bool {
    let (label, new_phrase) = (OldLabel::new(old), Phrase::new(new));
    let (asked, said) = (meaning(&label.phrase.words), meaning(&new_phrase.words));
    let has_common_word = asked.iter().any(|word| said.contains(word) && !lists(words::FILLERS, word));
    old != new && !asked.is_empty() && !said.is_empty() && (!has_common_word || label.is_contradicted_by(new))
}

fn are_at_odds(a: &Phrase, b: &Phrase) -> bool {
    let is_negative = |phrase: &Phrase| {
        has(phrase, words::NEGATIONS) || words::UNSPACED_NEGATIONS.split(' ').any(|word| phrase.key().contains(word))
    };
    let (these, those) = (numbers(a), numbers(b));
    (these != those && !these.is_empty() && !those.is_empty()) || is_negative(a) != is_negative(b) || are_opposed(a, b)
}

/// Whether a word or a sign of one is the opposite of one of the other.
pub(super) fn are_opposed(a: &Phrase, b: &Phrase) -> bool {
    let parts_them = |line: &str| {
        let lean = |phrase| {
            line.trim().split('|').zip([1, -1]).map(|(side, sign)| sign * i8::from(has(phrase, side))).sum::<i8>()
        };
        lean(a) * lean(b) < 0
    };
    a.has_opposite_sign(b) || negates_by_prefix(a, b) || negates_by_prefix(b, a) || OPPOSITES.lines().any(parts_them)
}

fn negates_by_prefix(a: &Phrase, b: &Phrase) -> bool {
    let negates = |word: &String, stem: &String| {
        stem.len() > 2 && word.strip_suffix(stem.as_str()).is_some_and(|prefix| lists(words::NEGATING_PREFIXES, prefix))
    };
    a.words.iter().filter(|word| !b.words.contains(word)).any(|word| b.words.iter().any(|stem| negates(word, stem)))
}

fn numbers(phrase: &Phrase) -> Vec<&String> {
    phrase.words.iter().filter(|word| word.contains(char::is_numeric)).collect()
}

/// Whether a word of `phrase`, or what it means, is in `list`.
fn has(phrase: &Phrase, list: &str) -> bool {
    phrase.words.iter().map(String::as_str).chain(meaning(&phrase.words)).any(|word| lists(list, word))
}
