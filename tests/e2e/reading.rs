//! `query`, `assert`, `watch`, `find` and `screenshot` on live pages.

use expect_test::expect;
use kashsearch::Command;
use serde_json::json;

use crate::support::{Agent, button, filler, repeat};

#[tokio::test]
async fn questions_and_conditions_reach_frames_shadow_roots_and_styles() {
    let agent = Agent::new().await;
    agent.site.page(
        "/frame",
        "<p>Balance: $12</p><button style='color: rgb(1, 2, 3); width: 80px; height: 30px'>Pay</button>",
    );
    let shadow = "<div id=h></div><script>h.attachShadow({mode: 'closed'}).innerHTML = '<p>Plan: Team</p>'</script>";
    agent.open(&format!("<iframe src=%other%/frame></iframe>{shadow}<p style='opacity: 0'>Saved</p>")).await;
    agent.call("watch", json!({ "condition": "Pay visible" })).await;
    let mut replies = Vec::new();
    for question in ["what is the balance?", "what is the plan?", "what colour is the Pay button?", "how big is Pay?"] {
        replies.push(agent.call("query", json!({ "question": question })).await);
    }
    for condition in ["Plan is Team and Pay is enabled", "Saved visible", "it all looks fine"] {
        replies.push(agent.call("assert", json!({ "condition": condition })).await);
    }
    expect![[r#"
        $12
        Team
        color: rgb(1, 2, 3)
        80x30 px at 18,60 on the page
        PASS
        FAIL: "Saved" is hidden
        error: "it all looks fine" is not a condition; write it like: Saved visible | Send is enabled | Alerts is checked | Email is a@b.test | title contains Inbox | url matches /orders/\d+ | at least 3 rows | no console errors | request POST /api/save is 201; with not, and, or"#]].assert_eq(&replies.join("\n"));
}

#[tokio::test]
async fn watch_gives_the_change_that_it_waited_for_or_the_actual_state() {
    let agent = Agent::on(&format!("<p id=out>Status: Queued</p>{}", filler())).await;
    let timed_out = agent.call("watch", json!({ "condition": "Status is Done", "timeout": 50 })).await;
    agent.inject("setTimeout(() => out.textContent = 'Status: Done', 300), 0").await;
    let passed = agent.call("watch", json!({ "condition": "Status is Done" })).await;
    expect![[r#"
        error: still not true after 50 ms: "Status" is "Queued"
        PASS
        modified: [Status: Done]"#]]
    .assert_eq(&[timed_out, passed].join("\n"));
}

#[tokio::test]
async fn find_outlines_one_match_unseen_by_the_page_until_the_next_action() {
    let sections = repeat(3, |n| format!("<h2 style='margin-bottom: 1500px; outline: none'>Item {n}</h2>"));
    let spy = "<script>new MutationObserver(() => hit('mutated')).observe(document, {attributes: true, subtree: true})</script>";
    let agent = Agent::on(&format!("{}{sections}{spy}", button("Go"))).await;
    let outlines =
        "[...document.querySelectorAll('h2')].map((h) => getComputedStyle(h).outline.match(/.*solid.*/) ?? '-').join()";
    agent.call("find", json!({ "keyword": "item" })).await;
    expect![[r#"
        3 of 3
        [h2: Item 3]"#]]
    .assert_eq(&agent.call("find", json!({ "keyword": "item", "skip": 2 })).await);
    assert_eq!(agent.inject(outlines).await, "-,-,rgb(255, 0, 0) solid 2px");
    assert_eq!(agent.inject("scrollY > 2000").await, "true");
    assert_eq!(agent.call("diff", json!({})).await, "no change");
    agent.act("click Go").await;
    assert_eq!(agent.inject(outlines).await, "-,-,-");
    assert_eq!(agent.site.hits(), ["Go"]);
}

#[tokio::test]
async fn find_scrolls_to_the_line_within_a_long_text() {
    let agent = Agent::on(&format!("<pre>{}</pre>", repeat(1000, |n| format!("line {n}.\n")))).await;
    assert!(agent.call("find", json!({ "keyword": "line 900." })).await.contains("line 900."));
    assert_eq!(agent.inject("Math.round(100 * (scrollY + innerHeight / 2) / document.body.offsetHeight)").await, "90");
}

/// The size of the picture of `region`, and the colour in its middle, as the browser itself decodes them.
async fn picture(agent: &Agent, region: &str) -> String {
    let result = agent.engine.run(Command::Screenshot { region: Some(region.into()) }).await;
    let reply = agent.engine.reply(&result);
    let Some(png) = reply.image else { return reply.text };
    let decode = format!(
        "const image = await createImageBitmap(new Blob([new Uint8Array({png:?})]));
        const canvas = new OffscreenCanvas(1, 1).getContext('2d');
        canvas.drawImage(image, -image.width >> 1, -image.height >> 1);
        return `${{image.width}}x${{image.height}} ${{canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)}}`"
    );
    format!("{}: {}", reply.text, agent.inject(&decode).await)
}

#[tokio::test]
async fn a_screenshot_shows_what_was_asked_for_wherever_it_is() {
    let agent = Agent::on(
        "<body style='margin: 0; background: #00f'><main style='height: 7900px; background: #f00'></main>
        <div style='height: 100px; overflow: auto'><div style='height: 900px'></div>
        <aside style='width: 200px; height: 50px; background: #0f0'></aside></div>",
    )
    .await;
    let mut pictures = Vec::new();
    for region in ["", "sidebar", "full page", "Zeppelin"] {
        pictures.push(picture(&agent, region).await);
    }
    expect![[r#"
        1280x720 px of the page: 1280x720 255,0,0
        200x50 px of the page: 200x50 0,255,0
        1280x8000 px of the page, at scale 0.250: 320x2000 255,0,0
        no region matches "Zeppelin"; there are: page | main | aside"#]]
    .assert_eq(&pictures.join("\n"));
}

#[tokio::test]
async fn a_screenshot_that_does_not_compress_is_reduced_until_it_fits() {
    let noise = "<body style='margin: 0'><canvas id=noise width=1280 height=1500></canvas><script>
        const image = new ImageData(1280, 1500);
        for (let at = 0; at < image.data.length; at++) image.data[at] = at % 4 == 3 ? 255 : Math.random() * 256;
        noise.getContext('2d').putImageData(image, 0, 0)</script>";
    let agent = Agent::on(noise).await;
    let reply = agent.engine.reply(&agent.engine.run(Command::Screenshot { region: Some("full page".into()) }).await);
    let bytes = reply.image.unwrap().len();
    assert!((1 << 20..=3 << 20).contains(&bytes) && reply.text.contains("at scale 0."), "{bytes}: {}", reply.text);
}

#[tokio::test]
async fn a_picture_of_the_full_page_says_what_a_pane_holds_back() {
    let agent = Agent::on("<div style='height: 90vh; overflow: auto'><p style='margin-top: 2000px'>End</div>").await;
    let reply = agent.call("screenshot", json!({ "region": "full page" })).await;
    assert!(reply.contains("note: a pane scrolls by itself"), "{reply}");
}
