//! Write KashSearch plugins in Rust: implement [`Extractor`] or [`Stage`], and [`register!`] it.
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

use std::fmt;

pub use serde_json::{self, Value, json};

use self::glue::host::{log, model, requests};
pub use self::node::{Node, Rect};
pub use self::page::Page;

/// What a plugin returns. Any error will do; the caller sees its message.
pub type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// Turns a page into data.
pub trait Extractor {
    /// An array of records, one object, or a string whose paragraphs are parted by blank lines.
    ///
    /// A record's field `"$node"`, set to a [`Node::id`], is shown as that element's ref.
    fn extract(page: &Page, request: &Extraction) -> Result<Value>;
}

/// Finds the elements that a target may mean.
pub trait Stage {
    /// Every candidate; none leaves the decision to later stages.
    fn resolve(page: &Page, request: &Lookup) -> Result<Vec<Candidate>>;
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
    /// For code, from an open set: `bad-selector`, `unknown-name`, `limit`, `side-effect`, `password`, `script`.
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

/// Makes a type the plugin's extractor or stage: `register!(Extractor for Prices)`, `register!(Stage for TestIds)`.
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
}
