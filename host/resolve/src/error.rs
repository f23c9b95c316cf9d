//! Why a target reaches no element.

use std::fmt;
use std::ops::Deref;

use kashsearch_page::css::CssError;
use kashsearch_page::refs::{Label, StaleRef};
use kashsearch_text::list;

/// A target that means no element, or more than one.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ResolveError {
    /// Nothing fits.
    #[error("nothing matches {target}; {}", nearest(near, "use a label or ref from the view, or look with find"))]
    NotFound {
        /// The target, quoted.
        target: String,
        /// What came closest.
        near: Vec<Contender>,
    },
    /// What fits is not shown.
    #[error("{hidden} is hidden; {}", nearest(near, "open what holds it first"))]
    Hidden {
        /// What fits.
        hidden: Label,
        /// What came closest of all that is shown.
        near: Vec<Contender>,
    },
    /// Several fit equally well.
    #[error("{target} fits {total}: {}{}; use a ref", joined(candidates), if *total > candidates.len() { " | …" } else { "" })]
    Tie {
        /// The target, quoted.
        target: String,
        /// The first few.
        candidates: Vec<Contender>,
        /// How many there are.
        total: usize,
    },
    /// A list has no such option.
    #[error("no option matches {wanted}; the options are: {options}{}", how_to_pick_several(wanted))]
    NoOption {
        /// The option, quoted.
        wanted: String,
        /// The options, the closest first if there are too many to show.
        options: String,
    },
    /// The page has no such region.
    #[error("no region matches {wanted}; there are: {regions}")]
    NoRegion {
        /// The region, quoted.
        wanted: String,
        /// The regions that it has.
        regions: String,
    },
    /// The target is a ref that reaches nothing.
    #[error(transparent)]
    Stale(#[from] StaleRef),
    /// The target is a CSS selector that cannot be matched.
    #[error(transparent)]
    Css(#[from] CssError),
}

impl ResolveError {
    /// Whether the target is not there, so that it may yet appear, or its step may be skipped. A stale ref is not.
    pub fn is_absent(&self) -> bool {
        !matches!(self, Self::Tie { .. } | Self::Stale(_) | Self::Css(_))
    }

    /// The elements that it suggests, as it lists them.
    pub fn suggestions(&self) -> String {
        match self {
            Self::NotFound { near, .. } | Self::Hidden { near, .. } => joined(near),
            _ => String::new(),
        }
    }
}

/// An element that a refusal offers: one side of a tie, or a suggestion.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Contender {
    /// The element.
    pub label: Label,
    /// What tells it from the others, such as `in Grace`; escaped, and empty if its label does.
    pub context: String,
}

impl Deref for Contender {
    type Target = Label;

    fn deref(&self) -> &Label {
        &self.label
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.label, if self.context.is_empty() { "" } else { " " }, self.context)
    }
}

fn joined(items: &[impl ToString]) -> String {
    list(items.iter().map(ToString::to_string), usize::MAX, "")
}

fn nearest(near: &[Contender], otherwise: &str) -> String {
    if near.is_empty() { otherwise.into() } else { format!("closest: {}", joined(near)) }
}

/// Unquoted words are one option unless the page shows them to be several, which a list that is shut cannot.
fn how_to_pick_several(wanted: &str) -> &'static str {
    if wanted.contains(" and ") { "; to pick several, put each in quotes" } else { "" }
}
