//! Reads a target as a label and its qualifiers.
//!
//! Any keyword may be part of a label (`Last 7 days`, `Stores near me`), so a target has several readings, and the
//! resolver takes the first that the page supports.

use super::qualifier::{Kind, Link, Place, Relation, ordinal};
use super::words::{Phrases, Words};
use super::{Target, Values};
use crate::refs::Ref;

/// A longer target is a label and nothing else.
const MAX_WORDS: usize = 40;
/// How many of a target's relation words, from its end, may start a qualifier.
const MAX_CUTS: usize = 5;

const ARTICLES: Phrases = "the|a|an|this|that|your|its";
const NAMING: Phrases = "labelled|labeled|labelled as|labeled as|named|called|titled|entitled|marked|saying|reading\
    |showing|that says|which says|that reads|which reads|that shows|where it says|with|with text|with the text\
    |with label|with the label|with the title|with the name|with the word|with the words|with placeholder\
    |with the placeholder|containing|that contains|whose label is|whose text is|for|to|about|of|:";
/// Words that lead up to a relation and add nothing to it.
const LEAD_IN: Phrases = ",|just|directly|immediately|located|found|shown|listed|displayed|that is|which is|that's\
    |that appears|which appears|you see";
/// How a thing looks, which the model does not know.
const LOOKS: Phrases = "red|orange|yellow|green|blue|purple|pink|black|white|grey|gray|teal|gold|navy|dark|light|big\
    |large|small|little|tiny|round|circular|square|bold|main|primary|highlighted|floating|underlined|outlined|empty";
const WHOLE_PAGE: Phrases = "page|screen|window|site|website|homepage|home page|web page|webpage|viewport";
/// What follows `to` when a sentence goes on to say why.
const AIMS: Phrases = "to see|to view|to open|to go|to get|to find|to learn|to read|to start|to begin|to continue\
    |to proceed|to finish|to show|to display|to expand|to access|to browse|to return|to visit|to switch|to change\
    |to close|to dismiss|to submit|to save|to confirm|to complete|to search|to look|to reveal|to check|to create\
    |to sign|to log|to download|to watch|to play|to explore|to reach|to bring|to run|to send|to apply|to make|to move\
    |to jump|to hide|to accept|to choose|to pick|to select|to filter|to list|to add|to remove|to delete|to edit\
    |in order to|so that|so you|if you|when you|for more|for details";

/// One reading of a target.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Description {
    /// What the element says; empty if only qualifiers describe it.
    pub(crate) label: String,
    pub(crate) kind: Option<Kind>,
    /// 1 is the first, -1 the last.
    pub(crate) ordinal: Option<i32>,
    pub(crate) place: Option<Place>,
    pub(crate) links: Vec<Link>,
    /// Words were dropped that could have been part of the label, so only a whole label may match.
    pub(crate) is_abridged: bool,
    /// No word says that the container is one: `Delete Grace`, `the billing City`.
    pub(crate) is_implied: bool,
}

/// The ref that `words` are: `e7`, `[e7]`, `button e7` or `Save(e7)`.
pub(super) fn reference(words: Words<'_>) -> Option<Ref> {
    let words = words.trim_end(".").trim_start("the|ref");
    if let Some((_, id)) = shown(words) {
        // In `Delete for Ada(e4)` the ref may be the neighbour's; only the page can tell.
        return (1..words.len()).all(|at| Relation::starting(words.skip(at)).is_none()).then_some(id);
    }
    let bare = Kind::starting(words).map(|(_, rest)| rest).or(Kind::ending(words).last().map(|(_, rest)| rest));
    let parse =
        |words: Words<'_>| words.written().trim_matches(['[', ']', '@']).trim_start_matches("ref=").parse().ok();
    parse(words).or_else(|| parse(bare?))
}

/// The label and the ref of an element as a view shows it: `[btn: Save(e7)]`.
pub(super) fn shown(words: Words<'_>) -> Option<(&str, Ref)> {
    let (label, id) = words.trim_end(".").written().trim_end_matches(']').strip_suffix(')')?.rsplit_once('(')?;
    Some((label, id.parse().ok().filter(|_| !label.ends_with('\\'))?))
}

/// Every reading of `words`, the most literal first.
pub(super) fn all(words: Words<'_>, values: &Values) -> Vec<Description> {
    let reader = Reader { values };
    let words = Some(words.trim_end(".|。|,|please")).filter(|rest| !rest.is_empty()).unwrap_or(words);
    if words.is_quoted() || words.len() > MAX_WORDS {
        return vec![reader.labelled(words, &Description::default())];
    }
    let mut readings = reader.qualified(words);
    if let Some((wanted, _)) = words.splits(AIMS).next() {
        let abridged = reader.qualified(wanted.trim_end(","));
        readings.extend(abridged.into_iter().map(|it| Description { is_abridged: it.kind.is_none(), ..it }));
    }
    let mut distinct = Vec::new();
    for reading in readings {
        if !distinct.contains(&reading) {
            distinct.push(reading);
        }
    }
    distinct
}

struct Reader<'a> {
    values: &'a Values,
}

impl Reader<'_> {
    /// Cuts `words` into a head and qualifiers in every way, with the fewest cuts and the longest head first.
    fn qualified(&self, words: Words<'_>) -> Vec<Description> {
        let starts_link = |at: &usize| Relation::starting(words.skip(*at)).is_some_and(|(_, rest)| !rest.is_empty());
        let cuts: Vec<_> = (1..words.len()).rev().filter(starts_link).take(MAX_CUTS).collect();
        let mut subsets: Vec<u32> = (0..1 << cuts.len()).filter(|subset: &u32| subset.count_ones() <= 3).collect();
        subsets.sort_by_key(|subset| subset.count_ones());
        let read = |subset: u32| {
            let (mut head, mut qualifiers) = (words, Description::default());
            for (_, at) in cuts.iter().enumerate().filter(|(index, _)| subset >> index & 1 == 1) {
                self.qualify(head.skip(*at), &mut qualifiers)?;
                head = head.take(*at).trim_end(LEAD_IN);
            }
            Some(self.heads(head, qualifiers))
        };
        subsets.into_iter().filter_map(read).flatten().collect()
    }

    /// Adds a qualifier such as `next to Ada` or `at the top of the form`.
    fn qualify(&self, words: Words<'_>, description: &mut Description) -> Option<()> {
        let (mut relation, mut anchor) = Relation::starting(words).filter(|(_, anchor)| !anchor.is_empty())?;
        let place =
            Place::starting(anchor.trim_start("the")).filter(|_| matches!(relation, Relation::In | Relation::Near));
        if let Some((place, rest)) = place.filter(|(_, rest)| rest.is_empty() || rest.after("of").is_some()) {
            description.place = Some(place);
            (relation, anchor) = (Relation::In, rest.trim_start("of"));
        }
        let is_page = relation == Relation::In && (anchor.is_empty() || anchor.trim_start(ARTICLES).is(WHOLE_PAGE));
        if !is_page {
            // What holds the element narrows the field before anything picks the nearest.
            let at = if relation == Relation::In { 0 } else { description.links.len() };
            description.links.insert(at, self.link(relation, anchor));
        }
        Some(())
    }

    /// The readings of a noun phrase such as `the second blue Save button`.
    fn heads(&self, words: Words<'_>, mut base: Description) -> Vec<Description> {
        let mut readings = vec![self.labelled(words, &base)];
        let mut rest = words.after(ARTICLES).unwrap_or(words);
        let is_prose = rest.len() < words.len() || Kind::ending(rest).next().is_some();
        loop {
            self.nouns(rest, &base, &mut readings);
            // `First name` is a label even where it is missing.
            let is_counted = |(_, more): &(i32, Words<'_>)| base.ordinal.is_none() && more.after("name").is_none();
            let is_lower = !rest.is_capitalized();
            if let Some((number, more)) = ordinal(rest).filter(is_counted).filter(|_| is_lower || !is_prose) {
                (base.ordinal, rest) = (Some(number), more.trim_start("of the"));
                base.is_abridged |= !is_lower;
            } else if let Some((place, more)) = Place::starting(rest).filter(|_| base.place.is_none() && is_lower) {
                (base.place, rest) = (Some(place), more);
            } else if let Some(more) = rest.after(LOOKS).filter(|_| is_prose && is_lower) {
                rest = more.trim_start(",|and");
                base.is_abridged |= !rest.is_capitalized() && !rest.take(1).is_quoted();
            } else {
                break;
            }
        }
        readings.retain(|reading| !reading.label.is_empty() || reading.kind.is_some());
        readings
    }

    /// The readings of a label with or without a role word: `Save button`, `button that says Save`, `row 3`.
    fn nouns(&self, words: Words<'_>, base: &Description, readings: &mut Vec<Description>) {
        let of_kind = |kind, label| self.labelled(label, &Description { kind: Some(kind), ..base.clone() });
        readings.push(self.labelled(words, base));
        let mut label = words;
        for (kind, rest) in Kind::ending(words) {
            readings.push(of_kind(kind, rest));
            // In `the Products menu button` both words are role words.
            let twice = Kind::ending(rest).map(|(_, rest)| rest).filter(|rest| !rest.is_empty());
            readings.extend(twice.map(|rest| Description { is_abridged: true, ..of_kind(kind, rest) }));
            label = if rest.is_empty() { label } else { rest };
        }
        if let Some((kind, rest)) = Kind::starting(words).filter(|(_, rest)| !rest.is_empty()) {
            let named = rest.after(NAMING);
            let name = named.unwrap_or(rest);
            let is_abridged = base.is_abridged || (named.is_none() && !name.is_quoted());
            readings.push(Description { is_abridged, ..of_kind(kind, name) });
            if let Some(name) = named.and_then(|name| name.after(ARTICLES)) {
                readings.push(of_kind(kind, name));
                readings
                    .extend(Kind::ending(name).map(|(_, name)| of_kind(kind, name)).filter(|it| !it.label.is_empty()));
            }
            if let Some(number @ 1..) = rest.trim_start("number").written().trim_start_matches('#').parse().ok() {
                readings.push(Description { ordinal: Some(number), ..of_kind(kind, rest.take(0)) });
            }
        }
        if let Some((rest, number)) = words.written().rsplit_once(" #").filter(|_| base.ordinal.is_none()) {
            let counted = number.parse().ok().filter(|number| (1..100).contains(number));
            let label = self.values.fill(rest);
            readings.extend(counted.map(|it| Description {
                label,
                ordinal: Some(it),
                is_abridged: true,
                ..base.clone()
            }));
        }
        let kind = Kind::ending(words).find(|(_, rest)| rest.len() == label.len()).map(|(kind, _)| kind);
        for at in (1..label.len()).filter(|_| label.len() <= 5 && base.links.is_empty()) {
            for (name, owner) in [(label.skip(at), label.take(at)), (label.take(at), label.skip(at))] {
                let links = vec![self.link(Relation::In, owner)];
                readings.push(Description { kind, links, is_implied: true, ..self.labelled(name, base) });
            }
        }
    }

    fn labelled(&self, words: Words<'_>, base: &Description) -> Description {
        Description { label: self.values.fill(&words.text()), ..base.clone() }
    }

    fn link(&self, relation: Relation, anchor: Words<'_>) -> Link {
        let written = anchor.written().replace("'s ", " ").replace("’s ", " ");
        let owner = written.strip_suffix("'s").or(written.strip_suffix("’s")).unwrap_or(&written);
        let keeps_possessive = anchor.len() > 1 && Kind::ending(anchor).next().is_none();
        let text = if keeps_possessive || anchor.take(1).is_quoted() { anchor.written() } else { owner };
        Link { relation, anchor: Target::with_values(text, self.values) }
    }
}
