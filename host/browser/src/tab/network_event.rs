//! What Chrome reports of a request, read once for both settling and the record of requests.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use url::Url;

use crate::cdp::Event;
use crate::cdp::protocol::network::{
    EventLoadingFailed, EventLoadingFinished, EventRequestWillBeSent, EventResponseReceived,
    EventWebSocketFrameReceived, EventWebSocketFrameSent,
};
use crate::settle::Body;

/// Media types whose body is not meant to end.
const STREAMS: [&str; 2] = ["text/event-stream", "multipart/x-mixed-replace"];

pub(super) enum NetworkEvent {
    Sent(Box<Sent>),
    Answered(Answered),
    Ended(Ended),
    /// A message left through the WebSocket of this id.
    SocketSent(String),
    SocketAnswered(String),
}

impl NetworkEvent {
    /// The id of the request that it is about; none for a WebSocket's message.
    pub fn request_id(&self) -> Option<&str> {
        match self {
            Self::Sent(sent) => Some(&sent.request_id),
            Self::Answered(Answered { request_id, .. }) | Self::Ended(Ended { request_id, .. }) => Some(request_id),
            Self::SocketSent(_) | Self::SocketAnswered(_) => None,
        }
    }

    pub fn read(event: &Event<'_>) -> Option<Self> {
        Some(match event.method {
            EventRequestWillBeSent::IDENTIFIER => Self::Sent(event.read()?),
            EventResponseReceived::IDENTIFIER => Self::Answered(event.read()?),
            EventLoadingFinished::IDENTIFIER | EventLoadingFailed::IDENTIFIER => Self::Ended(event.read()?),
            EventWebSocketFrameSent::IDENTIFIER => Self::SocketSent(event.read::<Socket>()?.request_id),
            EventWebSocketFrameReceived::IDENTIFIER => Self::SocketAnswered(event.read::<Socket>()?.request_id),
            _ => return None,
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Sent {
    pub request_id: String,
    pub request: Asked,
    #[serde(rename = "documentURL")]
    document_url: String,
    #[serde(default)]
    pub frame_id: String,
    loader_id: String,
    #[serde(default, rename = "type")]
    pub kind: String,
    pub initiator: Initiator,
    pub redirect_response: Option<Response>,
}

impl Sent {
    /// Where it goes, without any credentials; none if it is the browser's own, or carries its content with it.
    pub fn url(&self) -> Option<Url> {
        let address = Some(&self.request.url).filter(|address| !address.starts_with("data:"))?;
        let mut url = Url::parse(address).ok().filter(|url| url.path() != "/favicon.ico")?;
        let _ = (url.set_username(""), url.set_password(None));
        Some(url)
    }

    /// Whether it fetches the script of a worker, which no document loads.
    pub fn is_for_worker(&self) -> bool {
        self.kind == "Script" && self.loader_id.is_empty()
    }

    /// Whether `url` has the origin of the document that asked.
    pub fn is_at_home(&self, url: &Url) -> bool {
        Url::parse(&self.document_url).is_ok_and(|document| document.origin() == url.origin())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Asked {
    pub method: String,
    pub url: String,
    pub headers: Headers,
    #[serde(default)]
    pub has_post_data: bool,
    #[serde(default)]
    pub post_data_entries: Vec<PostData>,
}

/// A part of a request's body.
#[derive(Deserialize)]
pub(crate) struct PostData {
    /// In base64; none for a file or a blob.
    pub bytes: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Headers(FxHashMap<String, String>);

impl Headers {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }
}

/// The code that made a request.
#[derive(Deserialize, Hash)]
pub(super) struct Initiator {
    stack: Option<Stack>,
}

#[derive(Deserialize, Hash)]
#[serde(rename_all = "camelCase")]
struct Stack {
    call_frames: Vec<CallFrame>,
}

#[derive(Deserialize, Hash)]
#[serde(rename_all = "camelCase")]
struct CallFrame {
    line_number: i64,
    column_number: i64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Answered {
    pub request_id: String,
    pub response: Response,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Response {
    pub status: u16,
    #[serde(default)]
    pub status_text: String,
    pub mime_type: String,
    #[serde(default)]
    pub charset: String,
    headers: Headers,
    service_worker_response_source: Option<String>,
}

impl Response {
    /// What its headers say of its body; none if it has none.
    pub fn body(&self) -> Option<Body> {
        match self.headers.get("content-length") {
            _ if matches!(self.status, 204 | 205 | 304) => None,
            Some("0") => None,
            Some(_) => Some(Body::Finite),
            None if STREAMS.contains(&&*self.mime_type) => Some(Body::Stream),
            None => Some(Body::Unsized),
        }
    }

    pub fn is_text(&self) -> bool {
        self.mime_type.starts_with("text/") || self.mime_type.ends_with("xml") || self.mime_type.ends_with("json")
    }

    /// Whether a service worker fetched it from the network on the page's behalf.
    pub fn is_relayed(&self) -> bool {
        matches!(self.service_worker_response_source.as_deref(), Some("network" | "http-cache"))
    }

    /// Whether no cache may keep it. Chrome reads such a body for `fetch` only when the page does.
    pub fn is_uncacheable(&self) -> bool {
        self.headers.get("cache-control").is_some_and(|directives| directives.to_ascii_lowercase().contains("no-store"))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Ended {
    pub request_id: String,
    pub error_text: Option<String>,
    pub blocked_reason: Option<String>,
    #[serde(default)]
    pub canceled: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Socket {
    request_id: String,
}
