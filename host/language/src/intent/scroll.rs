//! Parses what follows `scroll`.

use crate::action::{Action, Direction, Distance, Motion};
use crate::token::{Phrases, Words};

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

/// The parses of `down 2 pages`, `to the bottom of the list`, `Results down` or `to Reviews`.
pub(super) fn parses(words: Words<'_>) -> Vec<Action<Words<'_>>> {
    let words = words.trim_start(PAGE).trim_start("back");
    let mut parses = Vec::new();
    if let Some((motion, rest)) = motion(words) {
        let within = rest.after("in|inside|within|on|of|through").unwrap_or(rest);
        if within.is_empty() || within.is(PAGE) {
            return vec![Action::Scroll { motion, within: None }];
        } else if within.len() < rest.len() || within.after("the").is_some() {
            parses.push(Action::Scroll { motion, within: Some(within) });
        }
    }
    let onward = direction(words).map_or(words, |(_, rest)| rest);
    if let Some(target) = onward.after("to|until|until you see|until you reach|till").or(words.before("into view")) {
        let target = target.trim_end("is visible|appears");
        parses.extend((!target.is_empty()).then_some(Action::ScrollTo { target }));
    } else if parses.is_empty() {
        let words = words.trim_start("in|inside|within");
        let ending = |at| motion(words.skip(at)).filter(|(_, rest)| rest.is_empty()).map(|(motion, _)| (at, motion));
        let boxed = (1..words.len().min(40)).find_map(ending);
        parses.extend(boxed.map(|(at, motion)| Action::Scroll { motion, within: Some(words.take(at)) }));
    }
    parses
}

fn direction(words: Words<'_>) -> Option<(Direction, Words<'_>)> {
    words.after_one_of(&DIRECTIONS)
}

fn motion(words: Words<'_>) -> Option<(Motion, Words<'_>)> {
    let (early, rest) = distance(words).map_or((None, words), |(distance, rest)| (Some(distance), rest));
    let (way, rest) = direction(rest).map_or((None, rest), |(direction, rest)| (Some(direction), rest));
    let edge = rest.trim_start("to|the|very");
    if let Some((direction, rest)) = edge.after_one_of(&ENDS) {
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
    if let Some(named) = words.after_one_of(&NAMED) {
        return Some(named);
    }
    let (first, rest) = (words.take(1).written(), words.skip(1));
    let number = first.strip_suffix("px").map_or(words.take(1).count(), |pixels| pixels.parse().ok())?;
    Some(match rest.after("page|pages|screen|screens|time|times") {
        Some(rest) => (Distance::Screens(number.into()), rest),
        None if number < 10 && !first.ends_with("px") && rest.after("px|pixels").is_none() => {
            (Distance::Screens(number.into()), rest)
        }
        None => (Distance::Pixels(number), rest.trim_start("px|pixels")),
    })
}
