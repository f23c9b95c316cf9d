//! The commonest tools as methods, each with the type of its answer.

use kashsearch_read::condition::Verdict;
use serde::de::DeserializeOwned;

use super::Caller;
use super::admission::admit_words;
use super::recovery::Unfinished;
use crate::{Answer, Command, Engine, Error, Outcome, Replay, Result};

impl Engine {
    /// Opens an address. The outcome holds its view.
    pub async fn navigate(&self, url: &str) -> Result<Outcome> {
        self.run(Command::Navigate { url: url.into() }).await
    }

    /// Carries out an intent, such as `fill Search with otters, press Enter`. The outcome holds what changed.
    pub async fn act(&self, intent: &str) -> Result<Outcome> {
        self.act_with(intent, &[]).await
    }

    /// Like [`Self::act`], with a text for each `{{name}}`. No such text is ever read as a command.
    pub async fn act_with(&self, intent: &str, values: &[(&str, &str)]) -> Result<Outcome> {
        self.run(Command::Act { intent: intent.into(), values: pairs(values), show: None }).await
    }

    /// Answers a question about the page, such as `total of order 1042`.
    pub async fn query(&self, question: &str) -> Result<String> {
        Ok(self.answer(Command::Query { question: question.into() }).await?.to_string())
    }

    /// Checks a condition, such as `Saved visible`. One that does not hold is no error.
    pub async fn assert(&self, condition: &str) -> Result<Verdict> {
        match self.answer(Command::Assert { condition: condition.into(), values: Vec::new() }).await? {
            Answer::Verdict(verdict) => Ok(verdict),
            _ => unreachable!("assert gives a verdict"),
        }
    }

    /// Extracts data, such as `links in the footer`, as any type that its JSON fits. That is all of it, however long.
    pub async fn extract<T: DeserializeOwned>(&self, what: &str) -> Result<T> {
        admit_words("what", what)?;
        let (mut session, what) = (self.session.lock().await, what.to_owned());
        let data = session.guard(Unfinished::Reading, |session| Box::pin(session.extract_whole(what))).await?;
        serde_json::from_str(&data).map_err(Error::Shape)
    }

    /// Runs the recording of a name or a `.json` path, with `values` in place of the recorded ones.
    pub async fn replay(&self, id: &str, values: &[(&str, &str)]) -> Result<Replay> {
        let command = Command::Replay { id: id.into(), values: pairs(values) };
        match self.run_for(Caller::User, ".".as_ref(), command).await?.answer {
            Some(Answer::Replay(replay)) => Ok(replay),
            _ => unreachable!("replay gives its steps"),
        }
    }

    async fn answer(&self, command: Command) -> Result<Answer> {
        Ok(self.run(command).await?.answer.unwrap_or(Answer::Text(String::new())))
    }
}

fn pairs(values: &[(&str, &str)]) -> Vec<String> {
    values.iter().map(|(name, value)| format!("{name}={value}")).collect()
}
