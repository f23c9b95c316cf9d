//! Questions, conditions and searches.

use std::time::Duration;

use kashsearch_language::question::Question;
use kashsearch_read::condition::Verdict;
use kashsearch_read::find::Keyword;
use kashsearch_read::query;
use kashsearch_report::diff::Churn;
use kashsearch_text::clip;
use kashsearch_text::escape::escape;
use kashsearch_text::values::Text;

use super::observe::Show;
use super::session::Session;
use crate::{Answer, Outcome, Result};

const WATCH_MS: u64 = 10_000;
/// The most tokens in the view around a match.
const FIND_BUDGET: usize = 300;

impl Session {
    pub(super) async fn query(&mut self, question: &str) -> Result<Outcome> {
        let question: Question = question.parse()?;
        let page = self.look().await?;
        let text = match self.with_finder(&page, &question.targets(), |finder| query::answer(&question, finder)).await {
            query::Answer::Text(text) => text,
            query::Answer::Style { element, properties } => {
                let values = self.tab().await?.styles(element, &properties).await?;
                let declarations = properties.iter().zip(values).map(|(property, value)| match &*value {
                    "" => format!("no answer: CSS has no {}", escape(property)),
                    value => format!("{}: {}", escape(property), escape(&clip(value, 200))),
                });
                declarations.collect::<Vec<_>>().join("; ")
            }
        };
        Ok(self.answer_from_page(Answer::Text(text)))
    }

    pub(super) async fn assert(&mut self, condition: &Text) -> Result<Outcome> {
        let condition = self.condition(condition)?;
        let page = self.look().await?;
        let verdict = self.judge(&page, &condition).await?;
        Ok(self.answer_from_page(Answer::Verdict(verdict)))
    }

    pub(super) async fn watch(&mut self, condition: &Text, timeout: Option<u64>) -> Result<Outcome> {
        let timeout = timeout.unwrap_or(WATCH_MS);
        let condition = self.condition(condition)?;
        self.await_condition(&condition, Duration::from_millis(timeout)).await?;
        let passed = Answer::Verdict(Verdict { holds: true, actual: String::new() });
        self.report(passed.into(), Show::Changes(Churn::Report)).await
    }

    pub(super) async fn find(
        &mut self,
        keyword: &str,
        skip: usize,
        url: Option<String>,
        tab: Option<u32>,
    ) -> Result<Outcome> {
        let keyword: Keyword = keyword.parse()?;
        if let Some(context) = self.living_context() {
            context.tabs().iter().for_each(|tab| tab.remove_outline());
        }
        tab.map(|number| self.select_tab(number)).transpose()?;
        if let Some(url) = url {
            self.go_to(&url, false).await?;
        }
        let page = self.look().await?;
        let (found, text) = keyword.find(&page, &mut self.refs, skip, self.config.view_budget().min(FIND_BUDGET))?;
        if !found.is_hidden {
            self.tab().await?.outline(found.element.pointer_target().key(), &found.excerpt).await?;
        }
        let mut outcome = Answer::Text(text).into();
        self.add_notices(&mut outcome).await?;
        Ok(outcome)
    }
}
