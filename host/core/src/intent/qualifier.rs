//! The words that narrow a label down: role words, ordinals, places and relations.

mod kind;

pub(crate) use self::kind::Kind;
use super::Target;
use super::words::{Phrases, Words};

/// A place in a sequence: 1 is the first, -1 the last.
pub(super) fn ordinal(words: Words<'_>) -> Option<(i32, Words<'_>)> {
    const NAMES: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth";
    if let Some(rest) = words.after("last|final|very last") {
        return Some((-1, rest));
    }
    if let Some(rest) = words.after("penultimate|next to last|next-to-last|second-to-last|second-last") {
        return Some((-2, rest));
    }
    let words = words.trim_start("very");
    let word = words.take(1).written().to_ascii_lowercase();
    let numbered = || ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)?.parse::<u16>().ok());
    let number = NAMES.split(' ').zip(1..).find(|(name, _)| *name == word).map(|(_, number)| number);
    let number = i32::from(number.or_else(numbered).filter(|number| *number > 0)?);
    let from_end = words.skip(1).after("last|to last|from last|from the last|from the end|from the bottom");
    Some(from_end.map_or((number, words.skip(1)), |rest| (-number, rest)))
}

/// The place and the count in `middle one of the three`, and what follows.
pub(super) fn one_of(words: Words<'_>) -> Option<(i32, usize, Words<'_>)> {
    let (which, rest) = words.splits("of the|one of the|of these|of those").next()?;
    let count = 2 + ["two", "three", "four", "five", "six"].iter().position(|name| rest.after(name).is_some())?;
    let by_side = || match Place::starting(which).and_then(|(place, _)| place.down.or(place.across))? {
        Side::Start => Some(1),
        Side::Middle => (count % 2 == 1).then_some(count as i32 / 2 + 1),
        Side::End => Some(-1),
    };
    Some((ordinal(which).map(|(number, _)| number).or_else(by_side)?, count, rest.skip(1)))
}

/// Where along one axis something is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    /// The left, or the top.
    Start,
    Middle,
    /// The right, or the bottom.
    End,
}

/// A part of the page, such as the top right.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) across: Option<Side>,
    pub(crate) down: Option<Side>,
}

impl Place {
    /// The place that `words` start with, and what follows it.
    pub(super) fn starting(words: Words<'_>) -> Option<(Self, Words<'_>)> {
        let (mut place, mut length, mut is_central) = (Self::default(), 0, false);
        for word in words.each() {
            let mut next = place;
            let understood = word.written().to_ascii_lowercase().split('-').all(|part| {
                match part.strip_suffix("most").unwrap_or(part) {
                    "top" | "upper" => next.down = Some(Side::Start),
                    "bottom" | "lower" => next.down = Some(Side::End),
                    "left" => next.across = Some(Side::Start),
                    "right" => next.across = Some(Side::End),
                    "middle" | "center" | "centre" => is_central = true,
                    "far" | "very" => {}
                    "" | "hand" | "side" | "corner" | "edge" | "end" | "half" => return next != Self::default(),
                    _ => return false,
                }
                true
            });
            if !understood {
                break;
            }
            (place, length) = (next, length + 1);
        }
        if is_central {
            place = Self { across: place.across.or(Some(Side::Middle)), down: place.down.or(Some(Side::Middle)) };
        }
        (place != Self::default()).then(|| (place, words.skip(length)))
    }

    pub(crate) fn is_corner(self) -> bool {
        [self.across, self.down].iter().all(|side| matches!(side, Some(Side::Start | Side::End)))
    }

    pub(crate) fn describe(self) -> String {
        let name = |side: Option<Side>, names: [&'static str; 3]| side.map(|side| names[side as usize]);
        let parts = [name(self.down, ["top", "middle", "bottom"]), name(self.across, ["left", "center", "right"])];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

/// How an element stands to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    /// In its row, card or section.
    In,
    Near,
    Above,
    Below,
    /// In its section, or else below it.
    Under,
    LeftOf,
    RightOf,
    Before,
    After,
    /// It holds the other.
    With,
}

/// Each relation's words; the first is what plugins are told.
const RELATIONS: &[(Relation, Phrases)] = &[
    (
        Relation::In,
        "in|inside|inside of|within|for|of|on|from|at|along|across|among|belonging to|that belongs to\
        |associated with|corresponding to",
    ),
    (
        Relation::Near,
        "near|near to|next to|beside|by|alongside|adjacent to|close to|closest to|nearest|nearest to|right next to|right beside\
    |at the end of|at the far end of|at the start of|at the beginning of|attached to|opposite|across from|in front of",
    ),
    (Relation::Above, "above|over|on top of|right above"),
    (Relation::Below, "below|beneath|underneath|right below"),
    (Relation::Under, "under|right under"),
    (Relation::LeftOf, "left of|to the left of|on the left of"),
    (Relation::RightOf, "right of|to the right of|on the right of"),
    (Relation::Before, "before|preceding|right before"),
    (Relation::After, "after|following|between|right after"),
    (Relation::With, "with|containing|that contains|which contains|that has|having|that mentions|mentioning|about"),
];

impl Relation {
    pub(crate) fn as_str(self) -> &'static str {
        let names = RELATIONS.iter().find(|(relation, _)| *relation == self);
        names.and_then(|(_, names)| names.split('|').next()).unwrap_or_default()
    }

    pub(crate) fn is_beside(self) -> bool {
        matches!(self, Self::Near | Self::LeftOf | Self::RightOf)
    }

    /// The relation that `words` start with, and what follows it.
    pub(super) fn starting(words: Words<'_>) -> Option<(Self, Words<'_>)> {
        let matches = RELATIONS.iter().filter_map(|(relation, names)| Some((*relation, words.after(names)?)));
        matches.min_by_key(|(_, rest)| rest.len())
    }
}

/// A relation to another element.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Link {
    pub(crate) relation: Relation,
    pub(crate) anchor: Target,
    /// Whether the anchor is a nameless part of the page, such as `the green bar`.
    pub(crate) is_scenery: bool,
}
