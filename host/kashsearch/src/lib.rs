//! A browser for AI agents: say what you want, and read back only what changed.
//!
//! Every front end builds a [`Command`], hands it to an [`Engine`], and gets an [`Outcome`] or an [`Error`].
//! Text is made last, by [`Engine::reply`].

mod address;
mod command;
mod config;
mod engine;
mod error;
mod folders;
pub mod mcp;
mod outcome;

pub use kashsearch_browser::Viewport;
pub use kashsearch_core::extract::Format;
pub use kashsearch_core::secrets::Secrets;

pub use self::command::{Command, Extraction, Interception};
pub use self::config::Config;
pub use self::engine::{Engine, Trial};
pub use self::error::{ActError, Error, Result, StepFailure};
pub use self::folders::FileError;
pub use self::outcome::{Answer, Done, Outcome, Reply, TabInfo};
