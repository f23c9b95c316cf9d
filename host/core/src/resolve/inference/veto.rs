//! What no weight of evidence makes up for.
//!
//! Invariant: the more that pressing a control does, the more of the sentence it has to account for.

mod stakes;
mod words;

use super::clue::{Clue, Evidence};
use super::labels::Labelled;
use super::scene::Scene;
use super::wording::{Word, is_action};
use crate::intent::sketch::{Mood, Sort};
use crate::page::{Node, Role};
use crate::resolve::phrase::Phrase;
use crate::resolve::vocabulary::lists;
use crate::resolve::{heed, tie};

/// What has been checked and is not so.
const REFUTATIONS: [Clue; 8] = [
    Clue::IgnoresVerb,
    Clue::OtherKind,
    Clue::OtherColour,
    Clue::Elsewhere,
    Clue::OutOfHolder,
    Clue::Miscounted,
    Clue::OfOtherCount,
    Clue::WrongSide,
];
const LOOKING: &str = "see look show view review check";

/// A control that may be meant, and all that bears on it.
pub(super) struct Case<'c, 'a> {
    pub(super) control: &'c Labelled<'a>,
    pub(super) evidence: &'c Evidence,
    pub(super) scene: &'c Scene<'c, 'a>,
    pub(super) mood: Mood,
}

impl Case<'_, '_> {
    /// Whether nothing rules the control out.
    pub(super) fn holds(&self) -> bool {
        self.suits_mood()
            && !self.is_refuted()
            && self.has_names()
            && self.has_modifiers()
            && !self.contradicts()
            && self.is_committed_to()
            && self.is_the_records()
            && self.does_no_more()
    }

    fn suits_mood(&self) -> bool {
        let (node, first) = (self.control.node, self.scene.wording().telling().next());
        // `frobnicate Save` is no description of Save.
        let describes = |word: &Word| word.sort <= Sort::Noun || self.control.says(word);
        let only_looks = first.is_some_and(|verb| lists(LOOKING, &verb.folded));
        match self.mood {
            Mood::Question => self.only_shows() || is_named_for_a_thing(node),
            Mood::Fragment => first.is_some_and(describes),
            Mood::Command | Mood::Request => !only_looks || self.only_shows() || !heed::is_weighty(node),
        }
    }

    fn is_refuted(&self) -> bool {
        let has = |clue| self.evidence.has(clue);
        REFUTATIONS.into_iter().any(has) || (has(Clue::UnknownColour) && !has(Clue::Named))
    }

    /// Whether pressing it only brings something into view.
    fn only_shows(&self) -> bool {
        let node = self.control.node;
        let opens = node.role() == Role::Tab || node.expanded().is_some() || node.attribute("aria-haspopup").is_some();
        let leads_on = node.role() == Role::Link && (tie::destination(node).is_some() || !heed::is_weighty(node));
        (opens && !node.takes_text()) || leads_on
    }
}

/// `Keyboard shortcuts` is, and `Save changes` is not.
fn is_named_for_a_thing(node: Node<'_>) -> bool {
    let words = Phrase::new(node.name()).words;
    words.len() > 1 && !is_action(&words[0]) && !heed::is_weighty(node) && !node.role().is_field()
}
