//! Gives each element its short id (`e7`) and keeps it across captures.
//!
//! Invariant: a ref is never given to a second element. A caller may hold `e7` from many steps ago; it reaches the
//! same thing, be it the same DOM node or its re-rendered successor, or it is refused.
//!
//! Refs are handed out when an element is first shown, so their numbers stay small and cheap.

mod identity;
mod label;
#[cfg(test)]
mod tests;

pub use kashsearch_text::Ref;
use rustc_hash::FxHashMap;

use self::identity::Identity;
pub use self::label::{Label, role_word};
use crate::dom::{DocumentId, Key};
use crate::model::{Node, Page};

/// Why a ref reaches nothing.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum StaleRef {
    /// It was never handed out.
    #[error("{0} is no ref that was given out; use one from a view, or a label")]
    Unknown(Ref),
    /// Its document is not in this tab any more, or never was.
    #[error("{0} belongs to another page than this one; use a ref from the current view, or a label")]
    OtherPage(Ref),
    /// Its element has left the page.
    #[error("{was} has left the page{}; use a label, or a ref from the latest reply", now.as_ref().map(|now| format!(" and {now} is in its place")).unwrap_or_default())]
    Gone {
        /// The element as it was shown.
        was: Label,
        /// The control that stands where it stood.
        now: Option<Label>,
    },
    /// Its element was reused for another record.
    #[error("{id} stood for {was}, but that row now shows {record}, as {now}")]
    Recycled {
        /// The refused ref.
        id: Ref,
        /// The record that it was given for.
        was: String,
        /// The record that is there now.
        record: String,
        /// The same control under its new ref.
        now: Label,
    },
}

#[derive(Debug)]
struct Binding {
    key: Key,
    identity: Identity,
}

/// The refs of one agent, across all its tabs.
#[derive(Debug, Default)]
pub struct Refs {
    issued: u32,
    bindings: FxHashMap<Ref, Binding>,
    /// The newest ref of each element.
    by_key: FxHashMap<Key, Ref>,
}

impl Refs {
    /// The ref of `node`, handing one out if it has none or now shows another record.
    pub fn of(&mut self, node: Node<'_>) -> Ref {
        let known = self.by_key.get(&node.key()).copied();
        if let Some(id) = known.filter(|id| self.bindings[id].identity.still_describes(node)) {
            return id;
        }
        let id = Ref(self.issued);
        self.issued += 1;
        self.bindings.insert(id, Binding { key: node.key(), identity: Identity::of(node) });
        self.by_key.insert(node.key(), id);
        id
    }

    /// The ref that the element with this key was last shown under.
    pub fn known(&self, key: Key) -> Option<Ref> {
        self.by_key.get(&key).copied()
    }

    /// Whether `node` was shown under a ref that no longer holds for it.
    pub fn is_outdated(&self, node: Node<'_>) -> bool {
        self.known(node.key()).is_some_and(|id| !self.bindings[&id].identity.still_describes(node))
    }

    /// The ref that would be handed out after `count` more. It lets a caller price a line without spending a ref.
    pub fn upcoming_after(&self, count: usize) -> Ref {
        Ref(self.issued.saturating_add(count as u32))
    }

    /// The element that a ref stands for.
    pub fn lookup<'a>(&mut self, page: &'a Page, id: Ref) -> Result<Node<'a>, StaleRef> {
        if id.0 >= self.issued {
            return Err(StaleRef::Unknown(id));
        }
        let binding = self.bindings.get(&id).filter(|binding| page.documents().contains(&binding.key.document));
        let Binding { key, identity } = binding.ok_or(StaleRef::OtherPage(id))?;
        match page.find(*key) {
            Some(node) if identity.still_describes(node) => Ok(node),
            Some(node) => {
                let (was, record) = (identity.record(), Identity::of(node).record());
                Err(StaleRef::Recycled { id, was, record, now: Label::of(node, self) })
            }
            None => {
                let (was, successor) = (identity.label(id), identity.in_its_place(page));
                Err(StaleRef::Gone { was, now: successor.map(|node| Label::of(node, self)) })
            }
        }
    }

    /// Moves the refs of elements that a re-render replaced over to their successors.
    ///
    /// A successor is a new element of the same role, address and record, with the same name but for a counter. It must
    /// be the only such one, or the only one in that very place.
    pub fn follow(&mut self, before: &Page, after: &Page) {
        let mut orphans: FxHashMap<_, Vec<Ref>> = FxHashMap::default();
        for (key, id) in &self.by_key {
            if after.documents().contains(&key.document) && after.find(*key).is_none() {
                orphans.entry((key.document, self.bindings[id].identity.kin())).or_default().push(*id);
            }
        }
        if orphans.is_empty() {
            return;
        }
        let mut claims = Vec::new();
        for node in after.controls().filter(|node| before.find(node.key()).is_none()) {
            let kin = identity::kin(node.role(), node.name());
            let Some(candidates) = orphans.get(&(node.key().document, kin)) else { continue };
            let identity = Identity::of(node);
            for id in candidates.iter().filter(|id| self.bindings[*id].identity.is_same(&identity)) {
                let Binding { key, identity } = &self.bindings[id];
                claims.push((*id, node, before.find(*key).map_or(identity.rect(), Node::rect) == node.rect()));
            }
        }
        self.grant(claims.iter().map(|(id, node, _)| (*id, *node)));
        self.grant(claims.iter().filter(|(.., is_in_place)| *is_in_place).map(|(id, node, _)| (*id, *node)));
    }

    /// Binds each ref to the element that claims it, unless either has another claim.
    fn grant<'a>(&mut self, claims: impl Iterator<Item = (Ref, Node<'a>)> + Clone) {
        let (mut per_ref, mut per_key) = (FxHashMap::<Ref, u32>::default(), FxHashMap::<Key, u32>::default());
        for (id, node) in claims.clone() {
            *per_ref.entry(id).or_default() += 1;
            *per_key.entry(node.key()).or_default() += 1;
        }
        for (id, node) in claims.filter(|(id, node)| per_ref[id] == 1 && per_key[&node.key()] == 1) {
            if let Some(binding) = self.bindings.get_mut(&id).filter(|_| !self.by_key.contains_key(&node.key())) {
                self.by_key.remove(&binding.key);
                self.by_key.insert(node.key(), id);
                *binding = Binding { key: node.key(), identity: Identity::of(node) };
            }
        }
    }

    /// Lets a control keep its ref when acting on it changed its own label, as Follow turns to Following, or carried
    /// its row to another list.
    ///
    /// A label that was on the page already is another record moving up, and gets no such pass.
    pub fn acted_on(&mut self, before: Node<'_>, after: &Page) {
        let Some(node) = after.find(before.key()) else { return };
        let Some(binding) = self.known(node.key()).and_then(|id| self.bindings.get_mut(&id)) else { return };
        let has_moved_up =
            || Identity::name_is_record(node) && before.page().controls().any(|old| old.name() == node.name());
        if identity::is_carried_over(before, node) {
            binding.identity = Identity::of(node);
        } else if node.name() != before.name() && !has_moved_up() {
            binding.identity.rename(node);
        }
    }

    /// Frees the refs of documents that are gone. Their numbers stay spent.
    pub fn retain(&mut self, is_alive: impl Fn(DocumentId) -> bool) {
        self.bindings.retain(|_, binding| is_alive(binding.key.document));
        self.by_key.retain(|key, _| is_alive(key.document));
    }
}
