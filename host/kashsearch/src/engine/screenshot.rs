//! Pictures of the screen, the whole page or a part of it.

use kashsearch_browser::{Align, Screenshot};
use kashsearch_page::geometry::Rect;
use kashsearch_page::refs::Label;
use kashsearch_page::{Node, Role};
use kashsearch_text::fold;

use super::scope::is_whole_page;
use super::session::Session;
use crate::{Answer, Error, Notice, Outcome, Result};

/// What asks for the screen.
const SCREEN: [&str; 5] = ["", "screen", "the screen", "viewport", "the viewport"];

impl Session {
    pub(super) async fn screenshot(&mut self, words: &str) -> Result<Outcome> {
        let (mut page, tab) = (self.look().await?, self.tab().await?);
        let area = if SCREEN.contains(&&*fold(words)) {
            page.viewport()
        } else if is_whole_page(words) {
            page.extent()
        } else {
            let region = self.region(&page, words).await?.pointer_target();
            let (key, label) = (region.key(), Label::with_ref(region, self.refs.known(region.key())));
            // A frame or a box that scrolls draws only what it has been scrolled to.
            let is_whole_on_screen =
                region.is_on_screen() && area_of(region).intersection(page.viewport()) == area_of(region);
            if !is_whole_on_screen && region.is_visible() {
                tab.scroll_to(key, Align::Center).await?;
                page = self.look().await?;
            }
            let area = page.find(key).filter(|region| region.is_visible()).map(area_of);
            area.map(|area| area.intersection(page.extent()))
                .filter(|area| !area.is_empty())
                .ok_or(Error::NotShown(label))?
        };
        let concealed = self.secrets.nodes_showing(&page);
        let keys = Vec::from_iter(concealed.iter().map(|node| node.key()));
        let Screenshot { png, scale } = tab.screenshot(area, page.viewport(), &keys).await?;
        let mut outcome = Outcome::from(Answer::Screenshot { png, area, scale });
        if concealed.iter().any(|node| node.is_visible() && !node.rect().intersection(area).is_empty()) {
            outcome.notices.push(Notice::Note("what shows a secret or a password is blacked out".into()));
        }
        let is_left_out = |rect: Rect| !rect.is_empty() && !rect.intersects(area);
        if is_whole_page(words) && page.outline().iter().any(|item| is_left_out(page.node(item.node).rect())) {
            outcome.notices.push(Notice::Note("a pane scrolls by itself, and has more than the picture shows".into()));
        }
        Ok(outcome)
    }
}

/// An element's box, or that of a heading's whole section.
fn area_of(region: Node<'_>) -> Rect {
    let section = region.section().nodes(region.page()).filter(|_| region.role() == Role::Heading);
    section.filter(|node| node.is_visible() && !node.is_blank()).map(Node::rect).fold(region.rect(), Rect::union)
}
