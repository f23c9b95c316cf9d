//! How many downloads the agent's latest action may still start. A page gets none by itself.

use std::time::{Duration, Instant};

/// The most downloads that one action starts.
const PER_ACTION: u32 = 10;
/// How long after an action a download may begin. An export can take a while to prepare.
const LIFETIME: Duration = Duration::from_secs(120);

#[derive(Default)]
pub(crate) struct Allowance {
    /// None before the first action.
    granted_at: Option<Instant>,
    left: u32,
    spent: u32,
    /// How many of those are left once another page has loaded.
    left_for_next_page: u32,
    has_refused: bool,
}

/// Why a download may not start.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(super) enum Refusal {
    #[error("no action asked for it")]
    Unasked,
    #[error("one action starts at most {PER_ACTION}")]
    TooMany,
    /// The refusal of an earlier one covers it.
    #[error("as before")]
    Again,
}

impl Allowance {
    /// For input to a page. A link may lead to a page that then starts the download, so one is left for that.
    pub fn for_input(now: Instant) -> Self {
        Self { granted_at: Some(now), left: PER_ACTION, left_for_next_page: 1, ..Self::default() }
    }

    /// For opening an address, which may itself be a file.
    pub fn for_address(now: Instant) -> Self {
        Self { granted_at: Some(now), left: 1, left_for_next_page: 0, ..Self::default() }
    }

    pub fn observe_new_page(&mut self) {
        self.left = self.left.min(self.left_for_next_page);
    }

    /// Counts a download if one is left, and says whether one was.
    pub fn spend_if_left(&mut self, now: Instant) -> bool {
        let is_left = self.left > 0 && self.granted_at.is_some_and(|granted_at| now <= granted_at + LIFETIME);
        self.left -= u32::from(is_left);
        self.spent += u32::from(is_left);
        is_left
    }

    pub(super) fn spend(&mut self, now: Instant) -> Result<(), Refusal> {
        if self.spend_if_left(now) {
            return Ok(());
        }
        Err(match std::mem::replace(&mut self.has_refused, true) {
            true => Refusal::Again,
            false if self.spent == PER_ACTION => Refusal::TooMany,
            false => Refusal::Unasked,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allowance_shrinks_with_a_new_page_and_runs_out() {
        let now = Instant::now();
        let mut clicked = Allowance::for_input(now);
        clicked.observe_new_page();
        assert_eq!([(); 3].map(|()| clicked.spend(now)), [Ok(()), Err(Refusal::Unasked), Err(Refusal::Again)]);
        assert_eq!(Allowance::for_input(now).spend(now + LIFETIME * 2), Err(Refusal::Unasked));
    }
}
