//! Holds requests back on the browser's own session, which sees those of every tab and worker.
//!
//! It has to begin before any worker does. Chrome cannot hold the requests of a shared worker that has started, and
//! attaching to a new one comes too late now and then.

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use crate::Result;
use crate::cdp::{Done, Session};
use crate::interception::{NO_ADDRESS, hold_matching};

pub(crate) struct Holding {
    browser: Session,
    /// Whether requests for files are held at all times.
    holds_files: bool,
    /// The contexts that have a block or a mock. While there is one, every request is held.
    interfering: Mutex<FxHashSet<Option<String>>>,
}

impl Holding {
    pub fn new(browser: Session, holds_files: bool) -> Self {
        Self { browser, holds_files, interfering: Mutex::default() }
    }

    pub async fn begin(&self) -> Result<()> {
        self.hold(false).await.map(drop)
    }

    /// Notes at once whether the context of this id has a block or a mock, and resolves when that is in force.
    pub fn update(&self, context: Option<&str>, interferes: bool) -> impl Future<Output = ()> + use<> {
        let (mut interfering, context) = (self.interfering.lock(), context.map(String::from));
        let has_changed = if interferes { interfering.insert(context) } else { interfering.remove(&context) };
        let reply = has_changed.then(|| self.hold(!interfering.is_empty()));
        async move { drop(futures::future::OptionFuture::from(reply).await) }
    }

    fn hold(&self, holds_all: bool) -> impl Future<Output = Result<Done>> + use<> {
        let pattern = match (holds_all, self.holds_files) {
            (true, _) => "*",
            (false, true) => "file:*",
            (false, false) => NO_ADDRESS,
        };
        self.browser.call(&hold_matching(pattern))
    }
}
