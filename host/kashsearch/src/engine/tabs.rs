//! Listing, switching and closing tabs.

use futures::future::try_join_all;

use super::observe::Show;
use super::session::Session;
use crate::{Answer, Outcome, Result, TabInfo};

impl Session {
    pub(super) async fn tabs(&mut self) -> Result<Outcome> {
        self.seen.mark_incomplete();
        let current = self.context()?.current_number();
        let secrets = &self.secrets.clone();
        let tabs = try_join_all(self.context()?.tabs().into_iter().map(|tab| async move {
            let (mut title, mut url) = tab.title_and_url().await?;
            secrets.scrub(&mut title);
            secrets.scrub(&mut url);
            Result::<_>::Ok(TabInfo { number: tab.number(), title, url, is_current: Some(tab.number()) == current })
        }));
        Ok(Outcome { answer: Some(Answer::Tabs(tabs.await?)), ..Outcome::default() })
    }

    pub(super) async fn switch_tab(&mut self, number: u32) -> Result<Outcome> {
        self.select_tab(number)?;
        self.report(Outcome::default(), Show::Page).await
    }

    pub(super) fn select_tab(&mut self, number: u32) -> Result<()> {
        let context = self.context()?;
        context.switch_to(&*context.tab(number)?);
        Ok(())
    }

    /// Closes the tab with this number, or else the current one.
    pub(super) async fn close_tab(&mut self, number: Option<u32>) -> Result<()> {
        let context = self.context()?;
        let tab = match number {
            Some(number) => context.tab(number)?,
            None => context.current().await?,
        };
        Ok(context.close_tab(&tab).await?)
    }
}
