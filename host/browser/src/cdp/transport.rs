//! The two ways that messages travel: a pipe to a browser that we launched, or a WebSocket to any other.

use std::sync::Arc;

use async_tungstenite::tungstenite::protocol::WebSocketConfig;
use async_tungstenite::tungstenite::{self, Bytes, ClientRequestBuilder};
use chromiumoxide_types::{self as types, CallId, MethodCall};
use futures::channel::mpsc;
use futures::future::ready;
use futures::stream::BoxStream;
use futures::{Sink, SinkExt, Stream, StreamExt};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::codec::{AnyDelimiterCodec, FramedRead, FramedWrite};

use super::parse;

/// JSON-RPC's code for a message that cannot be parsed.
const PARSE_ERROR: i64 = -32700;

/// A reply or an event.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Message {
    pub id: Option<CallId>,
    pub result: Option<Box<RawValue>>,
    pub error: Option<types::Error>,
    pub session_id: Option<Arc<str>>,
    pub method: Option<String>,
    pub params: Option<Box<RawValue>>,
}

impl Message {
    /// Stands in for a message that is not understood: an error for the call that it answers, if it answers one.
    fn unreadable(json: &str, error: &serde_json::Error) -> Self {
        // The message may hold a page's secrets, so only its length is logged.
        tracing::warn!(%error, length = json.len(), "unreadable message from the browser");
        // Chrome begins every reply with its id.
        let id = json.strip_prefix(r#"{"id":"#).and_then(|rest| rest.split(',').next()?.trim().parse().ok());
        let error = types::Error { code: PARSE_ERROR, message: format!("its reply is unreadable ({error})") };
        Self { id: id.map(CallId::new), error: Some(error), ..Self::default() }
    }
}

pub(crate) struct Transport {
    incoming: BoxStream<'static, Bytes>,
    outgoing: mpsc::UnboundedSender<String>,
    sent: usize,
}

impl Transport {
    pub async fn socket(request: ClientRequestBuilder) -> Result<Self, tungstenite::Error> {
        let unlimited = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        let (socket, _) = async_tungstenite::tokio::connect_async_with_config(request, Some(unlimited)).await?;
        let (writer, reader) = StreamExt::split(socket);
        let texts = until_error(reader).filter(|message| ready(message.is_text())).map(tungstenite::Message::into_data);
        Ok(Self::new(texts, writer.with(|text: String| ready(Ok::<_, tungstenite::Error>(text.into())))))
    }

    /// Messages end with a zero byte. Chrome exits when the pipe closes, however this process ends.
    pub fn pipe(reader: impl AsyncRead + Send + 'static, writer: impl AsyncWrite + Send + 'static) -> Self {
        let codec = || AnyDelimiterCodec::new(vec![0], vec![0]);
        Self::new(until_error(FramedRead::with_capacity(reader, codec(), 64 << 10)), FramedWrite::new(writer, codec()))
    }

    /// Writing has a task of its own, so that a large message never keeps replies from being read.
    fn new(
        incoming: impl Stream<Item = Bytes> + Send + 'static,
        writer: impl Sink<String, Error: Send> + Send + 'static,
    ) -> Self {
        let (outgoing, queue) = mpsc::unbounded();
        tokio::spawn(queue.map(Ok).forward(writer));
        Self { incoming: incoming.boxed(), outgoing, sent: 0 }
    }

    pub(super) fn send(&mut self, session: Option<&str>, method: &'static str, params: Value) -> Option<CallId> {
        self.sent += 1;
        let id = CallId::new(self.sent);
        let call = MethodCall { id, method: method.into(), session_id: session.map(str::to_owned), params };
        self.outgoing.unbounded_send(serde_json::to_string(&call).ok()?).ok().map(|()| id)
    }

    /// The next message; none once the connection has ended. Nothing is lost if this is cancelled.
    pub(super) async fn receive(&mut self) -> Option<Message> {
        let bytes = self.incoming.next().await?;
        let json = String::from_utf8_lossy(&bytes);
        Some(parse(&json).unwrap_or_else(|error| Message::unreadable(&json, &error)))
    }
}

fn until_error<T: Send, E>(stream: impl Stream<Item = Result<T, E>>) -> impl Stream<Item = T> {
    stream.scan((), |(), item| ready(item.ok()))
}
