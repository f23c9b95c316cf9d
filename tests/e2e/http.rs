//! Many clients of one server, over HTTP.

mod client;

use std::time::Duration;

use expect_test::expect;
use reqwest::{Method, RequestBuilder};
use serde_json::json;

use self::client::{Server, program};
use crate::support::{Route, Site, button, http, until};

async fn status(request: RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn clients_share_no_cookies_tabs_refs_or_downloads() {
    let (server, site) = (Server::start(&[]).await, Site::start().await);
    let login = "<script>document.cookie = 'user=ada'; localStorage.user = 'ada'</script>";
    site.page(
        "/ada",
        &format!("{login}{} <a href=/file>Report</a> <a href=/who target=_blank>More</a>", button("Pay")),
    );
    site.page("/who", "<script>hit(document.cookie + '|' + localStorage.user)</script>Who");
    site.route("/file", Route::text(200, "a,b").header("content-disposition", "attachment; filename=q3.csv"));

    let ada = server.connect().await.unwrap();
    assert!(ada.navigate(&site.url("/ada")).await.contains("Pay(e0)"));
    let others = [server.connect().await.unwrap(), server.sessionless("/grace")];
    for other in &others {
        other.navigate(&site.url("/who")).await;
        assert!(other.act("click e0").await.starts_with("error"));
    }
    assert!(ada.act("click Report").await.contains("q3.csv"));
    assert!(ada.act("click More").await.contains("tab 2"));
    for other in &others {
        assert_eq!(other.call("diff", json!({})).await, "no change");
        assert_eq!(other.call("tabs", json!({})).await.lines().count(), 1);
    }
    assert_eq!(site.hits(), ["|undefined", "|undefined", "user=ada|ada"]);
    assert_eq!(
        server.sessionless("/alan").call("tabs", json!({})).await,
        "error: no page is open; call navigate first"
    );
}

#[tokio::test]
async fn a_blocked_page_or_an_open_dialog_holds_up_no_other_client() {
    let (server, site) = (Server::start(&[]).await, Site::start().await);
    // The page's thread is held until the third client has finished.
    let block =
        "hit('blocked'); for (let r; r?.status != 200; r.open('GET', '/free', false), r.send()) r = new XMLHttpRequest";
    site.route("/free", Route::text(503, "").after(100));
    site.page(
        "/",
        &format!("<button onclick=\"{block}\">Block</button> <button onclick=confirm(1)>Ask</button>{}", button("Go")),
    );
    let [blocked, asked, free] = ["/blocked", "/asked", "/free"].map(|name| server.sessionless(name));
    for client in [&blocked, &asked, &free] {
        client.navigate(&site.url("/")).await;
    }
    assert!(asked.act("click Ask").await.contains("accept dialog"));
    let meanwhile = async {
        until(async || site.hits() == ["blocked"]).await;
        free.act("click Go").await;
    };
    tokio::select! {
        reply = blocked.act("click Block") => panic!("the other client had to wait for: {reply}"),
        () = meanwhile => assert_eq!(site.hits(), ["blocked", "Go"]),
    }
}

#[tokio::test]
async fn a_request_needs_the_token_our_host_and_no_foreign_origin() {
    let server = Server::start(&["--allow-host", "agents.test"]).await;
    let signed = || server.greeting().bearer_auth(&server.token);
    assert_eq!(status(signed()).await, 200);
    assert_eq!(status(signed().header("host", "agents.test")).await, 200);
    assert_eq!(status(server.greeting()).await, 401);
    assert_eq!(status(server.greeting().bearer_auth("wrong")).await, 401);
    assert_eq!(status(signed().header("origin", "http://other.test")).await, 403);
    assert_eq!(status(signed().header("host", "other.test")).await, 403);
    assert_eq!(status(signed().body(vec![b' '; (8 << 20) + 1])).await, 413);
    assert_eq!(status(http().get(server.url.replace("/mcp", "/healthz"))).await, 200);
    expect!["400 this client has no session, so it needs an address of its own: connect to /mcp/NAME, with any NAME"]
        .assert_eq(&server.sessionless("").call("tabs", json!({})).await);
}

#[tokio::test]
async fn sessions_are_capped_and_one_that_left_makes_room() {
    let server = Server::start(&["--max-sessions", "1"]).await;
    let first = server.connect().await.unwrap();
    assert_eq!(server.connect().await.err().unwrap().status(), 503);
    expect!["error: the server is at its limit (--max-sessions 1); try again when one has ended"]
        .assert_eq(&server.sessionless("/ada").call("tabs", json!({})).await);

    first.request(Method::DELETE).send().await.unwrap();
    let second = server.connect().await.unwrap();
    let stream = second.request(Method::GET).send().await.unwrap();
    assert!(server.connect().await.is_err());

    drop(stream);
    until(async || server.connect().await.is_ok()).await;
    assert!(second.call("tabs", json!({})).await.starts_with("404"));
}

#[tokio::test]
async fn a_session_ends_when_idle_but_not_during_a_call() {
    let (server, site) = (Server::start(&["--max-sessions", "1", "--session-timeout", "1"]).await, Site::start().await);
    site.page("/", "<script>hit(document.cookie); document.cookie = 'seen=1'</script>");
    let ada = server.sessionless("/ada");
    let meanwhile = async {
        until(async || !site.hits().is_empty()).await;
        tokio::time::sleep(Duration::from_millis(1500)).await;
        assert!(server.connect().await.is_err(), "its place was given away during the call");
        site.route("/go", Route::text(200, ""));
    };
    site.page("/wait", "<iframe src=/></iframe><script>setInterval(async () => (await fetch('/go')).ok && document.body.append('Go '), 300)</script>");
    let intent = format!("go to {}, wait for Go visible", site.url("/wait"));
    tokio::join!(ada.act(&intent), meanwhile);

    until(async || server.connect().await.is_ok()).await;
    until(async || !ada.navigate(&site.url("/")).await.contains("limit")).await;
    assert_eq!(site.hits(), ["", ""]);
}

#[tokio::test]
async fn a_profile_is_refused_at_the_start() {
    let output = program(&tempfile::tempdir().unwrap(), &["--profile", "work"]).output().await.unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("--storage-state"));
}
