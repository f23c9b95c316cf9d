//! KashSearch's plugin host: it builds, loads, sandboxes and reloads WebAssembly components.
//!
//! [`Plugins`] keeps up with folders of plugins and offers them as extractors, stages and actions. A [`Plugin`] is
//! one of them, compiled or in JavaScript, and runs on any page model or against any [`Tools`]. So does a script.
//!
//! Invariant: nothing that a plugin does, and no compilation, occupies a thread of the caller's runtime.

mod binary;
mod bundled;
mod error;
mod folder;
pub mod installed;
mod interpreter;
pub mod limits;
mod manifest;
mod model;
pub mod pdf;
mod plugin;
mod plugins;
pub mod project;
mod roster;
mod running;
mod sandbox;
mod watch;

pub use self::error::{CallError, LoadError};
pub use self::manifest::{Access, Action, BadValue, Kind, Manifest, ManifestError, Params};
pub use self::plugin::{Plugin, run_script};
pub use self::plugins::Plugins;
pub use self::roster::{Entry, News, Roster};
pub use self::running::Failure;
pub use self::sandbox::bindings::kashsearch::plugin::model::Fault;
pub use self::sandbox::bindings::kashsearch::plugin::tools::Response;
pub use self::sandbox::{Report, Request, Sandbox, Tools, give_way};
