//! Pairs the items of two outlines: by DOM identity first, then by content, since a re-render replaces nodes.

use std::collections::VecDeque;

use kashsearch_page::outline::{Item, Kind};
use kashsearch_page::refs::Refs;
use kashsearch_page::{Node, Page, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Churn;
use super::pairing::{CHANGED, Likeness, Side, UNCHANGED};

/// A text of more bytes than this is long: a diff shows only the part of it that changed.
pub(super) const LONG_TEXT: usize = 200;

/// Places in the old outline for `removed`, in the new one for the rest.
#[derive(Debug, Default)]
pub(super) struct Matching {
    pub added: Vec<usize>,
    pub removed: Vec<usize>,
    pub modified: Vec<usize>,
    pub moved: Vec<usize>,
    /// The old place of each modified item.
    pub earlier: FxHashMap<usize, usize>,
    total: usize,
}

impl Matching {
    pub fn of(before: &Page, after: &Page, refs: &Refs, churn: Churn) -> Self {
        let (old, new) = (Side::of(before), Side::of(after));
        let key = |page: &Page, item: &Item| page.node(item.node).key();
        // A view mentions what shows on hover, wherever the pointer is. That is no change.
        let listed = |side: &Side<'_>| {
            (0..side.items.len()).filter(|at| side.items[*at].kind != Kind::OnHover).collect::<Vec<_>>()
        };
        let mut unpaired: FxHashMap<_, _> =
            listed(&old).into_iter().map(|at| (key(before, &old.items[at]), at)).collect();
        let mut matching = Self { total: old.items.len().max(new.items.len()), ..Self::default() };
        let mut kept = Vec::with_capacity(new.items.len());

        for at in listed(&new) {
            let item = &new.items[at];
            let is_recycled = || item.control().is_some_and(|control| refs.is_outdated(after.node(control)));
            match unpaired.remove(&key(after, item)) {
                Some(was) if old.content[was] == new.content[at] && !is_recycled() => kept.push((at, was)),
                Some(was) => matching.modify(was, at),
                None => matching.added.push(at),
            }
        }
        let awaits_hover = |was: &usize| after.find(key(before, &old.items[*was])).is_some_and(Node::shows_on_hover);
        matching.removed = unpaired.into_values().filter(|was| !awaits_hover(was)).collect();
        matching.removed.sort_unstable();

        // A ref that did not move to a successor is dead, and the agent has to hear of it.
        let may_pair =
            |was: usize| old.items[was].control().is_none_or(|it| refs.known(before.node(it).key()).is_none());
        for likeness in UNCHANGED {
            let pairs = matching.pair(&old, &new, likeness, may_pair);
            kept.extend(pairs.into_iter().filter(|(at, _)| is_distinctive(after, &new.items[*at], refs)));
        }
        matching.pair_long_texts(old.items, new.items);
        for likeness in CHANGED {
            for (at, was) in matching.pair(&old, &new, likeness, may_pair) {
                matching.modify(was, at);
            }
        }
        matching.modified.sort_unstable();
        kept.sort_unstable();
        matching.moved = out_of_order(&kept);

        if churn == Churn::Ignore {
            matching.removed.retain(|was| !is_churn(before, &old.items[*was], after));
            for list in [&mut matching.added, &mut matching.modified, &mut matching.moved] {
                list.retain(|at| !is_churn(after, &new.items[*at], after));
            }
        }
        matching
    }

    /// Takes out of `added` and `removed` the items that are alike, in turn, and gives their new and old places.
    fn pair(
        &mut self,
        old: &Side<'_>,
        new: &Side<'_>,
        likeness: Likeness,
        may_pair: impl Fn(usize) -> bool,
    ) -> Vec<(usize, usize)> {
        let mut gone: FxHashMap<u64, VecDeque<usize>> = FxHashMap::default();
        for (digest, was) in
            self.removed.iter().filter(|was| may_pair(**was)).filter_map(|it| Some((likeness(old, *it)?, *it)))
        {
            gone.entry(digest).or_default().push_back(was);
        }
        let pairs: Vec<_> =
            self.added.iter().filter_map(|at| Some((*at, gone.get_mut(&likeness(new, *at)?)?.pop_front()?))).collect();
        let (found, lost): (FxHashSet<_>, FxHashSet<_>) = pairs.iter().copied().unzip();
        self.added.retain(|at| !found.contains(at));
        self.removed.retain(|was| !lost.contains(was));
        pairs
    }

    fn modify(&mut self, was: usize, at: usize) {
        self.modified.push(at);
        self.earlier.insert(at, was);
    }

    /// Takes a long text that was drawn anew for the one that began or ended alike, since only a part of either is shown.
    fn pair_long_texts(&mut self, old: &[Item], new: &[Item]) {
        for end in [head, tail] {
            let mut gone: FxHashMap<_, _> =
                self.removed.iter().rev().filter_map(|was| Some((end(&old[*was])?, *was))).collect();
            let pairs: Vec<_> = self.added.iter().filter_map(|at| Some((gone.remove(end(&new[*at])?)?, *at))).collect();
            let paired: FxHashSet<_> = pairs.iter().map(|(was, _)| *was).collect();
            pairs.into_iter().for_each(|(was, at)| self.modify(was, at));
            self.removed.retain(|was| !paired.contains(was));
            self.added.retain(|at| !self.earlier.contains_key(at));
        }
    }

    /// How much of the page is not as it was, from 0 to 1.
    pub fn changed_share(&self) -> f64 {
        let changed = self.added.len().max(self.removed.len()) + self.modified.len() + self.moved.len();
        // A handful of changes is told faster than any page, however small.
        if changed <= 3 { 0.0 } else { changed as f64 / self.total as f64 }
    }
}

/// The first bytes of a long text.
fn head(item: &Item) -> Option<&[u8]> {
    long_text(item)?.get(..LONG_TEXT / 2)
}

/// The last bytes of a long text.
fn tail(item: &Item) -> Option<&[u8]> {
    long_text(item)?.rchunks(LONG_TEXT / 2).next()
}

fn long_text(item: &Item) -> Option<&[u8]> {
    (item.kind == Kind::Text && item.text.len() > LONG_TEXT).then_some(item.text.as_bytes())
}

/// Whether an item paired by content can be trusted to be the same one. One Delete button is like any other.
fn is_distinctive(page: &Page, item: &Item, refs: &Refs) -> bool {
    item.control()
        .map(|control| page.node(control))
        .is_none_or(|node| node.role() == Role::Link || refs.known(node.key()).is_some())
}

/// Whether an item of `page` lies in something that is still changing by itself `now`.
fn is_churn(page: &Page, item: &Item, now: &Page) -> bool {
    let node = page.node(item.node);
    let churns = |node: Node<'_>| now.find(node.key()).map(Node::is_churning);
    let run = std::iter::successors(Some(node), |node| node.next_sibling()).take_while(|next| !next.is_block());
    let mut parts = run.take(if item.kind == Kind::Text { 8 } else { 0 }).chain([node]).flat_map(Node::subtree);
    parts.any(|part| churns(part) == Some(true)) || node.ancestors().find_map(churns) == Some(true)
}

/// The new places of the fewest pairs whose moving explains the new order. `pairs` are (new, old), sorted by new.
fn out_of_order(pairs: &[(usize, usize)]) -> Vec<usize> {
    // The longest increasing subsequence of old places stayed put.
    let mut tails: Vec<usize> = Vec::new();
    let mut previous = vec![None; pairs.len()];
    for (index, (_, was)) in pairs.iter().enumerate() {
        let length = tails.partition_point(|tail| pairs[*tail].1 < *was);
        previous[index] = length.checked_sub(1).map(|shorter| tails[shorter]);
        match tails.get_mut(length) {
            Some(tail) => *tail = index,
            None => tails.push(index),
        }
    }
    let mut stayed = vec![false; pairs.len()];
    for index in std::iter::successors(tails.last().copied(), |index| previous[*index]) {
        stayed[index] = true;
    }
    pairs.iter().zip(stayed).filter(|(_, stayed)| !stayed).map(|((at, _), _)| *at).collect()
}
