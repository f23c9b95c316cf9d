//! The keyboard.

use kashsearch_core::intent::{Chord, Modifiers};
use kashsearch_page::dom::Key;
use serde_json::{Value, json};

use super::Tab;
use crate::Result;

/// The key code that an input method reports while it enters text.
const COMPOSING: u8 = 229;

impl Tab {
    /// Presses a key while its modifiers are held.
    pub async fn press(&self, chord: &Chord) -> Result<()> {
        self.send_input("Input.dispatchKeyEvent", key_events(chord)).await
    }

    /// Enters text in one stroke, as an input method does, with a key going down before it and up after it.
    pub async fn insert_text(&self, text: &str) -> Result<()> {
        let stroke = |kind| [json!({ "type": kind, "key": "Unidentified", "windowsVirtualKeyCode": COMPOSING })];
        self.send_input("Input.dispatchKeyEvent", stroke("rawKeyDown")).await?;
        self.send_input("Input.insertText", [json!({ "text": text })]).await?;
        match self.check() {
            Ok(()) => self.send_input("Input.dispatchKeyEvent", stroke("keyUp")).await,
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
            // A mask may put its caret right only after the key. The last key may also have ended the page.
            if self.await_frame(field).await.is_err() {
                break;
            }
        }
        Ok(())
    }
}

fn key_events(chord: &Chord) -> Vec<Value> {
    let event = |kind: &str, key: &Chord, modifiers: Modifiers| {
        json!({
            "type": kind, "key": key.key, "code": key.code, "windowsVirtualKeyCode": key.virtual_key,
            "modifiers": modifiers.bits(),
        })
    };
    let mut down = event("rawKeyDown", chord, chord.modifiers);
    if let Some(text) = chord.text() {
        (down["type"], down["text"]) = ("keyDown".into(), text.into());
    }
    down["commands"] = json!(editing_command(chord).as_slice());
    let held = chord.held_keys().map(|key| event("rawKeyDown", &key, chord.modifiers));
    let released = chord.held_keys().rev().map(|key| event("keyUp", &key, Modifiers::empty()));
    held.chain([down, event("keyUp", chord, chord.modifiers)]).chain(released).collect()
}

/// What a shortcut does to text. On macOS the system and not the browser knows this, so it has to be sent along.
fn editing_command(chord: &Chord) -> Option<&'static str> {
    let is_shortcut = chord.modifiers == Modifiers::CONTROL || chord.modifiers == Modifiers::META;
    let commands = [("a", "selectAll"), ("c", "copy"), ("x", "cut"), ("v", "paste"), ("z", "undo")];
    commands.into_iter().find(|(key, _)| is_shortcut && *key == chord.key).map(|(_, command)| command)
}
