//! The settings of an engine. Each is a flag of the command line.

mod browser;
pub(crate) mod variables;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use kashsearch_browser::Viewport;
use kashsearch_page::secrets::Secrets;
use kashsearch_report::view::{DEFAULT_BUDGET, MIN_BUDGET};
use kashsearch_runtime::{Plugins, Sandbox};
use kashsearch_text::values::Values;
use serde::{Deserialize, Serialize};

pub(crate) use self::browser::ContextKind;

const DEFAULT_DOWNLOAD_MIB: u32 = 1024;
const MAX_VIEW_TOKENS: u64 = 20_000;
const VIEWPORT_SIDES: std::ops::RangeInclusive<u32> = 100..=8192;

/// How an [`Engine`](crate::Engine) is set up.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[non_exhaustive]
pub struct Config {
    /// The browser to run [default: the first of Chrome, Chromium, Edge and Brave that is found].
    #[arg(long, global = true, env = "KASHSEARCH_CHROME", value_name = "PROGRAM")]
    pub chrome: Option<PathBuf>,
    /// Show the browser's window.
    #[arg(long, global = true)]
    pub headed: bool,
    /// The folder for plugins, recordings, profiles and downloads [default: the platform's data folder].
    #[arg(long, global = true, env = "KASHSEARCH_HOME", value_name = "DIR")]
    pub home: Option<PathBuf>,
    /// A folder whose files may be opened as pages. Uploads and saves may use it, and a project's working directory. Repeatable.
    #[arg(long = "allow-dir", global = true, value_name = "DIR", value_parser = parse_folder)]
    pub allow_dirs: Vec<PathBuf>,
    /// Also load the plugins in this folder, and reload them when they change. Repeatable.
    #[arg(long, global = true, value_name = "DIR")]
    pub plugins: Vec<PathBuf>,
    /// Keep logins between runs, in the profile of this name [default: a temporary one].
    #[arg(long, global = true, value_name = "NAME")]
    pub profile: Option<String>,
    /// Start from the cookies and storage in this file, which is in Playwright's format.
    #[arg(long, global = true, value_name = "FILE")]
    pub storage_state: Option<PathBuf>,
    /// Attach to a running browser or a grid at this http(s) or ws(s) address, or with `auto` to your everyday Chrome.
    #[arg(long, global = true, env = "KASHSEARCH_CDP", hide_env_values = true, value_name = "URL")]
    #[arg(value_parser = variables::address)]
    pub cdp: Option<String>,
    /// Send all requests through this HTTP or SOCKS proxy. env:NAME takes the address from that variable.
    #[arg(long, global = true, env = "KASHSEARCH_PROXY", hide_env_values = true, value_name = "URL")]
    #[arg(value_parser = variables::address)]
    pub proxy: Option<String>,
    /// Hosts to reach without the proxy, such as localhost,*.corp.example.
    #[arg(long, global = true, value_name = "HOSTS", value_delimiter = ',')]
    pub proxy_bypass: Vec<String>,
    /// Load pages whose certificate is not valid.
    #[arg(long, global = true)]
    pub ignore_https_errors: bool,
    /// The size of the page [default: 1280x720].
    #[arg(long, global = true, value_name = "WxH", value_parser = parse_viewport)]
    pub viewport: Option<Viewport>,
    /// The most tokens that a view or a diff takes [default: 900].
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(MIN_BUDGET as u64..=MAX_VIEW_TOKENS))]
    pub view_tokens: Option<usize>,
    /// Block every request that is not to this origin, such as https://example.com or https://*.example.com. Repeatable.
    #[arg(long = "allow-origin", global = true, value_name = "ORIGIN", value_delimiter = ',')]
    pub allow_origins: Vec<String>,
    /// Withdraw the inject tool.
    #[arg(long, global = true)]
    pub deny_inject: bool,
    /// Where the secret NAME may be typed or sent [default: only the site that first gets it]. Repeatable.
    #[arg(long = "secret-site", global = true, value_name = "NAME=ORIGIN")]
    pub secret_sites: Vec<String>,
    /// The size of the largest download that is kept [default: 1024].
    #[arg(long, global = true, value_name = "MIB")]
    pub download_limit: Option<u32>,
    /// Write a web page that shows every step, with its picture, reply, requests and console.
    #[arg(long, global = true, value_name = "FILE.html", value_parser = crate::report_file::parse_path)]
    pub report: Option<PathBuf>,
    /// Text by name that `{{NAME}}` types and nothing shows, beside that of each `KASHSEARCH_SECRET_NAME`.
    #[arg(skip)]
    #[serde(skip)]
    pub secrets: Values,
}

impl Config {
    /// The folder that holds all state.
    pub fn home(&self) -> PathBuf {
        let platform = || directories::BaseDirs::new().map(|folders| folders.data_local_dir().join("kashsearch"));
        let home = self.home.clone().or_else(platform).unwrap_or_else(|| ".kashsearch".into());
        std::path::absolute(&home).unwrap_or(home)
    }

    /// The folder that `plugin install` fills.
    pub(crate) fn installed_plugins(&self) -> PathBuf {
        self.home().join("plugins")
    }

    /// A sandbox that shares its compiled code with all others of this home.
    pub(crate) fn sandbox(&self) -> Sandbox {
        Sandbox::new(Some(self.home().join("cache/plugins")))
    }

    /// The plugins of these settings, in their order of precedence.
    pub(crate) fn open_plugins(&self) -> Plugins {
        Plugins::open(self.sandbox(), self.plugins.iter().cloned().chain([self.installed_plugins()]))
    }

    /// The secrets of the environment and of these settings.
    pub(crate) fn all_secrets(&self) -> Secrets {
        let mut all = BTreeMap::from_iter(variables::secrets().filter(|(_, value)| !variables::is_unexpanded(value)));
        all.extend(self.secrets.iter().map(|(name, value)| (name.to_owned(), value.to_owned())));
        // CI gives an empty variable for a secret that it lacks.
        all.retain(|_, value| !value.is_empty());
        Secrets::new(all)
    }

    /// The same settings, written so that two which mean the same are equal.
    pub(crate) fn normalized(mut self) -> Self {
        if let Ok(origins) = self.origins() {
            self.allow_origins = origins.iter().map(ToString::to_string).collect();
        }
        Self {
            home: Some(self.home()),
            viewport: Some(self.viewport.unwrap_or_default()),
            view_tokens: Some(self.view_budget()),
            profile: self.profile.map(|name| name.trim().to_lowercase()),
            allow_origins: as_set(self.allow_origins),
            secret_sites: as_set(self.secret_sites),
            download_limit: Some(self.download_limit.unwrap_or(DEFAULT_DOWNLOAD_MIB)),
            allow_dirs: as_set(self.allow_dirs),
            proxy_bypass: as_set(self.proxy_bypass),
            ..self
        }
    }

    pub(crate) fn view_budget(&self) -> usize {
        self.view_tokens.unwrap_or(DEFAULT_BUDGET).max(MIN_BUDGET)
    }
}

/// The viewport of this size, if the browser can show one.
pub(crate) fn viewport(width: u32, height: u32) -> Result<Viewport, String> {
    if VIEWPORT_SIDES.contains(&width) && VIEWPORT_SIDES.contains(&height) {
        return Ok(Viewport { width, height });
    }
    Err(format!("each side must be from {} to {} pixels", VIEWPORT_SIDES.start(), VIEWPORT_SIDES.end()))
}

fn as_set<T: Ord>(items: Vec<T>) -> Vec<T> {
    BTreeSet::from_iter(items).into_iter().collect()
}

fn parse_folder(text: &str) -> Result<PathBuf, String> {
    let folder = dunce::canonicalize(text).map_err(|error| error.to_string())?;
    if folder.is_dir() { Ok(folder) } else { Err("it is not a folder".into()) }
}

fn parse_viewport(text: &str) -> Result<Viewport, String> {
    let side = |side: &str| side.trim().parse().ok();
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    let (width, height) = sides.ok_or("write it as WIDTHxHEIGHT, such as 1280x720")?;
    viewport(width, height)
}
