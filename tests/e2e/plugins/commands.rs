//! The `plugin` commands, and the folders that plugins load from.

use expect_test::expect;

use super::patiently;
use super::workshop::{Workshop, fixture};
use crate::support::{Agent, Site, button};

const FROZEN: &str = "frozen/v1.0.0.wasm";

/// What each command printed, leaving out the bundled plugins.
async fn transcript(workshop: &Workshop, commands: &[&[&str]]) -> String {
    let mut lines = Vec::new();
    for arguments in commands {
        let printed = patiently(async || workshop.plugin(arguments).await.unwrap_or_else(|error| error)).await;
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
    expect![[""]].assert_eq(&transcript(&workshop, &commands).await);
    assert!(workshop.plugin(&["list"]).await.unwrap().contains("test-ids (bundled): stage after exact"));
}

#[tokio::test]
async fn run_prints_logs_and_every_stage() {
    let (workshop, site) = (Workshop::new(), Site::start().await);
    workshop.write("probe.wasm", fixture(FROZEN));
    let url = site.page("/", &(button("First") + &button("Last"))).url("/");
    let commands: [&[&str]; 3] = [
        &["run", "probe.wasm", &url, "--what", "probe read text button"],
        &["run", "probe.wasm", &url, "--what", "probe panic"],
        &["run", "probe.wasm", &url, "--target", "the !last button"],
    ];
    expect![[""]].assert_eq(&transcript(&workshop, &commands).await);
    assert!(site.hits().is_empty());
}

#[tokio::test]
async fn a_build_says_what_is_missing() {
    let workshop = Workshop::new().searching("");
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
    expect![[""]].assert_eq(&transcript(&workshop, &commands).await);
}

#[tokio::test]
async fn a_plugin_that_is_built_into_a_given_folder_answers_at_once() {
    let workshop = Workshop::new();
    let agent = Agent::configured(|config, _| config.plugins = vec![workshop.path("out")]).await;
    agent.open("<title>Home</title>").await;
    workshop.write("source/component.wasm", fixture(FROZEN));
    workshop.write("source/plugin.toml", "name = 'renamed'\nwasm = 'component.wasm'\n[extractor]");
    workshop.plugin(&["build", "source", "--output", "out/new.wasm"]).await.unwrap();
    expect![[""]].assert_eq(&agent.call("extract", serde_json::json!({ "what": "renamed page" })).await);
}
