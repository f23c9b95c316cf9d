//! An extractor and a stage in each language, from `plugin new` to a click.

use expect_test::expect;
use serde_json::json;

use super::patiently;
use super::workshop::{Workshop, bare, fixture};
use crate::support::Agent;

const PAGE: &str = "<title>Shop</title><h1>Chairs</h1><h2 hidden>Draft</h2><h2>Oak</h2>
    <p class=price>$40 <b>each</b></p><button id=zx1 data-action=zx1 onclick=\"hit('bought')\">Buy</button>";

/// What the extractor and the stage of a new plugin do.
async fn check_templates(agent: &Agent, extractor: &str, stage: &str) {
    let data: serde_json::Value = serde_json::from_str(&agent.extract_json(extractor).await).unwrap();
    assert_eq!(data, json!({ "title": "Shop", "headings": ["Chairs", "Oak"] }));
    let reply = agent.act_patiently("click zx1").await;
    assert!(reply.starts_with(&format!("done: click Buy(e0) ({stage} 0.90)")), "{reply}");
    assert_eq!(agent.site.hits(), ["bought"]);
}

#[tokio::test]
async fn rust() {
    let (workshop, agent) = (Workshop::with("rust").await, Agent::on(PAGE).await);
    let workshop = workshop.sharing_home(agent.home.path());
    for (name, kind) in [("outline", "extractor"), ("actions", "stage")] {
        workshop.plugin(&["new", name, "--lang", "rust", "--kind", kind]).await.unwrap();
        workshop.build(name).await;
        workshop.plugin(&["install", &format!("{name}/{name}.wasm")]).await.unwrap();
    }
    expect![[r#"
        note: plugin actions loaded: stage after exact: finds elements by their data-action attribute
        note: plugin outline loaded: extractor: the page's title and headings
        no change"#]]
    .assert_eq(&agent.call("diff", json!({})).await);
    check_templates(&agent, "outline", "actions").await;
}

#[tokio::test]
async fn c_from_the_interface_alone() {
    let agent = Agent::new().await;
    agent.drop_in("bare.wasm", &bare().await);
    agent.open(PAGE).await;
    expect![[r#""Shop""#]].assert_eq(&agent.extract_json("bare").await);
    expect![[r#"
        done: click Buy(e0) (bare 0.80)
        no change"#]]
    .assert_eq(&agent.act_patiently("click zx1").await);
    expect![[r#"
        error: nothing matches "!nowhere"; use a label or ref from the view, or look with find
        note: stage bare was skipped: it named node 16, which the page does not have"#]]
    .assert_eq(&agent.act_patiently("click !nowhere").await);
    assert_eq!(agent.site.hits(), ["bought"]);
}

#[tokio::test]
async fn javascript() {
    let traceback = check_interpreted("js", "js").await;
    expect![[r#"
        exit status: 2: error: plugin both failed: RangeError: no such chair
        log: about to fail
        log: plugin.js, line 19, in fail
        log: plugin.js, line 23, in extract"#]]
    .assert_eq(&traceback);
}

#[tokio::test]
async fn python() {
    let traceback = check_interpreted("python", "py").await;
    expect![[r#"
        exit status: 2: error: plugin both failed: LookupError: no such chair
        log: about to fail
        log: plugin.py, line 24, in extract
        log: plugin.py, line 19, in fail"#]]
    .assert_eq(&traceback);
}

/// These take long to build and compile, so one plugin holds both templates and a tour of the SDK.
/// Gives what `plugin run` prints when the plugin fails.
async fn check_interpreted(language: &str, extension: &str) -> String {
    let workshop = Workshop::with(language).await;
    for (name, kind) in [("both", "extractor"), ("other", "stage")] {
        workshop.plugin(&["new", name, "--lang", language, "--kind", kind]).await.unwrap();
    }
    workshop.write(&format!("both/new_extractor.{extension}"), workshop.read(&format!("both/plugin.{extension}")));
    workshop.write(&format!("both/new_stage.{extension}"), workshop.read(&format!("other/plugin.{extension}")));
    workshop.write(&format!("both/plugin.{extension}"), fixture(&format!("tour/plugin.{extension}")));
    workshop
        .write("both/plugin.toml", [workshop.read("both/plugin.toml"), b"[stage]\nafter = 'exact'".into()].concat());
    let plugin = workshop.build("both").await;

    // The browser starts, loads a page and acts while the plugin is compiling.
    let agent = Agent::new().await;
    agent.drop_in("both.wasm", &plugin);
    agent.open(PAGE).await;
    let reply = agent.act("hover the first button").await;
    assert!(
        reply.starts_with("done: hover") && reply.contains("stage both was skipped: it is still compiling"),
        "{reply}"
    );
    while agent.extract_json("both").await.contains("still compiling") {}

    check_templates(&agent, "both", "both").await;
    let tour: serde_json::Value = serde_json::from_str(&agent.extract_json("both tour").await).unwrap();
    let expected = json!([{
        "text": "$40 each", "children": ["", "b"], "heading": "Oak", "attributes": { "class": "price" }, "left": 8,
        "matches": true, "bold": ["each"], "evaluated": "Shop", "faults": ["bad-selector", "side-effect"], "ref": "e0",
    }]);
    assert_eq!(tour.to_string().replace("8.0", "8"), expected.to_string());

    let workshop = workshop.sharing_home(agent.home.path());
    let run = ["run", "both/both.wasm", &agent.site.url("/"), "--what", "fail"];
    patiently(async || workshop.plugin(&run).await.unwrap_err()).await
}
