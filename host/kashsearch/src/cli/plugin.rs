//! The `plugin` commands. None of them needs a running server, and one that is running picks up what they change.

mod source;
mod testing;
mod trying;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use kashsearch_runtime::project::{self, Language, ProjectError};
use kashsearch_runtime::{Entry, Kind, LoadError, Manifest, Plugins, installed};
use kashsearch_text::values::Values;

use self::testing::TestArguments;
pub(super) use self::trying::TrialArguments;
use super::arguments::Invocation;
use super::report::{Fault, Report};
use crate::{Config, Error};

/// Work that is done sooner shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_secs(1);

/// Make, build, try, test and install plugins.
#[derive(Debug, Clone, clap::Subcommand)]
pub(crate) enum PluginCommand {
    /// Make a folder with a plugin that works as it is. One in JavaScript is a single file, and needs no build.
    New {
        /// The plugin's name, and its folder's.
        name: PathBuf,
        /// rust, js or python.
        #[arg(long, value_name = "LANGUAGE")]
        lang: Language,
        /// extractor, stage or action.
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
    /// Try a plugin, and print its log with its data, each stage's candidates or an action's result.
    Run(TrialArguments),
    /// Run a plugin on saved pages, and compare its results with the expected ones.
    Test(TestArguments),
    /// Check a plugin, and copy it to where every server loads it.
    Install {
        /// A .js or .wasm file, or the https address of one.
        file: PathBuf,
        /// The digest that it must have. An address needs one.
        #[arg(long, value_name = "HEX")]
        sha256: Option<String>,
        /// NAME=VALUE for one of its settings. Those of an installed version are kept.
        #[arg(id = "set", long, value_name = "NAME=VALUE")]
        settings: Vec<String>,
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
    #[error("say which action to run with --action NAME; it has {0}")]
    NoAction(String),
    #[error("{} has no cases; save a page there as NAME.html, with NAME.json holding its url", .0.display())]
    NoCases(PathBuf),
    #[error("an address must begin with https://, and needs --sha256 with the digest that the plugin's author gives")]
    UnpinnedAddress,
    #[error("it was not downloaded: {0}")]
    Download(String),
    #[error("it was not installed: its SHA-256 is {actual}, which is not the one given")]
    WrongDigest { actual: String },
}

impl PluginCommand {
    /// Runs it. Progress goes to stderr.
    pub(super) async fn run(self, invocation: &Invocation) -> Result<Report, Fault> {
        let config = &invocation.settings.config;
        let text = match self {
            Self::Run(arguments) => return arguments.run(invocation).await,
            Self::Test(arguments) => return arguments.run(config).await,
            Self::New { name, lang, kind } => create(&name, lang, kind),
            Self::Build { dir, output } => tokio::task::block_in_place(|| build(config, &dir, output.as_deref())),
            Self::Install { file, sha256, settings } => {
                install(config, &file, sha256.as_deref(), &Values::parse(settings).map_err(Error::from)?).await
            }
            Self::Remove { name } => remove(config, &name),
            Self::List => Ok(compiling(list(config.open_plugins())).await),
        };
        Ok(Report::text(text?))
    }
}

fn create(folder: &Path, language: Language, kind: Kind) -> Result<String, PluginError> {
    let next = match project::create(folder, language, kind)? {
        Some(file) => trying::command(&file, kind),
        None => format!("kashsearch plugin build {}", folder.display()),
    };
    Ok(format!("made {}; next: {next}", folder.display()))
}

fn build(config: &Config, folder: &Path, output: Option<&Path>) -> Result<String, PluginError> {
    let (manifest, file) = project::build(&config.sandbox(), folder, output)?;
    let kind = manifest.kinds().next().unwrap_or(Kind::Extractor);
    Ok(format!("built {}; next: {}", file.display(), trying::command(&file, kind)))
}

async fn install(
    config: &Config,
    source: &Path,
    sha256: Option<&str>,
    settings: &Values,
) -> Result<String, PluginError> {
    let (file, content) = source::fetch(source, sha256).await?;
    let (sandbox, folder) = (config.sandbox(), config.installed_plugins());
    let (manifest, path) = compiling(installed::add(&sandbox, (&file, content), settings, &folder)).await?;
    Ok(format!("installed {} in {}: {manifest}{}", manifest.name(), path.display(), settings_of(&manifest)))
}

fn remove(config: &Config, name: &str) -> Result<String, PluginError> {
    let files = installed::remove(name, &config.installed_plugins())?;
    Ok(Vec::from_iter(files.iter().map(|file| format!("removed {}", file.display()))).join("\n"))
}

/// The settings in force, as the end of a line about the plugin.
fn settings_of(manifest: &Manifest) -> String {
    let settings = Vec::from_iter(manifest.settings().iter().map(|(name, value)| format!("{name}={value}")));
    if settings.is_empty() { String::new() } else { format!("; settings: {}", settings.join(", ")) }
}

async fn list(plugins: Plugins) -> String {
    plugins.compile().await;
    Vec::from_iter(plugins.roster().await.entries().iter().map(describe)).join("\n")
}

pub(super) fn describe(entry: &Entry) -> String {
    let place = entry.path().map_or("bundled".into(), Path::to_string_lossy);
    let unused = entry.overridden_by().map(|winner| format!("; not used, as {} has the same name", winner.display()));
    match entry.plugin().map(|plugin| plugin.manifest()) {
        Some(manifest) => {
            format!("{} ({place}{}): {manifest}{}", manifest.name(), unused.unwrap_or_default(), settings_of(manifest))
        }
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
        eprintln!("Compiling. That is needed once for each version of a plugin, and once for the interpreter.");
    }
    let spinner = ProgressBar::new_spinner().with_elapsed(began.elapsed());
    spinner.set_style(ProgressStyle::with_template("{spinner} {elapsed}").unwrap_or_else(|_| spinner.style()));
    spinner.enable_steady_tick(Duration::from_millis(100));
    let done = work.await;
    spinner.finish_and_clear();
    done
}
