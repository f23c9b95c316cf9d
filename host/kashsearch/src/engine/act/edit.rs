//! Editing a part of a text: typing at the caret, and selecting or replacing some of its words.
//!
//! Invariant: words that stand in several places are a tie, and no other part of the text changes.

use std::ops::Range;
use std::sync::Arc;

use kashsearch_browser::{Caret, Tab};
use kashsearch_language::keys::{Chord, Modifiers};
use kashsearch_page::dom::Key;
use kashsearch_page::flow::excerpt;
use kashsearch_page::{Node, Page};
use kashsearch_text::escape::quote;
use kashsearch_text::passage::occurrences;
use kashsearch_text::{letters, list};
use kashsearch_widget as widget;

use super::keys::{WidgetKey, select_all};
use super::perform::{MAX_SHOWN, Remark};
use super::typing::{MAX_KEYS, Typing};
use crate::engine::act::Attempt;
use crate::{ActError, Result};

/// How many places a tie of words lists.
const MAX_PLACES: usize = 3;

impl Attempt<'_> {
    /// `type X`, into the field that has the keyboard.
    pub(super) async fn type_at_caret(&mut self, field: Node<'_>, text: &str) -> Result<Remark> {
        if !widget::has_caret(field) || widget::split(field, text).is_some() {
            return self.fill(field, text).await;
        }
        self.require_editable(field).await?;
        let is_short = text.len() <= MAX_KEYS && !text.contains('\n');
        self.insert(field, text, if is_short { Typing::KeyByKey } else { Typing::AtOnce }).await
    }

    /// `highlight X`, within `holder` or else all of `page`.
    pub(super) async fn highlight(&mut self, page: &Page, holder: Option<Node<'_>>, words: &str) -> Result<()> {
        let holder = holder.unwrap_or(page.root());
        if holder.takes_text() {
            self.require_enabled(holder)?;
            self.require_uncovered(holder).await?;
        }
        self.select_words(holder, words).await
    }

    /// `replace X with Y`.
    pub(super) async fn replace(&mut self, field: Node<'_>, old: &str, new: &str) -> Result<Remark> {
        self.require_editable(field).await?;
        if field.tag() != "input" {
            self.select_words(field, old).await?;
            return self.insert(field, new, Typing::AtOnce).await;
        }
        // Some inputs have no selection, and one line is as well typed anew.
        let mut value = self.readable(field).await?.text_within(field.key()).await?;
        value.replace_range(self.only_place(field, &value, old)?, new);
        self.fill(field, &value).await
    }

    async fn require_editable(&mut self, field: Node<'_>) -> Result<()> {
        self.require_enabled(field)?;
        if field.is_read_only() {
            return Err(ActError::ReadOnly(self.label(field)).into());
        } else if !field.takes_text() {
            return Err(self.unfit(field, "takes no text"));
        }
        self.require_uncovered(field).await
    }

    /// Puts `text` in the place of the selection, and says what became of it if it cannot be read there afterwards.
    async fn insert(&mut self, field: Node<'_>, text: &str, typing: Typing) -> Result<Remark> {
        let (tab, key) = (self.session.tab().await?, self.key_now(field).await?);
        self.session.secrets.note_typing(field, text);
        tab.begin_action().await?;
        if !tab.begin_typing(key, Caret::AsItIs).await? {
            return Err(self.focus_lost(field));
        }
        self.send_text(field, key, text, typing).await?;

        let read = |now: Node<'_>| (now.is_filled(), now.value().map(String::from), now.page().focused() == Some(now));
        let Some((is_filled, value, has_keyboard)) = self.read_back(field, read).await? else { return Ok(None) };
        let typed = letters(&self.session.secrets.redact(text));
        match value {
            None if is_filled => Ok(None),
            Some(value) if letters(&value).contains(&typed) || !has_keyboard => Ok(None),
            Some(value) if Some(&*value) != field.value().as_deref() => {
                self.has_lost_value = field.tag() == "input";
                Ok(Some(format!("the page made it {}", quote(&value, MAX_SHOWN))))
            }
            _ if widget::is_partial(field) => Ok(Some("out of sight, so it was not read back".into())),
            value => Err(self.did_not_take(field, &value.unwrap_or_default())),
        }
    }

    async fn select_words(&mut self, holder: Node<'_>, words: &str) -> Result<()> {
        let tab = self.readable(holder).await?;
        let is_scripted = widget::is_code_editor(holder) || widget::is_partial(holder);
        if !is_scripted {
            // A refusal must leave the caret where it is.
            self.only_place(holder, &tab.text_within(holder.key()).await?, words)?;
        }
        if holder.takes_text() {
            self.take_keyboard(holder).await?;
        }
        let key = self.key_now(holder).await?;
        tab.begin_action().await?;
        let is_selected = if is_scripted {
            tab.act_in_frame_of(key)?;
            let text = whole_text(&tab, key).await?;
            walk_over(&tab, key, &text, self.only_place(holder, &text, words)?).await?
        } else {
            let text = tab.text_within(key).await?;
            tab.select_within(key, &text, self.only_place(holder, &text, words)?).await?
        };
        self.settle(&tab).await?;
        if is_selected { Ok(()) } else { Err(self.unfit(holder, "did not let those words be selected")) }
    }

    /// The tab to read `holder` from, unless finding words in it would spell out what it hides.
    async fn readable(&mut self, holder: Node<'_>) -> Result<Arc<Tab>> {
        let shown = holder.value().map_or_else(|| holder.text(), String::from);
        if holder.is_password() || self.session.secrets.has_mask(&shown) {
            return Err(self.unfit(holder, "holds a password or a secret, so it can only be filled anew"));
        }
        self.session.tab().await
    }

    fn only_place(&mut self, holder: Node<'_>, text: &str, words: &str) -> Result<Range<usize>> {
        let places = occurrences(text, words);
        if let [only] = &places[..] {
            return Ok(only.clone());
        }
        let shown = |text: &str| quote(&self.session.secrets.redact(text), MAX_SHOWN);
        let (words, count) = (shown(words), places.len());
        let places = list(places.into_iter().map(|place| shown(excerpt(text, place))), MAX_PLACES, "place");
        let holder = holder.parent().map_or("the page".into(), |_| self.label(holder).to_string());
        Err(match count {
            0 => ActError::NoSuchWords { holder, words },
            _ => ActError::RepeatedWords { holder, words, places },
        }
        .into())
    }
}

/// All the text of the editor that has the keyboard, drawn or not. Its caret is left at the start.
async fn whole_text(tab: &Tab, key: Key) -> Result<String> {
    tab.press(&select_all()).await?;
    let text = selection(tab, key).await?;
    tab.press(&WidgetKey::ArrowLeft.into()).await?;
    Ok(text)
}

async fn selection(tab: &Tab, key: Key) -> Result<String> {
    tab.await_frame(key).await?;
    Ok(tab.copy_selection(key).await?.replace("\r\n", "\n"))
}

/// Selects a stretch of an editor's `text` by its keys, from the start, and says whether the editor then has it.
async fn walk_over(tab: &Tab, key: Key, text: &str, stretch: Range<usize>) -> Result<bool> {
    let extend = |key: WidgetKey| Chord { modifiers: Modifiers::SHIFT, ..key.into() };
    let mut reached = 0;
    // A wrapped line takes several presses, so the selection has to tell how far they have come.
    while let Some(lines @ 1..) = text.get(reached..stretch.start).map(|ahead| ahead.matches('\n').count()) {
        tab.repeat(&extend(WidgetKey::ArrowDown), lines).await?;
        match selection(tab, key).await?.len() {
            further if further > reached => reached = further,
            _ => return Ok(false),
        }
    }
    let Some(ahead) = text.get(reached..stretch.start) else { return Ok(false) };
    // The first press only ends the selection.
    tab.repeat(&WidgetKey::ArrowRight.into(), ahead.chars().count() + usize::from(reached > 0)).await?;
    tab.repeat(&extend(WidgetKey::ArrowRight), text[stretch.clone()].chars().count()).await?;
    Ok(selection(tab, key).await? == text[stretch])
}
