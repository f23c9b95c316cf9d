//! How far a long call has come.
//!
//! A call never waits for whoever follows it: only its latest report is kept.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

/// The least time before the first update and between two, so that a short call sends none.
const INTERVAL: Duration = Duration::from_millis(250);

/// How far a call has come.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// How many steps or records are done.
    pub done: usize,
    /// How many there will be, if that is known.
    pub total: Option<usize>,
    /// The same for a person, such as `340 records`.
    pub message: String,
}

/// The progress of the commands of one engine. See [`crate::Engine::with_progress`].
pub struct ProgressUpdates {
    latest: watch::Receiver<Progress>,
    due: Instant,
}

impl ProgressUpdates {
    pub(crate) fn of(reports: &watch::Sender<Progress>) -> Self {
        Self { latest: reports.subscribe(), due: Instant::now() + INTERVAL }
    }

    /// Waits for the next update. It is safe to cancel, and never resolves once there can be no more.
    pub async fn next(&mut self) -> Progress {
        sleep_until(self.due).await;
        if self.latest.changed().await.is_err() {
            std::future::pending::<()>().await;
        }
        self.due = Instant::now() + INTERVAL;
        self.latest.borrow_and_update().clone()
    }

    /// Waits for `work`, and gives each update to `show` meanwhile.
    pub async fn during<T>(mut self, work: impl Future<Output = T>, mut show: impl FnMut(Progress)) -> T {
        let mut work = std::pin::pin!(work);
        loop {
            tokio::select! {
                biased;
                done = &mut work => return done,
                progress = self.next() => show(progress),
            }
        }
    }
}
