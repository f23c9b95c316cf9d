//! Gets a tab going again when its page, or the whole browser, has stopped answering.

use std::time::{Duration, Instant};

use super::{Health, Tab};
use crate::Error;
use crate::cdp::protocol::page::CrashParams;
use crate::cdp::protocol::ping;
use crate::cdp::protocol::runtime::TerminateExecutionParams;
use crate::cdp::protocol::target::GetTargetInfoParams;
use crate::cdp::{CALL_LIMIT, Done, Session};

/// How long a page that is not frozen takes to answer, at the most.
const ANSWER_LIMIT: Duration = Duration::from_secs(2);
/// How long the browser itself has to answer once a page has not. Past that it counts as dead.
const BROWSER_LIMIT: Duration = Duration::from_secs(5);
/// How long a page that was interrupted is watched for freezing again.
const RELAPSE: Duration = Duration::from_millis(250);

impl Tab {
    /// Ends an action that nobody waits for any more, and the loading of a page that has not come.
    pub fn abandon_action(&self) {
        if self.state.lock().activity.is_fetching() {
            self.stop_loading();
        }
        self.end_action();
    }

    /// Interrupts the page's script if it is frozen, and says whether it was.
    pub async fn thaw(&self) -> bool {
        let can_answer = self.check().is_ok() && !self.state.lock().activity.is_fetching();
        let is_frozen = can_answer && self.is_silent().await;
        if is_frozen {
            terminate(&self.session).await;
        }
        is_frozen
    }

    /// Sees to it that the page can be left. One that freezes again and again loses its process.
    pub(super) async fn loosen(&self) {
        if !self.thaw().await {
            return;
        }
        tokio::time::sleep(RELAPSE).await;
        if self.is_silent().await {
            tracing::warn!(tab = self.number, "the page froze again; ending its process");
            self.session.post(&CrashParams {});
            let has_crashed = || (self.state.lock().health != Health::Well).then_some(());
            self.journal.until_deadline(Instant::now() + CALL_LIMIT, has_crashed).await;
        }
    }

    /// Frees a page that has not answered for [`CALL_LIMIT`], and says what held it.
    pub(super) async fn interrupt(&self, session: &Session) -> Error {
        // The browser answers this one itself, whatever the page is doing.
        let sign_of_life = self.session.call_within::<Done>(BROWSER_LIMIT, &GetTargetInfoParams::default());
        if let Err(Error::Timeout(_) | Error::Disconnected) = sign_of_life.await {
            self.session.hang_up().await;
            return Error::Disconnected;
        }
        if self.state.lock().activity.is_fetching() {
            return self.stop_loading();
        }
        tracing::warn!(tab = self.number, "no answer for {CALL_LIMIT:?}; interrupting the page's script");
        terminate(session).await;
        Error::Frozen
    }

    async fn is_silent(&self) -> bool {
        let answer = self.session.call_within::<Done>(ANSWER_LIMIT, &ping());
        matches!(answer.await, Err(Error::Timeout(_))) && self.check().is_ok()
    }
}

async fn terminate(session: &Session) {
    let terminated = session.call_within::<Done>(ANSWER_LIMIT, &TerminateExecutionParams {});
    // If the script has just ended by itself, Chrome terminates the next one, which had better be this.
    session.post(&ping());
    let _ = terminated.await;
}
