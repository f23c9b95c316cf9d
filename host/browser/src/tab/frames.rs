//! A tab's frames, and calls to the agent that runs in each.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use kashsearch_page::dom::{DocumentId, ElementId, Key};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Tab;
use super::inject::Exception;
use crate::cdp::protocol::argument;
use crate::cdp::protocol::dom::DescribeNodeParams;
use crate::cdp::protocol::page::CreateIsolatedWorldParams;
use crate::cdp::protocol::runtime::{
    CallFunctionOnParams, EvaluateParams, ExecutionContextId, ReleaseObjectParams, RemoteObjectId,
};
use crate::cdp::{self, CALL_LIMIT, Done, Session};
use crate::scripts::{AGENT, CALL_AGENT, WORLD};
use crate::{Error, Result};

/// Shared by all browsers, so that a ref cannot survive into one that was restarted.
static DOCUMENTS: AtomicU32 = AtomicU32::new(1);

/// A frame with the document that it shows now.
#[derive(Clone)]
pub(super) struct Frame {
    pub id: Arc<str>,
    pub session: Session,
    pub document: DocumentId,
    /// The execution context that the agent runs in.
    world: Arc<str>,
}

#[derive(Default)]
pub(super) struct Frames {
    by_id: FxHashMap<Arc<str>, Frame>,
    /// The sessions of the frames that run in other processes.
    sessions: Vec<Session>,
    /// Those in which the agent has not started, by frame. An inline document is shown before its session is set up.
    pub latecomers: FxHashMap<Arc<str>, Session>,
    /// The element that shows each document but the top one, as of the last capture.
    pub owners: FxHashMap<DocumentId, Key>,
    /// The frames that have not been searched for declared shadow roots, each with the request for its document.
    pub unsearched: FxHashMap<Arc<str>, Arc<str>>,
}

impl Frames {
    pub fn get(&self, id: &str) -> Option<&Frame> {
        self.by_id.get(id)
    }

    pub fn all(&self) -> impl Iterator<Item = &Frame> {
        self.by_id.values()
    }

    pub fn showing(&self, document: DocumentId) -> Option<&Frame> {
        self.all().find(|frame| frame.document == document)
    }

    pub fn sessions(&self) -> &[Session] {
        &self.sessions
    }

    pub fn add_session(&mut self, frame: &str, session: Session) {
        self.latecomers.insert(frame.into(), session.clone());
        self.sessions.push(session);
    }

    pub fn remove_session(&mut self, session: &Session) {
        self.sessions.retain(|other| !other.is(session));
        self.latecomers.retain(|_, other| !other.is(session));
        self.remove_worlds(session);
    }

    /// The agent has started in a new document.
    pub fn add_world(&mut self, frame: Arc<str>, session: &Session, world: Arc<str>) {
        let document = DocumentId(DOCUMENTS.fetch_add(1, Ordering::Relaxed));
        self.latecomers.remove(&frame);
        self.by_id.insert(Arc::clone(&frame), Frame { id: frame, session: session.clone(), document, world });
    }

    pub fn remove_world(&mut self, world: &str) {
        self.by_id.retain(|_, frame| *frame.world != *world);
    }

    pub fn remove_worlds(&mut self, session: &Session) {
        self.by_id.retain(|_, frame| !frame.session.is(session));
    }
}

/// An isolated world.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct World {
    pub execution_context_id: ExecutionContextId,
}

/// What a script gave.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Evaluation {
    pub result: RemoteObject,
    pub exception_details: Option<Exception>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RemoteObject {
    pub value: Option<Box<RawValue>>,
    pub object_id: Option<RemoteObjectId>,
    pub description: Option<String>,
    pub subtype: Option<String>,
}

impl Evaluation {
    pub fn into_result(self) -> Result<RemoteObject> {
        self.exception_details.map_or(Ok(self.result), |exception| Err(Error::Script(exception.message())))
    }
}

impl Frame {
    /// Calls a function of the agent at once, and waits up to `limit` for its value.
    pub fn ask_within<R: DeserializeOwned>(
        &self,
        limit: Duration,
        function: &'static str,
        arguments: &[Value],
    ) -> impl Future<Output = Result<R>> + use<R> {
        let reply = self.session.call_within(limit, &self.agent_call(function, arguments, true));
        async move {
            let RemoteObject { value, .. } = Evaluation::into_result(reply.await?)?;
            let parsed = cdp::parse(value.as_deref().map_or("null", RawValue::get));
            parsed.map_err(|error| Error::Protocol { method: function, message: error.to_string() })
        }
    }

    /// Calls a function of the agent whose outcome does not matter.
    pub fn tell(&self, function: &'static str) {
        self.session.post(&self.agent_call(function, &[], true));
    }

    /// What Chrome knows of an element.
    pub async fn describe<R: DeserializeOwned>(&self, element: ElementId) -> Result<R> {
        let lookup = self.session.call(&self.agent_call("elementOf", &[element.into()], false));
        let object = Evaluation::into_result(lookup.await?)?.object_id.ok_or(Error::DocumentGone)?;
        let reply = self.session.call(&DescribeNodeParams::builder().object_id(object.clone()).build());
        self.session.post(&ReleaseObjectParams::new(object));
        reply.await
    }

    fn agent_call(&self, function: &str, arguments: &[Value], by_value: bool) -> CallFunctionOnParams {
        CallFunctionOnParams {
            arguments: Some([argument(function)].into_iter().chain(arguments.iter().cloned().map(argument)).collect()),
            unique_context_id: Some(self.world.to_string()),
            return_by_value: Some(by_value),
            await_promise: Some(true),
            ..CallFunctionOnParams::new(CALL_AGENT)
        }
    }
}

impl Tab {
    /// Calls a function of the agent in `frame`.
    pub(super) async fn ask<R: DeserializeOwned>(
        &self,
        frame: &Frame,
        function: &'static str,
        arguments: &[Value],
    ) -> Result<R> {
        self.check()?;
        self.answer(&frame.session, frame.ask_within(CALL_LIMIT, function, arguments)).await
    }

    /// Calls a function of the agent whose first argument is an element.
    pub(super) async fn ask_about<R: DeserializeOwned>(
        &self,
        key: Key,
        function: &'static str,
        rest: &[Value],
    ) -> Result<R> {
        self.ask(&self.frame_showing(key.document)?, function, &[&[key.element.into()], rest].concat()).await
    }

    /// The origin of a document or, if that is opaque, its address.
    pub async fn site_of(&self, document: DocumentId) -> Result<String> {
        self.ask(&self.frame_showing(document)?, "site", &[]).await
    }

    pub(super) fn frame_showing(&self, document: DocumentId) -> Result<Frame> {
        self.state.lock().frames.showing(document).cloned().ok_or(Error::DocumentGone)
    }

    /// The top frame. A document that came without the agent, such as one that runs no scripts, is given it now.
    pub(super) async fn top_frame(&self) -> Result<Frame> {
        let known = || self.state.lock().frames.get(&self.target).cloned();
        if let Some(frame) = known() {
            return Ok(frame);
        }
        let World { execution_context_id } = self.call(&self.isolated_world(WORLD)).await?;
        self.call::<Done>(&EvaluateParams { context_id: Some(execution_context_id), ..EvaluateParams::new(&*AGENT) })
            .await?;
        known().ok_or(Error::DocumentGone)
    }

    /// Makes a [`World`] in the top frame. Chrome gives the one that it has, if there is one of this name.
    pub(super) fn isolated_world(&self, name: &str) -> CreateIsolatedWorldParams {
        CreateIsolatedWorldParams {
            world_name: Some(name.into()),
            ..CreateIsolatedWorldParams::new(self.target.to_string())
        }
    }
}
