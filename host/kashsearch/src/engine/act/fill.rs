//! Giving a field a value, and reading it back.

use kashsearch_browser::Tab;
use kashsearch_core::intent::field::input_value;
use kashsearch_core::intent::{Chord, ClickKind, Modifiers};
use kashsearch_core::notation::quote;
use kashsearch_core::page::{Node, Role};
use kashsearch_core::text::{fold, squash};

use super::perform::Remark;
use crate::engine::session::Session;
use crate::{ActError, Error, Result};

/// The types of input that take no keys.
const SET_AT_ONCE: [&str; 7] = ["date", "time", "datetime-local", "month", "week", "range", "color"];
/// Longer text is not typed key by key.
const MAX_KEYS: usize = 200;
const MAX_SHOWN: usize = 80;

/// What a field holds after it was given a value.
enum Reading {
    AsGiven,
    /// The page cut the value short or reformatted it, to this if it can be shown.
    Altered(Option<String>),
    /// The field is empty or as it was, which this describes.
    Refused(String),
}

#[derive(Clone, Copy)]
enum Typing {
    AtOnce,
    KeyByKey,
}

impl Session {
    pub(super) async fn fill(&mut self, field: Node<'_>, text: &str) -> Result<Remark> {
        self.require_enabled(field)?;
        if field.role().is_checkable() {
            return match &*fold(text) {
                "on" | "true" | "yes" | "checked" | "1" => self.check(field, true).await,
                "off" | "false" | "no" | "unchecked" | "0" | "" => self.check(field, false).await,
                _ => Err(self.unfit(field, "takes no text; check or uncheck it")),
            };
        }
        if field.is_read_only() {
            return Err(ActError::ReadOnly(self.label(field)).into());
        }
        self.secrets.note_typing(field, text);
        let kind = field.input_type().unwrap_or_default();
        let value =
            input_value(&kind, text).map_err(|cause| ActError::BadValue { target: self.label(field), cause })?;
        let reading = if SET_AT_ONCE.contains(&&*kind) {
            self.set_at_once(field, &value).await?
        } else if field.takes_text() {
            self.type_into(field, &value).await?
        } else if matches!(field.role(), Role::Select | Role::ComboBox | Role::ListBox | Role::Group) {
            return self.select(field, &[text]).await;
        } else {
            return Err(self.unfit(field, "takes no text"));
        };
        match reading {
            Reading::AsGiven => Ok(None),
            Reading::Altered(Some(actual)) => Ok(Some(format!("the page made it {actual}"))),
            Reading::Altered(None) => Ok(Some("the page altered it".into())),
            Reading::Refused(actual) => Err(ActError::DidNotTake { target: self.label(field), actual }.into()),
        }
    }

    async fn set_at_once(&mut self, field: Node<'_>, value: &str) -> Result<Reading> {
        let tab = self.tab().await?;
        tab.begin_action().await?;
        self.aim(&tab, field, None).await?;
        if !tab.set_value(field.key(), value).await? {
            return Err(ActError::Gone(self.label(field)).into());
        }
        self.settle(&tab).await?;
        self.read_value(&tab, field, value).await
    }

    async fn type_into(&mut self, field: Node<'_>, text: &str) -> Result<Reading> {
        let tab = self.tab().await?;
        if !field.page().focused().is_some_and(|focused| field.contains(focused)) {
            self.click(field, ClickKind::Single, None).await?;
        }
        self.replace_text(&tab, field, text, Typing::AtOnce).await?;
        let reading = self.read_value(&tab, field, text).await?;
        if !matches!(reading, Reading::Refused(_)) || text.len() > MAX_KEYS {
            return Ok(reading);
        }
        // Some masks listen to nothing but keys.
        self.replace_text(&tab, field, text, Typing::KeyByKey).await?;
        self.read_value(&tab, field, text).await
    }

    async fn replace_text(&mut self, tab: &Tab, field: Node<'_>, text: &str, typing: Typing) -> Result<()> {
        tab.begin_action().await?;
        if !tab.begin_typing(field.key()).await? {
            // Focusing may have re-rendered it.
            let successor = self.read_back(field, |now| now.key()).await?.filter(|key| *key != field.key());
            match successor {
                Some(key) if tab.begin_typing(key).await? => {}
                _ => return Err(self.focus_lost(tab, field)),
            }
        }
        // An editor keeps a selection of its own, which only its keys reach.
        if field.tag() != "input" {
            let shortcut = if cfg!(target_os = "macos") { Modifiers::META } else { Modifiers::CONTROL };
            tab.press(&Chord { modifiers: shortcut, ..Chord::typing('a') }).await?;
        }
        match typing {
            _ if text.is_empty() => tab.press(&Chord::delete()).await?,
            Typing::AtOnce => tab.insert_text(text).await?,
            Typing::KeyByKey => tab.type_keys(text).await?,
        }
        self.settle(tab).await
    }

    fn focus_lost(&mut self, tab: &Tab, field: Node<'_>) -> Error {
        tab.end_action();
        let latest = self.latest.clone();
        let thief = latest.as_ref().and_then(|page| page.focused()).filter(|focused| focused.is_control());
        ActError::FocusLost { target: self.label(field), thief: thief.map(|thief| self.label(thief)) }.into()
    }

    /// Compares what `field` holds now with what it was given. One that has left the page took its value with it.
    async fn read_value(&mut self, tab: &Tab, field: Node<'_>, given: &str) -> Result<Reading> {
        let read = |now: Node<'_>| (now.key(), now.is_filled(), now.value().map(|value| squash(&value)));
        let Some((key, is_filled, value)) = self.read_back(field, read).await? else { return Ok(Reading::AsGiven) };
        let (given_text, before) = (squash(&self.secrets.redact(given)), field.value().map(|value| squash(&value)));
        let letters = |text: &str| fold(text).replace(' ', "");
        Ok(match value {
            Some(value) if value == given_text => Reading::AsGiven,
            None if tab.holds(key, given).await? => Reading::AsGiven,
            _ if !is_filled => Reading::Refused("empty".into()),
            None => Reading::Altered(None),
            Some(value) if Some(&value) == before.as_ref() && letters(&value) != letters(given) => {
                Reading::Refused(format!("still {}", quote(&value, MAX_SHOWN)))
            }
            Some(value) => Reading::Altered(Some(quote(&value, MAX_SHOWN))),
        })
    }
}
