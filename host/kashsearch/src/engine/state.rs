//! Takes an engine's logins to a file, or to another engine.

use std::path::Path;

use kashsearch_browser::StorageState;
use kashsearch_text::count;

use super::recovery::Unfinished;
use crate::files::{self, Access};
use crate::{Engine, FileError, Result};

impl Engine {
    /// Writes the cookies and storage in Playwright's format, to a file that only its owner can read. It says how much
    /// that was. [`Config::storage_state`](crate::Config::storage_state) starts from such a file.
    pub async fn save_state(&self, path: impl AsRef<Path>) -> Result<String> {
        let (state, path) = (self.storage_state().await?, path.as_ref());
        files::replace(path, format!("{:#}\n", state.to_json()).as_bytes(), Access::Owner)
            .map_err(|cause| FileError::Io { path: path.into(), cause })?;
        let (cookies, origins) = state.size();
        Ok(format!(
            "saved {} and the storage of {} to {}",
            count(cookies, "cookie"),
            count(origins, "origin"),
            path.display()
        ))
    }

    pub(crate) async fn storage_state(&self) -> Result<StorageState> {
        let mut session = self.session.lock().await;
        let read = session.guard(Unfinished::Reading, |session| {
            Box::pin(async {
                // A new browser with a temporary profile has no login, and its state must not replace one that had.
                let has_logins = session.config.profile.is_some() || session.config.cdp.is_some();
                let context = if has_logins { session.start().await? } else { session.context()? };
                Ok(context.storage_state().await?)
            })
        });
        read.await
    }

    /// Like [`Self::isolated`], but starting from `state` if there is one.
    pub(crate) async fn isolated_from(&self, state: Option<StorageState>) -> Self {
        let mut session = self.session.lock().await.sibling();
        session.initial_state = state;
        Self::of(session)
    }
}
