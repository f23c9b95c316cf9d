//! Flows that run again without a model: what a recording holds, and how its targets are found after a redesign.
//!
//! Invariant: a recording can be shared. It holds no ref, no secret and nothing that was typed into a password field.

mod clue;
mod describe;
mod descriptor;
mod draft;
mod format;
mod heal;
mod markup;
pub mod playwright;
mod repair;
mod rewording;
mod step;
mod surroundings;

use std::collections::{BTreeMap, BTreeSet};

use kashsearch_language::action::Action;
use kashsearch_text::values::{Values, placeholders};
use serde_json::{Map, Value};

pub use self::descriptor::Descriptor;
pub use self::draft::{Draft, Privacy};
pub use self::format::{FormatError, MAX_BYTES, VERSION, decode, is_other_json};
pub use self::heal::{Found, Lost};
pub use self::repair::{Repair, repaired};

/// Values by name, as they are stored.
pub type Defaults = BTreeMap<String, String>;

/// A flow.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Recording {
    /// The recorded value of each `{{name}}`.
    pub values: Defaults,
    /// The names whose values are kept elsewhere.
    pub secrets: BTreeSet<String>,
    /// What to do, in order.
    pub steps: Vec<Step>,
}

impl Recording {
    /// The values with which `step` runs: the recorded ones, unless `given` has others.
    pub fn values_for(&self, step: &Step, given: &Values) -> Values {
        let (mut values, parameters) = (given.clone(), self.parameters_of(step));
        values.retain(|name| parameters.contains(name));
        for name in parameters.iter().filter(|name| given.get(name).is_none()) {
            if let Some(value) = step.values.get(name).or(self.values.get(name)) {
                values.insert(name, value);
            }
        }
        values
    }

    /// The names of the values that its steps need.
    pub fn parameters(&self) -> BTreeSet<String> {
        self.steps.iter().flat_map(|step| self.parameters_of(step)).collect()
    }

    /// The names of the values that `step` needs. A mock may answer with a template, so in its body only secrets count.
    pub fn parameters_of(&self, step: &Step) -> BTreeSet<String> {
        let in_body = placeholders(step.body()).map(|(_, name)| name).filter(|name| self.secrets.contains(*name));
        step.parameters().into_iter().chain(in_body.map(String::from)).collect()
    }
}

/// One step of a [`Recording`].
#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    /// What it does.
    pub kind: StepKind,
    /// Whether it is skipped when its target is not there.
    pub if_present: bool,
    /// Recorded values that differ from those of an earlier step.
    pub values: Defaults,
    /// The elements that its text mentions as `{{name}}`, where the agent wrote a ref.
    pub elements: BTreeMap<String, Descriptor>,
    /// The tab that was current afterwards, if the step led to another.
    pub then_tab: Option<u32>,
    /// Where it starts in the file that it was read from; zero if there is none.
    pub line: usize,
}

impl From<StepKind> for Step {
    fn from(kind: StepKind) -> Self {
        Self { kind, if_present: false, values: Defaults::new(), elements: BTreeMap::new(), then_tab: None, line: 0 }
    }
}

/// What a [`Step`] does.
#[derive(Debug, Clone, PartialEq)]
pub enum StepKind {
    /// One step of an intent.
    Act(Action<Descriptor>),
    /// A call of one of [`TOOLS`].
    Call {
        /// Which.
        tool: String,
        /// Its arguments, as over MCP.
        arguments: Map<String, Value>,
    },
}

/// The tools other than `act` that a recording may call.
pub const TOOLS: [&str; 7] = ["navigate", "assert", "watch", "scope", "extract", "intercept", "switch_tab"];

/// The arguments of those tools in which `{{name}}` is a parameter.
const TEXT_ARGUMENTS: [&str; 7] = ["url", "condition", "region", "what", "next", "save", "pattern"];
