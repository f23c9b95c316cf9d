//! What goes into a recording.

use std::fs;

use expect_test::expect;
use serde_json::json;

use crate::support::{Agent, Route, button, form};

#[tokio::test]
async fn the_mocks_scope_and_unmasked_address_of_the_start_open_the_flow() {
    let agent = Agent::configured(|config, _| config.secrets.insert("T", "plum-77")).await;
    agent.site.page("/", "<form action=/in><label>PIN <input type=password name=pin></label></form>");
    agent
        .site
        .page("/in", &format!("<section><h2>Old</h2>{0}</section><section><h2>New</h2>{0}</section>", button("Go")));
    agent.navigate("/").await;
    agent.act("fill PIN with 4711, press Enter").await;
    agent.call("intercept", json!({ "pattern": "/me", "body": "plum-77 {{row}}" })).await;
    agent.call("scope", json!({ "region": "New" })).await;
    agent.record("start flow").await;
    agent.act("click Go").await;
    agent.call("intercept", json!({ "pattern": "/old", "body": "pin=***" })).await;
    let saved = [agent.record("stop").await, agent.record("show flow").await];
    expect![[r#"
        saved 5 steps to HOME/recordings/flow.json
        note: a replay would send a mask as it stands; put a {{name}} for it in step 5
        HOME/recordings/flow.json
        values: T | private
        1. intercept "/me"
        2. navigate "http://127.0.0.1/in?pin={{private}}"
        3. scope "New"
        4. click button "Go" in "New"
        5. intercept "/old""#]]
    .assert_eq(&saved.join("\n"));

    agent.engine.close().await;
    expect![[r#"
        replayed 5 steps
        note: still mocked or blocked, until intercept stops it: "/me" | "/old"
        scope: New
        http://127.0.0.1/in?pin=***
        [h2: Old] [btn: Go(e3)]
        [h2: New] [btn: Go(e4)]"#]]
    .assert_eq(&agent.replay("flow", &[]).await);
    let script = "fetch('/me').then((r) => r.text()).then((body) => hit(location.search + ' ' + body))";
    agent.inject(script).await;
    assert_eq!(agent.site.hits(), ["Go", "Go", "?pin=4711 plum-77 {{row}}"]);
}

#[tokio::test]
async fn only_a_sign_in_dialog_takes_a_password() {
    let agent = Agent::on("<button onclick=\"hit(prompt('Spice?'))\">Ask</button>").await;
    agent.site.route("/in", Route::html("In").behind("Basic YWRhOnMzc2FtZQ=="));
    agent.record("start flow").await;
    agent.act("click Ask, accept dialog with Salt and Pepper").await;
    agent.navigate("/in").await;
    agent.act("accept dialog with ada and s3same").await;
    agent.record("stop").await;
    let file = fs::read_to_string(agent.file("flow.json")).unwrap();
    assert!(file.contains("Pepper") && !file.contains("s3same"), "{file}");
}

#[tokio::test]
async fn a_replay_that_is_recorded_keeps_its_private_values_private() {
    let agent = Agent::on(&form("<label>Code <input name=c></label>")).await;
    agent.write_flow(json!([{ "do": "fill", "target": "Code", "text": "{{code}}" }]));
    fs::write(agent.file("flow.secrets.json"), r#"{"code": "plum-77"}"#).unwrap();
    agent.record("start outer").await;
    agent.replay("flow", &[]).await;
    agent.record("stop").await;
    let holds_it = |name| fs::read_to_string(agent.file(name)).unwrap().contains("plum-77");
    assert_eq!([holds_it("outer.json"), holds_it("outer.secrets.json")], [false, true]);
}
