//! Holds a tab's requests back, in all its frames, while a rule may block or answer them.

use std::sync::Arc;

use futures::future::{join, join_all};
use serde_json::{Value, json};

use super::Tab;
use crate::cdp::{Done, Event, Session};
use crate::interception::{Paused, RULE_LIMIT};

/// How many bytes of bodies Chrome keeps for a tab while there are rules.
const BODY_BUFFER: usize = 16 << 20;
/// The kinds of request that are always held back, since a page waits for ever on one whose sign-in goes unanswered.
const HELD_KINDS: [&str; 3] = ["Document", "XHR", "Fetch"];

impl Tab {
    /// The commands that bring a session in line with the rules.
    pub(super) fn interception(&self) -> [(&'static str, Value); 4] {
        let rules = &self.journal.traffic.lock().rules;
        let interferes = rules.interferes();
        let buffer = if rules.is_empty() { json!({}) } else { json!({ "maxTotalBufferSize": BODY_BUFFER }) };
        // A server's demand for a password is reported only for a request that was held back.
        let holds_all = interferes || self.proxy_credentials().is_some();
        let kinds = HELD_KINDS.into_iter().map(|kind| json!({ "resourceType": kind }));
        let files = self.options.endpoint.is_some().then(|| json!({ "urlPattern": "file:*" }));
        let mut held = if holds_all { vec![json!({})] } else { kinds.chain(files).collect() };
        // Only its response tells that a page is a PDF.
        held.push(json!({ "resourceType": "Document", "requestStage": "Response" }));
        [
            // Without this, Chrome has no copy of an uncacheable body that the page did not read.
            ("Network.configureDurableMessages", buffer),
            ("Fetch.enable", json!({ "patterns": held, "handleAuthRequests": true })),
            // A cache or a service worker would answer before any rule is asked.
            ("Network.setCacheDisabled", json!({ "cacheDisabled": interferes })),
            ("Network.setBypassServiceWorker", json!({ "bypass": interferes })),
        ]
    }

    /// Puts the context's rules in force in every frame, and in the service workers that serve them.
    pub(crate) async fn follow_rules(&self) {
        let sessions = [self.state.lock().frames.sessions(), std::slice::from_ref(&self.session)].concat();
        let calls = sessions.iter().flat_map(|session| {
            self.interception().map(|(method, params)| session.call_within::<Done>(RULE_LIMIT, method, params))
        });
        let interferes = self.journal.traffic.lock().rules.interferes();
        let workers: Vec<_> = self.state.lock().workers.iter().map(|(_, worker)| Arc::clone(worker)).collect();
        let workers = workers.iter().map(|worker| worker.hold_requests(interferes));
        join(join_all(calls.collect::<Vec<_>>()), join_all(workers.collect::<Vec<_>>())).await;
    }

    pub(super) fn decide_request(&self, session: &Session, event: &Event<'_>) -> Option<()> {
        let paused: Paused = event.read()?;
        let is_top = *paused.frame_id == *self.target;
        match self.journal.fence() {
            Some(fence) if fence.stops(&paused, self.number, is_top, &self.journal) => paused.abort(session),
            _ => paused.decide(session, &self.journal, &self.options),
        }
        Some(())
    }
}
