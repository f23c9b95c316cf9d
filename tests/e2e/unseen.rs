//! No action lands in a document that took the place of the agent's own between two calls.

use expect_test::expect;
use serde_json::json;

use crate::support::{Agent, Route, button, until};

/// An agent on a page that runs `script` once [`set_off`] is called, with a like page at `/next`.
async fn before(script: &str) -> Agent {
    let agent = Agent::new().await;
    let wait = |script: &str, path: &str| {
        format!(
            "<script>const wait = setInterval(async () => {{
                if ((await fetch('{path}')).status === 200 && !window.done) {{ window.done = true; {script} }}
            }}, 300)</script>"
        )
    };
    let next =
        "<title>Next</title><button onclick=hit('next')>Confirm</button><script>onload = () => hit('loaded')</script>";
    agent.site.route("/go", Route::text(204, "")).route("/close", Route::text(204, ""));
    agent.site.page("/next", &(wait("opener.postMessage(0); close()", "/close") + next));
    agent.open(&(button("Confirm") + &wait(script, "/go"))).await;
    // A page may open a tab only within a few seconds of some input.
    agent.act("press a").await;
    agent
}

/// Has the page that polls `path` go on, and waits for it to report `hit`.
async fn set_off(agent: &Agent, path: &str, hit: &str) {
    agent.site.route(path, Route::text(200, ""));
    until(async || agent.site.hits().iter().any(|it| it == hit)).await;
}

#[tokio::test]
async fn a_step_after_a_redirect_is_refused_once_with_the_view() {
    let agent = before("location = '/next'").await;
    set_off(&agent, "/go", "loaded").await;
    expect![[r#"
        error: the page changed since the last reply, so nothing was done; repeat the call if it still applies
        Next: http://127.0.0.1/next
        [btn: Confirm(e1)]"#]]
    .assert_eq(&agent.act("click Confirm").await);
    agent.act("click Confirm").await;
    assert_eq!(agent.site.hits(), ["loaded", "next"]);
}

#[tokio::test]
async fn a_pop_up_is_refused_and_the_tab_that_it_hands_back_to_is_not() {
    let agent = before("open('/next'); onmessage = () => setTimeout(() => hit('closed'), 1000)").await;
    set_off(&agent, "/go", "loaded").await;
    let reply = agent.act("click Confirm").await;
    assert!(reply.starts_with("error: the page changed") && reply.contains("tab 2 opened and is current"), "{reply}");

    set_off(&agent, "/close", "closed").await;
    agent.act("click Confirm").await;
    assert_eq!(agent.site.hits(), ["loaded", "closed", "Confirm"]);
}

#[tokio::test]
async fn an_answer_from_a_new_tab_says_so_and_counts_as_meeting_it() {
    for (tool, arguments) in [
        ("query", json!({ "question": "title" })),
        ("assert", json!({ "condition": "title is Next" })),
        ("inject", json!({ "js": "document.title" })),
    ] {
        let agent = before("open('/next')").await;
        set_off(&agent, "/go", "loaded").await;
        let reply = agent.call(tool, arguments).await;
        assert!(reply.ends_with("\ntab 2 opened and is current"), "{reply}");
        agent.act("click Confirm").await;
        assert_eq!(agent.site.hits(), ["loaded", "next"]);
    }
}

#[tokio::test]
async fn a_page_that_reloads_or_that_a_script_of_the_agents_opens_is_no_stranger() {
    let agent =
        before("if (sessionStorage.again) hit('again'); else { sessionStorage.again = 1; location.reload() }").await;
    set_off(&agent, "/go", "again").await;
    agent.act("click Confirm").await;
    agent.inject("location = '/next'").await;
    until(async || agent.site.hits().len() == 3).await;
    agent.act("click Confirm").await;
    assert_eq!(agent.site.hits(), ["again", "Confirm", "loaded", "next"]);
}

#[tokio::test]
async fn a_route_in_the_fragment_ends_the_scope_and_an_anchor_does_not() {
    let agent = Agent::on("<main><a href=#top>Top</a> <a href=#/billing>Billing</a></main>").await;
    agent.call("scope", json!({ "region": "main" })).await;
    assert!(agent.act("click Top").await.contains("scope: main"));
    assert!(!agent.act("click Billing").await.contains("scope"));
}
