//! Sends an action's own requests from the page, so that they have its cookies and nobody sees those.

use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::Tab;
use crate::settle::NAVIGATION_LIMIT;
use crate::{Fence, Forbidden, Result};

/// The largest body of an answer, in bytes.
const MAX_BODY: usize = 8 << 20;

/// A request to send.
#[derive(Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Fetch {
    pub method: String,
    pub url: Url,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
    pub follows_redirects: bool,
}

/// What came of it.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Fetched {
    /// A server answered.
    #[expect(missing_docs, reason = "the names say it all")]
    Response { status: u16, url: String, headers: Vec<(String, String)>, body: String },
    /// The body is over this many bytes.
    TooLarge(usize),
    /// The body is not text.
    NotText,
    /// A page may not set this header, so nothing was sent.
    ForbiddenHeader(String),
    /// There is no answer, for this reason.
    Failed(String),
}

impl Tab {
    /// Sends `request` from the top document, and holds it and its redirects to `fence`.
    pub async fn fetch(&self, request: Fetch, fence: &Fence) -> Result<Fetched> {
        let Fetch { method, url, headers, body, follows_redirects } = request;
        let redirect = if follows_redirects { "follow" } else { "error" };
        let options = json!({ "method": method, "headers": headers, "body": body, "redirect": redirect });
        let arguments = [json!(url), options, MAX_BODY.into(), json!(NAVIGATION_LIMIT.as_millis())];
        self.check_fence().await?;
        let top = self.top_frame().await?;
        fence.set_requesting(true);
        // The page gives up first, so that a slow server is not taken for a frozen page.
        let fetched = self.answer(&top.session, top.ask_within(NAVIGATION_LIMIT * 2, "request", &arguments)).await;
        fence.set_requesting(false);
        fence.check()?;
        if let Ok(Fetched::Response { url, .. }) = &fetched {
            fence.admit("a redirect", url)?;
        }
        fetched
    }

    /// Refuses a page that the running action, if there is one, may not read or act on.
    pub async fn check_fence(&self) -> Result<()> {
        let Some(fence) = self.journal.fence() else { return Ok(()) };
        Ok(fence.admit(OPEN_PAGE, &self.title_and_url().await?.1)?)
    }

    /// The same for a page that has been captured, since the tab may have moved on after it was asked.
    pub(super) fn check_captured(&self, address: &str) -> Result<(), Forbidden> {
        self.journal
            .fence()
            .filter(|fence| !fence.shows(address))
            .map_or(Ok(()), |fence| Err(fence.off_site(OPEN_PAGE)))
    }
}

const OPEN_PAGE: &str = "the open page";
