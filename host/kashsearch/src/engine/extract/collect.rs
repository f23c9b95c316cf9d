//! Repeats an intent while it brings new records, to gather a paged, endless or virtual list.
//!
//! Invariant: once a page has been turned, nothing loses the records. A failure becomes the reason for stopping, and
//! a call that is cancelled or runs out of time leaves them for the next.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use kashsearch_language::action::{Action, Direction, Distance, Motion};
use kashsearch_language::intent::Batch;
use kashsearch_page::{Page, Span};
use kashsearch_read::extract::{Collection, Data, End, Next, Step};
use kashsearch_report::notice::Notice;
use kashsearch_text::values::Values;
use kashsearch_text::{clip, count};
use parking_lot::Mutex;

use super::Job;
use crate::engine::session::Session;
use crate::outcome::Effect;
use crate::{ActError, Done, Error, Result};

const DEFAULT_LIMIT: usize = 1000;
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// The intent that brings more records.
pub(super) struct Repeat {
    intent: String,
    batch: Batch,
}

impl Repeat {
    pub fn parse(intent: String, values: &Values) -> Result<Self> {
        Ok(Self { batch: Batch::parse(&intent, values)?, intent })
    }

    /// The kind of step that it was, going by the last of its steps.
    fn step(&self, last: &Done) -> Step {
        let clicks = self.batch.actions().any(|action| matches!(action, Action::Click { .. }));
        match (last.effect, self.batch.actions().last()) {
            _ if clicks => Step::Click,
            (Effect::Wheeled, _) => Step::Wheel,
            (Effect::Scrolled { has_moved }, _) => Step::Scroll { has_moved },
            (Effect::ScrolledTo, _)
            | (_, Some(Action::Press { .. } | Action::Wait { .. } | Action::WaitFor { .. })) => Step::Key,
            _ => Step::Click,
        }
    }
}

/// The collecting of one list, which may take several calls.
pub(in crate::engine) struct Run {
    pub(super) job: Job,
    /// The page on which it began.
    pub(super) first: Arc<Page>,
    span: Span,
    next: Repeat,
    state: Mutex<State>,
}

struct State {
    collection: Collection,
    limit: usize,
    repeats: usize,
    /// Whether a step may have been taken whose records are not read yet.
    is_mid_step: bool,
    is_over: bool,
}

impl Run {
    pub fn data(&self) -> Data {
        let state = self.state.lock();
        Data::new(self.job.extractor.name(), state.collection.records(state.limit))
    }

    /// Whether it was cut off, and `next` is what it was repeating.
    pub(super) fn can_resume(&self, next: &Repeat) -> bool {
        !self.state.lock().is_over && self.next.intent == next.intent
    }
}

/// Why collecting ended, and after how many repeats of the intent.
pub(super) struct Stop {
    repeats: usize,
    reason: Reason,
    remarks: Vec<String>,
    has_gaps: bool,
}

enum Reason {
    Limit(usize),
    End(End),
    Time,
    Failed(Error),
}

impl Stop {
    /// The notice that tells of it, given the `others` of the reply.
    pub fn into_notice(self, others: &[Notice]) -> Notice {
        let is_refusal = |status: &str| status.starts_with('5') || status.starts_with("429");
        let is_server_fault = |notice: &Notice| match notice {
            Notice::HttpStatus(status) => is_refusal(&status.to_string()),
            Notice::FailedRequest { url, reason, .. } => url.starts_with('/') && is_refusal(reason),
            _ => false,
        };
        let has_reached_end = match &self.reason {
            Reason::Limit(_) | Reason::Failed(Error::Act(ActError::Disabled(_))) => true,
            Reason::End(_) => !others.iter().any(is_server_fault),
            Reason::Failed(Error::Resolve(error)) => error.is_absent() && !others.iter().any(is_server_fault),
            Reason::Time | Reason::Failed(_) => false,
        };
        if has_reached_end && !self.has_gaps {
            Notice::Note(self.to_string())
        } else {
            Notice::Incomplete(self.to_string())
        }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stopped after {} of next: ", count(self.repeats, "repeat"))?;
        match &self.reason {
            Reason::Limit(limit) => write!(f, "the limit of {limit} is reached"),
            Reason::End(End::NothingNew) => f.write_str("no new records came"),
            Reason::End(End::StillLoading) => f.write_str("no new records came, though the page says it is loading"),
            Reason::End(End::Repeating) => f.write_str("it only brings pages that were read before"),
            Reason::Time => write!(f, "{} s are over; the same call goes on from here", TIME_LIMIT.as_secs()),
            Reason::Failed(Error::Resolve(error)) if error.is_absent() => f.write_str("its target is not on this page"),
            Reason::Failed(error) => f.write_str(&clip(error.to_string().lines().next().unwrap_or_default(), 240)),
        }?;
        self.remarks.iter().try_for_each(|remark| write!(f, "; {remark}"))
    }
}

impl Session {
    /// Reads the page on which a list begins.
    pub(super) async fn begin_collecting(&mut self, what: &str, is_for_file: bool, next: Repeat) -> Result<Arc<Run>> {
        let first = self.look().await?;
        let (mut job, _) = self.first_reading(what, is_for_file, &first).await?;
        let span = self.scope_of(&job, &first).await?.unwrap_or(first.root().span());
        let collection = Collection::new(&first, self.read(&job, &first, Some((&first, span))).await?);
        // A scope ends with its page, so later pages are read by its words.
        job.region = job.region.or_else(|| self.scope.as_ref().map(|scope| scope.words.clone()));
        let state = State { collection, limit: DEFAULT_LIMIT, repeats: 0, is_mid_step: false, is_over: false };
        Ok(Arc::new(Run { job, first, span, next, state: Mutex::new(state) }))
    }

    /// Adds the records of each page that the intent of `run` leads to.
    pub(super) async fn collect(&mut self, run: &Run, limit: Option<usize>) -> Stop {
        run.state.lock().limit = limit.unwrap_or(DEFAULT_LIMIT);
        let reason = self.repeat(run).await.unwrap_or_else(Reason::Failed);
        let mut state = run.state.lock();
        state.is_over = !matches!(reason, Reason::Time);
        let State { collection, repeats, .. } = &*state;
        Stop { repeats: *repeats, reason, remarks: collection.remarks(), has_gaps: collection.has_gaps() }
    }

    async fn repeat(&mut self, run: &Run) -> Result<Reason> {
        let deadline = Instant::now() + TIME_LIMIT;
        if run.state.lock().is_mid_step {
            // The step that was cut off may not have landed, so bringing nothing does not show that the list has ended.
            self.await_records(run).await?;
        }
        loop {
            {
                let mut state = run.state.lock();
                let done = state.collection.count().min(state.limit);
                // The default limit says nothing of how long the list is.
                let total = (state.limit != DEFAULT_LIMIT).then_some(state.limit);
                let message = format!("{} after {} of next", count(done, "record"), count(state.repeats, "repeat"));
                self.report_progress(done, total, message);
                if state.collection.count() >= state.limit {
                    return Ok(Reason::Limit(state.limit));
                } else if Instant::now() >= deadline {
                    state.is_mid_step = false;
                    return Ok(Reason::Time);
                }
                state.is_mid_step = true;
                state.collection.begin_step();
            }
            let step = run.next.step(&self.run_silently(run.next.batch.clone()).await?);
            {
                let mut state = run.state.lock();
                state.repeats += 1;
                state.collection.stepped(step);
            }
            if let Some(end) = self.await_records(run).await? {
                return Ok(Reason::End(end));
            }
        }
    }

    /// Reads the page until the last step has brought its records, or the list has ended.
    async fn await_records(&mut self, run: &Run) -> Result<Option<End>> {
        let mut since = Instant::now();
        loop {
            let (waited, page) = (since.elapsed(), self.look().await?);
            let records = self.read(&run.job, &page, Some((&run.first, run.span))).await?;
            let next = run.state.lock().collection.read(&page, records, waited);
            match next {
                Next::Step => return Ok(None),
                Next::End(end) => return Ok(Some(end)),
                Next::Wait(patience) => self.tab().await?.await_change(since + patience).await,
                Next::Scroll { scroller: (document, element), pixels } => {
                    let direction = if pixels < 0 { Direction::Up } else { Direction::Down };
                    let motion = Motion { direction, distance: Distance::Pixels(pixels.unsigned_abs()) };
                    let tab = self.tab().await?;
                    tab.begin_action().await?;
                    tab.scroll(document, element, motion).await?;
                    self.settle(&tab).await?;
                    since = Instant::now();
                }
            }
        }
    }
}
