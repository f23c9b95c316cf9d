//! What all the engines of one family share, so that another agent costs a browser context and not a browser.

use std::sync::Arc;

use kashsearch_browser::{Browser, Context, Numbering};
use kashsearch_text::tokens;
use tokio::sync::Mutex;

use crate::config::ContextKind;
use crate::{Config, Result};

#[derive(Default)]
pub(super) struct Shared {
    browser: Mutex<Option<Arc<Browser>>>,
}

impl Shared {
    /// A new context, in a browser that is started unless it is running.
    pub async fn context(&self, config: &Config, kind: ContextKind, earlier: Numbering) -> Result<Arc<Context>> {
        config.check_conflicts(kind)?;
        let browser = self.browser(config, kind).await?;
        let context = match kind {
            ContextKind::Main => browser.main_context(earlier).await?,
            ContextKind::Isolated => browser.isolated_context(earlier).await?,
        };
        // The vocabulary loads along with the first page. Any sooner, it would slow the browser's start.
        std::thread::spawn(|| {
            kashsearch_runtime::give_way();
            tokens::warm_up();
        });
        Ok(context)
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
        let browser = Browser::start(config.browser_options(kind)?).await?;
        Ok(Arc::clone(running.insert(Arc::new(browser))))
    }
}
