//! Sends a tab to an address, or through its history. Each of these begins an action, which the caller then settles.

use std::time::Instant;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use url::Url;

use super::{Health, Tab};
use crate::cdp::protocol::page::{
    GetNavigationHistoryParams, NavigateParams, NavigateToHistoryEntryParams, ReloadParams, StopLoadingParams,
};
use crate::cdp::{Command, Done};
use crate::downloads::Allowance;
use crate::settle::{NAVIGATION_LIMIT, Signal};
use crate::{Error, Result};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Navigated {
    error_text: Option<String>,
    #[serde(default)]
    is_download: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct History {
    current_index: usize,
    entries: Vec<HistoryEntry>,
}

#[derive(Deserialize)]
struct HistoryEntry {
    id: i64,
    url: String,
}

/// What Chrome calls a request that was called off, such as a navigation that brings an empty answer or a download.
pub(super) const ABORTED: &str = "net::ERR_ABORTED";
/// What it calls an error status with an empty body. The status is reported by itself.
const EMPTY_ERROR_PAGE: &str = "net::ERR_HTTP_RESPONSE_CODE_FAILURE";

impl Tab {
    /// Opens an address.
    pub async fn go_to(&self, url: &Url) -> Result<()> {
        let Some(Navigated { error_text, is_download }) = self.leave(&NavigateParams::new(url.as_str())).await? else {
            return Ok(());
        };
        self.state.lock().effects.asked_for_download |= is_download;
        match error_text.filter(|code| ![ABORTED, EMPTY_ERROR_PAGE, ""].contains(&&**code)) {
            Some(code) => {
                let redirected_to = self.state.lock().network.redirected_to.take();
                self.settle().await?;
                let url = redirected_to.map_or_else(|| url.to_string(), |to| format!("{to}, where {url} redirects"));
                Err(Error::Navigation { url, reason: self.describe_failure(&code) })
            }
            None => Ok(()),
        }
    }

    /// Loads the page again.
    pub async fn reload(&self) -> Result<()> {
        self.leave::<Done>(&ReloadParams::default()).await.map(drop)
    }

    /// Goes to the page before this one.
    pub async fn go_back(&self) -> Result<()> {
        self.traverse(-1, "earlier").await
    }

    /// Goes to the page after this one.
    pub async fn go_forward(&self) -> Result<()> {
        self.traverse(1, "later").await
    }

    async fn traverse(&self, steps: isize, direction: &'static str) -> Result<()> {
        let History { current_index, entries } = self.session.call(&GetNavigationHistoryParams {}).await?;
        // The blank page that a tab opens with is no place to go back to.
        let index =
            current_index.checked_add_signed(steps).filter(|index| *index > 0 || entries[0].url != "about:blank");
        let entry = index.and_then(|index| entries.get(index)).ok_or(Error::EndOfHistory(direction))?;
        self.leave::<Done>(&NavigateToHistoryEntryParams::new(entry.id)).await.map(drop)
    }

    /// Sends a command that leaves the page. There is no reply if the page asks whether to, or the next one asks something.
    async fn leave<R: DeserializeOwned>(&self, command: &dyn Command) -> Result<Option<R>> {
        if self.dialog().is_some() {
            self.answer_dialog(false, &[]).await?;
        }
        self.loosen().await;
        self.resume_action();
        *self.journal.download_allowance.lock() = Allowance::for_address(Instant::now());
        {
            let mut state = self.state.lock();
            state.health = if state.health == Health::Crashed { Health::Well } else { state.health };
            (state.effects.has_loaded, state.effects.is_addressed) = (true, true);
            state.observe(Signal::NavigationAsked);
        }
        // A move within the document is an action in it. The page may be frozen, so its answer is not waited for.
        self.state.lock().frames.all().for_each(|frame| frame.tell("beginAction"));
        match self.answer(&self.session, self.session.call_within(NAVIGATION_LIMIT, command)).await {
            Err(Error::Dialog(_)) => Ok(None),
            reply => reply.map(Some),
        }
    }

    /// Gives up on a page that has not come, and says so.
    pub(super) fn stop_loading(&self) -> Error {
        self.session.post(&StopLoadingParams {});
        self.state.lock().observe(Signal::Stopped);
        Error::NavigationTimeout
    }
}
