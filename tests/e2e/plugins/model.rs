//! What a plugin sees of a page. The frozen binary of each released interface must see the same as today's.

use expect_test::expect;
use serde_json::json;

use super::workshop::{fixture, probe};
use crate::support::Agent;

const PAGE: &str = r#"<title>Shop</title><style>p { margin: 0 }</style>
<script type="application/ld+json">{"name": "<Oak>"}</script>
<main><h1>Chairs</h1><p id=offer style="width: 300px; font-size: 20px"><s>$50</s> <b>$40</b><br><span hidden>old &amp; "new"</span></p>
<a href="/oak">Oak</a><label><input type=checkbox checked> Gift</label><input aria-label=Note value=Hi></main>
<footer><div><template shadowrootmode=closed><h2>Shadow</h2></template></div><iframe src="%other%/frame"></iframe></footer>"#;

const QUESTIONS: [&str; 19] = [
    "page",
    "describe #offer, a",
    "read text #offer",
    "read all-text #offer",
    "read html #offer, iframe, script[type]",
    "read visible-html #offer",
    "read json script[type]",
    "read url a",
    "read value input",
    "read @HREF main > :is(a, h1)",
    "read text footer h2",
    "read tag main > :nth-child(2n):not(:has(input))",
    "test struck s, b",
    "test bold s, b",
    "test visible b, span",
    "test checked input",
    "evaluate document.title",
    "read colour a",
    "read text a:hover",
];

async fn answers(plugin: &[u8]) -> String {
    let agent = Agent::new().await;
    agent.drop_in("probe.wasm", plugin);
    agent.site.page("/frame", "<h2>Frame</h2>");
    agent.open(PAGE).await;
    let mut answers = String::new();
    for question in QUESTIONS {
        let answer = agent.extract_json(&format!("probe {question}")).await;
        answers += &format!("{question}: {}\n", answer.replace('\n', ""));
    }
    answers + &agent.act_patiently("hover the !last button").await
}

#[tokio::test]
async fn old_and_new_plugins_see_the_whole_page() {
    let today = answers(probe().await).await;
    expect![[""]].assert_eq(&today);
    assert_eq!(answers(&fixture("frozen/v1.0.0.wasm")).await, today);
}

#[tokio::test]
async fn an_extractor_answers_to_its_keywords_and_keeps_to_the_scope() {
    let agent = Agent::probing("<main><p>In</p></main><footer><p>Out</p></footer>").await;
    let reply = agent.call("extract", json!({ "what": "test subjects with links" })).await;
    assert!(reply.starts_with("error: extractor probe failed: nothing to do for subjects"), "{reply}");
    agent.call("scope", json!({ "region": "main" })).await;
    let texts = agent.extract_json("probe read text p").await;
    assert!(texts.contains("In") && !texts.contains("Out"), "{texts}");
}
