//! One Chrome, and the routing of its tabs and downloads to the contexts that own them.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::cdp::{Done, Event, Session};
use crate::launch::Process;
use crate::{Context, Error, Result};

/// How long a browser may take to start.
pub(crate) const START_LIMIT: Duration = Duration::from_secs(30);

/// How to start a browser.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The browser; by default the first one found.
    pub program: Option<PathBuf>,
    /// Whether it has a window.
    pub headed: bool,
    /// The size of a new tab's page.
    pub viewport: Viewport,
    /// The folder that downloads are saved in.
    pub downloads: PathBuf,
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

/// A target that Chrome has attached us to. A new one runs no script until it is told to.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Attached {
    pub session_id: String,
    pub target_info: TargetInfo,
    pub waiting_for_debugger: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TargetInfo {
    pub target_id: String,
    pub url: String,
    pub title: String,
    pub opener_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Detached {
    pub session_id: String,
}

/// Asks to be attached to every target of these kinds before it runs.
pub(crate) fn auto_attach(kinds: &[&str]) -> Value {
    let filter: Vec<_> = kinds.iter().map(|kind| json!({ "type": kind })).collect();
    json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter })
}

/// A running Chrome. Dropping it ends the browser.
pub struct Browser {
    session: Session,
    context: Arc<Context>,
    _connection: tokio_util::sync::DropGuard,
    _process: Process,
}

impl Browser {
    /// Starts a browser whose first tab has the number `first_tab`.
    pub async fn launch(options: &Options, first_tab: u32) -> Result<Self> {
        let (process, transport) = Process::start(options).await?;
        let (session, connection) = Session::open(transport);
        let context = Arc::new(Context::new(session.clone(), options, first_tab));
        let owner = Arc::clone(&context);
        session.listen(move |session, event| route(session, event, &owner));

        let attached = session.call_within::<Done>(START_LIMIT, "Target.setAutoAttach", auto_attach(&["page"]));
        context.allow_downloads();
        match attached.await.and(context.first_tab().await) {
            Ok(()) => Ok(Self { session, context, _connection: connection, _process: process }),
            Err(Error::Disconnected) => Err(process.failure()),
            Err(error) => Err(error),
        }
    }

    /// The context that the browser started with.
    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    /// Whether it still answers.
    pub fn is_alive(&self) -> bool {
        !self.session.is_closed()
    }
}

fn route(browser: &Session, event: &Event<'_>, context: &Context) {
    match event.method {
        "Target.attachedToTarget" => {
            if let Some(attached) = event.read::<Attached>() {
                context.adopt(browser.child(&attached.session_id), &attached);
            }
        }
        "Target.detachedFromTarget" => {
            if let Some(Detached { session_id }) = event.read() {
                context.release(&browser.child(&session_id));
            }
        }
        "Browser.downloadWillBegin" | "Browser.downloadProgress" => context.observe_download(event),
        _ => {}
    }
}
