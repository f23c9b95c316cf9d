//! A long call says how far it has come, and so does the next reply if it was cancelled.

use serde_json::json;

use super::assert_has;
use super::server::Server;

#[tokio::test]
async fn a_long_call_sends_progress_and_a_cancelled_one_says_how_far_it_came() {
    let mut server = Server::start().await;
    server.open("<h1>Shop</h1>").await;
    server.call("record", json!({ "command": "start slow" })).await;
    server.act("wait 2 seconds").await;
    server.call("record", json!({ "command": "stop" })).await;

    let call = json!({ "name": "replay", "arguments": { "id": "slow" }, "_meta": { "progressToken": "slow" } });
    let id = server.send("tools/call", call).await;
    let progress = loop {
        let progress = server.notification("notifications/progress").await;
        if progress["progress"] == 1.0 {
            break progress;
        }
    };
    assert_eq!((&progress["progressToken"], progress["total"].as_f64()), (&json!("slow"), Some(2.0)));
    assert_has(progress["message"].as_str().unwrap(), "step 2 of 2: wait");
    server.cancel(id).await;
    assert_has(&server.call("diff", json!({})).await, "may have taken effect; its progress: step 2 of 2: wait");
}
