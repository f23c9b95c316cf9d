//! The `plugin` commands. None of them needs a running server, and one that is running picks up what they change.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use kashsearch_runtime::project::{self, Language, ProjectError};
use kashsearch_runtime::{Entry, Kind, LoadError, Plugin, Plugins, installed};

use crate::{Command, Config, Engine, Trial};

/// Work that is done sooner shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_secs(1);

/// Make, build, try and install plugins.
#[derive(Debug, Clone, clap::Subcommand)]
pub(crate) enum PluginCommand {
    /// Make a folder with a plugin that builds as it is.
    New {
        /// The plugin's name, and its folder's.
        name: PathBuf,
        /// rust, js or python.
        #[arg(long, value_name = "LANGUAGE")]
        lang: Language,
        /// extractor or stage.
        #[arg(long, default_value = "extractor")]
        kind: Kind,
    },
    /// Build a plugin's folder into one .wasm file.
    Build {
        /// The folder that holds plugin.toml.
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Where the plugin goes [default: DIR/NAME.wasm].
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Try a plugin on a page, and print its log and its data or each stage's candidates.
    Run {
        /// The plugin.
        file: PathBuf,
        /// The page.
        #[arg(id = "page", value_name = "URL")]
        url: String,
        /// Run its stage to find this, as in `click TEXT`. Nothing is clicked.
        #[arg(long, value_name = "TEXT")]
        target: Option<String>,
        /// The words that its extractor is called with [default: its name].
        #[arg(long, value_name = "TEXT", conflicts_with = "target")]
        what: Option<String>,
    },
    /// Check a plugin, and copy it to where every server loads it.
    Install {
        /// The plugin.
        file: PathBuf,
    },
    /// Delete an installed plugin.
    Remove {
        /// Its name.
        name: String,
    },
    /// Show every plugin, where it is, and what is wrong with it.
    List,
}

/// Why a `plugin` command failed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PluginError {
    #[error(transparent)]
    Project(#[from] ProjectError),
    #[error(transparent)]
    Install(#[from] installed::InstallError),
    #[error("{} failed to load: {error}", .file.display())]
    Load { file: PathBuf, error: LoadError },
    #[error("{0} is a stage; say what it is to find with --target TEXT")]
    NoTarget(String),
    #[error("{0} has no stage, so it takes no --target")]
    NoStage(String),
    /// The engine's reply.
    #[error("{0}")]
    Trial(String),
}

impl PluginCommand {
    /// Runs it, and gives the text for stdout. Progress goes to stderr.
    pub(crate) async fn run(self, config: Config) -> Result<String, PluginError> {
        match self {
            Self::New { name, lang, kind } => {
                project::create(&name, lang, kind)?;
                Ok(format!("made {0}; next: kashsearch plugin build {0}", name.display()))
            }
            Self::Build { dir, output } => {
                let (manifest, file) = tokio::task::block_in_place(|| project::build(&dir, output.as_deref()))?;
                let target = if manifest.is(Kind::Extractor) { "" } else { " --target TEXT" };
                Ok(format!("built {0}; next: kashsearch plugin run {0} URL{target}", file.display()))
            }
            Self::Run { file, url, target, what } => try_out(config, &file, url, target, what).await,
            Self::Install { file } => {
                let (sandbox, folder) = (config.sandbox(), config.installed_plugins());
                let (manifest, path) = compiling(installed::add(&sandbox, &file, &folder)).await?;
                Ok(format!("installed {} in {}: {manifest}", manifest.name(), path.display()))
            }
            Self::Remove { name } => {
                let files = installed::remove(&name, &config.installed_plugins())?;
                Ok(Vec::from_iter(files.iter().map(|file| format!("removed {}", file.display()))).join("\n"))
            }
            Self::List => Ok(compiling(list(config.open_plugins())).await),
        }
    }
}

async fn try_out(
    config: Config,
    file: &Path,
    url: String,
    target: Option<String>,
    what: Option<String>,
) -> Result<String, PluginError> {
    let unloadable = |error| PluginError::Load { file: file.to_owned(), error };
    let plugin = Plugin::load(&config.sandbox(), file).map_err(unloadable)?;
    let (manifest, name) = (plugin.manifest(), plugin.manifest().name().to_owned());
    let trial = match target {
        Some(target) if manifest.is(Kind::Stage) => Trial::Resolve(target),
        Some(_) => return Err(PluginError::NoStage(name)),
        None if manifest.is(Kind::Extractor) => Trial::Extract(what.unwrap_or(name)),
        None => return Err(PluginError::NoTarget(name)),
    };
    compiling(plugin.compile()).await.map_err(unloadable)?;

    let engine = Engine::new(config);
    let result = match engine.run(Command::Navigate { url }).await {
        Ok(_) => engine.try_plugin(&plugin, &trial).await,
        failed => failed,
    };
    engine.close().await;
    let reply = engine.reply(&result);
    if reply.is_error { Err(PluginError::Trial(reply.text)) } else { Ok(reply.text) }
}

async fn list(plugins: Plugins) -> String {
    plugins.compile().await;
    Vec::from_iter(plugins.roster().await.entries().iter().map(describe)).join("\n")
}

pub(super) fn describe(entry: &Entry) -> String {
    let place = entry.path().map_or("bundled".into(), Path::to_string_lossy);
    let unused = entry.overridden_by().map(|winner| format!("; not used, as {} has the same name", winner.display()));
    match entry.plugin().map(|plugin| plugin.manifest()) {
        Some(manifest) => format!("{} ({place}{}): {manifest}", manifest.name(), unused.unwrap_or_default()),
        None => format!("{place} failed to load: {}", entry.problem().map(ToString::to_string).unwrap_or_default()),
    }
}

/// Waits for `work`, and shows that it is going on if it takes long.
pub(super) async fn compiling<T>(work: impl Future<Output = T>) -> T {
    let (began, mut work) = (Instant::now(), std::pin::pin!(work));
    if let Ok(done) = tokio::time::timeout(PROGRESS_DELAY, &mut work).await {
        return done;
    }
    #[expect(clippy::print_stderr, reason = "a log that is no terminal shows no spinner")]
    {
        eprintln!("Compiling. A JavaScript or Python plugin takes a while, once for each version.");
    }
    let spinner = ProgressBar::new_spinner().with_elapsed(began.elapsed());
    spinner.set_style(ProgressStyle::with_template("{spinner} {elapsed}").unwrap_or_else(|_| spinner.style()));
    spinner.enable_steady_tick(Duration::from_millis(100));
    let done = work.await;
    spinner.finish_and_clear();
    done
}
