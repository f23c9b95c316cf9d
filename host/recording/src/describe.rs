//! Describes an element by the clues that tell it from the others on its page.

use std::collections::BTreeSet;

use kashsearch_language::target::Target;
use kashsearch_page::{Node, Visibility};
use kashsearch_text::fold;
use kashsearch_text::values::placeholders;

use crate::clue::{Clue, Clues};
use crate::descriptor::{Descriptor, wrapped};
use crate::heal::{Match, candidates};
use crate::markup::Markup;
use crate::rewording::without_count;
use crate::surroundings;

impl Descriptor {
    /// The description of `node` on its page.
    pub fn of(node: Node<'_>) -> Self {
        Self::with_clues(unwrapped(node), Clue::read_all(unwrapped(node)))
    }

    /// Like [`Self::of`], but a count that `target` left out of the label is left out of the description too.
    pub fn as_named(node: Node<'_>, target: &Target) -> Self {
        let (node, selectors) = (unwrapped(node), target.selectors());
        let is_named = |bare: &String| selectors.iter().any(|selector| fold(&selector.label) == fold(bare));
        let mut clues = Clue::read_all(node);
        clues.extend(without_count(node).filter(is_named).map(|bare| (Clue::Name, bare)));
        Self::with_clues(node, clues)
    }

    /// The description of `node`, which this one has been healed to. Words stay only for their parameters.
    pub fn renewed(&self, node: Node<'_>) -> Self {
        let words = self.words.clone().filter(|words| placeholders(words).next().is_some());
        Self { words, ..Self::as_named(node, &Target::literal(self.clue(Clue::Name))) }
    }

    fn with_clues(node: Node<'_>, clues: Clues) -> Self {
        let mut this = Self { clues, row: surroundings::record_key(node), ..Self::default() };
        this.drop_shared_handles(node);

        let rivals: Vec<_> = candidates(&this, node.page()).filter(|rival| !rival.is_as_good_as(node)).collect();
        let mut differences: BTreeSet<_> = rivals.iter().map(|rival| this.differences(rival)).collect();
        // What looks like its record may be only a part of the card that is.
        let card = surroundings::outer_row(node).filter(|card| surroundings::is_small(*card));
        let is_next_card = |rival: &Match<'_, '_>| {
            let theirs = surroundings::outer_row(rival.node);
            !rival.agrees(Clue::Within)
                && card.zip(theirs).is_some_and(|(card, theirs)| card.parent() == theirs.parent())
        };
        if rivals.iter().any(|rival| rival.agrees(Clue::Name) && is_next_card(rival)) {
            differences.insert(
                this.firm_handles()
                    .filter(|clue| rivals.iter().all(|it| !it.agrees(*clue)))
                    .chain([Clue::Within])
                    .collect(),
            );
        }
        // Reordering hands the text beside an element to its twin, so that alone is too little where more can be had.
        let is_told_by_neighbour = |rival: &&Match<'_, '_>| this.differences(rival) == BTreeSet::from([Clue::Near]);
        if rivals.iter().filter(is_told_by_neighbour).any(|rival| !rival.agrees(Clue::Class)) {
            differences.insert(BTreeSet::from([Clue::Class]));
        }
        // A link of the same name in a shut menu may be on show another time.
        let is_namesake = |other: Node<'_>| {
            other.visibility() == Visibility::Hidden
                && other.name() == node.name()
                && Clue::Href.read(other).is_some_and(|href| href != this.clue(Clue::Href))
        };
        if this.clues.contains_key(&Clue::Href) && node.page().controls().any(is_namesake) {
            differences.insert(this.firm_handles().chain((!this.row.is_empty()).then_some(Clue::Row)).collect());
        }
        let has_twins = differences.iter().any(BTreeSet::is_empty);
        let telling = || differences.iter().filter(|set| !set.is_empty());
        let is_implied = |set: &BTreeSet<_>| telling().any(|other| other != set && other.is_subset(set));
        this.told_by = telling().filter(|set| !is_implied(set)).cloned().collect();
        if has_twins {
            let twins: Vec<_> = this.admitted(node.page()).iter().map(|twin| twin.node).collect();
            this.among = twins.iter().position(|twin| *twin == node).map(|index| (index + 1, twins.len()));
        }
        *this.markup = Markup::of(node, this.clue(Clue::Name), this.told_by.iter().flatten().copied().collect());
        this
    }

    fn firm_handles(&self) -> impl Iterator<Item = Clue> {
        Clue::HANDLES.into_iter().filter(|clue| clue.is_firm(self.clue(*clue)))
    }

    /// A handle that also sits on an element of another name says nothing of which one is meant.
    fn drop_shared_handles(&mut self, node: Node<'_>) {
        let name = surroundings::title(node);
        let others = candidates(self, node.page()).filter(|other| !other.is_as_good_as(node));
        let others: Vec<_> =
            others.map(|other| other.node).filter(|other| surroundings::title(*other) != name).collect();
        self.clues.retain(|clue, value| {
            !Clue::HANDLES.contains(clue) || others.iter().all(|other| clue.read(*other).as_ref() != Some(value))
        });
    }

    /// The most lasting clues in which `rival` differs.
    fn differences(&self, rival: &Match<'_, '_>) -> BTreeSet<Clue> {
        let differing = || Clue::all().filter(|clue| !rival.agrees(*clue));
        let mut set: BTreeSet<_> = self.firm_handles().filter(|clue| !rival.agrees(*clue)).collect();
        // When an element goes, its neighbour may inherit its class, its numbered id and the text beside it.
        let circumstances: &[Clue] = if !self.row.is_empty() && !rival.agrees(Clue::Row) {
            set.insert(Clue::Row);
            &[]
        } else if rival.agrees(Clue::Name) {
            &[
                Clue::Role,
                Clue::Type,
                Clue::Hint,
                Clue::Column,
                Clue::Within,
                Clue::Near,
                Clue::Section,
                Clue::Dialog,
                Clue::Landmark,
            ]
        } else {
            &[Clue::Type, Clue::Section, Clue::Dialog, Clue::Landmark]
        };
        set.extend(
            differing()
                .filter(|clue| *clue == Clue::Name || (circumstances.contains(clue) && self.clues.contains_key(clue))),
        );
        // The text beside an element passes to its twin sooner than its heading does.
        if set.contains(&Clue::Section) {
            set.remove(&Clue::Near);
        }
        if set.is_empty() {
            set.extend(differing().filter(|clue| !Clue::HANDLES.contains(clue)));
        }
        set
    }
}

/// What `node` merely wraps, since wrappers come and go.
fn unwrapped(mut node: Node<'_>) -> Node<'_> {
    while let Some(inner) = wrapped(node) {
        node = inner;
    }
    node
}
