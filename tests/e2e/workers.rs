//! What a worker requests is waited for, listed and reported as the page's own requests are.

use expect_test::expect;
use serde_json::json;

use crate::support::{Agent, Rest, Route, filler};

/// For each kind of worker: how the page gets a `port` to it, and how it hands its messages to `work`.
const KINDS: [(&str, &str); 4] = [
    ("port = new Worker('/work.js')", "onmessage = work"),
    ("port = new Worker('/outer.js')", "onmessage = work"),
    ("port = new SharedWorker('/work.js').port", "onconnect = ({ ports }) => ports[0].onmessage = work"),
    (
        "navigator.serviceWorker.register('/work.js'); port = (await navigator.serviceWorker.ready).active",
        "onmessage = (event) => event.waitUntil(work())",
    ),
];

fn script(source: &str) -> Route {
    Route::text(200, source).header("content-type", "text/javascript")
}

/// Opens a page whose Save button has a worker run `work`.
async fn open(agent: &Agent, (start, listen): (&str, &str), work: &str) {
    let outer = "const inner = new Worker('/work.js'); onmessage = () => inner.postMessage(1)";
    agent.site.route("/outer.js", script(outer));
    agent.site.route("/work.js", script(&format!("async function work() {{ {work} }} {listen}")));
    agent.open(&format!("<button onclick='port.postMessage(1)'>Save</button>{}", filler())).await;
    agent.inject(&format!("{start}; null")).await;
}

#[tokio::test]
async fn a_slow_failed_save_is_reported_and_listed_for_every_kind_of_worker() {
    for kind in KINDS {
        let agent = Agent::new().await;
        agent.site.route("/save", Route::text(507, "Disk full").after(1500));
        open(&agent, kind, "await (await fetch('/save', { method: 'POST', body: 'Draft' })).text()").await;
        assert_eq!(
            agent.act("click Save").await,
            "done: click Save(e0)\nfailed: POST /save 507\nno change",
            "{kind:?}"
        );
        let listed = agent.call("intercept", json!({ "pattern": "/save" })).await;
        assert!(listed.ends_with("first:\nPOST /save 507\n  sent: Draft\n  body: Disk full"), "{kind:?}: {listed}");
    }
}

#[tokio::test]
async fn a_worker_that_the_click_starts_is_waited_for() {
    let slow_start = "for (const end = Date.now() + 300; Date.now() < end; );";
    for (start, listen) in [KINDS[0], KINDS[2]] {
        let agent = Agent::new().await;
        let work = format!("{slow_start} const work = () => fetch('/save', {{ method: 'POST' }}); {listen}");
        agent.site.route("/save", Route::text(507, "")).route("/work.js", script(&work));
        agent.open(&format!("<button onclick=\"{start}; port.postMessage(1)\">Save</button>{}", filler())).await;
        assert_eq!(agent.act("click Save").await, "done: click Save(e0)\nfailed: POST /save 507\nno change", "{start}");
    }
}

#[tokio::test]
async fn a_worker_that_two_tabs_share_reports_once() {
    for kind in &KINDS[2..] {
        let agent = Agent::new().await;
        agent.site.route("/save", Route::text(507, ""));
        open(&agent, *kind, "await fetch('/save', { method: 'POST' })").await;
        agent.act(&format!("go to {} in a new tab", agent.site.url("/"))).await;
        agent.inject(&format!("{}; null", kind.0)).await;
        assert_eq!(
            agent.act("click Save").await,
            "done: click Save(e1)\nfailed: POST /save 507\nno change",
            "{kind:?}"
        );
        let listed = agent.call("intercept", json!({ "pattern": "/save" })).await;
        assert!(listed.ends_with("first:\nPOST /save 507"), "{kind:?}: {listed}");
    }
}

#[tokio::test]
async fn a_shared_worker_starts_again_after_its_last_page_has_gone() {
    let agent = Agent::new().await;
    agent.site.route("/save", Route::text(507, ""));
    for _ in 0..3 {
        open(&agent, KINDS[2], "await fetch('/save', { method: 'POST' })").await;
        assert!(agent.act("click Save").await.contains("failed: POST /save 507"));
    }
}

#[tokio::test]
async fn a_request_that_a_service_worker_passes_on_is_one_request() {
    let agent = Agent::new().await;
    agent.site.route("/save", Route::text(507, ""));
    open(&agent, (KINDS[3].0, "onfetch = (event) => event.respondWith(fetch(event.request))"), "").await;
    agent.open(&format!("<button onclick=\"fetch('/save', {{ method: 'POST' }})\">Send</button>{}", filler())).await;
    assert_eq!(agent.inject("Boolean(navigator.serviceWorker.controller)").await, "true");
    assert_eq!(agent.act("click Send").await, "done: click Send(e1)\nfailed: POST /save 507\nno change");
    let listed = agent.call("intercept", json!({ "pattern": "/save" })).await;
    assert!(listed.ends_with("first:\nPOST /save 507"), "{listed}");
}

#[tokio::test]
async fn a_worker_that_stays_busy_is_pending_only_for_the_action_that_set_it_to_work() {
    let agent = Agent::new().await;
    open(&agent, KINDS[0], "for (;;);").await;
    expect![[r#"
        done: click Save(e0)
        pending: a worker is busy
        no change"#]]
    .assert_eq(&agent.act("click Save").await);
    assert_eq!(agent.act("click Save").await, "done: click Save(e0)\nno change");
}

#[tokio::test]
async fn an_action_leaves_a_worker_alone_while_its_script_is_arriving() {
    let agent = Agent::new().await;
    agent.site.route("/slow.js", script(&" ".repeat(2000)).then(Rest::Never));
    open(&agent, ("port = new Worker('/slow.js')", ""), "").await;
    assert!(agent.act("click Save, click Save").await.ends_with("\nno change"));
}

#[tokio::test]
async fn what_a_worker_is_still_fetching_for_a_new_page_is_pending() {
    let agent = Agent::new().await;
    agent.site.route("/forever", Route::text(200, "").after(600_000)).route("/work.js", script("fetch('/forever')"));
    let view = agent.open("<script>new Worker('/work.js')</script>").await;
    assert!(view.starts_with("pending: GET /forever\n"), "{view}");
}

#[tokio::test]
async fn the_request_of_a_worker_that_has_ended_is_not_pending() {
    let agent = Agent::new().await;
    agent.site.route("/forever", Route::text(200, "").after(600_000));
    open(&agent, KINDS[0], "fetch('/forever'); setTimeout(close, 300)").await;
    assert_eq!(agent.act("click Save").await, "done: click Save(e0)\nno change");
}
