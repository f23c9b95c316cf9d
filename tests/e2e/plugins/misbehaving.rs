//! Whatever a plugin does wrong, the reply says what, and the server and the page go on as they were.

use expect_test::expect;
use serde_json::json;

use crate::support::{Agent, button, repeat};

async fn agent() -> Agent {
    Agent::probing(&format!("<title>Before</title><input aria-label=Note value=kept>{}", button("Save"))).await
}

async fn assert_unharmed(agent: &Agent) {
    assert_eq!(agent.call("diff", json!({})).await, "no change");
    assert!(agent.extract_json("probe page").await.contains("Before"));
    assert!(agent.site.hits().is_empty());
    agent.act("click Save").await;
    assert_eq!(agent.site.hits(), ["Save"]);
}

#[tokio::test]
async fn an_extractor_that_breaks_a_limit_or_crashes() {
    let agent = agent().await;
    let mut replies = Vec::new();
    for vice in ["hoard", "recurse", "panic", "huge-output", "flood", "decline", r#"return [{"$node":999}]"#] {
        replies.push(agent.extract_json(&format!("probe {vice}")).await.replace(&"x".repeat(159), "x"));
    }
    expect![[""]].assert_eq(&replies.join("\n"));
    assert_unharmed(&agent).await;
}

#[tokio::test]
async fn an_endless_loop_in_the_guest_or_in_evaluate() {
    let agent = agent().await;
    let extract = async |what| agent.call("extract", json!({ "what": what })).await;
    expect![[""]].assert_eq(&extract("probe loop").await);
    let reply = extract("probe evaluate for (;;);").await;
    assert!(reply.starts_with("error: extractor probe failed: ") && reply.contains("ran for over"), "{reply}");
    assert_unharmed(&agent).await;
}

#[tokio::test]
async fn the_host_cannot_be_made_to_work_or_allocate_without_end() {
    let agent = Agent::probing(&(repeat(60, |_| "<div>".into()) + &"word ".repeat(20_000))).await;
    expect![[""]].assert_eq(&agent.extract_json("probe huge-answer").await);
    let nested = format!("probe read tag {}p{}", ":is(".repeat(20), " *)".repeat(20));
    expect![[""]].assert_eq(&agent.call("extract", json!({ "what": nested })).await);

    agent.open(&"<i></i>".repeat(2100)).await;
    let longest = format!("probe read tag {}i:last-child", "*+".repeat(2040));
    expect![[""]].assert_eq(&agent.extract_json(&longest).await);
}

#[tokio::test]
async fn a_stage_that_fails_is_reported_and_skipped() {
    let agent = Agent::probing(&["loop", "panic", "nan"].map(|vice| button(&format!("!{vice}"))).concat()).await;
    let replies = [agent.act("click !loop").await, agent.act_patiently("hover !panic").await, agent.act_patiently("hover !nan").await];
    // The loop may be stopped before it has logged.
    assert!(replies[0].contains("\nstage probe was skipped: it ran for over 250ms"), "{}", replies[0]);
    expect![[""]].assert_eq(&replies[1..].join("\n"));
    assert_eq!(agent.site.hits(), ["!loop"]);
}

#[tokio::test]
async fn a_file_that_cannot_load_is_named_in_replies() {
    let agent = agent().await;
    let future = String::from_iter(super::workshop::probe().await.iter().map(|byte| char::from(*byte)));
    agent.drop_in("future.wasm", &Vec::from_iter(future.replace("@1.0.0", "@7.0.0").chars().map(|c| c as u8)));
    agent.drop_in("notes.wasm", b"shopping list");
    agent.drop_in("probe.wasm", b"\0asm\x01\0\0\0");
    expect![[""]].assert_eq(&agent.call("diff", json!({})).await);
    let unknown = agent.extract_json("notes").await;
    assert!(unknown.contains("probe (does what it is told") && unknown.contains("notes.wasm\" failed to load"), "{unknown}");
    assert_unharmed(&agent).await;
}
