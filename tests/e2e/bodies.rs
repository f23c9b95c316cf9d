//! A body that comes late, never ends, breaks off or is in another encoding is not passed over in silence.

use expect_test::expect;
use serde_json::json;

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

#[tokio::test]
async fn a_listed_body_is_decoded_or_said_to_be_left_out() {
    let agent = Agent::on("").await;
    let route = |media_type, rest| Route::text(200, "").header("content-type", media_type).then(rest);
    agent.site.route("/api/text", route("text/plain; charset=cp1251", Rest::After(0, b"\xc4\xe0")));
    agent.site.route("/api/wide", route("application/json; charset=UTF-16LE", Rest::After(0, b"[\x001\x00]\x00")));
    agent.site.route("/api/bytes", route("application/octet-stream", Rest::After(0, b"\x00\xff")));
    agent.site.route("/api/picture", route("image/png", Rest::After(0, b"\x89PNG")));
    agent.site.route("/api/cut", Route::text(200, "[1, 2").header("x-content-type-options", "nosniff").then(Rest::Cut));
    agent.call("intercept", json!({ "pattern": "/api/" })).await;
    let requests = "const get = (path, init) => fetch('/api/' + path, init).then((it) => it.text()).catch(() => {});
        await get('text', { method: 'PUT', body: Uint8Array.of(0xe9), headers: { 'content-type': 'text/csv; charset=latin1' } });
        await get('wide', { method: 'PUT', body: new Blob(['a']) });
        for (const path of ['bytes', 'picture', 'cut']) await get(path)";
    agent.inject(requests).await;
    expect![[r#"
        watching "/api/"; newest first:
        GET /api/cut 200, cut off: incomplete chunked encoding
          body: [1, 2
        GET /api/picture 200
          body: (not shown: image/png)
        GET /api/bytes 200
          body: (not shown: 2 bytes of binary data or of an undeclared encoding)
        PUT /api/wide 200
          sent: (not shown: a file or a blob)
          body: [1]
        PUT /api/text 200
          sent: é
          body: Да"#]]
    .assert_eq(&agent.call("intercept", json!({ "pattern": "/api/" })).await);
}

#[tokio::test]
async fn a_page_that_was_cut_off_says_so_in_every_reading() {
    const WARNING: &str = "the page was cut off while loading, so its end is missing";
    let agent = Agent::new().await;
    let chunked = Route::html("<table><tr><th>Name<th>Role<tr><td>Ada<td>Admin").then(Rest::Cut);
    for route in [chunked.clone(), chunked.header("content-length", "99999")] {
        agent.site.route("/cut", route);
        let replies = [
            agent.navigate("/cut").await,
            agent.call("extract", json!({ "what": "tables" })).await,
            agent.call("find", json!({ "keyword": "Ada" })).await,
            agent.call("find", json!({ "keyword": "Grace" })).await,
            agent.call("query", json!({ "question": "how many rows?" })).await,
            agent.call("assert", json!({ "condition": "Grace not visible" })).await,
        ];
        replies.iter().for_each(|reply| assert_eq!(reply.matches(WARNING).count(), 1, "{reply}"));
        assert!(!agent.open("<a href=/cut>Staff</a>").await.contains("cut off"));
        assert!(agent.act("click Staff").await.contains(WARNING));
    }
    for site in ["%origin%", "%other%"] {
        let view = agent.open(&format!("<iframe src={site}/cut></iframe>")).await;
        assert!(view.contains("a frame was cut off"), "{view}");
    }
}
