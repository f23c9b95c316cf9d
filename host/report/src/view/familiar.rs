//! Finds a site's furniture: the header and menus that the page before this one had too.
//!
//! After an action has led to another page, these are listed by name alone. A label reaches them as well as a ref
//! would, and the refs would be most of the cost.

use kashsearch_page::outline::{Item, Kind};
use kashsearch_page::{NodeId, Page, Role};
use rustc_hash::FxHashSet;

use crate::notation;

/// So few repeats are not worth a notation of their own.
const MIN_REPEATS: usize = 8;

/// The nodes of the items in `page` that stood, just the same, in the furniture of `before`.
pub(super) fn furniture(before: &Page, page: &Page) -> FxHashSet<NodeId> {
    let known: FxHashSet<_> = before.outline().iter().filter_map(|item| signature(before, item)).collect();
    let is_repeat = |item: &&Item| signature(page, item).is_some_and(|signature| known.contains(&signature));
    let repeats: FxHashSet<_> = page.outline().iter().filter(is_repeat).map(|item| item.node).collect();
    if repeats.len() < MIN_REPEATS { FxHashSet::default() } else { repeats }
}

/// The address of `page` from its path on, if its origin is that of `before`.
pub(super) fn path_within_site<'a>(before: &Page, page: &'a Page) -> Option<&'a str> {
    let origin = url::Url::parse(before.url()).ok()?.origin().ascii_serialization();
    page.url().strip_prefix(&origin).filter(|path| path.starts_with('/'))
}

fn signature<'a>(page: &'a Page, item: &'a Item) -> Option<(Role, &'a str, String)> {
    let node = page.node(item.node);
    let is_plain = item.on_screen && matches!(item.kind, Kind::Control | Kind::Text) && !node.role().is_field();
    let is_furniture = || {
        let is_frame = |role| matches!(role, Role::Header | Role::Navigation | Role::Footer);
        node.ancestors().any(|outer| is_frame(outer.role()))
    };
    let words = if item.kind == Kind::Text { &item.text } else { node.name() };
    (is_plain && !words.is_empty() && is_furniture()).then(|| (node.role(), words, notation::state(node)))
}
