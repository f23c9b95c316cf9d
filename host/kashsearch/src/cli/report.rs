//! What a command prints, and its exit code.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use kashsearch_trace::Flow;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::init::InitError;
use super::plugin::PluginError;
use crate::{Answer, Engine, Error, Outcome, Reply, Result};

/// How a command ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Status {
    #[default]
    Success,
    /// It ran, and what it checked does not hold.
    Failed,
    /// It gave data or ran flows, but not all that was asked for.
    Incomplete,
    Error,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Success => 0,
            Status::Failed => 1,
            Status::Incomplete | Status::Error => 2,
        })
    }
}

/// The result of a command, ready to print.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Report {
    pub status: Status,
    pub text: String,
    pub data: Value,
    /// The kind of failure or error.
    pub kind: Option<String>,
    /// Lines for stderr, which would be in the way of a program that reads the text.
    pub asides: Vec<String>,
    /// A PNG that is yet to be written.
    pub picture: Option<Vec<u8>>,
    /// The flows that were replayed, for the reports that are yet to be written.
    pub flows: Vec<Flow>,
}

impl Report {
    pub(super) fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// The report on a tool's result. `is_watch` tells a watch, whose timeout is a verdict.
    pub(super) fn of(engine: &Engine, result: &Result<Outcome>, is_watch: bool) -> Self {
        let (status, kind, mut data) = match result {
            Ok(outcome @ Outcome { answer: Some(Answer::Verdict(verdict)), .. }) if !verdict.holds => {
                (Status::Failed, Some("assertion"), json!(outcome))
            }
            Ok(outcome) => (Status::Success, None, json!(outcome)),
            Err(error @ Error::TimedOut { .. }) if is_watch => (Status::Failed, Some(error.kind()), Value::Null),
            Err(error @ Error::Replay(failure)) => (Status::Failed, Some(error.kind()), json!(failure.so_far)),
            Err(error @ Error::Step(failure)) => (Status::Error, Some(error.kind()), json!(failure.so_far)),
            Err(error @ Error::Run(failure)) => (Status::Error, Some(error.kind()), json!({ "ran": failure.ran })),
            Err(error) => (Status::Error, Some(error.kind()), Value::Null),
        };
        engine.secrets().scrub_json(&mut data);
        let Reply { text, image, .. } = engine.reply(result);
        Self { status, text, data, kind: kind.map(String::from), picture: image, ..Self::default() }
    }

    pub(super) fn print(self, as_json: bool) -> ExitCode {
        let Self { status, text, data, kind, asides, .. } = self;
        let printed = if as_json {
            let error = kind.map(|kind| json!({ "kind": kind }));
            writeln!(
                io::stdout(),
                "{}",
                json!({ "ok": status == Status::Success, "text": text, "data": data, "error": error })
            )
        } else if status == Status::Error {
            writeln!(io::stderr(), "error: {text}")
        } else if text.is_empty() {
            Ok(())
        } else {
            writeln!(io::stdout(), "{}", text.trim_end_matches('\n'))
        };
        let _ = asides.iter().try_for_each(|aside| writeln!(io::stderr(), "{aside}"));
        // A reader such as `head` may leave early.
        let is_lost = printed.is_err_and(|error| error.kind() != io::ErrorKind::BrokenPipe);
        ExitCode::from(if is_lost { Status::Error } else { status })
    }
}

/// Why a command could not be carried out, the engine's own errors apart.
#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
#[cfg_attr(test, derive(strum::VariantNames))]
#[strum(serialize_all = "snake_case")]
pub(super) enum Fault {
    #[error("{}", .0.to_string().trim_start_matches("error: ").trim_end())]
    Usage(#[from] clap::Error),
    #[error("the session {session} is running with another {}; leave that out, use another --session, or end it with: kashsearch close --session {session}", settings.join(" and "))]
    Settings { session: String, settings: Vec<String> },
    #[error("the session {session} {problem}; its log is {}", log.display())]
    Session { session: String, problem: String, log: PathBuf },
    #[error("cannot write {}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Init(#[from] InitError),
    #[error(transparent)]
    Plugin(#[from] PluginError),
    #[error(transparent)]
    Engine(#[from] Error),
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    System(#[from] io::Error),
}

impl From<Fault> for Report {
    fn from(fault: Fault) -> Self {
        let kind = if let Fault::Engine(error) = &fault { error.kind() } else { (&fault).into() };
        Self { status: Status::Error, text: fault.to_string(), kind: Some(kind.into()), ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantNames;

    use super::*;

    #[test]
    fn the_manual_lists_every_kind_of_error() {
        let manual = include_str!("../../../../docs/cli.md");
        let rows = manual.lines().skip_while(|line| !line.starts_with("| `error.kind`")).skip(2);
        let cells = rows.map_while(|row| row.split('|').nth(1));
        let mut listed: Vec<_> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();

        let mut kinds = [Error::VARIANTS, Fault::VARIANTS].concat();
        kinds.retain(|wrapper| !["step", "resolve", "engine"].contains(wrapper));
        kinds.extend(["ambiguous", "stale_ref", "not_found", "assertion", "incomplete", "doctor"]);
        kinds.sort_unstable();
        kinds.dedup();
        listed.sort_unstable();
        assert_eq!(listed, kinds);
    }
}
