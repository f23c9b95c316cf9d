//! The clients that the server has: an engine for each, how many there may be, and when one has left.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{SessionId, SessionManager};

use crate::{Engine, Error, Result};

/// How often in each idle limit the sessions are looked over.
const ROUNDS_PER_LIMIT: u32 = 20;

/// What tells one client from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum ClientId {
    Session(SessionId),
    /// The last part of the path, where the protocol has no sessions.
    Name(String),
}

struct Presence {
    last_call: Instant,
    calls: usize,
    /// How many streams it holds open for the server's messages; none if it never opened one.
    streams: Option<usize>,
}

pub(super) struct Client {
    engine: Engine,
    presence: Mutex<Presence>,
}

impl Client {
    fn idle_for(&self) -> Duration {
        let presence = self.presence.lock();
        if presence.calls > 0 { Duration::ZERO } else { presence.last_call.elapsed() }
    }

    /// Most clients exit without ending their session. All that shows of it is that their stream closes.
    fn has_hung_up(&self) -> bool {
        let presence = self.presence.lock();
        presence.calls == 0 && presence.streams == Some(0)
    }
}

/// A call under way. Its client is not idle while this lasts.
pub(in crate::mcp) struct Call(Arc<Client>);

impl Call {
    pub fn engine(&self) -> &Engine {
        &self.0.engine
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        let mut presence = self.0.presence.lock();
        presence.calls -= 1;
        presence.last_call = Instant::now();
    }
}

/// An open stream to a client.
pub(super) struct Stream(Arc<Client>);

impl Stream {
    pub fn to(client: Arc<Client>) -> Self {
        *client.presence.lock().streams.get_or_insert(0) += 1;
        Self(client)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        *self.0.presence.lock().streams.get_or_insert(1) -= 1;
    }
}

/// Who made a request.
#[derive(Clone)]
pub(in crate::mcp) struct Caller {
    pub(super) clients: Arc<Clients>,
    pub(super) id: Option<ClientId>,
}

impl Caller {
    /// A client that has a name and no session is taken in with its first call.
    pub async fn begin_call(&self) -> Result<Call> {
        let client = match &self.id {
            Some(id @ ClientId::Name(_)) => self.clients.admit(id).await?,
            session => session.as_ref().and_then(|id| self.clients.get(id)).ok_or(Error::UnknownClient)?,
        };
        let mut presence = client.presence.lock();
        presence.calls += 1;
        // One that calls has not left, whatever became of its stream.
        presence.streams.take_if(|open| *open == 0);
        drop(presence);
        Ok(Call(client))
    }
}

pub(super) struct Clients {
    family: Engine,
    limit: usize,
    idle_limit: Duration,
    pub sessions: Arc<LocalSessionManager>,
    present: Mutex<HashMap<ClientId, Arc<Client>>>,
}

impl Clients {
    pub fn new(family: Engine, limit: usize, idle_limit: Duration) -> Self {
        let mut sessions = LocalSessionManager::default();
        // Its own timer would end the session of an agent that thinks, and never that of one that only holds a stream.
        sessions.session_config.keep_alive = None;
        Self { family, limit, idle_limit, sessions: Arc::new(sessions), present: Mutex::default() }
    }

    pub fn get(&self, id: &ClientId) -> Option<Arc<Client>> {
        self.present.lock().get(id).cloned()
    }

    /// The client with this id, which is taken in if it is new. When the server is full, one that has hung up makes room.
    pub async fn admit(&self, id: &ClientId) -> Result<Arc<Client>> {
        if let Some(client) = self.get(id) {
            return Ok(client);
        }
        let presence = Mutex::new(Presence { last_call: Instant::now(), calls: 0, streams: None });
        let newcomer = Arc::new(Client { engine: self.family.isolated().await, presence });
        let (client, displaced) = {
            let mut present = self.present.lock();
            let mut displaced = None;
            if present.len() >= self.limit && !present.contains_key(id) {
                let gone = present.iter().filter(|(_, client)| client.has_hung_up());
                let (gone, _) =
                    gone.max_by_key(|(_, client)| client.idle_for()).ok_or(Error::ServerFull(self.limit))?;
                let gone = gone.clone();
                displaced = present.remove_entry(&gone);
            }
            (Arc::clone(present.entry(id.clone()).or_insert(newcomer)), displaced)
        };
        if let Some((id, _)) = displaced {
            self.end_session(&id).await;
        }
        Ok(client)
    }

    /// Ends a client's session. Its tabs and cookies go with its engine.
    pub async fn end(&self, id: &ClientId) {
        let client = self.present.lock().remove(id);
        drop(client);
        self.end_session(id).await;
    }

    pub async fn end_idle_sessions(&self) -> Infallible {
        loop {
            tokio::time::sleep(self.idle_limit / ROUNDS_PER_LIMIT).await;
            let idle: Vec<_> =
                self.present.lock().extract_if(|_, client| client.idle_for() >= self.idle_limit).collect();
            for (id, _) in idle {
                self.end_session(&id).await;
            }
        }
    }

    async fn end_session(&self, id: &ClientId) {
        if let ClientId::Session(session) = id
            && let Err(error) = self.sessions.close_session(session).await
        {
            tracing::debug!(%error, "a session did not end cleanly");
        }
    }
}
