//! Keeps what is read and written within the folders that were granted.
//!
//! Invariant: a path is judged, and then used, as the file system resolves it, so neither `..` nor a symbolic link
//! leads out of a granted folder.

use std::path::{Path, PathBuf};
use std::{fs, io, path};

use sha2::{Digest, Sha256};

use crate::Config;
use crate::files::{self, Access};

/// The parts of the state folder that hold logins, passwords or code. No grant covers them.
const PRIVATE: [&str; 5] = ["profiles", "recordings", "plugins", "cache", RECEIPTS];
/// Holds a digest of each saved file, under a digest of its path.
const RECEIPTS: &str = "saved";

/// Why a file may not, or could not, be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// No grant covers it.
    #[error("{} is outside the allowed folders; grant its folder with --allow-dir", shown(.0))]
    Outside(PathBuf),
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
    home: PathBuf,
}

impl Folders {
    pub fn new(config: &Config, working: &Path) -> Self {
        let real = |folder: &Path| resolve(folder).unwrap_or_else(|_| folder.into());
        let granted = config.allow_dirs.iter().map(|folder| real(folder)).collect();
        Self { granted, working: real(working), home: real(&config.home()) }
    }

    /// What relative paths start from.
    pub fn working(&self) -> &Path {
        &self.working
    }

    /// The real path of something that may be opened as a `file:` page, which takes an explicit grant.
    pub fn browsable(&self, path: &Path) -> Result<PathBuf, FileError> {
        self.admit(path, None)
    }

    /// The real path of a file that may be read, as for an upload.
    pub fn readable(&self, path: impl AsRef<Path>) -> Result<PathBuf, FileError> {
        let real = self.admit(path.as_ref(), self.implied())?;
        if fs::metadata(&real).map_err(failed(&real))?.is_file() { Ok(real) } else { Err(FileError::NotAFile(real)) }
    }

    /// The real path of a file that [`Self::write`] would accept. It lets long work be refused before it starts.
    pub fn writable(&self, path: impl AsRef<Path>) -> Result<PathBuf, FileError> {
        let real = self.admit(path.as_ref(), self.implied())?;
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
        files::replace(&receipt, &Sha256::digest(content), Access::Shared).map_err(failed(&receipt))?;
        Ok(real)
    }

    /// The working directory counts as granted, unless it is the root, where some clients start their servers.
    fn implied(&self) -> Option<&PathBuf> {
        self.working.parent().map(|_| &self.working)
    }

    fn admit(&self, path: &Path, also: Option<&PathBuf>) -> Result<PathBuf, FileError> {
        // The refusal must not tell what lies outside, so it names the path as it was given.
        let is_granted = |real: &PathBuf| self.granted.iter().chain(also).any(|folder| real.starts_with(folder));
        let real = resolve(&files::locate(&self.working, path)).ok().filter(is_granted);
        let real = real.ok_or_else(|| FileError::Outside(path.into()))?;
        let is_private = PRIVATE.iter().any(|part| real.starts_with(self.home.join(part)));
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

/// `path` without links or `..`. Its last parts need not exist, but must then be plain names.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let path = path::absolute(path)?;
    let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok()).ok_or(io::ErrorKind::NotFound)?;
    let mut real = existing.canonicalize()?;
    for part in path.components().skip(existing.components().count()) {
        let path::Component::Normal(name) = part else { return Err(io::ErrorKind::NotFound.into()) };
        real.push(name);
    }
    Ok(real)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::symlink;

    use expect_test::expect;

    use super::*;

    /// A working directory that holds the state folder, beside a granted folder and one that is not.
    fn tree() -> (tempfile::TempDir, Folders, impl Fn(Result<PathBuf, FileError>) -> String) {
        let guard = tempfile::tempdir().unwrap();
        let root = guard.path().canonicalize().unwrap();
        for folder in ["work", "work/state/profiles", "granted", "work-other"] {
            fs::create_dir_all(root.join(folder)).unwrap();
            fs::write(root.join(folder).join("a.txt"), "theirs").unwrap();
        }
        symlink(root.join("work-other"), root.join("work/out")).unwrap();
        symlink(root.join("work-other/new.txt"), root.join("work/dangling")).unwrap();
        let config =
            Config { home: Some(root.join("work/state")), allow_dirs: vec![root.join("granted")], ..Config::default() };
        let folders = Folders::new(&config, &root.join("work"));
        let show = move |result: Result<PathBuf, FileError>| {
            let text = result.map_or_else(|error| error.to_string(), |path| path.display().to_string());
            text.replace(root.to_str().unwrap(), "")
        };
        (guard, folders, show)
    }

    #[test]
    fn reading_stays_within_the_grants() {
        let (_tree, folders, show) = tree();
        let paths =
            ["a.txt", "../granted/a.txt", "../work-other/a.txt", "out/a.txt", "state/profiles/a.txt", "none", "."];
        expect![[r#"
            /work/a.txt
            /granted/a.txt
            "../work-other/a.txt" is outside the allowed folders; grant its folder with --allow-dir
            "out/a.txt" is outside the allowed folders; grant its folder with --allow-dir
            "/work/state/profiles/a.txt" is KashSearch's own state, which no grant covers
            "/work/none": No such file or directory (os error 2)
            "/work" is not a file"#]]
        .assert_eq(&paths.map(|path| show(folders.readable(path))).join("\n"));
        assert!(matches!(folders.browsable("a.txt".as_ref()), Err(FileError::Outside(_))));
    }

    #[test]
    fn writing_stays_within_the_grants() {
        let (tree, folders, show) = tree();
        for path in ["out/new.txt", "dangling", "none/../../work-other/new.txt"] {
            assert!(matches!(folders.write(path, b"ours"), Err(FileError::Outside(_))), "{path}");
        }
        assert!(!tree.path().join("work-other/new.txt").exists());
        assert_eq!(show(folders.write("deep/er/new.txt", b"ours")), "/work/deep/er/new.txt");
    }

    #[test]
    fn only_what_was_saved_and_left_unchanged_is_replaced() {
        let (_tree, folders, _) = tree();
        assert!(matches!(folders.write("a.txt", b"ours"), Err(FileError::Foreign(_))));
        folders.write("b.txt", b"first").unwrap();
        let saved = folders.write("b.txt", b"second").unwrap();
        assert_eq!(fs::read(&saved).unwrap(), b"second");
        fs::write(&saved, "edited").unwrap();
        assert!(matches!(folders.write("b.txt", b"third"), Err(FileError::Foreign(_))));
        assert_eq!(fs::read(&saved).unwrap(), b"edited");
    }

    #[test]
    fn the_root_is_never_granted_by_being_the_working_directory() {
        let (tree, _, _) = tree();
        let refusal = Folders::new(&Config::default(), "/".as_ref()).readable(tree.path().join("work/a.txt"));
        assert!(matches!(refusal, Err(FileError::Outside(_))));
    }
}
