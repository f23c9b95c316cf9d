//! Loading and reloading, with variants of the frozen probe, so that no toolchain is needed.

use std::fs;
use std::path::Path;
use std::time::Duration;

use kashsearch_page::Page;
use kashsearch_page::dom::{Document, DocumentId};
use kashsearch_page::evaluator::{BoxFuture, EvaluateError, Evaluator, NoBrowser};
use kashsearch_read::extract::{Request, choose};
use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::manifest::Manifest;
use crate::{binary, installed, limits};

const FROZEN: &[u8] = include_bytes!("../../../../tests/plugins/frozen/v1.0.0.wasm");

/// The probe under another name, with `version` as its description.
fn plugin(name: &str, version: &str) -> Vec<u8> {
    let manifest = Manifest::from_written(&json!({ "name": name, "description": version, "extractor": {} })).unwrap();
    binary::with_manifest(FROZEN, &manifest).unwrap()
}

fn replaced(mut binary: Vec<u8>, from: &str, to: &str) -> Vec<u8> {
    for at in 0..binary.len() {
        if binary[at..].starts_with(from.as_bytes()) {
            binary[at..at + to.len()].copy_from_slice(to.as_bytes());
        }
    }
    binary
}

/// A host and an agent that it tells the news.
struct Host {
    home: TempDir,
    plugins: Plugins,
    told: Roster,
}

impl Host {
    /// It loads from `first` and `second`, which do not exist yet.
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let plugins = Plugins::open(Sandbox::new(None), ["first", "second"].map(|folder| home.path().join(folder)));
        Self { home, plugins, told: Roster::default() }
    }

    async fn running(version: &str) -> Self {
        let mut host = Self::new();
        host.write("first/jobs.wasm", plugin("jobs", version));
        assert_eq!(host.answerer().await, version);
        assert_eq!(host.news().await, format!("plugin jobs loaded: extractor: {version}"));
        host
    }

    fn path(&self, file: &str) -> PathBuf {
        self.home.path().join(file)
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
    }

    async fn extract(&self, what: &str, evaluator: Arc<dyn Evaluator>) -> Result<String, String> {
        let extractors = Vec::from_iter(self.plugins.roster().await.extractors());
        let page = Arc::new(Page::build(&Document::new(DocumentId(1)), |_| None));
        let extractor = choose(&extractors, what).map_err(|error| error.to_string())?.extractor;
        let data = extractor.extract(&Request::new(&page, &evaluator, what, None)).await;
        data.map(|data| data.to_string()).map_err(|error| error.to_string())
    }

    /// Calls `jobs`, and gives the version that is in use afterwards.
    async fn answerer(&self) -> String {
        assert_eq!(self.extract("jobs return 7", Arc::new(NoBrowser)).await.as_deref(), Ok("7"));
        let roster = self.plugins.roster().await;
        roster.extractors().find(|it| it.name() == "jobs").unwrap().description().to_owned()
    }

    async fn news(&mut self) -> String {
        let roster = self.plugins.roster().await;
        let lines = Vec::from_iter(roster.news_since(&self.told).iter().map(ToString::to_string));
        self.told = roster;
        lines.join("\n").replace(self.home.path().to_str().unwrap(), "")
    }
}

#[tokio::test]
async fn a_plugin_is_added_changed_and_removed() {
    let mut host = Host::running("one").await;
    assert_eq!(host.news().await, "");

    host.write("first/jobs.wasm", plugin("jobs", "two"));
    assert_eq!(host.answerer().await, "two");
    assert_eq!(host.news().await, "plugin jobs reloaded");

    fs::remove_dir_all(host.path("first")).unwrap();
    assert_eq!(host.news().await, "plugin jobs removed");
    assert!(host.extract("jobs", Arc::new(NoBrowser)).await.unwrap_err().starts_with("nothing extracts"));
}

#[tokio::test]
async fn a_half_written_file_leaves_the_old_version_running() {
    let mut host = Host::running("one").await;
    let whole = plugin("jobs", "two");
    for length in [0, 8, 1000, whole.len() - 1] {
        host.write("first/jobs.wasm", &whole[..length]);
        assert_eq!(host.answerer().await, "one");
    }
    let kept = r#"plugin "/first/jobs.wasm" failed to load, so its previous version keeps running: it is damaged"#;
    assert!(host.news().await.starts_with(kept));
    assert_eq!(host.news().await, "");

    host.write("first/jobs.wasm", whole);
    assert_eq!(host.answerer().await, "two");
    assert_eq!(host.news().await, "plugin jobs reloaded");
}

#[tokio::test]
async fn a_fault_that_only_compiling_shows_leaves_the_old_version_running() {
    let mut host = Host::running("one").await;
    host.write("first/jobs.wasm", replaced(plugin("jobs", "two"), "page.title", "page.tattl"));
    assert_eq!(host.answerer().await, "one");
    let news = host.news().await;
    assert!(
        news.contains("keeps running: it does not fit the plugin interface") && news.contains("page.tattl"),
        "{news}"
    );
}

#[tokio::test]
async fn an_editor_may_move_the_old_file_away_first() {
    let mut host = Host::running("one").await;
    fs::rename(host.path("first/jobs.wasm"), host.path("first/jobs.wasm~")).unwrap();
    host.plugins.shelves.load_changes();
    host.write("first/.jobs.wasm", "a slip");
    fs::rename(host.path("first/.jobs.wasm"), host.path("first/jobs.wasm")).unwrap();
    assert_eq!(host.answerer().await, "one");

    host.write("first/jobs.tmp", plugin("jobs", "two"));
    fs::rename(host.path("first/jobs.tmp"), host.path("first/jobs.wasm")).unwrap();
    assert_eq!(host.answerer().await, "two");
    assert_eq!(host.news().await, "plugin jobs reloaded");
}

#[tokio::test]
async fn of_two_with_one_name_the_first_wins_and_the_other_is_named() {
    let mut host = Host::running("one").await;
    host.write("first/a copy.wasm", plugin("jobs", "copy"));
    host.write("second/jobs.wasm", plugin("jobs", "second"));
    assert_eq!(host.answerer().await, "one");
    let news = [
        r#"plugin "/first/a copy.wasm" is not used: "/first/jobs.wasm" has the same name"#,
        r#"plugin "/second/jobs.wasm" is not used: "/first/jobs.wasm" has the same name"#,
    ];
    assert_eq!(host.news().await, news.join("\n"));

    assert_eq!(installed::remove(" JOBS", &host.path("first")).unwrap().len(), 2);
    assert_eq!(host.answerer().await, "second");
}

#[tokio::test]
async fn a_users_plugin_replaces_the_bundled_one_of_its_name() {
    let host = Host::new();
    let has_stage = async || host.plugins.roster().await.stages().any(|stage| stage.name() == "test-ids");
    assert!(has_stage().await);
    host.write("first/mine.wasm", plugin("test-ids", ""));
    assert!(!has_stage().await);
}

#[tokio::test]
async fn a_call_finishes_although_its_plugin_is_removed_meanwhile() {
    struct Removing(Plugins, PathBuf);

    impl Evaluator for Removing {
        fn evaluate<'a>(&'a self, _: &'a str, _: Duration) -> BoxFuture<'a, Result<String, EvaluateError>> {
            Box::pin(async {
                fs::remove_file(&self.1).unwrap();
                Ok(self.0.roster().await.extractors().any(|it| it.name() == "jobs").to_string())
            })
        }
    }

    let host = Host::running("one").await;
    let removing = Arc::new(Removing(host.plugins.clone(), host.path("first/jobs.wasm")));
    assert_eq!(host.extract("jobs evaluate 1", removing).await.unwrap(), r#"{"value":"false"}"#);
}

#[tokio::test]
async fn what_is_no_plugin_is_refused_with_the_reason() {
    let mut host = Host::new();
    let stage = Manifest::from_written(&json!({ "name": "jobs", "stage": { "after": "id" } })).unwrap();
    for (binary, reason) in [
        (b"<html>".to_vec(), "it is no WebAssembly component"),
        (wasm_encoder::Component::HEADER.to_vec(), "it has no manifest"),
        (binary::with_manifest(&wasm_encoder::Component::HEADER, &stage).unwrap(), "its code exports no stage"),
        (replaced(plugin("jobs", ""), "@1.0.0", "@2.0.0"), "it needs version 2.0.0 of the plugin interface"),
        (replaced(plugin("jobs", ""), r#""jobs""#, r#""J/bs""#), "its manifest is wrong"),
    ] {
        host.write("first/jobs.wasm", binary);
        let news = host.news().await;
        assert!(news.starts_with(r#"plugin "/first/jobs.wasm" failed to load: "#) && news.contains(reason), "{news}");
    }
    fs::File::create(host.path("first/jobs.wasm")).unwrap().set_len(limits::FILE as u64 + 1).unwrap();
    assert!(host.news().await.ends_with("it is over the limit of 64 MiB"));

    host.write("second", "a file");
    assert!(host.news().await.starts_with(r#"plugin "/second" failed to load: it cannot be read: "#));
}

#[tokio::test]
async fn installing_a_broken_plugin_keeps_the_installed_one() {
    let (host, sandbox) = (Host::new(), Sandbox::new(None));
    let install = async |binary| {
        host.write("download.wasm", binary);
        let (file, folder) = (host.path("download.wasm"), host.path("first"));
        installed::add(&sandbox, (&file, installed::read(&file)?), &Default::default(), &folder).await.map(|it| it.1)
    };
    assert_eq!(install(plugin("jobs", "one")).await.unwrap(), host.path("first/jobs.wasm"));
    assert!(install(replaced(plugin("jobs", "two"), "page.title", "page.tattl")).await.is_err());
    assert_eq!(fs::read(host.path("first/jobs.wasm")).unwrap(), plugin("jobs", "one"));
}

#[tokio::test]
async fn compiled_code_is_cached_by_content() {
    fn files(folder: &Path) -> usize {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| if path.is_dir() { files(&path) } else { path.extension().is_none().into() }).sum()
    }

    let cache = tempfile::tempdir().unwrap();
    for (version, cached) in [("one", 1), ("one", 1), ("two", 2)] {
        let sandbox = Sandbox::new(Some(cache.path().to_owned()));
        crate::Plugin::new(&sandbox, plugin("jobs", version)).unwrap().compile().await.unwrap();
        assert_eq!(files(&cache.path().join("modules")), cached);
    }
}
