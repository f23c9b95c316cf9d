//! `export`, whose test runs under the real `@playwright/test`.

use std::fs;
use std::path::Path;

use serde_json::json;
use tokio::process::Command;

use crate::support::{Agent, Route, button};

const PAGE: &str = include_str!("../pages/everything.html");
const OTP: &str = "otpauth://totp/app?secret=JBSWY3DPEHPK3PXP";
/// Each line is an intent, or a tool and its arguments.
const FLOW: &str = r#"intercept {"pattern": "/api/*", "action": "mock", "status": 201, "body": "Rate {{row}}"}
go to ORIGIN/, click Cookies if present
fill City with {{city}}, press Ctrl+K, fill Password with hunter2, fill Code with {{OTP}}, press Tab
fill Day with 9 March 2027, select Large from Size, select Huge, check Terms, select Post, upload HOME/notes.txt to Attach
replace "whether" with "weather" in Notes, highlight "Mind" in Notes, type Watch, press Tab
highlight "rain" in Diary, type sun, replace " today" with "", press Tab, drag Fix login to Done at 30,5
select Red from Colour, click Delete in the {{who}} row, click Edit under Shipping, click Print
double-click Tile, right-click Tile, hover Tip, click Ask, accept dialog with Plan B, click Quote if present
wait for Rate visible, drag Fix login to Done, drag Knob by 40,0, click Pay, wait 0.1 seconds
assert {"condition": "City is {{city}} and Size is Huge and Terms is checked and Total is over 1,000", "values": ["city=O'Hare"]}
assert {"condition": "title is Everything and 2 rows and not Sold out visible and the Ask button is enabled"}
watch {"condition": "request POST /api/rate is 2xx and no console errors and no failed requests and url is /"}
scope {"region": "Billing"}
scope {"region": "page"}
scroll down, scroll to Reviews, click Help, click Agree
switch_tab {"tabId": 1}
close tab 2, click Next, go back, go forward, reload, go to ORIGIN/in, accept dialog with ada and s3same
extract {"what": "text"}
go to ORIGIN/ in a new tab, resize to 800x600, emulate dark, click Screen, emulate phone, click Screen, close tab
intercept {"pattern": "/api/*", "action": "stop"}
intercept {"pattern": "/ads", "action": "block"}"#;

async fn record_everything(agent: &Agent) {
    agent.record("start all").await;
    for line in FLOW.replace("ORIGIN", &agent.site.url("")).replace("HOME", agent.home.path().to_str().unwrap()).lines()
    {
        let reply = match line.split_once(" {\"") {
            Some((tool, rest)) => agent.call(tool, serde_json::from_str(&format!("{{\"{rest}")).unwrap()).await,
            None => agent.call("act", json!({ "intent": line, "values": ["city=O'Hare", "who=Ada"] })).await,
        };
        assert!(!reply.starts_with("error") && !reply.starts_with("FAIL"), "{line}: {reply}");
    }
    agent.record("stop").await;
}

#[tokio::test]
async fn a_flow_of_every_kind_of_step_does_the_same_under_playwright() {
    let agent = Agent::configured(|config, _| {
        config.allow_dirs.extend(config.home.clone());
        config.secrets.insert("OTP", OTP);
    })
    .await;
    let (home, modules) = (agent.home.path(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../node_modules"));
    agent.site.page("/", PAGE).page("/help", &button("Agree")).page("/next", "Next");
    agent.site.route("/in", Route::html("<script>hit('in')</script>In").behind("Basic YWRhOnMzc2FtZQ=="));
    fs::write(home.join("notes.txt"), "notes").unwrap();
    record_everything(&agent).await;
    let recorded = agent.site.hits();

    let mut export = Command::new(env!("CARGO_BIN_EXE_kashsearch"));
    let exported = export.args(["export", "all"]).env("KASHSEARCH_HOME", home).output().await.unwrap();
    let test = String::from_utf8([exported.stdout, exported.stderr].concat()).unwrap();
    assert!(exported.status.success() && !["hunter2", "s3same", "JBSWY"].iter().any(|it| test.contains(it)), "{test}");
    fs::write(home.join("all.spec.ts"), &test).unwrap();
    let chrome =
        std::env::var_os("KASHSEARCH_CHROME").map_or_else(|| kashsearch_browser::locate().unwrap(), Into::into);
    let config = json!({ "timeout": 120_000, "use": { "actionTimeout": 20_000, "launchOptions": { "executablePath": chrome } } });
    fs::write(home.join("playwright.config.js"), format!("module.exports = {config}")).unwrap();
    std::os::unix::fs::symlink(&modules, home.join("node_modules")).unwrap();

    let secrets = [("PASSWORD", "hunter2"), ("PASSWORD2", "s3same"), ("OTP", OTP)];
    let secrets = secrets.map(|(name, value)| (format!("KASHSEARCH_SECRET_{name}"), value));
    let run = Command::new(modules.join(".bin/playwright")).arg("test").envs(secrets).current_dir(home).output().await;
    let run = run.expect("`npm ci` installs Playwright");
    assert!(run.status.success(), "{}\n{test}", String::from_utf8_lossy(&[run.stdout, run.stderr].concat()));
    assert_eq!(agent.site.hits()[recorded.len()..], recorded, "{test}");
    assert!(recorded.len() > 20, "{recorded:?}");
}
