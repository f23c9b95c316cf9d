//! Other stages among the built-in ones.

use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use kashsearch_language::action::Purpose;
use kashsearch_language::target::Target;
use kashsearch_page::NodeId;
use kashsearch_page::evaluator::{BoxFuture, Evaluator, NoBrowser};
use kashsearch_page::fixture::page;
use kashsearch_page::refs::Refs;

use crate::{Builtin, Candidate, Dropped, Placement, Request, Resolver, Stage, StageError};

/// Proposes the elements whose `data-test` is the label, as sure as their `data-sure` says.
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
        let sure = marked.map(|node| (node.id(), node.attribute("data-sure").map_or(0.9, |it| it.parse().unwrap())));
        let all = sure.chain((label == "Help").then_some((NodeId(9999), 1.0)));
        Box::pin(std::future::ready(Ok(all.map(|(node, confidence)| Candidate { node, confidence }).collect())))
    }
}

fn with_stage<T>(placement: Placement, target: &str, run: impl FnOnce(&Resolver, &Request<'_>) -> T) -> T {
    let page = Arc::new(page(
        "<ul><li>Ada <button id=ada data-test=zap>x</button><li>Bob <button id=bob data-test=zap data-sure=0.85>x</button></ul>
        <button id=named>Save</button><button id=marked data-test=Save>y</button><button id=help>Help</button>
        <button data-test=go data-sure=0.7>Back</button><button id=leader data-test=go>Onward</button>
        <button data-test=pay data-sure=0.5>Donate</button>",
    ));
    let (evaluator, target) = (Arc::new(NoBrowser) as Arc<dyn Evaluator>, Target::new(target));
    let resolver = Resolver::new([Arc::new(ByAttribute(placement)) as Arc<dyn Stage>]);
    run(&resolver, &Request::new(&page, &evaluator, &target, Purpose::Click))
}

fn ready<T>(future: impl Future<Output = T>) -> T {
    let Poll::Ready(value) = pin!(future).poll(&mut Context::from_waker(Waker::noop())) else {
        panic!("nothing here waits")
    };
    value
}

fn resolve(placement: Placement, target: &str) -> String {
    with_stage(placement, target, |resolver, request| {
        let resolution = ready(resolver.resolve(request, &mut Refs::default()));
        let outcome =
            resolution.outcome.map(|found| format!("{} by {}", found.node.attribute("id").unwrap(), found.stage));
        let skipped = resolution.skipped.iter().map(|skipped| format!("; {skipped}"));
        outcome.unwrap_or_else(|error| error.to_string()) + &skipped.collect::<String>()
    })
}

#[test]
fn a_clear_leader_wins_and_an_unsure_candidate_is_only_suggested() {
    assert_eq!(resolve(Placement::After(Builtin::Exact), "go"), "leader by attribute");
    assert_eq!(resolve(Placement::After(Builtin::Exact), "pay"), "nothing matches \"pay\"; closest: btn: Donate(e0)");
}

#[test]
fn a_trace_says_why_a_candidate_is_dropped() {
    let dropped = |target| {
        let mut traces =
            with_stage(Placement::After(Builtin::Fuzzy), target, |resolver, request| ready(resolver.trace(request)));
        Vec::from_iter(traces.pop().unwrap().candidates.unwrap().into_iter().map(|(_, dropped)| dropped))
    };
    assert_eq!(dropped("go"), [Some(Dropped::Outranked), None]);
    assert_eq!(dropped("zap for Bob"), [Some(Dropped::Qualifier), None]);
    assert_eq!([dropped("pay"), dropped("the Save checkbox")], [[Some(Dropped::Unsure)], [Some(Dropped::Role)]]);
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
