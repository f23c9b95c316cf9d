//! The words that name an element.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::refs::Ref;

/// An element as an intent names it: `e7`, `Save`, `the second Delete button in the Grace row`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Target {
    written: String,
}

impl Target {
    /// The target that `text` describes, qualifiers and quotes included.
    pub fn new(text: &str) -> Self {
        Self { written: text.trim().into() }
    }

    /// The target whose label is `label`, whatever keywords that holds.
    pub fn literal(label: &str) -> Self {
        Self::new(label)
    }

    /// The ref, if the target is one.
    pub fn as_ref(&self) -> Option<Ref> {
        self.written.parse().ok()
    }
}

/// The target as it was written, with `{{name}}` in place of any value.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

impl From<String> for Target {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl From<Target> for String {
    fn from(target: Target) -> Self {
        target.written
    }
}
