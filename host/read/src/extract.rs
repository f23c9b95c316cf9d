//! Turns a page into data.
//!
//! An [`Extractor`], built in or not, only returns JSON. Choosing one, paging its result and writing it as text,
//! JSON or CSV all happen here, so every extractor gets them alike.

mod collection;
mod dispatch;
pub(crate) mod items;
pub(crate) mod kinds;
mod paging;
mod sheet;
#[cfg(test)]
mod testing;
mod write;

use std::sync::Arc;

use kashsearch_page::evaluator::{BoxFuture, Evaluator};
use kashsearch_page::{Node, Page, Span};
use serde_json::Value;

pub use self::collection::{Collection, End, Next, Step};
pub use self::dispatch::{Choice, choose};
pub use self::kinds::BuiltIn;
pub use self::paging::Data;
pub use self::write::{File, Format};

/// The field by which a record names its element, as a node id.
///
/// It becomes `ref` in the records that a reply shows, so that no ref is spent on the others. Files leave it out.
pub const NODE_FIELD: &str = "$node";

/// The field by which a member of a list names its row or card, as a node id, while the list is being collected.
const ROW_FIELD: &str = "$row";

/// Where an extractor comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// A plugin that the user installed, or a native extractor that a program registered. These come first.
    User,
    /// A plugin that ships with KashSearch.
    Bundled,
    /// One of the built-in kinds.
    BuiltIn,
}

/// What an extractor is asked.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Request<'a> {
    /// The page to read.
    pub page: &'a Arc<Page>,
    /// Read-only JavaScript on the live page.
    pub evaluator: &'a Arc<dyn Evaluator>,
    /// The caller's own words.
    pub what: &'a str,
    /// The part of the page to keep to; none for all of it.
    pub scope: Option<Span>,
    /// While a list is collected across pages: the page on which it began, and the part of it that was read.
    pub first: Option<(&'a Page, Span)>,
}

impl<'a> Request<'a> {
    /// A request from its parts.
    pub fn new(page: &'a Arc<Page>, evaluator: &'a Arc<dyn Evaluator>, what: &'a str, scope: Option<Span>) -> Self {
        Self { page, evaluator, what, scope, first: None }
    }

    /// The same request, for more of the list that began in `span` of `page`.
    pub fn continuing(self, page: &'a Page, span: Span) -> Self {
        Self { first: Some((page, span)), ..self }
    }

    /// The field that ties a record to `row`, if a list is being collected.
    fn row_field(&self, row: Node<'_>) -> Option<(String, Value)> {
        self.first.map(|_| (ROW_FIELD.to_owned(), row.id().0.into()))
    }

    /// The scope, or else the whole page.
    pub fn span(&self) -> Span {
        self.scope.unwrap_or(self.page.root().span())
    }
}

/// Reads one kind of data from a page.
pub trait Extractor: Send + Sync {
    /// The name by which replies, `plugin:NAME` and `builtin:KIND` know it.
    fn name(&self) -> &str;

    /// What it gives, in a few words.
    fn description(&self) -> &str;

    /// The words or phrases in `what` that call for it. Its name and all plurals do so without being listed.
    fn keywords(&self) -> &[String];

    /// Where it comes from.
    fn origin(&self) -> Origin {
        Origin::User
    }

    /// Its data: an array of records, one object, or text whose paragraphs are parted by blank lines.
    fn extract<'a>(&'a self, request: &'a Request<'a>) -> BoxFuture<'a, Result<Value, ExtractError>>;
}

/// Why there is no data.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExtractError {
    /// No extractor answers to `what`.
    #[error("nothing extracts {what:?}; ask for {}", .available.join(", "))]
    Unknown {
        /// The caller's words.
        what: String,
        /// The extractors that there are, each plugin with its description.
        available: Vec<String>,
    },
    /// `skip` leaves nothing.
    #[error("skip {skip} is past the end: there are {total} in all")]
    PastTheEnd {
        /// How many were to be skipped.
        skip: usize,
        /// How many records or paragraphs there are.
        total: usize,
    },
    /// The extractor gave up, trapped or ran out of time.
    #[error("extractor {name} failed: {cause}")]
    Failed {
        /// The extractor's name.
        name: String,
        /// What went wrong, with a plugin's last log lines.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
}

impl ExtractError {
    /// The failure of the extractor `name`.
    pub fn failed(name: &str, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Failed { name: name.to_owned(), cause: cause.into() }
    }
}
