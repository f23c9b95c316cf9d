//! Takes one target through the stages, and ends with an element or a refusal.

use std::fmt;

use kashsearch_language::action::Purpose;
use kashsearch_language::target::{Selector, Target};
use kashsearch_page::refs::{Label, Refs};
use kashsearch_page::{Node, Page, SHOWN_NAME, Visibility};
use kashsearch_text::clip;
use kashsearch_text::escape::{escape, quote};

use crate::builtin::id;
use crate::error::ResolveError;
use crate::focus::Focus;
use crate::label::{Grade, Match};
use crate::search::{Found, Search};
use crate::stage::{Builtin, Candidate, StageError};
use crate::tier::{self, Class, Tier};
use crate::{css, role, suggest, tie};

/// A plugin's candidate with less confidence than this is only suggested.
pub(crate) const MIN_CONFIDENCE: f32 = 0.6;
/// A plugin's candidate that leads by this much beats the rest. It is 0.1, less what rounding may take.
const CLEAR_LEAD: f32 = 0.099;

/// The element that a target names.
#[derive(Debug, Clone, PartialEq)]
pub struct Resolved<'a> {
    /// The element. It may be plain text's parent, disabled, concealed or covered, which acting on it finds out.
    pub node: Node<'a>,
    /// The name of the stage that found it.
    pub stage: String,
    /// How sure that stage is, up to 1.
    pub confidence: f32,
    /// The first texts of its row, escaped, if a qualifier singled it out in one.
    pub row: Option<String>,
}

impl<'a> Resolved<'a> {
    pub(crate) fn by(stage: Builtin, node: Node<'a>, confidence: f32) -> Self {
        Self { node, stage: stage.as_str().into(), confidence, row: None }
    }

    /// Whether a ref or its very label named it.
    pub fn is_exact(&self) -> bool {
        matches!(Builtin::named(&self.stage), Some(Builtin::Id | Builtin::Exact))
    }

    /// What a reply says of how it was found, such as `fuzzy 0.83` or `in Grace`. An exact label needs no note.
    pub fn note(&self) -> Option<String> {
        let stage = (!self.is_exact()).then(|| format!("{} {:.2}", self.stage, self.confidence));
        let parts: Vec<_> = self.row.iter().map(|row| format!("in {row}")).chain(stage).collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }
}

/// Why a plugin's candidate was not taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dropped {
    /// Its confidence is too low to act on.
    Unsure,
    /// It is not what the target's role word says.
    Role,
    /// The verb cannot go to it.
    Verb,
    /// It is not shown.
    Hidden,
    /// It does not meet the target's other qualifiers.
    Qualifier,
    /// Another is visible where it is not, is in an open modal or the scope, or has a clearly higher confidence.
    Outranked,
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsure => write!(f, "under {MIN_CONFIDENCE}, so only suggested"),
            Self::Role => f.write_str("it is not what the role word says"),
            Self::Verb => f.write_str("the verb cannot go to it"),
            Self::Hidden => f.write_str("it is hidden"),
            Self::Qualifier => f.write_str("a qualifier rules it out"),
            Self::Outranked => f.write_str("another candidate ranks higher"),
        }
    }
}

/// The element that `target` names to the built-in stages alone.
pub fn element<'a>(
    page: &'a Page,
    refs: &mut Refs,
    target: &Target,
    purpose: Purpose,
    focus: Focus<'_>,
) -> Result<Resolved<'a>, ResolveError> {
    if let Some(node) = id::find(page, refs, target) {
        return Ok(Resolved::by(Builtin::Id, node?, 1.0));
    }
    if let Some(nodes) = css::select(page, target) {
        return selected(nodes?, refs, target, purpose, focus);
    }
    let mut search = Search::new(page, purpose, focus.scope);
    search.bind(target, refs)?;
    let mut pipeline = Pipeline::new(&mut search, target);
    pipeline.run_builtins();
    pipeline.finish(refs, focus)
}

/// The one of the `nodes` that a selector matches. It says nothing of roles, so a control does not beat text here.
fn selected<'a>(
    mut nodes: Vec<Node<'a>>,
    refs: &mut Refs,
    target: &Target,
    purpose: Purpose,
    focus: Focus<'_>,
) -> Result<Resolved<'a>, ResolveError> {
    let rank = |node: &Node<'_>| (tier::visibility(*node, purpose), Tier::by_place(*node, focus.scope));
    let (best, target) = (nodes.iter().map(rank).min(), escape(&clip(&target.to_string(), SHOWN_NAME)));
    nodes.retain(|node| Some(rank(node)) == best);
    match nodes[..] {
        [] => Err(ResolveError::NotFound { target, near: Vec::new() }),
        [first, ..] if rank(&first).0 == Visibility::Hidden => {
            Err(ResolveError::Hidden { hidden: Label::with_ref(first, None), near: Vec::new() })
        }
        [only] => Ok(Resolved::by(Builtin::Id, only, 1.0)),
        _ => Err(tie::refuse(target, &nodes, refs)),
    }
}

pub(crate) struct Pipeline<'s, 'a> {
    search: &'s mut Search<'a>,
    target: &'s Target,
    selectors: Vec<Selector>,
    /// The best that has been found so far, with its stage.
    pub(crate) best: Option<(String, Found<'a>)>,
    /// The candidates of plugins that are too unsure to act on.
    unsure: Vec<Node<'a>>,
}

impl<'s, 'a> Pipeline<'s, 'a> {
    pub(crate) fn new(search: &'s mut Search<'a>, target: &'s Target) -> Self {
        Self { search, target, selectors: target.selectors(), best: None, unsure: Vec::new() }
    }

    /// Whether no later stage can do better.
    pub(crate) fn is_decided(&self) -> bool {
        self.best.as_ref().is_some_and(|(_, found)| found.tier.class == Class::Ideal)
    }

    pub(crate) fn run_builtins(&mut self) {
        for stage in Builtin::ALL {
            if !self.is_decided() {
                self.run_builtin(stage);
            }
        }
    }

    pub(crate) fn run_builtin(&mut self, stage: Builtin) {
        // Words that are on the page, even as a heading or out of sight, are no typo.
        if stage != Builtin::Fuzzy || self.best.is_none() {
            let found = stage.find(self.search, &self.selectors);
            found.into_iter().for_each(|found| self.offer(stage.as_str(), found));
        }
    }

    /// Takes the candidates of a plugin's stage, and says of each why it was dropped, if it was.
    pub(crate) fn run_extra(
        &mut self,
        stage: &str,
        candidates: &[Candidate],
    ) -> Result<Vec<Option<Dropped>>, StageError> {
        let (selector, proposed) = (self.target.barest(), checked(self.search.page, candidates)?);
        let judge = |it: &Match<'a>| match self.search.tier(it.node) {
            _ if it.confidence < MIN_CONFIDENCE => Some(Dropped::Unsure),
            _ if !has_role(it.node, &selector) => Some(Dropped::Role),
            None => Some(Dropped::Verb),
            Some(tier) => (tier.class == Class::Hidden).then_some(Dropped::Hidden),
        };
        let verdicts: Vec<_> = proposed.iter().map(judge).collect();
        let with = |wanted: &'static [Option<Dropped>]| {
            proposed.iter().zip(&verdicts).filter(|(_, it)| wanted.contains(it)).map(|(it, _)| *it)
        };
        self.unsure.extend(with(&[Some(Dropped::Unsure)]).filter(|it| it.confidence > 0.0).map(|it| it.element()));

        let mut found = self.search.narrow(with(&[None, Some(Dropped::Hidden)]).collect(), &selector);
        let qualified: Vec<_> = found.iter().flat_map(|found| &found.matches).map(|it| it.node).collect();
        if let Some(Found { matches, .. }) = &mut found {
            let best = matches.iter().map(|it| it.confidence).fold(0.0, f32::max);
            matches.retain(|it| best - it.confidence < CLEAR_LEAD);
        }
        let late = |it: &Match<'a>| match found.iter().flat_map(|found| &found.matches).any(|kept| kept.node == it.node)
        {
            true => None,
            false if selector.is_qualified() && !qualified.contains(&it.node) => Some(Dropped::Qualifier),
            false => Some(Dropped::Outranked),
        };
        let verdicts = proposed.iter().zip(verdicts).map(|(it, early)| early.or_else(|| late(it))).collect();
        found.into_iter().for_each(|found| self.offer(stage, found));
        Ok(verdicts)
    }

    /// Keeps `found` unless an earlier stage has as good a claim.
    fn offer(&mut self, stage: &str, found: Found<'a>) {
        let is_whole = found.matches[0].grade <= Grade::Abridged;
        let is_better = self.best.as_ref().map_or(is_whole || found.tier.class != Class::Hidden, |(_, kept)| {
            // What has the whole label is what was meant, shown or not. Something that only starts alike is not.
            let is_kept_meant = kept.tier.class != Class::LastResort
                && (kept.tier.class != Class::Hidden || kept.matches[0].node.is_control());
            found.tier.class < kept.tier.class && (is_whole || !is_kept_meant)
        });
        if is_better {
            self.best = Some((stage.into(), found));
        }
    }

    /// The element that was found, or why there is none.
    pub(crate) fn finish(self, refs: &mut Refs, focus: Focus<'_>) -> Result<Resolved<'a>, ResolveError> {
        let target = quote(&self.target.template(), SHOWN_NAME);
        let mut near = || suggest::closest(self.search, &self.selectors, &self.unsure, refs);
        let (stage, found) = match self.best {
            None => return Err(ResolveError::NotFound { target, near: near() }),
            Some((_, found)) if found.tier.class == Class::Hidden => {
                return Err(ResolveError::Hidden {
                    hidden: Label::with_ref(found.matches[0].element(), None),
                    near: near(),
                });
            }
            Some(best) => best,
        };
        match tie::reduce(&found.matches, focus.last_step)[..] {
            [Match { node, confidence, .. }] => {
                let row = found.is_qualified.then(|| tie::record_name(node)).flatten();
                Ok(Resolved { node, stage, confidence, row })
            }
            ref matches => Err(tie::refuse(target, &matches.iter().map(|it| it.node).collect::<Vec<_>>(), refs)),
        }
    }
}

/// `candidates` as matches, if all are well formed.
pub(crate) fn checked<'a>(page: &'a Page, candidates: &[Candidate]) -> Result<Vec<Match<'a>>, StageError> {
    let check = |&Candidate { node, confidence }| match page.get(node) {
        None => Err(StageError::UnknownNode(node)),
        Some(_) if !(0.0..=1.0).contains(&confidence) => Err(StageError::BadConfidence(confidence)),
        Some(node) => Ok(Match::unlabelled(node, confidence)),
    };
    candidates.iter().map(check).collect()
}

/// Whether a plugin's candidate can be what the role word of `selector` says.
pub(crate) fn has_role(node: Node<'_>, selector: &Selector) -> bool {
    selector.kind.is_none_or(|kind| role::is_a(node, kind) || role::resembles(node, kind))
}
