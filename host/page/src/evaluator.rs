//! The one door from a resolver stage or an extractor to the live page.

use std::future::Future;
use std::pin::Pin;
use std::time::Duration;

/// A future behind a trait object, so that asynchronous plugins and plain functions can share a trait.
pub type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// Why a script gave no value.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum EvaluateError {
    /// It tried to change the page, navigate, or use the network.
    #[error("the script has a side effect; evaluate may only read the page")]
    SideEffect,
    /// The same, where the function is known.
    #[error(
        "the script has a side effect at `{0}`, or Chrome cannot tell that it has none; evaluate may only read the page"
    )]
    RefusedCall(String),
    /// A password could be read from where it would run.
    #[error("evaluate is refused while a password field holds a value, or any field a secret")]
    PasswordInReach,
    /// It ran for too long.
    #[error("the script ran for over {} ms", .0.as_millis())]
    TimedOut(Duration),
    /// It threw, or gave something other than a primitive.
    #[error("the script failed: {0}")]
    Failed(String),
}

/// Runs read-only JavaScript against the page.
pub trait Evaluator: Send + Sync {
    /// The value of the expression `script` as text. It must be a primitive, and the script may run for `limit`.
    fn evaluate<'a>(&'a self, script: &'a str, limit: Duration) -> BoxFuture<'a, Result<String, EvaluateError>>;
}

/// The evaluator of a page that has no browser behind it.
#[derive(Debug, Clone, Copy)]
pub struct NoBrowser;

impl Evaluator for NoBrowser {
    fn evaluate<'a>(&'a self, _: &'a str, _: Duration) -> BoxFuture<'a, Result<String, EvaluateError>> {
        Box::pin(async { Err(EvaluateError::Failed("there is no browser".into())) })
    }
}
