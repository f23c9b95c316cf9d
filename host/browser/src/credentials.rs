//! The user name and password that an address may hold.

use std::fmt;

use percent_encoding::percent_decode_str;
use url::Url;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Credentials {
    pub user: String,
    pub password: String,
}

impl Credentials {
    /// Takes them out of `url`, if it has any.
    pub fn take_from(url: &mut Url) -> Option<Self> {
        let decode = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let taken = Self { user: decode(url.username()), password: decode(url.password().unwrap_or_default()) };
        url.set_password(None).and(url.set_username("")).ok()?;
        (!taken.user.is_empty() || !taken.password.is_empty()).then_some(taken)
    }
}

impl fmt::Debug for Credentials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Credentials").finish_non_exhaustive()
    }
}

/// Reads an address whose scheme is `http` unless it has one. The error does not repeat it, since it may hold a password.
pub(crate) fn parse_address(text: &str) -> Result<Url, String> {
    let text = text.trim();
    let url = if text.contains("://") { Url::parse(text) } else { Url::parse(&format!("http://{text}")) };
    let url = url.map_err(|error| format!("{error}; in a password, write # / ? as %23 %2F %3F"))?;
    if url.has_host() { Ok(url) } else { Err("it names no host".into()) }
}
