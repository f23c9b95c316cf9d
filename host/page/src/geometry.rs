//! Boxes and points, in CSS pixels.

use serde::{Deserialize, Serialize};

/// A position.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// Rightwards.
    pub x: f64,
    /// Downwards.
    pub y: f64,
}

impl Point {
    /// The point that lies `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self { x: self.x + (other.x - self.x) * share, y: self.y + (other.y - self.y) * share }
    }
}

impl std::ops::Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl std::ops::Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

/// An upright box, rounded to whole pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    /// The left edge.
    pub x: i32,
    /// The top edge.
    pub y: i32,
    /// Never negative.
    pub width: i32,
    /// Never negative.
    pub height: i32,
}

impl Rect {
    /// A box that holds every other.
    pub const EVERYWHERE: Self = Self::new(i32::MIN / 4, i32::MIN / 4, i32::MAX / 2, i32::MAX / 2);

    /// A box from its corner and size.
    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width, height }
    }

    /// The right edge.
    pub fn right(self) -> i32 {
        self.x.saturating_add(self.width)
    }

    /// The bottom edge.
    pub fn bottom(self) -> i32 {
        self.y.saturating_add(self.height)
    }

    /// Whether it has no area.
    pub fn is_empty(self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    /// Its area.
    pub fn area(self) -> i64 {
        i64::from(self.width) * i64::from(self.height)
    }

    /// Its middle.
    pub fn center(self) -> Point {
        Point {
            x: f64::from(self.x) + f64::from(self.width) / 2.0,
            y: f64::from(self.y) + f64::from(self.height) / 2.0,
        }
    }

    /// The same box, moved.
    pub fn moved(self, x: i32, y: i32) -> Self {
        Self { x: self.x.saturating_add(x), y: self.y.saturating_add(y), ..self }
    }

    /// The part that both cover; empty if there is none.
    pub fn intersection(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        Self::spanning(x, y, self.right().min(other.right()), self.bottom().min(other.bottom()))
    }

    /// Whether they share any area.
    pub fn intersects(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// Its top left corner.
    pub fn corner(self) -> Point {
        Point { x: self.x.into(), y: self.y.into() }
    }

    /// The smallest box around both. An empty box adds nothing.
    pub fn union(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if other.is_empty() { self } else { other };
        }
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::spanning(x, y, self.right().max(other.right()), self.bottom().max(other.bottom()))
    }

    /// The horizontal and the vertical space between the two; zero where they overlap.
    pub fn gap(self, other: Self) -> (i32, i32) {
        let across = other.x.saturating_sub(self.right()).max(self.x.saturating_sub(other.right()));
        let down = other.y.saturating_sub(self.bottom()).max(self.y.saturating_sub(other.bottom()));
        (across.max(0), down.max(0))
    }

    /// Whether they stand side by side: at least half of the shorter one's height is shared.
    pub fn shares_line_with(self, other: Self) -> bool {
        let shared = self.bottom().min(other.bottom()).saturating_sub(self.y.max(other.y));
        shared > 0 && shared >= self.height.min(other.height) / 2
    }

    fn spanning(x: i32, y: i32, right: i32, bottom: i32) -> Self {
        Self::new(x, y, right.saturating_sub(x).max(0), bottom.saturating_sub(y).max(0))
    }
}
