//! Logins that outlast a run: profiles, and Playwright's storage state.

use expect_test::expect;
use kashsearch::{Config, Engine};
use serde_json::json;

use crate::support::{Agent, Route};

const REPORT: &str = "<script>hit(document.cookie + ' | ' + localStorage.token)</script>";

/// An agent on the same site and with the same state folder, as after a restart.
fn restart(agent: Agent, profile: Option<&str>) -> Agent {
    Agent { engine: Engine::new(config(&agent, profile)), ..agent }
}

fn config(agent: &Agent, profile: Option<&str>) -> Config {
    let mut config = Config::default();
    config.chrome = std::env::var_os("KASHSEARCH_CHROME").map(Into::into);
    config.home = Some(agent.home.path().into());
    config.profile = profile.map(Into::into);
    config
}

async fn log_in(agent: &Agent) {
    let page = "<script>document.cookie = 'lasting=1; max-age=600'; localStorage.token = 't'</script>";
    agent.site.route("/login", Route::html(page).header("set-cookie", "session=1")).page("/report", REPORT);
    agent.navigate("/login").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_login_survives_a_restart_only_under_a_profile() {
    let agent = restart(Agent::new().await, Some("work"));
    log_in(&agent).await;
    agent.engine.close().await;

    let agent = restart(agent, None);
    agent.navigate("/report").await;
    log_in(&agent).await;
    agent.engine.close().await;
    agent.navigate("/report").await;

    let agent = restart(agent, Some("Work"));
    agent.navigate("/report").await;
    assert_eq!(agent.site.hits(), [" | undefined", " | undefined", "session=1; lasting=1 | t"]);
    assert_eq!(agent.call("tabs", json!({})).await.lines().count(), 1, "the last run's tabs came back");

    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(agent.home.path().join("profiles/work").metadata().unwrap().permissions().mode() & 0o777, 0o700);
    }
    agent.engine.close().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_profile_in_use_is_refused_and_one_that_is_dropped_is_written() {
    let first = restart(Agent::new().await, Some("work"));
    log_in(&first).await;
    let (first, second) = (first.engine.clone(), restart(first, Some("work")));
    expect![
        "error: the profile HOME/profiles/work is in use by another browser; close that one, or use another --profile"
    ]
    .assert_eq(&second.navigate("/report").await);

    drop(first);
    second.navigate("/report").await;
    assert_eq!(second.site.hits(), ["session=1; lasting=1 | t"]);
    second.engine.close().await;
}

#[tokio::test]
async fn every_context_starts_from_the_storage_state() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let agent = Agent::configured(|config, site| {
        let cookie = |name, expires: f64, http_only, same_site| {
            json!({ "name": name, "value": "1", "domain": "127.0.0.1", "path": "/", "expires": expires,
                "httpOnly": http_only, "secure": false, "sameSite": same_site })
        };
        let cookies = [
            cookie("session", -1.0, false, "Lax"),
            cookie("lasting", 4e9, false, "None"),
            cookie("expired", 1e9, false, "Lax"),
            cookie("unseen", -1.0, true, "Strict"),
        ];
        let since = json!({ "k": "since", "v": { "d": "2020-01-02T00:00:00.000Z" } });
        let records = [json!({ "key": "ada", "valueEncoded": { "o": [since], "id": 1 } })];
        let stores = [json!({ "name": "users", "autoIncrement": false, "records": records, "indexes": [] })];
        let origin = json!({ "origin": site.url(""), "localStorage": [{ "name": "token", "value": "it's \"t\"" }],
            "indexedDB": [{ "name": "auth", "version": 2, "stores": stores }] });
        std::fs::write(&file, format!("\u{feff}{:#}\r\n", json!({ "cookies": cookies, "origins": [origin] }))).unwrap();
        config.storage_state = Some(file.path().into());
    })
    .await;
    agent.site.page("/", "<script>hit('the site was asked for a page')</script>").page("/report", REPORT);
    let stored = "new Promise(done => indexedDB.open('auth').onsuccess = ({ target }) => target.result \
        .transaction('users').objectStore('users').get('ada').onsuccess = (got) => done(got.target.result.since.getUTCFullYear()))";

    let isolated = agent.engine.isolated().await;
    let mut agent = agent;
    let main = agent.engine.clone();
    for engine in [main.clone(), isolated] {
        agent.engine = engine;
        agent.navigate("/report").await;
        assert_eq!(agent.inject(stored).await, "2020");
        assert_eq!(agent.call("tabs", json!({})).await.lines().count(), 1);
        // What one context changes is not seen by the next, nor put back.
        agent.inject("localStorage.token = 'changed'").await;
        agent.navigate("/report").await;
    }
    let (first, again) = ("session=1; lasting=1 | it's \"t\"", "session=1; lasting=1 | changed");
    assert_eq!(agent.site.hits(), [first, again, first, again]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_profile_takes_each_storage_state_once() {
    let (mut agent, file) = (Agent::new().await, tempfile::NamedTempFile::new().unwrap());
    let refresh = Route::html("<script>hit(document.cookie); document.cookie = 'id=refreshed'</script>");
    agent.site.route("/", refresh);
    for value in ["first", "first", "second"] {
        let cookie = json!({ "name": "id", "value": value, "domain": "127.0.0.1", "path": "/" });
        std::fs::write(&file, json!({ "cookies": [cookie] }).to_string()).unwrap();
        let mut config = config(&agent, Some("work"));
        config.storage_state = Some(file.path().into());
        agent.engine = Engine::new(config);
        agent.navigate("/").await;
        agent.engine.close().await;
    }
    assert_eq!(agent.site.hits(), ["id=first", "id=refreshed", "id=second"]);
}
