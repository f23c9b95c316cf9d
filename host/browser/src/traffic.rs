//! A context's rules of interception, and its record of recent requests.
//!
//! Invariant: the record is bounded, in the number of requests and in the size of each.

use std::collections::VecDeque;

use kashsearch_report::traffic::{Exchange, Rules};

use crate::cdp::Session;
use crate::cdp::protocol::network;

const MAX_REQUESTS: usize = 300;

/// Has a session report its requests, and says how many bytes of bodies Chrome keeps for it.
pub(crate) fn report_requests() -> network::EnableParams {
    network::EnableParams::builder().max_total_buffer_size(16 << 20).max_resource_buffer_size(4 << 20).build()
}

#[derive(Default)]
pub(crate) struct Traffic {
    pub rules: Rules,
    /// The oldest first.
    pub recent: VecDeque<Logged>,
}

/// A request in the record.
#[derive(Clone)]
pub(crate) struct Logged {
    pub id: String,
    pub tab: u32,
    /// The session that can be asked for its body.
    pub session: Session,
    pub exchange: Exchange,
    /// Its address, without the origin if that is its document's.
    pub address: String,
    pub is_from_service_worker: bool,
    /// Whether a rule matched it when it was sent.
    pub is_watched: bool,
    /// Whether it is a page or a script's request, and no picture, style or the like.
    pub is_data: bool,
    /// Whether the body of its answer is worth reading, and has not been read to its end.
    pub awaits_body: bool,
    pub has_ended: bool,
    /// The encoding that its answer declares, if any.
    pub charset: String,
}

impl Logged {
    /// Whether someone who asks for the recent requests would want it among them.
    pub fn is_notable(&self) -> bool {
        let has_failed = self.exchange.failure.is_some() || self.exchange.status >= Some(400);
        self.is_watched || self.is_data || has_failed
    }
}

impl Traffic {
    /// Adds a request. If the record is full, the oldest of those that matter least makes room.
    pub fn log(&mut self, request: Logged) {
        if self.recent.len() >= MAX_REQUESTS {
            let worth = |old: &Logged| (old.is_notable() || !old.has_ended, old.is_watched);
            let least = self.recent.iter().take(MAX_REQUESTS * 3 / 4).enumerate().min_by_key(|(_, old)| worth(old));
            self.recent.remove(least.map_or(0, |(index, _)| index));
        }
        self.recent.push_back(request);
    }

    /// Drops the copy that a service worker made of the request with this id, which the server saw only once.
    pub fn drop_relay_of(&mut self, id: &str) -> Option<Logged> {
        let Exchange { method, url, .. } = &self.recent.iter().rfind(|request| request.id == id)?.exchange;
        let is_copy =
            |it: &Logged| it.is_from_service_worker && it.exchange.method == *method && it.exchange.url == *url;
        self.recent.remove(self.recent.iter().rposition(is_copy)?)
    }

    /// The request with this id; after a redirect, its last hop.
    pub fn find(&mut self, id: &str) -> Option<&mut Logged> {
        self.recent.iter_mut().rfind(|request| request.id == id)
    }
}
