//! Finds which words of a sentence a text repeats.

use std::cell::RefCell;

use kashsearch_text::clip;
use rustc_hash::FxHashMap;

use super::thesaurus;
use super::wording::{Set, Word, Wording};
use crate::intent::sketch::{Sort, is_function_word, is_generic_word};
use crate::resolve::likeness::is_word;

/// How much of one text is read, in characters.
const MAX_TEXT: usize = 400;

/// What a text and the sentence have in common.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Echo {
    /// The words that it has too, in any form.
    pub(super) same: Set,
    /// Those that it has a word on the same topic for.
    pub(super) kin: Set,
    /// Those that it spells much alike, as another language does, or in full.
    pub(super) alike: Set,
    /// Those in whose place it has another: the `north` of `north gate`, if it says `South gate`.
    pub(super) replaced: Set,
    /// How much of the text the sentence says, from 0 to 1.
    pub(super) share: f32,
    /// How many of its telling words the sentence does not say.
    pub(super) surplus: usize,
}

impl Echo {
    pub(super) fn has(self, word: &Word) -> bool {
        (self.same | self.kin | self.alike).has(word)
    }

    /// That of a text which is only a part of a label.
    pub(super) fn of_part(self) -> Self {
        Self { share: self.share * 0.8, ..self }
    }

    /// That of two texts which name one thing.
    pub(super) fn or(self, other: Self) -> Self {
        let closer = if other.share > self.share { other } else { self };
        Self { same: self.same | other.same, kin: self.kin | other.kin, alike: self.alike | other.alike, ..closer }
    }
}

/// Compares texts with one sentence, each text once: lists repeat theirs, and a label is its neighbours' surroundings.
pub(super) struct Echoes<'w> {
    pub(super) wording: &'w Wording,
    known: RefCell<FxHashMap<String, Echo>>,
}

impl<'w> Echoes<'w> {
    pub(super) fn new(wording: &'w Wording) -> Self {
        Self { wording, known: RefCell::default() }
    }

    pub(super) fn of(&self, text: &str) -> Echo {
        let (text, mut known) = (clip(text, MAX_TEXT), self.known.borrow_mut());
        if let Some(echo) = known.get(&*text) {
            return *echo;
        }
        *known.entry(text.into_owned()).or_insert_with_key(|text| compare(&self.wording.words, text))
    }

    /// That of `texts`, which all name one thing.
    pub(super) fn of_all(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Echo {
        texts.into_iter().map(|text| self.of(text.as_ref())).reduce(Echo::or).unwrap_or_default()
    }
}

fn compare(words: &[Word], text: &str) -> Echo {
    let theirs = thesaurus::words(text);
    let stems: Vec<_> = theirs.iter().map(|word| thesaurus::stem(word)).collect();
    let topics = thesaurus::topics(&stems);
    // How fully the sentence says each of their words.
    let (mut echo, mut credits) = (Echo::default(), vec![0.0f32; theirs.len()]);
    for word in words {
        for at in 0..theirs.len() {
            let mut note = |set: &mut Set, length: usize, credit: f32| {
                set.add(word);
                credits[at..at + length].iter_mut().for_each(|it| *it = it.max(credit));
            };
            let completes = |next: &&Word| stems[at].strip_prefix(&word.folded) == Some(&next.stem);
            if word.stem == stems[at] || is_same_number(&word.folded, &theirs[at]) {
                note(&mut echo.same, 1, 1.0);
            } else if let Some(next) = words.get(word.index + 1).filter(completes) {
                note(&mut echo.same, 1, 1.0);
                echo.same.add(next);
            } else if stems.get(at + 1).is_some_and(|next| word.stem.strip_prefix(&theirs[at]) == Some(next)) {
                note(&mut echo.same, 2, 1.0);
            } else if word.shares_topic(&topics[at]) {
                note(&mut echo.kin, 1, 0.8);
            } else if word.sort > Sort::Function && are_alike(word, &theirs[at]) {
                note(&mut echo.alike, 1, 0.7);
            } else if let Some(length) = abbreviated(word, &theirs[at..]) {
                note(&mut echo.alike, length, 1.0);
            }
        }
    }

    // A label of small words alone has nothing else to go by.
    let weight = |word: &String| {
        if is_function_word(word) {
            0.01
        } else if is_generic_word(word) {
            0.5
        } else {
            1.0
        }
    };
    let said: f32 = theirs.iter().zip(&credits).map(|(word, credit)| weight(word) * credit).sum();
    let is_unsaid = |at: usize| credits[at] == 0.0 && !is_function_word(&theirs[at]);
    Echo {
        replaced: replaced(words, &stems, is_unsaid),
        share: said / theirs.iter().map(weight).sum::<f32>().max(f32::EPSILON),
        surplus: (0..theirs.len()).filter(|at| is_unsaid(*at) && !is_generic_word(&theirs[*at])).count(),
        ..echo
    }
}

/// The words that stand beside one of `stems`, on the side on which that has an unsaid one.
fn replaced(words: &[Word], stems: &[String], is_unsaid: impl Fn(usize) -> bool) -> Set {
    let mut replaced = Set::default();
    for pair in words.windows(2) {
        for (kept, lost) in [(0, 1), (1, 0)] {
            let is_replaced = |at: usize| stems[at - 1 + kept] == pair[kept].stem && is_unsaid(at - 1 + lost);
            if pair[kept].sort > Sort::Function && (1..stems.len()).any(is_replaced) {
                replaced.add(&pair[lost]);
            }
        }
    }
    replaced
}

/// `4` and `04`.
fn is_same_number(a: &str, b: &str) -> bool {
    a.len().max(b.len()) == 2 && a.parse::<u8>().is_ok_and(|number| b.parse() == Ok(number))
}

/// `resolution` and `resolucion`, `December` and `Dec`. Opposites differ at the start, and these do not.
fn are_alike(word: &Word, theirs: &str) -> bool {
    let common = word.folded.chars().zip(theirs.chars()).take_while(|(a, b)| a == b && a.is_alphabetic()).count();
    if common < 3 || theirs.ends_with("less") != word.folded.ends_with("less") {
        return false;
    }
    let (own, other) = (word.folded.chars().count(), theirs.chars().count());
    let (short, long) = (own.min(other), own.max(other));
    let is_clipped = common == short && word.sort >= Sort::Marked && !is_function_word(theirs);
    let has_other_ending = common >= 5 && common + 2 >= short;
    let is_respelled = (common >= 4 && common * 2 > long) || strsim::levenshtein(&word.folded, theirs) * 4 <= long;
    // `contact` is not `contract` in another language.
    is_clipped || has_other_ending || (short >= 5 && is_respelled && !(is_word(&word.folded) && is_word(theirs)))
}

/// How many of `theirs` the word is the initials of: `PRs`.
fn abbreviated(word: &Word, theirs: &[String]) -> Option<usize> {
    let letters = word.folded.strip_suffix('s').filter(|it| it.len() == 2).unwrap_or(&word.folded);
    let initials = theirs.get(..letters.len())?.iter().filter_map(|word| word.chars().next());
    let is_short = (2..=5).contains(&letters.len()) && letters.bytes().all(|byte| byte.is_ascii_alphabetic());
    (word.sort == Sort::Marked && is_short && initials.eq(letters.chars())).then_some(letters.len())
}
