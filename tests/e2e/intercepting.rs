//! `intercept`: watching, blocking and mocking, in every frame and tab.

use expect_test::expect;
use serde_json::json;

use crate::support::{Agent, Route, until};

/// A button that reports the answer to a request, or its failure.
fn fetcher(label: &str, request: &str) -> String {
    let report = "then(async (it) => hit(it.status + ' ' + await it.text()), () => hit('failed'))";
    format!("<button onclick=\"fetch({request}).{report}\">{label}</button>")
}

#[tokio::test]
async fn watched_requests_are_told_and_listed_without_headers() {
    let agent = Agent::new().await;
    agent.site.route("/api/users", Route::text(200, r#"[{"name":"Ada"}]"#).header("cache-control", "no-store"));
    agent.site.route("/ping", Route::text(200, ""));
    let load = "fetch('/api/users?page=1', {method: 'POST', body: 'all', headers: {authorization: 'Bearer k3y'}}); fetch('/ping')";
    agent.open(&format!("<button onclick=\"{load}\">Load</button>")).await;
    let watch = || agent.call("intercept", json!({ "pattern": "/api/*" }));
    expect![[r#"
        watching "/api/*"; no request so far
        done: click Load(e0)
        request: POST /api/users?page=1 200
        no change
        watching "/api/*"; newest first:
        POST /api/users?page=1 200
          sent: all
          body: [{"name":"Ada"}]"#]]
    .assert_eq(&[watch().await, agent.act("click Load").await, watch().await].join("\n"));
}

#[tokio::test]
async fn a_rule_holds_in_frames_and_later_tabs_until_it_is_stopped() {
    let agent = Agent::new().await;
    agent.site.route("/api/stock", Route::text(200, "real").header("cache-control", "max-age=600"));
    agent.site.page("/frame", &fetcher("Inner", "'/api/stock'"));
    agent.site.page("/second", &fetcher("Across", "'%other%/api/stock', {method: 'PUT', headers: {'x-key': 'k'}}"));
    agent.open("<iframe src=%other%/frame></iframe><a href=/second target=_blank>More</a>").await;
    agent.act("wait for Inner visible, click Inner").await;

    let rule = |arguments| agent.call("intercept", arguments);
    let replies = [
        rule(json!({ "pattern": "/api/", "action": "block" })).await,
        agent.act("click Inner").await,
        rule(json!({ "pattern": "/api/", "action": "mock", "status": 503, "body": "down" })).await,
        agent.act("click Inner").await,
    ];
    expect![[r#"
        blocking "/api/"
        done: click Inner(e0)
        request: GET /api/stock blocked
        no change
        mocking "/api/" with 503
        done: click Inner(e0)
        request: GET /api/stock 503 mocked
        no change"#]]
    .assert_eq(&replies.join("\n"));
    agent.act("click More, click Across, close tab").await;
    rule(json!({ "pattern": "/api/", "action": "stop" })).await;
    assert!(!agent.act("click Inner").await.contains("request:"));
    assert_eq!(agent.site.hits(), ["200 real", "failed", "503 down", "503 down", "200 real"]);
}

#[tokio::test]
async fn a_rule_can_precede_the_first_page() {
    let agent = Agent::new().await;
    agent.call("intercept", json!({ "pattern": "*.js", "body": "hit('mocked')" })).await;
    agent.open("<script src=/app.js></script>").await;
    assert_eq!(agent.site.hits(), ["mocked"]);
}

#[tokio::test]
async fn a_flood_of_requests_is_kept_and_listed_within_bounds() {
    let agent = Agent::on("<p>Feed</p>").await;
    agent.site.route("/api", Route::text(200, &"word ".repeat(200)));
    agent.call("intercept", json!({ "pattern": "/api" })).await;
    agent.inject("Promise.all(Array.from({length: 310}, (_, n) => fetch('/api?' + n))).then(() => document.title = 'Done'), 0").await;
    agent.call("watch", json!({ "condition": "title is Done", "timeout": 120_000 })).await;
    let listing = agent.call("intercept", json!({ "pattern": "/api" })).await;
    let left_out = 300 - listing.matches("GET /api?").count();
    assert!(
        listing.contains("GET /api?309 200") && listing.ends_with(&format!("[more: {left_out} earlier requests]")),
        "{listing}"
    );
    assert!(kashsearch_text::tokens::fits(&listing, 2500));
}

#[tokio::test]
async fn a_block_holds_for_workers_of_every_kind_and_for_prefetches() {
    let agent = Agent::new().await;
    // Each way makes a request that is blocked, and then one that shows that the first has had its time.
    let write =
        "const write = (way) => fetch('/hit?name=write-' + way).catch(() => {}).then(() => fetch('/hit?name=' + way));";
    let script = |body: &str| Route::text(200, &format!("{write}{body}")).header("content-type", "text/javascript");
    let stay = "const left = async () => { while ((await clients.matchAll({ includeUncontrolled: true })).length) await fetch('/wait') };";
    agent
        .site
        .route("/wait", Route::text(204, "").after(50))
        .route("/dedicated.js", script("onmessage = () => write('dedicated')"))
        .route("/shared.js", script("onconnect = ({ ports }) => { ports[0].onmessage = () => write('shared') }"))
        .route(
            "/service.js",
            script(&format!(
                "{stay} onmessage = (it) => it.waitUntil(write('service').then(left).then(() => write('left')))"
            )),
        );
    let page = "<button onclick=save()>Save</button><script>
        const [dedicated, shared] = [new Worker('/dedicated.js'), new SharedWorker('/shared.js')];
        navigator.serviceWorker.register('/service.js');
        navigator.serviceWorker.ready.then(() => document.title = 'Ready');
        async function save() {
          const add = (tag, fields) => document.head.append(Object.assign(document.createElement(tag), fields));
          add('link', { rel: 'prefetch', href: '/hit?name=write-link' });
          add('script', { type: 'speculationrules', textContent: JSON.stringify({ prefetch: [{ urls: ['/hit?name=write-rule'] }] }) });
          for (const worker of [dedicated, shared.port, (await navigator.serviceWorker.ready).active]) worker.postMessage(0);
        }</script>";
    agent.open(page).await;
    agent.act("wait for title is Ready").await;
    agent.call("intercept", json!({ "pattern": "write-", "action": "block" })).await;
    agent.act("click Save").await;
    until(async || agent.site.hits().len() >= 3).await;
    agent.call("navigate", json!({ "url": "about:blank" })).await;
    until(async || agent.site.hits().iter().any(|hit| hit == "left")).await;
    let mut hits = agent.site.hits();
    hits.sort();
    assert_eq!(hits, ["dedicated", "left", "service", "shared"]);
}

#[tokio::test]
async fn a_sign_in_is_asked_for_while_a_block_is_in_force() {
    let agent = Agent::new().await;
    agent.site.route("/", Route::html("<script>hit('in')</script>").behind("Basic YWRhOnB3"));
    agent.call("intercept", json!({ "pattern": "/api/", "action": "block" })).await;
    agent.navigate("/").await;
    agent.act("accept dialog with ada and pw").await;
    assert_eq!(agent.site.hits(), ["in"]);
}
