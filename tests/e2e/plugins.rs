//! Plugins: built by the real toolchains through the program's own commands, and run on real pages.

mod commands;
mod evaluate;
mod languages;
mod misbehaving;
mod model;
mod stages;
mod workshop;

use std::fs;

use serde_json::json;

use crate::support::Agent;

impl Agent {
    /// An agent that has the probe installed, and has opened a page of `html`.
    async fn probing(html: &str) -> Self {
        let agent = Self::new().await;
        agent.drop_in("probe.wasm", workshop::probe().await);
        agent.open(html).await;
        agent
    }

    fn drop_in(&self, file: &str, plugin: &[u8]) {
        let folder = self.home.path().join("plugins");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(file), plugin).unwrap();
    }

    /// The reply to `extract` as JSON, without the line that names the extractor.
    async fn extract_json(&self, what: &str) -> String {
        let reply = patiently(async || self.call("extract", json!({ "what": what, "format": "json" })).await).await;
        let data = reply.split_once('\n').filter(|_| !reply.starts_with("error: "));
        data.map_or(reply.as_str(), |(_, data)| data).to_owned()
    }

    /// For an intent that finds nothing unless a plugin's stage answers.
    async fn act_patiently(&self, intent: &str) -> String {
        patiently(async || self.act(intent).await).await
    }
}

/// Limits go by the wall clock, so on a busy machine a plugin that is quick may still miss one now and then.
pub async fn patiently(call: impl AsyncFn() -> String) -> String {
    for _ in 0..10 {
        let reply = call().await;
        if !reply.contains("ran for over") && !reply.contains("still compiling; try") {
            return reply;
        }
    }
    call().await
}
