//! Keeps the page of `--report` up to date with every call of every agent.
//!
//! Invariant: the file is whole after each call, so it needs no orderly end. It never holds an intent as it was
//! written, since that may have a password that no field ever got.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use kashsearch_page::secrets::Secrets;
use kashsearch_report::notice::Notice;
use kashsearch_report::traffic::mask_credentials;
use kashsearch_text::{clip, pattern, squash};
use kashsearch_trace::html::Subject;
use kashsearch_trace::{Flow, Step, StepStatus};
use parking_lot::Mutex;
use regex::Regex;
use serde_json::json;

use super::session::Session;
use crate::report_file::ReportFile;
use crate::{Answer, Command, Done, Error, Outcome, Replay, Result};

/// How many steps of all agents keep their pictures, and how many of one agent are kept at all.
const MAX_PICTURED: usize = 300;
const MAX_STEPS: usize = 5000;
const MAX_TITLE: usize = 200;
/// The arguments that may hold any text that is typed or sent.
const UNSHOWN: [&str; 4] = ["intent", "script", "values", "body"];

static LOGIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^((?:\w+://)?[^/:@\s]*):[^/@]+@"));

/// The calls of all the agents of one server.
pub(super) struct SessionReport {
    file: ReportFile,
    agents: Mutex<Vec<Flow>>,
}

/// A call that is under way.
pub(super) struct Call {
    report: Arc<SessionReport>,
    agent: usize,
    began: Instant,
}

impl SessionReport {
    pub fn new(path: PathBuf) -> Self {
        Self { file: ReportFile::new(path), agents: Mutex::default() }
    }

    /// Writes the file, unless there has been no call.
    pub async fn write(self: Arc<Self>) -> Result<(), String> {
        let write = move || {
            let mut agents = self.agents.lock();
            drop_old_pictures(&mut agents);
            let written = (!agents.is_empty()).then(|| self.file.write(Subject::Sessions, "Browser session", &agents));
            written.transpose().map_err(|cause| format!("cannot write {}: {cause}", self.file.path.display()))
        };
        tokio::task::spawn_blocking(write).await.map_err(|error| error.to_string())?.map(drop)
    }
}

impl Session {
    /// Enters `command` as one that was cut off, which it stays unless [`Self::end_call`] is reached.
    pub(super) fn begin_call(&mut self, command: &Command) -> Option<Call> {
        let report = self.shared.report.clone()?;
        let mut agents = report.agents.lock();
        let agent = *self.place_in_report.get_or_insert(agents.len());
        if agent == agents.len() {
            agents.push(Flow { name: format!("Agent {}", agent + 1), ..Flow::default() });
        }
        let error = "it has not ended, or was cancelled, and may have taken effect".into();
        agents[agent].steps.push(Step {
            status: StepStatus::Failed,
            error,
            ..Step::new(title(command, &self.secrets))
        });
        drop(agents);
        Some(Call { report, agent, began: Instant::now() })
    }

    pub(super) async fn end_call(&mut self, Call { report, agent, began }: Call, result: &Result<Outcome>) {
        let reply = result.as_ref().map_or_else(ToString::to_string, ToString::to_string);
        let has_failed = matches!(
            result,
            Err(_) | Ok(Outcome { answer: Some(Answer::Verdict(crate::Verdict { holds: false, .. })), .. })
        );
        let mut call = Step { status: StepStatus::Passed, ms: began.elapsed().as_millis() as u64, ..Step::default() };
        let (first_line, rest) = reply.split_once('\n').unwrap_or((&reply, ""));
        if has_failed {
            (call.status, call.error, call.reply) = (StepStatus::Failed, first_line.into(), rest.into());
        } else {
            call.reply = reply;
        }
        self.complete_trace(&mut call, true).await;
        {
            let steps = &mut report.agents.lock()[agent].steps;
            call.what = steps.pop().map(|entered| entered.what).unwrap_or_default() + &steps_done(result);
            match Replay::of(result) {
                Some(replay) => steps.extend(replayed(&call.what, replay)),
                None => steps.push(call),
            }
            // The call may have shown some text to be a password.
            let is_news =
                std::mem::replace(&mut self.scrubbed_revision, self.secrets.revision()) != self.secrets.revision();
            let new = Replay::of(result).map_or(1, |replay| replay.steps.len());
            steps
                .iter_mut()
                .rev()
                .take(if is_news { usize::MAX } else { new })
                .for_each(|step| step.scrub(&self.secrets));
            if steps.len() > MAX_STEPS {
                steps.drain(..steps.len() - MAX_STEPS);
                steps[0].remarks.push("the calls before this one were not kept".into());
            }
        }
        if let Err(fault) = report.write().await {
            self.notices.push(Notice::Note(fault));
        }
    }
}

/// The tool and its arguments, less what may be private.
fn title(command: &Command, secrets: &Secrets) -> String {
    let call = json!(command);
    let arguments = call.as_object().into_iter().flatten().filter(|(name, _)| !UNSHOWN.contains(&name.as_str()));
    let words = arguments.filter(|(_, value)| !value.is_null()).map(|(_, value)| {
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        mask_credentials(&LOGIN.replace(secrets.redact(&text).trim(), "$1:***@"))
    });
    clip(&squash(&words.collect::<Vec<_>>().join(" ")), MAX_TITLE).into()
}

/// What the steps of an intent did, to follow the tool's name.
fn steps_done(result: &Result<Outcome>) -> String {
    let done = match result {
        Ok(outcome) => &outcome.done[..],
        Err(Error::Step(failure)) => &failure.so_far.done,
        Err(_) => &[],
    };
    let name = |done: &Done| done.targets.iter().fold(done.verb.to_owned(), |words, it| format!("{words} {}", it.name));
    let names = done.iter().map(name).collect::<Vec<_>>().join(", ");
    if names.is_empty() { names } else { format!(": {}", clip(&names, MAX_TITLE)) }
}

/// The steps of a replay that ran, each as a call of its own.
fn replayed(call: &str, replay: &Replay) -> impl Iterator<Item = Step> {
    let ran = replay.trace.iter().filter(|step| step.status != StepStatus::NotRun);
    ran.map(move |step| Step { what: format!("{call}: {}", step.what), ..step.clone() })
}

/// Each agent keeps an equal share of the pictures: its latest.
fn drop_old_pictures(agents: &mut [Flow]) {
    let share = MAX_PICTURED / agents.len().max(1);
    for agent in agents {
        for step in agent.steps.iter_mut().rev().skip(share).filter(|step| !step.pictures.is_empty()) {
            step.pictures.clear();
            step.remarks.push("its pictures made room for later ones".into());
        }
    }
}
