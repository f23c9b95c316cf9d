//! The host's side of `wit/tools.wit`.
//!
//! A guest runs on a thread of its own and its caller holds the browser, so each call crosses a channel. Once the
//! caller has let go of its end, the guest's next call ends the guest.

use kashsearch_page::evaluator::BoxFuture;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use super::Call;
use super::bindings::kashsearch::plugin::tools;
use crate::error::CallError;
use crate::{Fault, Response, limits};

/// The browser, as an action or a script drives it.
pub trait Tools: Send {
    /// Calls `tool` with `arguments`, which ought to be a JSON object.
    fn call(&mut self, tool: String, arguments: String) -> BoxFuture<'_, Result<Value, Fault>>;

    /// Sends a request from the open page.
    fn request(&mut self, request: Request) -> BoxFuture<'_, Result<Response, Fault>>;
}

/// An HTTP request, as a guest asked for it.
#[derive(Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Request {
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
}

type Answer<T> = oneshot::Sender<Result<T, Fault>>;

enum Message {
    Call { tool: String, arguments: String, answer: Answer<Value> },
    Request(Request, Answer<Response>),
}

/// A guest's end of the channel.
pub(crate) struct ToolClient {
    messages: mpsc::Sender<Message>,
    calls: usize,
}

/// Runs the guest that `start` makes of a client, and answers its calls with `tools` until it ends.
pub(crate) async fn serve<F: Future>(tools: &mut dyn Tools, start: impl FnOnce(ToolClient) -> F) -> F::Output {
    let (sender, mut messages) = mpsc::channel(1);
    let answering = async {
        while let Some(message) = messages.recv().await {
            match message {
                Message::Call { tool, arguments, answer } => _ = answer.send(tools.call(tool, arguments).await),
                Message::Request(request, answer) => _ = answer.send(tools.request(request).await),
            }
        }
    };
    tokio::join!(start(ToolClient { messages: sender, calls: 0 }), answering).0
}

impl Call {
    /// Sends a message and waits for its answer, with the guest's clock stopped.
    async fn ask<T>(&mut self, message: impl FnOnce(Answer<T>) -> Message) -> wasmtime::Result<Result<T, Fault>> {
        let Some(client) = &mut self.tools else {
            return Ok(Err(Fault::new("denied", "only an action can call the tools")));
        };
        client.calls += 1;
        if client.calls > limits::CALLS {
            return Err(CallError::TooManyCalls.into());
        }
        self.clock.check()?;
        let (answer, answered) = oneshot::channel();
        client.messages.send(message(answer)).await.ok();
        Ok(self.clock.stopped_for(answered).await?)
    }
}

impl tools::Host for Call {
    async fn call(&mut self, tool: String, arguments: String) -> wasmtime::Result<Result<String, Fault>> {
        let answer = self.ask(|answer| Message::Call { tool, arguments, answer }).await?;
        Ok(answer.and_then(|value| match value.to_string() {
            json if json.len() > limits::ANSWER => Err(Fault::over("the answer", limits::ANSWER)),
            json => Ok(json),
        }))
    }

    async fn request(
        &mut self,
        method: String,
        url: String,
        headers: Vec<(String, String)>,
        body: Option<String>,
    ) -> wasmtime::Result<Result<Response, Fault>> {
        self.ask(|answer| Message::Request(Request { method, url, headers, body }, answer)).await
    }
}
