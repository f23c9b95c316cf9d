//! How the browser reaches sites: through a proxy, and with certificates checked.

use std::process::Stdio;

use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use expect_test::expect;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::TcpListener;
use tokio::process::Command;

use crate::support::Agent;

/// A proxy for `ada` with the password `p#ss`. It answers for every site itself.
async fn proxy(request: Request) -> Response {
    if request.headers().get("proxy-authorization").is_none_or(|login| login != "Basic YWRhOnAjc3M=") {
        return (StatusCode::PROXY_AUTHENTICATION_REQUIRED, [("proxy-authenticate", "Basic realm=proxy")])
            .into_response();
    }
    ([("access-control-allow-origin", "*")], Html(format!("Proxied {}", request.uri().host().unwrap()))).into_response()
}

async fn behind_proxy(login: &str) -> Agent {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("{login}{}", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, axum::Router::new().fallback(proxy)).await });
    Agent::configured(|config, _| (config.proxy, config.proxy_bypass) = (Some(address), vec![" 127.0.0.1".into()]))
        .await
}

#[tokio::test]
async fn requests_go_through_the_proxy_with_its_login() {
    let mut agent = behind_proxy("ada:p%23ss@").await;
    assert!(agent.open("Direct").await.contains("Direct"));
    let other = agent.site.url("/").replace("127.0.0.1", "localhost");
    assert_eq!(agent.inject(&format!("(await fetch('{other}')).text()")).await, "Proxied localhost");

    agent.engine = agent.engine.isolated().await;
    assert!(agent.call("navigate", json!({ "url": other })).await.contains("Proxied localhost"));
}

#[tokio::test]
async fn a_proxy_that_refuses_the_login_is_named() {
    let agent = behind_proxy("ada:wrong@").await;
    let other = agent.site.url("/").replace("127.0.0.1", "localhost");
    let reply = agent.call("navigate", json!({ "url": other })).await;
    assert!(reply.contains("the proxy refused the name and password in --proxy"), "{reply}");
}

#[tokio::test]
async fn certificates_are_checked_unless_that_is_turned_off() {
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout -";
    let pem = Command::new("openssl").args(request.split(' ')).output().await.unwrap().stdout;
    let script = "const pem = process.env.PEM; https.createServer({ key: pem, cert: pem }, (_, reply) => reply.end('Sealed')) \
        .listen(0, '127.0.0.1', function () { console.log('https://127.0.0.1:' + this.address().port) })";
    let mut node = Command::new("node");
    node.args(["-e", script]).env("PEM", String::from_utf8(pem).unwrap()).stdout(Stdio::piped()).kill_on_drop(true);
    let mut server = node.spawn().unwrap();
    let url = BufReader::new(server.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap();

    let refused = Agent::new().await.call("navigate", json!({ "url": url })).await;
    expect!["error: could not load URL/: cert authority invalid"].assert_eq(&refused.replace(&url, "URL"));

    let lenient = Agent::configured(|config, _| {
        config.ignore_https_errors = true;
        config.viewport = Some(kashsearch::Viewport { width: 500, height: 400 });
    });
    let lenient = lenient.await;
    assert!(lenient.call("navigate", json!({ "url": url })).await.contains("Sealed"));
    assert_eq!(lenient.inject("[innerWidth, innerHeight]").await, "[500,400]");
}
