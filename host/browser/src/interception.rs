//! Decides on a request that a tab, a frame or a worker is holding back.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use kashsearch_report::notice::Notice;
use kashsearch_report::traffic::Treatment;
use serde::Deserialize;
use url::Url;

use crate::cdp::protocol::fetch;
use crate::cdp::protocol::fetch::{
    AuthChallengeResponse, ContinueRequestParams, ContinueWithAuthParams, EventRequestPaused, FailRequestParams,
    FulfillRequestParams, HeaderEntry, RequestId, RequestPattern,
};
use crate::cdp::protocol::network::ErrorReason;
use crate::cdp::{Done, Event, Session};
use crate::journal::Journal;
use crate::tab::Asked;
use crate::{Options, WrongSite};

/// How long a new rule waits to be in force in a tab or a worker. One that is busy takes it when it is free.
pub(crate) const RULE_LIMIT: Duration = Duration::from_secs(2);
/// A pattern that matches no request.
pub(crate) const NO_ADDRESS: &str = "none:";
/// The status text of a mock's answer, by which it is told from a server's.
pub(crate) const MOCK_PHRASE: &str = "Mocked";

/// A request that waits for a decision.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Paused {
    request_id: RequestId,
    request: Asked,
    resource_type: String,
    redirected_request_id: Option<String>,
    /// The frame that made it or, for a shared or service worker, that worker's target.
    #[serde(default)]
    pub frame_id: String,
}

impl Paused {
    /// None if `event` is about something else.
    pub fn of(event: &Event<'_>) -> Option<Self> {
        if event.method == EventRequestPaused::IDENTIFIER { event.read() } else { None }
    }

    pub fn url(&self) -> &str {
        &self.request.url
    }

    pub fn method(&self) -> &str {
        &self.request.method
    }

    pub fn is_document(&self) -> bool {
        self.resource_type == "Document"
    }

    pub fn is_redirect(&self) -> bool {
        self.redirected_request_id.is_some()
    }

    /// Blocks it, answers it or sends it on, as the file guard and the rules of `journal` say.
    pub fn decide(&self, session: &Session, journal: &Journal, options: &Options) {
        if options.files.as_ref().is_some_and(|files| !files.admits(self.url())) {
            return self.block(session);
        }
        let is_preflight = self.request.headers.get("Access-Control-Request-Method").is_some();
        match journal.traffic.lock().rules.treatment_of(self.url()) {
            Some(Treatment::Block | Treatment::Mock { .. }) if is_preflight => {
                session.post(&self.mock(204, "", false));
            }
            Some(Treatment::Block) => self.block(session),
            Some(Treatment::Mock { body, .. })
                if options.denies_mocked_code && self.resource_type == "Script" && !body.is_empty() =>
            {
                journal
                    .note(Notice::Note("a mock was withheld: under --deny-inject, none answers for a script".into()));
                self.block(session);
            }
            Some(Treatment::Mock { status, body }) => match self.admit_secrets(body, journal, options) {
                Ok(()) => session.post(&self.mock(*status, body, !options.denies_mocked_code)),
                Err(refusal) => {
                    journal.note(Notice::Note(format!("a mock was withheld: {refusal}")));
                    self.block(session);
                }
            },
            _ => self.resume(session),
        }
    }

    /// Any page can ask for a mock's address, so the secrets in its `body` go only to a reader that may have them.
    fn admit_secrets(&self, body: &str, journal: &Journal, options: &Options) -> Result<(), WrongSite> {
        let reader = match &*self.resource_type {
            "Document" => Some(self.url()),
            _ => self.request.headers.get("Origin").or(self.request.headers.get("Referer")),
        };
        let reader = reader.and_then(|reader| Url::parse(reader).ok());
        journal.secrets.names_in(body).iter().try_for_each(|name| options.secret_sites.admit(name, reader.as_ref()))
    }

    pub fn resume(&self, session: &Session) {
        session.post(&ContinueRequestParams::new(self.request_id.clone()));
    }

    pub fn block(&self, session: &Session) {
        session.post(&FailRequestParams::new(self.request_id.clone(), ErrorReason::BlockedByClient));
    }

    /// Unlike a block, this brings up no error page.
    pub fn abort(&self, session: &Session) {
        session.post(&FailRequestParams::new(self.request_id.clone(), ErrorReason::Aborted));
    }

    pub fn fulfill(&self, session: &Session, headers: &[(&str, &str)], body: &str) {
        session.post(&response(&self.request_id, 200, headers, body));
    }

    /// Declines the demand for a password that it met.
    pub fn refuse_login(&self, session: &Session) {
        session.post(&answer_challenge(&self.request_id, None));
    }

    /// A response that the page may read, whatever its origin. Unless it `may_run`, the browser runs no code in it.
    fn mock(&self, status: u16, body: &str, may_run: bool) -> FulfillRequestParams {
        let request = &self.request;
        let path = request.url.split('?').next().unwrap_or_default();
        let media_type = match path.rsplit('.').next() {
            Some("js" | "mjs") if may_run || body.is_empty() => "text/javascript",
            Some("css") => "text/css",
            Some("svg") => "image/svg+xml",
            _ if serde_json::from_str::<Done>(body).is_ok() => "application/json",
            _ if body.trim_start().starts_with('<') => "text/html",
            _ => "text/plain",
        };
        let content_type = format!("{media_type}; charset=utf-8");
        let length = body.len().to_string();
        let headers = [
            ("Content-Type", Some(&*content_type)),
            ("Content-Length", Some(&*length)),
            ("Content-Security-Policy", (!may_run).then_some("script-src 'none'")),
            ("X-Content-Type-Options", (!may_run).then_some("nosniff")),
            ("Access-Control-Allow-Origin", request.headers.get("Origin")),
            ("Access-Control-Allow-Credentials", Some("true")),
            ("Access-Control-Allow-Methods", request.headers.get("Access-Control-Request-Method")),
            ("Access-Control-Allow-Headers", request.headers.get("Access-Control-Request-Headers")),
        ];
        let headers: Vec<_> = headers.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        // Chrome refuses a status that it has no phrase for.
        FulfillRequestParams {
            response_phrase: Some(MOCK_PHRASE.into()),
            ..response(&self.request_id, status, &headers, body)
        }
    }
}

/// Holds back the requests whose address fits `pattern`, and no others.
pub(crate) fn hold_matching(pattern: &str) -> fetch::EnableParams {
    fetch::EnableParams::builder().pattern(RequestPattern::builder().url_pattern(pattern).build()).build()
}

/// Answers a request that is held back, in place of its server.
pub(crate) fn response(request: &RequestId, status: u16, headers: &[(&str, &str)], body: &str) -> FulfillRequestParams {
    FulfillRequestParams {
        response_headers: Some(headers.iter().map(|&(name, value)| HeaderEntry::new(name, value)).collect()),
        body: Some(BASE64_STANDARD.encode(body).into()),
        ..FulfillRequestParams::new(request.clone(), status)
    }
}

/// Answers a demand for a password with a name and a password, or declines it.
pub(crate) fn answer_challenge(request: &RequestId, login: Option<(&str, &str)>) -> ContinueWithAuthParams {
    use fetch::AuthChallengeResponseResponse::{CancelAuth, ProvideCredentials};
    let (username, password) = login.map(|(name, password)| (name.into(), password.into())).unzip();
    let response = if login.is_some() { ProvideCredentials } else { CancelAuth };
    ContinueWithAuthParams::new(request.clone(), AuthChallengeResponse { response, username, password })
}
