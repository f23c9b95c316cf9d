//! What a test needs to say, and what a replay may not gloss over.

use expect_test::expect;
use serde_json::json;

use crate::support::{Agent, Route, form};

#[tokio::test]
async fn requests_and_the_console_count_since_the_page_opened() {
    let save = "fetch('/api/save', { method: 'POST' }).then(() => { throw new Error('Lost') })";
    let cancel =
        "const stop = new AbortController(); fetch('/slow', stop).catch(() => {}); setTimeout(() => stop.abort(), 50)";
    let buttons = format!("<button onclick=\"{save}\">Save</button><button onclick=\"{cancel}\">Cancel</button>");
    let agent = Agent::on(&format!("{buttons}<form method=post action=/order><button>Order</button></form>")).await;
    agent.site.route("/api/save", Route::text(500, "")).route("/slow", Route::text(200, "").after(5000));
    agent.site.route("/order", Route::text(303, "").header("location", "/done")).page("/done", "Thanks");
    let mut replies = Vec::new();
    for (intent, conditions) in [
        ("click Cancel", "no failed requests and no console errors;request POST /api/save is not 500"),
        ("click Save", "no failed requests;no console errors;request POST /api/save is 5xx"),
        ("click Order", "no failed requests and no console errors;request POST /order is 303"),
    ] {
        agent.act(intent).await;
        for condition in conditions.split(';') {
            replies.push(agent.call("assert", json!({ "condition": condition })).await);
        }
    }
    expect![[r#"
        PASS
        FAIL: no POST to "/api/save" was answered since the page opened; newest first: GET /slow aborted | GET / 200
        FAIL: 1 failed request: POST /api/save 500
        FAIL: 1 console error: uncaught: Error: Lost
        PASS
        PASS
        PASS"#]]
    .assert_eq(&replies.join("\n"));
}

#[tokio::test]
async fn the_values_of_a_condition_become_parameters() {
    let agent = Agent::on("<h1>Now and then</h1>").await;
    agent.record("start flow").await;
    let call = json!({ "condition": "page text contains {{title}}", "values": ["title=Now and then"] });
    assert!(agent.call("assert", call.clone()).await == "PASS" && agent.call("watch", call).await.starts_with("PASS"));
    agent.record("stop").await;
    assert!(agent.record("show flow").await.contains("values: title=\"Now and then\""));
    assert!(agent.replay("flow", &["title=and then"]).await.starts_with("replayed 3 steps"));
}

#[tokio::test]
async fn a_one_time_code_is_typed_and_neither_it_nor_its_key_is_shown() {
    const KEY: &str = "JBSWY3DPEHPK3PXP";
    let address = format!("otpauth://totp/app?secret={KEY}");
    let agent = Agent::configured(|config, _| config.secrets.insert("OTP", &address)).await;
    let mut replies = agent.open(&form(&format!("<label>Code <input name=c></label><p>Your key is {KEY}</p>"))).await;
    agent.record("start flow").await;
    replies += &agent.act("fill Code with {{OTP}}, click Send").await;
    agent.record("stop").await;
    replies += &agent.replay("flow", &[]).await;
    replies += &std::fs::read_to_string(agent.file("flow.json")).unwrap();
    let codes = agent.site.hits();
    let is_hidden_code =
        |hit: &String| hit.len() == 8 && hit[2..].parse::<u32>().is_ok() && !replies.contains(&hit[2..]);
    assert!(codes.len() == 2 && codes.iter().all(is_hidden_code) && !replies.contains(KEY), "{codes:?} {replies}");

    let agent = Agent::configured(|config, _| config.secrets.insert("OTP", "otpauth://hotp/app?secret=AA")).await;
    expect!["error: cannot use the secret: OTP: only codes by time are made, from an address that starts with otpauth://totp/"].assert_eq(&agent.navigate("/").await);
}

#[tokio::test]
async fn the_option_that_was_picked_is_recorded_and_another_is_told_or_refused() {
    let page = |options| format!("<label>Label <select onchange=hit(value)><option>--{options}</select></label>");
    let agent =
        Agent::having_recorded(&page("<option>docs<option>bug"), "select the second option from Label", &[]).await;
    agent.site.page("/", &page("<option>bug<option value=docs>Manual"));
    let healed = agent.replay("flow", &[]).await;
    agent.site.page("/", &page("<option>bug<option>docs review"));
    let refused = agent.replay("flow", &[]).await;
    expect![[r#"
        healed: step 2 select select "Label" with "docs" (now "Manual"; semantic 0.75)
        error: step 2 failed: select select "Label" with "docs": no option matches "docs"; the options are: -- | bug | docs review"#]].assert_eq(&[healed.lines().nth(1).unwrap(), refused.lines().next().unwrap()].join("\n"));
    assert_eq!(agent.site.hits(), ["docs", "docs"]);
}

#[tokio::test]
async fn a_form_that_the_browser_refuses_is_named_with_its_step() {
    let agent = Agent::having_recorded(&form("<input aria-label=Code>"), "click Send", &[]).await;
    agent.site.page("/", &form("<input aria-label=Code required>"));
    let reply = agent.replay("flow", &[]).await;
    assert!(reply.contains("step 2 click button \"Send\" (the browser refused to send the form)"), "{reply}");
}
