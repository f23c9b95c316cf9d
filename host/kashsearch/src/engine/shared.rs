//! What all the engines of one family share, so that another agent costs a browser context and not a browser.

use std::sync::Arc;

use kashsearch_browser::{Browser, Context, Numbering, Options, SecretSites, StorageState};
use kashsearch_text::tokens;
use tokio::sync::Mutex;

use super::session_report::SessionReport;
use crate::config::ContextKind;
use crate::{Config, Result, Secrets};

pub(super) struct Shared {
    browser: Mutex<Option<Arc<Browser>>>,
    /// It outlasts the browser, and holds for every agent.
    secret_sites: SecretSites,
    pub report: Option<Arc<SessionReport>>,
}

impl Shared {
    pub fn new(config: &Config) -> Self {
        let report = config.report.clone().map(|path| Arc::new(SessionReport::new(path)));
        Self { browser: Mutex::default(), secret_sites: SecretSites::default(), report }
    }

    /// A new context, in a browser that is started unless it is running. An isolated one starts from `state`.
    pub async fn context(
        &self,
        config: &Config,
        kind: ContextKind,
        earlier: Numbering,
        secrets: &Secrets,
        state: Option<&StorageState>,
    ) -> Result<Arc<Context>> {
        config.check_conflicts(kind)?;
        let browser = self.browser(config, kind).await?;
        let context = match config.browser_context(kind) {
            ContextKind::Main => browser.main_context(earlier, secrets).await?,
            ContextKind::Isolated => browser.isolated_context(earlier, secrets, state).await?,
        };
        // The vocabulary loads along with the first page. Any sooner, it would slow the browser's start.
        std::thread::spawn(|| {
            kashsearch_runtime::give_way();
            tokens::warm_up();
        });
        Ok(context)
    }

    pub fn secret_sites(&self, config: &Config) -> Result<SecretSites> {
        Ok(self.secret_sites.with_list(config.listed_secret_sites()?))
    }

    /// Ends the browser, or lets go of one that was attached to.
    pub async fn close(&self) {
        let mut running = self.browser.lock().await;
        if let Some(browser) = running.take().and_then(Arc::into_inner) {
            browser.close().await;
        }
    }

    async fn browser(&self, config: &Config, kind: ContextKind) -> Result<Arc<Browser>> {
        let mut running = self.browser.lock().await;
        // One that has died has to let go of its profile first.
        running.take_if(|browser| !browser.is_alive());
        if let Some(browser) = &*running {
            return Ok(Arc::clone(browser));
        }
        let browser =
            Browser::start(Options { secret_sites: self.secret_sites(config)?, ..config.browser_options(kind)? })
                .await?;
        Ok(Arc::clone(running.insert(Arc::new(browser))))
    }
}
