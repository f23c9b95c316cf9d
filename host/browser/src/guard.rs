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

use kashsearch_page::site::Origin;
use url::Url;

pub(crate) use self::probe::Probe;
use crate::proxy::PROXY_LOOPBACK;
use crate::{Options, Proxy};

/// The proxy's name. Chrome is told that it has no address, so it is never even looked up.
const NOWHERE: &str = "blocked.invalid";
/// How a request that was sent to it fails.
pub(crate) const SENT_NOWHERE: &str = "net::ERR_PROXY_CONNECTION_FAILED";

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
