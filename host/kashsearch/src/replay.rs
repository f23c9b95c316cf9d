//! What comes of `record` and `replay`.

use std::path::PathBuf;
use std::{fmt, io};

use kashsearch_recording::FormatError;
use kashsearch_text::{count, list};
use serde::{Deserialize, Serialize};

use crate::{Answer, Error, Outcome};

/// How many steps with remarks a reply spells out.
const MAX_REMARKED: usize = 10;

/// A run of a recording.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Replay {
    /// Every step of the recording.
    pub steps: Vec<ReplayedStep>,
    /// What its `extract` steps gave, in order.
    pub extracted: Vec<Answer>,
}

impl fmt::Display for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ran = self.steps.iter().take_while(|step| step.status != StepStatus::Failed).count();
        let part = if ran < self.steps.len() { format!("{ran} of ") } else { String::new() };
        write!(f, "replayed {part}{}", count(self.steps.len(), "step"))?;
        for (label, status) in
            [("healed", StepStatus::Healed), ("skipped", StepStatus::Skipped), ("note", StepStatus::Passed)]
        {
            let steps = self.steps.iter().zip(1..).filter(|(step, _)| step.status == status);
            let steps = steps.filter_map(|(step, number)| match &step.remarks[..] {
                [] => (status == StepStatus::Skipped).then(|| format!("step {number} {}", step.what)),
                remarks => Some(format!("step {number} {} ({})", step.what, remarks.join("; "))),
            });
            match list(steps, MAX_REMARKED, "step") {
                steps if steps.is_empty() => {}
                steps => write!(f, "\n{label}: {steps}")?,
            }
        }
        self.extracted.iter().try_for_each(|data| write!(f, "\n{data}"))
    }
}

/// One step of a [`Replay`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReplayedStep {
    /// What it was to do.
    pub what: String,
    /// How it went.
    pub status: StepStatus,
    /// What its target has become, and whatever else is worth knowing.
    pub remarks: Vec<String>,
    /// How long it took, in milliseconds.
    pub ms: u64,
}

impl ReplayedStep {
    pub(crate) fn new(what: String, status: StepStatus) -> Self {
        Self { what, status, remarks: Vec::new(), ms: 0 }
    }
}

/// How a [`ReplayedStep`] went.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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
    NotRun,
}

/// A replay that stopped.
#[derive(Debug)]
#[non_exhaustive]
pub struct ReplayFailure {
    /// Which step failed, from 1.
    pub step: usize,
    /// What that was to do.
    pub what: String,
    /// Why it failed.
    pub cause: Error,
    /// The [`Replay`] up to there, and the page as it was left.
    pub so_far: Outcome,
}

impl std::error::Error for ReplayFailure {}

impl fmt::Display for ReplayFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Error::Lost(lost) => write!(f, "step {} failed: {lost}", self.step)?,
            cause => write!(f, "step {} failed: {}: {cause}", self.step, self.what)?,
        }
        write!(f, "\n{}", self.so_far)
    }
}

/// Why a recording cannot be made, read or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordingError {
    /// `record` has no such command.
    #[error("{0} is not understood; use start NAME, stop, list, show NAME or delete NAME")]
    Command(String),
    /// A name would not make a file's name.
    #[error("{name} cannot name a recording: {rule}")]
    Name {
        /// The name, quoted.
        name: String,
        /// What a name is made of.
        rule: &'static str,
    },
    /// The recording of this name has to end first.
    #[error("{0} is being recorded; call record stop first")]
    UnderWay(String),
    /// There is nothing to stop.
    #[error("nothing is being recorded; call record start NAME first")]
    NotUnderWay,
    /// There is no such recording.
    #[error("there is no recording {id}; {}", if known.is_empty() { "make one with record start NAME".into() } else { format!("there are: {known}") })]
    Missing {
        /// Its name or path, quoted.
        id: String,
        /// The names that there are.
        known: String,
    },
    /// A file cannot be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file is no recording.
    #[error("{}: {cause}", path.display())]
    Format {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: FormatError,
    },
    /// The parameter of this name has no value.
    #[error("the recording needs a value for {0}; pass {0}=... in values, or set KASHSEARCH_SECRET_{upper}", upper = .0.to_uppercase())]
    NoValue(String),
    /// A value was given that no step uses.
    #[error("the recording has no parameter {name}; it has {}", if known.is_empty() { "none" } else { known })]
    NoParameter {
        /// Its name.
        name: String,
        /// The parameters that there are.
        known: String,
    },
    /// A recorded assertion does not hold; this is the case instead.
    #[error("FAIL: {0}")]
    Assertion(String),
}
