//! Tells of the pop-ups that the browser blocks.
//!
//! Chrome reports only that a page asked for one. It blocks those that no input led to, unless its user allows the site
//! to open them. So each of those is noted as blocked, and the note is withdrawn if its tab appears.

use kashsearch_report::notice::Notice;
use serde::Deserialize;

use super::{State, Tab};
use crate::cdp::Event;

/// The pop-ups that a page has asked for and that have not appeared.
#[derive(Default)]
pub(super) struct Popups {
    allowed: usize,
    last_blocked: Option<Notice>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WindowOpen {
    url: String,
    user_gesture: bool,
}

impl Tab {
    pub(super) fn observe_popup_request(&self, state: &mut State, event: &Event<'_>) -> Option<()> {
        let (WindowOpen { url, user_gesture }, effects) = (event.read()?, &mut state.effects);
        if user_gesture {
            effects.asked_for_tab = true;
            effects.popups.allowed += 1;
        } else {
            // The page stands still until the browser has decided, so there is nothing to wait for.
            self.journal.note(effects.popups.last_blocked.insert(Notice::PopupBlocked(url)).clone());
        }
        Some(())
    }

    /// A tab that this one opened has appeared.
    pub(crate) fn observe_popup(&self) {
        let popups = &mut self.state.lock().effects.popups;
        if popups.allowed > 0 {
            popups.allowed -= 1;
        } else if let Some(notice) = popups.last_blocked.take() {
            self.journal.withdraw(&notice);
        }
    }
}
