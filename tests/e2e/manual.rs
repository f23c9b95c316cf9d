//! Keeps `docs/tools.md` true: its calls are made in order, and must get the replies that it prints.

use clap::Subcommand;
use expect_test::expect_file;
use kashsearch::Command;

use crate::support::{Agent, Route};

const MANUAL: &str = include_str!("../../docs/tools.md");
const SHOP: &str = include_str!("pages/shop.html");

#[tokio::test]
async fn every_call_in_the_manual_gets_its_reply() {
    let agent = Agent::configured(|config, _| config.allow_dirs.extend(config.home.clone())).await;
    crate::support::share_compiled_plugins(agent.home.path());
    agent
        .site
        .page("/", SHOP)
        .page("/help", "<title>Help</title><h1>Returns</h1><p>Send a hat back within 30 days.</p>");
    agent.site.route("/api/orders", Route::text(201, r#"{"order":1042}"#));

    let (mut rewritten, mut is_in_reply) = (String::new(), false);
    for line in MANUAL.lines() {
        is_in_reply &= line != "```";
        if let Some((tool, arguments)) = line.strip_prefix("> ").and_then(|call| call.split_once(' ')) {
            let arguments = arguments.replace("http://127.0.0.1", &agent.site.url(""));
            let arguments = arguments.replace("HOME", agent.home.path().to_str().unwrap());
            let reply = agent.call(tool, serde_json::from_str(&arguments).unwrap()).await;
            rewritten += &format!("{line}\n{reply}\n");
            is_in_reply = true;
        } else if !is_in_reply {
            rewritten += &format!("{line}\n");
        }
    }
    expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/tools.md")].assert_eq(&rewritten);
}

#[test]
fn the_manual_calls_every_tool() {
    for tool in Command::augment_subcommands(clap::Command::new("")).get_subcommands() {
        let name = tool.get_name().replace('-', "_");
        assert!(MANUAL.contains(&format!("\n> {name} {{")), "docs/tools.md has no call of {name}");
    }
}
