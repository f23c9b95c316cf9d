//! Which files a page, an agent and the machine's other users can reach.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::assert_has;
use super::server::Server;
use crate::support::Agent;

const ATTACH: &str = "<label>Attach <input type=file onchange=hit(files[0].name)></label>";

#[tokio::test]
async fn a_granted_page_cannot_reach_files_outside_the_grant() {
    let root = tempfile::tempdir().unwrap();
    let (granted, at) = (root.path().join("granted"), |name| root.path().join(name));
    fs::create_dir(&granted).unwrap();
    fs::write(at("private.txt"), "outside words").unwrap();
    fs::write(at("private.js"), "document.write('outside words')").unwrap();
    fs::write(at("granted/own.txt"), "inside words").unwrap();
    std::os::unix::fs::symlink(at("private.txt"), at("granted/link.txt")).unwrap();
    let page = "<iframe src=own.txt></iframe><iframe src=../private.txt></iframe><iframe src=link.txt></iframe>\
        <script src=../private.js></script><a href=../private.txt target=_blank>New</a> <a href=link.txt>Here</a>";
    fs::write(at("granted/page.html"), page).unwrap();
    let agent = Agent::configured(|config, _| config.allow_dirs = vec![granted.clone()]).await;
    let open =
        async |name| agent.call("navigate", json!({ "url": format!("file://{}/{name}", granted.display()) })).await;

    let mut seen = open("page.html").await;
    seen += &agent.call("watch", json!({ "condition": "inside words visible" })).await;
    assert_has(&seen, "PASS");
    seen += &agent.act("click New").await;
    seen += &open("page.html").await;
    seen += &agent.act("click Here").await;
    assert_has(&seen, "blocked");
    assert!(!seen.contains("outside words"), "{seen}");
    for name in ["link.txt", "../private.txt", "%2e%2e/private.txt", "..%2fprivate.txt"] {
        assert_has(&open(name).await, "--allow-dir");
    }
}

#[tokio::test]
async fn save_keeps_to_its_folders_and_to_its_own_files() {
    let mut server = Server::start().await;
    fs::write(server.path("theirs.json"), "precious").unwrap();
    server.open("<a href=/a>First</a>").await;
    let mut save = async |path| server.call("extract", json!({ "what": "links", "save": path })).await;
    assert_has(&save("../escaped.json").await, "--allow-dir");
    assert_has(&save("theirs.json").await, "left alone");
    assert_has(&save("ours.json").await, "saved to");
    assert_has(&save("ours.json").await, "saved to");
    assert_eq!(fs::read_to_string(server.path("theirs.json")).unwrap(), "precious");
}

#[tokio::test]
async fn the_working_directory_grants_neither_dot_files_nor_a_home_folder() {
    let mut project = Server::start().await;
    fs::write(project.path(".env"), "KEY=1").unwrap();
    fs::write(project.path("notes.txt"), "Notes").unwrap();
    project.open(ATTACH).await;
    assert_has(&project.act("upload .env to Attach").await, "dot file");
    project.act("upload notes.txt to Attach").await;
    assert_eq!(project.site.hits(), ["notes.txt"]);
    assert_has(&project.call("replay", json!({ "id": "../flow.json" })).await, "--allow-dir");

    let folder = project.folder.clone();
    let mut home = Server::start_in(folder.clone(), |command, _| _ = command.env("HOME", folder.path())).await;
    home.open(ATTACH).await;
    assert_has(&home.act("upload ~/notes.txt to Attach").await, "--allow-dir");
    assert_has(&home.call("extract", json!({ "what": "text", "save": "page.md" })).await, "--allow-dir");
    assert!(home.site.hits().is_empty() && !home.path("page.md").exists());
}

#[tokio::test]
async fn recordings_and_the_temporary_profile_are_their_owners_alone() {
    let mut server = Server::start().await;
    server.call("record", json!({ "command": "start flow" })).await;
    server.open("Hello").await;
    server.call("record", json!({ "command": "stop" })).await;
    let profile = server.temporary_files().into_iter().find(|path| path.to_string_lossy().contains("-profile-"));
    let paths = [profile.unwrap(), server.path("home/recordings"), server.path("home/recordings/flow.json")];
    assert_eq!(paths.map(|path| path.metadata().unwrap().permissions().mode() & 0o777), [0o700, 0o700, 0o600]);
}
