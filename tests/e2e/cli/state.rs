//! `save-state`.

use expect_test::expect;
use serde_json::{Value, json};

use super::Shell;
use crate::support::Route;

const DATABASE: &str = "<script>const store = (mode) => new Promise((done) => { const it = indexedDB.open('auth'); \
    it.onupgradeneeded = () => it.result.createObjectStore('users'); \
    it.onsuccess = () => done(it.result.transaction('users', mode).objectStore('users')) })</script>";

#[tokio::test]
async fn a_login_is_saved_for_its_owner_alone_and_starts_another_browser() {
    let shell = Shell::new().await;
    let login = "<script>localStorage.token = 't'; \
        store('readwrite').then((it) => it.put({ at: new Date(7) }, 1).onsuccess = () => document.title = 'In')</script>";
    let check = "<script>store('readonly').then((it) => it.get(1).onsuccess = ({ target }) => \
        document.title = `${localStorage.token} ${target.result.at.getTime()}`)</script>";
    shell.site.route("/login", Route::html(&format!("{DATABASE}{login}")).header("set-cookie", "id=1; HttpOnly"));
    shell.site.page("/", &format!("{DATABASE}{check}"));
    expect!["error: no page is open; call navigate first"].assert_eq(&shell.run("save-state state.json").await.1);
    shell.ok("watch 'title is In' --url localhost:3000/login").await;
    shell.ok("navigate about:blank").await;
    expect![[r#"
        saved 1 cookie and the storage of 1 origin to $PWD/state.json
        tab 1 (current): about:blank: about:blank"#]]
    .assert_eq(&[shell.ok("save-state state.json").await, shell.ok("tabs").await].join("\n"));
    shell.ok("close").await;

    let state: Value = serde_json::from_str(&shell.read("state.json")).unwrap();
    let cookie = json!({
        "name": "id", "value": "1", "domain": "localhost", "path": "/",
        "expires": -1.0, "httpOnly": true, "secure": false, "sameSite": "Lax",
    });
    assert_eq!(state["cookies"], json!([cookie]));
    assert_eq!(state["origins"][0]["origin"], format!("http://localhost:{}", shell.site.port));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&shell.file("state.json").metadata().unwrap()) & 0o777, 0o600);
    shell.ok("watch 'title is t 7' --once --storage-state state.json --url localhost:3000").await;
}
