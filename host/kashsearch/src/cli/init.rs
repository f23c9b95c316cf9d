//! Registers KashSearch with an MCP client, in the client's configuration for one project, and installs the skill.
//!
//! Invariant: nothing that a person wrote is lost. Every file is parsed and edited in memory before any is written.

mod entry;
mod json;
mod obstacle;
mod skill;
#[cfg(test)]
mod tests;
mod toml;

use std::path::Path;
use std::{fs, io};

use self::entry::Entry;
pub(super) use self::entry::Launch;
use self::json::{Dialect, Syntax};
use self::obstacle::Settings;
pub(super) use self::obstacle::UserFiles;
use crate::files::{self, Access};

/// The program's name, and that of a new entry.
const SERVER: &str = "kashsearch";
/// Where Claude Code is told which servers to start without asking: by the project, and by each person.
const APPROVALS: &str = ".claude/settings.json";
const OWN_APPROVALS: &str = ".claude/settings.local.json";
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// The flags that limit what an agent can do through the server.
const GUARDS: [&str; 4] = ["--allow-origin", "--deny-inject", "--secret-site", "--proxy"];
const CLAUDE: Dialect =
    Dialect { syntax: Syntax::Strict, remote_transport: Some("http"), needs_strings: true, ..GEMINI };
const GEMINI: Dialect = Dialect {
    syntax: Syntax::Comments,
    list: "mcpServers",
    transport: None,
    remote_transport: None,
    variable_prefix: "",
    needs_strings: false,
};
const CURSOR: Dialect = Dialect { syntax: Syntax::CommentsAndTrailingCommas, variable_prefix: "env:", ..GEMINI };
const VSCODE: Dialect = Dialect { list: "servers", transport: Some("stdio"), ..CURSOR };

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

    /// Where it reads the skill. All but Claude Code share one folder.
    fn skill_file(self) -> &'static str {
        match self {
            Self::Claude => ".claude/skills/kashsearch/SKILL.md",
            Self::Cursor | Self::Vscode | Self::Codex | Self::Gemini => ".agents/skills/kashsearch/SKILL.md",
        }
    }

    /// The text of its list of servers with an entry that starts the server, and that entry.
    fn register(self, text: &str, launch: &Launch) -> Result<(String, Registered), Malformed> {
        match self {
            Self::Claude => json::add_server(text, &CLAUDE, launch),
            Self::Gemini => json::add_server(text, &GEMINI, launch),
            Self::Cursor => json::add_server(text, &CURSOR, launch),
            Self::Vscode => json::add_server(text, &VSCODE, launch),
            Self::Codex => toml::add_server(text, launch),
        }
    }

    /// Whether its list of servers in `project` mentions KashSearch, rightly set up or not.
    pub(super) fn is_used_in(self, project: &Path) -> bool {
        fs::read(project.join(self.file())).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(SERVER))
    }
}

/// The server as a client's list has it.
#[derive(Default)]
pub(super) struct Registered {
    pub name: String,
    is_guarded: bool,
}

impl Registered {
    fn new(name: String, entry: &Entry) -> Self {
        let is_guard = |argument: &String| argument.split('=').next().is_some_and(|flag| GUARDS.contains(&flag));
        Self { name, is_guarded: entry.args.iter().any(is_guard) }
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
    #[error("the server would refuse its arguments: {0}")]
    Arguments(String),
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
    #[error("here {APPROVALS} holds for all your projects, so nothing was changed; run init in a project's folder")]
    NoProject,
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

/// Works out the changes that make `client` start the server, the list of servers first, and writes nothing.
pub(super) fn plan(client: Client, launch: &Launch) -> Result<(Vec<Change>, Registered), InitError> {
    let (project, mut server) = (&launch.project, Registered::default());
    let mut changes = vec![Change::of(project, client.file(), |text| {
        let edited;
        (edited, server) = client.register(text, launch)?;
        Ok(edited)
    })?];
    if client == Client::Claude {
        changes.extend(approvals(project, &server.name)?);
    }
    Ok((changes, server))
}

/// The changes to Claude Code's settings. It ignores a file that it cannot parse, so one that is not needed may be such.
fn approvals(project: &Path, name: &str) -> Result<Vec<Change>, InitError> {
    let lifted =
        |file| Change::of(project, file, |text| json::lift_refusal(text, name)).ok().filter(|it| it.text.is_some());
    let own = Settings::json(project.join(OWN_APPROVALS), Syntax::Strict).values;
    let shared = if json::approves(&own, name) {
        lifted(APPROVALS)
    } else {
        Some(Change::of(project, APPROVALS, |text| json::approve_server(text, name, &own))?)
    };
    Ok(shared.into_iter().chain(lifted(OWN_APPROVALS)).collect())
}

/// Registers the server and installs the skill. Returns a line on each file, then one on each thing that is left to do.
pub(super) fn run(client: Client, launch: &Launch, user: &UserFiles) -> Result<String, InitError> {
    let ((mut changes, server), mut notes) = (plan(client, launch)?, Vec::new());
    // Claude Code would start whatever any folder lists under our name.
    let approves = changes.iter().any(|change| change.file == APPROVALS && change.text.is_some());
    if approves && user.is_claude_settings(&launch.project.join(APPROVALS)) {
        return Err(InitError::NoProject);
    }
    let (skill_file, mut is_edited) = (client.skill_file(), false);
    if server.is_guarded {
        let reason = "it teaches the command line, where the server's guards do not hold";
        let has_skill = launch.project.join(skill_file).exists();
        notes.push(if has_skill {
            format!("remove {skill_file}: {reason}")
        } else {
            format!("the skill is left out: {reason}")
        });
    } else {
        let change = Change::of(&launch.project, skill_file, |installed| {
            let updated = skill::updated(installed, &launch.command);
            is_edited = updated.is_none();
            Ok(updated.unwrap_or_else(|| installed.into()))
        })?;
        if is_edited {
            notes.push(format!("{skill_file} has edits, so it is kept; delete it to get this version's"));
        } else {
            changes.push(change);
        }
    }

    let mut lines = Vec::new();
    for Change { file, text } in changes {
        let Some(text) = text else {
            lines.push(format!("{file} is already set up"));
            continue;
        };
        files::replace(&launch.project.join(file), text.as_bytes(), Access::Shared)
            .map_err(|cause| InitError::Write { file, cause })?;
        lines.push(format!("wrote {file}"));
    }
    if !launch.variables().is_empty() {
        notes.push(format!("set {} in the client's environment", launch.variables().join(" and ")));
    }
    notes.extend(user.check(client, &launch.project, &server.name).err().map(|obstacle| obstacle.to_string()));
    lines.extend(notes.iter().map(|note| format!("note: {note}")));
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
