//! Sets an engine up from code.

use std::path::PathBuf;
use std::sync::Arc;

use kashsearch_read::extract::Extractor;
use kashsearch_resolve::Stage;

use super::session::Session;
use crate::{Config, Engine};

/// An [`Engine`] in the making. What has no method here is a field of [`Config`]; see [`Self::configure`].
///
/// It starts from `KASHSEARCH_CHROME` and `KASHSEARCH_HOME`, as the program does.
#[must_use]
pub struct Builder {
    config: Config,
    extractors: Vec<Arc<dyn Extractor>>,
    stages: Vec<Arc<dyn Stage>>,
}

impl Default for Builder {
    fn default() -> Self {
        let path = |variable| std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
        let config = Config { chrome: path("KASHSEARCH_CHROME"), home: path("KASHSEARCH_HOME"), ..Config::default() };
        Self { config, extractors: Vec::new(), stages: Vec::new() }
    }
}

impl Builder {
    /// Whether the browser runs without a window, as it does by default.
    pub fn headless(self, headless: bool) -> Self {
        self.configure(|config| config.headed = !headless)
    }

    /// The folder for plugins, recordings, profiles and downloads.
    pub fn home(self, folder: impl Into<PathBuf>) -> Self {
        self.configure(|config| config.home = Some(folder.into()))
    }

    /// Text that an intent types as `{{name}}`, and that no result shows.
    pub fn secret(self, name: &str, value: &str) -> Self {
        self.configure(|config| config.secrets.insert(name, value))
    }

    /// Changes any other setting.
    pub fn configure(mut self, change: impl FnOnce(&mut Config)) -> Self {
        change(&mut self.config);
        self
    }

    /// Adds an extractor that runs in this process, outside the sandbox. It counts as a user's plugin.
    pub fn extractor(mut self, extractor: impl Extractor + 'static) -> Self {
        self.extractors.push(Arc::new(extractor));
        self
    }

    /// Adds a resolver stage that runs in this process, outside the sandbox, and before plugins of its placement.
    pub fn stage(mut self, stage: impl Stage + 'static) -> Self {
        self.stages.push(Arc::new(stage));
        self
    }

    /// The engine. Its browser starts on first use. Call this within a Tokio runtime.
    pub fn build(self) -> Engine {
        let mut session = Session::new(self.config);
        (session.extensions.native_extractors, session.extensions.native_stages) = (self.extractors, self.stages);
        Engine::of(session)
    }
}
