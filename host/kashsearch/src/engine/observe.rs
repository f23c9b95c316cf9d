//! Looks at the page, and tells the agent what it has not been told.

use std::sync::Arc;
use std::time::{Duration, Instant};

use kashsearch_browser::{Error as BrowserError, Snapshot};
use kashsearch_language::condition::{Condition, ConditionError};
use kashsearch_page::refs::Label;
use kashsearch_page::{Page, Span};
use kashsearch_read::condition::Verdict;
use kashsearch_report::diff::{Churn, Diff};
use kashsearch_report::notice::{self, LiveMessage, Notice};
use kashsearch_report::view::{Familiar, Focus, MIN_BUDGET, View};
use kashsearch_text::fold;

use super::scope::is_whole_page;
use super::session::Session;
use crate::{Answer, Error, Outcome, Result};

/// What a reply is to show of the page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Show {
    /// The view of the whole page.
    Page,
    /// What changed, or the view if that tells more.
    Changes(Churn),
    /// The screen that scrolling brought up.
    Screen,
    /// What an action changed, then that screen.
    ChangesAndScreen,
    /// One region of the page as it was last captured. The changes elsewhere are left for a later reply.
    Region(Span),
    /// The notices alone, likewise.
    Nothing,
}

impl Session {
    pub(super) async fn diff(&mut self) -> Result<Outcome> {
        self.report(Outcome::default(), Show::Changes(Churn::Report)).await
    }

    pub(super) async fn reorient(&mut self) -> Result<Outcome> {
        self.tab().await?.forget_captures().await;
        self.report(Outcome::default(), Show::Page).await
    }

    /// The current page as it is now.
    pub(super) async fn look(&mut self) -> Result<Arc<Page>> {
        let context = self.context()?;
        let (tab, Snapshot { page, live_messages, rejected, has_busy_frame }) = loop {
            let tab = context.current().await?;
            match tab.capture().await {
                Err(BrowserError::TabClosed) => {}
                snapshot => break (tab, snapshot?),
            }
        };
        self.seen.insert(tab.number(), &page, &context.tabs());
        self.has_busy_frame = has_busy_frame;
        match self.latest.replace(Arc::clone(&page)) {
            Some(before) if Arc::ptr_eq(&before, &page) => {}
            Some(before) if before.document() == page.document() => self.refs.follow(&before, &page),
            _ => {
                self.refs.retain(|document| context.shows(document));
                self.last_step = None;
            }
        }
        let redacted =
            |message: LiveMessage| LiveMessage { text: self.secrets.redact(&message.text).into(), ..message };
        self.live_messages.extend(live_messages.into_iter().map(redacted));
        for (field, message) in rejected {
            let field = page.find(field).map(|field| Label::of(field, &mut self.refs));
            self.notices.extend(field.map(|field| Notice::Invalid { field, message }));
        }
        self.follow_scope(&page).await;
        Ok(page)
    }

    /// Like [`Self::look`], but none while a dialog keeps the page from being read.
    pub(super) async fn look_unless_blocked(&mut self) -> Result<Option<Arc<Page>>> {
        match self.look().await {
            Err(Error::Browser(BrowserError::Dialog(_))) => Ok(None),
            page => page.map(Some),
        }
    }

    /// Waits until a condition holds, looking again whenever the page changes.
    pub(super) async fn await_condition(&mut self, condition: &Condition, limit: Duration) -> Result<()> {
        let deadline = Instant::now() + limit;
        loop {
            let is_last_look = Instant::now() >= deadline;
            let page = self.look().await?;
            match self.judge(&page, condition).await {
                Ok(verdict) if verdict.holds => return Ok(()),
                Ok(Verdict { actual, .. }) if is_last_look => {
                    return Err(Error::TimedOut { waited_ms: limit.as_millis(), actual });
                }
                // A dialog of nearly that name may be on its way out.
                Ok(_) | Err(Error::Condition(ConditionError::NearlyNamed { .. })) if !is_last_look => {}
                verdict => return verdict.map(drop),
            }
            self.tab().await?.await_change(deadline).await;
        }
    }

    /// Completes `outcome` with what has happened and what the page shows, which the agent then counts as knowing.
    pub(super) async fn report(&mut self, mut outcome: Outcome, show: Show) -> Result<Outcome> {
        let page = self.look_unless_blocked().await?;
        let standing = self.standing_toasts();
        self.add_notices(&mut outcome).await?;
        let Some(page) = page else { return Ok(outcome) };
        // A view names the actions for its site, within its budget. That of a replay would only name the recording again.
        let is_of_actions = |notice: &Notice| matches!(notice, Notice::Actions(_));
        outcome.notices.retain(|notice| !is_of_actions(notice));
        if !matches!(outcome.answer, Some(Answer::Replay(_))) {
            outcome.notices.extend(self.actions_notice(page.url()));
        }
        let budget =
            self.budget_beside(&Outcome { notices: [&*outcome.notices, &standing].concat(), ..outcome.clone() });

        let sent = match show {
            Show::Nothing | Show::Region(_) => None,
            _ => self.sent.replace(Arc::clone(&page)).filter(|sent| sent.document() == page.document()),
        };
        let mut diff = |churn, budget| Diff::between(sent.as_deref()?, &page, &mut self.refs, churn, budget);
        let focus = match show {
            Show::Nothing => None,
            Show::Region(span) => Some(Focus::Region(span)),
            Show::Page => {
                self.familiar = Familiar::default();
                Some(Focus::Page)
            }
            Show::Screen => Some(if sent.is_some() { Focus::Scrolled } else { Focus::Page }),
            Show::Changes(churn) => {
                outcome.diff = diff(churn, budget);
                outcome.diff.is_none().then_some(Focus::Page)
            }
            Show::ChangesAndScreen => match diff(Churn::Ignore, (budget / 3).max(MIN_BUDGET)) {
                Some(diff) => {
                    outcome.diff = (!diff.is_empty()).then_some(diff);
                    Some(Focus::Scrolled)
                }
                None => Some(Focus::Page),
            },
        };
        let budget = budget.min(self.budget_beside(&outcome));
        outcome.view = focus.map(|focus| match focus {
            Focus::Page => View::following(&mut self.familiar, &page, &mut self.refs, budget),
            _ => View::of(&page, &mut self.refs, focus, budget),
        });
        outcome.notices.retain(|notice| focus == Some(Focus::Page) || !is_of_actions(notice));
        let told = outcome.to_string();
        outcome.notices.extend(standing.into_iter().filter(|toast| !toast.is_told_in(&told)));
        Ok(outcome)
    }

    /// Like [`Self::report`], with the region that `words` name. Where there is none, it says so and shows `otherwise`.
    pub(super) async fn report_region(&mut self, outcome: Outcome, words: &str, otherwise: Show) -> Result<Outcome> {
        let show = match self.look_unless_blocked().await? {
            _ if ["nothing", "none"].contains(&&*fold(words)) => Show::Nothing,
            _ if is_whole_page(words) => Show::Page,
            None => otherwise,
            Some(page) => match self.region(&page, words).await {
                Ok(region) => Show::Region(region.section()),
                Err(error) => {
                    self.notices.push(Notice::Note(format!("show: {error}")));
                    otherwise
                }
            },
        };
        self.report(outcome, show).await
    }

    fn standing_toasts(&self) -> Vec<Notice> {
        let Some(page) = &self.latest else { return Vec::new() };
        Notice::condense(notice::standing_toasts(&self.live_messages, self.sent.as_deref(), page))
    }

    /// Adds all that has happened since the last reply, and the scope.
    pub(super) async fn add_notices(&mut self, outcome: &mut Outcome) -> Result<()> {
        let mut notices = std::mem::take(&mut self.notices);
        notices.extend(self.extensions.take_news().await);
        notices.extend(notice::toasts(
            &std::mem::take(&mut self.live_messages),
            self.sent.as_deref(),
            self.latest.as_deref(),
        ));
        notices.extend(self.pending_frame());
        notices.extend(self.context()?.take_notices());
        notices.extend(self.tab().await?.dialog().map(Notice::Dialog));
        notices.iter_mut().for_each(|notice| notice.scrub(&self.secrets));
        outcome.notices = Notice::condense(notices);
        outcome.scope = self.scope.as_ref().map(|scope| scope.name.clone());
        Ok(())
    }

    /// An answer alone, unless it comes from another tab than the agent thinks.
    pub(super) fn answer(&mut self, answer: Answer) -> Outcome {
        let changes = self.living_context().map(|context| context.take_tab_changes()).unwrap_or_default();
        Outcome { notices: Notice::condense(changes), ..answer.into() }
    }

    /// The same for an answer that rests on the latest capture.
    pub(super) fn answer_from_page(&mut self, answer: Answer) -> Outcome {
        let mut outcome = self.answer(answer);
        // A stage that was skipped may have known the answer's subject.
        outcome.notices.extend(self.notices.extract_if(.., |notice| matches!(notice, Notice::Note(_))));
        outcome.notices.extend(self.pending_frame());
        outcome.notices.extend(self.latest.as_ref().and_then(|page| page.omission()).map(Notice::from));
        outcome
    }

    /// What is left of the view's budget once `outcome` is written. Its lines are not worth counting exactly.
    pub(super) fn budget_beside(&self, outcome: &Outcome) -> usize {
        self.config.view_budget().saturating_sub(outcome.to_string().len() / 2).max(MIN_BUDGET)
    }

    fn pending_frame(&self) -> Option<Notice> {
        self.has_busy_frame.then(|| Notice::Pending("a frame is busy, so its content is missing or out of date".into()))
    }
}
