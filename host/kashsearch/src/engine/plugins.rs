//! The extractors and stages beyond the built-in ones, and what the agent has been told of them.

mod trial;

use std::sync::Arc;

use kashsearch_read::extract::{BuiltIn, ExtractError, Extractor};
use kashsearch_report::notice::Notice;
use kashsearch_resolve::{Resolver, Stage};
use kashsearch_runtime::{Manifest, News, Plugin, Plugins, Roster, Sandbox};

pub(crate) use self::trial::Trial;
use crate::{Error, Result};

/// How many changes among plugins one reply spells out.
const MAX_NEWS: usize = 8;

pub(super) struct Extensions {
    plugins: Plugins,
    /// The plugins as of the present command, so that all its steps use the same.
    current: Roster,
    told: Roster,
    pub native_extractors: Vec<Arc<dyn Extractor>>,
    pub native_stages: Vec<Arc<dyn Stage>>,
}

impl Extensions {
    pub fn new(plugins: Plugins) -> Self {
        let (current, told) = Default::default();
        Self { plugins, current, told, native_extractors: Vec::new(), native_stages: Vec::new() }
    }

    /// The same extensions, compiled once, for an agent that has been told nothing yet.
    pub fn share(&self) -> Self {
        let (native_extractors, native_stages) = (self.native_extractors.clone(), self.native_stages.clone());
        Self { native_extractors, native_stages, ..Self::new(self.plugins.clone()) }
    }

    pub async fn refresh(&mut self) {
        self.current = self.plugins.roster().await;
    }

    /// Every extractor, the built-in kinds too.
    pub fn extractors(&self) -> Vec<Arc<dyn Extractor>> {
        self.native_extractors.iter().cloned().chain(BuiltIn::all()).chain(self.current.extractors()).collect()
    }

    pub fn sandbox(&self) -> Sandbox {
        self.plugins.sandbox().clone()
    }

    /// The manifests of the plugins in use.
    pub fn manifests(&self) -> impl Iterator<Item = &Manifest> {
        self.current.manifests()
    }

    /// The version of the plugin `name` that is to run its actions.
    pub async fn ready_to_act(&self, name: &str) -> Result<Arc<Plugin>> {
        let ready = self.current.ready_to_act(name).await;
        ready.map_err(|cause| Error::Plugin { name: name.into(), cause, log: String::new() })
    }

    /// Why the plugin `name` is not consulted on the page at `address`, if it is not.
    pub fn elsewhere(&self, name: &str, address: &str) -> Option<Notice> {
        let manifest = self.manifests().find(|manifest| manifest.name() == name && !manifest.is_for(address))?;
        let sites = kashsearch_text::list(manifest.sites().iter().map(ToString::to_string), 4, "site");
        Some(Notice::Note(format!("the plugin {name} is only for {sites}")))
    }

    /// The plugin files that do not run.
    pub fn troubles(&self) -> impl Iterator<Item = String> {
        self.current.troubles().take(MAX_NEWS).map(|trouble| trouble.to_string())
    }

    pub fn resolver(&self) -> Resolver {
        Resolver::new(self.stages())
    }

    /// `unknown` with the plugin files that do not run, since what was asked for may be in one of them.
    pub fn explain(&self, unknown: ExtractError) -> Error {
        match Vec::from_iter(self.current.troubles().take(MAX_NEWS)) {
            troubles if troubles.is_empty() => unknown.into(),
            troubles => Error::NotLoaded { unknown, troubles },
        }
    }

    /// What has changed among the plugins since this was last asked. A compilation may just have failed, so it looks anew.
    pub async fn take_news(&mut self) -> Vec<Notice> {
        let now = self.plugins.roster().await;
        let mut news = now.news_since(&self.told);
        self.told = now;
        news.sort_by_key(|news| !matches!(news, News::Failed { .. }));
        let rest = news.len().saturating_sub(MAX_NEWS);
        let rest = (rest > 0).then(|| format!("{rest} more plugins changed; `kashsearch plugin list` shows all"));
        news.iter().take(MAX_NEWS).map(News::to_string).chain(rest).map(Notice::Note).collect()
    }

    fn stages(&self) -> impl Iterator<Item = Arc<dyn Stage>> {
        self.native_stages.iter().cloned().chain(self.current.stages())
    }
}
