//! Setting a scripted slider or spin button, which takes no value but moves by keys and by dragging.

use kashsearch_page::geometry::Point;
use kashsearch_page::{Node, Role};
use kashsearch_widget as widget;

use super::drag::Destination;
use super::keys::WidgetKey;
use super::perform::Remark;
use crate::engine::act::Attempt;
use crate::{ActError, Result};

/// A slider that is further away than this many steps is dragged first.
const MAX_STEPS_UNDRAGGED: f64 = 25.0;
/// The most keys that are pressed in one go.
const MAX_PRESSES: f64 = 400.0;
/// How often the value is corrected.
const ROUNDS: usize = 4;

fn number(node: Node<'_>, attribute: &str) -> Option<f64> {
    node.attribute(attribute)?.trim().parse().ok()
}

fn is_same(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs().max(1.0)
}

impl Attempt<'_> {
    pub(super) async fn step_to(&mut self, node: Node<'_>, wanted: f64) -> Result<Remark> {
        let Some(start) = number(node, "aria-valuenow") else {
            return Err(self.unfit(node, "does not tell its value; drag it instead, as in: drag it by 40,0"));
        };
        let (least, most) = (number(node, "aria-valuemin"), number(node, "aria-valuemax"));
        if least.is_some_and(|least| wanted < least) || most.is_some_and(|most| wanted > most) {
            let range = format!("{} to {}", least.unwrap_or(f64::NEG_INFINITY), most.unwrap_or(f64::INFINITY));
            return Err(ActError::OutOfRange { target: self.label(node), range }.into());
        }
        let tab = self.session.tab().await?;
        tab.begin_action().await?;
        self.aim(&tab, node, None).await?;
        let takes_keys = tab.focus(node.key()).await?;
        tab.end_action();

        let range = most.unwrap_or(100.0) - least.unwrap_or(0.0);
        let (mut value, mut step) = (start, None);
        if takes_keys && !is_same(value, wanted) {
            value = self.press_steps(node, wanted - value, 1.0).await?;
            step = Some((value - start).abs()).filter(|step| *step > 0.0);
        }
        for round in 0..ROUNDS {
            let (gap, before) = (wanted - value, value);
            let presses = step.map(|step| (gap.abs() / step).round());
            let is_far = presses.is_none_or(|presses| presses > MAX_STEPS_UNDRAGGED && round == 0);
            value = match presses {
                _ if is_same(value, wanted) => break,
                _ if is_far && node.role() == Role::Slider => self.slide(node, gap / range).await?,
                Some(presses) if presses >= 1.0 && tab.focus(node.key()).await? => {
                    self.press_steps(node, gap, presses.min(MAX_PRESSES)).await?
                }
                // Keys may take larger steps than the thumb can.
                Some(_) if node.role() == Role::Slider && round < ROUNDS - 1 => self.slide(node, gap / range).await?,
                _ => break,
            };
            if is_same(value, before) && (round > 0 || step.is_none()) {
                break;
            }
        }
        match value {
            value if is_same(value, wanted) => Ok(None),
            value
                if step.is_some_and(|step| (value - wanted).abs() < step)
                    || !is_same(value, start) && step.is_none() =>
            {
                self.has_lost_value = true;
                Ok(Some(format!("the nearest that it takes is {value}")))
            }
            value => Err(ActError::DidNotTake { target: self.label(node), actual: value.to_string() }.into()),
        }
    }

    /// Presses the key that goes the way of `gap`, and gives the new value.
    async fn press_steps(&mut self, node: Node<'_>, gap: f64, presses: f64) -> Result<f64> {
        let is_across = node.role() == Role::Slider && !widget::is_vertical(node);
        let key = match (is_across, gap > 0.0) {
            (true, true) => WidgetKey::ArrowRight,
            (true, false) => WidgetKey::ArrowLeft,
            (false, true) => WidgetKey::ArrowUp,
            (false, false) => WidgetKey::ArrowDown,
        };
        self.press_key(key, presses as usize).await?;
        self.value_now(node).await
    }

    /// Drags a slider's thumb along `share` of its track, and gives the new value.
    async fn slide(&mut self, node: Node<'_>, share: f64) -> Result<f64> {
        let page = self.session.look().await?;
        if let Some((thumb, track)) = page.find(node.key()).and_then(widget::thumb_and_track) {
            let by = match widget::is_vertical(node) {
                true => Point { x: 0.0, y: -share * f64::from(track.height) },
                false => Point { x: share * f64::from(track.width), y: 0.0 },
            };
            self.drag(thumb, Destination::By(by)).await?;
        }
        self.value_now(node).await
    }

    async fn value_now(&mut self, node: Node<'_>) -> Result<f64> {
        let value = self.read_back(node, |now| number(now, "aria-valuenow")).await?.flatten();
        value.ok_or_else(|| self.unfit(node, "was moved and then could not be read, so it may not be at that value"))
    }
}
