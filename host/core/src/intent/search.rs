//! Every reading of what follows `search`.

use super::caveats::Source;
use super::grammar::Grammar;
use super::typing::is_field;
use super::words::{Phrases, Words};
use super::{Action, Target};

/// What a search is of when the sentence names no field.
const EVERYTHING: Phrases = "the site|this site|the website|this website|the page|the web|it";
const FIELD: &str = "the search field";

impl Grammar<'_> {
    /// `for otters`, `for "otters" in the box at the top`, `Products for otters`.
    pub(super) fn search(&self, words: Words<'_>) -> Vec<Action> {
        let split = words.after("for").map(|rest| (words.take(0), rest)).or_else(|| words.splits("for").next());
        let Some((within, rest)) = split.or(words.take(1).is_quoted().then_some((words.take(0), words))) else {
            return Vec::new();
        };
        let fill = |field: &str, text: Words<'_>| Action::Fill {
            target: Some(self.target_in_words(field)),
            text: self.typed(text),
        };
        // Enter would send any other form, so a field must be for searching unless the sentence calls it a field.
        let named = |field: Target, words: Words<'_>, text| {
            let source = if is_field(words) { Source::Named } else { Source::Search };
            let target = Some(field.with_caveats(self.caveats.clone().with_source(source)));
            Action::Fill { target, text: self.typed(text) }
        };
        let fills = |place: Words<'_>, text| {
            let field = self.target_in_words(place.written());
            [named(field, place, text), fill(&format!("{FIELD} in {}", place.written()), text)]
        };
        // In `hotels in Paris` the last words are searched for too.
        let names_field = |(text, field): &(Words<'_>, Words<'_>)| text.is_quoted() || field.after("the").is_some();
        let places = rest.splits("in|using|with|via|from|at|on").filter(names_field).take(2);
        let mut readings: Vec<_> = places.flat_map(|(text, field)| fills(field, text)).collect();
        let is_named = !within.is_empty() && !within.is(EVERYTHING);
        if readings.is_empty() || !rest.take(1).is_quoted() {
            if is_named {
                readings.push(fill(&format!("Search {}", within.written()), rest));
                readings.extend(fills(within, rest));
            }
            let setting = self.optional_target(words.take(0)).zip(self.setting);
            readings.extend(setting.map(|(field, setting)| named(field, setting.anchor, rest)));
            readings.extend((!is_named || within.after("the").is_some()).then(|| fill(FIELD, rest)));
        }
        readings.retain(|_| !rest.is_empty());
        readings
    }
}
