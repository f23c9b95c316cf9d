//! Reads the words that describe an element: its kind, colour, size, place and number.

use kashsearch_page::colour::Hue;

use super::{Cue, Look, Part, Sort, Term};
use crate::intent::qualifier::{Kind, Place, Side, ordinal};
use crate::intent::words::{Phrases, Words};

/// What follows an ordinal to say which way it counts.
pub(super) const FORWARDS: Phrases = "from the left|from the top";
pub(super) const BACKWARDS: Phrases = "from the right|from the end|from the bottom";
const COUNTS: [&str; 5] = ["two", "three", "four", "five", "six"];

/// The description that `words` start with, and what follows it.
pub(super) fn starting(words: Words<'_>) -> Option<(Look, Words<'_>)> {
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
        Some((Look::Row(number.take(1).written().parse().ok().filter(|it| (1..100).contains(it))?), number.skip(1)))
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
    if (0..rest.len()).any(|at| rest.skip(at).after(BACKWARDS).is_some()) { -number.abs() } else { number }
}

fn kind(words: Words<'_>) -> Option<(Kind, Words<'_>)> {
    let plural = || Some((Kind::named(words.take(1).written().strip_suffix('s')?)?, words.skip(1)));
    // The `sign` of `sign up` is no symbol.
    Kind::starting(words).or_else(plural).filter(|_| words.after("sign").is_none())
}

/// The sort of `word`, which begins `look`. `logo` and `posting` may well be in a label, and `button` seldom is.
pub(super) fn sort(look: Look, word: Words<'_>) -> Sort {
    let is_noun = match look.kind() {
        Some(Kind::Item) => !word.is("item|entry|card|tile"),
        Some(Kind::Image | Kind::Logo | Kind::Phone | Kind::Email | Kind::Menu) => true,
        _ => word.is("filter|filters|notice|content|carousel|message"),
    };
    if is_noun { Sort::Noun } else { Sort::Describing }
}

/// Whether the first of `cues` describes what holds the element. `The Help menu` may open one; `in the menu` is in one.
pub(super) fn is_of_holder(cues: &[Cue], terms: &[Term]) -> bool {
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
