//! A context's shared workers. Chrome does not say which tabs use one, so it reports to all that show its origin.

use std::sync::Arc;

use serde_json::json;

use super::Context;
use crate::worker::Worker;

impl Context {
    /// Follows a shared worker until it ends. `session_id` names its session.
    pub(crate) fn adopt_shared_worker(self: &Arc<Self>, worker: Arc<Worker>, session_id: String) {
        let context = Arc::downgrade(self);
        worker.start(move |worker, event| {
            let Some(context) = context.upgrade() else { return };
            let tabs = context.roster.lock().recent.clone();
            for tab in tabs.iter().rev().filter(|tab| tab.shows_origin(&worker.origin)) {
                tab.observe_worker(worker, event);
            }
            // Chrome keeps the target of a worker that has ended for as long as anyone is attached to it.
            if event.method == "Inspector.targetCrashed" {
                context.browser.post("Target.detachFromTarget", json!({ "sessionId": session_id }));
            }
        });
        self.journal.shared_workers.lock().push(worker);
    }
}
