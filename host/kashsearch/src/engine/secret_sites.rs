//! Refuses a command or a step that would give a secret to a site that may not have it.
//!
//! Invariant: what counts is the document or the server that gets the text, not the page around it.

use kashsearch_browser::SecretSites;
use kashsearch_language::action::Action;
use kashsearch_page::{Node, Page};
use kashsearch_text::values::{Text, Values};
use url::Url;

use super::session::Session;
use crate::{Command, Result};

impl Session {
    /// Checks the address that `command` opens, in which `{{name}}` stands for one of `values`.
    pub(super) async fn admit_secrets_in_command(&mut self, command: &Command, values: &Values) -> Result<()> {
        let (Command::Navigate { url } | Command::Find { url: Some(url), .. }) = command else { return Ok(()) };
        let url = Text::filled(url, values);
        let names = self.secrets_in(std::slice::from_ref(&url));
        if names.is_empty() {
            return Ok(());
        }
        let receiver = self.admitted_url(url.value()).await?;
        self.admit_secrets(&names, Some(&receiver))
    }

    /// Checks the texts that `action` is about to type, pick, answer or open.
    pub(super) async fn admit_secrets_in_step(&mut self, page: &Page, action: &Action<Node<'_>>) -> Result<()> {
        let names = self.secrets_in(action.clone().texts_mut());
        let site = match action {
            _ if names.is_empty() => return Ok(()),
            // These texts go to no site.
            Action::WaitFor { .. } | Action::Upload { .. } => return Ok(()),
            Action::GoTo { url, .. } => self.admitted_url(url.value()).await?.into(),
            Action::Dialog { .. } => self.tab().await?.dialog_address().ok_or(kashsearch_browser::Error::NoDialog)?,
            _ => {
                let receiver = action.targets().first().map(|(node, _)| **node).or(page.focused());
                self.tab().await?.site_of(receiver.map_or(page.document(), |node| node.key().document)).await?
            }
        };
        self.admit_secrets(&names, Url::parse(&site).ok().as_ref())
    }

    pub(super) fn secrets_in(&self, texts: &[Text]) -> Vec<String> {
        let mut names = self.secrets.names();
        names.retain(|name| texts.iter().flat_map(Text::names).any(|used| used == name));
        names
    }

    pub(super) fn admit_secrets(&mut self, names: &[String], receiver: Option<&Url>) -> Result<()> {
        let sites = self.shared.secret_sites(&self.config)?;
        let admit = if self.fence().is_some() { SecretSites::admit_unchosen } else { SecretSites::admit };
        Ok(names.iter().try_for_each(|name| admit(&sites, name, receiver))?)
    }
}
