//! Runs the built-in kinds in tests.

use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use kashsearch_page::evaluator::{Evaluator, NoBrowser};
use kashsearch_page::fixture;
use kashsearch_page::refs::Refs;

use super::{BuiltIn, Data, Format, Request, choose};

/// The first reply to `what` on the page of `html`.
pub fn reply(html: &str, what: &str, format: Format) -> String {
    let (page, evaluator) = (Arc::new(fixture::page(html)), Arc::new(NoBrowser) as Arc<dyn Evaluator>);
    let extractor = choose(&BuiltIn::all(), what).unwrap().extractor;
    let request = Request::new(&page, &evaluator, what, None);
    let Poll::Ready(value) = extractor.extract(&request).as_mut().poll(&mut Context::from_waker(Waker::noop())) else {
        panic!("built-in kinds wait for nothing")
    };
    Data::new(extractor.name(), value.unwrap()).reply(format, 0..usize::MAX, &page, &mut Refs::default()).unwrap().0
}
