//! Follows a tab's requests: those that settling must wait for, and those that fail.

use std::hash::{BuildHasher, Hash};

use kashsearch_report::notice::Notice;
use rustc_hash::{FxBuildHasher, FxHashMap};
use url::Position;

use super::network_event::{Answered, Asked, Ended, Headers, NetworkEvent, Sent};
use super::{State, Tab};
use crate::settle::{Request, Signal};

/// Requests that never report their end must not fill the memory.
const MAX_OPEN: usize = 2000;
/// The kinds of request whose answer can change what a page says.
const AWAITED_KINDS: [&str; 4] = ["XHR", "Fetch", "Script", "Stylesheet"];
/// Media types whose body is not meant to end.
const STREAMS: [&str; 2] = ["text/event-stream", "multipart/x-mixed-replace"];

/// The requests that are under way.
#[derive(Default)]
pub(super) struct Network {
    open: FxHashMap<String, Open>,
    /// Where the latest request for a page was sent on to, if it was.
    pub redirected_to: Option<String>,
}

struct Open {
    method: String,
    /// Its address, without the origin if that is its document's.
    address: String,
    /// Whether it fetches the tab's next page.
    is_page: bool,
    /// Whether it fetches a worker's script, whose answer is reported to the worker alone.
    is_for_worker: bool,
    /// Whether an action made it.
    is_caused: bool,
}

/// What is the same for all requests of one kind.
pub(super) fn habit(traits: impl Hash) -> u64 {
    FxBuildHasher.hash_one(traits)
}

impl Tab {
    /// A network error in words: `net::ERR_CONNECTION_REFUSED` is `connection refused`.
    pub(super) fn describe_failure(&self, code: &str) -> String {
        if !self.options.origins.is_empty() && code == crate::guard::SENT_NOWHERE {
            return "blocked by --allow-origin".into();
        }
        code.trim_start_matches("net::").trim_start_matches("ERR_").replace('_', " ").to_lowercase()
    }

    pub(super) fn observe_network(&self, state: &mut State, event: NetworkEvent) -> Option<()> {
        match event {
            NetworkEvent::Sent(sent) => self.request_sent(state, sent)?,
            NetworkEvent::Answered(answered) => self.request_answered(state, answered)?,
            NetworkEvent::HeadersCame(headers) => self.worker_answered(state, headers)?,
            NetworkEvent::Ended(ended) => self.request_ended(state, ended)?,
            NetworkEvent::SocketSent(id) => {
                // A message is a request that may have no answer.
                let request = Request { habit: habit(&id), id, label: "a WebSocket message".into(), is_optional: true };
                state.observe(Signal::RequestBegan(request));
            }
            NetworkEvent::SocketAnswered(id) => state.observe(Signal::RequestEnded(id)),
        }
        Some(())
    }

    fn request_sent(&self, state: &mut State, sent: Sent) -> Option<()> {
        let url = sent.url()?;
        let (is_at_home, is_for_worker) = (sent.is_at_home(&url), sent.is_for_worker());
        let Sent { request_id: id, request: Asked { method, .. }, frame_id, kind, initiator, .. } = sent;
        let is_top = *frame_id == *self.target;
        let is_page = is_top && kind == "Document";
        let address =
            if is_at_home && !is_page { &url[Position::BeforePath..Position::AfterQuery] } else { url.as_str() };

        let is_redirect = state.network.open.contains_key(&id);
        if is_page {
            state.network.redirected_to = is_redirect.then(|| url[..Position::AfterPath].into());
            state.observe(Signal::NavigationBegan);
        } else if AWAITED_KINDS.contains(&&*kind) && !is_redirect {
            state.observe(Signal::RequestBegan(Request {
                id: id.clone(),
                habit: habit((&method, &url[..Position::AfterPath], initiator)),
                label: format!("{method} {address}"),
                is_optional: is_for_worker || (!is_top && state.effects.frame.as_deref() != Some(&frame_id)),
            }));
        }
        if state.network.open.len() >= MAX_OPEN {
            state.network.open.clear();
        }
        let is_caused = state.is_caused() && (state.activity.is_awaited(&id) || kind == "Document");
        state.effects.has_made_request |= is_caused;
        state.network.open.insert(id, Open { method, address: address.into(), is_page, is_for_worker, is_caused });
        Some(())
    }

    fn request_answered(&self, state: &mut State, Answered { request_id: id, response }: Answered) -> Option<()> {
        let has_no_end = matches!(response.status, 204 | 304) || STREAMS.contains(&&*response.mime_type);
        state.observe(if has_no_end { Signal::RequestEnded(id.clone()) } else { Signal::BodyBegan(id.clone()) });
        let is_page = state.network.open.get(&id).is_some_and(|open| open.is_page);
        if is_page && matches!(response.status, 204 | 205) && state.activity.is_acting() {
            self.journal.note(Notice::Note(format!("HTTP {} brings no page, so this one stays", response.status)));
        }
        if response.status >= 400 {
            match state.network.open.remove(&id)? {
                Open { is_page: true, .. } => self.journal.note(Notice::HttpStatus(response.status)),
                _ if self.is_watched(&id) => {}
                open => self.report_failure(open, response.status.to_string()),
            }
        }
        Some(())
    }

    fn worker_answered(&self, state: &mut State, Headers { request_id: id, status_code }: Headers) -> Option<()> {
        state.network.open.get(&id).filter(|open| open.is_for_worker)?;
        if status_code >= 400 {
            self.report_failure(state.network.open.remove(&id)?, status_code.to_string());
        }
        state.observe(Signal::HandedOver(id));
        Some(())
    }

    fn request_ended(&self, state: &mut State, ended: Ended) -> Option<()> {
        let open = state.network.open.remove(&ended.request_id).filter(|_| !self.is_watched(&ended.request_id));
        state.observe(Signal::RequestEnded(ended.request_id));
        let code = ended.error_text.filter(|_| !ended.canceled)?;
        let reason = ended.blocked_reason.filter(|_| code.is_empty()).map(|reason| format!("blocked by {reason}"));
        // A page that was asked for by address reports its own failure.
        let open = open.filter(|open| open.is_caused || !open.is_page)?;
        self.report_failure(open, reason.unwrap_or_else(|| self.describe_failure(&code)));
        Some(())
    }

    fn report_failure(&self, Open { method, address, is_caused, .. }: Open, reason: String) {
        if is_caused {
            self.journal.note(Notice::FailedRequest { method, url: address, reason });
        } else {
            self.journal.count_failed_request();
        }
    }
}
