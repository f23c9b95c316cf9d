//! The process that holds a session's browser.
//!
//! Every caller is greeted at once, and only errands wait their turn, so `close` never does.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::task::JoinSet;

use super::door::{Door, Line, OpenDoor};
use super::{Greeting, Request, VERSION, secrets};
use crate::cli::arguments::Invocation;
use crate::cli::report::{Fault, Report};
use crate::cli::{GRACE, with_engine};
use crate::{Config, Engine};

/// The kinds of error with which a browser fails to start.
const LAUNCH_FAULTS: [&str; 2] = ["setting", "browser"];

struct Daemon {
    engine: Engine,
    greeting: Greeting,
    /// Whether a browser has ever started. An errand's turn lasts as long as it holds this lock.
    has_started: Mutex<bool>,
}

/// Holds a browser for the commands that come. The configuration arrives on stdin.
pub(in crate::cli) async fn host(invocation: &Invocation) -> Result<Report, Fault> {
    let config: Config = serde_json::from_reader(io::stdin()).map_err(io::Error::from)?;
    let door = Door::new(&config.home(), &invocation.session)?;
    let open_door = door.open()?;
    writeln!(io::stdout())?;

    let greeting = Greeting { version: VERSION.into(), config: serde_json::json!(config), secrets: secrets(&config) };
    let daemon = Arc::new(Daemon { engine: Engine::new(config), greeting, has_started: Mutex::new(false) });
    let mut last_caller = None;
    let serve = async |engine: &Engine| {
        last_caller = daemon.attend(&open_door, Duration::from_secs(invocation.idle.into())).await?;
        engine.rescue_recording().await.map(|news| door.leave_note(&news)).transpose()?;
        Ok(Report::default())
    };
    let report = with_engine(daemon.engine.clone(), serve).await;
    // `close` returns when its line is cut, and by then the next command must be able to start afresh.
    drop(open_door);
    drop(last_caller);
    report
}

impl Daemon {
    /// Returns when the session is to end, with the caller that ended it. That cancels all errands.
    async fn attend(self: &Arc<Self>, door: &OpenDoor, idle: Duration) -> io::Result<Option<Line>> {
        let mut callers = JoinSet::new();
        loop {
            tokio::select! {
                biased;
                Some(answered) = callers.join_next() => {
                    if let Ok(Some(last_caller)) = answered {
                        return Ok(Some(last_caller));
                    }
                }
                line = door.accept() => drop(callers.spawn(Arc::clone(self).answer(line?))),
                () = door.removed(), if callers.is_empty() => return Ok(None),
                () = tokio::time::sleep(idle), if callers.is_empty() => return Ok(None),
            }
        }
    }

    /// Does what one caller asks. Gives its line back if that ends the session.
    async fn answer(self: Arc<Self>, mut line: Line) -> Option<Line> {
        let request = tokio::time::timeout(GRACE, async {
            line.send(&self.greeting).await?;
            line.receive().await
        });
        let Request::Run(errand) = request.await.ok()?.ok()? else { return Some(line) };
        let work = async {
            let mut has_started = self.has_started.lock().await;
            let report = errand.run(&self.engine).await;
            *has_started = *has_started || self.engine.is_running().await;
            let is_launch_fault = report.kind.as_deref().is_some_and(|kind| LAUNCH_FAULTS.contains(&kind));
            (report, is_launch_fault && !*has_started)
        };
        let (report, cannot_start) = tokio::select! {
            done = work => done,
            () = line.closed() => return None,
        };
        let _ = line.send(&report).await;
        // Settings with which no browser starts bind nobody. After any other refusal, the guards have to stay.
        cannot_start.then_some(line)
    }
}
