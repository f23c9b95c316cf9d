//! Finds the closed shadow roots that came with a document's markup. No script made them, so no hook has seen them.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

use super::Tab;
use super::frames::Frame;
use super::takeover::{announce, closed_shadow_roots};
use crate::Result;
use crate::cdp::Done;

/// How long a busy frame may hold up a capture.
const SEARCH_LIMIT: Duration = Duration::from_secs(1);
const DECLARATION: &str = r#"shadowrootmode\s*=\s*["']?closed"#;

#[derive(Deserialize)]
struct Matches {
    result: Vec<Done>,
}

impl Tab {
    /// Shows the agent those in each document that has been parsed since the last call.
    pub(super) async fn reveal_declared_roots(&self) {
        let unsearched: Vec<_> = {
            let frames = &mut self.state.lock().frames;
            let sources = std::mem::take(&mut frames.unsearched);
            sources.into_iter().filter_map(|(frame, source)| Some((frames.get(&frame)?.clone(), source))).collect()
        };
        // A document whose source is not at hand is taken to have none.
        join_all(unsearched.iter().map(|(frame, source)| timeout(SEARCH_LIMIT, reveal(frame, source)))).await;
    }
}

/// Reading the whole tree is slow, so the response to the request `source` is searched first.
async fn reveal(Frame { session, .. }: &Frame, source: &Arc<str>) -> Result<()> {
    let search = json!({ "requestId": source, "query": DECLARATION, "isRegex": true });
    if session.call::<Matches>("Network.searchInResponseBody", search).await?.result.is_empty() {
        return Ok(());
    }
    let roots = closed_shadow_roots(session).await?;
    join_all(roots.into_iter().map(|root| announce(session, "kashsearch:shadow", root))).await;
    Ok(())
}
