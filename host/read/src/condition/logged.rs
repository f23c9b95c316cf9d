//! Judges claims about a page's requests and console.

use kashsearch_language::condition::{Comparison, Logged};
use kashsearch_report::log::Entry;
use kashsearch_report::traffic::Pattern;
use kashsearch_text::escape::quote;
use kashsearch_text::{count, list};

use super::{Finding, MAX_LISTED};

pub(super) fn check(claim: &Logged, log: &[Entry]) -> Finding {
    let faults = |of_requests| log.iter().filter(move |it| it.is_fault() && it.request().is_some() == of_requests);
    match claim {
        Logged::ConsoleErrors(comparison) => counted(faults(false).collect(), "console error", *comparison),
        Logged::FailedRequests(comparison) => counted(faults(true).collect(), "failed request", *comparison),
        Logged::Answered { method, address, statuses } => {
            // As a glob it has to reach the end of the path, so that `/api/save` is not `/api/save-draft`.
            let pattern = format!("*{address}").parse::<Pattern>().ok();
            let requests = || log.iter().rev().filter_map(|entry| Some((entry, entry.request()?)));
            let latest = requests().find(|(_, request)| {
                method.as_ref().is_none_or(|method| *method == request.method)
                    && pattern.as_ref().is_some_and(|pattern| pattern.matches(&request.url))
            });
            let Some((entry, request)) = latest else {
                let others = requests().filter(|(_, request)| request.is_data).map(|(entry, _)| entry.to_string());
                return unanswered(method.as_deref(), address, list(others, MAX_LISTED, "other"));
            };
            Finding { is_true: request.status.map(|status| statuses.contains(&status)), actual: entry.to_string() }
        }
    }
}

fn counted(faults: Vec<&Entry>, noun: &str, comparison: Comparison) -> Finding {
    let mut actual = count(faults.len(), noun);
    if !faults.is_empty() {
        actual += &format!(": {}", list(faults.iter().map(ToString::to_string), MAX_LISTED, "other"));
    }
    Finding::decided(comparison.holds_for(faults.len() as f64), actual)
}

fn unanswered(method: Option<&str>, address: &str, others: String) -> Finding {
    let others = if others.is_empty() { others } else { format!("; newest first: {others}") };
    let (kind, address) = (method.unwrap_or("request"), quote(address, 80));
    Finding::undecided(format!("no {kind} to {address} was answered since the page opened{others}"))
}
