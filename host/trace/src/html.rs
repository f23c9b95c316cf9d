//! Flows as one page that needs no other file, no network and no script.

mod step;

use std::collections::BTreeMap;
use std::fmt;

use kashsearch_text::count;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{Flow, FlowStatus, Step, StepStatus, duration, tally};

const STYLE: &str = include_str!("html/report.css");
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
/// How many steps before a failure are shown with it.
const LEAD_UP: usize = 1;

/// What a report is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// Replays, which stop at a failure.
    Flows,
    /// Agents' sessions, which go on after one.
    Sessions,
}

/// A report. It displays as HTML.
pub struct Report<'a> {
    /// What its flows are.
    pub subject: Subject,
    /// Its heading.
    pub title: &'a str,
    /// When it began, in words.
    pub began: &'a str,
    /// How long it took, in milliseconds.
    pub ms: u64,
    /// What ran.
    pub flows: &'a [Flow],
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (counts, mut flows) = (self.counts(), Vec::from_iter(self.flows));
        flows.sort_by_key(|flow| flow.status());
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (self.verdict(&counts)) " · " (self.title) }
                    link rel="icon" href="data:,";
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    (self.header(&counts))
                    main { @for (place, flow) in flows.iter().enumerate() { (self.flow(flow, &format!("f{place}"))) } }
                    footer.muted { "KashSearch " (env!("CARGO_PKG_VERSION")) ". Secrets and passwords are hidden." }
                }
            }
        };
        f.write_str(&page.into_string())
    }
}

impl Report<'_> {
    /// How many flows have each status or, in sessions, how many calls.
    fn counts(&self) -> BTreeMap<FlowStatus, usize> {
        if self.subject == Subject::Flows {
            return tally(self.flows);
        }
        let mut counts = BTreeMap::new();
        for step in self.flows.iter().flat_map(|flow| &flow.steps) {
            *counts.entry(if has_failed(step) { FlowStatus::Failed } else { FlowStatus::Passed }).or_default() += 1;
        }
        counts
    }

    /// `2 of 6 flows failed`.
    fn verdict(&self, counts: &BTreeMap<FlowStatus, usize>) -> String {
        let failed: usize = counts.range(..=FlowStatus::Broken).map(|(_, number)| number).sum();
        let all = |noun| count(counts.values().sum(), noun);
        match (self.subject, failed) {
            (Subject::Flows, 0) => format!("{} passed", all("flow")),
            (Subject::Flows, _) => format!("{failed} of {} failed", all("flow")),
            (Subject::Sessions, 0) => format!("{}, none failed", all("call")),
            (Subject::Sessions, _) => format!("{}, {failed} failed", all("call")),
        }
    }

    fn header(&self, counts: &BTreeMap<FlowStatus, usize>) -> Markup {
        html! {
            header {
                p.subject { (self.title) }
                h1 { (self.verdict(counts)) }
                p.muted { (self.began) " · " (duration(self.ms)) }
                .bar aria-hidden="true" {
                    @for (status, number) in counts { i class=(class(status)) style={ "flex:" (number) } {} }
                }
                ul.figures { @for (status, number) in counts { li class=(class(status)) { b { (number) } " " (status) } } }
            }
        }
    }

    fn flow(&self, flow: &Flow, id: &str) -> Markup {
        let problems = flow.steps.iter().map(|step| step.problems().len()).sum();
        let (body, noun) = match self.subject {
            Subject::Flows => (tries(flow, id), "step"),
            Subject::Sessions => (calls(flow, id), "call"),
        };
        html! {
            details.flow.(class(&flow.status())) open[self.flows.len() == 1 || flow.failure().is_some()] {
                summary {
                    @if self.subject == Subject::Flows { span.badge { (flow.status()) } }
                    h2 { (flow.name) }
                    span.facts {
                        @if problems > 0 { span.warning { (count(problems, "page error")) } }
                        @if !flow.earlier.is_empty() { span { (flow.earlier.len() + 1) " tries" } }
                        @if flow.ms() > 0 { span { (count(flow.steps.len(), noun)) } span { (duration(flow.ms())) } }
                    }
                }
                (body)
            }
        }
    }
}

/// A session's calls in order, after links to those that failed.
fn calls(session: &Flow, id: &str) -> Markup {
    html! {
        @if session.failure().is_some() {
            ul.failures {
                @for (number, call) in session.numbered().filter(|(_, call)| has_failed(call)) {
                    li { a href={ "#" (id) "-" (number) } { "Call " (number) } " " (call.error) }
                }
            }
        }
        (steps(&Vec::from_iter(session.numbered()), id))
    }
}

/// A flow's last run, after those that failed before it.
fn tries(flow: &Flow, id: &str) -> Markup {
    html! {
        @for (earlier, number) in flow.earlier.iter().zip(1..) {
            details.fold.earlier {
                summary { "Try " (number) ": " (earlier.headline()) }
                (run(earlier, &format!("{id}-try{number}")))
            }
        }
        (run(flow, id))
    }
}

/// The steps of one run. Around a failure, all but the steps that led up to it are folded away.
fn run(run: &Flow, id: &str) -> Markup {
    let all = Vec::from_iter(run.numbered());
    let Some((failed, _)) = run.failure() else { return steps(&all, id) };
    let (ran, not_run) = all.split_at(failed);
    let (earlier, last) = ran.split_at(failed.saturating_sub(LEAD_UP + 1));
    html! {
        @if !earlier.is_empty() { details.fold { summary { (count(earlier.len(), "earlier step")) } (steps(earlier, id)) } }
        (steps(last, id))
        @if !not_run.is_empty() { details.fold { summary { (count(not_run.len(), "step")) " not run" } (steps(not_run, id)) } }
    }
}

fn steps(steps: &[(usize, &Step)], id: &str) -> Markup {
    html! { @for (number, it) in steps { (step::render(it, *number, &format!("{id}-{number}"))) } }
}

fn has_failed(step: &Step) -> bool {
    step.status == StepStatus::Failed
}

/// A status as the name of a CSS class.
fn class(status: &impl fmt::Debug) -> String {
    format!("{status:?}").to_lowercase()
}

#[cfg(test)]
mod tests {
    use kashsearch_report::log::{Entry, Request};

    use super::*;
    use crate::Picture;

    fn page(flows: &[Flow]) -> String {
        Report { subject: Subject::Flows, title: "<x-title>", began: "", ms: 0, flows }.to_string()
    }

    #[test]
    fn whatever_a_page_says_stays_text() {
        let text = || String::from("\"'><x-evil>");
        let request =
            Request { method: text(), address: text(), outcome: text(), has_failed: true, ..Request::default() };
        let step = Step {
            what: text(),
            status: StepStatus::Failed,
            remarks: vec![text()],
            ms: 0,
            error: text(),
            reply: text(),
            url: text(),
            pictures: vec![Picture { data: text(), caption: text(), ..Picture::default() }],
            log: vec![Entry::Request(request), Entry::Console { level: text(), text: text() }],
        };
        let html = page(&[Flow { name: text(), steps: vec![step], reply: text(), ..Flow::default() }]);
        assert!(html.contains("x-evil") && !html.contains("<x-") && !html.contains("\"'"));
    }

    #[test]
    fn failures_come_first() {
        let passed = Step { status: StepStatus::Passed, ..Step::default() };
        let fine = Flow { name: "a-fine".into(), steps: vec![passed], ..Flow::default() };
        let html = page(&[fine, Flow::broken("b-broken".into(), "why".into())]);
        assert!(html.find("b-broken").unwrap() < html.find("a-fine").unwrap() && html.contains("1 of 2 flows failed"));
    }
}
