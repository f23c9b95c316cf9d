//! One version of one plugin: known at once by its manifest, and compiled in the background or interpreted.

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
use kashsearch_text::values::Values;
use parking_lot::Mutex;
use serde_json::{Map, Value, json};
use tokio::runtime::Handle;
use tokio::sync::SetOnce;

use crate::error::{CallError, LoadError};
use crate::interpreter::Program;
use crate::manifest::Manifest;
use crate::manifest::settings::{self, Settings};
use crate::sandbox::{self, Call, Code, Question, Report, Sandbox, Tools};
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
    /// Its source if it is JavaScript, and its code therefore the interpreter's.
    program: Option<Program>,
}

impl Plugin {
    /// The plugin in the file at `path`, with the settings beside it. This blocks, since only the interpreter can tell
    /// what one in JavaScript is. Any other is not compiled yet.
    pub fn load(sandbox: &Sandbox, path: &Path) -> Result<Self, LoadError> {
        Self::of_file(sandbox, path, read(path)?)?.with_settings(&settings::read(path)?)
    }

    /// Like [`Self::load`], on a thread that may block.
    pub async fn load_in_background(sandbox: &Sandbox, path: &Path) -> Result<Self, LoadError> {
        Self::open(sandbox, path, read(path)?).await?.with_settings(&settings::read(path)?)
    }

    /// The plugin in a file of this name and content, with its default settings.
    pub(crate) async fn open(sandbox: &Sandbox, name: &Path, content: Vec<u8>) -> Result<Self, LoadError> {
        let (sandbox, name) = (sandbox.clone(), name.to_owned());
        let opening = tokio::task::spawn_blocking(move || Self::of_file(&sandbox, &name, content));
        opening.await.unwrap_or_else(|error| Err(LoadError::Unstartable(error.to_string())))
    }

    fn of_file(sandbox: &Sandbox, name: &Path, content: Vec<u8>) -> Result<Self, LoadError> {
        if !is_javascript(name) {
            return Self::new(sandbox, content);
        }
        let (program, interpreter) = (Program::plugin(&content)?, sandbox.interpreter()?);
        let written = serde_json::from_str(&interpreter.describe(program.clone())?);
        Ok(Self {
            manifest: Manifest::from_written(&written.unwrap_or_default())?,
            size: content.len(),
            compiling_since: OnceLock::new(),
            sandbox: sandbox.clone(),
            binary: Mutex::new(None),
            compiled: Arc::new(SetOnce::new_with(Some(Ok(interpreter)))),
            program: Some(program),
        })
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
            program: None,
        })
    }

    /// The same plugin, with settings as they were `typed` on a command line in place of those in force.
    pub fn configured(self, typed: &Values) -> Result<Self, LoadError> {
        let mut chosen = self.manifest.settings().clone();
        chosen.extend(self.manifest.parse_settings(typed));
        self.with_settings(&chosen)
    }

    pub(crate) fn with_settings(self, chosen: &Settings) -> Result<Self, LoadError> {
        Ok(Self { manifest: self.manifest.with_settings(chosen)?, ..self })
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
        self.run(call, async move |code, call| code.extract(call).await.and_then(|json| parse(&json, &page))).await
    }

    /// Runs its stage, once it is compiled.
    pub async fn resolve(&self, request: &resolve::Request<'_>) -> Report<Vec<Candidate>> {
        let qualifiers = request.qualifiers().into_iter().map(|(kind, value)| (kind.to_owned(), value)).collect();
        let (verb, target) = (request.verb().to_owned(), request.label());
        let question = Question { verb, target, qualifiers, ..Question::default() };
        let call = Call::new(request.page(), None, request.evaluator(), question);
        self.run(call, async move |code, call| code.resolve(call).await).await.and_then(|found| {
            let checked = found.iter().map(|found| candidate(found.node, found.confidence, request.page()));
            checked.filter_map(Result::transpose).collect()
        })
    }

    /// Runs one of its actions, once it is compiled. Dropping the future ends the action at its next call.
    pub async fn act(&self, action: &str, values: &Map<String, Value>, tools: &mut dyn Tools) -> Report<Value> {
        let question = Question { action: action.into(), values: json!(values).to_string(), ..Question::default() };
        let report = sandbox::serve(tools, |client| {
            let mut call = Call::without_page(question);
            call.tools = Some(client);
            self.run(call, async move |code, call| code.act(call).await)
        });
        report.await.and_then(|json| parse_json(&json))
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

    async fn run<T: Send + 'static>(
        &self,
        mut call: Call,
        enter: impl AsyncFnOnce(&Code, Call) -> Report<T> + Send + 'static,
    ) -> Report<T> {
        (call.settings, call.program) = (json!(self.manifest.settings()).to_string(), self.program.clone());
        match self.code().await {
            Ok(code) => on_own_thread(move || Handle::current().block_on(enter(&code, call))).await,
            Err(error) => Report::failed(error),
        }
    }
}

/// Runs `script`, the body of a JavaScript function, under the limits of an action.
pub async fn run_script(sandbox: &Sandbox, script: &str, values: &Values, tools: &mut dyn Tools) -> Report<Value> {
    let values = Value::from_iter(values.iter()).to_string();
    let mut call = Call::without_page(Question { values, ..Question::default() });
    call.program = Some(Program::Script(script.into()));
    let sandbox = sandbox.clone();
    let report = sandbox::serve(tools, |client| {
        call.tools = Some(client);
        on_own_thread(move || match sandbox.interpreter() {
            Ok(interpreter) => Handle::current().block_on(interpreter.act(call)),
            Err(error) => Report::failed(error),
        })
    });
    report.await.and_then(|json| parse_json(&json))
}

async fn on_own_thread<T: Send + 'static>(run: impl FnOnce() -> Report<T> + Send + 'static) -> Report<T> {
    tokio::task::spawn_blocking(run).await.unwrap_or_else(|error| Report::failed(CallError::Crashed(error.to_string())))
}

/// Whether a file of this name is for the interpreter.
pub(crate) fn is_javascript(name: &Path) -> bool {
    name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("js"))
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

fn parse_json(json: &str) -> Result<Value, CallError> {
    serde_json::from_str(json).map_err(|error| CallError::NotJson(error.to_string()))
}

/// An extractor's data, checked.
fn parse(json: &str, page: &Page) -> Result<Value, CallError> {
    let data = parse_json(json)?;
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
