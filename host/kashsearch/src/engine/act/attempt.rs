//! One attempt at one step: finds its targets, performs it, and looks for signs that it went wrong.

use std::sync::Arc;
use std::time::Instant;

use kashsearch_browser::{Error as BrowserError, Tab};
use kashsearch_language::action::{Action, Step};
use kashsearch_page::Page;
use kashsearch_page::dom::Key;
use kashsearch_page::refs::Label;
use kashsearch_report::notice::Notice;
use kashsearch_resolve::LastStep;
use kashsearch_text::escape::quote;

use super::perform::MAX_SHOWN;
use super::{Ran, Substitute, is_reworded};
use crate::engine::session::Session;
use crate::outcome::Effect;
use crate::{ActError, Done, Error, Result};

/// All that a step needs to know while it runs. The files beside this one give it a method for each verb.
pub(super) struct Attempt<'s> {
    pub(super) session: &'s mut Session,
    /// When it stops waiting for what it has set off.
    deadline: Instant,
    /// Whether the step after it picks from the suggestions that it brings up.
    pub(super) next_picks: bool,
    pub(super) is_strict: bool,
    pub(super) substitutes: Vec<Substitute>,
    /// Whether it has done anything to the page, after which it must not be tried again.
    pub(super) has_sent_input: bool,
    /// Whether the page cut the value that it entered short, or made another number of it.
    pub(super) has_lost_value: bool,
    /// The names of the options that it picked from a list.
    pub(super) chosen: Vec<String>,
    pub(super) effect: Effect,
}

impl<'s> Attempt<'s> {
    pub(super) fn new(session: &'s mut Session, deadline: Instant, next_picks: bool, is_strict: bool) -> Self {
        Self {
            session,
            deadline,
            next_picks,
            is_strict,
            substitutes: Vec::new(),
            has_sent_input: false,
            has_lost_value: false,
            chosen: Vec::new(),
            effect: Effect::Acted,
        }
    }

    /// Steps that need no page, such as answering a dialog, run even when there is none to be had.
    pub(super) async fn run(&mut self, page: Result<Arc<Page>>, step: &Step) -> Result<Ran> {
        let mut page = match (page, &step.action) {
            (Ok(page), _) => page,
            (Err(Error::Restarted), Action::GoTo { .. }) => {
                self.session.notices.push(Notice::Note(self.session.news_of_restart().into()));
                Arc::new(Page::blank())
            }
            (Err(error @ (Error::Restarted | Error::Browser(BrowserError::Disconnected))), _) => return Err(error),
            (Err(_), Action::Dialog { .. } | Action::GoTo { .. } | Action::Reload | Action::CloseTab { .. }) => {
                Arc::new(Page::blank())
            }
            (Err(error), _) => return Err(error),
        };
        let mut found = self.resolve_targets(&page, &step.action).await;
        if self.hover_to_reveal(&page, &step.action, found.as_ref().map(|(action, _)| action)).await? {
            page = self.session.look().await?;
            found = self.resolve_targets(&page, &step.action).await;
        }
        let (action, mut remarks) = found?;
        let earlier = self.mishaps(&page).len();
        self.session.picture_targets(&page, &action).await;
        let mut done = self.perform(&page, &action).await?;
        self.session.keep_picture();
        self.session.record_step(&page, step, Some(&action), &self.substitutes);
        if self.has_sent_input {
            let target = action.targets().first().map(|(key, purpose)| (**key, *purpose));
            self.session.last_step =
                target.map(|(target, purpose)| LastStep { before: Arc::clone(&page), target, purpose });
        }
        let harm = if self.has_lost_value {
            Some(ActError::ValueLost)
        } else {
            self.mishaps(&page).into_iter().skip(earlier).next_back()
        };
        remarks.append(&mut done.remarks);
        Ok(Ran { done: Done { remarks, ..done }, substitutes: std::mem::take(&mut self.substitutes), harm })
    }

    /// Waits for all that the action in `tab` set off.
    pub(super) async fn settle(&mut self, tab: &Tab) -> Result<()> {
        self.has_sent_input = true;
        Ok(self.session.context()?.settle(tab, Some(self.deadline)).await?)
    }

    pub(super) fn is_overdue(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// The action with its targets found, and how each was found if not by its label alone.
    async fn resolve_targets(&mut self, page: &Arc<Page>, action: &Action) -> Result<(Action<Key>, Vec<String>)> {
        let (mut keys, mut remarks) = (Vec::new(), Vec::new());
        for (target, purpose) in action.targets() {
            let found = self.session.resolve(page, target, purpose).await?;
            let key = found.node.key();
            if is_reworded(&found, target) {
                let (was, now) = (quote(&target.template(), MAX_SHOWN), Label::with_ref(found.node, None).to_string());
                self.admit(was, now, Substitute::Target { place: keys.len(), page: Arc::clone(page), key })?;
            }
            keys.push(key);
            remarks.extend(found.note());
        }
        let mut keys = keys.into_iter();
        Ok((action.map(|_, _| keys.next().expect("each target has been resolved")), remarks))
    }

    /// The forms that were refused, and the writes to the site of `page` that failed, since the last reply.
    fn mishaps(&mut self, page: &Page) -> Vec<ActError> {
        let requests = self.session.living_context().map(|context| context.pending_notices()).unwrap_or_default();
        let mishap = |notice: &Notice| match notice {
            Notice::Invalid { .. } => Some(ActError::FormRefused),
            notice => notice.is_failed_write_to(page.url()).then_some(ActError::WriteFailed),
        };
        self.session.notices.iter().chain(&requests).filter_map(mishap).collect()
    }
}
