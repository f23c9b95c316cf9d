//! What the tests share: a web site, and an agent that drives an engine as a model would.

mod agent;
mod site;

pub use self::agent::Agent;
pub use self::site::{Rest, Route, Site};

/// A button that reports its label when it is clicked.
pub fn button(label: &str) -> String {
    format!("<button onclick=\"hit('{label}')\">{label}</button>")
}

/// A form that reports its fields, as `name=value` joined by `&`, when Send is clicked.
pub fn form(fields: &str) -> String {
    let report = "hit([...new FormData(this)].map(([name, value]) => name + '=' + value).join('&')); return false";
    format!("<form onsubmit=\"{report}\">{fields} <button>Send</button></form>")
}

/// `item` of each number from 1 to `count`.
pub fn repeat(count: usize, item: impl Fn(usize) -> String) -> String {
    (1..=count).map(item).collect()
}

/// Enough of a page that a small change to it is told as a diff.
pub fn filler() -> String {
    repeat(12, |n| format!("<p>Standing paragraph {n}</p>"))
}

/// Waits for something that no reply announces.
pub async fn until(mut holds: impl AsyncFnMut() -> bool) {
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(60);
    while !holds().await {
        assert!(std::time::Instant::now() < deadline, "it never came to hold");
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
}

/// A client that goes straight to loopback, whatever proxy the environment names.
pub fn http() -> reqwest::Client {
    kashsearch_browser::install_tls_provider();
    reqwest::Client::builder().no_proxy().build().unwrap()
}

/// Gives `home` the cache of compiled plugins that such homes share, since a debug build takes long over the interpreter.
pub fn share_compiled_plugins(home: &std::path::Path) {
    let cache = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("compiled");
    std::fs::create_dir_all(&cache).unwrap();
    std::fs::create_dir_all(home).unwrap();
    cfg_select! {
        unix => std::os::unix::fs::symlink(cache, home.join("cache")).unwrap(),
        windows => std::os::windows::fs::symlink_dir(cache, home.join("cache")).unwrap(),
    }
}
