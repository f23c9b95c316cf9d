//! The evidence of words: which of a sentence's a control says, which stand near it, and which are left over.

use kashsearch_page::{Node, Role};
use rustc_hash::FxHashSet;

use super::clue::{Clue, Evidence};
use super::labels::Labelled;
use super::neighbour::Neighbour;
use super::scene::{OWN, Scene};
use super::wording::Word;
use crate::intent::sketch::{Part, Sort};
use crate::resolve::heed;
use crate::resolve::vocabulary::lists;

/// A word that the page has more often is its owner's or its subject's, and one that it has less often is one record's.
const COMMONPLACE: usize = 8;
const RARE: usize = 3;
/// Verbs that are carried out on their object's own page: `Log in to the member portal`.
const ENTERING: &str = "signin login signup register";

pub(super) struct Naming<'n, 'a> {
    scene: &'n Scene<'n, 'a>,
    neighbours: &'n [Neighbour<'a>],
    /// For each word, how much it says in a label.
    rarities: Vec<f32>,
}

/// How much a word says that occurs `count` times, up to 1.
fn rarity(count: usize) -> f32 {
    1.0 / (1.0 + 0.3 * (count.max(1) as f32).ln())
}

impl<'n, 'a> Naming<'n, 'a> {
    pub(super) fn new(scene: &'n Scene<'n, 'a>, controls: &[Labelled<'a>], neighbours: &'n [Neighbour<'a>]) -> Self {
        let labels_with = |word| {
            let labels = controls.iter().filter(|it| it.label.has(word)).map(|it| it.node.name());
            labels.collect::<FxHashSet<_>>().len()
        };
        Self { scene, neighbours, rarities: scene.wording().words.iter().map(labels_with).map(rarity).collect() }
    }

    pub(super) fn weigh(&self, control: &Labelled<'a>, evidence: &mut Evidence) {
        let words = self.scene.wording().telling();
        // In `Stores near me` the neighbour is a part of the label.
        let is_one_label =
            control.label.share > 0.95 && words.clone().any(|it| it.is_subject() && control.label.same.has(it));
        self.weigh_label(control, evidence);
        for word in words {
            if control.says(word) && (is_one_label || !self.scene.sketch.is_neighbour(word.part)) {
                self.weigh_said(control, word, evidence);
            } else if !control.says(word) && !self.neighbours.iter().any(|it| it.part == word.part) {
                self.weigh_unsaid(control, word, evidence);
            }
        }
    }

    fn weigh_label(&self, control: &Labelled<'a>, evidence: &mut Evidence) {
        let label = control.label;
        let own = self.scene.wording().telling().filter(|word| !self.scene.sketch.is_neighbour(word.part));
        let mut nouns = own.clone().filter(|word| word.sort >= Sort::Noun);
        if nouns.clone().any(|word| label.has(word)) {
            evidence.note(Clue::Named, true);
            evidence.add(Clue::Share, label.share);
        } else {
            evidence.note(Clue::Implied, nouns.any(|word| control.implied.has(word)));
            if own.clone().any(|word| word.sort == Sort::Generic && label.has(word)) {
                evidence.add(Clue::Share, label.share * label.share);
            }
        }
        let mut names = own.filter(|word| word.sort >= Sort::Plain && word.part != Part::Motive).peekable();
        let is_named = names.peek().is_some();
        evidence.note(Clue::Unnamed, is_named && !names.clone().any(|word| control.says(word)));
        evidence.note(Clue::Complete, is_named && label.surplus == 0 && names.all(|word| label.has(word)));
        let mut subject = self.scene.wording().telling().filter(|word| word.is_subject()).peekable();
        evidence.note(Clue::Subjectless, subject.peek().is_some() && !subject.any(|word| control.says(word)));
        if let Some(verb) = self.scene.wording().verb() {
            let is_implied = control.implied.has(verb);
            evidence.note(Clue::DoesVerb, is_implied || (label.has(verb) && label.surplus <= 1));
            // A control without a name cannot say what it does.
            let is_mute = control.node.name().is_empty() && control.node.is_control();
            let leads_there = lists(ENTERING, &verb.folded) && label.share > 0.95 && control.node.role() == Role::Link;
            evidence.note(Clue::IgnoresVerb, !is_mute && !leads_there && !is_implied && !label.has(verb));
        }
        evidence.note(Clue::UnaskedVerb, control.has_unasked_verb);
        evidence.note(Clue::PassedOver, evidence.has(Clue::Named) && self.is_passed_over(control));
    }

    /// `the logs of web-1`, for the link "web-1" beside a button "Logs".
    fn is_passed_over(&self, title: &Labelled<'a>) -> bool {
        let (scene, length) = (self.scene, |node: Node<'_>| node.name().len());
        let is_named = |other: &Node<'a>| {
            let echo = scene.echoes.of(other.name());
            let is_verb = |word: &Word| word.index == 0 && !scene.wording().only_looks() && !scene.sketch.has_gesture;
            let is_its_alone =
                |word: &Word| (word.is_subject() || is_verb(word)) && echo.same.has(word) && !title.says(word);
            let is_action = other.role() != Role::Link || length(*other) < length(title.node);
            is_action && echo.surplus == 0 && scene.wording().telling().any(is_its_alone)
        };
        let record = (title.node.role() == Role::Link).then(|| heed::record_of(title.node)).flatten();
        let is_unique =
            || !scene.controls.iter().any(|other| *other != title.node && other.name() == title.node.name());
        record.is_some_and(|record| scene.controls_in(record).iter().any(is_named)) && is_unique()
    }

    fn weigh_said(&self, control: &Labelled<'a>, word: &Word, evidence: &mut Evidence) {
        let is_in_label = control.label.has(word);
        let is_repeated = !control.label.same.has(word) && self.scene.wording().repeats(word, control.label.same);
        let rarity = self.rarities[word.index] * if is_repeated { 0.3 } else { 1.0 };
        let clue = match (word.sort, word.part) {
            (Sort::Describing, _) | (_, Part::Motive) => Clue::SaysInPassing,
            _ if is_in_label => Clue::Says,
            _ => Clue::Hints,
        };
        if word.sort <= Sort::Noun {
            // A long label has such words by chance.
            evidence.add(clue, rarity * if is_in_label { 0.3 + 0.7 * control.label.share } else { 1.0 });
        } else {
            let commonness = [self.scene.topic.has(word), self.scene.count(word) > COMMONPLACE];
            evidence.add(clue, rarity);
            evidence.add(Clue::Commonplace, rarity * commonness.map(f32::from).iter().sum::<f32>());
        }
    }

    fn weigh_unsaid(&self, control: &Labelled<'a>, word: &Word, evidence: &mut Evidence) {
        if control.framed.has(word) && !self.scene.sketch.is_neighbour(word.part) {
            return evidence.add(Clue::Framed, if word.sort >= Sort::Noun { 1.0 } else { 0.5 });
        } else if word.sort <= Sort::Noun {
            return;
        }
        let (nearness, count) = (self.scene.nearness(control.node, word), self.scene.count(word));
        evidence.add(Clue::Held, rarity(count) * nearness.held);
        if self.scene.topic.has(word) {
            return evidence.note(Clue::OnlyTopic, word.part == Part::Subject);
        }
        evidence.note(Clue::SingledOut, nearness.held > OWN && count <= RARE);
        let lack = if nearness.held > OWN { 0.0 } else { 1.0 - nearness.held.max(nearness.close) };
        match (word.part, word.sort) {
            (Part::Motive, _) => {}
            _ if self.scene.is_lost_in_translation(word) => {}
            (_, Sort::Plain) => evidence.add(Clue::LacksWord, lack),
            _ => evidence.add(Clue::LacksName, lack),
        }
    }
}
