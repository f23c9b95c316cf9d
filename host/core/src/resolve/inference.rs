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
mod ranking;
mod scene;
mod thesaurus;
mod veto;
mod wording;

use kashsearch_page::{Node, Page, Role, Span};

use self::clue::{Clue, Evidence};
use self::labels::Labelled;
use self::naming::Naming;
use self::neighbour::Neighbour;
use self::ranking::{Contender, Ranking};
use self::scene::Scene;
use self::veto::Case;
use self::wording::Wording;
use super::fit;
use super::standing::{Class, Standing};
use crate::intent::Purpose;
use crate::intent::sketch::Sentence;

/// How likely a control must be to be acted on.
const SURE: f32 = 0.62;
/// What the stages found is given up if it is less likely than this.
const DOUBTFUL: f32 = 0.45;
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
    /// Whether they found one control, shown or not, by its whole label.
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

impl<'a> Inquiry<'_, 'a> {
    pub(super) fn verdict(&self) -> Verdict<'a> {
        if self.page.nodes().len() > MAX_NODES {
            return Verdict::Open;
        }
        let sketch = self.sentence.sketch();
        let wording = Wording::new(&sketch);
        let scene = Scene::new(self.page, &sketch, &wording);
        let contenders = self.weigh(&scene);
        Ranking::new(contenders, self.sole_find()).map_or(Verdict::Open, |ranking| self.judge(&ranking, &scene))
    }

    fn sole_find(&self) -> Option<Node<'a>> {
        if let [node] = self.found { Some(*node) } else { None }
    }

    fn judge<'c>(&self, ranking: &'c Ranking<'a>, scene: &'c Scene<'c, 'a>) -> Verdict<'a> {
        let (mood, purpose) = (self.sentence.mood, self.purpose);
        let case =
            |Contender { control, evidence }: &'c Contender<'a>| Case { control, evidence, scene, mood, purpose };
        let (best, found) = (ranking.best(), self.sole_find().and_then(|node| ranking.of(node)));
        // `Apply for this job` is said of what is on screen.
        let is_in_sight = best.evidence.has(Clue::InSight) && best.is_complete();
        let is_settled = match found {
            // A goal's verb alone is an exact label too, but no more than a part of what is said.
            Some(found) => self.is_exact && (found.node().is_on_screen() || (found.is_complete() && !is_in_sight)),
            // What is there but not shown is what was meant, unless something shown says no more.
            None => self.is_exact && (best.control.label.surplus > 0 || self.found[0].is_visible()),
        };
        let leaders: Vec<_> = ranking.leaders().map(Contender::node).collect();
        let chance = ranking.chance(ranking.leaders());
        if !is_settled && chance >= SURE && (leaders.len() == 1 || self.found.is_empty()) && case(best).holds() {
            return Verdict::Meant(leaders, chance);
        }
        match found {
            Some(found) if !case(found).may_stand() => Verdict::Doubted,
            Some(found) if is_settled || (found.is_complete() && found.node() == best.node()) => Verdict::Open,
            Some(found) if ranking.chance([found]) < DOUBTFUL => Verdict::Doubted,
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
        let has_complete = contenders.iter().any(|it| it.is_complete() && it.node().is_control());
        for it in contenders.iter_mut().filter(|it| self.found.contains(&it.node())) {
            let clue = match self.found {
                [_, _, ..] => Clue::Tied,
                _ if it.evidence.has(Clue::Named) && has_complete && !it.is_complete() => continue,
                _ if it.evidence.has(Clue::Named) => Clue::FoundByLabel,
                _ if it.evidence.has(Clue::Unnamed) && !(it.node().is_control() && it.is_placed()) => continue,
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
        let found = self.sole_find().into_iter().filter(|node| !node.is_control() && node.is_visible());
        let is_pressed =
            matches!(self.purpose, Purpose::Click | Purpose::Choose) && self.page.modals().next().is_none();
        let text = found.chain(scene.entries().filter(|entry| is_pressed && !self.found.contains(entry)));
        controls.copied().chain(text).collect()
    }
}
