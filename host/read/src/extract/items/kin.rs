//! Members of a list that are built otherwise than the rest, as a featured or a sponsored card is.

use kashsearch_page::{Node, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::place_of;
use super::leads_somewhere;
use super::list::{List, Member, can_be_member, classes, shared_classes};
use super::pieces::Piece;
use crate::reading::sort::Sort;

/// A box with so many times the pieces of the largest member is a part of the page.
const MAX_GROWTH: usize = 4;

/// The siblings of `roots` that are members too: they have their classes, or the same kinds of content.
pub(super) fn beside<'a>(roots: &[Node<'a>], pieces: &[Piece<'a>]) -> Vec<Node<'a>> {
    let within = |node: Node<'_>| {
        let from = |id| pieces.partition_point(|piece| piece.first.id() < id);
        &pieces[from(node.id())..from(node.span().end)]
    };
    let traits: Vec<_> = roots.iter().map(|root| traits_of(within(*root))).collect();
    let is_usual = |index: &usize| traits.iter().filter(|traits| traits[*index]).count() * 4 > roots.len() * 3;
    let usual: Vec<_> = (0..TRAITS).filter(is_usual).collect();
    let largest = roots.iter().map(|root| within(*root).len()).max().unwrap_or(0);
    let shared: Vec<_> = shared_classes(roots.iter().copied()).collect();
    let headings = |node: Node<'_>| node.subtree().filter(|inner| inner.role() == Role::Heading).count();
    let most_headings = roots.iter().map(|root| headings(*root)).max().unwrap_or(0);

    let is_kin = |node: &Node<'_>| {
        let (pieces, has) = (within(*node), |class: &&str| classes(*node).any(|own| own == *class));
        let (traits, has_classes) = (traits_of(pieces), !shared.is_empty() && shared.iter().all(has));
        let is_alike = usual.iter().all(|index| traits[*index]) && (has_classes || usual.len() > 1);
        is_alike
            && (2..=largest * MAX_GROWTH).contains(&pieces.len())
            && headings(*node) <= most_headings + 1
            && (has_classes || !node.role().is_landmark())
    };
    let known: FxHashSet<_> = roots.iter().map(|root| root.id()).collect();
    let mut lists: Vec<_> = roots.iter().filter(|_| largest > 1).filter_map(|root| wrapped(*root).parent()).collect();
    lists.dedup();
    let others = lists.into_iter().flat_map(Node::children).filter(|node| can_be_member(*node));
    let others = others.filter(|node| !node.subtree().any(|inner| known.contains(&inner.id())));
    let is_wrapped = roots.first().is_some_and(|root| wrapped(*root) != *root);
    others.filter_map(|node| if is_wrapped { only_child(node) } else { Some(node) }).filter(is_kin).collect()
}

/// The cell of a grid or the item of a list that holds nothing but `card`, or else `card`.
fn wrapped(card: Node<'_>) -> Node<'_> {
    card.parent().filter(|parent| only_child(*parent) == Some(card)).unwrap_or(card)
}

fn only_child(node: Node<'_>) -> Option<Node<'_>> {
    let mut children = node.children().filter(|child| !child.is_blank());
    children.next().filter(|child| !child.is_text() && children.next().is_none())
}

const TRAITS: usize = 4;

/// Whether there is a heading, a link, a price and a date.
fn traits_of(pieces: &[Piece<'_>]) -> [bool; TRAITS] {
    let lies_in = |is_it: fn(Node<'_>) -> bool| pieces.iter().any(|piece| piece.first.ancestors().take(4).any(is_it));
    let has = |sort: Sort| pieces.iter().any(|piece| sort.is_most_of(&piece.text));
    [lies_in(|node| node.role() == Role::Heading), lies_in(leads_somewhere), has(Sort::Price), has(Sort::Date)]
}

/// The places in which most members of a list have their text.
pub(super) struct Build(FxHashSet<String>);

impl Build {
    pub fn usual_in(list: &List<'_>) -> Self {
        let mut uses: FxHashMap<String, usize> = FxHashMap::default();
        for member in &list.members {
            let places: FxHashSet<_> = member.pieces.iter().map(|piece| place_of(piece, member)).collect();
            places.into_iter().for_each(|place| *uses.entry(place).or_default() += 1);
        }
        let most = uses.values().copied().max().unwrap_or(0);
        Self(
            uses.into_iter()
                .filter(|(_, uses)| *uses == most || uses * 2 > list.members.len())
                .map(|it| it.0)
                .collect(),
        )
    }

    /// Whether `member` is built so: it has text in one of the places, and any heading of its is in one.
    pub fn fit(&self, member: &Member<'_>) -> bool {
        let is_usual = |piece: &Piece<'_>| self.0.contains(&place_of(piece, member));
        let is_heading =
            |piece: &&Piece<'_>| piece.first.ancestors().take(4).any(|outer| outer.role() == Role::Heading);
        let mut headings = member.pieces.iter().filter(is_heading).peekable();
        member.pieces.iter().any(is_usual) && (headings.peek().is_none() || headings.any(is_usual))
    }

    /// The members of `list` that fit, or those that do not.
    pub fn select<'a>(&self, list: &List<'a>, fit: bool) -> List<'a> {
        List {
            members: list.members.iter().filter(|member| self.fit(member) == fit).cloned().collect(),
            span: list.span,
        }
    }
}
