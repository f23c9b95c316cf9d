//! What can be typed. The tools come from [`Command`] and the settings from [`Settings`], so neither is listed here.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand, value_parser};

use super::export::Export;
use super::outputs::Outputs;
use super::plugin::PluginCommand;
use super::report::Fault;
use super::settings::Settings;
use super::suite::ReplayFlags;
use super::tool_request::{Task, ToolRequest};
use super::{examples, init};
use crate::mcp::HttpOptions;
use crate::report_file::ReportFile;
use crate::{Command, Error};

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
    pub replay: ReplayFlags,
    #[arg(skip)]
    matches: ArgMatches,
}

#[derive(Subcommand)]
pub(super) enum Mode {
    /// Serve MCP on stdin and stdout, or over HTTP.
    Serve(HttpOptions),
    #[command(flatten)]
    Tool(Command),
    /// Print a recording as a Playwright test, in TypeScript.
    Export(Export),
    /// Write the browser's cookies and storage in Playwright's format, for --storage-state or Playwright itself.
    SaveState {
        /// Where to write them. Only its owner can read it.
        file: PathBuf,
    },
    /// End the background browser.
    Close,
    /// Register the server with an MCP client and install the skill, for the project in this folder, with the settings that are given.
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
    let grammar = Invocation::command().arg(url.clone());
    let about =
        (grammar.get_about().cloned().unwrap_or_default(), grammar.get_long_about().cloned().unwrap_or_default());
    Settings::add_to(grammar).about(about.0).long_about(about.1).mut_args(without_empty_variable).mut_subcommands(
        |command| {
            let name = command.get_name().to_owned();
            let uses_browser = Command::has_subcommand(&name) || name == "save-state";
            let takes_url = uses_browser && command.get_arguments().all(|it| it.get_id() != "url");
            let extra = match &*name {
                "screenshot" => Some(file("output").help("Where to write it [default: a new file in the home folder]")),
                "record" => {
                    Some(Arg::new("name").value_name("NAME").help("The recording, if COMMAND does not name it"))
                }
                _ => None,
            };
            let command = if name == "replay" { ReplayFlags::augment_args(command) } else { command };
            examples::add_to(command.args(extra).args(takes_url.then(|| url.clone())))
        },
    )
}

/// Scripts and CI clear a variable by emptying it.
fn without_empty_variable(argument: Arg) -> Arg {
    let is_empty = argument.get_env().and_then(env::var_os).is_some_and(|value| value.is_empty());
    if is_empty { argument.env(None) } else { argument }
}

impl Invocation {
    pub(super) fn parse(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> Result<Self, clap::Error> {
        let matches = grammar().try_get_matches_from(arguments)?;
        let (mut settings, mut replay) = (Settings::read(&matches)?, ReplayFlags::default());
        if let Some(flags) = matches.subcommand_matches("replay") {
            replay = ReplayFlags::from_arg_matches(flags)?;
            replay.html = settings.take_report();
        }
        Ok(Self { settings, replay, matches: matches.clone(), ..Self::from_arg_matches(&matches)? })
    }

    /// `command` with what the command line adds to it.
    pub(super) fn task(&self, mut command: Command) -> Result<Task, Fault> {
        match &mut command {
            Command::Record { command } => {
                command.extend(self.extra::<String>("name").map(|name| format!(" {name}")));
                if self.once && command.trim_start().to_lowercase().starts_with("start") {
                    let reason = "a recording takes several commands, and --once ends after one; leave --once out";
                    return Err(Error::Arguments(reason.into()).into());
                }
            }
            Command::Replay { id, values } => {
                return Ok(Task::Replay { id: id.clone(), values: values.clone(), options: self.replay.options() });
            }
            _ => {}
        }
        Ok(Task::Tool(command))
    }

    pub(super) fn tool_request(&self, task: Task) -> Result<ToolRequest, Fault> {
        Ok(ToolRequest {
            task,
            directory: env::current_dir()?,
            first_url: self.first_url(),
            sets_data_apart: !self.json,
        })
    }

    /// Whether a session was asked for, rather than left to the default.
    pub(super) fn names_session(&self) -> bool {
        self.matches.value_source("session") != Some(ValueSource::DefaultValue)
    }

    pub(super) fn first_url(&self) -> Option<String> {
        self.extra("first_url")
    }

    /// The files that `command` is to write.
    pub(super) fn outputs(&self, command: &Command) -> Outputs {
        Outputs {
            home: self.settings.config.home(),
            screenshot: self.extra("output"),
            junit: self.replay.junit.clone(),
            html: self.replay.html.clone().map(ReportFile::new),
            subject: if let Command::Replay { id, .. } = command { id.clone() } else { String::new() },
        }
    }

    fn extra<T: Clone + Send + Sync + 'static>(&self, id: &str) -> Option<T> {
        let mut levels = self.matches.subcommand().map(|(_, inner)| inner).into_iter().chain([&self.matches]);
        levels.find_map(|matches| matches.try_get_one(id).ok()?.cloned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grammar_is_sound() {
        grammar().debug_assert();
    }

    #[test]
    fn the_manual_lists_every_setting() {
        let manual = include_str!("../../../../docs/cli.md");
        let grammar = grammar();
        for setting in grammar.get_arguments().chain(grammar.find_subcommand("serve").unwrap().get_arguments()) {
            let flag = setting.get_long().unwrap();
            let row = manual.lines().find(|line| line.starts_with(&format!("| `--{flag}")));
            let variable = setting.get_env().unwrap_or_default().to_str().unwrap();
            assert!(row.is_some_and(|row| row.contains(variable)), "--{flag}");
        }
    }
}
