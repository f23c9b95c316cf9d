//! Sentences that the grammar has no reading for: `I need the annual report`, `the logo, top left`.
//!
//! Invariant: only a wish, a question about where or how, or a bare description is taken for a request.

use super::sketch::{GESTURES, Mood, Sentence};
use super::words::{Phrases, Words};
use super::{Action, ClickKind, Target, Text, goal};

const WISHES: Phrases = "want|wants|wanted|need|needs|i'd like|i’d like|would like|i'd love|i'd rather|wish|looking for\
    |interested|curious|after|have to|ready to|time to|trying to|let me|let's|help me|can i|could i|may i|can you\
    |could you|would you|will you|should go|should head|should visit|should see|take me|show me|get me|give me|tell me|hoping|prefer|voudrais|veux|quiero|möchte|vorrei|хочу|أريد";
const ASKING: Phrases = "where|where's|where’s|how|what|what's|what’s|which|who|who's|when";
/// How a question begins that `query` or `assert` answers.
const CHECKING: Phrases = "is|are|was|were|do|does|did|has|have|isn't|aren't|how many|how much|how long";
const STATING: Phrases = "is|are|was|were|has|have|had|should";
const TYPING: Phrases = "type|enter|fill|fill in|put|add|write|key|key in|input|paste";
/// Verbs that no click carries out.
const UNCLICKED: Phrases =
    "type|fill|hover|drag|scroll|upload|wait|double-click|right-click|uncheck|untick|paste|write|enter|key|input";

/// The one step that `words` may ask for.
pub(super) fn reading(words: Words<'_>) -> Option<Action> {
    let has = |phrases| starts(words, phrases).next().is_some();
    if let Some(fill) = dictation(words) {
        return Some(fill);
    } else if words.after(CHECKING).is_some() || has(UNCLICKED) || has("then") || starts(words, GESTURES).count() > 2 {
        return None;
    }
    let mut clauses = words.splits(",|;|.|so").map(|(_, rest)| rest).chain([words]);
    let mood = if has(WISHES) || has(GESTURES) || clauses.any(goal::is_stated) {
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
    let (value, command) = rest
        .splits(",|;|.|, so|so|and|, and")
        .find_map(|(value, rest)| Some((value, rest.trim_start("please|so").after(TYPING)?.after("it|that|this")?)))?;
    let field = command.trim_end(".|, please|please").trim_start("in|into|to|as");
    let text = format!("{}, {}", caption.written(), field.written());
    let target = Some(target(text.trim_end_matches([',', ' ']), Mood::Request)?);
    Some(Action::Fill { target, text: Text::filled(&value.text(), &Default::default()) })
}

fn target(text: &str, mood: Mood) -> Option<Target> {
    Some(Target::new(text).in_sentence(Sentence::new(text, mood)?))
}

/// Where one of `phrases` starts in `words`. A capital within a sentence begins a label.
fn starts(words: Words<'_>, phrases: Phrases) -> impl Iterator<Item = usize> {
    let is_label = move |at: usize| {
        at > 0
            && words.skip(at).is_capitalized()
            && words.take(at).before(".").is_none()
            && !words.take(at).written().ends_with('?')
    };
    (0..words.len()).filter(move |at| {
        words.skip(*at).after(phrases).is_some() && (!is_label(*at) || words.skip(*at).written().starts_with("I'"))
    })
}
