//! Parses a step that types or edits: which words are the field, and which the text.

use super::step::{MAX_SPLITS, StepParser, first_splits};
use crate::action::Action;
use crate::target::{Kind, Target};
use crate::token::{Phrases, Words};

/// These always lead from a text to its field.
const INTO: [Phrases; 3] = ["where it says", "into|in to", "in|inside"];
/// These may, but are as often part of the text.
const WEAK_INTO: Phrases = "on|to|as|for|under";

impl StepParser<'_> {
    /// `Email with a@b.test`, or `Email "a@b.test"`.
    pub(super) fn field_first(&self, words: Words<'_>, keywords: Phrases) -> Vec<Action> {
        let splits = if words.last().is_quoted() {
            // A quoted value is the whole value.
            let field = words.take(words.len() - 1);
            vec![(field.before(keywords).unwrap_or(field), words.last())]
        } else {
            words.splits(keywords).take(MAX_SPLITS).collect()
        };
        let named = splits.into_iter().filter(|(field, _)| !field.is_empty());
        named.map(|(field, text)| self.fill(Some(self.target(field)), text)).collect()
    }

    /// `otters into Search`.
    pub(super) fn value_first(&self, words: Words<'_>) -> Vec<Action> {
        let keywords = [INTO[0], INTO[1], INTO[2], WEAK_INTO];
        let mut splits = keywords.iter().flat_map(|keyword| words.splits(keyword).take(1));
        let quoted = splits.find(|(text, _)| without_caption(*text).is_quoted());
        let splits = quoted.map_or_else(|| first_splits(words, &keywords), |split| vec![split]);
        splits.into_iter().map(|(text, field)| self.fill(Some(self.target(field)), text)).collect()
    }

    /// What follows `type`: a text, with or without its field.
    pub(super) fn typing(&self, words: Words<'_>) -> Vec<Action> {
        let mut actions = words.after("in|into").map_or_else(Vec::new, |field| self.field_first(field, ":"));
        let words = words.after("in").filter(|rest| !rest.is_empty()).unwrap_or(words);
        let is_field = |(text, field): (Words<'_>, Words<'_>)| {
            without_caption(text).is_quoted() || Kind::ending(field).any(|(kind, _)| kind.is_field())
        };
        // Where a field is named, the text never falls into whichever has the focus.
        let names_field = !first_splits(words, &INTO).is_empty()
            || words.splits(WEAK_INTO).any(is_field)
            || words.splits("as").any(|(_, field)| field.is_capitalized());
        if !words.is_empty() && (!names_field || (self.setting.is_some() && !words.take(1).is_quoted())) {
            actions.push(match self.optional_target(words.take(0)) {
                None => Action::Type { text: self.text(without_caption(words)) },
                field => self.fill(field, words),
            });
        }
        actions.extend(self.value_first(words));
        actions
    }

    /// What follows `highlight`: `"weather" in Notes`.
    pub(super) fn highlighting(&self, words: Words<'_>) -> Vec<Action> {
        self.within(words).map(|(text, target)| Action::Highlight { target, text: self.text(text) }).collect()
    }

    /// What follows `replace`: `"teh" with "the" in Notes`.
    pub(super) fn replacing(&self, words: Words<'_>) -> Vec<Action> {
        let Some((old, rest)) = words.splits("with|by").next() else { return Vec::new() };
        let replace =
            |(new, target)| Action::Replace { target, texts: [without_caption(old), new].map(|text| self.text(text)) };
        self.within(rest).map(replace).collect()
    }

    /// The ways to part a text from the element that it is in. Words after `in` always name one.
    fn within<'w>(&self, words: Words<'w>) -> impl Iterator<Item = (Words<'w>, Option<Target>)> {
        let mut splits = first_splits(words, &["in|inside|within"]);
        if let Some(quoted) = splits.iter().find(|(text, _)| without_caption(*text).is_quoted()) {
            splits = vec![*quoted];
        } else if splits.is_empty() && !words.is_empty() {
            splits.push((words, words.take(0)));
        }
        splits.into_iter().map(|(text, element)| (without_caption(text), self.optional_target(element)))
    }

    /// What follows `search`: `for otters`, `Products for otters` or `for "otters" in Products`.
    pub(super) fn search(&self, words: Words<'_>) -> Vec<Action> {
        let unnamed = words.after("for").filter(|text| !text.is_empty()).map(|text| (words.take(0), text));
        let Some((field, text)) = unnamed.or_else(|| words.splits("for").next()) else { return Vec::new() };
        let placed = text.splits("in").next().filter(|(text, _)| text.is_quoted() && field.is_empty());
        let (field, text) = placed.map_or((field, text), |(text, field)| (field, text));
        // Enter would send any other form, so the field has to be one for searching.
        let search_field = format!("the {}", Kind::SearchField.noun());
        let targets = match field.written() {
            _ if field.is_empty() || field.is("the site|this site") => vec![search_field],
            name if Kind::ending(field).any(|(kind, _)| kind.is_field()) => vec![name.into()],
            name => vec![
                format!("{name} {}", Kind::SearchField.noun()),
                format!("Search {name}"),
                format!("{search_field} in {name}"),
            ],
        };
        targets.iter().map(|target| self.fill(Some(self.in_setting(target)), text)).collect()
    }

    fn fill(&self, target: Option<Target>, text: Words<'_>) -> Action {
        Action::Fill { target, text: self.text(without_caption(text)) }
    }
}

/// The quotation in `the text "otters"`. Any other words are given back whole.
fn without_caption(words: Words<'_>) -> Words<'_> {
    words.trim_start("the").after("text|value|word|words").filter(|rest| rest.is_quoted()).unwrap_or(words)
}
