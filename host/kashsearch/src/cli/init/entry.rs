//! A server's entry, whatever the syntax of its file: which one is ours, and what it needs in order to work.

use std::path::{Path, PathBuf};
use std::{env, io, iter};

use kashsearch_page::secrets::Secrets;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{InitError, Malformed, SERVER};
use crate::Config;
use crate::cli::arguments::Invocation;
use crate::cli::settings::Flag;
use crate::config::ContextKind;
use crate::config::variables::{FROM_VARIABLE, SECRET_PREFIX};

const SERVE: &str = "serve";

/// How a project's clients are to start the server.
pub(in crate::cli) struct Launch {
    pub project: PathBuf,
    pub(super) command: String,
    flags: Vec<Flag>,
    /// The variables that the client has to pass on. Their values are never written, since the file gets shared.
    variables: Vec<String>,
    /// The variables that gave settings, for a client that would not let the server inherit them.
    pub(super) inherited: Vec<String>,
}

impl Launch {
    pub(super) fn new(project: PathBuf, command: String) -> Self {
        Self { project, command, flags: Vec::new(), variables: Vec::new(), inherited: Vec::new() }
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

    /// The same with the flags that were `typed`, and with the variables of `config` and `secrets`.
    ///
    /// An address that came from its variable, or that may hold a login, is written as `env:NAME`. The server then
    /// refuses to start without that variable, where it would otherwise go round the proxy.
    pub(in crate::cli) fn with_settings(
        mut self,
        typed: Vec<Flag>,
        config: &Config,
        secrets: &Secrets,
    ) -> Result<Self, InitError> {
        let holds_secret = |value: &String| secrets.redact(value) != *value;
        self.flags = typed;
        for (flag, variable, address) in
            [("--proxy", "KASHSEARCH_PROXY", &config.proxy), ("--cdp", "KASHSEARCH_CDP", &config.cdp)]
        {
            let Some(address) = address else { continue };
            let is_typed = self.flags.iter().any(|typed| typed.name == flag);
            if !is_typed || address.contains(['@', '?']) || holds_secret(address) {
                self.flags.retain(|typed| typed.name != flag);
                self.flags.push(Flag { name: flag.into(), values: vec![format!("{FROM_VARIABLE}{variable}")] });
                self.variables.push(variable.into());
            }
        }
        // A secret's name, which --secret-site holds, may happen to equal some secret's value.
        let is_private = |flag: &&Flag| flag.name != "--secret-site" && flag.values.iter().any(holds_secret);
        if let Some(flag) = self.flags.iter().find(is_private) {
            return Err(InitError::HoldsSecret(flag.name.clone()));
        }
        self.variables.extend(secrets.names().iter().map(|name| format!("{SECRET_PREFIX}{name}")));
        Ok(self)
    }

    /// The same for a person who gives settings through these `variables`.
    pub(in crate::cli) fn inheriting(self, variables: Vec<String>) -> Self {
        Self { inherited: variables, ..self }
    }

    /// The variables that the client has to pass on.
    pub(super) fn variables(&self) -> &[String] {
        &self.variables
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
        if self.own_arguments(&entry).is_some() {
            self.check_arguments(&arguments).map_err(Malformed::Arguments)?;
        }
        entry.args.append(&mut arguments);
        Ok(entry)
    }

    /// Says why the server would not start with these arguments, unless they depend on the client's variables.
    fn check_arguments(&self, arguments: &[String]) -> Result<(), String> {
        if arguments.iter().any(|argument| argument.contains('$') || argument.contains(FROM_VARIABLE)) {
            return Ok(());
        }
        let first_line =
            |error: clap::Error| error.to_string().lines().take(1).collect::<String>().replace("error: ", "");
        let Invocation { settings, .. } =
            Invocation::parse(iter::once(SERVER).chain(arguments.iter().map(String::as_str))).map_err(first_line)?;
        settings.config.check_conflicts(ContextKind::Main).map_err(|error| error.to_string())?;
        let mut browsers =
            settings.typed().into_iter().filter(|flag| flag.name == "--chrome").flat_map(|flag| flag.values);
        browsers
            .find(|browser| !self.can_start(browser))
            .map_or(Ok(()), |browser| Err(format!("--chrome {browser} is not to be found")))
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
    pub env: Map<String, Value>,
}

impl Entry {
    /// For the clients that take nothing but strings as the values of variables.
    pub(super) fn check_variables(&self) -> Result<(), Malformed> {
        let other = self.env.iter().find(|(_, value)| !value.is_string());
        other.map_or(Ok(()), |(name, _)| Err(Malformed::Shape { key: format!("env.{name}"), expected: "a string" }))
    }
}

fn is_ours(command: &str) -> bool {
    Path::new(command).file_stem().is_some_and(|name| name == SERVER)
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
