//! Finds the one element that a target names, or says why there is none.
//!
//! Invariant: input goes only to an element that the step names. Whether a match is sure is decided by its structure,
//! and so in any language. Anything less sure is a refusal with suggestions, and equally good candidates are a tie.

mod builtin;
mod css;
mod error;
mod finder;
mod focus;
pub mod label;
mod option;
pub mod parse;
mod pipeline;
mod resolver;
pub mod role;
mod search;
mod stage;
mod suggest;
#[cfg(test)]
mod tests;
mod tie;
mod tier;

pub use self::error::{Contender, ResolveError};
pub use self::finder::Finder;
pub use self::focus::{Focus, LastStep};
pub use self::option::option;
pub use self::pipeline::{Dropped, Resolved, element};
pub use self::resolver::{Proposals, Resolution, Resolver, Skipped, Trace};
pub use self::stage::{Builtin, Candidate, Placement, Request, Stage, StageError};
