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

#[tokio::test]
async fn a_long_collection_sends_its_count_of_records() {
    let mut server = Server::start().await;
    let more = "setTimeout(() => list.append(Object.assign(document.createElement('a'), {href: ++n, text: n})), 400)";
    server
        .open(&format!("<p id=list><a href=1>1</a></p><button onclick=\"{more}\">More</button><script>n = 1</script>"))
        .await;
    let arguments = json!({ "what": "links", "next": "click More", "limit": 50 });
    server
        .send("tools/call", json!({ "name": "extract", "arguments": arguments, "_meta": { "progressToken": 1 } }))
        .await;
    let progress = loop {
        let progress = server.notification("notifications/progress").await;
        if progress["progress"].as_f64() > Some(1.0) {
            break progress;
        }
    };
    assert_eq!(progress["total"].as_f64(), Some(50.0));
    assert_has(progress["message"].as_str().unwrap(), " records after ");
}
