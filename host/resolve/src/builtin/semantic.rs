//! The semantic stage: the whole label in other words, or a label less the parts that never change what it names.

use kashsearch_language::action::Purpose;
use kashsearch_language::target::{Kind, Selector};
use kashsearch_text::synonyms;

use crate::label::{
    Entry, Folded, Grade, LabelIndex, Match, Source, is_abridged, is_same_number, is_wordless, leading_words,
};
use crate::role::{is_a, is_record};
use crate::search::{Found, Search};

/// So many leading words name any label.
const ENOUGH_WORDS: usize = 3;
/// Words that only complete the verb before them.
const PARTICLES: [&str; 6] = ["in", "out", "up", "down", "on", "off"];

/// `selector` is one of `parses`, which are all those of its target.
pub(super) fn find<'a>(search: &mut Search<'a>, selector: &Selector, parses: &[Selector]) -> Option<Found<'a>> {
    if selector.label.is_empty() {
        return None;
    }
    let labels = search.labels();
    // The exact stage has passed over a link that was called a button.
    let miscalled = selector.kind.iter().flat_map(|_| labels.exact(&selector.label));
    let mut matches: Vec<_> = miscalled.map(|it| Match { confidence: 0.9, ..it }).collect();
    // An ordinal counts exact labels alone, so that `the last name field` is not the last that starts with Name.
    if selector.ordinal.is_none() {
        matches.extend(equivalent(labels, &selector.label));
        matches.extend(pictured(labels, selector));
        // `the search box` is a role too, which a drop-down called "Search results in" does not have.
        let is_role = |other: &&Selector| {
            selector.kind.is_some() && other.label.is_empty() && other.relations.len() == selector.relations.len()
        };
        let has_role =
            |it: &Match<'_>| parses.iter().filter(is_role).filter_map(|role| role.kind).all(|kind| is_a(it.node, kind));
        matches.extend(leading(labels, selector, search.purpose).into_iter().filter(has_role));
    }
    let (mut right, mut loose) = (Vec::new(), Vec::new());
    for (found, has_role) in matches.into_iter().filter_map(|it| search.with_role(it, selector)) {
        if has_role && found.grade > Grade::Exact { right.push(found) } else { loose.push(found) }
    }
    let found = [search.narrow(right, selector), search.narrow(loose, selector)];
    found.into_iter().flatten().min_by_key(|found| (found.tier, found.matches[0].grade))
}

/// The controls and regions whose label is a synonym of `label`, has the same numbers, or adds only a count or the like.
pub(crate) fn equivalent<'a>(labels: &LabelIndex<'a>, label: &str) -> Vec<Match<'a>> {
    let named = |it: &Match<'_>| it.source != Source::Text;
    let synonyms = synonyms::rewordings(label).into_iter().flat_map(|other| labels.exact(&other)).filter(named);
    let mut matches: Vec<_> = synonyms.map(|it| Match { grade: Grade::Equivalent, confidence: 0.9, ..it }).collect();

    let (wanted, has_number) = (Folded::new(label), label.contains(char::is_numeric));
    for entry in labels.entries().iter().filter(|entry| !wanted.is_said_by(&entry.text)) {
        let is_numeric =
            has_number && entry.text.len().abs_diff(label.len()) <= 8 && entry.text.contains(char::is_numeric);
        if is_numeric && is_same_number(label, &entry.text, entry.node.language()) && !entry.is_fragment() {
            matches.push(entry.matched(Grade::Equivalent, 0.9));
        } else if entry.source != Source::Text
            && wanted.may_be_within(&entry.text)
            && is_abridged(&wanted, entry.node, &entry.text)
        {
            matches.push(entry.matched(Grade::Abridged, 0.85));
        }
    }
    matches
}

/// The icons that show what `selector` says, or that stand for the picture that it calls an icon.
fn pictured<'a>(labels: &LabelIndex<'a>, selector: &Selector) -> Vec<Match<'a>> {
    let (wanted, is_icon) = (Folded::new(&selector.label), selector.kind == Some(Kind::Icon));
    let is_bare = |it: &Match<'_>| it.source == Source::Name && it.node.is_control() && is_wordless(it.node);
    // `Trash` alone may be a folder, and only `the trash icon` is Delete.
    let names = synonyms::pictures(&selector.label).chain(synonyms::pictured_by(&selector.label).filter(|_| is_icon));
    let mut matches: Vec<_> = names.flat_map(|name| labels.exact(name)).filter(is_bare).collect();
    let shows = |entry: &&Entry<'_>| entry.node.icon_name().is_some_and(|name| wanted.is_said_by(&name));
    let icons = labels.entries().iter().filter(|entry| is_icon && entry.node.is_control()).filter(shows);
    matches.extend(icons.map(|entry| entry.matched(Grade::Exact, 1.0)).filter(is_bare));
    matches.into_iter().map(|it| Match { grade: Grade::Abridged, confidence: 0.8, ..it }).collect()
}

/// The labels that start with the words of `selector`, where those words are enough to name them.
fn leading<'a>(labels: &LabelIndex<'a>, selector: &Selector, purpose: Purpose) -> Vec<Match<'a>> {
    let wanted = Folded::new(&selector.label);
    let is_named = |entry: &&Entry<'_>| {
        let Some((count, rest)) = entry
            .whole_text()
            .and_then(|text| leading_words(&wanted, &text).map(|(count, rest)| (count, Folded::new(rest))))
        else {
            return false;
        };
        let starts_with_particle = rest.words().first().is_some_and(|word| PARTICLES.contains(&word.as_str()));
        let is_in_named_row =
            !selector.relations.is_empty() && entry.node.is_control() && entry.node.ancestors().any(is_record);
        // A region gets no input, so the start of its name costs nothing.
        let is_region = matches!(purpose, Purpose::Region | Purpose::Scroll) && entry.source == Source::Name;
        let is_whole_verb = starts_with_particle && rest.words().len() == 1 && entry.node.is_control();
        let is_enough = count >= ENOUGH_WORDS || entry.node.role().is_field() || is_in_named_row || is_region;
        match selector.needs_whole_label {
            true => is_enough && !starts_with_particle && selector.kind != Some(Kind::Command),
            false => is_enough || is_whole_verb,
        }
    };
    let possible = labels.entries().iter().filter(|entry| wanted.may_start(&entry.text));
    possible.filter(is_named).map(|entry| entry.matched(Grade::Leading, 0.75)).collect()
}
