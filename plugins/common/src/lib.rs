//! What the bundled extractors have in common: the kinds of evidence that a page gives.
//!
//! A page shows text ([`flow`]), names its elements ([`names`]) and declares data for machines ([`declared`]). Any of
//! these may be missing or wrong, so the extractors weigh one against another. None knows any particular site.

pub mod article;
pub mod declared;
pub mod flow;
pub mod headline;
pub mod money;
pub mod names;
pub mod price_tag;
pub mod terms;
