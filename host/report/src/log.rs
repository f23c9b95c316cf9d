//! What pages did out of sight: the requests that ended, and what was written to the console.

use std::fmt;

use kashsearch_page::secrets::Secrets;
use kashsearch_text::clip;
use kashsearch_text::escape::escape;
use serde::{Deserialize, Serialize};

/// The level of an exception that no script caught.
pub const UNCAUGHT: &str = "uncaught";
const MAX_SHOWN: usize = 160;

/// One line of the log. The strings are raw text from the page.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// A request was answered, or failed.
    Request(Request),
    /// A script wrote to the console, or threw.
    Console {
        /// `log`, `warning`, `error` and the like, or [`UNCAUGHT`].
        level: String,
        /// What it says.
        text: String,
    },
}

/// A request, and what came of it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    /// Its method.
    pub method: String,
    /// Its whole address.
    pub url: String,
    /// Its address, without the origin if that is its document's.
    pub address: String,
    /// The HTTP status of its answer, if it got one.
    pub status: Option<u16>,
    /// Its status or network error, in words.
    pub outcome: String,
    /// Whether it got an error status or broke off. One that the page called off has not failed.
    pub has_failed: bool,
    /// Whether it is a page or a script's request, and no picture, style or the like.
    pub is_data: bool,
}

impl Entry {
    /// Whether it is a failed request, a console error or an uncaught exception.
    pub fn is_fault(&self) -> bool {
        match self {
            Self::Request(request) => request.has_failed,
            Self::Console { level, .. } => matches!(&**level, "error" | "assert" | UNCAUGHT),
        }
    }

    /// The request, if it is one.
    pub fn request(&self) -> Option<&Request> {
        if let Self::Request(request) = self { Some(request) } else { None }
    }

    /// Takes the secrets out of it.
    pub fn scrub(&mut self, secrets: &Secrets) {
        match self {
            Self::Request(Request { url, address, .. }) => [url, address].into_iter().for_each(|it| secrets.scrub(it)),
            Self::Console { text, .. } => secrets.scrub(text),
        }
    }
}

/// One short line for a reply: `POST /api/save 500`, `uncaught: TypeError: …`.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |text: &str| escape(&clip(text, MAX_SHOWN));
        match self {
            Self::Request(it) => write!(f, "{} {} {}", short(&it.method), short(&it.address), it.outcome),
            Self::Console { level, text } => write!(f, "{level}: {}", short(text)),
        }
    }
}
