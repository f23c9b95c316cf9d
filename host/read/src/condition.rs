//! Judges the conditions of `assert`, `watch` and `wait for`.
//!
//! Invariant: nothing passes by default. A clause is true, false or undecided, and an undecided one, such as the
//! state of a control that is not there, fails whether it is negated or not.

mod logged;
mod presence;
mod state;
#[cfg(test)]
mod tests;
mod text;
mod value;

use std::fmt;

use kashsearch_language::condition::{Claim, Clause, Condition, ConditionError, Source};
use kashsearch_report::log::Entry;
use kashsearch_resolve::Finder;
use kashsearch_text::list;

pub(crate) use self::presence::{lookalike, number_of};

/// How many elements a verdict names.
const MAX_LISTED: usize = 3;

/// Whether a condition holds.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Verdict {
    /// Whether it does.
    pub holds: bool,
    /// What is so instead, escaped for a reply; empty if it holds.
    pub actual: String,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.holds { f.write_str("PASS") } else { write!(f, "FAIL: {}", self.actual) }
    }
}

/// What a page says of a claim.
#[derive(Clone)]
pub(crate) struct Finding {
    /// None if the page does not decide it.
    pub(crate) is_true: Option<bool>,
    pub(crate) actual: String,
}

impl Finding {
    fn decided(is_true: bool, actual: String) -> Self {
        Self { is_true: Some(is_true), actual }
    }

    fn undecided(actual: String) -> Self {
        Self { is_true: None, actual }
    }

    fn negated_if(self, is_negated: bool) -> Self {
        Self { is_true: self.is_true.map(|is_true| is_true != is_negated), ..self }
    }

    /// The finding that all of several elements of one name agree on. None if there is no element.
    fn unanimous(findings: Vec<Self>) -> Option<Self> {
        let first = findings.first()?.clone();
        if findings.iter().all(|finding| finding.is_true == first.is_true) {
            return Some(first);
        }
        let listed = list(findings.into_iter().map(|finding| finding.actual), MAX_LISTED, "other");
        Some(Self::undecided(format!("several have that name: {listed}; name one by its ref or row")))
    }
}

/// Judges the page of `finder`, whose requests and console are in `log`. The elements that the verdict names get refs.
pub fn evaluate(condition: &Condition, finder: &mut Finder<'_, '_>, log: &[Entry]) -> Result<Verdict, ConditionError> {
    let mut faults = Vec::new();
    for all_of in &condition.any_of {
        let mut findings = all_of.iter().map(|clause| match &clause.claim {
            Claim::Logged(claim) => Ok(logged::check(claim, log).negated_if(clause.denies != clause.is_negated)),
            _ => judge(clause, finder),
        });
        match findings.find(|finding| !matches!(finding, Ok(Finding { is_true: Some(true), .. }))) {
            Some(finding) => faults.push(finding?.actual),
            None => return Ok(Verdict { holds: true, actual: String::new() }),
        }
    }
    faults.dedup();
    faults.truncate(MAX_LISTED);
    Ok(Verdict { holds: false, actual: faults.join("; ") })
}

pub(crate) fn judge(clause: &Clause, finder: &mut Finder<'_, '_>) -> Result<Finding, ConditionError> {
    let settled = clause.as_value.as_ref().map(|claim| value::settle(claim, clause, finder)).transpose()?.flatten();
    let finding = match settled {
        Some(finding) => finding,
        None => check(&clause.claim, finder)?.negated_if(clause.denies),
    };
    Ok(finding.negated_if(clause.is_negated))
}

pub(crate) fn check(claim: &Claim, finder: &mut Finder<'_, '_>) -> Result<Finding, ConditionError> {
    match claim {
        Claim::Visible(target) => presence::visible(target, finder),
        Claim::Count(things, comparison) => Ok(presence::counted(things, *comparison, finder)),
        Claim::State(target, state) => state::check(target, *state, finder),
        Claim::Text(Source::Value(target), test) => value::check(target, test, finder),
        Claim::Text(Source::Title, test) => text::title(test, finder.page()),
        Claim::Text(Source::Url, test) => Ok(text::url(test, finder.page())),
        Claim::Text(Source::Page, test) => Ok(text::page(test, finder.page())),
        Claim::Logged(_) => Ok(Finding::undecided("the page does not show it".into())),
    }
}
