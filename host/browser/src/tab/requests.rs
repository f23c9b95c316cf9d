//! Enters a tab's requests in its context's record, tells of those that are watched, and reads their bodies.

use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures::StreamExt;
use kashsearch_report::log;
use kashsearch_report::notice::Notice;
use kashsearch_report::traffic::{Body, Exchange, Pattern, Treatment, mask_credentials};
use kashsearch_text::clip;
use mime::{CHARSET, Mime};
use serde::Deserialize;
use url::Position;

use super::Tab;
use super::navigation::ABORTED;
use super::network_event::{Asked, NetworkEvent, Response, Sent};
use crate::cdp::Session;
use crate::cdp::protocol::network::GetResponseBodyParams;
use crate::interception::MOCK_PHRASE;
use crate::journal::Journal;
use crate::traffic::Logged;
use crate::worker::WorkerKind;

const DATA_KINDS: [&str; 5] = ["XHR", "Fetch", "Document", "EventSource", "Ping"];
/// Media types that start with one of these are no text, or have no end.
const UNREAD_TYPES: [&str; 5] = ["image/", "audio/", "video/", "font/", "text/event-stream"];
/// [`ABORTED`] in words.
const CALLED_OFF: &str = "aborted";
const MAX_URL: usize = 8 << 10;
/// How long a listing waits for bodies that are arriving, and for Chrome to hand one over.
const BODY_LIMIT: Duration = Duration::from_millis(500);
const BODIES_AT_ONCE: usize = 8;

impl Tab {
    pub(super) fn log_network(
        &self,
        session: &Session,
        worker: Option<WorkerKind>,
        event: &NetworkEvent,
        is_acting: bool,
    ) -> Option<()> {
        // A worker that serves several tabs reports to each. The first logs the request, unless another is acting.
        if let Some(logged) = self.journal.traffic.lock().find(event.request_id()?).filter(|it| it.tab != self.number) {
            if is_acting && matches!(event, NetworkEvent::Sent(sent) if sent.redirect_response.is_none()) {
                logged.tab = self.number;
            }
            return None;
        }
        match event {
            NetworkEvent::Sent(sent) => self.log_request(session, worker, sent),
            NetworkEvent::Answered(it) => self.log_progress(session, &it.request_id, Some(&it.response), None),
            NetworkEvent::Ended(it) => self.log_progress(session, &it.request_id, None, it.error_text.as_deref()),
            NetworkEvent::SocketSent(_) | NetworkEvent::SocketAnswered(_) => None,
        }
    }

    /// Whether the request is reported as a watched one, or by another tab, so that its failure needs no notice here.
    pub(super) fn is_reported_elsewhere(&self, id: &str) -> bool {
        self.journal.traffic.lock().find(id).is_some_and(|request| request.is_watched || request.tab != self.number)
    }

    fn log_request(&self, session: &Session, worker: Option<WorkerKind>, sent: &Sent) -> Option<()> {
        let Sent { request_id: id, request, kind, redirect_response, .. } = sent;
        let traffic = &mut *self.journal.traffic.lock();
        if let Some((response, hop)) = redirect_response.as_ref().zip(traffic.find(id)) {
            (hop.exchange.status, hop.has_ended) = (Some(response.status), true);
            tell(&self.journal, hop);
        }
        let url = sent.url().filter(|url| url.has_host() && kind != "Preflight")?;
        let shown = |text: &str| mask_credentials(&clip(text, MAX_URL));
        let treatment = traffic.rules.treatment_of(url.as_str());
        let exchange = Exchange {
            method: request.method.clone(),
            url: shown(url.as_str()),
            is_mocked: matches!(treatment, Some(Treatment::Mock { .. })),
            sent: request.has_post_data.then(|| sent_body(request)),
            ..Exchange::default()
        };
        traffic.log(Logged {
            id: id.clone(),
            tab: self.number,
            session: session.clone(),
            exchange,
            address: shown(if sent.is_at_home(&url) { &url[Position::BeforePath..] } else { url.as_str() }),
            is_from_service_worker: worker == Some(WorkerKind::Service),
            is_watched: treatment.is_some(),
            is_data: DATA_KINDS.contains(&kind.as_str()),
            awaits_body: matches!(kind.as_str(), "XHR" | "Fetch") || treatment.is_some(),
            has_ended: false,
            charset: String::new(),
        });
        Some(())
    }

    /// Notes a request's answer or, without one, its end.
    fn log_progress(
        &self,
        session: &Session,
        id: &str,
        response: Option<&Response>,
        error: Option<&str>,
    ) -> Option<()> {
        let traffic = &mut *self.journal.traffic.lock();
        if response.is_some_and(Response::is_relayed) {
            traffic.drop_relay_of(id);
        }
        let request = traffic.find(id)?;
        // A frame's document is asked for in one process and may arrive in another.
        request.session = session.clone();
        request.has_ended = response.is_none();
        if let Some(response @ Response { status, status_text, mime_type, charset, .. }) = response {
            request.exchange.status = Some(*status);
            // A request that no rule could reach has had its answer from the server.
            request.exchange.is_mocked &= status_text == MOCK_PHRASE;
            request.charset.clone_from(charset);
            request.awaits_body &= response.body().is_some() && request.exchange.method != "HEAD";
            if request.awaits_body && UNREAD_TYPES.iter().any(|start| mime_type.starts_with(start)) {
                (request.exchange.received, request.awaits_body) = (Some(Body::omitted(mime_type)), false);
            }
            tell(&self.journal, request);
        } else if let Some(code) = error.filter(|_| request.exchange.status.is_none()) {
            let is_blocked = code.is_empty() || code.contains("BLOCKED_BY_CLIENT");
            request.exchange.failure = Some(if is_blocked { "blocked".into() } else { self.describe_failure(code) });
            tell(&self.journal, request);
        } else if let Some(code) = error.filter(|code| *code != ABORTED) {
            request.exchange.failure = Some(self.describe_failure(code));
            tell(&self.journal, request);
        } else if request.is_watched && request.awaits_body {
            // Chrome drops a body with its page, so a watched one is read while it is there.
            tokio::spawn(read_body(Arc::clone(&self.journal), request.clone()));
        }
        Some(())
    }

    /// The recent requests with their bodies, the newest first: those of any tab that `pattern` matches, or else
    /// this tab's own, without the pictures, scripts and styles that loaded well.
    pub async fn requests(&self, pattern: Option<&Pattern>) -> Vec<Exchange> {
        let is_wanted = |request: &&Logged| match pattern {
            Some(pattern) => pattern.matches(&request.exchange.url),
            None => request.tab == self.number && request.is_notable(),
        };
        let unread = || {
            let traffic = self.journal.traffic.lock();
            let answered = traffic.recent.iter().filter(is_wanted).filter(|it| it.exchange.status.is_some());
            answered.filter(|it| it.awaits_body).cloned().collect::<Vec<_>>()
        };
        let have_arrived = || unread().iter().all(|request| request.has_ended).then_some(());
        self.journal.until_deadline(Instant::now() + BODY_LIMIT, have_arrived).await;
        let reads = futures::stream::iter(unread())
            .for_each_concurrent(BODIES_AT_ONCE, |it| read_body(Arc::clone(&self.journal), it));
        let _ = tokio::time::timeout(BODY_LIMIT * 4, reads).await;
        let traffic = self.journal.traffic.lock();
        traffic.recent.iter().rev().filter(is_wanted).map(|request| request.exchange.clone()).collect()
    }
}

/// Logs what has come of a request, and makes a notice of it if it is watched.
fn tell(journal: &Journal, Logged { id, tab, exchange, address, is_watched, is_data, .. }: &Logged) {
    let has_broken = exchange.failure.as_ref().is_some_and(|failure| failure != CALLED_OFF);
    let request = log::Request {
        method: exchange.method.clone(),
        url: exchange.url.clone(),
        address: address.clone(),
        status: exchange.status,
        outcome: exchange.outcome(),
        has_failed: has_broken || exchange.status >= Some(400),
        is_data: *is_data,
    };
    journal.log.lock().push(*tab, Some(id), log::Entry::Request(request));
    if *is_watched {
        journal.note(Notice::Request {
            method: exchange.method.clone(),
            url: address.clone(),
            outcome: exchange.outcome(),
        });
    }
}

fn sent_body(Asked { post_data_entries: parts, headers, .. }: &Asked) -> Body {
    let bytes: Option<Vec<_>> = parts.iter().map(|part| BASE64_STANDARD.decode(part.bytes.as_ref()?).ok()).collect();
    let media_type = headers.get("content-type").and_then(|value| value.parse::<Mime>().ok());
    let charset = media_type.as_ref().and_then(|media_type| media_type.get_param(CHARSET));
    match bytes.filter(|parts| !parts.is_empty()) {
        Some(parts) => Body::decode(&parts.concat(), charset.map_or("", |name| name.as_str())),
        None => Body::omitted("a file or a blob"),
    }
}

async fn read_body(journal: Arc<Journal>, Logged { session, id, has_ended, charset, exchange, .. }: Logged) {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Content {
        body: String,
        base64_encoded: bool,
    }
    let is_binary = |c: char| c.is_ascii_control() && !c.is_ascii_whitespace();
    let body = match session.call(&GetResponseBodyParams::new(id.clone())).await {
        Ok(Content { body, base64_encoded: true }) => {
            BASE64_STANDARD.decode(body).ok().map(|it| Body::decode(&it, &charset))
        }
        // Chrome has decoded any other text, except raw UTF-16 or ISO-2022-JP, which it takes for ASCII.
        Ok(Content { body, .. }) if body.contains(is_binary) => Some(Body::decode(body.as_bytes(), &charset)),
        Ok(Content { body, .. }) => Some(Body::of(&body)),
        // A redirect has no body, and Chrome may or may not keep the empty one of a mock.
        Err(_) if exchange.is_mocked || matches!(exchange.status, Some(300..400)) => None,
        Err(_) if has_ended => Some(Body::omitted("the browser has not kept it")),
        Err(_) => Some(Body::omitted("it is still arriving, or the page has not read it")),
    };
    if let Some(request) = journal.traffic.lock().find(&id) {
        request.exchange.received = body;
        request.awaits_body &= !has_ended;
    }
}
