//! Runs an intent: parses each step against the page of its moment, and attempts it until it is done or cannot be.
//!
//! Invariant: a step is tried again only while it has sent no input, so no action is ever repeated.

mod attempt;
mod calendar;
mod check;
mod choose;
mod drag;
mod dropdown;
mod edit;
mod entry;
mod fill;
mod keys;
mod perform;
mod pointer;
mod reveal;
mod scroll;
mod stepper;
mod substitute;
mod typing;
mod upload;

use std::time::{Duration, Instant};

use kashsearch_browser::Error as BrowserError;
use kashsearch_language::action::{Action, Step};
use kashsearch_language::intent::{Batch, IntentError};
use kashsearch_page::Page;
use kashsearch_report::diff::Churn;
use kashsearch_report::notice::Notice;
use kashsearch_resolve::parse::next_step;

use self::attempt::Attempt;
pub(super) use self::entry::picks_after;
pub(super) use self::substitute::{Substitute, is_reworded};
use super::observe::Show;
use super::seen::SeenDocuments;
use super::session::Session;
use crate::{ActError, Done, Error, Outcome, Result, StepFailure};

/// How long a later step waits for its target to appear, or to become usable.
pub(super) const PATIENCE: Duration = Duration::from_secs(3);
/// How long a first step goes on looking for a target that a re-render keeps replacing.
const RE_RENDER: Duration = Duration::from_millis(500);
/// How long all the actions of one step may wait between them, which leaves time to read the page within 10 s.
const STEP_LIMIT: Duration = Duration::from_secs(9);

/// A step as it is to be attempted on one page.
pub(super) struct Plan {
    pub step: Step,
    /// Whether the step after it picks from the suggestions that this one brings up.
    pub next_picks: bool,
    /// Whether it fails rather than take a [`Substitute`].
    pub is_strict: bool,
}

/// A step that ran.
pub(super) struct Ran {
    pub done: Done,
    pub substitutes: Vec<Substitute>,
    /// What went wrong with it, on which no later step should build.
    pub harm: Option<ActError>,
}

impl Session {
    pub(super) async fn act(&mut self, intent: &str, values: &[String], show: Option<&str>) -> Result<Outcome> {
        let batch = Batch::parse(intent, &self.values(values)?)?;
        let failure = match self.run_and_report(batch.clone(), show).await {
            Err(Error::Step(failure)) if failure.step == 1 => failure,
            outcome => return outcome,
        };
        // Words that are no control's label needed a verb, and the agent is best told which there are.
        let unknown = match &failure.cause {
            Error::Resolve(error) if error.is_absent() => batch.unknown_verb(error.suggestions()),
            Error::NoPage => batch.unknown_verb(String::new()),
            _ => None,
        };
        Err(match unknown {
            Some(unknown) if failure.so_far.to_string().is_empty() => unknown.into(),
            Some(unknown) => Error::Step(Box::new(StepFailure { cause: unknown.into(), ..*failure })),
            None => Error::Step(failure),
        })
    }

    /// Runs every step of `batch`, and reports what has changed, or the `region` that was asked for.
    async fn run_and_report(&mut self, mut batch: Batch, region: Option<&str>) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        while !batch.is_done() {
            let step = outcome.done.len() + 1;
            let (seen, patience) = if step == 1 { (Some(self.seen.clone()), Duration::ZERO) } else { (None, PATIENCE) };
            let failure = match self.run_next(&mut batch, patience, seen.as_ref()).await {
                Ok(Ran { done, harm, .. }) => {
                    outcome.done.push(done);
                    harm.filter(|_| !batch.is_done()).map(Error::from)
                }
                Err(cause) => Some(cause),
            };
            if let Some(cause) = failure {
                let so_far = self.report_failure(outcome, &cause).await;
                return Err(Error::Step(Box::new(StepFailure { step, cause, not_run: batch.remaining(), so_far })));
            }
        }
        let show = match outcome.done.last().is_some_and(Done::is_scroll) {
            true if outcome.done.iter().all(Done::is_scroll) => Show::Screen,
            true => Show::ChangesAndScreen,
            false => Show::Changes(Churn::Ignore),
        };
        let report = match region.map(str::trim).filter(|region| !region.is_empty()) {
            Some(region) => self.report_region(outcome.clone(), region, show).await,
            None => self.report(outcome.clone(), show).await,
        };
        match report {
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
    pub(super) async fn run_silently(&mut self, mut batch: Batch) -> Result<Done> {
        let mut ran = self.run_next(&mut batch, Duration::ZERO, None).await?;
        while !batch.is_done() {
            if let Some(harm) = ran.harm {
                return Err(harm.into());
            }
            ran = self.run_next(&mut batch, PATIENCE, None).await?;
        }
        Ok(ran.done)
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
    async fn run_next(&mut self, batch: &mut Batch, patience: Duration, seen: Option<&SeenDocuments>) -> Result<Ran> {
        let whole = batch.clone();
        let plan = |page: &Page| {
            let step;
            (step, *batch) = next_step(&whole, page)?;
            let next_picks = match &step.action {
                Action::Fill { text, .. } => {
                    next_step(batch, page).is_some_and(|(next, _)| picks_after(text.value(), next.action))
                }
                _ => false,
            };
            Some(Plan { step, next_picks, is_strict: false })
        };
        self.run_step(plan, patience, seen).await
    }

    /// Attempts the step that `plan` makes of the page of each moment, until it is done or cannot be.
    ///
    /// With `seen`, a step that has a target is refused if the agent has not seen the current document.
    pub(super) async fn run_step(
        &mut self,
        mut plan: impl FnMut(&Page) -> Option<Plan>,
        patience: Duration,
        seen: Option<&SeenDocuments>,
    ) -> Result<Ran> {
        let began = Instant::now();
        loop {
            let looked = Instant::now();
            let page = self.look().await;
            let Plan { step, next_picks, is_strict } =
                plan(page.as_deref().unwrap_or(&Page::blank())).ok_or(IntentError::Empty)?;
            if let (Some(seen), Ok(page)) = (seen, &page)
                && !step.action.targets().is_empty()
                && seen.is_unseen(self.tab().await?.number(), page)
            {
                return Err(ActError::PageChanged.into());
            }
            let mut attempt = Attempt::new(self, began + STEP_LIMIT, next_picks, is_strict);
            let error = match Box::pin(attempt.run(page, &step)).await {
                Ok(ran) => return Ok(ran),
                Err(error) => error,
            };
            let has_sent_input = attempt.has_sent_input;
            // It may have failed between the beginning of an action and its settling.
            self.open_tabs().iter().for_each(|tab| tab.end_action());
            let is_absent = matches!(&error, Error::Resolve(error) if error.is_absent())
                || matches!(error, Error::Browser(BrowserError::NoDialog));
            if step.if_present && is_absent && !has_sent_input {
                self.record_step(&Page::blank(), &step, None, &[]);
                return Ok(Ran { done: Done::skipped(step.action.verb()), substitutes: Vec::new(), harm: None });
            }
            let deadline = match &error {
                Error::Act(ActError::Gone(_)) => began + patience.max(RE_RENDER),
                Error::Act(error) if error.may_pass() => began + patience,
                _ if is_absent => began + patience,
                _ => return Err(error),
            };
            // A slow look says nothing of the time that it took, so only one that began too late is the last.
            if has_sent_input || looked >= deadline {
                return Err(error);
            }
            self.tab().await?.await_change(deadline).await;
        }
    }
}

/// Says why there is no telling what a step that ran has changed.
fn unread(error: &Error) -> Notice {
    Notice::Note(format!("the page could not be read afterwards: {error}"))
}
