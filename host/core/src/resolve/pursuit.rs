//! Takes one target through the stages, and settles on an element or a refusal.

use kashsearch_page::refs::{Label, Ref, Refs};
use kashsearch_page::{Node, Page, SHOWN_NAME, Span};
use kashsearch_text::escape::quote;

use super::fit::is_parked;
use super::inference::{Inquiry, Verdict};
use super::lexicon::{Hit, Source};
use super::likeness::Grade;
use super::search::{Found, Search};
use super::standing::{Class, Standing};
use super::{Builtin, Candidate, ResolveError, Resolved, StageError, kind, tie};
use crate::intent::description::{Basis, Description};
use crate::intent::sketch::{Mood, Sentence};
use crate::intent::{Purpose, Target};

/// How many near misses a refusal shows.
const MAX_NEAR: usize = 3;
/// An inference is never reported as surer than a synonym.
const MAX_INFERRED: f32 = 0.9;

/// What a stage found.
pub(super) struct Finding<'a> {
    pub(super) stage: String,
    pub(super) found: Found<'a>,
}

pub(super) struct Pursuit<'a> {
    search: Search<'a>,
    readings: Vec<Description>,
    /// A match that is not good enough to end the search: a heading, or something not shown.
    reserve: Option<Finding<'a>>,
}

impl<'a> Pursuit<'a> {
    /// `refs` are those that the target's qualifiers mention.
    pub(super) fn new(
        page: &'a Page,
        target: &Target,
        purpose: Purpose,
        scope: Option<Span>,
        refs: Vec<(Ref, Node<'a>)>,
    ) -> Self {
        Self { search: Search::new(page, purpose, scope, refs), readings: target.descriptions(), reserve: None }
    }

    /// Runs the built-in stages up to `last`.
    pub(super) fn run(&mut self, last: Builtin) -> Option<Finding<'a>> {
        let mut stages = Builtin::ALL.into_iter().filter(|stage| *stage <= last);
        stages.find_map(|stage| self.builtin(stage)).or_else(|| self.reserve.take())
    }

    /// Runs one built-in stage. A finding ends the search.
    pub(super) fn builtin(&mut self, stage: Builtin) -> Option<Finding<'a>> {
        let found = self.candidates(stage).filter(|_| stage != Builtin::Fuzzy || self.reserve.is_none())?;
        self.weigh(Finding { stage: stage.as_str().into(), found })
    }

    pub(super) fn candidates(&mut self, stage: Builtin) -> Option<Found<'a>> {
        self.search.stage(stage, &self.readings)
    }

    /// Takes the candidates of another stage, which was asked for `reading`.
    pub(super) fn external(
        &mut self,
        stage: &str,
        candidates: &[Candidate],
        reading: &Description,
    ) -> Result<Option<Finding<'a>>, StageError> {
        let mut hits = Vec::new();
        for &Candidate { node, confidence } in candidates {
            let node = self.search.page.get(node).ok_or(StageError::UnknownNode(node))?;
            if !(0.0..=1.0).contains(&confidence) {
                return Err(StageError::BadConfidence(confidence));
            }
            let is_apt = reading.kind.is_none_or(|kind| kind::aptness(node, kind).is_some());
            hits.extend((is_apt && confidence > 0.0).then(|| Hit::unlabelled(node, confidence)));
        }
        let found = self.search.choose(hits, reading, Builtin::Semantic);
        Ok(found.and_then(|found| self.weigh(Finding { stage: stage.into(), found })))
    }

    fn weigh(&mut self, finding: Finding<'a>) -> Option<Finding<'a>> {
        let Found { hits, standing } = &finding.found;
        let Some(Finding { found: reserve, .. }) = &self.reserve else {
            let is_whole = hits[0].grade <= Grade::Synonym;
            let is_final =
                standing.class == Class::Proper || (standing.class == Class::Passable && hits[0].grade <= Grade::Exact);
            // A guess at something out of reach is not worth acting on.
            let is_guess = hits[0].grade > Grade::Exact && is_parked(hits[0].node);
            let is_worth_keeping =
                !is_guess && (standing.class < Class::Faint || (is_whole && hits[0].node.is_control()));
            if is_final {
                return Some(finding);
            }
            self.reserve = is_worth_keeping.then_some(finding);
            return None;
        };
        // What is there but not shown is what was meant; something else that shares a word with it is not.
        let is_blocked = matches!(reserve.standing.class, Class::Concealed | Class::Hidden)
            && reserve.hits[0].grade < hits[0].grade
            && hits[0].grade > Grade::Synonym
            && !reserve.hits.iter().any(|kept| tie::lead_to_one_place(kept.node, hits[0].node));
        let is_better = standing.class == Class::Proper
            || (standing.class < reserve.standing.class && hits[0].grade <= Grade::Synonym);
        (is_better && !is_blocked).then_some(finding)
    }

    /// The element of `finding`, or of what was kept in reserve; or else why there is none.
    pub(super) fn conclude(
        mut self,
        finding: Option<Finding<'a>>,
        target: &Target,
        refs: &mut Refs,
    ) -> Result<Resolved<'a>, ResolveError> {
        let mut finding = finding.or(self.reserve.take());
        if let Some(sentence) = target.sentence() {
            finding = self.reconsider(finding, sentence);
        }
        let target = quote(&target.template(), SHOWN_NAME);
        let Some(Finding { stage, found }) = finding else {
            return Err(ResolveError::NotFound { target, near: self.near(refs) });
        };
        if found.standing.class == Class::Hidden {
            return Err(ResolveError::Hidden {
                hidden: Label::with_ref(found.hits[0].node, None),
                near: self.near(refs),
            });
        }
        match tie::settle(&found.hits)[..] {
            [Hit { node, confidence, .. }] => Ok(Resolved { node, stage, confidence }),
            ref hits => Err(tie::refuse(target, &hits.iter().map(|hit| hit.node).collect::<Vec<_>>(), refs)),
        }
    }

    /// Weighs the whole `sentence`, unless `finding` leaves no doubt.
    fn reconsider(&self, finding: Option<Finding<'a>>, sentence: &Sentence) -> Option<Finding<'a>> {
        let hits = finding.as_ref().map_or_else(Vec::new, |it| tie::settle(&it.found.hits));
        let stage = finding.as_ref().map(|it| Builtin::named(&it.stage));
        let is_read = sentence.mood == Mood::Command;
        let is_exact =
            is_read && stage == Some(Some(Builtin::Exact)) && matches!(hits[..], [hit] if hit.node.is_control());
        let is_proper = finding.as_ref().is_some_and(|it| it.found.standing.class == Class::Proper);
        // A plugin's stage knows what the evidence does not.
        if (is_read && stage == Some(None)) || (is_exact && is_proper && sentence.sketch().has_gesture) {
            return finding;
        }
        let found: Vec<_> = hits.iter().map(|hit| hit.node).collect();
        let Search { page, purpose, scope, .. } = self.search;
        match (Inquiry { page, sentence, purpose, scope, found: &found, is_exact }).verdict() {
            Verdict::Meant(nodes, _) if nodes == found => finding,
            Verdict::Meant(nodes, chance) => {
                let standing = Standing::by_place(nodes[0], scope);
                let hits = nodes.into_iter().map(|node| Hit::unlabelled(node, chance.min(MAX_INFERRED))).collect();
                Some(Finding { stage: Builtin::Semantic.as_str().into(), found: Found { hits, standing } })
            }
            Verdict::Doubted => None,
            // The stages are lenient with words that they take for a target, and prose may be none.
            Verdict::Open => finding.filter(|_| is_read || found.len() > 1),
        }
    }

    /// What is shown and looks most like the target, be it with other qualifiers.
    fn near(&self, refs: &mut Refs) -> Vec<Label> {
        let mut labels: Vec<_> =
            self.readings.iter().filter(|it| it.basis < Basis::Scenic).map(|it| it.label.as_str()).collect();
        labels.sort_by_key(|label| label.len());
        labels.dedup();
        let shortest = labels.iter().filter(|label| !label.is_empty()).take(2);
        let mut hits: Vec<_> =
            shortest.chain(labels.last()).flat_map(|label| self.search.lexicon.look_alikes(label)).collect();
        hits.retain(|hit| hit.node.is_visible() && hit.node.is_control() && hit.source != Source::Markup);
        hits.sort_by(|a, b| b.confidence.total_cmp(&a.confidence).then(a.node.id().cmp(&b.node.id())));
        let mut near: Vec<Node<'_>> = Vec::new();
        for hit in hits {
            if near.len() < MAX_NEAR && near.iter().all(|node| node.name() != hit.node.name()) {
                near.push(hit.node);
            }
        }
        near.into_iter().map(|node| Label::of(node, refs)).collect()
    }
}
