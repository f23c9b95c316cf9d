//! Finds what the last view showed too: a site's header and menus, and whatever else has stayed in its place.
//!
//! After an action has led to another screen, these are only mentioned. The agent has just read them, and a label
//! reaches them as well as a ref would.

use kashsearch_page::outline::{Item, Kind};
use kashsearch_page::{Node, NodeId, Page, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{notation, runs};

/// So few repeats are not worth a notation of their own.
const MIN_REPEATS: usize = 8;

/// What the last view of a page showed.
#[derive(Debug, Default)]
pub struct Familiar {
    origin: String,
    signatures: FxHashSet<Signature>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Signature {
    role: Role,
    words: String,
    state: String,
    /// Its corner on screen, unless it lies in a landmark that every page of a site has.
    place: Option<(i32, i32)>,
}

impl Familiar {
    pub(super) fn of<'a>(page: &'a Page, shown: impl Iterator<Item = &'a Item>) -> Self {
        Self { origin: origin(page), signatures: shown.filter_map(|item| Signature::of(page, item)).collect() }
    }

    /// The nodes of the items in `page` that were shown just the same, and that their label tells from all others. In a
    /// menu their neighbours do that.
    pub(super) fn repeats(&self, page: &Page) -> FxHashSet<NodeId> {
        let is_repeat = |item: &&Item| Signature::of(page, item).is_some_and(|it| self.signatures.contains(&it));
        // For each label, its first control, or none if another that does something else has it too.
        let mut owners: FxHashMap<&str, Option<Node<'_>>> = FxHashMap::default();
        for control in page.outline().iter().filter(|item| item.on_screen).filter_map(Item::control) {
            let control = page.node(control);
            let owner = owners.entry(control.name()).or_insert(Some(control));
            owner.take_if(|owner| *owner != control && !owner.leads_where(control));
        }
        let is_plain = |item: &&Item| {
            let node = page.node(item.node);
            item.kind == Kind::Text || is_in_menu(node) || owners[node.name()].is_some()
        };
        let repeats: FxHashSet<_> =
            page.outline().iter().filter(is_repeat).filter(is_plain).map(|it| it.node).collect();
        if repeats.len() < MIN_REPEATS { FxHashSet::default() } else { repeats }
    }

    /// The address of `page` from its path on, if its origin is that of the last view.
    pub(super) fn path_within_site<'a>(&self, page: &'a Page) -> Option<&'a str> {
        page.url().strip_prefix(&self.origin).filter(|path| path.starts_with('/'))
    }
}

fn is_in_menu(node: Node<'_>) -> bool {
    runs::navigation(node).is_some()
}

fn origin(page: &Page) -> String {
    url::Url::parse(page.url()).map(|url| url.origin().ascii_serialization()).unwrap_or_default()
}

impl Signature {
    fn of(page: &Page, item: &Item) -> Option<Self> {
        let node = page.node(item.node);
        // A menu may run on below the screen. What a field holds is always worth telling.
        let is_idle = !node.role().is_field() || (is_in_menu(node) && node.takes_text() && !node.is_filled());
        let is_plain =
            matches!(item.kind, Kind::Control | Kind::Text) && (item.on_screen || is_in_menu(node)) && is_idle;
        let words = if item.kind == Kind::Text { &item.text } else { node.name() };
        if !is_plain || words.is_empty() || page.dialogs().any(|dialog| dialog.contains(node)) {
            return None;
        }
        let is_frame = |role| matches!(role, Role::Header | Role::Navigation | Role::Footer);
        let is_furniture = node.ancestors().any(|outer| is_frame(outer.role()));
        // A record is read whole, so no cell of it may be left to memory.
        if !is_furniture && item.record.is_some() && !item.fills_record {
            return None;
        }
        let place = (!is_furniture).then(|| (node.rect().x, node.rect().y - page.viewport().y));
        Some(Self { role: node.role(), words: words.into(), state: notation::state(node), place })
    }
}
