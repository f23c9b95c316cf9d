//! Runs commands, one at a time, against one agent's tabs.

mod act;
mod admission;
mod builder;
mod camera;
mod codes;
mod extract;
mod flows;
mod inject;
mod intercept;
mod lookup;
mod navigate;
mod observe;
mod plugins;
mod read;
mod recordings;
mod recovery;
mod run;
mod scope;
mod screenshot;
mod secret_sites;
mod seen;
mod session;
mod session_report;
mod shared;
mod state;
mod tabs;
mod typed;
mod values;

use std::path::Path;
use std::sync::Arc;

use futures::future::BoxFuture;
use kashsearch_page::secrets::Secrets;
use kashsearch_text::values::{Text, Values};
use tokio::sync::{Mutex, watch};

pub use self::builder::Builder;
use self::camera::Camera;
pub(crate) use self::flows::ReplayOptions;
pub(crate) use self::plugins::Trial;
use self::recovery::Unfinished;
use self::session::Session;
use crate::config::ContextKind;
use crate::folders::Folders;
use crate::{Answer, Command, Config, Outcome, Progress, ProgressUpdates, Reply, Result};

/// A browser that takes [`Command`]s. It starts on first use and ends when the last clone is dropped.
#[derive(Clone)]
pub struct Engine {
    session: Arc<Mutex<Session>>,
    secrets: Secrets,
    denies_inject: bool,
    progress: watch::Sender<Progress>,
}

/// Who chose a command's arguments.
#[derive(Clone, Copy)]
pub(crate) enum Caller {
    /// A model, which a page may have talked into it.
    Agent,
    /// A command line or a program's own code, either of which can read its user's files anyway.
    User,
}

impl Engine {
    /// An engine whose browser has not started yet.
    pub fn new(config: Config) -> Self {
        Self::of(Session::new(config))
    }

    /// Sets an engine up step by step.
    pub fn builder() -> Builder {
        Builder::default()
    }

    fn of(session: Session) -> Self {
        let (secrets, denies_inject) = (session.secrets.clone(), session.config.deny_inject);
        Self { session: Arc::new(Mutex::new(session)), secrets, denies_inject, progress: watch::Sender::default() }
    }

    /// An engine for another agent, with these settings and plugins and in this browser, but with cookies, tabs and
    /// refs of its own. Its commands neither wait for this engine's nor hold them up.
    pub async fn isolated(&self) -> Self {
        Self::of(self.session.lock().await.sibling())
    }

    /// A clone of this engine, and the progress of the long commands that are given to that clone.
    pub fn with_progress(&self) -> (Self, ProgressUpdates) {
        let progress = watch::Sender::default();
        let updates = ProgressUpdates::of(&progress);
        (Self { progress, ..self.clone() }, updates)
    }

    pub(crate) async fn check_for(&self, kind: ContextKind) -> Result<()> {
        self.session.lock().await.config.check_for(kind)
    }

    /// Runs a command, after those that were given before it.
    ///
    /// Dropping the future cancels the command. Its steps so far stay done, and none is ever run again.
    pub async fn run(&self, command: Command) -> Result<Outcome> {
        self.run_in(".", command).await
    }

    /// Like [`Self::run`], with `directory` as the working directory.
    pub async fn run_in(&self, directory: impl AsRef<Path>, command: Command) -> Result<Outcome> {
        self.run_for(Caller::Agent, directory.as_ref(), command).await
    }

    pub(crate) async fn run_for(&self, caller: Caller, directory: &Path, command: Command) -> Result<Outcome> {
        self.run_with(caller, directory, command, |session, command, values| {
            Box::pin(session.run_and_record(command, values))
        })
        .await
    }

    /// Has `work` carry out `command` with the secrets as its values, and enters it in the report.
    async fn run_with(
        &self,
        caller: Caller,
        directory: &Path,
        command: Command,
        work: impl for<'s> FnOnce(&'s mut Session, Command, Values) -> BoxFuture<'s, Result<Outcome>>,
    ) -> Result<Outcome> {
        let mut session = self.session.lock().await;
        session.folders = Folders::new(&session.config, directory);
        session.progress = self.progress.clone();
        if let (Caller::User, Command::Replay { id, .. }) = (caller, &command) {
            session.folders.grant_recording(id.trim().as_ref());
        }
        let call = session.begin_call(&command);
        session.camera = call.is_some().then(Camera::default);
        let result = match admission::admit(&command, &session.config).and_then(|()| session.values(&[])) {
            Ok(values) => session.guard(Unfinished::of(&command), |session| work(session, command, values)).await,
            Err(refusal) => Err(refusal),
        };
        if let Some(call) = call {
            session.end_call(call, &result).await;
        }
        result
    }

    /// Whether the settings leave the tool of this name on offer.
    pub(crate) fn offers(&self, tool: &str) -> bool {
        !(self.denies_inject && tool == "inject")
    }

    /// What this engine keeps out of its results, for redacting whatever else is made of them.
    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    /// The text of a result. All that an agent reads passes through here.
    pub fn reply(&self, result: &Result<Outcome>) -> Reply {
        let mut text = result.as_ref().map_or_else(ToString::to_string, ToString::to_string);
        self.secrets.scrub(&mut text);
        let image = match result {
            Ok(Outcome { answer: Some(Answer::Screenshot { png, .. }), .. }) => Some(png.clone()),
            _ => None,
        };
        Reply { text, image, is_error: result.is_err() }
    }

    /// Takes note that the agent was not given the last view.
    pub(crate) async fn discard_view(&self) {
        self.session.lock().await.familiar = Default::default();
    }

    /// Whether it has a browser.
    pub(crate) async fn is_running(&self) -> bool {
        self.session.lock().await.context().is_ok()
    }

    /// Saves the recording that is under way, if there is one, and says what became of it.
    pub(crate) async fn rescue_recording(&self) -> Option<String> {
        self.session.lock().await.rescue_recording()
    }

    /// Ends the browser, once its profile is written; one that was attached to goes on. A later command starts another.
    ///
    /// A recording that is under way is saved. An [isolated](Self::isolated) engine ends only its own tabs and cookies.
    pub async fn close(&self) {
        if let Some(news) = self.rescue_recording().await {
            tracing::warn!("{news}");
        }
        let mut session = self.session.lock().await;
        // The last call may have been cut off.
        if let Some(report) = session.shared.report.clone()
            && let Err(fault) = report.write().await
        {
            tracing::error!("{fault}");
        }
        session.shut_down().await;
    }
}

impl Session {
    /// Runs `command`, in whose arguments `{{name}}` stands for one of `values`.
    async fn run(&mut self, command: Command, values: &Values) -> Result<Outcome> {
        self.extensions.refresh().await;
        self.attach().await?;
        self.admit_secrets_in_command(&command, values).await?;
        self.collected.take_if(|_| !extract::keeps_data(&command));
        // The large futures are boxed, since a script's calls nest them and each level would copy them on the stack.
        match self.bind(command, values) {
            Command::Navigate { url } => self.navigate(&url).await,
            Command::Act { intent, values, show } => Box::pin(self.act(&intent, &values, show.as_deref())).await,
            Command::Scope { region } => self.scope(&region).await,
            Command::Query { question } => self.query(&question).await,
            Command::Assert { condition, .. } => self.assert(&Text::filled(&condition, values)).await,
            Command::Watch { condition, timeout, .. } => self.watch(&Text::filled(&condition, values), timeout).await,
            Command::Extract(extraction) => Box::pin(self.extract(extraction, values)).await,
            Command::Find { keyword, skip, url, citation_id } => {
                self.find(&keyword, skip.unwrap_or(0), url, citation_id).await
            }
            Command::Screenshot { region } => self.screenshot(region.as_deref().unwrap_or_default()).await,
            Command::Intercept { pattern, action, status, body } => {
                self.intercept(&pattern, action, status, body).await
            }
            Command::Record { command } => self.record(&command).await,
            Command::Replay { id, values } => Box::pin(self.replay(&id, &values)).await,
            Command::Run { script, action, values, save } => {
                Box::pin(self.run_job(run::Job { script, action, values, save })).await
            }
            Command::Diff {} => self.diff().await,
            Command::Reorient {} => self.reorient().await,
            Command::Back {} => self.back().await,
            Command::Forward {} => self.forward().await,
            Command::Tabs {} => self.tabs().await,
            Command::SwitchTab { tab } => self.switch_tab(tab).await,
            Command::Inject { js } => self.inject(&js).await,
        }
    }
}
