//! `--allow-origin` and `--deny-inject`.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, UdpSocket};
use tokio::task::JoinSet;

use super::server::Server;
use super::{assert_has, eventually};
use crate::support::{Agent, Route};

/// A server that notes the path of each request, and `connection` for each connection.
struct Witness {
    origin: String,
    heard: Arc<Mutex<BTreeSet<String>>>,
    _server: JoinSet<()>,
}

impl Witness {
    async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (origin, heard) =
            (format!("http://{}", listener.local_addr().unwrap()), Arc::<Mutex<BTreeSet<_>>>::default());
        let (mut server, notes) = (JoinSet::new(), Arc::clone(&heard));
        server.spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                notes.lock().unwrap().insert("connection".to_owned());
                let (notes, mut stream, mut line) = (Arc::clone(&notes), BufReader::new(stream), String::new());
                tokio::spawn(async move {
                    let _ = stream.read_line(&mut line).await;
                    notes.lock().unwrap().extend(line.split(' ').nth(1).map(|path| path[1..].to_owned()));
                    let _ =
                        stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 0\r\nconnection: close\r\n\r\n").await;
                });
            }
        });
        Self { origin, heard, _server: server }
    }

    fn heard(&self) -> BTreeSet<String> {
        self.heard.lock().unwrap().clone()
    }
}

const WAYS: [&str; 13] = [
    "fetch",
    "image",
    "beacon",
    "socket",
    "frame",
    "data",
    "blob",
    "worker",
    "worker-socket",
    "shared",
    "service",
    "redirect",
    "popup",
];

const REACH: &str = r#"<body><script>
function reach(origin, name) {
  const call = (way) => `fetch('${origin}/${way}', { mode: 'no-cors' })`;
  const socket = (way) => `new WebSocket('${origin.replace('http', 'ws')}/${way}')`;
  const blob = (text, type) => URL.createObjectURL(new Blob([text], { type }));
  const frame = (src) => document.body.append(Object.assign(document.createElement('iframe'), { src }));
  const page = (way) => `<img src="${origin}/${way}">`;
  eval(call('fetch'));
  eval(socket('socket'));
  new Image().src = origin + '/image';
  navigator.sendBeacon(origin + '/beacon');
  document.head.append(Object.assign(document.createElement('link'), { rel: 'preconnect', href: origin }));
  [origin + '/frame', 'data:text/html,' + page('data'), blob(page('blob'), 'text/html'), '/to-' + name].forEach(frame);
  new Worker(blob(call('worker') + ';' + socket('worker-socket'), 'text/javascript'));
  new SharedWorker(blob(call('shared'), 'text/javascript'));
  navigator.serviceWorker.register(`/${name}.js`, { scope: `/${name}/` });
  open(origin + '/popup');
}</script>"#;

#[tokio::test]
async fn no_way_out_of_a_page_passes_the_origin_list() {
    let (allowed, other) = (Witness::start().await, Witness::start().await);
    let agent =
        Agent::configured(|config, site| config.allow_origins = vec![site.url(""), allowed.origin.clone()]).await;
    for (name, Witness { origin, .. }) in [("allowed", &allowed), ("other", &other)] {
        let script = Route::text(200, &format!("fetch('{origin}/service', {{ mode: 'no-cors' }})"));
        agent.site.route(&format!("/{name}.js"), script.header("content-type", "text/javascript"));
        agent
            .site
            .route(&format!("/to-{name}"), Route::text(302, "").header("location", &format!("{origin}/redirect")));
    }
    agent.open(REACH).await;
    // What reaches the allowed server shows that each way works, and that the other has had its time.
    agent.inject(&format!("reach('{}', 'other')", other.origin)).await;
    // A page may open one pop-up for each gesture.
    agent.call("switch_tab", json!({ "tabId": 1 })).await;
    agent.inject(&format!("reach('{}', 'allowed')", allowed.origin)).await;
    let deadline = std::time::Instant::now() + super::PATIENCE;
    while let Some(way) = WAYS.iter().find(|way| !allowed.heard().contains(**way)) {
        assert!(std::time::Instant::now() < deadline, "{way} never reached the allowed origin");
        tokio::time::sleep(std::time::Duration::from_millis(20)).await;
    }

    assert_has(&agent.call("navigate", json!({ "url": other.origin })).await, "blocked by --allow-origin");
    assert_has(&agent.navigate("/to-other").await, "blocked by --allow-origin");
    let page = format!("data:text/html,<a href='{}/link'>Leave</a>", other.origin);
    agent.call("navigate", json!({ "url": page })).await;
    assert_has(&agent.act("click Leave").await, "blocked by --allow-origin");
    let sibling = agent.engine.isolated().await;
    let redirect = sibling.run(kashsearch::Command::Navigate { url: agent.site.url("/to-other") }).await;
    assert_has(&sibling.reply(&redirect).text, "blocked by --allow-origin");
    assert_eq!(other.heard(), BTreeSet::new());
}

#[tokio::test]
async fn webrtc_passes_neither_the_origin_list_nor_a_proxy() {
    for guard in [None, Some("origin"), Some("proxy")] {
        let peer = UdpSocket::bind("127.0.0.1:0").await.unwrap();
        let agent = Agent::configured(|config, site| match guard {
            Some("origin") => config.allow_origins.push(site.url("")),
            // The site answers for any host, as a proxy does.
            Some(_) => config.proxy = Some(site.url("")),
            None => {}
        });
        let agent = agent.await;
        agent.open("").await;
        let call = format!(
            "window.call = new RTCPeerConnection({{ iceServers: [{{ urls: 'stun:{}' }}] }}); call.createDataChannel('');
            await call.setLocalDescription(); await new Promise((done) => setTimeout(done, 1000))",
            peer.local_addr().unwrap()
        );
        agent.inject(&call).await;
        let has_heard = || peer.try_recv(&mut [0; 64]).is_ok();
        if guard.is_some() { assert!(!has_heard()) } else { eventually("a page can reach the peer", has_heard).await }
    }
}

#[tokio::test]
async fn a_browser_that_overrides_its_proxy_flags_opens_no_page() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), Witness::start().await);
    let real = std::env::var_os("KASHSEARCH_CHROME").map_or_else(|| kashsearch_browser::locate().unwrap(), Into::into);
    // Like a policy, these outrank our flags: one goes direct, and one through a proxy of its own.
    let overrides = ["--no-proxy-server".into(), format!("--proxy-server={} --proxy-bypass-list=", elsewhere.origin)];
    for (number, (flags, guard)) in
        overrides.iter().flat_map(|flags| [(flags, "--allow-origin"), (flags, "--proxy")]).enumerate()
    {
        let wrapper = folder.path().join(format!("browser{number}"));
        std::fs::write(&wrapper, format!("#!/bin/sh\nexec '{}' \"$@\" {flags}\n", real.display())).unwrap();
        std::fs::set_permissions(&wrapper, std::os::unix::fs::PermissionsExt::from_mode(0o700)).unwrap();
        let mut server = Server::configured(|command, site| {
            command.env("KASHSEARCH_CHROME", &wrapper).args([guard, &site.url("")]);
        })
        .await;
        for _ in 0..2 {
            assert_has(
                &server.open("<script>hit('opened')</script>").await,
                &format!("error: {guard} cannot be enforced"),
            );
        }
        assert!(server.site.hits().is_empty());
    }
}

#[tokio::test]
async fn an_unknown_tool_is_a_protocol_error_and_a_wrong_argument_is_not() {
    let mut server = Server::start().await;
    assert_has(
        &server.call("click", json!({})).await,
        r#"error: {"code":-32602,"message":"there is no tool \"click\"; use navigate"#,
    );
    assert_has(&server.call("tabs", json!({ "all": true })).await, "error: unknown argument");
}

#[tokio::test]
async fn inject_can_be_withdrawn() {
    let mut server = Server::configured(|command, _| _ = command.arg("--deny-inject")).await;
    let tools = server.request("tools/list", json!({})).await["tools"].take();
    let is_offered = |name| tools.as_array().unwrap().iter().any(|tool| tool["name"] == name);
    assert!(is_offered("act") && !is_offered("inject"));
    assert_has(&server.call("inject", json!({ "js": "1" })).await, "error: inject is withdrawn by --deny-inject");
    assert_has(&server.act("go to javascript:alert(1)").await, "javascript: pages are not opened");

    server.call("intercept", json!({ "pattern": "/app.js", "body": "hit('script')" })).await;
    server.call("intercept", json!({ "pattern": "/frame", "body": "<script>parent.hit('page')</script>" })).await;
    assert_has(
        &server.open("<script src=/app.js></script><iframe src=/frame onload=hit('loaded')></iframe>").await,
        "withheld",
    );
    eventually("the frame has loaded", || !server.site.hits().is_empty()).await;
    assert_eq!(server.site.hits(), ["loaded"]);
}
