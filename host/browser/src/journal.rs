//! What has happened in a context since the agent was last told, and a way to wait for more.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Instant;

use kashsearch_page::secrets::Secrets;
use kashsearch_report::notice::Notice;
use parking_lot::Mutex;
use tokio::sync::watch;

use crate::Fence;
use crate::downloads::Allowance;
use crate::log::Log;
use crate::traffic::Traffic;
use crate::worker::Worker;

/// A page that never stops failing must not fill the memory.
const MAX_NOTICES: usize = 200;

#[derive(Default)]
struct Entries {
    notices: Vec<Notice>,
    errors: usize,
    failed_requests: usize,
}

#[derive(Default)]
pub(crate) struct Journal {
    entries: Mutex<Entries>,
    /// What must not be shown or saved.
    pub secrets: Secrets,
    pub download_allowance: Mutex<Allowance>,
    /// What the context's pages last copied, by media type.
    pub clipboard: Mutex<BTreeMap<String, String>>,
    pub traffic: Mutex<Traffic>,
    pub log: Mutex<Log>,
    /// The origins that may have storage: those of its pages, and of the state that it started with.
    pub origins: Mutex<BTreeSet<String>>,
    /// The bounds of the plugin's action that is running, if one is.
    pub fence: Mutex<Option<Arc<Fence>>>,
    pub shared_workers: Mutex<Vec<Arc<Worker>>>,
    pulse: watch::Sender<()>,
}

impl Journal {
    pub fn new(secrets: Secrets) -> Self {
        Self { secrets, ..Self::default() }
    }

    pub fn fence(&self) -> Option<Arc<Fence>> {
        self.fence.lock().clone()
    }

    pub fn note(&self, notice: Notice) {
        let notices = &mut self.entries.lock().notices;
        if notices.len() < MAX_NOTICES {
            notices.push(notice);
        }
    }

    /// Takes back a notice that has been dealt with before it was told.
    pub fn withdraw(&self, notice: &Notice) {
        self.entries.lock().notices.retain(|other| other != notice);
    }

    /// Tells of a closed tab, unless it came and went untold and empty, as one that only starts a download does.
    pub fn note_closed_tab(&self, tab: u32, current: u32, has_shown_a_page: bool) {
        let was_untold =
            self.entries.lock().notices.extract_if(.., |notice| *notice == Notice::TabOpened(tab)).count() > 0;
        if has_shown_a_page || !was_untold {
            self.note(Notice::TabClosed { tab, current });
        }
    }

    /// Counts an error that no action caused.
    pub fn count_error(&self) {
        self.entries.lock().errors += 1;
    }

    /// Counts a failed request that no action made.
    pub fn count_failed_request(&self) {
        self.entries.lock().failed_requests += 1;
    }

    /// The notices so far, which are kept.
    pub fn peek(&self) -> Vec<Notice> {
        self.entries.lock().notices.clone()
    }

    /// Everything so far, which is then forgotten.
    pub fn take(&self) -> Vec<Notice> {
        let Entries { mut notices, errors, failed_requests } = std::mem::take(&mut *self.entries.lock());
        notices.extend((errors + failed_requests > 0).then_some(Notice::Background { errors, failed_requests }));
        notices
    }

    /// The changes of tabs so far, which are then forgotten.
    pub fn take_tab_changes(&self) -> Vec<Notice> {
        self.entries.lock().notices.extract_if(.., |notice| notice.is_of_tabs()).collect()
    }

    /// Makes everyone who waits look again.
    pub fn wake(&self) {
        self.pulse.send_replace(());
    }

    /// Resolves once `ready` gives a value. It is asked now, and again after each [`Self::wake`].
    pub async fn until<T>(&self, mut ready: impl FnMut() -> Option<T>) -> T {
        let mut pulses = self.pulse.subscribe();
        loop {
            if let Some(value) = ready() {
                return value;
            }
            let _ = pulses.changed().await;
        }
    }

    /// Like [`Self::until`], but gives none at `deadline`.
    pub async fn until_deadline<T>(&self, deadline: Instant, ready: impl FnMut() -> Option<T>) -> Option<T> {
        tokio::time::timeout_at(deadline.into(), self.until(ready)).await.ok()
    }
}
