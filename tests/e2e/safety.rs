//! Faults, limits, secrets and guards. Most of these drive the real program, and watch its processes through `/proc`.

mod downloads;
mod faults;
mod files;
mod growth;
mod guards;
mod limits;
mod progress;
mod secret_sites;
mod secrets;
mod server;
mod soak;

use std::time::{Duration, Instant};

/// Far longer than anything here takes, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);

async fn eventually(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "it never came true that {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

#[track_caller]
fn assert_has(reply: &str, part: &str) {
    assert!(reply.contains(part), "no {part:?} in: {reply}");
}
