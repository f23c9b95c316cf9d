//! Finds folders for a browser from snap or Flatpak, which has a `/tmp` of its own and sees little of the home folder.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, iter};

use sha2::{Digest, Sha256};

use super::locate;

/// The most links that are followed from a program.
const MAX_LINKS: usize = 8;
/// How much of a launcher script is read.
const MAX_SCRIPT: u64 = 16 << 10;

/// The package that confines a browser, with its name.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Package {
    Snap(String),
    Flatpak(String),
}

/// `folder` if the browser can write to it, and else the one that stands for it among that browser's own files.
/// Without a `program`, the browser is the first that is installed.
pub fn reachable_folder(program: Option<&Path>, folder: &Path) -> PathBuf {
    let package = program.map(PathBuf::from).or_else(|| locate().ok()).and_then(|program| Package::of(&program));
    package.zip(env::home_dir()).map_or_else(|| folder.into(), |(package, home)| package.reachable(folder, &home))
}

impl Package {
    /// That of `program`, which may be a link to the package's launcher, or a script that runs it.
    pub fn of(program: &Path) -> Option<Self> {
        let program = which::which(program).ok().filter(|_| cfg!(target_os = "linux"))?;
        let links =
            iter::successors(Some(program.clone()), |link| Some(link.with_file_name(fs::read_link(link).ok()?)));
        links.take(MAX_LINKS).find_map(|path| Self::at(&path)).or_else(|| {
            let mut start = Vec::new();
            File::open(program).ok()?.take(MAX_SCRIPT).read_to_end(&mut start).ok()?;
            String::from_utf8_lossy(start.strip_prefix(b"#!")?).lines().find_map(Self::run_by)
        })
    }

    /// The package whose launcher is at `path`.
    fn at(path: &Path) -> Option<Self> {
        let (folder, name) = (path.parent()?, path.file_name()?.to_str()?);
        if folder.ends_with("snap/bin") {
            // A snap's further programs are called SNAP.PROGRAM.
            name.split('.').next().map(|snap| Self::Snap(snap.into()))
        } else {
            folder.ends_with("flatpak/exports/bin").then(|| Self::Flatpak(name.into()))
        }
    }

    /// The package that this line of a shell script runs.
    fn run_by(line: &str) -> Option<Self> {
        let words = line.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
        let mut words = words.filter(|word| *word != "exec" && !word.starts_with('-'));
        let command = Path::new(words.next()?);
        match (command.file_name()?.to_str()?, words.next(), words.next()) {
            ("snap", Some("run"), Some(name)) => Some(Self::Snap(name.into())),
            ("flatpak", Some("run"), Some(name)) => Some(Self::Flatpak(name.into())),
            _ => Self::at(command),
        }
    }

    /// Our folder among the package's own files, which has the same path inside the sandbox and outside.
    pub fn shared_folder(&self, home: &Path) -> PathBuf {
        match self {
            Self::Snap(name) => home.join("snap").join(name).join("common/kashsearch"),
            Self::Flatpak(name) => home.join(".var/app").join(name).join("data/kashsearch"),
        }
    }

    fn reachable(&self, folder: &Path, home: &Path) -> PathBuf {
        let shared = self.shared_folder(home);
        // A snap also sees the home folder, but for its dot folders and those of other snaps.
        let top = folder.strip_prefix(home).ok().and_then(|inner| inner.iter().next()?.to_str());
        let is_seen = matches!(self, Self::Snap(_)) && top.is_some_and(|top| !top.starts_with('.') && top != "snap");
        if is_seen || shared.parent().is_some_and(|own| folder.starts_with(own)) {
            return folder.into();
        }
        shared.join(format!("{:.8x}", Sha256::digest(folder.as_os_str().as_encoded_bytes())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_launcher_script_names_its_package() {
        let (snap, flatpak) = (|| Package::Snap("chromium".into()), || Package::Flatpak("com.google.Chrome".into()));
        let lines = [
            (r#"exec /snap/bin/chromium "$@""#, Some(snap())),
            ("snap run chromium", Some(snap())),
            (r#"exec /usr/bin/flatpak run --branch=stable --arch=x86_64 'com.google.Chrome' "$@""#, Some(flatpak())),
            ("/var/lib/flatpak/exports/bin/com.google.Chrome", Some(flatpak())),
            ("# exec /snap/bin/chromium", None),
            (r#"exec /usr/lib/chromium/chromium "$@""#, None),
        ];
        for (line, package) in lines {
            assert_eq!(Package::run_by(line), package, "{line}");
        }
    }

    #[test]
    fn only_a_folder_that_is_out_of_reach_is_replaced() {
        let home = Path::new("/home/ada");
        let is_kept = |package: &Package| {
            ["state", ".local/share/kashsearch", "/srv/state", "snap/b/common/state", ".var/app/b/data/state"]
                .map(|folder| package.reachable(&home.join(folder), home) == home.join(folder))
        };
        let (snap, flatpak) = (Package::Snap("b".into()), Package::Flatpak("b".into()));
        assert_eq!(is_kept(&snap), [true, false, false, true, false]);
        assert_eq!(is_kept(&flatpak), [false, false, false, false, true]);
        assert_ne!(snap.reachable("/one/state".as_ref(), home), snap.reachable("/two/state".as_ref(), home));
    }
}
