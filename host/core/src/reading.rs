//! Exact look-ups that conditions, questions, `find` and the extractors share, so that they all read a page alike.

pub mod flow;
pub mod grid;
pub mod kind;
pub mod pairs;
pub mod phrase;
pub mod sort;
pub mod subject;
pub mod words;

use crate::page::Node;
use crate::text::{fold, squash};

/// The most characters in a condition, a question or a keyword.
pub const MAX_INPUT: usize = 2000;

/// A question or a keyword is blank, or past the limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the {0} must hold between 1 and {MAX_INPUT} characters")]
pub struct BadLength(pub(crate) &'static str);

/// `text` on one line, if it is of a length that can be looked for. `what` names it in the error.
pub fn checked(text: &str, what: &'static str) -> Result<String, BadLength> {
    let text = text.chars().nth(MAX_INPUT).is_none().then(|| squash(text));
    text.filter(|text| !text.is_empty()).ok_or(BadLength(what))
}

/// The words in an element's classes and id, but for those that tell what it has or lacks, as `no-footer` does.
pub fn markup(node: Node<'_>) -> String {
    let names = ["class", "id"].into_iter().filter_map(|name| node.attribute(name)).flat_map(str::split_whitespace);
    let is_own = |name: &&str| !["no-", "has-", "with-", "without-"].iter().any(|prefix| name.contains(prefix));
    fold(&names.filter(is_own).collect::<Vec<_>>().join(" "))
}
