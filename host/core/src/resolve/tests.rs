//! Each case is a page and a script of `intent => outcome` lines. An element is shown by its `id`, or else its label.

use kashsearch_page::Page;
use kashsearch_page::fixture::page;
use kashsearch_page::refs::{Label, Refs};

use crate::intent::{Action, Batch, IntentError, Values};
use crate::resolve::{ResolveError, element};

mod caveats;
mod goals;
mod labels;
mod qualifiers;
mod replies;
mod sentences;
mod stages;
mod wording;

fn outcome(page: &Page, intent: &str) -> String {
    let error = match Batch::parse(intent, &Values::default()) {
        Ok(batch) => return outcomes(page, batch),
        Err(error) => error,
    };
    let inferred = Batch::of_prose(intent, &error).map(|batch| outcomes(page, batch));
    inferred.filter(|it| !it.starts_with("none")).unwrap_or_else(|| match error {
        IntentError::UnknownVerb { .. } => "is no verb".into(),
        error => error.to_string(),
    })
}

fn outcomes(page: &Page, mut batch: Batch) -> String {
    let mut outcomes = Vec::new();
    while let Some(step) = batch.next_step(page) {
        for (target, purpose) in step.action.targets() {
            outcomes.push(match element(page, &mut Refs::default(), target, purpose, None) {
                Ok(found) => {
                    found.node.attribute("id").map_or_else(|| Label::with_ref(found.node, None).name, Into::into)
                }
                Err(ResolveError::NotFound { .. }) => "none".into(),
                Err(ResolveError::Tie { .. }) => "tie".into(),
                Err(ResolveError::Hidden { .. }) => "hidden".into(),
                Err(error) => error.to_string(),
            });
        }
        if let Action::Fill { text, .. } = &step.action {
            outcomes.push(format!("<{}>", text.value()));
        } else if let Action::Select { options, .. } = &step.action {
            outcomes.extend(options.iter().map(|option| format!("<{}>", option.value())));
        }
    }
    outcomes.join(" ")
}

#[track_caller]
fn check(html: &str, script: &str) {
    let page = page(html);
    let cases = script.lines().filter_map(|line| line.trim().split_once(" => "));
    let wrong = |(intent, expected): (&str, &str)| {
        let actual = outcome(&page, intent);
        (actual != expected).then(|| format!("{intent} => {actual}, not {expected}"))
    };
    assert!(script.contains(" => "));
    let faults: Vec<_> = cases.filter_map(wrong).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// A page of one button a line.
fn buttons(labels: &str) -> String {
    labels.split('|').map(|label| format!("<p><button>{label}</button></p>")).collect()
}
