//! Finds all that is wrong with a recording and can be told without a page, so that no flow is left half done.

use kashsearch_language::action::Action;
use kashsearch_language::intent::Batch;
use kashsearch_recording::{FormatError, Step, StepKind};
use kashsearch_report::traffic::Rules;
use kashsearch_text::values::{Text, Values};

use super::store::{Loaded, malformed};
use crate::engine::session::Session;
use crate::engine::{admission, intercept};
use crate::{Command, Error, Extraction, RecordingError, Result, address, config};

impl Session {
    /// Checks that every step is well formed, that every parameter has a value, and that each one `asked` for exists.
    pub(super) fn check_recording(
        &self,
        Loaded { path, recording }: &Loaded,
        asked: &Values,
        given: &Values,
    ) -> Result<()> {
        let fault = |line, cause| Error::from(malformed(path)(FormatError::Malformed { line, cause }));
        if recording.steps.is_empty() {
            return Err(fault(1, "it has no steps".into()));
        }
        let parameters = recording.parameters();
        if let Some((name, _)) = asked.iter().find(|(name, _)| !parameters.contains(*name)) {
            return Err(RecordingError::no_parameter(name, recording).into());
        }
        for (step, number) in recording.steps.iter().zip(1..) {
            let values = recording.values_for(step, given);
            if let Some(name) = recording.parameters_of(step).into_iter().find(|name| values.get(name).is_none()) {
                return Err(RecordingError::NoValue(name).into());
            }
            let checked = self.check_step(step.clone(), &values);
            let cause = |error| self.secrets.redact(&format!("step {number}: {error}")).into_owned();
            checked.map_err(|error| fault(step.line, cause(error)))?;
        }
        Ok(())
    }

    fn check_step(&self, mut step: Step, values: &Values) -> Result<()> {
        let mut refs = Values::default();
        step.elements.keys().for_each(|name| refs.insert(name, "e0"));
        step.substitute(&refs);
        match step.kind {
            StepKind::Act(Action::WaitFor { condition }) => {
                self.condition(&Text::new(condition.template(), values)?).map(drop)
            }
            StepKind::Act(Action::GoTo { url, .. }) => self.check_address(Text::new(url.template(), values)?.value()),
            StepKind::Act(Action::Resize { width, height }) => {
                config::viewport(width, height).map(drop).map_err(Error::Arguments)
            }
            StepKind::Act(_) => Ok(()),
            StepKind::Call { tool, .. } if step.if_present && tool != "scope" && step.elements.is_empty() => {
                Err(Error::Arguments(format!("{tool} has no target, so it takes no if_present")))
            }
            StepKind::Call { tool, arguments } => self.check_call(Command::from_call(&tool, arguments)?, values),
        }
    }

    fn check_call(&self, command: Command, values: &Values) -> Result<()> {
        let command = self.bind(command, values);
        admission::admit(&command, &self.config)?;
        match command {
            Command::Navigate { url } => self.check_address(&url)?,
            Command::Assert { condition, .. } | Command::Watch { condition, .. } => {
                self.condition(&Text::new(&condition, values)?)?;
            }
            Command::Extract(Extraction { next, save, .. }) => {
                next.map(|intent| Batch::parse(&intent, values)).transpose()?;
                save.map(|path| self.folders.writable(path)).transpose()?;
            }
            Command::Intercept { pattern, action, status, body } => {
                let (pattern, asked) = (pattern.parse()?, intercept::treatment(action, status, body)?);
                asked.map(|asked| Rules::default().set(&pattern, asked)).transpose()?;
            }
            _ => {}
        }
        Ok(())
    }

    fn check_address(&self, text: &str) -> Result<()> {
        if address::is_relative(text) {
            return Ok(());
        }
        address::admit(&address::parse(text, None)?, &self.config.origins()?, &self.folders)
    }
}
