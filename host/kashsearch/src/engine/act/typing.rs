//! Typing over what a field holds, and reading it back.
//!
//! Invariant: text goes to the field that it is meant for, or nowhere.

use kashsearch_browser::Caret;
use kashsearch_language::action::ClickKind;
use kashsearch_language::keys::Chord;
use kashsearch_page::Node;
use kashsearch_page::dom::{Flags, Key};
use kashsearch_text::escape::quote;
use kashsearch_text::{letters, number, squash};
use kashsearch_widget as widget;

use super::keys::select_all;
use super::perform::{MAX_SHOWN, Remark};
use crate::engine::act::Attempt;
use crate::{ActError, Error, Result};

/// Longer text is not typed key by key.
pub(super) const MAX_KEYS: usize = 200;

/// What a field holds after it was given a value.
pub(super) enum Reading {
    AsGiven,
    /// The same letters and digits, laid out as this.
    Reformatted(String),
    /// The page changed it to this.
    Altered(String),
    /// The page cut it short or made another number of it: this, if it can be shown.
    Lost(Option<String>),
    /// The page acted on the text, and emptied the field.
    Taken,
    /// The field is empty or as it was, which this describes.
    Refused(String),
}

#[derive(Clone, Copy)]
pub(super) enum Typing {
    AtOnce,
    KeyByKey,
}

/// Reads a value that is not the text that was given.
fn judge(value: &str, given: &str, before: Option<&str>, language: &str) -> Reading {
    let shown = quote(value, MAX_SHOWN);
    // A mask may add a prefix of its own, such as a country code.
    let holds_it = !given.is_empty() && letters(value).ends_with(&letters(given));
    let is_refused = before == Some(value) && !holds_it;
    let numbers = number::parse(given, "en").ok().zip(number::read(value, language).ok());
    if let Some((asked, held)) = numbers.filter(|_| !is_refused && !is_code(given, value)) {
        return if asked.value() == held.value() { Reading::Reformatted(shown) } else { Reading::Lost(Some(shown)) };
    }
    if letters(value) == letters(given) || (holds_it && before.is_none_or(str::is_empty)) {
        Reading::Reformatted(shown)
    } else if is_refused {
        Reading::Refused(format!("still {shown}"))
    } else if letters(value).is_empty() {
        Reading::Refused(shown)
    } else if letters(value).chars().count() < letters(given).chars().count() {
        Reading::Lost(Some(shown))
    } else {
        Reading::Altered(shown)
    }
}

/// Whether digits were only put into groups or after a country code, as those of a card or a telephone are.
fn is_code(given: &str, value: &str) -> bool {
    given.chars().all(|c| c.is_ascii_digit())
        && !value.contains(['.', ','])
        && letters(value).ends_with(given)
        && value.contains([' ', '+'])
}

impl Attempt<'_> {
    /// Replaces the text of a field that has the keyboard.
    pub(super) async fn type_and_read(&mut self, field: Node<'_>, text: &str) -> Result<Reading> {
        let (tab, before) = (self.session.tab().await?, self.session.latest.clone());
        self.replace_text(field, text, Typing::AtOnce).await?;
        let mut reading = self.read_value(field, text).await?;
        let is_masked = matches!(reading, Reading::Altered(_) | Reading::Lost(_))
            && field.tag() == "input"
            && field.attribute("maxlength").is_none();
        if (is_masked || matches!(reading, Reading::Refused(_))) && !text.is_empty() {
            let was = before.as_ref().and_then(|page| page.find(field.key())).unwrap_or(field);
            let shown = self.session.secrets.redact(text).into_owned();
            // A hint that changes, or a complaint that quotes the text, is no sign that it was taken.
            let is_taken = |now: Node<'_>| {
                !now.is_filled()
                    && (tab.has_made_request() || (!now.is_invalid() && widget::has_put_elsewhere(&shown, was, now)))
            };
            let read = |now: Node<'_>| (is_taken(now), widget::has_changed_around(was, now));
            let (is_taken, has_changed) = self.read_back(field, read).await?.unwrap_or_default();
            if is_taken {
                return Ok(Reading::Taken);
            }
            // A page that has acted on the text must not get it twice.
            let has_reacted = has_changed || tab.has_made_request();
            // Some masks listen to nothing but keys.
            if !has_reacted && text.len() <= MAX_KEYS && self.has_keyboard(field).await? {
                self.replace_text(field, text, Typing::KeyByKey).await?;
                reading = self.read_value(field, text).await?;
            }
        }
        // A number is checked against its limits, and reported to the page, only when the field is left.
        let is_number =
            field.attribute("role") == Some("spinbutton") || field.input_type().is_some_and(|kind| kind == "number");
        if is_number && self.has_keyboard(field).await? {
            tab.begin_action().await?;
            tab.commit(field.key()).await?;
            self.settle(&tab).await?;
            reading = self.read_value(field, text).await?;
        }
        Ok(reading)
    }

    /// Replaces a field's text in one stroke, clicking it first unless it has the keyboard.
    pub(super) async fn type_over(&mut self, field: Node<'_>, text: &str) -> Result<()> {
        self.take_keyboard(field).await?;
        self.replace_text(field, text, Typing::AtOnce).await
    }

    /// The same, key by key.
    pub(super) async fn type_keys_over(&mut self, field: Node<'_>, text: &str) -> Result<()> {
        self.take_keyboard(field).await?;
        self.replace_text(field, text, Typing::KeyByKey).await
    }

    pub(super) async fn take_keyboard(&mut self, field: Node<'_>) -> Result<()> {
        if self.has_keyboard(field).await? {
            return Ok(());
        }
        let page = self.session.look().await?;
        let key = self.key_now(field).await?;
        self.click(page.find(key).unwrap_or(field), ClickKind::Single, None).await
    }

    async fn has_keyboard(&mut self, field: Node<'_>) -> Result<bool> {
        let is_focused = |now: Node<'_>| now.page().focused().is_some_and(|focused| now.contains(focused));
        Ok(self.read_back(field, is_focused).await? == Some(true))
    }

    /// Its key, or that of its successor after a re-render.
    pub(super) async fn key_now(&mut self, field: Node<'_>) -> Result<Key> {
        Ok(self.read_back(field, |now| now.key()).await?.unwrap_or(field.key()))
    }

    async fn replace_text(&mut self, field: Node<'_>, text: &str, typing: Typing) -> Result<()> {
        let tab = self.session.tab().await?;
        let (key, is_filled) =
            self.read_back(field, |now| (now.key(), now.is_filled())).await?.unwrap_or((field.key(), true));
        // In an empty field, Delete would remove the value that is shown beside it.
        if text.is_empty() && !is_filled && field.tag() == "input" {
            return Ok(());
        }
        tab.begin_action().await?;
        if !tab.begin_typing(key, Caret::OverAll).await? {
            return Err(self.focus_lost(field));
        }
        // An editor keeps a selection of its own, which only its keys reach.
        if field.tag() != "input" && field.attribute("role") != Some("spinbutton") {
            tab.press(&select_all()).await?;
            tab.await_frame(key).await?;
        }
        self.send_text(field, key, text, typing).await
    }

    /// Puts `text` in the place of the selection in `field`, whose key is now `key`, and ends the action.
    pub(super) async fn send_text(&mut self, field: Node<'_>, key: Key, text: &str, typing: Typing) -> Result<()> {
        let tab = self.session.tab().await?;
        match typing {
            _ if text.is_empty() => tab.press(&Chord::backspace()).await?,
            // A code editor indents each line that is typed.
            Typing::AtOnce if text.contains('\n') && widget::is_code_editor(field) && tab.paste(key, text).await? => {}
            Typing::AtOnce => tab.insert_text(text).await?,
            Typing::KeyByKey => tab.type_keys(key, text).await?,
        }
        self.settle(&tab).await
    }

    pub(super) fn focus_lost(&mut self, field: Node<'_>) -> Error {
        let latest = self.session.latest.clone();
        let thief = latest.as_ref().and_then(|page| page.focused()).filter(|focused| focused.is_control());
        ActError::FocusLost { target: self.label(field), thief: thief.map(|thief| self.label(thief)) }.into()
    }

    /// Compares what `field` holds now with what it was given. One that has left the page took its value with it.
    pub(super) async fn read_value(&mut self, field: Node<'_>, given: &str) -> Result<Reading> {
        let read = |now: Node<'_>| (now.key(), now.is_filled(), now.value().map(|value| squash(&value)));
        let Some((key, is_filled, value)) = self.read_back(field, read).await? else { return Ok(Reading::AsGiven) };
        let (given_text, before) =
            (squash(&self.session.secrets.redact(given)), field.value().map(|value| squash(&value)));
        let is_editor = field.flags().contains(Flags::EDITABLE) || widget::is_code_editor(field);
        let is_on_show = |value: &str| {
            let (shown, whole) = (value.replace(' ', ""), given_text.replace(' ', ""));
            // An editor draws only the lines in sight, and may draw a hint while it is empty.
            shown == whole || (given.lines().count() > 8 && !shown.is_empty() && whole.contains(&shown))
        };
        Ok(match value {
            Some(value) if value == given_text || (is_editor && is_on_show(&value)) => Reading::AsGiven,
            None if self.session.tab().await?.holds(key, given).await? => Reading::AsGiven,
            _ if !is_filled => Reading::Refused("empty".into()),
            None => Reading::Lost(None),
            Some(value) => judge(&value, &given_text, before.as_deref(), field.value_language()),
        })
    }

    pub(super) fn conclude(&mut self, field: Node<'_>, reading: Reading) -> Result<Remark> {
        self.has_lost_value |= matches!(reading, Reading::Lost(_));
        match reading {
            Reading::AsGiven => Ok(None),
            Reading::Reformatted(actual) | Reading::Altered(actual) | Reading::Lost(Some(actual)) => {
                Ok(Some(format!("the page made it {actual}")))
            }
            Reading::Lost(None) => Ok(Some("the page altered it".into())),
            Reading::Taken => Ok(Some("the page took the text and emptied the field".into())),
            Reading::Refused(actual) => Err(ActError::DidNotTake { target: self.label(field), actual }.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_lost_if_it_was_cut_or_is_another_number() {
        let is_lost = |(given, value)| matches!(judge(value, given, Some(""), "en"), Reading::Lost(_));
        let lost = [
            ("12.50", "1250"),
            ("1250", "$12.50"),
            ("-5", "5"),
            ("500", "100"),
            ("ABCDEFG", "ABCD"),
            ("12,50", "1250"),
        ];
        assert_eq!(lost.map(is_lost), [true; 6]);
        let kept = [
            ("1250", "1,250.00"),
            ("12.5", "$12.50"),
            ("5551234567", "(555) 123-4567"),
            ("4242424242424242", "4242 4242 4242 4242"),
            ("Ber", "Berlin"),
        ];
        assert_eq!(kept.map(is_lost), [false; 5]);
    }
}
