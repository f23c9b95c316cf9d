//! Whatever a plugin does wrong, the reply says what, and the server and the page go on as they were.

use expect_test::expect;
use serde_json::json;

use crate::support::{Agent, button};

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
    expect![[r#"
        error: extractor probe failed: it needs over 128 MiB of memory; its log ends: about to hoard
        error: extractor probe failed: it overflowed its stack; its log ends: about to recurse
        error: extractor probe failed: it crashed (a panic or an abort); its log ends: about to panic | panicked at src/lib.rs:93:20: | the probe gave up
        error: extractor probe failed: its output is over 8 MiB
        error: extractor probe failed: it logged over 1 MiB; its log ends: x… | x… | x… | x… | x…
        error: extractor probe failed: nothing to do for decline modified: \[Total: 0\]; its log ends: about to decline
        error: extractor probe failed: it named node 999, which the page does not have"#]].assert_eq(&replies.join("\n"));
    assert_unharmed(&agent).await;
}

#[tokio::test]
async fn an_endless_loop_in_the_guest_or_in_evaluate() {
    let agent = agent().await;
    let extract = async |what| agent.call("extract", json!({ "what": what })).await;
    assert_eq!(
        extract("probe loop").await,
        "error: extractor probe failed: it ran for over 2s; its log ends: about to loop"
    );
    let reply = extract("probe evaluate for (;;);").await;
    assert!(reply.starts_with("error: extractor probe failed: ") && reply.contains("ran for over"), "{reply}");
    assert_unharmed(&agent).await;
}

#[tokio::test]
async fn the_host_cannot_be_made_to_work_or_allocate_without_end() {
    let json = format!("<script type=application/json>{}</script>", "1".repeat(100_000));
    let agent = Agent::probing(&(json + &"<div>".repeat(60))).await;
    expect!["error: extractor probe failed: the answer is over the limit of 32 MiB"]
        .assert_eq(&agent.extract_json("probe huge-answer").await);
    let nested = format!("probe read tag {}p{}", ":is(".repeat(20), " *)".repeat(20));
    expect!["error: extractor probe failed: it ran for over 2s"]
        .assert_eq(&agent.call("extract", json!({ "what": nested })).await);

    agent.open(&"<i></i>".repeat(2100)).await;
    let longest = format!("probe read tag {}i:last-child", "*+".repeat(980));
    expect![[r#"["i"]"#]].assert_eq(&agent.extract_json(&longest).await);
}

#[tokio::test]
async fn a_stage_that_fails_is_reported_and_skipped() {
    let agent = Agent::probing(&["loop", "panic", "nan"].map(|vice| button(&format!("!{vice}"))).concat()).await;
    let replies = [agent.act("click !loop").await, agent.act("hover !panic").await, agent.act("hover !nan").await];
    // The loop may be stopped before it has logged.
    assert!(replies[0].contains("note: stage probe was skipped: it ran for over 250ms"), "{}", replies[0]);
    expect![[r#"
        done: hover !panic(e1)
        note: stage probe was skipped: it crashed (a panic or an abort); its log ends: hover \[\] | about to panic | panicked at src/lib.rs:93:20: | the probe gave up
        no change
        done: hover !nan(e2)
        note: stage probe was skipped: it gave a confidence of NaN, which is not between 0 and 1; its log ends: hover \[\]
        no change"#]].assert_eq(&replies[1..].join("\n"));
    assert_eq!(agent.site.hits(), ["!loop"]);
}

#[tokio::test]
async fn a_file_that_cannot_load_is_named_in_replies() {
    let agent = agent().await;
    let future = String::from_iter(super::workshop::probe().await.iter().map(|byte| char::from(*byte)));
    agent.drop_in("future.wasm", &Vec::from_iter(future.replace("@1.1.0", "@7.0.0").chars().map(|c| c as u8)));
    agent.drop_in("notes.wasm", b"shopping list");
    agent.drop_in("probe.wasm", b"\0asm\x01\0\0\0");
    expect![[r#"
        note: plugin "HOME/plugins/probe.wasm" failed to load, so its previous version keeps running: it is no WebAssembly component; make one with `kashsearch plugin build`
        note: plugin "HOME/plugins/future.wasm" failed to load: it needs version 7.0.0 of the plugin interface, and this KashSearch has 1; rebuild it, or update KashSearch
        note: plugin "HOME/plugins/notes.wasm" failed to load: it is no WebAssembly component; make one with `kashsearch plugin build`
        no change"#]].assert_eq(&agent.call("diff", json!({})).await);
    let unknown = agent.extract_json("notes").await;
    assert!(
        unknown.contains("probe (does what it is told") && unknown.contains("notes.wasm\" failed to load"),
        "{unknown}"
    );
    assert_unharmed(&agent).await;
}
