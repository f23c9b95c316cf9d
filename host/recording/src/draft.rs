//! A recording while it is being made. Here values become parameters, and passwords are set aside.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use kashsearch_language::action::Action;
use kashsearch_page::Page;
use kashsearch_page::refs::{Refs, StaleRef};
use kashsearch_page::secrets::{PASSWORD_MASK, Secrets};
use kashsearch_text::pattern;
use kashsearch_text::values::{Values, mask, placeholders};
use regex::{Captures, Regex};
use serde_json::Value;

use super::step::PAGE_WORDS;
use super::{Defaults, Descriptor, Recording, Step, StepKind};

/// Quoted text, which is literal, or else a ref.
static REF: LazyLock<Regex> = LazyLock::new(|| pattern(r#""[^"]*"|“[^”]*”|(?:^|\s)(e\d+)\b"#));
static URL_PASSWORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(?:\w+://)?[^/:@]*:([^/@]+)@"));
/// Where a secret had to be escaped for these, its plain text would mean something else.
const ESCAPED: [char; 6] = ['&', '#', '+', '%', '"', '\\'];

/// Whether a step's text may stand in the file that is shared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Privacy {
    /// It may.
    Shared,
    /// It may not, since it could be anything.
    Private,
    /// It is a password, which a replay may take from the secret of that name.
    Password,
}

/// The steps so far.
#[derive(Clone, Default)]
pub struct Draft {
    recording: Recording,
    /// The names under which the environment holds secrets.
    secrets: BTreeSet<String>,
    passwords: Defaults,
    /// The texts that other recordings keep private.
    inherited: BTreeSet<String>,
}

impl Draft {
    /// An empty recording. The values called `secrets` are never stored.
    pub fn new(secrets: Vec<String>) -> Self {
        Self { secrets: secrets.into_iter().collect(), ..Self::default() }
    }

    /// Keeps a value out of the shared file, under whatever name a step uses it.
    pub fn keep_private(&mut self, value: &str) {
        self.inherited.insert(value.into());
    }

    /// Adds a step that ran with `values`. `privacy` is that of the last of its texts.
    pub fn push(&mut self, mut step: Step, values: &Values, privacy: Privacy) {
        let values = &self.with_literal_braces(&step, values);
        match &mut step.kind {
            StepKind::Act(action) => {
                *action = action.map(|target, _| self.shareable(target, values));
                if let Action::GoTo { url, .. } = action {
                    *url = self.without_url_password(url.template(), values).into();
                }
                if let Some(text) = action.texts_mut().last_mut().filter(|_| privacy != Privacy::Shared) {
                    let stem = if privacy == Privacy::Password { "password" } else { "private" };
                    *text = self.set_aside(stem, text.template(), values).into();
                }
            }
            StepKind::Call { arguments, .. } => {
                if let Some(Value::String(url)) = arguments.get_mut("url") {
                    *url = self.without_url_password(url, values);
                }
            }
        }
        let mut names = step.parameters();
        names.extend(placeholders(step.body()).map(|(_, name)| name.into()));
        for name in names.into_iter().filter(|name| !self.secrets.contains(name)) {
            let Some(value) = values.get(&name) else { continue };
            let known = self.passwords.get(&name);
            if known.unwrap_or_else(|| self.recording.values.entry(name.clone()).or_insert(value.into())) != value {
                step.values.insert(name, value.into());
            }
        }
        self.recording.steps.push(step);
    }

    /// The recording, and the passwords that go with it.
    pub fn finish(&self, secrets: &Secrets) -> (Recording, Defaults) {
        let is_private = |value: &str| self.inherited.contains(value) || secrets.redact(value) != value;
        let mut this = self.clone();
        let mut steps = std::mem::take(&mut this.recording.steps);
        for step in &mut steps {
            step.rewrite_texts(|_, text| this.without_hidden(text, secrets));
            step.values.retain(|name, value| self.passwords.get(name) != Some(value));
            for (name, value) in Vec::from_iter(step.values.extract_if(.., |_, value| is_private(value))) {
                step.rename(&name, &this.private_name(&name, &value));
            }
        }
        let Self { mut recording, mut passwords, .. } = this;
        let is_kept_apart = |name: &String, value: &mut String| passwords.contains_key(name) || is_private(value);
        let kept_apart = Vec::from_iter(recording.values.extract_if(.., is_kept_apart));
        passwords.extend(kept_apart);

        recording.steps = steps;
        recording.secrets = self.secrets.iter().chain(passwords.keys()).cloned().collect();
        recording.secrets = &recording.secrets & &recording.parameters();
        (recording, passwords)
    }

    /// A page may show `{{name}}`, and a call that had no value for it meant just that text.
    fn with_literal_braces(&self, step: &Step, values: &Values) -> Values {
        let mut values = values.clone();
        for text in step.texts() {
            for (range, name) in placeholders(&text) {
                if values.get(name).is_none() && !self.secrets.contains(name) {
                    values.insert(name, &text[range]);
                }
            }
        }
        values
    }

    /// `text` with a placeholder wherever something hidden is written out.
    ///
    /// Text that equals a password gets a name of its own, so that a new password goes only where the old one was typed.
    fn without_hidden(&mut self, text: &str, secrets: &Secrets) -> String {
        let mut named = Values::default();
        secrets.add_to(&mut named);
        let (mut stored, mut done) = (String::new(), 0);
        for (range, found_mask) in secrets.find(text) {
            let hidden = &text[range.clone()];
            let is_in_name = placeholders(text).any(|(name, _)| name.start < range.end && range.start < name.end);
            if is_in_name || hidden == found_mask {
                continue;
            }
            stored += &text[done..range.start];
            stored += &match named.iter().find(|(name, _)| mask(name) == found_mask) {
                Some((name, value)) if value == hidden || !value.contains(ESCAPED) => format!("{{{{{name}}}}}"),
                None if found_mask == PASSWORD_MASK => self.password("private", hidden),
                _ => found_mask,
            };
            done = range.end;
        }
        stored + &text[done..]
    }

    /// Words are kept only for the parameters in them. An element named by a secret is known by nothing else.
    fn shareable(&self, target: &Descriptor, values: &Values) -> Descriptor {
        let words = target.words.as_deref().unwrap_or_default();
        let own: Vec<String> = placeholders(words).map(|(_, name)| name.into()).collect();
        let is_inherited = |name: &str| values.get(name).is_some_and(|value| self.inherited.contains(value));
        if own.iter().any(|name| self.secrets.contains(name) || self.passwords.contains_key(name) || is_inherited(name))
        {
            Descriptor { words: target.words.clone(), ..Descriptor::default() }
        } else if own.is_empty() && target.has_clues() {
            Descriptor { words: None, ..target.clone() }
        } else {
            target.clone()
        }
    }

    fn without_url_password(&mut self, url: &str, values: &Values) -> String {
        let Some(password) = URL_PASSWORD.captures(url).and_then(|found| found.get(1)) else { return url.into() };
        format!(
            "{}{}{}",
            &url[..password.start()],
            self.set_aside("password", password.as_str(), values),
            &url[password.end()..]
        )
    }

    /// Moves all that `template` stands for, secrets apart, among the passwords. Returns what to store in its place.
    /// Text that has no name yet gets one from `stem`.
    fn set_aside(&mut self, stem: &str, template: &str, values: &Values) -> String {
        let (mut stored, mut done) = (String::new(), 0);
        for (range, name) in placeholders(template) {
            stored += &self.password(stem, &template[done..range.start]);
            stored += &match values.get(name).filter(|_| !self.secrets.contains(name)) {
                Some(value) => self.password(name, value),
                None => template[range.clone()].into(),
            };
            done = range.end;
        }
        stored + &self.password(stem, &template[done..])
    }

    /// The placeholder for `value`, once that is among the passwords.
    fn password(&mut self, name: &str, value: &str) -> String {
        if value.is_empty() { String::new() } else { format!("{{{{{}}}}}", self.private_name(name, value)) }
    }

    /// Puts `value` among the passwords as `name`, with a number if that stands for something else.
    fn private_name(&mut self, name: &str, value: &str) -> String {
        let is_free = |name: &String| {
            let known = self.passwords.get(name).or(self.recording.values.get(name));
            !self.secrets.contains(name) && known.is_none_or(|known| known == value)
        };
        let mut names = std::iter::once(name.into()).chain((2..).map(|number| format!("{name}{number}")));
        let name = names.find(is_free).unwrap_or_default();
        self.passwords.insert(name.clone(), value.into());
        name
    }
}

impl Step {
    /// Replaces each ref in its text by a placeholder for the description of that element.
    pub fn describe_refs(&mut self, page: &Page, refs: &mut Refs) -> Result<(), StaleRef> {
        let mut elements = BTreeMap::new();
        let mut stale = None;
        let mut replace = |text: &str| {
            let described = |found: &Captures<'_>| {
                let Some(id) = found.get(1).and_then(|id| id.as_str().parse().ok()) else { return found[0].into() };
                let name = format!("element{}", elements.len() + 1);
                match refs.lookup(page, id) {
                    Ok(node) => drop(elements.insert(name.clone(), Descriptor::of(node))),
                    Err(error) => stale = Some(error),
                }
                found[0].replace(&found[1], &format!("{{{{{name}}}}}"))
            };
            REF.replace_all(text, described).into_owned()
        };
        self.rewrite_texts(|key, text| if PAGE_WORDS.contains(&key) { replace(text) } else { text.into() });
        self.elements = elements;
        stale.map_or(Ok(()), Err)
    }
}
