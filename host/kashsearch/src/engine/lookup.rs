//! Looks targets up for every tool, so that all of them consult the stages of plugins.

use std::sync::Arc;

use kashsearch_language::action::Purpose;
use kashsearch_language::condition::Condition;
use kashsearch_language::target::Target;
use kashsearch_page::{Node, Page};
use kashsearch_read::condition::{self, Verdict};
use kashsearch_report::notice::Notice;
use kashsearch_resolve::{Finder, Request, Resolution, Resolved, Skipped};

use super::session::Session;
use crate::Result;

impl Session {
    /// The element that `target` names, and how it was found.
    pub(super) async fn resolve<'a>(
        &mut self,
        page: &'a Arc<Page>,
        target: &Target,
        purpose: Purpose,
    ) -> Result<Resolved<'a>> {
        let (evaluator, last_step) = (self.evaluator(page), self.last_step.clone());
        // A new region is not looked for within the old one.
        let scope = self.scope_in(page).filter(|_| purpose != Purpose::Region);
        let request = Request::new(page, &evaluator, target, purpose).within(scope).after(last_step.as_ref());
        let Resolution { outcome, skipped } = self.extensions.resolver().resolve(&request, &mut self.refs).await;
        self.note_skipped(&skipped);
        let Resolved { node, stage, confidence, row } = outcome?;
        Ok(Resolved { node: page.node(node.id()), stage, confidence, row })
    }

    /// The landmark, heading, form, dialog, table or other element that `words` name.
    pub(super) async fn region<'a>(&mut self, page: &'a Arc<Page>, words: &str) -> Result<Node<'a>> {
        Ok(self.resolve(page, &Target::new(words), Purpose::Region).await?.node)
    }

    /// Whether `condition` holds on `page`.
    pub(super) async fn judge(&mut self, page: &Arc<Page>, condition: &Condition) -> Result<Verdict> {
        let targets: Vec<_> = condition.targets().collect();
        let mut log = if condition.reads_log() { self.tab().await?.log() } else { Vec::new() };
        log.iter_mut().for_each(|entry| entry.scrub(&self.secrets));
        Ok(self.with_finder(page, &targets, |finder| condition::evaluate(condition, finder, &log)).await?)
    }

    /// What `read` makes of a finder that knows what plugins take `targets` to be.
    pub(super) async fn with_finder<T>(
        &mut self,
        page: &Arc<Page>,
        targets: &[&Target],
        read: impl FnOnce(&mut Finder<'_, '_>) -> T,
    ) -> T {
        let proposals = self.extensions.resolver().propose(page, &self.evaluator(page), targets).await;
        self.note_skipped(&proposals.skipped);
        read(&mut Finder::new(page, &mut self.refs, &proposals))
    }

    fn note_skipped(&mut self, skipped: &[Skipped]) {
        for notice in skipped.iter().map(|skipped| Notice::Note(skipped.to_string())) {
            // A step that waits for its target asks again at every change.
            if !self.notices.contains(&notice) {
                self.notices.push(notice);
            }
        }
    }
}
