//! Secrets and passwords reach the page, and nothing else.

use std::fs;
use std::path::Path;

use expect_test::expect;
use serde_json::json;

use super::assert_has;
use super::server::Server;
use crate::support::{Agent, Route, filler};

/// Every encoding changes its middle, and none its ends.
const TOKEN: &str = "plumb [o]\"r&b/é  77orbit";
const PASSWORD: &str = "tr0ub4dor &3horse";

const ECHO: &str = r#"<label>Token <input id=t></label><label>Password <input id=p type=password></label>
<button onclick="echo()">Send</button><div id=out></div><script>
function echo() {
  const both = { a: t.value, b: p.value }, query = new URLSearchParams(both), text = `${t.value} and ${p.value}`;
  hit(text);
  document.title = 'word '.repeat(12) + text;
  history.pushState(0, '', '?' + query);
  const add = (tag, fields) => out.append(Object.assign(document.createElement(tag), fields));
  add('p', { textContent: JSON.stringify(both) });
  add('a', { textContent: 'x'.repeat(55) + text, href: '/next?back=' + encodeURIComponent(location.href) });
  add('input', { placeholder: text, value: text });
  console.log(text, both);
  fetch('/api?' + query, { method: 'POST', body: JSON.stringify(both) });
  alert(text);
  throw new Error(text);
}</script>"#;

fn all_files(folder: &Path) -> String {
    let read = |path: &Path| match path.is_dir() {
        true => all_files(path),
        false => String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned(),
    };
    fs::read_dir(folder).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
}

#[tokio::test]
async fn nothing_that_is_said_or_written_holds_a_secret() {
    let mut server = Server::configured(|command, _| {
        command.env("KASHSEARCH_SECRET_TOKEN", TOKEN).env("KASHSEARCH_LOG", "trace");
    })
    .await;
    server.site.route("/api", Route::text(500, &json!([TOKEN, PASSWORD]).to_string()));
    let mut seen = server.open(ECHO).await;
    let calls = [
        ("record", json!({ "command": "start flow" })),
        ("intercept", json!({ "pattern": "/api" })),
        (
            "act",
            json!({ "intent": format!("fill Token with {{{{TOKEN}}}}, fill Password with \"{PASSWORD}\", click Send") }),
        ),
        ("reorient", json!({})),
        ("tabs", json!({})),
        ("intercept", json!({ "pattern": "/api" })),
        ("find", json!({ "keyword": "and" })),
        ("query", json!({ "question": "what is the URL?" })),
        ("assert", json!({ "condition": "title is other" })),
        ("inject", json!({ "js": "[t.value, p.value, out.innerHTML, location.href]" })),
        ("inject", json!({ "js": "throw t.value" })),
        ("act", json!({ "intent": "go to nowhere:{{TOKEN}}" })),
        ("navigate", json!({ "url": "#end" })),
        ("extract", json!({ "what": "text", "save": "out/text.md" })),
        ("extract", json!({ "what": "links", "save": "out/links.csv" })),
        ("extract", json!({ "what": "forms", "save": "out/forms.json" })),
        ("extract", json!({ "what": "console", "save": "out/console.json" })),
        ("extract", json!({ "what": "requests", "save": "out/requests.json" })),
        ("record", json!({ "command": "stop" })),
        ("record", json!({ "command": "show flow" })),
    ];
    for (tool, arguments) in calls {
        seen += &format!("\n{tool}> {}", server.call(tool, arguments).await);
    }
    assert_eq!(server.site.hits(), [format!("{TOKEN} and {PASSWORD}")]);
    assert_has(&seen, "alert: \"{{secret TOKEN}} and ***\"");
    let saved = all_files(&server.path("out"));
    assert_has(&saved, "/api?a={{secret TOKEN}}&b=***");
    let environments = server.browser_processes().into_iter().map(|(pid, _)| fs::read(format!("/proc/{pid}/environ")));
    let written = ["log", "home/recordings/flow.json"].map(|name| fs::read_to_string(server.path(name)).unwrap());
    let environments = environments.flatten().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    for text in [seen, saved].into_iter().chain(written).chain(environments) {
        for part in ["plumb", "77orbit", "tr0ub", "3horse"] {
            assert_eq!(text.lines().find(|line| line.contains(part)), None);
        }
    }
}

#[tokio::test]
async fn a_secret_that_a_field_cuts_short_or_reformats_stays_hidden() {
    let agent = Agent::configured(|config, _| config.secrets.insert("CARD", "4111222233334444")).await;
    let page = "<label>Short <input maxlength=8 oninput=\"out.textContent = 'Got ' + value\"></label><p id=out></p>\
        <label>Spaced <input oninput=\"value = value.replace(/(\\d{4})(?=\\d)/g, '$1 ')\"></label>";
    agent.open(&(page.to_owned() + &filler())).await;
    expect![[r#"
        done: fill Short(e0) (the page made it "{{secret CARD, cut short}}"), fill Spaced(e1) (the page made it "{{secret CARD, reformatted}}")
        added: [Got {{secret CARD, cut short}}]
        modified: [input: Short(e0)="{{secret CARD, cut short}}", input: Spaced(e1)="{{secret CARD, reformatted}}"]"#]].assert_eq(&agent.act("fill Short with {{CARD}}, fill Spaced with {{CARD}}").await);
}

#[tokio::test]
async fn a_secret_can_name_a_target_an_option_and_a_condition() {
    let agent = Agent::configured(|config, _| config.secrets.insert("USER", "grace77")).await;
    let page = "<button onclick=\"hit('Users')\">User</button><button onclick=\"hit('own')\">grace77</button>\
        <select aria-label=Owner onchange=hit(selectedIndex)><option>ada12<option>grace77</select>";
    agent.open(page).await;
    let reply = agent.act("click {{USER}}, select {{USER}} from Owner, wait for {{USER}} visible").await;
    assert!(reply.starts_with("done") && !reply.contains("grace"), "{reply}");
    assert_eq!(agent.site.hits(), ["own", "1"]);
}

#[tokio::test]
async fn typed_errors_are_redacted_too() {
    let agent = Agent::configured(|config, _| config.secrets.insert("KEY", "plum-orbit")).await;
    agent.open("<button onclick=\"confirm('plum-orbit')\">Ask</button>").await;
    for (tool, key, text) in [("inject", "js", "throw 'plum-orbit'"), ("act", "intent", "click Ask, click Ask")] {
        let result = agent.engine.run(serde_json::from_value(json!({ "tool": tool, key: text })).unwrap()).await;
        let spelled = format!("{:?}", result.unwrap_err());
        assert!(spelled.contains("{{secret KEY}}") && !spelled.contains("plum"), "{spelled}");
    }
}

#[tokio::test]
async fn a_variable_that_the_client_did_not_replace_is_never_typed() {
    let mut server =
        Server::configured(|command, _| _ = command.env("KASHSEARCH_SECRET_PASS", "${APP_PASSWORD}")).await;
    server.open("<label>Password <input type=password oninput=hit(value)></label>").await;
    let reply = server.act("fill Password with {{PASS}}").await;
    assert_has(&reply, "KASHSEARCH_SECRET_PASS arrived as the text ${APP_PASSWORD}");
    assert!(server.site.hits().is_empty());
}

#[tokio::test]
async fn a_password_that_the_agent_did_not_type_is_never_shown() {
    let agent = Agent::new().await;
    agent.site.route("/token", Route::text(500, r#"{"access_token":"leak-6","expires_in":3600}"#));
    let page = "<div><input id=p aria-label=Password type=password value=Leak-991x></div>
        <div><input id=q aria-label=Phrase type=password value=leakword></div>
        <input aria-label=PIN style=-webkit-text-security:disc value=leak-3>
        <textarea aria-label=Key style=-webkit-text-security:disc>leak-4</textarea>
        <p>Code: <span style=-webkit-text-security:disc>leak-5</span></p>
        <button onclick=\"fetch('/token?api_key=leak-7', { method: 'POST', body: JSON.stringify({ a: p.value }) })\">Send</button>
        <button onclick=\"p.replaceWith(p.value); q.outerHTML = `<input aria-label=Phrase value=${q.value}>`\">Show</button>";
    let mut seen = agent.open(page).await;
    seen += &agent.act("click Send, click Show").await;
    for (tool, arguments) in [
        ("reorient", json!({})),
        ("extract", json!({ "what": "requests" })),
        ("extract", json!({ "what": "forms" })),
        ("find", json!({ "keyword": "Code" })),
    ] {
        seen += &agent.call(tool, arguments).await;
    }
    assert_has(&seen, "failed: POST /token?api_key=*** 500");
    assert_has(&seen, "3600");
    assert!(!seen.to_lowercase().contains("leak"), "{seen}");
}

#[tokio::test]
async fn a_picture_is_the_same_whatever_the_secret() {
    let page = "<style>* { font: 16px monospace; caret-color: transparent } #badge::after { content: attr(title) }</style>
        <p id=badge>User</p><p>Welcome<input aria-label=Key id=key>
        <input id=revealed type=password><select><option id=option></select><p id=line style=width:20px;white-space:nowrap>
        <p><b id=head></b><i id=tail></i><p id=host><svg><text id=drawn y=20></svg><iframe src=%other%/frame></iframe>
        <script>async function echo(text) {
          badge.title = key.value = option.text = line.textContent = drawn.textContent = text;
          [head.textContent, tail.textContent] = [text.slice(0, 3), text.slice(3)];
          revealed.value = [...text].reverse().join('');
          revealed.type = 'text';
          const shadow = document.body.appendChild(document.createElement('div')).attachShadow({ mode: 'closed' });
          shadow.textContent = text;
          frames[0].postMessage(text, '*');
        }</script>";
    let mut pictures = Vec::new();
    for secret in ["plum-orbit-77", "pear-comet-31"] {
        let agent = Agent::configured(|config, _| config.secrets.insert("KEY", secret)).await;
        agent.site.page("/frame", "<p id=p style='font: 16px monospace'>Ready<script>onmessage = ({ data }) => p.textContent = 'Got ' + data</script>");
        agent.open(page).await;
        agent.act("wait for Ready visible").await;
        agent.inject(&format!("echo('{secret}')")).await;
        agent.act("wait for Got visible").await;
        let reply = agent.engine.reply(&agent.engine.run(kashsearch::Command::Screenshot { region: None }).await);
        assert_has(&reply.text, "blacked out");
        pictures.push(reply.image.unwrap());
        let traces = "CSS.highlights.size + document.adoptedStyleSheets.length + document.getAnimations().length";
        assert_eq!(agent.inject(traces).await, "0");
    }
    assert!(pictures[0] == pictures[1]);
}

#[tokio::test]
async fn a_skipped_step_keeps_its_text_out_of_the_shared_recording() {
    let agent = Agent::on("<button>Next</button>").await;
    agent.call("record", json!({ "command": "start flow" })).await;
    agent.act("fill PIN with 4711hunter if present, click Next").await;
    agent.call("record", json!({ "command": "stop" })).await;
    assert!(!fs::read_to_string(agent.home.path().join("recordings/flow.json")).unwrap().contains("4711hunter"));
    agent.site.page("/", "<label>PIN <input type=password oninput=hit(value)></label><button>Next</button>");
    agent.call("replay", json!({ "id": "flow" })).await;
    assert_eq!(agent.site.hits(), ["4711hunter"]);
}

#[tokio::test]
async fn agents_in_one_browser_share_no_clipboard() {
    let page =
        "<input aria-label=Note id=note><button onclick=\"navigator.clipboard.writeText('link')\">Copy link</button>
        <script>addEventListener('paste', ({ clipboardData }) => hit(clipboardData.getData('text/plain')))</script>";
    let mut agent = Agent::new().await;
    let [first, second] = [agent.engine.isolated().await, agent.engine.isolated().await];
    agent.engine = first.clone();
    agent.open(page).await;
    agent.act("fill Note with mine, press Ctrl+A, press Ctrl+X").await;

    agent.engine = second;
    agent.open(page).await;
    agent.act("click Note, press Ctrl+V, press Shift+Insert, click Copy link, click Note, press Ctrl+V").await;
    assert_eq!(agent.inject("note.value").await, "link");

    agent.engine = first;
    agent.act("press Ctrl+V").await;
    assert_eq!(agent.inject("note.value").await, "mine");
    assert_eq!(agent.site.hits(), ["", "", "link", "mine"]);
}

#[tokio::test]
async fn a_secret_in_a_row_of_boxes_stays_hidden() {
    let agent = Agent::configured(|config, _| config.secrets.insert("PIN", "7395")).await;
    let cell = "<input maxlength=1 size=1 oninput=\"hit(value); setAttribute('value', value); nextSibling?.focus()\">";
    agent.open(&format!("<fieldset><legend>Code</legend>{}</fieldset>", cell.repeat(4))).await;
    let seen = agent.act("fill Code with {{PIN}}").await + &agent.call("extract", json!({ "what": "forms" })).await;
    assert_eq!(agent.site.hits(), ["7", "3", "9", "5"]);
    assert!(seen.contains("{{secret PIN}}") && !seen.contains("\"9\"") && !seen.contains("\"7\""), "{seen}");
}
