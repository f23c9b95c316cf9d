//! One call of a plugin: a fresh instance, its limits and its log.
//!
//! Three things keep a call to its time. Guest code checks its [`Clock`] at every tick; the host's own loops do the
//! same; and the clock's cutoff ends a wait in `evaluate` or WASI.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use kashsearch_page::evaluator::{Evaluator, NoBrowser};
use kashsearch_page::{Page, Span};
use wasmtime::component::{Instance, Resource, ResourceTable};
use wasmtime::{Engine, Store, Trap, UpdateDeadline};
use wasmtime_wasi::p2::OutputStream;
use wasmtime_wasi::p2::pipe::MemoryOutputPipe;
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

use super::bindings::exports::kashsearch::plugin::stage::Candidate;
use super::bindings::kashsearch::plugin::{log, requests, settings};
use super::clock::Clock;
use super::memory::Budget;
use super::{Code, ToolClient, brief, mismatch, unstartable};
use crate::error::{CallError, LoadError};
use crate::interpreter::Program;
use crate::limits;
use crate::manifest::Kind;

const TICK: Duration = Duration::from_millis(10);
/// The first start also prepares the memory image, and the machine may be busy compiling.
const REHEARSAL_TIME: Duration = Duration::from_secs(10);

/// What came of a call.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report<T> {
    /// The plugin's answer, or why there is none.
    pub outcome: Result<T, CallError>,
    /// All that it logged or printed.
    pub log: String,
}

impl<T> Report<T> {
    /// The report on a call that ended with `error`, and logged nothing.
    pub fn failed(error: impl Into<CallError>) -> Self {
        Self { outcome: Err(error.into()), log: String::new() }
    }

    pub(crate) fn and_then<U>(self, check: impl FnOnce(T) -> Result<U, CallError>) -> Report<U> {
        Report { outcome: self.outcome.and_then(check), log: self.log }
    }
}

/// What a plugin is asked. Each kind can reach only its own part.
#[derive(Default)]
pub(crate) struct Question {
    pub what: String,
    pub verb: String,
    pub target: String,
    pub qualifiers: Vec<(String, String)>,
    pub action: String,
    /// As JSON.
    pub values: String,
}

/// All that a plugin can reach. It has one page and one request, so their handles carry no information.
pub(crate) struct Call {
    pub page: Arc<Page>,
    pub scope: Span,
    pub evaluator: Arc<dyn Evaluator>,
    /// It is started anew when the call runs.
    pub clock: Clock,
    /// As JSON.
    pub settings: String,
    /// What the interpreter is to run, if that is the guest.
    pub program: Option<Program>,
    /// Only an action has them.
    pub tools: Option<ToolClient>,
    question: Question,
    log: MemoryOutputPipe,
    budget: Budget,
    wasi: WasiCtx,
    resources: ResourceTable,
}

impl Call {
    pub fn new(page: &Arc<Page>, scope: Option<Span>, evaluator: &Arc<dyn Evaluator>, question: Question) -> Self {
        let log = MemoryOutputPipe::new(limits::LOG);
        // Nothing is inherited or opened, which leaves clocks, random numbers and output into the log.
        let mut wasi = WasiCtx::builder();
        wasi.stdout(log.clone()).stderr(log.clone()).max_random_size(limits::OUTPUT as u64);
        wasi.allow_tcp(false).allow_udp(false).allow_ip_name_lookup(false);
        Self {
            page: Arc::clone(page),
            scope: scope.unwrap_or(page.root().span()),
            evaluator: Arc::clone(evaluator),
            clock: Clock::start(Duration::ZERO),
            settings: "{}".into(),
            program: None,
            tools: None,
            question,
            log,
            budget: Budget::default(),
            wasi: wasi.build(),
            resources: ResourceTable::new(),
        }
    }

    /// A call that is about no page.
    pub fn without_page(question: Question) -> Self {
        Self::new(&Arc::new(Page::blank()), None, &(Arc::new(NoBrowser) as _), question)
    }
}

impl Code {
    /// The extractor's JSON.
    pub async fn extract(&self, call: Call) -> Report<String> {
        let Some(indices) = &self.extractor else { return Report::failed(LoadError::NotExported(Kind::Extractor)) };
        let report = self.run(call, limits::EXTRACTOR_TIME, async |store, instance| {
            let extractor = indices.load(&mut *store, instance)?;
            extractor.call_extract(store, Resource::new_borrow(0), Resource::new_borrow(0)).await
        });
        report.await.and_then(|answer| answer.map_err(CallError::Declined))
    }

    /// The stage's candidates, unchecked.
    pub async fn resolve(&self, call: Call) -> Report<Vec<Candidate>> {
        let Some(indices) = &self.stage else { return Report::failed(LoadError::NotExported(Kind::Stage)) };
        let report = self.run(call, limits::STAGE_TIME, async |store, instance| {
            let stage = indices.load(&mut *store, instance)?;
            stage.call_resolve(store, Resource::new_borrow(0), Resource::new_borrow(0)).await
        });
        report.await.and_then(|answer| answer.map_err(CallError::Declined))
    }

    /// The action's JSON.
    pub async fn act(&self, call: Call) -> Report<String> {
        let Some(indices) = &self.action else { return Report::failed(LoadError::NotExported(Kind::Action)) };
        let report = self.run(call, limits::ACTION_TIME, async |store, instance| {
            indices.load(&mut *store, instance)?.call_run(store, Resource::new_borrow(0)).await
        });
        report.await.and_then(|answer| answer.map_err(CallError::Declined))
    }

    /// What the plugin in `program` says of itself, as JSON. Only the interpreter can tell. This blocks.
    pub fn describe(&self, program: Program) -> Result<String, LoadError> {
        let call = Call { program: Some(program), ..Call::without_page(Question::default()) };
        let described = self.run_at_load(call, async |store, instance| {
            let manifest = instance.get_typed_func::<(), (Result<String, String>,)>(&mut *store, "manifest")?;
            manifest.call_async(store, ()).await
        });
        described?.0.map_err(|message| LoadError::Script(brief(&wasmtime::Error::msg(message))))
    }

    /// Starts the plugin and checks the types of its exports, without calling them. This blocks.
    pub(super) fn rehearse(&self) -> Result<(), LoadError> {
        let checked = self.run_at_load(Call::without_page(Question::default()), async |store, instance| {
            let extractor = self.extractor.as_ref().map(|indices| indices.load(&mut *store, instance).map(drop));
            let stage = self.stage.as_ref().map(|indices| indices.load(&mut *store, instance).map(drop));
            let action = self.action.as_ref().map(|indices| indices.load(&mut *store, instance).map(drop));
            Ok([extractor, stage, action].into_iter().flatten().collect::<Result<(), _>>())
        });
        checked?.map_err(mismatch)
    }

    /// Like [`Self::run`], for a thread that is no runtime's.
    fn run_at_load<T>(
        &self,
        call: Call,
        enter: impl AsyncFnOnce(&mut Store<Call>, &Instance) -> wasmtime::Result<T>,
    ) -> Result<T, LoadError> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
        let report =
            runtime.map_err(|error| unstartable(error.into()))?.block_on(self.run(call, REHEARSAL_TIME, enter));
        report.outcome.map_err(|error| unstartable(error.into()))
    }

    async fn run<T>(
        &self,
        mut call: Call,
        limit: Duration,
        enter: impl AsyncFnOnce(&mut Store<Call>, &Instance) -> wasmtime::Result<T>,
    ) -> Report<T> {
        let _ticking = tick(self.linked.engine().clone());
        call.clock = Clock::start(limit);
        let cutoff = call.clock.cutoff();
        let mut store = Store::new(self.linked.engine(), call);
        store.limiter(|call| &mut call.budget);
        store.set_hostcall_fuel(limits::OUTPUT);
        store.set_epoch_deadline(1);
        store.epoch_deadline_callback(|store| {
            store.data().clock.check()?;
            Ok(UpdateDeadline::Yield(1))
        });

        let running = async {
            let instance = self.linked.instantiate_async(&mut store).await?;
            enter(&mut store, &instance).await
        };
        let ended = tokio::select! {
            biased;
            result = running => Some(result),
            () = cutoff => None,
        };
        let log = store.data().log.contents();
        // A guest that ran into a limit may have carried on with half an answer, or crashed over it.
        let outcome = match ended {
            _ if log.len() == limits::LOG => Err(CallError::HugeLog),
            Some(result) if store.data().clock.check().is_ok() => result.map_err(|error| cause(&error)),
            _ => Err(CallError::TimedOut(limit)),
        };
        Report { outcome, log: String::from_utf8_lossy(&log).into_owned() }
    }
}

/// Advances the engine's epoch until the result is dropped, so that an idle host has no timer.
pub(crate) fn tick(engine: Engine) -> impl Sized {
    let (guard, dropped) = mpsc::channel::<()>();
    std::thread::spawn(move || {
        while dropped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            engine.increment_epoch();
        }
    });
    guard
}

pub(crate) fn cause(error: &wasmtime::Error) -> CallError {
    if let Some(own) = error.downcast_ref::<CallError>() {
        return own.clone();
    }
    let message = error.root_cause().to_string();
    match error.downcast_ref::<Trap>() {
        Some(Trap::StackOverflow) => CallError::StackOverflow,
        Some(Trap::UnreachableCodeReached) => CallError::Crashed("a panic or an abort".into()),
        // Compilers keep a second stack in linear memory, and that one overflows by running out of bounds.
        Some(Trap::MemoryOutOfBounds) => CallError::Crashed("a stack overflow or a stray pointer".into()),
        // Wasmtime keeps this error's type to itself.
        _ if message.contains("fuel allocated for hostcalls") => CallError::HugeOutput,
        _ => CallError::Crashed(message),
    }
}

impl WasiView for Call {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.resources }
    }
}

impl log::Host for Call {
    fn write(&mut self, line: String) -> wasmtime::Result<()> {
        self.log.write((line + "\n").into()).map_err(|_| CallError::HugeLog.into())
    }
}

impl settings::Host for Call {
    fn all(&mut self) -> String {
        self.settings.clone()
    }
}

impl requests::Host for Call {}

impl requests::HostInvocation for Call {
    fn action(&mut self, _: Resource<requests::Invocation>) -> String {
        self.question.action.clone()
    }

    fn values(&mut self, _: Resource<requests::Invocation>) -> String {
        self.question.values.clone()
    }

    fn drop(&mut self, _: Resource<requests::Invocation>) -> wasmtime::Result<()> {
        Ok(())
    }
}

impl requests::HostExtraction for Call {
    fn what(&mut self, _: Resource<requests::Extraction>) -> String {
        self.question.what.clone()
    }

    fn drop(&mut self, _: Resource<requests::Extraction>) -> wasmtime::Result<()> {
        Ok(())
    }
}

impl requests::HostLookup for Call {
    fn verb(&mut self, _: Resource<requests::Lookup>) -> String {
        self.question.verb.clone()
    }

    fn target(&mut self, _: Resource<requests::Lookup>) -> String {
        self.question.target.clone()
    }

    fn qualifiers(&mut self, _: Resource<requests::Lookup>) -> Vec<(String, String)> {
        self.question.qualifiers.clone()
    }

    fn drop(&mut self, _: Resource<requests::Lookup>) -> wasmtime::Result<()> {
        Ok(())
    }
}
