//! The process that holds a session's browser.
//!
//! Every caller is greeted at once, and only requests wait their turn, so `close` never does.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::task::JoinSet;

use super::files::{Connection, SessionFiles, SessionListener};
use super::{Call, Greeting, Request, Response, VERSION, secrets};
use crate::cli::arguments::Invocation;
use crate::cli::report::{Fault, Report};
use crate::cli::{GRACE, with_engine};
use crate::config::variables::SECRET_PREFIX;
use crate::{Config, Engine};

/// The kinds of error with which a browser fails to start.
const LAUNCH_FAULTS: [&str; 2] = ["setting", "browser"];

struct Daemon {
    engine: Engine,
    name: String,
    config: Config,
    /// Whether a browser has ever started. A request's turn lasts as long as it holds this lock.
    has_started: Mutex<bool>,
}

/// Holds a browser for the commands that come. The configuration arrives on stdin.
pub(in crate::cli) async fn host(invocation: &Invocation) -> Result<Report, Fault> {
    let config: Config = serde_json::from_reader(io::stdin()).map_err(io::Error::from)?;
    let files = SessionFiles::new(&config.home(), &invocation.session)?;
    let listener = files.open()?;
    writeln!(io::stdout())?;

    let (engine, name) = (Engine::new(config.clone()), invocation.session.clone());
    let daemon = Arc::new(Daemon { engine, name, config, has_started: Mutex::new(false) });
    let mut last_caller = None;
    let serve = async |engine: &Engine| {
        last_caller = daemon.attend(&listener, Duration::from_secs(invocation.idle.into())).await?;
        engine.rescue_recording().await.map(|news| files.leave_note(&news)).transpose()?;
        Ok(Report::default())
    };
    let report = with_engine(daemon.engine.clone(), serve).await;
    // `close` returns when its connection is cut, and by then the next command must be able to start afresh.
    drop(listener);
    drop(last_caller);
    report
}

impl Daemon {
    /// Returns when the session is to end, with the caller that ended it. That cancels all requests.
    async fn attend(self: &Arc<Self>, listener: &SessionListener, idle: Duration) -> io::Result<Option<Connection>> {
        let mut callers = JoinSet::new();
        loop {
            tokio::select! {
                biased;
                Some(answered) = callers.join_next() => {
                    if let Ok(Some(last_caller)) = answered {
                        return Ok(Some(last_caller));
                    }
                }
                connection = listener.accept() => drop(callers.spawn(Arc::clone(self).answer(connection?))),
                () = listener.removed(), if callers.is_empty() => return Ok(None),
                () = tokio::time::sleep(idle), if callers.is_empty() => return Ok(None),
            }
        }
    }

    /// Does what one caller asks. Gives its connection back if that ends the session.
    async fn answer(self: Arc<Self>, mut connection: Connection) -> Option<Connection> {
        let request = tokio::time::timeout(GRACE, async {
            connection.send(&Greeting { version: VERSION.into() }).await?;
            connection.receive().await
        });
        let Request::Run(call) = request.await.ok()?.ok()? else { return Some(connection) };
        let settings = self.differences(&call);
        if !settings.is_empty() {
            let refusal = Fault::Settings { session: self.name.clone(), settings };
            let _ = connection.send(&Response::Report(refusal.into())).await;
            return None;
        }
        let (engine, mut updates) = self.engine.with_progress();
        let mut work = std::pin::pin!(async {
            let mut has_started = self.has_started.lock().await;
            let report = call.request.run(&engine, &self.config).await;
            *has_started = *has_started || self.engine.is_running().await;
            let is_launch_fault = report.kind.as_deref().is_some_and(|kind| LAUNCH_FAULTS.contains(&kind));
            (report, is_launch_fault && !*has_started)
        });
        let (report, cannot_start) = loop {
            tokio::select! {
                done = &mut work => break done,
                progress = updates.next() => connection.send(&Response::Progress(progress)).await.ok()?,
                () = connection.closed() => return None,
            }
        };
        let _ = connection.send(&Response::Report(report)).await;
        // The next command may mend the settings with which no browser starts. The guards among them are on disk.
        cannot_start.then_some(connection)
    }

    /// The flags and variables that a caller gave with other values than this session has.
    fn differences(&self, call: &Call) -> Vec<String> {
        let own = secrets(&self.config);
        let secrets = call.secrets.iter().filter(|(name, value)| own.get(*name) != Some(value));
        let mut differences = call.settings.differing_from(&self.config);
        differences.extend(secrets.map(|(name, _)| format!("{SECRET_PREFIX}{name}")));
        differences
    }
}
