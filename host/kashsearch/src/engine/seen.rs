//! Which documents the agent has seen, so that no action lands in one that took their place unnoticed.
//!
//! Invariant: in doubt, a document counts as seen. Any call that read it is enough.

use std::collections::HashMap;
use std::sync::Arc;

use kashsearch_browser::Tab;
use kashsearch_page::Page;
use kashsearch_page::dom::DocumentId;

#[derive(Clone, Default)]
pub(super) struct SeenDocuments {
    /// The document that was last read in each tab, with its address.
    by_tab: HashMap<u32, (DocumentId, String)>,
    /// Whether all that the agent knows of the tabs comes from those readings.
    is_complete: bool,
}

impl SeenDocuments {
    /// Notes that `page` has been read in the tab with this number, which is one of `open`.
    pub fn insert(&mut self, tab: u32, page: &Page, open: &[Arc<Tab>]) {
        self.by_tab.retain(|number, _| open.iter().any(|tab| tab.number() == *number));
        self.by_tab.insert(tab, (page.document(), page.url().into()));
        self.is_complete = true;
    }

    /// Notes that the agent may have learnt of a document, or brought one about, without its being read.
    pub fn mark_incomplete(&mut self) {
        self.is_complete = false;
    }

    /// Whether `page` is new to the agent. One that was only loaded again is not.
    pub fn is_unseen(&self, tab: u32, page: &Page) -> bool {
        let is_seen = |(document, url): &(DocumentId, String)| *document == page.document() || url == page.url();
        self.is_complete && !self.by_tab.get(&tab).is_some_and(is_seen)
    }
}
