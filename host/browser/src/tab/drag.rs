//! Dragging. A page may follow the pointer itself or hand the drag to the browser, and which it does shows only once
//! the pointer has begun to move.
//!
//! Invariant: nothing is dropped where the page has not agreed to take it, since the browser would open it instead.

use std::time::{Duration, Instant};

use kashsearch_page::dom::Key;
use kashsearch_page::geometry::Point;
use serde::Deserialize;
use serde_json::Value;

use super::pointer::mouse_event;
use super::{State, Tab};
use crate::Result;
use crate::cdp::protocol::DispatchDragEventParams;
use crate::cdp::protocol::input::DispatchDragEventType::{DragCancel, DragEnter, DragOver};
use crate::cdp::protocol::input::DispatchMouseEventType::{MouseMoved, MousePressed, MouseReleased};
use crate::cdp::protocol::input::{DispatchDragEventType, MouseButton, SetInterceptDragsParams};
use crate::cdp::{Done, Event, Session};

/// How many moves a drag is made of.
const MOVES: u8 = 8;
/// How far the pointer must go before a page or the browser takes a press for a drag.
const THRESHOLD: f64 = 12.0;
/// How long the browser has to report a drag that the page has handed to it.
const HANDOVER_LIMIT: Duration = Duration::from_secs(2);

/// A drag that is under way. Dropping it lets go of the button, so that no error or cancellation leaves that held.
pub struct Drag {
    session: Session,
    is_held: bool,
    /// What the browser carries, if the drag is its own.
    load: Option<Value>,
    at: Point,
}

impl Drop for Drag {
    fn drop(&mut self) {
        if let Some(load) = &self.load {
            self.session.post(&drag_event(DragCancel, load, self.at));
        }
        self.session.post(&SetInterceptDragsParams::new(false));
        if self.is_held {
            self.session.post(&mouse_event(MouseReleased, self.at, MouseButton::Left, 1));
        }
    }
}

#[derive(Deserialize)]
struct Intercepted {
    data: Value,
}

impl Tab {
    /// Presses on `source`, which lies at `from`, and sets off towards a point. None if the press missed.
    pub async fn begin_drag(&self, source: Key, from: Point, towards: Point) -> Result<Option<Drag>> {
        self.state.lock().dragged = None;
        let mut drag = Drag { session: self.session.clone(), is_held: false, load: None, at: from };
        self.call::<Done>(&SetInterceptDragsParams::new(true)).await?;
        self.ask::<Done>(&self.frame_showing(source.document)?, "watchDrag", &[]).await?;
        self.move_pointer(from).await?;
        drag.is_held = true;
        self.send_mouse(mouse_event(MousePressed, from, MouseButton::Left, 1)).await?;
        if self.has_missed() {
            return self.abandon_drag(drag).await.map(|()| None);
        }
        self.state.lock().frames.all().for_each(|frame| frame.tell("release"));

        let share = (THRESHOLD / (towards.x - from.x).hypot(towards.y - from.y)).min(1.0);
        self.glide(&mut drag, from.towards(towards, share), 2).await?;
        if self.ask(&self.frame_showing(source.document)?, "hasHandedDragOver", &[]).await? {
            let handed_over = || self.state.lock().dragged.take();
            drag.load = self.journal.until_deadline(Instant::now() + HANDOVER_LIMIT, handed_over).await;
        }
        if let Some(load) = &drag.load {
            self.carry(DragEnter, load, drag.at).await?;
        }
        Ok(Some(drag))
    }

    /// Moves on to `to`, in the document of `zone`, and lets go. False if it is the browser's drag and nothing took it.
    pub async fn end_drag(&self, mut drag: Drag, zone: Key, to: Point) -> Result<bool> {
        self.glide(&mut drag, to, MOVES).await?;
        // A list that makes room for the dragged item ignores the pointer until its items have stopped sliding.
        self.ask::<Done>(&self.frame_showing(zone.document)?, "awaitSliding", &[]).await?;
        self.glide(&mut drag, Point { x: to.x + 1.0, ..to }, 1).await?;
        self.glide(&mut drag, to, 1).await?;
        let is_taken = match &drag.load {
            Some(load) => self.drop_load(load, zone, to).await?,
            None => true,
        };
        self.let_go(drag).await.map(|()| is_taken)
    }

    /// Lets go without dropping, as far as the kind of drag allows.
    pub async fn abandon_drag(&self, drag: Drag) -> Result<()> {
        if let Some(load) = &drag.load {
            self.carry(DragCancel, load, drag.at).await?;
        }
        self.let_go(drag).await
    }

    /// Drops what the browser carries if the page, in the document of `zone`, takes it; and says whether it did.
    pub(super) async fn drop_load(&self, load: &Value, zone: Key, at: Point) -> Result<bool> {
        let frame = self.frame_showing(zone.document)?;
        self.ask::<Done>(&frame, "watchDrag", &[]).await?;
        // The first move onto an element only enters it.
        for _ in 0..2 {
            self.carry(DragOver, load, at).await?;
        }
        let is_taken = self.ask(&frame, "takesDrop", &[]).await?;
        self.carry(if is_taken { DispatchDragEventType::Drop } else { DragCancel }, load, at).await.map(|()| is_taken)
    }

    pub(super) async fn carry(&self, kind: DispatchDragEventType, load: &Value, at: Point) -> Result<()> {
        self.send_input([drag_event(kind, load, at)]).await
    }

    /// Each move is waited for, or the browser would merge them into one jump.
    async fn glide(&self, drag: &mut Drag, to: Point, moves: u8) -> Result<()> {
        let from = std::mem::replace(&mut drag.at, to);
        for point in (1..=moves).map(|step| from.towards(to, f64::from(step) / f64::from(moves))) {
            match &drag.load {
                Some(load) => self.carry(DragOver, load, point).await?,
                None => self.send_mouse(mouse_event(MouseMoved, point, MouseButton::Left, 0)).await?,
            }
        }
        Ok(())
    }

    /// Ends a drag whose load, if it has one, has been dropped or given up.
    async fn let_go(&self, mut drag: Drag) -> Result<()> {
        drag.load = None;
        if self.check().is_err() {
            return Ok(());
        }
        drag.is_held = false;
        self.send_mouse(mouse_event(MouseReleased, drag.at, MouseButton::Left, 1)).await
    }
}

fn drag_event(kind: DispatchDragEventType, load: &Value, Point { x, y }: Point) -> DispatchDragEventParams {
    DispatchDragEventParams { r#type: kind, x, y, data: load.clone() }
}

pub(super) fn observe_drag(state: &mut State, event: &Event<'_>) -> Option<()> {
    state.dragged = Some(event.read::<Intercepted>()?.data);
    Some(())
}
