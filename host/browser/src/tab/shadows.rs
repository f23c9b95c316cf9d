//! Finds the closed shadow roots that came with a document's markup. No script made them, so no hook has seen them.

use std::time::Duration;

use futures::future::join_all;
use serde::Deserialize;
use tokio::time::timeout;

use super::Tab;
use super::takeover::{announce, closed_shadow_roots};
use crate::Result;
use crate::cdp::protocol::network::SearchInResponseBodyParams;
use crate::cdp::{Done, Session};

/// How long a busy frame may hold up a capture.
const SEARCH_LIMIT: Duration = Duration::from_secs(1);
const DECLARATION: &str = r#"shadowrootmode\s*=\s*["']?closed"#;

#[derive(Deserialize)]
struct Matches {
    result: Vec<Done>,
}

impl Tab {
    /// Starts to search each document that has been parsed since the last call. The future shows the agent what is
    /// found, and says whether there was anything.
    pub(super) fn search_for_declared_roots(&self) -> impl Future<Output = bool> + use<> {
        let frames = &mut self.state.lock().frames;
        let sources = std::mem::take(&mut frames.unsearched);
        // A document whose source is not at hand is taken to have none.
        let searches: Vec<_> =
            sources.iter().filter_map(|(frame, source)| Some(search(&frames.get(frame)?.session, source))).collect();
        async { join_all(searches).await.contains(&true) }
    }
}

/// Reading the whole tree is slow, so the response to the request `source` is searched first.
fn search(session: &Session, source: &str) -> impl Future<Output = bool> + use<> {
    let query = SearchInResponseBodyParams {
        is_regex: Some(true),
        ..SearchInResponseBodyParams::new(source.to_owned(), DECLARATION)
    };
    let matches = session.call_within::<Matches>(SEARCH_LIMIT, &query);
    let session = session.clone();
    async move {
        matches.await.is_ok_and(|matches| !matches.result.is_empty())
            && matches!(timeout(SEARCH_LIMIT, reveal(&session)).await, Ok(Ok(())))
    }
}

async fn reveal(session: &Session) -> Result<()> {
    let roots = closed_shadow_roots(session).await?;
    join_all(roots.into_iter().map(|root| announce(session, "kashsearch:shadow", root))).await;
    Ok(())
}
