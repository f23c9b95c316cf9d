//! Picking options: in a native select, a group of radios or boxes, or a scripted list.

use kashsearch_language::action::ClickKind;
use kashsearch_page::{Node, Role};
use kashsearch_resolve as resolve;
use kashsearch_text::escape::quote;
use kashsearch_widget as widget;

use super::perform::Remark;
use super::substitute::is_other_option;
use crate::engine::act::Attempt;
use crate::{ActError, Error, Result};

impl Attempt<'_> {
    /// `select X from Y`.
    pub(super) async fn select(&mut self, list: Node<'_>, wanted: &[&str]) -> Result<Remark> {
        self.require_enabled(list)?;
        let is_choice = |node: &Node<'_>| {
            matches!(node.role(), Role::Option | Role::MenuItem | Role::Tab) || node.role().is_checkable()
        };
        let choices: Vec<_> = list.section().nodes(list.page()).filter(is_choice).collect();
        let opens = list.role() == Role::ComboBox || list.expanded().is_some();
        if list.role() != Role::Select && (opens || !choices.iter().any(|choice| choice.is_visible())) {
            return self.select_scripted(list, list, wanted).await;
        }
        // The script that draws a hidden select would not hear of a choice that was made behind its back.
        if let Some(opener) = widget::stand_in(list) {
            match self.select_scripted(list, opener, wanted).await {
                Err(Error::Act(ActError::Unfit { .. })) => {}
                outcome => return outcome,
            }
        }
        let found = wanted
            .iter()
            .map(|name| resolve::option(&choices, &self.session.secrets.redact(name)))
            .collect::<Result<Vec<_>, _>>()?;
        for (option, wanted) in found.iter().zip(wanted).filter(|(option, wanted)| is_other_option(option, wanted)) {
            self.admit_option(wanted, option.node.name())?;
        }
        let options: Vec<_> = found.iter().map(|option| option.node).collect();
        self.chosen = options.iter().map(|option| option.name().into()).collect();
        if list.role() == Role::Select {
            self.select_native(list, &options).await?;
        } else {
            options.iter().try_for_each(|option| self.require_enabled(*option))?;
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
            Some(list) if widget::stand_in(list).is_some() => return Box::pin(self.select(list, &[node.name()])).await,
            Some(list) => self.select_native(list, &[node]).await?,
            // A click would drop it from a list that takes several.
            None if node.is_selected() && widget::is_one_of_several(node) => return Ok(Some("already so".into())),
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
        if !list.is_visible() {
            self.require_unblocked(list).await?;
        }
        let tab = self.session.tab().await?;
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
            let is_same =
                |option: &Node<'_>| (option.name(), option.option_group()) == (wanted.name(), wanted.option_group());
            let mut same = now.options().filter(is_same).peekable();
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
}
