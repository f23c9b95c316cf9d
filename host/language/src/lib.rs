//! The language that an agent writes: targets, intents, conditions and questions, over one tokenizer.
//!
//! Unquoted, any keyword may belong to a label (`Sign in with Google`) or a value (`12 Main St, Springfield`). This
//! crate knows no page, so it gives every parse, the most literal first, and the resolver picks one.
//!
//! Invariant: quoted text and `{{values}}` are never read as a keyword, a separator or a verb.

pub mod action;
pub mod condition;
pub mod field;
pub mod intent;
pub mod keys;
pub mod question;
pub mod target;
mod token;
