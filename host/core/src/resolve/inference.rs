//! Weighs a whole sentence against every control, for wording that no reading of the grammar fits.
//!
//! Each control gathers clues, and each clue has a weight. The sums compete with each other and with the chance that
//! nothing on the page is meant.
//!
//! Invariant: a control wins by what the sentence says. Being on screen never parts it from its twin.

mod clue;
mod echo;
mod family;
mod labels;
mod looks;
mod naming;
mod neighbour;
mod scene;
mod thesaurus;
mod veto;
mod wording;

use self::clue::{Clue, Evidence, NOTHING};
use self::labels::Labelled;
use self::naming::Naming;
use self::neighbour::Neighbour;
use self::scene::Scene;
use self::veto::Case;
use self::wording::Wording;
use super::standing::{Class, Standing};
use super::{fit, tie};
use crate::intent::Purpose;
use crate::intent::sketch::Sentence;
use crate::page::{Node, Page, Role, Span};

/// How likely a control must be to be acted on.
const SURE: f32 = 0.62;
/// What the stages found is given up if it is less likely than this.
const DOUBTFUL: f32 = 0.45;
/// How far what the sentence says must put a control ahead of its twins.
const MARGIN: f32 = 1.0;
/// How many of the best controls share the chance. A crowd of unlikely ones is no cause for doubt.
const RIVALS: usize = 3;
/// How many are searched for a twin.
const CONTENDERS: usize = 40;
/// On a page with more nodes, weighing takes longer than it is worth.
const MAX_NODES: usize = 50_000;

/// What is asked of a page.
pub(super) struct Inquiry<'i, 'a> {
    pub(super) page: &'a Page,
    pub(super) sentence: &'i Sentence,
    pub(super) purpose: Purpose,
    pub(super) scope: Option<Span>,
    /// The element that the stages found, or those that tied.
    pub(super) found: &'i [Node<'a>],
    /// Whether they found a control by its whole label. Only a veto outweighs that.
    pub(super) is_exact: bool,
}

/// What the evidence comes to.
#[derive(Debug)]
pub(super) enum Verdict<'a> {
    /// One of these controls is meant, and so likely. Several are a tie.
    Meant(Vec<Node<'a>>, f32),
    /// The sentence as a whole speaks against the element that a part of it led to.
    Doubted,
    Open,
}

struct Contender<'a> {
    control: Labelled<'a>,
    evidence: Evidence,
}

impl<'a> Inquiry<'_, 'a> {
    pub(super) fn verdict(&self) -> Verdict<'a> {
        if self.page.nodes().len() > MAX_NODES {
            return Verdict::Open;
        }
        let sketch = self.sentence.sketch();
        let wording = Wording::new(&sketch);
        let scene = Scene::new(self.page, &sketch, &wording);
        let mut contenders = self.weigh(&scene);
        contenders.sort_by(|a, b| b.evidence.score().total_cmp(&a.evidence.score()));
        let contenders = self.distinct(contenders);
        let Some((best, others)) = contenders.split_first() else { return Verdict::Open };

        // Odds are taken relative to the best, which keeps them finite.
        let odds = |score: f32| (score - best.evidence.score()).exp();
        let total = odds(NOTHING) + contenders.iter().take(RIVALS).map(|it| odds(it.evidence.score())).sum::<f32>();
        let chance = |it: &Contender<'_>| odds(it.evidence.score()) / total;
        let (mood, purpose) = (self.sentence.mood, self.purpose);
        let case = |Contender { control, evidence }: &Contender<'a>, test: fn(&Case<'_, '_>) -> bool| {
            test(&Case { control, evidence, scene: &scene, mood, purpose })
        };
        let found = contenders.iter().find(|it| matches!(self.found, [node] if are_one(*node, it.control.node)));
        // A goal's verb alone is an exact label too, but no more than a part of what is said.
        let is_settled = self.is_exact && found.is_none_or(|it| it.is_complete() || it.control.node.is_on_screen());
        let twins = others.iter().filter(|other| !best.is_told_from(other));
        let likelihood = chance(best) + twins.clone().take(RIVALS - 1).map(chance).sum::<f32>();
        let meant: Vec<_> = [best].into_iter().chain(twins).map(|it| it.control.node).collect();
        if likelihood >= SURE
            && !is_settled
            && (meant.len() == 1 || self.found.is_empty())
            && case(best, |it| it.holds())
        {
            return Verdict::Meant(meant, likelihood);
        }
        match found {
            Some(found) if !case(found, |it| it.may_stand()) => Verdict::Doubted,
            Some(found) if is_settled || (found.is_complete() && std::ptr::eq(found, best)) => Verdict::Open,
            Some(found) if chance(found) < DOUBTFUL => Verdict::Doubted,
            _ => Verdict::Open,
        }
    }

    fn weigh(&self, scene: &Scene<'_, 'a>) -> Vec<Contender<'a>> {
        let controls: Vec<_> =
            self.eligible(scene).into_iter().map(|node| Labelled::new(node, &scene.echoes)).collect();
        let neighbours = Neighbour::all(scene);
        let naming = Naming::new(scene, &controls, &neighbours);
        let weighed = |control: Labelled<'a>| {
            let (node, mut evidence) = (control.node, Evidence::default());
            naming.weigh(&control, &mut evidence);
            looks::weigh(&control, scene, &mut evidence);
            neighbours.iter().for_each(|neighbour| neighbour.weigh(node, &mut evidence));
            evidence.note(if scene.sketch.is_visual() { Clue::InSight } else { Clue::OnScreen }, node.is_on_screen());
            evidence.note(Clue::Field, self.purpose == Purpose::Fill);
            evidence.note(Clue::ColumnHeader, node.lineage().take(3).any(|outer| outer.tag() == "th"));
            let holds_others = node.role() == Role::Heading || !scene.controls_in(node).is_empty();
            evidence.note(Clue::Holder, !node.is_control() && holds_others);
            Contender { control, evidence }
        };
        let mut contenders: Vec<_> = controls.into_iter().map(weighed).collect();
        self.credit_found(&mut contenders);
        contenders
    }

    /// Counts what the stages found as a clue, unless they passed over a word that another label has.
    fn credit_found(&self, contenders: &mut [Contender<'a>]) {
        let has_complete = contenders.iter().any(|it| it.is_complete() && it.control.node.is_control());
        for it in contenders.iter_mut().filter(|it| self.found.contains(&it.control.node)) {
            let clue = match self.found {
                [_, _, ..] => Clue::Tied,
                _ if it.evidence.has(Clue::Named) && has_complete && !it.is_complete() => continue,
                _ if it.evidence.has(Clue::Named) => Clue::FoundByLabel,
                _ if it.evidence.has(Clue::Unnamed) && !it.control.node.is_control() => continue,
                _ if it.evidence.has(Clue::Unnamed) => Clue::FoundDespiteLabel,
                _ => Clue::FoundByLooks,
            };
            it.evidence.note(clue, true);
        }
    }

    /// The controls that serve the purpose and have the best claim by where they are, and text that may be pressed.
    fn eligible(&self, scene: &Scene<'_, 'a>) -> Vec<Node<'a>> {
        let standing = |node: &Node<'_>| {
            let is_shown = !fit::is_parked(*node) && node.role() != Role::Canvas;
            Standing::of(*node, self.purpose, self.scope).filter(|it| it.class == Class::Proper && is_shown)
        };
        let best = scene.controls.iter().filter_map(standing).min();
        let controls = scene.controls.iter().filter(|node| best.is_some() && standing(node) == best);
        let found = self.found.iter().copied().filter(|node| self.found.len() == 1 && !node.is_control());
        let is_pressed =
            matches!(self.purpose, Purpose::Click | Purpose::Choose) && self.page.modals().next().is_none();
        let text = found.chain(scene.entries().filter(|entry| is_pressed && !self.found.contains(entry)));
        controls.copied().chain(text).collect()
    }

    /// The first of `ranked` and what the stages found, without those that do what a better one does.
    fn distinct(&self, ranked: Vec<Contender<'a>>) -> Vec<Contender<'a>> {
        let mut distinct = Vec::<Contender<'a>>::new();
        for (rank, it) in ranked.into_iter().enumerate() {
            let is_new = || !distinct.iter().any(|better| are_one(better.control.node, it.control.node));
            if (rank < CONTENDERS || self.found == [it.control.node]) && is_new() {
                distinct.push(it);
            }
        }
        distinct
    }
}

impl Contender<'_> {
    fn is_complete(&self) -> bool {
        self.evidence.has(Clue::Complete)
    }

    /// Whether the sentence tells it from `other`, should the two have one label or have tied.
    fn is_told_from(&self, other: &Self) -> bool {
        let have_tied = self.evidence.has(Clue::Tied) && other.evidence.has(Clue::Tied);
        let are_twins = have_tied || self.control.node.name() == other.control.node.name();
        !are_twins || self.evidence.said() - other.evidence.said() >= MARGIN
    }
}

/// Whether acting on either does the same.
fn are_one(a: Node<'_>, b: Node<'_>) -> bool {
    let holds = |outer: Node<'_>, inner| outer == inner || (outer.is_control() && outer.contains(inner));
    tie::lead_to_one_place(a, b) || holds(a, b) || holds(b, a)
}
