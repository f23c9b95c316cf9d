//! A server's entry, whatever the syntax of its file: which one is ours, and what it needs in order to work.

use std::path::{Path, PathBuf};
use std::{env, io};

use kashsearch_page::secrets::Secrets;
use serde::Deserialize;

use super::{Malformed, SERVER};
use crate::cli::settings::Flag;

const SERVE: &str = "serve";
/// The settings whose address may hold a password or a token, and their variables.
const ADDRESSES: [(&str, &str); 2] = [("--proxy", "KASHSEARCH_PROXY"), ("--cdp", "KASHSEARCH_CDP")];

/// How a project's clients are to start the server.
pub(in crate::cli) struct Launch {
    pub project: PathBuf,
    command: String,
    flags: Vec<Flag>,
    /// The flags that are not written, since the file gets shared.
    withheld: Vec<Flag>,
}

impl Launch {
    pub(super) fn new(project: PathBuf, command: String) -> Self {
        Self { project, command, flags: Vec::new(), withheld: Vec::new() }
    }

    /// This program, for the project in the working directory: by name where that works, so that the file can be
    /// shared, else by path.
    pub(in crate::cli) fn here() -> io::Result<Self> {
        // Clients start no shell, which npm's Windows shims need, and lack the PATH that npx and npm scripts set.
        let works_anywhere = |found: &PathBuf| {
            let is_shim = found.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("exe"));
            !is_shim && !found.iter().any(|part| part == "node_modules")
        };
        let command = match which::which(SERVER).ok().filter(works_anywhere) {
            Some(_) => SERVER.into(),
            None => env::current_exe()?.display().to_string(),
        };
        Ok(Self::new(env::current_dir()?, command))
    }

    /// The same with settings, but for those that may hold a secret.
    pub(in crate::cli) fn with_flags(self, flags: Vec<Flag>, secrets: &Secrets) -> Self {
        let is_private = |flag: &Flag| {
            let has_login = |value: &str| variable(flag).is_some() && value.contains(['@', '?']);
            flag.values.iter().any(|value| has_login(value) || secrets.redact(value) != *value)
        };
        let (withheld, flags) = flags.into_iter().partition(is_private);
        Self { flags, withheld, ..self }
    }

    /// A line on each setting that is left out.
    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        self.withheld.iter().map(|flag| {
            let advice = variable(flag).map_or("add it by hand".into(), |name| format!("set {name} for the client"));
            format!("note: {} may hold a secret, so it was left out; {advice}", flag.name)
        })
    }

    /// The name and content of the entry for KashSearch, or else of a new one. An unreadable entry comes as none.
    pub(super) fn find(&self, entries: Vec<(String, Option<Entry>)>) -> Result<(String, Entry), Malformed> {
        let runs_us = |entry: &Entry| self.own_arguments(entry).is_some();
        let named = entries.iter().find(|(name, _)| name == SERVER);
        match named.or_else(|| entries.iter().find(|(_, entry)| entry.as_ref().is_some_and(runs_us))).cloned() {
            Some((name, Some(entry))) => Ok((name, entry)),
            Some((key, None)) => Err(Malformed::Shape { key, expected: "an entry with a command and a list of args" }),
            None => Ok((SERVER.into(), Entry::default())),
        }
    }

    /// The command and arguments with which `entry` starts the server with these settings. All else in it stays.
    pub(super) fn mend(&self, entry: &Entry) -> Result<Entry, Malformed> {
        let mut entry = entry.clone();
        match &entry.command {
            None if entry.url.is_some() => {}
            Some(command) if self.can_start(command) => {}
            Some(command) if !is_ours(command) => return Err(Malformed::NoCommand(command.clone())),
            _ => entry.command = Some(self.command.clone()),
        }
        let serves = entry.args.iter().any(|argument| argument == SERVE);
        match self.own_arguments(&entry) {
            Some(start) if !serves => entry.args.insert(start, SERVE.into()),
            None if !serves && !self.flags.is_empty() => return Err(Malformed::NoPlaceForFlags),
            _ => {}
        }
        // A launcher such as `docker run` has flags of its own.
        let own = self.own_arguments(&entry).or(entry.args.iter().position(|argument| argument == SERVE));
        let mut arguments = entry.args.split_off(own.unwrap_or_default());
        self.flags.iter().for_each(|flag| set(&mut arguments, flag));
        entry.args.append(&mut arguments);
        Ok(entry)
    }

    /// Where the arguments for KashSearch begin, if `entry` runs it, directly or as in `npx kashsearch`.
    fn own_arguments(&self, entry: &Entry) -> Option<usize> {
        let command = entry.command.as_ref()?;
        if *command == self.command || is_ours(command) {
            return Some(0);
        }
        // Another server may be given a folder of that name, but no package's name has a slash.
        let is_package = |argument: &String| argument.split('@').next() == Some(SERVER);
        entry.args.iter().position(is_package).map(|index| index + 1)
    }

    /// A command with a variable in it is for the client to expand.
    fn can_start(&self, command: &str) -> bool {
        command == self.command
            || command.contains('$')
            || which::which_in(command, env::var_os("PATH"), &self.project).is_ok()
    }
}

/// How a client reaches one server.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub(super) struct Entry {
    pub command: Option<String>,
    pub args: Vec<String>,
    #[serde(alias = "httpUrl")]
    pub url: Option<String>,
}

fn is_ours(command: &str) -> bool {
    Path::new(command).file_stem().is_some_and(|name| name == SERVER)
}

fn variable(flag: &Flag) -> Option<&'static str> {
    ADDRESSES.iter().find(|(name, _)| *name == flag.name).map(|(_, variable)| *variable)
}

/// Writes `flag` in place of its earlier values.
fn set(arguments: &mut Vec<String>, Flag { name, values }: &Flag) {
    let is_flag = |argument: &String| argument.split('=').next() == Some(name);
    let place = arguments.iter().position(is_flag).unwrap_or(arguments.len());
    while let Some(at) = arguments.iter().position(is_flag) {
        let takes_next = !values.is_empty() && arguments[at] == *name && at + 1 < arguments.len();
        arguments.drain(at..=at + usize::from(takes_next));
    }
    let pairs = values.iter().flat_map(|value| [name, value]);
    arguments.splice(place..place, pairs.chain(values.is_empty().then_some(name)).cloned());
}
