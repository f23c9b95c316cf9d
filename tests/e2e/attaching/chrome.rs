//! A Chrome that a person started, and a relay in front of it that stands in for a network.

use std::process::Stdio;
use std::sync::{Arc, Mutex};

use serde_json::Value;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::{Child, Command};
use tokio::task::JoinSet;

pub struct Chrome {
    /// Its socket's address.
    pub socket: url::Url,
    child: Child,
    pub folder: TempDir,
}

impl Chrome {
    pub async fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let preferences = serde_json::json!({ "download": { "default_directory": folder.path().join("saved") } });
        std::fs::create_dir(folder.path().join("Default")).unwrap();
        std::fs::write(folder.path().join("Default/Preferences"), preferences.to_string()).unwrap();

        let program =
            std::env::var_os("KASHSEARCH_CHROME").map_or_else(|| kashsearch_browser::locate().unwrap(), Into::into);
        let mut command = Command::new(program);
        command
            .args(["--headless", "--remote-debugging-port=0", "--window-size=900,700", "--no-first-run"])
            .args(["--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage"])
            .arg("--disable-features=PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxPopup")
            .arg(format!("--user-data-dir={}", folder.path().display()))
            .arg("about:blank")
            .env("TMPDIR", folder.path())
            .stderr(Stdio::piped())
            .kill_on_drop(true);
        #[cfg(unix)]
        command.args(
            (std::os::unix::fs::MetadataExt::uid(&folder.path().metadata().unwrap()) == 0).then_some("--no-sandbox"),
        );
        let mut child = command.spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let socket = loop {
            if let Some(socket) = lines.next_line().await.unwrap().unwrap().strip_prefix("DevTools listening on ") {
                break socket.parse().unwrap();
            }
        };
        tokio::spawn(async move { while let Ok(Some(_)) = lines.next_line().await {} });
        Self { socket, child, folder }
    }

    pub fn address(&self) -> String {
        format!("http://{}", self.socket.authority())
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    /// Opens a tab as its user would, and waits until it has this title.
    pub async fn open(&self, url: &str, title: &str) {
        self.ask(reqwest::Method::PUT, &format!("new?{url}")).await;
        crate::support::until(async || self.titles().await.iter().any(|other| other == title)).await;
    }

    pub async fn titles(&self) -> Vec<String> {
        let targets = self.ask(reqwest::Method::GET, "list").await;
        let tabs = targets.as_array().unwrap().iter().filter(|target| target["type"] == "page");
        let mut titles: Vec<_> = tabs.map(|tab| tab["title"].as_str().unwrap().to_owned()).collect();
        titles.sort();
        titles
    }

    async fn ask(&self, method: reqwest::Method, path: &str) -> Value {
        let request = crate::support::http().request(method, format!("{}/json/{path}", self.address()));
        serde_json::from_str(&request.send().await.unwrap().text().await.unwrap()).unwrap()
    }
}

pub struct Relay {
    pub port: u16,
    /// The head of each request that came.
    pub heads: Arc<Mutex<Vec<String>>>,
    connections: Arc<Mutex<JoinSet<()>>>,
}

impl Relay {
    pub async fn to(chrome: &Chrome) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let relay =
            Self { port: listener.local_addr().unwrap().port(), heads: Arc::default(), connections: Arc::default() };
        let (heads, connections) = (Arc::clone(&relay.heads), Arc::clone(&relay.connections));
        let target = chrome.socket.authority().to_owned();
        tokio::spawn(async move {
            while let Ok((mut near, _)) = listener.accept().await {
                let mut head = [0; 1024];
                let length = near.peek(&mut head).await.unwrap();
                heads.lock().unwrap().push(String::from_utf8_lossy(&head[..length]).into());
                let mut far = TcpStream::connect(&target).await.unwrap();
                let carry = async move { drop(tokio::io::copy_bidirectional(&mut near, &mut far).await) };
                connections.lock().unwrap().spawn(carry);
            }
        });
        relay
    }

    pub async fn cut(&self) {
        let mut connections = std::mem::take(&mut *self.connections.lock().unwrap());
        connections.shutdown().await;
    }
}
