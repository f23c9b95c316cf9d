//! Decides whether a request may reach the MCP service at all.

use std::io;
use std::net::IpAddr;

use axum::http::header::{AUTHORIZATION, HOST, ORIGIN, WWW_AUTHENTICATE};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use subtle::ConstantTimeEq;

pub(super) fn new_token() -> io::Result<String> {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes).map_err(io::Error::other)?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Refusal {
    #[error("the Host header is not a name of this server; start it with --allow-host NAME to add one")]
    Host,
    #[error("requests from the pages of another origin are not accepted")]
    Origin,
    #[error("send the header Authorization: Bearer TOKEN, with KASHSEARCH_HTTP_TOKEN or the token printed at start")]
    Token,
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        match self {
            Self::Token => (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Bearer")], self.to_string()).into_response(),
            Self::Host | Self::Origin => (StatusCode::FORBIDDEN, self.to_string()).into_response(),
        }
    }
}

pub(super) struct Gate {
    token: String,
    names: Vec<String>,
}

impl Gate {
    pub fn new<'a>(token: String, names: impl Iterator<Item = &'a str>) -> Self {
        let host = |name: &str| name.trim().parse::<Uri>().ok()?.host().map(str::to_owned);
        Self { token, names: names.chain(["localhost"]).filter_map(host).collect() }
    }

    pub fn admit(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = header(HOST).and_then(|host| host.parse::<Authority>().ok());
        let host = host.filter(|host| self.is_named(host.host())).ok_or(Refusal::Host)?;

        let is_own = |origin: &str| origin.split_once("://").is_some_and(|(_, authority)| host == authority);
        if !header(ORIGIN).is_none_or(is_own) {
            return Err(Refusal::Origin);
        }

        let (scheme, token) = header(AUTHORIZATION).and_then(|value| value.split_once(' ')).unwrap_or_default();
        let is_right =
            scheme.eq_ignore_ascii_case("bearer") && token.trim().as_bytes().ct_eq(self.token.as_bytes()).into();
        if is_right { Ok(()) } else { Err(Refusal::Token) }
    }

    /// A page can point a name of its own at this machine, but not an IP address.
    fn is_named(&self, host: &str) -> bool {
        host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || self.names.iter().any(|name| name.eq_ignore_ascii_case(host))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn host_origin_and_token_must_all_be_right() {
        let gate = Gate::new("s3cret".into(), [" Agents.test:8931", "https://proxy.test/"].into_iter());
        let admit = |host: &str, origin: Option<&str>, authorization: &str| {
            let headers =
                [(HOST, host), (AUTHORIZATION, authorization)].into_iter().chain(origin.map(|it| (ORIGIN, it)));
            gate.admit(&headers.map(|(name, value)| (name, value.parse().unwrap())).collect())
        };
        for host in ["localhost:1", "127.0.0.1:1", "[::1]:1", "agents.test", "proxy.test"] {
            assert_eq!(admit(host, None, "bearer s3cret"), Ok(()), "{host}");
        }
        assert_eq!(admit("localhost:1", Some("http://localhost:1"), "Bearer s3cret"), Ok(()));
        assert_eq!(admit("localhost.other.test:1", None, "Bearer s3cret"), Err(Refusal::Host));
        for origin in ["http://other.test", "http://localhost:2", "null", ""] {
            assert_eq!(admit("localhost:1", Some(origin), "Bearer s3cret"), Err(Refusal::Origin), "{origin}");
        }
        for authorization in ["", "Bearer ", "Bearer s3cre", "Bearer s3cret2", "Basic s3cret", "s3cret"] {
            assert_eq!(admit("localhost:1", None, authorization), Err(Refusal::Token), "{authorization}");
        }
    }
}
