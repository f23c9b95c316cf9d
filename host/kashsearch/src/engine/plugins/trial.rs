//! Runs one plugin on one page for its author, and shows all that a reply would leave out.

use std::sync::Arc;

use kashsearch_language::action::Purpose;
use kashsearch_language::target::Target;
use kashsearch_page::Page;
use kashsearch_page::evaluator::BoxFuture;
use kashsearch_page::refs::Label;
use kashsearch_read::extract;
use kashsearch_resolve::{self as resolve, Candidate, Dropped, Placement, Resolver, Stage, StageError, Trace};
use kashsearch_runtime::{CallError, Plugin, Report};
use kashsearch_text::list;

use crate::engine::Engine;
use crate::engine::session::Session;
use crate::{Answer, Error, Outcome, Result};

/// How many of a stage's candidates are shown.
const MAX_CANDIDATES: usize = 10;

/// What a plugin is tried with.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub(crate) enum Trial {
    /// Its extractor, with these words as `what`.
    Extract(String),
    /// Its stage, with this target of a click. Nothing is clicked.
    Resolve(String),
}

impl Engine {
    /// Runs `plugin` on the open page, and answers with its data or every stage's candidates, then its log.
    pub(crate) async fn try_plugin(&self, plugin: &Plugin, trial: &Trial) -> Result<Outcome> {
        let mut session = self.session.lock().await;
        session.extensions.refresh().await;
        let page = session.look().await?;
        let (log, result) = match trial {
            Trial::Extract(what) => {
                let evaluator = session.evaluator(&page);
                let report = plugin.extract(&extract::Request::new(&page, &evaluator, what, None)).await;
                (report.log, report.outcome.map(|data| format!("{data:#}")))
            }
            Trial::Resolve(target) => session.trace(plugin, &page, &Target::new(target)).await,
        };
        let log = String::from_iter(log.lines().map(|line| format!("\nlog: {line}")));
        match result {
            Ok(text) => Ok(Outcome { answer: Some(Answer::Value(text + &log)), ..Outcome::default() }),
            Err(cause) => Err(Error::Plugin { name: plugin.manifest().name().to_owned(), cause, log }),
        }
    }
}

impl Session {
    /// The plugin's log, and a line for each stage with one for their verdict.
    async fn trace(
        &mut self,
        plugin: &Plugin,
        page: &Arc<Page>,
        target: &Target,
    ) -> (String, Result<String, CallError>) {
        let evaluator = self.evaluator(page);
        let request = resolve::Request::new(page, &evaluator, target, Purpose::Click);
        let Report { outcome, log, .. } = plugin.resolve(&request).await;
        let candidates = match outcome {
            Ok(candidates) => candidates,
            Err(error) => return (log, Err(error)),
        };
        let name = plugin.manifest().name();
        let answered =
            plugin.manifest().placement().map(|placement| Answered { name: name.into(), placement, candidates });
        let others = self.extensions.stages().filter(|stage| stage.name() != name);
        let resolver = Resolver::new(answered.map(|it| Arc::new(it) as _).into_iter().chain(others));

        let mut lines = Vec::new();
        for Trace { stage, candidates: found } in resolver.trace(&request).await {
            let show = |(it, dropped): &(Candidate, Option<Dropped>)| {
                let why = dropped.map(|reason| format!(" (dropped: {reason})")).unwrap_or_default();
                format!("{} {:.2}{why}", Label::of(page.node(it.node), &mut self.refs), it.confidence)
            };
            lines.push(match found {
                Ok(found) if found.is_empty() => format!("{stage}: none"),
                Ok(found) => format!("{stage}: {}", list(found.iter().map(show), MAX_CANDIDATES, "candidate")),
                Err(error) => format!("{stage}: failed: {error}"),
            });
        }
        lines.push(match resolver.resolve(&request, &mut self.refs).await.outcome {
            Ok(found) => format!("chosen by {}: {}", found.stage, Label::of(found.node, &mut self.refs)),
            Err(refusal) => format!("refused: {refusal}"),
        });
        (log, Ok(lines.join("\n")))
    }
}

/// A stage that has already run, so that its log holds one call.
struct Answered {
    name: String,
    placement: Placement,
    candidates: Vec<Candidate>,
}

impl Stage for Answered {
    fn name(&self) -> &str {
        &self.name
    }

    fn placement(&self) -> Placement {
        self.placement
    }

    fn candidates<'a>(&'a self, _: &'a resolve::Request<'a>) -> BoxFuture<'a, Result<Vec<Candidate>, StageError>> {
        Box::pin(async { Ok(self.candidates.clone()) })
    }
}
