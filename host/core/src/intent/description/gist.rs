//! Reduces a description in a person's own words to those that a label must hold.

use super::{ARTICLES, Basis, Description};
use crate::intent::goal::is_marked;
use crate::intent::words::{Phrases, Words, tokenize};

/// Words that only join others.
const JOINTS: Phrases = "about|regarding|concerning|for|of|at|with|by|dated|titled|named|called|that|which\
    |is|mentions|mentioning|published|posted|uploaded|issued|written|its|their|,";
/// Those of them that bring in what a thing is about.
const TOPICS: Phrases = "about|regarding|concerning";
/// These also make another verb of the word before them: `sign in`.
const PLACINGS: Phrases = "in|on";
/// What people call a thing without its label saying so.
const SORTS: Phrases = "page|profile|notice|announcement|article|story|post|posting|job|role|position|opening|vacancy\
    |listing|document|file|entry|item|result|question|section|portal|site|website|option|options|related|link|news\
    |version|street|address|regulation|regulations|contract|report|paper|law\
    |linked|author|name|title|note|form|category|topic|thread|information";

/// The gist of each of the `readings` of `words`, if those describe a thing and do not quote it.
pub(super) fn readings(words: Words<'_>, readings: &[Description]) -> Vec<Description> {
    let is_described = words.after(ARTICLES).is_some() || words.each().any(|word| word.before_possessive().is_some());
    if !is_described || words.each().any(|word| word.is_quoted() || word.written().contains("{{")) {
        return Vec::new();
    }
    let gist = |reading: &Description| {
        let label = of(&reading.label)
            .filter(|_| reading.basis == Basis::Literal && !reading.needs_whole_label && reading.ordinal.is_none())?;
        // One common word is in too many labels.
        let needs_whole_label = label.chars().all(|c| c.is_ascii_lowercase());
        Some(Description { label, needs_whole_label, basis: Basis::Gist, ..reading.clone() })
    };
    readings.iter().filter_map(gist).collect()
}

fn of(label: &str) -> Option<String> {
    let tokens = tokenize(label);
    let words = Words::new(label, &tokens).trim_start("number of|amount of");
    // Whatever `the decree about ports` is called, it is known by its topic.
    let topic = words.splits(TOPICS).next().filter(|(sort, _)| sort.len() == 1 && !is_marked(*sort));
    let words = topic.map_or(words, |(_, topic)| topic);
    let is_dropped = |rest: &Words<'_>| {
        let places = rest.after(PLACINGS).is_some_and(|next| is_marked(next.take(1)) || next.after(ARTICLES).is_some());
        let word = rest.take(1);
        !word.is_capitalized() && (places || word.is(ARTICLES) || word.is(JOINTS) || word.is(SORTS))
    };
    let kept = (0..words.len()).map(|at| words.skip(at)).filter(|rest| !is_dropped(rest)).map(|rest| rest.take(1));
    let gist = kept.map(|word| word.before_possessive().unwrap_or(word.written())).collect::<Vec<_>>().join(" ");
    (!gist.is_empty() && gist != label).then_some(gist)
}
