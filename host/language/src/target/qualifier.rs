//! The words that narrow a label down: ordinals, places and relations.

use std::fmt;

use crate::token::{Phrases, Words};

/// The ordinal that `words` start with, and what follows it. 1 is the first and -1 the last.
pub(super) fn ordinal(words: Words<'_>) -> Option<(i32, Words<'_>)> {
    const NAMES: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth";
    if let Some(rest) = words.after("last") {
        return Some((-1, rest));
    }
    if let Some(rest) = words.after("next to last|next-to-last|second-to-last|second-last") {
        return Some((-2, rest));
    }
    let word = words.take(1).written().to_ascii_lowercase();
    let in_digits = || ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)?.parse::<u16>().ok());
    let spelled = NAMES.split(' ').zip(1..).find(|(name, _)| *name == word).map(|(_, number)| number);
    let number = i32::from(spelled.or_else(in_digits).filter(|number| *number > 0)?);
    let from_end = words.skip(1).after("last|to last|from last");
    Some(from_end.map_or((number, words.skip(1)), |rest| (-number, rest)))
}

/// Where along one axis something is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The left, or the top.
    Start,
    /// Half way.
    Middle,
    /// The right, or the bottom.
    End,
}

/// A part of the page, such as the top right.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    /// From left to right.
    pub across: Option<Side>,
    /// From top to bottom.
    pub down: Option<Side>,
}

impl Place {
    /// The place that `words` start with, and what follows it.
    pub(super) fn starting(words: Words<'_>) -> Option<(Self, Words<'_>)> {
        let (mut place, mut length, mut is_central) = (Self::default(), 0, false);
        for word in words.each() {
            let mut next = place;
            let is_understood = word.written().to_ascii_lowercase().split('-').all(|part| {
                match part.strip_suffix("most").unwrap_or(part) {
                    "top" | "upper" => next.down = Some(Side::Start),
                    "bottom" | "lower" => next.down = Some(Side::End),
                    "left" => next.across = Some(Side::Start),
                    "right" => next.across = Some(Side::End),
                    "middle" | "center" | "centre" => is_central = true,
                    "far" | "very" => {}
                    "" | "hand" | "side" | "corner" | "edge" => return next != Self::default(),
                    _ => return false,
                }
                true
            });
            if !is_understood {
                break;
            }
            (place, length) = (next, length + 1);
        }
        if is_central {
            place = Self { across: place.across.or(Some(Side::Middle)), down: place.down.or(Some(Side::Middle)) };
        }
        (place != Self::default()).then(|| (place, words.skip(length)))
    }

    /// Whether it is at an end of both axes.
    pub fn is_corner(self) -> bool {
        [self.across, self.down].iter().all(|side| matches!(side, Some(Side::Start | Side::End)))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |side: Option<Side>, names: [&'static str; 3]| side.map(|side| names[side as usize]);
        let parts = [name(self.down, ["top", "middle", "bottom"]), name(self.across, ["left", "center", "right"])];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

/// How an element stands to its anchor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// It is in the anchor's row, card or section.
    In,
    /// It is the nearest to the anchor.
    Near,
    /// It is the nearest above the anchor.
    Above,
    /// It is the nearest below the anchor.
    Below,
    /// It is in the section that the anchor heads, or else below the anchor.
    Under,
    /// It is the nearest on the anchor's line, to the left.
    LeftOf,
    /// It is the nearest on the anchor's line, to the right.
    RightOf,
    /// It is the nearest before the anchor in reading order.
    Before,
    /// It is the nearest after the anchor in reading order.
    After,
    /// It holds the anchor.
    With,
}

/// Each relation's words. Plugins get the first.
const RELATIONS: &[(Relation, Phrases)] = &[
    (Relation::In, "in|inside|inside of|within|for|of|on|from|at"),
    (Relation::Near, "near|next to|right next to|beside|adjacent to|closest to|nearest to"),
    (Relation::Above, "above|right above"),
    (Relation::Below, "below|beneath|underneath|right below"),
    (Relation::Under, "under|right under"),
    (Relation::LeftOf, "left of|to the left of|on the left of"),
    (Relation::RightOf, "right of|to the right of|on the right of"),
    (Relation::Before, "before|right before"),
    (Relation::After, "after|right after"),
    (Relation::With, "with|containing|that contains|which contains|that has"),
];

impl Relation {
    /// Its usual words.
    pub fn as_str(self) -> &'static str {
        let names = RELATIONS.iter().find(|(relation, _)| *relation == self);
        names.and_then(|(_, names)| names.split('|').next()).unwrap_or_default()
    }

    /// The longest relation that `words` start with, and what follows it.
    pub(crate) fn starting(words: Words<'_>) -> Option<(Self, Words<'_>)> {
        words.after_one_of(RELATIONS)
    }
}
