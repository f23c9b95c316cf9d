//! The background browser that commands share, and what its two sides say to each other.
//!
//! Invariant: a command is sent only after a greeting, and only once, so no retry can repeat an action.

mod client;
mod daemon;
mod door;

use std::collections::BTreeMap;

use kashsearch_text::values::Values;
use serde::{Deserialize, Serialize};

pub(super) use self::client::Client;
pub(super) use self::daemon::host;
use super::errand::Errand;
use crate::Config;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What a session says first, so that a command can tell whether it is the one that was asked for.
#[derive(Serialize, Deserialize)]
struct Greeting {
    version: String,
    config: serde_json::Value,
    secrets: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
enum Request {
    Run(Box<Errand>),
    Close,
}

fn secrets(config: &Config) -> BTreeMap<String, String> {
    let mut values = Values::default();
    config.all_secrets().add_to(&mut values);
    values.iter().map(|(name, value)| (name.into(), value.into())).collect()
}
