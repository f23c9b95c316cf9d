//! What a sentence says of its target that no reading has a place for: the `Grace` of `To remove Grace, click Delete`.
//!
//! Invariant: words may be passed over while the target is sought, but not before a record is acted on or
//! something is destroyed.

use super::Values;
use super::goal::is_marked;
use super::qualifier::{Kind, Place, Relation, ordinal};
use super::words::{Phrases, Words, tokenize};

/// What brings in something that is not meant.
const EXCLUDING: Phrases = "not|(not|rather than|instead of|except|other than|apart from";
/// Words that single nothing out, even with a capital.
const COMMON: Phrases = "the|a|an|i|i'm|i've|i'd|i'll|please|let's|it's|that's";

/// What an element must meet beyond its label and qualifiers.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Caveats {
    /// Words that single something out, and that the element's surroundings must therefore hold.
    pub(crate) mentions: Vec<String>,
    /// Words that single out the record that is not meant.
    pub(crate) exclusions: Vec<String>,
    pub(crate) source: Source,
}

/// Where a target's label comes from.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum Source {
    /// The sentence gives it as the control's.
    #[default]
    Named,
    /// It is the verb of a goal with this object: the `Close` of `Close the banner`.
    Verb(String),
    /// It is the object of a verb that asks only to see it.
    Sight,
    /// It is what a search is said to be of, or in.
    Search,
}

impl Caveats {
    /// Those of `words` that are passed over whole.
    pub(super) fn of(words: Words<'_>) -> Self {
        let denial = (0..words.len()).find(|at| words.skip(*at).after(EXCLUDING).is_some()).unwrap_or(words.len());
        Self { mentions: names(words.take(denial)), exclusions: names(words.skip(denial)), source: Source::Named }
    }

    /// Those of a goal's `object`: its names, and the `guest` of `the guest user`.
    pub(super) fn of_object(object: Words<'_>) -> Self {
        let mut caveats = Self::of(object);
        caveats.mentions.extend(modifiers(object).each().map(bare));
        caveats
    }

    /// With each `{{name}}` replaced by its value.
    pub(super) fn filled(mut self, values: &Values) -> Self {
        self.mentions.iter_mut().chain(&mut self.exclusions).for_each(|word| *word = values.fill(word));
        self
    }

    pub(super) fn with_source(self, source: Source) -> Self {
        Self { source, ..self }
    }

    /// Adds those of `other` that are not among the words of `kept`.
    pub(super) fn add(&mut self, other: &Self, kept: &str) {
        let kept = kept.to_lowercase();
        let is_lost = |word: &&String| !kept.contains(&word.to_lowercase());
        self.mentions.extend(other.mentions.iter().filter(is_lost).cloned());
        self.exclusions.extend(other.exclusions.iter().filter(is_lost).cloned());
    }
}

/// The words between an article and the noun that ends a phrase; none if it is no such phrase.
pub(super) fn modifiers(phrase: Words<'_>) -> Words<'_> {
    let rest = phrase.after("the|this|that|your|a|an|our|these|all|all the").unwrap_or(phrase.take(0));
    let end = (1..rest.len()).find(|at| Relation::starting(rest.skip(*at)).is_some()).unwrap_or(rest.len());
    rest.take(end.saturating_sub(1))
}

fn names(words: Words<'_>) -> Vec<String> {
    let is_grammar = |text: &String| {
        let tokens = tokenize(text);
        let word = Words::new(text, &tokens);
        word.is(COMMON)
            || Kind::of(word).is_some()
            || ordinal(word).is_some()
            || Place::starting(word).is_some()
            || Relation::starting(word).is_some()
    };
    words.each().filter(|word| is_marked(*word)).map(bare).filter(|word| !is_grammar(word)).collect()
}

fn bare(word: Words<'_>) -> String {
    word.before_possessive().map_or(word.text(), Into::into).trim_matches(['(', ')', '?', '!']).into()
}
