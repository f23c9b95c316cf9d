//! One run of a recording, or one agent's session.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Step, StepStatus};

/// How a [`Flow`] went. What needs attention most comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FlowStatus {
    /// One of its steps failed.
    Failed,
    /// It could not start.
    Broken,
    /// It passed, after it had failed.
    Flaky,
    /// It passed, with a target that had changed.
    Healed,
    /// It passed as it was recorded.
    Passed,
    /// The setup failed.
    NotRun,
}

impl fmt::Display for FlowStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Failed => "failed",
            Self::Broken => "broken",
            Self::Flaky => "flaky",
            Self::Healed => "healed",
            Self::Passed => "passed",
            Self::NotRun => "not run",
        })
    }
}

/// A run of steps.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Flow {
    /// What its user calls it.
    pub name: String,
    /// Its steps, those that did not run included.
    pub steps: Vec<Step>,
    /// Whether it could not start. Its one step then says why.
    pub is_broken: bool,
    /// The reply to the whole replay.
    pub reply: String,
    /// The runs that failed before this one.
    pub earlier: Vec<Flow>,
    /// The screen after a failure, as PNG.
    pub screenshot: Option<Vec<u8>>,
}

impl Flow {
    /// A flow that could not start.
    pub fn broken(name: String, reason: String) -> Self {
        let start = Step { status: StepStatus::Failed, error: reason.clone(), ..Step::new("start".into()) };
        Self { name, steps: vec![start], is_broken: true, reply: reason, ..Self::default() }
    }

    /// A flow that was never tried.
    pub fn not_run(name: String) -> Self {
        Self { name, steps: vec![Step::new("start".into())], ..Self::default() }
    }

    /// How it went.
    pub fn status(&self) -> FlowStatus {
        let has = |status| self.steps.iter().any(|step| step.status == status);
        match () {
            () if self.is_broken => FlowStatus::Broken,
            () if has(StepStatus::Failed) => FlowStatus::Failed,
            () if has(StepStatus::NotRun) => FlowStatus::NotRun,
            () if !self.earlier.is_empty() => FlowStatus::Flaky,
            () if has(StepStatus::Healed) => FlowStatus::Healed,
            () => FlowStatus::Passed,
        }
    }

    /// Its steps, each after its number.
    pub fn numbered(&self) -> impl Iterator<Item = (usize, &Step)> {
        (1..).zip(&self.steps)
    }

    /// The first step that failed, after its number.
    pub fn failure(&self) -> Option<(usize, &Step)> {
        self.numbered().find(|(_, step)| step.status == StepStatus::Failed)
    }

    /// The first line of its reply.
    pub fn headline(&self) -> &str {
        self.reply.lines().next().unwrap_or_default()
    }

    /// How long its steps took, in milliseconds.
    pub fn ms(&self) -> u64 {
        self.steps.iter().map(|step| step.ms).sum()
    }
}

/// How many of `flows` have each status.
pub fn tally(flows: &[Flow]) -> BTreeMap<FlowStatus, usize> {
    let mut counts = BTreeMap::new();
    flows.iter().for_each(|flow| *counts.entry(flow.status()).or_default() += 1);
    counts
}

/// `80 ms`, `1.2 s` or `2 min 5 s`.
pub fn duration(ms: u64) -> String {
    match ms {
        ..1000 => format!("{ms} ms"),
        1000..60_000 => format!("{:.1} s", ms as f64 / 1000.0),
        _ => format!("{} min {} s", ms / 60_000, ms / 1000 % 60),
    }
}
