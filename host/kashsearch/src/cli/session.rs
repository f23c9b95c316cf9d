//! The background browser that commands share, and what its two sides say to each other.
//!
//! Invariant: a command is sent only after a greeting, and only once, so no retry can repeat an action.

mod client;
mod daemon;
mod files;

use std::collections::BTreeMap;

use kashsearch_text::values::Values;
use serde::{Deserialize, Serialize};

pub(super) use self::client::Client;
pub(super) use self::daemon::host;
use super::report::Report;
use super::settings::Settings;
use super::tool_request::ToolRequest;
use crate::{Config, Progress};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What a session says first, to whoever connects. It tells nothing of the session's settings or secrets.
#[derive(Serialize, Deserialize)]
struct Greeting {
    version: String,
}

#[derive(Serialize, Deserialize)]
enum Request {
    Run(Box<Call>),
    Close,
}

/// What a session says of a call: any number of updates, and then the report. A caller cancels by hanging up.
#[derive(Serialize, Deserialize)]
enum Response {
    Progress(Progress),
    Report(Report),
}

/// A tool's request, with all that its caller expects of the session.
#[derive(Serialize, Deserialize)]
struct Call {
    request: ToolRequest,
    settings: Settings,
    secrets: BTreeMap<String, String>,
}

fn secrets(config: &Config) -> BTreeMap<String, String> {
    let mut values = Values::default();
    config.all_secrets().add_to(&mut values);
    values.iter().map(|(name, value)| (name.into(), value.into())).collect()
}
