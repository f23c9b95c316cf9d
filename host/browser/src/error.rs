//! What can go wrong between KashSearch and Chrome.

use std::path::PathBuf;

use kashsearch_report::notice::Dialog;

use crate::cdp::CALL_LIMIT;
use crate::settle::NAVIGATION_LIMIT;

/// The result of anything that involves Chrome.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure of the browser, or of a page in it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No browser is installed where one usually is.
    #[error("no browser was found; install Chrome, Chromium, Edge or Brave, or set KASHSEARCH_CHROME to one")]
    NotInstalled,
    /// The browser could not be started.
    #[error("{} did not start: {reason}", program.display())]
    Launch {
        /// The browser.
        program: PathBuf,
        /// What the system or the browser said.
        reason: String,
    },
    /// The browser does not obey the proxy flags on which this setting rests.
    #[error(
        "{0} cannot be enforced, so no page was opened: the browser overrides its proxy flags, as a ProxySettings policy makes it do; set KASHSEARCH_CHROME to a browser without that policy"
    )]
    GuardOverridden(&'static str),
    /// A running browser could not be reached.
    #[error("could not attach to {endpoint}: {reason}")]
    Attach {
        /// Its scheme, host and port.
        endpoint: String,
        /// What went wrong.
        reason: String,
    },
    /// Another browser has the profile.
    #[error("the profile {} is in use by another browser; close that one, or use another --profile", .0.display())]
    ProfileInUse(PathBuf),
    /// The profile's folder cannot be used.
    #[error("cannot use the profile {}: {reason}", folder.display())]
    Profile {
        /// The folder.
        folder: PathBuf,
        /// What the system said.
        reason: String,
    },
    /// The browser did not take a part of the storage state.
    #[error("the browser refused {what} in --storage-state: {reason}")]
    StorageState {
        /// The part.
        what: String,
        /// What the browser said.
        reason: String,
    },
    /// A tab of an attached browser is its owner's to close.
    #[error("tab {0} belongs to the attached browser's user, so it is left open; use switch_tab to leave it")]
    NotOurTab(u32),
    /// The browser is gone.
    #[error("the browser died during the call, which may have taken effect; navigate to restart it")]
    Disconnected,
    /// The tab's process is gone.
    #[error("the tab crashed; navigate or reload to go on")]
    Crashed,
    /// The tab's process ended after an action had begun.
    #[error(
        "the tab crashed during the action, which may have landed; reload or navigate, and check before repeating it"
    )]
    CrashedInAction,
    /// The process of the frame that an action took place in ended during it.
    #[error("the frame crashed during the action, which may have landed; reload, and check before repeating it")]
    FrameCrashed,
    /// The tab is gone.
    #[error("the tab closed")]
    TabClosed,
    /// No open tab has this number.
    #[error("there is no tab {wanted}; the open tabs are {}", open.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))]
    NoSuchTab {
        /// The number.
        wanted: u32,
        /// The numbers that there are.
        open: Vec<u32>,
    },
    /// A script kept the page busy, and was interrupted.
    #[error("a script froze the page for {} s and was interrupted; call diff to see what it did, or navigate away", CALL_LIMIT.as_secs())]
    Frozen,
    /// The page can do nothing until its dialog is answered.
    #[error("a dialog is open: {0}")]
    Dialog(Dialog),
    /// There is no dialog to answer.
    #[error("no dialog of the browser's is open; one drawn by the page is answered by clicking its buttons")]
    NoDialog,
    /// A file input was read back, and lacks a file that it was given.
    #[error("the browser did not attach {}: the field takes only folders, or the browser cannot read that path", .0.display())]
    FileNotAttached(PathBuf),
    /// The document was replaced while it was being asked.
    #[error("the page navigated during the call; call diff to see where to")]
    DocumentGone,
    /// An address could not be loaded.
    #[error("could not load {url}: {reason}")]
    Navigation {
        /// The address.
        url: String,
        /// The network's error, in words.
        reason: String,
    },
    /// The next page did not arrive in time.
    #[error("the server sent no page within {} s, so the navigation was stopped", NAVIGATION_LIMIT.as_secs())]
    NavigationTimeout,
    /// The history has no entry in that direction.
    #[error("there is no {0} page in this tab's history")]
    EndOfHistory(&'static str),
    /// A plugin's action may not do that.
    #[error(transparent)]
    Forbidden(#[from] crate::Forbidden),
    /// A script threw.
    #[error("the script failed: {0}")]
    Script(String),
    /// A script's promise did not settle in time.
    #[error("the script gave no value within {} s", CALL_LIMIT.as_secs())]
    ScriptTimeout,
    /// Chrome did not answer in time.
    #[error("the browser did not answer {0} in time")]
    Timeout(&'static str),
    /// Chrome refused a command, or answered it in a form that is not understood.
    #[error("the browser refused {method}: {message}")]
    Protocol {
        /// The command.
        method: &'static str,
        /// What Chrome said.
        message: String,
    },
}

impl Error {
    /// The same failure, where input has been sent already.
    pub fn after_input(self) -> Self {
        if matches!(self, Self::Crashed) { Self::CrashedInAction } else { self }
    }
}
