//! Every reading of what follows `search`.

use super::Action;
use super::grammar::Grammar;
use super::words::{Phrases, Words};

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
        let mut readings = Vec::new();
        // In `hotels in Paris` the last words are searched for too.
        let names_field = |(text, field): &(Words<'_>, Words<'_>)| text.is_quoted() || field.after("the").is_some();
        for (text, field) in rest.splits("in|using|with|via|from|at|on").filter(names_field).take(2) {
            readings.extend([fill(field.written(), text), fill(&format!("{FIELD} in {}", field.written()), text)]);
        }
        let is_named = !within.is_empty() && !within.is(EVERYTHING);
        if readings.is_empty() || !rest.take(1).is_quoted() {
            readings.extend(is_named.then(|| fill(&format!("Search {}", within.written()), rest)));
            readings.extend(is_named.then(|| fill(within.written(), rest)));
            let setting = self.optional_target(words.take(0));
            readings.extend(setting.map(|field| Action::Fill { target: Some(field), text: self.typed(rest) }));
            readings.extend((!is_named || within.after("the").is_some()).then(|| fill(FIELD, rest)));
        }
        readings.retain(|_| !rest.is_empty());
        readings
    }
}
