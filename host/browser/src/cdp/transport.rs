//! The two ways that messages travel: a pipe to a browser that we launched, or a WebSocket to any other.

use std::sync::Arc;

use chromiumoxide::Connection;
use chromiumoxide::error::CdpError;
use chromiumoxide::types::{self, CallId, EventMessage, Method, MethodCall, MethodId};
use futures::StreamExt;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

use super::parse;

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

/// An event as chromiumoxide hands it over. Its own type for this loses the session.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SocketEvent {
    method: String,
    session_id: Option<Arc<str>>,
    params: Value,
}

impl Method for SocketEvent {
    fn identifier(&self) -> MethodId {
        self.method.clone().into()
    }
}

impl EventMessage for SocketEvent {
    fn session_id(&self) -> Option<&str> {
        self.session_id.as_deref()
    }
}

pub(crate) enum Transport {
    Socket(Box<Connection<SocketEvent>>),
    /// Messages end with a zero byte. Chrome exits when the pipe closes, however this process ends.
    Pipe {
        incoming: FramedRead<Box<dyn AsyncRead + Send + Unpin>, AnyDelimiterCodec>,
        outgoing: mpsc::UnboundedSender<Vec<u8>>,
        sent: usize,
    },
}

impl Transport {
    #[cfg_attr(unix, expect(dead_code, reason = "only a browser without a pipe is reached this way"))]
    pub async fn socket(url: &str) -> Result<Self, CdpError> {
        Ok(Self::Socket(Box::new(Connection::connect(url).await?)))
    }

    pub fn pipe(
        reader: impl AsyncRead + Send + Unpin + 'static,
        mut writer: impl AsyncWrite + Send + Unpin + 'static,
    ) -> Self {
        let (outgoing, mut queue) = mpsc::unbounded_channel::<Vec<u8>>();
        tokio::spawn(async move {
            while let Some(bytes) = queue.recv().await
                && writer.write_all(&bytes).await.is_ok()
            {}
        });
        let codec = AnyDelimiterCodec::new(vec![0], Vec::new());
        Self::Pipe { incoming: FramedRead::with_capacity(Box::new(reader), codec, 64 << 10), outgoing, sent: 0 }
    }

    pub(super) fn send(&mut self, session: Option<&str>, method: &'static str, params: Value) -> Option<CallId> {
        let (method, session_id) = (method.into(), session.map(str::to_owned));
        match self {
            Self::Socket(connection) => connection.submit_command(method, session_id.map(Into::into), params).ok(),
            Self::Pipe { outgoing, sent, .. } => {
                *sent += 1;
                let id = CallId::new(*sent);
                let mut bytes = serde_json::to_vec(&MethodCall { id, method, session_id, params }).ok()?;
                bytes.push(0);
                outgoing.send(bytes).ok().map(|()| id)
            }
        }
    }

    /// The next message; none once the connection has ended. Nothing is lost if this is cancelled.
    pub(super) async fn receive(&mut self) -> Option<Message> {
        Some(match self {
            Self::Pipe { incoming, .. } => {
                parse(&String::from_utf8_lossy(&incoming.next().await?.ok()?)).unwrap_or_default()
            }
            Self::Socket(connection) => match connection.next().await? {
                Ok(types::Message::Response(types::Response { id, result, error })) => {
                    let result = result.and_then(|result| to_raw_value(&result).ok());
                    Message { id: Some(id), result, error, ..Message::default() }
                }
                Ok(types::Message::Event(SocketEvent { method, session_id, params })) => Message {
                    method: Some(method),
                    session_id,
                    params: to_raw_value(&params).ok(),
                    ..Message::default()
                },
                Err(CdpError::InvalidMessage(text, _)) => parse(&text).unwrap_or_default(),
                Err(_) => return None,
            },
        })
    }
}
