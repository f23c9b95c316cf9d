//! Holds all of a plugin's memories and tables to one budget. Wasmtime's own limits count each by itself.

use wasmtime::{ResourceLimiter, Result};

use crate::error::CallError;
use crate::limits;

/// Python's runtime is a few dozen modules.
const MAX_INSTANCES: usize = 256;
const MAX_TABLES: usize = 64;
/// Each one reserves gigabytes of address space, however small it is.
const MAX_MEMORIES: usize = 8;

#[derive(Default)]
pub(crate) struct Budget {
    spent: usize,
}

impl Budget {
    /// Ends the call rather than refusing, since few guests can say why an allocation failed.
    fn spend(&mut self, bytes: usize) -> Result<bool> {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent > limits::MEMORY { Err(CallError::OutOfMemory.into()) } else { Ok(true) }
    }
}

impl ResourceLimiter for Budget {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> Result<bool> {
        self.spend(desired - current)
    }

    fn table_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> Result<bool> {
        self.spend((desired - current).saturating_mul(size_of::<usize>()))
    }

    fn instances(&self) -> usize {
        MAX_INSTANCES
    }

    fn tables(&self) -> usize {
        MAX_TABLES
    }

    fn memories(&self) -> usize {
        MAX_MEMORIES
    }
}
