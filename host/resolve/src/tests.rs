//! Each case is a page and a script of `intent => outcome` lines.
//!
//! An outcome gives each target's element by its `id`, or else by its label, and each text in angle brackets. A refusal
//! is `none`, `tie` or `hidden`. A sentence that did not parse is `unparsed`, so it never passes for a refusal.

mod intents;
mod labels;
mod near_misses;
mod qualifiers;
mod replies;
mod stages;
mod wording;

use kashsearch_language::action::{Action, Step};
use kashsearch_language::intent::Batch;
use kashsearch_page::Page;
use kashsearch_page::fixture::page;
use kashsearch_page::refs::{Label, Refs};
use kashsearch_text::values::{Text, Values};

use crate::parse::next_step;
use crate::{Focus, ResolveError, element};

/// The steps of `batch`, all parsed against one page.
fn steps(mut batch: Batch, page: &Page) -> Vec<Step> {
    let next = || {
        let step;
        (step, batch) = next_step(&batch, page)?;
        Some(step)
    };
    std::iter::from_fn(next).collect()
}

fn outcome(page: &Page, intent: &str) -> String {
    let Ok(batch) = Batch::parse(intent, &Values::default()) else { return "unparsed".into() };
    let is_verbless = batch.unknown_verb(String::new()).is_some();
    let mut outcomes = Vec::new();
    for Step { action, .. } in steps(batch, page) {
        for (target, purpose) in action.targets() {
            outcomes.push(match element(page, &mut Refs::default(), target, purpose, Focus::default()) {
                Ok(found) => {
                    found.node.attribute("id").map_or_else(|| Label::with_ref(found.node, None).name, Into::into)
                }
                Err(ResolveError::NotFound { .. }) if is_verbless => return "unparsed".into(),
                Err(ResolveError::NotFound { .. }) => "none".into(),
                Err(ResolveError::Tie { .. }) => "tie".into(),
                Err(ResolveError::Hidden { .. }) => "hidden".into(),
                Err(error) => error.to_string(),
            });
        }
        let shown = |text: &Text| format!("<{}>", text.value());
        match &action {
            Action::Fill { text, .. } | Action::Type { text } | Action::Highlight { text, .. } => {
                outcomes.push(shown(text))
            }
            Action::Select { options, .. } => outcomes.extend(options.iter().map(shown)),
            Action::Replace { texts, .. } => outcomes.extend(texts.iter().map(shown)),
            _ => {}
        }
    }
    outcomes.join(" ")
}

/// Compares what `run` makes of each input of `script` with the outcome after its ` => `.
#[track_caller]
fn check_script(script: &str, run: impl Fn(&str) -> String) {
    assert!(!script.trim().is_empty(), "the script has no case");
    let mut faults = Vec::new();
    for line in script.lines().map(str::trim) {
        let [input, expected] = line.split(" => ").collect::<Vec<_>>()[..] else { panic!("malformed case: {line:?}") };
        let actual = run(input);
        faults.extend((actual != expected).then(|| format!("{input} => {actual}, not {expected}")));
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[track_caller]
fn check(html: &str, script: &str) {
    let page = page(html);
    check_script(script, |intent| outcome(&page, intent));
}

/// A page of one button a line.
fn buttons(labels: &str) -> String {
    labels.split('|').map(|label| format!("<p><button>{label}</button></p>")).collect()
}

#[test]
#[should_panic(expected = "malformed case")]
fn a_malformed_case_fails() {
    check(&buttons("Save"), "click Save => Save\nclick Send -> none");
}

#[test]
fn a_refusal_is_told_from_a_sentence_that_did_not_parse() {
    check(
        &buttons("Save"),
        "click Send => none
        frobnicate Save => unparsed
        fill Name => unparsed",
    );
}
