//! Runs: controls of one kind that follow one another, and so share their brackets and the word for their kind.

use kashsearch_page::outline::{Item, Kind};
use kashsearch_page::{Node, Page, Role};

/// Fewer controls than this are no run.
pub(crate) const MIN_RUN: usize = 3;

/// The word for the run that `items` start with, and its length.
pub(crate) fn starting<'a>(
    page: &Page,
    items: impl Iterator<Item = &'a Item> + Clone,
) -> Option<(&'static str, usize)> {
    let first = items.clone().next()?;
    let word = word_for(page, first)?;
    let nav_of = |item: &Item| navigation(page.node(item.node)).map(Node::id);
    let record_of = |item: &Item| item.record.filter(|_| !item.fills_record);
    let belongs = |next: &&Item| {
        word_for(page, next) == Some(word)
            && nav_of(next) == nav_of(first)
            && (word == "nav" || record_of(next) == record_of(first))
    };
    let run: Vec<_> = items.clone().take_while(belongs).collect();
    if matches!(word, "nav" | "on hover") {
        return Some((word, run.len()));
    }
    // Controls that begin a line with a sentence stay with it.
    let next = items.clone().nth(run.len()).filter(|next| next.line != first.line);
    let length = next.map_or(run.len(), |next| run.partition_point(|item| item.line != next.line));
    (length >= MIN_RUN).then_some((word, length))
}

/// What a run of items like this one is called, if they form runs.
pub(crate) fn word_for(page: &Page, item: &Item) -> Option<&'static str> {
    let node = page.node(item.node);
    Some(match node.role() {
        _ if item.kind == Kind::OnHover => "on hover",
        _ if item.kind != Kind::Control || item.repeats > 0 || item.is_named_by_row => return None,
        role if !role.is_field() && navigation(node).is_some() => "nav",
        Role::Link => "links",
        Role::Button | Role::Clickable => "btns",
        Role::CheckBox => "checkboxes",
        Role::Radio => "radios",
        Role::Tab => "tabs",
        Role::Option => "options",
        Role::MenuItem => "menuitems",
        Role::TreeItem => "treeitems",
        _ => return None,
    })
}

/// The menu that `node` lies in.
pub(crate) fn navigation(node: Node<'_>) -> Option<Node<'_>> {
    node.ancestors().find(|outer| outer.role() == Role::Navigation)
}
