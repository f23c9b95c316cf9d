//! What a plugin sees of a page. The frozen binary of each released interface must see the same as today's.

use expect_test::expect;
use serde_json::json;

use super::workshop::{fixture, probe};
use crate::support::Agent;

const PAGE: &str = r#"<title>Shop</title><style>p { margin: 0 }</style>
<script type="application/ld+json">{"name": "<Oak>"}</script>
<main><h1>Chairs</h1><p id=offer style="width: 300px; font-size: 20px"><s>$50</s> <b>$40</b><br><span hidden>old &amp; "new"</span></p>
<a href="/oak">Oak</a><label><input type=checkbox checked> Gift</label><input aria-label=Note value=Hi><button>Buy</button></main>
<footer><div id=host></div><iframe src="%other%/frame"></iframe></footer>
<script>host.attachShadow({ mode: "closed" }).innerHTML = "<h2>Shadow</h2>"</script>"#;

const QUESTIONS: [&str; 19] = [
    "page",
    "describe #offer, h1",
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
    answers + &agent.act("hover the !buttons button").await
}

#[tokio::test]
async fn old_and_new_plugins_see_the_whole_page() {
    let today = answers(probe().await).await;
    expect![[r#"
        page: {"url":"http://127.0.0.1/","title":"Shop","width":1280.0}
        describe #offer, h1: [{"role":"heading","name":"Chairs","attributes":[],"parent":"main","heading":"Chairs","width":1264.0,"font":32.0},{"role":"generic","name":"","attributes":["id=offer"],"parent":"main","heading":"Chairs","width":300.0,"font":null}]
        read text #offer: ["~~$50~~ $40"]
        read all-text #offer: ["~~$50~~ $40 old & \"new\""]
        read html #offer, iframe, script[type]: ["<script type=\"application/ld+json\">{\"name\": \"\\u003cOak>\"}</script>","<p id=\"offer\"><s>$50</s> <b>$40</b><br><span hidden=\"\">old &amp; &quot;new&quot;</span></p>","<iframe src=\"http://localhost/frame\"></iframe>"]
        read visible-html #offer: ["<p id=\"offer\"><s>$50</s> <b>$40</b><br></p>"]
        read json script[type]: ["{\"name\": \"<Oak>\"}"]
        read url a: ["http://127.0.0.1/oak"]
        read value input: [null,"Hi"]
        read @HREF main > :is(a, h1): [null,"/oak"]
        read text footer h2: ["Shadow","Frame"]
        read tag main > :nth-child(2n):not(:has(input)): ["p","button"]
        test struck s, b: [true,false]
        test bold s, b: [false,true]
        test visible b, span: [true,false]
        test checked input: [true,false]
        evaluate document.title: {"value":"Shop"}
        read colour a: error: extractor probe failed: there is no field "colour"; wit/model.wit lists them
        read text a:hover: error: extractor probe failed: "a:hover" is no selector; of pseudo-classes there are only the structural ones, :is, :where, :not and :has
        done: hover Buy(e3) (probe 0.75)
        no change"#]].assert_eq(&today);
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
