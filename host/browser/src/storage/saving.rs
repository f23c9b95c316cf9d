//! Reads a context's cookies and storage.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serializer};
use serde_json::{Value, json};
use url::Url;

use super::{Cookie, Origin, RECEIPT_SITE, Saved, StorageState};
use crate::scratch::Scratch;
use crate::scripts::SAVE_STORAGE;
use crate::{Error, Result};

#[derive(Deserialize)]
pub(crate) struct ChromeCookies {
    cookies: Vec<ChromeCookie>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ChromeCookie {
    name: String,
    value: String,
    domain: String,
    path: String,
    expires: f64,
    http_only: bool,
    secure: bool,
    same_site: Option<String>,
    partition_key: Option<Partition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Partition {
    top_level_site: String,
    has_cross_site_ancestor: bool,
}

impl From<ChromeCookie> for Cookie {
    fn from(cookie: ChromeCookie) -> Self {
        let partition = cookie.partition_key.map(|it| (it.top_level_site, it.has_cross_site_ancestor));
        let (partition_key, has_cross_site_ancestor) = partition.unzip();
        Self {
            name: cookie.name,
            value: cookie.value,
            url: None,
            domain: Some(cookie.domain),
            path: Some(cookie.path),
            expires: Some(cookie.expires),
            http_only: Some(cookie.http_only),
            secure: Some(cookie.secure),
            // That is how Chrome treats a cookie that does not say.
            same_site: cookie.same_site.or_else(|| Some("Lax".into())),
            partition_key,
            has_cross_site_ancestor,
        }
    }
}

impl StorageState {
    /// `cookies`, with the storage that `origins` have in the context of `scratch`.
    pub(crate) async fn save(scratch: &Scratch<'_>, cookies: ChromeCookies, origins: BTreeSet<String>) -> Result<Self> {
        let mut stored = Vec::new();
        for origin in origins.iter().filter(|origin| origin.starts_with("http")) {
            let mut saved = scratch.run_at(origin, SAVE_STORAGE, Value::Null).await?;
            saved["origin"] = origin.as_str().into();
            let saved = Origin::deserialize(saved).map_err(|error| Error::Script(error.to_string()))?;
            stored.extend(Some(saved).filter(|saved| !saved.items.is_empty() || !saved.databases.is_empty()));
        }
        let is_receipt = |cookie: &ChromeCookie| format!("https://{}/", cookie.domain) == RECEIPT_SITE;
        let cookies = cookies.cookies.into_iter().filter(|cookie| !is_receipt(cookie)).map(Cookie::from).collect();
        Ok(Self(Arc::new(Saved { cookies: Some(cookies), origins: Some(stored), digest: String::new() })))
    }

    /// The content of its file.
    pub fn to_json(&self) -> Value {
        json!(*self.0)
    }

    /// How many cookies it holds, and the storage of how many origins.
    pub fn size(&self) -> (usize, usize) {
        (self.0.cookies.iter().flatten().count(), self.origins().count())
    }
}

/// Playwright compares an origin as text, so it has no closing slash.
pub(super) fn write_origin<S: Serializer>(origin: &Url, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&origin.origin().ascii_serialization())
}
