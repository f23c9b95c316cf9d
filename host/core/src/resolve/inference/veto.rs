//! What no weight of evidence makes up for.
//!
//! Invariant: the more that pressing a control does, the more of the sentence it has to account for.

mod stakes;
mod words;

use kashsearch_page::Role;

use super::clue::{Clue, Evidence};
use super::labels::Labelled;
use super::scene::Scene;
use super::wording::Word;
use crate::intent::Purpose;
use crate::intent::sketch::{Mood, Part, Sort};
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
/// What has been checked and is so.
const SIGNS: [Clue; 7] =
    [Clue::Filled, Clue::Drawn, Clue::RightKind, Clue::There, Clue::Outermost, Clue::Counted, Clue::Nearest];

/// A control that may be meant, and all that bears on it.
pub(super) struct Case<'c, 'a> {
    pub(super) control: &'c Labelled<'a>,
    pub(super) evidence: &'c Evidence,
    pub(super) scene: &'c Scene<'c, 'a>,
    pub(super) mood: Mood,
    pub(super) purpose: Purpose,
}

impl Case<'_, '_> {
    /// Whether nothing rules the control out.
    pub(super) fn holds(&self) -> bool {
        self.may_stand()
            && self.suits_mood()
            && !self.is_refuted()
            && self.has_support()
            && self.has_names()
            && self.has_modifiers()
            && self.is_committed_to()
            && self.is_the_records()
            && self.may_toggle()
            && (!self.acts() || self.scene.sketch.points() || self.explains_subject())
    }

    /// Whether it may be acted on if the stages found it, whose readings are more exact than a sketch.
    pub(super) fn may_stand(&self) -> bool {
        self.does_as_asked()
            && self.has_quotations()
            && !self.contradicts()
            && !self.has_other_subject()
            && !self.evidence.has(Clue::PassedOver)
    }

    fn suits_mood(&self) -> bool {
        // `frobnicate Save` is no description of Save.
        let describes = |word: &Word| !word.is_subject() || self.control.says(word) || self.is_own(word);
        let first = self.scene.wording().telling().next();
        match self.mood {
            Mood::Command => true,
            _ if !self.control.node.is_control() => false,
            Mood::Question => !self.acts() && !self.control.node.role().is_field(),
            Mood::Fragment => {
                first.is_some_and(|word| word.sort <= Sort::Noun || self.control.says(word))
                    && self.scene.wording().telling().all(describes)
            }
            Mood::Request => true,
        }
    }

    /// Whether anything that the sentence says is so of it. Being on screen is not enough.
    fn has_support(&self) -> bool {
        let has = |clue| self.evidence.has(clue);
        let is_named = has(Clue::Named) || has(Clue::Implied) || has(Clue::Hints) || has(Clue::SingledOut);
        let is_described = SIGNS.into_iter().any(has) && (self.explains_subject() || self.scene.sketch.names_widget());
        // `click Go at the top` gives a label, which standing near that word does not make a control's.
        let mut subject = self.scene.wording().telling().filter(|word| word.part == Part::Subject).skip(1);
        let lacks_label =
            has(Clue::Subjectless) && self.scene.sketch.has_gesture && subject.all(|it| it.sort >= Sort::Marked);
        // `View all the offices`, for "View all" beside them.
        let is_about_it = !has(Clue::Unnamed) || (self.control.label.share > 0.95 && self.explains_subject());
        !lacks_label && (is_named || is_described || (has(Clue::Share) && is_about_it))
    }

    fn is_refuted(&self) -> bool {
        let has = |clue| self.evidence.has(clue);
        REFUTATIONS.into_iter().any(has) || (has(Clue::UnknownColour) && !has(Clue::Named))
    }

    /// Whether pressing it does more than bring something into view, or put the cursor there.
    fn acts(&self) -> bool {
        let node = self.control.node;
        let opens = node.role() == Role::Tab || node.expanded().is_some() || node.attribute("aria-haspopup").is_some();
        let leads_on = node.role() == Role::Link && (tie::destination(node).is_some() || !heed::is_weighty(node));
        node.is_control() && !opens && !leads_on && (node.role().is_checkable() || !node.role().is_field())
    }
}
