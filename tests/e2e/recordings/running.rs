//! How the steps of a recording are checked and run.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Agent, button, form};

fn open(agent: &Agent) -> Value {
    json!({ "do": "navigate", "url": agent.site.url("/") })
}

#[tokio::test]
async fn secrets_and_values_are_bound_after_parsing() {
    let agent = Agent::configured(|config, _| config.secrets.insert("PASSWORD", "plum-77")).await;
    let page = form("<label>Key <input name=k></label><p>plum-77</p><a href=/a>A</a>");
    agent.site.page("/", &format!("{page}{}{}", button("Next"), button("Rename")));
    agent.write_flow(json!([
        open(&agent),
        { "do": "fill", "target": "Key", "text": "{{password}}" },
        { "do": "click", "target": "Send" },
        { "do": "assert", "condition": "{{password}} visible" },
        { "do": "extract", "what": "links", "next": "click {{u}}" },
        { "do": "assert", "condition": "Key is {{v}}" },
    ]));
    let reply = agent.replay("flow", &["u=Next, click Rename", "v=Bob or Next visible"]).await;
    assert!(reply.starts_with("error: step 6 failed"), "{reply}");
    assert_eq!(agent.site.hits(), ["k=plum-77"]);
}

#[tokio::test]
async fn a_late_tab_and_a_late_optional_target_are_waited_for() {
    let agent = Agent::new().await;
    let late = "<script>setTimeout(() => accept.hidden = false, 1500)</script>";
    let help = "<button onclick=\"setTimeout(() => window.open('/help'), 1500)\">Help</button>";
    agent.site.page("/", &format!("<button hidden id=accept onclick=\"hit('Accept')\">Accept</button>{late}{help}"));
    agent.site.page("/help", &button("Agree"));
    agent.write_flow(json!([
        open(&agent),
        { "do": "click", "target": { "role": "button", "name": "Accept", "id": "accept" }, "if_present": true },
        { "do": "scope", "region": "Offers", "if_present": true },
        { "do": "click", "target": "Help" },
        { "do": "switch-tab", "tabId": 2 },
        { "do": "click", "target": "Agree" },
    ]));
    let reply = agent.replay("flow", &[]).await;
    assert!(reply.contains("\nskipped: step 3 scope \"Offers\" if present\n"), "{reply}");
    assert_eq!(agent.site.hits(), ["Accept", "Agree"]);
}

#[tokio::test]
async fn an_optional_target_of_another_name_is_waited_for_and_then_skipped() {
    let agent = Agent::having_recorded(&button("Ada"), "click {{who}} if present", &["who=Ada"]).await;
    let late = "<script>setTimeout(() => document.querySelector('p').hidden = false, 1500)</script>";
    agent.site.page("/", &format!("<p hidden>{}</p>{late}", button("Grace")));
    agent.replay("flow", &["who=Grace"]).await;
    assert!(agent.replay("flow", &["who=Linus"]).await.contains("skipped: step 2"));
    assert_eq!(agent.site.hits(), ["Ada", "Grace"]);
}

#[tokio::test]
async fn no_step_runs_if_a_later_one_never_could() {
    let agent = Agent::on(&button("Buy")).await;
    let faults = [
        json!({ "do": "wait-for", "condition": "the vibes are good" }),
        json!({ "do": "navigate", "url": "javascript:void" }),
        json!({ "do": "go-to", "url": "http://" }),
        json!({ "do": "watch", "condition": "Buy visible", "timeout": 9_000_000 }),
        json!({ "do": "resize", "width": 1, "height": 1 }),
        json!({ "do": "extract", "what": "links", "limit": 0 }),
        json!({ "do": "extract", "what": "links", "next": "if it rains, click Next" }),
        json!({ "do": "intercept", "pattern": "/a", "status": 7 }),
        json!({ "do": "assert", "condition": "Buy visible", "if_present": true }),
    ];
    for fault in faults {
        agent.write_flow(json!([{ "do": "click", "target": "Buy" }, fault]));
        let reply = agent.replay("flow", &[]).await;
        assert!(reply.starts_with("error: HOME/recordings/flow.json: line 8: step 2: "), "{reply}");
    }
    assert!(agent.site.hits().is_empty());
    agent.write_flow(json!([]));
    expect!["error: HOME/recordings/flow.json: line 1: it has no steps"].assert_eq(&agent.replay("flow", &[]).await);
}
