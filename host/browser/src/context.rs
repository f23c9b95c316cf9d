//! One agent's tabs: which there are, which is current, and what has happened in them.

mod arrivals;
mod roster;
mod saving;
mod workers;

use std::sync::Arc;
use std::time::{Duration, Instant};

use kashsearch_page::dom::DocumentId;
use kashsearch_page::secrets::Secrets;
use kashsearch_page::site::Site;
use kashsearch_report::log::Entry;
use kashsearch_report::notice::Notice;
use kashsearch_report::traffic::Rules;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::Deserialize;

pub use self::roster::Numbering;
use self::roster::Roster;
use crate::browser::{Holding, START_LIMIT};
use crate::cdp::protocol::browser::{BrowserContextId, CancelDownloadParams};
use crate::cdp::protocol::target::{CloseTargetParams, CreateTargetParams, DisposeBrowserContextParams};
use crate::cdp::{CALL_LIMIT, Done, Event, Session};
use crate::downloads::{Decision, Downloads, Progress};
use crate::journal::Journal;
use crate::{Confinement, Error, Fence, LogMark, Options, Result, Tab};

/// How long a tab or a download that a page asked for has to appear. The browser may have refused it.
const APPEARANCE_LIMIT: Duration = Duration::from_millis(1500);

/// A set of tabs that share cookies and storage.
pub struct Context {
    browser: Session,
    /// Chrome's name for it; none for the one that the browser came with.
    id: Option<String>,
    options: Arc<Options>,
    journal: Arc<Journal>,
    roster: Mutex<Roster>,
    downloads: Mutex<Downloads>,
    /// The origin of each shared and service worker that has run in it, by target.
    worker_origins: Mutex<FxHashMap<String, String>>,
    holding: Arc<Holding>,
}

impl Context {
    pub(crate) fn new(
        browser: Session,
        id: Option<String>,
        options: Arc<Options>,
        numbering: Numbering,
        secrets: &Secrets,
        holding: Arc<Holding>,
    ) -> Self {
        Self {
            browser,
            id,
            journal: Arc::new(Journal::new(secrets.clone())),
            worker_origins: Mutex::default(),
            holding,
            roster: Mutex::new(Roster { numbering, ..Roster::default() }),
            downloads: Mutex::new(Downloads::new(&options, secrets.clone())),
            options,
        }
    }

    /// Whether its browser still answers.
    pub fn is_alive(&self) -> bool {
        !self.browser.is_closed()
    }

    /// The tab that calls go to. If all of the agent's have closed, a blank one is opened.
    pub async fn current(&self) -> Result<Arc<Tab>> {
        let Some(tab) = self.current_if_any() else { return self.open_tab().await };
        let is_own = self.roster.lock().is_own(&tab);
        tab.take_over(is_own).await;
        Ok(tab)
    }

    /// The current tab's number, if there is one. Asking leaves the tab alone.
    pub fn current_number(&self) -> Option<u32> {
        self.current_if_any().map(|tab| tab.number())
    }

    /// The tab to open an address in: the current one, unless it is a person's and the agent has not turned to it.
    pub async fn tab_to_navigate(&self) -> Result<Arc<Tab>> {
        self.roster.lock().set_aside_unused();
        self.current().await
    }

    /// The open tabs, by number.
    pub fn tabs(&self) -> Vec<Arc<Tab>> {
        let mut tabs: Vec<_> = self.roster.lock().all().cloned().collect();
        tabs.sort_by_key(|tab| tab.number());
        tabs
    }

    /// What the agent's next context needs to know of this one.
    pub fn numbering(&self) -> Numbering {
        self.roster.lock().handover()
    }

    /// The open tab with this number.
    pub fn tab(&self, number: u32) -> Result<Arc<Tab>> {
        let tabs = self.tabs();
        let missing = || Error::NoSuchTab { wanted: number, open: tabs.iter().map(|tab| tab.number()).collect() };
        tabs.iter().find(|tab| tab.number() == number).cloned().ok_or_else(missing)
    }

    /// Makes a tab the current one.
    pub fn switch_to(&self, tab: &Tab) {
        self.roster.lock().choose(tab);
        tab.bring_to_front();
    }

    /// Opens a blank tab, which becomes current.
    pub async fn open_tab(&self) -> Result<Arc<Tab>> {
        let target = self.create_target().await?;
        let tab = self.wait_for(CALL_LIMIT, || self.roster.lock().with_target(&target)).await?;
        self.claim(&tab);
        tab.ready().await?;
        tab.take_over(true).await;
        Ok(tab)
    }

    /// Closes a tab without asking its page. A blank one replaces the agent's last, with which the browser might end.
    pub async fn close_tab(&self, tab: &Tab) -> Result<()> {
        if self.is_borrowed() && !self.roster.lock().is_own(tab) {
            return Err(Error::NotOurTab(tab.number()));
        }
        if self.roster.lock().recent.iter().all(|other| other.number() == tab.number()) {
            self.open_tab().await?;
        }
        self.browser.call::<Done>(&CloseTargetParams::new(tab.target().to_owned())).await?;
        self.wait_for(CALL_LIMIT, || self.tab(tab.number()).is_err().then_some(())).await
    }

    /// Whether a document is still shown in one of the tabs.
    pub fn shows(&self, document: DocumentId) -> bool {
        self.roster.lock().recent.iter().any(|tab| tab.shows(document))
    }

    /// The notices that [`Self::take_notices`] would give, which are kept for it.
    pub fn pending_notices(&self) -> Vec<Notice> {
        self.journal.peek()
    }

    /// What has happened since this was last called.
    pub fn take_notices(&self) -> Vec<Notice> {
        self.journal.take()
    }

    /// The part of that which says that calls now go to another tab.
    pub fn take_tab_changes(&self) -> Vec<Notice> {
        self.journal.take_tab_changes()
    }

    /// The requests that have ended and the console's messages, of every tab, from `mark` on. It moves past them.
    pub fn read_log(&self, mark: &mut LogMark) -> Vec<Entry> {
        let log = self.journal.log.lock();
        log.since(std::mem::replace(mark, log.end()))
    }

    /// Holds the current tab, and those that open from now on, to `sites`.
    pub async fn confine(&self, sites: Vec<Site>, may_write: bool) -> Result<Confinement> {
        let fence = Fence::new(sites, may_write, self.current().await?.number(), self.numbering().upcoming());
        *self.journal.fence.lock() = Some(Arc::new(fence));
        Ok(Confinement(Arc::clone(&self.journal)))
    }

    /// What it is being held to.
    pub fn fence(&self) -> Option<Arc<Fence>> {
        self.journal.fence()
    }

    /// The rules of interception.
    pub fn rules(&self) -> Rules {
        self.journal.traffic.lock().rules.clone()
    }

    /// Changes the rules of interception, for the open tabs and for all later ones.
    pub async fn change_rules<T>(&self, change: impl FnOnce(&mut Rules) -> T) -> T {
        let outcome = change(&mut self.journal.traffic.lock().rules);
        futures::future::join_all(self.tabs().iter().filter(|tab| tab.is_driven()).map(|tab| tab.follow_rules())).await;
        let interferes = self.journal.traffic.lock().rules.interferes();
        self.holding.update(self.id(), interferes).await;
        outcome
    }

    /// Waits for all that an action in `tab` set off, the tabs that it opened and the downloads that it began included.
    ///
    /// `deadline` cuts short the wait for requests, but not that for a page.
    pub async fn settle(&self, tab: &Tab, deadline: Option<Instant>) -> Result<()> {
        deadline.inspect(|deadline| tab.hurry(*deadline));
        tab.settle().await?;
        let soon = Instant::now() + APPEARANCE_LIMIT;
        let expected = tab.take_expectations();
        let has_appeared = || {
            let has_tab = self.current_if_any().is_some_and(|current| current.opened_at() >= expected.since);
            let has_download = self.downloads.lock().last_began.is_some_and(|began| began >= expected.since);
            (has_download || (!expected.download && (has_tab || !expected.tab))).then_some(())
        };
        self.journal.until_deadline(soon, has_appeared).await;

        // A pop-up may open another, or close itself and hand its result to the tab behind it.
        let mut settled = tab.number();
        while let Some(current) = self.current_if_any().filter(|current| current.number() != settled) {
            settled = current.number();
            if current.opened_at() < expected.since {
                current.resume_action();
            }
            current.settle().await?;
        }
        self.finish_downloads(expected.since).await;
        Ok(())
    }

    async fn finish_downloads(&self, since: Instant) {
        if self.downloads.lock().last_began.is_none_or(|began| began < since) {
            return;
        }
        let is_over = || self.downloads.lock().under_way().next().is_none().then_some(());
        self.journal.until_deadline(since + CALL_LIMIT, is_over).await;
        for name in self.downloads.lock().under_way() {
            self.journal.note(Notice::Pending(format!("the download of {name}")));
        }
    }

    fn current_if_any(&self) -> Option<Arc<Tab>> {
        self.roster.lock().recent.last().cloned()
    }

    async fn wait_for<T>(&self, limit: Duration, ready: impl FnMut() -> Option<T>) -> Result<T> {
        tokio::select! {
            value = self.journal.until_deadline(Instant::now() + limit, ready) => value.ok_or(Error::Timeout("a change of tabs")),
            () = self.browser.closed() => Err(Error::Disconnected),
        }
    }

    async fn create_target(&self) -> Result<String> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            target_id: String,
        }
        let create = CreateTargetParams { browser_context_id: self.scope(), ..CreateTargetParams::new("about:blank") };
        let created = self.browser.call_within(START_LIMIT, &create);
        created.await.map(|Created { target_id }| target_id)
    }

    /// What makes a command to the browser apply to this context.
    fn scope(&self) -> Option<BrowserContextId> {
        self.id().map(BrowserContextId::new)
    }

    pub(crate) fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// Whether a download began in one of the tabs that the agent works in.
    pub(crate) fn has_download(&self, id: &str) -> bool {
        self.downloads.lock().knows(id) || self.roster.lock().recent.iter().any(|tab| tab.has_begun_download(id))
    }

    pub(crate) fn observe_download(&self, event: &Event<'_>) {
        let Some(progress) = event.read::<Progress>() else { return };
        // What a person downloads is their business, and an attached browser has its own settings for all downloads.
        let is_unchecked = self.is_borrowed() || (self.options.headed && !self.has_download(&progress.guid));
        let mut allowance = self.journal.download_allowance.lock();
        let Decision { notice, cancels } =
            self.downloads.lock().observe(&progress, (!is_unchecked).then_some(&mut allowance));
        if cancels {
            self.browser.post(&CancelDownloadParams { guid: progress.guid, browser_context_id: self.scope() });
        }
        notice.into_iter().for_each(|notice| self.journal.note(notice));
        self.journal.wake();
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        drop(self.holding.update(self.id(), false));
        if let Some(id) = self.scope() {
            self.roster.lock().all().for_each(|tab| tab.mark_closed());
            self.browser.post(&DisposeBrowserContextParams::new(id));
        }
    }
}
