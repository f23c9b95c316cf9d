//! Small questions about markup and layout that the readers of widgets share.

use super::Node;
use crate::dom::Flags;

/// Whether it lies over the page, or in something that does.
pub fn is_floating(node: Node<'_>) -> bool {
    node.lineage().any(floats)
}

/// Whether it is taken out of the flow.
pub fn floats(node: Node<'_>) -> bool {
    node.flags().intersects(Flags::ABSOLUTE | Flags::FIXED)
}

/// Whether its classes hold one of `words`, which are in lower case.
pub fn mentions_in_class(node: Node<'_>, words: &[&str]) -> bool {
    node.attribute("class").map(str::to_lowercase).is_some_and(|class| words.iter().any(|word| class.contains(word)))
}

/// Whether its name, or its author's names for it, hold one of `words`, which are in lower case.
pub fn mentions(node: Node<'_>, words: &[&str]) -> bool {
    let attributes = ["class", "id", "name", "title", "aria-label", "data-action", "data-testid"];
    let names = attributes.into_iter().filter_map(|name| node.attribute(name)).chain([node.name()]);
    names.map(str::to_lowercase).any(|name| words.iter().any(|word| name.contains(word)))
}

/// The one item that there is.
pub fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The elements that follow `node` under its parent.
pub fn later_siblings(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.next_sibling(), |next| next.next_sibling()).filter(|next| !next.is_text())
}

/// The first of its classes, which tells what it is where the others tell its state.
pub fn first_class(node: Node<'_>) -> Option<&str> {
    node.attribute("class")?.split_whitespace().next()
}
