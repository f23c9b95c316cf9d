//! The background browser that commands share: the process that holds it, and a command's side of the talk.
//!
//! Invariant: a command is sent only after a greeting, and only once, so no retry can repeat an action.

mod door;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::process::Stdio;
use std::time::{Duration, Instant};

use kashsearch_core::intent::Values;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use self::door::{Door, Line, OpenDoor};
use super::arguments::Invocation;
use super::errand::Errand;
use super::report::{Fault, Report};
use super::{GRACE, with_engine};
use crate::{Config, Engine};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What a session says first, so that a command can tell whether it is the one that was asked for.
#[derive(Serialize, Deserialize)]
struct Greeting {
    version: String,
    config: serde_json::Value,
    secrets: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
enum Request {
    Run(Box<Errand>),
    Close,
}

/// Holds a browser for the commands that come, one at a time. The configuration arrives on stdin.
pub(super) async fn host(invocation: &Invocation) -> Result<Report, Fault> {
    let config: Config = serde_json::from_reader(io::stdin()).map_err(io::Error::from)?;
    let door = Door::new(&config.home(), &invocation.session)?.open()?;
    writeln!(io::stdout())?;

    let greeting = Greeting { version: VERSION.into(), config: serde_json::json!(config), secrets: secrets(&config) };
    let mut last_caller = None;
    let serve = async |engine: &Engine| {
        last_caller = attend(&door, engine, &greeting, Duration::from_secs(invocation.idle.into())).await?;
        Ok(Report::default())
    };
    let report = with_engine(Engine::new(config), serve).await;
    // `close` returns when its line is cut, and by then the next command must be able to start afresh.
    drop(door);
    drop(last_caller);
    report
}

/// Returns when the session is to end, with the caller that ended it.
async fn attend(door: &OpenDoor, engine: &Engine, greeting: &Greeting, idle: Duration) -> io::Result<Option<Line>> {
    let mut has_started = false;
    loop {
        let mut line = tokio::select! {
            line = door.accept() => line?,
            () = door.removed() => return Ok(None),
            () = tokio::time::sleep(idle) => return Ok(None),
        };
        let request = tokio::time::timeout(GRACE, async {
            line.send(greeting).await?;
            line.receive().await
        });
        let errand = match request.await {
            Ok(Ok(Request::Run(errand))) => errand,
            Ok(Ok(Request::Close)) => return Ok(Some(line)),
            _ => continue,
        };
        let report = tokio::select! {
            report = errand.run(engine) => report,
            () = line.closed() => continue,
        };
        let _ = line.send(&report).await;
        // Without a browser there is nothing to keep, least of all the settings with which it would not start.
        has_started = has_started || engine.is_running().await;
        if !has_started {
            return Ok(None);
        }
    }
}

fn secrets(config: &Config) -> BTreeMap<String, String> {
    let mut values = Values::default();
    config.all_secrets().add_to(&mut values);
    values.iter().map(|(name, value)| (name.into(), value.into())).collect()
}

/// A command's side.
pub(super) struct Client<'a> {
    invocation: &'a Invocation,
    door: Door,
}

impl<'a> Client<'a> {
    pub(super) fn new(invocation: &'a Invocation) -> Result<Self, Fault> {
        let home = invocation.settings.config.home();
        let door = Door::new(&home, &invocation.session).map_err(|cause| Fault::File { path: home, cause })?;
        Ok(Self { invocation, door })
    }

    /// Has the session run `errand`, after starting one if there is none.
    pub(super) async fn send(&self, errand: Errand) -> Result<Report, Fault> {
        let (mut line, greeting) = self.call(true).await?.ok_or_else(|| self.fault("did not start"))?;
        let settings = self.differences(&greeting);
        if !settings.is_empty() {
            return Err(Fault::Settings { session: self.invocation.session.clone(), settings });
        }
        line.send(&Request::Run(errand.into())).await?;
        line.receive().await.map_err(|_| self.fault("ended during the command, which may have taken effect"))
    }

    pub(super) async fn close(&self) -> Result<Report, Fault> {
        let Some((mut line, _)) = self.call(false).await? else { return Ok(Report::text("no session was running")) };
        line.send(&Request::Close).await?;
        line.closed().await;
        Ok(Report::text("closed"))
    }

    fn differences(&self, running: &Greeting) -> Vec<String> {
        let config = Config::deserialize(&running.config).ok().filter(|_| running.version == VERSION);
        let Some(config) = config else { return vec!["version of KashSearch".into()] };
        let settings = &self.invocation.settings;
        let secrets =
            secrets(&settings.config).into_iter().filter(|(name, value)| running.secrets.get(name) != Some(value));
        settings
            .differing_from(&config)
            .into_iter()
            .chain(secrets.map(|(name, _)| format!("KASHSEARCH_SECRET_{name}")))
            .collect()
    }

    /// Reaches the session and waits to be greeted. One that is just ending greets nobody, and is waited out.
    async fn call(&self, may_start: bool) -> Result<Option<(Line, Greeting)>, Fault> {
        let mut deadline = None;
        loop {
            let turn = self.door.turn().await?;
            let is_running = self.door.is_alive()? || (may_start && self.start().await?);
            if !is_running {
                return Ok(None);
            }
            let line = self.door.connect().await;
            drop(turn);
            if let Ok(mut line) = line
                && let Ok(greeting) = line.receive().await
            {
                return Ok(Some((line, greeting)));
            }
            if Instant::now() > *deadline.get_or_insert(Instant::now() + GRACE * 2) {
                return Err(self.fault("does not answer; use another --session"));
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    /// Starts the session, and says whether it came up.
    async fn start(&self) -> io::Result<bool> {
        let Invocation { session, idle, settings, .. } = self.invocation;
        let mut command = tokio::process::Command::new(std::env::current_exe()?);
        command.args(["session", &format!("--session={session}"), &format!("--idle={idle}")]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(self.door.log())?);
        // Out of reach of the terminal's Ctrl+C.
        #[cfg(unix)]
        command.process_group(0);
        #[cfg(windows)]
        command.creation_flags(DETACHED_PROCESS);

        let mut child = command.spawn()?;
        let (mut input, mut output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        // Not as flags, which other users can see, since an address may hold a password.
        input.write_all(&serde_json::to_vec(&settings.config)?).await?;
        drop(input);
        Ok(output.read_u8().await.is_ok())
    }

    fn fault(&self, problem: &'static str) -> Fault {
        Fault::Session { session: self.invocation.session.clone(), problem, log: self.door.log() }
    }
}

#[cfg(windows)]
const DETACHED_PROCESS: u32 = 0x8;
