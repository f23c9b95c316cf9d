//! One agent's tabs: which there are, which is current, and what has happened in them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use kashsearch_core::dom::DocumentId;
use kashsearch_core::notice::Notice;
use kashsearch_core::traffic::Rules;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;

use crate::browser::{Attached, START_LIMIT};
use crate::cdp::{CALL_LIMIT, Done, Event, Session};
use crate::downloads::Downloads;
use crate::journal::Journal;
use crate::{Error, Options, Result, Tab, Viewport};

/// How long a tab or a download that a page asked for has to appear. The browser may have refused it.
const APPEARANCE_LIMIT: Duration = Duration::from_millis(1500);

struct Tabs {
    /// The open tabs, in the order in which they were last current.
    recent: Vec<Arc<Tab>>,
    next_number: u32,
}

/// A set of tabs that share cookies and storage.
pub struct Context {
    browser: Session,
    viewport: Viewport,
    journal: Arc<Journal>,
    tabs: Mutex<Tabs>,
    downloads: Mutex<Downloads>,
}

impl Context {
    pub(crate) fn new(browser: Session, options: &Options, first_tab: u32) -> Self {
        Self {
            browser,
            viewport: options.viewport,
            journal: Arc::default(),
            tabs: Mutex::new(Tabs { recent: Vec::new(), next_number: first_tab }),
            downloads: Mutex::new(Downloads::new(options.downloads.clone())),
        }
    }

    /// The tab that calls go to. If all have closed, a blank one is opened.
    pub async fn current(&self) -> Result<Arc<Tab>> {
        match self.current_if_any() {
            Some(tab) => Ok(tab),
            None => self.open_tab().await,
        }
    }

    /// The open tabs, by number.
    pub fn tabs(&self) -> Vec<Arc<Tab>> {
        let mut tabs = self.tabs.lock().recent.clone();
        tabs.sort_by_key(|tab| tab.number());
        tabs
    }

    /// The number that the next tab will get.
    pub fn next_tab_number(&self) -> u32 {
        self.tabs.lock().next_number
    }

    /// The open tab with this number.
    pub fn tab(&self, number: u32) -> Result<Arc<Tab>> {
        let tabs = self.tabs();
        let missing = || Error::NoSuchTab { wanted: number, open: tabs.iter().map(|tab| tab.number()).collect() };
        tabs.iter().find(|tab| tab.number() == number).cloned().ok_or_else(missing)
    }

    /// Makes a tab the current one.
    pub fn switch_to(&self, tab: &Tab) {
        self.tabs.lock().recent.sort_by_key(|other| other.number() == tab.number());
        tab.bring_to_front();
    }

    /// Opens a blank tab, which becomes current.
    pub async fn open_tab(&self) -> Result<Arc<Tab>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            target_id: String,
        }
        let Created { target_id } = self.browser.call("Target.createTarget", json!({ "url": "about:blank" })).await?;
        let tab = self.wait_for(CALL_LIMIT, || self.tabs().into_iter().find(|tab| tab.target() == target_id)).await?;
        tab.ready().await.map(|()| tab)
    }

    /// Closes a tab without asking its page.
    pub async fn close_tab(&self, tab: &Tab) -> Result<()> {
        self.browser.call::<Done>("Target.closeTarget", json!({ "targetId": tab.target() })).await?;
        self.wait_for(CALL_LIMIT, || self.tab(tab.number()).is_err().then_some(())).await
    }

    /// Whether a document is still shown in one of the tabs.
    pub fn shows(&self, document: DocumentId) -> bool {
        self.tabs.lock().recent.iter().any(|tab| tab.shows(document))
    }

    /// What has happened since this was last called.
    pub fn take_notices(&self) -> Vec<Notice> {
        self.journal.take()
    }

    /// Changes the rules of interception, for the open tabs and for all later ones.
    pub async fn change_rules<T>(&self, change: impl FnOnce(&mut Rules) -> T) -> T {
        let outcome = change(&mut self.journal.traffic.lock().rules);
        futures::future::join_all(self.tabs().iter().map(|tab| tab.follow_rules())).await;
        outcome
    }

    /// Waits for all that an action in `tab` set off, the tabs that it opened and the downloads that it began included.
    pub async fn settle(&self, tab: &Tab) -> Result<()> {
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
        self.tabs.lock().recent.last().cloned()
    }

    async fn wait_for<T>(&self, limit: Duration, ready: impl FnMut() -> Option<T>) -> Result<T> {
        tokio::select! {
            value = self.journal.until_deadline(Instant::now() + limit, ready) => value.ok_or(Error::Timeout("a change of tabs")),
            () = self.browser.closed() => Err(Error::Disconnected),
        }
    }

    pub(crate) async fn first_tab(&self) -> Result<()> {
        self.wait_for(START_LIMIT, || self.current_if_any()).await?.ready().await
    }

    pub(crate) fn allow_downloads(&self) {
        let folder = self.downloads.lock().folder.to_string_lossy().into_owned();
        let behavior = json!({ "behavior": "allowAndName", "downloadPath": folder, "eventsEnabled": true });
        self.browser.post("Browser.setDownloadBehavior", behavior);
    }

    pub(crate) fn observe_download(&self, event: &Event<'_>) {
        if let Some(notice) = self.downloads.lock().observe(event) {
            self.journal.note(notice);
        }
        self.journal.wake();
    }

    /// Takes in a tab that has just opened, and makes it current.
    pub(crate) fn adopt(&self, session: Session, attached: &Attached) {
        let mut tabs = self.tabs.lock();
        let number = tabs.next_number;
        tabs.next_number += 1;
        if !tabs.recent.is_empty() {
            self.journal.note(Notice::TabOpened(number));
        }
        tabs.recent.push(Tab::attach(number, session, attached, self.viewport, Arc::clone(&self.journal)));
        self.journal.wake();
    }

    /// Lets go of a tab that has closed.
    pub(crate) fn release(&self, session: &Session) {
        session.forget();
        let recent = &mut self.tabs.lock().recent;
        let Some(index) = recent.iter().position(|tab| tab.has_session(session)) else { return };
        let closed = recent.remove(index);
        closed.mark_closed();
        if let Some(current) = recent.last() {
            self.journal.note_closed_tab(closed.number(), current.number(), closed.has_shown_a_page());
        }
        self.journal.wake();
    }
}
