//! Keeps a copy on disk of each recording that is under way, so that it outlives a process that is killed.
//!
//! Invariant: a copy is abandoned exactly when its lock is free, and the system frees that however its holder ends.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use kashsearch_browser::create_private_folder;

const PREFIX: &str = ".under-way-";

/// A folder among the recordings that this process holds.
pub(super) struct Backup {
    pub folder: PathBuf,
    lock: File,
}

impl Backup {
    /// A new, empty one.
    pub fn create(recordings: &Path) -> io::Result<Self> {
        create_private_folder(recordings)?;
        Self::hold(tempfile::Builder::new().prefix(PREFIX).tempdir_in(recordings)?.keep())
    }

    /// Those that hold something, and that no process holds any more.
    pub fn abandoned(recordings: &Path) -> impl Iterator<Item = Self> {
        let entries = fs::read_dir(recordings).into_iter().flatten().flatten();
        let folders = entries.filter(|it| it.file_name().to_string_lossy().starts_with(PREFIX)).map(|it| it.path());
        // One that holds only its lock may be in the making.
        let is_filled = |folder: &PathBuf| fs::read_dir(folder).is_ok_and(|files| files.count() > 1);
        folders.filter(is_filled).filter_map(|folder| Self::hold(folder).ok())
    }

    pub fn discard(self) {
        drop(self.lock);
        let _ = fs::remove_dir_all(self.folder);
    }

    fn hold(folder: PathBuf) -> io::Result<Self> {
        let lock = File::create(folder.join("lock"))?;
        lock.try_lock()?;
        Ok(Self { folder, lock })
    }
}
