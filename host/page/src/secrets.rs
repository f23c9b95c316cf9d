//! The one place where secrets and typed passwords are taken out of text.
//!
//! A page is redacted as it enters the model, before anything clips, escapes or splits its text, so views, extracts,
//! recordings and plugins never hold a secret. Text that goes round the model is redacted where it arrives, and a
//! reply once more as it leaves.

mod search;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use kashsearch_text::values::{Values, mask};
use kashsearch_text::{fold, letters};
use serde_json::Value;

use self::search::{Needle, Setting};
use crate::dom::{Capture, Child, DocumentId, Key};
use crate::model::{Node, Page};

/// What stands in place of a typed password.
pub const PASSWORD_MASK: &str = "***";
/// Shorter text turns up by chance within other words and numbers.
const MIN_DISTINCTIVE: usize = 6;
/// How many passwords and altered secrets are remembered. The oldest go first.
const MAX_LEARNED: usize = 256;
/// Attributes whose values are keywords, which a secret such as `password` may happen to equal.
const KEYWORD_ATTRIBUTES: [&str; 3] = ["type", "role", "autocomplete"];

/// The text that must not be shown. Clones share what any of them learns.
#[derive(Clone, Default)]
pub struct Secrets(Arc<RwLock<Known>>);

#[derive(Default)]
struct Known {
    /// The secrets that were given, each after its name.
    named: Vec<(String, Needle)>,
    learned: VecDeque<Needle>,
    /// The field that a secret was last typed into, with that secret's place in `named`.
    watched: Option<(Key, usize)>,
    revision: u64,
}

impl Known {
    fn learn(&mut self, needle: Needle) {
        if needle.is_blank() || self.learned.contains(&needle) {
            return;
        }
        self.learned.truncate(MAX_LEARNED - 1);
        self.learned.push_front(needle);
        self.revision += 1;
    }

    fn needles(&self) -> impl Iterator<Item = &Needle> + Clone {
        self.named.iter().map(|(_, needle)| needle).chain(&self.learned)
    }

    fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        search::replace(text, self.needles())
    }

    fn redact_in_place<T: AsRef<str> + From<String>>(&self, text: &mut T) {
        if let Cow::Owned(redacted) = self.redact(text.as_ref()) {
            *text = redacted.into();
        }
    }

    /// A field may cut a secret short or reformat it, and the page may then repeat what the field holds.
    fn learn_alteration(&mut self, document: DocumentId, capture: &Capture) -> Option<()> {
        let (field, secret) = self.watched.filter(|(field, _)| field.document == document)?;
        let held = capture.elements.iter().find(|element| element.id == field.element)?.value.as_deref()?;
        let (name, secret) = &self.named[secret];
        let (held_letters, whole) = (letters(held), letters(secret.text()));
        if self.redact(held) != held || held_letters.is_empty() {
            return None;
        }
        let fate = match held_letters.contains(&whole) {
            true => "reformatted",
            false => whole.contains(&held_letters).then_some("cut short")?,
        };
        self.learn(needle(held, mask(&format!("{name}, {fate}"))));
        Some(())
    }
}

fn needle(text: &str, mask: String) -> Needle {
    let is_distinctive = text.trim().chars().count() >= MIN_DISTINCTIVE;
    Needle::new(text, mask, if is_distinctive { Setting::Anywhere } else { Setting::Word })
}

impl Secrets {
    /// Secrets by name and value.
    pub fn new(named: impl IntoIterator<Item = (String, String)>) -> Self {
        let named = named.into_iter().map(|(name, value)| (name.clone(), needle(&value, mask(&name)))).collect();
        Self(Arc::new(RwLock::new(Known { named, ..Known::default() })))
    }

    /// The names of the secrets.
    pub fn names(&self) -> Vec<String> {
        self.read().named.iter().map(|(name, _)| name.clone()).collect()
    }

    /// Lets an intent type each secret as `{{NAME}}`.
    pub fn add_to(&self, values: &mut Values) {
        for (name, secret) in &self.read().named {
            values.insert_secret(name, secret.text());
        }
    }

    /// Takes note of `text` before it is typed into `field`.
    pub fn note_typing(&self, field: Node<'_>, text: &str) {
        if field.is_password() {
            self.note_password(text, field.page());
            let kept = field.attribute("maxlength").and_then(|length| length.trim().parse().ok());
            if let Some((end, _)) = kept.and_then(|kept| text.char_indices().nth(kept)) {
                self.note_password(&text[..end], field.page());
            }
        }
        let mut known = self.write();
        let secret = known.named.iter().position(|(_, secret)| !secret.is_blank() && text.contains(secret.text()));
        known.watched = secret.map(|secret| (field.key(), secret));
    }

    /// Takes note of a password before it is given to `page`.
    ///
    /// One that is short, or is a word of the page already, is hidden only as the value of a parameter. Hiding `admin`
    /// or `password` everywhere would garble the page, and the gaps would spell it out.
    pub fn note_password(&self, password: &str, page: &Page) {
        if self.read().named.iter().any(|(_, secret)| secret.text() == password) {
            return;
        }
        let is_word_of_page = || {
            let words = fold(&format!("{} {} {}", page.url(), page.title(), page.root().text()));
            password.chars().all(char::is_alphabetic) && words.contains(&fold(password))
        };
        let is_common = password.trim().chars().count() < MIN_DISTINCTIVE
            || password.eq_ignore_ascii_case("password")
            || is_word_of_page();
        let setting = if is_common { Setting::Parameter } else { Setting::Anywhere };
        self.write().learn(Needle::new(password, PASSWORD_MASK.into(), setting));
    }

    /// A number that changes whenever there is more to hide. What was redacted before then may show it.
    pub fn revision(&self) -> u64 {
        self.read().revision
    }

    /// `text` with a mask in place of each secret, be it plain, or encoded for a URL, JSON, HTML or CSV.
    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.read().redact(text)
    }

    /// What [`Self::redact`] would replace, and with which masks.
    pub fn find(&self, text: &str) -> Vec<(Range<usize>, String)> {
        search::find(text, self.read().needles()).into_iter().map(|(range, mask)| (range, mask.into())).collect()
    }

    /// Like [`Self::redact`], in place.
    pub fn scrub(&self, text: &mut String) {
        self.read().redact_in_place(text);
    }

    /// Redacts every string, key and number in `value`.
    pub fn scrub_json(&self, value: &mut Value) {
        let known = self.read();
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            match value {
                Value::String(text) => known.redact_in_place(text),
                Value::Array(items) => pending.extend(items),
                Value::Object(fields) => {
                    if fields.keys().any(|key| known.redact(key) != *key) {
                        let redact_key = |(key, value): (String, _)| (known.redact(&key).into_owned(), value);
                        *fields = std::mem::take(fields).into_iter().map(redact_key).collect();
                    }
                    pending.extend(fields.values_mut());
                }
                Value::Number(number) => {
                    if let Cow::Owned(mask) = known.redact(&number.to_string()) {
                        *value = mask.into();
                    }
                }
                Value::Null | Value::Bool(_) => {}
            }
        }
    }

    /// Redacts what a document reports, on its way into the model.
    pub fn scrub_capture(&self, document: DocumentId, capture: &mut Capture) {
        self.write().learn_alteration(document, capture);
        let known = self.read();
        if known.named.is_empty() && known.learned.is_empty() {
            return;
        }
        known.redact_in_place(&mut capture.summary.url);
        known.redact_in_place(&mut capture.summary.title);
        for element in &mut capture.elements {
            element.value.iter_mut().chain(&mut element.problem).for_each(|text| known.redact_in_place(text));
            for child in &mut element.children {
                if let Child::Text(text) | Child::PlacedText(text, _) = child {
                    known.redact_in_place(text);
                }
            }
            for [name, value] in element.attributes.as_chunks_mut().0 {
                if !KEYWORD_ATTRIBUTES.contains(&&**name) {
                    known.redact_in_place(value);
                }
            }
        }
    }

    fn read(&self) -> RwLockReadGuard<'_, Known> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Known> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}
