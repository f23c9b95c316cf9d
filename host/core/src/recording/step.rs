//! What can be said of a step without running it.

use std::collections::BTreeSet;
use std::fmt;

use serde_json::Value;

use super::{Deed, Step, TEXT_ARGUMENTS};
use crate::intent::{Action, placeholders};
use crate::notation::quote;

impl Step {
    /// The names of the values that it needs.
    pub fn parameters(&self) -> BTreeSet<String> {
        let mut texts = self.texts();
        if let Deed::Act(action) = &self.deed {
            texts.extend(action.targets().into_iter().filter_map(|(target, _)| target.words.clone()));
        }
        let names = texts.iter().flat_map(|text| placeholders(text)).map(|(_, name)| name);
        names.filter(|name| !self.elements.contains_key(*name)).map(String::from).collect()
    }

    /// Replaces each text by what `rewrite` makes of its argument's name and of it.
    pub(super) fn rewrite_texts(&mut self, mut rewrite: impl FnMut(&str, &str) -> String) {
        match &mut self.deed {
            Deed::Act(action) => {
                let key = if matches!(action, Action::WaitFor { .. }) { "condition" } else { "text" };
                action.texts_mut().iter_mut().for_each(|text| *text = rewrite(key, text.template()).into());
            }
            Deed::Call { arguments, .. } => {
                for key in TEXT_ARGUMENTS {
                    if let Some(Value::String(text)) = arguments.get_mut(key) {
                        *text = rewrite(key, text);
                    }
                }
            }
        }
    }

    fn texts(&self) -> Vec<String> {
        match &self.deed {
            Deed::Act(action) => action.clone().texts_mut().iter().map(|text| text.template().into()).collect(),
            Deed::Call { arguments, .. } => {
                TEXT_ARGUMENTS.into_iter().filter_map(|key| arguments.get(key)?.as_str()).map(String::from).collect()
            }
        }
    }
}

/// The step in a few words, with `{{name}}` in place of any value: `fill textbox "City" with "{{city}}"`.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut joint = " ";
        match &self.deed {
            Deed::Call { tool, arguments } => {
                write!(f, "{tool}")?;
                arguments.get("tabId").iter().try_for_each(|number| write!(f, " {number}"))?;
            }
            Deed::Act(action) => {
                f.write_str(action.verb())?;
                if let Action::Press { chords, .. } = action {
                    chords.iter().try_for_each(|chord| write!(f, " {chord}"))?;
                }
                for ((target, _), link) in action.targets().into_iter().zip([" ", " to "]) {
                    write!(f, "{link}{target}")?;
                    joint = " with ";
                }
            }
        }
        for text in self.texts().iter().filter(|text| !text.is_empty()) {
            write!(f, "{}{}", std::mem::replace(&mut joint, ", "), quote(text, 80))?;
        }
        f.write_str(if self.if_present { " if present" } else { "" })
    }
}
