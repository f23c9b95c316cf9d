//! Values that are passed beside an intent and fill its `{{name}}` after it has been parsed.
//!
//! Invariant: a value is never scanned, neither for commands nor for further placeholders, and `Debug` never shows one.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::clip;

/// The longest value.
pub const MAX_VALUE_BYTES: usize = 1 << 20;

/// What is wrong with a value. No message shows one.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ValueError {
    /// A value is past [`MAX_VALUE_BYTES`].
    #[error("the value {name} is over the limit of {} MiB", MAX_VALUE_BYTES >> 20)]
    TooLong {
        /// Its name.
        name: String,
    },
    /// A value has no name.
    #[error("value {position} is not of the form name=text, with a name of letters, digits, _, - or .")]
    Malformed {
        /// Which value, from 1.
        position: usize,
    },
    /// A placeholder has no value.
    #[error("{{{{{name}}}}} has no value; pass \"{name}=...\" in values{}", if known.is_empty() { String::new() } else { format!(", or use one of: {}", known.join(", ")) })]
    Unknown {
        /// Its name.
        name: String,
        /// Names that have one.
        known: Vec<String>,
    },
}

/// What stands in place of the secret with this name.
pub fn mask(name: &str) -> String {
    format!("{{{{secret {name}}}}}")
}

/// Values by name.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Values(BTreeMap<String, Entry>);

#[derive(Clone, PartialEq, Eq)]
struct Entry {
    text: Arc<str>,
    is_secret: bool,
}

impl Values {
    /// Reads `name=any text` pairs. Of two with one name, the later counts.
    pub fn parse(pairs: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, ValueError> {
        let mut values = Self::default();
        for (index, pair) in pairs.into_iter().enumerate() {
            let named = pair.as_ref().split_once('=').filter(|(name, _)| is_name(name.trim()));
            let (name, value) = named.ok_or(ValueError::Malformed { position: index + 1 })?;
            if value.len() > MAX_VALUE_BYTES {
                return Err(ValueError::TooLong { name: name.trim().into() });
            }
            values.insert(name.trim(), value);
        }
        Ok(values)
    }

    /// Adds a value in place of any of the same name.
    pub fn insert(&mut self, name: impl Into<String>, value: &str) {
        self.0.insert(name.into(), Entry { text: value.into(), is_secret: false });
    }

    /// Like [`Self::insert`], for a value that the page's model holds only as its mask.
    pub fn insert_secret(&mut self, name: &str, value: &str) {
        self.0.insert(name.into(), Entry { text: value.into(), is_secret: true });
    }

    /// The values as the page's model would show them.
    pub fn masked(mut self) -> Self {
        for (name, entry) in self.0.iter_mut().filter(|(_, entry)| entry.is_secret) {
            entry.text = mask(name).into();
        }
        self
    }

    /// The value of a name.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| &*value.text)
    }

    /// Every name and its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), &*value.text))
    }

    /// Keeps those whose names are wanted.
    pub fn retain(&mut self, is_wanted: impl Fn(&str) -> bool) {
        self.0.retain(|name, _| is_wanted(name));
    }

    /// Those that `template` names.
    pub fn used_by(&self, template: &str) -> Self {
        let used = placeholders(template).filter_map(|(_, name)| self.0.get_key_value(name));
        Self(used.map(|(name, value)| (name.clone(), value.clone())).collect())
    }

    /// The size of `template` once it is filled in. Every name must be known.
    pub fn measure(&self, template: &str) -> Result<usize, ValueError> {
        placeholders(template).try_fold(template.len(), |size, (range, name)| {
            let unknown = || ValueError::Unknown {
                name: clip(name, MAX_NAME).into(),
                known: self.0.keys().take(12).cloned().collect(),
            };
            Ok(size - range.len() + self.get(name).ok_or_else(unknown)?.len())
        })
    }

    /// `template` with its known names filled in.
    pub fn fill(&self, template: &str) -> String {
        let (mut filled, mut done) = (String::new(), 0);
        for (range, name) in placeholders(template) {
            filled.push_str(&template[done..range.start]);
            filled.push_str(self.get(name).unwrap_or(&template[range.clone()]));
            done = range.end;
        }
        filled + &template[done..]
    }
}

impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

const MAX_NAME: usize = 64;

fn is_name(name: &str) -> bool {
    (1..=MAX_NAME).contains(&name.len()) && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.'))
}

/// Where each `{{name}}` stands in `template`, and its name.
pub fn placeholders(template: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    template.match_indices("}}").filter_map(|(close, _)| {
        let reach = template.floor_char_boundary(close.saturating_sub(MAX_NAME * 2));
        let open = reach + template[reach..close].rfind("{{")?;
        let name = template[open + 2..close].trim();
        is_name(name).then_some((open..close + 2, name))
    })
}

/// Text to type, pick or open, both as it was written and with its values filled in. Only the former is serialised.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Text {
    template: String,
    value: String,
    values: Values,
}

impl Text {
    /// `template` with each `{{name}}` filled from `values`.
    pub fn new(template: &str, values: &Values) -> Result<Self, ValueError> {
        if values.measure(template)? > MAX_VALUE_BYTES {
            let name = placeholders(template).next().map_or("", |(_, name)| name);
            return Err(ValueError::TooLong { name: name.into() });
        }
        Ok(Self::filled(template, values))
    }

    /// Like [`Self::new`], but a name that has no value stays as it is written.
    pub fn filled(template: &str, values: &Values) -> Self {
        Self { template: template.into(), value: values.fill(template), values: values.used_by(template) }
    }

    /// Its values, each as `change` makes it.
    pub fn map_values(&self, change: impl Fn(&str) -> String) -> Values {
        let mut changed = Values::default();
        self.values.iter().for_each(|(name, value)| changed.insert(name, &change(value)));
        changed
    }

    /// The text with its values filled in.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// The text as it was written.
    pub fn template(&self) -> &str {
        &self.template
    }

    /// The names of the values in it.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        placeholders(&self.template).map(|(_, name)| name)
    }
}

/// Text whose placeholders, if it has any, are yet to be filled in.
impl From<String> for Text {
    fn from(template: String) -> Self {
        Self { value: template.clone(), template, values: Values::default() }
    }
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        text.template
    }
}

/// Even the template may be a password.
impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Text(..)")
    }
}
