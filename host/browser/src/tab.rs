//! One tab: its state as Chrome's events describe it, and the way to ask things of it.

mod capture;
mod console;
mod dialogs;
mod drag;
mod emulation;
mod events;
mod fetching;
mod fields;
mod files;
mod frames;
mod inject;
mod intercept;
mod keyboard;
mod navigation;
mod network;
mod network_event;
mod page_tools;
mod pdf;
mod pointer;
mod popups;
mod proxy_login;
mod recovery;
mod requests;
mod restricted;
mod settling;
mod shadows;
mod shortcuts;
mod showing;
mod takeover;
mod workers;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use kashsearch_page::dom::DocumentId;
use kashsearch_report::notice::LiveMessage;
use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::capture::Snapshot;
use self::console::Console;
pub use self::console::Message;
use self::dialogs::Waiting;
pub use self::drag::Drag;
pub use self::fetching::{Fetch, Fetched};
pub use self::fields::Caret;
pub use self::files::Chooser;
use self::files::HeldFile;
pub(crate) use self::frames::Evaluation;
use self::frames::Frames;
use self::network::Network;
pub(crate) use self::network_event::Asked;
pub use self::page_tools::PageTool;
use self::page_tools::PageTools;
pub use self::pdf::PdfReader;
pub use self::pointer::{Align, Obstacle, Scrolled};
use self::popups::Popups;
pub use self::showing::Screenshot;
use crate::browser::START_LIMIT;
use crate::cdp::protocol::fetch::RequestId;
use crate::cdp::protocol::page::BringToFrontParams;
use crate::cdp::protocol::ping;
use crate::cdp::protocol::target::GetTargetInfoParams;
use crate::cdp::{Command, Done, Session};
use crate::journal::Journal;
use crate::log::PageStart;
use crate::settle::{Activity, Signal};
use crate::target::{Attached, TargetInfo};
use crate::worker::Worker;
use crate::{Error, Options, Result, Viewport};

/// What the present action has done so far.
struct Effects {
    began: Instant,
    /// The frame that it took place in, if not the top one.
    frame: Option<Arc<str>>,
    /// Whether the process of that frame has ended.
    has_frame_crashed: bool,
    /// Whether a new page has come, whose troubles are its own and not the action's.
    has_loaded: bool,
    /// Whether the agent itself asked for the address that is loading.
    is_addressed: bool,
    asked_for_tab: bool,
    popups: Popups,
    asked_for_download: bool,
    /// Whether a press was stopped because it, or its click, would have landed on something else.
    has_missed: bool,
    /// Whether a press reached its target and no click followed.
    lacks_click: bool,
    has_made_request: bool,
}

impl Effects {
    fn none() -> Self {
        let began = Instant::now();
        Self {
            began,
            frame: None,
            has_frame_crashed: false,
            has_loaded: false,
            is_addressed: false,
            asked_for_tab: false,
            popups: Popups::default(),
            asked_for_download: false,
            has_missed: false,
            lacks_click: false,
            has_made_request: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Health {
    Well,
    Crashed,
    Closed,
}

struct State {
    health: Health,
    viewport: Viewport,
    is_handheld: bool,
    activity: Activity,
    effects: Effects,
    frames: Frames,
    /// The origins of the page and of the frames that it has shown.
    origins: FxHashSet<String>,
    /// Its dedicated and service workers, each with the session that it was attached through.
    workers: Vec<(Session, Arc<Worker>)>,
    network: Network,
    console: Console,
    page_start: PageStart,
    page_tools: PageTools,
    dialog: Option<Waiting>,
    chooser: Option<Chooser>,
    /// What the file input that is being filled holds.
    held_files: Option<Vec<HeldFile>>,
    /// What the browser carries in a drag that the page has just handed to it.
    dragged: Option<Value>,
    /// Messages that were seen since the last capture.
    live_messages: Vec<LiveMessage>,
    /// Whether the page has changed since the last capture.
    has_changed: bool,
    has_shown_a_page: bool,
    /// The id of the download that began last.
    download: Option<String>,
    /// The requests for which the proxy was given its password.
    sent_proxy_login: FxHashSet<RequestId>,
    /// The document in which a match is outlined.
    outlined: Option<DocumentId>,
}

impl State {
    fn observe(&mut self, signal: Signal) {
        self.activity.observe(signal, Instant::now());
    }

    /// Whether what happens now is the doing of an action.
    fn is_caused(&self) -> bool {
        self.activity.is_acting() && !self.effects.has_loaded
    }

    /// What keeps the page from answering, if anything.
    fn obstacle(&self) -> Option<Error> {
        match self.health {
            Health::Well if self.effects.has_frame_crashed && self.activity.is_acting() => Some(Error::FrameCrashed),
            Health::Well => self.dialog.as_ref().map(|waiting| Error::Dialog(waiting.dialog.clone())),
            Health::Crashed => Some(Error::Crashed),
            Health::Closed => Some(Error::TabClosed),
        }
    }
}

/// A tab or a pop-up.
pub struct Tab {
    number: u32,
    /// Its target's id, which is also that of its top frame.
    target: Arc<str>,
    opened_at: Instant,
    session: Session,
    journal: Arc<Journal>,
    state: Mutex<State>,
    model: tokio::sync::Mutex<capture::Model>,
    is_driven: AtomicBool,
    /// Whether its context is one of several in the browser.
    is_isolated: bool,
    options: Arc<Options>,
}

impl Tab {
    pub(crate) fn attach(
        number: u32,
        session: Session,
        attached: &Attached,
        options: &Arc<Options>,
        journal: Arc<Journal>,
        is_isolated: bool,
    ) -> Arc<Self> {
        let state = State {
            health: Health::Well,
            viewport: options.viewport,
            is_handheld: false,
            activity: Activity::default(),
            effects: Effects::none(),
            frames: Frames::default(),
            origins: FxHashSet::default(),
            workers: Vec::new(),
            network: Network::default(),
            console: Console::default(),
            page_start: PageStart::default(),
            page_tools: PageTools::default(),
            dialog: None,
            chooser: None,
            held_files: None,
            dragged: None,
            live_messages: Vec::new(),
            has_changed: true,
            has_shown_a_page: false,
            download: None,
            sent_proxy_login: FxHashSet::default(),
            outlined: None,
        };
        Arc::new(Self {
            number,
            target: attached.target_info.target_id.as_str().into(),
            opened_at: Instant::now(),
            session,
            journal,
            state: Mutex::new(state),
            model: tokio::sync::Mutex::default(),
            is_driven: AtomicBool::new(false),
            is_isolated,
            options: Arc::clone(options),
        })
    }

    /// Its number, from 1. No other tab of its context ever has it.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// Its title and address. The browser knows these even while the page is blocked.
    pub async fn title_and_url(&self) -> Result<(String, String)> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Reply {
            target_info: TargetInfo,
        }
        let Reply { target_info } = self.session.call(&GetTargetInfoParams::default()).await?;
        Ok((target_info.title, target_info.url))
    }

    /// Sends a command that the page has to answer.
    async fn call<R: DeserializeOwned>(&self, command: &dyn Command) -> Result<R> {
        self.check()?;
        self.answer(&self.session, self.session.call(command)).await
    }

    fn check(&self) -> Result<()> {
        self.state.lock().obstacle().map_or(Ok(()), Err)
    }

    /// Waits for the reply to a command, unless something keeps the page from giving it.
    async fn answer<R>(&self, session: &Session, reply: impl Future<Output = Result<R>>) -> Result<R> {
        let outcome = tokio::select! {
            biased;
            outcome = reply => outcome,
            obstacle = self.journal.until(|| self.state.lock().obstacle()) => Err(obstacle),
        };
        match outcome {
            Err(Error::Timeout(_)) => Err(self.interrupt(session).await),
            outcome => outcome,
        }
    }

    /// Waits for the blank page that a new tab loads. A navigation that overtakes it is lost, or crashes the tab.
    pub(crate) async fn ready(&self) -> Result<()> {
        self.session.call_within::<Done>(START_LIMIT, &ping()).await.map(drop)
    }

    pub(crate) fn target(&self) -> &str {
        &self.target
    }

    pub(crate) fn opened_at(&self) -> Instant {
        self.opened_at
    }

    pub(crate) fn has_session(&self, session: &Session) -> bool {
        self.session.is(session)
    }

    /// Whether it has ever shown anything but a blank page.
    pub fn has_shown_a_page(&self) -> bool {
        self.state.lock().has_shown_a_page
    }

    pub(crate) fn has_begun_download(&self, id: &str) -> bool {
        self.state.lock().download.as_deref() == Some(id)
    }

    pub(crate) fn shows(&self, document: DocumentId) -> bool {
        self.state.lock().frames.showing(document).is_some()
    }

    pub(crate) fn bring_to_front(&self) {
        self.session.post(&BringToFrontParams {});
    }

    pub(crate) fn mark_closed(&self) {
        let mut state = self.state.lock();
        state.health = Health::Closed;
        let workers = state.workers.iter().map(|(_, worker)| &worker.session);
        state.frames.sessions().iter().chain(workers).chain([&self.session]).for_each(Session::forget);
    }
}
