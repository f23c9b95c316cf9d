//! Holds a tab's requests back, in all its frames, while a rule may block or answer them.

use std::sync::Arc;

use futures::future::{join, join_all};

use super::Tab;
use crate::cdp::protocol::fetch;
use crate::cdp::protocol::fetch::{RequestPattern, RequestStage};
use crate::cdp::protocol::network::{
    ConfigureDurableMessagesParams, ResourceType, SetBypassServiceWorkerParams, SetCacheDisabledParams,
};
use crate::cdp::{Command, Done, Event, Session};
use crate::interception::{Paused, RULE_LIMIT};

/// How many bytes of bodies Chrome keeps for a tab while there are rules.
const BODY_BUFFER: i64 = 16 << 20;
/// The kinds of request that are always held back, since a page waits for ever on one whose sign-in goes unanswered.
const HELD_KINDS: [ResourceType; 3] = [ResourceType::Document, ResourceType::Xhr, ResourceType::Fetch];

impl Tab {
    /// The commands that bring a session in line with the rules.
    pub(super) fn interception(&self) -> [Box<dyn Command>; 4] {
        let rules = &self.journal.traffic.lock().rules;
        let interferes = rules.interferes();
        let max_total_buffer_size = (!rules.is_empty()).then_some(BODY_BUFFER);
        [
            // Without this, Chrome has no copy of an uncacheable body that the page did not read.
            Box::new(ConfigureDurableMessagesParams { max_total_buffer_size, ..Default::default() }),
            Box::new(self.hold_requests(interferes)),
            // A cache or a service worker would answer before any rule is asked.
            Box::new(SetCacheDisabledParams::new(interferes)),
            Box::new(SetBypassServiceWorkerParams::new(interferes)),
        ]
    }

    /// Holds back the requests that always wait for a decision or, while a rule `interferes`, all of them.
    pub(super) fn hold_requests(&self, interferes: bool) -> fetch::EnableParams {
        let of_kind = |kind| RequestPattern::builder().resource_type(kind);
        // A server's demand for a password is reported only for a request that was held back.
        let holds_all = interferes || self.proxy_credentials().is_some();
        let kinds = HELD_KINDS.into_iter().map(|kind| of_kind(kind).build());
        let files = self.options.endpoint.is_some().then(|| RequestPattern::builder().url_pattern("file:*").build());
        let mut held = if holds_all { vec![RequestPattern::default()] } else { kinds.chain(files).collect() };
        // Only its response tells that a page is a PDF.
        held.push(of_kind(ResourceType::Document).request_stage(RequestStage::Response).build());
        fetch::EnableParams { patterns: Some(held), handle_auth_requests: Some(true) }
    }

    /// Puts the context's rules in force in every frame, and in the service workers that serve them.
    pub(crate) async fn follow_rules(&self) {
        let sessions = [self.state.lock().frames.sessions(), std::slice::from_ref(&self.session)].concat();
        let calls = sessions
            .iter()
            .flat_map(|session| self.interception().map(|command| session.call_within::<Done>(RULE_LIMIT, &*command)));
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
