//! Tags a sentence's words from left to right.

use kashsearch_text::fold;

use super::lexicon::{GESTURES, is_function_word, is_generic_word};
use super::looks::{self, BACKWARDS, FORWARDS};
use super::{Cue, Look, Part, Sketch, Sort, Term};
use crate::intent::qualifier::Relation;
use crate::intent::words::{Phrases, Words};

const PAUSES: Phrases = ",|;|:|.|\n";
/// Words that the grammar takes for relations, and that mostly go on with the subject.
const CONTINUING: Phrases = "for|of|by|with|about|over|following|having|containing|mentioning|that has|that contains";
/// Gestures that say by what means, and may go on to say for what: `Use my current location`.
const MEANS: Phrases = "use|using|via";
/// Words that are verbs at the start of a sentence, and something else within one.
const OPENING_VERBS: Phrases = "like|filter|post|reply|comment|review|message|block";
/// Words that say nothing before a preposition, and much beside an article: `return to`, `the return policy`.
const TWO_FACED: Phrases = "return|down";
/// How a clause begins that says what for.
const PURPOSES: Phrases = "so that|so it|so they|so i can|so we can";
/// What a link leads to, in the languages of [`GESTURES`]. German gives these a capital.
const DESTINATIONS: Phrases =
    "url|seite|bereich|pagina|página|sección|seção|sezione|rubrique|страницу|раздел|σελίδα|ενότητα|μενού|صفحة|قسم";
const TITLES: Phrases = "dr|mr|mrs|ms|prof";
/// Words that have capitals and single nothing out.
const ABBREVIATIONS: Phrases = "pdf|faq|faqs|zip|id|cv";

pub(super) fn read(words: Words<'_>) -> Sketch {
    let mut reader = Reader { sketch: Sketch::default(), part: Part::Subject, gesture: None, previous: words.take(0) };
    let mut rest = words;
    while !rest.is_empty() {
        let (sort, next) = reader.read_phrase(rest);
        rest.take(rest.len() - next.len()).each().for_each(|word| reader.push(word, sort));
        rest = next;
    }
    reader.finish()
}

struct Reader<'a> {
    sketch: Sketch,
    part: Part,
    /// The first term of the last clause that spells out a gesture.
    gesture: Option<usize>,
    /// The last word or mark that was read; none at the start of a sentence.
    previous: Words<'a>,
}

impl<'a> Reader<'a> {
    /// Notes what the first phrase of `words` says, and gives its sort and what follows it.
    fn read_phrase(&mut self, words: Words<'a>) -> (Sort, Words<'a>) {
        let (first, next) = (words.take(1), words.skip(1));
        if first.is(PAUSES) {
            self.part = if self.previous.is(TITLES) { self.part } else { Part::Subject };
            (Sort::Function, next)
        } else if first.is_capitalized() && !self.is_opening() {
            (self.sort_of(words), next)
        } else if self.is_opening() && first.is(OPENING_VERBS) {
            (Sort::Plain, next)
        } else if first.is(GESTURES) && !self.follows_article() {
            (self.part, self.gesture) = (Part::Subject, Some(self.sketch.terms.len()));
            self.sketch.has_gesture = !first.is(MEANS);
            (Sort::Generic, next)
        } else if words.after(PURPOSES).is_some() && self.has_subject() {
            self.part = Part::Motive;
            (Sort::Function, next)
        } else if let Some(rest) = self.filler(words) {
            (Sort::Function, rest)
        } else if let Some((relation, rest)) = self.relation(words) {
            self.part = Part::Spot(self.sketch.spots.len());
            self.sketch.spots.push(relation);
            (Sort::Function, rest)
        } else if let Some((look, rest)) = looks::starting(words) {
            self.sketch.cues.push(Cue { look, part: self.part, is_of_holder: false, term: self.sketch.terms.len() });
            (looks::sort(look, first), rest)
        } else {
            self.part = if first.is("to|and|so") { Part::Subject } else { self.part };
            (self.sort_of(words), next)
        }
    }

    fn push(&mut self, word: Words<'a>, sort: Sort) {
        let ends_sentence = word.is(".") && !self.previous.is(TITLES);
        self.previous = if ends_sentence { word.take(0) } else { word };
        if !word.is(PAUSES) {
            let text = word.before_possessive().map_or(word.text(), Into::into).into_owned();
            self.sketch.terms.push(Term { text, sort, part: self.part });
        }
    }

    fn is_opening(&self) -> bool {
        self.previous.is_empty()
    }

    fn has_subject(&self) -> bool {
        self.sketch.terms.iter().any(Term::is_subject)
    }

    fn follows_article(&self) -> bool {
        self.previous.is("the|a|an")
    }

    /// What follows words that would otherwise be taken for a relation or a place.
    fn filler(&self, words: Words<'a>) -> Option<Words<'a>> {
        let is_counting = self.sketch.cues.iter().any(|cue| matches!(cue.look, Look::Ordinal(_)));
        let counting = words.after(FORWARDS).or(words.after(BACKWARDS)).filter(|_| is_counting);
        let wishing = words.after("after").filter(|_| self.previous.is("i'm|i’m|am"));
        let clicking = words.after("on").filter(|_| self.previous.is(GESTURES));
        let opening = words.after("what's under|what is under|what's behind|what is behind");
        let postponing = words.after("first").filter(|rest| rest.trim_end(".").is_empty() && !self.follows_article());
        counting.or(postponing).or(wishing).or(clicking).or(opening)
    }

    fn relation(&self, words: Words<'a>) -> Option<(Relation, Words<'a>)> {
        let is_between = || self.sketch.terms.iter().any(|term| term.text == "between");
        let other_side = words.after("and").filter(|_| is_between()).map(|rest| (Relation::Before, rest));
        // `the left of the two` and `the top right of the page` are places.
        let is_place = self.follows_article() && words.after("left of|right of").is_some();
        // `sign in to` opens no spot, nor does `before you go`.
        let is_particle = words.after("in|on").is_some_and(|rest| rest.is_empty() || rest.after("to|,|.").is_some());
        let relation = Relation::starting(words).filter(|(_, rest)| rest.after("you|i|we").is_none());
        other_side.or(relation.filter(|_| words.after(CONTINUING).is_none() && !is_place && !is_particle))
    }

    /// The sort of the first of `words`.
    fn sort_of(&self, words: Words<'_>) -> Sort {
        let word = words.take(1);
        let folded = fold(word.before_possessive().unwrap_or(word.written()));
        // The capital that begins a sentence marks nothing.
        let mut letters = word.written().chars().skip(usize::from(self.is_opening() && word.is_capitalized()));
        let is_marked = letters.any(|c| c.is_uppercase() || c.is_numeric()) && !word.is(ABBREVIATIONS);
        let is_telling = self.previous.is("as")
            || words.after(TWO_FACED).is_some_and(|rest| self.follows_article() || rest.after("the|my").is_some());
        if word.is_quoted() {
            Sort::Quoted
        } else if words.after("i|i'm|i'd|i've|i’m|i’d|i’ve|&|get rid of").is_some() {
            Sort::Function
        } else if word.is(TITLES) || word.is(DESTINATIONS) {
            Sort::Generic
        } else if is_marked {
            Sort::Marked
        } else if is_function_word(&folded) {
            Sort::Function
        } else if is_generic_word(&folded) && !is_telling {
            Sort::Generic
        } else if self.previous.is("this") || word.is("role|position|vacancy|opening") {
            // `this clinic` is what the page is about, whatever it calls that.
            Sort::Noun
        } else {
            Sort::Plain
        }
    }

    fn finish(mut self) -> Sketch {
        for at in 0..self.sketch.cues.len() {
            self.sketch.cues[at].is_of_holder = looks::is_of_holder(&self.sketch.cues[at..], &self.sketch.terms);
        }
        // In `I want a job, so click Careers` the job is only the motive.
        let (before, from) = self.sketch.terms.split_at_mut(self.gesture.unwrap_or(0));
        if from.iter().any(Term::is_subject) {
            before.iter_mut().filter(|term| term.part == Part::Subject).for_each(|term| term.part = Part::Motive);
        }
        self.sketch
    }
}
