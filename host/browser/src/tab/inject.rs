//! Runs a caller's JavaScript in the page's own world.

use serde::Deserialize;
use serde_json::json;

use super::Tab;
use super::console::Stack;
use super::frames::{Evaluation, RemoteObject};
use crate::cdp::{self, Done};
use crate::{Error, Result};

const SHOW: &str = include_str!("../scripts/show.js");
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
        self.session.post("Runtime.releaseObjectGroup", json!({ "objectGroup": GROUP }));
        outcome
    }

    async fn evaluate(&self, script: &str) -> Result<String> {
        let params = json!({
            "expression": script, "replMode": true, "awaitPromise": true, "userGesture": true, "objectGroup": GROUP,
        });
        let mut value = self.run("Runtime.evaluate", params).await?;
        if let Some(object) = &value.object_id {
            let show = SHOW.replacen("export ", "", 1);
            let params = json!({
                "functionDeclaration": show, "objectId": object, "arguments": [{ "objectId": object }],
                "awaitPromise": true, "returnByValue": true,
            });
            value = self.run("Runtime.callFunctionOn", params).await?;
        }
        let json = value.value.as_ref().map(|value| value.get());
        let text = json.map(|json| cdp::parse(json).unwrap_or_else(|_| json.to_owned()));
        Ok(text.or(value.description).unwrap_or_else(|| value.subtype.unwrap_or_else(|| "undefined".into())))
    }

    async fn run(&self, method: &'static str, params: serde_json::Value) -> Result<RemoteObject> {
        self.check()?;
        let reply = async {
            match self.session.call::<Evaluation>(method, params).await {
                Err(Error::Timeout(_)) if self.is_responsive().await => Err(Error::ScriptTimeout),
                reply => reply,
            }
        };
        self.answer(&self.session, reply).await?.into_result()
    }

    /// Tells a script that is waiting for something from one that is running.
    async fn is_responsive(&self) -> bool {
        let limit = std::time::Duration::from_millis(500);
        self.session.call_within::<Done>(limit, "Runtime.evaluate", json!({ "expression": "0" })).await.is_ok()
    }
}
