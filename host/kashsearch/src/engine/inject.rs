//! Runs the caller's JavaScript.

use kashsearch_text::{count, tokens};

use super::session::Session;
use crate::{Answer, Outcome, Result};

const MAX_VALUE_TOKENS: usize = 2500;

impl Session {
    pub(super) async fn inject(&mut self, script: &str) -> Result<Outcome> {
        self.seen.mark_incomplete();
        let mut whole = self.tab().await?.inject(script).await?;
        self.secrets.scrub(&mut whole);
        let shown = tokens::truncate(&whole, MAX_VALUE_TOKENS);
        let value = match whole[shown.len()..].chars().count() {
            0 if whole.is_empty() => "\"\"".into(),
            0 => whole,
            rest => format!("{shown}…\n[more: {}]", count(rest, "character")),
        };
        Ok(self.answer(Answer::Value(value)))
    }
}
