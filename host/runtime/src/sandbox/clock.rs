//! Charges a call for its own computing, so that a busy machine does not make a plugin fail.
//!
//! Invariant: a clock is read only on the thread that started it, which runs nothing but its call.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use tokio::sync::watch;

use crate::error::CallError;
use crate::limits;

/// The time of one call.
pub(crate) struct Clock {
    limit: Duration,
    started: Instant,
    /// The thread's processor time when the call began.
    computed_before: Duration,
    /// When the call is ended even if it only sleeps or waits; none while it waits for a tool.
    cutoff: watch::Sender<Option<Instant>>,
}

impl Clock {
    /// Allows `limit` of computing from now on.
    pub fn start(limit: Duration) -> Self {
        let started = Instant::now();
        let cutoff = watch::Sender::new(Some(started + limits::wall_time(limit)));
        Self { limit, started, computed_before: ThreadTime::now().as_duration(), cutoff }
    }

    /// How much computing is left.
    pub fn left(&self) -> Duration {
        self.limit.saturating_sub(ThreadTime::now().as_duration().saturating_sub(self.computed_before))
    }

    /// An error once nothing is left.
    pub fn check(&self) -> Result<(), CallError> {
        // Processor time takes a system call to read, and cannot be ahead of the wall clock.
        if self.started.elapsed() >= self.limit && self.left().is_zero() {
            Err(CallError::TimedOut(self.limit))
        } else {
            Ok(())
        }
    }

    /// Awaits `answer`, and puts the cutoff back by as long as that takes.
    pub async fn stopped_for<T>(&self, answer: impl Future<Output = T>) -> T {
        let (cutoff, stopped) = (self.cutoff.send_replace(None), Instant::now());
        let answer = answer.await;
        self.cutoff.send_replace(cutoff.map(|cutoff| cutoff + stopped.elapsed()));
        answer
    }

    /// Resolves at the cutoff.
    pub fn cutoff(&self) -> impl Future<Output = ()> + use<> {
        let mut changes = self.cutoff.subscribe();
        async move {
            loop {
                let cutoff = *changes.borrow_and_update();
                let passing = tokio::time::sleep_until(cutoff.unwrap_or_else(Instant::now).into());
                tokio::select! {
                    biased;
                    Ok(()) = changes.changed() => {}
                    () = passing, if cutoff.is_some() => return,
                    else => return,
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: Duration = Duration::from_millis(20);

    #[test]
    fn only_computing_is_charged() {
        let clock = Clock::start(LIMIT);
        std::thread::sleep(LIMIT * 2);
        assert_eq!(clock.check(), Ok(()));
        while clock.check().is_ok() {}
        assert_eq!((clock.check(), clock.left()), (Err(CallError::TimedOut(LIMIT)), Duration::ZERO));
    }

    #[tokio::test]
    async fn a_wait_for_a_tool_is_not_cut_off_but_any_other_is() {
        let clock = Clock::start(LIMIT);
        tokio::select! {
            biased;
            () = clock.stopped_for(tokio::time::sleep(limits::wall_time(LIMIT) * 2)) => {}
            () = clock.cutoff() => panic!("it was cut off"),
        }
        clock.cutoff().await;
    }
}
