//! What Chrome says of its targets: tabs, frames in other processes, and workers.

use serde::Deserialize;

use crate::Result;
use crate::cdp::Session;
use crate::cdp::protocol::target::{
    AttachToTargetParams, FilterEntry, GetTargetsParams, SetAutoAttachParams, TargetFilter, TargetId,
};

/// A target that Chrome has attached us to. A new one runs no script until it is told to.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Attached {
    pub session_id: String,
    pub target_info: TargetInfo,
    pub waiting_for_debugger: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TargetInfo {
    pub target_id: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub url: String,
    pub title: String,
    pub opener_id: Option<String>,
    pub browser_context_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Detached {
    pub session_id: String,
}

/// Asks to be attached to every target of these kinds before it runs.
pub(crate) fn auto_attach(kinds: &[&str]) -> SetAutoAttachParams {
    SetAutoAttachParams {
        auto_attach: true,
        wait_for_debugger_on_start: true,
        flatten: Some(true),
        filter: Some(only(kinds)),
    }
}

fn only(kinds: &[&str]) -> TargetFilter {
    TargetFilter::new(Vec::from_iter(kinds.iter().map(|kind| FilterEntry::builder().r#type(*kind).build())))
}

/// The browser's tabs, in all its contexts.
pub(crate) async fn all_tabs(browser: &Session) -> Result<Vec<TargetInfo>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Reply {
        target_infos: Vec<TargetInfo>,
    }
    let Reply { target_infos } = browser.call(&GetTargetsParams { filter: Some(only(&["page"])) }).await?;
    Ok(target_infos)
}

/// A session with a target.
pub(crate) async fn attach(browser: &Session, target: &str) -> Result<Session> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Reply {
        session_id: String,
    }
    let attach = AttachToTargetParams { target_id: TargetId::new(target), flatten: Some(true) };
    let Reply { session_id } = browser.call(&attach).await?;
    Ok(browser.child(&session_id))
}
