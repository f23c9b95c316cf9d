//! What a suite prints when it has ended.

use std::time::Duration;

use kashsearch_text::{count, list};
use kashsearch_trace::{Flow, FlowStatus, duration, tally};
use serde_json::{Value, json};

use crate::cli::report::{Report, Status};
use crate::{ReplayedStep, StepStatus};

/// How many steps of one flow are named for each kind of news.
const MAX_NAMED: usize = 5;

pub(super) fn report(flows: Vec<Flow>, notes: &[String], time: Duration) -> Report {
    let counts = tally(&flows);
    let mut lines = Vec::from_iter(flows.iter().flat_map(describe));
    lines.extend(notes.iter().map(|note| format!("note: {note}")));
    let statuses = Vec::from_iter(counts.iter().map(|(status, number)| format!("{number} {status}")));
    lines.push(format!(
        "{} in {}: {}",
        count(flows.len(), "flow"),
        duration(time.as_millis() as u64),
        statuses.join(", ")
    ));

    let (status, kind) = match counts.keys().next() {
        Some(FlowStatus::Failed) => (Status::Failed, Some("replay")),
        Some(FlowStatus::Broken) => (Status::Incomplete, Some("recording")),
        _ => (Status::Success, None),
    };
    let data = json!({ "flows": Value::from_iter(flows.iter().map(data)) });
    Report { status, text: lines.join("\n"), data, kind: kind.map(String::from), flows, ..Report::default() }
}

/// A line for `flow`, and under it one for each thing that needs a look.
fn describe(flow: &Flow) -> Vec<String> {
    let time = if flow.ms() > 0 { format!(" ({})", duration(flow.ms())) } else { String::new() };
    let mut details =
        Vec::from_iter(flow.earlier.iter().zip(1..).map(|(run, n)| format!("try {n}: {}", run.headline())));
    details.extend(flow.failure().map(|_| flow.headline().into()));
    let healed = flow.numbered().filter(|(_, step)| step.status == StepStatus::Healed);
    let healed = healed.map(|(number, step)| format!("step {number} {} ({})", step.what, step.remarks.join("; ")));
    let problems =
        flow.numbered().flat_map(|(n, step)| step.problems().into_iter().map(move |it| format!("step {n} {it}")));
    for (label, items) in
        [("healed", list(healed, MAX_NAMED, "step")), ("page errors", list(problems, MAX_NAMED, "other"))]
    {
        details.extend((!items.is_empty()).then(|| format!("{label}: {items}")));
    }
    let heading = format!("{:<7} {}{time}", flow.status(), flow.name);
    [heading].into_iter().chain(details.iter().map(|detail| format!("{:8}{detail}", ""))).collect()
}

fn data(flow: &Flow) -> Value {
    json!({
        "name": flow.name,
        "status": flow.status(),
        "ms": flow.ms(),
        "tries": flow.earlier.len() + 1,
        "text": flow.reply,
        "steps": Vec::from_iter(flow.steps.iter().map(ReplayedStep::of)),
    })
}
