//! Starts to drive a tab: from its first moment, or when the agent turns to one that a person opened.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use futures::future::join_all;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Tab;
use super::emulation::device_metrics;
use super::frames::{Evaluation, RemoteObject};
use crate::cdp::protocol::dom::{BackendNodeId, ResolveNodeParams};
use crate::cdp::protocol::dom_debugger::GetEventListenersParams;
use crate::cdp::protocol::emulation::SetFocusEmulationEnabledParams;
use crate::cdp::protocol::page::{
    GetLayoutMetricsParams, RemoveScriptToEvaluateOnNewDocumentParams, SetWebLifecycleStateParams,
    SetWebLifecycleStateState,
};
use crate::cdp::protocol::runtime::{CallFunctionOnParams, EvaluateParams, ReleaseObjectParams};
use crate::cdp::protocol::security::SetIgnoreCertificateErrorsParams;
use crate::cdp::protocol::{GetFlattenedDocumentParams, argument, dom};
use crate::cdp::{Done, Session};
use crate::scripts::document_scripts;
use crate::settle::Signal;
use crate::{Error, Result, Viewport};

/// How long a frame in another process may hold up the takeover of its tab. Past that, it catches up by itself.
const FRAME_LIMIT: Duration = Duration::from_secs(3);
/// The listeners that make an element a control, as in the hooks.
const PRESSES: [&str; 6] = ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"];
/// Tells the agent of a node, as the hooks would have.
const ANNOUNCE: &str = "function (type) { performance.dispatchEvent(new FocusEvent(type, { relatedTarget: this })) }";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listener {
    #[serde(rename = "type")]
    event: String,
    backend_node_id: Option<BackendNodeId>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Node {
    pub backend_node_id: BackendNodeId,
    shadow_root_type: Option<String>,
    #[serde(default)]
    shadow_roots: Vec<Node>,
}

impl Tab {
    /// Whether the agent has been put into its pages.
    pub(crate) fn is_driven(&self) -> bool {
        self.is_driven.load(Ordering::Relaxed)
    }

    pub(crate) fn has_asked_for_tab(&self) -> bool {
        let state = self.state.lock();
        state.effects.asked_for_tab && state.effects.began.elapsed() < crate::cdp::CALL_LIMIT
    }

    /// Drives a tab that has shown nothing yet.
    pub(crate) fn drive(self: &Arc<Self>, is_loading: bool) {
        if is_loading {
            let mut state = self.state.lock();
            state.activity.begin(Instant::now());
            state.observe(Signal::Opened);
        }
        self.is_driven.store(true, Ordering::Relaxed);
        self.begin_driving(true);
    }

    /// Lets a person's tab run as if we were not there.
    pub(crate) fn leave_alone(&self) {
        self.session.resume();
    }

    pub(crate) async fn is_visible_within(&self, limit: Duration) -> bool {
        let asked = self.session.call_within::<Value>(limit, &EvaluateParams::new("document.hidden"));
        asked.await.is_ok_and(|reply| reply["result"]["value"] == false)
    }

    /// Drives a tab that was left alone so far. Unless it is the agent's own, it keeps its size.
    pub(crate) async fn take_over(self: &Arc<Self>, is_own: bool) {
        if self.is_driven.swap(true, Ordering::Relaxed) {
            return;
        }
        // Either wakes a tab that the browser has put to sleep.
        self.bring_to_front();
        self.session.post(&SetWebLifecycleStateParams::new(SetWebLifecycleStateState::Active));
        self.begin_driving(is_own);
        if let Err(error) = self.answer(&self.session, self.catch_up_everywhere()).await {
            tracing::debug!(tab = self.number, %error, "the tab was not fully taken over");
        }
    }

    fn begin_driving(self: &Arc<Self>, sets_size: bool) {
        if sets_size {
            self.session.post(&device_metrics(self.state.lock().viewport, false));
        }
        if self.options.ignore_https_errors {
            self.session.post(&SetIgnoreCertificateErrorsParams::new(true));
        }
        self.session.post(&SetFocusEmulationEnabledParams::new(true));
        self.set_up(&self.session);
    }

    async fn catch_up_everywhere(&self) -> Result<()> {
        catch_up(&self.session).await?;
        // Each session names the frames in it as it is set up, so that there are more after each round.
        let mut done: Vec<Session> = Vec::new();
        loop {
            let mut sessions = self.state.lock().frames.sessions().to_vec();
            sessions.retain(|session| !done.iter().any(|other| other.is(session)));
            if sessions.is_empty() {
                return self.measure().await;
            }
            let tasks = sessions.iter().cloned().map(|session| tokio::spawn(async move { catch_up(&session).await }));
            let _ = tokio::time::timeout(FRAME_LIMIT, join_all(tasks)).await;
            done.extend(sessions);
        }
    }

    async fn measure(&self) -> Result<()> {
        let metrics: Value = self.session.call(&GetLayoutMetricsParams {}).await?;
        let page = &metrics["cssLayoutViewport"];
        let size = json!({ "width": page["clientWidth"], "height": page["clientHeight"] });
        if let Ok(viewport) = serde_json::from_value::<Viewport>(size) {
            self.state.lock().viewport = viewport;
        }
        Ok(())
    }
}

/// Puts the agent into the documents that a session already shows, and tells it what the hooks came too late to see.
pub(super) async fn catch_up(session: &Session) -> Result<()> {
    #[derive(Deserialize)]
    struct Added {
        identifier: String,
    }
    for mut script in document_scripts() {
        script.run_immediately = Some(true);
        let Added { identifier } = session.call(&script).await?;
        session.post(&RemoveScriptToEvaluateOnNewDocumentParams::new(identifier));
    }
    let (roots, pressable) = tokio::try_join!(closed_shadow_roots(session), nodes_with_listeners(session))?;
    let roots = roots.into_iter().map(|node| announce(session, "kashsearch:shadow", node));
    join_all(roots.chain(pressable.into_iter().map(|node| announce(session, "kashsearch:listener", node)))).await;
    Ok(())
}

pub(super) async fn closed_shadow_roots(session: &Session) -> Result<Vec<BackendNodeId>> {
    #[derive(Deserialize)]
    struct Reply {
        nodes: Vec<Node>,
    }
    // The tree that `DOM.getDocument` gives can be deeper than Chrome's own encoder allows.
    session.post(&dom::EnableParams::default());
    let reply = session.call(&GetFlattenedDocumentParams { depth: -1, pierce: true });
    session.post(&dom::DisableParams {});
    let Reply { nodes } = reply.await?;
    let roots = nodes.iter().flat_map(|node| &node.shadow_roots);
    Ok(roots
        .filter(|root| root.shadow_root_type.as_deref() == Some("closed"))
        .map(|root| root.backend_node_id)
        .collect())
}

async fn nodes_with_listeners(session: &Session) -> Result<FxHashSet<BackendNodeId>> {
    #[derive(Deserialize)]
    struct Reply {
        listeners: Vec<Listener>,
    }
    let document: Evaluation = session.call(&EvaluateParams::new("document")).await?;
    let object_id = document.into_result()?.object_id.ok_or(Error::DocumentGone)?;
    let Reply { listeners } =
        session.call(&GetEventListenersParams { object_id, depth: Some(-1), pierce: Some(true) }).await?;
    let presses = listeners.into_iter().filter(|listener| PRESSES.contains(&&*listener.event));
    Ok(presses.filter_map(|listener| listener.backend_node_id).collect())
}

pub(super) async fn announce(session: &Session, news: &str, node: BackendNodeId) -> Result<Done> {
    #[derive(Deserialize)]
    struct Resolved {
        object: RemoteObject,
    }
    let Resolved { object } = session.call(&ResolveNodeParams::builder().backend_node_id(node).build()).await?;
    let object = object.object_id.ok_or(Error::DocumentGone)?;
    let announced = session.call(&CallFunctionOnParams {
        object_id: Some(object.clone()),
        arguments: Some(vec![argument(news)]),
        ..CallFunctionOnParams::new(ANNOUNCE)
    });
    session.post(&ReleaseObjectParams::new(object));
    announced.await
}
