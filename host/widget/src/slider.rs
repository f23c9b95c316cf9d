//! The parts of a scripted slider.

use kashsearch_page::Node;
use kashsearch_page::geometry::Rect;

use crate::mentions;

/// How many times as long as its thumb a track is at least.
const MIN_RATIO: i32 = 3;

/// Whether it runs from bottom to top.
pub fn is_vertical(slider: Node<'_>) -> bool {
    slider.attribute("aria-orientation") == Some("vertical")
}

/// What is dragged, and the box that it moves along. The role may be on either.
pub fn thumb_and_track(slider: Node<'_>) -> Option<(Node<'_>, Rect)> {
    let length = |node: Node<'_>| if is_vertical(slider) { node.rect().height } else { node.rect().width };
    let inner = slider.descendants().find(|part| mentions(*part, &["thumb", "handle", "knob"]) && length(*part) > 0);
    match inner.filter(|thumb| length(slider) >= length(*thumb) * MIN_RATIO) {
        Some(thumb) => Some((thumb, slider.rect())),
        None => {
            let track = slider.ancestors().take(4).find(|outer| length(*outer) >= length(slider) * MIN_RATIO)?;
            Some((slider, track.rect()))
        }
    }
}
