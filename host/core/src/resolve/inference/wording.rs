//! A sentence's words, in the form in which they are compared with a page's.

use std::ops::BitOr;

use super::thesaurus::{self, Topic};
use crate::intent::sketch::{Part, Sketch, Sort};
use crate::resolve::vocabulary::lists;

/// Verbs that only a control which says so carries out.
const ACTIONS: &str = "save bookmark share print like upvote downvote report flag reply edit copy export import \
    download upload apply subscribe unsubscribe follow call phone dial ring email send refer sort filter close dismiss \
    hide reset clear zoomin zoomout play pause mute rate compare add remove delete cancel pay donate book schedule \
    register signin signup signout login logout skip submit tweet pin fork star sponsor accept decline reject approve \
    rid stop quit block message buy redeem archive forward keep move mark";
const LOOKING: &str = "see look show view review check tell go take visit read find";
const DETERMINERS: &str = "the a an my this these that your our";
/// How many words may stand between a verb and its object.
const MAX_GAP: usize = 3;

pub(super) fn is_action(folded: &str) -> bool {
    lists(ACTIONS, folded)
}

/// Some of a sentence's words.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Set(u64);

impl Set {
    const CAPACITY: usize = 64;

    pub(super) fn has(self, word: &Word) -> bool {
        self.0 >> word.index & 1 == 1
    }

    pub(super) fn add(&mut self, word: &Word) {
        self.0 |= 1 << word.index;
    }
}

impl BitOr for Set {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A word of the sentence.
#[derive(Debug)]
pub(super) struct Word {
    /// Its place in the sentence.
    pub(super) index: usize,
    /// The term of the sketch that it is, or is in.
    pub(super) term: usize,
    pub(super) folded: String,
    pub(super) stem: String,
    pub(super) topics: Vec<Topic>,
    pub(super) sort: Sort,
    pub(super) part: Part,
}

impl Word {
    /// Whether it says which element is meant.
    pub(super) fn is_subject(&self) -> bool {
        self.sort >= Sort::Plain && self.part == Part::Subject
    }

    /// `saved`, `mentioned`.
    pub(super) fn is_participle(&self) -> bool {
        self.sort == Sort::Plain && self.folded.ends_with("ed") && self.stem.len() < self.folded.len()
    }

    pub(super) fn has_digits(&self) -> bool {
        self.folded.contains(char::is_numeric)
    }

    pub(super) fn shares_topic(&self, topics: &[Topic]) -> bool {
        self.topics.iter().any(|topic| topics.contains(topic))
    }
}

pub(super) struct Wording {
    pub(super) words: Vec<Word>,
}

impl Wording {
    pub(super) fn new(sketch: &Sketch) -> Self {
        let mut spelled = Vec::new();
        for (at, term) in sketch.terms.iter().enumerate() {
            let parts = thesaurus::words(&term.text);
            let sort = |part: &str| if parts.len() > 1 { term.sort_of_part(part) } else { term.sort };
            spelled.extend(parts.iter().map(|part| (part.clone(), at, sort(part))));
        }
        spelled.dedup_by(|(word, ..), (previous, ..)| thesaurus::joins(previous, word));
        spelled.truncate(Set::CAPACITY);

        let stems: Vec<_> = spelled.iter().map(|(folded, ..)| thesaurus::stem(folded)).collect();
        let topics = thesaurus::topics(&stems);
        let mut words = Vec::new();
        for (((folded, term, sort), stem), topics) in spelled.into_iter().zip(stems).zip(topics) {
            words.push(Word { index: words.len(), term, folded, stem, topics, sort, part: sketch.terms[term].part });
        }
        if let Some(verb) = words.iter().position(|word| word.sort > Sort::Function) {
            for object in (verb + 2..words.len()).take(MAX_GAP) {
                let shared = thesaurus::topics_of_pair(&words[verb].stem, &words[object].stem);
                let is_part = |word: &&mut Word| word.index == verb || word.index == object || word.folded == "new";
                words[verb..=object].iter_mut().filter(is_part).for_each(|word| word.topics.extend(shared));
            }
        }
        Self { words }
    }

    /// The words that say something.
    pub(super) fn telling(&self) -> impl Iterator<Item = &Word> + Clone {
        self.words.iter().filter(|word| word.sort > Sort::Function)
    }

    /// Whether `word` is about what the one before it is, as the `glass` of `magnifying glass` is, or one of `counted`.
    pub(super) fn repeats(&self, word: &Word, counted: Set) -> bool {
        let before = self.telling().take_while(|other| other.index < word.index).last();
        self.telling().filter(|other| counted.has(other)).chain(before).any(|other| other.shares_topic(&word.topics))
    }

    /// The word that says what to do, unless any control does that.
    pub(super) fn verb(&self) -> Option<&Word> {
        let first = self.telling().next().filter(|word| word.sort == Sort::Plain && word.part == Part::Subject)?;
        let has_object = self.words.get(first.index + 1).is_some_and(|next| lists(DETERMINERS, &next.folded));
        let is_infinitive = first.index > 0 && self.words[first.index - 1].folded == "to";
        (is_action(&first.folded) || has_object || is_infinitive).then_some(first)
    }

    /// Whether it asks only to be shown something.
    pub(super) fn only_looks(&self) -> bool {
        self.telling().next().is_some_and(|verb| lists(LOOKING, &verb.folded))
    }

    /// Whether it asks for what `verb` does. `Saved jobs` does not ask to save.
    pub(super) fn asks_to(&self, verb: &str) -> bool {
        let stem = [thesaurus::stem(verb)];
        let topics = thesaurus::topics(&stem).concat();
        let is_verb = |word: &Word| word.stem == stem[0] || word.shares_topic(&topics);
        self.words.iter().any(|word| is_verb(word) && !word.is_participle())
    }
}
