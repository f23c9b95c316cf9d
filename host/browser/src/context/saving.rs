//! Takes a context's logins out of it, for a file or for another context.

use parking_lot::Mutex;

use super::Context;
use super::roster::Roster;
use crate::cdp::protocol::storage;
use crate::scratch::Scratch;
use crate::{Result, StorageState};

/// Keeps new tabs out of a roster, and lets them in again however the work ends.
struct Closed<'a>(&'a Mutex<Roster>);

impl<'a> Closed<'a> {
    fn new(roster: &'a Mutex<Roster>) -> Self {
        roster.lock().is_open = false;
        Self(roster)
    }
}

impl Drop for Closed<'_> {
    fn drop(&mut self) {
        self.0.lock().is_open = true;
    }
}

impl Context {
    /// Its cookies, and the storage of the origins that its tabs have shown or that it started with.
    pub async fn storage_state(&self) -> Result<StorageState> {
        let cookies = self.browser.call(&storage::GetCookiesParams { browser_context_id: self.scope() }).await?;
        let mut origins = self.journal.origins.lock().clone();
        origins.extend(self.tabs().iter().flat_map(|tab| tab.origins()));
        let scratch = {
            let _closed = Closed::new(&self.roster);
            Scratch::open(&self.browser, self.create_target().await?).await?
        };
        let state = StorageState::save(&scratch, cookies, origins).await;
        scratch.close().await?;
        self.current_if_any().inspect(|tab| tab.bring_to_front());
        state
    }
}
