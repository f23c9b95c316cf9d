//! Which browser to use, and how its contexts are set up.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Endpoint, FileGuard, Origin, PdfReader, Proxy, SecretSites, StorageState};

/// How to start a browser.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// A running browser to attach to, in place of launching one.
    pub endpoint: Option<Endpoint>,
    /// The browser to launch; by default the first one found.
    pub program: Option<PathBuf>,
    /// Whether it has a window.
    pub headed: bool,
    /// Whether it is for many agents, each in a context of its own.
    pub is_shared: bool,
    /// The folder that keeps its cookies and storage between runs; by default a temporary one.
    pub profile: Option<PathBuf>,
    /// The cookies and storage that each context starts with.
    pub storage_state: Option<StorageState>,
    /// The server that requests go through.
    pub proxy: Option<Proxy>,
    /// The only origins that a launched browser may reach; all if there are none. They take the place of a proxy.
    pub origins: Vec<Origin>,
    /// Which local files pages may load; by default any that Chrome lets them.
    pub files: Option<FileGuard>,
    /// Whether a page is loaded although its certificate is not valid.
    pub ignore_https_errors: bool,
    /// The size of a new tab's page.
    pub viewport: Viewport,
    /// The folder that downloads are saved in.
    pub downloads: PathBuf,
    /// The most bytes in a download.
    pub download_limit: Option<u64>,
    /// What shows a PDF as a page. Without one, a PDF is only saved.
    pub pdf_reader: Option<Arc<dyn PdfReader>>,
    /// Whether mocks are kept from running code in a page.
    pub denies_mocked_code: bool,
    /// The sites that each secret may be given to.
    pub secret_sites: SecretSites,
}

/// The size of a page on screen, in CSS pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Viewport {
    /// Across.
    pub width: u32,
    /// Down.
    pub height: u32,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { width: 1280, height: 720 }
    }
}

impl fmt::Display for Viewport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
