//! Runs plugins' JavaScript so that it can only read. `scripts/restricted.js` says how.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use kashsearch_page::evaluator::{BoxFuture, EvaluateError, Evaluator};
use kashsearch_page::{Node, Page};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::Tab;
use super::frames::{Evaluation, World};
use crate::cdp::protocol::runtime::{EvaluateParams, ExecutionContextId, TimeDelta};
use crate::cdp::{CALL_LIMIT, Command};
use crate::scripts::RESTRICTED;
use crate::{Context, Error, cdp};

const WORLD: &str = "kashsearch-plugins";
/// How long the search for the call that stopped a script goes on. Each round runs the script again.
const SEARCH_LIMIT: Duration = Duration::from_millis(1500);

/// How Chrome words the two ways in which it stops a script.
const SIDE_EFFECT: &str = "Possible side-effect";
const TERMINATED: &str = "Execution was terminated";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Outcome {
    Value(String),
    Failure(String),
    Password,
    /// A frame is in reach that has not been hardened, so nothing ran.
    NewFrame,
}

impl Context {
    /// Read-only JavaScript on `page`, for as long as a tab shows it.
    pub fn evaluator(&self, page: &Arc<Page>) -> Option<Arc<dyn Evaluator>> {
        let tab = self.tabs().into_iter().find(|tab| tab.shows(page.document()))?;
        Some(Arc::new(Restricted { tab, page: Arc::clone(page) }))
    }
}

struct Restricted {
    tab: Arc<Tab>,
    page: Arc<Page>,
}

impl Evaluator for Restricted {
    fn evaluate<'a>(&'a self, script: &'a str, limit: Duration) -> BoxFuture<'a, Result<String, EvaluateError>> {
        Box::pin(async move {
            let secrets = &self.tab.journal.secrets;
            let holds_secret =
                |field: Node<'_>| field.takes_text() && field.value().is_some_and(|it| secrets.has_mask(&it));
            if self.page.nodes().any(is_unmasked_password) || self.page.controls().any(holds_secret) {
                return Err(EvaluateError::PasswordInReach);
            }
            self.run(script, limit).await.unwrap_or_else(|error| match error {
                error if is_side_effect(&error) => Err(EvaluateError::SideEffect),
                Error::Protocol { message, .. } if message.contains(TERMINATED) => Err(EvaluateError::TimedOut(limit)),
                Error::Timeout(_) => Err(EvaluateError::TimedOut(limit)),
                error => Err(EvaluateError::Failed(error.to_string())),
            })
        })
    }
}

impl Restricted {
    async fn run(&self, script: &str, limit: Duration) -> crate::Result<Result<String, EvaluateError>> {
        let world = self.send::<World>(&self.tab.isolated_world(WORLD)).await?.execution_context_id;
        if !self.tab.shows(self.page.document()) {
            return Err(Error::DocumentGone);
        }

        let prepare = format!("{RESTRICTED} kashsearchRestricted.prepare({})", json!(script));
        let mut outcome = self.evaluate_in(world, &prepare, None).await?;
        if let Outcome::Value(body) = outcome {
            // `prepare` has seen to it that the body cannot close the function.
            let run = format!("kashsearchRestricted.run(function () {{\n{body}\n}})");
            outcome = match self.evaluate_in(world, &run, Some(limit)).await {
                Err(error) if is_side_effect(&error) => {
                    let culprit = self.culprit(world, &body, limit).await;
                    return Ok(Err(culprit.map_or(EvaluateError::SideEffect, EvaluateError::RefusedCall)));
                }
                outcome => outcome?,
            };
            while matches!(outcome, Outcome::NewFrame) {
                self.evaluate_in(world, "kashsearchRestricted.hardenReach(), 'newFrame'", None).await?;
                outcome = self.evaluate_in(world, &run, Some(limit)).await?;
            }
        }
        Ok(match outcome {
            Outcome::Value(value) => Ok(value),
            Outcome::Failure(message) => Err(EvaluateError::Failed(message)),
            Outcome::Password | Outcome::NewFrame => Err(EvaluateError::PasswordInReach),
        })
    }

    /// The function at which `body` is stopped, if that can be found soon. `scripts/culprit.js` says how.
    async fn culprit(&self, world: ExecutionContextId, body: &str, limit: Duration) -> Option<String> {
        let began = Instant::now();
        let probe = format!("kashsearchRestricted.firstReached(function () {{\n{body}\n}}, kashsearchRestricted.run)");
        let first_reached = async |names: &[&str], afterwards: bool| {
            let trap = format!("kashsearchRestricted.trap({}, {afterwards}), 'newFrame'", json!(names));
            self.evaluate_in(world, &trap, None).await?;
            self.evaluate_in(world, &probe, Some(limit)).await
        };
        // The traps themselves go through `apply`.
        let words = body.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !["", "apply"].contains(word));
        let mut names = Vec::from_iter(BTreeSet::from_iter(words));
        let mut suspect = None;
        loop {
            match first_reached(&names, false).await {
                Ok(_) if began.elapsed() > SEARCH_LIMIT => return None,
                // The script could forge a name, so it counts only as the position of one of ours.
                Ok(Outcome::Value(name)) => suspect = Some(names.remove(names.iter().position(|it| *it == name)?)),
                Err(error) if is_side_effect(&error) => break,
                _ => return None,
            }
        }
        // If the suspect returns, the script is stopped at something later that is no call.
        let is_guilty = first_reached(&[suspect?], true).await.is_err_and(|error| is_side_effect(&error));
        suspect.filter(|_| is_guilty).map(String::from)
    }

    /// Runs our own `code`, or with a `limit` a plugin's, which is then checked for side effects.
    async fn evaluate_in(
        &self,
        world: ExecutionContextId,
        code: &str,
        limit: Option<Duration>,
    ) -> crate::Result<Outcome> {
        // With a timeout Chrome ends the script by itself, whatever becomes of this call. It counts only the running.
        let millis = limit.unwrap_or(CALL_LIMIT).as_millis().max(1);
        let evaluate = EvaluateParams {
            context_id: Some(world),
            throw_on_side_effect: Some(limit.is_some()),
            silent: Some(true),
            return_by_value: Some(true),
            timeout: Some(TimeDelta::new(millis as f64)),
            ..EvaluateParams::new(code)
        };
        let value = self.send::<Evaluation>(&evaluate).await?.into_result()?.value;
        let outcome = cdp::parse(value.as_deref().map_or("null", |value| value.get()));
        outcome.map_err(|error| Error::Protocol { method: EvaluateParams::IDENTIFIER, message: error.to_string() })
    }

    /// Unlike the tab's own calls, one that runs out of time leaves the page's scripts alone.
    async fn send<R: DeserializeOwned>(&self, command: &dyn Command) -> crate::Result<R> {
        self.tab.check()?;
        self.tab.session.call(command).await
    }
}

fn is_side_effect(error: &Error) -> bool {
    matches!(error, Error::Script(message) if message.contains(SIDE_EFFECT))
}

/// A password that a "show" button has made plain text. Only the model knows it for what it is.
fn is_unmasked_password(node: Node<'_>) -> bool {
    node.is_password() && node.is_filled() && node.input_type().as_deref() != Some("password")
}
