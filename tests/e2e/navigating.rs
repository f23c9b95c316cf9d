//! Addresses, the history, tabs and scripts.

use expect_test::expect;
use serde_json::json;

use crate::support::{Agent, Route, button, repeat};

#[tokio::test]
async fn the_history_has_two_ends() {
    let agent = Agent::new().await;
    expect!["error: no page is open; call navigate first"].assert_eq(&agent.call("back", json!({})).await);
    agent.site.page("/two", "<h1>Second</h1>");
    agent.open("<h1>First</h1><a href=/two>Onward</a>").await;
    let mut replies = vec![agent.act("click Onward").await];
    for tool in ["forward", "back", "back", "forward"] {
        replies.push(agent.call(tool, json!({})).await);
    }
    expect![[r#"
        done: click Onward(e0)
        http://127.0.0.1/two
        [h1: Second]
        --
        error: there is no later page in this tab's history
        --
        http://127.0.0.1/
        [h1: First]
        [link: Onward(e1)]
        --
        error: there is no earlier page in this tab's history
        --
        http://127.0.0.1/two
        [h1: Second]"#]]
    .assert_eq(&replies.join("\n--\n"));
}

#[tokio::test]
async fn answers_that_are_no_ordinary_page() {
    let agent = Agent::on("<h1>Start</h1>").await;
    agent.site.route("/empty", Route::text(204, ""));
    agent.site.route("/data", Route::text(200, r#"{"name":"Ada"}"#).header("content-type", "application/json"));
    agent.site.route("/file", Route::text(200, "a,b").header("content-disposition", "attachment; filename=q3.csv"));
    agent.site.route("/moved", Route::text(302, "").header("location", "/missing"));
    let mut replies = Vec::new();
    for path in ["/empty", "/file", "/data", "/moved"] {
        replies.push(agent.navigate(path).await);
    }
    expect![[r#"
        note: HTTP 204 brings no page, so this one stays
        http://127.0.0.1/
        [h1: Start]
        --
        download: HOME/downloads/q3.csv
        http://127.0.0.1/
        [h1: Start]
        --
        http://127.0.0.1/data
        {"name":"Ada"}
        --
        HTTP 404
        http://127.0.0.1/missing
        Nothing here"#]]
    .assert_eq(&replies.join("\n--\n"));
    assert_eq!(std::fs::read_to_string(agent.home.path().join("downloads/q3.csv")).unwrap(), "a,b");
}

#[tokio::test]
async fn scrolling_moves_through_a_long_text_file() {
    let agent = Agent::new().await;
    agent.site.route("/log", Route::text(200, &repeat(3000, |n| format!("entry {n} of the log\n"))));
    assert!(agent.navigate("/log").await.contains("entry 1 of"));
    let end = agent.act("scroll to bottom").await;
    assert!(end.contains("entry 3000 of") && !end.contains("entry 1 of"), "{end}");
}

#[tokio::test]
async fn a_server_that_is_not_there_is_named() {
    let agent = Agent::new().await;
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let reply = agent.call("navigate", json!({ "url": closed.local_addr().unwrap().to_string() })).await;
    assert!(
        reply.starts_with("error: could not load http://127.0.0.1:") && reply.ends_with("connection refused"),
        "{reply}"
    );
    assert!(agent.call("reorient", json!({})).await.contains(": http://127.0.0.1:"));
    assert!(agent.open("<p>Back again</p>").await.ends_with("Back again"));
}

#[tokio::test]
async fn a_view_opens_at_the_fragment() {
    let agent = Agent::new().await;
    agent.site.page("/", &repeat(300, |n| format!("<h2 id=s{n}>Part {n}</h2><p>Body {n}.</p>")));
    for (fragment, shown, left_out) in [("/#s200", "Body 200.", "Body 100."), ("/#s100", "Body 100.", "Body 200.")] {
        let view = agent.navigate(fragment).await;
        assert!(view.contains(shown) && !view.contains(left_out), "{view}");
    }
}

#[tokio::test]
async fn a_new_tab_is_followed_and_its_number_is_never_reused() {
    let agent = Agent::new().await;
    agent.site.page("/help", &format!("<title>Help</title>{}", button("Contact")));
    agent.open("<title>Home</title><a href=/help target=_blank>Help</a>").await;
    let replies = [
        agent.act("click Help, click Contact").await,
        agent.act("close tab").await,
        agent.act("click Help").await,
        agent.call("tabs", json!({})).await,
        agent.call("switch_tab", json!({ "tabId": 2 })).await,
        agent.call("switch_tab", json!({ "tabId": 1 })).await,
    ];
    expect![[r#"
        done: click Help(e0), click Contact(e1)
        tab 2 opened and is current
        Help: http://127.0.0.1/help
        [btn: Contact(e1)]
        --
        done: close tab
        tab 2 closed; tab 1 is current
        Home: http://127.0.0.1/
        [link: Help(e0)]
        --
        done: click Help(e0)
        tab 3 opened and is current
        Help: http://127.0.0.1/help
        [btn: Contact(e2)]
        --
        tab 1: Home: http://127.0.0.1/
        tab 3 (current): Help: http://127.0.0.1/help
        --
        error: there is no tab 2; the open tabs are 1, 3
        --
        Home: http://127.0.0.1/
        [link: Help(e0)]"#]]
    .assert_eq(&replies.join("\n--\n"));
    assert_eq!(agent.site.hits(), ["Contact"]);
}

#[tokio::test]
async fn a_script_gives_its_value_or_its_error() {
    let agent = Agent::on("<p id=p>Hi</p><script>const app = { version: 7 }; app.self = app</script>").await;
    let scripts = [
        "app.version",
        "await new Promise((done) => setTimeout(done, 5, { a: [1, null] }))",
        "Promise.resolve('later')",
        "const x = 2; return x * 2",
        "app",
        "[p, new Set([1n]), new Map([['k', NaN]])]",
        "'Flag \\ud83c'",
        "undefined",
        "null",
        "nope()",
        "if (",
    ];
    let mut replies = Vec::new();
    for script in scripts {
        replies.push(agent.inject(script).await);
    }
    expect![[r#"
        7
        {"a":[1,null]}
        later
        4
        {"version":7,"self":"[circular]"}
        ["<p id=\"p\">Hi</p>",["1"],{"k":null}]
        Flag �
        undefined
        null
        error: the script failed: ReferenceError: nope is not defined
        error: the script failed: SyntaxError: Unexpected end of input"#]]
    .assert_eq(&replies.join("\n"));
    assert!(agent.inject("'word '.repeat(1e5)").await.ends_with(" characters]"));
}
