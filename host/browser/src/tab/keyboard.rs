//! The keyboard.

use futures::future::join_all;
use kashsearch_language::keys::{Chord, Modifiers};
use kashsearch_page::dom::Key;
use serde_json::{Value, json};

use super::Tab;
use super::shortcuts::editing_command;
use crate::cdp::Done;
use crate::cdp::protocol::input::DispatchKeyEventType::{KeyDown, KeyUp, RawKeyDown};
use crate::cdp::protocol::input::{DispatchKeyEventParams, InsertTextParams};
use crate::{Error, Result};

/// The key code that an input method reports while it enters text.
const COMPOSING: i64 = 229;

impl Tab {
    /// Presses a key while its modifiers are held.
    pub async fn press(&self, chord: &Chord) -> Result<()> {
        if !(self.shares_clipboard() && is_paste(chord)) {
            return self.send_input(key_events(chord)).await;
        }
        let own = json!(*self.journal.clipboard.lock());
        self.offer_clipboard(own).await?;
        let sent = self.send_input(key_events(chord)).await;
        let _ = self.offer_clipboard(Value::Null).await;
        sent
    }

    /// Presses a key so many times, without waiting between them.
    pub async fn repeat(&self, chord: &Chord, times: usize) -> Result<()> {
        self.send_input(std::iter::repeat_n(key_events(chord), times).flatten()).await
    }

    /// Whether the system's clipboard may hold what a person, or another agent, has copied.
    fn shares_clipboard(&self) -> bool {
        self.is_isolated || self.options.headed || self.options.endpoint.is_some()
    }

    /// Has a paste in any frame bring `content`, in place of what the system's clipboard holds.
    async fn offer_clipboard(&self, content: Value) -> Result<()> {
        let frames = Vec::from_iter(self.state.lock().frames.all().cloned());
        let arguments = [content];
        let offers = frames.iter().map(|frame| self.ask::<Done>(frame, "offerClipboard", &arguments));
        join_all(offers).await.into_iter().try_for_each(|offer| match offer {
            Ok(_) | Err(Error::DocumentGone) => Ok(()),
            Err(error) => Err(error),
        })
    }

    /// Enters text in one stroke, as an input method does, with a key going down before it and up after it.
    pub async fn insert_text(&self, text: &str) -> Result<()> {
        let stroke = |kind| {
            [DispatchKeyEventParams {
                key: Some("Unidentified".into()),
                windows_virtual_key_code: Some(COMPOSING),
                ..DispatchKeyEventParams::new(kind)
            }]
        };
        self.send_input(stroke(RawKeyDown)).await?;
        self.send_input([InsertTextParams::new(text)]).await?;
        match self.check() {
            Ok(()) => self.send_input(stroke(KeyUp)).await,
            Err(_) => Ok(()),
        }
    }

    /// Types text key by key, for fields that take nothing else. A line break is not pressed, as it could submit a form.
    pub async fn type_keys(&self, field: Key, text: &str) -> Result<()> {
        for c in text.chars() {
            if c.is_control() {
                self.insert_text(&c.to_string()).await?;
            } else {
                self.press(&Chord::typing(c)).await?;
            }
            // The key may have ended the page.
            if self.ask_about::<Done>(field, "awaitKey", &[]).await.is_err() {
                break;
            }
        }
        Ok(())
    }
}

fn is_paste(Chord { modifiers, key, .. }: &Chord) -> bool {
    let is_shortcut = modifiers.intersects(Modifiers::CONTROL | Modifiers::META);
    (is_shortcut && key.eq_ignore_ascii_case("v"))
        || (modifiers.contains(Modifiers::SHIFT) && key == "Insert")
        || key == "Paste"
}

fn key_events(chord: &Chord) -> Vec<DispatchKeyEventParams> {
    let event = |kind, key: &Chord, modifiers: Modifiers| DispatchKeyEventParams {
        key: Some(key.key.clone()),
        code: Some(key.code.clone()),
        windows_virtual_key_code: Some(key.virtual_key.into()),
        modifiers: Some(modifiers.bits().into()),
        ..DispatchKeyEventParams::new(kind)
    };
    let mut down = event(RawKeyDown, chord, chord.modifiers);
    if let Some(text) = chord.text() {
        (down.r#type, down.text) = (KeyDown, Some(text.into()));
    }
    down.commands = Some(Vec::from_iter(editing_command(chord)));
    let held = chord.held_keys().map(|key| event(RawKeyDown, &key, chord.modifiers));
    let released = chord.held_keys().rev().map(|key| event(KeyUp, &key, Modifiers::empty()));
    held.chain([down, event(KeyUp, chord, chord.modifiers)]).chain(released).collect()
}
