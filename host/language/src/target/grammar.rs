//! Parses a target as a label and its qualifiers.
//!
//! ```text
//! target    = head qualifier*
//! head      = [article] [ordinal] [place] (label [role] | role [labelled] label | role [number])
//!           | anchor "'s" head
//! qualifier = relation anchor | ("at" | "in" | "on") place
//! ```
//!
//! Invariant: every word of a target is part of a label or of a qualifier. None that could tell two elements apart is
//! passed over.

use kashsearch_text::Ref;
use kashsearch_text::values::Values;

use super::qualifier::ordinal;
use super::{Kind, Place, Relation, Selector, Target};
use crate::token::{Phrases, Words};

/// A longer target is a label and nothing else.
const MAX_WORDS: usize = 40;
/// How many of a target's relation words, from its end, may start a qualifier.
const MAX_CUTS: usize = 6;
const MAX_QUALIFIERS: usize = 3;

const ARTICLES: Phrases = "the|a|an|this|that|your";
const LABELLED: Phrases = "labelled|labeled|named|called|titled|marked|that says|which says|that reads|saying\
    |with the text|with the label|with the name|with text|with label|with";
/// Words that lead up to a relation and add nothing to it.
const LEAD_IN: Phrases = ",|just|directly|immediately|located|that is|which is|that's";
const WHOLE_PAGE: Phrases = "page|the page|this page|screen|the screen|the site|the website";

/// Every parse of `words`, the most literal first.
pub(super) fn selectors(words: Words<'_>, values: &Values) -> Vec<Selector> {
    let parser = Parser { values };
    let words = Some(words.trim_end(".|。|,|please")).filter(|rest| !rest.is_empty()).unwrap_or(words);
    if words.is_quoted() || words.is_empty() || words.len() > MAX_WORDS {
        return vec![parser.labelled(words, &Selector::default())];
    }
    let mut selectors = parser.qualified(words, MAX_QUALIFIERS);
    selectors.extend(without_purpose(words).into_iter().flat_map(|words| parser.qualified(words, MAX_QUALIFIERS)));
    selectors.sort_by_key(|selector| selector.relations.len());
    selectors.dedup();
    selectors
}

/// The ref that `words` are: `e7`, `[e7]`, `the e7 button` or `Save(e7)`.
pub(super) fn reference(words: Words<'_>) -> Option<Ref> {
    let words = words.trim_end(".").trim_start("the|ref");
    if let Some((_, id)) = shown(words) {
        // In `Delete for Ada(e4)` the ref may be the anchor's, which only the page can tell.
        return (1..words.len()).all(|at| Relation::starting(words.skip(at)).is_none()).then_some(id);
    }
    let parse = |word: Words<'_>| word.written().trim_matches(['[', ']', '@']).trim_start_matches("ref=").parse().ok();
    let at = words.each().take(4).position(|word| parse(word).is_some())?;
    let is_role = |words: Words<'_>| words.is_empty() || Kind::of(words).is_some();
    parse(words.skip(at).take(1)).filter(|_| is_role(words.take(at)) && is_role(words.skip(at + 1)))
}

/// The label and the ref of an element as a view shows it: `[btn: Save(e7)]`.
pub(super) fn shown(words: Words<'_>) -> Option<(&str, Ref)> {
    let (label, id) = words.trim_end(".").written().trim_end_matches(']').strip_suffix(')')?.rsplit_once('(')?;
    Some((label, id.parse().ok().filter(|_| !label.ends_with('\\'))?))
}

/// The target in `the Edit button to change your card`. A quote or a role word has to end its label, since the `to`
/// of `Reply to all` does not.
fn without_purpose(words: Words<'_>) -> Option<Words<'_>> {
    let is_closed = |target: Words<'_>| {
        target.last().is_quoted() || (target.after("the").is_some() && Kind::ending(target).next().is_some())
    };
    let mut splits = words.splits("to|in order to");
    splits.find(|(target, purpose)| is_closed(*target) && purpose.names_nothing()).map(|(target, _)| target)
}

struct Parser<'a> {
    values: &'a Values,
}

impl Parser<'_> {
    /// The parses of `words` that have up to `depth` qualifiers.
    fn qualified(&self, words: Words<'_>, depth: usize) -> Vec<Selector> {
        let mut selectors = self.heads(words);
        let cuts = (1..words.len()).rev().filter_map(|at| Some((at, Relation::starting(words.skip(at))?)));
        for (at, (relation, anchor)) in cuts.take(if depth == 0 { 0 } else { MAX_CUTS }) {
            let head = words.take(at).trim_end(LEAD_IN);
            if head.is_empty() || anchor.is_empty() {
                continue;
            }
            let is_particle = words.skip(at).after("in|on").is_some() && anchor.after(ARTICLES).is_none();
            for mut selector in self.qualified(head, depth - 1) {
                selector.needs_whole_label |= is_particle;
                selectors.extend(self.qualify(selector, relation, anchor));
            }
        }
        selectors
    }

    /// `selector` narrowed down by `anchor`, which may be a place, an element, or either.
    fn qualify(&self, selector: Selector, relation: Relation, anchor: Words<'_>) -> Vec<Selector> {
        if relation == Relation::In && anchor.is(WHOLE_PAGE) {
            return vec![selector];
        }
        let mut selectors = Vec::new();
        let place = Place::starting(anchor.trim_start("the")).filter(|_| relation == Relation::In);
        if let Some((place, rest)) = place.filter(|_| selector.place.is_none()) {
            let placed = Selector { place: Some(place), ..selector.clone() };
            if rest.is_empty() {
                selectors.push(placed);
            } else if let Some(container) = rest.after("of").filter(|container| !container.is_empty()) {
                selectors.extend(self.qualify(placed, Relation::In, container));
            }
        }
        // A capital makes `in Top` the name of something.
        if selectors.is_empty() || anchor.trim_start("the").is_capitalized() {
            selectors.push(self.related(selector, relation, anchor.written()));
        }
        selectors
    }

    fn related(&self, mut selector: Selector, relation: Relation, anchor: &str) -> Selector {
        selector.relations.push((relation, Target::with_values(anchor, self.values)));
        selector
    }

    /// The parses of words that hold no relation.
    fn heads(&self, words: Words<'_>) -> Vec<Selector> {
        let (plain, rest) = (Selector::default(), words.after(ARTICLES).filter(|rest| !rest.is_empty()));
        let mut selectors = Vec::from_iter(rest.map(|_| self.labelled(words, &plain)));
        let (has_article, words) = (rest.is_some(), rest.unwrap_or(words));
        selectors.extend(self.nouns(words, &plain, has_article));

        // A capital, as in `Last name`, makes the word part of a label.
        if !words.is_capitalized() {
            if let Some((number, rest)) = ordinal(words).filter(|(_, rest)| !rest.is_empty()) {
                let ordinal_may_be_label = !rest.is_capitalized() && !rest.take(1).is_quoted();
                let counted = Selector { ordinal: Some(number), ordinal_may_be_label, ..plain.clone() };
                selectors.extend(self.nouns(rest, &counted, true));
            }
            // In `the left menu` the rest is a role, and in `the top Help` a label, but `top stories` is one label.
            if let Some((place, rest)) = Place::starting(words).filter(|(_, rest)| !rest.is_empty()) {
                let placed = self.nouns(rest, &Selector { place: Some(place), ..plain.clone() }, true);
                let is_set_apart = rest.is_capitalized() || rest.take(1).is_quoted();
                selectors.extend(placed.into_iter().filter(|it| is_set_apart || it.label.is_empty()));
            }
        }
        let mut owners = (1..words.len()).filter_map(|at| Some((words.take(at).before_possessive()?, words.skip(at))));
        if let Some((owner, rest)) = owners.next() {
            selectors
                .extend(self.nouns(rest, &plain, true).into_iter().map(|it| self.related(it, Relation::In, owner)));
        }
        selectors
    }

    /// The parses of a label with a role word, or of either alone. `is_phrase` tells whether an article or the like
    /// has shown that the words are a description, and not a label as it stands.
    fn nouns(&self, words: Words<'_>, base: &Selector, is_phrase: bool) -> Vec<Selector> {
        let mut selectors = vec![self.labelled(words, base)];
        for (kind, label) in Kind::ending(words) {
            let noun = words.skip(label.len());
            let is_plain_noun = !noun.is_capitalized() && kind.is_singular(noun);
            let is_role = label.is_quoted() || (is_plain_noun && (is_phrase || noun.len() > 1));
            let role_may_be_label = !is_role && (kind != Kind::Button || label.is_empty());
            selectors.push(self.labelled(label, &Selector { kind: Some(kind), role_may_be_label, ..base.clone() }));
        }
        if let Some((kind, rest)) = Kind::starting(words).filter(|(_, rest)| !rest.is_empty()) {
            let base = Selector { kind: Some(kind), ..base.clone() };
            let introduced = rest.after(LABELLED).or(rest.after(":")).filter(|label| !label.is_empty());
            let label = introduced.or((rest.is_quoted() || rest.is_capitalized()).then_some(rest));
            // `Link Account` is one label, and `link Account` a role word and a label.
            let label = label.filter(|_| !words.is_capitalized() || rest.is_quoted());
            selectors.extend(label.map(|label| self.labelled(label, &base)));
            // A small number after a capital, as in `Row 7`, is more likely a label than a count.
            let number = rest.written().trim_start_matches('#').parse().ok().filter(|number| *number > 0);
            if kind.is_record() && base.ordinal.is_none() && number.is_some() && !words.is_capitalized() {
                selectors.push(Selector { ordinal: number, ..base });
            }
        }
        selectors
    }

    fn labelled(&self, label: Words<'_>, base: &Selector) -> Selector {
        Selector { label: self.values.fill(&label.text()), ..base.clone() }
    }
}
