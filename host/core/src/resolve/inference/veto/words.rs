//! Words of a sentence that cannot be left over.

use kashsearch_page::colour::Hue;

use super::Case;
use crate::intent::Purpose;
use crate::intent::sketch::{Part, Sort};
use crate::resolve::inference::clue::Clue;
use crate::resolve::inference::echo::Echo;
use crate::resolve::inference::scene::{NEAR, OWN};
use crate::resolve::inference::wording::Word;
use crate::resolve::phrase::Phrase;
use crate::resolve::{likeness, rewording};

/// A name that a page has so often is that of its owner.
const MENTIONS: usize = 4;
/// In a longer label, a word that has an opposite is seldom meant as one.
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
        self.scene.wording().telling().all(|word| !word.is_subject() || word.is_participle() || self.explains(word))
    }

    /// Whether any of the words that the label lacks is accounted for, if there are such.
    pub(super) fn explains_something(&self) -> bool {
        let is_left =
            |word: &&Word| word.sort >= Sort::Plain && !self.control.label.has(word) && word.part != Part::Motive;
        let mut left = self.scene.wording().telling().filter(is_left).peekable();
        left.peek().is_none() || self.evidence.has(Clue::Nearest) || left.any(|word| self.explains(word))
    }

    /// The words of the subject that the control does not say.
    pub(super) fn unsaid(&self) -> impl Iterator<Item = &Word> {
        self.scene
            .wording()
            .telling()
            .filter(|word| word.part == Part::Subject && !self.control.says(word) && !self.is_own(word))
    }

    /// Whether the word is in the control's own row or card.
    pub(super) fn is_own(&self, word: &Word) -> bool {
        self.control.framed.has(word) || self.scene.nearness(self.control.node, word).held > OWN
    }

    fn is_harmless(&self) -> bool {
        !self.acts() && self.purpose != Purpose::Fill
    }

    /// Whether the sentence and the label each go on about something that the other lacks.
    pub(super) fn has_other_subject(&self) -> bool {
        let label = self.control.label;
        let Some(shared) =
            self.scene.wording().telling().filter(|it| it.sort >= Sort::Noun && label.same.has(it)).last()
        else {
            return false;
        };
        // After the words that it shares with a longer label, a sentence more often makes a remark.
        let is_in_place =
            |word: &Word| word.index < shared.index || Phrase::new(self.control.node.name()).words.len() <= 2;
        label.surplus > 0 && self.unsaid().any(|word| word.is_subject() && is_in_place(word) && !self.explains(word))
    }

    fn is_translated(&self, word: &Word) -> bool {
        self.scene.is_lost_in_translation(word) && self.is_harmless()
    }

    /// Whether each name and number of the sentence is the control's, or at least not another's.
    pub(super) fn has_names(&self) -> bool {
        let may_be_left = |word: &Word| {
            let (nearness, count) = (self.scene.nearness(self.control.node, word), self.scene.count(word));
            let is_neighbour = word.part != Part::Subject && self.evidence.has(Clue::Beside);
            let is_passing = word.part == Part::Motive && self.is_harmless();
            let is_anothers = nearness.is_anothers && (self.control.label.surplus > 0 || count < MENTIONS);
            let may_be_far = count > 0 && !word.has_digits() && word.sort != Sort::Quoted && self.is_harmless();
            is_neighbour || is_passing || (!is_anothers && (nearness.close > NEAR || may_be_far))
        };
        self.scene.wording().telling().all(|word| word.sort < Sort::Marked || self.explains(word) || may_be_left(word))
    }

    /// Whether what the sentence quotes is on the page. If not, it is text to type.
    pub(super) fn has_quotations(&self) -> bool {
        let mut quoted = self.scene.wording().telling().filter(|word| word.sort == Sort::Quoted).peekable();
        quoted.peek().is_none() || quoted.any(|word| self.control.says(word) || self.scene.count(word) > 0)
    }

    /// Whether no word makes the label another.
    pub(super) fn has_modifiers(&self) -> bool {
        let alters = |word: &Word| {
            let is_loose = || self.extends_label(word) || (word.sort >= Sort::Plain && self.says_which(word));
            self.is_replaced(word) || (is_loose() && !self.explains(word))
        };
        !self.scene.wording().telling().any(|word| word.sort >= Sort::Noun && !self.control.says(word) && alters(word))
    }

    /// `north gate`, for "South gate".
    fn is_replaced(&self, word: &Word) -> bool {
        let label = self.control.label;
        let is_other = word.part == Part::Subject && label.replaced.has(word) && label.surplus > 0;
        // `the Apriso posting` only says what "Apriso consultant" is.
        let next = self.scene.wording().words.get(word.index + 1);
        let is_head_noun = word.sort == Sort::Noun && !next.is_some_and(|next| label.same.has(next));
        is_other && !is_head_noun && (word.has_digits() || !self.is_own(word)) && !self.is_translated(word)
    }

    /// `the Save draft button`, for "Save".
    fn extends_label(&self, word: &Word) -> bool {
        // In `the policy mentioned in the banner` the label has ended.
        let before = word.index.checked_sub(1).filter(|_| !word.is_participle());
        let mut beside = before.into_iter().chain([word.index + 1]).filter_map(|at| self.scene.wording().words.get(at));
        let is_in_label = |other: &Word| {
            other.sort > Sort::Function
                && (self.control.label.same.has(other) || (other.is_subject() && self.control.label.has(other)))
        };
        word.is_subject() && (self.is_seen() || self.acts()) && beside.any(is_in_label)
    }

    /// `the delete button`, `in the billing section`.
    fn says_which(&self, word: &Word) -> bool {
        let sketch = self.scene.sketch;
        let noun = sketch.cues.iter().find(|cue| cue.term == word.term + 1).and_then(|cue| cue.look.kind());
        noun.is_some_and(|kind| match word.part {
            Part::Subject => kind.is_widget() && self.is_seen(),
            part => !sketch.is_neighbour(part) && !self.is_harmless(),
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
        let Echo { share, surplus, .. } = self.control.label;
        let says_otherwise = (share < 0.95 && (is_other_hue || is_opposed))
            || (surplus > 0 && likeness::adds_negation(&sentence, &label));
        self.evidence.has(Clue::Named) && (says_otherwise || likeness::swaps_ends(&sentence, &label))
    }
}
