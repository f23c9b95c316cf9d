//! Exact look-ups that conditions, questions, `find` and the extractors share, so that they all read a page alike.

pub mod flow;
pub mod grid;
pub mod kind;
pub mod pairs;
pub mod phrase;
pub mod subject;
pub mod words;

/// The most characters in a condition, a question or a keyword.
pub const MAX_INPUT: usize = 2000;
