//! Every reading of a step that types: which words are the field, and which the text.

use super::grammar::{Grammar, MAX_SPLITS, first_splits};
use super::qualifier::Kind;
use super::words::{Phrases, Words};
use super::{Action, Text, goal};

/// The most words that introduce a value.
const MAX_CAPTION: usize = 9;
/// What a sentence calls the value that follows.
const VALUE_NOUNS: Phrases = "text|value|word|words|phrase|name|number|code|term|keyword|query|address|symbol";
/// What a form asks for, as the last word of a field's name.
const DATA: Phrases = "name|number|code|address|email|password|username|postcode|zip|phone|pin|date|amount|quantity";
/// The most words of such a name.
const MAX_FIELD: usize = 3;
const EXAMPLES: Phrases = ",|:|such as|for example|like";

impl Grammar<'_> {
    /// `Email with a@b.test`, or `Email "a@b.test"`.
    pub(super) fn field_first(&self, words: Words<'_>, keywords: Phrases) -> Vec<Action> {
        let last = words.len().saturating_sub(1);
        let mut splits: Vec<_> = words.splits(keywords).take(MAX_SPLITS).collect();
        if last > 0 && words.skip(last).is_quoted() {
            // A quoted value is the whole value.
            let field = words.take(last);
            splits = vec![(field.before(keywords).unwrap_or(field), words.skip(last))];
        }
        let readings = |(field, value): (Words<'_>, Words<'_>)| {
            let on = [(true, "on|true|yes|checked"), (false, "off|false|no|unchecked")]
                .into_iter()
                .find(|it| value.is(it.1));
            let fill = Action::Fill { target: Some(self.target(field)), text: self.text(value) };
            std::iter::once(fill).chain(on.map(|(on, _)| Action::Check { target: self.target(field), on }))
        };
        splits.into_iter().filter(|(field, _)| !field.is_empty()).flat_map(readings).collect()
    }

    /// `Volume to 80`, or `Volume from 20 to 80`.
    pub(super) fn set(&self, words: Words<'_>) -> Vec<Action> {
        let changed = words.splits("from").next_back().and_then(|(field, change)| {
            let (_, value) = change.splits("to").next()?;
            Some(Action::Fill { target: Some(self.target(field)), text: self.text(value) })
        });
        self.field_first(words, "to|as|at|=|:").into_iter().chain(changed).collect()
    }

    /// `otters into Search`.
    pub(super) fn value_first(&self, words: Words<'_>) -> Vec<Action> {
        let splits = match quoted_first(words, "into|in to|in|inside|where it says|on|to|as|for|under") {
            Some(split) => vec![split],
            None => first_splits(words, &["where it says", "into|in to", "in|inside", "on|to|as|for|under"]),
        };
        let fill = |(value, field)| Action::Fill { target: Some(self.target(field)), text: self.typed(value) };
        splits.into_iter().map(fill).collect()
    }

    pub(super) fn typing(&self, words: Words<'_>) -> Vec<Action> {
        let mut readings = words.after("in|into").map_or_else(Vec::new, |field| self.field_first(field, ":"));
        let words = words.after("in").filter(|rest| !rest.is_empty()).unwrap_or(words);
        let alone = |text| Action::Fill { target: self.optional_target(words.take(0)), text: self.typed(text) };
        let names_field = words.splits("into|in|where it says").next().is_some() && self.setting.is_none();
        let quoted = quoted_first(words, "into|in|inside|where it says|to|as|for|and");
        let caption = caption(words);
        readings.extend(self.captioned(words).filter(|_| !names_field));
        // Where a field is named, text never falls into whichever has the focus.
        let says_which = !caption.skip(1).trim_start(VALUE_NOUNS).is_empty()
            || words.splits("as").any(|(_, field)| field.is_capitalized())
            || words.splits("on|to|for|under").any(|(_, field)| is_field(field));
        let may_be_alone = !names_field && quoted.is_none() && (!says_which || self.setting.is_some());
        readings.extend((may_be_alone && !words.is_empty()).then(|| alone(words)));
        readings.extend(self.value_first(words));
        readings.extend(self.run_together(words).filter(|_| may_be_alone));
        // `In the dialog, type "Hello" as the subject`.
        let is_field_unnamed = self.setting.is_some() && quoted_first(words, "to|as|for|and").is_some();
        readings.extend(quoted.filter(|_| is_field_unnamed).map(|(text, _)| alone(text)));
        readings
    }

    /// `the ZIP code 02540`.
    pub(super) fn captioned(&self, words: Words<'_>) -> Option<Action> {
        let caption = caption(words);
        (caption.len() > 1).then(|| Action::Fill { target: Some(self.target(caption)), text: self.typed(words) })
    }

    /// `zip code 02540`, which is text to type as well.
    fn run_together(&self, words: Words<'_>) -> Option<Action> {
        let last = words.len().checked_sub(1).filter(|last| *last <= MAX_FIELD)?;
        let (field, value) = (words.take(last), words.skip(last));
        let is_field = field.before(DATA).is_some() && !field.is_capitalized() && self.setting.is_none();
        (is_field && goal::is_marked(value))
            .then(|| Action::Fill { target: Some(self.target(field)), text: self.text(value) })
    }

    /// The text in `words`, without any that introduce it.
    pub(super) fn typed(&self, words: Words<'_>) -> Text {
        self.text(unwrapped(words))
    }
}

/// Whether `words` say that they name a field: `the PIN box`.
pub(super) fn is_field(words: Words<'_>) -> bool {
    words.each().any(|word| matches!(Kind::of(word), Some(Kind::Field | Kind::Box)))
}

/// The quotation that `words` start with, and what follows one of `keywords` after it.
fn quoted_first<'a>(words: Words<'a>, keywords: Phrases) -> Option<(Words<'a>, Words<'a>)> {
    words.splits(keywords).find(|(value, _)| unwrapped(*value).is_quoted())
}

/// The words that introduce the value in `words`.
fn caption(words: Words<'_>) -> Words<'_> {
    words.take(words.len() - unwrapped(words).len()).trim_end(EXAMPLES)
}

/// The value in `the text "otters"`, `your search term, such as "otters"` or `the vendor name Acme`; otherwise `words`.
fn unwrapped(words: Words<'_>) -> Words<'_> {
    let is_introduced = |caption: Words<'_>, value: Words<'_>| {
        let is_phrase = caption.after("the|your|a|an").is_some() && !caption.is_capitalized();
        match value.is_quoted() {
            true => is_phrase || caption.trim_start(VALUE_NOUNS).is_empty(),
            false => {
                let is_sentence =
                    || value.take(MAX_CAPTION).each().any(|word| word.is("is|are|was|were|has|have|will"));
                let is_named = caption.trim_end(EXAMPLES).before(VALUE_NOUNS).is_some();
                is_phrase && is_named && goal::is_marked(value.take(1)) && (!is_sentence() || caption.is("the text"))
            }
        }
    };
    let start = (1..words.len().min(MAX_CAPTION)).find(|at| is_introduced(words.take(*at), words.skip(*at)));
    words.skip(start.unwrap_or(0))
}
