//! The model of a page: the copy of its DOM, and the roles, names, text, records and refs derived from it.
//!
//! Invariant: this crate does no I/O and knows neither tokio, CDP nor wasmtime, so its tests need no browser.

pub mod css;
pub mod dom;
pub mod evaluator;
#[cfg(any(test, feature = "fixture"))]
pub mod fixture;
pub mod geometry;
mod model;
pub mod refs;
pub mod secrets;
pub mod site;

pub use self::model::{
    Checked, MAX_ELEMENTS, Node, NodeId, Omission, Page, Role, SHOWN_NAME, Span, Struck, TextWriter, Visibility,
    editor, face, flow, markup, outline,
};
