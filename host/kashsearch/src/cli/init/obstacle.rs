//! Finds what keeps a client from starting a server that its project lists: a person's settings, or a lack of trust.
//!
//! Invariant: this only reads. To trust a folder, or to change what holds for all of their projects, is for the person.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, iter};

use serde_json::Value;

use super::json::{self, Syntax, lists};
use super::{APPROVALS, BYTE_ORDER_MARK, Client, OWN_APPROVALS};

/// Why a client does not start the server, and what to do about it.
#[derive(Debug, thiserror::Error)]
pub(in crate::cli) enum Obstacle {
    #[error("{client} does not trust this folder yet; run {command} here and accept its question")]
    Untrusted { client: &'static str, command: &'static str },
    #[error("{key} in {} keeps the server from starting; change it there", file.display())]
    Setting { key: String, file: PathBuf },
    #[error("Codex cannot read {}; mend it\n{}", file.display(), cause.to_string().trim_end())]
    Unreadable { file: PathBuf, cause: Box<toml_edit::de::Error> },
}

/// Where the clients keep what holds for all of a person's projects.
pub(in crate::cli) struct UserFiles {
    claude_settings: PathBuf,
    claude_state: PathBuf,
    codex_config: PathBuf,
    gemini_folder: PathBuf,
    gemini_trust: PathBuf,
    gemini_trusts_all: bool,
}

impl UserFiles {
    pub(in crate::cli) fn here() -> Self {
        Self::new(&env::home_dir().unwrap_or_default(), |name| {
            env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
        })
    }

    pub(super) fn new(home: &Path, variable: impl Fn(&str) -> Option<PathBuf>) -> Self {
        let claude = variable("CLAUDE_CONFIG_DIR");
        let gemini_folder = variable("GEMINI_CLI_HOME").as_deref().unwrap_or(home).join(".gemini");
        Self {
            claude_state: claude.as_deref().unwrap_or(home).join(".claude.json"),
            claude_settings: claude.unwrap_or(home.join(".claude")).join("settings.json"),
            codex_config: variable("CODEX_HOME").unwrap_or(home.join(".codex")).join("config.toml"),
            gemini_trust: variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
                .unwrap_or(gemini_folder.join("trustedFolders.json")),
            gemini_trusts_all: variable("GEMINI_CLI_TRUST_WORKSPACE").is_some_and(|it| it.as_os_str() == "true"),
            gemini_folder,
        }
    }

    /// Whether `file`, which need not exist yet, holds Claude Code's settings for all projects.
    pub(super) fn is_claude_settings(&self, file: &Path) -> bool {
        let mut outer = iter::zip(file.ancestors(), self.claude_settings.ancestors());
        let differing = outer.find(|(one, other)| one.exists() || one.file_name() != other.file_name());
        differing.is_some_and(|(one, other)| is_same_folder(one, other))
    }

    /// Checks that `client` starts the server that `project` lists as `name`.
    pub(in crate::cli) fn check(&self, client: Client, project: &Path, name: &str) -> Result<(), Obstacle> {
        match client {
            Client::Claude => self.check_claude(project, name),
            Client::Codex => self.check_codex(project, name),
            Client::Gemini => self.check_gemini(project, name),
            Client::Cursor | Client::Vscode => Ok(()),
        }
    }

    fn check_claude(&self, project: &Path, name: &str) -> Result<(), Obstacle> {
        let root = repository_roots(project).pop().unwrap_or(project.into());
        let user = Settings::json(self.claude_settings.clone(), Syntax::Strict);
        let mut state = Settings::json(self.claude_state.clone(), Syntax::Strict);
        state.values = of_folder(&state.values["projects"], &root).cloned().unwrap_or_default();
        let of_project = [project.join(APPROVALS), project.join(OWN_APPROVALS), root.join(OWN_APPROVALS)]
            .map(|file| Settings::json(file, Syntax::Strict));

        let names = |rules: &Value| rules.as_array().into_iter().flatten().any(|rule| rule["serverName"] == name);
        // A rule of another kind goes by the server's command or address, and may well allow it.
        let names_only_others = |rules: &Value| {
            rules.as_array().is_some_and(|all| all.iter().all(|rule| rule["serverName"].is_string())) && !names(rules)
        };
        state.refuse_if("/disabledMcpServers", |list| lists(list, name))?;
        for settings in of_project.iter().chain([&user, &state]) {
            settings.refuse_if("/disabledMcpjsonServers", |list| lists(list, name))?;
            settings.refuse_if("/deniedMcpServers", names)?;
        }
        // The lists of allowed servers add up.
        let limiting = || of_project.iter().chain([&user]).filter(|it| it.values["allowedMcpServers"].is_array());
        if limiting().all(|settings| names_only_others(&settings.values["allowedMcpServers"])) {
            limiting().try_for_each(|settings| settings.refuse_if("/allowedMcpServers", Value::is_array))?;
        }
        // A project's own approval counts only once the folder is trusted.
        let is_trusted = state.values["hasTrustDialogAccepted"] == true || json::approves(&user.values, name);
        is_trusted.then_some(()).ok_or(Obstacle::Untrusted { client: "Claude Code", command: "claude" })
    }

    fn check_codex(&self, project: &Path, name: &str) -> Result<(), Obstacle> {
        let user = Settings::toml(self.codex_config.clone())?;
        let enabled = format!("/mcp_servers/{name}/enabled");
        if Settings::toml(project.join(Client::Codex.file()))?.values.pointer(&enabled).is_none() {
            user.refuse_if(&enabled, |enabled| *enabled == false)?;
        }
        let mut folders = iter::once(project.to_owned()).chain(repository_roots(project));
        let level = folders.find_map(|folder| of_folder(&user.values["projects"], &folder)?["trust_level"].as_str());
        (level == Some("trusted")).then_some(()).ok_or(Obstacle::Untrusted { client: "Codex", command: "codex" })
    }

    fn check_gemini(&self, project: &Path, name: &str) -> Result<(), Obstacle> {
        let read = |file| Settings::json(file, Syntax::Comments);
        let user = read(self.gemini_folder.join("settings.json"));
        for settings in [&read(project.join(Client::Gemini.file())), &user] {
            settings.refuse_if("/mcp/excluded", |list| lists(list, name))?;
            settings.refuse_if("/mcp/allowed", |list| list.get(0).is_some() && !lists(list, name))?;
        }
        read(self.gemini_folder.join("mcp-server-enablement.json"))
            .refuse_if(&format!("/{}/enabled", name.to_lowercase()), |enabled| *enabled == false)?;

        let covers_project = |(folder, level): &(&String, &Value)| {
            let folder = Path::new(folder).ancestors().nth(usize::from(*level == "TRUST_PARENT"));
            folder.is_some_and(|folder| project.ancestors().any(|outer| is_same_folder(outer, folder)))
        };
        let rules = read(self.gemini_trust.clone()).values;
        let nearest = rules.as_object().into_iter().flatten().filter(covers_project).max_by_key(|(it, _)| it.len());
        let is_trusted = self.gemini_trusts_all
            || user.values["security"]["folderTrust"]["enabled"] == false
            || nearest.is_some_and(|(_, level)| level != "DO_NOT_TRUST");
        is_trusted.then_some(()).ok_or(Obstacle::Untrusted { client: "Gemini CLI", command: "gemini" })
    }
}

/// What a file sets. One that is missing sets nothing.
pub(super) struct Settings {
    file: PathBuf,
    pub values: Value,
}

impl Settings {
    /// A file that cannot be parsed sets nothing either.
    pub(super) fn json(file: PathBuf, syntax: Syntax) -> Self {
        Self { values: json::read(&text_of(&file), syntax).unwrap_or_default(), file }
    }

    /// Codex does not start with a file that it cannot parse.
    fn toml(file: PathBuf) -> Result<Self, Obstacle> {
        match toml_edit::de::from_str(&text_of(&file)) {
            Ok(values) => Ok(Self { file, values }),
            Err(cause) => Err(Obstacle::Unreadable { file, cause: cause.into() }),
        }
    }

    /// Fails if the value at this JSON pointer `refuses` the server.
    fn refuse_if(&self, pointer: &str, refuses: impl FnOnce(&Value) -> bool) -> Result<(), Obstacle> {
        if self.values.pointer(pointer).is_some_and(refuses) {
            return Err(Obstacle::Setting { key: pointer[1..].replace('/', "."), file: self.file.clone() });
        }
        Ok(())
    }
}

fn text_of(file: &Path) -> String {
    fs::read_to_string(file).unwrap_or_default().trim_start_matches(BYTE_ORDER_MARK).into()
}

/// The entry for `folder` in an object whose keys are paths.
fn of_folder<'a>(entries: &'a Value, folder: &Path) -> Option<&'a Value> {
    entries.as_object()?.iter().find(|(key, _)| is_same_folder(key.as_ref(), folder)).map(|(_, entry)| entry)
}

fn is_same_folder(one: &Path, other: &Path) -> bool {
    dunce::canonicalize(one).is_ok_and(|one| dunce::canonicalize(other).is_ok_and(|other| one == other))
}

/// The top of the git work tree that holds `folder`, then that of the repository's main one. Trust goes by these.
fn repository_roots(folder: &Path) -> Vec<PathBuf> {
    let question = ["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"];
    let answer = Command::new("git").args(question).current_dir(folder).output().map(|output| output.stdout);
    let answer = String::from_utf8(answer.unwrap_or_default()).unwrap_or_default();
    let mut lines = answer.lines();
    let (top, main) = (lines.next(), lines.next().and_then(|shared| shared.strip_suffix("/.git")));
    top.into_iter().chain(main).map(PathBuf::from).collect()
}
