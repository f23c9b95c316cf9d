//! MCP over streamable HTTP, for many clients at once. Each has an engine of its own, in one shared browser.

mod address;
mod clients;
mod gate;
mod routes;

use std::io;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

pub use self::address::HttpAddress;
pub(super) use self::clients::Caller;
use self::clients::Clients;
use self::gate::Gate;
use crate::config::{ContextKind, variables};
use crate::{Engine, Error, Result};

const DEFAULT_MAX_SESSIONS: usize = 50;
const DEFAULT_IDLE_SECONDS: u64 = 30 * 60;
const TOKEN_VARIABLE: &str = "KASHSEARCH_HTTP_TOKEN";

/// How MCP is served over HTTP.
#[derive(Clone, Default, clap::Args)]
#[non_exhaustive]
pub struct HttpOptions {
    /// Serve streamable HTTP at /mcp, in place of stdio, behind KASHSEARCH_HTTP_TOKEN. HOST is loopback by default.
    #[arg(id = "http", long, value_name = "[HOST:]PORT")]
    pub address: Option<HttpAddress>,
    /// The most clients at once [default: 50].
    #[arg(long, value_name = "N", requires = "http")]
    pub max_sessions: Option<NonZeroUsize>,
    /// End the session of a client that makes no call for this long [default: 1800].
    #[arg(long, value_name = "SECONDS", requires = "http", value_parser = clap::value_parser!(u64).range(1..))]
    pub session_timeout: Option<u64>,
    /// A name under which clients reach the server, beside localhost and its IP addresses. Repeatable.
    #[arg(long = "allow-host", value_name = "NAME", requires = "http")]
    pub allow_hosts: Vec<String>,
    /// The bearer token that clients must send; by default `KASHSEARCH_HTTP_TOKEN`, or else a new one.
    #[arg(skip)]
    pub token: Option<String>,
}

/// A server that has its port.
pub struct HttpServer {
    engine: Engine,
    listener: TcpListener,
    url: String,
    made_token: Option<String>,
    gate: Gate,
    clients: Arc<Clients>,
}

impl HttpServer {
    /// Checks the settings and takes the port. Each client will get an [`Engine::isolated`] of `engine`.
    pub async fn bind(engine: Engine, options: HttpOptions) -> Result<Self> {
        engine.check_for(ContextKind::Isolated).await?;
        let address = options.address.unwrap_or_default();
        let refusal = |error: io::Error| Error::Setting { flag: "--http", reason: format!("{address}: {error}") };
        let listener = TcpListener::bind((address.host(), address.port())).await.map_err(refusal)?;
        let url = format!("http://{}/mcp", listener.local_addr().map_err(refusal)?);

        let given = options.token.or_else(|| std::env::var(TOKEN_VARIABLE).ok());
        let given = given.map(|token| token.trim().to_owned()).filter(|token| !token.is_empty());
        let made_token = given.is_none().then(gate::new_token).transpose().map_err(refusal)?;
        let token = given.or_else(|| made_token.clone()).unwrap_or_default();
        if variables::is_unexpanded(&token) {
            let reason = format!("it arrived as the text {token}, which anyone could guess; set that variable");
            return Err(Error::Setting { flag: TOKEN_VARIABLE, reason });
        }
        if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            let reason = "a header can carry only ASCII letters, digits and punctuation".into();
            return Err(Error::Setting { flag: TOKEN_VARIABLE, reason });
        }
        let gate = Gate::new(token, options.allow_hosts.iter().map(String::as_str).chain([address.host()]));

        let max_sessions = options.max_sessions.map_or(DEFAULT_MAX_SESSIONS, NonZeroUsize::get);
        let idle_limit = Duration::from_secs(options.session_timeout.unwrap_or(DEFAULT_IDLE_SECONDS));
        let clients = Arc::new(Clients::new(engine.clone(), max_sessions, idle_limit));
        Ok(Self { engine, listener, url, made_token, gate, clients })
    }

    /// Where clients connect.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The token that was made because none was given. No client can connect without learning it.
    pub fn made_token(&self) -> Option<&str> {
        self.made_token.as_deref()
    }

    /// Serves until it is dropped, which ends every session.
    pub async fn serve(self) -> io::Result<()> {
        let stop = CancellationToken::new();
        let _stop_on_drop = stop.clone().drop_guard();
        let routes = routes::all(self.engine, Arc::clone(&self.clients), self.gate, stop.clone());
        // A reply follows its headers in a write of its own, which must not wait for an acknowledgement.
        let listener = self.listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        tokio::select! {
            served = axum::serve(listener, routes).with_graceful_shutdown(stop.cancelled_owned()) => served,
            never = self.clients.end_idle_sessions() => match never {},
        }
    }
}
