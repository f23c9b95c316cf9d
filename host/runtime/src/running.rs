//! Offers a plugin as an extractor and as a stage: where to consult it, how long to wait for it, and how its failures read.

use std::sync::Arc;
use std::time::{Duration, Instant};

use kashsearch_page::evaluator::BoxFuture;
use kashsearch_read::extract::{self, ExtractError, Extractor, Origin};
use kashsearch_resolve::{self as resolve, Builtin, Candidate, Placement, Stage, StageError};
use kashsearch_text::clip;
use kashsearch_text::escape::escape;
use serde_json::Value;

use crate::error::CallError;
use crate::manifest::Kind;
use crate::plugin::Plugin;
use crate::sandbox::Report;

/// How long a call waits for an extractor's compilation.
const PATIENCE: Duration = Duration::from_secs(25);
/// How long after its compilation began a stage is still waited for. Stages that came together so share one deadline.
const STAGE_PATIENCE: Duration = Duration::from_secs(6);
/// A stage over this size takes seconds to compile. Every action would wait for it, so none does.
const LARGE_STAGE: usize = 1 << 20;
/// The same for a large stage: enough for its code to come from the cache.
const CACHE_TIME: Duration = Duration::from_secs(1);
/// How many of a log's last lines a failure quotes.
const LOG_LINES: usize = 5;

/// The newest version of a plugin that is not known to be broken.
#[derive(Clone)]
pub(crate) struct Running {
    pub plugin: Arc<Plugin>,
    /// The last version that worked, while the newest has yet to prove itself.
    pub previous: Option<Arc<Plugin>>,
    pub origin: Origin,
}

impl Running {
    /// The version that is to answer as `kind`.
    pub async fn ready(&self, kind: Kind) -> Result<&Arc<Plugin>, CallError> {
        let deadline = match kind {
            Kind::Extractor | Kind::Action => Instant::now() + PATIENCE,
            Kind::Stage if self.plugin.size() > LARGE_STAGE => self.plugin.start_compiling() + CACHE_TIME,
            Kind::Stage => self.plugin.start_compiling() + STAGE_PATIENCE,
        };
        let previous = self.previous.as_ref().filter(|previous| previous.manifest().is(kind));
        match tokio::time::timeout_at(deadline.into(), self.plugin.compile()).await {
            Ok(Ok(())) => Ok(&self.plugin),
            Ok(Err(broken)) => previous.ok_or(broken.into()),
            Err(_) => previous.filter(|it| kind == Kind::Stage && it.verdict().is_some()).ok_or(CallError::Compiling),
        }
    }
}

impl Extractor for Running {
    fn name(&self) -> &str {
        self.plugin.manifest().name()
    }

    fn description(&self) -> &str {
        self.plugin.manifest().description()
    }

    fn keywords(&self) -> &[String] {
        self.plugin.manifest().keywords().unwrap_or_default()
    }

    fn origin(&self) -> Origin {
        self.origin
    }

    fn extract<'a>(&'a self, request: &'a extract::Request<'a>) -> BoxFuture<'a, Result<Value, ExtractError>> {
        Box::pin(async {
            if !self.plugin.manifest().is_for(request.page.url()) {
                return Ok(Value::Null);
            }
            let report = match self.ready(Kind::Extractor).await {
                Ok(plugin) => plugin.extract(request).await,
                Err(error) => Report::failed(error),
            };
            report.into_result().map_err(|failure| ExtractError::failed(Extractor::name(self), failure))
        })
    }
}

impl Stage for Running {
    fn name(&self) -> &str {
        self.plugin.manifest().name()
    }

    fn placement(&self) -> Placement {
        self.plugin.manifest().placement().unwrap_or(Placement::After(Builtin::Fuzzy))
    }

    fn candidates<'a>(
        &'a self,
        request: &'a resolve::Request<'a>,
    ) -> BoxFuture<'a, Result<Vec<Candidate>, StageError>> {
        Box::pin(async {
            if !self.plugin.manifest().is_for(request.page().url()) {
                return Ok(Vec::new());
            }
            let report = match self.ready(Kind::Stage).await {
                Ok(plugin) => plugin.resolve(request).await,
                Err(error) => Report::failed(error),
            };
            report.into_result().map_err(|failure| StageError::Failed(failure.to_string()))
        })
    }
}

/// A failed call on one line.
#[derive(Debug, thiserror::Error)]
#[error("{}{log}", plain(&.error.to_string(), 600))]
pub struct Failure {
    error: CallError,
    log: String,
}

impl<T> Report<T> {
    /// The answer, or the failure with the end of the log.
    pub fn into_result(self) -> Result<T, Failure> {
        self.outcome.map_err(|error| {
            let lines = self.log.lines().rev().map(|line| plain(line, 160)).filter(|line| !line.is_empty());
            let mut lines = Vec::from_iter(lines.take(LOG_LINES));
            lines.reverse();
            let log = if lines.is_empty() { String::new() } else { format!("; its log ends: {}", lines.join(" | ")) };
            Failure { error, log }
        })
    }
}

/// What a plugin writes may come from the page, so it must pass neither for notation nor for a line of a reply.
fn plain(text: &str, limit: usize) -> String {
    escape(&clip(text, limit))
}
