//! `export`.

use std::path::Path;

use kashsearch_recording::playwright;
use kashsearch_text::values::Values;

use crate::{Engine, RecordingError, Result};

// A doc comment here would replace the command's description.
#[derive(Clone, clap::Args)]
pub(super) struct Export {
    /// A recording's name, or a path that ends in .json.
    flow: String,
    /// NAME=TEXT to put in place of the recorded value of {{NAME}}.
    #[arg(long = "value", value_name = "NAME=TEXT")]
    values: Vec<String>,
    /// Open this in place of the origin that the flow opens first.
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
}

impl Export {
    /// The test's source.
    pub(super) async fn run(&self, engine: &Engine) -> Result<String> {
        let mut recording = engine.recording(&self.flow, self.base_url.as_deref()).await?;
        for (name, value) in Values::parse(&self.values)?.iter() {
            if !recording.parameters().contains(name) {
                return Err(RecordingError::no_parameter(name, &recording).into());
            }
            recording.steps.iter_mut().for_each(|step| _ = step.values.remove(name));
            recording.values.insert(name.into(), value.into());
        }
        let name = Path::new(self.flow.trim()).file_stem().unwrap_or_default().to_string_lossy();
        Ok(playwright::export(&recording, &name).map_err(RecordingError::from)?)
    }
}
