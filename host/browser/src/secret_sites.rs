//! Keeps each secret to its sites, so that no other page can get it by asking.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use url::Url;

use crate::Origin;

/// The origins that were listed for each secret. One that has none stays with the first site that gets it.
/// Clones agree on which site that was.
#[derive(Debug, Clone, Default)]
pub struct SecretSites {
    listed: Vec<(String, Origin)>,
    first: Arc<Mutex<BTreeMap<String, String>>>,
}

/// A secret was to go to a site that may not have it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "{{{{{name}}}}} is kept to {allowed}, so {site} was not given it; only the user can allow that, with --secret-site {name}=ORIGIN for each of its sites"
)]
#[non_exhaustive]
pub struct WrongSite {
    /// The secret's name.
    pub name: String,
    /// Where it was to go.
    pub site: String,
    /// Where it may go.
    pub allowed: String,
}

impl SecretSites {
    /// The same, with these names and origins as its list.
    pub fn with_list(&self, listed: Vec<(String, Origin)>) -> Self {
        Self { listed, first: Arc::clone(&self.first) }
    }

    /// Like [`Self::admit`], for a plugin, which never chooses a secret's first site.
    pub fn admit_unchosen(&self, name: &str, receiver: Option<&Url>) -> Result<(), WrongSite> {
        if self.listed.iter().any(|(listed, _)| listed.eq_ignore_ascii_case(name))
            || self.first.lock().contains_key(name)
        {
            return self.admit(name, receiver);
        }
        let site = receiver.map_or("an unknown site".into(), site_of);
        Err(WrongSite { name: name.into(), site, allowed: "sites that no plugin has chosen".into() })
    }

    /// Lets the secret of this name go to `receiver`, or says why not. An unknown receiver gets none.
    pub fn admit(&self, name: &str, receiver: Option<&Url>) -> Result<(), WrongSite> {
        let site = receiver.map(site_of);
        let listed = self.listed.iter().filter(|(listed, _)| listed.eq_ignore_ascii_case(name));
        let listed = Vec::from_iter(listed.map(|(_, origin)| origin));
        let allowed = if listed.is_empty() {
            let mut first = self.first.lock();
            match (&site, first.get(name)) {
                (Some(site), None) => {
                    first.insert(name.into(), site.clone());
                    return Ok(());
                }
                (Some(site), Some(first)) if site == first => return Ok(()),
                (_, first) => format!("{}, which got it first", first.map_or("the site", String::as_str)),
            }
        } else {
            let url = site.as_deref().and_then(|site| Url::parse(site).ok());
            if url.is_some_and(|url| listed.iter().any(|origin| origin.covers(&url))) {
                return Ok(());
            }
            Vec::from_iter(listed.iter().map(ToString::to_string)).join(" and ")
        };
        Err(WrongSite { name: name.into(), site: site.unwrap_or_else(|| "an unknown site".into()), allowed })
    }
}

/// Its origin or, for a local file or a `data:` page, which have none, its scheme.
fn site_of(url: &Url) -> String {
    let origin = url.origin();
    if origin.is_tuple() { origin.ascii_serialization() } else { format!("{}:", url.scheme()) }
}
