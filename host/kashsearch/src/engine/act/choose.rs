//! Picking options: in a native select, a group of radios or boxes, or a scripted list.

use kashsearch_core::intent::ClickKind;
use kashsearch_core::notation::quote;
use kashsearch_core::page::{Node, Role};
use kashsearch_core::resolve;

use super::perform::Remark;
use crate::engine::session::Session;
use crate::{ActError, Result};

impl Session {
    /// `select X from Y`.
    pub(super) async fn select(&mut self, list: Node<'_>, wanted: &[&str]) -> Result<Remark> {
        self.require_enabled(list)?;
        let is_choice = |node: &Node<'_>| node.role() == Role::Option || node.role().is_checkable();
        let choices: Vec<_> = list.section().nodes(list.page()).filter(is_choice).collect();
        if list.role() != Role::Select && !choices.iter().any(|choice| choice.is_visible()) {
            return self.select_scripted(list, wanted).await;
        }
        let found = wanted.iter().map(|name| resolve::option(&choices, name)).collect::<Result<Vec<_>, _>>()?;
        let options: Vec<_> = found.iter().map(|option| option.node).collect();
        if list.role() == Role::Select {
            self.select_native(list, &options).await?;
        } else {
            for option in options {
                self.choose(option).await?;
            }
        }
        Ok(found.iter().find_map(resolve::Resolved::note))
    }

    /// `select X`, where X is the option itself.
    pub(super) async fn choose(&mut self, node: Node<'_>) -> Result<Remark> {
        if node.role().is_checkable() {
            return self.check(node, true).await;
        }
        match node.ancestors().find(|outer| outer.role() == Role::Select) {
            Some(list) => self.select_native(list, &[node]).await?,
            None => self.click(node, ClickKind::Single, None).await?,
        }
        Ok(None)
    }

    async fn select_native(&mut self, list: Node<'_>, options: &[Node<'_>]) -> Result<()> {
        for node in options.iter().chain([&list]) {
            self.require_enabled(*node)?;
        }
        if options.len() > 1 && list.attribute("multiple").is_none() {
            return Err(self.unfit(list, "takes only one option"));
        }
        let tab = self.tab().await?;
        tab.begin_action().await?;
        if list.is_visible() {
            self.aim(&tab, list, None).await?;
        }
        let keys: Vec<_> = options.iter().map(|option| option.key()).collect();
        if !tab.select_options(list.key(), &keys).await? {
            return Err(ActError::Gone(self.label(list)).into());
        }
        self.settle(&tab).await?;

        // An option that has left the list was taken, as where choosing moves it to another.
        let was_refused = |wanted: &Node<'_>, now: Node<'_>| {
            let mut same = now.options().filter(|option| option.name() == wanted.name()).peekable();
            same.peek().is_some() && !same.any(Node::is_selected)
        };
        let refusal = |now: Node<'_>| {
            options.iter().any(|wanted| was_refused(wanted, now)).then(|| quote(&now.value().unwrap_or_default(), 80))
        };
        match self.read_back(list, refusal).await?.flatten() {
            Some(actual) => Err(ActError::DidNotTake { target: self.label(list), actual }.into()),
            None => Ok(()),
        }
    }

    /// Opens a scripted list and clicks each option that it then shows.
    async fn select_scripted(&mut self, list: Node<'_>, wanted: &[&str]) -> Result<Remark> {
        let mut remark = None;
        for name in wanted {
            if self.read_back(list, |now| now.expanded()).await?.flatten() != Some(true) {
                self.click(list, ClickKind::Single, None).await?;
            }
            let page = self.look().await?;
            let is_offered =
                |node: &Node<'_>| matches!(node.role(), Role::Option | Role::MenuItem) && node.is_visible();
            let option = resolve::option(&page.controls().filter(is_offered).collect::<Vec<_>>(), name)?;
            self.click(option.node, ClickKind::Single, None).await?;
            remark = remark.or(option.note());
        }
        Ok(remark)
    }
}
