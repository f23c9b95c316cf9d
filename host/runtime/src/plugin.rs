//! One version of one plugin: known at once by its manifest, and compiled in the background.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use kashsearch_page::{NodeId, Page};
use kashsearch_read::extract::{self, NODE_FIELD};
use kashsearch_resolve::{self as resolve, Candidate};
use kashsearch_text::clip;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::runtime::Handle;
use tokio::sync::SetOnce;

use crate::error::{CallError, LoadError};
use crate::manifest::Manifest;
use crate::sandbox::{Call, Code, Question, Report, Sandbox};
use crate::{binary, limits};

type Compiled = Result<Arc<Code>, LoadError>;

/// A plugin. It never changes: a reload makes another, so a running call finishes on the version that it began with.
pub struct Plugin {
    manifest: Manifest,
    size: usize,
    compiling_since: OnceLock<Instant>,
    sandbox: Sandbox,
    /// Until its compilation starts.
    binary: Mutex<Option<Cow<'static, [u8]>>>,
    compiled: Arc<SetOnce<Compiled>>,
}

impl Plugin {
    /// The plugin in the file at `path`. It is not compiled yet.
    pub fn load(sandbox: &Sandbox, path: &Path) -> Result<Self, LoadError> {
        Self::new(sandbox, read(path)?)
    }

    /// The plugin that `binary` holds. It is not compiled yet.
    pub fn new(sandbox: &Sandbox, binary: impl Into<Cow<'static, [u8]>>) -> Result<Self, LoadError> {
        let binary = binary.into();
        Ok(Self {
            manifest: binary::inspect(&binary)?,
            size: binary.len(),
            compiling_since: OnceLock::new(),
            sandbox: sandbox.clone(),
            binary: Mutex::new(Some(binary)),
            compiled: Arc::default(),
        })
    }

    /// What it says of itself.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The bytes of its binary.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Compiles it, unless that is done or cached, and so finds whatever its manifest could not show to be wrong.
    pub async fn compile(&self) -> Result<(), LoadError> {
        self.code().await.map(drop)
    }

    /// Runs its extractor, once it is compiled.
    pub async fn extract(&self, request: &extract::Request<'_>) -> Report<Value> {
        let question = Question { what: request.what.to_owned(), ..Question::default() };
        let call = Call::new(request.page, request.scope, request.evaluator, question);
        let page = Arc::clone(request.page);
        self.run(async move |code| code.extract(call).await.and_then(|json| parse(&json, &page))).await
    }

    /// Runs its stage, once it is compiled.
    pub async fn resolve(&self, request: &resolve::Request<'_>) -> Report<Vec<Candidate>> {
        let qualifiers = request.qualifiers().into_iter().map(|(kind, value)| (kind.to_owned(), value)).collect();
        let (verb, target) = (request.verb().to_owned(), request.label());
        let question = Question { verb, target, qualifiers, ..Question::default() };
        let call = Call::new(request.page(), None, request.evaluator(), question);
        self.run(async move |code| code.resolve(call).await).await.and_then(|found| {
            let checked = found.iter().map(|found| candidate(found.node, found.confidence, request.page()));
            checked.filter_map(Result::transpose).collect()
        })
    }

    /// Starts compiling, unless that has begun, and tells when it did.
    pub(crate) fn start_compiling(&self) -> Instant {
        *self.compiling_since.get_or_init(|| {
            self.spawn_compiler();
            Instant::now()
        })
    }

    /// The thread is detached, so that the process need not wait for it to exit.
    fn spawn_compiler(&self) {
        let Some(binary) = self.binary.lock().take() else { return };
        let (sandbox, manifest, compiled) = (self.sandbox.clone(), self.manifest.clone(), Arc::clone(&self.compiled));
        std::thread::spawn(move || {
            let compile = std::panic::AssertUnwindSafe(|| sandbox.compile(&binary, &manifest).map(Arc::new));
            let crashed = |_| Err(LoadError::Unstartable("the compiler crashed".into()));
            compiled.set(std::panic::catch_unwind(compile).unwrap_or_else(crashed)).ok();
        });
    }

    /// How its compilation ended; none while it has not.
    pub(crate) fn verdict(&self) -> Option<Result<(), &LoadError>> {
        Some(self.compiled.get()?.as_ref().map(drop))
    }

    async fn code(&self) -> Compiled {
        self.start_compiling();
        self.compiled.wait().await.clone()
    }

    async fn run<T: Send + 'static>(&self, call: impl AsyncFnOnce(&Code) -> Report<T> + Send + 'static) -> Report<T> {
        let code = match self.code().await {
            Ok(code) => code,
            Err(error) => return Report::failed(error),
        };
        let running = tokio::task::spawn_blocking(move || Handle::current().block_on(call(&code)));
        running.await.unwrap_or_else(|error| Report::failed(CallError::Crashed(error.to_string())))
    }
}

/// The bytes of a plugin's file. One that is too large is refused unread.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, LoadError> {
    let (file, mut binary) = (File::open(path)?, Vec::new());
    if file.metadata()?.len() > limits::FILE as u64 {
        return Err(LoadError::TooLarge);
    }
    file.take(limits::FILE as u64 + 1).read_to_end(&mut binary)?;
    Ok(binary)
}

fn parse(json: &str, page: &Page) -> Result<Value, CallError> {
    let data = serde_json::from_str(json).map_err(|error| CallError::NotJson(error.to_string()))?;
    let records = match &data {
        Value::Array(records) => records,
        record => std::slice::from_ref(record),
    };
    let exists = |node: &Value| node.as_u64().is_some_and(|id| id < page.nodes().len() as u64);
    match records.iter().filter_map(|record| record.get(NODE_FIELD)).find(|node| !node.is_null() && !exists(node)) {
        Some(node) => Err(CallError::UnknownNode(clip(&node.to_string(), 20).into_owned())),
        None => Ok(data),
    }
}

/// A stage's candidate, checked. One with no confidence at all is none.
fn candidate(node: u32, confidence: f64, page: &Page) -> Result<Option<Candidate>, CallError> {
    let node = page.get(NodeId(node)).ok_or_else(|| CallError::UnknownNode(node.to_string()))?.id();
    if !(0.0..=1.0).contains(&confidence) {
        return Err(CallError::BadConfidence(confidence));
    }
    Ok(Some(Candidate { node, confidence: confidence as f32 }).filter(|candidate| candidate.confidence > 0.0))
}
