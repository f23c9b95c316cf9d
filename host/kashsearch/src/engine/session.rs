//! All that is remembered between one agent's commands, and the life of its browser.

use std::sync::Arc;

use kashsearch_browser::{Context, LogMark, Numbering, StorageState, Tab};
use kashsearch_page::Page;
use kashsearch_page::evaluator::{Evaluator, NoBrowser};
use kashsearch_page::refs::Refs;
use kashsearch_page::secrets::Secrets;
use kashsearch_report::notice::{LiveMessage, Notice};
use kashsearch_report::view::Familiar;
use kashsearch_resolve::LastStep;
use tokio::sync::watch;

use super::camera::Camera;
use super::codes::Codes;
use super::extract::Collected;
use super::plugins::Extensions;
use super::recordings::Recorder;
use super::recovery::Unfinished;
use super::run::RecordedActions;
use super::scope::Scope;
use super::seen::SeenDocuments;
use super::shared::Shared;
use crate::config::ContextKind;
use crate::folders::Folders;
use crate::{Config, Error, Progress, Result};

pub(super) struct Session {
    pub config: Config,
    pub extensions: Extensions,
    context_kind: ContextKind,
    context: Option<Arc<Context>>,
    /// What its context starts from, in place of `--storage-state`.
    pub initial_state: Option<StorageState>,
    /// Whether the command under way has had a living browser, and so may have done something in it.
    has_had_browser: bool,
    /// Set while a command runs, and so still set if it was cut off.
    pub unfinished: Option<Unfinished>,
    /// Where the command under way reports how far it has come.
    pub progress: watch::Sender<Progress>,
    /// The last that it reported, for telling of it if it is cut off.
    pub reached: Option<String>,
    /// What the last context left for the next.
    numbering: Numbering,
    pub shared: Arc<Shared>,
    pub secrets: Secrets,
    pub codes: Codes,
    /// Where the command under way may read and write.
    pub folders: Folders,
    pub refs: Refs,
    pub recorder: Option<Recorder>,
    /// Set while the command under way is to be pictured for a report.
    pub camera: Option<Camera>,
    /// How far the context's log has been read.
    pub log_mark: LogMark,
    /// Which of the agents in the report it is, from its first call on.
    pub place_in_report: Option<usize>,
    /// The revision of the secrets that its calls in the report are free of.
    pub scrubbed_revision: u64,
    pub recorded_actions: RecordedActions,
    pub scope: Option<Scope>,
    /// The page as it was last captured.
    pub latest: Option<Arc<Page>>,
    /// Whether that capture went without a frame that was busy.
    pub has_busy_frame: bool,
    /// The page as the agent was last told of it.
    pub sent: Option<Arc<Page>>,
    /// What the last view of a page showed, and the next need not spell out.
    pub familiar: Familiar,
    pub seen: SeenDocuments,
    /// What the next reply has to tell, beyond what the browser's context holds.
    pub notices: Vec<Notice>,
    /// Messages that were shown since the last reply.
    pub live_messages: Vec<LiveMessage>,
    /// The last step that sent input, whose menu or form wins a tie.
    pub last_step: Option<LastStep>,
    /// What `extract` last gave, or is still collecting.
    pub collected: Option<Collected>,
}

impl Session {
    pub fn new(config: Config) -> Self {
        let extensions = Extensions::new(config.open_plugins());
        let shared = Arc::new(Shared::new(&config));
        Self::with_context_kind(config, extensions, ContextKind::Main, shared)
    }

    fn with_context_kind(
        config: Config,
        extensions: Extensions,
        context_kind: ContextKind,
        shared: Arc<Shared>,
    ) -> Self {
        let secrets = config.all_secrets();
        Self {
            extensions,
            codes: Codes::of(&secrets),
            secrets,
            folders: Folders::new(&config, ".".as_ref()),
            config,
            context_kind,
            context: None,
            initial_state: None,
            has_had_browser: false,
            unfinished: None,
            progress: watch::Sender::default(),
            reached: None,
            numbering: Numbering::default(),
            shared,
            refs: Refs::default(),
            recorder: None,
            camera: None,
            log_mark: LogMark::default(),
            place_in_report: None,
            scrubbed_revision: 0,
            recorded_actions: RecordedActions::default(),
            scope: None,
            latest: None,
            has_busy_frame: false,
            sent: None,
            familiar: Familiar::default(),
            seen: SeenDocuments::default(),
            notices: Vec::new(),
            live_messages: Vec::new(),
            last_step: None,
            collected: None,
        }
    }

    /// A new session in the same browser, with a context of its own.
    pub fn sibling(&self) -> Self {
        Self::with_context_kind(
            self.config.clone(),
            self.extensions.share(),
            ContextKind::Isolated,
            Arc::clone(&self.shared),
        )
    }

    /// Starts the browser unless it is running. One that has died is replaced, which the next reply tells.
    pub async fn start(&mut self) -> Result<Arc<Context>> {
        match self.context() {
            Err(Error::NoPage) => {}
            Err(Error::Restarted) => self.notices.push(Notice::Note(self.news_of_restart().into())),
            running => return running,
        }
        let (numbering, state) = (self.numbering.clone(), self.initial_state.as_ref());
        let context = self.shared.context(&self.config, self.context_kind, numbering, &self.secrets, state).await?;
        self.log_mark = LogMark::default();
        self.notices.extend(self.recover_recordings().into_iter().map(Notice::Note));
        self.has_had_browser = true;
        Ok(Arc::clone(self.context.insert(context)))
    }

    /// Connects to an attached browser, whose tabs are there for any command.
    pub async fn attach(&mut self) -> Result<()> {
        if self.is_borrowing() { self.start().await.map(drop) } else { Ok(()) }
    }

    fn is_borrowing(&self) -> bool {
        self.config.cdp.is_some() && self.config.browser_context(self.context_kind) == ContextKind::Main
    }

    pub fn news_of_restart(&self) -> &'static str {
        if self.is_borrowing() {
            "the connection to the browser dropped and was made again; earlier refs are gone"
        } else {
            "the browser died and was restarted, without its tabs and intercepts"
        }
    }

    /// The tabs of the running browser. Only a command that opens a page starts one.
    pub fn context(&mut self) -> Result<Arc<Context>> {
        let context = self.context.as_ref().ok_or(Error::NoPage)?;
        if context.is_alive() {
            return Ok(Arc::clone(context));
        }
        if self.has_had_browser {
            return Err(kashsearch_browser::Error::Disconnected.into());
        }
        self.close();
        Err(Error::Restarted)
    }

    /// From here on, a browser that dies does so during the command.
    pub fn begin_command(&mut self) {
        self.has_had_browser = self.context.as_ref().is_some_and(|context| context.is_alive());
    }

    /// Tells whoever follows the command under way how far it has come. It is cheap enough to call at every step.
    pub fn report_progress(&mut self, done: usize, total: Option<usize>, mut message: String) {
        self.secrets.scrub(&mut message);
        self.reached = Some(message.clone());
        self.progress.send_replace(Progress { done, total, message });
    }

    /// Its context, if the browser is running. Unlike [`Self::context`], this leaves a death for a command to find.
    pub fn living_context(&self) -> Option<Arc<Context>> {
        self.context.clone().filter(|context| context.is_alive())
    }

    /// The tabs of the browser, if it is running.
    pub fn open_tabs(&self) -> Vec<Arc<Tab>> {
        self.living_context().iter().flat_map(|context| context.tabs()).collect()
    }

    /// The current tab, if there is one. Asking starts nothing, and takes nothing over.
    pub fn current_tab(&self) -> Option<Arc<Tab>> {
        let context = self.living_context()?;
        context.tab(context.current_number()?).ok()
    }

    /// The address of the open page, if there is one.
    pub async fn open_url(&self) -> Option<String> {
        Some(self.current_tab()?.title_and_url().await.ok()?.1).filter(|url| url != "about:blank")
    }

    /// The current tab.
    pub async fn tab(&mut self) -> Result<Arc<Tab>> {
        Ok(self.context()?.current().await?)
    }

    /// Waits for all that a navigation in `tab` set off.
    pub async fn settle(&mut self, tab: &Tab) -> Result<()> {
        Ok(self.context()?.settle(tab, None).await?)
    }

    /// Gives up the context, and the browser too unless this session is a guest in it.
    pub async fn shut_down(&mut self) {
        self.close();
        if self.context_kind == ContextKind::Main {
            self.shared.close().await;
        }
    }

    fn close(&mut self) {
        if let Some(context) = self.context.take() {
            self.numbering = context.numbering();
        }
        self.forget_model();
    }

    /// Drops the captured pages, and the scope and refs that point into them.
    pub fn forget_model(&mut self) {
        (self.scope, self.latest, self.sent, self.last_step) = (None, None, None, None);
        (self.seen, self.familiar) = Default::default();
        self.refs.retain(|_| false);
    }

    /// Read-only JavaScript on `page`, for stages and extractors.
    pub fn evaluator(&self, page: &Arc<Page>) -> Arc<dyn Evaluator> {
        self.context.as_ref().and_then(|context| context.evaluator(page)).unwrap_or_else(|| Arc::new(NoBrowser))
    }
}
