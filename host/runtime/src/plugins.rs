//! The bundled plugins and those in the user's folders.
//!
//! Invariant: what is on offer never depends on timing. The folders are looked at whenever someone asks, which costs
//! a `stat` for each file; watching them only gives compilations a head start. What a plugin in JavaScript
//! offers is known only once it has run, so a look waits for the interpreter.

#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::bundled;
use crate::folder::Folder;
use crate::roster::{Entry, Roster};
use crate::sandbox::Sandbox;
use crate::watch::Watch;

/// Plugins that reload when their files are added, changed or removed. Clones share them.
#[derive(Clone)]
pub struct Plugins {
    shelves: Arc<Shelves>,
    _watch: Arc<Watch>,
}

struct Shelves {
    sandbox: Sandbox,
    folders: Mutex<Vec<Folder>>,
    bundled: Vec<Entry>,
}

impl Plugins {
    /// The plugins in `folders`, which need not exist yet, and the bundled ones. Of two with one name, the first wins.
    ///
    /// This returns at once; reading and compiling go on in the background.
    pub fn open(sandbox: Sandbox, folders: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut paths = Vec::new();
        for path in folders.into_iter().map(|path| std::path::absolute(&path).unwrap_or(path)) {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        let folders = Mutex::new(paths.iter().cloned().map(Folder::new).collect());
        let shelves = Arc::new(Shelves { bundled: bundled::entries(&sandbox), sandbox, folders });
        let watched = Arc::clone(&shelves);
        Self { shelves, _watch: Arc::new(Watch::start(paths, move || watched.load_changes())) }
    }

    /// Where they run.
    pub fn sandbox(&self) -> &Sandbox {
        &self.shelves.sandbox
    }

    /// What the folders hold at this moment.
    pub async fn roster(&self) -> Roster {
        let shelves = Arc::clone(&self.shelves);
        // This only fails while the runtime shuts down.
        tokio::task::spawn_blocking(move || shelves.roster()).await.unwrap_or_default()
    }

    /// Waits until the user's plugins are compiled, after which the roster knows all that is wrong with them.
    pub async fn compile(&self) {
        let roster = self.roster().await;
        for plugin in roster.entries().iter().filter(|entry| entry.path().is_some()).filter_map(Entry::plugin) {
            plugin.compile().await.ok();
        }
    }
}

impl Shelves {
    fn load_changes(&self) {
        for folder in self.folders.lock().iter_mut() {
            // The roster tells of a folder that cannot be read.
            folder.load_changes(&self.sandbox).ok();
        }
    }

    fn roster(&self) -> Roster {
        let mut folders = self.folders.lock();
        let own = folders.iter_mut().flat_map(|folder| folder.entries(&self.sandbox));
        Roster::new(own.chain(self.bundled.iter().cloned()))
    }
}
