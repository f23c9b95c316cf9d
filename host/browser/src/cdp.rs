//! A client for the DevTools protocol.
//!
//! Commands are the types of [`protocol`]. Replies and events are read into small local types that name only the fields
//! needed, so a newer Chrome cannot break them.
//!
//! Invariant: listeners run on the connection's task, in the order of arrival. When a call returns, every event that
//! Chrome sent before its reply has been handled.

mod endpoint;
mod everyday;
mod json;
pub(crate) mod protocol;
mod transport;

use std::sync::Arc;
use std::time::Duration;

use chromiumoxide_types::CallId;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, timeout_at};

pub use self::endpoint::Endpoint;
pub(crate) use self::json::parse;
pub(crate) use self::protocol::Command;
use self::protocol::browser::GetVersionParams;
use self::protocol::runtime::RunIfWaitingForDebuggerParams;
pub(crate) use self::transport::Transport;
use crate::{Error, Result};

/// How long a step or a script may take.
pub(crate) const CALL_LIMIT: Duration = Duration::from_secs(10);

/// How often a browser across a network is asked whether it is there, and how long it has to answer.
const HEARTBEAT: Duration = Duration::from_secs(20);

/// How Chrome says that the document which a command was meant for is no more.
const DOCUMENT_GONE: [&str; 6] = [
    "context with specified id",
    "uniqueContextId not found",
    "context was destroyed",
    "navigated or closed",
    "Session with given id not found",
    "Not attached to an active page",
];

/// A reply whose content does not matter.
pub(crate) type Done = IgnoredAny;
type Listener = Arc<dyn Fn(&Session, &Event<'_>) + Send + Sync>;
type Answer = Result<Box<RawValue>, String>;

/// Something that Chrome reported by itself.
pub(crate) struct Event<'a> {
    pub method: &'a str,
    params: &'a RawValue,
}

impl Event<'_> {
    /// Its parameters; none if they do not have the shape of `T`.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        parse(self.params.get()).inspect_err(|error| tracing::debug!(self.method, %error, "unreadable event")).ok()
    }
}

struct Request {
    session: Option<Arc<str>>,
    method: &'static str,
    params: Value,
    answer: Option<oneshot::Sender<Answer>>,
}

/// The browser itself, or one of its targets: a tab, a cross-site frame or a worker.
#[derive(Clone)]
pub(crate) struct Session {
    id: Option<Arc<str>>,
    requests: mpsc::UnboundedSender<Request>,
    listeners: Arc<Mutex<FxHashMap<Option<Arc<str>>, Listener>>>,
    stop: tokio_util::sync::CancellationToken,
}

impl Session {
    /// The browser's session. The connection lasts until Chrome ends it or the returned guard is dropped.
    /// One that `may_go_silent` also ends when the browser stops answering.
    pub fn open(transport: Transport, may_go_silent: bool) -> (Self, tokio_util::sync::DropGuard) {
        let (requests, queue) = mpsc::unbounded_channel();
        let stop = tokio_util::sync::CancellationToken::new();
        let session = Self { id: None, requests, listeners: Arc::default(), stop: stop.clone() };
        let (browser, stopped) = (session.clone(), stop.clone());
        tokio::spawn(async move {
            tokio::select! {
                () = browser.exchange(transport, queue) => {}
                () = browser.silence(), if may_go_silent => {}
                () = stopped.cancelled() => {}
            }
            let listeners = std::mem::take(&mut *browser.listeners.lock());
            drop(listeners);
        });
        (session, stop.drop_guard())
    }

    /// The session with this id on the same connection.
    pub fn child(&self, id: &str) -> Self {
        Self { id: Some(id.into()), ..self.clone() }
    }

    /// Whether both are the same session.
    pub fn is(&self, other: &Self) -> bool {
        self.id == other.id
    }

    /// Hands this session's events to `listener`, which must not block.
    pub fn listen(&self, listener: impl Fn(&Self, &Event<'_>) + Send + Sync + 'static) {
        self.listeners.lock().insert(self.id.clone(), Arc::new(listener));
    }

    /// Drops the listener of a session that has ended.
    pub fn forget(&self) {
        let listener = self.listeners.lock().remove(&self.id);
        drop(listener);
    }

    /// Whether the connection has ended.
    pub fn is_closed(&self) -> bool {
        self.requests.is_closed()
    }

    /// Ends the connection, to a browser that has stopped answering.
    pub async fn hang_up(&self) {
        self.stop.cancel();
        self.closed().await;
    }

    /// Resolves when the connection ends.
    pub async fn closed(&self) {
        self.requests.closed().await;
    }

    /// Sends a command whose outcome does not matter.
    pub fn post(&self, command: &dyn Command) {
        self.send(command, None);
    }

    /// Lets a new target run.
    pub fn resume(&self) {
        self.post(&RunIfWaitingForDebuggerParams {});
    }

    /// Sends a command at once, so that several can be under way, and waits up to [`CALL_LIMIT`] for its reply.
    pub fn call<R: DeserializeOwned>(&self, command: &dyn Command) -> impl Future<Output = Result<R>> + use<R> {
        self.call_within(CALL_LIMIT, command)
    }

    /// Like [`Self::call`], with another limit.
    pub fn call_within<R: DeserializeOwned>(
        &self,
        limit: Duration,
        command: &dyn Command,
    ) -> impl Future<Output = Result<R>> + use<R> {
        let (answer, answered) = oneshot::channel();
        self.send(command, Some(answer));
        let (method, deadline) = (command.method(), Instant::now() + limit);
        async move {
            let answer = timeout_at(deadline, answered).await.map_err(|_| Error::Timeout(method))?;
            match answer.map_err(|_| Error::Disconnected)? {
                Ok(result) => {
                    parse(result.get()).map_err(|error| Error::Protocol { method, message: error.to_string() })
                }
                Err(message) if DOCUMENT_GONE.iter().any(|sign| message.contains(sign)) => Err(Error::DocumentGone),
                Err(message) => Err(Error::Protocol { method, message }),
            }
        }
    }

    fn send(&self, command: &dyn Command, answer: Option<oneshot::Sender<Answer>>) {
        let (method, params) = (command.method(), command.params());
        let _ = self.requests.send(Request { session: self.id.clone(), method, params, answer });
    }

    /// Resolves when the browser no longer answers. The asking also keeps proxies from closing an idle connection.
    async fn silence(&self) {
        loop {
            tokio::time::sleep(HEARTBEAT).await;
            if let Err(Error::Timeout(_)) = self.call_within::<Done>(HEARTBEAT, &GetVersionParams {}).await {
                return;
            }
        }
    }

    async fn exchange(&self, mut transport: Transport, mut queue: mpsc::UnboundedReceiver<Request>) {
        let mut waiting: FxHashMap<CallId, oneshot::Sender<Answer>> = FxHashMap::default();
        loop {
            tokio::select! {
                biased;
                Some(Request { session, method, params, answer }) = queue.recv() => {
                    tracing::trace!(method, "sent");
                    let Some(id) = transport.send(session.as_deref(), method, params) else { continue };
                    // A target that goes away leaves its calls unanswered.
                    waiting.retain(|_, answer| !answer.is_closed());
                    waiting.extend(answer.map(|answer| (id, answer)));
                }
                message = transport.receive() => {
                    let Some(message) = message else { return };
                    if let Some(answer) = message.id.and_then(|id| waiting.remove(&id)) {
                        let refusal = || message.error.map(|error| error.message).unwrap_or_default();
                        let _ = answer.send(message.result.ok_or_else(refusal));
                    } else if let (Some(method), Some(params)) = (&message.method, &message.params) {
                        self.dispatch(message.session_id, &Event { method, params });
                    }
                }
            }
        }
    }

    fn dispatch(&self, id: Option<Arc<str>>, event: &Event<'_>) {
        tracing::trace!(event.method, "received");
        let listener = self.listeners.lock().get(&id).cloned();
        if let Some(listener) = listener {
            listener(&Self { id, ..self.clone() }, event);
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    #[tokio::test]
    async fn an_unreadable_reply_fails_its_call_and_no_other() {
        let (ours, mut chrome) = tokio::io::duplex(4096);
        let (reader, writer) = tokio::io::split(ours);
        let (session, _connection) = Session::open(Transport::pipe(reader, writer), false);
        let (broken, whole) = (session.call::<Done>(&GetVersionParams {}), session.call::<u8>(&protocol::ping()));
        chrome.read_u8().await.unwrap();
        chrome.write_all(b"nonsense\0{\"id\":1,\"result\":{\"a\":NaN}}\0{\"id\":2,\"result\":7}\0").await.unwrap();
        let error = broken.await.unwrap_err().to_string();
        assert_eq!(
            error,
            "the browser refused Browser.getVersion: its reply is unreadable (expected value at line 1 column 23)"
        );
        assert_eq!(whole.await.unwrap(), 7);
    }
}
