//! The program, with each command as its own process.

#[cfg(target_os = "linux")]
mod browsers;
mod manifests;
mod manual;
mod outputs;
mod reports;
mod sessions;
mod skill;
mod state;
mod suites;
mod transcript;

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use expect_test::expect;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

use crate::support::{Site, button};

const PROGRAM: &str = env!("CARGO_BIN_EXE_kashsearch");
/// Whether this is said depends on who runs the tests.
const NO_SANDBOX: &str = "warning: Chrome runs without its sandbox";

/// A person at a terminal. A session ends by itself when their home folder goes.
struct Shell {
    site: Site,
    home: TempDir,
    directory: TempDir,
}

impl Shell {
    async fn new() -> Self {
        Self { site: Site::start().await, home: tempfile::tempdir().unwrap(), directory: tempfile::tempdir().unwrap() }
    }

    /// `localhost:3000` in `line` stands for the site.
    fn command(&self, line: &str) -> Command {
        let line = line.replace("localhost:3000", &format!("localhost:{}", self.site.port));
        let mut command = Command::new(PROGRAM);
        command.args(shlex::split(&line).unwrap()).env("KASHSEARCH_HOME", self.home.path());
        command.envs(["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"].map(|name| (name, self.home.path())));
        command.current_dir(self.directory.path()).stdin(Stdio::null());
        command
    }

    async fn run(&self, line: &str) -> (i32, String) {
        self.finish(&mut self.command(line)).await
    }

    /// The exit code and all that was printed, with what differs between runs taken out.
    async fn finish(&self, command: &mut Command) -> (i32, String) {
        let output = command.output().await.unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.code().unwrap(), self.steady(&text))
    }

    fn steady(&self, text: &str) -> String {
        let text: String = text.split_inclusive('\n').filter(|line| !line.contains(NO_SANDBOX)).collect();
        let text = text.replace(&format!("localhost:{}", self.site.port), "localhost:3000");
        let text = text.replace(self.home.path().to_str().unwrap(), "$KASHSEARCH_HOME");
        text.replace(self.directory.path().to_str().unwrap(), "$PWD").trim_end().into()
    }

    fn file(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).unwrap()
    }

    /// Writes a flow that opens `path` on the site and then takes `steps`.
    fn write_flow(&self, name: &str, path: &str, mut steps: Value) {
        let open = json!({ "do": "navigate", "url": format!("http://localhost:{}{path}", self.site.port) });
        steps.as_array_mut().unwrap().insert(0, open);
        fs::create_dir_all(self.file(name).parent().unwrap()).unwrap();
        fs::write(self.file(name), format!("{:#}", json!({ "version": 1, "steps": steps }))).unwrap();
    }

    async fn ok(&self, line: &str) -> String {
        let (code, text) = self.run(line).await;
        assert_eq!(code, 0, "{line}: {text}");
        text
    }
}

#[tokio::test]
async fn exit_codes_and_json_tell_a_failure_from_an_error() {
    let shell = Shell::new().await;
    shell.site.page("/", &button("Save"));
    shell.ok("navigate localhost:3000").await;
    let mut seen = String::new();
    for line in [
        "assert 'Save visible'",
        "assert 'Sent visible'",
        "watch 'Sent visible' --timeout 50",
        "assert ''",
        "act 'click Sent'",
        "replay absent",
        "switch-tab two",
    ] {
        let (code, text) = shell.run(&format!("{line} --json")).await;
        let reply: Value = serde_json::from_str(&text).unwrap();
        assert_eq!((reply["ok"] == true, shell.run(line).await.0), (code == 0, code), "{text}");
        assert!(reply["text"].is_string() && reply.get("data").is_some());
        seen += &format!("{line}: {code} {}\n", reply["error"]);
    }
    expect![[r#"
        assert 'Save visible': 0 null
        assert 'Sent visible': 1 {"kind":"assertion"}
        watch 'Sent visible' --timeout 50: 1 {"kind":"timed_out"}
        assert '': 2 {"kind":"condition"}
        act 'click Sent': 2 {"kind":"not_found"}
        replay absent: 2 {"kind":"recording"}
        switch-tab two: 2 {"kind":"usage"}
    "#]]
    .assert_eq(&seen);
    shell.ok("close").await;
}

#[tokio::test]
async fn a_failed_replay_writes_a_report_and_a_screenshot() {
    let shell = Shell::new().await;
    shell.site.page("/", "<p>Sold out</p>");
    let steps = json!([
        { "do": "navigate", "url": format!("localhost:{}", shell.site.port) },
        { "do": "assert", "condition": "\"<In> & stock\" visible" },
        { "do": "click", "target": "Buy" },
    ]);
    let file = |name| shell.directory.path().join(name);
    fs::write(file("flow.json"), json!({ "version": 1, "steps": steps }).to_string()).unwrap();

    assert_eq!(shell.run("replay flow.json --once --junit out/report.xml").await.0, 1);
    assert!(fs::read(file("out/report.png")).unwrap().starts_with(b"\x89PNG"));
    let report = shell.steady(&fs::read_to_string(file("out/report.xml")).unwrap());
    let untimed: Vec<_> =
        report.split(" time=\"").map(|part| part.trim_start_matches(|c| "0123456789.\"".contains(c))).collect();
    expect![[r#"
        <?xml version="1.0" encoding="UTF-8"?>
        <testsuites>
          <testsuite name="flow.json" tests="3" failures="1" errors="0" skipped="1">
            <testcase classname="flow.json" name="step 1: navigate &quot;localhost:3000&quot;">
            </testcase>
            <testcase classname="flow.json" name="step 2: assert &quot;\&quot;&lt;In&gt; &amp; stock\&quot; visible&quot;">
              <failure message="step 2 failed: assert &quot;\&quot;&lt;In&gt; &amp; stock\&quot; visible&quot;: FAIL: no &quot;&lt;In&gt; &amp; stock&quot; on the page">step 2 failed: assert &quot;\&quot;&lt;In&gt; &amp; stock\&quot; visible&quot;: FAIL: no &quot;&lt;In&gt; &amp; stock&quot; on the page
        replayed 1 of 3 steps
        http://localhost:3000/
        Sold out</failure>
              <system-out>[[ATTACHMENT|out/report.png]]</system-out>
            </testcase>
            <testcase classname="flow.json" name="step 3: click &quot;Buy&quot;">
              <skipped/>
            </testcase>
          </testsuite>
        </testsuites>"#]].assert_eq(&untimed.concat());

    assert_eq!(shell.run("replay absent.json --once --junit out/report.xml").await.0, 2);
    assert!(fs::read_to_string(file("out/report.xml")).unwrap().contains("errors=\"1\""));
}

#[tokio::test]
async fn a_recording_holds_a_secret_by_name_alone() {
    let shell = Shell::new().await;
    shell.site.page("/", "<label>Key <input onchange='hit(value)'></label>");
    for (line, key) in [
        ("record start flow", "first-s3cret"),
        ("act 'go to localhost:3000, fill Key with {{KEY}}, press Tab'", "first-s3cret"),
        ("record stop", "first-s3cret"),
        ("replay flow --once", "second-s3cret"),
    ] {
        assert_eq!(shell.finish(shell.command(line).env("KASHSEARCH_SECRET_KEY", key)).await.0, 0, "{line}");
    }
    assert_eq!(shell.site.hits(), ["first-s3cret", "second-s3cret"]);
    let files: Vec<_> =
        fs::read_dir(shell.home.path().join("recordings")).unwrap().map(|file| file.unwrap().path()).collect();
    assert!(files.len() == 1 && !fs::read_to_string(&files[0]).unwrap().contains("s3cret"));
    expect!["error: the session default is running with another KASHSEARCH_SECRET_KEY; leave that out, use another --session, or end it with: kashsearch close --session default"].assert_eq(&shell.finish(shell.command("tabs").env("KASHSEARCH_SECRET_KEY", "other")).await.1);
    shell.ok("close").await;
}

#[tokio::test]
async fn doctor_gives_the_fix_for_each_fault() {
    let shell = Shell::new().await;
    fs::create_dir(shell.home.path().join("plugins")).unwrap();
    fs::write(shell.home.path().join("plugins/bad.wasm"), "no plugin").unwrap();
    shell.ok("init").await;
    fs::remove_dir_all(shell.directory.path().join(".claude")).unwrap();

    let (code, text) = shell.run("doctor --chrome ./absent").await;
    assert_eq!(code, 1);
    let lines: Vec<_> = text.lines().filter(|line| !line.starts_with("ok")).collect();
    expect![[r#"
        FAIL browser: $PWD/absent did not start: No such file or directory (os error 2)
             Install Chrome or Chromium, or point KASHSEARCH_CHROME at one that starts.
        FAIL plugin: $KASHSEARCH_HOME/plugins/bad.wasm failed to load: it is no WebAssembly component; make one with `kashsearch plugin build`
             Build it again with kashsearch plugin build, or delete the file.
        FAIL claude: .claude/settings.json does not start the server
             Run: kashsearch init --client claude"#]].assert_eq(&lines.join("\n"));

    let text = shell.run("doctor --allow-origin localhost:3000/cart --plugins absent").await.1;
    assert!(text.contains("FAIL settings: cannot use --allow-origin") && !text.contains("Install Chrome"), "{text}");
    assert!(text.contains("FAIL plugins: $PWD/absent is no folder"), "{text}");
}

#[tokio::test]
async fn doctor_passes_a_client_only_once_it_would_start_the_server() {
    let shell = Shell::new().await;
    shell.ok("init").await;
    shell.ok("init --client codex").await;
    let project = shell.directory.path().to_str().unwrap();
    let trust = json!({ "projects": { project: { "hasTrustDialogAccepted": true } } });
    fs::write(shell.home.path().join(".claude.json"), trust.to_string()).unwrap();

    let text = shell.run("doctor --chrome ./absent").await.1;
    expect![[r#"
        ok   claude: .mcp.json starts the server
        FAIL codex: Codex does not trust this folder yet; run codex here and accept its question"#]]
    .assert_eq(&Vec::from_iter(text.lines().skip_while(|line| !line.contains("claude:"))).join("\n"));
}

#[tokio::test]
async fn an_empty_variable_is_unset() {
    let shell = Shell::new().await;
    let variables = ["PROXY", "CDP", "CHROME", "SESSION", "IDLE"].map(|name| (format!("KASHSEARCH_{name}"), ""));
    let (_, text) = shell.finish(shell.command("tabs --once").envs(variables)).await;
    assert_eq!(text, "error: no page is open; call navigate first");
}

#[tokio::test]
async fn a_browser_without_its_sandbox_is_announced_as_it_starts() {
    let shell = Shell::new().await;
    let mut warned = Vec::new();
    for line in ["navigate about:blank", "tabs", "close", "navigate about:blank --once", "serve"] {
        let output = shell.command(line).output().await.unwrap();
        warned.push(String::from_utf8_lossy(&output.stderr).contains(NO_SANDBOX));
    }
    let lacks_it = kashsearch_browser::lacks_sandbox();
    assert_eq!(warned, [lacks_it, false, false, lacks_it, lacks_it]);
}

#[tokio::test]
async fn a_server_whose_proxy_did_not_arrive_refuses_to_start() {
    let shell = Shell::new().await;
    for (line, value) in [("serve --proxy env:KASHSEARCH_PROXY", ""), ("serve", "${KASHSEARCH_PROXY}")] {
        let (code, text) = shell.finish(shell.command(line).env("KASHSEARCH_PROXY", value)).await;
        assert!(code == 2 && text.contains("set it for the program that starts KashSearch"), "{text}");
    }
    let mut arrived = shell.command("navigate localhost:3000 --once --proxy env:CORPORATE");
    let (code, text) = shell.finish(arrived.env("CORPORATE", shell.site.page("/", "Relayed").url(""))).await;
    assert!(code == 0 && text.contains("Relayed"), "{text}");
}
