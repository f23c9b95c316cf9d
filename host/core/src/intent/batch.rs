//! The steps of one intent, read one at a time.

use std::collections::VecDeque;

use super::{Action, ClickKind, IntentError, MAX_INTENT_BYTES, MAX_STEPS, Step, Target, Text, Values};
use crate::notation::quote;
use crate::page::Page;

/// The steps of an intent that have not run yet. Clone it to read a step again on a later page.
#[derive(Debug, Clone)]
pub struct Batch {
    steps: VecDeque<Action>,
}

impl Batch {
    /// Checks an intent's size, verbs and placeholders.
    pub fn parse(intent: &str, values: &Values) -> Result<Self, IntentError> {
        if intent.len() > MAX_INTENT_BYTES {
            return Err(IntentError::TooLong);
        }
        let read = |step: &str| {
            let (verb, rest) = step.trim().split_once(' ').ok_or(IntentError::Empty)?;
            let target = Target::new(rest);
            Ok(match (verb, rest.split_once(" with ")) {
                ("click", _) => Action::Click { target, kind: ClickKind::Single, at: None },
                ("check" | "uncheck", _) => Action::Check { target, on: verb == "check" },
                ("fill", Some((field, text))) => {
                    Action::Fill { target: Some(Target::new(field)), text: Text::new(text, values)? }
                }
                _ => return Err(IntentError::UnknownVerb { word: quote(verb, 24) }),
            })
        };
        let steps = intent.split(", ").map(read).collect::<Result<VecDeque<_>, _>>()?;
        if steps.len() > MAX_STEPS { Err(IntentError::TooManySteps) } else { Ok(Self { steps }) }
    }

    /// Takes the next step, in the reading that `page` supports.
    pub fn next_step(&mut self, _page: &Page) -> Option<Step> {
        self.steps.pop_front().map(|action| Step { action, if_present: false })
    }

    /// Whether every step has been taken.
    pub fn is_done(&self) -> bool {
        self.steps.is_empty()
    }

    /// The steps not yet taken, each as its verb and target, never with a value.
    pub fn remaining(&self) -> Vec<String> {
        let outline = |action: &Action| match action.targets().first() {
            Some((target, _)) => format!("{} {target}", action.verb()),
            None => action.verb().into(),
        };
        self.steps.iter().map(outline).collect()
    }
}
