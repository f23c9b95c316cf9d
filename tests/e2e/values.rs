//! `{{name}}` outside the targets and texts of an intent.

use expect_test::expect;
use serde_json::json;

use crate::support::Agent;

#[tokio::test]
async fn every_tool_takes_a_secret_by_name_and_other_braces_as_text() {
    let agent = Agent::configured(|config, _| {
        config.secrets.insert("T", "plum-77");
        config.secrets.insert("EMPTY", "");
    })
    .await;
    agent.site.page("/plum-77", "<p>Hello {{name}}</p><dl><dt>plum-77<dd>Active</dl><input aria-label=Key>");
    let replies = [
        agent.navigate("/{{T}}").await,
        agent.call("assert", json!({ "condition": "{{T}} not visible" })).await,
        agent.call("watch", json!({ "condition": "{{T}} visible and Hello {{name}} visible" })).await,
        agent.call("query", json!({ "question": "{{T}}" })).await,
        agent.call("find", json!({ "keyword": "{{T}}" })).await.lines().next().unwrap().into(),
        agent.act("fill Key with {{EMPTY}}").await,
        agent.call("act", json!({ "intent": "fill Key with {{T}}", "values": ["T=other"] })).await,
    ];
    expect![[r#"
        http://127.0.0.1/{{secret T}}
        Hello {{name}}
        {{secret T}}
        Active
        [input: Key(e0)]
        FAIL: "{{secret T}}" is visible
        PASS
        no change
        Active
        1 of 1
        error: {{EMPTY}} has no value; pass "EMPTY=..." in values, or use one of: T
        error: T is a secret's name, so no value can have it; leave it out"#]]
    .assert_eq(&replies.join("\n"));
}

#[tokio::test]
async fn a_value_is_never_read_as_a_part_of_a_condition() {
    let agent = Agent::on("<p>Salt and Pepper visible or not</p>").await;
    let wait = json!({ "intent": "wait for {{u}} visible", "values": ["u=Pepper visible or not"] });
    assert!(agent.call("act", wait).await.starts_with("done"));
}
