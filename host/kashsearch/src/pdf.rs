//! Lends the browser the sandbox's PDF parser, since neither crate knows the other.

use std::path::Path;

use kashsearch_browser::PdfReader;
use kashsearch_page::evaluator::BoxFuture;
use kashsearch_runtime::pdf;

#[derive(Debug)]
pub(crate) struct Sandboxed(pub pdf::Reader);

impl PdfReader for Sandboxed {
    fn limit(&self) -> u64 {
        pdf::MAX_FILE
    }

    fn html<'a>(&'a self, name: &'a str, file: &'a Path) -> BoxFuture<'a, String> {
        Box::pin(self.0.html(name, file))
    }
}
