//! Registers KashSearch with an MCP client, in the client's configuration for one project.
//!
//! Invariant: nothing that a person wrote is lost. Every file is parsed and edited in memory before any is written.

mod entry;
mod json;
#[cfg(test)]
mod tests;
mod toml;

use std::path::Path;
use std::{fs, io};

pub(super) use self::entry::Launch;
use self::json::Dialect;
use crate::files::{self, Access};

/// The program's name, and that of a new entry.
const SERVER: &str = "kashsearch";
/// Where Claude Code is told which servers to start without asking: by the project, and by each person.
const APPROVALS: &str = ".claude/settings.json";
const OWN_APPROVALS: &str = ".claude/settings.local.json";
const BYTE_ORDER_MARK: &str = "\u{feff}";
const CLAUDE: Dialect = Dialect { list: "mcpServers", transport: None, variable_prefix: "" };
const VSCODE: Dialect = Dialect { list: "servers", transport: Some("stdio"), variable_prefix: "env:" };

/// A program that can use KashSearch over MCP.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Client {
    /// Claude Code
    #[value(alias = "claude-code")]
    Claude,
    /// Cursor
    Cursor,
    /// Visual Studio Code
    Vscode,
    /// Codex
    Codex,
    /// Gemini CLI
    Gemini,
}

impl Client {
    /// The file that lists its servers.
    fn file(self) -> &'static str {
        match self {
            Self::Claude => ".mcp.json",
            Self::Cursor => ".cursor/mcp.json",
            Self::Vscode => ".vscode/mcp.json",
            Self::Codex => ".codex/config.toml",
            Self::Gemini => ".gemini/settings.json",
        }
    }

    /// The text of that file with an entry that starts the server, and the entry's name.
    fn register(self, text: &str, launch: &Launch) -> Result<(String, String), Malformed> {
        match self {
            Self::Claude | Self::Gemini => json::add_server(text, &CLAUDE, launch),
            Self::Cursor => json::add_server(text, &Dialect { variable_prefix: "env:", ..CLAUDE }, launch),
            Self::Vscode => json::add_server(text, &VSCODE, launch),
            Self::Codex => toml::add_server(text, launch),
        }
    }

    /// Whether its list of servers in `project` mentions KashSearch, rightly set up or not.
    pub(super) fn is_used_in(self, project: &Path) -> bool {
        fs::read(project.join(self.file())).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(SERVER))
    }
}

/// Why a configuration cannot be edited.
#[derive(Debug, thiserror::Error)]
pub(super) enum Malformed {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error(transparent)]
    Json(#[from] jsonc_parser::errors::ParseError),
    #[error(transparent)]
    Toml(#[from] toml_edit::TomlError),
    #[error("{key} is not {expected}")]
    Shape { key: String, expected: &'static str },
    #[error("the server's command {0} is not to be found")]
    NoCommand(String),
    #[error("the server is reached by an address or through a script, so its settings cannot be written here")]
    NoPlaceForFlags,
}

/// Why `init` failed.
#[derive(Debug, thiserror::Error)]
pub(super) enum InitError {
    #[error("{file}: {}\nNothing was changed. Mend the file, then run init again.", cause.to_string().trim_end())]
    Malformed { file: &'static str, cause: Malformed },
    #[error(
        "{0} holds the text of a secret, which the file must not; nothing was changed. Unset that secret's variable for init, or add the flag by hand"
    )]
    HoldsSecret(String),
    #[error("cannot write {file}: {cause}")]
    Write { file: &'static str, cause: io::Error },
}

/// What registering the server does to one file.
#[derive(Debug)]
pub(super) struct Change {
    /// The file, relative to the project.
    pub file: &'static str,
    /// Its new text; none if it is right as it stands.
    pub text: Option<String>,
}

impl Change {
    fn of(
        project: &Path,
        file: &'static str,
        edit: impl FnOnce(&str) -> Result<String, Malformed>,
    ) -> Result<Self, InitError> {
        let text = edited(&project.join(file), edit).map_err(|cause| InitError::Malformed { file, cause })?;
        Ok(Self { file, text })
    }
}

/// Works out the changes to `client`'s files, the list of servers first, and writes nothing.
pub(super) fn plan(client: Client, launch: &Launch) -> Result<Vec<Change>, InitError> {
    let mut name = String::new();
    let mut changes = vec![Change::of(&launch.project, client.file(), |text| {
        let edited;
        (edited, name) = client.register(text, launch)?;
        Ok(edited)
    })?];
    if client == Client::Claude {
        let approval = |file| Change::of(&launch.project, file, |text| json::approve_server(text, &name));
        let own = approval(OWN_APPROVALS).ok().filter(|own| own.text.is_none());
        changes.push(own.map_or_else(|| approval(APPROVALS), Ok)?);
    }
    Ok(changes)
}

/// Registers the server, and returns a line on each file, and one on the variables that the client needs.
pub(super) fn run(client: Client, launch: &Launch) -> Result<String, InitError> {
    let mut lines = Vec::new();
    for Change { file, text } in plan(client, launch)? {
        let Some(text) = text else {
            lines.push(format!("{file} is already set up"));
            continue;
        };
        files::replace(&launch.project.join(file), text.as_bytes(), Access::Shared)
            .map_err(|cause| InitError::Write { file, cause })?;
        lines.push(format!("wrote {file}"));
    }
    if !launch.variables().is_empty() {
        lines.push(format!("note: set {} in the client's environment", launch.variables().join(" and ")));
    }
    Ok(lines.join("\n"))
}

fn edited(path: &Path, edit: impl FnOnce(&str) -> Result<String, Malformed>) -> Result<Option<String>, Malformed> {
    let whole = match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        read => read?,
    };
    let (mark, before) = whole.strip_prefix(BYTE_ORDER_MARK).map_or(("", &*whole), |rest| (BYTE_ORDER_MARK, rest));
    let after = edit(before)?;
    Ok((after != before).then(|| format!("{mark}{after}")))
}
