//! Sentences that the grammar has no reading for: `I need the annual report`, `the logo, top left`.
//!
//! Invariant: only a wish, a question about where or how, or a bare description is taken for a request, and only if it
//! asks for one thing.

use super::sketch::{GESTURES, MAX_BYTES, Mood, Sentence};
use super::verbs::Verb;
use super::words::{Phrases, Words};
use super::{Action, ClickKind, Target, Text, Values, goal};

const WISHES: Phrases = "want|wants|wanted|need|needs|i'd like|i’d like|would like|i'd love|i'd rather|wish|prefer|hoping\
    |looking for|interested|curious|i'm after|i’m after|have to|ready to|time to|trying to|let me|let's|help me|can i|could i\
    |may i|can you|could you|would you|will you|should go|should head|should visit|should see|take me|show me|get me\
    |give me|tell me|to pay|to submit|to file|to report|voudrais|veux|quiero|möchte|vorrei|хочу|أريد";
const ASKING: Phrases = "where|where's|where’s|how do|how can|how to|what|what's|what’s|which";
/// How a question begins that asks for no more, whatever `can I` follows.
const INQUIRING: Phrases = "who|whose|why|when|where|how|what";
/// How a question begins that `query` or `assert` answers.
const CHECKING: Phrases = "is|are|was|were|do|does|did|has|have|isn't|aren't|how many|how much|how long";
/// Verbs of a remark.
const STATING: Phrases = "is|are|was|were|has|have|had|should";
const TYPING: Phrases = "type|enter|fill|fill in|put|add|write|key|key in|input|paste";
/// Verbs that no click carries out.
const UNCLICKED: Phrases =
    "type|fill|hover|drag|scroll|upload|wait|double-click|right-click|uncheck|untick|paste|write|enter|key|input";

/// The one step that `words` may ask for.
pub(super) fn reading(words: Words<'_>) -> Option<Action> {
    if words.written().len() > MAX_BYTES || words.written().contains("{{") {
        return None;
    } else if let Some(fill) = dictation(words) {
        return Some(fill);
    }
    let has = |phrases| mentions(words, phrases);
    let mut clauses = words.splits(",|;|.|so").map(|(_, rest)| rest).chain([words]);
    let mood = if words.after(CHECKING).is_some() || has(UNCLICKED) || has_several_steps(words) {
        return None;
    } else if is_one_question(words) {
        Mood::Question
    } else if has(WISHES) || has(GESTURES) || clauses.any(goal::is_stated) {
        Mood::Request
    } else if has(ASKING) {
        Mood::Question
    } else if has(STATING) {
        return None;
    } else {
        Mood::Fragment
    };
    click(words.trim_end(".|?|, please"), mood)
}

/// The click on whatever `sentence` is found to mean.
pub(super) fn click(sentence: Words<'_>, mood: Mood) -> Option<Action> {
    Some(Action::Click { target: target(sentence.written(), mood)?, kind: ClickKind::Single, at: None })
}

/// `My postcode is 8001, type it into the address field`.
fn dictation(words: Words<'_>) -> Option<Action> {
    let (caption, rest) = words.splits("is").next()?;
    let mut splits = rest.splits(",|;|.|, so|so|and|, and");
    let (value, command) = splits.find_map(|(value, rest)| Some((value, typing_it(rest)?)))?;
    let field = command.trim_end(".|, please|please");
    if field.each().any(|word| word.is(",|;|.|and|then")) || has_several_steps(caption) {
        return None;
    }
    let text = format!("{}, {}", caption.written(), field.trim_start("in|into|to|as").written());
    let target = Some(target(text.trim_end_matches([',', ' ']), Mood::Request)?);
    Some(Action::Fill { target, text: Text::filled(&value.text(), &Values::default()) })
}

/// What follows `type it`.
fn typing_it(words: Words<'_>) -> Option<Words<'_>> {
    words.trim_start("please|so").after(TYPING)?.after("it|that|this")
}

fn is_one_question(words: Words<'_>) -> bool {
    words.after(INQUIRING).is_some() && !words.written().trim_end_matches(['?', '.']).contains([',', ';', '.', '?'])
}

fn has_several_steps(words: Words<'_>) -> bool {
    let is_step = |words: Words<'_>| Verb::starting(words).is_some() || goal::is_stated(words);
    let is_followed = |(first, rest): (Words<'_>, Words<'_>)| is_step(first) && is_step(rest);
    mentions(words, "then")
        || words.splits("and").any(|(_, rest)| is_step(rest) && !rest.is_capitalized())
        || words.splits(",|;|.|\n").any(is_followed)
}

fn target(text: &str, mood: Mood) -> Option<Target> {
    Some(Target::new(text).in_sentence(Sentence::new(text, mood)?))
}

/// Whether `words` have one of `phrases`, other than as a label, which a capital within a sentence begins.
fn mentions(words: Words<'_>, phrases: Phrases) -> bool {
    (0..words.len()).any(|at| {
        let (before, rest) = (words.take(at), words.skip(at));
        let is_opening =
            before.is_empty() || before.written().ends_with(['.', '?']) || rest.written().starts_with("I'");
        rest.after(phrases).is_some() && (is_opening || !rest.is_capitalized())
    })
}
