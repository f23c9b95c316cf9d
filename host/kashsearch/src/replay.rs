//! What comes of `record` and `replay`.

use std::path::PathBuf;
use std::{fmt, io};

use kashsearch_recording::playwright::ExportError;
use kashsearch_recording::{FormatError, Recording};
use kashsearch_text::{count, list};
use kashsearch_trace::{Step, StepStatus};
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
    /// The steps as a report shows them.
    #[serde(skip)]
    pub(crate) trace: Vec<Step>,
}

impl Replay {
    pub(crate) fn new(trace: Vec<Step>, extracted: Vec<Answer>) -> Self {
        Self { steps: trace.iter().map(ReplayedStep::of).collect(), extracted, trace }
    }

    /// The replay that `result` tells of, whether it passed or not.
    pub(crate) fn of(result: &Result<Outcome, Error>) -> Option<&Self> {
        let outcome = match result {
            Err(Error::Replay(failure)) => &failure.so_far,
            result => result.as_ref().ok()?,
        };
        if let Some(Answer::Replay(replay)) = &outcome.answer { Some(replay) } else { None }
    }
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
    /// The failed requests, console errors and uncaught exceptions while it ran. They fail no step by themselves.
    #[serde(default)]
    pub problems: Vec<String>,
    /// How long it took, in milliseconds.
    pub ms: u64,
}

impl ReplayedStep {
    pub(crate) fn of(step: &Step) -> Self {
        let Step { what, status, remarks, ms, .. } = step;
        Self { what: what.clone(), status: *status, remarks: remarks.clone(), problems: step.problems(), ms: *ms }
    }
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
            cause @ (Error::Lost(_) | Error::Recording(RecordingError::Changed { .. })) => {
                write!(f, "step {} failed: {cause}", self.step)?
            }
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
    /// Playwright cannot express some steps.
    #[error(transparent)]
    Export(#[from] ExportError),
    /// A target has changed, and the replay may not heal it.
    #[error("{was} has changed, and --strict forbids healing; it is now {now}, which --update would record")]
    Changed {
        /// What was recorded.
        was: String,
        /// What would have been taken for it.
        now: String,
    },
    /// A recorded assertion does not hold; this is the case instead.
    #[error("FAIL: {0}")]
    Assertion(String),
}

impl RecordingError {
    pub(crate) fn no_parameter(name: &str, recording: &Recording) -> Self {
        Self::NoParameter { name: name.into(), known: list(recording.parameters(), 20, "other") }
    }
}
