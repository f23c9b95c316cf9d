//! Why the model may hold less than the page was meant to show.

use std::fmt;

use kashsearch_text::count;

use super::MAX_ELEMENTS;
use crate::dom::Summary;

/// A part of a page that no tool can see, which every reading of the page has to mention.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Omission {
    /// The elements past [`MAX_ELEMENTS`].
    PastLimit,
    /// The end of the top document, which never arrived.
    EndOfPage,
    /// The end of a frame's document, which never arrived.
    EndOfFrame,
}

impl Omission {
    /// What a document lacks. `end` is what it would lack if it was cut off.
    pub(super) fn of(document: &Summary, end: Self) -> Option<Self> {
        document.truncated.then_some(Self::PastLimit).or(document.cut_off.then_some(end))
    }
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PastLimit => write!(f, "only the first {} are modelled", count(MAX_ELEMENTS, "element")),
            Self::EndOfPage => f.write_str("the page was cut off while loading, so its end is missing"),
            Self::EndOfFrame => f.write_str("a frame was cut off while loading, so its end is missing"),
        }
    }
}
