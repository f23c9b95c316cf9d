//! The settings as a command line gives them.

use std::any::TypeId;
use std::io;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::Config;

const HEADING: &str = "Settings";
/// The fields of [`Config`] that limit what a session may do, or decide whose browser, logins and network it uses.
const GUARDS: [&str; 7] = ["allow_origins", "deny_inject", "secret_sites", "proxy", "proxy_bypass", "profile", "cdp"];

/// The configuration, and how much of it the caller asked for.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Settings {
    /// Its paths are absolute, since a background browser serves callers in many directories.
    pub config: Config,
    given: Vec<Given>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Given {
    /// The field of [`Config`].
    id: String,
    flag: String,
    /// Whether it is from the command line, and not from a variable.
    is_typed: bool,
}

/// A setting as it is typed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Flag {
    /// Such as `--profile`.
    pub name: String,
    /// None for a switch, and several for a flag that is repeated.
    pub values: Vec<String>,
}

impl Settings {
    /// Lets `grammar` take the settings before and after any subcommand.
    pub(super) fn add_to(grammar: clap::Command) -> clap::Command {
        // Of a global flag, clap keeps only what the last subcommand was given, so each takes its own lists.
        let unshare = |setting: Arg| if is_list(&setting) { setting.global(false) } else { setting };
        let grammar = Config::augment_args(grammar.next_help_heading(HEADING)).mut_args(unshare);
        let lists: Vec<_> = grammar.get_arguments().filter(|setting| is_list(setting)).cloned().collect();
        add_to_subcommands(grammar, &lists)
    }

    pub(super) fn read(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let levels = Vec::from_iter(std::iter::successors(Some(matches), |level| Some(level.subcommand()?.1)));
        let configs = levels.iter().map(|level| Config::from_arg_matches(level).map(|config| json!(config)));
        let configs = configs.collect::<Result<Vec<_>, _>>()?;
        let (mut config, mut given) = (configs[0].clone(), Vec::new());
        for setting in Config::augment_args(clap::Command::new("")).get_arguments() {
            let id = setting.get_id().as_str();
            let source = levels.iter().filter_map(|level| level.value_source(id)).max();
            let Some(source) = source.filter(|source| *source != ValueSource::DefaultValue) else { continue };
            given.push(Given { id: id.into(), flag: flag_of(setting), is_typed: source == ValueSource::CommandLine });
            if is_list(setting) {
                config[id] = configs.iter().filter_map(|level| level[id].as_array()).flatten().cloned().collect();
            }
            // A program's bare name is looked up on PATH.
            let is_bare = id == "chrome" && config[id].as_str().is_some_and(|name| Path::new(name).iter().count() == 1);
            if setting.get_value_parser().type_id() == TypeId::of::<PathBuf>() && !is_bare {
                make_absolute(&mut config[id])?;
            }
        }
        Ok(Self { config: serde_json::from_value(config).map_err(io::Error::from)?, given })
    }

    /// Takes `--report` out, for a command that writes a report of its own.
    pub(super) fn take_report(&mut self) -> Option<PathBuf> {
        self.given.retain(|given| given.id != "report");
        self.config.report.take()
    }

    /// The flags that were given with other values than `running` has.
    pub(super) fn differing_from(&self, running: &Config) -> Vec<String> {
        let [own, running] = [&self.config, running].map(|config| json!(config.clone().normalized()));
        self.given.iter().filter(|given| own[&given.id] != running[&given.id]).map(|given| given.flag.clone()).collect()
    }

    /// These settings with the guards of an earlier process of their session, and the flags that this adds.
    /// A guard that was given anew replaces the earlier one.
    pub(super) fn with_guards(&self, earlier: &Guards) -> io::Result<(Config, Vec<String>)> {
        let (mut config, mut flags) = (json!(self.config), Vec::new());
        for setting in Config::augment_args(clap::Command::new("")).get_arguments() {
            let id = setting.get_id().as_str();
            if let Some(value) = earlier.0.get(id).filter(|_| self.given.iter().all(|given| given.id != id)) {
                config[id] = value.clone();
                flags.push(flag_of(setting));
            }
        }
        Ok((serde_json::from_value(config)?, flags))
    }

    /// The variables that gave settings.
    pub(super) fn variables(&self) -> Vec<String> {
        let is_from_variable =
            |setting: &&Arg| self.given.iter().any(|given| *setting.get_id() == *given.id && !given.is_typed);
        let grammar = Config::augment_args(clap::Command::new(""));
        grammar
            .get_arguments()
            .filter(is_from_variable)
            .filter_map(|setting| Some(setting.get_env()?.to_str()?.into()))
            .collect()
    }

    /// The settings that were typed, in a form that means the same in any directory.
    pub(super) fn typed(&self) -> Vec<Flag> {
        let mut config = json!(self.config);
        config["viewport"] = json!(self.config.viewport.map(|size| format!("{}x{}", size.width, size.height)));
        let flag = |given: &Given| Flag { name: given.flag.clone(), values: words(&config[&given.id]) };
        self.given.iter().filter(|given| given.is_typed).map(flag).collect()
    }
}

/// The settings that a session keeps until `close`, however its process ends.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Guards(Map<String, Value>);

impl Guards {
    pub(super) fn of(config: &Config) -> Self {
        let (config, default) = (json!(config), json!(Config::default()));
        Self(
            GUARDS
                .into_iter()
                .filter(|id| config[id] != default[id])
                .map(|id| (id.into(), config[id].clone()))
                .collect(),
        )
    }
}

fn flag_of(setting: &Arg) -> String {
    format!("--{}", setting.get_long().unwrap_or(setting.get_id().as_str()))
}

fn is_list(setting: &Arg) -> bool {
    matches!(setting.get_action(), ArgAction::Append)
}

fn add_to_subcommands(command: clap::Command, settings: &[Arg]) -> clap::Command {
    command.mut_subcommands(|command| add_to_subcommands(command.args(settings), settings))
}

fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(words).collect(),
        Value::String(text) => vec![text.clone()],
        Value::Number(number) => vec![number.to_string()],
        _ => Vec::new(),
    }
}

fn make_absolute(paths: &mut Value) -> io::Result<()> {
    match paths {
        Value::Array(paths) => return paths.iter_mut().try_for_each(make_absolute),
        Value::String(path) => *paths = json!(std::path::absolute(path)?.components().collect::<PathBuf>()),
        _ => {}
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::arguments::Invocation;

    fn settings(line: &str) -> Settings {
        Invocation::parse(format!("kashsearch {line}").split_whitespace()).unwrap().settings
    }

    #[test]
    fn only_a_setting_that_was_given_and_means_something_else_differs() {
        let running = settings("tabs --headed --home state --view-tokens 500 --allow-origin a.test,b.test").config;
        let differing = |flags| settings(&format!("tabs {flags}")).differing_from(&running);
        assert!(running.home.as_ref().unwrap().is_absolute());
        assert!(differing("--home ./state/ --viewport 1280x720 --allow-origin https://B.test/,a.test:443").is_empty());
        assert_eq!(
            differing("--home state --viewport 400x800 --view-tokens 900 --allow-origin a.test"),
            ["--viewport", "--view-tokens", "--allow-origin"]
        );
    }

    #[test]
    fn a_repeated_flag_keeps_its_values_on_every_side_of_a_subcommand() {
        let config = settings("--allow-origin a.test plugin --allow-origin b.test list --allow-origin c.test").config;
        assert_eq!(config.allow_origins, ["a.test", "b.test", "c.test"]);
    }
}
