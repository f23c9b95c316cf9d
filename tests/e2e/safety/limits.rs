//! Input past a limit is refused with the limit's name, for little time and memory.

use std::fs::{self, File};
use std::time::Duration;

use rustix::process::{Resource, Rlimit, prlimit};
use serde_json::json;

use super::assert_has;
use super::server::{Server, processor_time};
use crate::support::button;

/// What the server may allocate beyond what it holds with a page open.
const HEADROOM: u64 = 128 << 20;

#[tokio::test]
async fn each_limit_is_a_quick_refusal_under_a_memory_cap() {
    let mut server = Server::start().await;
    server.open(&button("Fine")).await;
    assert_has(&server.act("click Fine").await, "done");
    let cap = Some(server.memory("VmData") * 1024 + HEADROOM);
    prlimit(Some(server.pid), Resource::Data, Rlimit { current: cap, maximum: cap }).unwrap();
    fs::create_dir_all(server.path("home/plugins")).unwrap();
    for name in ["home/plugins/huge.wasm", "huge.json"] {
        File::create(server.path(name)).unwrap().set_len(4 << 30).unwrap();
    }

    let (long, value) = ("x".repeat(3 << 20), format!("v={}", "x".repeat(1 << 20)));
    let calls = [
        ("act", json!({ "intent": format!("click {long}") }), "16 KiB"),
        ("act", json!({ "intent": "click Fine, ".repeat(101) }), "100 steps"),
        ("act", json!({ "intent": "fill A with {{v}}", "values": [format!("v={long}")] }), "1 MiB"),
        ("act", json!({ "intent": format!("fill A with {}", "{{v}}".repeat(3000)), "values": [value] }), "1 MiB"),
        ("inject", json!({ "js": long }), "1 MiB"),
        ("intercept", json!({ "pattern": "/a", "body": long }), "1 MiB"),
        ("navigate", json!({ "url": long }), "2 MiB"),
        ("assert", json!({ "condition": long }), "2000"),
        ("query", json!({ "question": long }), "2000"),
        ("find", json!({ "keyword": long }), "2000"),
        ("scope", json!({ "region": long }), "2000"),
        ("screenshot", json!({ "region": long }), "2000"),
        ("extract", json!({ "what": long }), "2000"),
        ("replay", json!({ "id": "huge.json" }), "16 MiB"),
        ("extract", json!({ "what": "plugin:huge" }), "64 MiB"),
    ];
    for (tool, arguments, limit) in calls {
        let before = processor_time(server.pid);
        let reply = server.call(tool, arguments).await;
        let spent = processor_time(server.pid) - before;
        assert!(reply.starts_with("error: ") && reply.len() < 1000, "{tool}: {reply:.1000}");
        assert_has(&reply, limit);
        assert!(spent < Duration::from_secs(1), "{tool} took {spent:?} to refuse with {limit}");
    }
    assert_has(&server.act("click Fine").await, "done");
    assert_eq!(server.site.hits(), ["Fine", "Fine"]);
}

#[tokio::test]
async fn a_message_over_the_limit_is_answered_although_its_id_comes_last() {
    let mut server = Server::start().await;
    let oversized = server.begin("inject", json!({ "js": "x".repeat(17 << 20), "id": 0 })).await;
    let next = server.begin("tabs", json!({})).await;
    assert_has(&server.reply(oversized).await, "the message is over the limit of 16 MiB");
    assert_has(&server.reply(next).await, "no page is open");
}
