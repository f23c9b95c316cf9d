//! Holds a tab's requests back, in all its frames, while a rule may block or answer them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures::future::join_all;
use kashsearch_report::traffic::Treatment;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Tab;
use super::network_event::Asked;
use crate::cdp::{Done, Event, Session};

/// How long a new rule waits to be in force in a tab. One that is busy takes it when it is free.
const RULE_LIMIT: std::time::Duration = std::time::Duration::from_secs(2);
/// How many bytes of bodies Chrome keeps for a tab while there are rules.
const BODY_BUFFER: usize = 16 << 20;
/// The kinds of request that are always held back, since a page waits for ever on one whose sign-in goes unanswered.
const HELD_KINDS: [&str; 3] = ["Document", "XHR", "Fetch"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Paused {
    request_id: String,
    request: Asked,
}

impl Tab {
    /// The commands that bring a session in line with the rules.
    pub(super) fn interception(&self) -> [(&'static str, Value); 4] {
        let rules = &self.journal.traffic.lock().rules;
        let interferes = rules.interferes();
        let buffer = if rules.is_empty() { json!({}) } else { json!({ "maxTotalBufferSize": BODY_BUFFER }) };
        // A server's demand for a password is reported only for a request that was held back.
        let holds_all = interferes || self.proxy_credentials().is_some();
        let held = if holds_all { json!([{}]) } else { json!(HELD_KINDS.map(|kind| json!({ "resourceType": kind }))) };
        [
            // Without this, Chrome has no copy of an uncacheable body that the page did not read.
            ("Network.configureDurableMessages", buffer),
            ("Fetch.enable", json!({ "patterns": held, "handleAuthRequests": true })),
            // A cache or a service worker would answer before any rule is asked.
            ("Network.setCacheDisabled", json!({ "cacheDisabled": interferes })),
            ("Network.setBypassServiceWorker", json!({ "bypass": interferes })),
        ]
    }

    /// Puts the context's rules in force in every frame.
    pub(crate) async fn follow_rules(&self) {
        let sessions = [self.state.lock().frames.sessions(), std::slice::from_ref(&self.session)].concat();
        let calls = sessions.iter().flat_map(|session| {
            self.interception().map(|(method, params)| session.call_within::<Done>(RULE_LIMIT, method, params))
        });
        join_all(calls.collect::<Vec<_>>()).await;
    }

    pub(super) fn decide_request(&self, session: &Session, event: &Event<'_>) -> Option<()> {
        let Paused { request_id, request } = event.read()?;
        let is_preflight = request.headers.get("Access-Control-Request-Method").is_some();
        let (method, mut params) = match self.journal.traffic.lock().rules.treatment_of(&request.url) {
            Some(Treatment::Block | Treatment::Mock { .. }) if is_preflight => {
                ("Fetch.fulfillRequest", answer(&request, 204, ""))
            }
            Some(Treatment::Block) => ("Fetch.failRequest", json!({ "errorReason": "BlockedByClient" })),
            Some(Treatment::Mock { status, body }) => ("Fetch.fulfillRequest", answer(&request, *status, body)),
            _ => ("Fetch.continueRequest", json!({})),
        };
        params["requestId"] = request_id.into();
        session.post(method, params);
        Some(())
    }
}

/// A response that the page may read, whatever its origin.
fn answer(request: &Asked, status: u16, body: &str) -> Value {
    let path = request.url.split('?').next().unwrap_or_default();
    let media_type = match path.rsplit('.').next() {
        Some("js" | "mjs") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ if serde_json::from_str::<Done>(body).is_ok() => "application/json",
        _ if body.trim_start().starts_with('<') => "text/html",
        _ => "text/plain",
    };
    let content_type = format!("{media_type}; charset=utf-8");
    let headers = [
        ("Content-Type", Some(&*content_type)),
        ("Access-Control-Allow-Origin", request.headers.get("Origin")),
        ("Access-Control-Allow-Credentials", Some("true")),
        ("Access-Control-Allow-Methods", request.headers.get("Access-Control-Request-Method")),
        ("Access-Control-Allow-Headers", request.headers.get("Access-Control-Request-Headers")),
    ];
    let headers: Vec<_> =
        headers.iter().filter_map(|(name, value)| Some(json!({ "name": name, "value": (*value)? }))).collect();
    // Chrome refuses a status that it has no phrase for.
    json!({ "responseCode": status, "responsePhrase": "Mocked", "responseHeaders": headers, "body": BASE64_STANDARD.encode(body) })
}
