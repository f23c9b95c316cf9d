//! A browser for AI agents: say what you want, and read back only what changed.
//!
//! ```no_run
//! use kashsearch::Engine;
//!
//! # async fn run() -> kashsearch::Result<()> {
//! let engine = Engine::builder().headless(true).build();
//! println!("{}", engine.navigate("example.com").await?);
//! let outcome = engine.act("click Learn more").await?;
//! println!("{outcome}");
//! assert!(engine.assert("url contains iana.org").await?.holds);
//! engine.close().await;
//! # Ok(())
//! # }
//! ```
//!
//! An [`Engine`] has a method for the commonest tools, and [`Engine::run`] takes any [`Command`]. Either gives an
//! [`Outcome`] or an [`Error`], whose fields are for a program; [`Engine::reply`] makes the text that a model reads.
//! A program adds its own logic with an [`extract::Extractor`] or a [`resolve::Stage`], and serves the result with
//! [`mcp`].

mod address;
#[doc(hidden)]
pub mod cli;
mod command;
mod config;
mod engine;
mod error;
mod files;
mod folders;
mod logs;
pub mod mcp;
mod one_time;
mod outcome;
mod pdf;
mod progress;
mod replay;
mod report_file;
mod run;

pub use kashsearch_browser::{Viewport, WrongSite};
pub use kashsearch_page::refs::Label;
pub use kashsearch_page::secrets::Secrets;
pub use kashsearch_read::condition::Verdict;
pub use kashsearch_read::extract::Format;
pub use kashsearch_recording::Lost;
pub use kashsearch_report::diff::Diff;
pub use kashsearch_report::notice::Notice;
pub use kashsearch_report::view::View;
pub use kashsearch_trace::StepStatus;

pub use self::command::{Command, Extraction, Interception};
pub use self::config::Config;
pub(crate) use self::engine::Trial;
pub use self::engine::{Builder, Engine};
pub use self::error::{ActError, Error, Result, StepFailure};
pub use self::folders::FileError;
pub use self::outcome::{Answer, Done, Outcome, Reply, TabInfo};
pub use self::progress::{Progress, ProgressUpdates};
pub use self::replay::{RecordingError, Replay, ReplayFailure, ReplayedStep};
pub use self::run::{ActionError, Returned, RunFailure};

/// The model of a page, as extractors and stages read it.
pub mod page {
    pub use kashsearch_page::evaluator::{BoxFuture, EvaluateError, Evaluator};
    pub use kashsearch_page::geometry::Rect;
    pub use kashsearch_page::{Checked, Node, NodeId, Page, Role, Span, Visibility};
}

/// What it takes to write an extractor. Add one with [`Builder::extractor`].
pub mod extract {
    pub use kashsearch_read::extract::{ExtractError, Extractor, NODE_FIELD, Request};
}

/// What it takes to write a resolver stage. Add one with [`Builder::stage`].
pub mod resolve {
    pub use kashsearch_resolve::{Builtin, Candidate, Placement, Request, ResolveError, Stage, StageError};
}
