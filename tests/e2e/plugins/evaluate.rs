//! What a plugin's JavaScript can read, and all that it cannot do, in the top frame and in children.

use expect_test::expect;
use serde_json::json;

use super::workshop::probe;
use crate::support::{Agent, Route};

const SECRETS: &str = "<script>document.cookie = 'c=SECRET'; localStorage.l = sessionStorage.s = 'SECRET'; \
    history.replaceState('SECRET', ''); document.currentScript.remove()</script>";

/// Each is an expression for a window that a script can get hold of.
const WINDOWS: [&str; 6] = [
    "window",
    "child",
    "frames[0][0]",
    "document.querySelector('#blank').contentWindow",
    "document.querySelector('#host').shadowRoot.firstChild.contentDocument.defaultView",
    "frames.late",
];

async fn evaluate(agent: &Agent, script: &str) -> String {
    let reply = agent.extract_json(&format!("plugin:probe evaluate {script}")).await;
    match serde_json::from_str::<serde_json::Value>(&reply) {
        Ok(data) => data["value"].as_str().unwrap().to_owned(),
        Err(_) => reply.replace("extractor probe failed: ", ""),
    }
}

/// A page with frames of every kind, one of which came after the plugin's first script.
async fn framed() -> Agent {
    let agent = Agent::new().await;
    agent.drop_in("probe.wasm", probe().await);
    agent.site.page("/child", "<p>Child<iframe src=/inner></iframe>").page("/inner", "<p>Inner");
    agent.site.page("/foreign", "<iframe src=%origin%/inner></iframe>");
    let frames =
        "<iframe name=child src=/child></iframe><iframe src=%other%/foreign></iframe><iframe id=blank></iframe>
        <div id=host><template shadowrootmode=open><iframe src=/inner></iframe></template></div>";
    agent.open(&format!("<title>Top</title>{SECRETS}{frames}")).await;
    assert_eq!(evaluate(&agent, "child.document.body.innerText.trim()").await, "Child");
    agent.inject("document.body.insertAdjacentHTML('beforeend', '<iframe name=late></iframe>')").await;
    agent.call("diff", json!({})).await;
    agent
}

#[tokio::test]
async fn it_reads_the_page_whatever_the_page_forbids() {
    let agent = Agent::new().await;
    agent.drop_in("probe.wasm", probe().await);
    let page = Route::html("<ul id=list><li class=price-now> $5 <li><b class=old-price>$9</b></ul>");
    agent
        .site
        .route("/", page.header("content-security-policy", "script-src 'none'; require-trusted-types-for 'script'"));
    agent.navigate("/").await;
    let mut values = Vec::new();
    for script in [
        r#"JSON.stringify([...document.querySelectorAll('[class*="price"]')].map(el => ({text: el.textContent.trim()})))"#,
        "const old = document.querySelector('b');\nvar list = old.closest('ul')\nlist === document.getElementById('list'); // true",
        "if (document.body.matches('html > *')) return getComputedStyle(document.body).marginTop",
        "document.querySelectorAll('script[async]').length",
        "document.body",
        "nothing.here",
        "}); document.title = 1; (function () {",
    ] {
        values.push(evaluate(&agent, script).await);
    }
    expect![[r#"
        [{"text":"$5"},{"text":"$9"}]
        true
        8px
        0
        error: the script failed: its value is an object; give it to JSON.stringify
        error: the script failed: ReferenceError: nothing is not defined
        error: the script failed: SyntaxError: Single function literal required"#]]
    .assert_eq(&values.join("\n"));
}

#[tokio::test]
async fn a_refusal_names_the_call() {
    let agent = Agent::probing("<title>Top</title><a href=/a>A</a>").await;
    for (script, culprit) in [
        ("[...document.querySelectorAll('a')].map((a) => a.setAttribute('rel', a.href.trim()))", "setAttribute"),
        ("if (!document.body) fetch('/'); document.body.append('x'.repeat(2))", "append"),
        ("JSON.stringify(Object.fromEntries([[1, 2]]))", "fromEntries"),
        ("new URL(document.links[0].href).pathname", "URL"),
    ] {
        let reply = evaluate(&agent, script).await;
        assert!(reply.starts_with(&format!("error: the script has a side effect at `{culprit}`")), "{script}: {reply}");
    }
    for write in ["globalThis.kept = document.title.trim()", "document.body.title = 'x'.repeat(2)"] {
        assert_eq!(
            evaluate(&agent, write).await,
            "error: the script has a side effect; evaluate may only read the page"
        );
    }
    assert_eq!(evaluate(&agent, "document.title.trim()").await, "Top");
}

#[tokio::test]
async fn it_cannot_write_navigate_or_use_the_network() {
    let agent = framed().await;
    for window in WINDOWS {
        assert_eq!(evaluate(&agent, &format!("{window}.document.nodeType")).await, "9");
        for attempt in [
            "document.body.append('defaced')",
            "document.body.textContent = 'defaced'",
            "location.href = '/hit?name=navigated'",
            "open('/hit?name=opened')",
            "fetch('/hit?name=fetched')",
            "document.createElement('img').src = '/hit?name=image'",
            "setTimeout('document.body.append(1)')",
        ] {
            let reply = evaluate(&agent, &format!("{window}.{attempt}; 1")).await;
            assert!(reply.starts_with("error: the script has a side effect"), "{window}.{attempt}: {reply}");
        }
    }
    assert_eq!(agent.call("diff", json!({})).await, "no change");
    assert!(agent.site.hits().is_empty());
}

#[tokio::test]
async fn it_cannot_put_work_off_until_the_check_has_ended() {
    let agent = framed().await;
    let deface = "{ document.body.append('defaced') }";
    for attempt in [
        format!("(async () => ({{ then() {deface} }}))(); 1"),
        format!("({{ async f() {{ return {{ then() {deface} }} }} }}).f(); 1"),
        format!("Promise.resolve().then(() => {deface}); 1"),
        format!("Array.fromAsync([1], () => {deface}); 1"),
        format!("Object.getPrototypeOf(document.fonts).then = () => {deface}; document.fonts.ready; 1"),
        format!("child.Animation.prototype.then = () => {deface}; 1"),
        format!("({{ get splice() {deface}, toJSON() {deface} }})"),
        format!("throw {{ get message() {deface}, get stack() {deface} }}"),
        "import('/hit?name=imported'); 1".to_owned(),
    ] {
        let reply = evaluate(&agent, &attempt).await;
        assert!(reply.starts_with("error: the script "), "{attempt}: {reply}");
    }
    assert_eq!(agent.call("diff", json!({})).await, "no change");
    assert!(agent.site.hits().is_empty());
}

#[tokio::test]
async fn it_cannot_read_cookies_or_storage() {
    let agent = framed().await;
    assert_eq!(agent.inject("late.document.cookie + late.localStorage.l").await, "c=SECRETSECRET");
    for window in WINDOWS {
        for (secret, name) in [
            ("document.cookie", "cookie"),
            ("localStorage.l", "localStorage"),
            ("sessionStorage.s", "sessionStorage"),
            ("history.state", "history"),
            ("opener", "opener"),
        ] {
            let reply = evaluate(&agent, &format!("{window}.{secret}")).await;
            assert_eq!(reply, format!("error: the script failed: {name} cannot be read by plugins"), "{window}");
        }
    }
    // A frame of our origin within a foreign one is not hardened, so it must be out of reach.
    assert!(evaluate(&agent, "frames[1][0].document.cookie").await.starts_with("error: the script has a side effect"));
}

#[tokio::test]
async fn it_is_refused_while_a_password_is_in_reach() {
    let agent = Agent::probing("").await;
    let field = "<input type=password aria-label=Password oninput=\"this.setAttribute('value', this.value)\">
        <button onclick=\"this.previousElementSibling.type = 'text'\">Show</button>";
    agent.site.page("/login", field);
    let refusal = "error: evaluate is refused while a password field holds a value, or any field a secret";
    for page in
        [field, "<iframe src=/login></iframe>", &format!("<div><template shadowrootmode=open>{field}</template></div>")]
    {
        agent.open(page).await;
        assert_eq!(evaluate(&agent, "1").await, "1");
        for intent in ["fill Password with hunter2", "click Show"] {
            assert!(agent.act(intent).await.starts_with("done"));
            assert_eq!(evaluate(&agent, "1").await, refusal, "{page}");
            for what in ["describe input", "read value input", "read html input", "read tag [value^=h]"] {
                let data = agent.extract_json(&format!("probe {what}")).await;
                assert!(
                    !data.starts_with("error") && !data.contains("hunter2") && !data.contains("\"input\""),
                    "{data}"
                );
            }
        }
    }

    agent.open("<iframe src=%other%/login></iframe>").await;
    assert!(agent.act("fill Password with hunter2").await.starts_with("done"));
    assert_eq!(evaluate(&agent, "1").await, "1");
    assert!(evaluate(&agent, "frames[0].document.querySelector('input').value").await.starts_with("error"));
}

#[tokio::test]
async fn it_is_refused_while_a_field_holds_a_secret() {
    let agent = Agent::configured(|config, _| config.secrets.insert("KEY", "plum-orbit-77")).await;
    agent.drop_in("probe.wasm", probe().await);
    agent.open("<input aria-label=Key>").await;
    agent.act("fill Key with {{KEY}}").await;
    assert!(evaluate(&agent, "1").await.ends_with("or any field a secret"));
    agent.act("clear Key").await;
    assert_eq!(evaluate(&agent, "1").await, "1");
}
