//! Proves that a browser obeys its proxy flags, on which the list of origins rests too. A policy outranks flags, and
//! Chrome says nothing when one does.
//!
//! The flags map two made-up names to listeners on loopback, and make one of the names an exception to the proxy. A
//! browser that goes direct reaches both listeners, and one that uses some other proxy reaches neither.

use std::io;
use std::net::Ipv4Addr;
use std::time::Duration;

use tokio::io::AsyncWriteExt;
use tokio::net::TcpListener;

use crate::browser::START_LIMIT;
use crate::cdp::Done;
use crate::cdp::protocol::page::NavigateParams;
use crate::scratch::Scratch;
use crate::{Error, Options, Result};

/// How long a proxy is given to turn the guarded name down. A direct connection would be made far sooner.
const PROXY_LIMIT: Duration = Duration::from_secs(3);
const HOST_PREFIX: &str = "kashsearch-check-";
const EMPTY_ANSWER: &[u8] = b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n";

pub(crate) struct Probe {
    /// The setting that is at stake.
    flag: &'static str,
    exempt: Target,
    guarded: Target,
}

struct Target {
    /// Random, since the exception outlasts the listener and no page may use it.
    host: String,
    port: u16,
    listener: TcpListener,
}

impl Probe {
    /// None unless `options` launch a browser with a proxy or a list of origins.
    pub async fn for_launch(options: &Options) -> io::Result<Option<Self>> {
        let flag = match options {
            Options { endpoint: Some(_), .. } => return Ok(None),
            Options { origins, .. } if !origins.is_empty() => "--allow-origin",
            Options { proxy: Some(_), .. } => "--proxy",
            _ => return Ok(None),
        };
        Ok(Some(Self { flag, exempt: Target::bind().await?, guarded: Target::bind().await? }))
    }

    /// Whether `url` is one that a probe asks for.
    pub fn is_own(url: &str) -> bool {
        url.strip_prefix("http://").is_some_and(|rest| rest.starts_with(HOST_PREFIX) && rest.ends_with(".invalid/"))
    }

    pub fn exempt_host(&self) -> &str {
        &self.exempt.host
    }

    pub fn resolver_rules(&self) -> String {
        [&self.exempt, &self.guarded].map(|Target { host, port, .. }| format!("MAP {host} 127.0.0.1:{port}")).join(", ")
    }

    /// Fails unless the browser of `scratch` reaches the exempt listener, and that one alone.
    pub async fn run(&self, scratch: &Scratch<'_>) -> Result<()> {
        let holds = self.exempt.is_reached(scratch, START_LIMIT).await?
            && !self.guarded.is_reached(scratch, PROXY_LIMIT).await?;
        if holds { Ok(()) } else { Err(Error::GuardOverridden(self.flag)) }
    }
}

impl Target {
    async fn bind() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let host = format!("{HOST_PREFIX}{:016x}.invalid", getrandom::u64().map_err(io::Error::other)?);
        Ok(Self { host, port: listener.local_addr()?.port(), listener })
    }

    async fn is_reached(&self, scratch: &Scratch<'_>, limit: Duration) -> Result<bool> {
        let mut connections = Vec::new();
        let serve = async {
            while let Ok((mut connection, _)) = self.listener.accept().await {
                let _ = connection.write_all(EMPTY_ANSWER).await;
                connections.push(connection);
            }
        };
        let navigate = NavigateParams::new(format!("http://{}/", self.host));
        tokio::select! {
            biased;
            () = serve => {}
            ended = scratch.session.call_within::<Done>(limit, &navigate) => match ended {
                Ok(_) | Err(Error::Timeout(_)) => {}
                Err(error) => return Err(error),
            },
        }
        Ok(!connections.is_empty())
    }
}
