//! The server that a browser's requests go through.

use url::Position;

use crate::credentials::{Credentials, parse_address};

/// Chrome goes straight to loopback addresses unless its list of exceptions begins with this. Later rules win.
pub(crate) const PROXY_LOOPBACK: &str = "<-loopback>";

/// An HTTP or SOCKS proxy.
#[derive(Debug, Clone)]
pub struct Proxy {
    pub(crate) server: String,
    /// The hosts that are reached directly, as Chrome takes them.
    pub(crate) bypass: String,
    pub(crate) credentials: Option<Credentials>,
}

impl Proxy {
    /// The proxy at `address`, for all hosts but those in `bypass`. The error says what is wrong with the address.
    pub fn new(address: &str, bypass: &[String]) -> Result<Self, String> {
        let mut url = parse_address(address)?;
        let credentials = Credentials::take_from(&mut url);
        let scheme = match url.scheme() {
            "socks4" | "socks5" | "socks5h" if credentials.is_some() => {
                return Err("Chrome cannot log in to a SOCKS proxy; use an HTTP one".into());
            }
            // Chrome leaves the lookup of names to the proxy in any case.
            "socks5h" => "socks5",
            scheme @ ("http" | "https" | "socks4" | "socks5") => scheme,
            _ => return Err("its scheme must be http, https, socks4 or socks5".into()),
        };
        let server = format!("{scheme}://{}", &url[Position::BeforeHost..Position::AfterPort]);
        let hosts = bypass.iter().map(|host| host.trim()).filter(|host| !host.is_empty());
        let bypass = [PROXY_LOOPBACK].into_iter().chain(hosts).collect::<Vec<_>>().join(";");
        Ok(Self { server, bypass, credentials })
    }
}

#[cfg(test)]
mod tests {
    use super::Proxy;

    #[test]
    fn addresses_are_read_as_people_write_them() {
        let server = |address| Proxy::new(address, &[]).map_or_else(|reason| reason, |proxy| proxy.server);
        assert_eq!(server(" Proxy.test:3128 "), "http://proxy.test:3128");
        assert_eq!(server("HTTPS://ada:pw@proxy.test/"), "https://proxy.test");
        assert_eq!(server("socks5h://[::1]:1080"), "socks5://[::1]:1080");
        assert_eq!(server("ftp://proxy.test"), "its scheme must be http, https, socks4 or socks5");
        assert_eq!(server("socks5://ada:pw@proxy.test"), "Chrome cannot log in to a SOCKS proxy; use an HTTP one");
    }

    #[test]
    fn credentials_are_decoded_and_never_shown() {
        let proxy = Proxy::new("ada:s3%23cr@t@proxy.test:1", &[]).unwrap();
        assert!(!format!("{proxy:?}").contains("s3"));
        assert_eq!(proxy.credentials.unwrap().password, "s3#cr@t");
    }
}
