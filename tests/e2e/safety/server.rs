//! `kashsearch serve` as a process of its own, with a client that can cancel calls and see what the process has started.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use super::{PATIENCE, eventually};
use crate::support::Site;

pub struct Server {
    pub site: Site,
    /// Its working directory, which holds its state in `home`, its temporary files in `tmp`, and its `log`.
    pub folder: Arc<TempDir>,
    process: Child,
    pub pid: Pid,
    pub stdin: Option<ChildStdin>,
    stdout: Lines<BufReader<ChildStdout>>,
    requests: u64,
    unread: HashMap<u64, Value>,
}

impl Server {
    pub async fn start() -> Self {
        Self::configured(|_, _| {}).await
    }

    pub async fn configured(adjust: impl FnOnce(&mut Command, &Site)) -> Self {
        Self::start_in(Arc::new(tempfile::tempdir().unwrap()), adjust).await
    }

    pub async fn start_in(folder: Arc<TempDir>, adjust: impl FnOnce(&mut Command, &Site)) -> Self {
        let (site, at) = (Site::start().await, |name| folder.path().join(name));
        fs::create_dir_all(at("tmp")).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_kashsearch"));
        command.arg("serve").current_dir(folder.path()).env("KASHSEARCH_HOME", at("home")).env("TMPDIR", at("tmp"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(fs::File::create(at("log")).unwrap());
        adjust(command.kill_on_drop(true), &site);
        let mut process = command.spawn().unwrap();
        let pid = Pid::from_raw(process.id().unwrap().cast_signed()).unwrap();
        let (stdin, stdout) = (process.stdin.take(), BufReader::new(process.stdout.take().unwrap()).lines());
        let mut server = Self { site, folder, process, pid, stdin, stdout, requests: 0, unread: HashMap::new() };
        let client = json!({ "name": "test", "version": "1" });
        let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        server.request("initialize", hello).await;
        server.write(json!({ "method": "notifications/initialized" })).await;
        server
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Serves `html` at `/` and opens it.
    pub async fn open(&mut self, html: &str) -> String {
        let url = self.site.page("/", html).url("/");
        self.call("navigate", json!({ "url": url })).await
    }

    pub async fn act(&mut self, intent: &str) -> String {
        self.call("act", json!({ "intent": intent })).await
    }

    pub async fn call(&mut self, tool: &str, arguments: Value) -> String {
        let id = self.begin(tool, arguments).await;
        self.reply(id).await
    }

    /// Sends a call without waiting for its reply, and gives its id.
    pub async fn begin(&mut self, tool: &str, arguments: Value) -> u64 {
        self.send("tools/call", json!({ "name": tool, "arguments": arguments })).await
    }

    pub async fn cancel(&mut self, id: u64) {
        self.write(json!({ "method": "notifications/cancelled", "params": { "requestId": id } })).await;
    }

    /// The text of a call's reply, after `error: ` if it is one.
    pub async fn reply(&mut self, id: u64) -> String {
        let Value::Object(response) = self.response(id).await else { unreachable!() };
        let Some(result) = response.get("result") else { return format!("error: {}", response["error"]) };
        let text = result["content"][0]["text"].as_str().unwrap().replace(&format!(":{}", self.site.port), "");
        if result["isError"] == true { format!("error: {text}") } else { text }
    }

    pub async fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params).await;
        self.response(id).await["result"].take()
    }

    pub async fn send(&mut self, method: &str, params: Value) -> u64 {
        self.requests += 1;
        self.write(json!({ "method": method, "params": params, "id": self.requests })).await;
        self.requests
    }

    async fn write(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }

    async fn response(&mut self, id: u64) -> Value {
        loop {
            if let Some(response) = self.unread.remove(&id) {
                return response;
            }
            self.read().await;
        }
    }

    /// The parameters of the next notification of this kind.
    pub async fn notification(&mut self, method: &str) -> Value {
        loop {
            let mut message = self.read().await;
            if message["method"] == method {
                return message["params"].take();
            }
        }
    }

    async fn read(&mut self) -> Value {
        let line = tokio::time::timeout(PATIENCE, self.stdout.next_line()).await.expect("the call is answered");
        let message: Value = serde_json::from_str(&line.unwrap().expect("the server lives")).unwrap();
        self.unread.extend(message["id"].as_u64().map(|id| (id, message.clone())));
        message
    }

    /// Waits for the server to exit, and for all that it started to be gone.
    pub async fn await_end(&mut self) {
        tokio::time::timeout(PATIENCE, self.process.wait()).await.expect("the server exits").unwrap();
        eventually("no browser is left", || self.browser_processes().is_empty()).await;
    }

    /// The browser's processes, each with its command line. They are known by this server's own folder.
    pub fn browser_processes(&self) -> Vec<(Pid, String)> {
        let folder = self.folder.path();
        let own = |entry: fs::DirEntry| {
            let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?).filter(|pid| *pid != self.pid)?;
            let line = fs::read_to_string(entry.path().join("cmdline")).ok()?;
            let works_here = fs::read_link(entry.path().join("cwd")).is_ok_and(|directory| directory == folder);
            (works_here || line.contains(&format!("--user-data-dir={}/", folder.display()))).then_some((pid, line))
        };
        fs::read_dir("/proc").unwrap().flatten().filter_map(own).collect()
    }

    /// Signals the browser's main process, if there is one.
    pub fn signal_browser(&self, signal: Signal) {
        let is_child = |pid: &Pid| stat(*pid).get(1) == Some(&self.pid.as_raw_pid().unsigned_abs().into());
        for (pid, _) in self.browser_processes().iter().filter(|(pid, _)| is_child(pid)) {
            let _ = kill_process(*pid, signal);
        }
    }

    pub fn kill_pages(&self) {
        for (pid, _) in self.browser_processes().iter().filter(|(_, line)| line.contains("--type=renderer")) {
            let _ = kill_process(*pid, Signal::KILL);
        }
    }

    pub fn temporary_files(&self) -> Vec<PathBuf> {
        fs::read_dir(self.path("tmp")).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    /// A figure of the server's memory, such as `VmRSS`, in KiB.
    pub fn memory(&self, figure: &str) -> u64 {
        let status = fs::read_to_string(Path::new("/proc").join(self.pid.to_string()).join("status")).unwrap();
        status
            .lines()
            .find(|line| line.starts_with(figure))
            .unwrap()
            .split_whitespace()
            .nth(1)
            .unwrap()
            .parse()
            .unwrap()
    }
}

/// The processor time that a process has had, which other work on the machine does not inflate.
pub fn processor_time(pid: Pid) -> Duration {
    Duration::from_millis(stat(pid).iter().skip(11).take(2).sum::<u64>() * 10)
}

/// The fields of `/proc/PID/stat` that follow the name.
fn stat(pid: Pid) -> Vec<u64> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    stat.rsplit(')').next().unwrap().split_whitespace().map(|field| field.parse().unwrap_or(0)).collect()
}
