//! The workers of a context that belong to no one tab.
//!
//! Chrome does not say which tabs use a shared worker, so it reports to all that show its origin. A service worker
//! reports to the tabs that it serves, but outlives them, so the context holds it to the rules of interception.

use std::sync::Arc;

use futures::future::join_all;
use serde_json::json;

use super::Context;
use crate::cdp::Event;
use crate::interception::Paused;
use crate::target::{self, Attached, TargetInfo};
use crate::worker::{Worker, WorkerKind};

impl Context {
    /// Takes in a worker that the browser has attached us to, and says whether the context has a use for it.
    pub(crate) fn adopt_worker(self: &Arc<Self>, worker: Arc<Worker>, attached: &Attached) -> bool {
        if worker.kind == WorkerKind::Shared {
            self.follow_shared_worker(worker, attached.session_id.clone());
            return true;
        }
        // A service worker never stops while it is attached, so none is kept without need.
        let is_needed = self.interferes() && !self.is_borrowed();
        if is_needed {
            self.hold_service_worker(worker, &attached.target_info);
        }
        is_needed
    }

    /// Puts the rules in force in the shared workers, and in the service workers that are running.
    pub(super) async fn have_workers_follow_rules(&self) {
        let interferes = self.interferes();
        if interferes && !self.is_borrowed() {
            // The browser announces each attachment, which brings the worker to the context that owns it.
            let mut running = target::all(&self.browser, "service_worker").await.unwrap_or_default();
            running.retain(|target| !self.service_workers.lock().contains_key(&target.target_id));
            running.retain(|target| self.id.is_none() || self.id == target.browser_context_id);
            join_all(running.iter().map(|target| target::attach(&self.browser, &target.target_id))).await;
        }
        let mut workers = self.journal.shared_workers.lock().clone();
        workers.extend(self.service_workers.lock().values().cloned());
        join_all(Vec::from_iter(workers.iter().map(|worker| worker.hold_requests(interferes)))).await;
    }

    fn interferes(&self) -> bool {
        self.journal.traffic.lock().rules.interferes()
    }

    fn hold_service_worker(&self, worker: Arc<Worker>, target: &TargetInfo) {
        let (journal, options) = (Arc::clone(&self.journal), Arc::clone(&self.options));
        worker.start(true, move |worker, event| {
            if let Some(paused) = paused_request(event) {
                paused.decide(&worker.session, &journal, &options);
            }
        });
        self.service_workers.lock().insert(target.target_id.clone(), worker);
    }

    /// Follows a shared worker until it ends. `session_id` names its session.
    fn follow_shared_worker(self: &Arc<Self>, worker: Arc<Worker>, session_id: String) {
        let context = Arc::downgrade(self);
        worker.start(self.interferes(), move |worker, event| {
            let Some(context) = context.upgrade() else { return };
            let mut tabs = context.roster.lock().recent.clone();
            tabs.retain(|tab| tab.shows_origin(&worker.origin));
            match paused_request(event) {
                // The agent's rules are not for a worker that only a person's tabs use.
                Some(paused) if context.is_borrowed() && tabs.is_empty() => paused.resume(&worker.session),
                Some(paused) => paused.decide(&worker.session, &context.journal, &context.options),
                None => tabs.iter().rev().for_each(|tab| tab.observe_worker(worker, event)),
            }
            // Chrome keeps the target of a worker that has ended for as long as anyone is attached to it.
            if event.method == "Inspector.targetCrashed" {
                context.browser.post("Target.detachFromTarget", json!({ "sessionId": session_id }));
            }
        });
        self.journal.shared_workers.lock().push(worker);
    }
}

fn paused_request(event: &Event<'_>) -> Option<Paused> {
    if event.method == "Fetch.requestPaused" { event.read() } else { None }
}
