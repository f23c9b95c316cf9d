//! `plugin run`: one call of a plugin that need not be installed, with its log.

use std::path::{Path, PathBuf};

use kashsearch_runtime::{Kind, Plugin, Sandbox};
use kashsearch_text::values::Values;
use serde::{Deserialize, Serialize};

use super::{PluginError, compiling};
use crate::cli::arguments::Invocation;
use crate::cli::report::{Fault, Report};
use crate::cli::tool_request::Task;
use crate::cli::{run_task, with_engine};
use crate::{Command, Engine, Error, Trial};

#[derive(Debug, Clone, clap::Args, Serialize, Deserialize)]
pub(crate) struct TrialArguments {
    /// The plugin.
    file: PathBuf,
    /// A page to open, in a browser of its own unless --session is given [default: the session's current page].
    #[arg(id = "page", value_name = "URL")]
    url: Option<String>,
    /// Run its stage to find this, as in `click TEXT`. Nothing is clicked.
    #[arg(long, value_name = "TEXT")]
    target: Option<String>,
    /// The words that its extractor is called with [default: its name].
    #[arg(long, value_name = "TEXT", conflicts_with = "target")]
    what: Option<String>,
    /// Run this action of its, for real.
    #[arg(long, value_name = "NAME", conflicts_with_all = ["target", "what"])]
    action: Option<String>,
    /// NAME=TEXT for a parameter of the action.
    #[arg(long = "value", value_name = "NAME=TEXT", requires = "action")]
    values: Vec<String>,
    /// NAME=VALUE for one of its settings.
    #[arg(id = "set", long, value_name = "NAME=VALUE")]
    settings: Vec<String>,
}

impl TrialArguments {
    pub(super) async fn run(self, invocation: &Invocation) -> Result<Report, Fault> {
        let config = &invocation.settings.config;
        // Also for a session, which then finds it compiled, and is not started for one that is broken.
        let (plugin, trial) = compiling(self.prepare(&config.sandbox(), ".".as_ref())).await?;
        if !invocation.once && (self.url.is_none() || invocation.names_session()) {
            return run_task(invocation, Task::Trial(self)).await;
        }
        let try_out = async |engine: &Engine| Ok(self.try_out(engine, ".".as_ref(), plugin, trial).await);
        with_engine(Engine::new(config.clone()), try_out).await
    }

    /// Runs it in a session, for a caller in `directory`.
    pub(in crate::cli) async fn run_in(self, engine: &Engine, directory: &Path) -> Report {
        match self.prepare(&engine.sandbox().await, directory).await {
            Ok((plugin, trial)) => self.try_out(engine, directory, plugin, trial).await,
            Err(fault) => fault.into(),
        }
    }

    async fn prepare(&self, sandbox: &Sandbox, directory: &Path) -> Result<(Plugin, Trial), Fault> {
        let file = if directory == "." { self.file.clone() } else { directory.join(&self.file) };
        let plugin = load(sandbox, &file, &Values::parse(&self.settings).map_err(Error::from)?).await?;
        let (manifest, name) = (plugin.manifest(), plugin.manifest().name().to_owned());
        let trial = match (self.target.clone(), self.action.clone()) {
            (Some(target), _) if manifest.is(Kind::Stage) => Trial::Resolve(target),
            (Some(_), _) => return Err(PluginError::NoStage(name).into()),
            (_, Some(name)) => Trial::Act { name, values: self.values.clone() },
            _ if manifest.is(Kind::Extractor) => Trial::Extract(self.what.clone().unwrap_or(name)),
            _ if manifest.is(Kind::Stage) => return Err(PluginError::NoTarget(name).into()),
            _ => return Err(PluginError::NoAction(manifest.to_string()).into()),
        };
        Ok((plugin, trial))
    }

    async fn try_out(&self, engine: &Engine, directory: &Path, plugin: Plugin, trial: Trial) -> Report {
        if let Some(url) = self.url.clone()
            && let failure @ Err(_) = engine.run_in(directory, Command::Navigate { url }).await
        {
            return Report::of(engine, &failure, false);
        }
        Report::of(engine, &engine.try_plugin(directory, plugin, trial).await, false)
    }
}

/// The plugin in `file`, compiled, with the `typed` settings in place of those beside it.
pub(super) async fn load(sandbox: &Sandbox, file: &Path, typed: &Values) -> Result<Plugin, PluginError> {
    let unloadable = |error| PluginError::Load { file: file.to_owned(), error };
    let plugin = Plugin::load_in_background(sandbox, file).await.and_then(|plugin| plugin.configured(typed));
    let plugin = plugin.map_err(unloadable)?;
    plugin.compile().await.map_err(unloadable)?;
    Ok(plugin)
}

/// The command that tries the plugin of this kind in `file`.
pub(super) fn command(file: &Path, kind: Kind) -> String {
    let arguments = match kind {
        Kind::Stage => "URL --target TEXT",
        Kind::Action => "--action NAME",
        _ => "URL",
    };
    format!("kashsearch plugin run {} {arguments}", file.display())
}
