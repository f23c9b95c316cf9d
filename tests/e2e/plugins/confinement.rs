//! Actions that try to do more than their manifests allow. The site's hits show what really happened.

use expect_test::expect;
use serde_json::json;

use super::QUEUE;
use super::workshop::{Workshop, fixture, probe};
use crate::support::{Agent, Route, button, until};

impl Agent {
    /// What an action with this `access` gets for each of `attempts`, a line each.
    async fn attempt(&self, access: &str, attempts: &[&str]) -> String {
        let calls = Vec::from_iter(attempts.iter().map(|attempt| format!("() => {attempt}"))).join(",");
        self.install_action(&format!(
            "access: '{access}', run(_, {{ act, navigate, request, query, extract, find, view, back }}) {{
               const outcome = (call) => {{ try {{ return 'ok: ' + call() }} catch (it) {{ return `${{it.kind}}: ${{it.message}}` }} }};
               return [{}].map((call) => outcome(call).split('\\n')[0]).join('\\n');
             }}",
            calls.replace("%other%", &self.other_site("")),
        ));
        let reply = self.go().await;
        Vec::from_iter(reply.lines().filter(|line| !line.starts_with("note: plugin desk"))).join("\n")
    }
}

#[tokio::test]
async fn no_navigation_click_redirect_frame_or_pop_up_leaves_its_sites() {
    let agent = Agent::interpreting(|_, _| {}).await;
    agent.site.route("/away", Route::text(302, "").header("location", "%other%/hit?name=redirected"));
    let page = "<title>Desk</title><a href=%other%/hit?name=link>Link</a> <a href=/away>Away</a>
        <a href=%other%/hit?name=tab target=_blank>Tab</a>
        <button onclick=\"window.open('%other%/hit?name=popup')\">Popup</button>
        <button onclick=\"frames[0].location = '%other%/hit?name=frame'\">Frame</button><iframe></iframe>
        <form action=%other%/hit><input type=hidden name=name value=form><button>Form</button></form>";
    agent.open(&format!("{page}{}", button("Stay"))).await;
    let attempts = [
        "navigate('%other%/hit?name=opened')",
        "navigate('data:text/html,hello')",
        "navigate('/away')",
        "act('go to %other%/hit?name=went in a new tab')",
        "find('x', { url: '%other%/hit?name=found' })",
        "act('click Link, click Stay')",
        "act('click Away')",
        "act('click Tab')",
        "act('click Popup')",
        "act('click Frame')",
        "act('click Form')",
        "request('%other%/hit?name=asked')",
        "request('/away')",
        "query('title')",
    ];
    expect![[r#"
        off_site: that address is outside the plugin's sites: http://127.0.0.1
        off_site: that address is outside the plugin's sites: http://127.0.0.1
        off_site: a redirect is outside the plugin's sites: http://127.0.0.1
        off_site: that address is outside the plugin's sites: http://127.0.0.1
        off_site: that address is outside the plugin's sites: http://127.0.0.1
        off_site: step 2 failed: a navigation is outside the plugin's sites: http://127.0.0.1
        off_site: a redirect is outside the plugin's sites: http://127.0.0.1
        off_site: a navigation is outside the plugin's sites: http://127.0.0.1
        off_site: a navigation is outside the plugin's sites: http://127.0.0.1
        ok: done: click Frame\(e4)
        off_site: a navigation is outside the plugin's sites: http://127.0.0.1
        off_site: the request is outside the plugin's sites: http://127.0.0.1
        off_site: a redirect is outside the plugin's sites: http://127.0.0.1
        ok: Desk
        done: 7 steps
        note: a frame outside the plugin's sites was not loaded"#]]
    .assert_eq(&agent.attempt("write", &attempts).await);
    assert_eq!(agent.site.hits(), [""; 0]);
    // The caller was never held to anything.
    agent.act("click Link").await;
    assert_eq!(agent.site.hits(), ["link"]);
    assert_eq!(agent.call("tabs", json!({})).await.lines().count(), 1);
}

#[tokio::test]
async fn what_is_already_open_of_other_sites_is_neither_read_nor_touched() {
    let agent = Agent::interpreting(|_, _| {}).await;
    agent.site.page("/bank", &format!("<title>Bank</title><p>Balance 77</p>{}", button("Pay")));
    agent
        .site
        .page("/", "<button>First</button><div role=button aria-label=Box><iframe src=%other%/bank></iframe></div>");
    agent.call("navigate", json!({ "url": agent.other_site("/bank") })).await;
    expect![[r#"
        off_site: the open page is outside the plugin's sites: http://127.0.0.1
        off_site: the open page is outside the plugin's sites: http://127.0.0.1
        off_site: the open page is outside the plugin's sites: http://127.0.0.1"#]]
    .assert_eq(&agent.attempt("write", &["view()", "act('click Pay')", "act('reload')"]).await);

    assert!(agent.navigate("/").await.contains("Balance 77"));
    let attempts = [
        "view().includes('77')",
        "JSON.stringify(extract('text')).includes('77')",
        "extract('requests')",
        "act('click Pay')",
        "act('click Box at 30,60')",
        "act('click First, press Tab, press Enter')",
        "act('close tab')",
        "find('Balance', { citation_id: 1 })",
        "back()",
    ];
    let reply = agent.attempt("write", &attempts).await;
    expect![[r#"
        ok: false
        ok: false
        extract: nothing extracts "requests"
        not_found: nothing matches "Pay"
        off_site: a frame that it would reach is outside the plugin's sites: http://127.0.0.1
        off_site: step 3 failed: a frame that it would reach is outside the plugin's sites: http://127.0.0.1
        denied: a plugin's action cannot close a tab that it did not open
        denied: a plugin's action cannot switch tabs
        off_site: a navigation is outside the plugin's sites: http://127.0.0.1
        done: 3 steps"#]]
    .assert_eq(&Vec::from_iter(reply.lines().map(|line| line.split("; ").next().unwrap())).join("\n"));
    assert_eq!(agent.site.hits(), [""; 0]);
    agent.act("click Pay").await;
    assert_eq!(agent.site.hits(), ["Pay"]);
}

#[tokio::test]
async fn one_that_reads_sends_no_input_and_none_has_files_or_secrets() {
    let agent = Agent::interpreting(|config, site| {
        config.secrets.insert("BANK", "hunter2-bank");
        config.secrets.insert("DESK", "hunter2-desk");
        config.secret_sites.push(format!("DESK={}", site.url("")));
    })
    .await;
    agent.site.route("/api", Route::text(200, "you are hunter2-desk").behind("token hunter2-desk"));
    agent.site.route("/huge", Route::text(200, &"x".repeat(9 << 20)));
    agent.open(&format!("{QUEUE}<label>Note <input></label><label>File <input type=file></label>")).await;
    let attempts = [
        "act('click Approve in the Ada row')",
        "act('fill Note with hello')",
        "act('press Enter')",
        "extract('tables', { next: 'click Approve in the Ada row' })",
        "request('/hit?name=posted', { method: 'post' })",
        "act('scroll down, assert Ada visible')",
    ];
    expect![[r#"
        read_only: click needs an action that declares access: 'write'
        read_only: fill needs an action that declares access: 'write'
        read_only: press needs an action that declares access: 'write'
        \incomplete: stopped after 0 repeats of next: click needs an action that declares access: 'write'
        read_only: a POST request needs an action that declares access: 'write'
        ok: done: scroll (nothing scrolls that way), assert
        done: 2 steps
        incomplete: stopped after 0 repeats of next: click needs an action that declares access: 'write'"#]]
    .assert_eq(&agent.attempt("read", &attempts).await);
    let attempts = [
        "act('upload Cargo.toml to File')",
        "extract('tables', { save: 'rows.csv' })",
        "act('fill Note with {{BANK}}')",
        "request('/hit', { headers: { authorization: '{{BANK}}' } })",
        "request('/hit', { headers: { cookie: 'a=b' } })",
        "request('/api', { headers: { authorization: 'token {{DESK}}' } }).body.includes('hunter2')",
        "request('/huge')",
    ];
    expect![[r#"
        denied: a plugin's action cannot read files
        denied: a plugin's action cannot write files; return the data instead
        secret_site: {{BANK}} is kept to sites that no plugin has chosen, so http://127.0.0.1 was not given it; only the user can allow that, with --secret-site BANK=ORIGIN for each of its sites
        secret_site: {{BANK}} is kept to sites that no plugin has chosen, so http://127.0.0.1 was not given it; only the user can allow that, with --secret-site BANK=ORIGIN for each of its sites
        denied: a plugin's action cannot set the header "cookie"
        ok: false
        limit: the answer is over 8 MiB
        done: 1 step"#]].assert_eq(&agent.attempt("write", &attempts).await);
    assert_eq!(agent.site.hits(), [""; 0]);
}

#[tokio::test]
async fn a_reload_leaves_a_running_action_alone_and_a_cancel_lifts_its_bounds() {
    let agent = Agent::interpreting(|_, _| {}).await;
    agent.open(QUEUE).await;
    let version = |last: &str| {
        let steps = "act('click Approve in the Ada row'); act('wait 2 seconds')";
        format!("access: 'write', run(_, {{ act }}) {{ {steps}; act('click Approve in the {last} row') }}")
    };
    agent.install_action(&version("Grace"));
    let reload = async {
        until(async || !agent.site.hits().is_empty()).await;
        agent.install_action(&version("Linus"));
    };
    let (reply, ()) = tokio::join!(agent.go(), reload);
    assert!(reply.contains("done: 3 steps") && reply.contains("plugin desk reloaded"), "{reply}");

    agent.navigate("/").await;
    tokio::select! {
        reply = agent.go() => panic!("{reply}"),
        () = until(async || agent.site.hits().len() == 3) => {}
    }
    let reply = agent.call("navigate", json!({ "url": agent.other_site("/") })).await;
    assert!(reply.contains("an earlier call was cancelled") && reply.contains("Approve"), "{reply}");
    agent.act("wait 2 seconds").await;
    assert_eq!(agent.site.hits(), ["Ada", "Grace", "Ada"]);
}

/// What `probe` answers through all that version 1.1 of the interface added.
async fn answers_of_compiled(probe: &[u8]) -> String {
    let (agent, workshop) = (Agent::new().await, Workshop::new());
    let manifest =
        "name = 'probe'\nwasm = 'code.wasm'\nsettings.mood = 'keen'\nactions.go.params.call = ''\nextractor = {}";
    workshop.write("probe/code.wasm", probe);
    workshop.write("probe/plugin.toml", format!("sites = ['{}']\n{manifest}", agent.site.url("")));
    agent.drop_in("probe.wasm", &workshop.build("probe").await);
    agent.site.route("/api", Route::text(201, "made"));
    agent.open("<title>Desk</title><p>A <b>bold</b> word").await;
    agent.await_compilation("probe page").await;
    let mut replies = Vec::new();
    for what in ["probe settings", "probe markdown p", "probe tools"] {
        replies.push(agent.extract_json(what).await);
    }
    for call in [
        r#"run {"script": "return 1"}"#,
        r#"inject {"js": "document.cookie"}"#,
        "query []",
        "forever back",
        "vice loop",
        "vice panic",
        "get /api",
        r#"query {"question": "title"}"#,
    ] {
        let run = json!({ "action": "probe.go", "values": [format!("call={call}")] });
        let reply = agent.call("run", run).await;
        replies.push(reply.split("; its log").next().unwrap().into());
    }
    replies.join("\n")
}

#[tokio::test]
async fn a_compiled_guest_has_only_its_tools_and_ends() {
    let today = answers_of_compiled(probe().await).await;
    expect![[r#"
        {"mood":"keen"}
        "A **bold** word"
        "denied"
        error: probe.go failed: denied: a plugin's action cannot call "run"; it has navigate, act, query, assert, watch, extract, find, view, back
        error: probe.go failed: denied: a plugin's action cannot call "inject"; it has navigate, act, query, assert, watch, extract, find, view, back
        error: probe.go failed: arguments: the arguments of query must be a JSON object
        error: probe.go failed: it made over 1000 calls
        error: probe.go failed: it ran for over 2s
        error: probe.go failed: it crashed (a panic or an abort)
        {"go":[201,"made"]}
        done: 1 step
        {"go":"Desk"}
        done: 1 step"#]].assert_eq(&today);
    assert_eq!(answers_of_compiled(&fixture("frozen/v1.1.0.wasm")).await, today);
}
