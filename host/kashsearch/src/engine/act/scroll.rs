//! Scrolling what a person would scroll.

use std::cmp::Reverse;

use kashsearch_browser::{Align, Scrolled};
use kashsearch_core::dom::{DocumentId, ElementId, Flags};
use kashsearch_core::intent::Motion;
use kashsearch_core::page::{Node, Page, Role};

use super::perform::Remark;
use crate::engine::session::Session;
use crate::{ActError, Result};

/// A document's window, or an element in it.
type Scroller = (DocumentId, Option<ElementId>);

impl Session {
    pub(super) async fn scroll(&mut self, page: &Page, within: Option<Node<'_>>, motion: Motion) -> Result<Remark> {
        let tab = self.tab().await?;
        tab.begin_action().await?;
        let mut outcome = Scrolled::Fixed;
        for (document, element) in within.map_or_else(|| scrollers_of(page), scrollers_around) {
            outcome = tab.scroll(document, element, motion).await?;
            if outcome != Scrolled::Fixed {
                break;
            }
        }
        self.settle(&tab).await?;
        Ok(match outcome {
            Scrolled::Moved => None,
            Scrolled::AtEnd => Some("already at the end".into()),
            Scrolled::Fixed => Some("nothing scrolls that way".into()),
        })
    }

    pub(super) async fn scroll_to(&mut self, node: Node<'_>) -> Result<()> {
        let tab = self.tab().await?;
        tab.begin_action().await?;
        // What follows a heading or fills a region is what is wanted.
        let align = if node.is_control() { Align::Center } else { Align::Start };
        if !tab.scroll_to(node.pointer_target().key(), align).await? {
            return Err(ActError::Gone(self.label(node)).into());
        }
        self.settle(&tab).await
    }
}

fn scroller(node: Node<'_>) -> Option<Scroller> {
    if node.role() == Role::Frame {
        return node.children().next().map(|root| (root.key().document, None));
    }
    node.flags().contains(Flags::SCROLLS).then(|| (node.key().document, Some(node.key().element)))
}

/// The boxes among `nodes` that scroll, each with its area on screen, the largest first.
fn largest_first<'a>(nodes: impl Iterator<Item = Node<'a>>) -> Vec<(Scroller, i64)> {
    let area = |node: Node<'_>| node.rect().intersection(node.page().viewport()).area();
    let mut found: Vec<_> =
        nodes.filter(|node| node.is_visible()).filter_map(|node| Some((scroller(node)?, area(node)))).collect();
    found.sort_by_key(|(_, area)| Reverse(*area));
    found
}

/// What to try, in order: an open modal, a pane that fills most of the screen, the window, then any other box.
fn scrollers_of(page: &Page) -> Vec<Scroller> {
    let mut boxes = largest_first(page.nodes().filter(|node| node.is_on_screen()));
    let panes = boxes.partition_point(|(_, area)| area * 2 > page.viewport().area());
    boxes.insert(panes, ((page.document(), None), 0));
    page.modals()
        .rev()
        .flat_map(scrollers_around)
        .filter(|it| *it != (page.document(), None))
        .chain(boxes.into_iter().map(|(it, _)| it))
        .collect()
}

/// What to try for one element: itself, what lies in it, then what it lies in.
fn scrollers_around(node: Node<'_>) -> Vec<Scroller> {
    let inner = largest_first(node.section().nodes(node.page())).into_iter().map(|(it, _)| it);
    let outer = node.ancestors().filter_map(scroller).chain([(node.page().document(), None)]);
    scroller(node).into_iter().chain(inner).chain(outer).collect()
}
