//! Compiles components, and links them to the host's functions and to a WASI that leads nowhere.

mod cache;
mod call;
mod clock;
mod memory;
mod tools;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use kashsearch_text::{clip, squash};
use wasmtime::component::{Component, HasSelf, InstancePre, Linker};
use wasmtime::{Cache, Config, Engine};

use self::bindings::exports::kashsearch::plugin::{action, extractor, stage};
pub use self::call::Report;
pub(crate) use self::call::{Call, Question, cause, tick};
pub(crate) use self::memory::Budget;
pub use self::tools::{Request, Tools};
pub(crate) use self::tools::{ToolClient, serve};
use crate::error::LoadError;
use crate::manifest::{Kind, Manifest};
use crate::{binary, bundled, interpreter};

#[expect(missing_docs, reason = "wit/ has the comments")]
pub(crate) mod bindings {
    wasmtime::component::bindgen!({
        path: "../../wit",
        inline: "
            package kashsearch:host;
            world plugin {
                include kashsearch:plugin/extractor-and-stage-plugin@1.1.0;
                include kashsearch:plugin/action-plugin@1.1.0;
            }
        ",
        imports: {
            "kashsearch:plugin/model.[method]page.evaluate": async,
            "kashsearch:plugin/log.write": trappable,
            "kashsearch:plugin/tools": async | trappable,
        },
        exports: { default: async },
    });
}

const GUEST_STACK: usize = 1 << 20;
/// Host functions run on what a guest leaves of this, and matching a selector recurses.
const WHOLE_STACK: usize = 8 << 20;
/// The size from which a binary keeps every core busy for seconds.
const LONG_COMPILATION: usize = 4 << 20;

/// Where plugins are compiled and run. It is cheap to make and to clone.
#[derive(Clone)]
pub struct Sandbox {
    cache: Option<PathBuf>,
    /// Made on first use, so that start-up does not pay for it.
    linker: Arc<OnceLock<Result<Linker<Call>, LoadError>>>,
    interpreter: Arc<OnceLock<Result<Arc<Code>, LoadError>>>,
}

/// A plugin's machine code, linked and ready to be instantiated.
pub(crate) struct Code {
    linked: InstancePre<Call>,
    extractor: Option<extractor::GuestIndices>,
    stage: Option<stage::GuestIndices>,
    action: Option<action::GuestIndices>,
}

impl Sandbox {
    /// A sandbox that keeps compiled code in the folder `cache`, which it takes for its own.
    pub fn new(cache: Option<PathBuf>) -> Self {
        Self { cache, linker: Arc::default(), interpreter: Arc::default() }
    }

    /// The JavaScript interpreter. This blocks while it is compiled, which happens on first need.
    pub(crate) fn interpreter(&self) -> Result<Arc<Code>, LoadError> {
        let binary = bundled::interpreter();
        self.interpreter.get_or_init(|| self.compile(binary, &binary::inspect(binary)?).map(Arc::new)).clone()
    }

    /// Compiles `binary` and starts it once, so that whatever is wrong with it shows now. This blocks.
    pub(crate) fn compile(&self, binary: &[u8], manifest: &Manifest) -> Result<Code, LoadError> {
        let linker = self.linker()?;
        // In a pool that all shared, a small plugin would queue behind a large one.
        let pool = rayon::ThreadPoolBuilder::new();
        let pool = if binary.len() > LONG_COMPILATION { pool.start_handler(|_| give_way()) } else { pool };
        let pool = pool.build().map_err(|error| unstartable(error.into()))?;
        let component = pool.install(|| Component::from_binary(linker.engine(), binary)).map_err(unstartable)?;

        let linked = linker.instantiate_pre(&component).map_err(mismatch)?;
        let extractor = manifest.is(Kind::Extractor).then(|| extractor::GuestIndices::new(&linked));
        let stage = manifest.is(Kind::Stage).then(|| stage::GuestIndices::new(&linked));
        let (extractor, stage) = (extractor.transpose().map_err(mismatch)?, stage.transpose().map_err(mismatch)?);
        let action = manifest.is(Kind::Action).then(|| action::GuestIndices::new(&linked));
        let code = Code { extractor, stage, action: action.transpose().map_err(mismatch)?, linked };
        code.rehearse()?;
        Ok(code)
    }

    /// The engine, for a guest that is no plugin.
    pub(crate) fn engine(&self) -> Result<&Engine, LoadError> {
        self.linker().map(Linker::engine)
    }

    fn linker(&self) -> Result<&Linker<Call>, LoadError> {
        self.linker.get_or_init(|| self.link().map_err(unstartable)).as_ref().map_err(Clone::clone)
    }

    fn link(&self) -> wasmtime::Result<Linker<Call>> {
        let mut config = Config::new();
        config.epoch_interruption(true).max_wasm_stack(GUEST_STACK).async_stack_size(WHOLE_STACK);
        config.cache(self.open_cache());
        let mut linker = Linker::new(&Engine::new(&config)?);
        wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
        bindings::Plugin::add_to_linker::<_, HasSelf<_>>(&mut linker, |call| call)?;
        interpreter::add_to_linker(&mut linker)?;
        Ok(linker)
    }

    /// Plugins work without a cache, so a folder that cannot be written or trusted only costs time.
    fn open_cache(&self) -> Option<Cache> {
        let opened = cache::open(self.cache.as_ref()?);
        opened.inspect_err(|error| tracing::warn!("compiled plugins are not cached: {error:#}")).ok()
    }
}

/// Lets the browser and other tools go before this thread. Elsewhere than on Linux, that would affect the whole process.
pub fn give_way() {
    #[cfg(target_os = "linux")]
    rustix::process::nice(10).ok();
}

fn mismatch(error: wasmtime::Error) -> LoadError {
    LoadError::Mismatch(brief(&error))
}

fn unstartable(error: wasmtime::Error) -> LoadError {
    LoadError::Unstartable(brief(&error))
}

/// An error and its causes on one short line. They may quote names from the plugin.
fn brief(error: &wasmtime::Error) -> String {
    clip(&squash(&format!("{error:#}")), 240).into_owned()
}
