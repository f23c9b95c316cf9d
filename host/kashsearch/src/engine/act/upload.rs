//! Giving files to a file input, to a button that opens the chooser, or to a zone that takes drops.

use std::path::PathBuf;

use kashsearch_browser::Chooser;
use kashsearch_language::action::ClickKind;
use kashsearch_page::{Node, Page, Role};
use kashsearch_text::values::Text;
use kashsearch_widget as widget;

use super::perform::Remark;
use crate::engine::act::Attempt;
use crate::{ActError, Result};

impl Attempt<'_> {
    pub(super) async fn upload(&mut self, page: &Page, paths: &[Text], target: Option<Node<'_>>) -> Result<Remark> {
        let files =
            paths.iter().map(|path| self.session.folders.readable(path.value())).collect::<Result<Vec<_>, _>>()?;
        let Some(target) = target else { return self.upload_anywhere(page, &files).await };
        self.require_enabled(target)?;
        if let Some(input) = widget::file_input_of(target) {
            // Scripts keep a hidden input anywhere, so only what a person sees can be said to be blocked.
            if target.is_visible() {
                self.require_unblocked(target).await?;
            }
            return self.fill_file_input(input, &files).await;
        }
        let tab = self.session.tab().await?;
        // A click in a field opens no chooser, and one on a link would leave the page.
        if !target.role().is_field() && !widget::leaves_page(target) {
            self.click(target, ClickKind::Single, None).await?;
            if let Some(chooser) = tab.chooser() {
                return self.answer_chooser(&chooser, &files).await;
            }
        }
        tab.begin_action().await?;
        let point = self.aim(&tab, target, None).await?;
        let is_taken = tab.drop_files(target.key(), point, &files).await?;
        self.settle(&tab).await?;
        if is_taken {
            return Ok(Some("dropped on it".into()));
        }
        Err(self.unfit(target, "opened no file chooser and takes no dropped file; name the control that does"))
    }

    /// Without a target, the files go to the chooser that is open, or else to the page's only file input.
    async fn upload_anywhere(&mut self, page: &Page, files: &[PathBuf]) -> Result<Remark> {
        if let Some(chooser) = self.session.tab().await?.chooser() {
            return self.answer_chooser(&chooser, files).await;
        }
        match page.controls().filter(|control| control.role() == Role::File).collect::<Vec<_>>()[..] {
            [input] => self.fill_file_input(input, files).await,
            ref inputs => Err(ActError::NoUploadTarget(inputs.iter().map(|input| self.label(*input)).collect()).into()),
        }
    }

    async fn answer_chooser(&mut self, chooser: &Chooser, files: &[PathBuf]) -> Result<Remark> {
        if files.len() > 1 && !chooser.takes_several {
            return Err(ActError::OneFileOnly.into());
        }
        let tab = self.session.tab().await?;
        tab.begin_action().await?;
        tab.choose_files(chooser, files).await?;
        self.settle(&tab).await.map(|()| None)
    }

    async fn fill_file_input(&mut self, input: Node<'_>, files: &[PathBuf]) -> Result<Remark> {
        self.require_enabled(input)?;
        if files.len() > 1 && input.attribute("multiple").is_none() {
            return Err(ActError::OneFileOnly.into());
        }
        let tab = self.session.tab().await?;
        tab.begin_action().await?;
        tab.set_files(input.key(), files).await?;
        self.settle(&tab).await.map(|()| None)
    }
}
