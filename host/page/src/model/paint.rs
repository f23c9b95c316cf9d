//! What colour an element is to the eye.

use super::{Node, Role};
use crate::colour::{Colour, Hue, Paint};

/// How many of a control's parts are looked at.
const MAX_PARTS: usize = 24;

/// How an element answers to the name of a colour, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tint {
    /// It is filled with it.
    Filled,
    /// It has no fill, and its text, icon or border has that colour.
    Drawn,
    /// A part of it has that colour, or what it stands on.
    Touched,
    /// It is a picture, or colours have not been read.
    Unknown,
    /// It has another colour.
    Other,
}

impl Node<'_> {
    fn paint(self) -> Option<Paint> {
        let (page, key) = (self.page(), self.key());
        let index = page.documents.iter().position(|document| *document == key.document)?;
        page.paints[index].get(&key.element).copied()
    }

    /// The background of the element, or of a part or a wrapper that has much the same box.
    pub fn fill(self) -> Option<Colour> {
        let area = |node: Self| node.rect().area();
        let parts = self.subtree().take(MAX_PARTS).filter(|part| area(*part) * 2 >= area(self));
        let wrappers = self.ancestors().take(2).filter(|outer| area(*outer) <= area(self) * 2);
        let faces = parts.chain(wrappers).filter(|face| face.is_visible() && !face.is_text());
        faces.filter_map(Self::paint).map(|paint| paint.fill).find(|fill| fill.shows())
    }

    /// The backgrounds that it stands on, the nearest first.
    pub fn grounds(self) -> impl Iterator<Item = Colour> {
        self.ancestors().filter_map(Self::paint).map(|paint| paint.fill).filter(|fill| fill.shows())
    }

    /// How it answers to `hue`.
    pub fn tint(self, hue: Hue) -> Tint {
        let Some(own) = self.paint() else { return Tint::Unknown };
        let parts = || self.subtree().take(MAX_PARTS).filter(|part| part.is_visible() && !part.is_blank());
        let is_mark = |part: &Self| part.is_text() || part.children().all(Self::is_blank) && part.tag() != "img";
        let is_drawn =
            || own.line.is(hue) || parts().filter(is_mark).filter_map(Self::paint).any(|paint| paint.ink.is(hue));
        let has_patch = || parts().filter_map(Self::paint).any(|paint| paint.fill.is(hue));
        let ground = || self.grounds().next();
        match self.fill() {
            Some(fill) if fill.is(hue) => Tint::Filled,
            fill if is_drawn() && fill.is_none_or(|fill| fill.is(Hue::White) || Some(fill) == ground()) => Tint::Drawn,
            fill if is_drawn() || has_patch() || (fill.is_none() && ground().is_some_and(|it| it.is(hue))) => {
                Tint::Touched
            }
            _ if parts().any(|part| part.role() == Role::Image && part.tag() != "svg") => Tint::Unknown,
            _ => Tint::Other,
        }
    }
}
