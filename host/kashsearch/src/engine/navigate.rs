//! Opening pages, and moving through the history.

use url::Url;

use super::observe::Show;
use super::session::Session;
use crate::{Outcome, Result, address};

impl Session {
    pub(super) async fn navigate(&mut self, address: &str) -> Result<Outcome> {
        self.go_to(address, false).await?;
        self.report(Outcome::default(), Show::Page).await
    }

    pub(super) async fn back(&mut self) -> Result<Outcome> {
        self.go_back().await?;
        self.report(Outcome::default(), Show::Page).await
    }

    pub(super) async fn forward(&mut self) -> Result<Outcome> {
        self.go_forward().await?;
        self.report(Outcome::default(), Show::Page).await
    }

    /// The URL that `address` means, unless the settings rule it out.
    pub(super) async fn admitted_url(&mut self, address: &str) -> Result<Url> {
        let current = match self.latest {
            Some(_) if address::is_relative(address) => Some(self.unmasked_url().await?),
            _ => None,
        };
        let url = match self.fence() {
            Some(fence) => {
                let url = address::parse(address, fence.base(current).as_deref())?;
                fence.admit("that address", url.as_str()).map(|()| url)?
            }
            None => address::parse(address, current.as_deref())?,
        };
        address::refuse_file(address, &url, &self.folders)?;
        address::admit(&url, &self.config.origins()?, &self.folders)?;
        Ok(url)
    }

    pub(super) async fn go_to(&mut self, address: &str, in_new_tab: bool) -> Result<()> {
        let url = self.admitted_url(address).await?;
        let context = self.start().await?;
        let tab = if in_new_tab { context.open_tab().await? } else { context.tab_to_navigate().await? };
        self.scope = None;
        tab.go_to(&url).await?;
        self.settle(&tab).await
    }

    /// The current tab's address. The model's may have a mask in it.
    pub(super) async fn unmasked_url(&mut self) -> Result<String> {
        Ok(self.tab().await?.title_and_url().await?.1)
    }

    pub(super) async fn go_back(&mut self) -> Result<()> {
        let tab = self.tab().await?;
        tab.go_back().await?;
        self.settle(&tab).await
    }

    pub(super) async fn go_forward(&mut self) -> Result<()> {
        let tab = self.tab().await?;
        tab.go_forward().await?;
        self.settle(&tab).await
    }

    pub(super) async fn reload(&mut self) -> Result<()> {
        let tab = self.tab().await?;
        tab.reload().await?;
        self.settle(&tab).await
    }
}
