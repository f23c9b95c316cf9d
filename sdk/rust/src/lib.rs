//! Write KashSearch plugins in Rust: implement [`Extractor`], [`Stage`] or [`Action`], and [`register!`] it.
//!
//! ```no_run
//! use kashsearch_sdk::{Extraction, Extractor, Page, Result, Value, json, register};
//!
//! struct Prices;
//!
//! impl Extractor for Prices {
//!     fn extract(page: &Page, _: &Extraction) -> Result<Value> {
//!         let found = page.select("[itemprop=price], .price")?;
//!         Ok(found.iter().map(|node| json!({ "price": node.text() })).collect())
//!     }
//! }
//!
//! register!(Extractor for Prices);
//! # fn main() {}
//! ```

mod column;
#[doc(hidden)]
pub mod glue;
mod json_ld;
mod node;
mod page;
mod tools;

use std::fmt;

pub use serde_json::{self, Value, json};

use self::glue::host::{log, model, requests};
pub use self::node::{Node, Rect};
pub use self::page::Page;
pub use self::tools::{Response, Tools};

/// What a plugin returns. Any error will do; the caller sees its message.
pub type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// Turns a page into data.
pub trait Extractor {
    /// An array of records, one object, or a string whose paragraphs are parted by blank lines.
    ///
    /// A record's field `"$node"`, set to a [`Node::id`], is shown as that element's ref. [`Value::Null`] leaves the
    /// page to the next extractor.
    fn extract(page: &Page, request: &Extraction) -> Result<Value>;
}

/// Finds the elements that a target may mean.
pub trait Stage {
    /// Every candidate; none leaves the decision to later stages.
    fn resolve(page: &Page, request: &Lookup) -> Result<Vec<Candidate>>;
}

/// Does the jobs that `plugin.toml` lists under `actions`.
pub trait Action {
    /// Does the one that `request` names, and gives its result; [`Value::Null`] if it has none.
    fn run(request: &Invocation, tools: &Tools) -> Result<Value>;
}

/// A call of one of the plugin's actions.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Invocation {
    /// Its name in `plugin.toml`.
    pub action: String,
    /// An object of the caller's values, checked against the action's `params` and with their defaults.
    pub values: Value,
}

impl From<&requests::Invocation> for Invocation {
    fn from(request: &requests::Invocation) -> Self {
        Self { action: request.action(), values: serde_json::from_str(&request.values()).unwrap_or_default() }
    }
}

/// A call of the `extract` tool.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Extraction {
    /// The caller's own words, such as `product prices`.
    pub what: String,
}

impl From<&requests::Extraction> for Extraction {
    fn from(request: &requests::Extraction) -> Self {
        Self { what: request.what() }
    }
}

/// The search for one target of an intent, such as `click the second Delete button`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Lookup {
    /// What is to be done to the target, such as `click`.
    pub verb: String,
    /// The words that name the target, without its qualifiers: `Delete`.
    pub target: String,
    /// Kinds and values, such as `role` and `button`. The host applies them, so a stage need not.
    pub qualifiers: Vec<(String, String)>,
}

impl From<&requests::Lookup> for Lookup {
    fn from(request: &requests::Lookup) -> Self {
        Self { verb: request.verb(), target: request.target(), qualifiers: request.qualifiers() }
    }
}

/// A node that a target may mean.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Candidate {
    node: u32,
    confidence: f64,
}

impl Candidate {
    /// A candidate with a confidence from 0 to 1.
    pub fn new(node: Node<'_>, confidence: f64) -> Self {
        Self { node: node.id(), confidence }
    }
}

/// Why the host gave no answer.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// For code, from an open set: `bad-selector`, `side-effect`, `not_found`, `off_site` and the others in `wit/`.
    pub kind: String,
    /// For people.
    pub message: String,
}

impl From<model::Fault> for Fault {
    fn from(model::Fault { kind, message }: model::Fault) -> Self {
        Self { kind, message }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

/// Adds a line to this call's log. `kashsearch plugin run` prints the log, and a failure quotes its end.
pub fn log(line: impl fmt::Display) {
    log::write(&line.to_string());
}

/// An object of the settings in `plugin.toml`, with the user's values in place of the defaults.
pub fn settings() -> Value {
    serde_json::from_str(&glue::host::settings::all()).unwrap_or_default()
}

/// Makes a type the plugin's extractor, stage or actions: `register!(Extractor for Prices)`, and likewise `Stage` and
/// `Action`.
#[macro_export]
macro_rules! register {
    (Extractor for $plugin:ty) => {
        const _: () = {
            type Export = $crate::glue::Export<$plugin>;
    $crate::glue::extractor::export_extractor!(Export with_types_in $crate::glue::extractor);
        };
    };
    (Stage for $plugin:ty) => {
        const _: () = {
            type Export = $crate::glue::Export<$plugin>;
    $crate::glue::stage::export_stage!(Export with_types_in $crate::glue::stage);
        };
    };
    (Action for $plugin:ty) => {
        const _: () = {
            type Export = $crate::glue::Export<$plugin>;
    $crate::glue::action::export_action!(Export with_types_in $crate::glue::action);
        };
    };
}
