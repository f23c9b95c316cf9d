//! Sees to it that a command which is cancelled, or which panics, leaves the session fit for the next.
//!
//! Invariant: nothing of such a command is run again. The agent is told that it was cut off, and decides.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use futures::future::BoxFuture;
use kashsearch_report::notice::Notice;

use super::session::Session;
use crate::{Command, Error, Result};

/// What a command may leave behind if it is cut off.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unfinished {
    Reading,
    /// Steps that may or may not have run.
    Action,
    /// The caller's script, still running.
    Script,
}

impl Unfinished {
    pub fn of(command: &Command) -> Self {
        match command {
            Command::Inject { .. } => Self::Script,
            Command::Act { .. } | Command::Replay { .. } | Command::Run { .. } => Self::Action,
            Command::Extract(extraction) if extraction.next.is_some() => Self::Action,
            _ => Self::Reading,
        }
    }
}

impl Session {
    /// Does the work of one command. Dropping the future cancels it.
    pub(super) async fn guard<T>(
        &mut self,
        unfinished: Unfinished,
        work: impl for<'s> FnOnce(&'s mut Self) -> BoxFuture<'s, Result<T>>,
    ) -> Result<T> {
        self.begin_command();
        let reached = self.reached.take().map(|reached| format!("; its progress: {reached}")).unwrap_or_default();
        if let Some(earlier) = self.unfinished {
            self.tidy_up(earlier).await;
            if earlier != Unfinished::Reading {
                self.notices
                    .push(Notice::Note(format!("an earlier call was cancelled and may have taken effect{reached}")));
            }
        }
        self.unfinished = Some(unfinished);
        let ended = AssertUnwindSafe(work(self)).catch_unwind().await;
        if ended.is_err() {
            self.tidy_up(unfinished).await;
            self.forget_pages().await;
        }
        self.unfinished = None;
        let mut result = ended.unwrap_or(Err(Error::Panicked));
        if let Err(error) = &mut result {
            error.scrub(&self.secrets);
        }
        result
    }

    async fn tidy_up(&mut self, unfinished: Unfinished) {
        for tab in self.open_tabs() {
            tab.abandon_action();
        }
        if unfinished == Unfinished::Script
            && !self.open_tabs().is_empty()
            && let Ok(tab) = self.tab().await
        {
            tab.thaw().await;
        }
    }

    /// Drops all that is derived from the pages, since a panic may have left any of it half made.
    async fn forget_pages(&mut self) {
        for tab in self.open_tabs() {
            tab.forget_captures().await;
        }
        self.forget_model();
    }
}
