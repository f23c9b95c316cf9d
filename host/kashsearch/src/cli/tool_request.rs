//! One tool call from the command line. It runs where the engine is.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::report::Report;
use crate::engine::Caller;
use crate::{Answer, Command, Config, Engine, Error, Extraction, Format, Outcome};

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct ToolRequest {
    pub command: Command,
    /// The caller's directory.
    pub directory: PathBuf,
    pub first_url: Option<String>,
    /// Whether a replay that fails is to bring a picture of the page.
    pub pictures_failure: bool,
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
        if let Some(url) = self.first_url
            && let failure @ Err(_) = engine.run_in(&self.directory, Command::Navigate { url }).await
        {
            return Report::of(engine, &failure, false);
        }
        let result = engine.run_for(Caller::User, &self.directory, self.command.clone()).await;
        let mut report = Report::of(engine, &result, matches!(self.command, Command::Watch { .. }));
        let is_for_a_program = matches!(
            self.command,
            Command::Extract(Extraction { format: Some(Format::Json | Format::Csv), save: None, .. })
        );
        match result {
            Err(Error::Replay(_)) if self.pictures_failure => {
                report.picture = engine.reply(&engine.run(Command::Screenshot { region: None }).await).image;
            }
            Ok(outcome) if is_for_a_program && self.sets_data_apart => set_data_apart(engine, outcome, &mut report),
            _ => {}
        }
        report
    }
}

/// Leaves the data as the report's text, and makes its heading and the notices an aside.
fn set_data_apart(engine: &Engine, mut outcome: Outcome, report: &mut Report) {
    let Some(Answer::Data { text, .. }) = &mut outcome.answer else { return };
    let data = text.split_off(text.find('\n').unwrap_or(text.len()));
    report.text = engine.secrets().redact(data.trim_start_matches('\n')).into();
    report.asides.push(engine.reply(&Ok(outcome)).text);
}
