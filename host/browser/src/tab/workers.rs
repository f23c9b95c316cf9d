//! The workers that serve a tab's documents. Their requests count as the tab's.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use kashsearch_report::notice::Notice;

use super::{State, Tab};
use crate::cdp::protocol::fetch::EventRequestPaused;
use crate::cdp::protocol::inspector::EventTargetCrashed;
use crate::cdp::{Event, Session};
use crate::worker::Worker;

/// How long a worker may compute for an action before it is left pending.
const ACTION_LIMIT: Duration = Duration::from_secs(1);
/// How long it has for work that no action gave it, such as starting with its page. Many compute, or block, for good.
const BACKGROUND_LIMIT: Duration = Duration::from_millis(150);

impl State {
    /// Forgets a frame or a worker that has ended, and the workers within it, whose ends Chrome may not report.
    pub(super) fn remove_target(&mut self, session: &Session) {
        let mut ended = vec![session.clone()];
        while let Some(session) = ended.pop() {
            self.frames.remove_session(&session);
            self.workers.retain(|(_, worker)| !worker.session.is(&session));
            self.drop_requests_of(&session);
            session.forget();
            let within = self.workers.iter().filter(|(parent, _)| parent.is(&session));
            ended.extend(within.map(|(_, worker)| worker.session.clone()));
        }
    }
}

impl Tab {
    /// Its dedicated and service workers, and the shared workers of its documents' origins.
    pub(super) fn workers(&self) -> Vec<Arc<Worker>> {
        let mut workers = self.journal.shared_workers.lock().clone();
        workers.retain(|worker| self.shows_origin(&worker.origin));
        workers.extend(self.state.lock().workers.iter().map(|(_, worker)| Arc::clone(worker)));
        workers
    }

    /// Whether its page, or a frame in it, has this origin.
    pub(crate) fn shows_origin(&self, origin: &str) -> bool {
        self.state.lock().origins.contains(origin)
    }

    /// The origins of its page and of the frames in it.
    pub(crate) fn origins(&self) -> Vec<String> {
        self.state.lock().origins.iter().cloned().collect()
    }

    pub(super) fn add_worker(self: &Arc<Self>, state: &mut State, parent: &Session, worker: Arc<Worker>) {
        let tab = Arc::downgrade(self);
        if self.journal.traffic.lock().rules.interferes() {
            drop(worker.hold_requests(true));
        }
        worker.start(move |worker, event| match tab.upgrade() {
            Some(tab) if event.method == EventRequestPaused::IDENTIFIER => {
                _ = tab.decide_request(&worker.session, event)
            }
            Some(tab) => tab.observe_worker(worker, event),
            None => {}
        });
        state.workers.push((parent.clone(), worker));
    }

    pub(crate) fn observe_worker(self: &Arc<Self>, worker: &Worker, event: &Event<'_>) {
        let state = &mut *self.state.lock();
        self.observe_network(state, &worker.session, Some(worker.kind), event);
        self.observe_target(state, &worker.session, event);
        if event.method == EventTargetCrashed::IDENTIFIER {
            state.drop_requests_of(&worker.session);
        }
        self.journal.wake();
    }

    /// Finds the workers that are busy before an action, so that their work is not taken for the action's.
    pub(super) async fn set_busy_workers_aside(&self) {
        self.are_workers_idle(BACKGROUND_LIMIT).await;
    }

    /// Waits until the workers have acted on the page's messages, so that the requests that they make are known.
    pub(super) async fn await_workers(&self) {
        let is_caused = self.state.lock().is_caused();
        if !self.are_workers_idle(if is_caused { ACTION_LIMIT } else { BACKGROUND_LIMIT }).await && is_caused {
            self.journal.note(Notice::Pending("a worker is busy".into()));
        }
    }

    async fn are_workers_idle(&self, limit: Duration) -> bool {
        let is_idle = async |worker: Arc<Worker>| {
            // A worker that ends leaves its calls unanswered.
            let is_attached = || self.workers().iter().any(|other| Arc::ptr_eq(other, &worker));
            let has_ended = || (worker.has_stopped() || !is_attached()).then_some(());
            tokio::select! {
                is_idle = worker.await_idle(limit) => is_idle,
                () = self.journal.until(has_ended) => true,
            }
        };
        !join_all(self.workers().into_iter().map(is_idle)).await.contains(&false)
    }
}
