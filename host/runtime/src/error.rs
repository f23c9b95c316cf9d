//! Why a plugin did not load, or gave no answer.

use std::io;
use std::time::Duration;

use crate::limits::{self, size};
use crate::manifest::{Kind, ManifestError};

/// Why a file is no plugin that can run.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file or its folder could not be read.
    #[error("it cannot be read: {0}")]
    Unreadable(String),
    /// It is larger than [`limits::FILE`].
    #[error("it is over the limit of {}", size(limits::FILE))]
    TooLarge,
    /// It is JavaScript, and larger than [`limits::SOURCE`].
    #[error(
        "it is over the limit of {} for JavaScript; compile it with `kashsearch plugin build`",
        size(limits::SOURCE)
    )]
    SourceTooLarge,
    /// It is JavaScript that cannot be parsed, throws as it loads, or exports no plugin.
    #[error("{0}")]
    Script(String),
    /// The file of its settings cannot be read.
    #[error("the file of its settings is wrong: {0}")]
    Settings(String),
    /// It is something else altogether, or a core module.
    #[error("it is no WebAssembly component; make one with `kashsearch plugin build`")]
    NotAComponent,
    /// It starts as a component, but does not go on as one.
    #[error("it is damaged or only half written: {0}")]
    Damaged(String),
    /// It does not say what it is.
    #[error("it has no manifest; `kashsearch plugin build` adds one")]
    NoManifest,
    /// What it says of itself is not valid.
    #[error("{}{}", if matches!(.0, ManifestError::BadSetting(_)) { "" } else { "its manifest is wrong: " }, .0)]
    Manifest(#[from] ManifestError),
    /// It was built against a version of the interface that this host does not know.
    #[error(
        "it needs version {0} of the plugin interface, and this KashSearch has 1; rebuild it, or update KashSearch"
    )]
    UnknownVersion(String),
    /// Its manifest announces something that its code lacks.
    #[error("its manifest has [{}], but its code exports no {}", .0.section(), .0)]
    NotExported(Kind),
    /// It imports what the sandbox does not provide, or its functions have the wrong types.
    #[error("it does not fit the plugin interface: {0}")]
    Mismatch(String),
    /// Its code is not valid, or failed while starting.
    #[error("it cannot be started: {0}")]
    Unstartable(String),
}

impl From<io::Error> for LoadError {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

/// Why a call gave no answer.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CallError {
    /// The plugin turned out to be broken.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// It is not ready yet.
    #[error("it is still compiling; try again in a few seconds")]
    Compiling,
    /// It returned an error of its own.
    #[error("{0}")]
    Declined(String),
    /// It ran past its time.
    #[error("it ran for over {0:?}")]
    TimedOut(Duration),
    /// It made more than [`limits::CALLS`].
    #[error("it made over {} calls", limits::CALLS)]
    TooManyCalls,
    /// It wanted more than [`limits::MEMORY`].
    #[error("it needs over {} of memory", size(limits::MEMORY))]
    OutOfMemory,
    /// It recursed too deeply.
    #[error("it overflowed its stack")]
    StackOverflow,
    /// It handed over more than [`limits::OUTPUT`].
    #[error("its output is over {}", size(limits::OUTPUT))]
    HugeOutput,
    /// It logged more than [`limits::LOG`].
    #[error("it logged over {}", size(limits::LOG))]
    HugeLog,
    /// It panicked or trapped.
    #[error("it crashed ({0})")]
    Crashed(String),
    /// Its result could not be parsed.
    #[error("its result is not JSON: {0}")]
    NotJson(String),
    /// Its result names a node that does not exist.
    #[error("it named node {0}, which the page does not have")]
    UnknownNode(String),
    /// A stage gave a confidence that is out of range, or no number.
    #[error("it gave a confidence of {0}, which is not between 0 and 1")]
    BadConfidence(f64),
}
