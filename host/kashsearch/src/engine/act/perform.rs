//! Performs one action whose targets have been found, and waits for its effects.

use std::time::Duration;

use kashsearch_browser::Error as BrowserError;
use kashsearch_core::dom::Key;
use kashsearch_core::intent::{Action, Chord, Text};
use kashsearch_core::notation::Label;
use kashsearch_core::page::{Node, Page};

use crate::engine::session::Session;
use crate::{ActError, Done, Error, Result, config};

/// How long `wait for` waits.
const WAIT_LIMIT: Duration = Duration::from_secs(10);

/// What is worth saying of a step that went through.
pub(super) type Remark = Option<String>;

impl Session {
    /// Performs `action` on `page`, which must be the latest.
    pub(in crate::engine) async fn perform(&mut self, page: &Page, action: &Action<Key>) -> Result<Done> {
        let action = action.try_map(|key, _| page.find(*key).ok_or(BrowserError::DocumentGone))?;
        let nodes: Vec<_> = action.targets().into_iter().map(|(node, _)| *node).collect();
        let targets = nodes.iter().map(|node| self.label(*node)).collect();
        let remark = self.dispatch(page, &action).await?;
        if let Some(node) = nodes.first()
            && let Some(after) = self.look_unless_blocked().await?
        {
            self.refs.acted_on(*node, &after);
        }
        Ok(Done { verb: action.verb(), targets, remarks: remark.into_iter().collect() })
    }

    async fn dispatch(&mut self, page: &Page, action: &Action<Node<'_>>) -> Result<Remark> {
        match action {
            Action::Click { target, kind, at } => return self.activate(*target, *kind, *at).await,
            Action::Fill { target, text } => {
                let focused = || page.focused().filter(|node| node.role().is_field());
                return self.fill(target.or_else(focused).ok_or(ActError::NoFocus)?, text.value()).await;
            }
            Action::Select { target, options } => {
                let shown: Vec<_> = options.iter().map(|option| self.secrets.redact(option.value())).collect();
                return self.select(*target, &shown.iter().map(|option| &**option).collect::<Vec<_>>()).await;
            }
            Action::Choose { target } => return self.choose(*target).await,
            Action::Check { target, on } => return self.check(*target, *on).await,
            Action::Scroll { motion, within } => return self.scroll(page, *within, *motion).await,
            Action::Hover { target } => self.hover(*target).await?,
            Action::Press { chords, target } => self.press(page, *target, chords).await?,
            Action::ScrollTo { target } => self.scroll_to(*target).await?,
            Action::Dialog { accept, answers } => self.answer_dialog(*accept, answers).await?,
            Action::WaitFor { condition } => {
                let condition = self.secrets.redact(condition.value()).parse()?;
                self.await_condition(&condition, WAIT_LIMIT).await?;
            }
            Action::GoTo { url, new_tab } => self.go_to(url.value(), *new_tab).await?,
            Action::Reload => self.reload().await?,
            Action::Back => self.go_back().await?,
            Action::Forward => self.go_forward().await?,
            Action::Resize { width, height } => self.resize(*width, *height).await?,
            Action::CloseTab { number } => self.close_tab(*number).await?,
            Action::DragTo { .. } | Action::DragBy { .. } | Action::Upload { .. } | Action::Emulate { .. } => {
                return Err(Error::Arguments(format!("{} is not supported", action.verb())));
            }
        }
        Ok(None)
    }

    async fn press(&mut self, page: &Page, target: Option<Node<'_>>, chords: &[Chord]) -> Result<()> {
        for (index, chord) in chords.iter().enumerate() {
            let tab = self.tab().await?;
            tab.begin_action().await?;
            if let Some(node) = target.filter(|_| index == 0) {
                if !tab.focus(node.key()).await? {
                    return Err(self.unfit(node, "takes no keys; click it instead"));
                }
            } else if let Some(focused) = page.focused() {
                // The frame may have gone since, and the keys then go to the top document.
                let _ = tab.act_in_frame_of(focused.key());
            }
            tab.press(chord).await?;
            self.settle(&tab).await?;
        }
        Ok(())
    }

    async fn answer_dialog(&mut self, accept: bool, answers: &[Text]) -> Result<()> {
        let tab = self.tab().await?;
        tab.answer_dialog(accept, answers.first().map(Text::value)).await?;
        self.settle(&tab).await
    }

    async fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        let viewport = config::viewport(width, height).map_err(Error::Arguments)?;
        let tab = self.tab().await?;
        tab.begin_action().await?;
        tab.resize(viewport).await?;
        self.settle(&tab).await
    }

    /// How replies name `node`.
    pub(super) fn label(&mut self, node: Node<'_>) -> Label {
        if node.is_control() {
            Label::of(node, &mut self.refs)
        } else {
            Label::with_ref(node, self.refs.known(node.key()))
        }
    }

    pub(super) fn unfit(&mut self, node: Node<'_>, lacks: &'static str) -> Error {
        ActError::Unfit { target: self.label(node), lacks }.into()
    }

    pub(super) fn require_enabled(&mut self, node: Node<'_>) -> Result<()> {
        let disabled = [Some(node), node.control()].into_iter().flatten().find(|node| node.is_disabled());
        disabled.map_or(Ok(()), |node| Err(ActError::Disabled(self.label(node)).into()))
    }

    /// What `read` finds of `node` now, or of its successor after a re-render.
    /// None if the action took it away or opened a dialog, so that there is nothing to read.
    pub(super) async fn read_back<T>(&mut self, node: Node<'_>, read: impl FnOnce(Node<'_>) -> T) -> Result<Option<T>> {
        let id = self.refs.known(node.key());
        let Some(page) = self.look_unless_blocked().await? else { return Ok(None) };
        Ok(page.find(node.key()).or_else(|| self.refs.lookup(&page, id?).ok()).map(read))
    }
}
