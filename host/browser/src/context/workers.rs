//! The workers of a context that belong to no one tab.
//!
//! Chrome does not say which tabs use a shared worker, so it reports to all that show its origin. A service worker
//! reports to the tabs that it serves, but outlives them. So the context holds both to the rules of interception.

use std::sync::Arc;

use super::Context;
use crate::cdp::protocol::inspector::EventTargetCrashed;
use crate::cdp::protocol::target::DetachFromTargetParams;
use crate::interception::Paused;
use crate::target::Attached;
use crate::worker::{Worker, WorkerKind};

impl Context {
    /// Takes in a worker that the browser has attached us to, and says whether to stay attached.
    pub(crate) fn adopt_worker(self: &Arc<Self>, worker: Arc<Worker>, attached: &Attached) -> bool {
        self.worker_origins.lock().insert(attached.target_info.target_id.clone(), worker.origin.clone());
        // A service worker never stops while it is attached.
        let is_shared = worker.kind == WorkerKind::Shared;
        if is_shared {
            self.follow_shared_worker(worker, attached.session_id.clone());
        }
        is_shared
    }

    /// Whether its rules apply to the worker of this target. They do not to one that only a person's tabs use.
    pub(crate) fn rules_worker(&self, target: &str) -> bool {
        let Some(origin) = self.worker_origins.lock().get(target).cloned() else { return false };
        let tabs = self.roster.lock().recent.clone();
        !self.is_borrowed() || tabs.iter().any(|tab| tab.shows_origin(&origin))
    }

    /// Decides on a worker's request that the browser's own session is holding.
    pub(crate) fn decide_for_worker(&self, paused: &Paused) {
        paused.decide(&self.browser, &self.journal, &self.options);
    }

    /// Follows a shared worker until it ends. `session_id` names its session.
    fn follow_shared_worker(self: &Arc<Self>, worker: Arc<Worker>, session_id: String) {
        let context = Arc::downgrade(self);
        let detach = DetachFromTargetParams { session_id: Some(session_id.into()) };
        worker.start(move |worker, event| {
            let Some(context) = context.upgrade() else { return };
            let tabs = context.roster.lock().recent.clone();
            for tab in tabs.iter().rev().filter(|tab| tab.shows_origin(&worker.origin)) {
                tab.observe_worker(worker, event);
            }
            // Chrome keeps the target of a worker that has ended for as long as anyone is attached to it.
            if event.method == EventTargetCrashed::IDENTIFIER {
                context.browser.post(&detach);
            }
        });
        self.journal.shared_workers.lock().push(worker);
    }
}
