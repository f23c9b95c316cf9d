//! Tells the messages that came and went from those that a view or a diff shows anyway.

use kashsearch_page::dom::{ElementId, Key};
use kashsearch_page::markup::floats;
use kashsearch_page::outline::Kind;
use kashsearch_page::{Node, Page, Role};
use kashsearch_text::letters;

use super::Notice;

/// A message that was on show at some moment.
#[derive(Debug, Clone, serde::Deserialize)]
pub struct LiveMessage {
    /// The element that held it, in one of the tab's documents.
    pub element: ElementId,
    /// What it said.
    pub text: String,
}

impl LiveMessage {
    /// Its element, if that shows it on `page`.
    fn element_on<'a>(&self, page: &'a Page) -> Option<Node<'a>> {
        let wanted = letters(&self.text);
        let shows_it = |node: &Node<'_>| {
            // The browser counts transparent text as a part of the message, and the model does not.
            let whole = || node.subtree().filter_map(Node::raw_text).collect::<String>();
            let shown = if node.is_visible() { node.text() } else { String::new() };
            !shown.is_empty() && (letters(&shown).contains(&wanted) || letters(&whole()).contains(&wanted))
        };
        page.documents().iter().filter_map(|document| page.find(Key::element(*document, self.element))).find(shows_it)
    }
}

/// A page's visible text, to be searched for whole pieces of it.
#[derive(Default)]
struct Pieces {
    letters: String,
    /// Where each piece ends, in ascending order.
    ends: Vec<usize>,
}

impl Pieces {
    fn of(page: &Page) -> Self {
        let mut pieces = Self::default();
        for text in page.nodes().filter(|node| node.is_visible()).filter_map(Node::raw_text) {
            pieces.letters.push_str(&letters(text));
            pieces.ends.push(pieces.letters.len());
        }
        pieces
    }

    fn count(&self, wanted: &str) -> usize {
        let is_edge = |at: usize| at == 0 || self.ends.binary_search(&at).is_ok();
        self.letters.match_indices(wanted).filter(|(at, _)| is_edge(*at) && is_edge(at + wanted.len())).count()
    }
}

/// The toasts among `live_messages`: those that are neither on the page `now` nor on the one that the agent knows.
pub fn toasts(live_messages: &[LiveMessage], known: Option<&Page>, now: Option<&Page>) -> Vec<Notice> {
    let known = known.filter(|known| now.is_none_or(|now| now.document() == known.document()));
    let stands = |message: &&LiveMessage| known.into_iter().chain(now).any(|page| message.element_on(page).is_some());
    let mut settled: Vec<_> = live_messages.iter().filter(stands).map(|message| letters(&message.text)).collect();
    if settled.len() == live_messages.len() {
        return Vec::new();
    }
    let [before, after] = [known, now].map(|page| page.map(Pieces::of).unwrap_or_default());
    let is_toast = |message: &&LiveMessage| {
        let text = letters(&message.text);
        // A re-render, or the next page, may show it in another element.
        let is_gone = !settled.contains(&text) && after.count(&text) <= before.count(&text);
        settled.push(text);
        is_gone
    };
    live_messages.iter().filter(is_toast).map(|message| Notice::Toast(message.text.clone())).collect()
}

/// The texts of the messages that have come up over the page `now` since the one that the agent knows, and are still there.
pub fn standing_toasts(live_messages: &[LiveMessage], known: Option<&Page>, now: &Page) -> Vec<Notice> {
    let is_new = |message: &&LiveMessage| known.is_none_or(|known| message.element_on(known).is_none());
    // A part of the page may be named for notifications too, but it does not come by itself.
    let is_toast = |element: &Node<'_>| {
        let layer = element.lineage().find(|outer| floats(*outer));
        element.role() == Role::Alert || layer.is_some_and(|it| it.rect().area() * 4 < now.viewport().area())
    };
    let elements = live_messages.iter().filter(is_new).filter_map(|message| message.element_on(now)).filter(is_toast);
    let items = elements.flat_map(|element| now.outline_of(element.span()));
    items.filter(|item| item.kind == Kind::Text).map(|item| Notice::StandingToast(item.text.clone())).collect()
}
