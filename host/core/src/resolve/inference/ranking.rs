//! Turns the scores of controls into chances.

use kashsearch_page::Node;

use super::clue::{Clue, Evidence, NOTHING};
use super::labels::Labelled;
use crate::resolve::tie;

/// How far what the sentence says must put a control ahead of its twins.
const MARGIN: f32 = 1.0;
/// How many of the best controls share the chance. A crowd of unlikely ones is no cause for doubt.
const RIVALS: usize = 3;
/// How many are searched for a twin.
const KEPT: usize = 40;

/// A control, and what speaks for and against it.
pub(super) struct Contender<'a> {
    pub(super) control: Labelled<'a>,
    pub(super) evidence: Evidence,
}

impl<'a> Contender<'a> {
    pub(super) fn node(&self) -> Node<'a> {
        self.control.node
    }

    pub(super) fn is_complete(&self) -> bool {
        self.evidence.has(Clue::Complete)
    }

    /// Whether anything that the sentence says of its surroundings is so.
    pub(super) fn is_placed(&self) -> bool {
        [Clue::Held, Clue::Framed, Clue::Beside, Clue::Counted, Clue::There].into_iter().any(|it| self.evidence.has(it))
    }

    /// Whether the sentence tells it from `other`, should the two have one label or have tied.
    fn is_told_from(&self, other: &Self) -> bool {
        let have_tied = self.evidence.has(Clue::Tied) && other.evidence.has(Clue::Tied);
        let are_twins = have_tied || self.node().name() == other.node().name();
        !are_twins || self.evidence.said() - other.evidence.said() >= MARGIN
    }
}

/// The best contenders in order, without those that do what a better one does. It is never empty.
pub(super) struct Ranking<'a>(Vec<Contender<'a>>);

impl<'a> Ranking<'a> {
    /// `found` is kept however low it ranks.
    pub(super) fn new(mut contenders: Vec<Contender<'a>>, found: Option<Node<'a>>) -> Option<Self> {
        contenders.sort_by(|a, b| b.evidence.score().total_cmp(&a.evidence.score()));
        let mut ranking = Self(Vec::new());
        for (rank, it) in contenders.into_iter().enumerate() {
            if (rank < KEPT || found == Some(it.node())) && ranking.of(it.node()).is_none() {
                ranking.0.push(it);
            }
        }
        (!ranking.0.is_empty()).then_some(ranking)
    }

    pub(super) fn best(&self) -> &Contender<'a> {
        &self.0[0]
    }

    /// The contender that `node` is, or does the same as.
    pub(super) fn of(&self, node: Node<'a>) -> Option<&Contender<'a>> {
        let holds = |outer: Node<'_>, inner| outer == inner || (outer.is_control() && outer.contains(inner));
        self.0
            .iter()
            .find(|it| tie::lead_to_one_place(it.node(), node) || holds(it.node(), node) || holds(node, it.node()))
    }

    /// The best, and those that the sentence does not tell it from.
    pub(super) fn leaders(&self) -> impl Iterator<Item = &Contender<'a>> {
        self.0[..1].iter().chain(self.0[1..].iter().filter(|other| !self.best().is_told_from(other)))
    }

    /// How likely it is that one of `contenders` is meant.
    pub(super) fn chance<'c>(&self, contenders: impl IntoIterator<Item = &'c Contender<'c>>) -> f32 {
        // Relative to the best, which keeps the sums finite.
        let odds = |score: f32| (score - self.best().evidence.score()).exp();
        let own: f32 = contenders.into_iter().take(RIVALS).map(|it| odds(it.evidence.score())).sum();
        own / (odds(NOTHING) + self.0.iter().take(RIVALS).map(|it| odds(it.evidence.score())).sum::<f32>())
    }
}
