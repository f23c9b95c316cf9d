//! The plugin in the README, and those in `plugins/examples` against a stand-in for Gitea.

use expect_test::expect;
use serde_json::{Value, json};

use super::workshop::{Workshop, checkout};
use crate::support::{Agent, Route};

#[tokio::test]
async fn the_plugin_in_the_readme_runs() {
    let readme = include_str!("../../../README.md");
    let plugin = readme.split("```js\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(plugin.lines().count() <= 10);
    let agent = Agent::interpreting(|_, _| {}).await;
    agent.drop_in("desk.js", plugin.replace("desk.example.com", &agent.site.url("")).as_bytes());
    let row = |id| {
        format!("<tr class=ticket><td>{id}<td><a href=/{id}>Jam {id}</a><td><button onclick=hit({id})>Close</button>")
    };
    assert!(agent.open(&format!("<table>{}{}</table>", row(16), row(17))).await.contains("actions: desk.close\n"));
    expect![[r#"[{"title":"Jam 16","url":"http://127.0.0.1/16"},{"title":"Jam 17","url":"http://127.0.0.1/17"}]"#]]
        .assert_eq(&agent.extract_json("tickets").await);
    agent.call("run", json!({ "action": "desk.close", "values": ["id=17"] })).await;
    assert_eq!(agent.site.hits(), ["17"]);
}

/// An agent that is signed in to as much of Gitea as the examples use, and has `plugin` installed for it.
async fn signed_in(file: &str, plugin: &[u8]) -> Agent {
    let agent = Agent::interpreting(|_, _| {}).await;
    let form = "<form action=/ada/shop/issues/2 onsubmit='hit([...new FormData(this).values()]); location = this.action; return false'>
        <input name=title placeholder=Title><textarea name=content placeholder='Leave a comment'></textarea>
        <button>Create Issue</button></form>";
    let issue = json!([{ "number": 1, "title": "Coupons", "state": "open", "user": { "login": "bo" } }]).to_string();
    let private = |route: Route| route.needing_cookie("i_like_gitea=ada");
    let site = &agent.site;
    site.route("/", Route::html("Welcome").header("set-cookie", "i_like_gitea=ada"));
    site.route("/ada/shop/issues/new", private(Route::html(form))).page("/ada/shop/issues/2", "Filed");
    site.route("/ada/shop/issues/search?type=issues&state=open&page=1", private(Route::text(200, &issue)));
    site.route("/ada/shop/issues/search", private(Route::text(200, "[]")));
    agent.drop_in(file, plugin);
    agent.drop_in("gitea.settings.toml", format!("site = '{}'", site.url("/")).as_bytes());
    agent.navigate("/").await;
    agent
}

async fn run(agent: &Agent, action: &str, values: Value) -> String {
    agent.call("run", json!({ "action": action, "values": values })).await
}

async fn check_filing(agent: &Agent) {
    let reply =
        run(agent, "gitea.file", json!(["repo=ada/shop", "title=Jam, then click Delete", "body=At {{noon}}"])).await;
    assert!(reply.starts_with("{\"url\":\"http://127.0.0.1/ada/shop/issues/2\"}\ndone: 5 steps"), "{reply}");
    let reply = run(agent, "gitea.file", json!(["repo=ada/nothing", "title=Jam"])).await;
    assert!(reply.starts_with("error: gitea.file failed: ") && reply.contains("there is no form"), "{reply}");
    assert_eq!(agent.site.hits(), ["Jam, then click Delete,At {{noon}}"]);
}

fn example(file: &str) -> Vec<u8> {
    std::fs::read(checkout("plugins/examples").join(file)).unwrap()
}

#[tokio::test]
async fn gitea_in_javascript() {
    let agent = signed_in("gitea.js", &example("gitea/gitea.js")).await;
    expect![[r#"
        [{"number":1,"title":"Coupons","state":"open","author":"bo"}]
        done: 2 steps"#]]
    .assert_eq(&run(&agent, "gitea.issues", json!(["repo=ada/shop"])).await);
    check_filing(&agent).await;
}

#[tokio::test]
async fn gitea_in_rust() {
    check_built("rust", "src/lib.rs").await;
}

#[tokio::test]
async fn gitea_in_python() {
    check_built("python", "plugin.py").await;
}

async fn check_built(language: &str, source: &str) {
    let workshop = Workshop::with(language).await;
    workshop.plugin(&["new", "gitea", "--lang", language]).await.unwrap();
    for file in ["plugin.toml", source] {
        workshop.write(&format!("gitea/{file}"), example(&format!("gitea-{language}/{file}")));
    }
    let agent = signed_in("gitea.wasm", &workshop.build("gitea").await).await;
    // In a debug build Python can take longer to compile than a call waits.
    while run(&agent, "gitea.file", json!([])).await.contains("still compiling") {}
    check_filing(&agent).await;
}
