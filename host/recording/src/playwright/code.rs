//! Texts and values as TypeScript.
//!
//! Invariant: whatever a recording says stands within a string.

use std::collections::BTreeMap;

use kashsearch_text::values::placeholders;

use super::step::Writer;
use crate::Recording;

/// Globals that the test needs, and that a constant must not hide.
const GLOBALS: [&str; 2] = ["URL", "JSON"];

/// `text` in single quotes.
pub(super) fn string(text: &str) -> String {
    format!("'{}'", escaped(text, &['\'']))
}

fn escaped(text: &str, special: &[char]) -> String {
    let escape = |c: char| match c {
        '\n' => "\\n".into(),
        c if c == '\\' || special.contains(&c) => format!("\\{c}"),
        c if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') => c.escape_unicode().to_string(),
        c => c.to_string(),
    };
    text.chars().map(escape).collect()
}

/// The constant for each parameter that has a recorded value and is no secret, with that value.
pub(super) struct Constants<'a>(BTreeMap<String, (String, &'a str)>);

impl<'a> Constants<'a> {
    pub fn of(recording: &'a Recording) -> Self {
        let mut constants = BTreeMap::<_, (String, _)>::new();
        for name in recording.parameters().into_iter().filter(|name| !recording.secrets.contains(name)) {
            let Some(value) = recording.values.get(&name) else { continue };
            let mut constant = name.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            while constant.starts_with(|c: char| c.is_ascii_digit())
                || GLOBALS.contains(&&*constant)
                || constants.values().any(|(other, _)| *other == constant)
            {
                constant.insert_str(0, "THE_");
            }
            constants.insert(name, (constant, value.as_str()));
        }
        Self(constants)
    }

    pub fn declarations(&self) -> Option<String> {
        let lines = self.0.values().map(|(constant, value)| format!("const {constant} = {};", string(value)));
        lines.reduce(|all, line| format!("{all}\n{line}"))
    }
}

impl Writer<'_> {
    /// The expression for `template`, in which `{{name}}` stands for one of the step's parameters.
    pub(super) fn text(&self, template: &str) -> String {
        let parameters = self.recording.parameters_of(self.step);
        let used = Vec::from_iter(placeholders(template).filter(|(_, name)| parameters.contains(*name)));
        match &used[..] {
            [] => string(template),
            [(range, name)] if range.len() == template.len() => self.value(name),
            _ => {
                let (mut code, mut done) = (String::new(), 0);
                for (range, name) in used {
                    code += &format!("{}${{{}}}", escaped(&template[done..range.start], &['`', '$']), self.value(name));
                    done = range.end;
                }
                format!("`{code}{}`", escaped(&template[done..], &['`', '$']))
            }
        }
    }

    /// The expression for the parameter `name`. One without a recorded value comes from the environment.
    pub(super) fn value(&self, name: &str) -> String {
        let own = self.step.values.get(name).filter(|_| !self.recording.secrets.contains(name));
        match (own, self.constants.0.get(name)) {
            (Some(value), _) => string(value),
            (None, Some((constant, _))) => constant.clone(),
            (None, None) => format!("secret({})", string(name)),
        }
    }

    /// The recorded value of the parameter `name`, unless it is a secret.
    pub(super) fn recorded(&self, name: &str) -> Option<&str> {
        let value = self.step.values.get(name).or(self.recording.values.get(name));
        value.filter(|_| !self.recording.secrets.contains(name)).map(String::as_str)
    }
}
