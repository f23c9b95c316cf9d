//! Dragging one element onto another, or by an offset.

use kashsearch_browser::{Align, Tab};
use kashsearch_page::geometry::Point;
use kashsearch_page::{Node, Role};
use kashsearch_widget as widget;

use super::perform::Remark;
use crate::engine::act::Attempt;
use crate::{ActError, Result};

/// How far past the middle of another item a dragged one is let go, so that it takes that item's place.
const OVERSHOOT: f64 = 6.0;

/// Where a drag ends.
#[derive(Clone, Copy)]
pub(super) enum Destination<'a> {
    Onto(Node<'a>),
    /// A point from the corner of an element.
    At(Node<'a>, Point),
    By(Point),
}

impl Attempt<'_> {
    pub(super) async fn drag(&mut self, node: Node<'_>, destination: Destination<'_>) -> Result<Remark> {
        self.require_enabled(node)?;
        let grip = widget::grip(node);
        let (zone, heading) = match destination {
            Destination::Onto(zone) if node.contains(zone) => {
                return Err(self.unfit(node, "cannot be dropped on itself"));
            }
            Destination::Onto(zone) => {
                let zone = widget::drop_zone(zone);
                (zone, zone.rect().center() - node.rect().center())
            }
            Destination::At(zone, offset) => (zone, zone.rect().corner() + offset - node.rect().center()),
            Destination::By(offset) => (node, offset),
        };
        let tab = self.session.tab().await?;
        tab.begin_action().await?;
        let from = self.aim(&tab, grip, None).await?;
        // A list that sorts moves its items once the drag is under way, so the spot is best taken before.
        let planned = match destination {
            Destination::Onto(_) => tab.locate(zone.key(), None).await?,
            Destination::At(_, offset) => {
                let spot = self.aim(&tab, zone, Some(offset)).await?;
                // Aiming guards the coming press, which is for the dragged element.
                self.aim(&tab, grip, None).await?;
                Some(spot)
            }
            Destination::By(offset) => Some(from + offset),
        };
        let Some(drag) = tab.begin_drag(grip.key(), from, from + heading).await? else {
            return Err(ActError::Elusive(self.label(node)).into());
        };
        self.has_sent_input = true;
        let Some(spot) = spot_on(&tab, zone, planned).await? else {
            tab.abandon_drag(drag).await?;
            self.settle(&tab).await?;
            return Err(ActError::OutOfReach(self.label(zone)).into());
        };
        let to = match destination {
            Destination::Onto(_) if zone.row().is_some() => spot + overshoot(heading, zone),
            _ => spot,
        };
        let is_taken = tab.end_drag(drag, zone.key(), to).await?;
        self.settle(&tab).await?;

        // What stays may have made something appear, as a port does a wire and an entry of a palette its copy.
        let has_moved = |now: Node<'_>| {
            now.rect() != node.rect()
                || now.page().nodes().any(|part| widget::is_new(part, node.page()) && !part.is_churning())
                || now.value() != node.value()
                || now.parent().map(Node::key) != node.parent().map(Node::key)
        };
        let has_stayed = self.read_back(node, has_moved).await? == Some(false);
        match destination {
            Destination::Onto(zone) if has_stayed && !is_taken => {
                Err(self.unfit(zone, "takes no drop; name the list or the box that does"))
            }
            _ => Ok((has_stayed && node.role() != Role::Canvas).then(|| "it is where it was".into())),
        }
    }
}

/// The planned spot, or else one that scrolling brings on screen.
async fn spot_on(tab: &Tab, zone: Node<'_>, planned: Option<Point>) -> Result<Option<Point>> {
    match planned {
        Some(spot) => Ok(Some(spot)),
        None => Ok(tab.locate(zone.key(), Some(Align::Center)).await?),
    }
}

fn overshoot(heading: Point, zone: Node<'_>) -> Point {
    let along = |way: f64, side: i32| way.clamp(-1.0, 1.0) * OVERSHOOT.min(f64::from(side) / 4.0);
    Point { x: along(heading.x, zone.rect().width), y: along(heading.y, zone.rect().height) }
}
