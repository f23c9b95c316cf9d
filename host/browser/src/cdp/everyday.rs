//! Finds a person's everyday browser, once they have turned on remote debugging in it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use url::Url;

/// Where a browser that listens names its port and its socket's path. The file outlives the browser.
const PORT_FILE: &str = "DevToolsActivePort";

/// The data folders of Chrome, Chromium, Edge and Brave, within the system's folder for settings.
const DATA_FOLDERS: [&str; 4] = cfg_select! {
    windows => [r"Google\Chrome\User Data", r"Chromium\User Data", r"Microsoft\Edge\User Data", r"BraveSoftware\Brave-Browser\User Data"],
    target_os = "macos" => ["Google/Chrome", "Chromium", "Microsoft Edge", "BraveSoftware/Brave-Browser"],
    _ => ["google-chrome", "chromium", "microsoft-edge", "BraveSoftware/Brave-Browser"],
};

/// Those of their snap and Flatpak packages, within the home folder.
const PACKAGED_DATA_FOLDERS: [&str; 6] = [
    "snap/chromium/common/chromium",
    "snap/brave/current/.config/BraveSoftware/Brave-Browser",
    ".var/app/com.google.Chrome/config/google-chrome",
    ".var/app/org.chromium.Chromium/config/chromium",
    ".var/app/com.microsoft.Edge/config/microsoft-edge",
    ".var/app/com.brave.Browser/config/BraveSoftware/Brave-Browser",
];

/// The socket that each browser last listened on, all on loopback.
pub(super) fn sockets() -> Vec<Url> {
    let within = |root: Option<PathBuf>, folders: &'static [&str]| {
        root.into_iter().flat_map(move |root| folders.iter().map(move |folder| root.join(folder)))
    };
    let folders = within(settings_folder(), &DATA_FOLDERS).chain(within(env::home_dir(), &PACKAGED_DATA_FOLDERS));
    folders.filter_map(|folder| socket(&fs::read_to_string(folder.join(PORT_FILE)).ok()?)).collect()
}

fn settings_folder() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| Path::new(value).is_absolute()).map(PathBuf::from);
    if cfg!(windows) {
        variable("LOCALAPPDATA")
    } else if cfg!(target_os = "macos") {
        Some(env::home_dir()?.join("Library/Application Support"))
    } else {
        let chosen = variable("CHROME_CONFIG_HOME").or_else(|| variable("XDG_CONFIG_HOME"));
        chosen.or_else(|| Some(env::home_dir()?.join(".config")))
    }
}

fn socket(port_file: &str) -> Option<Url> {
    let (port, path) = port_file.split_once('\n')?;
    let mut socket = Url::parse(&format!("ws://127.0.0.1:{}", port.trim().parse::<u16>().ok()?)).ok()?;
    socket.set_path(path.trim());
    Some(socket)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_port_file_leads_nowhere_but_to_loopback() {
        let socket = |text| super::socket(text).map(String::from);
        assert_eq!(socket("9222\r\n/devtools/browser/7").unwrap(), "ws://127.0.0.1:9222/devtools/browser/7");
        assert_eq!(socket("9222\n@far.test/").unwrap(), "ws://127.0.0.1:9222/@far.test/");
        assert_eq!([socket(""), socket("far.test\n/")], [None, None]);
    }
}
