//! KashSearch's Chrome driver: launch, capture, input and settling.
//!
//! A [`Browser`] holds [`Context`]s, each one agent's set of [`Tab`]s. A tab gives out the page model of
//! `kashsearch-core` and takes real input; what to do with either is the engine's business.
//!
//! Invariants: every wait on Chrome has a deadline, and JavaScript takes its arguments as data.

mod browser;
mod cdp;
mod context;
mod downloads;
mod error;
mod journal;
mod launch;
mod scripts;
mod tab;
mod traffic;

pub use self::browser::{Browser, Options, Viewport};
pub use self::context::Context;
pub use self::error::{Error, Result};
pub use self::launch::locate;
pub use self::tab::{Align, Message, Obstacle, Screenshot, Scrolled, Snapshot, Tab};
