//! The words for the states of a control.

use crate::token::{Phrases, Tokens, Words};

/// A state that a control is in or not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum State {
    Enabled,
    Checked,
    Selected,
    Expanded,
    Pressed,
    Focused,
    Required,
    Invalid,
    ReadOnly,
    Filled,
}

/// Each state's words, with whether they say that it holds. Replies use the first.
const WORDS: &[((State, bool), Phrases)] = &[
    ((State::Enabled, true), "enabled|clickable"),
    ((State::Enabled, false), "disabled"),
    ((State::Checked, true), "checked|ticked|on"),
    ((State::Checked, false), "unchecked|unticked|off"),
    ((State::Selected, true), "selected|chosen"),
    ((State::Selected, false), "unselected"),
    ((State::Expanded, true), "expanded|open"),
    ((State::Expanded, false), "collapsed|closed"),
    ((State::Pressed, true), "pressed"),
    ((State::Pressed, false), "unpressed"),
    ((State::Focused, true), "focused"),
    ((State::Focused, false), "unfocused"),
    ((State::Required, true), "required"),
    ((State::Required, false), "optional"),
    // A field that has not been rejected yet may still be wrong, so `valid` is no opposite.
    ((State::Invalid, true), "invalid"),
    ((State::ReadOnly, true), "readonly|read-only|read only"),
    ((State::ReadOnly, false), "editable"),
    ((State::Filled, true), "filled"),
    ((State::Filled, false), "empty|blank"),
];

impl State {
    /// The word for being in it or not.
    pub fn word(self, holds: bool) -> String {
        let words = WORDS.iter().find(|(entry, _)| *entry == (self, holds));
        let word = words.and_then(|(_, words)| words.split('|').next());
        word.map_or_else(|| format!("not {}", self.word(true)), String::from)
    }

    /// Whether a label's value, such as `Disabled`, says that this state holds. None if it names no such state.
    pub fn is_said_by(self, value: &str) -> Option<bool> {
        let value = Tokens::new(value);
        let (said, rest) = Self::starting(value.words())?;
        (said.0 == self && rest.is_empty()).then_some(said.1)
    }

    /// The state that `words` start with and whether it holds, and what follows.
    pub(super) fn starting(words: Words<'_>) -> Option<((Self, bool), Words<'_>)> {
        words.after_one_of(WORDS)
    }

    /// The state that `words` end with and whether it holds, and what precedes it.
    pub(super) fn ending(words: Words<'_>) -> Option<((Self, bool), Words<'_>)> {
        WORDS.iter().find_map(|(entry, names)| Some((*entry, words.before(names)?)))
    }
}
