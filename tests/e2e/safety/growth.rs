//! How time and memory grow with the input. These are measurements, which `scripts/soak growth` runs.
#![allow(clippy::print_stdout, reason = "the figures are the result")]

use std::fs;
use std::time::Duration;

use serde_json::json;

use super::assert_has;
use super::server::{Server, processor_time};
use crate::support::{button, repeat};

const FACTOR: u32 = 10;
/// Processor time is counted in ticks, and varies with what shares the caches.
const NOISE: f64 = 1.3;

/// Compares the processor time of server and browser, and the server's peak memory, at `usual` and at ten times that.
async fn compare(name: &str, usual: usize, work: impl AsyncFn(&mut Server, usize)) {
    let mut figures = Vec::new();
    for size in [usual, usual * FACTOR as usize] {
        let mut server = Server::start().await;
        server.open(&button("Go")).await;
        server.act("click Go").await;
        let time = |server: &Server| -> Duration {
            server.browser_processes().iter().map(|(pid, _)| *pid).chain([server.pid]).map(processor_time).sum()
        };
        let before = time(&server);
        work(&mut server, size).await;
        let (time, memory) = (time(&server).saturating_sub(before), server.memory("VmHWM") / 1024);
        println!("{name} {size}: {time:.1?} of processor time, {memory} MiB");
        figures.push([time.as_secs_f64(), memory as f64]);
    }
    for (usual, large) in figures[0].into_iter().zip(figures[1]) {
        assert!(large <= usual * f64::from(FACTOR) * NOISE, "{name} grows faster than its input");
    }
}

fn table(elements: usize) -> String {
    let row = |n| format!("<tr><td>Order {n}<td><a href=/{n}>Open</a><td>$1<button>Pay {n}</button>");
    format!("<table>{}</table>", repeat(elements / 6, row))
}

#[tokio::test]
#[ignore = "a measurement"]
async fn page() {
    compare("elements", 3000, async |server, size| {
        assert_has(&server.open(&table(size)).await, "Order 1");
        assert_has(&server.act("click Pay 400").await, "done");
        assert_has(&server.call("find", json!({ "keyword": "Order 300" })).await, "1 of");
        assert_has(&server.call("extract", json!({ "what": "tables" })).await, "Order 1");
    })
    .await;
}

#[tokio::test]
#[ignore = "a measurement"]
async fn page_past_its_limit() {
    let mut server = Server::start().await;
    let view = server.open(&format!("{}<div hidden>{}</div>", button("Go"), "<i></i>".repeat(300_000))).await;
    println!("300,000 elements: {} MiB\n{view}", server.memory("VmHWM") / 1024);
    assert_has(&view, "250,000");
    assert_has(&server.act("click Go").await, "done");
}

#[tokio::test]
#[ignore = "a measurement"]
async fn batch() {
    compare("steps", 10, async |server, size| {
        assert_has(&server.act(&vec!["click Go"; size].join(", ")).await, "done:")
    })
    .await;
}

#[tokio::test]
#[ignore = "a measurement"]
async fn recording() {
    compare("recorded steps", 20, async |server, size| {
        server.call("record", json!({ "command": "start flow" })).await;
        for _ in 0..size / 10 {
            server.act(&["click Go"; 10].join(", ")).await;
        }
        server.call("record", json!({ "command": "stop" })).await;
        server.call("replay", json!({ "id": "flow" })).await;
        assert_eq!(server.site.hits().len(), 1 + 2 * size);
    })
    .await;
}

#[tokio::test]
#[ignore = "a measurement"]
async fn plugins() {
    compare("plugins", 3, async |server, size| {
        fs::create_dir_all(server.path("home/plugins")).unwrap();
        for number in 0..size {
            let plugin = super::soak::stage_named(&format!("stage{number:03}"), 0);
            fs::write(server.path(&format!("home/plugins/{number}.wasm")), plugin).unwrap();
        }
        // A target that nothing matches is put to every stage, until none is still being compiled.
        while server.act("click Nowhere").await.contains("stage") {}
    })
    .await;
}
