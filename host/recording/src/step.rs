//! What can be said of a step without running it.

use std::collections::BTreeSet;
use std::fmt;

use kashsearch_language::action::Action;
use kashsearch_page::secrets::PASSWORD_MASK;
use kashsearch_text::escape::quote;
use kashsearch_text::values::{Text, Values, placeholders};
use serde_json::Value;

use super::{Descriptor, Step, StepKind, TEXT_ARGUMENTS};

/// The arguments whose words are looked for on the page, where refs and masks mean something.
pub(super) const PAGE_WORDS: [&str; 4] = ["condition", "region", "what", "next"];

impl Step {
    /// The names of the values that it needs.
    pub(super) fn parameters(&self) -> BTreeSet<String> {
        let mut texts = self.texts();
        if let StepKind::Act(action) = &self.kind {
            texts.extend(action.targets().into_iter().filter_map(|(target, _)| target.words.clone()));
        }
        let names = texts.iter().flat_map(|text| placeholders(text)).map(|(_, name)| name);
        names.filter(|name| !self.elements.contains_key(*name)).map(String::from).collect()
    }

    /// Writes each of `texts` in place of the `{{name}}` of its name, to be read as the rest is.
    pub fn substitute(&mut self, texts: &Values) {
        let fill = |template: &str| Text::filled(template, texts).value().to_owned();
        self.rewrite_texts(|_, text| fill(text));
        if let StepKind::Act(action) = &mut self.kind {
            *action = action.map(|target, _| Descriptor { words: target.words.as_deref().map(fill), ..target.clone() });
        }
    }

    /// Gives a parameter another name.
    pub fn rename(&mut self, name: &str, new_name: &str) {
        let mut placeholder = Values::default();
        placeholder.insert(name, &format!("{{{{{new_name}}}}}"));
        self.substitute(&placeholder);
    }

    /// The address that it opens, if any.
    pub fn address(&self) -> Option<&str> {
        match &self.kind {
            StepKind::Act(Action::GoTo { url, .. }) => Some(url.template()),
            StepKind::Act(_) => None,
            StepKind::Call { arguments, .. } => arguments.get("url")?.as_str(),
        }
    }

    /// Replaces the address that it opens by what `rewrite` makes of it.
    pub fn rewrite_address(&mut self, rewrite: impl Fn(&str) -> String) {
        if self.address().is_some() {
            self.rewrite_texts(|_, address| rewrite(address));
        }
    }

    /// Replaces `old` by `new` in its condition or its pattern of requests.
    pub fn replace_in_checks(&mut self, old: &str, new: &str) {
        self.rewrite_texts(
            |key, text| if matches!(key, "condition" | "pattern") { text.replace(old, new) } else { text.into() },
        );
    }

    /// Whether it would type, open or answer with a mask, where the text that this hides was probably meant.
    pub fn sends_a_mask(&self) -> bool {
        let masks = ["{{secret ".into(), format!("={PASSWORD_MASK}"), format!("\"{PASSWORD_MASK}\"")];
        let mut is_found = false;
        self.clone().rewrite_texts(|key, text| {
            is_found |= !PAGE_WORDS.contains(&key) && masks.iter().any(|mask| text.contains(mask));
            String::new()
        });
        is_found
    }

    /// What it answers requests with; empty unless it is a mock.
    pub(super) fn body(&self) -> &str {
        let StepKind::Call { arguments, .. } = &self.kind else { return "" };
        arguments.get("body").and_then(Value::as_str).unwrap_or_default()
    }

    /// Replaces each text by what `rewrite` makes of its argument's name and of it.
    pub(super) fn rewrite_texts(&mut self, mut rewrite: impl FnMut(&str, &str) -> String) {
        match &mut self.kind {
            StepKind::Act(action) => {
                let key =
                    if matches!(action, Action::WaitFor { .. } | Action::Assert { .. }) { "condition" } else { "text" };
                action.texts_mut().iter_mut().for_each(|text| *text = rewrite(key, text.template()).into());
            }
            StepKind::Call { arguments, .. } => {
                for key in TEXT_ARGUMENTS.into_iter().chain(["body"]) {
                    if let Some(Value::String(text)) = arguments.get_mut(key) {
                        *text = rewrite(key, text);
                    }
                }
            }
        }
    }

    pub(super) fn texts(&self) -> Vec<String> {
        match &self.kind {
            StepKind::Act(action) => action.clone().texts_mut().iter().map(|text| text.template().into()).collect(),
            StepKind::Call { arguments, .. } => {
                TEXT_ARGUMENTS.into_iter().filter_map(|key| arguments.get(key)?.as_str()).map(String::from).collect()
            }
        }
    }
}

/// The step in a few words, with `{{name}}` in place of any value: `fill textbox "City" with "{{city}}"`.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut joint = " ";
        match &self.kind {
            StepKind::Call { tool, arguments } => {
                write!(f, "{tool}")?;
                arguments.get("tabId").iter().try_for_each(|number| write!(f, " {number}"))?;
            }
            StepKind::Act(action) => {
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
