//! The background browser.

use std::fs;

use expect_test::expect;

use super::Shell;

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
async fn an_idle_session_ends() {
    let shell = Shell::new().await;
    shell.ok("navigate about:blank --idle 1").await;
    let lock = fs::File::open(shell.home.path().join("sessions/default.lock")).unwrap();
    let freed = tokio::task::spawn_blocking(move || lock.lock().unwrap());
    tokio::time::timeout(std::time::Duration::from_secs(60), freed).await.unwrap().unwrap();
    assert!(shell.run("tabs").await.1.contains("no page is open"));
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
