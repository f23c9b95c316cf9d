//! A command's side of a session.

use std::fs::File;
use std::io;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::{sleep, timeout};

use super::files::{Connection, SessionFiles};
use super::{Call, Greeting, Request, Response, VERSION, secrets};
use crate::cli::GRACE;
use crate::cli::arguments::Invocation;
use crate::cli::progress::Bar;
use crate::cli::report::{Fault, Report};
use crate::cli::settings::Guards;
use crate::cli::tool_request::ToolRequest;
use crate::{Config, Error};

/// How long a session may stay silent. One that is ending greets nobody until its browser has closed.
const SILENCE_LIMIT: Duration = GRACE.saturating_add(Duration::from_secs(5));
/// How often a command that is waiting makes sure that its session still answers.
const PULSE: Duration = Duration::from_secs(2);

pub(in crate::cli) struct Client<'a> {
    invocation: &'a Invocation,
    files: SessionFiles,
}

impl<'a> Client<'a> {
    pub(in crate::cli) fn new(invocation: &'a Invocation) -> Result<Self, Fault> {
        let home = invocation.settings.config.home();
        let files = SessionFiles::new(&home, &invocation.session).map_err(|cause| Fault::File { path: home, cause })?;
        Ok(Self { invocation, files })
    }

    /// Has the session run `request`, after starting one if there is none.
    pub(in crate::cli) async fn send(&self, request: ToolRequest, bar: &Bar) -> Result<Report, Fault> {
        let Invocation { session, settings, .. } = self.invocation;
        let mut notes = Vec::new();
        let reached = self.connect(Some(&mut notes)).await?;
        let (mut connection, greeting) = reached.ok_or_else(|| self.fault("did not start"))?;
        if greeting.version != VERSION {
            return Err(Fault::Settings { session: session.clone(), settings: vec!["version of KashSearch".into()] });
        }
        let call = Call { request, settings: settings.clone(), secrets: secrets(&settings.config) };
        connection.send(&Request::Run(call.into())).await?;
        let mut report = tokio::select! {
            report = await_report(&mut connection, bar) => {
                report.map_err(|_| self.fault("ended during the command, which may have taken effect"))?
            }
            () = self.fallen_silent() => return Err(self.silence()),
        };
        report.asides.append(&mut notes);
        report.asides.extend(self.files.take_note().map(|news| format!("note: when the session last ended, {news}")));
        Ok(report)
    }

    /// Ends the session, and with it any command that is running.
    pub(in crate::cli) async fn close(&self) -> Result<Report, Fault> {
        let mut lines = vec!["no session was running".to_owned()];
        if let Some((mut connection, _)) = self.connect(None).await? {
            connection.send(&Request::Close).await?;
            timeout(SILENCE_LIMIT, connection.closed()).await.map_err(|_| self.silence())?;
            lines = vec!["closed".into()];
        }
        self.files.forget_guards()?;
        lines.extend(self.files.take_note());
        Ok(Report::text(lines.join("\n")))
    }

    /// Reaches the session and is greeted; none if there is no session. Given somewhere to put the `notes` on a start,
    /// it starts one that is not running.
    async fn connect(&self, notes: Option<&mut Vec<String>>) -> Result<Option<(Connection, Greeting)>, Fault> {
        timeout(SILENCE_LIMIT, self.keep_connecting(notes)).await.map_err(|_| self.silence())?
    }

    /// A session that is just ending greets nobody, and is waited out.
    async fn keep_connecting(
        &self,
        mut notes: Option<&mut Vec<String>>,
    ) -> Result<Option<(Connection, Greeting)>, Fault> {
        loop {
            let turn = self.files.turn().await?;
            let is_running = match &mut notes {
                _ if self.files.is_alive()? => true,
                Some(notes) => self.start(notes).await?,
                None => false,
            };
            if !is_running {
                return Ok(None);
            }
            let connection = self.files.connect().await;
            drop(turn);
            if let Ok(mut connection) = connection
                && let Ok(greeting) = connection.receive().await
            {
                return Ok(Some((connection, greeting)));
            }
            sleep(Duration::from_millis(20)).await;
        }
    }

    /// Returns once the session no longer answers, as when its process has been stopped.
    async fn fallen_silent(&self) {
        loop {
            sleep(PULSE).await;
            if self.connect(None).await.is_err() {
                return;
            }
        }
    }

    /// The settings for a new process of the session. Its guards are stored first, so that no crash can lose them.
    fn config_to_start(&self, notes: &mut Vec<String>) -> Result<Config, Fault> {
        let Invocation { session, settings, .. } = self.invocation;
        let unreadable = |cause| self.fault(&format!("has guards that cannot be read ({cause}); end it with close"));
        let (config, kept) =
            self.files.guards().and_then(|guards| settings.with_guards(&guards)).map_err(unreadable)?;
        let note = (!kept.is_empty()).then(|| {
            format!(
                "the session {session} keeps its {} until: kashsearch close --session {session}",
                kept.join(" and ")
            )
        });
        match (config.check(), &note) {
            (Err(Error::Setting { flag, reason }), Some(note)) => {
                return Err(Error::Setting { flag, reason: format!("{reason}; {note}") }.into());
            }
            (checked, _) => checked?,
        }
        self.files.keep_guards(&Guards::of(&config))?;
        notes.extend(note.map(|note| format!("note: {note}")));
        Ok(config)
    }

    /// Starts the session, and says whether it came up.
    async fn start(&self, notes: &mut Vec<String>) -> Result<bool, Fault> {
        let Invocation { session, idle, .. } = self.invocation;
        let config = self.config_to_start(notes)?;
        let mut command = tokio::process::Command::new(std::env::current_exe()?);
        command.args(["session", &format!("--session={session}"), &format!("--idle={idle}")]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(self.files.log())?);
        // Out of reach of the terminal's Ctrl+C.
        #[cfg(unix)]
        command.process_group(0);
        #[cfg(windows)]
        command.creation_flags(DETACHED_PROCESS);

        let mut child = command.spawn()?;
        let (mut input, mut output) =
            child.stdin.take().zip(child.stdout.take()).ok_or(io::Error::from(io::ErrorKind::BrokenPipe))?;
        // Not as flags, which other users can see, since an address may hold a password.
        input.write_all(&serde_json::to_vec(&config).map_err(io::Error::from)?).await?;
        drop(input);
        Ok(output.read_u8().await.is_ok())
    }

    fn silence(&self) -> Fault {
        let process = self.files.process().map_or_else(String::new, |id| format!("resume or kill process {id}, or "));
        self.fault(&format!("does not answer; {process}use another --session"))
    }

    fn fault(&self, problem: &str) -> Fault {
        Fault::Session { session: self.invocation.session.clone(), problem: problem.into(), log: self.files.log() }
    }
}

async fn await_report(connection: &mut Connection, bar: &Bar) -> io::Result<Report> {
    loop {
        match connection.receive().await? {
            Response::Progress(progress) => bar.show(progress),
            Response::Report(report) => return Ok(report),
        }
    }
}

#[cfg(windows)]
const DETACHED_PROCESS: u32 = 0x8;
