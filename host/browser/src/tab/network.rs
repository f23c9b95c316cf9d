//! Follows the requests of a tab and its workers: those that settling must wait for, and those that fail.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use kashsearch_report::notice::Notice;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use url::{Position, Url};

use super::network_event::{Answered, Asked, Ended, NetworkEvent, Response, Sent};
use super::{State, Tab};
use crate::cdp::{Event, Session};
use crate::settle::{Body, Request, Signal, Wait};
use crate::worker::WorkerKind;

/// Requests that never report their end must not fill the memory.
const MAX_OPEN: usize = 2000;
/// The kinds of request whose answer can change what a page says.
const AWAITED_KINDS: [&str; 4] = ["XHR", "Fetch", "Script", "Stylesheet"];

/// The requests that are under way.
#[derive(Default)]
pub(super) struct Network {
    open: FxHashMap<String, Open>,
    /// The frames whose present documents broke off.
    cut_off: FxHashSet<Arc<str>>,
    /// Where the latest request for a page was sent on to, if it was.
    pub redirected_to: Option<String>,
}

struct Open {
    /// The session that will report its end.
    session: Session,
    is_from_worker: bool,
    method: String,
    url: Url,
    /// Chrome's word for what it loads, such as `Fetch` or `Document`.
    kind: String,
    /// Its address, without the origin if that is its document's.
    address: String,
    /// Whether it fetches the tab's next page.
    is_page: bool,
    /// Whether a service worker made it to pass on a request of the page's, which stands for both.
    is_relay: bool,
    /// Whether an action made it.
    is_caused: bool,
    /// The frame that shows the document which it is fetching, once one does.
    shown_in: Option<Arc<str>>,
    /// Whether it fetches text. A player or a viewer calls off the request for its file and makes its own.
    is_text: bool,
    /// Whether it got an error status, which has been reported.
    has_failed: bool,
    /// Its body, while that waits for the page to read it.
    unread: Option<Body>,
}

impl Open {
    /// Takes in its response, and gives the body that settling is to wait for, if any.
    fn answer(&mut self, response: &Response) -> Option<Body> {
        self.is_text = response.is_text();
        let body = response.body().filter(|_| self.method != "HEAD")?;
        match (&*self.kind, body) {
            // A stream that no action opened is a subscription, which is never over.
            (_, Body::Stream) => self.is_caused.then_some(body),
            ("Script" | "Stylesheet", _) => Some(Body::Finite),
            // Only a document says when it reads, so a worker is taken to read what may be a stream.
            ("Fetch", _) if response.is_uncacheable() && !(self.is_from_worker && body == Body::Unsized) => {
                self.unread = Some(body);
                Some(Body::Unread)
            }
            _ => Some(body),
        }
    }
}

impl Network {
    /// `frame` has begun to show the document that the request with this id is fetching.
    pub fn commit(&mut self, frame: &Arc<str>, id: &str) {
        self.cut_off.remove(frame);
        // The document before this one may still be arriving.
        self.open.retain(|_, open| open.shown_in.as_ref() != Some(frame));
        if let Some(open) = self.open.get_mut(id) {
            open.shown_in = Some(Arc::clone(frame));
        }
    }

    /// Whether the document in `frame` stopped arriving before its end.
    pub fn is_cut_off(&self, frame: &str) -> bool {
        self.cut_off.contains(frame)
    }

    /// Whether `sent`, which a service worker made, is what the page has asked for and is waiting on.
    fn is_relay(&self, sent: &Sent, url: &Url) -> bool {
        self.open.values().any(|open| !open.is_from_worker && open.method == sent.request.method && open.url == *url)
    }
}

impl State {
    /// How to wait for something that may never end. It is worth naming only if an action set it off.
    pub(super) fn brief_wait(&self) -> Wait {
        if self.is_caused() { Wait::Brief } else { Wait::Optional }
    }

    /// The page has begun to read the body of an uncacheable response from `url`.
    pub(super) fn observe_reading(&mut self, url: &Url) {
        let of_url = self.network.open.iter_mut().filter(|(_, open)| open.url == *url);
        let read: Vec<_> = of_url.filter_map(|(id, open)| Some((id.clone(), open.unread.take()?))).collect();
        read.into_iter().for_each(|(id, body)| self.observe(Signal::BodyBegan(id, body)));
    }

    /// Forgets the requests of a frame or worker that has ended, since their own ends are never reported.
    pub(super) fn drop_requests_of(&mut self, session: &Session) {
        let dropped: Vec<_> = self.network.open.extract_if(|_, open| open.session.is(session)).collect();
        dropped.into_iter().for_each(|(id, _)| self.observe(Signal::RequestEnded(id)));
    }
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

    /// Takes in what `session` reports, which is that of a `worker` or else of a document.
    pub(super) fn observe_network(
        &self,
        state: &mut State,
        session: &Session,
        worker: Option<WorkerKind>,
        event: &Event<'_>,
    ) -> Option<()> {
        let event = NetworkEvent::read(event)?;
        self.log_network(session, worker, &event, state.activity.is_acting());
        match event {
            NetworkEvent::Sent(sent) => self.request_sent(state, session, worker, &sent)?,
            NetworkEvent::Answered(answered) => self.request_answered(state, session, answered)?,
            NetworkEvent::Ended(ended) => self.request_ended(state, ended)?,
            NetworkEvent::SocketSent(id) => {
                // A message is a request that may have no answer.
                let request =
                    Request { habit: habit(&id), id, label: "a WebSocket message".into(), wait: Wait::Optional };
                state.observe(Signal::RequestBegan(request));
            }
            NetworkEvent::SocketAnswered(id) => state.observe(Signal::RequestEnded(id)),
        }
        Some(())
    }

    fn request_sent(
        &self,
        state: &mut State,
        session: &Session,
        worker: Option<WorkerKind>,
        sent: &Sent,
    ) -> Option<()> {
        let Sent { request_id: id, request: Asked { method, .. }, frame_id, kind, initiator, .. } = sent;
        let url = sent.url()?;
        let is_top = **frame_id == *self.target;
        let is_page = is_top && kind == "Document";
        let is_at_home = sent.is_at_home(&url) && !is_page;
        let address = if is_at_home { &url[Position::BeforePath..Position::AfterQuery] } else { url.as_str() };
        let is_service = worker == Some(WorkerKind::Service);
        let earlier_hop = state.network.open.get(id);
        let is_redirect = earlier_hop.is_some();
        let is_relay = earlier_hop.map_or_else(|| is_service && state.network.is_relay(sent, &url), |hop| hop.is_relay);

        // A service worker reads to answer the page, which is waited for anyway, or to fill its cache path after path.
        let is_caching = is_service && method == "GET";
        let is_background = is_caching && (is_relay || !state.is_caused());
        let is_awaited_kind = AWAITED_KINDS.contains(&&**kind) || (kind == "EventSource" && state.is_caused());
        if is_page {
            state.network.redirected_to = is_redirect.then(|| url[..Position::AfterPath].into());
            state.observe(Signal::NavigationBegan);
        } else if is_awaited_kind && !is_redirect && !is_background {
            let is_acted_in = match worker {
                Some(_) => state.is_caused(),
                None => is_top || state.effects.frame.as_deref() == Some(frame_id),
            };
            let wait = if is_acted_in && kind != "EventSource" && !sent.is_for_worker() {
                Wait::Full
            } else if worker.is_some() && !sent.is_for_worker() {
                // A new page may show nothing until its worker has fetched the data.
                Wait::Brief
            } else {
                state.brief_wait()
            };
            state.observe(Signal::RequestBegan(Request {
                id: id.clone(),
                habit: habit((method, (!is_caching).then(|| &url[..Position::AfterPath]), initiator)),
                label: format!("{method} {address}"),
                wait,
            }));
        }
        if state.network.open.len() >= MAX_OPEN {
            state.network.open.clear();
        }
        let is_caused = state.is_caused() && (state.activity.is_awaited(id) || kind == "Document");
        state.effects.has_made_request |= is_caused;
        let open = Open {
            session: session.clone(),
            is_from_worker: worker.is_some(),
            method: method.clone(),
            address: address.into(),
            url,
            kind: kind.clone(),
            is_page,
            is_relay,
            is_caused,
            shown_in: None,
            is_text: false,
            has_failed: false,
            unread: None,
        };
        state.network.open.insert(id.clone(), open);
        Some(())
    }

    fn request_answered(&self, state: &mut State, session: &Session, answered: Answered) -> Option<()> {
        let Answered { request_id: id, response } = answered;
        let open = state.network.open.get_mut(&id)?;
        // The page asks for a worker's script or a frame's document, and the answer goes to the worker or the frame.
        open.session = session.clone();
        let (body, is_page) = (open.answer(&response), open.is_page);
        match response.status {
            204 | 205 if is_page && state.activity.is_acting() => {
                self.journal.note(Notice::Note(format!("HTTP {} brings no page, so this one stays", response.status)));
            }
            400.. if is_page => self.journal.note(Notice::HttpStatus(response.status)),
            400.. if !self.is_reported_elsewhere(&id) => self.report_failure(open, response.status.to_string()),
            _ => {}
        }
        open.has_failed = response.status >= 400;
        state.observe(match body {
            Some(body) => Signal::BodyBegan(id, body),
            None => Signal::RequestEnded(id),
        });
        Some(())
    }

    fn request_ended(&self, state: &mut State, ended: Ended) -> Option<()> {
        let open = state.network.open.remove(&ended.request_id);
        let broken = open.as_ref().filter(|open| open.is_text && ended.error_text.is_some());
        state.network.cut_off.extend(broken.and_then(|open| open.shown_in.clone()));
        let open = open.filter(|_| !self.is_reported_elsewhere(&ended.request_id));
        state.observe(Signal::RequestEnded(ended.request_id));
        let code = ended.error_text.filter(|_| !ended.canceled)?;
        let reason = ended.blocked_reason.filter(|_| code.is_empty()).map(|reason| format!("blocked by {reason}"));
        // A page that was asked for by address reports its own failure.
        let open = open.filter(|open| !open.has_failed && (open.is_caused || !open.is_page))?;
        self.report_failure(&open, reason.unwrap_or_else(|| self.describe_failure(&code)));
        Some(())
    }

    fn report_failure(&self, Open { method, address, is_relay, is_caused, .. }: &Open, reason: String) {
        if *is_caused {
            self.journal.note(Notice::FailedRequest { method: method.clone(), url: address.clone(), reason });
        } else if !is_relay {
            self.journal.count_failed_request();
        }
    }
}
