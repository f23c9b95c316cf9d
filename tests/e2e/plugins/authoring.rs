//! What an author does with a one-file plugin: trying it, testing it on saved pages, and handing it out.

use std::process::Stdio;

use expect_test::expect;
use sha2::{Digest, Sha256};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;

use super::commands::transcript;
use super::workshop::Workshop;
use crate::support::{Site, button};

const DESK: &str = "export default {
    name: 'desk', version: '1.2', sites: ['{{site}}'], settings: { site: 'desk.example.com', most: 9 }, after: 'exact',
    extract: (page, { settings }) => page.select('a').slice(0, settings.most).map((a) => ({ url: a.url, $node: a })),
    resolve: (page, { target }) => page.select('#' + target).map((node) => ({ node, confidence: 0.9 })),
    actions: { close: { access: 'write', params: { label: 'a button' },
      run({ label }, { act }) { console.log('closing'); act('click {{label}}') } } },
}";

#[tokio::test]
async fn run_works_on_the_page_of_a_session() {
    let (workshop, site) = (Workshop::interpreting(), Site::start().await);
    workshop.write("desk.js", DESK);
    let url = site.page("/", &format!("<a href=/7>Seven</a> <a href=/8>Eight</a> {}", button("Close"))).url("/");
    let here = format!("site={url}");
    let commands: [&[&str]; 5] = [
        &["run", "desk.js", &url, "--session", "work", "--set", "most=0"],
        &["run", "desk.js", "--session", "work", "--set", "most=1", "--set", &here],
        &["run", "desk.js", "--session", "work", "--set", &here, "--action", "close", "--value", "label=Close"],
        &["run", "desk.js", "--session", "work", "--action", "open"],
        &["run", "desk.js", "--session", "work", "--set", "least=1"],
    ];
    let printed = transcript(&workshop, &commands).await;
    workshop.kashsearch(&["close", "--session", "work"]).await.unwrap();
    expect![[r#"
        []
        note: this page is outside its sites, so once installed it is not consulted here
        [
          {
            "url": "http://127.0.0.1/7",
            "$node": 3
          }
        ]
        desk.close returned nothing
        done: 1 step
        note: log: closing
        exit status: 2: error: there is no action "open"; there are: desk.close
        exit status: 2: error: desk.js failed to load: there is no setting "least"; it has site | most"#]]
    .assert_eq(&printed.replace(&format!(":{}", site.port), ""));
    assert_eq!(site.hits(), ["Close"]);
}

#[tokio::test]
async fn test_shows_saved_pages_at_their_addresses_and_reaches_no_server() {
    let (workshop, site) = (Workshop::interpreting(), Site::start().await);
    workshop.write("desk.js", DESK);
    let beacon = format!("<img src='{}'><script>document.links[0].remove()</script>", site.url("/hit?name=leaked"));
    let page = format!("\u{feff}<a id=first href=7>Seven</a>{beacon}<!-- {} -->", " ".repeat(2 << 20));
    for (name, case) in [
        ("queue", r#"{ "url": "https://desk.example.com/tickets/" }"#),
        ("stage", r#"{ "url": "https://desk.example.com/tickets/#top", "target": "first" }"#),
        ("elsewhere", r#"{ "url": "https://example.com/", "expected": null }"#),
    ] {
        workshop.write(&format!("tests/{name}.html"), &page);
        workshop.write(&format!("tests/{name}.json"), case);
    }
    let mut printed = transcript(&workshop, &[&["test", "desk.js", "--update"]]).await;
    for case in ["queue", "stage"] {
        let case: serde_json::Value = serde_json::from_slice(&workshop.read(&format!("tests/{case}.json"))).unwrap();
        printed += &format!("\n{}", case["expected"]);
    }
    workshop.write("desk.js", DESK.replace("url: a.url", "url: a.text"));
    workshop.write("tests/stray.html", "");
    printed += "\n";
    printed += &transcript(&workshop, &[&["test", "desk.js"], &["test", "desk.js", "nowhere"]]).await;
    expect![[r#"
        ok elsewhere
        updated queue
        updated stage
        3 cases, 0 failed
        [{"url":"https://desk.example.com/tickets/7","$node":"link: Seven"}]
        ["link: Seven 0.90"]
        exit status: 1: ok elsewhere
        FAIL queue: result[0].url is "Seven", not "https://desk.example.com/tickets/7"
        ok stage
        FAIL stray: tests/stray.json: No such file or directory (os error 2); it must hold at least {"url": "THE PAGE'S ADDRESS"}
        4 cases, 2 failed
        exit status: 2: error: nowhere has no cases; save a page there as NAME.html, with NAME.json holding its url"#]].assert_eq(&printed);
    assert_eq!(site.hits(), [""; 0]);
}

#[tokio::test]
async fn install_takes_an_https_address_with_its_digest_and_keeps_settings() {
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout - \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let pem = Command::new("openssl").args(request.split_whitespace()).output().await.unwrap().stdout;
    let script = "const { PEM, PLUGIN } = process.env; https.createServer({ key: PEM, cert: PEM }, ({ url }, reply) => \
        reply.writeHead(url.startsWith('/desk.js') ? 200 : 404).end(PLUGIN)) \
        .listen(0, '127.0.0.1', function () { console.log('https://127.0.0.1:' + this.address().port) })";
    let mut node = Command::new("node");
    node.args(["-e", script]).env("PEM", String::from_utf8_lossy(&pem).as_ref()).env("PLUGIN", DESK);
    let mut server = node.stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    let origin = BufReader::new(server.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap();
    let (url, digest) = (format!("{origin}/desk.js?raw"), format!("{:X}", Sha256::digest(DESK)));

    let untrusting = Workshop::new().with_variable("NO_PROXY", "*");
    let refusal = untrusting.plugin(&["install", &url, "--sha256", &digest]).await.unwrap_err();
    assert!(refusal.contains("it was not downloaded: invalid peer certificate"), "{refusal}");

    let workshop = Workshop::interpreting().with_variable("NO_PROXY", "*");
    workshop.write("server.pem", pem);
    workshop.write("desk.js", DESK.replace("1.2", "1.3").replace(", most: 9", ""));
    let workshop = workshop.with_variable("SSL_CERT_FILE", "server.pem");
    let commands: [&[&str]; 8] = [
        &["install", &url],
        &["install", &url, "--sha256", "0123"],
        &["install", &format!("{origin}/gone.js"), "--sha256", &digest],
        &["install", &url, "--sha256", &digest, "--set", "site=*"],
        &["install", &url, "--sha256", &digest, "--set", "site=help.example.com", "--set", "most=3"],
        &["install", "desk.js"],
        &["remove", "desk"],
        &["list"],
    ];
    let printed = transcript(&workshop, &commands).await;
    expect![[r#"
        exit status: 2: error: an address must begin with https://, and needs --sha256 with the digest that the plugin's author gives
        exit status: 2: error: it was not installed: its SHA-256 is DIGEST, which is not the one given
        exit status: 2: error: it was not downloaded: HTTP status client error (404 Not Found)
        exit status: 2: error: desk.js was not installed: its manifest is wrong: "*" is no site: its host must be a name, *.name or an IP address
        installed desk in HOME/plugins/desk.js: version 1.2, extractor and stage after exact and action close (write) on https://help.example.com; settings: site="help.example.com", most=3
        installed desk in HOME/plugins/desk.js: version 1.3, extractor and stage after exact and action close (write) on https://help.example.com; settings: site="help.example.com"
        removed HOME/plugins/desk.js"#]].assert_eq(&printed.replace(&digest.to_lowercase(), "DIGEST"));
    assert_eq!(workshop.path("home/plugins").read_dir().unwrap().count(), 0);
}
