//! The five built-in stages, one file each.

mod exact;
mod fuzzy;
pub(crate) mod id;
mod semantic;
mod spatial;

use kashsearch_language::target::Selector;
use kashsearch_page::evaluator::BoxFuture;

pub(crate) use self::fuzzy::misspelt;
pub(crate) use self::semantic::equivalent;
use crate::search::{Found, Search};
use crate::stage::{Builtin, Candidate, Placement, Request, Stage, StageError};
use crate::tier::Class;

impl Builtin {
    /// What it finds: the best class that any parse reaches, by the most literal such parse.
    pub(crate) fn find<'a>(self, search: &mut Search<'a>, selectors: &[Selector]) -> Option<Found<'a>> {
        let mut best: Option<Found<'a>> = None;
        for selector in selectors {
            let found = match self {
                // A ref is no parse of a target, and is looked up before any stage runs.
                Self::Id => None,
                Self::Exact => exact::find(search, selector),
                Self::Semantic => semantic::find(search, selector, selectors),
                Self::Spatial => spatial::find(search, selector),
                Self::Fuzzy => fuzzy::find(search, selector),
            };
            best = best.into_iter().chain(found).min_by_key(|found| found.tier.class);
            if best.as_ref().is_some_and(|best| best.tier.class == Class::Ideal) {
                break;
            }
        }
        best
    }
}

impl Stage for Builtin {
    fn name(&self) -> &str {
        self.as_str()
    }

    fn placement(&self) -> Placement {
        Placement::After(*self)
    }

    fn candidates<'a>(&'a self, request: &'a Request<'a>) -> BoxFuture<'a, Result<Vec<Candidate>, StageError>> {
        let mut search = Search::new(request.page, request.purpose, request.focus.scope);
        let matches = self.find(&mut search, &request.target.selectors()).into_iter().flat_map(|found| found.matches);
        let candidates = matches.map(|it| Candidate { node: it.element().id(), confidence: it.confidence }).collect();
        Box::pin(std::future::ready(Ok(candidates)))
    }
}
