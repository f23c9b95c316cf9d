//! The program serving HTTP, and clients that speak MCP to it on the wire.

use std::process::Stdio;

use reqwest::{Method, RequestBuilder, Response};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

const WITH_SESSIONS: &str = "2025-06-18";
const WITHOUT_SESSIONS: &str = "2026-07-28";

pub struct Server {
    pub url: String,
    pub token: String,
    _child: Child,
    _home: TempDir,
}

pub fn program(home: &TempDir, flags: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kashsearch"));
    command.args(["serve", "--http", "0"]).args(flags).env_remove("KASHSEARCH_HTTP_TOKEN");
    command.env("KASHSEARCH_HOME", home.path()).env("TMPDIR", home.path()).stderr(Stdio::piped()).kill_on_drop(true);
    command
}

impl Server {
    pub async fn start(flags: &[&str]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut child = program(&home, flags).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let mut next =
            async |prefix| lines.next_line().await.unwrap().unwrap().strip_prefix(prefix).unwrap().to_owned();
        let (token, url) = (next("KASHSEARCH_HTTP_TOKEN=").await, next("listening on ").await);
        tokio::spawn(async move { while let Ok(Some(_)) = lines.next_line().await {} });
        Self { url, token, _child: child, _home: home }
    }

    /// The request that begins a session, still without the token.
    pub fn greeting(&self) -> RequestBuilder {
        let client = json!({ "name": "test", "version": "1" });
        let params = json!({ "protocolVersion": WITH_SESSIONS, "capabilities": {}, "clientInfo": client });
        request(Method::POST, &self.url).body(message("initialize", params))
    }

    /// A client with a session, or the answer that refused it.
    pub async fn connect(&self) -> Result<Client, Response> {
        let response = self.greeting().bearer_auth(&self.token).send().await.unwrap();
        let Some(session) = response.headers().get("mcp-session-id") else { return Err(response) };
        let client = Client { session: Some(session.to_str().unwrap().into()), ..self.sessionless("") };
        let initialized = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
        client.request(Method::POST).body(initialized.to_string()).send().await.unwrap();
        Ok(client)
    }

    /// A client of the protocol that has no sessions.
    pub fn sessionless(&self, path: &str) -> Client {
        Client { url: format!("{}{path}", self.url), token: self.token.clone(), session: None }
    }
}

pub struct Client {
    url: String,
    token: String,
    session: Option<String>,
}

impl Client {
    pub fn request(&self, method: Method) -> RequestBuilder {
        let request = request(method, &self.url).bearer_auth(&self.token);
        match &self.session {
            Some(session) => request.header("mcp-session-id", session).header("mcp-protocol-version", WITH_SESSIONS),
            None => request.header("mcp-protocol-version", WITHOUT_SESSIONS),
        }
    }

    /// The reply's text, after `error: ` if it is one, or else the status and text that refused the request.
    pub async fn call(&self, tool: &str, arguments: Value) -> String {
        let mut params = json!({ "name": tool, "arguments": arguments });
        let mut request = self.request(Method::POST);
        if self.session.is_none() {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": WITHOUT_SESSIONS,
                "io.modelcontextprotocol/clientCapabilities": {},
            });
            request = request.header("mcp-method", "tools/call").header("mcp-name", tool);
        }
        let response = request.body(message("tools/call", params)).send().await.unwrap();
        let (status, body) = (response.status().as_u16(), response.text().await.unwrap());
        let reply = body.lines().find_map(|line| serde_json::from_str::<Value>(line.trim_start_matches("data:")).ok());
        let Some(Value::Object(result)) = reply.map(|mut reply| reply["result"].take()) else {
            return format!("{status} {body}");
        };
        let text = result["content"][0]["text"].as_str().unwrap();
        if result["isError"] == true { format!("error: {text}") } else { text.into() }
    }

    pub async fn navigate(&self, url: &str) -> String {
        self.call("navigate", json!({ "url": url })).await
    }

    pub async fn act(&self, intent: &str) -> String {
        self.call("act", json!({ "intent": intent })).await
    }
}

fn request(method: Method, url: &str) -> RequestBuilder {
    let request = crate::support::http().request(method, url);
    request.header("content-type", "application/json").header("accept", "application/json, text/event-stream")
}

fn message(method: &str, params: Value) -> String {
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string()
}
