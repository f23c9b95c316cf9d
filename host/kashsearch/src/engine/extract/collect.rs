//! Repeats an intent while it brings new records, to gather a paged, endless or virtual list.
//!
//! Invariant: once a page has been turned, no failure loses the records; it becomes the reason for stopping.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use kashsearch_core::intent::Batch;
use kashsearch_page::{Page, Span};
use kashsearch_read::extract::Collection;
use kashsearch_text::{clip, count};
use serde_json::Value;

use super::Job;
use crate::engine::session::Session;
use crate::{Error, Result};

const DEFAULT_LIMIT: usize = 1000;
const TIME_LIMIT: Duration = Duration::from_secs(120);
/// How long records may come after the page has settled, as those that a socket or a slow timer brings do.
const LATENESS: Duration = Duration::from_millis(1500);

/// Why collecting ended, and after how many repeats of the intent.
pub(super) struct Stop {
    repeats: usize,
    reason: Reason,
}

enum Reason {
    Limit(usize),
    NothingNew,
    Time,
    Failed(Error),
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stopped after {} of next: ", count(self.repeats, "repeat"))?;
        match &self.reason {
            Reason::Limit(limit) => write!(f, "the limit of {limit} is reached"),
            Reason::NothingNew => f.write_str("no new records came"),
            Reason::Time => write!(f, "{} s are over; call again to go on from this page", TIME_LIMIT.as_secs()),
            Reason::Failed(Error::Resolve(error)) if error.is_absent() => f.write_str("its target is not on this page"),
            Reason::Failed(error) => f.write_str(&clip(error.to_string().lines().next().unwrap_or_default(), 240)),
        }
    }
}

impl Session {
    /// The records of `first` and of each page that `next` leads to.
    pub(super) async fn collect(
        &mut self,
        job: &Job<'_>,
        first: &Arc<Page>,
        next: &Batch,
        limit: Option<usize>,
    ) -> Result<(Value, Stop)> {
        let limit = limit.unwrap_or(DEFAULT_LIMIT);
        let (deadline, mut collection, mut repeats) = (Instant::now() + TIME_LIMIT, Collection::default(), 0);
        let (records, span) = self.read(job, first, None).await?;
        collection.add(records);
        // A scope ends with its page, so later pages are read by its words.
        let scope = self.scope.as_ref().map(|scope| scope.words.clone());
        let job =
            Job { extractor: Arc::clone(&job.extractor), what: job.what, region: job.region.or(scope.as_deref()) };
        let reason = loop {
            if collection.count() >= limit {
                break Reason::Limit(limit);
            } else if Instant::now() >= deadline {
                break Reason::Time;
            }
            let done = match self.run_untold(next.clone()).await {
                Ok(done) => done,
                Err(error) => break Reason::Failed(error),
            };
            repeats += 1;
            // An endless list grows only near its end, so a scroll that moved is progress by itself.
            let has_moved = done.verb == "scroll" && done.remarks.is_empty();
            let patience = if has_moved { Duration::ZERO } else { LATENESS };
            match self.await_records(&job, (first, span), &mut collection, patience).await {
                Ok(has_grown) if has_grown || has_moved => {}
                Ok(_) => break Reason::NothingNew,
                Err(error) => break Reason::Failed(error),
            }
        };
        Ok((collection.finish(limit), Stop { repeats, reason }))
    }

    /// Adds the page's records to `collection`, waiting up to `patience` for new ones. Says whether any came.
    async fn await_records(
        &mut self,
        job: &Job<'_>,
        first: (&Page, Span),
        collection: &mut Collection,
        patience: Duration,
    ) -> Result<bool> {
        let deadline = Instant::now() + patience;
        loop {
            let page = self.look().await?;
            let has_grown = collection.add(self.read(job, &page, Some(first)).await?.0) > 0;
            if has_grown || Instant::now() >= deadline {
                return Ok(has_grown);
            }
            self.tab().await?.await_change(deadline).await;
        }
    }
}
