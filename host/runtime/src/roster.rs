//! The plugins at one moment, and what an agent should be told has changed.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kashsearch_read::extract::Extractor;
use kashsearch_resolve::Stage;

use crate::error::{CallError, LoadError};
use crate::manifest::{Kind, Manifest};
use crate::plugin::Plugin;
use crate::running::Running;

/// A plugin file, a bundled plugin, or a folder that cannot be read.
#[derive(Clone)]
pub struct Entry {
    path: Option<PathBuf>,
    running: Option<Running>,
    problem: Option<LoadError>,
    overridden_by: Option<PathBuf>,
}

impl Entry {
    pub(crate) fn new(path: Option<PathBuf>, running: Option<Running>, problem: Option<LoadError>) -> Self {
        Self { path, running, problem, overridden_by: None }
    }

    /// Where it is; none if it is bundled.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Its plugin: an earlier version if there is a [`Self::problem`], and none if no version ever loaded.
    pub fn plugin(&self) -> Option<&Arc<Plugin>> {
        self.running.as_ref().map(|running| &running.plugin)
    }

    /// What is wrong with the file as it is now.
    pub fn problem(&self) -> Option<&LoadError> {
        self.problem.as_ref()
    }

    /// The file of the same plugin name that is used in its place.
    pub fn overridden_by(&self) -> Option<&Path> {
        self.overridden_by.as_deref()
    }

    pub(crate) fn is_named_after_its_plugin(&self) -> bool {
        self.path().and_then(Path::file_stem).zip(self.name()).is_some_and(|(stem, name)| stem == name)
    }

    fn name(&self) -> Option<&str> {
        Some(self.plugin()?.manifest().name())
    }

    fn in_use(&self) -> Option<&Running> {
        self.running.as_ref().filter(|_| self.overridden_by.is_none())
    }

    /// What keeps a user's file from running as it is.
    fn trouble(&self) -> Option<News> {
        let path = self.path.clone()?;
        match (&self.problem, &self.overridden_by) {
            (Some(error), _) => Some(News::Failed { path, error: error.clone(), is_kept: self.in_use().is_some() }),
            (None, Some(winner)) => Some(News::Overridden { path, by: winner.clone() }),
            (None, None) => None,
        }
    }
}

/// All plugins at one moment, in their order of precedence.
#[derive(Clone, Default)]
pub struct Roster {
    entries: Vec<Entry>,
}

impl Roster {
    pub(crate) fn new(ordered: impl IntoIterator<Item = Entry>) -> Self {
        let mut entries = Vec::<Entry>::new();
        for mut entry in ordered {
            let winner = entries.iter().find(|earlier| earlier.name().is_some() && earlier.name() == entry.name());
            entry.overridden_by = winner.and_then(|winner| winner.path.clone());
            entries.push(entry);
        }
        Self { entries }
    }

    /// Every plugin, also those that are broken or overridden.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The extractors that are in use.
    pub fn extractors(&self) -> impl Iterator<Item = Arc<dyn Extractor>> {
        self.of_kind(Kind::Extractor).map(|running| running as _)
    }

    /// The stages that are in use.
    pub fn stages(&self) -> impl Iterator<Item = Arc<dyn Stage>> {
        self.of_kind(Kind::Stage).map(|running| running as _)
    }

    /// The manifests of the plugins that are in use.
    pub fn manifests(&self) -> impl Iterator<Item = &Manifest> {
        self.entries.iter().filter_map(Entry::in_use).map(|running| running.plugin.manifest())
    }

    /// The version of the plugin `name` that is to run its actions, once it is compiled.
    pub async fn ready_to_act(&self, name: &str) -> Result<Arc<Plugin>, CallError> {
        let running = self.of_kind(Kind::Action).find(|running| running.plugin.manifest().name() == name);
        running.ok_or(LoadError::NotExported(Kind::Action))?.ready(Kind::Action).await.cloned()
    }

    /// The user's files that do not run as they are.
    pub fn troubles(&self) -> impl Iterator<Item = News> {
        self.entries.iter().filter_map(Entry::trouble)
    }

    /// What someone who knew `earlier` does not know.
    pub fn news_since(&self, earlier: &Self) -> Vec<News> {
        let loaded = self.users().filter_map(|plugin| {
            let before = earlier.user_named(plugin.manifest().name());
            let is_same = before.is_some_and(|before| Arc::ptr_eq(before, plugin));
            (!is_same && !self.has_fallen_back_to(plugin)).then(|| match before {
                Some(_) => News::Reloaded(plugin.manifest().name().to_owned()),
                None => News::Loaded(plugin.manifest().clone().into()),
            })
        });
        let gone = earlier.users().filter(|plugin| plugin.verdict().is_none_or(|verdict| verdict.is_ok()));
        let gone = gone.map(|plugin| plugin.manifest().name()).filter(|name| self.user_named(name).is_none());
        let troubles = self.troubles().filter(|trouble| !earlier.troubles().any(|known| known == *trouble));
        loaded.chain(gone.map(|name| News::Removed(name.to_owned()))).chain(troubles).collect()
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = Arc<Running>> {
        let in_use = self.entries.iter().filter_map(Entry::in_use);
        in_use.filter(move |running| running.plugin.manifest().is(kind)).cloned().map(Arc::new)
    }

    /// The user's plugins that are in use.
    fn users(&self) -> impl Iterator<Item = &Arc<Plugin>> {
        self.entries.iter().filter(|entry| entry.path.is_some()).filter_map(|entry| Some(&entry.in_use()?.plugin))
    }

    fn user_named(&self, name: &str) -> Option<&Arc<Plugin>> {
        self.users().find(|plugin| plugin.manifest().name() == name)
    }

    fn has_fallen_back_to(&self, plugin: &Arc<Plugin>) -> bool {
        let mut broken = self.entries.iter().filter(|entry| entry.problem.is_some());
        broken.any(|entry| entry.plugin().is_some_and(|kept| Arc::ptr_eq(kept, plugin)))
    }
}

/// A change among the user's plugins. It is shown as one line.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum News {
    /// A plugin is new.
    Loaded(Box<Manifest>),
    /// The plugin of this name has a new version.
    Reloaded(String),
    /// The plugin of this name is gone.
    Removed(String),
    /// A file is broken.
    Failed {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        error: LoadError,
        /// Whether an earlier version keeps running.
        is_kept: bool,
    },
    /// A file is not used, since another has a plugin of the same name.
    Overridden {
        /// The file.
        path: PathBuf,
        /// The other one.
        by: PathBuf,
    },
}

impl fmt::Display for News {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Loaded(manifest) => write!(f, "plugin {} loaded: {manifest}", manifest.name()),
            Self::Reloaded(name) => write!(f, "plugin {name} reloaded"),
            Self::Removed(name) => write!(f, "plugin {name} removed"),
            Self::Failed { path, error, is_kept } => {
                let kept = if *is_kept { ", so its previous version keeps running" } else { "" };
                write!(f, "plugin {path:?} failed to load{kept}: {error}")
            }
            Self::Overridden { path, by } => write!(f, "plugin {path:?} is not used: {by:?} has the same name"),
        }
    }
}
