//! Working in a browser that someone else started.

pub mod chrome;

use expect_test::expect;
use serde_json::json;

use self::chrome::{Chrome, Relay};
use crate::support::{Agent, Route, button, until};

async fn attached_to(endpoint: String) -> Agent {
    Agent::configured(|config, _| config.cdp = Some(endpoint)).await
}

/// The number of the tab with this title.
async fn number_of(agent: &Agent, title: &str) -> u32 {
    let tabs = agent.call("tabs", json!({})).await;
    let line = tabs.lines().find(|line| line.contains(title)).expect(&tabs);
    line.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok()).unwrap()
}

#[tokio::test]
async fn a_page_that_was_open_before_is_seen_whole_and_keeps_its_size() {
    let chrome = Chrome::start().await;
    let agent = attached_to(chrome.address()).await;
    let late = |name: &str| {
        format!(
            "<div id=plain>{name} plain</div><div id=host></div><script>
            plain.addEventListener('click', () => hit('{name} plain'));
            host.attachShadow({{ mode: 'closed' }}).innerHTML = `{}`</script>",
            button(&format!("{name} closed"))
        )
    };
    let frames = "<iframe src=/near></iframe><iframe src=%other%/far></iframe><a href=/file>Report</a>";
    let loaded = "<script>onload = () => { document.title = 'Mine'; window.before = innerWidth }</script>";
    agent
        .site
        .page("/", &format!("{}{frames}{loaded}", late("Top")))
        .page("/near", &late("Near"))
        .page("/far", &late("Far"));
    agent.site.route("/file", Route::text(200, "a,b").header("content-disposition", "attachment; filename=q3.csv"));
    chrome.open(&agent.site.url("/"), "Mine").await;

    assert!(agent.call("reorient", json!({})).await.starts_with("Mine"));
    let labels = ["Top plain", "Top closed", "Near plain", "Near closed", "Far plain", "Far closed"];
    until(async || {
        let view = agent.call("reorient", json!({})).await;
        labels.iter().all(|label| view.contains(&format!("{label}(e")))
    })
    .await;
    agent.act("click Top closed, click Near plain, click Far closed").await;
    assert_eq!(agent.site.hits(), ["Top closed", "Near plain", "Far closed"]);
    assert_eq!(agent.inject("innerWidth == before && innerWidth < 1000").await, "true");

    let saved = chrome.folder.path().join("saved/q3.csv");
    let reply = agent.act("click Report").await;
    assert!(reply.contains(saved.to_str().unwrap()), "{reply}");
}

#[tokio::test]
async fn the_browser_and_its_tabs_are_left_as_they_were() {
    let mut chrome = Chrome::start().await;
    let agent = attached_to(chrome.socket.to_string()).await;
    let stuck =
        "<title>Stuck</title><script>onload = () => setTimeout(() => hit('answered ' + confirm('Stay?')))</script>";
    agent.site.page("/stuck", stuck).page("/mail", "<title>Mail</title>").page("/pop", "<title>Pop</title>");
    agent.site.page("/news", &format!("<title>News</title>{}", button("Save")));
    chrome.open(&agent.site.url("/mail"), "Mail").await;
    chrome.open(&agent.site.url("/stuck"), "Stuck").await;

    let own = "<title>Own</title><button onclick=\"hit('own')\">Save</button><a href=/pop target=_blank>More</a>";
    expect![[r#"
        tab 4 opened and is current
        Own: http://127.0.0.1/
        [btn: Save(e0)] [link: More(e1)]"#]]
    .assert_eq(&agent.open(own).await);
    chrome.open(&agent.site.url("/news"), "News").await;
    agent.act("click Save").await;
    assert_eq!(agent.site.hits(), ["own"], "the person's new tab became current, or their dialog was answered");
    expect![[r#"
        done: click More(e1), close tab
        tab 6 closed; tab 4 is current
        no change"#]]
    .assert_eq(&agent.act("click More, close tab").await);

    let mail = number_of(&agent, "Mail").await;
    assert!(agent.act(&format!("close tab {mail}")).await.contains("left open"));
    agent.engine.close().await;
    assert!(chrome.is_running());
    assert_eq!(chrome.titles().await, ["Mail", "News", "Own", "Stuck", "about:blank"]);
}

#[tokio::test]
async fn a_dropped_connection_is_made_again_in_the_same_tab() {
    let chrome = Chrome::start().await;
    let relay = Relay::to(&chrome).await;
    let agent = attached_to(format!("http://ada:s3cret@127.0.0.1:{}", relay.port)).await;
    agent.open(&format!("<title>Own</title>{}", button("Save"))).await;
    agent.site.page("/mail", "<title>Mail</title><button onclick=\"hit('theirs')\">Save</button>");
    chrome.open(&agent.site.url("/mail"), "Mail").await;
    let number = number_of(&agent, "Own").await;

    relay.cut().await;
    until(async || agent.call("diff", json!({})).await.contains("made again")).await;
    assert!(agent.act("click e0").await.starts_with("error"));
    agent.act("click Save").await;
    assert_eq!(agent.site.hits(), ["Save"]);
    assert_eq!(number_of(&agent, "Own").await, number);
    let heads = relay.heads.lock().unwrap();
    assert!(heads.len() == 4 && heads.iter().all(|head| head.contains("Basic YWRhOnMzY3JldA==")), "{heads:?}");
}

#[tokio::test]
async fn isolated_engines_see_none_of_its_tabs_and_leave_none_behind() {
    let chrome = Chrome::start().await;
    let mut agent = attached_to(chrome.address()).await;
    agent.site.page("/mail", "<title>Mail</title><script>document.cookie = 'theirs=1'</script>");
    chrome.open(&agent.site.url("/mail"), "Mail").await;
    agent.engine = agent.engine.isolated().await;
    agent.open("<title>Own</title>").await;
    assert_eq!(agent.inject("document.cookie.length").await, "0");
    expect!["tab 1 (current): Own: http://127.0.0.1/"].assert_eq(&agent.call("tabs", json!({})).await);

    drop(agent);
    until(async || chrome.titles().await == ["Mail", "about:blank"]).await;
}

#[tokio::test]
async fn a_failure_to_attach_shows_no_credentials() {
    let mut agent = Agent::new().await;
    let mut config = kashsearch::Config::default();
    config.home = Some(agent.home.path().into());
    config.cdp = Some(format!("ws://ada:s3cret@127.0.0.1:{}/s3cret?token=s3cret", agent.site.port));
    agent.engine = kashsearch::Engine::new(config);
    expect!["error: could not attach to ws://127.0.0.1: HTTP error: 404 Not Found"]
        .assert_eq(&agent.call("tabs", json!({})).await);
}

#[tokio::test]
async fn a_storage_state_leaves_the_persons_own_login_alone() {
    let (chrome, file) = (Chrome::start().await, tempfile::NamedTempFile::new().unwrap());
    let agent = Agent::configured(|config, site| {
        let cookie = json!({ "name": "id", "value": "agent", "domain": "127.0.0.1", "path": "/" });
        let origin = json!({ "origin": site.url(""), "localStorage": [{ "name": "id", "value": "agent" }] });
        std::fs::write(&file, json!({ "cookies": [cookie], "origins": [origin] }).to_string()).unwrap();
        (config.cdp, config.storage_state) = (Some(chrome.address()), Some(file.path().into()));
    });
    let agent = agent.await;
    agent.site.page(
        "/login",
        "<script>document.cookie = 'id=person'; localStorage.id = 'person'; document.title = 'In'</script>",
    );
    chrome.open(&agent.site.url("/login"), "In").await;
    agent.open("<script>hit(document.cookie + ' ' + localStorage.id); document.title = location.search</script>").await;
    chrome.open(&agent.site.url("/?theirs"), "?theirs").await;
    assert_eq!(agent.site.hits(), ["id=agent agent", "id=person person"]);
}

#[tokio::test]
async fn a_persons_local_file_leads_the_agent_to_no_other() {
    let (chrome, folder) = (Chrome::start().await, tempfile::tempdir().unwrap());
    let url = |name| format!("file://{}/{name}", folder.path().display());
    let links = "<title>Index</title><a href=private.html>Here</a> <a href=private.html target=_blank>New</a>
        <button onclick=\"document.body.append(Object.assign(document.createElement('iframe'), { src: 'private.html' }))\">Frame</button>";
    std::fs::write(folder.path().join("index.html"), links).unwrap();
    std::fs::write(folder.path().join("private.html"), "<title>Theirs</title>private words").unwrap();
    let agent = attached_to(chrome.address()).await;
    chrome.open(&url("index.html"), "Index").await;
    let tab = json!({ "tabId": number_of(&agent, "Index").await });
    let mut seen = String::new();
    for target in ["Frame", "New", "Here"] {
        seen += &agent.call("switch_tab", tab.clone()).await;
        seen += &agent.act(&format!("click {target}")).await;
    }
    assert!(seen.contains("blocked") && !seen.contains("private words"), "{seen}");
    // The person's own tabs are not held to the agent's grants.
    chrome.open(&url("private.html"), "Theirs").await;
}
