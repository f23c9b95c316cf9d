//! Why an intent is refused before any of it runs.

use kashsearch_text::values::ValueError;

use super::{MAX_INTENT_BYTES, MAX_PAUSE, MAX_STEPS};
use crate::condition::ConditionError;

const VERBS: &str = "click, double-click, right-click, hover, fill X with Y, type Y into X, clear, select Y from X, \
    check, uncheck, press, scroll, drag X to Y, upload FILE to X, accept dialog, dismiss dialog, assert, wait for, \
    go to, reload, resize to WxH, emulate, close tab";

/// What is wrong with an intent or its values. No message shows a value.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum IntentError {
    /// There is nothing in it.
    #[error("the intent is empty; start it with a verb: {VERBS}")]
    Empty,
    /// It starts with no verb, and is no control's label.
    #[error("{word} is no verb; use {VERBS}{}", if closest.is_empty() { String::new() } else { format!("\nclosest: {closest}") })]
    UnknownVerb {
        /// Its first word, quoted.
        word: String,
        /// The controls that share the most words with it, if any do.
        closest: String,
    },
    /// A verb lacks what it needs.
    #[error("step {step} is not understood; write it like: {example}")]
    Malformed {
        /// Which step, from 1.
        step: usize,
        /// How the verb is used.
        example: &'static str,
    },
    /// A step depends on a condition.
    #[error("a step cannot depend on a condition; put an assert step before it, or end it with `if present`")]
    Conditional,
    /// The condition of an `assert` or a `wait for` is not understood.
    #[error(transparent)]
    Condition(#[from] ConditionError),
    /// A pause is past [`MAX_PAUSE`].
    #[error("a wait lasts at most {MAX_PAUSE} seconds; for longer, use watch with a condition")]
    PauseTooLong,
    /// It is past [`MAX_INTENT_BYTES`].
    #[error("the intent is over the limit of {} KiB; pass long text through values", MAX_INTENT_BYTES >> 10)]
    TooLong,
    /// It is past [`MAX_STEPS`].
    #[error("the intent is over the limit of {MAX_STEPS} steps; split it into several calls")]
    TooManySteps,
    /// A value is missing or malformed.
    #[error(transparent)]
    Value(#[from] ValueError),
}
