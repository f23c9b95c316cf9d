//! Writes what a replay healed back into its recording.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use serde_json::Value;

use crate::format::write_step;
use crate::{Descriptor, FormatError, Recording, Step, StepKind, VERSION, decode};

/// What a step is to name from now on.
#[derive(Debug, Clone, PartialEq)]
pub enum Repair {
    /// An element that has changed.
    Target {
        /// How it was recorded.
        old: Box<Descriptor>,
        /// How it is now.
        new: Box<Descriptor>,
    },
    /// An option that says something else than the step did.
    Option {
        /// What the step said.
        old: String,
        /// What the option says.
        new: String,
    },
}

impl Step {
    /// Applies `repair`. An option that a parameter names stays that parameter.
    pub fn repair(&mut self, repair: &Repair) {
        match (repair, &mut self.kind) {
            (Repair::Target { old, new }, kind) => {
                let mended = |target: &Descriptor| if target == &**old { (**new).clone() } else { target.clone() };
                self.elements.values_mut().for_each(|element| *element = mended(element));
                if let StepKind::Act(action) = kind {
                    *action = action.map(|target, _| mended(target));
                }
            }
            (Repair::Option { old, new }, StepKind::Act(action)) => {
                let options = action.texts_mut().iter_mut().filter(|text| text.template() == old);
                options.for_each(|text| *text = new.clone().into());
            }
            (Repair::Option { .. }, StepKind::Call { .. }) => {}
        }
    }
}

/// The text of a recording's `file` after `repairs`, each with the index of its step. Its notes and layout stay.
/// Also gives how many steps changed.
pub fn repaired(file: &[u8], repairs: &[(usize, Repair)]) -> Result<(String, usize), FormatError> {
    let (old, text) = (Recording::parse(file)?, decode(file)?);
    let unfit = || FormatError::Malformed { line: 1, cause: "it changed during the replay".into() };
    let document = CstRootNode::parse(&text, &ParseOptions::default()).map_err(|_| unfit())?;
    let root = document.object_value().ok_or_else(unfit)?;
    let written = root.array_value("steps").ok_or_else(unfit)?.elements();
    let mut steps = old.steps.clone();
    for (index, repair) in repairs {
        steps.get_mut(*index).ok_or_else(unfit)?.repair(repair);
    }
    for ((old, new), written) in old.steps.iter().zip(&steps).zip(written).filter(|((old, new), _)| old != new) {
        let (old, new) = (write_step(old), write_step(new));
        for (key, value) in new.as_object().into_iter().flatten().filter(|(key, value)| old[key] != **value) {
            written.as_object().and_then(|step| step.get(key)).ok_or_else(unfit)?.set_value(syntax_of(value));
        }
        // The new target may have fields that an older format lacks.
        root.get("version").ok_or_else(unfit)?.set_value(syntax_of(&VERSION.into()));
    }
    Ok((document.to_string(), old.steps.iter().zip(&steps).filter(|(old, new)| old != new).count()))
}

fn syntax_of(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(syntax_of).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, it)| (key.clone(), syntax_of(it))).collect())
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::json;

    use super::*;

    #[test]
    fn only_what_was_healed_changes() {
        let file = r#"{
  "version": 1,
  "steps": [
    { "do": "click", "target": "Sign in", "note": "mine" },
    { "do": "select", "target": "Size", "options": ["Big", "{{size}}"] },
    { "do": "click", "target": "Sign in" }
  ]
}"#;
        let target = |value| Box::new(serde_json::from_value(value).unwrap());
        let repairs = [
            (
                0,
                Repair::Target {
                    old: target(json!("Sign in")),
                    new: target(json!({ "role": "link", "name": "Log \"in\" \\" })),
                },
            ),
            (1, Repair::Option { old: "Big".into(), new: "Large".into() }),
        ];
        let (text, _) = repaired(file.as_bytes(), &repairs).unwrap();
        assert_eq!(Recording::parse(text.as_bytes()).unwrap().to_json()["steps"][0]["target"]["name"], "Log \"in\" \\");
        expect![[r#"
            {
              "version": 2,
              "steps": [
                { "do": "click", "target": {
                    "role": "link",
                    "name": "Log \"in\" \\"
                  }, "note": "mine" },
                { "do": "select", "target": "Size", "options": ["Large", "{{size}}"] },
                { "do": "click", "target": "Sign in" }
              ]
            }"#]]
        .assert_eq(&text);
    }
}
