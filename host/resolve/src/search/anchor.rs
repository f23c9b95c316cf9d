//! Finds what a qualifier points to: the `Grace` of `Delete next to Grace`.
//!
//! Invariant: an anchor is a whole name, cell or line, or else its leading words. It is never a synonym or a typo,
//! since Hooper is as likely another person as Hopper mistyped.

use kashsearch_language::target::{Kind, Selector, Target};
use kashsearch_page::{Node, Role};

use super::Search;
use crate::label::{Match, Source};
use crate::tier::Tier;
use crate::{css, role};

/// An anchor that stands in more places than this singles nothing out.
const MAX_ANCHORS: usize = 200;

/// Equally good nodes that an anchor may mean.
#[derive(Clone)]
pub(super) struct Anchors<'a> {
    pub(super) nodes: Vec<Node<'a>>,
    /// The role word that it was given: the `row` of `the Grace row`.
    pub(super) kind: Option<Kind>,
    /// Whether the nodes are the containers themselves, and not something in them.
    pub(super) are_containers: bool,
}

impl<'a> Search<'a> {
    /// Whether every anchor of `selector` is on the page.
    pub(crate) fn has_anchors(&mut self, selector: &Selector) -> bool {
        selector.relations.iter().all(|(_, anchor)| !self.anchors(anchor).is_empty())
    }

    /// What `anchor` points to, in groups from the best down.
    pub(super) fn anchors(&mut self, anchor: &Target) -> Vec<Anchors<'a>> {
        if let Some(id) = anchor.as_ref() {
            let group = |node: &Node<'a>| Anchors {
                nodes: vec![*node],
                kind: None,
                are_containers: !node.is_control() && node.is_row(),
            };
            return self.refs.get(&id).map(group).into_iter().collect();
        }
        if let Some(nodes) = css::select(self.page, anchor) {
            let nodes: Vec<_> = nodes.into_iter().flatten().filter(|node| node.is_visible()).collect();
            let are_containers = !nodes.iter().any(|node| node.is_control());
            let is_telling = (1..=MAX_ANCHORS).contains(&nodes.len());
            return is_telling.then_some(Anchors { nodes, kind: None, are_containers }).into_iter().collect();
        }
        let key = format!("{anchor}\n{}", anchor.text());
        if let Some(known) = self.anchors.get(&key) {
            return known.clone();
        }
        let (selectors, mut groups) = (anchor.selectors(), Vec::new());
        for selector in &selectors {
            let matches = match selector.kind.filter(|_| selector.label.is_empty()) {
                Some(kind) => self.of_kind(kind).into_iter().map(|node| Match::unlabelled(node, 1.0)).collect(),
                None => self.labels().exact(&selector.label),
            };
            groups.extend(self.groups(matches, selector));
        }
        // If Ann's row lacks the button, Ann Lee's is not hers.
        if groups.is_empty() {
            for selector in selectors.iter().filter(|it| !it.label.is_empty() && it.ordinal.is_none()) {
                groups.extend(self.groups(self.labels().leading(&selector.label), selector));
            }
        }
        self.anchors.entry(key).or_insert(groups).clone()
    }

    fn groups(&mut self, matches: Vec<Match<'a>>, selector: &Selector) -> Vec<Anchors<'a>> {
        let are_containers = selector.label.is_empty();
        let named: Vec<_> = matches.iter().filter(|it| it.source == Source::Name).map(|it| it.node).collect();
        // The text of a link or a heading is no more of an anchor than its name, and a counted thing counts once.
        let is_repeat = |it: &Match<'_>| {
            let has_name = |outer: Node<'_>| named.binary_search_by_key(&outer.id(), |node| node.id()).is_ok();
            let is_named = |outer: Node<'_>| (outer.is_control() || outer.role() == Role::Heading) && has_name(outer);
            it.source == Source::Text && it.node.lineage().take(4).any(is_named)
        };
        let rank = |it: Match<'a>| {
            let nodes = || it.node.control().into_iter().chain([it.element()]);
            let kind = selector.kind.filter(|kind| !are_containers && !kind.is_container());
            let is_loose = kind.is_some_and(|kind| !nodes().any(|node| role::is_a(node, kind)));
            let fits = !is_loose || kind.is_some_and(|kind| nodes().any(|node| role::resembles(node, kind)));
            // A sentence only mentions what a title is about.
            let is_sentence = it.node.raw_text().is_some_and(|text| text.trim_end().ends_with('.'));
            (fits && it.node.is_visible())
                .then(|| ((Tier::by_place(it.node, self.scope), is_loose, is_sentence), it.node))
        };
        let mut ranked: Vec<_> = matches.into_iter().filter(|it| !is_repeat(it)).filter_map(rank).collect();
        ranked.sort_by_key(|(rank, node)| (*rank, node.id()));
        ranked.dedup_by_key(|(_, node)| *node);
        let group = |peers: &[(_, Node<'a>)]| {
            let nodes = Self::placed(self.related(peers.iter().map(|(_, node)| *node).collect(), selector), selector);
            (1..=MAX_ANCHORS).contains(&nodes.len()).then_some(Anchors { nodes, kind: selector.kind, are_containers })
        };
        ranked.chunk_by(|a, b| a.0 == b.0).filter_map(group).collect()
    }
}
