//! All that is remembered between one agent's commands, and the life of its browser.

use std::sync::Arc;

use kashsearch_browser::{Browser, Context, Tab};
use kashsearch_core::evaluator::{Evaluator, NoBrowser};
use kashsearch_core::intent::Values;
use kashsearch_core::notice::Notice;
use kashsearch_core::page::Page;
use kashsearch_core::refs::Refs;
use kashsearch_core::resolve::Resolver;
use kashsearch_core::tokens;

use super::extract::Collected;
use super::plugins::Extensions;
use super::scope::Scope;
use crate::{Config, Error, Result};

const SECRET_PREFIX: &str = "KASHSEARCH_SECRET_";

pub(super) struct Session {
    pub config: Config,
    pub extensions: Extensions,
    browser: Option<Browser>,
    /// The number of the first tab of the next browser.
    next_tab: u32,
    pub refs: Refs,
    pub scope: Option<Scope>,
    /// The page as it was last captured.
    pub latest: Option<Arc<Page>>,
    /// The page as the agent was last told of it.
    pub sent: Option<Arc<Page>>,
    /// What the next reply has to tell, beyond what the browser's context holds.
    pub notices: Vec<Notice>,
    /// Messages that were shown since the last reply.
    pub glimpses: Vec<String>,
    /// Whether the step under way has done anything to the page, after which it must not be tried again.
    pub has_sent_input: bool,
    /// The list that `extract` last collected across pages.
    pub collected: Option<Collected>,
}

impl Session {
    pub fn new(config: Config) -> Self {
        Self {
            extensions: Extensions::new(config.open_plugins()),
            config,
            browser: None,
            next_tab: 1,
            refs: Refs::default(),
            scope: None,
            latest: None,
            sent: None,
            notices: Vec::new(),
            glimpses: Vec::new(),
            has_sent_input: false,
            collected: None,
        }
    }

    /// Starts the browser unless it is running. One that has died is replaced, which the next reply tells.
    pub async fn start(&mut self) -> Result<Arc<Context>> {
        match self.context() {
            Err(Error::NoPage) => {}
            Err(Error::Restarted) => self.notices.push(Notice::Note("the browser died and was restarted".into())),
            running => return running,
        }
        let browser = Browser::launch(&self.config.browser_options(), self.next_tab).await?;
        std::thread::spawn(tokens::warm_up);
        Ok(Arc::clone(self.browser.insert(browser).context()))
    }

    /// The tabs of the running browser. Only a command that opens a page starts one.
    pub fn context(&mut self) -> Result<Arc<Context>> {
        let browser = self.browser.as_ref().ok_or(Error::NoPage)?;
        if browser.is_alive() {
            return Ok(Arc::clone(browser.context()));
        }
        self.close();
        Err(Error::Restarted)
    }

    /// The current tab.
    pub async fn tab(&mut self) -> Result<Arc<Tab>> {
        Ok(self.context()?.current().await?)
    }

    /// Waits for all that the action in `tab` set off.
    pub async fn settle(&mut self, tab: &Tab) -> Result<()> {
        self.has_sent_input = true;
        Ok(self.context()?.settle(tab).await?)
    }

    pub fn close(&mut self) {
        if let Some(browser) = self.browser.take() {
            self.next_tab = browser.context().next_tab_number();
        }
        (self.scope, self.latest, self.sent) = (None, None, None);
        self.refs.retain(|_| false);
    }

    /// The caller's `name=text` pairs, with the secrets of the environment.
    pub fn values(&self, pairs: &[String]) -> Result<Values> {
        let mut values = Values::parse(pairs)?;
        for (variable, secret) in std::env::vars_os() {
            if let Some((name, secret)) =
                variable.to_str().and_then(|name| name.strip_prefix(SECRET_PREFIX)).zip(secret.to_str())
            {
                values.insert(name, secret);
            }
        }
        Ok(values)
    }

    pub fn resolver(&self) -> Resolver {
        self.extensions.resolver()
    }

    /// Read-only JavaScript on `page`, for stages and extractors.
    pub fn evaluator(&self, page: &Arc<Page>) -> Arc<dyn Evaluator> {
        self.browser.as_ref().and_then(|browser| browser.context().evaluator(page)).unwrap_or_else(|| Arc::new(NoBrowser))
    }
}
