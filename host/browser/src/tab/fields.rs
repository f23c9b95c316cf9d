//! Focus, the selection, and the native fields that are set in one step since they take no keys.

use std::ops::Range;
use std::sync::Arc;

use kashsearch_page::dom::Key;
use serde_json::json;

use super::Tab;
use crate::cdp::Done;
use crate::{Error, Result};

/// Where in a field typing goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caret {
    /// Where the caret or the selection is.
    AsItIs,
    /// In place of all that it holds.
    OverAll,
}

impl Tab {
    /// Gives an element the keyboard, and says whether it has it.
    pub async fn focus(&self, key: Key) -> Result<bool> {
        self.act_in_frame_of(key)?;
        self.ask_about(key, "focus", &[]).await
    }

    /// Until the action has settled, keeps typing out of every other field.
    /// Does nothing, and says so, if the field does not have the keyboard.
    pub async fn begin_typing(&self, key: Key, caret: Caret) -> Result<bool> {
        self.act_in_frame_of(key)?;
        self.ask_about(key, "beginTyping", &[(caret == Caret::OverAll).into()]).await
    }

    /// The value of a field, or the rendered text within any other element.
    pub async fn text_within(&self, key: Key) -> Result<String> {
        self.ask_about(key, "textWithin", &[]).await
    }

    /// Selects a stretch of `text`, which [`Self::text_within`] gave, and says whether that could be done.
    pub async fn select_within(&self, key: Key, text: &str, stretch: Range<usize>) -> Result<bool> {
        self.act_in_frame_of(key)?;
        let ends = [stretch.start, stretch.end].map(|at| text[..at].encode_utf16().count().into());
        self.ask_about(key, "selectWithin", &ends).await
    }

    /// What the editor that has the keyboard in the document of `key` has selected.
    pub async fn copy_selection(&self, key: Key) -> Result<String> {
        self.ask(&self.frame_showing(key.document)?, "copySelection", &[]).await
    }

    /// Whether a field holds exactly `text`. This is how a password is read back without leaving the page.
    pub async fn holds(&self, key: Key, text: &str) -> Result<bool> {
        self.ask_about(key, "holds", &[text.into()]).await
    }

    /// Hands text to an editor as a paste, leaving the clipboard alone, and says whether the editor took it.
    pub async fn paste(&self, key: Key, text: &str) -> Result<bool> {
        self.ask_about(key, "paste", &[text.into()]).await
    }

    /// Leaves a field and comes back, so that the page acts on what was typed.
    pub async fn commit(&self, key: Key) -> Result<()> {
        self.act_in_frame_of(key)?;
        or_dialog(self.ask_about(key, "commit", &[]).await).map(drop)
    }

    /// Takes the keyboard from whatever has it in the document of `key`.
    pub async fn blur(&self, key: Key) -> Result<()> {
        self.act_in_frame_of(key)?;
        or_dialog(self.ask(&self.frame_showing(key.document)?, "blur", &[]).await).map(drop)
    }

    /// Waits until the document of `key` has drawn a frame.
    pub async fn await_frame(&self, key: Key) -> Result<()> {
        self.ask::<Done>(&self.frame_showing(key.document)?, "nextFrame", &[]).await.map(drop)
    }

    /// The names of the twelve months in each language that a calendar around `key` may speak.
    pub async fn month_names(&self, key: Key) -> Result<Vec<String>> {
        self.ask_about(key, "monthNames", &[]).await
    }

    /// Sets a date, a range or the like, and says whether the field was still there.
    pub async fn set_value(&self, key: Key, value: &str) -> Result<bool> {
        self.act_in_frame_of(key)?;
        or_dialog(self.ask_about(key, "setValue", &[value.into()]).await)
    }

    /// Makes `options` the chosen ones of a native select, and says whether they were all still there.
    pub async fn select_options(&self, key: Key, options: &[Key]) -> Result<bool> {
        self.act_in_frame_of(key)?;
        let options: Vec<_> = options.iter().map(|option| option.element).collect();
        or_dialog(self.ask_about(key, "selectOptions", &[json!(options)]).await)
    }

    /// Has settling wait for the frame that holds `key`, as it does for the top one.
    pub fn act_in_frame_of(&self, key: Key) -> Result<()> {
        let frame = self.frame_showing(key.document)?;
        self.state.lock().effects.frame = (frame.id != self.target).then(|| Arc::clone(&frame.id));
        Ok(())
    }
}

/// A dialog or a navigation is what the change set off, so the field was there to be changed.
fn or_dialog(was_there: Result<bool>) -> Result<bool> {
    match was_there {
        Err(Error::Dialog(_) | Error::DocumentGone | Error::TabClosed) => Ok(true),
        was_there => was_there.map_err(Error::after_input),
    }
}
