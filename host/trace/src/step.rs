//! One step of a flow, or one call of a session.

use kashsearch_page::geometry::Rect;
use kashsearch_page::secrets::Secrets;
use kashsearch_report::log::Entry;
use serde::{Deserialize, Serialize};

/// How a step went.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StepStatus {
    /// As it was recorded.
    Passed,
    /// Its target had changed, and was found again.
    Healed,
    /// It was to run only if its target was present.
    Skipped,
    /// It stopped the replay.
    Failed,
    /// An earlier step failed.
    #[default]
    NotRun,
}

/// A step, and all that was seen of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// What it was to do.
    pub what: String,
    /// How it went.
    pub status: StepStatus,
    /// What its target has become, and whatever else is worth knowing.
    pub remarks: Vec<String>,
    /// How long it took, in milliseconds.
    pub ms: u64,
    /// Why it failed; empty if it did not.
    pub error: String,
    /// What an agent was told of it, or would have been.
    pub reply: String,
    /// The address of the page afterwards.
    pub url: String,
    /// The screen before each of its actions, or afterwards.
    pub pictures: Vec<Picture>,
    /// The requests that ended and the console's messages, from the end of the step before.
    pub log: Vec<Entry>,
}

/// The screen at one moment.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// WebP, in Base64.
    pub data: String,
    /// The part of the page that it shows.
    pub screen: Rect,
    /// The boxes of the elements that were about to be acted on. A picture without any shows the result.
    pub targets: Vec<Rect>,
    /// What was about to be done, or nothing.
    pub caption: String,
}

impl Step {
    /// A step that has not run yet.
    pub fn new(what: String) -> Self {
        Self { what, ..Self::default() }
    }

    /// Its failed requests, console errors and uncaught exceptions, each in a line and once.
    pub fn problems(&self) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for line in self.log.iter().filter(|entry| entry.is_fault()).map(Entry::to_string) {
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        lines
    }

    /// Takes the secrets out of its words. A later step may reveal that some text is a password.
    pub fn scrub(&mut self, secrets: &Secrets) {
        let Self { what, remarks, error, reply, url, pictures, log, .. } = self;
        let captions = pictures.iter_mut().map(|picture| &mut picture.caption);
        [what, error, reply, url].into_iter().chain(remarks).chain(captions).for_each(|text| secrets.scrub(text));
        log.iter_mut().for_each(|entry| entry.scrub(secrets));
    }
}
