//! Keeps a browser to the origins and files that it was allowed.
//!
//! Both guards sit below the pages. The origins are the only exceptions to a proxy that does not exist, so Chrome's
//! network stack itself refuses all else, whatever asks: a redirect, a frame, a worker, a socket or a `blob:` page.
//! Requests for files are held on the browser's own session, which sees those of every tab. In a browser that
//! is someone else's, they are held in the agent's tabs alone.

mod probe;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use url::{Host, Url};

pub(crate) use self::probe::Probe;
use crate::proxy::PROXY_LOOPBACK;
use crate::{Options, Proxy, Result};

/// The proxy's name. Chrome is told that it has no address, so it is never even looked up.
const NOWHERE: &str = "blocked.invalid";
/// How a request that was sent to it fails.
pub(crate) const SENT_NOWHERE: &str = "net::ERR_PROXY_CONNECTION_FAILED";

/// A scheme, a host and a port. A host such as `*.example.com` stands for every name under that one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin {
    is_secure: bool,
    host: String,
    port: u16,
}

impl TryFrom<&Url> for Origin {
    type Error = &'static str;

    /// The origin of `url`. A WebSocket's is that of the pages at its host and port.
    fn try_from(url: &Url) -> Result<Self, Self::Error> {
        let is_secure = match url.scheme() {
            "http" | "ws" => false,
            "https" | "wss" => true,
            _ => return Err("an origin begins with http or https"),
        };
        // Chrome would read any other character as part of its own syntax for patterns.
        let is_label =
            |label: &str| !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        let is_plain = |host: &Host<&str>| match host {
            Host::Domain(name) => name.strip_prefix("*.").unwrap_or(name).split('.').all(is_label),
            Host::Ipv4(_) | Host::Ipv6(_) => true,
        };
        let (host, port) = (url.host().filter(is_plain), url.port_or_known_default());
        let (host, port) = host.zip(port).ok_or("its host must be a name, *.name or an IP address")?;
        Ok(Self { is_secure, host: host.to_string(), port })
    }
}

impl Origin {
    /// Whether `url` is at this origin.
    pub fn covers(&self, url: &Url) -> bool {
        Self::try_from(url).is_ok_and(|Self { is_secure, host, port }| {
            let is_under = self.host.strip_prefix('*').is_some_and(|domain| host.ends_with(domain));
            (is_secure, port) == (self.is_secure, self.port) && (host == self.host || is_under)
        })
    }

    fn patterns(&self) -> [String; 2] {
        let Self { is_secure, host, port } = self;
        let schemes = if *is_secure { ["https", "wss"] } else { ["http", "ws"] };
        schemes.map(|scheme| format!("{scheme}://{host}:{port}"))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [pattern, _] = self.patterns();
        f.write_str(pattern.trim_end_matches(if self.is_secure { ":443" } else { ":80" }))
    }
}

/// The flags that keep a browser to the origins or the proxy of `options`, with the names that `probe` tries.
pub(crate) fn flags(options: &Options, probe: &Probe) -> Vec<String> {
    let (server, bypass) = match &options.proxy {
        Some(Proxy { server, bypass, .. }) if options.origins.is_empty() => (server.clone(), bypass.clone()),
        _ => {
            let exceptions: Vec<_> = options.origins.iter().flat_map(Origin::patterns).collect();
            (format!("http://{NOWHERE}"), format!("{PROXY_LOOPBACK};{}", exceptions.join(";")))
        }
    };
    vec![
        format!("--proxy-server={server}"),
        format!("--proxy-bypass-list={bypass};{}", probe.exempt_host()),
        format!("--host-resolver-rules=MAP {NOWHERE} ~NOTFOUND, {}", probe.resolver_rules()),
        // WebRTC is the one kind of traffic that would go round a proxy. Builds differ in which flag they read.
        "--webrtc-ip-handling-policy=disable_non_proxied_udp".into(),
        "--force-webrtc-ip-handling-policy=disable_non_proxied_udp".into(),
    ]
}

/// Says which local files pages may load.
#[derive(Clone)]
pub struct FileGuard(Arc<dyn Fn(&Path) -> bool + Send + Sync>);

impl FileGuard {
    /// A guard that lets through what `admits` accepts.
    pub fn new(admits: impl Fn(&Path) -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(admits))
    }

    /// Whether a page may load `url`, as it may any that is no file.
    pub(crate) fn admits(&self, url: &str) -> bool {
        let path = || Url::parse(url).ok()?.to_file_path().ok();
        !url.starts_with("file:") || path().is_some_and(|path| self.0(&path))
    }
}

impl fmt::Debug for FileGuard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("FileGuard")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn origin(text: &str) -> Result<Origin, &'static str> {
        Origin::try_from(&Url::parse(text).unwrap())
    }

    #[test]
    fn an_origin_covers_its_own_scheme_host_and_port_alone() {
        let covered = |allowed, url: &str| origin(allowed).unwrap().covers(&url.parse().unwrap());
        assert!(
            covered("https://shop.test", "https://SHOP.test:443/cart")
                && covered("https://shop.test", "wss://shop.test")
        );
        assert!(covered("https://*.shop.test", "https://a.b.shop.test"));
        for url in ["http://shop.test", "https://shop.test:8", "https://a.shop.test", "https://shop.test@evil.test"] {
            assert!(!covered("https://shop.test", url), "{url}");
        }
        assert!(!covered("https://*.shop.test", "https://myshop.test"));
    }

    #[test]
    fn a_host_cannot_smuggle_in_a_pattern() {
        for text in ["https://*", "https://a.test;*", "https://a.test,b.test", "https://.test", "https://*shop.test"] {
            assert!(origin(text).is_err(), "{text}");
        }
    }
}
