//! Runs commands, one at a time, against one agent's tabs.

mod act;
mod inject;
mod navigate;
mod observe;
mod scope;
mod session;
mod tabs;

use std::sync::Arc;

use tokio::sync::Mutex;

use self::session::Session;
use crate::{Command, Config, Outcome, Reply, Result};

/// A browser that takes [`Command`]s. It starts on first use and ends when the last clone is dropped.
#[derive(Clone)]
pub struct Engine {
    session: Arc<Mutex<Session>>,
}

impl Engine {
    /// An engine whose browser has not started yet.
    pub fn new(config: Config) -> Self {
        Self { session: Arc::new(Mutex::new(Session::new(config))) }
    }

    /// Runs a command, after those that were given before it.
    pub async fn run(&self, command: Command) -> Result<Outcome> {
        self.session.lock().await.run(command).await
    }

    /// The text of a result. All that an agent reads passes through here.
    pub fn reply(&self, result: &Result<Outcome>) -> Reply {
        let text = result.as_ref().map_or_else(ToString::to_string, ToString::to_string);
        Reply { text, is_error: result.is_err() }
    }

    /// Ends the browser. A later command starts another.
    pub async fn close(&self) {
        self.session.lock().await.close();
    }
}

impl Session {
    async fn run(&mut self, command: Command) -> Result<Outcome> {
        match command {
            Command::Navigate { url } => self.navigate(&url).await,
            Command::Act { intent, values } => self.act(&intent, &values).await,
            Command::Scope { region } => self.scope(&region).await,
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
