//! Keeps up with the plugin files in one folder.
//!
//! Invariant: a version that works is only ever replaced by another that works, or by the removal of its file.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use kashsearch_read::extract::Origin;

use crate::error::LoadError;
use crate::manifest::settings;
use crate::plugin::{Plugin, is_javascript};
use crate::project;
use crate::roster::Entry;
use crate::running::Running;
use crate::sandbox::Sandbox;

pub(crate) struct Folder {
    path: PathBuf,
    files: BTreeMap<PathBuf, Slot>,
}

/// What one file holds and has held.
struct Slot {
    /// Those of the file and of its settings.
    stamp: (Stamp, Option<Stamp>),
    newest: Result<Arc<Plugin>, LoadError>,
    /// Earlier versions that may yet be needed, the oldest first.
    earlier: Vec<Arc<Plugin>>,
}

/// Differs whenever a file's content may.
#[derive(PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// A copy can keep the length and the time of modification, but not the time of its inode's last change.
    #[cfg(unix)]
    changed: (i64, i64),
}

impl Folder {
    pub fn new(path: PathBuf) -> Self {
        Self { path, files: BTreeMap::new() }
    }

    /// Starts compiling what is new or has changed, and gives the files that there are.
    ///
    /// A file that is gone is not forgotten here, as some editors move the old one away before they write the new.
    pub fn load_changes(&mut self, sandbox: &Sandbox) -> io::Result<Vec<PathBuf>> {
        let files = plugin_files(&self.path)?;
        for (path, metadata) in &files {
            let stamp = (Stamp::of(metadata), fs::metadata(settings::path(path)).ok().as_ref().map(Stamp::of));
            if self.files.get(path).is_some_and(|slot| slot.stamp == stamp) {
                continue;
            }
            let newest = Plugin::load(sandbox, path).map(Arc::new).inspect(|plugin| _ = plugin.start_compiling());
            let earlier = self.files.remove(path).map_or_else(Vec::new, |slot| slot.usable());
            self.files.insert(path.clone(), Slot { stamp, newest, earlier });
        }
        Ok(files.into_iter().map(|(path, _)| path).collect())
    }

    /// What the folder holds now. Files that bear their plugin's name come first, and so win over a stray copy.
    pub fn entries(&mut self, sandbox: &Sandbox) -> Vec<Entry> {
        let mut entries = Vec::new();
        match self.load_changes(sandbox) {
            Ok(present) => self.files.retain(|path, _| present.contains(path)),
            Err(error) => entries.push(Entry::new(Some(self.path.clone()), None, Some(error.into()))),
        }
        entries.extend(self.files.iter_mut().map(|(path, slot)| slot.entry(path)));
        entries.sort_by_key(|entry| !entry.is_named_after_its_plugin());
        entries
    }
}

impl Slot {
    /// The versions that are not known to be broken, from the last that is known to work.
    fn usable(&self) -> Vec<Arc<Plugin>> {
        let versions = self.earlier.iter().chain(&self.newest);
        let mut usable = Vec::from_iter(versions.filter(|it| !matches!(it.verdict(), Some(Err(_)))).cloned());
        usable.split_off(usable.iter().rposition(|it| it.verdict() == Some(Ok(()))).unwrap_or(0))
    }

    fn entry(&mut self, path: &Path) -> Entry {
        let mut usable = self.usable();
        let is_newest = |plugin: &Arc<Plugin>| self.newest.as_ref().is_ok_and(|newest| Arc::ptr_eq(newest, plugin));
        self.earlier = usable.iter().filter(|plugin| !is_newest(plugin)).cloned().collect();
        let problem = match &self.newest {
            Ok(newest) => newest.verdict().and_then(Result::err),
            Err(error) => Some(error),
        };
        let running = usable.pop();
        let running =
            running.map(|plugin| Running { plugin, previous: usable.into_iter().next(), origin: Origin::User });
        Entry::new(Some(path.to_owned()), running, problem.cloned())
    }
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

/// The plugin files in `folder`, through symbolic links. A folder that does not exist yet has none.
pub(crate) fn plugin_files(folder: &Path) -> io::Result<Vec<(PathBuf, Metadata)>> {
    let listing = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        listing => listing?,
    };
    // JavaScript in the folder of a plugin that is built is that plugin's source.
    let is_project = folder.join(project::MANIFEST).exists();
    let is_wanted = |path: &PathBuf| is_plugin_file(path) && !(is_project && is_javascript(path));
    let paths = listing.flatten().map(|entry| entry.path()).filter(is_wanted);
    Ok(paths.filter_map(|path| fs::metadata(&path).ok().filter(Metadata::is_file).map(|it| (path, it))).collect())
}

/// Hidden files are the temporary ones of editors and of `plugin install`.
pub(crate) fn is_plugin_file(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !is_hidden && (is_javascript(path) || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("wasm")))
}
