//! `extract` on live pages: files, lists that go on, the console and requests.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Agent, Route, repeat};

const MENU: &str = "<nav><a href=/a>Home</a> <a href=/b>Offers</a> <a href=/c>Help</a></nav>";

fn card(number: usize) -> String {
    format!("<li class=card><h3><a href=/hat/{number}>Hat {number}</a></h3><p>${number}.50</p></li>")
}

/// An agent that may write into its home folder.
async fn writer() -> Agent {
    Agent::configured(|config, _| config.allow_dirs.extend(config.home.clone())).await
}

/// The titles in the JSON that `arguments` save, and the reply.
async fn saved_titles(agent: &Agent, mut arguments: Value) -> (Vec<String>, String) {
    let file = agent.home.path().join("out/list.json");
    arguments["save"] = json!(file);
    let reply = agent.call("extract", arguments).await;
    let records: Vec<Value> = serde_json::from_slice(&std::fs::read(file).expect(&reply)).unwrap();
    (records.iter().map(|record| record["title"].as_str().unwrap().to_owned()).collect(), reply)
}

fn hats(count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("Hat {number}")).collect()
}

#[tokio::test]
async fn one_call_collects_every_page_and_skip_pages_the_result() {
    let agent = writer().await;
    for page in 0..4 {
        // Each page repeats the last card of the one before, and the last page holds just one more.
        let cards: String = ((page * 20).max(1)..=(page * 20 + 20).min(61)).map(card).collect();
        let next = if page < 3 { format!("<a href=/{}>Next</a>", page + 1) } else { String::new() };
        agent.site.page(&format!("/{page}"), &format!("{MENU}<ul>{cards}</ul>{next}"));
    }
    agent.navigate("/0").await;
    let (titles, reply) = saved_titles(&agent, json!({ "what": "items", "next": "click Next" })).await;
    assert_eq!(titles, hats(61));
    expect![[r#"
        extractor: items, 61 records; saved to HOME/out/list.json
        note: stopped after 3 repeats of next: its target is not on this page; left out 3 repeats of a record with the same address"#]]
    .assert_eq(&reply);
    expect![[r#"
        extractor: items, 60-61 of 61 records
        title | price | url
        Hat 60 | $60.50 | /hat/60
        Hat 61 | $61.50 | /hat/61"#]]
    .assert_eq(&agent.call("extract", json!({ "what": "items", "next": "click Next", "skip": 59 })).await);
}

#[tokio::test]
async fn a_virtual_list_is_collected_to_its_end() {
    let agent = writer().await;
    agent
        .open(
            "<div id=pane style='height: 700px; overflow: auto'><div id=rows style='height: 4000px; position: relative'></div></div>
            <script>(pane.onscroll = () => {
                const first = Math.floor(pane.scrollTop / 50) + 1;
                rows.innerHTML = Array.from({length: 16}, (_, i) => first + i).filter((n) => n <= 80).map((n) =>
                    `<div class=row style='position: absolute; top: ${n * 50 - 50}px'><b>Hat ${n}</b> <i>in stock</i></div>`).join('');
            })()</script>",
        )
        .await;
    for next in ["scroll down", "press PageDown"] {
        agent.inject("pane.scrollTop = 0; pane.onscroll(); pane.tabIndex = 0; pane.focus()").await;
        let (titles, reply) = saved_titles(&agent, json!({ "what": "items", "next": next })).await;
        assert_eq!(titles, hats(80));
        assert!(reply.ends_with("no new records came"), "{reply}");
    }
}

#[tokio::test]
async fn an_endless_list_stops_at_the_limit() {
    let agent = writer().await;
    agent.site.route("/more", Route::text(200, "").after(50));
    let script = "let n = 10; new IntersectionObserver(async ([end]) => { if (!end.isIntersecting) return; await fetch('/more');
        for (const last = n + 10; n < last;) list.append(Object.assign(list.firstChild.cloneNode(), {innerHTML: `<h3><a href=/hat/${++n}>Hat ${n}</a></h3><p>$1</p>`}))
        }).observe(end)";
    agent
        .open(&format!(
            "<style>li {{ height: 150px }}</style><ul id=list>{}</ul><p id=end>Loading</p><script>{script}</script>",
            repeat(10, card)
        ))
        .await;
    let (titles, reply) = saved_titles(&agent, json!({ "what": "cards", "next": "scroll down", "limit": 25 })).await;
    assert_eq!(titles, hats(25));
    assert!(reply.ends_with("the limit of 25 is reached"), "{reply}");
}

#[tokio::test]
async fn a_file_is_pure_data_and_stays_in_an_allowed_folder() {
    let agent = writer().await;
    agent.open("<table><tr><th>Name<th>Note<tr><td>Zoë, Jr.<td>=1+1</table>").await;
    let (file, elsewhere) = (agent.home.path().join("t.csv"), tempfile::tempdir().unwrap());
    expect!["extractor: tables, 1 record; saved to HOME/t.csv; 1 cell got a ' so that no spreadsheet runs a formula"]
        .assert_eq(&agent.call("extract", json!({ "what": "table", "save": file })).await);
    assert_eq!(std::fs::read_to_string(file).unwrap(), "\u{feff}Name,Note\n\"Zoë, Jr.\",'=1+1\n");
    let refused = agent.call("extract", json!({ "what": "table", "save": elsewhere.path().join("t.csv") })).await;
    assert!(refused.starts_with("error: ") && refused.contains("--allow-dir"), "{refused}");
    assert_eq!(elsewhere.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn a_region_or_the_scope_narrows_it() {
    let agent =
        Agent::on("<h2>Retries</h2><p>Wait <a href=/w>longer</a>.</p><h2>Limits</h2><p>Ten a <a href=/d>day</a>.</p>")
            .await;
    let text = agent.call("extract", json!({ "what": "text of Retries" })).await;
    agent.call("scope", json!({ "region": "Limits" })).await;
    let links = agent.call("extract", json!({ "what": "links" })).await;
    expect![[r#"
        extractor: text, 2 paragraphs
        ## Retries

        Wait [longer](/w).
        extractor: links, 1 record
        text | url
        day(e1) | /d
        scope: Limits"#]]
    .assert_eq(&[text, links].join("\n"));
}

#[tokio::test]
async fn the_console_and_the_requests_are_data_without_passwords() {
    let agent = Agent::new().await;
    agent.site.route("/login", Route::text(401, r#"{"error":"wrong"}"#));
    let send = "console.log('%c%s tries', 'color: red', 2, {a: 'b'}, [1]); \
        fetch('/login', {method: 'POST', body: new URLSearchParams({user: 'ada', password: 'hunter2'})}).then(() => nope())";
    agent.open(&format!("<button onclick=\"{send}\">Send</button>")).await;
    agent.act("click Send").await;
    let console = agent.call("extract", json!({ "what": "console" })).await;
    let requests = agent.call("extract", json!({ "what": "network requests" })).await;
    expect![[r#"
        extractor: console, 2 records
        level | text
        log | 2 tries {"a": "b"} [1]
        uncaught | ReferenceError: nope is not defined | source: /:1
        extractor: requests, 2 records
        method | url | status
        POST | /login | 401 | sent: user=ada&password=*** | body: {"error":"wrong"}
        GET | / | 200"#]]
    .assert_eq(&[console, requests].join("\n"));
}

/// A table of `names`, five to a page, whose Next button runs `turn` and then has to call `draw`.
pub fn pager(names: &[String], turn: &str) -> String {
    format!(
        "<table><thead><tr><th>title<th>Amount<tbody id=rows></table><button id=next onclick=\"page++; {turn}\">Next</button>
        <script>const names = {}; let page = 0; function draw() {{
            next.disabled = page * 5 + 5 >= names.length;
            rows.innerHTML = names.slice(page * 5, page * 5 + 5).map((name) => `<tr><td>${{name}}<td>$2`).join('');
        }} draw()</script>",
        json!(names)
    )
}

#[tokio::test]
async fn equal_rows_are_all_kept_and_a_loading_row_is_none() {
    let (agent, names) = (writer().await, (0..14).map(|n| format!("Shop {}", n % 3)).collect::<Vec<_>>());
    agent.open(&pager(&names, "rows.innerHTML = '<tr><td colspan=2>Loading…'; setTimeout(draw, 1500)")).await;
    let (titles, reply) = saved_titles(&agent, json!({ "what": "tables", "next": "click Next" })).await;
    assert_eq!(titles, names, "{reply}");
}

#[tokio::test]
async fn rows_that_a_long_scroll_jumps_over_are_fetched_though_they_are_equal_and_tick() {
    let agent = writer().await;
    let page = "<div id=pane style='height: 700px; overflow: auto; position: relative'>
        <div style='position: absolute; top: 2999px; width: 1px; height: 1px'></div></div>
        <script>const slots = Array.from({length: 15}, () => pane.appendChild(document.createElement('div')));
        let ticks = 0; function draw() {
            const first = Math.min(Math.floor(pane.scrollTop / 50), 45);
            for (let n = first; n < first + 15; n++) Object.assign(slots[n % 15], {className: 'row',
                style: `position: absolute; height: 50px; top: ${n * 50}px`, innerHTML: `<b>Hat ${n % 2}</b> <i>${ticks} views</i>`});
        } draw(); pane.onscroll = draw; setInterval(() => draw(ticks++), 300)</script>";
    for next in ["scroll down 2 screens", "scroll to bottom"] {
        agent.open(page).await;
        let (titles, reply) = saved_titles(&agent, json!({ "what": "items", "next": next })).await;
        assert_eq!(titles, (0..60).map(|n| format!("Hat {}", n % 2)).collect::<Vec<_>>(), "{reply}");
        assert!(reply.contains("\nnote: stopped") && reply.ends_with("no new records came"), "{reply}");
    }
}

#[tokio::test]
async fn a_page_that_the_server_refuses_makes_the_list_incomplete() {
    let agent = writer().await;
    agent.site.page("/", &format!("<ul>{}</ul><a href=/2>Next</a>", repeat(3, card)));
    agent.site.route("/2", Route::text(503, "Try later"));
    agent.navigate("/").await;
    expect![[r#"
        extractor: items, 3 records; saved to HOME/out/list.json
        incomplete: stopped after 1 repeat of next: no new records came
        HTTP 503"#]]
    .assert_eq(&saved_titles(&agent, json!({ "what": "items", "next": "click Next" })).await.1);
}
