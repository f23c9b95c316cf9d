//! The grammar of intents: `fill Email with a@b.test, click Sign in` becomes typed steps.
//!
//! Unquoted, a comma or a keyword may belong to a label or a value, so a [`Batch`] reads each step only when its turn
//! comes, and takes the reading that the page of that moment supports.
//!
//! Invariant: quoted text and `{{values}}` are never read as a keyword, a separator or a verb.

mod action;
mod arguments;
mod batch;
pub(crate) mod caveats;
mod clause;
pub(crate) mod description;
mod error;
pub mod field;
mod goal;
mod grammar;
mod keys;
mod lead;
mod prose;
pub(crate) mod qualifier;
mod scroll;
mod search;
pub(crate) mod sketch;
mod target;
#[cfg(test)]
mod tests;
mod typing;
mod verbs;
mod words;

pub(crate) use kashsearch_text::values::placeholders;
pub use kashsearch_text::values::{MAX_VALUE_BYTES, Text, Values};

pub use self::action::{Action, ClickKind, Direction, Distance, Emulation, Motion, Purpose, Step};
pub use self::batch::Batch;
pub use self::error::IntentError;
pub use self::keys::{Chord, Modifiers, NotAKey};
pub use self::target::Target;

/// The longest intent.
pub const MAX_INTENT_BYTES: usize = 16 << 10;
/// The most steps in one intent.
pub const MAX_STEPS: usize = 100;
