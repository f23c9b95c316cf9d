//! Origins and parts of sites, as settings and plugins name them.

use std::fmt;
use std::str::FromStr;

use url::{Host, Position, Url};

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

    /// It as Chrome's lists of origins take it: for pages, and for sockets.
    pub fn patterns(&self) -> [String; 2] {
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

/// An origin, or a part of one: `example.com`, `*.example.com`, `https://example.com/shop`, `example.com/*/issues`.
///
/// A path covers itself and all that lies under it. `*` in it stands for any characters, `/` among them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Site {
    origin: Origin,
    /// Without a closing slash, so empty for the whole origin.
    path: String,
}

impl FromStr for Site {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = with_scheme(text.trim()).map_err(|_| "a site is an origin such as example.com, and maybe a path")?;
        if !url[Position::AfterPath..].is_empty() || !url[Position::BeforeUsername..Position::BeforeHost].is_empty() {
            return Err("a site has no query, fragment or login");
        }
        Ok(Self { origin: Origin::try_from(&url)?, path: url.path().trim_end_matches('/').into() })
    }
}

impl Site {
    /// Whether `url` is on this site.
    pub fn covers(&self, url: &Url) -> bool {
        // Some servers decode a slash before they resolve `..`, which would lead out of the path.
        let may_escape = !self.path.is_empty() && url.path().split('/').any(hides_parent);
        self.origin.covers(url) && !may_escape && is_under(&self.path, url.path())
    }

    /// The address at which it begins; none if a `*` leaves that open.
    pub fn home(&self) -> Option<Url> {
        let address = format!("{}{}/", self.origin, self.path.trim_end_matches("/*"));
        address.parse().ok().filter(|_| !address.contains('*'))
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.origin, self.path)
    }
}

/// Whether a segment of a path holds `..` as a segment of its own once it is decoded.
fn hides_parent(segment: &str) -> bool {
    percent_encoding::percent_decode_str(segment).decode_utf8_lossy().split(['/', '\\', ';']).any(|part| part == "..")
}

/// Whether `glob` matches `path` up to its end or a slash.
fn is_under(glob: &str, path: &str) -> bool {
    // With a slash after both, the glob has only to match a beginning, so each piece can take its first place.
    let (glob, path) = (format!("{}/", glob.trim_end_matches("/*")), format!("{path}/"));
    let mut pieces = glob.split('*');
    let start = path.strip_prefix(pieces.next().unwrap_or_default());
    start.and_then(|start| pieces.try_fold(start, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

/// The URL that `text` means. Without a scheme, a local host gets http and any other https.
pub fn with_scheme(text: &str) -> Result<Url, url::ParseError> {
    if has_scheme(text) {
        return text.parse();
    }
    let rest = text.trim_start_matches("//");
    let plain = format!("http://{rest}").parse();
    if plain.as_ref().is_ok_and(is_local) { plain } else { format!("https://{rest}").parse() }
}

/// `localhost:3000` has a port, not a scheme.
fn has_scheme(text: &str) -> bool {
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphabetic() || matches!(c, '-' | '+'));
    text.split_once(':').is_some_and(|(name, rest)| is_name(name) && !rest.starts_with(|c: char| c.is_ascii_digit()))
}

fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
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

    #[test]
    fn a_site_covers_its_path_and_what_lies_under_it() {
        let covers = |site: &str, url: &str| site.parse::<Site>().unwrap().covers(&with_scheme(url).unwrap());
        for (site, on, off) in [
            ("shop.test", "shop.test/a?b#c", "http://shop.test"),
            ("localhost:3000/", "http://localhost:3000", "localhost:3001"),
            ("shop.test/desk", "shop.test/desk", "shop.test/desktop"),
            ("shop.test/desk/*", "shop.test/desk/7/edit", "shop.test/desk/../admin"),
            ("shop.test/desk", "shop.test/desk/a%2Fb", "shop.test/desk/..%2Fadmin"),
            ("shop.test/*/issues", "shop.test/ada/hats/issues/7", "shop.test/ada/issues-old"),
            ("shop.test/item-*", "shop.test/item-7", "shop.test/x/item-7"),
        ] {
            assert!(covers(site, on) && !covers(site, off), "{site}");
        }
        assert!(["*", "shop.test?a", "file:///tmp", "ada@shop.test", ""].iter().all(|it| it.parse::<Site>().is_err()));
    }
}
