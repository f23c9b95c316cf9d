//! Tags a sentence's words from left to right.

use super::lexicon::{GESTURES, is_function_word, is_generic_word};
use super::{Cue, Look, Part, Sketch, Sort, Term};
use crate::colour::Hue;
use crate::intent::qualifier::{Kind, Place, Relation, Side, ordinal};
use crate::intent::words::{Phrases, Words};
use crate::text::fold;

const PAUSES: Phrases = ",|;|:|.|\n";
/// Words that the grammar takes for relations, and that mostly go on with the subject.
const CONTINUING: Phrases = "for|of|by|with|about|over|following|having|containing|mentioning|that has|that contains";
/// Words that have capitals and single nothing out.
const FORMATS: Phrases = "dr|mr|mrs|ms|prof|url|pdf|faq|faqs|zip|id|cv|cta";
const COUNTING: Phrases = "from the left|from the top|from the right|from the end|from the bottom";
/// Words that say nothing before a preposition, and much before a noun.
const TWO_FACED: Phrases = "return|down";
const COUNTS: [&str; 5] = ["two", "three", "four", "five", "six"];

pub(super) fn read(words: Words<'_>) -> Sketch {
    let mut reader = Reader { sketch: Sketch::default(), part: Part::Subject, gesture: None, is_opening: true };
    let mut rest = words;
    while !rest.is_empty() {
        rest = reader.step(rest);
    }
    reader.finish()
}

struct Reader {
    sketch: Sketch,
    part: Part,
    /// The first term of the last clause that spells out a gesture.
    gesture: Option<usize>,
    /// Whether a capital here would only begin a sentence.
    is_opening: bool,
}

impl Reader {
    /// Takes the first phrase of `words`, and gives the rest.
    fn step<'a>(&mut self, words: Words<'a>) -> Words<'a> {
        let first = words.take(1);
        if first.is(".")
            && self
                .sketch
                .terms
                .last()
                .is_some_and(|term| term.text.len() <= 3 && term.text.starts_with(char::is_uppercase))
        {
            // It only ends an abbreviation.
            return words.skip(1);
        } else if first.is(PAUSES) {
            (self.part, self.is_opening) = (Part::Subject, first.is("."));
            return words.skip(1);
        }
        let is_label = first.is_capitalized() && !self.is_opening;
        let follows_article = self.sketch.terms.last().is_some_and(|term| matches!(&*term.text, "the" | "an" | "a"));
        let (sort, rest) = if is_label {
            (sort_of(first, false), words.skip(1))
        } else if let Some(rest) = gesture(words).filter(|_| !follows_article) {
            (self.part, self.gesture) = (Part::Subject, Some(self.sketch.terms.len()));
            self.push(first, Sort::Generic);
            let object = rest.trim_start("on");
            return self.push_all(rest, object, Sort::Function);
        } else if let Some(rest) = words.after(COUNTING).filter(|_| self.is_counting()) {
            (Sort::Function, rest)
        } else if first.is("after")
            && self.sketch.terms.last().is_some_and(|last| matches!(&*fold(&last.text), "im" | "am"))
        {
            (Sort::Function, words.skip(1))
        } else if let Some((relation, rest)) = relation(words, follows_article) {
            self.open_spot(relation);
            (Sort::Function, rest)
        } else if let Some((look, rest)) = look(words)
            .filter(|_| !(self.is_opening && first.is("filter|post|reply|comment|review|file|message|block")))
        {
            self.sketch.cues.push(Cue { look, part: self.part, is_of_holder: false, term: self.sketch.terms.len() });
            let is_noun = matches!(
                look,
                Look::Kind(Kind::Item | Kind::Image | Kind::Logo | Kind::Phone | Kind::Email | Kind::Menu)
            ) || first.is("filter|filters|notice|content|carousel");
            (if is_noun && !first.is("item|entry|card|tile") { Sort::Noun } else { Sort::Describing }, rest)
        } else {
            let is_between = || self.sketch.terms.iter().any(|term| term.text == "between");
            if first.is("and") && is_between() {
                self.open_spot(Relation::Before);
            } else if first.is("to|and|so") {
                self.part = Part::Subject;
            }
            (self.sort_in_context(words, follows_article), words.skip(1))
        };
        self.push_all(words, rest, sort)
    }

    fn sort_in_context(&self, words: Words<'_>, follows_article: bool) -> Sort {
        match sort_of(words.take(1), self.is_opening) {
            _ if words.after("get rid of|&").is_some() => Sort::Function,
            Sort::Generic if self.sketch.terms.last().is_some_and(|last| last.text == "as") => Sort::Plain,
            // `the return policy` and `return the boots` are about returning, and `return to the list` is not.
            Sort::Generic
                if words.after(TWO_FACED).is_some_and(|rest| follows_article || rest.after("the|my").is_some()) =>
            {
                Sort::Plain
            }
            Sort::Plain if words.after("role|position|vacancy|opening").is_some() => Sort::Noun,
            sort => sort,
        }
    }

    fn is_counting(&self) -> bool {
        self.sketch.cues.iter().any(|cue| matches!(cue.look, Look::Ordinal(_)))
    }

    fn open_spot(&mut self, relation: Relation) {
        self.part = Part::Spot(self.sketch.spots.len());
        self.sketch.spots.push(relation);
    }

    /// Adds the words of `words` that precede `rest`.
    fn push_all<'a>(&mut self, words: Words<'a>, rest: Words<'a>, sort: Sort) -> Words<'a> {
        words.take(words.len() - rest.len()).each().for_each(|word| self.push(word, sort));
        rest
    }

    fn push(&mut self, word: Words<'_>, sort: Sort) {
        let text = word.before_possessive().map_or(word.text(), Into::into).into_owned();
        // `this position` is what the page is about, whatever it calls that.
        let is_pointed_at = sort == Sort::Plain && self.sketch.terms.last().is_some_and(|last| last.text == "this");
        let sort = if is_pointed_at { Sort::Noun } else { sort };
        self.sketch.terms.push(Term { text, sort, part: self.part });
        self.is_opening = false;
    }

    /// In `I want a job, so click Careers` the job is only the motive.
    fn finish(mut self) -> Sketch {
        self.sketch.has_gesture = self.gesture.is_some_and(|at| !is_means(&self.sketch.terms[at].text));
        for at in 0..self.sketch.cues.len() {
            self.sketch.cues[at].is_of_holder = is_of_holder(&self.sketch.cues[at..], &self.sketch.terms);
        }
        let (before, from) = self.sketch.terms.split_at_mut(self.gesture.unwrap_or(0));
        if from.iter().any(|term| term.part == Part::Subject && term.sort >= Sort::Plain) {
            before.iter_mut().filter(|term| term.part == Part::Subject).for_each(|term| term.part = Part::Motive);
        }
        self.sketch
    }
}

/// What follows the verb of clicking that `words` start with.
fn gesture(words: Words<'_>) -> Option<Words<'_>> {
    let verb = words.take(1).written().to_lowercase();
    GESTURES.split('|').any(|gesture| gesture == verb).then(|| words.skip(1))
}

/// Whether the first of `cues` describes what holds the element. `The Help menu` may open one; `in the menu` is in one.
fn is_of_holder(cues: &[Cue], terms: &[Term]) -> bool {
    use Kind::*;
    let (cue, is_setting) = (cues[0], cues[0].part != Part::Subject);
    let mut phrase = cues.iter().take_while(|next| next.part == cue.part && next.term <= cue.term + 3);
    match phrase.find_map(|next| next.look.kind()) {
        Some(Header | Footer | Sidebar | Navigation | Breadcrumb | Table | Dialog | Main) => true,
        Some(kind) => is_setting && (kind == Box || !kind.is_widget()),
        // `in red` has no noun, and `in the red strip` has.
        None => {
            is_setting && terms[cue.term + 1..].iter().any(|term| term.part == cue.part && term.sort > Sort::Function)
        }
    }
}

/// Whether a verb says by what means, and may go on to say for what: `Use my current location`.
fn is_means(verb: &str) -> bool {
    ["use", "using", "via"].iter().any(|means| verb.eq_ignore_ascii_case(means))
}

fn sort_of(word: Words<'_>, is_opening: bool) -> Sort {
    let folded = fold(word.before_possessive().unwrap_or(word.written()));
    let is_only_capital = is_opening
        && word.is_capitalized()
        && word.written().chars().skip(1).all(|c| c.is_lowercase() || matches!(c, '\'' | '’' | '-'));
    if word.is_quoted() {
        Sort::Quoted
    } else if is_opening && word.is("like") {
        Sort::Plain
    } else if word.is("i|i'm|i'd|i've|i’m|i’d|i’ve")
        || (is_function_word(&folded) && (is_only_capital || !word.is_capitalized()))
    {
        Sort::Function
    } else if word.written().contains(|c: char| c.is_uppercase() || c.is_numeric())
        && !is_only_capital
        && !word.is(FORMATS)
    {
        Sort::Marked
    } else if is_generic_word(&folded) || word.is(FORMATS) && word.written().len() <= 3 && !word.is("zip|faq|pdf|id") {
        Sort::Generic
    } else {
        Sort::Plain
    }
}

fn relation(words: Words<'_>, follows_article: bool) -> Option<(Relation, Words<'_>)> {
    // `the left of the two` and `the top right of the page` are places.
    let is_place = follows_article && words.after("left of|right of").is_some();
    // `sign in to` opens no spot.
    let is_particle = words.after("in|on").is_some_and(|rest| rest.is_empty() || rest.after("to|,|.").is_some());
    Relation::starting(words).filter(|(_, rest)| {
        rest.after("you|i|we").is_none() && words.after(CONTINUING).is_none() && !is_place && !is_particle
    })
}

/// The description that `words` start with, and what follows it.
fn look(words: Words<'_>) -> Option<(Look, Words<'_>)> {
    let (first, rest) = (words.take(1), words.skip(1));
    let toward = |side| Place { across: None, down: Some(side) };
    let single = if first.is("lowest|bottommost") {
        Some(Look::Extreme(toward(Side::End)))
    } else if first.is("highest|uppermost") {
        Some(Look::Extreme(toward(Side::Start)))
    } else if first.is("middle|central") && rest.after("of the page|of the screen").is_none() {
        Some(Look::Middle)
    } else if first.is("small|little|tiny|smaller") {
        Some(Look::Small)
    } else if first.is("big|large|huge|bigger|larger|prominent") {
        Some(Look::Large)
    } else if first.is("round|circular|square|circle") {
        Some(Look::Squat)
    } else {
        let count = COUNTS.iter().position(|name| first.is(name)).filter(|_| rest.after("lines|dots|bars").is_none());
        count.map(|index| Look::Count(index + 2)).or(Hue::named(&first.written().to_lowercase()).map(Look::Hue))
    };
    let numbered = || {
        let number = words.after("item|row|entry|line|result")?.trim_start("number");
        Some((Look::Ordinal(number.take(1).written().parse().ok().filter(|it| (1..100).contains(it))?), number.skip(1)))
    };
    let placed = || {
        let superlative = words.after("furthest|farthest").map(|rest| rest.trim_start("to|the|on"));
        let (place, rest) = Place::starting(superlative.unwrap_or(words))?;
        let is_extreme = superlative.is_some() || first.written().ends_with("most");
        Some((if is_extreme { Look::Extreme(place) } else { Look::Place(place) }, rest))
    };
    single
        .map(|look| (look, rest))
        .or_else(|| ordinal(words).map(|(number, rest)| (Look::Ordinal(counted_from(rest, number)), rest)))
        .or_else(numbered)
        .or_else(placed)
        .or_else(|| kind(words).map(|(kind, rest)| (Look::Kind(kind), rest)))
}

/// `number`, from the end if `rest` goes on to say so: `the second icon from the right`.
fn counted_from(rest: Words<'_>, number: i32) -> i32 {
    let is_reversed = rest.splits("from the right|from the end|from the bottom").next().is_some()
        || rest.trim_end(".").before("from the right|from the end|from the bottom").is_some();
    if is_reversed { -number.abs() } else { number }
}

fn kind(words: Words<'_>) -> Option<(Kind, Words<'_>)> {
    let plural = || Some((Kind::named(words.take(1).written().strip_suffix('s')?)?, words.skip(1)));
    // The `sign` of `sign up` is no symbol.
    Kind::starting(words).or_else(plural).filter(|_| words.after("sign").is_none())
}
