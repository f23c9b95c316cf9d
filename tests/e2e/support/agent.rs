//! An engine and a site, driven by tool calls.

use kashsearch::{Config, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::Site;

pub struct Agent {
    pub site: Site,
    pub engine: Engine,
    pub home: TempDir,
}

impl Agent {
    /// An agent that has opened nothing yet.
    pub async fn new() -> Self {
        Self::configured(|_, _| {}).await
    }

    pub async fn configured(adjust: impl FnOnce(&mut Config, &Site)) -> Self {
        let (site, home) = (Site::start().await, tempfile::tempdir().unwrap());
        let mut config = Config::default();
        config.chrome = std::env::var_os("KASHSEARCH_CHROME").map(Into::into);
        config.home = Some(home.path().into());
        adjust(&mut config, &site);
        Self { site, engine: Engine::new(config), home }
    }

    /// An agent that has opened a page of `html`.
    pub async fn on(html: &str) -> Self {
        let agent = Self::new().await;
        agent.open(html).await;
        agent
    }

    /// Serves `html` at `/` and opens it.
    pub async fn open(&self, html: &str) -> String {
        self.site.page("/", html);
        self.navigate("/").await
    }

    pub async fn navigate(&self, path: &str) -> String {
        self.call("navigate", json!({ "url": self.site.url(path) })).await
    }

    pub async fn act(&self, intent: &str) -> String {
        self.call("act", json!({ "intent": intent })).await
    }

    pub async fn inject(&self, js: &str) -> String {
        self.call("inject", json!({ "js": js })).await
    }

    /// The reply's text, after `error: ` if it is one, and with what differs between runs taken out.
    pub async fn call(&self, tool: &str, mut arguments: Value) -> String {
        arguments["tool"] = tool.into();
        let reply = self.engine.reply(&self.engine.run(serde_json::from_value(arguments).unwrap()).await);
        let text =
            reply.text.replace(&format!(":{}", self.site.port), "").replace(self.home.path().to_str().unwrap(), "HOME");
        if reply.is_error { format!("error: {text}") } else { text }
    }
}
