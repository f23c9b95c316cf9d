//! Finds what a qualifier points to: the `Grace` of `Delete next to Grace`.

use kashsearch_page::{Node, Role};

use super::Search;
use super::qualify::Ranked;
use crate::intent::Target;
use crate::intent::description::{Basis, Description};
use crate::intent::qualifier::Kind;
use crate::resolve::Builtin;
use crate::resolve::kind::{self, Aptness};
use crate::resolve::lexicon::{Hit, Source};
use crate::resolve::likeness::Grade;
use crate::resolve::phrase::Phrase;
use crate::resolve::relation::Anchors;
use crate::resolve::standing::Standing;

/// An anchor that stands in more places than this singles nothing out.
const MAX_ANCHORS: usize = 200;
/// Short names differ by a letter, so only an anchor of this length may be mistyped.
const MIN_MISTYPED_ANCHOR: usize = 8;

/// Longer text holds a few words by chance.
const MAX_CAPTION: usize = 160;

impl<'a> Search<'a> {
    /// What `anchor` points to at `stage`, in groups from the best down.
    pub(super) fn anchors(&mut self, anchor: &Target, stage: Builtin) -> Vec<Anchors<'a>> {
        let key = (anchor.to_string(), stage);
        if let Some(known) = self.anchors.get(&key) {
            return known.clone();
        }
        let mut groups = Vec::new();
        if let Some(id) = anchor.as_ref() {
            let node = self.refs.iter().find(|(known, _)| *known == id).map(|(_, node)| *node);
            groups.extend(node.map(|it| Anchors {
                nodes: vec![it],
                kind: None,
                are_containers: !it.is_control() && it.is_row(),
            }));
        } else {
            let is_allowed = |basis| {
                basis == Basis::Literal || (stage == Builtin::Semantic && matches!(basis, Basis::Trimmed | Basis::Gist))
            };
            for reading in anchor.descriptions().iter().filter(|reading| is_allowed(reading.basis)) {
                groups.extend(self.anchors_of(reading, stage));
            }
            groups.sort_by_key(Anchors::are_mentions);
        }
        self.anchors.entry(key).or_insert(groups).clone()
    }

    fn anchors_of(&mut self, reading: &Description, stage: Builtin) -> Vec<Anchors<'a>> {
        let are_containers = reading.label.is_empty();
        let mut hits = match reading.kind.filter(|_| are_containers) {
            Some(kind) if stage == Builtin::Exact => self.of_kind(kind),
            None if stage != Builtin::Fuzzy || reading.label.len() >= MIN_MISTYPED_ANCHOR => {
                self.matching(stage, &reading.label, false)
            }
            _ => Vec::new(),
        };
        if reading.basis > Basis::Literal {
            hits.extend(self.matching(Builtin::Exact, &reading.label, false));
        }
        let wanted = Phrase::new(&reading.label);
        // `the first location card` is one of several, which a heading about locations is not.
        let is_counted_record =
            reading.ordinal.is_some() && reading.kind.is_some_and(Kind::is_record) && !are_containers;
        let rank = |hit: Hit<'a>| {
            // Text in a link is no more of an anchor than the link, and a counted thing counts once.
            let is_named = |outer: Node<'_>| {
                (outer.is_control() || outer.role() == Role::Heading) && wanted.is_said_by(outer.name())
            };
            let is_echo = hit.source == Source::Text && hit.node.ancestors().take(3).any(is_named);
            let is_prose = hit.node.raw_text().is_some_and(|text| text.len() > MAX_CAPTION);
            let is_vague = hit.grade == Grade::Stem
                || (hit.grade == Grade::Scattered && is_prose)
                || hit.source == Source::Markup
                || (is_counted_record && hit.node.row().is_none())
                || (hit.grade > Grade::Exact && cuts_identifier(&reading.label, hit.node))
                || (reading.needs_whole_label && hit.grade > Grade::Synonym);
            let fits =
                |kind| hit.node.control().into_iter().chain([hit.node]).filter_map(|it| kind::aptness(it, kind)).min();
            let aptness = reading.kind.filter(|_| !are_containers).map_or(Some(Aptness::Right), |kind: Kind| {
                fits(kind).or(kind.is_container().then_some(Aptness::Loose))
            })?;
            // `the search box` is the field, however much better the button beside it is labelled.
            let is_stand_in = reading.kind == Some(Kind::Box) && aptness == Aptness::Loose && hit.node.is_control();
            let is_vague = is_vague || (is_stand_in && stage == Builtin::Exact);
            let grade = hit.grade.max(if is_stand_in { Grade::Scattered } else { Grade::Exact });
            let level = Hit { source: Source::Name, grade, ..hit };
            (hit.node.is_visible() && !is_echo && !is_vague)
                .then(|| (aptness, (Standing::by_place(hit.node, self.scope), level)))
        };
        let mut ranked: Vec<_> = hits.into_iter().filter_map(rank).collect();
        let tier = |(aptness, (standing, hit)): &(Aptness, Ranked<'_>)| (hit.grade, *standing, *aptness);
        ranked.sort_by_key(|entry| (tier(entry), entry.1.1.node.id()));
        ranked.dedup_by_key(|entry| entry.1.1.node);
        let mut groups = Vec::new();
        for peers in ranked.chunk_by(|a, b| tier(a) == tier(b)) {
            let peers: Vec<_> = peers.iter().map(|(_, entry)| *entry).collect();
            let found = self.qualify(&peers, reading, stage).filter(|found| found.hits.len() <= MAX_ANCHORS);
            let nodes = found.map(|found| found.hits.iter().map(|hit| hit.node).collect());
            groups.extend(nodes.map(|nodes| Anchors { nodes, kind: reading.kind, are_containers }));
        }
        groups
    }
}

/// Whether `node` has an address or a file name of `label` only as a part of another: `ann@x.test` in `mary.ann@x.test`.
fn cuts_identifier(label: &str, node: Node<'_>) -> bool {
    fn tokens(text: &str) -> impl Iterator<Item = &str> {
        let parts = text.split(|c: char| c.is_whitespace() || "/:,;".contains(c));
        parts.map(|token| token.trim_matches(|c: char| !c.is_alphanumeric()).trim_start_matches("www."))
    }
    let is_whole = |wanted: &str| {
        tokens(node.raw_text().unwrap_or(node.name())).any(|name| {
            // A file may be named without its ending.
            let stem = name.rsplit_once('.').filter(|_| !wanted.contains('.')).map_or(name, |(stem, _)| stem);
            stem.eq_ignore_ascii_case(wanted)
        })
    };
    let is_identifier = |token: &&str| token.len() > 4 && token.contains(['@', '.', '_']);
    !tokens(label).filter(is_identifier).all(is_whole)
}
