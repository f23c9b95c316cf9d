//! An action's own HTTP requests.

use kashsearch_browser::{Fence, Fetch, Fetched, Forbidden};
use kashsearch_runtime::{Fault, Request, Response};
use kashsearch_text::escape::quote;
use kashsearch_text::values::Text;
use url::Url;

use super::guest::Guest;
use crate::{Error, Result, address};

impl Guest<'_> {
    pub(super) async fn send(&mut self, request: Request) -> Result<Response, Fault> {
        let redact = |guest: &Self, text: &str| guest.session.secrets.redact(text).into_owned();
        match self.fetch(request).await.map_err(|error| self.fault(error))? {
            Fetched::Response { status, url, headers, body } => Ok(Response {
                status,
                url: redact(self, &url),
                headers: headers.into_iter().map(|(name, value)| (name, redact(self, &value))).collect(),
                body: redact(self, &body),
            }),
            Fetched::TooLarge(limit) => Err(Fault::new("limit", format!("the answer is over {} MiB", limit >> 20))),
            Fetched::NotText => Err(Fault::new("not_text", "the answer is not text")),
            Fetched::ForbiddenHeader(name) => {
                Err(self.fault(Forbidden::Denied(format!("set the header {}", quote(&name, 40)))))
            }
            Fetched::Failed(reason) => {
                let advice = "the server is not reached, or does not let the open page read it (CORS)";
                Err(Fault::new("browser", format!("the request failed ({}): {advice}", redact(self, &reason))))
            }
        }
    }

    async fn fetch(&mut self, Request { method, url, headers, body }: Request) -> Result<Fetched> {
        let fence = self.session.fence().ok_or(Error::Arguments("only a plugin's action can send requests".into()))?;
        let page = self.session.open_url().await;
        let url = resolve(&url, fence.base(page.clone()).as_deref())?;
        fence.admit("the request", url.as_str())?;
        address::admit(&url, &self.session.config.origins()?, &self.session.folders)?;
        let method = method.trim().to_uppercase();
        if method != "GET" {
            fence.admit_write(format!("a {} request", kashsearch_text::clip(&method, 10)))?;
        }

        let secrets = self.session.values(&[])?;
        let (names, values): (Vec<_>, Vec<_>) =
            headers.into_iter().map(|(name, value)| (name, Text::filled(&value, &secrets))).unzip();
        let sent_secrets = self.session.secrets_in(&values);
        self.session.admit_secrets(&sent_secrets, Some(&url))?;
        let headers = names.into_iter().zip(values.iter().map(|value| value.value().into())).collect();

        if page.is_none_or(|page| !fence.covers(&page)) {
            self.open_request_tab(&fence, &url).await?;
        }
        self.session.omit("a plugin's request");
        // A redirect would take a secret to a site that may not have it.
        let request = Fetch { method, url, headers, body, follows_redirects: sent_secrets.is_empty() };
        Ok(self.session.tab().await?.fetch(request, &fence).await?)
    }

    /// Opens a page of the site of `url`, in a tab of its own so that the caller's page stays as it is.
    async fn open_request_tab(&mut self, fence: &Fence, url: &Url) -> Result<()> {
        let context = self.session.context()?;
        let tab = context.open_tab().await?;
        context.take_tab_changes();
        self.request_tab = Some(tab.number());
        tab.go_to(&fence.home_of(url)).await?;
        self.session.settle(&tab).await?;
        self.session.check_confinement().await
    }

    pub(super) async fn close_request_tab(&mut self) {
        let Some((number, context)) = self.request_tab.take().zip(self.session.living_context()) else { return };
        if let Ok(tab) = context.tab(number)
            && context.close_tab(&tab).await.is_ok()
        {
            // The caller never heard of it.
            context.take_tab_changes();
        }
    }
}

/// `url` as a page's own script would mean it.
fn resolve(url: &str, base: Option<&str>) -> Result<Url> {
    let resolved = Url::options().base_url(base.and_then(|base| Url::parse(base).ok()).as_ref()).parse(url);
    resolved.map_err(|error| Error::Address { address: quote(url, 80), reason: error.to_string() })
}
