//! The limit on what a caller may ask to look for.

use crate::squash;

/// The most characters in a condition, a question or a keyword.
pub const MAX_INPUT: usize = 2000;

/// A question or a keyword is blank, or past the limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the {0} must hold between 1 and {MAX_INPUT} characters")]
pub struct BadLength(pub &'static str);

/// `text` on one line, if it is of a length that can be looked for. `what` names it in the error.
pub fn checked(text: &str, what: &'static str) -> Result<String, BadLength> {
    let text = text.chars().nth(MAX_INPUT).is_none().then(|| squash(text));
    text.filter(|text| !text.is_empty()).ok_or(BadLength(what))
}
