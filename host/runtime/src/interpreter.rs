//! Runs JavaScript with no toolchain: one-file plugins, and scripts.
//!
//! The interpreter is a component like any plugin, in the same sandbox. It is given the source of its program and of
//! the SDK through the imports in `plugins/interpreter/interpreter.wit`, which is no part of the public interface.

use std::sync::Arc;
use std::time::SystemTime;

use wasmtime::StoreContextMut;
use wasmtime::component::Linker;

use crate::error::LoadError;
use crate::limits;
use crate::project::kit;
use crate::sandbox::Call;

/// What the interpreter is to run.
#[derive(Clone)]
pub(crate) enum Program {
    /// A module whose default export is a plugin.
    Plugin(Arc<str>),
    /// The body of a function.
    Script(Arc<str>),
}

impl Program {
    /// The plugin in a file of these bytes.
    pub fn plugin(bytes: &[u8]) -> Result<Self, LoadError> {
        if bytes.len() > limits::SOURCE {
            return Err(LoadError::SourceTooLarge);
        }
        let source = str::from_utf8(bytes).map_err(|_| LoadError::Unreadable("it is not UTF-8 text".into()))?;
        Ok(Self::Plugin(source.trim_start_matches('\u{feff}').into()))
    }

    fn source(&self, name: &str) -> Option<&str> {
        match (self, name) {
            (Self::Plugin(source), "plugin") | (Self::Script(source), "script") => Some(source),
            _ => kit::javascript_module(name),
        }
    }
}

/// Adds the interpreter's own imports.
pub(crate) fn add_to_linker(linker: &mut Linker<Call>) -> wasmtime::Result<()> {
    let mut root = linker.root();
    root.func_wrap("source", |store: StoreContextMut<'_, Call>, (name,): (String,)| {
        Ok((store.data().program.as_ref().and_then(|program| program.source(&name)).map(str::to_owned),))
    })?;
    root.func_wrap("now", |_, (): ()| Ok((SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64(),)))
}
