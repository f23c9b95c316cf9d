//! `--report`.

use serde_json::json;

use super::Shell;
use crate::support::{Agent, Route, button};

/// Opens a report in a browser, and gives the value of `script` on it.
async fn inspect(html: &str, script: &str) -> String {
    let agent = Agent::new().await;
    agent.site.route("/", Route::text(200, html).header("content-type", "text/html"));
    agent.navigate("/").await;
    agent.inject(script).await
}

/// A script for the colour in the middle of each outline, as `r,g,b` with each rounded to 0 or 1.
const OUTLINED_COLOURS: &str = "[...document.querySelectorAll('.screen i')].map((outline) => { \
    const image = outline.parentNode.querySelector('img'), { left, top, width, height } = outline.style; \
    const canvas = new OffscreenCanvas(100, 100).getContext('2d'); canvas.drawImage(image, 0, 0, 100, 100); \
    const middle = (start, size) => parseFloat(start) + parseFloat(size) / 2; \
    return [...canvas.getImageData(middle(left, width), middle(top, height), 1, 1).data.slice(0, 3)] \
    .map((part) => Math.round(part / 255)).join() }).join(' ')";

#[tokio::test]
async fn a_replay_outlines_each_target_and_shows_no_secret() {
    let shell = Shell::new().await;
    let page = "<label>Key <input style='width:300px;height:100px;background:lime'></label><div style=height:3000px></div>\
        <button aria-label=Save style='width:300px;height:100px;background:red' \
        onclick=\"fetch('/save?k=' + document.querySelector('input').value); console.error('<x-evil> plum-77')\"></button>";
    shell.site.page("/", page);
    let (fill, click) =
        (json!({ "do": "fill", "target": "Key", "text": "{{KEY}}" }), |it| json!({ "do": "click", "target": it }));
    shell.write_flow("flow.json", "/", json!([fill, click("Key"), click("Save")]));
    let mut replay = shell.command("replay flow.json --once --report out/report.html");
    let (code, text) = shell.finish(replay.env("KASHSEARCH_SECRET_KEY", "plum-77")).await;
    assert!(
        code == 0 && text.contains("failed: GET /save") && text.ends_with("report: $PWD/out/report.html"),
        "{text}"
    );

    let html = shell.read("out/report.html");
    assert!(html.contains("/save?k={{secret KEY}}") && html.contains("&lt;x-evil&gt; {{secret KEY}}"));
    assert!(!html.contains("plum-77") && html.contains("done: click Save"));
    assert_eq!(inspect(&html, OUTLINED_COLOURS).await, "0,1,0 0,0,0 1,0,0");
}

#[tokio::test]
async fn a_session_reports_each_call_as_it_ends_and_no_password() {
    let shell = Shell::new().await;
    shell.site.page("/", &format!("<label>Password <input type=password></label>{}", button("Go")));
    shell.ok("navigate localhost:3000 --report session.html").await;
    shell.ok("act 'fill Password with admin, click Go'").await;
    shell.run("act 'fill PIN with tr0ub4dor'").await;
    shell.write_flow("flow.json", "/", json!([{ "do": "click", "target": "Go" }]));
    shell.ok("replay flow.json --report flow.html").await;

    let html = shell.read("session.html");
    assert!(
        !html.contains("with admin")
            && !html.contains("tr0ub4dor")
            && shell.read("flow.html").contains("1 flow passed")
    );
    let headings =
        "[...document.querySelectorAll('h1, h3 > :first-child, figcaption')].map((it) => it.textContent).join('\\n')";
    expect_test::expect![[r#"
        5 calls, 1 failed
        navigate localhost:3000
        act: fill Password, click Go
        fill Password
        click Go
        afterwards
        act
        replay flow.json: navigate "http://localhost:3000/"
        replay flow.json: click "Go"
        click Go
        afterwards"#]]
    .assert_eq(&shell.steady(&inspect(&html, headings).await));
    shell.ok("close").await;
    assert!(shell.run("replay flow.json --report flow.json").await.1.contains("end its name with .html"));
}
