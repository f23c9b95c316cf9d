//! What Chrome reports of a request, read once for both settling and the record of requests.

use serde::Deserialize;
use url::Url;

use crate::cdp::Event;

pub(super) enum NetworkEvent {
    Sent(Sent),
    Answered(Answered),
    /// The network has an answer, whichever process it goes to.
    HeadersCame(Headers),
    Ended(Ended),
    /// A message left through the WebSocket of this id.
    SocketSent(String),
    SocketAnswered(String),
}

impl NetworkEvent {
    pub fn read(event: &Event<'_>) -> Option<Self> {
        Some(match event.method {
            "Network.requestWillBeSent" => Self::Sent(event.read()?),
            "Network.responseReceived" => Self::Answered(event.read()?),
            "Network.responseReceivedExtraInfo" => Self::HeadersCame(event.read()?),
            "Network.loadingFinished" | "Network.loadingFailed" => Self::Ended(event.read()?),
            "Network.webSocketFrameSent" => Self::SocketSent(event.read::<Socket>()?.request_id),
            "Network.webSocketFrameReceived" => Self::SocketAnswered(event.read::<Socket>()?.request_id),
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

    /// Whether it fetches the script that starts a worker, which no document loads.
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
pub(super) struct Asked {
    pub method: String,
    url: String,
    pub post_data: Option<String>,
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
    pub mime_type: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Headers {
    pub request_id: String,
    pub status_code: u16,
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
