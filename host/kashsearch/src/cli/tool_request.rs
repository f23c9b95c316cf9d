//! One tool call from the command line. It runs where the engine is.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::plugin::TrialArguments;
use super::report::{Report, Status};
use crate::engine::{Caller, ReplayOptions};
use crate::{Answer, Command, Config, Engine, Extraction, Format, Notice, Outcome};

/// What a command line asks of a browser.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Task {
    Tool(Command),
    Replay { id: String, values: Vec<String>, options: ReplayOptions },
    SaveState(PathBuf),
    Trial(TrialArguments),
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct ToolRequest {
    pub task: Task,
    /// The caller's directory.
    pub directory: PathBuf,
    pub first_url: Option<String>,
    /// Whether JSON and CSV are to stand alone on stdout.
    pub sets_data_apart: bool,
}

impl ToolRequest {
    /// Runs it. The report on the call that launches the browser has the warning about that browser, if there is one.
    pub(super) async fn run(self, engine: &Engine, config: &Config) -> Report {
        let was_running = engine.is_running().await;
        let mut report = self.call(engine).await;
        if !was_running && engine.is_running().await {
            report.asides.extend(config.sandbox_warning().map(|warning| format!("warning: {warning}")));
        }
        report
    }

    async fn call(self, engine: &Engine) -> Report {
        if let Some(url) = self.first_url {
            if let failure @ Err(_) = engine.run_in(&self.directory, Command::Navigate { url }).await {
                return Report::of(engine, &failure, false);
            }
            engine.discard_view().await;
        }
        match self.task {
            Task::Tool(command) => {
                let result = engine.run_for(Caller::User, &self.directory, command.clone()).await;
                let mut report = Report::of(engine, &result, matches!(command, Command::Watch { .. }));
                if let (Ok(outcome), Command::Extract(extraction)) = (result, &command) {
                    give_whole(engine, extraction, outcome, self.sets_data_apart, &mut report).await;
                }
                report
            }
            Task::Replay { id, values, options } => {
                let (result, flow) = engine.run_flow(&self.directory, &id, &values, &options).await;
                Report { flows: vec![flow], ..Report::of(engine, &result, false) }
            }
            Task::Trial(trial) => trial.run_in(engine, &self.directory).await,
            Task::SaveState(file) => {
                let saved = engine.save_state(self.directory.join(file)).await;
                Report::of(engine, &saved.map(|text| Answer::Text(text).into()), false)
            }
        }
    }
}

/// Gives a program all the data, where a reply holds a part, and fails the command if that is not the whole list.
///
/// JSON and CSV that are `set_apart` become the report's text, with their heading and the notices as an aside.
async fn give_whole(
    engine: &Engine,
    extraction: &Extraction,
    mut outcome: Outcome,
    set_apart: bool,
    report: &mut Report,
) {
    if outcome.notices.iter().any(|notice| matches!(notice, Notice::Incomplete(_))) {
        (report.status, report.kind) = (Status::Incomplete, Some("incomplete".into()));
    }
    let Some(data) = engine.extracted().await.filter(|_| extraction.save.is_none()) else { return };
    let skip = extraction.skip.unwrap_or(0);
    let wanted = skip..skip.saturating_add(extraction.limit.unwrap_or(usize::MAX));
    let Some(Answer::Data { text, value, .. }) = &mut outcome.answer else { return };
    match extraction.format {
        Some(format @ (Format::Json | Format::Csv)) if set_apart => {
            let file = match format {
                Format::Json => data.value(wanted.clone()).to_string().into(),
                _ => data.file(format, wanted.clone()),
            };
            *text = data.summary(wanted) + &file.remark();
            report.text = file.content;
            report.asides.push(engine.reply(&Ok(outcome)).text);
        }
        _ if !set_apart => {
            let (whole, length) = (data.value(wanted), |value: &Value| value.as_array().map(Vec::len));
            // A reply that holds all the records also has their refs.
            if length(&whole).is_none() || length(&whole) != length(value) {
                report.data["answer"]["data"]["value"] = whole;
            }
        }
        _ => {}
    }
}
