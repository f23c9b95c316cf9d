//! The colours that elements are drawn in, and what people call them.

#![allow(missing_docs, reason = "the hues are their names")]

use serde::Deserialize;

/// A colour as `0xRRGGBBAA`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
pub struct Colour(pub u32);

/// How an element is drawn. On the wire it is an array in field order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
pub struct Paint {
    /// Its background.
    pub fill: Colour,
    /// Its text, or the shapes of a drawing.
    pub ink: Colour,
    /// Its border.
    pub line: Colour,
}

/// A colour as it is named. People disagree at the edges, so one colour may go by several.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hue {
    Red,
    Orange,
    Brown,
    Yellow,
    Green,
    Teal,
    Blue,
    Purple,
    Pink,
    Black,
    Grey,
    White,
}

const NAMES: [(Hue, &str); 12] = [
    (Hue::Red, "red maroon crimson burgundy"),
    (Hue::Orange, "orange amber"),
    (Hue::Brown, "brown beige tan"),
    (Hue::Yellow, "yellow gold golden"),
    (Hue::Green, "green lime olive"),
    (Hue::Teal, "teal turquoise cyan aqua"),
    (Hue::Blue, "blue navy"),
    (Hue::Purple, "purple violet indigo"),
    (Hue::Pink, "pink magenta"),
    (Hue::Black, "black"),
    (Hue::Grey, "grey gray silver"),
    (Hue::White, "white"),
];

impl Hue {
    /// The hue that a word in lower case names: `navy`, `light-blue`.
    pub fn named(word: &str) -> Option<Self> {
        let of = |part: &str| NAMES.iter().find(|(_, names)| names.split(' ').any(|name| name == part));
        word.rsplit('-').find_map(of).map(|(hue, _)| *hue)
    }
}

impl Colour {
    /// Whether it hides enough of what lies behind it to be seen.
    pub fn shows(self) -> bool {
        self.0 & 0xff >= 0x60
    }

    /// Whether a person might call it `hue`.
    pub fn is(self, hue: Hue) -> bool {
        let [red, green, blue, _] = self.0.to_be_bytes().map(f32::from);
        let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
        let (chroma, lightness) = (most - least, (most + least) / 510.0);
        let angle = (3f32.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees();
        let is_between = |from: f32, to: f32| chroma >= 20.0 && (angle - from).rem_euclid(360.0) <= to - from;
        self.shows()
            && match hue {
                Hue::Red => is_between(-25.0, 18.0),
                Hue::Orange => is_between(8.0, 45.0),
                Hue::Brown => is_between(10.0, 50.0) && chroma < 150.0,
                Hue::Yellow => is_between(34.0, 68.0),
                Hue::Green => is_between(62.0, 178.0),
                Hue::Teal => is_between(155.0, 205.0),
                Hue::Blue => is_between(183.0, 255.0),
                Hue::Purple => is_between(238.0, 320.0),
                Hue::Pink => is_between(295.0, 352.0) || (is_between(-10.0, 15.0) && lightness > 0.65),
                Hue::Black => most <= 64.0 && chroma < 36.0,
                Hue::Grey => chroma < 36.0 && (0.18..0.975).contains(&lightness),
                Hue::White => least >= 232.0,
            }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(rgba: u32) -> Vec<Hue> {
        NAMES.iter().map(|(hue, _)| *hue).filter(|hue| Colour(rgba).is(*hue)).collect()
    }

    #[test]
    fn a_colour_goes_by_the_names_that_people_give_it() {
        assert_eq!(names(0xdc3545ff), [Hue::Red]);
        assert_eq!(names(0x0d6efdff), [Hue::Blue]);
        assert_eq!(names(0x17a2b8ff), [Hue::Teal, Hue::Blue]);
        assert_eq!(names(0xffc107ff), [Hue::Yellow]);
        assert_eq!(names(0x212529ff), [Hue::Black]);
        assert_eq!(names(0x6c757dff), [Hue::Grey]);
        assert_eq!(names(0xffffffff), [Hue::White]);
        assert_eq!(names(0xff000010), []);
    }

    #[test]
    fn a_shade_is_its_hue() {
        assert_eq!(Hue::named("light-blue"), Some(Hue::Blue));
        assert_eq!(Hue::named("red-outlined"), Some(Hue::Red));
        assert_eq!(Hue::named("reduce"), None);
    }
}
