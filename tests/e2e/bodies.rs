//! A body that comes late, never ends, breaks off or is in another encoding is not passed over in silence.

use crate::support::{Agent, Rest, Route, filler};

/// The ways in which a page shows the whole body of `/data`.
const READERS: [&str; 3] = [
    "out.append(await (await fetch('/data')).text())",
    "out.append(await new Response((await fetch('/data')).body).text())",
    "const request = new XMLHttpRequest(); request.open('GET', '/data'); request.onload = () => out.append(request.response); request.send()",
];

/// Clicks a button that runs `script` while `/data` answers with `route`, and gives the reply less its first line.
async fn ask(agent: &Agent, script: &str, route: Route) -> String {
    agent.site.route("/data", route.header("x-content-type-options", "nosniff"));
    let page =
        format!("<button onclick=go()>Ask</button><p id=out></p><script>async function go() {{ {script} }}</script>");
    agent.open(&(page + &filler())).await;
    agent.act("click Ask").await.split_once('\n').unwrap().1.into()
}

fn events() -> Route {
    Route::text(200, ":\n\n").header("content-type", "text/event-stream").then(Rest::Never)
}

#[tokio::test]
async fn a_late_body_of_a_declared_length_is_waited_for() {
    let agent = Agent::new().await;
    for (reader, caching) in READERS.into_iter().zip(["no-store", "no-store", "no-cache"]) {
        let route = Route::text(200, "Report ").header("content-length", "12").header("cache-control", caching);
        assert_eq!(ask(&agent, reader, route.then(Rest::After(1500, b"ready"))).await, "added: [Report ready]");
    }
}

#[tokio::test]
async fn a_body_that_does_not_end_is_pending() {
    let agent = Agent::new().await;
    for reader in READERS {
        for caching in ["no-store", "no-cache"] {
            let route = Route::text(200, "Report ").header("cache-control", caching).then(Rest::Never);
            assert_eq!(ask(&agent, reader, route).await, "pending: the body of GET /data\nno change", "{reader}");
        }
    }
}

#[tokio::test]
async fn a_stream_is_pending_only_for_the_action_that_opened_it() {
    let agent = Agent::new().await;
    for opener in [READERS[0], "new EventSource('/data')"] {
        assert_eq!(ask(&agent, opener, events()).await, "pending: the stream from GET /data\nno change");
        let view = agent.open(&format!("<button>Save</button><script type=module>{opener}</script>")).await;
        let reply = agent.act("click Save").await;
        assert!(!view.contains("pending") && !reply.contains("pending"), "{view}\n{reply}");
    }
}

#[tokio::test]
async fn a_body_that_the_page_leaves_unread_is_not_pending() {
    let agent = Agent::new().await;
    let whole = Route::text(200, "Saved").header("cache-control", "no-store");
    for route in [whole.clone(), whole.then(Rest::After(0, b"."))] {
        assert_eq!(ask(&agent, "await fetch('/data')", route).await, "no change");
    }
}

#[tokio::test]
async fn what_a_later_step_saw_finish_is_not_pending() {
    let agent = Agent::new().await;
    ask(&agent, READERS[0], Route::text(200, "")).await;
    agent.site.route("/data", Route::text(200, "Report ").then(Rest::After(2000, b"ready")));
    let reply = agent.act("click Ask, wait for Report ready visible").await;
    assert!(reply.ends_with("\nadded: [Report ready]") && !reply.contains("pending"), "{reply}");
}

#[tokio::test]
async fn a_frame_that_an_action_adds_is_pending_while_it_loads() {
    let agent = Agent::new().await;
    let reply = ask(&agent, "out.innerHTML = '<iframe src=/data></iframe>'", Route::html("").after(600_000)).await;
    assert!(reply.starts_with("pending: a frame is loading\n"), "{reply}");
}
