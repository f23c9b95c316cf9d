//! What a control does that the sentence has to have asked for.

use kashsearch_page::{Node, Role};

use super::Case;
use crate::intent::Purpose;
use crate::intent::sketch::{Sort, is_generic_word};
use crate::resolve::inference::clue::Clue;
use crate::resolve::inference::thesaurus;
use crate::resolve::inference::wording::{Word, is_action};
use crate::resolve::vocabulary::{COMMANDS, COMMITMENTS, WIDENERS, lists};
use crate::resolve::{heed, tie};

/// Verbs that are never inferred: their control has to be named.
const IRREVOCABLE: &str =
    "delete remove erase destroy discard wipe overwrite terminate deactivate transfer withdraw merge deploy publish";
/// How a label begins whose control only leads somewhere, though it be a button.
const LEADING: &str = "view show see open go read learn get find search click toggle expand more my the all about \
    signin signup login register";
/// In a longer label, only the first word is taken for a verb.
const MAX_COMMAND: usize = 5;

impl Case<'_, '_> {
    fn label(&self) -> Vec<String> {
        thesaurus::words(self.control.node.name())
    }

    /// Whether the sentence asks for all that pressing the control commits to, and for nothing else.
    pub(super) fn is_committed_to(&self) -> bool {
        let (node, wording, label) = (self.control.node, self.scene.wording(), self.label());
        let commits = |word: &&String| lists(COMMITMENTS, word) || (lists(COMMANDS, word) && heed::is_weighty(node));
        let stakes: Vec<_> =
            label.iter().take(if label.len() > MAX_COMMAND { 1 } else { MAX_COMMAND }).filter(commits).collect();
        if node.role().is_field() || stakes.is_empty() {
            return true;
        }
        // `the green button` points it out, whatever it says.
        let is_pointed_out = self.evidence.has(Clue::Filled) && wording.telling().all(|word| word.sort < Sort::Noun);
        let is_asked = stakes.iter().all(|verb| wording.asks_to(verb))
            && (tie::destination(node).is_some() || self.explains_subject());
        (is_pointed_out || is_asked) && !stakes.iter().any(|verb| lists(IRREVOCABLE, verb))
    }

    /// Whether a control that serves a record is in the one that is meant.
    pub(super) fn is_the_records(&self) -> bool {
        let node = self.control.node;
        let is_twin = |other: Node<'_>| other != node && other.name() == node.name();
        let has_twin = || self.scene.controls.iter().any(|it| is_twin(*it) && !tie::lead_to_one_place(*it, node));
        let is_listed = |record: Node<'_>| matches!(record.role(), Role::Row | Role::ListItem) || has_twin();
        if !heed::record_of(node).is_some_and(is_listed) {
            return true;
        }
        // A link with words of its own is its record's title, and Download is not.
        let is_title = || !has_twin() && !self.label().first().is_some_and(|verb| is_action(verb));
        if self.acts() {
            self.explains_subject() && self.explains_something()
        } else {
            is_title() || self.explains_something()
        }
    }

    /// Whether a control that does something does what is asked: no other thing, and to no other object.
    pub(super) fn does_as_asked(&self) -> bool {
        let (node, sketch, wording, label) = (self.control.node, self.scene.sketch, self.scene.wording(), self.label());
        let is_worded = self.evidence.has(Clue::Named) && !node.has_guessed_name() && self.purpose != Purpose::Choose;
        let Some(verb) = label.first().filter(|verb| self.acts() && is_worded && !lists(LEADING, verb)) else {
            return true;
        };
        let is_command = is_action(verb) || heed::is_weighty(node);
        if wording.only_looks() && !sketch.has_gesture {
            return wording.asks_to(verb) && !is_command;
        } else if sketch.points() {
            return sketch.names_widget() || !self.evidence.has(Clue::UnaskedVerb);
        }
        let says = |words| wording.words.iter().any(|word| lists(words, &word.folded));
        let reaches_all =
            label.windows(2).any(|pair| lists("of to for from on", &pair[0]) && lists(WIDENERS, &pair[1]));
        let is_wider =
            (says("this") && label.iter().any(|word| lists(WIDENERS, word))) || (reaches_all && !says(WIDENERS));
        (wording.asks_to(verb) || is_generic_word(verb)) && !is_wider && !self.has_other_object()
    }

    /// `Save my password` for "Save draft", or `Delete my account picture` for "Delete account".
    fn has_other_object(&self) -> bool {
        let (label, wording) = (self.control.label, self.scene.wording());
        let is_weighty = heed::is_weighty(self.control.node);
        let least = if is_weighty { Sort::Noun } else { Sort::Plain };
        let continues_label = |word: &Word| {
            let before = wording.telling().skip(1).find(|other| other.index + 1 == word.index);
            before.is_some_and(|it| label.same.has(it)) && !word.is_participle() && self.label().len() > 1
        };
        self.unsaid().any(|word| word.sort >= least && (label.surplus > 0 || continues_label(word)))
    }

    /// Whether a box is to be clicked as it stands. A wish for what it offers may have been met already.
    pub(super) fn may_toggle(&self) -> bool {
        let node = self.control.node;
        let has_state = node.checked().is_some() || node.pressed().is_some();
        !has_state || self.purpose != Purpose::Click || self.scene.sketch.points()
    }
}
