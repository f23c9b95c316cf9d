//! Brackets an action: marks its beginning, and waits until all that it set off is over.

use std::time::{Duration, Instant};

use kashsearch_report::notice::Notice;

use super::{Effects, Tab};
use crate::cdp::Done;
use crate::downloads::Allowance;
use crate::settle::Verdict;
use crate::{Error, Result};

/// How often a waiting caller looks at a page that reports nothing, since style alone can change what it shows.
const LOOK_AGAIN: Duration = Duration::from_millis(250);
/// How soon it looks again at a page that does not stop changing.
const LOOK_NO_SOONER: Duration = Duration::from_millis(15);

/// What an action asked the browser for, beyond its own tab.
pub(crate) struct Expectations {
    pub since: Instant,
    pub tab: bool,
    pub download: bool,
}

impl Tab {
    /// An action begins: what the page is doing already is not its effect.
    pub async fn begin_action(&self) -> Result<()> {
        self.arrive().await?;
        self.remove_outline();
        self.set_busy_workers_aside().await;
        let top = self.top_frame().await?;
        self.state.lock().frames.all().filter(|frame| frame.id != top.id).for_each(|frame| frame.tell("beginAction"));
        self.ask::<Done>(&top, "beginAction", &[]).await?;
        self.resume_action();
        self.allow_downloads();
        self.state.lock().chooser = None;
        Ok(())
    }

    /// The page is about to get input, which may ask for files.
    pub(super) fn allow_downloads(&self) {
        *self.journal.download_allowance.lock() = Allowance::for_input(Instant::now());
    }

    /// Counts what happens from now on as an action's effect, without asking the page.
    pub(crate) fn resume_action(&self) {
        let mut state = self.state.lock();
        state.effects = Effects::none();
        state.activity.begin(Instant::now());
    }

    pub(crate) fn hurry(&self, deadline: Instant) {
        self.state.lock().activity.hurry(deadline, Instant::now());
    }

    /// Whether the last action made a request.
    pub fn has_made_request(&self) -> bool {
        self.state.lock().effects.has_made_request
    }

    /// Waits until the page may have changed since its last capture, or until `deadline`.
    pub async fn await_change(&self, deadline: Instant) {
        let now = Instant::now();
        let has_changed = || {
            let state = self.state.lock();
            (state.has_changed || state.obstacle().is_some()).then_some(())
        };
        self.journal.until_deadline(deadline.min(now + LOOK_AGAIN), has_changed).await;
        tokio::time::sleep_until(deadline.min(now + LOOK_NO_SOONER).into()).await;
    }

    /// Waits until the requests, timers, animations and navigations that the action set off are over.
    ///
    /// A dialog that opens, or the tab's closing, ends the wait and is no error.
    pub(crate) async fn settle(&self) -> Result<()> {
        let outcome = self.follow_verdicts().await;
        self.end_action();
        match outcome {
            Err(Error::Dialog(_) | Error::TabClosed) => Ok(()),
            outcome => outcome.map_err(Error::after_input),
        }
    }

    /// Ends the action without waiting, as when it turns out to send no input.
    pub fn end_action(&self) {
        let mut state = self.state.lock();
        state.activity.end();
        state.frames.all().for_each(|frame| frame.tell("release"));
    }

    /// Waits for a page that is on its way, since the one that it replaces answers nothing.
    pub(super) async fn arrive(&self) -> Result<()> {
        if !self.state.lock().activity.is_fetching() {
            return Ok(());
        }
        self.resume_action();
        self.settle().await
    }

    pub(crate) fn take_expectations(&self) -> Expectations {
        let effects = &mut self.state.lock().effects;
        let (tab, download) =
            (std::mem::take(&mut effects.asked_for_tab), std::mem::take(&mut effects.asked_for_download));
        Expectations { since: effects.began, tab, download }
    }

    async fn follow_verdicts(&self) -> Result<()> {
        loop {
            self.check()?;
            let verdict = self.verdict();
            let overtaken = self.journal.until(|| (self.verdict() != verdict || self.check().is_err()).then_some(()));
            match &verdict {
                Verdict::Settled => return Ok(()),
                Verdict::NavigationStuck => return Err(self.stop_loading()),
                Verdict::Unsettled(pending) => {
                    pending.iter().for_each(|what| self.journal.note(Notice::Pending(what.clone())));
                    return Ok(());
                }
                Verdict::Wait(until) => tokio::select! {
                    () = overtaken => {}
                    () = tokio::time::sleep_until((*until).into()) => {}
                    () = self.session.closed() => return Err(Error::Disconnected),
                },
                Verdict::Probe(probe) => tokio::select! {
                    biased;
                    () = overtaken => {}
                    probed = self.probe(*probe) => probed?,
                },
            }
        }
    }

    fn verdict(&self) -> Verdict {
        self.state.lock().activity.verdict(Instant::now())
    }

    /// Waits until the top document, the one that was acted in, and the workers are idle.
    async fn probe(&self, probe: u64) -> Result<()> {
        let top = async { self.ask::<bool>(&self.top_frame().await?, "awaitIdle", &[]).await };
        let inner = async {
            let frame = {
                let state = self.state.lock();
                state.effects.frame.as_ref().and_then(|id| state.frames.get(id)).cloned()
            };
            let Some(frame) = frame else { return Ok(true) };
            self.ask::<bool>(&frame, "awaitIdle", &[]).await
        };
        // The page may be waiting for a worker, or about to give one work, so workers are asked before and after.
        self.await_workers().await;
        match tokio::try_join!(top, inner) {
            // Whatever replaced the document is asked next.
            Err(Error::DocumentGone) => return Ok(()),
            Err(error) => return Err(error),
            Ok((true, true)) => {}
            Ok(_) => self.journal.note(Notice::Pending("the page is still changing".into())),
        }
        self.await_workers().await;
        self.state.lock().activity.mark_idle(probe);
        Ok(())
    }
}
