//! The tools as a script or a plugin's action calls them.
//!
//! Invariant: every call is a [`Command`] that takes the path of any other, so the settings, redaction and recording
//! hold for it with no code here.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use kashsearch_browser::{Confinement, Forbidden};
use kashsearch_page::Page;
use kashsearch_page::evaluator::BoxFuture;
use kashsearch_page::site::Site;
use kashsearch_read::query;
use kashsearch_report::notice::Notice;
use kashsearch_runtime::{Access, Fault, Report, Request, Response, Tools};
use kashsearch_text::escape::{escape, quote};
use kashsearch_text::values::Values;
use kashsearch_text::{clip, count, squash};
use serde_json::{Map, Value};

use crate::engine::admission::admit;
use crate::engine::session::Session;
use crate::run::summary;
use crate::{ActError, Answer, Command, Done, Error, Outcome, Result, RunFailure};

/// The tools that a guest has. `view` is `scope` without its lasting effect.
const TOOLS: [&str; 9] = ["navigate", "act", "query", "assert", "watch", "extract", "find", "view", "back"];
const VIEW: &str = "view";

/// One run of a script or an action. However it ends, dropping this leaves the session as the caller knows it.
pub(super) struct Guest<'s> {
    pub(super) session: &'s mut Session,
    /// What `{{name}}` stands for in every call.
    values: Values,
    /// The page as the caller was last told of it. What the guest is told of it is no news to the caller.
    sent: Option<Arc<Page>>,
    /// The address of the page at the start.
    first_url: Option<String>,
    ran: Vec<String>,
    notices: Vec<Notice>,
    /// The lines of the replies that it got, which are already fit to show if it returns them.
    replied: HashSet<String>,
    /// The message of the last call that failed, which is as fit to show if the guest ends with it.
    last_fault: String,
    confinement: Option<Confinement>,
    /// The tab that was opened only to send requests from.
    pub(super) request_tab: Option<u32>,
}

impl Tools for Guest<'_> {
    fn call(&mut self, tool: String, arguments: String) -> BoxFuture<'_, Result<Value, Fault>> {
        Box::pin(async move {
            let command = self.command(&tool, &arguments).map_err(|error| self.fault(error))?;
            let step = describe(&tool, &command);
            self.begin_step(&step);
            let result = self.run(tool == VIEW, command.clone()).await;
            let outcome = self.note(step, result).await.map_err(|error| self.fault(error));
            let outcome = outcome.inspect_err(|fault| self.last_fault.clone_from(&fault.message))?;
            let mut answer = self.answer(&command, outcome)?;
            self.session.secrets.scrub_json(&mut answer);
            Ok(answer)
        })
    }

    fn request(&mut self, request: Request) -> BoxFuture<'_, Result<Response, Fault>> {
        Box::pin(async move {
            let step = escape(&clip(&format!("{} {}", request.method.to_uppercase(), request.url), 80));
            self.begin_step(&step);
            let response = self.send(request).await?;
            self.ran.push(format!("{step} ({})", response.status));
            Ok(response)
        })
    }
}

impl<'s> Guest<'s> {
    pub(super) async fn new(session: &'s mut Session, values: Values) -> Self {
        let (sent, first_url) = (session.sent.clone(), session.open_url().await);
        let (ran, notices, replied, last_fault, confinement, request_tab) = Default::default();
        let mut guest =
            Self { session, values, sent, first_url, ran, notices, replied, last_fault, confinement, request_tab };
        // What has happened so far is for the caller, and may tell of sites that the guest must not see.
        guest.gather_notices().await;
        guest
    }

    /// Holds it to `sites` and `access` from now on.
    pub(super) async fn confine(&mut self, sites: &[Site], access: Access) -> Result<()> {
        let context = self.session.start().await?;
        self.confinement = Some(context.confine(sites.to_vec(), access == Access::Write).await?);
        Ok(())
    }

    /// The reply on the run of `what`, which has ended with `report`.
    pub(super) async fn finish(
        mut self,
        what: &str,
        report: Report<Value>,
        file: Option<&Path>,
        shows_log: bool,
    ) -> Result<Outcome> {
        // A step that the time limit cut off may have left a button down.
        self.session.open_tabs().iter().for_each(|tab| tab.abandon_action());
        self.close_request_tab().await;
        self.confinement = None;
        let mut so_far = self.gather_notices().await;
        let log = if shows_log && report.outcome.is_ok() { super::logged(&report.log) } else { Vec::new() };
        let moved = self.session.open_url().await.filter(|url| Some(url) != self.first_url.as_ref());
        let moved = moved.map(|url| Notice::Note(format!("the page is now {}", escape(&clip(&url, 200)))));
        let mut notices = [log, std::mem::take(&mut self.notices), so_far.notices].concat();
        notices.extend(moved);
        notices.iter_mut().for_each(|notice| notice.scrub(&self.session.secrets));
        so_far.notices = Notice::condense(notices);

        let unescaped = |cause: String| cause.replacen(&escape(&squash(&self.last_fault)), &self.last_fault, 1);
        let returned = report.into_result().map_err(|failure| unescaped(failure.to_string()));
        match returned.and_then(|value| {
            self.session.returned(what, value, file, &self.replied).map_err(|error| error.to_string())
        }) {
            Ok(mut returned) => {
                returned.steps = self.ran.len();
                Ok(Outcome { answer: Some(Answer::Returned(returned)), ..so_far })
            }
            Err(cause) => {
                let redact = |text: &String| self.session.secrets.redact(text).into_owned();
                let (cause, ran) = (redact(&cause), self.ran.iter().map(redact).collect());
                Err(Error::Run(Box::new(RunFailure { what: what.into(), cause, ran, so_far })))
            }
        }
    }

    /// `error` as a guest gets it.
    pub(super) fn fault(&self, error: impl Into<Error>) -> Fault {
        let error = error.into();
        Fault::new(error.kind(), self.session.secrets.redact(&error.to_string()))
    }

    fn command(&self, tool: &str, arguments: &str) -> Result<Command> {
        if !TOOLS.contains(&tool) {
            let tools = TOOLS.join(", ");
            return Err(Forbidden::Denied(format!("call {}; it has {tools}", quote(tool, 40))).into());
        }
        let mut arguments: Map<String, Value> = serde_json::from_str(arguments)
            .map_err(|_| Error::Arguments(format!("the arguments of {tool} must be a JSON object")))?;
        if tool == VIEW && arguments.get("region").is_none_or(Value::is_null) {
            arguments.insert("region".into(), "page".into());
        }
        let mut command = Command::from_call(if tool == VIEW { "scope" } else { tool }, arguments)?;
        if let Command::Act { values, .. } = &mut command {
            values.splice(..0, self.values.iter().map(|(name, value)| format!("{name}={value}")));
        }
        admit(&command, &self.session.config)?;
        if self.confinement.is_some() {
            super::confinement::admit_command(&command)?;
        }
        Ok(command)
    }

    async fn run(&mut self, is_view: bool, command: Command) -> Result<Outcome> {
        // The tools work in that tab from here on, so it stays.
        self.notices.extend(self.request_tab.take().map(Notice::TabOpened));
        // A program remembers no earlier view.
        self.session.familiar = Default::default();
        let mut values = self.values.clone();
        self.session.secrets.add_to(&mut values);
        if !is_view {
            return Box::pin(self.session.run_and_record(command, values)).await;
        }
        let scope = self.session.scope.take();
        let viewed = Box::pin(self.session.run(command, &values)).await;
        self.session.scope = scope;
        viewed
    }

    fn begin_step(&mut self, step: &str) {
        let done = self.ran.len();
        self.session.report_progress(done, None, format!("{} done, now {step}", count(done, "step")));
        if done > 0 {
            self.session.reached =
                Some(self.session.secrets.redact(&format!("{}; then {step}", summary(&self.ran))).into());
        }
    }

    /// Keeps what the caller is to hear of a `step`. A step that left its sites, or did not take, has failed.
    async fn note(&mut self, step: String, mut result: Result<Outcome>) -> Result<Outcome> {
        let mut told = match &mut result {
            Ok(outcome) => outcome.clone(),
            Err(Error::Step(failure)) => std::mem::take(&mut failure.so_far),
            Err(_) => Outcome::default(),
        };
        let stopped = self.session.check_confinement().await;
        // A pop-up that was stopped is closed again, and it was only that which could not be read.
        told.notices.retain(|notice| stopped.is_ok() || !matches!(notice, Notice::TabOpened(_) | Notice::Note(_)));
        self.keep(&told.notices);
        if !told.done.is_empty() {
            self.ran.push(Vec::from_iter(told.done.iter().map(Done::to_string)).join(", "));
        } else if result.is_ok() && stopped.is_ok() {
            self.ran.push(step);
        }
        stopped?;
        // As in a batch, no later step should build on these.
        let url = self.session.latest.as_ref().map_or("", |page| page.url());
        let harm = told.notices.iter().filter(|_| !told.done.is_empty()).find_map(|notice| match notice {
            Notice::Invalid { .. } => Some(ActError::FormRefused),
            notice => notice.is_failed_write_to(url).then_some(ActError::WriteFailed),
        });
        result.and_then(|outcome| harm.map_or(Ok(outcome), |harm| Err(harm.into())))
    }

    /// What a guest gets of the `outcome` of `command`.
    fn answer(&mut self, command: &Command, outcome: Outcome) -> Result<Value, Fault> {
        match (command, &outcome.answer) {
            (Command::Assert { .. }, Some(Answer::Verdict(verdict))) => Ok(verdict.holds.into()),
            (Command::Query { question }, Some(Answer::Text(text))) if query::is_no_answer(text) => {
                Err(Fault::new("no_answer", format!("{}: {}", quote(question, 60), squash(text))))
            }
            (Command::Query { .. }, Some(answer)) => Ok(answer.to_string().into()),
            (Command::Extract(extraction), _) => {
                if let Some(Notice::Incomplete(reason)) =
                    outcome.notices.iter().find(|it| matches!(it, Notice::Incomplete(_)))
                {
                    return Err(Fault::new("incomplete", reason));
                }
                let skip = extraction.skip.unwrap_or(0);
                let wanted = skip..skip.saturating_add(extraction.limit.unwrap_or(usize::MAX));
                Ok(self.session.collected.as_ref().map(|collected| collected.data().value(wanted)).unwrap_or_default())
            }
            _ => {
                let reply = outcome.to_string();
                self.replied.extend(reply.lines().map(String::from));
                Ok(reply.into())
            }
        }
    }

    /// Keeps the notices that are pending, and gives the scope and any dialog that is open.
    async fn gather_notices(&mut self) -> Outcome {
        let mut outcome = Outcome::default();
        if self.session.open_tabs().is_empty() || self.session.add_notices(&mut outcome).await.is_err() {
            outcome.notices = self.session.extensions.take_news().await;
        }
        self.keep(&outcome.notices);
        outcome.notices.retain(|notice| matches!(notice, Notice::Dialog(_)));
        outcome
    }

    /// Keeps those `notices` that tell of what happened, rather than of how things stand.
    fn keep(&mut self, notices: &[Notice]) {
        let has_happened = |notice: &&Notice| !matches!(notice, Notice::Dialog(_) | Notice::Actions(_));
        self.notices.extend(notices.iter().filter(has_happened).cloned());
    }
}

impl Drop for Guest<'_> {
    fn drop(&mut self) {
        (self.session.sent, self.session.familiar) = (self.sent.take(), Default::default());
        // Only a run that was cancelled has either left.
        self.notices.extend(self.request_tab.map(Notice::TabOpened));
        self.session.notices.append(&mut self.notices);
    }
}

/// A call in a few words. An intent may hold what is to be typed, so it is told by what it did.
fn describe(tool: &str, command: &Command) -> String {
    let words = match command {
        Command::Navigate { url: words }
        | Command::Query { question: words }
        | Command::Assert { condition: words, .. }
        | Command::Watch { condition: words, .. }
        | Command::Find { keyword: words, .. } => words,
        Command::Extract(extraction) => &extraction.what,
        _ => return tool.into(),
    };
    format!("{tool} {}", escape(&clip(words, 60)))
}
