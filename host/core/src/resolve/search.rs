//! One search of one page: what each built-in stage finds for a target.

mod anchors;
mod candidates;
mod qualify;

use kashsearch_page::refs::Ref;
use kashsearch_page::{Node, Page, Role, Span};
use rustc_hash::FxHashMap;

use super::lexicon::{Hit, Lexicon};
use super::likeness::Grade;
use super::phrase::Phrase;
use super::standing::{Class, Standing};
use super::{Builtin, heed, record};
use crate::intent::Purpose;
use crate::intent::description::{Basis, Description};
use crate::intent::qualifier::Kind;

/// The best candidates of one stage. More than one is a tie.
#[derive(Debug, Clone)]
pub(super) struct Found<'a> {
    pub(super) hits: Vec<Hit<'a>>,
    pub(super) standing: Standing,
}

pub(super) struct Search<'a> {
    pub(super) page: &'a Page,
    pub(super) purpose: Purpose,
    pub(super) scope: Option<Span>,
    /// The refs that qualifiers mention.
    refs: Vec<(Ref, Node<'a>)>,
    pub(super) lexicon: Lexicon<'a>,
    // A target's readings share labels, role words and anchors, and each costs a pass over the page.
    matches: FxHashMap<(String, Builtin, bool), Vec<Hit<'a>>>,
    kinds: FxHashMap<Kind, Vec<Hit<'a>>>,
    anchors: FxHashMap<(String, Builtin), Vec<super::relation::Anchors<'a>>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(page: &'a Page, purpose: Purpose, scope: Option<Span>, refs: Vec<(Ref, Node<'a>)>) -> Self {
        let (matches, kinds, anchors) = Default::default();
        Self { page, purpose, scope, refs, lexicon: Lexicon::new(page), matches, kinds, anchors }
    }

    /// What `stage` finds: the best class that any reading reaches, by the most literal such reading.
    pub(super) fn stage(&mut self, stage: Builtin, readings: &[Description]) -> Option<Found<'a>> {
        let mut best = None;
        for reading in readings {
            if best.as_ref().is_some_and(|(rank, _)| *rank <= (Class::Proper, reading.basis, Grade::Synonym)) {
                break;
            }
            let Some(found) = self.read(stage, reading) else { continue };
            if stage == Builtin::Exact && !reading.links.is_empty() && self.is_one_label(&readings[0].label) {
                continue;
            }
            // A role alone is the last thing to go by.
            let grade =
                if reading.label.is_empty() && stage == Builtin::Semantic { Grade::Stem } else { found.hits[0].grade };
            let rank = (found.standing.class, reading.basis, grade.max(Grade::Synonym));
            best = best.into_iter().chain([(rank, found)]).min_by_key(|(rank, _)| *rank);
        }
        best.map(|(_, found)| found)
    }

    /// Whether a control has all of `target` within its label, so that a `with` or `for` in it is no qualifier.
    fn is_one_label(&self, target: &str) -> bool {
        let wanted = Phrase::new(target);
        self.page.controls().any(|node| node.is_visible() && wanted.is_within(node.name()))
    }

    fn read(&mut self, stage: Builtin, reading: &Description) -> Option<Found<'a>> {
        let is_placed = !reading.links.is_empty() || reading.place.is_some();
        let unsure = |hits: Vec<Hit<'a>>, share: f32| {
            hits.into_iter().map(move |hit| Hit { confidence: hit.confidence * share, ..hit }).collect::<Vec<_>>()
        };
        let hits = match (stage, reading.basis) {
            (Builtin::Semantic, _) if reading.label.is_empty() && !is_placed => self.unlabelled(reading)?,
            (Builtin::Spatial, _) if reading.label.is_empty() && is_placed => self.unlabelled(reading)?,
            _ if reading.label.is_empty() => return None,
            (Builtin::Exact | Builtin::Semantic | Builtin::Fuzzy, Basis::Literal) => self.labelled(stage, reading),
            (Builtin::Semantic, Basis::Trimmed) | (Builtin::Spatial, Basis::Scenic) => unsure(
                [self.labelled(Builtin::Exact, reading), self.labelled(Builtin::Semantic, reading)].concat(),
                0.8,
            ),
            (Builtin::Spatial, Basis::Literal) => return self.captioned(reading).or_else(|| self.in_column(reading)),
            (Builtin::Spatial, Basis::Implied) => {
                let mut hits = self.labelled(Builtin::Exact, reading);
                hits.retain(|hit| hit.node.is_control());
                unsure(hits, 0.75)
            }
            (Builtin::Spatial, Basis::Gist) => {
                let mut hits =
                    [self.labelled(Builtin::Exact, reading), self.labelled(Builtin::Semantic, reading)].concat();
                if self.purpose == Purpose::Click && !hits.iter().any(|hit| hit.node.is_control()) {
                    let described = |hit: Hit<'a>| Some(Hit { node: record::link_described_by(hit.node)?, ..hit });
                    hits = hits.into_iter().filter_map(described).filter(|hit| !heed::is_weighty(hit.node)).collect();
                }
                // Every word on a button counts: `the Delete article button` is not `Delete account`.
                let is_command = |node: Node<'_>| node.role() == Role::Button || reading.kind == Some(Kind::Button);
                hits.retain(|hit| hit.grade < Grade::Stem && hit.node.is_control() && !is_command(hit.node));
                unsure(hits, 0.75)
            }
            _ => return None,
        };
        self.choose(hits, reading, stage)
    }
}
