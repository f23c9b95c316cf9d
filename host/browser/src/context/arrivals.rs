//! Readies a context, takes in the tabs that appear in it, and decides which of them are the agent's.

use std::sync::Arc;
use std::time::Duration;

use futures::future::select_ok;
use kashsearch_report::notice::Notice;

use super::Context;
use crate::cdp::Session;
use crate::cdp::protocol::browser::{SetDownloadBehaviorBehavior, SetDownloadBehaviorParams};
use crate::guard::Probe;
use crate::scratch::Scratch;
use crate::target::Attached;
use crate::{Result, StorageState, Tab};

/// How long the tabs of an attached browser have to say that they are in front. One that sleeps never answers.
const ROLL_CALL_LIMIT: Duration = Duration::from_secs(1);

impl Context {
    /// Whether it is the context of someone else's browser, with their tabs, cookies and settings.
    pub(crate) fn is_borrowed(&self) -> bool {
        self.id.is_none() && self.options.endpoint.is_some()
    }

    /// Whether a person may open tabs in it.
    fn is_attended(&self) -> bool {
        self.is_borrowed() || self.options.headed
    }

    /// Readies it, with a blank tab unless it is borrowed, once `probe` has passed and the storage state is in it.
    /// That is `state`, or else the one of the options.
    pub(crate) async fn open(&self, probe: Option<&Probe>, state: Option<&StorageState>) -> Result<()> {
        let folder = (!self.is_borrowed()).then(|| self.options.downloads.to_string_lossy().into());
        self.browser.post(&SetDownloadBehaviorParams {
            behavior: if folder.is_some() {
                SetDownloadBehaviorBehavior::AllowAndName
            } else {
                SetDownloadBehaviorBehavior::Default
            },
            browser_context_id: self.scope(),
            download_path: folder,
            events_enabled: Some(true),
        });

        // The cookies and storage of a person's browser are never replaced.
        let state = state.or(self.options.storage_state.as_ref()).filter(|_| !self.is_borrowed());
        self.journal.origins.lock().extend(state.into_iter().flat_map(StorageState::origins));
        if state.is_none() && probe.is_none() {
            return self.begin().await;
        }
        let scratch = Scratch::open(&self.browser, self.create_target().await?).await?;
        // Chrome drops the session's cookies with its last window, so the first tab opens before this one closes.
        let begun = async {
            if let Some(probe) = probe {
                probe.run(&scratch).await?;
            }
            match state {
                Some(state) if self.id.is_none() && self.options.profile.is_some() => {
                    state.restore_once(&scratch).await?
                }
                Some(state) => state.restore(&scratch).await?,
                None => {}
            }
            self.begin().await
        };
        let begun = begun.await;
        begun.and(scratch.close().await)
    }

    async fn begin(&self) -> Result<()> {
        self.roster.lock().is_open = true;
        if self.is_borrowed() { Ok(()) } else { self.open_tab().await.map(drop) }
    }

    /// Makes one of the tabs that an attached browser came with current, if one should be.
    pub(crate) async fn find_first_tab(&self, is_first_context: bool) {
        if is_first_context {
            self.front_tab().await.inspect(|tab| self.roster.lock().offer(tab));
        } else {
            // After a lost connection, the agent must not find itself in a tab that it did not choose.
            let mut roster = self.roster.lock();
            roster.formerly_current().inspect(|tab| roster.choose(tab));
        }
    }

    async fn front_tab(&self) -> Option<Arc<Tab>> {
        let tabs = self.tabs();
        let first = tabs.first()?;
        let answers = tabs.iter().map(|tab| {
            Box::pin(async move { if tab.is_visible_within(ROLL_CALL_LIMIT).await { Ok(tab) } else { Err(()) } })
        });
        Some(Arc::clone(select_ok(answers).await.map_or(first, |(front, _)| front)))
    }

    /// Takes in a tab. It becomes current unless a person may have opened it.
    pub(crate) fn adopt(&self, session: Session, attached: &Attached) {
        let (mut roster, info) = (self.roster.lock(), &attached.target_info);
        if !roster.is_open || roster.with_target(&info.target_id).is_some() {
            return session.resume();
        }
        info.opener_id
            .as_deref()
            .and_then(|opener| roster.with_target(opener))
            .inspect(|opener| opener.observe_popup());
        let is_first = roster.all().next().is_none() && !self.is_borrowed();
        let is_opened_by = |tab: &Arc<Tab>| {
            // A tab that is opened as with Ctrl+click has no opener.
            tab.is_driven() && (info.opener_id.as_deref() == Some(tab.target()) || tab.has_asked_for_tab())
        };
        let is_own = !self.is_attended() || is_first || roster.recent.iter().any(is_opened_by);

        let number = roster.number_for(&info.target_id);
        let tab = Tab::attach(number, session, attached, &self.options, Arc::clone(&self.journal), self.id.is_some());
        if is_own {
            tab.drive(attached.waiting_for_debugger || info.opener_id.is_some());
            if !is_first {
                self.journal.note(Notice::TabOpened(number));
            }
            roster.mark_own(&tab);
            roster.recent.push(tab);
        } else {
            tab.leave_alone();
            roster.aside.push(tab);
        }
        self.journal.wake();
    }

    /// Makes a blank tab that the agent asked for its own. Until now, it could not be told from one of a person's.
    pub(super) fn claim(&self, tab: &Tab) {
        let mut roster = self.roster.lock();
        if !roster.is_own(tab) {
            roster.mark_own(tab);
            roster.choose(tab);
            self.journal.note(Notice::TabOpened(tab.number()));
        }
    }

    /// Lets go of a tab or a shared worker that has ended, if it is one of this context's.
    pub(crate) fn release(&self, session: &Session) {
        self.journal.shared_workers.lock().retain(|worker| !worker.session.is(session));
        let mut roster = self.roster.lock();
        let Some(closed) = roster.all().find(|tab| tab.has_session(session)).cloned() else { return };
        closed.mark_closed();
        if roster.remove(&closed)
            && let Some(current) = roster.recent.last()
        {
            self.journal.note_closed_tab(closed.number(), current.number(), closed.has_shown_a_page());
        }
        self.journal.wake();
    }
}
