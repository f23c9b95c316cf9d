//! What came of a script or an action, and why one did not run.

use std::fmt;
use std::path::PathBuf;

use kashsearch_runtime::BadValue;
use kashsearch_text::count;
use serde::Serialize;
use serde_json::Value;

use crate::Outcome;

/// How many of the steps that ran a failure spells out. They are the last.
const MAX_STEPS_SHOWN: usize = 8;

/// What a script or an action returned.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Returned {
    /// All of it; null if it is nothing, or went to a file.
    pub value: Value,
    /// The file that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    /// How many calls and requests went through.
    pub steps: usize,
    /// As much of it as a reply holds.
    #[serde(skip)]
    pub(crate) text: String,
}

impl fmt::Display for Returned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        if self.steps == 0 { Ok(()) } else { write!(f, "\ndone: {}", count(self.steps, "step")) }
    }
}

/// Why an action was not begun.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ActionError {
    /// Nothing has that name.
    #[error("there is no action {name}; {}", if known.is_empty() { "none is on offer".into() } else { format!("there are: {known}") })]
    Unknown {
        /// The name, quoted.
        name: String,
        /// The names that there are, and the plugin files that do not run.
        known: String,
    },
    /// The values do not fit its parameters.
    #[error("{cause}, so nothing ran; it is {signature}")]
    Values {
        /// What is wrong with them.
        cause: BadValue,
        /// Its name and parameters.
        signature: String,
    },
}

/// A script or an action that did not get to its end.
#[derive(Debug)]
#[non_exhaustive]
pub struct RunFailure {
    /// `script`, or the action's name.
    pub what: String,
    /// Why, with the line where that is known and the end of its log.
    pub cause: String,
    /// The steps that ran. None holds what was typed.
    pub ran: Vec<String>,
    /// What was noticed meanwhile.
    pub so_far: Outcome,
}

impl std::error::Error for RunFailure {}

impl fmt::Display for RunFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} failed: {}", self.what, self.cause)?;
        if !self.ran.is_empty() {
            write!(f, "\ndone: {}", summary(&self.ran))?;
        }
        self.so_far.to_string().lines().try_for_each(|line| write!(f, "\n{line}"))
    }
}

/// The last of the steps that `ran`, after a count of the others.
pub(crate) fn summary(ran: &[String]) -> String {
    let (earlier, last) = ran.split_at(ran.len().saturating_sub(MAX_STEPS_SHOWN));
    let earlier = (!earlier.is_empty()).then(|| count(earlier.len(), "earlier step"));
    Vec::from_iter(earlier.iter().chain(last).map(String::as_str)).join("; ")
}
