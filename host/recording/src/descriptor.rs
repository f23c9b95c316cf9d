//! An element as a recording stores it: the clues to it, and those that told it from its look-alikes.

use std::collections::BTreeSet;
use std::fmt;

use kashsearch_page::dom::Flags;
use kashsearch_page::{Node, Role};
use kashsearch_text::escape::quote;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::clue::{Clue, Clues};
use super::markup::Markup;

/// Enough about an element to find it on a later page, or to know that it is gone.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Descriptor {
    /// The target in the words of an intent. They are used if there are no clues, or their values have changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub words: Option<String>,
    #[serde(flatten)]
    pub(super) clues: Clues,
    /// The texts that identify its record.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) row: Vec<String>,
    /// For each kind of look-alike, the clues in which that differed. A match agrees on one clue of every set, so
    /// nothing else that was on the page can stand in for the element.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) told_by: BTreeSet<BTreeSet<Clue>>,
    /// Its place, from 1, among so many look-alikes that no clue told apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) among: Option<(usize, usize)>,
    #[serde(default, skip_serializing_if = "Markup::is_plain")]
    pub(super) markup: Box<Markup>,
}

impl Descriptor {
    /// Whether there is more to it than [`Self::words`].
    pub fn has_clues(&self) -> bool {
        !self.clues.is_empty()
    }

    /// The recorded value of a clue; empty if there is none.
    pub(super) fn clue(&self, clue: Clue) -> &str {
        self.clues.get(&clue).map_or("", String::as_str)
    }
}

/// The only child of an element that has no meaning of its own.
pub(super) fn wrapped(node: Node<'_>) -> Option<Node<'_>> {
    let is_plain = node.role() == Role::Generic && !node.flags().contains(Flags::SCROLLS);
    let mut children = node.children().filter(|child| !child.is_blank());
    let only =
        children.next().filter(|child| is_plain && !child.is_text() && child.is_visible() && !child.is_control())?;
    (children.next().is_none() && only.rect().height * 2 >= node.rect().height).then_some(only)
}

/// The element in a few words: `button "Delete" in "Ada"`.
impl fmt::Display for Descriptor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(words) = &self.words {
            return f.write_str(&quote(words, 64));
        }
        let role = Some(self.clue(Clue::Role)).filter(|role| !matches!(*role, "" | "generic")).unwrap_or("text");
        write!(f, "{role} {}", quote(self.clue(Clue::Name), 64))?;
        let is_telling = |clue: &Clue| self.told_by.iter().any(|set| set.contains(clue));
        let mut places = [Clue::Dialog, Clue::Section, Clue::Within].into_iter().filter(is_telling);
        match self.row.first().or_else(|| places.find_map(|clue| self.clues.get(&clue))) {
            Some(place) => write!(f, " in {}", quote(place, 40)),
            None => Ok(()),
        }
    }
}

impl Serialize for Descriptor {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

/// A person may write a target as its words alone.
impl<'de> Deserialize<'de> for Descriptor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut this = match Value::deserialize(deserializer)? {
            Value::String(words) => Self { words: Some(words), ..Self::default() },
            object => Self::deserialize(object)
                .map_err(|error| D::Error::custom(error.to_string().replace("variant", "field")))?,
        };
        if let Some(name) = this.clues.get_mut(&Clue::Role) {
            let role = Role::named(&name.trim().to_lowercase()).ok_or_else(|| {
                D::Error::custom(format!("{} is no role; use one such as button, link or textbox", quote(name, 40)))
            })?;
            *name = role.as_str().into();
        }
        this.clues.entry(Clue::Type).and_modify(|kind| *kind = kind.trim().to_lowercase());
        let has_words = this.words.as_ref().is_some_and(|words| !words.trim().is_empty());
        if this.clues.contains_key(&Clue::Role) || (has_words && !this.has_clues()) {
            Ok(this)
        } else {
            Err(D::Error::custom("a target is either words, such as \"Save\", or an object with a `role`"))
        }
    }
}
