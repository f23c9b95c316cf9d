//! `record` and `replay`.

mod checking;
#[cfg(unix)]
mod exporting;
mod making;
mod running;

use std::fs;

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Agent, Route, button, form};

impl Agent {
    async fn record(&self, command: &str) -> String {
        self.call("record", json!({ "command": command })).await
    }

    async fn replay(&self, id: &str, values: &[&str]) -> String {
        self.call("replay", json!({ "id": id, "values": values })).await
    }

    /// Records `intent` on a page of `html`, which is open before the recording starts.
    async fn having_recorded(html: &str, intent: &str, values: &[&str]) -> Self {
        let agent = Self::on(html).await;
        agent.record("start flow").await;
        let reply = agent.call("act", json!({ "intent": intent, "values": values })).await;
        assert!(reply.starts_with("done"), "{reply}");
        agent.record("stop").await;
        agent
    }

    fn file(&self, name: &str) -> std::path::PathBuf {
        self.home.path().join("recordings").join(name)
    }

    fn write_flow(&self, steps: Value) {
        fs::create_dir_all(self.file("")).unwrap();
        fs::write(self.file("flow.json"), format!("{:#}", json!({ "version": 1, "steps": steps }))).unwrap();
    }
}

fn people(names: &[&str]) -> String {
    let row = |name| format!("<tr><td>{name}<td><button onclick=\"hit('{name}')\">Delete</button>");
    format!("<table>{}</table>", names.iter().map(row).collect::<String>())
}

#[tokio::test]
async fn a_flow_runs_again_in_a_new_browser_with_other_values() {
    let agent = Agent::new().await;
    let rates =
        "<p id=rate></p><script>fetch('/rate').then((r) => r.text()).then((t) => { rate.textContent = t })</script>";
    agent.record("start trip").await;
    agent.call("intercept", json!({ "pattern": "/rate", "action": "mock", "body": "Rate 7" })).await;
    agent.open(&format!("{}<h2>Prices</h2>{rates}", form("<label>City <input name=c></label>"))).await;
    agent
        .call(
            "act",
            json!({ "intent": "fill e0 with {{city}}, click Nothing if present, click e1", "values": ["city=Oslo"] }),
        )
        .await;
    agent.act("click Absent").await;
    agent.call("assert", json!({ "condition": "e1 is enabled" })).await;
    agent.call("assert", json!({ "condition": "Sold out visible" })).await;
    agent.inject("1").await;
    agent.call("scope", json!({ "region": "Prices" })).await;
    agent.call("extract", json!({ "what": "text" })).await;
    expect![[r#"
        saved 8 steps to HOME/recordings/trip.json
        note: inject cannot be recorded, and was left out"#]]
    .assert_eq(&agent.record("stop").await);
    expect![[r#"
        HOME/recordings/trip.json
        values: city="Oslo"
        1. intercept "/rate"
        2. navigate "http://127.0.0.1/"
        3. fill textbox "City" with "{{city}}"
        4. click "Nothing" if present
        5. click button "Send"
        6. assert "{{element1}} is enabled"
        7. scope "Prices"
        8. extract "text""#]]
    .assert_eq(&agent.record("show trip").await);

    agent.engine.close().await;
    expect![[r#"
        replayed 8 steps
        skipped: step 4 click "Nothing" if present
        extractor: text, 2 paragraphs
        ## Prices

        Rate 7
        request: GET /rate 200 mocked
        note: still mocked or blocked, until intercept stops it: "/rate"
        scope: Prices
        http://127.0.0.1/
        [input: City(e2)="Lima"] [btn: Send(e3)]
        [h2: Prices]
        Rate 7"#]]
    .assert_eq(&agent.replay("trip", &["city=Lima"]).await);
    agent.replay("trip", &[]).await;
    assert_eq!(agent.site.hits(), ["c=Oslo", "c=Lima", "c=Oslo"]);
    expect!["error: the recording has no parameter town; it has city"]
        .assert_eq(&agent.replay("trip", &["town=Lima"]).await);
}

#[tokio::test]
async fn a_redesign_is_healed_and_a_lost_target_stops_the_replay() {
    let before = format!("<button id=buy onclick=\"hit('old')\">Checkout</button>{}", people(&["Ada", "Grace"]));
    let agent = Agent::having_recorded(
        &format!("{before}{}", button("Done")),
        "click Checkout, click first Delete, click Done",
        &[],
    )
    .await;
    let after = format!("{}<main><a id=buy href=# onclick=\"hit('new')\">Go to payment</a></main>", people(&["Linus"]));
    agent.site.page("/", &format!("{after}{}", button("Done")));
    expect![[r#"
        error: step 3 failed: button "Delete" in "Ada" is gone; btn: Delete belongs to another record
        replayed 2 of 4 steps
        healed: step 2 click button "Checkout" (now link: Go to payment)
        http://127.0.0.1/#
        Linus | [btn: Delete(e4)]
        [link: Go to payment(e5)]
        [btn: Done(e6)]"#]]
    .assert_eq(&agent.replay("flow", &[]).await);
    assert_eq!(agent.site.hits(), ["old", "Ada", "Done", "new"]);
}

#[tokio::test]
async fn a_parameter_may_name_the_target() {
    let agent =
        Agent::having_recorded(&people(&["Ada", "Grace"]), "click Delete in the {{who}} row", &["who=Ada"]).await;
    agent.replay("flow", &["who=Grace"]).await;
    assert!(agent.replay("flow", &["who=Linus"]).await.starts_with("error: step 2 failed"));
    assert_eq!(agent.site.hits(), ["Ada", "Grace"]);
}

#[tokio::test]
async fn a_step_that_is_itself_a_label_is_replayed_with_its_assertion() {
    let page = button("Share") + &button("Log out");
    let agent = Agent::having_recorded(&page, "log out, assert Share is visible", &[]).await;
    let reply = agent.replay("flow", &[]).await;
    assert_eq!(agent.site.hits(), ["Log out", "Log out"], "{reply}");
    assert!(agent.record("show flow").await.contains("Share is visible"));
}

#[tokio::test]
async fn a_password_goes_only_into_the_private_file() {
    let page = form("<label>Password <input type=password name=p></label>");
    let agent = Agent::having_recorded(&page, "fill Password with hunter2, click Send", &[]).await;
    let shown = [agent.record("show flow").await, agent.replay("flow", &[]).await, agent.record("list").await];
    assert!(!(shown.concat() + &fs::read_to_string(agent.file("flow.json")).unwrap()).contains("hunter2"));
    assert_eq!(shown[2], "flow");
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&agent.file("flow.secrets.json").metadata().unwrap()) & 0o777,
        0o600
    );

    fs::remove_file(agent.file("flow.secrets.json")).unwrap();
    expect!["error: the recording needs a value for password; pass password=... in values, or set KASHSEARCH_SECRET_PASSWORD"].assert_eq(&agent.replay("flow", &[]).await);
    agent.replay("flow", &["password=other"]).await;
    assert_eq!(agent.site.hits(), ["p=hunter2", "p=hunter2", "p=other"]);
}

#[tokio::test]
async fn tabs_are_numbered_within_the_flow() {
    let agent = Agent::on(&format!("<a href=/help target=_blank>Help</a>{}", button("Save"))).await;
    agent.site.page("/help", &button("Agree"));
    agent.record("start flow").await;
    agent.act("click Help, click Agree").await;
    agent.call("switch_tab", json!({ "tabId": 1 })).await;
    agent.act("close tab 2, click Save").await;
    agent.record("stop").await;

    agent.engine.close().await;
    let reply = agent.replay("flow", &[]).await;
    assert_eq!(agent.site.hits(), ["Agree", "Save", "Agree", "Save"], "{reply}");
    assert_eq!(agent.call("tabs", json!({})).await.lines().count(), 1);
}

#[tokio::test]
async fn a_fault_in_the_file_is_found_before_any_step_runs() {
    let agent = Agent::new().await;
    agent.site.route("/", Route::html(&format!("{}<p>Sold out</p>", button("Buy"))));
    let (open, buy) =
        (json!({ "do": "navigate", "url": agent.site.url("/") }), json!({ "do": "click", "target": "Buy" }));
    agent.write_flow(json!([open, buy, { "do": "watch", "condition": "Sold out visible", "timeout": "soon" }]));
    expect!["error: HOME/recordings/flow.json: line 12: step 3: timeout must be a whole number from 0; watch takes condition, timeout, values"].assert_eq(&agent.replay("flow", &[]).await);
    assert!(agent.site.hits().is_empty());

    agent.write_flow(json!([open, buy, { "do": "assert", "condition": "In stock visible" }, buy]));
    expect![[r#"
        error: step 3 failed: assert "In stock visible": FAIL: no "In stock" on the page
        replayed 2 of 4 steps
        http://127.0.0.1/
        [btn: Buy(e0)]
        Sold out"#]]
    .assert_eq(&agent.replay("flow", &[]).await);
    assert_eq!(agent.site.hits(), ["Buy"]);
}

#[tokio::test]
async fn commands_that_make_no_sense_are_refused() {
    let agent = Agent::new().await;
    agent.write_flow(json!([]));
    let mut replies = vec![agent.replay("absent", &[]).await];
    for command in
        ["start ../outside", "start", "stop", "START a", "start b", "list", "stop", "delete flow", "delete flow"]
    {
        replies.push(agent.record(command).await);
    }
    expect![[r#"
        error: there is no recording "absent"; there are: flow
        error: "../outside" cannot name a recording: use up to 64 letters, digits, - and _
        error: "start" is not understood; use start NAME, stop, list, show NAME or delete NAME
        error: nothing is being recorded; call record start NAME first
        recording a
        error: a is being recorded; call record stop first
        a (being recorded) | flow
        nothing was recorded, so nothing was saved
        deleted flow
        error: there is no recording "flow"; make one with record start NAME"#]]
    .assert_eq(&replies.join("\n"));
}
