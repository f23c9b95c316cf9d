//! Reads a page for a few tokens: conditions, questions, `find` and extraction.
//!
//! Invariant: this crate does no I/O, and what it cannot tell for sure it does not guess.

pub mod condition;
pub mod extract;
pub mod find;
pub mod markdown;
pub mod query;
mod reading;
