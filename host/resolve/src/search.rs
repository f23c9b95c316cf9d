//! One search of one page: narrows the nodes that answer to a label by the verb and the qualifiers.

mod anchor;
mod place;
mod record;
mod relation;

use std::sync::OnceLock;

use kashsearch_language::action::Purpose;
use kashsearch_language::target::{Kind, Selector, Target};
use kashsearch_page::refs::{Ref, Refs, StaleRef};
use kashsearch_page::{Node, Page, Role, Span};
use rustc_hash::FxHashMap;

use self::anchor::Anchors;
pub(crate) use self::place::nth;
pub(crate) use self::record::column;
use crate::label::{Grade, LabelIndex, Match};
use crate::role;
use crate::tier::{Class, Tier, is_off_page};

/// The best candidates of one stage. More than one is a tie.
#[derive(Debug, Clone)]
pub(crate) struct Found<'a> {
    pub(crate) matches: Vec<Match<'a>>,
    pub(crate) tier: Tier,
    /// Whether a qualifier singled them out.
    pub(crate) is_qualified: bool,
}

type Ranked<'a> = (Tier, Match<'a>);

pub(crate) struct Search<'a> {
    pub(crate) page: &'a Page,
    pub(crate) purpose: Purpose,
    scope: Option<Span>,
    /// The refs that qualifiers mention.
    refs: FxHashMap<Ref, Node<'a>>,
    labels: OnceLock<LabelIndex<'a>>,
    /// A target's parses share their anchors, and each costs a pass over the page.
    anchors: FxHashMap<String, Vec<Anchors<'a>>>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(page: &'a Page, purpose: Purpose, scope: Option<Span>) -> Self {
        let (refs, labels, anchors) = Default::default();
        Self { page, purpose, scope, refs, labels, anchors }
    }

    /// Looks up the refs among the qualifiers of `target`.
    pub(crate) fn bind(&mut self, target: &Target, refs: &mut Refs) -> Result<(), StaleRef> {
        for id in target.refs() {
            match refs.lookup(self.page, id) {
                Ok(node) => drop(self.refs.insert(id, node)),
                // It is a word of the label, then.
                Err(StaleRef::Unknown(_)) => {}
                Err(stale) => return Err(stale),
            }
        }
        Ok(())
    }

    pub(crate) fn labels(&self) -> &LabelIndex<'a> {
        self.labels.get_or_init(|| LabelIndex::of_page(self.page))
    }

    pub(crate) fn tier(&self, node: Node<'_>) -> Option<Tier> {
        Tier::of(node, self.purpose, self.scope)
    }

    /// The shown elements that a role word alone may mean.
    pub(crate) fn of_kind(&self, kind: Kind) -> Vec<Node<'a>> {
        let is_shown =
            |node: &Node<'_>| node.is_visible() || self.tier(*node).is_some_and(|it| it.class == Class::Concealed);
        // The entries of a site's menus are list items too, but `the first result` is none of them.
        let is_content = |node: &Node<'_>| kind != Kind::Item || !node.landmark().is_some_and(is_furniture);
        let those =
            |fits: fn(Node<'_>, Kind) -> bool| self.page.nodes().filter(move |node| fits(*node, kind)).filter(is_shown);
        let (declared, stand_ins) = (those(role::is_a), those(role::stands_in_for));
        let mut nodes: Vec<_> = declared.clone().filter(is_content).collect();
        if nodes.is_empty() {
            nodes.extend(stand_ins.filter(is_content));
        }
        if nodes.is_empty() { declared.collect() } else { nodes }
    }

    /// The match that `found` gives under the role word of `selector`, and whether its markup has that very role.
    pub(crate) fn with_role(&self, found: Match<'a>, selector: &Selector) -> Option<(Match<'a>, bool)> {
        let found = if self.purpose.is_for_regions() && !found.node.is_text() { found } else { found.for_input()? };
        let Some(kind) = selector.kind else { return Some((found, true)) };
        let (node, is_named) = (found.element(), role::is_a(found.element(), kind));
        match role::container(found.node, kind).filter(|_| !is_named) {
            Some(node) if self.purpose.is_for_regions() => Some((Match { node, ..found }, true)),
            // `Delete row` is a label of its own, and not the Delete in a row.
            _ if selector.role_may_be_label && node.is_control() => is_named.then_some((found, true)),
            _ => (is_named || role::resembles(node, kind)).then_some((found, is_named)),
        }
    }

    /// The best of `matches` that suit the verb and meet the qualifiers of `selector`.
    pub(crate) fn narrow(&mut self, matches: Vec<Match<'a>>, selector: &Selector) -> Option<Found<'a>> {
        let mut ranked: Vec<_> = matches.into_iter().filter_map(|it| Some((self.tier(it.node)?, it))).collect();
        // Qualifiers apply among equals, so that a heading is never the nearest where a button would do.
        let level = |(tier, it): &Ranked<'_>| (tier.revealed().class, it.grade.max(Grade::Exact));
        ranked.sort_by_key(|entry| (level(entry), entry.1.node.id(), entry.1.source, entry.1.grade));
        ranked.dedup_by_key(|entry| (level(entry), entry.1.node));
        let levels = ranked.chunk_by(|a, b| level(a) == level(b));
        let mut found = levels.filter_map(|peers| self.best_of(peers, selector)).min_by_key(|found| found.tier)?;
        if matches!(self.purpose, Purpose::Click | Purpose::Choose) {
            prefer_pressable(&mut found.matches, selector);
        }
        Some(found)
    }

    /// Those of `nodes`, which are in document order, that stand to their anchors as `selector` says.
    pub(crate) fn related(&mut self, mut nodes: Vec<Node<'a>>, selector: &Selector) -> Vec<Node<'a>> {
        for (relation, anchor) in &selector.relations {
            nodes.sort_by_key(|node| node.id());
            let groups = if nodes.is_empty() { Vec::new() } else { self.anchors(anchor) };
            let mut found = groups.iter().map(|anchors| relation::narrow(&nodes, *relation, anchors, selector));
            nodes = found.find(|found| !found.is_empty()).unwrap_or_default();
        }
        nodes
    }

    /// Those of `nodes` that are at the place of `selector`, and the one that its ordinal counts to.
    pub(crate) fn placed(mut nodes: Vec<Node<'a>>, selector: &Selector) -> Vec<Node<'a>> {
        if let Some(place) = selector.place {
            // With no label to go by, being nearer to the place than the others is not enough.
            nodes = place::narrow(&nodes, place, selector.ordinal.is_some() || selector.label.is_empty());
            nodes.sort_by_key(|node| node.id());
        }
        // A heading's name and its text are one thing.
        nodes.dedup_by(|inner, outer| outer.contains(*inner) && !inner.is_control());
        let is_countable = nodes.len() > 1 || selector.label.is_empty() || !selector.ordinal_may_be_label;
        match selector.ordinal {
            Some(number) => nth(nodes.into_iter(), number).filter(|_| is_countable).into_iter().collect(),
            None => nodes,
        }
    }

    /// The best of `peers`, which are in document order, that meet the qualifiers of `selector`.
    fn best_of(&mut self, peers: &[Ranked<'a>], selector: &Selector) -> Option<Found<'a>> {
        let entry = |node: &Node<'a>| peers[peers.partition_point(|(_, it)| it.node.id() < node.id())];
        let mut nodes = self.related(peers.iter().map(|(_, it)| it.node).collect(), selector);
        // What is parked off the page is neither first nor at the top.
        nodes.retain(|node| (selector.ordinal.is_none() && selector.place.is_none()) || !is_off_page(*node));
        let tier = nodes.iter().map(|node| entry(node).0).min()?;
        // Buttons that show only in the row under the pointer are counted with the rest.
        let is_counted = |node: &Node<'_>| selector.ordinal.is_some() && node.row().is_some_and(Node::is_visible);
        nodes.retain(|node| entry(node).0 == tier || (entry(node).0.revealed() == tier && is_counted(node)));

        let mut matches: Vec<_> = Self::placed(nodes, selector).iter().map(|node| entry(node).1).collect();
        // For a part of a label it makes no odds which of a control's names has it.
        let merit = |it: &Match<'_>| ((it.grade <= Grade::Equivalent).then_some(it.source), it.grade);
        let best = matches.iter().map(merit).min()?;
        matches.retain(|it| merit(it) == best);
        Some(Found { matches, tier, is_qualified: selector.is_qualified() })
    }
}

fn is_furniture(landmark: Node<'_>) -> bool {
    matches!(landmark.role(), Role::Navigation | Role::Header | Role::Footer | Role::Aside)
}

/// `click Search` means the button and not the field beside it, and `click the first result` means its link.
fn prefer_pressable(matches: &mut Vec<Match<'_>>, selector: &Selector) {
    let holds_value = |it: &Match<'_>| it.node.role().is_field() && !it.node.role().is_checkable();
    if selector.kind.is_none() && !matches.iter().all(holds_value) {
        matches.retain(|it| !holds_value(it));
    }
    for it in matches.iter_mut().filter(|it| !it.node.is_control()) {
        let is_item = selector.label.is_empty() && selector.kind == Some(Kind::Item);
        let titled = (is_item || it.node.role() == Role::Heading).then(|| record::title_link(it.node)).flatten();
        it.node = titled.or_else(|| record::covering_link(it.node)).unwrap_or(it.node);
    }
}
