//! Ticking and clearing boxes, radios and switches.

use kashsearch_language::action::ClickKind;
use kashsearch_page::{Checked, Node, Role};
use kashsearch_widget as widget;

use super::perform::Remark;
use crate::engine::act::Attempt;
use crate::{ActError, Result};

/// Whether it is on; none if it is partly so, or has no such state.
fn is_on(node: Node<'_>) -> Option<bool> {
    match node.checked() {
        Some(Checked::Mixed) => None,
        Some(checked) => Some(checked == Checked::Yes),
        None if node.attribute("aria-selected").is_some() => Some(node.is_selected()),
        None => node.pressed(),
    }
}

impl Attempt<'_> {
    pub(super) async fn check(&mut self, node: Node<'_>, on: bool) -> Result<Remark> {
        // An option or an item of a tree may hold its box.
        let node = widget::own_box(node).unwrap_or(node);
        if node.checked().is_none() && is_on(node).is_none() {
            return Err(self.unfit(node, "is no box or switch, so its state cannot be read; click it instead"));
        }
        if is_on(node) == Some(on) {
            return Ok(Some("already so".into()));
        }
        if node.role() == Role::Radio && !on {
            return Err(self.unfit(node, "cannot be cleared; choose another of its group"));
        }
        // A box that is partly ticked may go either way first.
        for _ in 0..if is_on(node).is_none() { 2 } else { 1 } {
            self.click(node, ClickKind::Single, None).await?;
            if self.read_back(node, is_on).await?.is_none_or(|state| state == Some(on)) {
                return Ok(None);
            }
        }
        let actual = if on { "still not checked" } else { "still checked" };
        Err(ActError::DidNotTake { target: self.label(node), actual: actual.into() }.into())
    }
}
