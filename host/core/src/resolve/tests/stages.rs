//! Other stages among the built-in ones.

use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use kashsearch_page::NodeId;
use kashsearch_page::evaluator::{BoxFuture, Evaluator, NoBrowser};
use kashsearch_page::fixture::page;
use kashsearch_page::refs::Refs;

use crate::intent::{Purpose, Target};
use crate::resolve::{Builtin, Candidate, Placement, Request, Resolver, Stage, StageError};

/// Proposes the elements whose `data-test` is the label.
struct ByAttribute(Placement);

impl Stage for ByAttribute {
    fn name(&self) -> &str {
        "attribute"
    }

    fn placement(&self) -> Placement {
        self.0
    }

    fn candidates<'a>(&'a self, request: &'a Request<'a>) -> BoxFuture<'a, Result<Vec<Candidate>, StageError>> {
        let label = request.label();
        let marked = request.page().nodes().filter(|node| node.attribute("data-test") == Some(&label));
        let ids = marked.map(|node| node.id()).chain((label == "Help").then_some(NodeId(9999)));
        Box::pin(std::future::ready(Ok(ids.map(|node| Candidate { node, confidence: 0.9 }).collect())))
    }
}

fn resolve(placement: Placement, target: &str) -> String {
    let page = Arc::new(page(
        "<ul><li>Ada <button id=ada data-test=zap>x</button><li>Bob <button id=bob data-test=zap>x</button></ul>
        <button id=named>Save</button><button id=marked data-test=Save>y</button><button id=help>Help</button>",
    ));
    let (evaluator, target, mut refs) =
        (Arc::new(NoBrowser) as Arc<dyn Evaluator>, Target::new(target), Refs::default());
    let resolver = Resolver::new([Arc::new(ByAttribute(placement)) as Arc<dyn Stage>]);
    let request = Request::new(&page, &evaluator, &target, Purpose::Click);
    let polled = pin!(resolver.resolve(&request, &mut refs)).poll(&mut Context::from_waker(Waker::noop()));
    let Poll::Ready(resolution) = polled else { panic!("nothing here waits") };
    let outcome = resolution.outcome.map(|found| format!("{} by {}", found.node.attribute("id").unwrap(), found.stage));
    let skipped = resolution.skipped.iter().map(|skipped| format!("; {skipped}"));
    outcome.unwrap_or_else(|error| error.to_string()) + &skipped.collect::<String>()
}

#[test]
fn a_stage_runs_where_it_asks_to() {
    assert_eq!(resolve(Placement::Before(Builtin::Exact), "Save"), "marked by attribute");
    assert_eq!(resolve(Placement::After(Builtin::Exact), "Save"), "named by exact");
}

#[test]
fn qualifiers_and_the_tie_rule_apply_to_it() {
    assert_eq!(resolve(Placement::After(Builtin::Fuzzy), "the zap button for Bob"), "bob by attribute");
    assert!(resolve(Placement::After(Builtin::Fuzzy), "zap").contains("fits 2"));
}

#[test]
fn one_that_fails_is_skipped() {
    assert_eq!(
        resolve(Placement::Before(Builtin::Exact), "Help"),
        "help by exact; stage attribute was skipped: it proposed node 9999, which the page does not have"
    );
}
