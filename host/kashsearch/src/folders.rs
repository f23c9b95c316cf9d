//! Keeps what is read and written within the folders that were granted.
//!
//! Invariant: a path is judged, and then used, as the file system resolves it, so neither `..` nor a symbolic link
//! leads out of a granted folder.

mod saving;
#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::path::{Path, PathBuf};
use std::{fs, io, path};

use kashsearch_browser::{create_private_folder, reachable_folder};
use sha2::{Digest, Sha256};

use crate::Config;
use crate::files::{self, Access};

/// The parts of the state folder that hold logins, passwords or code. No grant covers them.
const PRIVATE: [&str; 6] = [PROFILES, RECORDINGS, "plugins", "cache", "sessions", RECEIPTS];
pub(crate) const PROFILES: &str = "profiles";
pub(crate) const RECORDINGS: &str = "recordings";
/// Holds a digest of each saved file, under a digest of its path.
const RECEIPTS: &str = "saved";

/// Why a file may not, or could not, be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// No grant covers it.
    #[error("{} is outside the allowed folders; grant its folder with --allow-dir", shown(.0))]
    Outside(PathBuf),
    /// It is a dot file, or in a dot folder, which is where keys and settings are kept.
    #[error("{} is a dot file or in a dot folder, which the working directory does not grant; grant its folder with --allow-dir", shown(.0))]
    Hidden(PathBuf),
    /// Its extension is not that of a data file.
    #[error("{} is no data file; end its name with one of .{}", shown(.0), saving::DATA_EXTENSIONS.join(" ."))]
    NotData(PathBuf),
    /// An agent or a tool would take what it holds for instructions, settings or a plugin.
    #[error("{} could be read as an agent's instructions, as settings or as a plugin, so no page is saved there; choose another name or folder", shown(.0))]
    Sensitive(PathBuf),
    /// It is part of KashSearch's own state.
    #[error("{} is KashSearch's own state, which no grant covers", shown(.0))]
    Private(PathBuf),
    /// It exists, and holds something that KashSearch did not save there.
    #[error("{} exists and is not as KashSearch saved it, so it was left alone; delete it, or choose another name", shown(.0))]
    Foreign(PathBuf),
    /// It is a folder or a device, or its path has no file name.
    #[error("{} is not a file", shown(.0))]
    NotAFile(PathBuf),
    /// The system refused.
    #[error("{}: {cause}", shown(path))]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

fn shown(path: &Path) -> String {
    kashsearch_text::escape::quote(&path.to_string_lossy(), 200)
}

fn failed(path: &Path) -> impl Fn(io::Error) -> FileError {
    move |cause| FileError::Io { path: path.into(), cause }
}

/// The folders that one command may use.
#[derive(Debug, Clone)]
pub(crate) struct Folders {
    granted: Vec<PathBuf>,
    /// What relative paths start from.
    working: PathBuf,
    /// Whether that counts as granted. Some clients start their servers in the user's home folder, or in the root.
    grants_working: bool,
    home: PathBuf,
    /// The browser and the state folder as they were given, by which a confined browser's profiles are found.
    browser: (Option<PathBuf>, PathBuf),
    plugins: Vec<PathBuf>,
    /// A recording that the user named, and not the agent.
    granted_recording: Option<PathBuf>,
}

impl Folders {
    pub fn new(config: &Config, working: &Path) -> Self {
        Self::for_user(config, working, std::env::home_dir().as_deref())
    }

    fn for_user(config: &Config, working: &Path, user_home: Option<&Path>) -> Self {
        let real = |folder: &Path| resolve(folder).unwrap_or_else(|_| folder.into());
        let all_real = |folders: &[PathBuf]| folders.iter().map(|folder| real(folder)).collect();
        let working = real(working);
        let holds_user_home = user_home.is_some_and(|user_home| real(user_home).starts_with(&working));
        Self {
            granted: all_real(&config.allow_dirs),
            grants_working: working.parent().is_some() && !holds_user_home,
            working,
            home: real(&config.home()),
            browser: (config.chrome.clone(), config.home()),
            plugins: all_real(&config.plugins),
            granted_recording: None,
        }
    }

    /// Lets the recording at `path` be read, wherever it is.
    pub fn grant_recording(&mut self, path: &Path) {
        self.granted_recording = self.resolve(path);
    }

    /// The real path of something that may be opened as a `file:` page, which takes an explicit grant.
    pub fn browsable(&self, path: &Path) -> Result<PathBuf, FileError> {
        self.admit(path, false)
    }

    /// The real path of a file that may be read, as for an upload.
    pub fn readable(&self, path: impl AsRef<Path>) -> Result<PathBuf, FileError> {
        let real = self.admit(path.as_ref(), self.grants_working)?;
        if fs::metadata(&real).map_err(failed(&real))?.is_file() { Ok(real) } else { Err(FileError::NotAFile(real)) }
    }

    /// The real path of a recording that may be read. It need not exist.
    pub fn replayable(&self, path: &Path) -> Result<PathBuf, FileError> {
        let is_recording = |real: &PathBuf| {
            real.starts_with(self.home.join(RECORDINGS)) || self.granted_recording.as_ref() == Some(real)
        };
        self.resolve(path).filter(is_recording).map_or_else(|| self.admit(path, self.grants_working), Ok)
    }

    /// The real path of a file that [`Self::write`] would accept. It lets long work be refused before it starts.
    pub fn writable(&self, path: impl AsRef<Path>) -> Result<PathBuf, FileError> {
        let real = self.admit(path.as_ref(), self.grants_working)?;
        let is_plainly_within = |folder: &PathBuf| is_within_without_dots(&real, folder);
        if saving::is_agent_file(&real)
            || self.plugins.iter().any(|folder| real.starts_with(folder))
            || !self.granted.iter().chain(self.grants_working.then_some(&self.working)).any(is_plainly_within)
        {
            return Err(FileError::Sensitive(real));
        }
        if !saving::is_data_file(&real) {
            return Err(FileError::NotData(real));
        }
        match fs::symlink_metadata(&real) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(real),
            Err(error) => Err(failed(&real)(error)),
            Ok(found) if !found.is_file() => Err(FileError::NotAFile(real)),
            Ok(_) if self.is_as_saved(&real) => Ok(real),
            Ok(_) => Err(FileError::Foreign(real)),
        }
    }

    /// Saves a file whole or not at all, and gives its real path. It replaces only what it saved there itself.
    pub fn write(&self, path: impl AsRef<Path>, content: &[u8]) -> Result<PathBuf, FileError> {
        let real = self.writable(path)?;
        let put = if self.is_as_saved(&real) { files::replace } else { files::create };
        put(&real, content, Access::Shared).map_err(failed(&real))?;
        let receipt = self.receipt(&real);
        create_private_folder(&self.home.join(RECEIPTS))
            .and_then(|()| files::replace(&receipt, &Sha256::digest(content), Access::Owner))
            .map_err(failed(&receipt))?;
        Ok(real)
    }

    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        resolve(&files::locate(&self.working, path)).ok()
    }

    fn admit(&self, path: &Path, uses_working: bool) -> Result<PathBuf, FileError> {
        // The refusal must not tell what lies outside, so it names the path as it was given.
        let real = self.resolve(path).ok_or_else(|| FileError::Outside(path.into()))?;
        if !self.granted.iter().any(|folder| real.starts_with(folder)) {
            if !(uses_working && real.starts_with(&self.working)) {
                return Err(FileError::Outside(path.into()));
            }
            if !is_within_without_dots(&real, &self.working) {
                return Err(FileError::Hidden(path.into()));
            }
        }
        let (program, home) = &self.browser;
        let profiles = resolve(&reachable_folder(program.as_deref(), home).join(PROFILES));
        let is_private =
            PRIVATE.iter().map(|part| self.home.join(part)).chain(profiles).any(|part| real.starts_with(part));
        if is_private { Err(FileError::Private(real)) } else { Ok(real) }
    }

    fn receipt(&self, real: &Path) -> PathBuf {
        let digest = Sha256::digest(real.as_os_str().as_encoded_bytes());
        self.home.join(RECEIPTS).join(format!("{digest:x}"))
    }

    fn is_as_saved(&self, real: &Path) -> bool {
        let matches = |saved: Vec<u8>| fs::read(real).is_ok_and(|content| Sha256::digest(content)[..] == saved);
        fs::read(self.receipt(real)).is_ok_and(matches)
    }
}

/// Whether `path` lies in `folder`, and no name on the way down from there begins with a dot.
fn is_within_without_dots(path: &Path, folder: &Path) -> bool {
    path.strip_prefix(folder).is_ok_and(|rest| !rest.iter().any(|name| name.as_encoded_bytes().starts_with(b".")))
}

/// `path` without links or `..`. Its last parts need not exist, but must then be plain names.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let path = path::absolute(path)?;
    let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok()).ok_or(io::ErrorKind::NotFound)?;
    #[expect(clippy::disallowed_methods, reason = "only the whole path shows whether it can do without its prefix")]
    let mut real = existing.canonicalize()?;
    for part in path.components().skip(existing.components().count()) {
        let path::Component::Normal(name) = part else { return Err(io::ErrorKind::NotFound.into()) };
        real.push(name);
    }
    Ok(dunce::simplified(&real).into())
}
