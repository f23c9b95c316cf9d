//! Holds a plugin's action to its sites while it runs.
//!
//! Two things do that, and either would be enough to keep other sites unread. A request for a document elsewhere is
//! aborted before it is sent, redirects too, so the page stays as it was. And a capture refuses a page that is
//! elsewhere all the same, and leaves such frames out. What a page on those sites loads for itself is its own business.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kashsearch_page::site::Site;
use kashsearch_report::notice::Notice;
use kashsearch_text::list;
use parking_lot::Mutex;
use url::Url;

use crate::interception::Paused;
use crate::journal::Journal;

/// What an action may not do. No message quotes anything of another site.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Forbidden {
    /// Something lies outside its sites.
    #[error("{what} is outside the plugin's sites: {sites}")]
    OffSite {
        /// What does.
        what: &'static str,
        /// The sites.
        sites: String,
    },
    /// It may only read.
    #[error("{0} needs an action that declares access: 'write'")]
    ReadOnly(String),
    /// No action may.
    #[error("a plugin's action cannot {0}")]
    Denied(String),
}

impl Forbidden {
    /// Its word in `wit/tools.wit`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::OffSite { .. } => "off_site",
            Self::ReadOnly(_) => "read_only",
            Self::Denied(_) => "denied",
        }
    }
}

/// The bounds of the action that is running.
pub struct Fence {
    sites: Vec<Site>,
    may_write: bool,
    /// The tab that it began in. The others that were open then are left to themselves.
    first_tab: u32,
    /// The number of the first tab to open since.
    next_tab: u32,
    /// Whether a request of its own is under way.
    is_requesting: AtomicBool,
    /// The first thing that was stopped since this was last asked.
    stopped: Mutex<Option<Forbidden>>,
}

/// Keeps a [`Fence`] up until it is dropped.
pub struct Confinement(pub(crate) Arc<Journal>);

impl Drop for Confinement {
    fn drop(&mut self) {
        *self.0.fence.lock() = None;
    }
}

impl Fence {
    pub(crate) fn new(sites: Vec<Site>, may_write: bool, first_tab: u32, next_tab: u32) -> Self {
        Self { sites, may_write, first_tab, next_tab, is_requesting: false.into(), stopped: Mutex::default() }
    }

    /// Whether `address` is on one of its sites.
    pub fn covers(&self, address: &str) -> bool {
        Url::parse(address).is_ok_and(|url| self.sites.iter().any(|site| site.covers(&url)))
    }

    /// Refuses `address`, which is that of `what`, unless it is on one of its sites.
    pub fn admit(&self, what: &'static str, address: &str) -> Result<(), Forbidden> {
        if self.covers(address) { Ok(()) } else { Err(self.off_site(what)) }
    }

    /// The refusal of `what`.
    pub fn off_site(&self, what: &'static str) -> Forbidden {
        Forbidden::OffSite { what, sites: list(self.sites.iter().map(Site::to_string), 8, "site") }
    }

    /// Refuses `what`, which may change something, unless the action may write.
    pub fn admit_write(&self, what: impl Into<String>) -> Result<(), Forbidden> {
        if self.may_write { Ok(()) } else { Err(Forbidden::ReadOnly(what.into())) }
    }

    /// What a relative address is taken from: the open page if that is on one of its sites, and else the first of those.
    pub fn base(&self, page: Option<String>) -> Option<String> {
        page.filter(|page| self.covers(page)).or_else(|| self.sites.iter().find_map(Site::home).map(String::from))
    }

    /// A page from which `url` can be requested.
    pub fn home_of(&self, url: &Url) -> Url {
        let site = self.sites.iter().find(|site| site.covers(url));
        let root = || url.join("/").ok().filter(|root| self.covers(root.as_str()));
        site.and_then(Site::home).or_else(root).unwrap_or_else(|| url.clone())
    }

    /// Whether the tab of this number opened while the action ran.
    pub fn has_opened(&self, tab: u32) -> bool {
        tab >= self.next_tab
    }

    /// Fails once for each time that a navigation or a redirect was stopped.
    pub fn check(&self) -> Result<(), Forbidden> {
        self.stopped.lock().take().map_or(Ok(()), Err)
    }

    pub(crate) fn set_requesting(&self, is_requesting: bool) {
        self.is_requesting.store(is_requesting, Ordering::Relaxed);
    }

    /// Whether the document at `address` may be read. One that has no address of its own is its parent's work.
    pub(crate) fn shows(&self, address: &str) -> bool {
        let is_made_here = ["about:", "data:", "chrome-error:"].iter().any(|scheme| address.starts_with(scheme));
        is_made_here || self.covers(address.strip_prefix("blob:").unwrap_or(address))
    }

    /// Whether `request`, which the tab of this number has made, is to be aborted. That is noted in `journal`.
    pub(crate) fn stops(&self, request: &Paused, tab: u32, is_top: bool, journal: &Journal) -> bool {
        let is_own_redirect = request.is_redirect() && self.is_requesting.load(Ordering::Relaxed);
        let is_watched = tab == self.first_tab || self.has_opened(tab);
        if !is_watched || !(request.is_document() || is_own_redirect) {
            return false;
        }
        let is_page = is_top && request.is_document();
        let verdict = match self.admit(if request.is_redirect() { "a redirect" } else { "a navigation" }, request.url())
        {
            Ok(()) if is_page && request.method() != "GET" => self.admit_write("sending a form"),
            verdict => verdict,
        };
        let Err(refusal) = verdict else { return false };
        if is_page || !request.is_document() {
            self.stopped.lock().get_or_insert(refusal);
        } else {
            // Adverts and the like come unasked, so a frame fails no step.
            journal.note(Notice::Note("a frame outside the plugin's sites was not loaded".into()));
        }
        true
    }
}
