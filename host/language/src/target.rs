//! The words that name an element. Intents, conditions, questions, regions and recordings all use them.

mod grammar;
mod kind;
mod qualifier;
#[cfg(test)]
mod tests;

use std::fmt;

use kashsearch_text::Ref;
use kashsearch_text::values::{Text, Values};
use serde::{Deserialize, Serialize};

pub use self::kind::Kind;
pub use self::qualifier::{Place, Relation, Side};
use crate::token::{CSS, Tokens, Words};

/// An element as an agent names it: `e7`, `Save`, `the second Delete button in the Grace row`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Target {
    written: String,
    values: Values,
    is_command: bool,
}

/// One parse of a [`Target`]: a label, and the qualifiers that narrow it down.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Selector {
    /// What the element says. It is empty if only qualifiers describe the element.
    pub label: String,
    /// The role word.
    pub kind: Option<Kind>,
    /// The place among its like: 1 is the first and -1 the last.
    pub ordinal: Option<i32>,
    /// The part of the page that it is in.
    pub place: Option<Place>,
    /// How it stands to other elements, which are called its anchors.
    pub relations: Vec<(Relation, Target)>,
    /// The role word may be the end of a label, as in `Copy link`, so an element has to have that very role.
    pub role_may_be_label: bool,
    /// The ordinal may be the start of a label, as in `the last name field`, so it counts only among several.
    pub ordinal_may_be_label: bool,
    /// The words after the label may be more of it, as in `Turn on Alerts`, so a longer label does not match.
    pub needs_whole_label: bool,
}

impl Target {
    /// The target that `text` describes, qualifiers and quotes included.
    pub fn new(text: &str) -> Self {
        Self::with_values(text, &Values::default())
    }

    /// Like [`Self::new`], with each `{{name}}` standing for its value. A value is always part of a label.
    pub fn with_values(text: &str, values: &Values) -> Self {
        Self { written: text.trim().into(), values: values.used_by(text).masked(), is_command: false }
    }

    /// The target whose label is `label`, whatever keywords that holds.
    pub fn literal(label: &str) -> Self {
        Self::new(&format!("\"{}\"", label.trim().replace('"', "\\\"")))
    }

    /// The button or link whose whole label is a step, such as `log out`.
    pub(crate) fn command(text: &str, values: &Values) -> Self {
        Self { is_command: true, ..Self::with_values(text, values) }
    }

    /// The ref, if the target is one: `e7`, or `Save(e7)` as a view shows it.
    pub fn as_ref(&self) -> Option<Ref> {
        self.read(grammar::reference).filter(|_| !self.is_command)
    }

    /// The selector, if the target is `css="…"`. A value in it is escaped, and so is never a part of its syntax.
    pub fn as_css(&self) -> Option<String> {
        let selector = self.read(|words| {
            let token = Some(words.trim_start("the").trim_end(".")).filter(|token| token.len() == 1)?;
            Some(Tokens::new(token.written().strip_prefix(CSS)?).words().text().into_owned())
        })?;
        let escaped = Text::filled(&selector, &self.values).map_values(|value| {
            let mut name = String::new();
            cssparser::serialize_name(value, &mut name).expect("a string takes any text");
            name
        });
        Some(escaped.fill(&selector))
    }

    /// The label and the ref of a target that ends in a ref, as `Sign in with Google(e7)` does.
    pub fn as_shown(&self) -> Option<(String, Ref)> {
        self.read(|words| grammar::shown(words).map(|(label, id)| (label.into(), id))).filter(|_| !self.is_command)
    }

    /// The refs among its words, such as the one in `Delete next to e4`.
    pub fn refs(&self) -> Vec<Ref> {
        self.read(|words| words.each().filter_map(grammar::reference).collect())
    }

    /// The target with its values filled in, and without the quotes around it.
    pub fn text(&self) -> String {
        self.values.fill(&self.template())
    }

    /// Like [`Self::text`], but safe to show, since values stay `{{name}}`.
    pub fn template(&self) -> String {
        self.read(|words| words.text().into_owned())
    }

    /// Whether all of it is in quotes.
    pub fn is_quoted(&self) -> bool {
        self.read(|words| words.is_quoted())
    }

    /// Every parse, the most literal first. There is at least one.
    pub fn selectors(&self) -> Vec<Selector> {
        if self.is_command {
            let (label, kind) = (self.text(), Some(Kind::Command));
            return vec![Selector { label, kind, needs_whole_label: true, ..Selector::default() }];
        }
        self.read(|words| grammar::selectors(words, &self.values))
    }

    /// The parse that takes the most words for qualifiers, and still has a label if any parse has.
    pub fn barest(&self) -> Selector {
        let is_role_alone = |selector: &Selector| selector.label.is_empty() && selector.relations.is_empty();
        self.selectors().into_iter().min_by_key(|it| (is_role_alone(it), it.label.len())).unwrap_or_default()
    }

    /// The targets that it lists, if it may be a list: `Save and Send`.
    pub fn alternatives(&self) -> Vec<Self> {
        self.read(|words| words.alternatives().map(|part| Self::with_values(part.written(), &self.values)).collect())
    }

    fn read<T>(&self, reader: impl FnOnce(Words<'_>) -> T) -> T {
        reader(Tokens::new(&self.written).words())
    }
}

impl Selector {
    /// Whether an ordinal, a place or a relation narrows it down.
    pub fn is_qualified(&self) -> bool {
        self.ordinal.is_some() || self.place.is_some() || !self.relations.is_empty()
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
