//! `replay` of a folder, and the flags that make a replay a test.

use std::fs;

use expect_test::expect;
use regex::Regex;
use serde_json::{Value, json};

use super::Shell;
use crate::support::{Route, Site, button, until};

fn click(target: &str) -> Value {
    json!({ "do": "click", "target": target })
}

fn untimed(text: &str) -> String {
    Regex::new(r"[\d.]+ m?s\b").unwrap().replace_all(text, "TIME").into()
}

#[tokio::test]
async fn a_setup_logs_in_once_and_no_flow_sees_another() {
    let shell = Shell::new().await;
    let login = "document.cookie = 'user=ada'; localStorage.token = 't'; hit('login')";
    let visit = "hit(`${document.cookie} ${localStorage.token} ${what.value}`); document.cookie = 'seen=1'";
    shell.site.page("/login", &format!("<button onclick=\"{login}\">Sign in</button>"));
    shell.site.page("/", &format!("<label>What <input id=what></label><button onclick=\"{visit}\">Go</button>"));
    shell.write_flow("flows/login.json", "/login", json!([click("Sign in")]));
    shell.write_flow("flows/a.json", "/", json!([{ "do": "fill", "target": "What", "text": "{{what}}" }, click("Go")]));
    shell.write_flow("flows/more/b.json", "/", json!([click("Go")]));
    shell.write_flow("flows/more/c.json", "/", json!([click("Go")]));
    fs::write(shell.file("flows/package.json"), r#"{"version": "1.0.0"}"#).unwrap();

    let line = "replay flows --setup ./flows/login.json --jobs 2 --value what=x";
    let output = shell.command(line).output().await.unwrap();
    expect![[r#"
        passed  ./flows/login.json (TIME)
        passed  flows/a.json (TIME)
        passed  flows/more/b.json (TIME)
        passed  flows/more/c.json (TIME)
        note: flows/package.json is no recording, and was passed over
        4 flows in TIME: 4 passed
    "#]]
    .assert_eq(&untimed(&String::from_utf8_lossy(&output.stdout)));
    assert!(output.status.success() && output.stderr.starts_with(b"[1/4] passed ./flows/login.json\n[2/4] passed"));
    let mut hits = shell.site.hits();
    hits.sort();
    assert_eq!(hits, ["login", "user=ada t ", "user=ada t ", "user=ada t x"]);
    expect!["error: no flow has a parameter who"].assert_eq(&shell.run("replay flows --value who=x").await.1);

    shell.write_flow("flows/login.json", "/login", json!([{ "do": "watch", "condition": "Hi visible", "timeout": 1 }]));
    let (code, text) = shell.run(line).await;
    assert!(code == 1 && text.contains(": 1 failed, 3 not run") && shell.site.hits().len() == 4, "{text}");
}

#[tokio::test]
async fn failures_flakes_and_page_errors_are_named_in_one_junit_file() {
    let shell = Shell::new().await;
    let ready = json!([{ "do": "watch", "condition": "Ready visible", "timeout": 1 }]);
    let save = "fetch('/api/save', { method: 'POST' }).then(() => { throw new Error('Lost') })";
    shell.site.page("/", &format!("<button onclick=\"{save}\">Save</button>")).route("/api/save", Route::text(500, ""));
    shell.site.page("/late", "<script>hit('late')</script>");
    shell.write_flow("flows/a-flaky.json", "/late", json!([{ "do": "wait", "seconds": 1 }, ready[0]]));
    shell.write_flow("flows/b-fails.json", "/", ready);
    shell.write_flow("flows/c-noisy.json", "/", json!([click("Save")]));
    fs::write(shell.file("flows/d-broken.json"), "{\"version\": 1,").unwrap();
    let mend = async {
        until(async || !shell.site.hits().is_empty()).await;
        shell.site.page("/late", "Ready");
    };
    let ((code, text), ()) = tokio::join!(shell.run("replay flows --retries 1 --junit out/junit.xml"), mend);
    expect![[r#"
        1
        flaky   flows/a-flaky.json (TIME)
                try 1: step 3 failed: watch "Ready visible": still not true after TIME: no "Ready" on the page
        failed  flows/b-fails.json (TIME)
                try 1: step 2 failed: watch "Ready visible": still not true after TIME: no "Ready" on the page
                step 2 failed: watch "Ready visible": still not true after TIME: no "Ready" on the page
        passed  flows/c-noisy.json (TIME)
                page errors: step 2 POST /api/save 500 | step 2 uncaught: Error: Lost
        broken  flows/d-broken.json
                $PWD/flows/d-broken.json: line 1: EOF while parsing a value
        4 flows in TIME: 1 failed, 1 broken, 1 flaky, 1 passed
        screenshot: $PWD/out/junit.png
        [1/4] flaky flows/a-flaky.json
        [2/4] failed flows/b-fails.json
        [3/4] passed flows/c-noisy.json
        [4/4] broken flows/d-broken.json"#]]
    .assert_eq(&format!("{code}\n{}", untimed(&text)));

    let junit = shell.read("out/junit.xml");
    let marks = Regex::new(r"<(testsuite name|failure|error|flakyFailure|rerunFailure)[^ >]*|<system-[^<]*").unwrap();
    expect![[r#"
        <testsuite name="flows/a-flaky.json"
        <flakyFailure
        <testsuite name="flows/b-fails.json"
        <failure
        <rerunFailure
        <system-out>[[ATTACHMENT|out/junit.png]]
        <testsuite name="flows/c-noisy.json"
        <system-err>POST /api/save 500
        uncaught: Error: Lost
        <testsuite name="flows/d-broken.json"
        <error"#]]
    .assert_eq(&Vec::from_iter(marks.find_iter(&junit).map(|it| it.as_str())).join("\n"));
}

#[tokio::test]
async fn strict_forbids_healing_and_update_records_it() {
    let shell = Shell::new().await;
    let size = "<label>Size <select onchange=hit(value)><option>--<option value=big>Large</select></label>";
    shell
        .site
        .page("/", &format!("<button id=buy onclick=\"hit('buy')\">Go to payment</button>{}{size}", button("Log in")));
    let buy = json!({ "do": "click", "note": "mine", "target": { "role": "button", "name": "Checkout", "id": "buy" } });
    let select = json!({ "do": "select", "target": "Size", "options": ["big"] });
    for step in [&click("Sign in"), &select] {
        shell.write_flow("flow.json", "/", json!([step]));
        let (code, text) = shell.run("replay flow.json --strict").await;
        assert!(code == 1 && text.contains("--strict forbids healing"), "{text}");
    }
    assert!(shell.site.hits().is_empty());

    shell.write_flow("flow.json", "/", json!([buy, click("Sign in"), select]));
    let mut replies = Vec::new();
    for flag in ["--strict", "--update", "--strict"] {
        replies.push(shell.run(&format!("replay flow.json {flag}")).await.1.split("\nhttp").next().unwrap().to_owned());
    }
    expect![[r#"
        step 2 failed: button "Checkout" has changed, and --strict forbids healing; it is now btn: Go to payment, which --update would record
        replayed 1 of 4 steps
        replayed 4 steps
        healed: step 2 click button "Checkout" (now btn: Go to payment) | step 3 click "Sign in" (now btn: Log in; semantic 0.90) | step 4 select "Size" with "big" (now "Large"; semantic 0.75)
        note: updated 3 steps in $PWD/flow.json
        replayed 4 steps"#]].assert_eq(&replies.join("\n"));
    assert!(shell.site.hits().len() == 6 && shell.read("flow.json").contains("\"note\": \"mine\""));
    shell.ok("close").await;
}

#[tokio::test]
async fn a_base_url_keeps_a_flow_off_the_recorded_host() {
    let (shell, staging) = (Shell::new().await, Site::start().await);
    shell.site.page("/cart", &button("Buy"));
    staging.page("/cart", &button("Buy"));
    shell.write_flow("flow.json", "/cart", json!([click("Buy")]));
    shell.ok(&format!("replay flow.json --once --base-url {}", staging.url("/"))).await;
    assert_eq!((shell.site.hits().len(), staging.hits().len()), (0, 1));
}

#[cfg(unix)]
#[tokio::test]
async fn a_recording_outlives_a_process_that_is_killed() {
    use rustix::process::{Pid, Signal, kill_process};
    let shell = Shell::new().await;
    shell.site.page("/", &format!("<label>Password <input type=password onchange=hit(value)></label>{}", button("Go")));
    shell.ok("record start flow").await;
    shell.ok("act 'go to localhost:3000, fill Password with hunter2, click Go'").await;
    assert_eq!(shell.ok("record list --once").await, "no recordings");
    let session = fs::read_to_string(shell.home.path().join("sessions/default.pid")).unwrap();
    kill_process(Pid::from_raw(session.parse().unwrap()).unwrap(), Signal::KILL).unwrap();

    let lock = fs::File::open(shell.home.path().join("sessions/default.lock")).unwrap();
    until(async || lock.try_lock().is_ok()).await;
    drop(lock);
    expect![[r#"
        nothing is being recorded now
        note: flow was being recorded when its process ended; its steps until then are in $KASHSEARCH_HOME/recordings/flow.json"#]].assert_eq(&shell.ok("record stop --once").await);
    shell.ok("replay flow --once").await;
    assert_eq!(shell.site.hits(), ["hunter2", "Go", "hunter2", "Go"]);
}
