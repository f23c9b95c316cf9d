//! Plugins: built by the real toolchains through the program's own commands, and run on real pages.

mod actions;
mod authoring;
mod commands;
mod confinement;
mod evaluate;
mod examples;
mod languages;
mod misbehaving;
mod model;
mod one_file;
mod scripts;
mod stages;
mod workshop;

use std::fs;

use kashsearch::Config;
use serde_json::json;

use crate::support::{Agent, Site, share_compiled_plugins};

const QUEUE: &str = "<table><tr><th>Name<th>Status<th>Action
    <tr><td>Ada<td>Pending<td><button>Approve</button> <tr><td>Grace<td>Paid<td><button>Approve</button>
    <tr><td>Linus<td>Pending<td><button>Approve</button></table>
    <script>for (const button of document.querySelectorAll('button')) button.onclick = () => {
      const [name, status] = button.closest('tr').cells; hit(name.textContent); status.textContent = 'Approved' }</script>";

impl Agent {
    /// An agent that need not compile the interpreter if another has.
    async fn interpreting(adjust: impl FnOnce(&mut Config, &Site)) -> Self {
        let agent = Self::configured(adjust).await;
        share_compiled_plugins(agent.home.path());
        agent
    }

    /// Installs the plugin `desk` for this agent's site, whose one action `go` has these `fields`.
    fn install_action(&self, fields: &str) {
        let site = self.site.url("");
        let plugin = format!("export default {{ name: 'desk', sites: ['{site}'], actions: {{ go: {{ {fields} }} }} }}");
        self.drop_in("desk.js", plugin.as_bytes());
    }

    async fn go(&self) -> String {
        self.call("run", json!({ "action": "desk.go" })).await
    }

    /// The same server under another name, which the browser takes for another site.
    fn other_site(&self, path: &str) -> String {
        format!("http://localhost:{}{path}", self.site.port)
    }

    /// An agent that has the probe installed, and has opened a page of `html`.
    async fn probing(html: &str) -> Self {
        let agent = Self::new().await;
        agent.drop_in("probe.wasm", workshop::probe().await);
        agent.open(html).await;
        agent.await_compilation("probe page").await;
        agent
    }

    /// Waits until the extractor for `what` is compiled, which in a debug build can take longer than a call waits.
    async fn await_compilation(&self, what: &str) {
        while self.extract_json(what).await.contains("still compiling") {}
    }

    fn drop_in(&self, file: &str, plugin: &[u8]) {
        let folder = self.home.path().join("plugins");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(file), plugin).unwrap();
    }

    /// The reply to `extract` as JSON, without the line that names the extractor.
    async fn extract_json(&self, what: &str) -> String {
        let reply = self.call("extract", json!({ "what": what, "format": "json" })).await;
        let data = reply.split_once('\n').filter(|_| !reply.starts_with("error: "));
        data.map_or(reply.as_str(), |(_, data)| data).to_owned()
    }
}
