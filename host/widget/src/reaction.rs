//! How a page has reacted to input, judged from the captures before and after it. Clocks are no reaction.

use std::borrow::Cow;

use kashsearch_page::{Node, Page};
use kashsearch_text::{fold, letters};

/// Whether anything that lies outside a field says something else now.
pub fn has_changed_around(before: Node<'_>, now: Node<'_>) -> bool {
    rewritten(now.page(), before.page()).any(|node| is_outside(now, node))
        || rewritten(before.page(), now.page()).any(|node| is_outside(before, node))
}

/// Whether `text` has newly turned up outside a field, as a tag or a line of a list.
pub fn has_put_elsewhere(text: &str, before: Node<'_>, now: Node<'_>) -> bool {
    let fresh = rewritten(now.page(), before.page()).filter(|node| is_outside(now, *node)).filter_map(words_of);
    let (fresh, text) = (fold(&fresh.collect::<Vec<_>>().join(" ")), fold(text));
    let is_fresh = |word| fresh.split(' ').any(|other| other == word);
    !text.is_empty() && (text.split(' ').all(is_fresh) || letters(&fresh) == letters(&text))
}

fn is_outside(field: Node<'_>, node: Node<'_>) -> bool {
    !field.contains(node) && !node.contains(field)
}

/// Whether content has shifted, or rows have taken other records, as in a list that scrolls by script.
pub fn has_scrolled(before: &Page, now: &Page) -> bool {
    let has_shifted = |node: Node<'_>| {
        let is_elsewhere = |old: Node<'_>| {
            let (old, new) = (old.rect(), node.rect());
            old != new && (old.width, old.height) == (new.width, new.height)
        };
        !node.is_text() && node.is_visible() && before.find(node.key()).is_some_and(is_elsewhere)
    };
    // One piece of text may be a clock that has not been known for one yet.
    now.nodes().any(has_shifted) || rewritten(now, before).nth(1).is_some()
}

/// The text and the fields of `page` that `other` does not show the same.
fn rewritten<'a>(page: &'a Page, other: &'a Page) -> impl Iterator<Item = Node<'a>> {
    let ticks = |node: Node<'_>| node.lineage().any(Node::is_churning);
    page.nodes().filter(move |node| {
        let (words, counterpart) = (words_of(*node), other.find(node.key()));
        words != counterpart.and_then(words_of) && words.is_some() && !ticks(*node) && !counterpart.is_some_and(ticks)
    })
}

fn words_of(node: Node<'_>) -> Option<Cow<'_, str>> {
    let words = if node.role().is_field() { node.value() } else { node.raw_text().map(Cow::from) };
    words.filter(|words| node.is_visible() && !words.trim().is_empty())
}
