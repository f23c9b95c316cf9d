//! Finds an installed browser.

use std::env;
use std::path::PathBuf;

use crate::{Error, Result};

const COMMANDS: [&str; 8] = [
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
    "microsoft-edge-stable",
    "brave-browser",
    "brave",
];
const FLATPAKS: [&str; 4] = ["com.google.Chrome", "org.chromium.Chromium", "com.microsoft.Edge", "com.brave.Browser"];
const MAC_APPLICATIONS: [&str; 4] = ["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"];
const WINDOWS_PROGRAMS: [&str; 4] = [
    r"Google\Chrome\Application\chrome.exe",
    r"Chromium\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
    r"BraveSoftware\Brave-Browser\Application\brave.exe",
];

/// The first of Chrome, Chromium, Edge and Brave that is installed.
pub fn locate() -> Result<PathBuf> {
    let on_path = COMMANDS.iter().find_map(|command| which::which(command).ok());
    on_path.or_else(|| usual_places().into_iter().find(|path| path.is_file())).ok_or(Error::NotInstalled)
}

fn usual_places() -> Vec<PathBuf> {
    let (roots, programs): (Vec<PathBuf>, _) = if cfg!(windows) {
        let roots = ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"].into_iter().filter_map(env::var_os);
        (roots.map(PathBuf::from).collect(), WINDOWS_PROGRAMS.map(str::to_owned))
    } else if cfg!(target_os = "macos") {
        let roots = [PathBuf::from("/")].into_iter().chain(env::home_dir());
        (roots.collect(), MAC_APPLICATIONS.map(|name| format!("Applications/{name}.app/Contents/MacOS/{name}")))
    } else {
        let roots =
            [PathBuf::from("/var/lib")].into_iter().chain(env::home_dir().map(|home| home.join(".local/share")));
        (roots.collect(), FLATPAKS.map(|name| format!("flatpak/exports/bin/{name}")))
    };
    programs.iter().flat_map(|program| roots.iter().map(move |root| root.join(program))).collect()
}
