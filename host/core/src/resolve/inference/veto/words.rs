//! Words of a sentence that cannot be left over.

use super::Case;
use crate::colour::Hue;
use crate::intent::sketch::{Part, Sort};
use crate::resolve::inference::clue::Clue;
use crate::resolve::inference::scene::{NEAR, OWN};
use crate::resolve::inference::wording::Word;
use crate::resolve::phrase::Phrase;
use crate::resolve::{likeness, rewording};

/// A name that a page has so often is that of its owner.
const MENTIONS: usize = 4;
/// In a longer label, a word is no longer what tells it from its like.
const SHORT: usize = 4;

impl Case<'_, '_> {
    /// Whether the label, the surroundings or the page's title have the word.
    fn explains(&self, word: &Word) -> bool {
        let Self { control, scene, .. } = self;
        control.says(word)
            || control.framed.has(word)
            || scene.topic.has(word)
            || scene.nearness(control.node, word).held > NEAR
            || self.is_translated(word)
    }

    pub(super) fn explains_subject(&self) -> bool {
        self.scene.wording().telling().all(|word| !word.is_subject() || self.explains(word))
    }

    /// Whether any of the words that the label lacks is accounted for, if there are such.
    pub(super) fn explains_something(&self) -> bool {
        let is_left =
            |word: &&Word| word.sort >= Sort::Plain && !self.control.label.has(word) && word.part != Part::Motive;
        let mut left = self.scene.wording().telling().filter(is_left).peekable();
        left.peek().is_none() || self.evidence.has(Clue::Nearest) || left.any(|word| self.explains(word))
    }

    fn is_translated(&self, word: &Word) -> bool {
        self.scene.is_lost_in_translation(word) && self.only_shows()
    }

    /// Whether each name and number of the sentence is the control's, or at least not another's.
    pub(super) fn has_names(&self) -> bool {
        let may_be_left = |word: &Word| {
            let (nearness, count) = (self.scene.nearness(self.control.node, word), self.scene.count(word));
            let is_neighbour = word.part != Part::Subject && self.evidence.has(Clue::Beside);
            let is_passing = word.part == Part::Motive && self.only_shows();
            let is_anothers = nearness.is_anothers && (self.control.label.surplus > 0 || count < MENTIONS);
            let may_be_far = count > 0 && !word.has_digits() && word.sort != Sort::Quoted && self.only_shows();
            is_neighbour || is_passing || (!is_anothers && (nearness.close > NEAR || may_be_far))
        };
        self.scene.wording().telling().all(|word| word.sort < Sort::Marked || self.explains(word) || may_be_left(word))
    }

    /// Whether no word makes the label another.
    pub(super) fn has_modifiers(&self) -> bool {
        let mut unsaid =
            self.scene.wording().telling().filter(|word| word.sort >= Sort::Plain && !self.control.says(word));
        !unsaid.any(|word| {
            self.is_replaced(word) || ((self.extends_label(word) || self.says_which(word)) && !self.explains(word))
        })
    }

    /// `north gate`, for "South gate".
    fn is_replaced(&self, word: &Word) -> bool {
        let label = self.control.label;
        let is_own = || !word.has_digits() && self.scene.nearness(self.control.node, word).held > OWN;
        let is_other = word.is_subject() && label.replaced.has(word) && (1..SHORT).contains(&label.surplus);
        is_other && !is_own() && !self.is_translated(word)
    }

    /// `the Save draft button`, for "Save".
    fn extends_label(&self, word: &Word) -> bool {
        // In `the policy mentioned in the banner` the label has ended.
        let before = word.index.checked_sub(1).filter(|_| !word.folded.ends_with("ed"));
        let mut beside = before.into_iter().chain([word.index + 1]).filter_map(|at| self.scene.wording().words.get(at));
        let is_in_label = |other: &Word| other.sort >= Sort::Noun && self.control.label.same.has(other);
        word.is_subject() && self.is_seen() && beside.any(is_in_label)
    }

    /// `the delete button`, `in the billing section`.
    fn says_which(&self, word: &Word) -> bool {
        let sketch = self.scene.sketch;
        let noun = sketch.cues.iter().find(|cue| cue.term == word.term + 1).and_then(|cue| cue.look.kind());
        noun.is_some_and(|kind| match word.part {
            Part::Subject => kind.is_widget() && self.is_seen(),
            part => !sketch.is_neighbour(part) && !self.only_shows(),
        })
    }

    /// Whether the speaker has the control before them, and so calls it what it is called.
    fn is_seen(&self) -> bool {
        self.scene.sketch.has_gesture || self.control.node.role().is_field()
    }

    /// Whether the label has a negation, an opposite or a colour that the sentence lacks.
    pub(super) fn contradicts(&self) -> bool {
        let from = |least: Sort| {
            let words =
                self.scene.wording().words.iter().filter(|word| word.part != Part::Motive && word.sort >= least);
            Phrase::new(&words.map(|word| &*word.folded).collect::<Vec<_>>().join(" "))
        };
        let (sentence, label) = (from(Sort::Function), Phrase::new(self.control.node.name()));
        let hues = |phrase: &Phrase| Vec::from_iter(phrase.words.iter().filter_map(|word| Hue::named(word)));
        let asked = hues(&sentence);
        let is_other_hue = !asked.is_empty() && hues(&label).iter().any(|hue| !asked.contains(hue));
        let is_opposed = label.words.len() <= SHORT && rewording::are_opposed(&from(Sort::Generic), &label);
        self.control.label.share < 1.0 && (is_other_hue || is_opposed || likeness::adds_negation(&sentence, &label))
    }
}
