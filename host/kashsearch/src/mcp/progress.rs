//! Sends a call's progress to a client that has asked for it.

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;

use crate::{Progress, ProgressUpdates};

/// Goes on until it is dropped.
pub(super) async fn relay<T>(mut updates: ProgressUpdates, context: &RequestContext<RoleServer>) -> T {
    let Some(token) = context.meta.get_progress_token() else { return std::future::pending().await };
    let mut sent = -1.0_f64;
    loop {
        let Progress { done, total, message } = updates.next().await;
        // MCP wants the number to rise every time, but a call within a script counts from 0 again.
        sent = (done as f64).max(sent.next_up());
        let mut notification = ProgressNotificationParam::new(token.clone(), sent).with_message(message);
        notification.total = total.map(|total| total as f64).filter(|total| *total >= sent);
        if let Err(error) = context.peer.notify_progress(notification).await {
            tracing::debug!(%error, "progress was not sent");
        }
    }
}
