//! Runs the bundled PDF parser in the sandbox, and makes a page of what it finds.
//!
//! Invariant: whatever a file does to the parser, the result is a page, in bounded time and memory, that says what
//! it lacks. The parser gives only text; all markup is written here.

mod html;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use tokio::sync::SetOnce;
use wasmtime::component::{Component, Linker};
use wasmtime::{Store, UpdateDeadline};
use wit_component::ComponentEncoder;

use self::bindings::exports::kashsearch::pdf::documents::{Page, Refusal};
use self::bindings::{Parser, ParserPre};
use crate::error::CallError;
use crate::limits::{self, size};
use crate::sandbox::{Budget, Sandbox, cause, tick};

mod bindings {
    wasmtime::component::bindgen!({ path: "../../plugins/pdf/pdf.wit" });
}

/// The most bytes in a file. The parser holds it whole, within [`limits::MEMORY`].
pub const MAX_FILE: u64 = 64 << 20;
/// The time for one file.
const TIME: Duration = Duration::from_secs(10);
/// How long a file waits for the parser's compilation. With [`TIME`], that is what a navigation may take.
const PATIENCE: Duration = Duration::from_secs(20);

type Compiled = Result<ParserPre<Budget>, String>;

/// Reads PDFs. Clones share the parser's code, which is compiled when it is first needed.
#[derive(Clone)]
pub struct Reader {
    sandbox: Sandbox,
    parser: Arc<OnceLock<Arc<SetOnce<Compiled>>>>,
}

/// What could be read of a file.
#[derive(Default)]
struct Document {
    title: String,
    page_count: u32,
    /// Its first pages, or all of them.
    pages: Vec<Page>,
}

/// Why a file, or the rest of it, was not read.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("it is locked with a password")]
    Locked,
    #[error("it is damaged, or no PDF at all")]
    Broken,
    #[error("it is over {}", size(MAX_FILE as usize))]
    TooLarge,
    #[error("it has over {} of text", size(limits::OUTPUT))]
    TooMuchText,
    #[error("the parser stopped, since {0}")]
    Stopped(CallError),
    #[error("the parser is still compiling; try again in a few seconds")]
    Compiling,
    #[error("the parser did not start: {0}")]
    Unstartable(String),
    #[error(transparent)]
    Unreadable(#[from] std::io::Error),
}

impl From<wasmtime::Error> for Failure {
    fn from(error: wasmtime::Error) -> Self {
        Self::Stopped(cause(&error))
    }
}

impl Reader {
    /// A reader that compiles its parser in `sandbox`.
    pub fn new(sandbox: Sandbox) -> Self {
        Self { sandbox, parser: Arc::default() }
    }

    /// The page for the PDF at `path`, which is titled `name` unless it has a title.
    pub async fn html(&self, name: &str, path: &Path) -> String {
        let (parser, name, path) = (self.parser().await, name.to_owned(), path.to_owned());
        let reading = tokio::task::spawn_blocking(move || {
            let mut document = Document::default();
            let failure = parser.and_then(|parser| document.read(&parser, &path)).err();
            html::write(&name, &document, failure.as_ref())
        });
        // This only fails while the runtime shuts down.
        reading.await.unwrap_or_default()
    }

    async fn parser(&self) -> Result<ParserPre<Budget>, Failure> {
        let compiled = self.parser.get_or_init(|| {
            let (sandbox, compiled) = (self.sandbox.clone(), Arc::new(SetOnce::new()));
            let result = Arc::clone(&compiled);
            // The thread is detached, so that the process need not wait for it to exit.
            std::thread::spawn(move || result.set(compile(&sandbox).map_err(|error| format!("{error:#}"))).ok());
            compiled
        });
        let parser = tokio::time::timeout(PATIENCE, compiled.wait()).await.map_err(|_| Failure::Compiling)?;
        parser.clone().map_err(Failure::Unstartable)
    }
}

impl Document {
    /// Takes in as much of a file as the limits allow. This blocks.
    fn read(&mut self, parser: &ParserPre<Budget>, path: &Path) -> Result<(), Failure> {
        if path.metadata()?.len() > MAX_FILE {
            return Err(Failure::TooLarge);
        }
        let _ticking = tick(parser.engine().clone());
        let (mut store, deadline) = (Store::new(parser.engine(), Budget::default()), Instant::now() + TIME);
        store.limiter(|budget| budget);
        store.set_hostcall_fuel(limits::OUTPUT);
        store.set_epoch_deadline(1);
        store.epoch_deadline_callback(move |_| match Instant::now() < deadline {
            true => Ok(UpdateDeadline::Continue(1)),
            false => Err(CallError::TimedOut(TIME).into()),
        });

        let instance: Parser = parser.instantiate(&mut store)?;
        let calls = instance.kashsearch_pdf_documents().document();
        let file = calls.call_open(&mut store, &std::fs::read(path)?)?.map_err(|refusal| match refusal {
            Refusal::Locked => Failure::Locked,
            Refusal::Broken => Failure::Broken,
        })?;
        self.title = calls.call_title(&mut store, file)?;
        self.page_count = calls.call_page_count(&mut store, file)?;
        let mut bytes = 0;
        for index in 0..self.page_count {
            let page = calls.call_read(&mut store, file, index)?;
            bytes += html::weight(&page);
            if bytes > limits::OUTPUT {
                return Err(Failure::TooMuchText);
            }
            self.pages.push(page);
        }
        if self.pages.is_empty() { Err(Failure::Broken) } else { Ok(()) }
    }
}

fn compile(sandbox: &Sandbox) -> wasmtime::Result<ParserPre<Budget>> {
    let encoder = ComponentEncoder::default().module(crate::bundled::pdf_parser());
    let binary = encoder.and_then(|mut encoder| encoder.encode()).map_err(wasmtime::Error::from_anyhow)?;
    let engine = sandbox.engine()?;
    ParserPre::new(Linker::new(engine).instantiate_pre(&Component::from_binary(engine, &binary)?)?)
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Reader")
    }
}
