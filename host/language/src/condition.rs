//! The conditions of `assert`, `watch` and `wait for`, such as `title contains Inbox and Send is enabled`.

mod grammar;
mod state;

use std::fmt;
use std::ops::RangeInclusive;

use kashsearch_text::input::MAX_INPUT;
use kashsearch_text::squash;
use kashsearch_text::values::Values;
use regex::Regex;

pub(crate) use self::grammar::countable;
pub use self::state::State;
use crate::target::Target;
use crate::token::Tokens;

/// Something that is true of a page or not.
#[derive(Debug, Clone)]
pub struct Condition {
    source: String,
    /// Alternatives, each of clauses that must all hold.
    pub any_of: Vec<Vec<Clause>>,
}

/// Why text is no condition, or is none that a page can decide.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConditionError {
    /// It fits no form of the language.
    #[error(
        "{0:?} is not a condition; write it like: Saved visible | Send is enabled | Alerts is checked | \
         Email is a@b.test | title contains Inbox | url matches /orders/\\d+ | at least 3 rows | \
         no console errors | request POST /api/save is 201; with not, and, or"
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
    /// It has two meanings, and the page bears out only one of them.
    #[error("{actual}, so the condition holds only if {denied} is not meant as the value; put the value in quotes")]
    TwoMeanings {
        /// What is so.
        actual: String,
        /// The words that may be a value or a negation, in quotes.
        denied: String,
    },
    /// It names a dialog or a region by words that none has, while one with nearly that name is there.
    #[error("nothing is named {wanted}, but {found} is there; name it by its own words, or by its role alone")]
    NearlyNamed {
        /// The words, in quotes.
        wanted: String,
        /// The dialog or region.
        found: String,
    },
    /// It is past the limit.
    #[error("a condition holds at most {MAX_INPUT} characters; check a shorter part of the text")]
    TooLong,
}

/// One claim of a [`Condition`].
#[derive(Debug, Clone)]
pub struct Clause {
    /// Whether `not` stands before all of it.
    pub is_negated: bool,
    /// What it claims.
    pub claim: Claim,
    /// Whether its own words deny the claim: `is not`, `hidden`, `disabled`.
    pub denies: bool,
    /// Its other parse, in which the words after `is` are no keywords but a value: `Status is Not started`.
    pub as_value: Option<ValueClaim>,
}

/// The claim that a subject has a value whose words are also keywords.
#[derive(Debug, Clone)]
pub struct ValueClaim {
    /// The field or the label.
    pub subject: Target,
    /// The words after `is`.
    pub value: String,
    /// Whether they start with a capital, as a value does and a keyword does not.
    pub is_capitalized: bool,
}

/// What a [`Clause`] claims.
#[derive(Debug, Clone)]
pub enum Claim {
    /// An element or some text is rendered.
    Visible(Target),
    /// A control is in a state.
    State(Target, State),
    /// Some text passes a test.
    Text(Source, Test),
    /// There are so many elements.
    Count(Countable, Comparison),
    /// Something holds of the page's requests or console.
    Logged(Logged),
}

/// What a [`Claim::Logged`] says of the time since the page opened.
#[derive(Debug, Clone)]
pub enum Logged {
    /// There were so many console errors, uncaught exceptions included.
    ConsoleErrors(Comparison),
    /// So many requests failed.
    FailedRequests(Comparison),
    /// The latest request of a kind was answered with one of these statuses.
    Answered {
        /// Its method, in capitals; any if there is none.
        method: Option<String>,
        /// How its address or its path ends. `*` stands for any text.
        address: String,
        /// One status, or a class such as `2xx`.
        statuses: RangeInclusive<u16>,
    },
}

/// Elements to count: `links in the footer`, `disabled buttons`.
#[derive(Debug, Clone)]
pub struct Countable {
    /// Their role, with any label and qualifiers.
    pub target: Target,
    /// A state, and whether they are in it.
    pub state: Option<(State, bool)>,
}

/// Where the text of a [`Claim::Text`] comes from.
#[derive(Debug, Clone)]
pub enum Source {
    /// The page's title.
    Title,
    /// The page's address.
    Url,
    /// All the visible text.
    Page,
    /// A field's value, an element's text, or the value beside a label.
    Value(Target),
}

/// What is asked of a text.
#[derive(Debug, Clone)]
pub enum Test {
    /// It stands so to literal text.
    Literal(Operator, Operand),
    /// It matches a regular expression.
    Matches(Regex),
    /// It is a number that compares so.
    Number(Comparison),
}

/// Literal text to compare with.
#[derive(Debug, Clone, Default)]
pub struct Operand {
    /// The text.
    pub text: String,
    /// The parts that may have been meant instead, since an unquoted `or` or full stop may be the sentence's.
    pub parts: Vec<String>,
}

/// How a text stands to an [`Operand`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Operator {
    Is,
    Contains,
    StartsWith,
    EndsWith,
}

/// A bound on a number, such as `at least 3`.
#[derive(Debug, Clone, Copy)]
pub struct Comparison {
    /// How the actual number is to stand to [`Self::number`].
    pub bound: Bound,
    /// What it is compared with.
    pub number: f64,
}

/// How one number stands to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Bound {
    Exactly,
    AtLeast,
    AtMost,
    Over,
    Under,
}

impl Comparison {
    /// Whether `actual` is within the bound.
    pub fn holds_for(self, actual: f64) -> bool {
        match self.bound {
            Bound::Exactly => actual == self.number,
            Bound::AtLeast => actual >= self.number,
            Bound::AtMost => actual <= self.number,
            Bound::Over => actual > self.number,
            Bound::Under => actual < self.number,
        }
    }
}

impl Condition {
    /// The condition that `template` states. Each of `values` is literal text or a number, and is never read as a
    /// keyword, a quote, a ref or a pattern.
    pub fn parse(template: &str, values: &Values) -> Result<Self, ConditionError> {
        let source = values.fill(template);
        if source.chars().nth(MAX_INPUT).is_some() {
            return Err(ConditionError::TooLong);
        }
        let values = values.used_by(template).masked();
        let any_of = grammar::condition(Tokens::new(&squash(template)).words(), &values)?;
        Ok(Self { any_of, source: squash(template) })
    }

    /// Whether it asks about requests or the console.
    pub fn reads_log(&self) -> bool {
        self.any_of.iter().flatten().any(|clause| matches!(clause.claim, Claim::Logged(_)))
    }

    /// Every target in it.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.any_of.iter().flatten().filter_map(|clause| match &clause.claim {
            Claim::Visible(target) | Claim::State(target, _) | Claim::Text(Source::Value(target), _) => Some(target),
            Claim::Count(things, _) => Some(&things.target),
            Claim::Text(..) | Claim::Logged(_) => None,
        })
    }
}

/// The condition as it was written, with `{{name}}` in place of any value.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source)
    }
}
