//! KashSearch's Chrome driver: launch, capture, input and settling.
//!
//! A [`Browser`] holds [`Context`]s, each one agent's set of [`Tab`]s. A tab gives out the page model of
//! `kashsearch-page` and takes real input; what to do with either is the engine's business.
//!
//! Invariants: every wait on Chrome has a deadline, and JavaScript takes its arguments as data.

mod browser;
mod cdp;
mod context;
mod credentials;
mod downloads;
mod error;
mod fence;
mod guard;
mod interception;
mod journal;
mod launch;
mod log;
mod options;
mod private;
mod proxy;
mod scratch;
mod scripts;
mod secret_sites;
pub mod settle;
mod storage;
mod tab;
mod target;
mod tls;
mod traffic;
mod worker;

pub use kashsearch_page::site::Origin;

pub use self::browser::Browser;
pub use self::cdp::Endpoint;
pub use self::context::{Context, Numbering};
pub use self::error::{Error, Result};
pub use self::fence::{Confinement, Fence, Forbidden};
pub use self::guard::FileGuard;
pub use self::launch::{lacks_sandbox, locate, reachable_folder};
pub use self::log::LogMark;
pub use self::options::{Options, Viewport};
pub use self::private::{create_private_folder, private_temporary_folder};
pub use self::proxy::Proxy;
pub use self::secret_sites::{SecretSites, WrongSite};
pub use self::storage::StorageState;
pub use self::tab::{
    Align, Caret, Chooser, Drag, Fetch, Fetched, Message, Obstacle, PageTool, PdfReader, Screenshot, Scrolled,
    Snapshot, Tab,
};
pub use self::tls::install_tls_provider;
