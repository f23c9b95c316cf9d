//! Recordings as tests: what the command line adds to `replay`.

use std::path::Path;

use kashsearch_recording::Recording;
use kashsearch_trace::Flow;
use serde::{Deserialize, Serialize};

use super::Caller;
use super::camera::Camera;
use crate::{Answer, Command, Engine, Error, Outcome, Replay, Result};

/// How a recording is replayed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct ReplayOptions {
    /// Whether a step fails rather than heal.
    pub is_strict: bool,
    /// Whether what was healed is written back, if the replay passes.
    pub updates: bool,
    /// What takes the place of the origin that the flow opens first.
    pub base_url: Option<String>,
    /// Whether each step is pictured, and gets a reply of its own.
    pub pictures_steps: bool,
    /// Whether a failure brings a screenshot.
    pub pictures_failure: bool,
}

impl Engine {
    /// Replays the recording `id` for its user, and gives the result also as a report shows it.
    pub(crate) async fn run_flow(
        &self,
        directory: &Path,
        id: &str,
        values: &[String],
        options: &ReplayOptions,
    ) -> (Result<Outcome>, Flow) {
        let command = Command::Replay { id: id.into(), values: values.to_vec() };
        let (name, values, own_options) = (id.to_owned(), values.to_vec(), options.clone());
        let replay = self.run_with(Caller::User, directory, command, |session, _, _| {
            if own_options.pictures_steps {
                session.camera = Some(Camera::default());
            }
            Box::pin(async move {
                session.extensions.refresh().await;
                session.replay_with(&name, &values, &own_options).await
            })
        });
        let result = replay.await;
        let reply = self.reply(&result).text;
        let mut flow = match Replay::of(&result) {
            Some(replay) => Flow { name: id.into(), steps: replay.trace.clone(), reply, ..Flow::default() },
            None => Flow::broken(id.into(), reply),
        };
        if let (Err(Error::Replay(_)), true) = (&result, options.pictures_failure)
            && let Ok(Outcome { answer: Some(Answer::Screenshot { png, .. }), .. }) =
                self.session.lock().await.screenshot("").await
        {
            flow.screenshot = Some(png);
        }
        (result, flow)
    }

    /// The recording `id` of its user, whose steps are well formed. Its addresses are whole, and at `base_url`.
    pub(crate) async fn recording(&self, id: &str, base_url: Option<&str>) -> Result<Recording> {
        let mut session = self.session.lock().await;
        session.folders.grant_recording(id.trim().as_ref());
        session.portable_recording(id, base_url)
    }
}
