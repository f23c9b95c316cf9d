//! Runs a caller's JavaScript in the page's own world.

use serde::Deserialize;

use super::Tab;
use super::console::Stack;
use super::frames::{Evaluation, RemoteObject};
use crate::cdp::protocol::ping;
use crate::cdp::protocol::runtime::{CallArgument, CallFunctionOnParams, EvaluateParams, ReleaseObjectGroupParams};
use crate::cdp::{self, Command, Done};
use crate::scripts::SHOW;
use crate::{Error, Result};

const GROUP: &str = "inject";
const RETURN_OUTSIDE_FUNCTION: &str = "SyntaxError: Illegal return statement";

/// What a script threw.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Exception {
    text: String,
    exception: Option<RemoteObject>,
    pub(super) stack_trace: Option<Stack>,
}

impl Exception {
    /// Its message, without the stack.
    pub fn message(self) -> String {
        let thrown = self.exception.and_then(|thrown| thrown.description.or_else(|| Some(thrown.value?.get().into())));
        let described = thrown.unwrap_or(self.text);
        described.split("\n    at ").next().unwrap_or_default().trim_start_matches("Uncaught ").into()
    }
}

impl Tab {
    /// The value of `script` as text: a string as it is, anything else as JSON. `await` and `return` work in it.
    pub async fn inject(&self, script: &str) -> Result<String> {
        self.allow_downloads();
        let outcome = match self.evaluate(script).await {
            // Nothing has run yet, since this is found while the script is read.
            Err(Error::Script(message)) if message == RETURN_OUTSIDE_FUNCTION => {
                self.evaluate(&format!("(async () => {{\n{script}\n}})()")).await
            }
            outcome => outcome,
        };
        self.session.post(&ReleaseObjectGroupParams::new(GROUP));
        outcome
    }

    async fn evaluate(&self, script: &str) -> Result<String> {
        let evaluate = EvaluateParams {
            repl_mode: Some(true),
            await_promise: Some(true),
            user_gesture: Some(true),
            object_group: Some(GROUP.into()),
            ..EvaluateParams::new(script)
        };
        let mut value = self.run(&evaluate).await?;
        if let Some(object) = &value.object_id {
            let show = CallFunctionOnParams {
                object_id: Some(object.clone()),
                arguments: Some(vec![CallArgument::builder().object_id(object.clone()).build()]),
                await_promise: Some(true),
                return_by_value: Some(true),
                ..CallFunctionOnParams::new(SHOW)
            };
            value = self.run(&show).await?;
        }
        let json = value.value.as_ref().map(|value| value.get());
        let text = json.map(|json| cdp::parse(json).unwrap_or_else(|_| json.to_owned()));
        Ok(text.or(value.description).unwrap_or_else(|| value.subtype.unwrap_or_else(|| "undefined".into())))
    }

    async fn run(&self, command: &dyn Command) -> Result<RemoteObject> {
        self.check()?;
        let reply = async {
            match self.session.call::<Evaluation>(command).await {
                Err(Error::Timeout(_)) if self.is_responsive().await => Err(Error::ScriptTimeout),
                reply => reply,
            }
        };
        self.answer(&self.session, reply).await?.into_result()
    }

    /// Tells a script that is waiting for something from one that is running.
    async fn is_responsive(&self) -> bool {
        let limit = std::time::Duration::from_millis(500);
        self.session.call_within::<Done>(limit, &ping()).await.is_ok()
    }
}
