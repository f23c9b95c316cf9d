//! What a control does that the sentence has to have asked for.

use super::Case;
use crate::page::{Node, Role};
use crate::resolve::inference::clue::Clue;
use crate::resolve::inference::thesaurus;
use crate::resolve::inference::wording::is_action;
use crate::resolve::phrase::Phrase;
use crate::resolve::vocabulary::{COMMANDS, COMMITMENTS, WIDENERS, lists};
use crate::resolve::{heed, tie};

/// Verbs that are never inferred: their control has to be named.
const IRREVOCABLE: &str =
    "delete remove erase destroy discard wipe overwrite terminate deactivate transfer withdraw merge deploy publish";
/// In a longer label, only the first word is taken for a verb.
const MAX_COMMAND: usize = 5;

impl Case<'_, '_> {
    /// Whether the sentence asks for all that pressing the control commits to, and for nothing else.
    pub(super) fn is_committed_to(&self) -> bool {
        let (node, wording) = (self.control.node, self.scene.wording());
        let words = Phrase::new(node.name()).words;
        let commits = |word: &&String| lists(COMMITMENTS, word) || (lists(COMMANDS, word) && heed::is_weighty(node));
        let mut stakes =
            words.iter().take(if words.len() > MAX_COMMAND { 1 } else { MAX_COMMAND }).filter(commits).peekable();
        if node.role().is_field() || stakes.peek().is_none() {
            return true;
        }
        let is_as_wide = words.iter().filter(|word| lists(WIDENERS, word)).all(|word| wording.asks_to(word));
        stakes.all(|verb| !lists(IRREVOCABLE, verb) && wording.asks_to(verb))
            && (tie::destination(node).is_some() || (is_as_wide && self.explains_subject()))
    }

    /// Whether a control that acts on a record is in the one that is meant.
    pub(super) fn is_the_records(&self) -> bool {
        let node = self.control.node;
        let has_twin = || self.scene.controls.iter().any(|other| *other != node && other.name() == node.name());
        let is_listed = |record: Node<'_>| matches!(record.role(), Role::Row | Role::ListItem) || has_twin();
        if !heed::record_of(node).is_some_and(is_listed) {
            return true;
        }
        // A link with words of its own is its record's title, and Download is not.
        let is_title = !has_twin() && !thesaurus::words(node.name()).first().is_some_and(|verb| is_action(verb));
        if self.only_shows() {
            is_title || self.explains_something()
        } else {
            self.explains_subject() && self.explains_something()
        }
    }

    /// Whether it has neither another verb than the sentence, nor another object for the same one.
    pub(super) fn does_no_more(&self) -> bool {
        let label = self.control.label;
        let has_other_verb =
            self.evidence.has(Clue::UnaskedVerb) && self.evidence.has(Clue::Named) && !self.only_shows();
        let has_object = self.scene.wording().verb().is_some_and(|verb| label.same.has(verb)) && label.surplus > 0;
        !has_other_verb && (!has_object || self.explains_subject())
    }
}
