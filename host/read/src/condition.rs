//! The one language of `assert`, `watch` and `wait for`.
//!
//! Invariant: nothing passes by default. A clause is true, false or undecided, and an undecided one, such as the
//! state of a control that is not there, fails whether it is negated or not.

mod check;
mod parse;
mod presence;
mod state;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

use kashsearch_page::Page;
use kashsearch_page::refs::Refs;
use kashsearch_page::secrets::Secrets;
use kashsearch_text::input::MAX_INPUT;
use kashsearch_text::squash;
use kashsearch_text::values::Text;
use regex::Regex;

pub(crate) use self::presence::number_of;
pub(crate) use self::state::State;
use crate::reading::words::FENCE;

/// Something that is true of a page or not, such as `title contains Inbox and Send is enabled`.
#[derive(Debug, Clone)]
pub struct Condition {
    source: String,
    /// Alternatives, each of clauses that must all hold.
    any_of: Vec<Vec<Clause>>,
}

/// Whether a condition holds.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Verdict {
    /// Whether it does.
    pub holds: bool,
    /// What is so instead, escaped for a reply; empty if it holds.
    pub actual: String,
}

/// Why text is no condition.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConditionError {
    /// It fits no form of the language.
    #[error(
        "{0:?} is not a condition; write it like: Saved visible | Send is enabled | Alerts is checked | \
         Email is a@b.test | title contains Inbox | url matches /orders/\\d+ | at least 3 rows; with not, and, or"
    )]
    NotUnderstood(String),
    /// What follows `matches` is no regular expression.
    #[error("{pattern:?} is no regular expression ({cause}); use contains for literal text")]
    BadPattern {
        /// The pattern.
        pattern: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The page has a number that can be read two ways.
    #[error("{text} {cause}, and the page's language does not settle which; compare the text with is or contains")]
    AmbiguousNumber {
        /// The text, in quotes.
        text: String,
        /// Its two readings.
        cause: String,
    },
    /// It is past the limit.
    #[error("a condition holds at most {MAX_INPUT} characters; check a shorter part of the text")]
    TooLong,
}

#[derive(Debug, Clone)]
struct Clause {
    is_negated: bool,
    claim: Claim,
}

/// Subjects stay as the caller's words, since the page decides which reading of them is meant.
#[derive(Debug, Clone)]
enum Claim {
    Visible(String),
    State(String, State),
    Text(Source, Test),
    Count(String, Comparison),
}

#[derive(Debug, Clone)]
enum Source {
    Title,
    Url,
    Page,
    /// A field's value, or the value beside a label.
    Value(String),
}

#[derive(Debug, Clone)]
enum Test {
    Literal(Operator, String),
    Matches(Regex),
    Number(Comparison),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Operator {
    Is,
    Contains,
    StartsWith,
    EndsWith,
}

#[derive(Debug, Clone, Copy)]
struct Comparison {
    accepts: fn(&f64, &f64) -> bool,
    number: f64,
}

impl Comparison {
    fn holds_for(self, actual: f64) -> bool {
        (self.accepts)(&actual, &self.number)
    }
}

/// What a page says of a claim.
struct Finding {
    /// None if the page does not decide it.
    is_true: Option<bool>,
    actual: String,
}

impl Finding {
    fn decided(is_true: bool, actual: String) -> Self {
        Self { is_true: Some(is_true), actual }
    }

    fn undecided(actual: String) -> Self {
        Self { is_true: None, actual }
    }
}

impl Condition {
    /// The condition that `text` states of a page whose model hides `secrets`.
    ///
    /// A value is literal text or a number: never a keyword, a quote, a ref or a pattern.
    pub fn new(text: &Text, secrets: &Secrets) -> Result<Self, ConditionError> {
        if text.value().chars().nth(MAX_INPUT).is_some() {
            return Err(ConditionError::TooLong);
        }
        let values = text.map_values(|value| match squash(value) {
            number if !number.is_empty() && number.chars().all(|c| c.is_ascii_digit() || "-.,".contains(c)) => number,
            words => format!("{FENCE}{words}{FENCE}"),
        });
        let fenced = Text::filled(&squash(text.template()), &values);
        let source = secrets.redact(fenced.value());
        Ok(Self { any_of: parse::condition(&source)?, source: squash(&source) })
    }

    /// Judges `page`. The elements that the verdict names get refs.
    pub fn evaluate(&self, page: &Page, refs: &mut Refs) -> Result<Verdict, ConditionError> {
        let mut faults = Vec::new();
        for all_of in &self.any_of {
            let fault = all_of.iter().find_map(|clause| match check::claim(&clause.claim, page, refs) {
                Ok(finding) => (finding.is_true != Some(!clause.is_negated)).then_some(Ok(finding.actual)),
                Err(error) => Some(Err(error)),
            });
            match fault {
                Some(actual) => faults.push(actual?),
                None => return Ok(Verdict { holds: true, actual: String::new() }),
            }
        }
        faults.dedup();
        faults.truncate(3);
        Ok(Verdict { holds: false, actual: faults.join("; ") })
    }

    /// Yes or no and the reason, for a single clause that `page` decides.
    pub(crate) fn decide(&self, page: &Page, refs: &mut Refs) -> Option<(bool, String)> {
        let [all_of] = &self.any_of[..] else { return None };
        let [clause] = &all_of[..] else { return None };
        let finding = check::claim(&clause.claim, page, refs).ok()?;
        Some((finding.is_true? != clause.is_negated, finding.actual))
    }
}

impl FromStr for Condition {
    type Err = ConditionError;

    fn from_str(text: &str) -> Result<Self, ConditionError> {
        Self::new(&text.to_owned().into(), &Secrets::default())
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.holds { f.write_str("PASS") } else { write!(f, "FAIL: {}", self.actual) }
    }
}
