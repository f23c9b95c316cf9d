//! Why an intent is refused before any of it runs.

use kashsearch_text::values::ValueError;

use super::{MAX_INTENT_BYTES, MAX_STEPS};

const VERBS: &str = "click, double-click, right-click, hover, fill X with Y, type Y into X, clear, search for X, select Y from X, \
    check, uncheck, press, scroll, drag X to Y, upload FILE to X, accept dialog, dismiss dialog, wait for, go to, \
    reload, resize to WxH, emulate, close tab";

/// What is wrong with an intent or its values. No message shows a value.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum IntentError {
    /// There is nothing in it.
    #[error("the intent is empty; start it with a verb: {VERBS}")]
    Empty,
    /// It starts with no verb.
    #[error("{word} is no verb; use {VERBS}")]
    UnknownVerb {
        /// The word, quoted.
        word: String,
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
    #[error("a step cannot depend on a condition; check it with assert first, or end the step with `if present`")]
    Conditional,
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
