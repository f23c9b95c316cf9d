//! The browser's own dialogs. An alert is accepted at once; the others block the page until they are answered.

use std::time::Instant;

use kashsearch_core::notice::{Dialog, DialogKind, Notice};
use serde::Deserialize;
use serde_json::json;

use super::{State, Tab};
use crate::cdp::{Done, Event};
use crate::{Error, Result};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Opening {
    #[serde(rename = "type")]
    kind: String,
    message: String,
    #[serde(default)]
    default_prompt: String,
}

impl Tab {
    /// The dialog that waits for an answer.
    pub fn dialog(&self) -> Option<Dialog> {
        self.state.lock().dialog.clone()
    }

    /// Answers the open dialog, which begins an action. A prompt that is given no text keeps its default.
    pub async fn answer_dialog(&self, accept: bool, text: Option<&str>) -> Result<()> {
        let mut params = json!({ "accept": accept });
        {
            let mut state = self.state.lock();
            state.dialog.take().ok_or(Error::NoDialog)?;
            state.activity.begin(Instant::now());
            params["promptText"] = text.unwrap_or(&state.default_answer).into();
        }
        self.session.call::<Done>("Page.handleJavaScriptDialog", params).await.map(drop)
    }

    pub(super) fn observe_dialog(&self, state: &mut State, event: &Event<'_>) -> Option<()> {
        let Opening { kind, message, default_prompt } = event.read()?;
        let kind = match &*kind {
            "confirm" => DialogKind::Confirm,
            "prompt" => DialogKind::Prompt,
            "beforeunload" => DialogKind::Leave,
            _ => {
                self.session.post("Page.handleJavaScriptDialog", json!({ "accept": true }));
                self.journal.note(Notice::Alert(message));
                return Some(());
            }
        };
        state.dialog = Some(Dialog { kind, message });
        state.default_answer = default_prompt;
        Some(())
    }
}
