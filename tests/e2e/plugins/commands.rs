//! The `plugin` commands, and the folders that plugins load from.

use expect_test::expect;

use super::workshop::{Workshop, fixture};
use crate::support::{Agent, Site, button};

const FROZEN: &str = "frozen/v1.0.0.wasm";

/// What each command printed, leaving out the bundled plugins.
pub(super) async fn transcript(workshop: &Workshop, commands: &[&[&str]]) -> String {
    let mut lines = Vec::new();
    for arguments in commands {
        let printed = workshop.plugin(arguments).await.unwrap_or_else(|error| error);
        lines.extend(printed.lines().filter(|line| !line.contains("(bundled)")).map(str::to_owned));
    }
    lines.join("\n")
}

#[tokio::test]
async fn install_list_and_remove() {
    let workshop = Workshop::new();
    workshop.write("download (1).wasm", fixture(FROZEN));
    workshop.write("home/plugins/junk.wasm", "junk");
    let commands: [&[&str]; 7] = [
        &["install", "download (1).wasm"],
        &["install", "missing.wasm"],
        &["list"],
        &["remove", "probe"],
        &["remove", "junk"],
        &["remove", "test-ids"],
        &["list"],
    ];
    expect![[r#"
        installed probe in HOME/plugins/probe.wasm: extractor for test subject and stage before exact: does what it is told, good or bad
        exit status: 2: error: missing.wasm was not installed: it cannot be read: No such file or directory (os error 2)
        probe (HOME/plugins/probe.wasm): extractor for test subject and stage before exact: does what it is told, good or bad
        HOME/plugins/junk.wasm failed to load: it is no WebAssembly component; make one with `kashsearch plugin build`
        removed HOME/plugins/probe.wasm
        removed HOME/plugins/junk.wasm
        exit status: 2: error: no plugin "test-ids" is installed in HOME/plugins; `kashsearch plugin list` shows where each is"#]].assert_eq(&transcript(&workshop, &commands).await);
    assert!(workshop.plugin(&["list"]).await.unwrap().contains("test-ids (bundled): stage after exact"));
}

#[tokio::test]
async fn run_prints_logs_and_every_stage() {
    let (workshop, site) = (Workshop::new(), Site::start().await);
    workshop.write("probe.wasm", fixture(FROZEN));
    let url = site.page("/", &(button("Oak") + &button("Pine"))).url("/");
    let commands: [&[&str]; 3] = [
        &["run", "probe.wasm", &url, "--what", "probe read text button"],
        &["run", "probe.wasm", &url, "--what", "probe panic"],
        &["run", "probe.wasm", &url, "--target", "the second !buttons"],
    ];
    expect![[r#"
        [
          "Oak",
          "Pine"
        ]
        exit status: 2: error: plugin probe failed: it crashed (a panic or an abort)
        log: about to panic
        log: panicked at ./tests/plugins/probe/src/lib.rs:72:20:
        log: the probe gave up
        id: none
        probe: btn: Oak(e0) 0.75 (dropped: a qualifier rules it out) | btn: Pine(e1) 0.75
        exact: none
        test-ids: none
        semantic: none
        spatial: none
        fuzzy: none
        chosen by probe: btn: Pine(e1)
        log: click [("ordinal", "2")]"#]]
    .assert_eq(&transcript(&workshop, &commands).await);
    assert!(site.hits().is_empty());
}

#[tokio::test]
async fn a_build_says_what_is_missing() {
    let workshop = Workshop::interpreting().searching("");
    for language in ["rust", "js", "python"] {
        workshop.plugin(&["new", language, "--lang", language]).await.unwrap();
    }
    workshop.write("slip/plugin.toml", "name = 'slip'\nkeywords = ['job']\n[extractor]");
    let commands: [&[&str]; 6] = [
        &["build", "rust"],
        &["build", "js"],
        &["build", "python"],
        &["build", "slip"],
        &["build", "nowhere"],
        &["new", "js", "--lang", "js"],
    ];
    expect![[r#"
        exit status: 2: error: cargo is missing; install it with: curl --proto '=https' -sSf https://sh.rustup.rs | sh
        exit status: 2: error: jco is missing; install it with: npm install --global @bytecodealliance/jco
        exit status: 2: error: componentize-py is missing; install it with: pip install componentize-py
        exit status: 2: error: plugin.toml is wrong: unknown key `keywords`; there are name, description, version, sites and settings, keywords for an extractor, before or after for a stage, and description, params and access for each of actions
        exit status: 2: error: nowhere has no plugin.toml; `kashsearch plugin new NAME --lang rust` makes a folder to start from
        exit status: 2: error: js already exists; choose another name"#]].assert_eq(&transcript(&workshop, &commands).await);
}

#[tokio::test]
async fn a_plugin_that_is_built_into_a_given_folder_answers_at_once() {
    let workshop = Workshop::new();
    let agent = Agent::configured(|config, _| config.plugins = vec![workshop.path("out")]).await;
    agent.open("<title>Home</title>").await;
    workshop.write("source/component.wasm", fixture(FROZEN));
    workshop.write("source/plugin.toml", "name = 'renamed'\nwasm = 'component.wasm'\n[extractor]");
    workshop.plugin(&["build", "source", "--output", "out/new.wasm"]).await.unwrap();
    expect![[r#"
        extractor: renamed
        url = http://127.0.0.1/
        title = Home
        width = 1280.0
        note: plugin renamed loaded: extractor"#]]
    .assert_eq(&agent.call("extract", serde_json::json!({ "what": "renamed page" })).await);
}
