//! What the host adds to a plugin's own work. Further plugin files may be given as arguments.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use kashsearch_language::action::Purpose;
use kashsearch_language::target::Target;
use kashsearch_page::Page;
use kashsearch_page::dom::{Capture, Child, Document, DocumentId, Element};
use kashsearch_page::evaluator::{Evaluator, NoBrowser};
use kashsearch_read::extract::{self, choose};
use kashsearch_resolve as resolve;
use kashsearch_runtime::{Plugin, Plugins, Sandbox};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const CALLS: usize = 200;
const ELEMENTS: u32 = 5_000;

#[tokio::main]
async fn main() -> Result<()> {
    let probe = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/plugins/frozen/v1.0.0.wasm");
    let others = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).map(PathBuf::from);
    let (page, evaluator) = (Arc::new(page()), Arc::new(NoBrowser) as Arc<dyn Evaluator>);

    for file in [probe].into_iter().chain(others) {
        let (folder, sandbox) = (tempfile::tempdir()?, Sandbox::new(None));
        let what = format!("{} page", Plugin::load(&sandbox, &file)?.manifest().name());
        let plugins = Plugins::open(sandbox, [folder.path().to_owned()]);
        // All that the `extract` tool does for a plugin: look at the folders, choose, instantiate, call and parse.
        let call = async || {
            let extractors = Vec::from_iter(plugins.roster().await.extractors());
            let request = extract::Request::new(&page, &evaluator, &what, None);
            Ok(choose(&extractors, &what)?.extractor.extract(&request).await.map(drop)?)
        };
        let dropped = Instant::now();
        std::fs::copy(&file, folder.path().join("new.wasm"))?;
        plugins.compile().await;
        call().await?;
        println!("{}: first answer {:.0?} after the file is dropped in", file.display(), dropped.elapsed());
        report("a call", call).await?;
    }

    let roster = Plugins::open(Sandbox::new(None), []).roster().await;
    let stage = roster.stages().find(|stage| stage.name() == "test-ids").ok_or("test-ids is not bundled")?;
    let target = Target::new("checkout-submit");
    let request = resolve::Request::new(&page, &evaluator, &target, Purpose::Click);
    stage.candidates(&request).await?;
    report(&format!("test-ids on {ELEMENTS} elements"), async || Ok(stage.candidates(&request).await.map(drop)?)).await
}

async fn report(name: &str, call: impl AsyncFn() -> Result<()>) -> Result<()> {
    let mut times = Vec::<Duration>::new();
    for _ in 0..CALLS {
        let began = Instant::now();
        call().await?;
        times.push(began.elapsed());
    }
    times.sort();
    println!("  {name}: median {:.2?}, 95th percentile {:.2?}", times[CALLS / 2], times[CALLS * 95 / 100]);
    Ok(())
}

fn page() -> Page {
    let root =
        Element { tag: "html".into(), children: (1..ELEMENTS).map(Child::Element).collect(), ..Element::default() };
    let paragraph = |id| Element {
        id,
        tag: "p".into(),
        attributes: vec!["class".into(), "note".into()],
        children: vec![Child::Text("Some text".into())],
        ..Element::default()
    };
    let mut document = Document::new(DocumentId(1));
    document.apply(Capture { elements: (1..ELEMENTS).map(paragraph).chain([root]).collect(), ..Capture::default() });
    Page::build(&document, |_| None)
}
