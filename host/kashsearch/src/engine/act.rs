//! Runs an intent: reads each step against the page of its moment, finds its targets, and performs it.
//!
//! Invariant: a step is tried again only while it has sent no input, so no action is ever repeated.

mod calendar;
mod check;
mod choose;
mod drag;
mod dropdown;
mod entry;
mod fill;
mod keys;
mod perform;
mod pointer;
mod scroll;
mod stepper;
mod typing;
mod upload;

use std::sync::Arc;
use std::time::{Duration, Instant};

use kashsearch_browser::Error as BrowserError;
use kashsearch_core::intent::{Action, Batch, IntentError, Step};
use kashsearch_core::resolve::{Request, Resolution};
use kashsearch_page::Page;
use kashsearch_page::dom::Key;
use kashsearch_report::diff::Churn;
use kashsearch_report::notice::Notice;

pub(super) use self::entry::picks_after;
use super::acquaintance::Acquaintance;
use super::observe::Show;
use super::session::Session;
use crate::{ActError, Done, Error, Outcome, Result, StepFailure};

/// How long a later step waits for its target to appear, or to become usable.
pub(super) const PATIENCE: Duration = Duration::from_secs(3);
/// How long a first step goes on looking for a target that a re-render keeps replacing.
const RE_RENDER: Duration = Duration::from_millis(500);
/// How long all the actions of one step may wait between them, which leaves time to read the page within 10 s.
const STEP_LIMIT: Duration = Duration::from_secs(9);

impl Session {
    pub(super) async fn act(&mut self, intent: &str, values: &[String]) -> Result<Outcome> {
        let error = match Batch::parse(intent, &self.values(values)?) {
            Ok(batch) => return self.run_told(batch).await,
            Err(error) => error,
        };
        let Some(prose) = Batch::of_prose(intent, &error).filter(|_| self.latest.is_some()) else {
            return Err(error.into());
        };
        let is_unread = |failure: &StepFailure| matches!(&failure.cause, Error::Resolve(cause) if cause.is_absent());
        match self.run_told(prose).await {
            // Words that name nothing here were no request, and the agent is better told what one looks like.
            Err(Error::Step(failure)) if is_unread(&failure) && failure.so_far.to_string().is_empty() => {
                Err(error.into())
            }
            outcome => outcome,
        }
    }

    /// Runs every step of `batch`, and reports what has changed.
    async fn run_told(&mut self, mut batch: Batch) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        while !batch.is_done() {
            let known = outcome.done.is_empty().then(|| self.acquaintance.clone());
            let patience = if outcome.done.is_empty() { Duration::ZERO } else { PATIENCE };
            match self.run_step(&mut batch, patience, known.as_ref()).await {
                Ok(done) => outcome.done.push(done),
                Err(cause) => {
                    let step = outcome.done.len() + 1;
                    let so_far = self.report_failure(outcome, &cause).await;
                    return Err(Error::Step(Box::new(StepFailure { step, cause, not_run: batch.remaining(), so_far })));
                }
            }
        }
        let has_scrolled = |done: &Done| done.verb.starts_with("scroll");
        let show = match outcome.done.last().is_some_and(has_scrolled) {
            true if outcome.done.iter().all(has_scrolled) => Show::Screen,
            true => Show::ChangesAndScreen,
            false => Show::Changes(Churn::Ignore),
        };
        match self.report(outcome.clone(), show).await {
            Ok(outcome) => Ok(outcome),
            Err(error) => {
                // An error would invite the agent to repeat steps that have run.
                self.notices.push(unread(&error));
                if self.add_notices(&mut outcome).await.is_err() {
                    outcome.notices = vec![unread(&error)];
                }
                Ok(outcome)
            }
        }
    }

    /// Runs every step of `batch` without telling the agent of the page, and gives the last.
    pub(super) async fn run_untold(&mut self, mut batch: Batch) -> Result<Done> {
        let mut done = self.run_step(&mut batch, Duration::ZERO, None).await?;
        while !batch.is_done() {
            done = self.run_step(&mut batch, PATIENCE, None).await?;
        }
        Ok(done)
    }

    /// What the steps before a failure did, and what has changed, as far as the page can still tell.
    async fn report_failure(&mut self, outcome: Outcome, cause: &Error) -> Outcome {
        if matches!(cause, Error::Browser(BrowserError::Dialog(_) | BrowserError::Disconnected)) {
            return outcome;
        }
        let mut so_far = self.report(outcome.clone(), Show::Changes(Churn::Ignore)).await.unwrap_or(outcome);
        so_far.diff.take_if(|diff| diff.is_empty());
        so_far
    }

    /// Runs the next step of `batch`, which is taken from it whether or not it succeeds.
    async fn run_step(&mut self, batch: &mut Batch, patience: Duration, known: Option<&Acquaintance>) -> Result<Done> {
        let whole = batch.clone();
        self.next_step_picks = self.latest.as_ref().is_some_and(|page| entry::types_then_picks(whole.clone(), page));
        let read = |page: &Page| {
            batch.clone_from(&whole);
            batch.next_step(page)
        };
        let done = self.pursue(read, patience, known).await;
        self.next_step_picks = false;
        done
    }

    /// Runs the step that `read` makes of the page of each attempt.
    pub(super) async fn run_read_step(
        &mut self,
        read: impl FnMut(&Page) -> Option<Step>,
        patience: Duration,
    ) -> Result<Done> {
        self.pursue(read, patience, None).await
    }

    /// Attempts a step until it is done or cannot be. With `known`, its targets are sought only on a page in that.
    async fn pursue(
        &mut self,
        mut read: impl FnMut(&Page) -> Option<Step>,
        patience: Duration,
        known: Option<&Acquaintance>,
    ) -> Result<Done> {
        let began = Instant::now();
        loop {
            self.has_sent_input = false;
            let looked = Instant::now();
            let mut page = self.look().await;
            let mut step = read(page.as_deref().unwrap_or(&Page::blank())).ok_or(IntentError::Empty)?;
            if page.is_ok() && step.action.targets().iter().any(|(target, _)| target.names_a_colour()) {
                self.tab().await?.read_colours().await;
                page = self.look().await;
                step = read(page.as_deref().unwrap_or(&Page::blank())).ok_or(IntentError::Empty)?;
            }
            if let (Some(known), Ok(page)) = (known, &page)
                && !step.action.targets().is_empty()
                && known.is_stranger(self.tab().await?.number(), page)
            {
                return Err(ActError::PageChanged.into());
            }
            self.step_deadline = Some(began + STEP_LIMIT);
            let attempted = self.attempt(page, &step).await;
            self.step_deadline = None;
            let error = match attempted {
                Ok(done) => return Ok(done),
                Err(error) => error,
            };
            // It may have failed between the beginning of an action and its settling.
            self.open_tabs().iter().for_each(|tab| tab.end_action());
            let is_absent = matches!(&error, Error::Resolve(error) if error.is_absent());
            if step.if_present
                && !self.has_sent_input
                && (is_absent || matches!(error, Error::Browser(BrowserError::NoDialog)))
            {
                self.record_step(&Page::blank(), &step, None);
                return Ok(Done::skipped(step.action.verb()));
            }
            let deadline = match &error {
                Error::Act(ActError::Gone(_)) => began + patience.max(RE_RENDER),
                Error::Act(error) if error.may_pass() => began + patience,
                Error::Browser(BrowserError::NoDialog) => began + patience,
                _ if is_absent => began + patience,
                _ => return Err(error),
            };
            // A slow look says nothing of the time that it took, so only one that began too late is the last.
            if self.has_sent_input || looked >= deadline {
                return Err(error);
            }
            self.tab().await?.await_change(deadline).await;
        }
    }

    /// Steps that need no page, such as answering a dialog, run even when there is none to be had.
    async fn attempt(&mut self, page: Result<Arc<Page>>, step: &Step) -> Result<Done> {
        let page = match (page, &step.action) {
            (Ok(page), _) => page,
            (Err(Error::Restarted), Action::GoTo { .. }) => {
                self.notices.push(Notice::Note(self.news_of_restart().into()));
                Arc::new(Page::blank())
            }
            (Err(error @ (Error::Restarted | Error::Browser(BrowserError::Disconnected))), _) => return Err(error),
            (Err(_), Action::Dialog { .. } | Action::GoTo { .. } | Action::Reload | Action::CloseTab { .. }) => {
                Arc::new(Page::blank())
            }
            (Err(error), _) => return Err(error),
        };
        let (action, mut remarks) = self.resolve_targets(&page, &step.action).await?;
        let mut done = self.perform(&page, &action).await?;
        self.record_step(&page, step, Some(&action));
        remarks.append(&mut done.remarks);
        Ok(Done { remarks, ..done })
    }

    /// The action with its targets found, and how each was found if not exactly.
    async fn resolve_targets(&mut self, page: &Arc<Page>, action: &Action) -> Result<(Action<Key>, Vec<String>)> {
        let (mut keys, mut remarks) = (Vec::new(), Vec::new());
        for (target, purpose) in action.targets() {
            let evaluator = self.evaluator(page);
            let request = Request::new(page, &evaluator, target, purpose).within(self.scope_in(page));
            let Resolution { outcome, skipped } = self.resolver().resolve(&request, &mut self.refs).await;
            self.notices.extend(skipped.iter().map(|skipped| Notice::Note(skipped.to_string())));
            let resolved = outcome?;
            keys.push(resolved.node.key());
            remarks.extend(resolved.note());
        }
        let mut keys = keys.into_iter();
        Ok((action.map(|_, _| keys.next().expect("each target has been resolved")), remarks))
    }

    fn is_step_overdue(&self) -> bool {
        self.step_deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// Says why there is no telling what a step that ran has changed.
fn unread(error: &Error) -> Notice {
    Notice::Note(format!("the page could not be read afterwards: {error}"))
}
