//! Registers KashSearch with an MCP client, in the client's configuration for one project.
//!
//! Invariant: nothing that a person wrote is lost. Every file is parsed and edited in memory before any is written.

mod json;
#[cfg(test)]
mod tests;
mod toml;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::files::{self, Access};

/// The server's name in every configuration.
const SERVER: &str = "kashsearch";
const BYTE_ORDER_MARK: &str = "\u{feff}";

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

/// Turns a file's text into the text that registers the server, which `command` starts.
type Edit = fn(text: &str, command: &str) -> Result<String, Malformed>;

impl Client {
    /// Its files, the one that lists servers first.
    fn files(self) -> &'static [(&'static str, Edit)] {
        match self {
            Self::Claude => &[(".mcp.json", json::add_server), (".claude/settings.json", json::approve_server)],
            Self::Cursor => &[(".cursor/mcp.json", json::add_server)],
            Self::Vscode => &[(".vscode/mcp.json", json::add_vscode_server)],
            Self::Codex => &[(".codex/config.toml", toml::add_server)],
            Self::Gemini => &[(".gemini/settings.json", json::add_server)],
        }
    }

    /// Whether its list of servers in `project` mentions KashSearch, rightly set up or not.
    pub(super) fn is_used_in(self, project: &Path) -> bool {
        fs::read(project.join(self.files()[0].0)).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(SERVER))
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
    Shape { key: &'static str, expected: &'static str },
}

/// Why `init` failed.
#[derive(Debug, thiserror::Error)]
pub(super) enum InitError {
    #[error("{file}: {}\nNothing was changed. Mend the file, then run init again.", cause.to_string().trim_end())]
    Malformed { file: &'static str, cause: Malformed },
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

/// Works out the changes to `client`'s files in `project`, and writes nothing.
pub(super) fn plan(client: Client, project: &Path, command: &str) -> Result<Vec<Change>, InitError> {
    let change = |&(file, edit): &(&'static str, Edit)| {
        let text = edited(&project.join(file), edit, command).map_err(|cause| InitError::Malformed { file, cause })?;
        Ok(Change { file, text })
    };
    client.files().iter().map(change).collect()
}

/// Registers the server, and returns a line on each file.
pub(super) fn run(client: Client, project: &Path, command: &str) -> Result<String, InitError> {
    let mut lines = Vec::new();
    for Change { file, text } in plan(client, project, command)? {
        let Some(text) = text else {
            lines.push(format!("{file} is already set up"));
            continue;
        };
        files::replace(&project.join(file), text.as_bytes(), Access::Shared)
            .map_err(|cause| InitError::Write { file, cause })?;
        lines.push(format!("wrote {file}"));
    }
    Ok(lines.join("\n"))
}

fn edited(path: &Path, edit: Edit, command: &str) -> Result<Option<String>, Malformed> {
    let whole = match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        read => read?,
    };
    let (mark, before) = whole.strip_prefix(BYTE_ORDER_MARK).map_or(("", &*whole), |rest| (BYTE_ORDER_MARK, rest));
    let after = edit(before, command)?;
    Ok((after != before).then(|| format!("{mark}{after}")))
}

/// How a client should start this program: by name where that works, so that the file can be shared, else by path.
pub(super) fn own_command() -> io::Result<String> {
    // Clients start no shell, which npm's Windows shims need, and lack the PATH that npx and npm scripts set.
    let works_anywhere = |found: &PathBuf| {
        let is_shim = found.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("exe"));
        !is_shim && !found.iter().any(|part| part == "node_modules")
    };
    match which::which(SERVER).ok().filter(works_anywhere) {
        Some(_) => Ok(SERVER.into()),
        None => Ok(env::current_exe()?.display().to_string()),
    }
}

/// Whether an entry's command is a copy of KashSearch that is no longer there. Any other is the person's own choice.
fn is_dangling(command: &str) -> bool {
    let is_ours = Path::new(command).file_stem().is_some_and(|name| name == SERVER);
    is_ours && !command.contains('$') && which::which(command).is_err()
}
