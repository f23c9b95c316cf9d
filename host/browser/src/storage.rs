//! Cookies and storage to start from or to keep, in the file format of Playwright's `storageState`.

mod saving;

use std::fmt;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use futures::future::try_join_all;
use kashsearch_text::escape::quote;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use url::Url;

use crate::cdp::protocol::network;
use crate::cdp::protocol::network::{
    CookieParam, CookiePartitionKey, CookieSameSite, SetCookieParams, SetCookiesParams,
};
use crate::cdp::{Done, Session};
use crate::scratch::Scratch;
use crate::scripts::RESTORE_STORAGE;
use crate::{Error, Result};

const MAX_BYTES: u64 = 64 << 20;
const MAX_NAME: usize = 60;
/// A cookie of this made-up site holds the digest of the state that a profile was last given.
const RECEIPT_SITE: &str = "https://storage-state.kashsearch.invalid/";
/// In the year 2286. Chrome shortens it to the longest life that it allows.
const RECEIPT_EXPIRY: f64 = 1e10;

/// The cookies, local storage and IndexedDB of some sites.
#[derive(Clone)]
pub struct StorageState(Arc<Saved>);

#[derive(Deserialize, Serialize)]
#[serde(expecting = "an object with cookies and origins")]
struct Saved {
    cookies: Option<Vec<Cookie>>,
    origins: Option<Vec<Origin>>,
    /// Of the file's text.
    #[serde(skip)]
    digest: String,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Cookie {
    name: String,
    value: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    domain: Option<String>,
    path: Option<String>,
    /// In seconds since 1970; -1 for a cookie that ends with the session.
    expires: Option<f64>,
    http_only: Option<bool>,
    secure: Option<bool>,
    same_site: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    partition_key: Option<String>,
    #[serde(rename = "_crHasCrossSiteAncestor", skip_serializing_if = "Option::is_none")]
    has_cross_site_ancestor: Option<bool>,
}

#[derive(Deserialize, Serialize)]
struct Origin {
    #[serde(serialize_with = "saving::write_origin")]
    origin: Url,
    #[serde(default, rename = "localStorage")]
    items: Vec<Item>,
    #[serde(default, rename = "indexedDB", skip_serializing_if = "Vec::is_empty")]
    databases: Vec<Value>,
}

#[derive(Deserialize, Serialize)]
struct Item {
    name: String,
    value: String,
}

impl StorageState {
    /// Reads a file. The error says what is wrong with it, and quotes none of its values.
    pub fn read(path: &Path) -> Result<Self, String> {
        let text = std::fs::File::open(path).and_then(|file| io::read_to_string(file.take(MAX_BYTES + 1)));
        let text = text.map_err(|error| error.to_string())?;
        if text.len() as u64 > MAX_BYTES {
            return Err(format!("it is over the limit of {} MiB", MAX_BYTES >> 20));
        }
        Self::parse(text.trim_start_matches('\u{feff}'))
    }

    fn parse(text: &str) -> Result<Self, String> {
        const FORMAT: &str = r#"Playwright's format is {"cookies": [...], "origins": [...]}"#;
        let mut saved: Saved = crate::cdp::parse(text).map_err(|error| match error.to_string() {
            message if error.is_data() && !message.starts_with("missing field") => {
                format!("the value at line {} column {} does not fit; {FORMAT}", error.line(), error.column())
            }
            message => message,
        })?;
        if saved.cookies.is_none() && saved.origins.is_none() {
            return Err(format!("it has neither cookies nor origins; {FORMAT}"));
        }
        if let Some(cookie) =
            saved.cookies.iter().flatten().find(|cookie| cookie.domain.is_none() && cookie.url.is_none())
        {
            return Err(format!("the cookie {} has no domain", quote(&cookie.name, MAX_NAME)));
        }
        saved.digest = format!("{:x}", Sha256::digest(text));
        Ok(Self(Arc::new(saved)))
    }

    /// The origins whose storage it holds.
    pub(crate) fn origins(&self) -> impl Iterator<Item = String> {
        self.0.origins.iter().flatten().map(|saved| saved.origin.origin().ascii_serialization())
    }

    /// Puts it into a kept profile, unless that has had it already: sites will have refreshed their cookies since.
    ///
    /// The receipt is a cookie so that it reaches the disk together with the others, or not at all.
    pub(crate) async fn restore_once(&self, scratch: &Scratch<'_>) -> Result<()> {
        let found: Value =
            scratch.session.call(&network::GetCookiesParams::builder().url(RECEIPT_SITE).build()).await?;
        if found["cookies"][0]["value"] != *self.0.digest {
            self.restore(scratch).await?;
        }
        let receipt = SetCookieParams {
            url: Some(RECEIPT_SITE.into()),
            expires: Some(network::TimeSinceEpoch::new(RECEIPT_EXPIRY)),
            ..SetCookieParams::new("digest", &self.0.digest)
        };
        scratch.session.call::<Done>(&receipt).await.map(drop)
    }

    /// Puts it into the context that `scratch` is in.
    pub(crate) async fn restore(&self, scratch: &Scratch<'_>) -> Result<()> {
        try_join_all(self.0.cookies.iter().flatten().map(|cookie| cookie.set(&scratch.session))).await?;
        for saved in self.0.origins.iter().flatten().filter(|saved| matches!(saved.origin.scheme(), "http" | "https")) {
            let origin = saved.origin.origin().ascii_serialization();
            let restored = scratch.run_at(&origin, RESTORE_STORAGE, json!(saved)).await;
            restored.map_err(|error| refusal(format!("the storage of {origin}"), error))?;
        }
        Ok(())
    }
}

impl fmt::Debug for StorageState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StorageState").finish_non_exhaustive()
    }
}

impl Cookie {
    async fn set(&self, tab: &Session) -> Result<()> {
        let set = tab.call::<Done>(&SetCookiesParams::new(vec![self.for_chrome()])).await;
        set.map(drop).map_err(|error| refusal(format!("the cookie {}", quote(&self.name, MAX_NAME)), error))
    }

    fn for_chrome(&self) -> CookieParam {
        let same_site = match self.same_site.as_deref() {
            Some("Strict") => Some(CookieSameSite::Strict),
            Some("Lax") => Some(CookieSameSite::Lax),
            // Firefox and WebKit write None where a cookie does not say. Chrome would drop it for not being secure.
            Some("None") if self.secure == Some(true) => Some(CookieSameSite::None),
            _ => None,
        };
        let partition = |site| CookiePartitionKey::new(site, self.has_cross_site_ancestor.unwrap_or(true));
        CookieParam {
            url: self.url.clone(),
            domain: self.domain.clone(),
            path: self.path.clone(),
            secure: self.secure,
            http_only: self.http_only,
            same_site,
            expires: self.expires.filter(|time| *time >= 0.0).map(network::TimeSinceEpoch::new),
            partition_key: self.partition_key.as_ref().map(partition),
            ..CookieParam::new(&self.name, &self.value)
        }
    }
}

fn refusal(what: String, error: Error) -> Error {
    match error {
        Error::Protocol { message: reason, .. } | Error::Script(reason) => Error::StorageState { what, reason },
        error => error,
    }
}

#[cfg(test)]
mod tests {
    use super::StorageState;

    #[test]
    fn a_bad_file_is_explained_without_quoting_its_values() {
        let fault = |text| StorageState::parse(text).unwrap_err();
        assert_eq!(fault(r#"{"cookies": [{"name": "id"}]}"#), "missing field `value` at line 1 column 27");
        assert_eq!(fault(r#"{"cookies": [{"name": "id", "value": "1"}]}"#), r#"the cookie "id" has no domain"#);
        assert!(fault(r#"{"token": "s3cret"}"#).starts_with("it has neither cookies nor origins"));
        assert!(fault(r#"{"cookies": "s3cret"}"#).starts_with("the value at line 1 column 20 does not fit"));
        assert_eq!(fault("{"), "EOF while parsing an object at line 1 column 1");
    }
}
