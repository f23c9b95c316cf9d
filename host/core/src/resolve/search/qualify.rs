//! Applies a reading's relations, place and ordinal to its candidates, and keeps the best.

use kashsearch_page::{Node, Role};

use super::{Found, Search};
use crate::intent::description::{Basis, Description};
use crate::intent::qualifier::{Kind, Link, Relation};
use crate::intent::{Purpose, caveats};
use crate::resolve::fit::is_parked;
use crate::resolve::lexicon::{Hit, Source};
use crate::resolve::likeness::Grade;
use crate::resolve::phrase::Phrase;
use crate::resolve::relation::{self, Wish};
use crate::resolve::standing::Standing;
use crate::resolve::{Builtin, heed, kind, place, record};

pub(super) type Ranked<'a> = (Standing, Hit<'a>);

impl<'a> Search<'a> {
    /// The best of `hits` that meet the qualifiers of `reading`.
    pub(in crate::resolve) fn choose(
        &mut self,
        hits: Vec<Hit<'a>>,
        reading: &Description,
        stage: Builtin,
    ) -> Option<Found<'a>> {
        let rank = |hit: Hit<'a>| Some((Standing::of(hit.node, self.purpose, self.scope)?, hit));
        let mut ranked: Vec<_> = hits.into_iter().filter_map(rank).collect();
        // Qualifiers apply among equals, so that a heading is never the nearest where a button would do.
        let tier = |(standing, hit): &Ranked<'_>| {
            (standing.revealed().class, hit.source == Source::Markup, hit.grade.max(Grade::Exact))
        };
        ranked.sort_by_key(|entry| (tier(entry), entry.1.node.id(), entry.1.source, entry.1.grade));
        ranked.dedup_by_key(|entry| (tier(entry), entry.1.node));
        let mut best: Option<Found<'a>> = None;
        for peers in ranked.chunk_by(|a, b| tier(a) == tier(b)) {
            if best.as_ref().is_none_or(|best| peers.iter().any(|(standing, _)| *standing < best.standing)) {
                best = best.into_iter().chain(self.qualify(peers, reading, stage)).min_by_key(|found| found.standing);
            }
        }
        let mut found = best?;
        heed::retain(&mut found.hits, reading, self.purpose, self.page);
        // Only its colour tells `the pink icon next to Follow us` from the others in that row of icons.
        let goes_by_colour = reading.goes_by_colour() && reading.ordinal.is_none();
        found
            .hits
            .retain(|hit| !(goes_by_colour && reading.kind == Some(Kind::Icon) && record::is_one_of_a_row(hit.node)));
        found.hits.first()?;
        let is_described = reading.label.is_empty() && matches!(reading.kind, Some(Kind::Phone | Kind::Email));
        let is_in_sight = reading.is_in_sight || is_described || found.hits[0].source == Source::Markup;
        if is_in_sight && found.hits.iter().any(|hit| hit.node.is_on_screen()) {
            found.hits.retain(|hit| hit.node.is_on_screen());
        }
        if self.purpose == Purpose::Click || self.purpose == Purpose::Choose {
            prefer_pressable(&mut found.hits, reading);
        }
        Some(found)
    }

    /// `peers` are in document order.
    pub(super) fn qualify(&mut self, peers: &[Ranked<'a>], reading: &Description, stage: Builtin) -> Option<Found<'a>> {
        let entry = |node: &Node<'a>| peers[peers.partition_point(|(_, hit)| hit.node.id() < node.id())];
        let mut nodes: Vec<_> = peers.iter().map(|(_, hit)| hit.node).collect();
        if reading.is_about_screen() && nodes.iter().any(|node| node.is_on_screen()) {
            nodes.retain(|node| node.is_on_screen());
        }
        for link in &reading.links {
            nodes.sort_by_key(|node| node.id());
            nodes = self.related(&nodes, link, reading, stage);
        }
        // What is parked off the page is neither first nor at the top.
        if reading.ordinal.is_some() || reading.place.is_some() {
            nodes.retain(|node| !is_parked(*node));
        }
        let standing = nodes.iter().map(|node| entry(node).0).min()?;
        // Buttons that show only in the row under the pointer are counted with the rest.
        let is_counted = |node: &Node<'_>| {
            reading.ordinal.is_some() && node.rect().x >= 0 && node.row().is_some_and(Node::is_visible)
        };
        nodes.retain(|node| entry(node).0 == standing || (entry(node).0.revealed() == standing && is_counted(node)));
        if let Some(place) = reading.place {
            // `the black button on the right` is told from the others on that side by its colour.
            let goes_by_colour = reading.goes_by_colour() && !place.is_corner();
            nodes = place::narrow(&nodes, place, reading.ordinal.is_some() || goes_by_colour);
            nodes.sort_by_key(|node| node.id());
            // With no label to go by, the nearest to a corner is not enough.
            nodes.retain(|node| !(reading.label.is_empty() && place.is_corner()) || place::is_at(*node, place));
        }
        // A heading's name and its text are one thing.
        nodes.dedup_by(|inner, outer| outer.contains(*inner) && !inner.is_control());
        if let Some(count) = reading.count {
            // Whoever counts them has them on screen, side by side or in a column.
            nodes.retain(|node| node.is_on_screen());
            nodes = place::run_of(nodes, count)?;
        }
        if let Some(number) = reading.ordinal {
            nodes = vec![place::nth(nodes.into_iter(), number)?];
        }
        let mut hits: Vec<_> = nodes.iter().map(|node| entry(node).1).collect();
        // For a part of a label it makes no odds which of a control's names has it.
        let merit = |hit: &Hit<'_>| {
            (if hit.grade > Grade::Synonym { hit.source.max(Source::Text) } else { hit.source }, hit.grade)
        };
        let best = hits.iter().map(merit).min()?;
        hits.retain(|hit| merit(hit) == best);
        Some(Found { hits, standing })
    }

    /// Those of `nodes` that meet `link`, by the best reading of its anchor that any of them meets.
    fn related(&mut self, nodes: &[Node<'a>], link: &Link, reading: &Description, stage: Builtin) -> Vec<Node<'a>> {
        let is_implied = reading.basis == Basis::Implied;
        let wish = Wish { is_labelled: !reading.label.is_empty(), is_counted: reading.ordinal.is_some(), is_implied };
        let may_hold_anchor =
            wish.is_labelled && !is_implied && !Phrase::new(&link.anchor.text()).contains(&Phrase::new(&reading.label));
        let is_weighty = nodes.first().is_some_and(|node| heed::is_weighty(*node));
        let last = match stage {
            _ if is_implied && self.purpose != Purpose::Fill => Builtin::Exact,
            // Hooper is as likely another person as Hopper mistyped.
            Builtin::Fuzzy if !is_weighty => stage,
            _ => Builtin::Semantic,
        };
        // A sentence that mentions drafts does not make the Delete under it a draft's.
        let needs_title = is_weighty && matches!(reading.caveats.source, caveats::Source::Verb(_));
        let stages = [Builtin::Exact, Builtin::Semantic, Builtin::Fuzzy].into_iter();
        for stage in stages.filter(|stage| *stage <= last && !nodes.is_empty()) {
            let mut is_other_record = false;
            let groups = self.anchors(&link.anchor, stage).into_iter();
            for anchors in groups.filter(|anchors| !(needs_title && anchors.are_loose_mentions())) {
                // A card that is one link holds both its `More` and its title.
                let is_card = |node: &Node<'_>| {
                    may_hold_anchor
                        && !node.role().is_field()
                        && node.name().len() > reading.label.len()
                        && anchors.nodes.iter().any(|it| node.contains(*it))
                };
                // `the link under Ada`, where all of Ada's card is that link.
                let is_whole_card = |node: &Node<'_>| {
                    let towers_over = |it: &Node<'_>| node.contains(*it) && node.rect().height > it.rect().height * 4;
                    matches!(link.relation, Relation::In | Relation::Under | Relation::Below)
                        && !wish.is_labelled
                        && node.role() == Role::Link
                        && anchors.nodes.iter().any(towers_over)
                };
                let cards: Vec<_> = nodes.iter().copied().filter(|node| is_card(node) || is_whole_card(node)).collect();
                let found = match reading.kind.filter(|_| !wish.is_labelled && !wish.is_counted) {
                    Some(Kind::Arrow) if !anchors.are_containers && link.relation.is_beside() => {
                        let arrows = relation::arrows(nodes, &anchors);
                        if arrows.len() > 1 { relation::narrow(&arrows, link.relation, &anchors, wish) } else { arrows }
                    }
                    Some(Kind::Button) if link.relation.is_beside() => {
                        let mut buttons = relation::narrow(nodes, link.relation, &anchors, wish);
                        buttons.retain(|button| !relation::is_beyond_a_link(*button, &anchors));
                        buttons
                    }
                    Some(kind) if kind.is_record() && link.relation == Relation::In && !anchors.are_containers => {
                        relation::narrow(nodes, Relation::With, &anchors, wish)
                    }
                    _ if cards.is_empty() => relation::narrow(nodes, link.relation, &anchors, wish),
                    _ => cards,
                };
                if !found.is_empty() {
                    return found;
                }
                is_other_record |=
                    !anchors.are_containers && anchors.nodes.iter().any(|it| record::are_apart(nodes[0], *it));
            }
            // Ann's row has no such button, and Ann Lee's is not hers.
            if is_other_record {
                break;
            }
        }
        let is_guessable = reading.basis == Basis::Scenic && link.is_scenery && !needs_title;
        if is_guessable { self.plausibly(nodes, link) } else { Vec::new() }
    }

    /// Those of `nodes` that could be at a piece of scenery that was not found. Whoever names it is looking at it.
    fn plausibly(&mut self, nodes: &[Node<'a>], link: &Link) -> Vec<Node<'a>> {
        let readings = link.anchor.descriptions();
        let container = readings.iter().rfind(|it| it.label.is_empty()).filter(|_| link.relation == Relation::In);
        let mut nodes = nodes.to_vec();
        if let Some(kind) = container.and_then(|it| it.kind) {
            let declared = self.of_kind(kind).iter().any(|hit| hit.grade == Grade::Synonym && hit.node.is_visible());
            nodes.retain(|node| kind::could_hold(kind, *node, declared));
        }
        if let Some(place) = readings.iter().find_map(|it| it.place).filter(|_| link.relation == Relation::In) {
            nodes = place::narrow(&nodes, place, false);
        }
        if nodes.iter().any(|node| node.is_on_screen()) {
            nodes.retain(|node| node.is_on_screen());
        }
        nodes
    }
}

/// `click Search` means the button and not the field beside it, and `the first result` means its link.
fn prefer_pressable(hits: &mut Vec<Hit<'_>>, reading: &Description) {
    let holds_value = |hit: &Hit<'_>| hit.node.role().is_field() && !hit.node.role().is_checkable();
    if reading.kind.is_none() && !hits.iter().all(holds_value) {
        hits.retain(|hit| !holds_value(hit));
    }
    for hit in hits {
        let item = hit.node.row().filter(|_| reading.kind == Some(Kind::Item));
        let title = (hit.node.role() == Role::Heading).then_some(hit.node);
        let described = || record::sole_link_beside(hit.node).filter(|_| reading.basis > Basis::Literal);
        hit.node =
            hit.node.control().or_else(|| record::main_control(title.or(item)?)).or_else(described).unwrap_or(hit.node);
    }
}
