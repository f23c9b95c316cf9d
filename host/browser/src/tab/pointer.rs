//! The mouse: the one path by which every pointer action finds its point, and the events that it then sends.
//!
//! Invariant: nothing here falls back on `element.click()`, which succeeds where a person could not.

use futures::future::try_join_all;
use kashsearch_language::action::{ClickKind, Motion};
use kashsearch_page::dom::{DocumentId, ElementId, Key};
use kashsearch_page::geometry::Point;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Tab;
use crate::cdp::protocol::input::DispatchMouseEventType::{MouseMoved, MousePressed, MouseReleased, MouseWheel};
use crate::cdp::protocol::input::{DispatchMouseEventParams, DispatchMouseEventType, MouseButton};
use crate::cdp::{Command, Done};
use crate::{Error, Result};

/// Where on screen to scroll an element to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Align {
    /// The top.
    Start,
    /// The middle.
    Center,
    /// The bottom.
    End,
}

/// Why a pointer cannot reach an element.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    /// It has left the page.
    Gone,
    /// No scrolling brings it on screen.
    OutOfReach,
    /// The page has turned off all input to it.
    Inert,
    /// This element lies over it.
    Covered(Key),
}

/// What came of scrolling a box.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Scrolled {
    /// It moved.
    Moved,
    /// It could go no further.
    AtEnd,
    /// It does not scroll along that axis.
    Fixed,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Aim {
    Point(Point),
    Covered(ElementId),
    Gone,
    Inert,
    OutOfReach,
}

impl Aim {
    fn in_document(self, document: DocumentId) -> Result<Point, Obstacle> {
        match self {
            Self::Point(point) => Ok(point),
            Self::Covered(cover) => Err(Obstacle::Covered(Key::element(document, cover))),
            Self::Gone => Err(Obstacle::Gone),
            Self::Inert => Err(Obstacle::Inert),
            Self::OutOfReach => Err(Obstacle::OutOfReach),
        }
    }
}

impl Tab {
    /// Scrolls to an element, waits until it is still, and finds a point on screen at which a pointer reaches it.
    ///
    /// Until the action has settled, the page stops a press that would land on anything else: see [`Self::has_missed`].
    pub async fn aim(&self, key: Key, offset: Option<Point>) -> Result<Result<Point, Obstacle>> {
        if self.act_in_frame_of(key).is_err() {
            return Ok(Err(Obstacle::Gone));
        }
        let mut outcome = self.aim_once(key, None, offset).await?;
        if let Err(Obstacle::Covered(_)) = outcome {
            // The cover may be a menu that our own pointer holds open.
            let viewport = self.state.lock().viewport;
            self.move_pointer(Point { x: f64::from(viewport.width) - 1.0, y: f64::from(viewport.height) - 1.0 })
                .await?;
        }
        // Each alignment escapes another sticky bar.
        for align in [Align::Center, Align::End, Align::Start] {
            if let Ok(_) | Err(Obstacle::Gone | Obstacle::Inert) = outcome {
                break;
            }
            outcome = match (outcome, self.aim_once(key, Some(align), offset).await?) {
                (covered @ Err(Obstacle::Covered(_)), Err(Obstacle::Covered(_) | Obstacle::OutOfReach)) => covered,
                (_, next) => next,
            };
        }
        Ok(outcome)
    }

    async fn aim_once(&self, key: Key, align: Option<Align>, offset: Option<Point>) -> Result<Result<Point, Obstacle>> {
        let aim = self.ask_about(key, "aim", &[json!(align), json!(offset)]).await?;
        self.through_frames(aim, key.document, "aimThrough", align.is_some()).await
    }

    /// The middle of an element on screen, whatever lies over it; none if it is not there.
    pub async fn locate(&self, key: Key, align: Option<Align>) -> Result<Option<Point>> {
        let aim = self.ask_about(key, "locate", &[json!(align)]).await?;
        Ok(self.through_frames(aim, key.document, "locateThrough", align.is_some()).await?.ok())
    }

    /// Has `function` carry a point out of each frame around `document`.
    async fn through_frames(
        &self,
        aim: Aim,
        mut document: DocumentId,
        function: &'static str,
        has_scrolled: bool,
    ) -> Result<Result<Point, Obstacle>> {
        let mut outcome = aim.in_document(document);
        let owner_of = |document| self.state.lock().frames.owners.get(&document).copied();
        while let (Ok(point), Some(owner)) = (outcome, owner_of(document)) {
            let aim: Aim = self.ask_about(owner, function, &[json!(point), has_scrolled.into()]).await?;
            (outcome, document) = (aim.in_document(owner.document), owner.document);
        }
        Ok(outcome)
    }

    /// Whether the last press was stopped, before the page had acted on it, because something else had come under the pointer.
    pub fn has_missed(&self) -> bool {
        self.state.lock().effects.has_missed
    }

    /// Whether the last press reached its target, but no click did.
    pub fn lacks_click(&self) -> bool {
        self.state.lock().effects.lacks_click
    }

    /// Moves the pointer.
    pub async fn move_pointer(&self, to: Point) -> Result<()> {
        self.send_mouse(mouse_event(MouseMoved, to, MouseButton::None, 0)).await
    }

    /// Moves the pointer and clicks.
    pub async fn click(&self, at: Point, kind: ClickKind) -> Result<()> {
        let (button, count) = match kind {
            ClickKind::Single => (MouseButton::Left, 1),
            ClickKind::Double => (MouseButton::Left, 2),
            ClickKind::Right => (MouseButton::Right, 1),
        };
        let presses = (1..=count)
            .flat_map(|count| [MousePressed, MouseReleased].map(|kind| mouse_event(kind, at, button.clone(), count)));
        self.send_input([mouse_event(MouseMoved, at, MouseButton::None, 0)].into_iter().chain(presses)).await
    }

    /// Scrolls an element, or with none the window, of a document.
    pub async fn scroll(&self, document: DocumentId, element: Option<ElementId>, motion: Motion) -> Result<Scrolled> {
        self.ask(&self.frame_showing(document)?, "scroll", &[json!(element), json!(motion)]).await
    }

    /// Brings an element on screen, and says whether it is still there.
    pub async fn scroll_to(&self, key: Key, align: Align) -> Result<bool> {
        self.ask_about(key, "scrollTo", &[json!(align)]).await
    }

    /// Turns the wheel by so many pixels over a point in `document`, and says whether a script took that for itself.
    pub async fn turn_wheel(&self, document: DocumentId, at: Point, by: Point) -> Result<bool> {
        let frame = self.frame_showing(document)?;
        self.move_pointer(at).await?;
        self.ask::<Done>(&frame, "watchWheel", &[]).await?;
        let wheel = DispatchMouseEventParams::new(MouseWheel, at.x, at.y);
        self.send_mouse(DispatchMouseEventParams { delta_x: Some(by.x), delta_y: Some(by.y), ..wheel }).await?;
        self.ask(&frame, "endWheel", &[]).await
    }

    pub(super) async fn send_mouse(&self, event: DispatchMouseEventParams) -> Result<()> {
        self.send_input([event]).await
    }

    /// Sends events one after another, and waits until the page has handled them.
    pub(super) async fn send_input(&self, events: impl IntoIterator<Item: Command>) -> Result<()> {
        self.check()?;
        let replies: Vec<_> = events.into_iter().map(|event| self.session.call::<Done>(&event)).collect();
        self.deliver(try_join_all(replies)).await
    }

    /// Waits until the page has handled some input.
    pub(super) async fn deliver<R>(&self, reply: impl Future<Output = Result<R>>) -> Result<()> {
        match self.answer(&self.session, reply).await {
            // These are what the input did, not failures to send it.
            Ok(_) | Err(Error::Dialog(_) | Error::TabClosed | Error::DocumentGone) => Ok(()),
            Err(error) => Err(error.after_input()),
        }
    }
}

/// A move with a `button` is one during which that button is held.
pub(super) fn mouse_event(
    kind: DispatchMouseEventType,
    Point { x, y }: Point,
    button: MouseButton,
    count: u8,
) -> DispatchMouseEventParams {
    let force = if kind == MouseReleased || button == MouseButton::None { 0.0 } else { 0.5 };
    DispatchMouseEventParams {
        button: Some(button),
        click_count: Some(count.into()),
        force: Some(force),
        ..DispatchMouseEventParams::new(kind, x, y)
    }
}
