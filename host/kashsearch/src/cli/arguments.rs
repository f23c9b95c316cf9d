//! What can be typed. The tools come from [`Command`] and the settings from [`Config`], so neither is listed here.

use std::any::TypeId;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, io};

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand, value_parser};
use serde_json::{Value, json};

use super::errand::Errand;
use super::plugin::PluginCommand;
use super::{examples, init};
use crate::mcp::HttpOptions;
use crate::{Command, Config};

/// A browser for AI agents: say what you want, and read back only what changed.
///
/// Commands share a background browser, which starts with the first and ends with `close` or when idle.
#[derive(Parser)]
#[command(name = "kashsearch", version, after_help = examples::OVERVIEW, subcommand_required = true)]
pub(super) struct Invocation {
    #[command(subcommand)]
    pub mode: Mode,
    /// Print {ok, text, data, error: {kind}}.
    #[arg(long, global = true)]
    pub json: bool,
    /// The background browser to use.
    #[arg(long, global = true, env = "KASHSEARCH_SESSION", default_value = "default", value_name = "NAME")]
    #[arg(value_parser = |name: &str| crate::files::plain_name(name).map(String::from))]
    pub session: String,
    /// Launch a browser for this command alone.
    #[arg(long, global = true)]
    pub once: bool,
    /// How long a new background browser waits for the next command.
    #[arg(long, global = true, env = "KASHSEARCH_IDLE", default_value_t = 1800, value_name = "SECONDS")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub idle: u32,
    #[arg(skip)]
    pub settings: Settings,
    #[arg(skip)]
    matches: ArgMatches,
}

#[derive(Subcommand)]
pub(super) enum Mode {
    /// Serve MCP on stdin and stdout, or over HTTP.
    Serve(HttpOptions),
    #[command(flatten)]
    Tool(Command),
    /// End the background browser.
    Close,
    /// Register the server with an MCP client, for the project in this folder.
    Init {
        /// The client.
        #[arg(long, default_value = "claude", ignore_case = true)]
        client: init::Client,
    },
    /// Check the browser, the plugins and the clients' configuration, and give the fix for each fault.
    Doctor,
    #[command(subcommand)]
    Plugin(PluginCommand),
    /// Print a shell's completion script.
    Completions {
        /// The shell.
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Be a background browser.
    #[command(hide = true)]
    Session,
}

/// The whole grammar, with the few arguments that tools have on the command line alone.
pub(super) fn grammar() -> clap::Command {
    let url = Arg::new("first_url").long("url").value_name("URL").help("A page to open first");
    let file = |name| Arg::new(name).long(name).value_name("FILE").value_parser(value_parser!(PathBuf));
    let grammar = Invocation::command().arg(url.clone()).next_help_heading("Settings");
    let about =
        (grammar.get_about().cloned().unwrap_or_default(), grammar.get_long_about().cloned().unwrap_or_default());
    Config::augment_args(grammar).about(about.0).long_about(about.1).mut_subcommands(|command| {
        let name = command.get_name().to_owned();
        let takes_url = Command::has_subcommand(&name) && command.get_arguments().all(|it| it.get_id() != "url");
        let extra = match &*name {
            "screenshot" => Some(file("output").help("Where to write it [default: a new file in the home folder]")),
            "replay" => Some(file("junit").help("Write a JUnit report, and beside it a screenshot of a failed step")),
            "record" => Some(Arg::new("name").value_name("NAME").help("The recording, if COMMAND does not name it")),
            _ => None,
        };
        examples::add_to(command.args(extra).args(takes_url.then(|| url.clone())))
    })
}

impl Invocation {
    pub(super) fn parse(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> Result<Self, clap::Error> {
        let matches = grammar().try_get_matches_from(arguments)?;
        Ok(Self { settings: Settings::read(&matches)?, matches: matches.clone(), ..Self::from_arg_matches(&matches)? })
    }

    /// `command` with what the command line adds to it.
    pub(super) fn errand(&self, mut command: Command) -> io::Result<Errand> {
        if let (Command::Record { command }, Some(name)) = (&mut command, self.extra::<String>("name")) {
            *command = format!("{command} {name}");
        }
        Ok(Errand {
            command,
            home: self.settings.config.home(),
            directory: env::current_dir()?,
            first_url: self.extra("first_url"),
            output: self.extra("output"),
            junit: self.extra("junit"),
        })
    }

    fn extra<T: Clone + Send + Sync + 'static>(&self, id: &str) -> Option<T> {
        let mut levels = self.matches.subcommand().map(|(_, inner)| inner).into_iter().chain([&self.matches]);
        levels.find_map(|matches| matches.try_get_one(id).ok()?.cloned())
    }
}

/// The configuration, and how much of it the caller asked for.
#[derive(Default)]
pub(super) struct Settings {
    /// Its paths are absolute, since a background browser serves callers in many directories.
    pub config: Config,
    /// The field and the flag of each setting that was given.
    given: Vec<(String, String)>,
}

impl Settings {
    fn read(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut config = json!(Config::from_arg_matches(matches)?);
        let mut given = Vec::new();
        for setting in Config::augment_args(clap::Command::new("")).get_arguments() {
            let id = setting.get_id().as_str();
            if matches.value_source(id).is_none_or(|source| source == ValueSource::DefaultValue) {
                continue;
            }
            given.push((id.into(), setting.get_long().unwrap_or(id).into()));
            // A program's bare name is looked up on PATH.
            let is_bare = id == "chrome" && config[id].as_str().is_some_and(|name| Path::new(name).iter().count() == 1);
            if setting.get_value_parser().type_id() == TypeId::of::<PathBuf>() && !is_bare {
                make_absolute(&mut config[id])?;
            }
        }
        Ok(Self { config: serde_json::from_value(config).map_err(io::Error::from)?, given })
    }

    /// The flags that were given with other values than `running` has.
    pub(super) fn differing_from(&self, running: &Config) -> Vec<String> {
        let [own, running] = [&self.config, running].map(|config| json!(config.clone().with_defaults()));
        self.given.iter().filter(|(id, _)| own[id] != running[id]).map(|(_, flag)| format!("--{flag}")).collect()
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

    fn settings(flags: &str) -> Settings {
        Invocation::parse(format!("kashsearch tabs {flags}").split_whitespace()).unwrap().settings
    }

    #[test]
    fn the_grammar_is_sound() {
        grammar().debug_assert();
    }

    #[test]
    fn only_a_setting_that_was_given_can_differ() {
        let running = settings("--headed --home state --view-tokens 500").config;
        let differing = |flags| settings(flags).differing_from(&running);
        assert!(running.home.as_ref().unwrap().is_absolute());
        assert!(differing("--home ./state/ --viewport 1280x720 --view-tokens 500").is_empty());
        assert_eq!(differing("--home state --viewport 400x800 --view-tokens 900"), ["--viewport", "--view-tokens"]);
    }
}
