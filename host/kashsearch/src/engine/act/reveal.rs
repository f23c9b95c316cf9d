//! Rests the pointer on a row whose actions show only then, as a person does without thinking of it.

use std::sync::Arc;

use kashsearch_language::action::{Action, Purpose, Step};
use kashsearch_language::target::Target;
use kashsearch_page::dom::Key;
use kashsearch_page::{Node, Page};

use crate::engine::act::Attempt;
use crate::{Error, Result};

impl Attempt<'_> {
    /// Hovers over what would bring up the first target of `action`, if that was not `found` in sight. Says whether it did.
    pub(super) async fn hover_to_reveal(
        &mut self,
        page: &Arc<Page>,
        action: &Action,
        found: Result<&Action<Key>, &Error>,
    ) -> Result<bool> {
        let Some((target, purpose)) = action.targets().first().copied() else { return Ok(false) };
        let holder = match found {
            _ if purpose.is_for_regions() => None,
            Ok(found) => page.find(*found.targets()[0].0).filter(|node| node.shows_on_hover()).and_then(shown_around),
            Err(Error::Resolve(error)) if error.is_absent() => self.named_row(page, target).await,
            Err(_) => None,
        };
        let Some(holder) = holder else { return Ok(false) };
        let has_hovered = self.hover(holder).await.is_ok();
        if has_hovered {
            // A replay, or an exported test, has to hover too.
            let target = Target::new(&self.session.refs.of(holder).to_string());
            let step = Step { action: Action::Hover { target }, if_present: true };
            self.session.record_step(page, &step, Some(&Action::Hover { target: holder.key() }), &[]);
        }
        // A hover leaves nothing behind, so the step may still be skipped or tried again.
        self.has_sent_input = false;
        Ok(has_hovered)
    }

    /// The text by which `target` names the row that it is in.
    async fn named_row<'p>(&mut self, page: &'p Arc<Page>, target: &Target) -> Option<Node<'p>> {
        let selectors = target.selectors();
        for (_, anchor) in selectors.iter().filter_map(|selector| selector.relations.last()) {
            if let Ok(found) = self.session.resolve(page, anchor, Purpose::Read).await {
                return Some(found.node).filter(|node| node.is_visible() && node.row().is_some());
            }
        }
        None
    }
}

fn shown_around(node: Node<'_>) -> Option<Node<'_>> {
    node.ancestors().find(|outer| outer.is_visible())
}
