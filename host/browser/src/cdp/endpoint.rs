//! The address of a browser that is already running, and how it is reached.
//!
//! Invariant: only its scheme, host and port are ever shown. Grids put their keys in all the other parts.

use std::str::FromStr;
use std::time::Duration;
use std::{fmt, io};

use async_tungstenite::tungstenite::{self, ClientRequestBuilder};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reqwest::StatusCode;
use serde::Deserialize;
use tokio::time::timeout;
use tracing::instrument::WithSubscriber;
use tracing::subscriber::NoSubscriber;
use url::{Host, Position, Url};

use super::{Transport, everyday};
use crate::browser::START_LIMIT;
use crate::credentials::{Credentials, parse_address};
use crate::{Error, Result, install_tls_provider};

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// What stands for a person's everyday browser.
const AUTO: &str = "auto";
/// How long that person has to allow the connection. MCP clients commonly give up on a call after a minute.
const APPROVAL_LIMIT: Duration = Duration::from_secs(50);

/// A browser to attach to: the one at a debugging address, one of a grid's, or a person's everyday one.
#[derive(Clone)]
pub struct Endpoint(Kind);

#[derive(Clone)]
enum Kind {
    At(Box<Address>),
    /// It is looked for at each connection, since its address changes when it restarts.
    Everyday,
}

#[derive(Clone)]
struct Address {
    url: Url,
    credentials: Option<Credentials>,
}

impl FromStr for Endpoint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(Self(if text.trim().eq_ignore_ascii_case(AUTO) {
            Kind::Everyday
        } else {
            Kind::At(Box::new(text.parse()?))
        }))
    }
}

impl FromStr for Address {
    type Err = String;

    /// A bare port is one on this machine.
    fn from_str(text: &str) -> Result<Self, String> {
        let local = text.trim().parse::<u16>().map(|port| format!("127.0.0.1:{port}"));
        let mut url = parse_address(local.as_deref().unwrap_or(text))?;
        if !matches!(url.scheme(), "http" | "https" | "ws" | "wss") {
            return Err("its scheme must be http, https, ws or wss".into());
        }
        Ok(Self { credentials: Credentials::take_from(&mut url), url })
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match &self.0 {
            Kind::At(address) => &address.url[..Position::AfterPort],
            Kind::Everyday => "the everyday browser",
        })
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Endpoint {
    pub(crate) async fn connect(&self) -> Result<Transport> {
        install_tls_provider();
        let connecting = async {
            match &self.0 {
                Kind::At(address) => address.connect().await,
                Kind::Everyday => connect_to_everyday_browser().await,
            }
        };
        // The libraries log the addresses and headers that they send.
        let connected = connecting.with_subscriber(NoSubscriber::new()).await;
        connected.map_err(|reason| Error::Attach { endpoint: self.to_string(), reason })
    }
}

/// The browser asks its user about each connection, and holds the handshake until they answer.
async fn connect_to_everyday_browser() -> Result<Transport, String> {
    for url in everyday::sockets() {
        match timeout(APPROVAL_LIMIT, Address { url, credentials: None }.open()).await {
            Ok(Ok(transport)) => return Ok(transport),
            Ok(Err(failure)) if is_refusal(&failure) => return Err("its user did not allow the connection".into()),
            // That browser has ended, and something else may have its port.
            Ok(Err(_)) => {}
            Err(_) => {
                let limit = APPROVAL_LIMIT.as_secs();
                return Err(format!("nobody pressed Allow in its window within {limit} s"));
            }
        }
    }
    Err("none is running with remote debugging on; open chrome://inspect/#remote-debugging in it and turn that on"
        .into())
}

fn is_refusal(failure: &Failure) -> bool {
    matches!(failure.downcast_ref(), Some(tungstenite::Error::Http(answer)) if answer.status() == StatusCode::FORBIDDEN)
}

impl Address {
    async fn connect(&self) -> Result<Transport, String> {
        let opened = timeout(START_LIMIT, self.open()).await;
        let opened = opened.map_err(|_| format!("no answer within {} s", START_LIMIT.as_secs()))?;
        opened.map_err(|failure| explain(root_cause(&*failure)))
    }

    fn is_https(&self) -> bool {
        self.url.scheme() == "https"
    }

    async fn open(&self) -> Result<Transport, Failure> {
        let socket = if self.url.scheme().starts_with("http") { self.discover().await? } else { self.url.clone() };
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
        let client = reqwest::Client::builder().no_proxy();
        // Plain HTTP has to work on a machine that has no root certificates.
        let client = if self.is_https() { client.https_only(true) } else { client.tls_certs_only([]) };
        let mut request = client.build()?.get(page);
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
        Ok(self.reachable(announced)?)
    }

    /// A browser in a container or behind a proxy announces the address that it has there, and without our key.
    fn reachable(&self, mut announced: Url) -> Result<Url, &'static str> {
        // A browser does not know of the TLS that a proxy adds.
        let lacks_tls = self.is_https() && announced.scheme() != "wss";
        if is_local(&announced) || (lacks_tls && announced.host() == self.url.host()) {
            if lacks_tls {
                let _ = announced.set_scheme("wss");
            }
            let _ = announced.set_host(self.url.host_str());
            let _ = announced.set_port(self.url.port());
        } else if lacks_tls {
            return Err("it named a socket without TLS on another host; to accept that, give that ws:// address");
        }
        if announced.query().is_none() && announced.host() == self.url.host() {
            announced.set_query(self.url.query());
        }
        Ok(announced)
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
    use super::{Address, Endpoint};

    #[test]
    fn only_the_scheme_host_and_port_are_shown() {
        let shown = |text: &str| text.parse::<Endpoint>().map_or_else(|reason| reason, |at| format!("{at:?}"));
        assert_eq!(shown("wss://ada:key@grid.test:9/key?token=key"), "wss://grid.test:9");
        assert_eq!(shown(" 9222 "), "http://127.0.0.1:9222");
        assert_eq!(shown("localhost:9222"), "http://localhost:9222");
        assert_eq!(shown("https://grid.test?token=key"), "https://grid.test");
        assert_eq!(shown("ftp://grid.test?token=key"), "its scheme must be http, https, ws or wss");
    }

    #[test]
    fn an_announced_address_is_made_reachable_and_our_key_stays_with_our_host() {
        let grid: Address = "http://grid.test:3000/?token=key".parse().unwrap();
        let reachable = |announced: &str| grid.reachable(announced.parse().unwrap()).unwrap().to_string();
        assert_eq!(reachable("ws://0.0.0.0:9222/devtools/1"), "ws://grid.test:3000/devtools/1?token=key");
        assert_eq!(reachable("ws://node.test:9222/devtools/1"), "ws://node.test:9222/devtools/1");
    }

    #[test]
    fn https_never_leads_to_a_socket_without_tls() {
        let grid: Address = "https://grid.test".parse().unwrap();
        let reachable = |announced: &str| grid.reachable(announced.parse().unwrap()).map(String::from).ok();
        for own in ["ws://localhost:9222/1", "ws://grid.test/1", "wss://grid.test/1"] {
            assert_eq!(reachable(own).unwrap(), "wss://grid.test/1");
        }
        assert_eq!(reachable("wss://node.test/1").unwrap(), "wss://node.test/1");
        assert_eq!(reachable("ws://node.test/1"), None);
    }
}
