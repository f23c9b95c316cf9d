//! One fact about every node, fetched from the host in batches as it is needed.
//!
//! So a plugin that walks the whole page makes few calls, and one that looks at three nodes copies little.

use std::cell::OnceCell;

/// How many neighbouring nodes are fetched together.
const BATCH: u32 = 128;

type Batch<T> = OnceCell<Vec<T>>;

pub(crate) struct Column<T>(OnceCell<Vec<Batch<T>>>);

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self(OnceCell::new())
    }
}

impl<T> Column<T> {
    /// The fact about `node`, one of `count`. `fetch` gives it for each of the nodes that it is handed.
    pub(crate) fn get(&self, node: u32, count: u32, fetch: impl FnOnce(&[u32]) -> Vec<T>) -> &T {
        let batches = self.0.get_or_init(|| (0..count.div_ceil(BATCH)).map(|_| OnceCell::new()).collect());
        let first = node - node % BATCH;
        let batch = &batches[(node / BATCH) as usize];
        &batch.get_or_init(|| fetch(&Vec::from_iter(first..count.min(first + BATCH))))[(node - first) as usize]
    }
}
