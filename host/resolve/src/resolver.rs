//! The built-in stages with those of plugins among them.

use std::fmt;
use std::sync::Arc;

use kashsearch_language::action::Purpose;
use kashsearch_language::target::Target;
use kashsearch_page::evaluator::Evaluator;
use kashsearch_page::refs::Refs;
use kashsearch_page::{NodeId, Page};

use crate::error::ResolveError;
use crate::pipeline::{Dropped, MIN_CONFIDENCE, Pipeline, Resolved, checked, element};
use crate::search::Search;
use crate::stage::{Builtin, Candidate, Placement, Request, Stage, StageError};
use crate::suggest;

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

/// What one stage proposes, each candidate with the reason why it would be dropped.
#[derive(Debug)]
pub struct Trace {
    /// The stage's name.
    pub stage: String,
    /// Its candidates, or why it gave none.
    pub candidates: Result<Vec<(Candidate, Option<Dropped>)>, StageError>,
}

/// What the stages of plugins propose for the targets of a condition or a question.
#[derive(Debug, Default)]
pub struct Proposals {
    /// Each stage's sure candidates for each target.
    pub(crate) sure: Vec<(Target, Placement, Vec<NodeId>)>,
    /// The stages that failed.
    pub skipped: Vec<Skipped>,
}

/// The built-in stages, and others among them.
#[derive(Clone, Default)]
pub struct Resolver {
    extra: Vec<Arc<dyn Stage>>,
}

/// The built-in stages share one search, so that the page's labels are read once.
enum Turn<'a> {
    Builtin(Builtin),
    Extra(&'a dyn Stage),
}

impl Resolver {
    /// The built-in stages with `extra` ones. Those of one placement run in the order given.
    pub fn new(extra: impl IntoIterator<Item = Arc<dyn Stage>>) -> Self {
        Self { extra: extra.into_iter().collect() }
    }

    /// Runs the stages in order until one has a sure candidate.
    pub async fn resolve<'a>(&self, request: &Request<'a>, refs: &mut Refs) -> Resolution<'a> {
        let mut skipped = Vec::new();
        let outcome = match self.run(request, refs, &mut skipped).await {
            Err(error) if error.is_absent() && request.purpose == Purpose::Region => {
                Err(suggest::regions(request.page, request.target))
            }
            outcome => outcome,
        };
        Resolution { outcome, skipped }
    }

    async fn run<'a>(
        &self,
        request: &Request<'a>,
        refs: &mut Refs,
        skipped: &mut Vec<Skipped>,
    ) -> Result<Resolved<'a>, ResolveError> {
        let &Request { page, target, purpose, focus, .. } = request;
        if target.as_ref().is_some() || target.as_shown().is_some() || target.as_css().is_some() {
            return element(page, refs, target, purpose, focus);
        }
        let mut search = Search::new(page, purpose, focus.scope);
        search.bind(target, refs)?;
        let mut pipeline = Pipeline::new(&mut search, target);
        for turn in self.turns() {
            match turn {
                _ if pipeline.is_decided() => break,
                Turn::Builtin(stage) => pipeline.run_builtin(stage),
                Turn::Extra(stage) => {
                    let verdicts = stage.candidates(request).await.and_then(|it| pipeline.run_extra(stage.name(), &it));
                    skipped.extend(verdicts.err().map(|error| Skipped { stage: stage.name().into(), error }));
                }
            }
        }
        pipeline.finish(refs, focus)
    }

    /// Asks the extra stages about `targets` ahead of time, so that a [`crate::Finder`] has nothing to wait for.
    pub async fn propose(&self, page: &Arc<Page>, evaluator: &Arc<dyn Evaluator>, targets: &[&Target]) -> Proposals {
        let mut proposals = Proposals::default();
        for (index, target) in targets.iter().enumerate() {
            if target.as_ref().is_some() || target.as_css().is_some() || targets[..index].contains(target) {
                continue;
            }
            let request = Request::new(page, evaluator, target, Purpose::Read);
            for stage in &self.extra {
                match stage.candidates(&request).await.and_then(|candidates| checked(page, &candidates)) {
                    Ok(matches) => {
                        let sure =
                            matches.iter().filter(|it| it.confidence >= MIN_CONFIDENCE).map(|it| it.element().id());
                        proposals.sure.push(((*target).clone(), stage.placement(), sure.collect()));
                    }
                    Err(error) => proposals.skipped.push(Skipped { stage: stage.name().into(), error }),
                }
            }
        }
        proposals
    }

    /// Runs every stage, also those after the one that would decide.
    pub async fn trace(&self, request: &Request<'_>) -> Vec<Trace> {
        let mut search = Search::new(request.page, request.purpose, request.focus.scope);
        let (mut pipeline, mut traces) = (Pipeline::new(&mut search, request.target), Vec::new());
        for turn in self.turns() {
            let stage: &dyn Stage = match &turn {
                Turn::Builtin(stage) => stage,
                Turn::Extra(stage) => *stage,
            };
            let candidates = stage.candidates(request).await.and_then(|candidates| {
                let is_extra = matches!(turn, Turn::Extra(_));
                let verdicts = if is_extra {
                    pipeline.run_extra(stage.name(), &candidates)?
                } else {
                    vec![None; candidates.len()]
                };
                Ok(candidates.into_iter().zip(verdicts).collect())
            });
            traces.push(Trace { stage: stage.name().into(), candidates });
        }
        traces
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
