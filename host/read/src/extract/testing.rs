//! Runs the built-in kinds in tests.

use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use kashsearch_page::evaluator::{Evaluator, NoBrowser};
use kashsearch_page::refs::Refs;
use kashsearch_page::{Page, fixture};
use serde_json::Value;

use super::{BuiltIn, Data, Format, Request, choose};

/// The first reply to `what` on the page of `html`.
pub fn reply(html: &str, what: &str, format: Format) -> String {
    let page = Arc::new(fixture::page(html));
    let (name, value) = extracted(&page, what, None);
    Data::new(&name, value).reply(format, 0..usize::MAX, &page, &mut Refs::default()).unwrap().0
}

/// The name of the kind that `what` calls for, and its data. `first` is where a list that is being collected began.
pub fn extracted(page: &Arc<Page>, what: &str, first: Option<&Page>) -> (String, Value) {
    let evaluator = Arc::new(NoBrowser) as Arc<dyn Evaluator>;
    let extractor = choose(&BuiltIn::all(), what).unwrap().extractor;
    let request = Request::new(page, &evaluator, what, None);
    let request = first.map_or(request, |first| request.continuing(first, first.root().span()));
    let Poll::Ready(value) = extractor.extract(&request).as_mut().poll(&mut Context::from_waker(Waker::noop())) else {
        panic!("built-in kinds wait for nothing")
    };
    (extractor.name().to_owned(), value.unwrap())
}
