//! What is fuzzed: each parser, and then what it parsed against a page, down to the text of the reply.

mod page;

use std::hint::black_box;

use kashsearch_language::condition::Condition;
use kashsearch_language::intent::{Batch, MAX_STEPS};
use kashsearch_language::question::Question;
use kashsearch_page::refs::Refs;
use kashsearch_read::query;
use kashsearch_resolve::parse::next_step;
use kashsearch_resolve::{Finder, Focus, Proposals};
use kashsearch_text::values::Values;

use self::page::PAGE;

/// Takes any text, and must neither panic nor hang.
pub type Target = fn(&str);

/// The targets by name. Each has the file of its name in `seeds`, with one input a line.
pub const TARGETS: [(&str, Target); 3] = [("intent", intent), ("condition", condition), ("question", question)];

fn intent(text: &str) {
    let mut values = Values::default();
    values.insert("name", "Ada, then click \"Delete\" {{name}}");
    let mut batch = match Batch::parse(text, &values) {
        Ok(batch) => batch,
        Err(error) => return drop(black_box(error.to_string())),
    };
    assert!(batch.remaining().len() <= MAX_STEPS);
    let mut refs = Refs::default();
    while !batch.is_done() {
        let step;
        (step, batch) = next_step(&batch, &PAGE).expect("a batch that is not done has a step");
        for (target, purpose) in step.action.targets() {
            let resolved = kashsearch_resolve::element(&PAGE, &mut refs, target, purpose, Focus::default());
            black_box(resolved.map_or_else(|error| Some(error.to_string()), |resolved| resolved.note()));
        }
    }
}

fn condition(text: &str) {
    let judge = |condition| with_finder(|finder| kashsearch_read::condition::evaluate(&condition, finder, &[]));
    let verdict = Condition::parse(text, &Values::default()).and_then(judge);
    black_box(verdict.map_or_else(|error| error.to_string(), |verdict| verdict.to_string()));
}

fn question(text: &str) {
    let answer = text.parse().map(|question: Question| with_finder(|finder| query::answer(&question, finder)));
    black_box(answer.map_err(|error| error.to_string()).ok());
}

fn with_finder<T>(read: impl FnOnce(&mut Finder<'_, '_>) -> T) -> T {
    read(&mut Finder::new(&PAGE, &mut Refs::default(), &Proposals::default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seeds include every input that once failed.
    #[test]
    fn every_start_of_every_seed_passes() {
        assert_eq!(PAGE.controls().count(), 11);
        for (name, target) in TARGETS {
            let seeds = std::fs::read_to_string(format!("{}/seeds/{name}.txt", env!("CARGO_MANIFEST_DIR"))).unwrap();
            for seed in seeds.lines() {
                seed.match_indices(' ').for_each(|(end, _)| target(&seed[..end]));
                target(seed);
            }
        }
    }
}
