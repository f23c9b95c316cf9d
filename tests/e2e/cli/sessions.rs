//! The background browser.

use std::fs;

use expect_test::expect;

use super::Shell;
use crate::support::{Route, until};

#[tokio::test]
async fn two_first_commands_share_one_browser_and_another_session_has_its_own() {
    let shell = Shell::new().await;
    shell.site.page("/", "<title>One</title>");
    let open = "act 'go to localhost:3000 in a new tab'";
    tokio::join!(shell.ok(open), shell.ok(open));
    assert_eq!(shell.ok("tabs").await.matches("One").count(), 2);
    assert_eq!(shell.run("tabs --session other").await.0, 2);
    assert_eq!([shell.ok("close").await, shell.ok("close").await], ["closed", "no session was running"]);
}

#[tokio::test]
async fn paths_follow_the_caller_and_settings_the_first_command() {
    let shell = Shell::new().await;
    shell.site.page("/", "<a href=/a>Alpha</a>");
    // Settings with which no browser started bind nobody.
    assert_eq!(shell.run("navigate localhost:3000 --chrome ./absent").await.0, 2);
    shell.ok("navigate localhost:3000 --viewport 800x600").await;

    let elsewhere = tempfile::tempdir().unwrap();
    shell.finish(shell.command("extract links --save links.csv").current_dir(elsewhere.path())).await;
    assert!(fs::read_to_string(elsewhere.path().join("links.csv")).unwrap().contains("Alpha"));

    assert_eq!(shell.ok("inject innerWidth").await, shell.ok("inject innerWidth --viewport 800x600").await);
    let (code, text) = shell.run("inject innerWidth --viewport 900x600").await;
    assert_eq!(code, 2);
    expect!["error: the session default is running with another --viewport; leave that out, use another --session, or end it with: kashsearch close --session default"].assert_eq(&text);
    shell.ok("close").await;
}

#[tokio::test]
async fn an_idle_session_ends_and_the_next_command_tells_of_its_recording() {
    let shell = Shell::new().await;
    shell.ok("record start flow --idle 2 --deny-inject").await;
    shell.ok("navigate about:blank").await;
    let lock = fs::File::open(shell.home.path().join("sessions/default.lock")).unwrap();
    let freed = tokio::task::spawn_blocking(move || lock.lock().unwrap());
    tokio::time::timeout(std::time::Duration::from_secs(60), freed).await.unwrap().unwrap();
    let text = shell.run("tabs").await.1;
    assert!(text.contains("no page is open") && text.contains("flow was still being recorded; saved 1 step"), "{text}");
    assert!(shell.run("inject 1").await.1.contains("withdrawn by --deny-inject"));
    shell.ok("close").await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_session_is_its_owners_alone_and_one_that_was_killed_is_replaced() {
    use std::os::unix::fs::MetadataExt;
    use std::process::Stdio;

    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    let shell = Shell::new().await;
    let mut config = kashsearch::Config::default();
    config.home = Some(shell.home.path().into());
    let mut session = shell.command("session").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    session.stdin.take().unwrap().write_all(&serde_json::to_vec(&config).unwrap()).await.unwrap();
    session.stdout.take().unwrap().read_u8().await.unwrap();

    let socket_folder = fs::read_to_string(shell.home.path().join("sessions/default.address")).unwrap();
    for folder in [socket_folder.clone().into(), shell.home.path().join("sessions")] {
        assert_eq!(folder.metadata().unwrap().mode() & 0o777, 0o700);
    }
    session.kill().await.unwrap();
    shell.ok("navigate about:blank").await;
    assert!(!fs::exists(socket_folder).unwrap());
    shell.ok("close").await;
}

#[tokio::test]
async fn the_guards_outlast_a_refused_first_command() {
    let shell = Shell::new().await;
    shell.site.route("/away", Route::text(302, "").header("location", "%origin%/there"));
    assert_eq!(shell.run("navigate ./page.html --allow-origin localhost:3000 --deny-inject").await.0, 2);
    assert!(shell.run("inject 1").await.1.contains("--deny-inject"));
    let text = shell.run("navigate localhost:3000/away").await.1.replace(&shell.site.url(""), "ELSEWHERE");
    expect![
        "error: could not load ELSEWHERE/there, where http://localhost:3000/away redirects: blocked by --allow-origin"
    ]
    .assert_eq(&text);
    shell.ok("close").await;
}

#[tokio::test]
async fn close_cuts_a_command_short_and_saves_the_recording() {
    let shell = Shell::new().await;
    shell.site.page("/", "<script>hit('open')</script>");
    assert_eq!(shell.run("record start flow --once").await.0, 2);
    shell.ok("record start flow").await;
    shell.ok("navigate about:blank").await;
    let close = async {
        until(async || !shell.site.hits().is_empty()).await;
        shell.ok("close").await
    };
    let (watched, closed) =
        tokio::join!(shell.run("watch 'Sent visible' --timeout 600000 --url localhost:3000"), close);
    assert_eq!(watched.0, 2);
    assert!(closed.starts_with("closed\nflow was still being recorded; saved "), "{closed}");

    shell.ok("record start flow").await;
    shell.ok("navigate about:blank").await;
    assert!(shell.ok("close").await.ends_with("/flow-unfinished.json"));
}

#[cfg(unix)]
#[tokio::test]
async fn a_stopped_session_is_an_error_that_names_its_process() {
    use rustix::process::{Pid, Signal, kill_process};

    let shell = Shell::new().await;
    shell.run("tabs").await;
    let id = fs::read_to_string(shell.home.path().join("sessions/default.pid")).unwrap();
    let process = Pid::from_raw(id.parse().unwrap()).unwrap();
    kill_process(process, Signal::STOP).unwrap();
    let (code, text) = shell.run("tabs").await;
    kill_process(process, Signal::CONT).unwrap();
    assert!(code == 2 && text.contains(&format!("kill process {id}")), "{text}");
    shell.ok("close").await;
}

#[cfg(unix)]
#[tokio::test]
async fn the_guards_outlast_a_crash_and_end_with_close() {
    use rustix::process::{Pid, Signal, kill_process};

    let shell = Shell::new().await;
    shell.site.page("/", "<script>hit(location.hostname)</script>");
    let other = format!("navigate {}", shell.site.url("/"));
    shell.run("tabs --allow-origin localhost:3000 --deny-inject --profile work").await;
    let id = fs::read_to_string(shell.home.path().join("sessions/default.pid")).unwrap();
    kill_process(Pid::from_raw(id.parse().unwrap()).unwrap(), Signal::KILL).unwrap();

    let text = shell.run(&other).await.1;
    assert!(text.contains("blocked by --allow-origin"), "{text}");
    expect!["note: the session default keeps its --profile and --allow-origin and --deny-inject until: kashsearch close --session default"]
        .assert_eq(text.lines().last().unwrap());
    assert!(shell.run("inject 1").await.1.contains("--deny-inject"));
    shell.ok("close").await;
    shell.ok(&other).await;
    assert_eq!(shell.site.hits(), ["127.0.0.1"]);
    shell.ok("close").await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_session_tells_a_caller_nothing_of_its_secrets() {
    use tokio::io::{AsyncBufReadExt, BufReader};

    let shell = Shell::new().await;
    shell.finish(shell.command("tabs --proxy ada:s3cret@proxy.test").env("KASHSEARCH_SECRET_KEY", "s3cret")).await;
    let folder = fs::read_to_string(shell.home.path().join("sessions/default.address")).unwrap();
    let socket = tokio::net::UnixStream::connect(format!("{folder}/socket")).await.unwrap();
    let greeting = BufReader::new(socket).lines().next_line().await.unwrap().unwrap();
    assert_eq!(greeting, format!(r#"{{"version":"{}"}}"#, env!("CARGO_PKG_VERSION")));
    shell.ok("close").await;
}
