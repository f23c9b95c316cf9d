//! The address of a browser that is already running, and how it is reached.
//!
//! Invariant: only its scheme, host and port are ever shown. Grids put their keys in all the other parts.

use std::str::FromStr;
use std::{fmt, io};

use async_tungstenite::tungstenite::ClientRequestBuilder;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reqwest::StatusCode;
use serde::Deserialize;
use tracing::instrument::WithSubscriber;
use tracing::subscriber::NoSubscriber;
use url::{Host, Position, Url};

use super::Transport;
use crate::browser::START_LIMIT;
use crate::credentials::{Credentials, parse_address};
use crate::{Error, Result};

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The debugging address of a browser or of a grid.
#[derive(Clone)]
pub struct Endpoint {
    url: Url,
    credentials: Option<Credentials>,
}

impl FromStr for Endpoint {
    type Err = String;

    /// A bare port is one on this machine.
    fn from_str(text: &str) -> Result<Self, String> {
        let local = text.trim().parse::<u16>().map(|port| format!("127.0.0.1:{port}"));
        let mut url = parse_address(local.as_deref().unwrap_or(text))?;
        if !matches!(url.scheme(), "http" | "ws" | "wss") {
            return Err("its scheme must be http, ws or wss".into());
        }
        Ok(Self { credentials: Credentials::take_from(&mut url), url })
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.url[..Position::AfterPort])
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Endpoint {
    pub(crate) async fn connect(&self) -> Result<Transport> {
        // The libraries log the addresses and headers that they send.
        let connected = tokio::time::timeout(START_LIMIT, self.open().with_subscriber(NoSubscriber::new())).await;
        let reason = match connected {
            Ok(Ok(transport)) => return Ok(transport),
            Ok(Err(failure)) => explain(root_cause(&*failure)),
            Err(_) => format!("no answer within {} s", START_LIMIT.as_secs()),
        };
        Err(Error::Attach { endpoint: self.to_string(), reason })
    }

    async fn open(&self) -> Result<Transport, Failure> {
        let socket = if self.url.scheme() == "http" { self.discover().await? } else { self.url.clone() };
        let mut request = ClientRequestBuilder::new(socket.as_str().parse()?);
        if let Some(login) = self.login().filter(|_| socket.host() == self.url.host()) {
            request = request.with_header("Authorization", login);
        }
        Ok(Transport::socket(request).await?)
    }

    /// Asks for the address of the browser's socket.
    async fn discover(&self) -> Result<Url, Failure> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Version {
            web_socket_debugger_url: Url,
        }
        let mut page = self.url.clone();
        page.set_path(&format!(
            "{}/json/version",
            self.url.path().trim_end_matches('/').trim_end_matches("/json/version")
        ));
        let mut request = reqwest::Client::builder().no_proxy().build()?.get(page);
        if let Some(login) = self.login() {
            request = request.header("Authorization", login);
        }
        let response = request.send().await.map_err(reqwest::Error::without_url)?;
        let announced = match response.status() {
            StatusCode::OK => {
                let version = serde_json::from_slice(&response.bytes().await.map_err(reqwest::Error::without_url)?);
                version
                    .map(|version: Version| version.web_socket_debugger_url)
                    .map_err(|_| "what answers is no browser")?
            }
            // A Chrome whose debugging was turned on in chrome://inspect serves its socket and nothing else.
            StatusCode::NOT_FOUND => Url::parse("ws://localhost/devtools/browser")?,
            StatusCode::INTERNAL_SERVER_ERROR if !is_local(&self.url) && self.url.domain().is_some() => {
                return Err("Chrome answers only to localhost or an IP address, not to another host name".into());
            }
            status => return Err(format!("it answered {status}").into()),
        };
        Ok(self.reachable(announced))
    }

    /// A browser in a container or behind a proxy announces the address that it has there, and without our key.
    fn reachable(&self, mut announced: Url) -> Url {
        if is_local(&announced) {
            let _ = announced.set_host(self.url.host_str());
            let _ = announced.set_port(self.url.port());
        }
        if announced.query().is_none() && announced.host() == self.url.host() {
            announced.set_query(self.url.query());
        }
        announced
    }

    fn login(&self) -> Option<String> {
        let Credentials { user, password } = self.credentials.as_ref()?;
        Some(format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}"))))
    }
}

fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(ip)) => ip.is_loopback() || ip.is_unspecified(),
        Some(Host::Ipv6(ip)) => ip.is_loopback() || ip.is_unspecified(),
        host => host == Some(Host::Domain("localhost")),
    }
}

fn explain(cause: &(dyn std::error::Error + 'static)) -> String {
    match cause.downcast_ref().map(io::Error::kind) {
        Some(io::ErrorKind::ConnectionRefused) => {
            "nothing listens there; start the browser with --remote-debugging-port and --user-data-dir".into()
        }
        _ => cause.to_string(),
    }
}

fn root_cause<'a>(error: &'a (dyn std::error::Error + 'static)) -> &'a (dyn std::error::Error + 'static) {
    error.source().map_or(error, root_cause)
}

#[cfg(test)]
mod tests {
    use super::Endpoint;

    #[test]
    fn only_the_scheme_host_and_port_are_shown() {
        let shown = |text: &str| text.parse::<Endpoint>().map_or_else(|reason| reason, |at| format!("{at:?}"));
        assert_eq!(shown("wss://ada:key@grid.test:9/key?token=key"), "wss://grid.test:9");
        assert_eq!(shown(" 9222 "), "http://127.0.0.1:9222");
        assert_eq!(shown("localhost:9222"), "http://localhost:9222");
        assert_eq!(shown("https://grid.test?token=key"), "its scheme must be http, ws or wss");
    }

    #[test]
    fn an_announced_address_is_made_reachable_and_our_key_stays_with_our_host() {
        let grid: Endpoint = "http://grid.test:3000/?token=key".parse().unwrap();
        let reachable = |announced: &str| grid.reachable(announced.parse().unwrap()).to_string();
        assert_eq!(reachable("ws://0.0.0.0:9222/devtools/1"), "ws://grid.test:3000/devtools/1?token=key");
        assert_eq!(reachable("ws://node.test:9222/devtools/1"), "ws://node.test:9222/devtools/1");
    }
}
