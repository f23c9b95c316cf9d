//! A secret goes only to its own sites.

use expect_test::expect;
use serde_json::json;

use super::assert_has;
use crate::support::{Agent, Route};

const LOGIN: &str = "<label>Password <input type=password oninput=hit(location.hostname)></label>";

async fn with_secret(sites: fn(&str) -> Vec<String>) -> (Agent, String) {
    let agent = Agent::configured(|config, site| {
        config.secrets.insert("PASS", "plum-orbit-77");
        config.secret_sites = sites(&site.url(""));
    });
    let agent = agent.await;
    let other = agent.site.page("/login", LOGIN).url("").replace("127.0.0.1", "localhost");
    (agent, other)
}

#[tokio::test]
async fn a_secret_stays_with_the_site_that_first_got_it_on_every_way_out() {
    let (mut agent, other) = with_secret(|_| Vec::new()).await;
    agent.navigate("/login").await;
    agent.act("fill Password with {{PASS}}").await;

    // The frame's site counts, and not that of the page around it.
    agent.open("<iframe src=%other%/login></iframe>").await;
    expect!["error: {{PASS}} is kept to http://127.0.0.1, which got it first, so http://localhost was not given it; only the user can allow that, with --secret-site PASS=ORIGIN for each of its sites"]
        .assert_eq(agent.act("wait for Password visible, fill Password with {{PASS}}").await.replace("step 2 failed: ", "").lines().next().unwrap());
    assert_has(
        &agent.call("navigate", json!({ "url": format!("{other}/hit?name={{{{PASS}}}}") })).await,
        "--secret-site",
    );
    assert_has(&agent.act(&format!("go to {other}/hit?name={{{{PASS}}}}")).await, "--secret-site");

    agent.site.page("/ask", "<button onclick=hit(prompt())>Ask</button>");
    agent.site.route("/basic", Route::text(200, "In").behind("Basic none"));
    agent.call("navigate", json!({ "url": format!("{other}/basic") })).await;
    assert_has(&agent.act("accept dialog with ada and {{PASS}}").await, "--secret-site");
    agent.call("navigate", json!({ "url": format!("{other}/ask") })).await;
    assert_has(&agent.act("click Ask, accept dialog with {{PASS}}").await, "--secret-site");
    agent.act("dismiss dialog").await;

    agent.call("intercept", json!({ "pattern": "/token", "body": "{{PASS}}" })).await;
    let read = format!(
        "fetch('{}').then(async (it) => hit((await it.text()).length), () => hit('withheld'))",
        agent.site.url("/token")
    );
    agent.inject(&read).await;
    agent.navigate("/login").await;
    agent.inject(&read).await;

    agent.engine = agent.engine.isolated().await;
    agent.call("navigate", json!({ "url": format!("{other}/login") })).await;
    assert_has(&agent.act("fill Password with {{PASS}}").await, "--secret-site");
    assert_eq!(agent.site.hits(), ["127.0.0.1", "null", "withheld", "13"]);
}

#[tokio::test]
async fn a_secret_with_listed_sites_goes_to_those_alone() {
    let (agent, other) = with_secret(|own| vec!["PASS=https://*.example.test".into(), format!("PASS={own}")]).await;
    agent.call("navigate", json!({ "url": format!("{other}/login") })).await;
    assert_has(
        &agent.act("fill Password with {{PASS}}").await,
        "is kept to https://*.example.test and http://127.0.0.1, so",
    );
    agent.navigate("/login").await;
    agent.act("fill Password with {{PASS}}").await;
    assert_eq!(agent.site.hits(), ["127.0.0.1"]);

    let (misspelt, _) = with_secret(|own| vec![format!("PAS={own}")]).await;
    assert_has(&misspelt.navigate("/login").await, "no secret is called PAS, and PASS has no site");
}
