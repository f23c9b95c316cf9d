//! One search of one page: the candidates of each built-in stage, narrowed by a target's qualifiers.

use rustc_hash::FxHashMap;

use super::Builtin;
use super::fit::{self, Aptness, Fitness};
use super::lexicon::{Hit, Lexicon, Source};
use super::likeness::{self, Grade};
use super::phrase::Phrase;
use super::place;
use super::relation::{self, Anchors, Wish};
use crate::intent::description::Description;
use crate::intent::qualifier::{Kind, Link, Relation};
use crate::intent::{Purpose, Target};
use crate::page::{Node, Page, Role, Span, Visibility};
use crate::refs::Ref;

/// How deep qualifiers may nest: `Edit next to Ada in the Users table` is two.
const MAX_DEPTH: u8 = 3;
/// An anchor that stands in more places than this singles nothing out.
const MAX_ANCHORS: usize = 200;

/// How good a claim a candidate has, whatever its label. The least is the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Standing {
    pub(super) class: Class,
    is_behind_modal: bool,
    is_out_of_scope: bool,
}

/// Visibility and fitness together, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    Proper,
    Passable,
    /// Proper, and hovering or scrolling may reveal it.
    Concealed,
    Makeshift,
    /// Concealed and not proper.
    Faint,
    Hidden,
}

/// The best candidates of one stage. More than one is a tie.
#[derive(Debug, Clone)]
pub(super) struct Found<'a> {
    pub(super) hits: Vec<Hit<'a>>,
    pub(super) standing: Standing,
}

pub(super) struct Search<'a> {
    pub(super) page: &'a Page,
    pub(super) purpose: Purpose,
    scope: Option<Span>,
    /// The refs that qualifiers mention.
    refs: Vec<(Ref, Node<'a>)>,
    pub(super) lexicon: Lexicon<'a>,
    matches: FxHashMap<(String, u8, bool), Vec<Hit<'a>>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(page: &'a Page, purpose: Purpose, scope: Option<Span>, refs: Vec<(Ref, Node<'a>)>) -> Self {
        Self { page, purpose, scope, refs, lexicon: Lexicon::new(page), matches: FxHashMap::default() }
    }

    /// What `stage` finds: the best class that any reading reaches, by the most literal such reading.
    pub(super) fn stage(&mut self, stage: Builtin, readings: &[Description]) -> Option<Found<'a>> {
        let mut best: Option<Found<'a>> = None;
        for reading in readings {
            let Some(found) = self.read(stage, reading) else { continue };
            if stage == Builtin::Exact && !reading.links.is_empty() && self.is_one_label(readings) {
                continue;
            }
            let rank = |found: &Found<'_>| (found.standing.class, found.hits[0].grade.max(Grade::Synonym));
            if rank(&found) == (Class::Proper, Grade::Synonym) {
                return Some(found);
            } else if best.as_ref().is_none_or(|best| rank(&found) < rank(best)) {
                best = Some(found);
            }
        }
        best
    }

    /// Whether a control has the whole target within its label, so that `with` or `to` in it is no qualifier.
    fn is_one_label(&self, readings: &[Description]) -> bool {
        let Some(wanted) = readings.first().map(|whole| Phrase::new(&whole.label)) else { return false };
        let long_enough =
            self.page.controls().filter(|node| node.is_visible() && node.name().len() > wanted.key().len());
        let mut names = long_enough.map(|node| Phrase::new(node.name()));
        names.any(|name| name.words.windows(wanted.words.len().max(1)).any(|run| run == wanted.words))
    }

    fn read(&mut self, stage: Builtin, reading: &Description) -> Option<Found<'a>> {
        let is_spatial = !reading.links.is_empty() || reading.place.is_some();
        let hits = match (stage, reading.label.is_empty(), reading.is_implied) {
            (Builtin::Semantic, true, _) if !is_spatial => self.of_kind(reading.kind?, 0.8),
            (Builtin::Spatial, true, _) if is_spatial => self.of_kind(reading.kind?, 0.8),
            (Builtin::Spatial, false, true) => {
                let hits = self.matching(Builtin::Exact, &reading.label, false).into_iter();
                hits.map(|hit| Hit { confidence: 0.75, ..hit }).filter(|hit| hit.node.control().is_some()).collect()
            }
            (Builtin::Spatial, false, false) => return self.captioned(reading),
            (Builtin::Id, ..) | (_, true, _) | (_, _, true) => return None,
            _ => self.labelled(stage, reading),
        };
        self.choose(hits, reading, stage)
    }

    /// The hits of a reading's label that its role word allows at `stage`.
    fn labelled(&mut self, stage: Builtin, reading: &Description) -> Vec<Hit<'a>> {
        let is_guarded = matches!(self.purpose, Purpose::Click | Purpose::Choose | Purpose::Select);
        let mut hits = self.matching(stage, &reading.label, is_guarded);
        if stage == Builtin::Semantic && reading.kind.is_some() {
            hits.extend(self.matching(Builtin::Exact, &reading.label, false));
        }
        let wanted = Phrase::new(&reading.label);
        let judge = |hit: Hit<'a>| {
            let hit = self.owner(hit, &wanted, is_guarded)?;
            let is_whole = hit.grade <= Grade::Synonym || hit.grade == Grade::Typo;
            let is_vague = hit.source == Source::Hint && !is_whole;
            match reading.kind.map_or(Some(Aptness::Right), |kind| fit::aptness(hit.node, kind))? {
                _ if is_vague || (reading.is_abridged && !is_whole) => None,
                Aptness::Right if stage == Builtin::Exact || hit.grade > Grade::Exact => Some(hit),
                Aptness::Loose if stage != Builtin::Exact => Some(loosely(hit)),
                _ => None,
            }
        };
        hits.into_iter().filter_map(judge).collect()
    }

    /// Text within a control or its label stands for that control.
    fn owner(&self, hit: Hit<'a>, wanted: &Phrase, is_guarded: bool) -> Option<Hit<'a>> {
        let Some(control) = hit.node.control().filter(|control| *control != hit.node) else { return Some(hit) };
        let name = Phrase::new(control.name());
        let is_vetoed =
            likeness::adds_negation(wanted, &name) || (is_guarded && likeness::adds_commitment(wanted, &name));
        // A line of its own, such as a card's title, names the control; a word in bold does not.
        let mut wrappers = hit.node.lineage().take_while(|it| *it != control && !it.contains(control));
        let is_line = wrappers.any(|it| it.is_block() && Phrase::new(&it.text_up_to(400)).is(wanted));
        let is_named = hit.source == Source::Name || !control.contains(hit.node) || is_line;
        (is_named && !is_vetoed && hit.node.is_visible())
            .then_some(Hit { node: control, source: Source::Text, ..hit })
            .filter(|_| {
                hit.grade > Grade::Exact
                    || is_line
                    || hit.source == Source::Name
                    || name.is(wanted)
                    || !control.role().is_field()
            })
    }

    /// The field that text leads to without being its label: the box in the row of `check Grace`.
    fn captioned(&mut self, reading: &Description) -> Option<Found<'a>> {
        let kind = match (self.purpose, reading.kind) {
            (
                _,
                Some(kind @ (Kind::CheckBox | Kind::Radio | Kind::Switch | Kind::Field | Kind::Box | Kind::Dropdown)),
            ) => kind,
            (_, Some(kind @ (Kind::Icon | Kind::Slider))) => kind,
            (Purpose::Check, _) => Kind::CheckBox,
            (Purpose::Fill | Purpose::Select | Purpose::Upload, _) => Kind::Field,
            _ => return None,
        };
        let mut hits = self.of_kind(kind, 0.7);
        // A field with a label of its own is not what other text names, unless that label is the same in every row.
        hits.retain(|hit| {
            let node = hit.node;
            node.has_guessed_name()
                || node.placeholder().as_deref() == Some(node.name())
                || node.attribute("aria-label").is_some() && node.row().is_some()
        });
        let links = [Link { relation: Relation::In, anchor: Target::literal(&reading.label) }].into_iter();
        let links = reading.links.iter().cloned().chain(links).collect();
        self.choose(
            hits,
            &Description { label: String::new(), links, is_implied: true, ..reading.clone() },
            Builtin::Exact,
        )
    }

    fn matching(&mut self, stage: Builtin, label: &str, is_guarded: bool) -> Vec<Hit<'a>> {
        let key = (label.to_owned(), stage as u8, is_guarded && stage == Builtin::Semantic);
        let find = || match stage {
            Builtin::Exact => self.lexicon.exact(label),
            Builtin::Fuzzy => self.lexicon.fuzzy(label),
            _ => self.lexicon.semantic(label, is_guarded),
        };
        self.matches.entry(key).or_insert_with(find).clone()
    }

    /// Everything shown of a kind. Those that only look like it come at a lower grade.
    fn of_kind(&self, kind: Kind, confidence: f32) -> Vec<Hit<'a>> {
        let shown = self
            .page
            .nodes()
            .filter(|node| !node.is_text() && fit::visibility(*node, self.purpose) != Visibility::Hidden);
        let hit = |node| {
            let grade = if fit::embodies(node, kind)? == Aptness::Right { Grade::Synonym } else { Grade::Part };
            Some(Hit { grade, ..Hit::unlabelled(node, confidence) })
        };
        shown.filter_map(hit).collect()
    }

    /// The best of `hits` that meet the qualifiers of `reading`.
    pub(super) fn choose(&mut self, hits: Vec<Hit<'a>>, reading: &Description, stage: Builtin) -> Option<Found<'a>> {
        let mut ranked: Vec<_> = hits.into_iter().filter_map(|hit| Some((self.standing(hit.node)?, hit))).collect();
        // Qualifiers apply among equals, so that a heading is never the nearest where a button would do.
        let tier = |(standing, hit): &(Standing, Hit<'_>)| {
            let class = if standing.class == Class::Concealed { Class::Proper } else { standing.class };
            (class, hit.grade.max(Grade::Exact))
        };
        ranked.sort_by_key(|entry| (tier(entry), entry.1.node.id(), entry.1.source, entry.1.grade));
        ranked.dedup_by_key(|entry| (tier(entry), entry.1.node));
        let mut best: Option<Found<'a>> = None;
        for peers in ranked.chunk_by(|a, b| tier(a) == tier(b)) {
            if best.as_ref().is_some_and(|best| {
                best.standing.class <= tier(&peers[0]).0
                    && best.standing <= peers.iter().map(|it| it.0).min().unwrap_or(best.standing)
            }) {
                continue;
            }
            let found = self.qualify(peers, reading, stage, 0);
            best = best.into_iter().chain(found).min_by_key(|found| found.standing);
        }
        best
    }

    fn qualify(
        &mut self,
        peers: &[(Standing, Hit<'a>)],
        reading: &Description,
        stage: Builtin,
        depth: u8,
    ) -> Option<Found<'a>> {
        let wish = Wish {
            is_labelled: !reading.label.is_empty(),
            is_counted: reading.ordinal.is_some(),
            is_implied: reading.is_implied,
        };
        let mut nodes: Vec<_> = peers.iter().map(|(_, hit)| hit.node).collect();
        for link in &reading.links {
            nodes.sort_by_key(|node| node.id());
            let stage = if reading.is_implied { Builtin::Exact } else { stage.max(Builtin::Semantic) };
            nodes = self.related(&nodes, link, wish, stage, depth);
        }
        let entry = |node: &Node<'a>| peers[peers.partition_point(|(_, hit)| hit.node.id() < node.id())];
        if let Some(place) = reading.place {
            let front = nodes.iter().map(|node| entry(node).0).min()?;
            nodes.retain(|node| entry(node).0 == front);
            nodes = place::narrow(&nodes, place, wish.is_counted);
            nodes.sort_by_key(|node| node.id());
        }
        let standing = nodes.iter().map(|node| entry(node).0).min()?;
        // Buttons that show only in the row under the pointer are counted with the rest.
        let counts = |it: Standing| {
            it == standing || (wish.is_counted && it == Standing { class: Class::Concealed, ..standing })
        };
        let mut hits: Vec<_> = nodes
            .iter()
            .map(entry)
            .filter(|it| counts(it.0) && (it.0 == standing || it.1.node.rect().x >= 0 && it.1.node.row().is_some()))
            .map(|it| it.1)
            .collect();
        // A heading's name and its text are one thing.
        hits.dedup_by(|inner, outer| outer.node.contains(inner.node) && !inner.node.is_control());
        if let Some(number) = reading.ordinal {
            let index =
                if number > 0 { number as usize - 1 } else { hits.len().checked_sub(number.unsigned_abs() as usize)? };
            hits = vec![*hits.get(index)?];
        }
        let merit = |hit: &Hit<'_>| (hit.source, hit.grade);
        let best = hits.iter().map(merit).min()?;
        hits.retain(|hit| merit(hit) == best);
        Some(Found { hits, standing })
    }

    /// Those of `nodes` that meet `link`, by the best reading of its anchor that any of them meets.
    fn related(&mut self, nodes: &[Node<'a>], link: &Link, wish: Wish, stage: Builtin, depth: u8) -> Vec<Node<'a>> {
        if nodes.is_empty() || depth >= MAX_DEPTH {
            return Vec::new();
        }
        if let Some(id) = link.anchor.as_ref() {
            let anchors: Vec<_> = self.refs.iter().filter(|(known, _)| *known == id).map(|(_, node)| *node).collect();
            let are_containers = anchors.iter().all(|anchor| nodes.iter().any(|node| anchor.contains(*node)));
            return relation::narrow(
                nodes,
                link.relation,
                &Anchors { nodes: anchors, kind: None, are_containers },
                wish,
            );
        }
        let readings = link.anchor.descriptions();
        let stages = [Builtin::Exact, Builtin::Semantic, Builtin::Fuzzy].into_iter().filter(|it| *it <= stage);
        for stage in stages {
            let mut is_named_record = false;
            for reading in readings.iter().filter(|reading| !reading.is_implied) {
                for anchors in self.anchors(reading, stage, depth + 1) {
                    let found = relation::narrow(nodes, link.relation, &anchors, wish);
                    if !found.is_empty() {
                        return found;
                    }
                    is_named_record |= !reading.label.is_empty()
                        && anchors.nodes.iter().any(|it| it.lineage().any(|row| row.role() == Role::Row));
                }
            }
            // Ann's row has no such button; Ann Lee's is not hers.
            if is_named_record {
                break;
            }
        }
        Vec::new()
    }

    /// What a reading of an anchor points to, in groups from the best down.
    fn anchors(&mut self, reading: &Description, stage: Builtin, depth: u8) -> Vec<Anchors<'a>> {
        let are_containers = reading.label.is_empty();
        let hits = match reading.kind {
            Some(kind) if are_containers && stage == Builtin::Exact => self.of_kind(kind, 1.0),
            _ if are_containers => Vec::new(),
            _ => self.matching(stage, &reading.label, false),
        };
        let is_apt = |node: Node<'a>| {
            let fits = |kind| node.control().into_iter().chain([node]).any(|it| fit::aptness(it, kind).is_some());
            are_containers || reading.kind.is_none_or(fits)
        };
        // Text in a link is no more of an anchor than the link, and a counted thing counts once.
        let is_echo = |hit: &Hit<'a>| {
            hit.source == Source::Text
                && hit.node.ancestors().take(3).any(|outer| {
                    Phrase::new(outer.name()).is(&Phrase::new(&reading.label))
                        && (outer.is_control() || outer.role() == Role::Heading)
                })
        };
        let usable = |hit: &Hit<'a>| {
            hit.node.is_visible()
                && is_apt(hit.node)
                && !is_echo(hit)
                && !(reading.is_abridged && hit.grade > Grade::Synonym)
        };
        let level = |hit: Hit<'a>| {
            (
                self.placing(hit.node, Class::Proper),
                Hit { source: Source::Name, grade: hit.grade.max(Grade::Exact), ..hit },
            )
        };
        let mut ranked: Vec<_> = hits.into_iter().filter(usable).map(level).collect();
        ranked.sort_by_key(|(standing, hit)| (hit.grade, *standing, hit.node.id()));
        ranked.dedup_by_key(|(_, hit)| hit.node);
        let groups = ranked.chunk_by(|a, b| (a.0, a.1.grade) == (b.0, b.1.grade));
        let found: Vec<_> = groups.filter_map(|peers| self.qualify(peers, reading, stage, depth)).collect();
        let nodes = found.into_iter().map(|found| found.hits.iter().map(|hit| hit.node).collect::<Vec<_>>());
        nodes
            .filter(|nodes| nodes.len() <= MAX_ANCHORS)
            .map(|nodes| Anchors { nodes, kind: reading.kind, are_containers })
            .collect()
    }

    /// None if `node` cannot serve the purpose.
    pub(super) fn standing(&self, node: Node<'a>) -> Option<Standing> {
        let class = match (fit::visibility(node, self.purpose), fit::fitness(node, self.purpose)?) {
            (Visibility::Visible, Fitness::Proper) => Class::Proper,
            (Visibility::Visible, Fitness::Passable) => Class::Passable,
            (Visibility::Visible, Fitness::Makeshift) => Class::Makeshift,
            (Visibility::Concealed, Fitness::Proper) => Class::Concealed,
            (Visibility::Concealed, _) => Class::Faint,
            (Visibility::Hidden, _) => Class::Hidden,
        };
        Some(self.placing(node, class))
    }

    fn placing(&self, node: Node<'a>, class: Class) -> Standing {
        let is_behind_modal =
            self.page.modals().next().is_some() && !self.page.modals().any(|modal| modal.contains(node));
        Standing { class, is_behind_modal, is_out_of_scope: self.scope.is_some_and(|scope| !scope.contains(node)) }
    }
}

/// A hit whose role word fits only loosely ranks just below its like.
fn loosely(hit: Hit<'_>) -> Hit<'_> {
    let grade = match hit.grade {
        Grade::Verbatim | Grade::Exact => Grade::Synonym,
        Grade::Synonym => Grade::Part,
        Grade::Part => Grade::PartInOtherWords,
        grade => grade,
    };
    Hit { grade, confidence: hit.confidence * 0.9, ..hit }
}
