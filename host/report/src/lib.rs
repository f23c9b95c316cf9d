//! What an agent is told of a page: notation, views, diffs, notices and traffic, within a budget of tokens.
//!
//! Invariant: this crate does no I/O. A page goes in and text comes out.

pub mod data;
pub mod diff;
pub mod log;
pub mod notation;
pub mod notice;
mod runs;
pub mod traffic;
pub mod view;
