//! Narrows candidates by where on the page they are: at the top right, on the left.

use kashsearch_language::target::{Place, Side};
use kashsearch_page::{Node, Role};

/// How far from its place, as a share of the screen, an element may be.
const TOLERANCE: f64 = 0.6;

/// The candidates that are most at `place`: several only if they are level. With `all`, every one that is there at all.
pub(super) fn narrow<'a>(candidates: &[Node<'a>], place: Place, all: bool) -> Vec<Node<'a>> {
    let boxed = || candidates.iter().copied().filter(|node| !node.rect().is_empty());

    // Of several, `the right one` is so among them, even if all are on the left.
    let is_relative = boxed().nth(1).is_some() && !all;
    let mut scored: Vec<_> = boxed().map(|node| (offsets(node, place), node)).collect();
    scored.retain(|(offsets, _)| are_tolerable(*offsets));
    // A corner is the screen's, if anything is in it.
    if place.is_corner() && scored.iter().any(|(_, node)| node.is_on_screen()) {
        scored.retain(|(_, node)| node.is_on_screen());
    }
    if scored.is_empty() && is_relative && boxed().all(Node::is_on_screen) {
        scored = boxed().map(|node| (offsets(node, place), node)).collect();
    }
    scored.sort_by(|(a, _), (b, _)| (a.0 + a.1).total_cmp(&(b.0 + b.1)));
    let Some(&(least, best)) = scored.first() else { return Vec::new() };
    let is_level = |(offsets, node): &((f64, f64), Node<'_>)| {
        let in_column = node.rect().gap(best.rect()).0 == 0
            && node.rect().right() != best.rect().x
            && node.rect().x != best.rect().right();
        let is_as_far = (offsets.0 + offsets.1 - least.0 - least.1).abs() < 0.005;
        is_as_far
            || ((place.down.is_none() || node.rect().shares_line_with(best.rect()))
                && (place.across.is_none() || in_column))
    };
    scored.retain(|entry| all || is_level(entry));
    scored.into_iter().map(|(_, node)| node).collect()
}

fn are_tolerable((across, down): (f64, f64)) -> bool {
    across.max(down) <= TOLERANCE
}

/// The item that an ordinal counts to: 1 is the first, -1 the last.
pub(crate) fn nth<T>(mut items: impl DoubleEndedIterator<Item = T>, ordinal: i32) -> Option<T> {
    let index = (ordinal.unsigned_abs() as usize).checked_sub(1)?;
    if ordinal > 0 { items.nth(index) } else { items.nth_back(index) }
}

/// How far `node` is from `place` sideways and downwards, in screens.
fn offsets(node: Node<'_>, place: Place) -> (f64, f64) {
    let page = node.page();
    let dialog = page.modals().find(|modal| modal.contains(node));
    let (screen, extent) = dialog.map_or((page.viewport(), page.extent()), |dialog| (dialog.rect(), dialog.rect()));
    let share = |length: f64, whole: i32| length / f64::from(whole.max(1));
    let center = node.rect().center();
    let x = share(center.x - f64::from(screen.x), screen.width);
    let y = share(center.y - f64::from(screen.y), screen.height);
    let across = place.across.map_or(0.0, |side| match side {
        Side::Start => x,
        Side::Middle => (x - 0.5).abs() * 1.5,
        Side::End => 1.0 - x,
    });
    // The top and the bottom are the page's or the screen's, and a short page ends where its content does.
    let content = dialog.unwrap_or(page.root()).rect().bottom();
    let end =
        if extent.height <= screen.height && content > 0 { content.min(extent.bottom()) } else { extent.bottom() };
    let in_header = node.ancestors().any(|outer| outer.role() == Role::Header);
    let on_screen = |offset: f64| if node.is_on_screen() { offset } else { f64::MAX };
    let down = place.down.map_or(0.0, |side| match side {
        // A header is the top, however tall.
        Side::Start => {
            share(center.y - f64::from(extent.y), (extent.height / 2).clamp(screen.height, screen.height * 3 / 2))
                .min(on_screen(y + 0.1))
                * if in_header { 0.5 } else { 1.0 }
        }
        Side::Middle => (y - 0.5).abs(),
        Side::End => {
            let to_end = share(f64::from(end) - center.y, (end - extent.y).min(screen.height * 3));
            to_end.min(on_screen(1.1 - y))
        }
    });
    (across.max(0.0), down.max(0.0))
}
