//! Entering a value into a field that may open something when it is clicked: a calendar, a list, or another field.

use kashsearch_language::action::{Action, ClickKind};
use kashsearch_language::field;
use kashsearch_page::{Node, Role};
use kashsearch_resolve as resolve;
use kashsearch_text::fold;
use kashsearch_widget::{self as widget, Dropdown};

use super::perform::Remark;
use super::typing::Reading;
use crate::engine::act::Attempt;
use crate::{ActError, Result};

impl Attempt<'_> {
    /// Fills a field that takes text.
    pub(super) async fn enter(&mut self, field: Node<'_>, text: &str) -> Result<Remark> {
        let closed = field.page();
        let may_open = field.expanded() == Some(false) || field::date(text).is_ok();
        if may_open || !closed.focused().is_some_and(|focused| field.contains(focused)) {
            self.click(field, ClickKind::Single, None).await?;
        } else {
            self.require_uncovered(field).await?;
        }
        let page = self.session.look().await?;
        if let Some(other) = widget::opened_field(field, &page) {
            return self.enter_instead(other, text).await;
        }
        // What is drawn for a field may have gaps, as between the boxes of a code, where a click does nothing.
        if field.pointer_target() != field && !page.focused().is_some_and(Node::is_control) {
            self.session.tab().await?.focus(field.key()).await?;
        }
        if let Ok(date) = field::date(text) {
            if let Some(hinted) = widget::date_as_hinted(field, date) {
                let reading = self.type_and_read(field, &hinted).await?;
                return self.conclude(field, reading);
            }
            if self.has_calendar(field).await? {
                return self.pick_date(field, date).await;
            }
        }
        let offers_unasked =
            page.find(field.key()).is_some_and(|opener| !Dropdown { opener, closed }.options().is_empty());
        let reading = self.type_and_read(field, text).await?;
        let is_list = (offers_unasked || widget::looks_like_select(field)) && !widget::is_search(field);
        if is_list && !text.is_empty() && !self.next_picks {
            if self.take_suggestion(field, text).await? {
                return Ok(Some("picked from its list".into()));
            }
            if widget::looks_like_select(field) && matches!(reading, Reading::AsGiven) {
                return Ok(Some("only typed; no option is chosen yet".into()));
            }
        }
        self.conclude(field, reading)
    }

    /// Fills a control that takes no text itself, through what a click on it opens.
    pub(super) async fn fill_through(&mut self, control: Node<'_>, text: &str) -> Result<Remark> {
        if control.expanded() != Some(true) {
            self.click(control, ClickKind::Single, None).await?;
        }
        let page = self.session.look().await?;
        if self.has_calendar(control).await? {
            let date = field::date(text).map_err(|cause| ActError::BadValue { target: self.label(control), cause })?;
            return self.pick_date(control, date).await;
        }
        let dropdown = page.find(control.key()).map(|opener| Dropdown { opener, closed: control.page() });
        let has_options = dropdown.is_some_and(|dropdown| !dropdown.options().is_empty());
        match widget::opened_field(control, &page) {
            Some(other) if widget::is_search(control) || !has_options => self.enter_instead(other, text).await,
            _ if has_options || control.role() == Role::ComboBox => {
                self.select_scripted(control, control, &[text]).await
            }
            _ if control.is_read_only() => Err(ActError::ReadOnly(self.label(control)).into()),
            _ => Err(self.unfit(control, "was clicked, and opened nothing that takes a value")),
        }
    }

    async fn enter_instead(&mut self, field: Node<'_>, text: &str) -> Result<Remark> {
        self.session.secrets.note_typing(field, text);
        if field.page().focused() != Some(field) {
            self.click(field, ClickKind::Single, None).await?;
        }
        let reading = self.type_and_read(field, text).await?;
        let remark = self.conclude(field, reading)?;
        Ok(remark.or_else(|| Some(format!("in {}, which it opened", self.label(field)))))
    }

    /// Clicks the suggestion that is exactly `text`, since a list forgets what was only typed. Says whether there was one.
    async fn take_suggestion(&mut self, field: Node<'_>, text: &str) -> Result<bool> {
        let Some(page) = self.session.look_unless_blocked().await? else { return Ok(false) };
        let Some(opener) = page.find(field.key()) else { return Ok(false) };
        let options = Dropdown { opener, closed: field.page() }.options_for(text);
        match resolve::option(&options, &self.session.secrets.redact(text)) {
            Ok(option) if option.is_exact() => self.click(option.node, ClickKind::Single, None).await.map(|()| true),
            _ => Ok(false),
        }
    }
}

/// Whether `next` picks from what typing `text` brings up.
pub(in crate::engine) fn picks_after(text: &str, next: Action) -> bool {
    let names_entry = |words: &str| {
        let words = fold(words);
        [&*fold(text), "option", "suggestion", "result", "first"].iter().any(|word| words.contains(word))
    };
    match next {
        Action::Press { .. } => true,
        Action::Click { target, .. } | Action::Choose { target } => names_entry(&target.text()),
        Action::Select { options, .. } => options.iter().any(|option| names_entry(option.value())),
        _ => false,
    }
}
