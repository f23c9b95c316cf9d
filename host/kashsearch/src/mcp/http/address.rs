//! The address that the server listens on.

use std::fmt;
use std::str::FromStr;

const LOOPBACK: &str = "127.0.0.1";

/// `[HOST:]PORT`. The host is loopback unless it is given, and port 0 is any that is free.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct HttpAddress {
    host: String,
    port: u16,
}

impl HttpAddress {
    pub(super) fn host(&self) -> &str {
        if self.host.is_empty() { LOOPBACK } else { self.host.trim_matches(['[', ']']) }
    }

    pub(super) fn port(&self) -> u16 {
        self.port
    }
}

impl FromStr for HttpAddress {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (host, port) = text.trim().rsplit_once(':').unwrap_or(("", text.trim()));
        let port = port.parse().ok().filter(|_| !host.contains('/'));
        Ok(Self { host: host.into(), port: port.ok_or("write it as PORT or HOST:PORT, such as 8931 or 0.0.0.0:8931")? })
    }
}

impl fmt::Display for HttpAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", if self.host.is_empty() { LOOPBACK } else { &self.host }, self.port)
    }
}

#[cfg(test)]
mod tests {
    use super::HttpAddress;

    #[test]
    fn the_host_is_loopback_unless_it_is_given() {
        let read = |text: &str| text.parse::<HttpAddress>().ok().map(|at| format!("{} {}", at.host(), at.port()));
        assert_eq!(read(" 8931 ").unwrap(), "127.0.0.1 8931");
        assert_eq!(read(":8931").unwrap(), "127.0.0.1 8931");
        assert_eq!(read("[::1]:0").unwrap(), "::1 0");
        assert_eq!([read("localhost"), read("70000"), read("http://localhost:1")], [None, None, None]);
    }
}
