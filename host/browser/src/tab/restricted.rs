//! Runs plugins' JavaScript so that it can only read. `scripts/restricted.js` says how.

use std::sync::Arc;
use std::time::{Duration, Instant};

use kashsearch_page::evaluator::{BoxFuture, EvaluateError, Evaluator};
use kashsearch_page::{Node, Page};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Tab;
use super::frames::Evaluation;
use crate::{Context, Error, cdp};

const WORLD: &str = "kashsearch-plugins";
const SET_UP: &str = concat!(
    "Object.hasOwn(globalThis, 'kashsearchRestricted') || (() => { 'use strict';\n",
    include_str!("../scripts/restricted.js"),
    "})();"
);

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
            self.run(script, Instant::now() + limit).await.unwrap_or_else(|error| match error {
                Error::Script(message) if message.contains(SIDE_EFFECT) => Err(EvaluateError::SideEffect),
                Error::Protocol { message, .. } if message.contains(TERMINATED) => Err(EvaluateError::TimedOut(limit)),
                Error::Timeout(_) => Err(EvaluateError::TimedOut(limit)),
                error => Err(EvaluateError::Failed(error.to_string())),
            })
        })
    }
}

impl Restricted {
    async fn run(&self, script: &str, deadline: Instant) -> crate::Result<Result<String, EvaluateError>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct World {
            execution_context_id: u64,
        }
        // Chrome gives the world that it has, if there is one of this name.
        let params = json!({ "frameId": self.tab.target(), "worldName": WORLD });
        let world = self.send::<World>("Page.createIsolatedWorld", params, deadline).await?.execution_context_id;
        if !self.tab.shows(self.page.document()) {
            return Err(Error::DocumentGone);
        }

        let prepare = format!("{SET_UP} kashsearchRestricted.prepare({})", json!(script));
        let mut outcome = self.evaluate_in(world, &prepare, false, deadline).await?;
        if let Outcome::Value(body) = outcome {
            // `prepare` has seen to it that the body cannot close the function.
            let run = format!("kashsearchRestricted.run(function () {{\n{body}\n}})");
            outcome = self.evaluate_in(world, &run, true, deadline).await?;
            while matches!(outcome, Outcome::NewFrame) {
                self.evaluate_in(world, "kashsearchRestricted.hardenReach(), 'newFrame'", false, deadline).await?;
                outcome = self.evaluate_in(world, &run, true, deadline).await?;
            }
        }
        Ok(match outcome {
            Outcome::Value(value) => Ok(value),
            Outcome::Failure(message) => Err(EvaluateError::Failed(message)),
            Outcome::Password | Outcome::NewFrame => Err(EvaluateError::PasswordInReach),
        })
    }

    async fn evaluate_in(&self, world: u64, code: &str, is_checked: bool, deadline: Instant) -> crate::Result<Outcome> {
        // With a timeout Chrome ends the script by itself, whatever becomes of this call.
        let params = json!({
            "expression": code, "contextId": world, "throwOnSideEffect": is_checked, "silent": true,
            "returnByValue": true, "timeout": deadline.saturating_duration_since(Instant::now()).as_millis().max(1),
        });
        let value = self.send::<Evaluation>("Runtime.evaluate", params, deadline).await?.into_result()?.value;
        let outcome = cdp::parse(value.as_deref().map_or("null", |value| value.get()));
        outcome.map_err(|error| Error::Protocol { method: "Runtime.evaluate", message: error.to_string() })
    }

    /// Unlike the tab's own calls, one that runs out of time leaves the page's scripts alone.
    async fn send<R>(&self, method: &'static str, params: Value, deadline: Instant) -> crate::Result<R>
    where
        R: serde::de::DeserializeOwned,
    {
        self.tab.check()?;
        let left = deadline.checked_duration_since(Instant::now()).ok_or(Error::Timeout(method))?;
        self.tab.session.call_within(left, method, params).await
    }
}

/// A password that a "show" button has made plain text. Only the model knows it for what it is.
fn is_unmasked_password(node: Node<'_>) -> bool {
    node.is_password() && node.is_filled() && node.input_type().as_deref() != Some("password")
}
