//! KashSearch's plugin host: it builds, loads, sandboxes and reloads WebAssembly components.
//!
//! [`Plugins`] keeps up with folders of plugins and offers them as the extractors and stages of `kashsearch-core`.
//! A [`Plugin`] is one of them, and runs on any page model.
//!
//! Invariant: nothing that a plugin does, and no compilation, occupies a thread of the caller's runtime.

mod binary;
mod bundled;
mod error;
mod folder;
pub mod installed;
pub mod limits;
mod manifest;
mod model;
mod plugin;
mod plugins;
pub mod project;
mod roster;
mod running;
mod sandbox;
mod watch;

pub use self::error::{CallError, LoadError};
pub use self::manifest::{Kind, Manifest, ManifestError};
pub use self::plugin::Plugin;
pub use self::plugins::Plugins;
pub use self::roster::{Entry, News, Roster};
pub use self::sandbox::{Report, Sandbox, give_way};
