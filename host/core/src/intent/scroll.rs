//! Reads what follows `scroll`.

use super::words::{Phrases, Words};
use super::{Action, Direction, Distance, Motion};

const DIRECTIONS: [(Direction, Phrases); 4] = [
    (Direction::Down, "down|downward|downwards"),
    (Direction::Up, "up|upward|upwards"),
    (Direction::Left, "left|to the left"),
    (Direction::Right, "right|to the right"),
];
const ENDS: [(Direction, Phrases); 4] = [
    (Direction::Down, "bottom|end"),
    (Direction::Up, "top|start|beginning"),
    (Direction::Left, "far left|left end|left edge"),
    (Direction::Right, "far right|right end|right edge"),
];
const PAGE: Phrases = "page|the page|this page|window|the window|the screen";

/// The readings of `down 2 pages`, `to the bottom of the list`, `Results down` or `to Reviews`.
pub(super) fn readings(words: Words<'_>) -> Vec<Action<Words<'_>>> {
    let words = words.trim_start(PAGE).trim_start("back");
    let mut readings = Vec::new();
    if let Some((motion, rest)) = motion(words) {
        let within = rest.after("in|inside|within|on|of|through").unwrap_or(rest);
        if within.is_empty() || within.is(PAGE) {
            return vec![Action::Scroll { motion, within: None }];
        } else if within.len() < rest.len() || within.after("the").is_some() {
            readings.push(Action::Scroll { motion, within: Some(within) });
        }
    }
    let onward = direction(words).map_or(words, |(_, rest)| rest);
    if let Some(target) = onward.after("to|until|until you see|until you reach|till").or(words.before("into view")) {
        let target = target.trim_end("is visible|appears");
        readings.extend((!target.is_empty()).then_some(Action::ScrollTo { target }));
    } else if readings.is_empty() {
        let words = words.trim_start("in|inside|within");
        let ending = |at| motion(words.skip(at)).filter(|(_, rest)| rest.is_empty()).map(|(motion, _)| (at, motion));
        let boxed = (1..words.len().min(40)).find_map(ending);
        readings.extend(boxed.map(|(at, motion)| Action::Scroll { motion, within: Some(words.take(at)) }));
    }
    readings
}

fn direction(words: Words<'_>) -> Option<(Direction, Words<'_>)> {
    DIRECTIONS.iter().find_map(|(direction, names)| Some((*direction, words.after(names)?)))
}

fn motion(words: Words<'_>) -> Option<(Motion, Words<'_>)> {
    let (early, rest) = distance(words).map_or((None, words), |(distance, rest)| (Some(distance), rest));
    let (way, rest) = direction(rest).map_or((None, rest), |(direction, rest)| (Some(direction), rest));
    let edge = rest.trim_start("to|the|very");
    if let Some((direction, rest)) = ENDS.iter().find_map(|(end, names)| Some((*end, edge.after(names)?))) {
        return Some((Motion { direction: way.unwrap_or(direction), distance: Distance::End }, rest));
    }
    let (distance, rest) = distance(rest).unwrap_or((early.unwrap_or(Distance::Screens(1.0)), rest));
    let is_motion = way.is_some() || early.is_some() || words.is_empty();
    is_motion.then_some((Motion { direction: way.unwrap_or(Direction::Down), distance }, rest))
}

fn distance(words: Words<'_>) -> Option<(Distance, Words<'_>)> {
    const NAMED: [(Distance, Phrases); 5] = [
        (Distance::End, "all the way|fully|completely"),
        (Distance::Screens(0.5), "half a page|half a screen|half page|halfway"),
        (Distance::Screens(0.3), "a little|a bit|a little bit|slightly"),
        (Distance::Screens(1.0), "a page|a screen|once|more|again|further"),
        (Distance::Screens(2.0), "twice"),
    ];
    let words = words.trim_start("by");
    if let Some(named) = NAMED.iter().find_map(|(distance, names)| Some((*distance, words.after(names)?))) {
        return Some(named);
    }
    let (first, rest) = (words.take(1).written(), words.skip(1));
    let number = count(first.trim_end_matches("px"))?;
    Some(match rest.after("page|pages|screen|screens|time|times") {
        Some(rest) => (Distance::Screens(number.into()), rest),
        None if number < 10 && !first.ends_with("px") && rest.after("px|pixels").is_none() => {
            (Distance::Screens(number.into()), rest)
        }
        None => (Distance::Pixels(number), rest.trim_start("px|pixels")),
    })
}

/// A small number, in digits or as a word.
pub(super) fn count(word: &str) -> Option<u32> {
    let mut names = "one two three four five six seven eight nine ten".split(' ').zip(1..);
    word.parse().ok().or_else(|| names.find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, number)| number))
}
