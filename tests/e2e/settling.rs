//! A reply waits for what the action set off, for nothing else, and tells what a person would have noticed.

use std::time::Duration;

use expect_test::expect;
use futures::StreamExt;
use serde_json::json;

use crate::support::{Agent, Route, button, filler, form};

/// A page whose Go button runs `script`, with an empty element `out`.
fn go(script: &str) -> String {
    format!(
        "<button onclick='go()'>Go</button><div id=out></div>{}<script>async function go() {{ {script} }}</script>",
        filler()
    )
}

#[tokio::test]
async fn a_chain_of_debounce_request_and_transition_is_waited_for() {
    let agent = Agent::new().await;
    agent.site.route("/data", Route::text(200, "Three results").after(300));
    let script = "await new Promise((resolve) => setTimeout(resolve, 250));
        const text = await (await fetch('/data')).text();
        await out.animate({ width: ['0', '50px'] }, 200).finished.then(() => out.textContent = text)";
    agent.open(&go(script).replace("<div id=out>", "<div id=out>Searching")).await;
    expect![[r#"
        done: click Go(e0)
        modified: [Three results]"#]]
    .assert_eq(&agent.act("click Go").await);
}

#[tokio::test]
async fn the_answer_to_a_socket_message_is_waited_for() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        let mut socket = async_tungstenite::tokio::accept_async(listener.accept().await.unwrap().0).await.unwrap();
        while let Some(Ok(message)) = socket.next().await {
            tokio::time::sleep(Duration::from_millis(200)).await;
            socket.send(message).await.unwrap();
        }
    });
    let agent = Agent::on(&go("socket.send('Echoed')")).await;
    let connect =
        format!("var socket = new WebSocket('ws://{address}'); socket.onmessage = ({{ data }}) => out.append(data);");
    agent.inject(&(connect + "await new Promise((open) => socket.onopen = open)")).await;
    assert_eq!(agent.act("click Go").await, "done: click Go(e0)\nadded: [Echoed]");
}

#[tokio::test]
async fn a_long_timer_is_not_waited_for_and_its_change_comes_later() {
    let agent = Agent::on(&go("setTimeout(window.finish = () => out.textContent = 'Report is ready', 600000)")).await;
    expect![[r#"
        done: click Go(e0)
        no change"#]]
    .assert_eq(&agent.act("click Go").await);
    agent.inject("finish()").await;
    expect!["added: [Report is ready]"].assert_eq(&agent.call("diff", json!({})).await);
}

#[tokio::test]
async fn what_was_going_on_before_is_neither_waited_for_nor_reported() {
    let agent = Agent::new().await;
    agent.site.route("/forever", Route::text(200, "").after(600_000));
    let noise = "<p id=clock></p><iframe src=%other%/forever></iframe>
        <script>let ticks = 0; setInterval(() => clock.textContent = 'Tick ' + ++ticks, 200)</script>";
    agent.open(&(button("Ping") + &filler() + noise)).await;
    agent.inject("fetch('/forever'); for (const due = ticks + 5; ticks < due; ) await new Promise((go) => setTimeout(go, 20))").await;
    expect![[r#"
        done: click Ping(e0)
        no change"#]]
    .assert_eq(&agent.act("click Ping").await);
    tokio::time::sleep(Duration::from_millis(500)).await;
    assert!(agent.call("diff", json!({})).await.contains("Tick"));
}

#[tokio::test]
async fn a_request_that_outlasts_the_wait_is_named() {
    let agent = Agent::new().await;
    agent.site.route("/forever", Route::text(200, "").after(600_000));
    agent.open(&go("fetch('/forever', { method: 'POST' })")).await;
    expect![[r#"
        done: click Go(e0)
        pending: POST /forever
        no change"#]]
    .assert_eq(&agent.act("click Go").await);
}

#[tokio::test]
async fn a_failed_request_a_vanished_toast_and_an_uncaught_error_are_told() {
    let agent = Agent::new().await;
    agent.site.route("/save", Route::text(500, "").after(100));
    let script = "await fetch('/save', { method: 'POST' }); out.innerHTML = '<p role=alert>Disk full</p>';
        setTimeout(() => { out.innerHTML = ''; basket.push(1) }, 20)";
    agent.open(&go(script)).await;
    expect![[r#"
        done: click Go(e0)
        toast: Disk full (gone)
        failed: POST /save 500
        uncaught: ReferenceError: basket is not defined
        no change"#]]
    .assert_eq(&agent.act("click Go").await);
}

#[tokio::test]
async fn trouble_while_loading_gets_one_counted_line() {
    let agent = Agent::new().await;
    let page = "<p>Shop</p><script src=/missing.js></script><script>console.error('a'); nothing()</script>";
    expect![[r#"
        console: 2 errors, 1 failed request
        http://127.0.0.1/
        Shop"#]]
    .assert_eq(&agent.open(page).await);
}

#[tokio::test]
async fn the_browsers_own_validation_is_told() {
    let agent = Agent::on(&(form("<label>Email <input name=e required></label>") + &filler())).await;
    let reply = agent.act("click Send").await;
    assert!(reply.contains("\ninvalid: Email(e0): ") && reply.contains("[input: Email(e0) invalid]"), "{reply}");
}
