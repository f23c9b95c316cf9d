//! What a person would have noticed, and a comparison of two pages would miss.
//!
//! Notices are told whatever the budget, so each is short and there are few of a kind.

mod toasts;

use std::fmt;
use std::path::PathBuf;

use kashsearch_page::Omission;
use kashsearch_page::refs::Label;
use kashsearch_page::secrets::Secrets;
use kashsearch_text::escape::{escape, quote};
use kashsearch_text::{clip, count};
use url::Url;

pub use self::toasts::{LiveMessage, standing_toasts, toasts};

/// How many notices of one kind a reply spells out.
const MAX_OF_A_KIND: usize = 4;

/// A dialog of the browser's own, opened by the page.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Dialog {
    /// What it asks for.
    pub kind: DialogKind,
    /// What it says.
    pub message: String,
}

/// What a [`Dialog`] asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DialogKind {
    /// Yes or no.
    Confirm,
    /// A line of text.
    Prompt,
    /// Whether to leave the page.
    Leave,
    /// A name and a password, for the server that the message names.
    SignIn,
}

impl fmt::Display for Dialog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = quote(&self.message, 300);
        match self.kind {
            DialogKind::Confirm => write!(f, "{message} waits for `accept dialog` or `dismiss dialog`"),
            DialogKind::Prompt => write!(f, "{message} waits for `accept dialog with TEXT` or `dismiss dialog`"),
            DialogKind::Leave => f.write_str("\"Leave this page?\" waits for `accept dialog` or `dismiss dialog`"),
            DialogKind::SignIn => {
                write!(f, "sign-in to {message} waits for `accept dialog with NAME and PASSWORD` or `dismiss dialog`")
            }
        }
    }
}

/// Something that happened. The strings are raw text from the page; they are escaped when shown.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Notice {
    /// The page was served with this status, 400 or more.
    HttpStatus(u16),
    /// A message came and went.
    Toast(String),
    /// A message came and is still shown.
    StandingToast(String),
    /// The browser refused to submit a form.
    Invalid {
        /// The field at fault.
        field: Label,
        /// The browser's reason.
        message: String,
    },
    /// An alert was shown and accepted.
    Alert(String),
    /// A dialog is waiting for an answer.
    Dialog(Dialog),
    /// The page asked for files.
    FileChooser,
    /// A tab opened and became the current one.
    TabOpened(u32),
    /// A tab closed.
    TabClosed {
        /// Its number.
        tab: u32,
        /// The tab that is current now.
        current: u32,
    },
    /// The browser blocked a pop-up to this address.
    PopupBlocked(String),
    /// A file was saved here.
    Download(PathBuf),
    /// A request that the action made went wrong.
    FailedRequest {
        /// Its method.
        method: String,
        /// Its address, without the origin if that is the page's.
        url: String,
        /// Its status or network error.
        reason: String,
    },
    /// A request that `intercept` watches was answered, or failed.
    Request {
        /// Its method.
        method: String,
        /// Its address, without the origin if that is the page's.
        url: String,
        /// Its status or network error.
        outcome: String,
    },
    /// The action made a script throw.
    Uncaught(String),
    /// What went wrong while the page loaded or between calls.
    Background {
        /// Console errors and uncaught ones.
        errors: usize,
        /// Requests that failed.
        failed_requests: usize,
    },
    /// Time ran out while this was still going on.
    Pending(String),
    /// The data lacks a part of the list that was asked for. The reason is already fit to show.
    Incomplete(String),
    /// The names of the actions for the page's site, already fit to show.
    Actions(String),
    /// A remark of KashSearch's own, already fit to show.
    Note(String),
}

impl Notice {
    /// Takes the secrets out of what it quotes of the page.
    pub fn scrub(&mut self, secrets: &Secrets) {
        if let Self::FailedRequest { url: text, .. } | Self::Pending(text) | Self::PopupBlocked(text) = self {
            *text = crate::traffic::mask_credentials(text);
        }
        match self {
            Self::Toast(text)
            | Self::StandingToast(text)
            | Self::Alert(text)
            | Self::Uncaught(text)
            | Self::Pending(text)
            | Self::PopupBlocked(text)
            | Self::Incomplete(text)
            | Self::Actions(text)
            | Self::Note(text)
            | Self::Invalid { message: text, .. }
            | Self::Dialog(Dialog { message: text, .. })
            | Self::FailedRequest { url: text, .. }
            | Self::Request { url: text, .. } => secrets.scrub(text),
            _ => {}
        }
    }

    /// Whether it tells of a failed request that was to change something on the site of the page at `address`.
    pub fn is_failed_write_to(&self, address: &str) -> bool {
        let Self::FailedRequest { method, url, .. } = self else { return false };
        let site =
            |url: &Url| url.host_str().map(|host| url.domain().and_then(psl::domain_str).unwrap_or(host).to_owned());
        let is_own =
            Url::parse(address).is_ok_and(|page| page.join(url).is_ok_and(|request| site(&request) == site(&page)));
        is_own && !matches!(method.as_str(), "GET" | "HEAD" | "OPTIONS")
    }

    /// Whether it is a message that `reply` has already.
    pub fn is_told_in(&self, reply: &str) -> bool {
        matches!(self, Self::StandingToast(text) if reply.contains(&escape(text)))
    }

    /// Whether it says that calls now go to another tab.
    pub fn is_of_tabs(&self) -> bool {
        matches!(self, Self::TabOpened(_) | Self::TabClosed { .. })
    }

    /// Drops repeats, and all but the first few of each kind, saying how many.
    pub fn condense(notices: Vec<Self>) -> Vec<Self> {
        let mut kept: Vec<Self> = Vec::new();
        let mut dropped = 0;
        for notice in notices {
            let of_its_kind =
                kept.iter().filter(|other| std::mem::discriminant(*other) == std::mem::discriminant(&notice));
            if kept.contains(&notice) {
                continue;
            }
            if of_its_kind.count() < MAX_OF_A_KIND || matches!(notice, Self::Note(_) | Self::Download(_)) {
                kept.push(notice);
            } else {
                dropped += 1;
            }
        }
        kept.extend((dropped > 0).then(|| Self::Note(format!("{dropped} more like these"))));
        kept
    }
}

impl From<Omission> for Notice {
    fn from(omission: Omission) -> Self {
        Self::Note(omission.to_string())
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |text: &str| escape(&clip(text, 160));
        match self {
            Self::HttpStatus(status) => write!(f, "HTTP {status}"),
            Self::Toast(text) => write!(f, "toast: {} (gone)", short(text)),
            Self::StandingToast(text) => write!(f, "toast: {}", short(text)),
            Self::Invalid { field, message } => write!(f, "invalid: {}: {}", field.bare(), short(message)),
            Self::Alert(message) => write!(f, "alert: {} (accepted)", quote(message, 300)),
            Self::Dialog(dialog) => write!(f, "dialog: {dialog}"),
            Self::FileChooser => f.write_str("dialog: a file chooser opened; answer it with `upload PATH`"),
            Self::TabOpened(tab) => write!(f, "tab {tab} opened and is current"),
            Self::TabClosed { tab, current } => write!(f, "tab {tab} closed; tab {current} is current"),
            Self::PopupBlocked(url) => write!(f, "pop-up blocked: {}", short(url)),
            Self::Download(path) => write!(f, "download: {}", path.display()),
            Self::FailedRequest { method, url, reason } => {
                write!(f, "failed: {} {} {reason}", short(method), short(url))
            }
            Self::Request { method, url, outcome } => write!(f, "request: {} {} {outcome}", short(method), short(url)),
            Self::Uncaught(message) => write!(f, "uncaught: {}", short(message)),
            Self::Background { errors, failed_requests } => {
                let counts = [(*errors, "error"), (*failed_requests, "failed request")];
                let parts: Vec<_> =
                    counts.into_iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(n, noun)).collect();
                write!(f, "console: {}", parts.join(", "))
            }
            Self::Pending(what) => write!(f, "pending: {}", short(what)),
            Self::Incomplete(reason) => write!(f, "incomplete: {reason}"),
            Self::Actions(names) => write!(f, "actions: {names}"),
            Self::Note(text) => write!(f, "note: {text}"),
        }
    }
}
