//! An extractor, a stage and an action in each language, from `plugin new` to a click.

use expect_test::expect;
use serde_json::json;

use super::workshop::{Workshop, bare, fixture};
use crate::support::{Agent, share_compiled_plugins};

const PAGE: &str = "<title>Shop</title><h1>Chairs</h1><h2 hidden>Draft</h2><h2>Oak</h2>
    <p class=price>$40 <b>each</b></p><button id=zx1 data-action=zx1 onclick=\"hit('bought')\">Buy</button>";

const KINDS: [(&str, &str); 3] = [("outline", "extractor"), ("actions", "stage"), ("pages", "action")];

/// What the extractor, the stage and the action of a new plugin do.
async fn check_templates(agent: &Agent, [extractor, stage, action]: [&str; 3]) {
    let data: serde_json::Value = serde_json::from_str(&agent.extract_json(extractor).await).unwrap();
    assert_eq!(data, json!({ "title": "Shop", "headings": ["Chairs", "Oak"] }));
    let reply = agent.act("click zx1").await;
    assert!(reply.starts_with(&format!("done: click Buy(e0) ({stage} 0.90)")), "{reply}");
    assert_eq!(agent.site.hits(), ["bought"]);
    let run = json!({ "action": format!("{action}.title"), "values": ["path=/"] });
    assert_eq!(agent.call("run", run).await, "{\"title\":\"Shop\"}\ndone: 2 steps");
}

/// Makes and installs a plugin of each kind. Those in JavaScript need no build.
async fn check_new_plugins(workshop: Workshop, language: &str, extension: &str) -> Agent {
    let agent = Agent::on(PAGE).await;
    share_compiled_plugins(agent.home.path());
    let workshop = workshop.sharing_home(agent.home.path());
    agent.drop_in("pages.settings.toml", format!("site = '{}'", agent.site.url("")).as_bytes());
    for (name, kind) in KINDS {
        workshop.plugin(&["new", name, "--lang", language, "--kind", kind]).await.unwrap();
        if extension == "wasm" {
            workshop.build(name).await;
        }
        workshop.plugin(&["install", &format!("{name}/{name}.{extension}")]).await.unwrap();
    }
    expect![[r#"
        note: plugin actions loaded: stage after exact: finds elements by their data-action attribute
        note: plugin outline loaded: extractor: the page's title and headings
        note: plugin pages loaded: action title (read) on http://127.0.0.1: reads the pages of example.com
        no change"#]]
    .assert_eq(&agent.call("diff", json!({})).await);
    check_templates(&agent, KINDS.map(|(name, _)| name)).await;
    agent
}

#[tokio::test]
async fn rust() {
    check_new_plugins(Workshop::with("rust").await, "rust", "wasm").await;
}

#[tokio::test]
async fn javascript_with_no_toolchain() {
    let agent = check_new_plugins(Workshop::new().searching(""), "js", "js").await;
    let tour = String::from_utf8(fixture("tour/plugin.js")).unwrap();
    let tour = Vec::from_iter(tour.lines().filter(|line| !line.contains("new") || line.contains("throw"))).join("\n");
    agent.drop_in("all.js", format!("{tour}\nexport default {{ name: 'all', extract }}").as_bytes());
    agent.call("diff", json!({})).await;
    check_tour(&agent).await;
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
    .assert_eq(&agent.act("click zx1").await);
    expect![[r#"
        error: nothing matches "!nowhere"; use a label or ref from the view, or look with find
        note: stage bare was skipped: it named node 16, which the page does not have; its log ends: !nowhere"#]]
    .assert_eq(&agent.act("click !nowhere").await);
    assert_eq!(agent.site.hits(), ["bought"]);
}

#[tokio::test]
async fn javascript() {
    let traceback = check_compiled_with_its_engine("js", "js").await;
    expect![[r#"
        exit status: 2: error: plugin all failed: RangeError: no such chair
        log: about to fail
        log: plugin.js, line 22, in fail
        log: plugin.js, line 26, in extract"#]]
    .assert_eq(&traceback);
}

#[tokio::test]
async fn python() {
    let traceback = check_compiled_with_its_engine("python", "py").await;
    expect![[r#"
        exit status: 2: error: plugin all failed: LookupError: no such chair
        log: about to fail
        log: plugin.py, line 26, in extract
        log: plugin.py, line 21, in fail"#]]
    .assert_eq(&traceback);
}

async fn check_tour(agent: &Agent) {
    let mut tour: serde_json::Value = serde_json::from_str(&agent.extract_json("all tour").await).unwrap();
    assert!(tour[0].as_object_mut().unwrap().shift_remove("ref").is_some());
    let expected = json!([{
        "text": "$40 each", "children": ["", "b"], "heading": "Oak", "attributes": { "class": "price" }, "left": 8,
        "matches": true, "bold": ["each"], "markdown": "$40 **each**",
        "evaluated": "Shop", "faults": ["bad-selector", "side-effect"],
    }]);
    assert_eq!(tour.to_string().replace("8.0", "8"), expected.to_string());
}

/// These take long to build and compile, so one plugin holds all the templates and a tour of the SDK.
/// Gives what `plugin run` prints when the plugin fails.
async fn check_compiled_with_its_engine(language: &str, extension: &str) -> String {
    let (workshop, agent) = (Workshop::with(language).await, Agent::new().await);
    for (name, kind) in KINDS {
        workshop.plugin(&["new", name, "--lang", language, "--kind", kind]).await.unwrap();
        let source = format!("{name}/{}.{extension}", if language == "js" { name } else { "plugin" });
        workshop.write(&format!("all/new_{kind}.{extension}"), workshop.read(&source));
    }
    workshop.write(&format!("all/plugin.{extension}"), fixture(&format!("tour/plugin.{extension}")));
    let kinds = "[extractor]\n[stage]\nafter = 'exact'\n[actions.title]\nparams.path = 'its path'";
    workshop.write("all/plugin.toml", format!("name = 'all'\nsites = ['{}']\n{kinds}", agent.site.url("")));
    let plugin = workshop.build("all").await;

    // The browser starts, loads a page and acts while the plugin is compiling.
    agent.drop_in("all.wasm", &plugin);
    agent.open(PAGE).await;
    let reply = agent.act("hover the first button").await;
    assert!(
        reply.starts_with("done: hover") && reply.contains("stage all was skipped: it is still compiling"),
        "{reply}"
    );
    agent.await_compilation("all").await;

    check_templates(&agent, ["all"; 3]).await;
    check_tour(&agent).await;

    let workshop = workshop.sharing_home(agent.home.path());
    let run = ["run", "all/all.wasm", &agent.site.url("/"), "--what", "fail"];
    workshop.plugin(&run).await.unwrap_err()
}
