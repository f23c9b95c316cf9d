//! Finds the one element that a target means, or says why there is none.
//!
//! Invariant: a refusal is better than a guess. Several equally good candidates are a tie, whatever stage found them.

mod choice;
mod error;
mod fit;
mod heed;
mod inference;
mod kind;
mod lexicon;
pub(crate) mod likeness;
pub(crate) mod phrase;
mod place;
mod pursuit;
mod record;
mod region;
mod relation;
pub(crate) mod rewording;
mod search;
mod stage;
mod standing;
pub(crate) mod support;
#[cfg(test)]
mod tests;
pub(crate) mod tie;
mod vocabulary;

use std::fmt;
use std::sync::Arc;

use kashsearch_page::refs::{Label, Ref, Refs, StaleRef};
use kashsearch_page::{Node, Page, Span};

pub use self::choice::option;
pub use self::error::{Contender, ResolveError};
use self::phrase::Phrase;
use self::pursuit::Pursuit;
pub use self::region::region;
pub use self::stage::{Builtin, Candidate, Placement, Request, Stage, StageError};
pub use crate::intent::Purpose;
use crate::intent::Target;

/// The element that a target means.
#[derive(Debug, Clone, PartialEq)]
pub struct Resolved<'a> {
    /// The element. It may be plain text's parent, disabled, concealed or covered: acting on it finds that out.
    pub node: Node<'a>,
    /// The name of the stage that found it.
    pub stage: String,
    /// How sure that stage is, up to 1.
    pub confidence: f32,
}

impl Resolved<'_> {
    /// The stage and confidence as a reply gives them, such as `fuzzy 0.67`; none for a ref or an exact match.
    pub fn note(&self) -> Option<String> {
        let is_certain = matches!(Builtin::named(&self.stage), Some(Builtin::Id | Builtin::Exact));
        (!is_certain).then(|| format!("{} {:.2}", self.stage, self.confidence))
    }
}

/// What came of resolving a target.
#[derive(Debug)]
pub struct Resolution<'a> {
    /// The element, or why there is none.
    pub outcome: Result<Resolved<'a>, ResolveError>,
    /// The stages that failed on the way.
    pub skipped: Vec<Skipped>,
}

/// A stage that failed.
#[derive(Debug, Clone, PartialEq)]
pub struct Skipped {
    /// Its name.
    pub stage: String,
    /// What went wrong.
    pub error: StageError,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stage {} was skipped: {}", self.stage, self.error)
    }
}

/// The built-in stages, and others among them.
#[derive(Clone, Default)]
pub struct Resolver {
    extra: Vec<Arc<dyn Stage>>,
}

impl Resolver {
    /// The built-in stages with `extra` ones. Those of one placement run in the order given.
    pub fn new(extra: impl IntoIterator<Item = Arc<dyn Stage>>) -> Self {
        Self { extra: extra.into_iter().collect() }
    }

    /// Runs the stages in order until one has a candidate.
    pub async fn resolve<'a>(&self, request: &Request<'a>, refs: &mut Refs) -> Resolution<'a> {
        let &Request { page, target, purpose, scope, .. } = request;
        // A ref is never up for interpretation.
        if self.extra.is_empty() || reference(page, refs, target).is_some() {
            return Resolution { outcome: element(page, refs, target, purpose, scope), skipped: Vec::new() };
        }
        let mut pursuit = match pursue(page, refs, target, purpose, scope) {
            Ok(pursuit) => pursuit,
            Err(stale) => return Resolution { outcome: Err(stale.into()), skipped: Vec::new() },
        };
        let (mut finding, mut skipped) = (None, Vec::new());
        for turn in self.turns() {
            finding = match turn {
                Turn::Builtin(stage) => pursuit.builtin(stage),
                Turn::Extra(stage) => {
                    let candidates = stage.candidates(request).await;
                    let found = candidates.and_then(|it| pursuit.external(stage.name(), &it, &request.reading()));
                    found.map_err(|error| skipped.push(Skipped { stage: stage.name().into(), error })).ok().flatten()
                }
            };
            if finding.is_some() {
                break;
            }
        }
        Resolution { outcome: pursuit.conclude(finding, target, refs), skipped }
    }

    /// Runs every stage, and gives each one's name and candidates.
    pub async fn trace(&self, request: &Request<'_>) -> Vec<(String, Result<Vec<Candidate>, StageError>)> {
        let mut trace = Vec::new();
        for turn in self.turns() {
            let stage: &dyn Stage = match &turn {
                Turn::Builtin(stage) => stage,
                Turn::Extra(stage) => *stage,
            };
            trace.push((stage.name().into(), stage.candidates(request).await));
        }
        trace
    }

    fn turns(&self) -> Vec<Turn<'_>> {
        let placed =
            |placement| self.extra.iter().filter(move |it| it.placement() == placement).map(|it| Turn::Extra(&**it));
        let around = |stage| {
            placed(Placement::Before(stage)).chain([Turn::Builtin(stage)]).chain(placed(Placement::After(stage)))
        };
        Builtin::ALL.into_iter().flat_map(around).collect()
    }
}

/// Built-in stages share one search, so that the page's labels are read once.
enum Turn<'a> {
    Builtin(Builtin),
    Extra(&'a dyn Stage),
}

/// The ref that `target` is. One that follows a label is the target's own if that is its element's label.
fn reference(page: &Page, refs: &mut Refs, target: &Target) -> Option<Ref> {
    target.as_ref().or_else(|| {
        let (written, id) = target.as_shown()?;
        let label = Label::with_ref(refs.lookup(page, id).ok()?, None);
        let names = [label.to_string(), label.name];
        names.iter().any(|name| Phrase::new(name).is(&Phrase::new(&written))).then_some(id)
    })
}

fn pursue<'a>(
    page: &'a Page,
    refs: &mut Refs,
    target: &Target,
    purpose: Purpose,
    scope: Option<Span>,
) -> Result<Pursuit<'a>, StaleRef> {
    let mut anchors = Vec::new();
    for id in target.mentioned_refs() {
        match refs.lookup(page, id) {
            Ok(node) => anchors.push((id, node)),
            // It is a word of the label, then.
            Err(StaleRef::Unknown(_)) => {}
            Err(stale) => return Err(stale),
        }
    }
    Ok(Pursuit::new(page, target, purpose, scope, anchors))
}

/// The element that `target` means to the built-in stages alone.
pub fn element<'a>(
    page: &'a Page,
    refs: &mut Refs,
    target: &Target,
    purpose: Purpose,
    scope: Option<Span>,
) -> Result<Resolved<'a>, ResolveError> {
    if let Some(id) = reference(page, refs, target) {
        return Ok(Resolved { node: refs.lookup(page, id)?, stage: Builtin::Id.as_str().into(), confidence: 1.0 });
    }
    let mut pursuit = pursue(page, refs, target, purpose, scope)?;
    let finding = pursuit.run(Builtin::Fuzzy);
    pursuit.conclude(finding, target, refs)
}

/// Every element of the best rank that `target` names exactly, qualifiers applied; hidden ones only if none is shown.
/// Nothing here is partial or fuzzy, so it suits conditions. A ref gives nothing: look it up in [`Refs`].
pub fn exact<'a>(page: &'a Page, target: &Target, purpose: Purpose) -> Vec<Node<'a>> {
    let found = Pursuit::new(page, target, purpose, None, Vec::new()).candidates(Builtin::Exact);
    found.into_iter().flat_map(|found| found.hits).map(|hit| hit.element()).collect()
}
