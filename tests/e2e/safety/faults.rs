//! Each fault gives one clear error, the next call works, and nothing is done twice.

use std::sync::Arc;
use std::time::Duration;

use kashsearch_page::evaluator::BoxFuture;
use kashsearch_read::extract::{ExtractError, Extractor, Request};
use rustix::process::{Signal, kill_process};
use serde_json::{Value, json};

use super::server::{Server, processor_time};
use super::{assert_has, eventually};
use crate::extracting::pager;
use crate::support::{Agent, Route, button};

/// A click on Pay is still settling for seconds after the site has heard of it.
async fn paying() -> (Server, u64) {
    let mut server = Server::start().await;
    server.site.route("/slow", Route::text(200, "").after(8000));
    server.open(&format!("<button onclick=\"hit('Pay'); fetch('/slow')\">Pay</button>{}", button("Next"))).await;
    let call = server.begin("act", json!({ "intent": "click Pay, click Next" })).await;
    eventually("Pay was clicked", || !server.site.hits().is_empty()).await;
    (server, call)
}

async fn assert_it_works(server: &mut Server, earlier_hits: &[&str]) -> String {
    let view = server.open(&button("Alive")).await;
    assert_has(&server.act("click Alive").await, "done: click Alive");
    assert_eq!(server.site.hits(), [earlier_hits, &["Alive"]].concat());
    view
}

#[tokio::test]
async fn a_browser_that_dies_during_an_action_is_restarted_and_the_action_is_not_repeated() {
    let (mut server, call) = paying().await;
    server.signal_browser(Signal::KILL);
    let reply = server.reply(call).await;
    assert_has(&reply, "error: step 1 failed: the browser died during the call, which may have taken effect");
    assert_has(&assert_it_works(&mut server, &["Pay"]).await, "was restarted");

    server.signal_browser(Signal::KILL);
    eventually("the browser is gone", || server.browser_processes().is_empty()).await;
    assert_has(&server.act("click Alive").await, "nothing was done");
    assert_it_works(&mut server, &["Pay", "Alive"]).await;
}

/// A list of four pages is being saved, and the site has heard of the click for the third, which is slow.
async fn collecting(server: &mut Server, file: &str) -> (Value, u64) {
    let names: Vec<_> = (0..20).map(|number| format!("Shop {number}")).collect();
    server.site.route("/slow", Route::text(200, "").after(2000));
    server.open(&pager(&names, "page === 2 ? (hit('third'), fetch('/slow').then(draw)) : draw()")).await;
    let (arguments, hits) = (json!({ "what": "tables", "next": "click Next", "save": file }), server.site.hits().len());
    let call = server.begin("extract", arguments.clone()).await;
    eventually("the third page was asked for", || server.site.hits().len() > hits).await;
    (arguments, call)
}

#[tokio::test]
async fn a_cancelled_collection_goes_on_and_a_broken_one_spares_the_whole_file() {
    let mut server = Server::configured(|command, _| _ = command.args(["--allow-dir", "."])).await;
    let (arguments, call) = collecting(&mut server, "shops.csv").await;
    server.cancel(call).await;
    assert_has(&server.call("extract", arguments).await, "extractor: tables, 20 records; saved to");

    let (_, call) = collecting(&mut server, "shops.csv").await;
    server.signal_browser(Signal::KILL);
    let reply = server.reply(call).await;
    assert_has(&reply, "shops.csv is as it was\nincomplete: stopped after 1 repeat of next: the browser died");
    let rows = |name| std::fs::read_to_string(server.path(name)).unwrap().lines().count() - 1;
    assert_eq!([rows("shops.csv"), rows("shops.partial.csv")], [20, 10]);
}

#[tokio::test]
async fn a_browser_that_hangs_is_replaced() {
    let mut server = Server::start().await;
    server.open(&button("Pay")).await;
    server.signal_browser(Signal::STOP);
    assert_has(&server.act("click Pay").await, "error: the browser died");
    assert_it_works(&mut server, &[]).await;
}

#[tokio::test]
async fn a_crashed_tab_is_told_and_can_be_reloaded() {
    let (mut server, call) = paying().await;
    server.kill_pages();
    assert_has(&server.reply(call).await, "the tab crashed during the action, which may have landed");
    assert_has(&server.act("click Pay").await, "the tab crashed; navigate or reload");
    assert_has(&server.act("reload, click Next").await, "done: reload, click Next");
    assert_eq!(server.site.hits(), ["Pay", "Next"]);
}

#[tokio::test]
async fn a_tab_that_crashes_within_a_click_handler_says_that_the_click_may_have_landed() {
    let mut server = Server::start().await;
    server.open("<button onclick=\"hit('Pay'); for (;;);\">Pay</button>").await;
    let call = server.begin("act", json!({ "intent": "click Pay" })).await;
    eventually("the click lands", || server.site.hits() == ["Pay"]).await;
    server.kill_pages();
    assert_has(&server.reply(call).await, "the tab crashed during the action, which may have landed");
}

#[tokio::test]
async fn a_frame_that_crashes_within_a_click_handler_says_so_and_its_page_goes_on() {
    let mut server = Server::start().await;
    server.site.page("/frame", "<button onclick=\"hit('Pay'); for (;;);\">Pay</button>");
    server.open(&format!("{}<iframe src=%other%/frame></iframe>", button("Next"))).await;
    let call = server.begin("act", json!({ "intent": "click Pay" })).await;
    eventually("the click lands", || server.site.hits() == ["Pay"]).await;
    // The frame's process is the one that is spinning.
    let renderers = server.browser_processes().into_iter().filter(|(_, line)| line.contains("--type=renderer"));
    let starts: Vec<_> = renderers.map(|(pid, _)| (pid, processor_time(pid))).collect();
    let spinning = || starts.iter().find(|(pid, start)| processor_time(*pid) > *start + Duration::from_millis(400));
    eventually("the frame spins", || spinning().is_some()).await;
    kill_process(spinning().unwrap().0, Signal::KILL).unwrap();
    assert_has(&server.reply(call).await, "error: the frame crashed during the action, which may have landed");
    assert_has(&server.act("click Next").await, "done");
    assert_eq!(server.site.hits(), ["Pay", "Next"]);
}

#[tokio::test]
async fn a_frozen_page_is_interrupted_and_one_that_keeps_freezing_can_be_left() {
    let mut server = Server::start().await;
    let again =
        "<button onclick=\"fetch('/').then(() => setInterval(() => { hit('frozen'); for (;;); }))\">Again</button>";
    server.open(&format!("<button onclick=\"hit('Once'); for (;;);\">Once</button>{again}")).await;
    assert_has(&server.act("click Once").await, "error: a script froze the page for 10 s");
    let call = server.begin("act", json!({ "intent": "click Again" })).await;
    eventually("the page froze again", || server.site.hits().len() > 1).await;
    server.cancel(call).await;
    assert_has(&server.open(&button("Alive")).await, "Alive");
    assert_has(&server.act("click Alive").await, "done: click Alive");
    assert_eq!(server.site.hits().iter().filter(|hit| *hit != "frozen").collect::<Vec<_>>(), ["Once", "Alive"]);
}

#[tokio::test]
async fn a_cancelled_call_stops_and_holds_up_nothing() {
    let (mut server, call) = paying().await;
    let queued = server.begin("act", json!({ "intent": "click Next" })).await;
    server.cancel(queued).await;
    server.cancel(call).await;
    assert_has(&server.call("diff", json!({})).await, "an earlier call was cancelled and may have taken effect");

    let call = server.begin("inject", json!({ "js": "hit('script'); for (;;);" })).await;
    eventually("the script runs", || server.site.hits().len() == 2).await;
    server.cancel(call).await;
    assert_eq!(server.call("inject", json!({ "js": "6 * 7" })).await, "42");

    server.site.route("/never", Route::html("").after(600_000));
    let call = server.begin("act", json!({ "intent": "click Next, go to /never" })).await;
    eventually("the step before the navigation ran", || server.site.hits().len() == 3).await;
    tokio::time::sleep(std::time::Duration::from_millis(500)).await;
    server.cancel(call).await;
    assert_has(&server.act("click Next").await, "done: click Next");
    assert_eq!(server.site.hits(), ["Pay", "script", "Next", "Next"]);
}

struct Faulty;

impl Extractor for Faulty {
    fn name(&self) -> &str {
        "faulty"
    }

    fn description(&self) -> &str {
        "panics"
    }

    fn keywords(&self) -> &[String] {
        &[]
    }

    fn extract<'a>(&'a self, _: &'a Request<'a>) -> BoxFuture<'a, Result<Value, ExtractError>> {
        panic!("on purpose")
    }
}

#[tokio::test]
async fn a_panic_is_one_error() {
    let mut agent = Agent::new().await;
    agent.engine = kashsearch::Engine::builder().home(agent.home.path()).extractor(Faulty).build();
    agent.open(&button("Alive")).await;
    assert_has(&agent.call("extract", json!({ "what": "faulty" })).await, "error: KashSearch hit a bug");
    assert_has(&agent.act("click Alive").await, "done: click Alive");
    assert_eq!(agent.site.hits(), ["Alive"]);
}

#[tokio::test]
async fn calls_that_are_sent_together_run_in_order() {
    let mut server = Server::start().await;
    let url = server.site.page("/", "<script>var calls = 0</script>").url("/");
    server.begin("navigate", json!({ "url": url })).await;
    let mut calls = Vec::new();
    for _ in 0..100 {
        calls.push(server.begin("inject", json!({ "js": "calls++" })).await);
    }
    for (place, call) in calls.into_iter().enumerate() {
        assert_eq!(server.reply(call).await, place.to_string());
    }
}

#[tokio::test]
async fn closed_stdin_and_sigterm_leave_nothing_behind() {
    for signal in [None, Some(Signal::TERM)] {
        let (mut server, _) = paying().await;
        match signal {
            Some(signal) => kill_process(server.pid, signal).unwrap(),
            None => server.stdin = None,
        }
        server.await_end().await;
        assert_eq!(server.temporary_files().first(), None, "after {signal:?}");
    }
}

#[tokio::test]
async fn sigkill_leaves_no_browser_and_the_next_start_clears_its_profile_alone() {
    let mut killed = Server::start().await;
    killed.open("<script>onbeforeunload = (event) => event.preventDefault()</script>").await;
    killed.call("inject", json!({ "js": "setTimeout(() => { for (;;); }, 100)" })).await;
    kill_process(killed.pid, Signal::KILL).unwrap();
    killed.await_end().await;
    let left = killed.temporary_files();
    assert!(!left.is_empty());

    let mut next = Server::start_in(Arc::clone(&killed.folder), |_, _| {}).await;
    next.open("").await;
    let in_use = next.temporary_files();
    assert!(left.iter().all(|file| !file.exists()), "{left:?}");
    Server::start_in(Arc::clone(&killed.folder), |_, _| {}).await.open("").await;
    assert!(in_use.iter().all(|file| file.exists()), "{in_use:?}");
}

#[tokio::test]
async fn a_file_name_with_an_accent_is_uploaded_in_any_locale() {
    for locale in [None, Some("xx_XX.ISO-8859-1")] {
        let mut server = Server::configured(|command, _| {
            command.env_remove("LC_ALL").env_remove("LC_CTYPE").env_remove("LANG").envs(locale.map(|it| ("LANG", it)));
        })
        .await;
        std::fs::write(server.path("résumé.pdf"), "x").unwrap();
        server.open("<label>Attach <input type=file onchange=hit(this.files[0].name)></label>").await;
        assert_has(&server.act("upload résumé.pdf to Attach").await, "done");
        assert_eq!(server.site.hits(), ["résumé.pdf"]);
    }
}
