//! A command's side of a session.

use std::fs::File;
use std::io;
use std::process::Stdio;
use std::time::Duration;

use serde::Deserialize;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::{sleep, timeout};

use super::door::{Door, Line};
use super::{Greeting, Request, VERSION, secrets};
use crate::Config;
use crate::cli::GRACE;
use crate::cli::arguments::Invocation;
use crate::cli::errand::Errand;
use crate::cli::report::{Fault, Report};

/// How long a session may stay silent. One that is ending greets nobody until its browser has closed.
const SILENCE_LIMIT: Duration = GRACE.saturating_add(Duration::from_secs(5));
/// How often a command that is waiting makes sure that its session still answers.
const PULSE: Duration = Duration::from_secs(2);

pub(in crate::cli) struct Client<'a> {
    invocation: &'a Invocation,
    door: Door,
}

impl<'a> Client<'a> {
    pub(in crate::cli) fn new(invocation: &'a Invocation) -> Result<Self, Fault> {
        let home = invocation.settings.config.home();
        let door = Door::new(&home, &invocation.session).map_err(|cause| Fault::File { path: home, cause })?;
        Ok(Self { invocation, door })
    }

    /// Has the session run `errand`, after starting one if there is none.
    pub(in crate::cli) async fn send(&self, errand: Errand) -> Result<Report, Fault> {
        let (mut line, greeting) = self.call(true).await?.ok_or_else(|| self.fault("did not start"))?;
        let settings = self.differences(&greeting);
        if !settings.is_empty() {
            return Err(Fault::Settings { session: self.invocation.session.clone(), settings });
        }
        line.send(&Request::Run(errand.into())).await?;
        let mut report: Report = tokio::select! {
            report = line.receive() => {
                report.map_err(|_| self.fault("ended during the command, which may have taken effect"))?
            }
            () = self.fallen_silent() => return Err(self.silence()),
        };
        report.asides.extend(self.door.take_note().map(|news| format!("note: when the session last ended, {news}")));
        Ok(report)
    }

    /// Ends the session, and with it any command that is running.
    pub(in crate::cli) async fn close(&self) -> Result<Report, Fault> {
        let mut lines = vec!["no session was running".to_owned()];
        if let Some((mut line, _)) = self.call(false).await? {
            line.send(&Request::Close).await?;
            timeout(SILENCE_LIMIT, line.closed()).await.map_err(|_| self.silence())?;
            lines = vec!["closed".into()];
        }
        lines.extend(self.door.take_note());
        Ok(Report::text(lines.join("\n")))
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

    /// Reaches the session and is greeted; none if there is no session.
    async fn call(&self, may_start: bool) -> Result<Option<(Line, Greeting)>, Fault> {
        timeout(SILENCE_LIMIT, self.keep_calling(may_start)).await.map_err(|_| self.silence())?
    }

    /// A session that is just ending greets nobody, and is waited out.
    async fn keep_calling(&self, may_start: bool) -> Result<Option<(Line, Greeting)>, Fault> {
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
            sleep(Duration::from_millis(20)).await;
        }
    }

    /// Returns once the session no longer answers, as when its process has been stopped.
    async fn fallen_silent(&self) {
        loop {
            sleep(PULSE).await;
            if self.call(false).await.is_err() {
                return;
            }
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

    fn silence(&self) -> Fault {
        let process = self.door.process().map_or_else(String::new, |id| format!("resume or kill process {id}, or "));
        self.fault(&format!("does not answer; {process}use another --session"))
    }

    fn fault(&self, problem: &str) -> Fault {
        Fault::Session { session: self.invocation.session.clone(), problem: problem.into(), log: self.door.log() }
    }
}

#[cfg(windows)]
const DETACHED_PROCESS: u32 = 0x8;
