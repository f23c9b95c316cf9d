//! What a plugin's action may not ask for. The browser's [`Fence`] stops whatever else would leave its sites.

use std::sync::Arc;

use kashsearch_browser::{Fence, Forbidden};
use kashsearch_language::action::Action;
use kashsearch_page::{Node, Page, Role};

use crate::engine::session::Session;
use crate::{Command, Extraction, Result};

pub(super) fn admit_command(command: &Command) -> Result<(), Forbidden> {
    match command {
        Command::Extract(Extraction { save: Some(_), .. }) => Err(denied("write files; return the data instead")),
        Command::Find { citation_id: Some(_), .. } => Err(denied("switch tabs")),
        _ => Ok(()),
    }
}

impl Session {
    /// The bounds of the plugin's action that is running, if one is.
    pub(in crate::engine) fn fence(&mut self) -> Option<Arc<Fence>> {
        self.living_context()?.fence()
    }

    /// Refuses a step that the running action, if there is one, may not take on `page`.
    pub(in crate::engine) async fn admit_confined_step(
        &mut self,
        page: &Page,
        action: &Action<Node<'_>>,
    ) -> Result<()> {
        let Some(fence) = self.fence() else { return Ok(()) };
        // The step before this one may have been stopped on its way elsewhere.
        self.check_confinement().await?;
        let tab = self.tab().await?;
        // Whatever is not listed here needs `write`, so a new verb is safe by default.
        match action {
            Action::GoTo { .. } | Action::Wait { .. } => return Ok(()),
            Action::WaitFor { .. } | Action::Assert { .. } | Action::Back | Action::Forward | Action::Reload => {}
            Action::Scroll { .. } | Action::ScrollTo { .. } => {}
            Action::Upload { .. } => return Err(denied("read files").into()),
            Action::CloseTab { number } if !fence.has_opened(number.unwrap_or(tab.number())) => {
                return Err(denied("close a tab that it did not open").into());
            }
            Action::CloseTab { .. } => return Ok(()),
            _ if may_reach_unread_frame(page, action) => {
                return Err(fence.off_site("a frame that it would reach").into());
            }
            _ => fence.admit_write(action.verb())?,
        }
        Ok(tab.check_fence().await?)
    }

    /// Fails if the running action was stopped on its way off its sites, and closes the pop-ups that this left blank.
    pub(super) async fn check_confinement(&mut self) -> Result<()> {
        let Some((fence, Err(refusal))) = self.fence().map(|fence| (Arc::clone(&fence), fence.check())) else {
            return Ok(());
        };
        let context = self.context()?;
        for tab in context.tabs().iter().filter(|tab| fence.has_opened(tab.number()) && !tab.has_shown_a_page()) {
            // The browser may have closed it already.
            context.close_tab(tab).await.ok();
            context.take_tab_changes();
        }
        Err(refusal.into())
    }
}

/// Whether the input of `action` could land in a frame that the model has left out, as it does those of other sites.
fn may_reach_unread_frame(page: &Page, action: &Action<Node<'_>>) -> bool {
    let is_unread =
        |node: Node<'_>| node.role() == Role::Frame && node.is_visible() && node.children().next().is_none();
    let targets = action.targets();
    let moves_focus_and_goes_on = matches!(action, Action::Press { chords, .. }
        if chords.iter().rev().skip(1).any(|chord| chord.to_string().ends_with("Tab")));
    targets.iter().any(|(target, _)| target.subtree().any(is_unread))
        || (targets.is_empty() && page.focused().is_some_and(is_unread))
        || (moves_focus_and_goes_on && page.nodes().any(is_unread))
}

fn denied(what: &str) -> Forbidden {
    Forbidden::Denied(what.into())
}
