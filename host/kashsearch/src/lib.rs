//! A browser for AI agents: say what you want, and read back only what changed.
//!
//! Every front end builds a [`Command`], hands it to an [`Engine`], and gets an [`Outcome`] or an [`Error`].
//! Text is made last, by [`Engine::reply`].

mod address;
#[doc(hidden)]
pub mod cli;
mod command;
mod config;
mod engine;
mod error;
mod folders;
mod files;
pub mod mcp;
mod outcome;
mod replay;

pub use kashsearch_browser::Viewport;
pub use kashsearch_core::extract::Format;
pub use kashsearch_core::secrets::Secrets;

pub use self::command::{Command, Extraction, Interception};
pub use self::config::Config;
pub use self::engine::{Engine, Trial};
pub use self::error::{ActError, Error, Result, StepFailure};
pub use self::folders::FileError;
pub use self::outcome::{Answer, Done, Outcome, Reply, TabInfo};
pub use self::replay::{RecordingError, Replay, ReplayFailure, ReplayedStep, StepStatus};
