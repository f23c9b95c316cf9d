//! The states of a control that can be asked about.

use kashsearch_page::{Checked, Node, Role};

use crate::reading::words::before;

/// A state that a control is in or not.
#[derive(Debug, Clone, Copy)]
pub(crate) struct State {
    /// The words for it, and those for its opposite, each parted by `|`.
    words: [&'static str; 2],
    read: fn(Node<'_>) -> Option<bool>,
}

const fn state(words: &'static str, opposites: &'static str, read: fn(Node<'_>) -> Option<bool>) -> State {
    State { words: [words, opposites], read }
}

const STATES: &[State] = &[
    state("enabled|clickable", "disabled", |node| node.is_control().then(|| !node.is_disabled())),
    state("checked|ticked|on", "unchecked|unticked|off", |node| match node.checked() {
        Some(Checked::Mixed) => None,
        Some(state) => Some(state == Checked::Yes),
        None => node.pressed(),
    }),
    state("selected|chosen", "unselected", |node| {
        let can_be = matches!(node.role(), Role::Option | Role::Tab) || node.attribute("aria-selected").is_some();
        let is_ticked = || node.checked().map(|state| state == Checked::Yes).or(node.pressed());
        can_be.then(|| node.is_selected()).or_else(is_ticked).or(node.is_current().then_some(true))
    }),
    state("expanded|open", "collapsed|closed", |node| node.expanded()),
    state("pressed", "unpressed", |node| node.pressed()),
    state("focused", "unfocused", |node| Some(node.page().focused() == Some(node))),
    state("required", "optional", |node| node.role().is_field().then(|| node.is_required())),
    // A field that has not been rejected yet may still be wrong, so `valid` is no opposite.
    state("invalid", "invalid", |node| node.role().is_field().then(|| node.is_invalid())),
    state("readonly|read-only|read only", "editable", |node| {
        node.role().is_field().then(|| node.is_read_only() || node.is_disabled())
    }),
    state("filled", "empty|blank", |node| (node.value().is_some() || node.is_password()).then(|| node.is_filled())),
];

impl State {
    /// The state that `text` ends with: the words before it, the state, and whether its opposite was named.
    pub(crate) fn ending(text: &str) -> Option<(&str, Self, bool)> {
        let side = |state: &Self, side: usize| Some((before(text, state.words[side])?, *state, side == 1));
        STATES.iter().find_map(|state| side(state, 0).or_else(|| side(state, 1)))
    }

    /// Whether `node` is in this state; none if it cannot be, or is half in it.
    pub(crate) fn of(self, node: Node<'_>) -> Option<bool> {
        (self.read)(node)
    }

    /// Whether this is the state of being open, which for a dialog or menu is to be visible.
    pub(super) fn is_openness(self) -> bool {
        self.words[0].starts_with("expanded")
    }

    /// The word for being in it or not.
    pub(crate) fn word(self, holds: bool) -> String {
        let word = self.words[usize::from(!holds)].split('|').next().unwrap_or_default();
        if !holds && self.words[0] == self.words[1] { format!("not {word}") } else { word.to_owned() }
    }

    /// Whether a label's value, such as `Disabled`, names this state or its opposite.
    pub(super) fn named_by(self, value: &str) -> Option<bool> {
        self.words.iter().position(|words| before(value, words) == Some("")).map(|side| side == 0)
    }
}
