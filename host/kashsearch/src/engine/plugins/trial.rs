//! Runs one plugin on one page for its author, and shows all that a reply would leave out.

use std::path::Path;
use std::sync::Arc;

use kashsearch_language::action::Purpose;
use kashsearch_language::target::Target;
use kashsearch_page::evaluator::BoxFuture;
use kashsearch_page::refs::Label;
use kashsearch_page::{NodeId, Page};
use kashsearch_read::extract;
use kashsearch_report::notice::Notice;
use kashsearch_report::traffic::Rules;
use kashsearch_resolve::{self as resolve, Candidate, Dropped, Placement, Resolver, Stage, StageError, Trace};
use kashsearch_runtime::{CallError, Plugin, Report, Sandbox};
use kashsearch_text::list;
use serde_json::{Value, json};

use crate::engine::Engine;
use crate::engine::recovery::Unfinished;
use crate::engine::session::Session;
use crate::folders::Folders;
use crate::{Answer, Config, Error, Outcome, Result, address};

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
    /// One of its actions, with `name=text` pairs.
    Act { name: String, values: Vec<String> },
}

impl Engine {
    /// An engine with the browser of `config` that reaches no server, and runs no script of a page that is mocked.
    pub(crate) fn offline(config: &Config) -> Self {
        let (chrome, home, viewport) = (config.chrome.clone(), config.home.clone(), config.viewport);
        let allow_origins = vec!["offline.invalid".into()];
        Self::new(Config { chrome, home, viewport, allow_origins, deny_inject: true, ..Config::default() })
    }

    pub(crate) async fn sandbox(&self) -> Sandbox {
        self.session.lock().await.extensions.sandbox()
    }

    /// Runs `plugin` on the open page, and answers with its result or every stage's candidates, then its log.
    pub(crate) async fn try_plugin(&self, directory: &Path, plugin: Plugin, trial: Trial) -> Result<Outcome> {
        let mut session = self.session.lock().await;
        (session.folders, session.progress) = (Folders::new(&session.config, directory), self.progress.clone());
        let unfinished = if matches!(trial, Trial::Act { .. }) { Unfinished::Action } else { Unfinished::Reading };
        session.guard(unfinished, |session| Box::pin(async move { session.try_plugin(&plugin, &trial).await })).await
    }

    /// What `plugin` gives for the page `html` at `url`, in a form that is the same every time. It is null if the
    /// plugin would not be consulted there.
    pub(crate) async fn test_plugin(&self, plugin: &Plugin, url: &str, html: String, trial: Trial) -> Result<Value> {
        let mut session = self.session.lock().await;
        let page = session.open_saved(url, html).await?;
        let evaluator = session.evaluator(&page);
        let label = |node| Label::with_ref(page.node(node), None).to_string();
        let (log, result) = match &trial {
            _ if !plugin.manifest().is_for(page.url()) => return Ok(Value::Null),
            Trial::Resolve(target) => {
                let target = Target::new(target);
                let report = plugin.resolve(&resolve::Request::new(&page, &evaluator, &target, Purpose::Click)).await;
                let show = |it: Candidate| json!(format!("{} {:.2}", label(it.node), it.confidence));
                (report.log, report.outcome.map(|found| found.into_iter().map(show).collect()))
            }
            Trial::Act { .. } => return Err(Error::Arguments("an action needs its site, not a saved page".into())),
            Trial::Extract(what) => {
                let report = plugin.extract(&extract::Request::new(&page, &evaluator, what, None)).await;
                (report.log, report.outcome)
            }
        };
        let mut result = result.map_err(|cause| failure(plugin, cause, &log))?;
        // A node's number says nothing to a reader, and changes with the host's model.
        let records = if let Value::Array(records) = &mut result { records } else { std::slice::from_mut(&mut result) };
        for node in records.iter_mut().filter_map(|record| record.get_mut(extract::NODE_FIELD)) {
            *node = node.as_u64().map(|id| label(NodeId(id as u32))).into();
        }
        Ok(result)
    }
}

fn failure(plugin: &Plugin, cause: CallError, log: &str) -> Error {
    Error::Plugin { name: plugin.manifest().name().to_owned(), cause, log: log_lines(log) }
}

fn log_lines(log: &str) -> String {
    log.lines().map(|line| format!("\nlog: {line}")).collect()
}

impl Session {
    async fn try_plugin(&mut self, plugin: &Plugin, trial: &Trial) -> Result<Outcome> {
        self.extensions.refresh().await;
        self.attach().await?;
        let (page, (log, result)) = match trial {
            Trial::Act { name, values } => return self.run_plugin(plugin, name, values, None, true).await,
            Trial::Extract(what) => {
                let page = self.look().await?;
                let (evaluator, scope) = (self.evaluator(&page), self.scope_in(&page));
                let report = plugin.extract(&extract::Request::new(&page, &evaluator, what, scope)).await;
                (page, (report.log, report.outcome.map(|data| format!("{data:#}"))))
            }
            Trial::Resolve(target) => {
                let page = self.look().await?;
                let traced = self.trace(plugin, &page, &Target::new(target)).await;
                (page, traced)
            }
        };
        let text = result.map_err(|cause| failure(plugin, cause, &log))? + &log_lines(&log);
        let elsewhere = "this page is outside its sites, so once installed it is not consulted here";
        let notices = Vec::from_iter((!plugin.manifest().is_for(page.url())).then(|| Notice::Note(elsewhere.into())));
        Ok(Outcome { notices, ..Answer::Value(text).into() })
    }

    /// Shows `html` as the page at `address`, in a tab of its own.
    async fn open_saved(&mut self, address: &str, html: String) -> Result<Arc<Page>> {
        let url = address::parse(address, None)?;
        let context = self.start().await?;
        let serving = Rules::serving(url[..url::Position::AfterQuery].parse()?, html);
        context.change_rules(|rules| *rules = serving).await;
        // In the same tab, an address that differs only in its fragment would keep the last page.
        context.close_tab(&*context.current().await?).await?;
        let tab = context.current().await?;
        tab.go_to(&url).await?;
        self.settle(&tab).await?;
        self.look().await
    }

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
