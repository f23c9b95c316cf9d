//! The words that name an element.

use std::fmt;

use kashsearch_page::refs::Ref;
use serde::{Deserialize, Serialize};

use super::Values;
use super::caveats::Caveats;
use super::description::{self, Description};
use super::qualifier::Kind;
use super::sketch::{Look, Sentence, is_function_word};
use super::words::{Words, tokenize};

/// An element as an intent names it: `e7`, `Save`, `the second Delete button in the Grace row`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Target {
    written: String,
    values: Values,
    caveats: Caveats,
    sentence: Option<Sentence>,
}

impl Target {
    /// The target that `text` describes, qualifiers and quotes included.
    pub fn new(text: &str) -> Self {
        Self::with_values(text, &Values::default())
    }

    /// Like [`Self::new`], with each `{{name}}` standing for its value. A value is always part of a label.
    pub fn with_values(text: &str, values: &Values) -> Self {
        let values = values.used_by(text).masked();
        Self { written: text.trim().into(), values, caveats: Caveats::default(), sentence: None }
    }

    /// The same target, held to what the rest of its sentence says.
    pub(super) fn with_caveats(self, caveats: Caveats) -> Self {
        Self { caveats, ..self }
    }

    /// The same target, with all of `sentence` to go by should no reading of it fit.
    pub(super) fn in_sentence(self, sentence: Sentence) -> Self {
        Self { sentence: Some(sentence), ..self }
    }

    pub(crate) fn sentence(&self) -> Option<&Sentence> {
        self.sentence.as_ref()
    }

    /// The target whose label is `label`, whatever keywords that holds.
    pub fn literal(label: &str) -> Self {
        Self::new(&format!("\"{}\"", label.trim().replace('"', "\\\"")))
    }

    /// The ref, if the target is one: `e7`, or as a view shows it, `Save(e7)`.
    pub fn as_ref(&self) -> Option<Ref> {
        self.read(description::reference)
    }

    /// The label and the ref of a target that ends in one, as `Sign in with Google(e7)` does.
    pub(crate) fn as_shown(&self) -> Option<(String, Ref)> {
        self.read(|words| description::shown(words).map(|(label, id)| (label.into(), id)))
    }

    /// Whether it is a ref, or has one among its words.
    pub fn mentions_a_ref(&self) -> bool {
        self.as_ref().is_some() || !self.mentioned_refs().is_empty()
    }

    /// Whether it has no word that describes or places.
    pub(super) fn is_bare(&self) -> bool {
        let is_said = |word: Words<'_>| is_function_word(word.written()) || Kind::of(word).is_some_and(Kind::is_widget);
        self.read(|words| words.len() <= 2 || !words.each().any(is_said))
    }

    /// Whether it goes by a colour, so that the page's colours have to be read.
    pub fn names_a_colour(&self) -> bool {
        self.sentence().is_some_and(|it| it.sketch().cues.iter().any(|cue| matches!(cue.look, Look::Hue(_))))
    }

    /// The target with its values filled in, and without the quotes around it.
    pub fn text(&self) -> String {
        self.read(|words| self.values.fill(&words.text()))
    }

    /// Like [`Self::text`], but safe to show: values stay `{{name}}`.
    pub(crate) fn template(&self) -> String {
        self.read(|words| words.text().into_owned())
    }

    /// Every way to read it, the most literal first.
    pub(crate) fn descriptions(&self) -> Vec<Description> {
        self.read(|words| description::all(words, &self.values, &self.caveats))
    }

    /// The refs among its words, such as the one in `Delete next to e4`.
    pub(crate) fn mentioned_refs(&self) -> Vec<Ref> {
        self.read(|words| words.each().filter_map(description::reference).collect())
    }

    fn read<T>(&self, reader: impl FnOnce(Words<'_>) -> T) -> T {
        reader(Words::new(&self.written, &tokenize(&self.written)))
    }
}

/// The target as it was written, with `{{name}}` in place of any value.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

impl From<String> for Target {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl From<Target> for String {
    fn from(target: Target) -> Self {
        target.written
    }
}
