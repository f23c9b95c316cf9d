//! The `run` tool: a script, an action, or the list of actions.

mod catalogue;
mod confinement;
mod guest;
mod request;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use kashsearch_browser::{Error as BrowserError, PageTool};
use kashsearch_read::extract::Data;
use kashsearch_report::data::BUDGET;
use kashsearch_report::diff::Churn;
use kashsearch_report::notice::Notice;
use kashsearch_runtime::{Action, CallError, Plugin, Report, limits, run_script};
use kashsearch_text::escape::{defang, escape, guard_line};
use kashsearch_text::values::Values;
use kashsearch_text::{clip, tokens};
use serde_json::{Map, Value};

pub(super) use self::catalogue::RecordedActions;
use self::catalogue::Source;
use self::guest::Guest;
use super::observe::Show;
use super::session::Session;
use crate::{Answer, Error, Outcome, Result, Returned, RunFailure};

/// How many of the last lines that a script logged its reply shows.
const MAX_LOG_LINES: usize = 20;

/// The arguments of `run`.
pub(super) struct Job {
    pub script: Option<String>,
    pub action: Option<String>,
    pub values: Vec<String>,
    pub save: Option<PathBuf>,
}

impl Session {
    pub(super) async fn run_job(&mut self, Job { script, action, values, save }: Job) -> Result<Outcome> {
        // Some clients fill every argument in.
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let save = save.filter(|path| !path.as_os_str().is_empty());
        let file = save.map(|path| self.folders.writable(path)).transpose()?;
        self.values(&values)?;
        match (given(script), given(action)) {
            (Some(script), None) => self.run_script(&script, &Values::parse(&values)?, file.as_deref()).await,
            (None, Some(name)) => self.run_action(name.trim(), &values, file.as_deref()).await,
            (None, None) if values.is_empty() && file.is_none() => self.describe_actions().await,
            _ => {
                Err(Error::Arguments("run takes either a script or an action; with no argument, it lists those".into()))
            }
        }
    }

    async fn run_script(&mut self, script: &str, values: &Values, file: Option<&Path>) -> Result<Outcome> {
        let sandbox = self.extensions.sandbox();
        let mut guest = Guest::new(self, values.clone()).await;
        let report = in_time(run_script(&sandbox, script, values, &mut guest)).await;
        guest.finish("script", report, file, true).await
    }

    async fn run_action(&mut self, name: &str, values: &[String], file: Option<&Path>) -> Result<Outcome> {
        let offer = self.find_action(name).await?;
        match &offer.source {
            Source::Plugin { plugin, action } => {
                let plugin = self.extensions.ready_to_act(plugin).await?;
                self.run_plugin(&plugin, action, values, file, false).await
            }
            Source::Page(tool) => self.run_page_tool(tool, offer.check(values)?, file).await,
            Source::Recording if file.is_some() => {
                Err(Error::Arguments(format!("{name} is a recording, which saves only what its own steps do")))
            }
            Source::Recording => self.replay(&offer.name, values).await,
        }
    }

    /// Runs the action of `plugin` that has this name. Its log is shown if it fails, or to its author.
    pub(super) async fn run_plugin(
        &mut self,
        plugin: &Plugin,
        name: &str,
        values: &[String],
        file: Option<&Path>,
        shows_log: bool,
    ) -> Result<Outcome> {
        let (offer, Action { name, access, .. }) = catalogue::action_of(plugin.manifest(), name)?;
        let values = offer.check(values)?;
        let mut placeholders = Values::default();
        for (name, value) in &values {
            placeholders.insert(name, &value.as_str().map_or_else(|| value.to_string(), String::from));
        }
        let mut guest = Guest::new(self, placeholders).await;
        guest.confine(plugin.manifest().sites(), *access).await?;
        let report = in_time(plugin.act(name, &values, &mut guest)).await;
        guest.finish(&offer.name, report, file, shows_log).await
    }

    async fn run_page_tool(
        &mut self,
        tool: &PageTool,
        input: Map<String, Value>,
        file: Option<&Path>,
    ) -> Result<Outcome> {
        let tab = self.tab().await?;
        self.omit("an action of the page's");
        let called = tab.call_page_tool(tool, input).await;
        self.settle(&tab).await?;
        let what = format!("page.{}", escape(&clip(&tool.name, 64)));
        let changes = Show::Changes(Churn::Ignore);
        let cause = |error| if let BrowserError::Script(thrown) = error { thrown } else { error.to_string() };
        match called.map_err(cause).and_then(without_envelope) {
            Ok(value) => {
                let mut returned = self.returned(&what, value, file, &HashSet::new())?;
                if tool.awaits_submit() {
                    returned.text = "the form is filled in; submit it with act".into();
                }
                self.report(Answer::Returned(returned).into(), changes).await
            }
            Err(cause) => {
                let so_far = self.report(Outcome::default(), changes).await.unwrap_or_default();
                let cause = escape(&clip(&self.secrets.redact(&cause), 300));
                Err(Error::Run(Box::new(RunFailure { what, cause, ran: Vec::new(), so_far })))
            }
        }
    }

    /// What `what` returned, as a reply shows it or as `file` now holds it. `ours` are lines of replies.
    fn returned(&self, what: &str, mut value: Value, file: Option<&Path>, ours: &HashSet<String>) -> Result<Returned> {
        self.secrets.scrub_json(&mut value);
        let Some(path) = file.filter(|_| !value.is_null()) else {
            let unsaved = if file.is_some() { ", so nothing was saved" } else { "" };
            let text = if value.is_null() { format!("{what} returned nothing{unsaved}") } else { shown(&value, ours) };
            return Ok(Returned { value, file: None, steps: 0, text });
        };
        let records = value.as_array().map(|records| kashsearch_text::count(records.len(), "record") + " ");
        let written = Data::new(what, value).file_at(path, None, 0..usize::MAX);
        let file = self.folders.write(path, written.content.as_bytes())?;
        let text = format!("saved {}to {}{}", records.unwrap_or_default(), file.display(), written.remark());
        Ok(Returned { value: Value::Null, file: Some(file), steps: 0, text })
    }
}

/// Ends a run that passes its limit.
async fn in_time(run: impl Future<Output = Report<Value>>) -> Report<Value> {
    let ended = tokio::time::timeout(limits::RUN_TIME, run).await;
    ended.unwrap_or_else(|_| Report::failed(CallError::TimedOut(limits::RUN_TIME)))
}

/// Text as it is and anything else as JSON, within a reply's budget. Text may be the page's, so only those of its lines
/// that are `ours` can pass for a reply's.
fn shown(value: &Value, ours: &HashSet<String>) -> String {
    let plain = value.as_str().filter(|text| !text.trim().is_empty());
    let text = plain.map_or_else(|| value.to_string(), String::from);
    // A long text takes long to count, and this much is far past the budget.
    let start = &text[..text.floor_char_boundary(BUDGET * 32)];
    let guard =
        |line: &str| if plain.is_none() || ours.contains(line) { line.into() } else { guard_line(defang(line)) };
    let guarded = Vec::from_iter(start.lines().map(guard)).join("\n");
    match tokens::truncate(&guarded, BUDGET) {
        whole if whole.len() == guarded.len() && start.len() == text.len() => guarded,
        part => format!("{part}…\nnote: the value is cut; return less, or give save a file for all of it"),
    }
}

/// The last lines of a log, as notices.
fn logged(log: &str) -> Vec<Notice> {
    let lines = Vec::from_iter(log.lines());
    let (earlier, last) = lines.split_at(lines.len().saturating_sub(MAX_LOG_LINES));
    let earlier = (!earlier.is_empty()).then(|| format!("log: {} earlier lines", earlier.len()));
    let last = last.iter().map(|line| format!("log: {}", defang(&kashsearch_text::squash(&clip(line, 300)))));
    earlier.into_iter().chain(last).map(Notice::Note).collect()
}

/// The output of a page's tool without the wrapping of an MCP result, which may say that it failed.
fn without_envelope(output: Value) -> Result<Value, String> {
    let texts = output["content"].as_array().and_then(|parts| parts.iter().map(|part| part["text"].as_str()).collect());
    match texts.map(|texts: Vec<_>| texts.join("\n")) {
        Some(text) if output["isError"] == true => Err(text),
        Some(text) => Ok(text.into()),
        None => Ok(output),
    }
}
