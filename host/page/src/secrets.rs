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

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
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
/// How many forms of passwords and secrets are remembered. The oldest go first.
const MAX_LEARNED: usize = 1024;
/// How many of the passwords that pages held are remembered.
const MAX_FOUND: usize = 64;
/// A longer run of letters is unlikely to be an ordinary word of a page.
const MAX_PLAIN_WORD: usize = 11;
/// Attributes whose text is drawn.
const DRAWN_ATTRIBUTES: [&str; 3] = ["placeholder", "alt", "label"];
/// Attributes whose values are keywords, which a secret such as `password` may happen to equal.
const KEYWORD_ATTRIBUTES: [&str; 3] = ["type", "role", "autocomplete"];

/// The text that must not be shown. Clones share what any of them learns.
#[derive(Clone, Default)]
pub struct Secrets(Arc<RwLock<Known>>);

#[derive(Default)]
struct Known {
    /// The secrets that were given, each after its name.
    named: Vec<(String, Needle)>,
    /// The same in Base64, and the keys and used codes of one-time secrets.
    encoded: Vec<Needle>,
    learned: VecDeque<Needle>,
    /// The passwords that pages' fields held. They are kept apart, so that no page can crowd out those that were typed.
    found: VecDeque<Needle>,
    /// The field that a secret was last typed into, with that secret's place in `named`.
    watched: Option<(Key, usize)>,
    /// The boxes that a secret was last typed into piece by piece, with that secret's mask.
    boxes: Option<(Vec<Key>, String)>,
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
        self.named.iter().map(|(_, needle)| needle).chain(&self.encoded).chain(&self.learned).chain(&self.found)
    }

    fn has_mask(&self, text: &str) -> bool {
        self.needles().any(|needle| text.contains(needle.mask()))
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
    let needle = Needle::new(text, mask, if is_distinctive { Setting::Anywhere } else { Setting::Word });
    // A secret such as `password` would otherwise hide the label of its own field.
    if is_plain_word(text) { needle } else { needle.in_any_form() }
}

fn password_needle(password: &str, is_common: bool) -> Needle {
    match is_common {
        true => Needle::new(password, PASSWORD_MASK.into(), Setting::Parameter),
        false => Needle::new(password, PASSWORD_MASK.into(), Setting::Anywhere).in_any_form(),
    }
}

/// The Base64 of `text`, for each place that it can have among the groups of three bytes of a longer text.
fn base64_needles(text: &str, mask: &str) -> Vec<Needle> {
    let at_offset = |offset: usize| {
        let encoded = BASE64_STANDARD_NO_PAD.encode([&[0; 2][..offset], text.as_bytes()].concat());
        // The digits at either end depend on the bytes around the text too.
        let own = &encoded[(offset * 8).div_ceil(6)..(offset + text.len()) * 8 / 6];
        Needle::new(own, mask.into(), Setting::Anywhere)
    };
    if text.len() < MIN_DISTINCTIVE { Vec::new() } else { (0..3).map(at_offset).collect() }
}

fn is_plain_word(text: &str) -> bool {
    text.chars().all(|c| c.is_alphabetic() || c == ' ') && text.chars().count() <= MAX_PLAIN_WORD
}

fn is_word_of(page: &Page, text: &str) -> bool {
    let words = || fold(&format!("{} {} {}", page.url(), page.title(), page.root().text()));
    text.chars().all(char::is_alphabetic) && words().contains(&fold(text))
}

impl Secrets {
    /// Secrets by name and value.
    pub fn new(named: impl IntoIterator<Item = (String, String)>) -> Self {
        let named = Vec::from_iter(named.into_iter().map(|(name, value)| (name.clone(), needle(&value, mask(&name)))));
        let encode =
            |(name, secret): &(String, Needle)| base64_needles(secret.text(), &mask(&format!("{name}, in Base64")));
        let encoded = named.iter().flat_map(encode).collect();
        Self(Arc::new(RwLock::new(Known { named, encoded, ..Known::default() })))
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

    /// Hides `text` for good, as the secret `name`.
    pub fn hide_as(&self, name: &str, text: &str) {
        self.write().encoded.push(needle(text, mask(name)));
    }

    /// Gives the secret `name` another value, as when its one-time code changes.
    pub fn replace(&self, name: &str, value: &str) {
        if let Some((_, secret)) = self.write().named.iter_mut().find(|(known, _)| known == name) {
            *secret = needle(value, mask(name));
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
        // A plain word that the page did not have before it was typed can only be its echo afterwards.
        if let Some((name, secret)) = secret.map(|secret| &known.named[secret])
            && is_plain_word(secret.text())
            && !secret.text().eq_ignore_ascii_case("password")
            && !is_word_of(field.page(), secret.text())
        {
            let echo = needle(secret.text(), mask(name)).in_any_form();
            known.learn(echo);
        }
    }

    /// Takes note of `text` before it is typed in pieces, one into each of `boxes`.
    pub fn note_typing_in_pieces(&self, boxes: impl Iterator<Item = Key>, text: &str) {
        let mut known = self.write();
        let secret = known.named.iter().find(|(_, secret)| !secret.is_blank() && text.contains(secret.text()));
        if let Some(mask) = secret.map(|(name, _)| mask(name)) {
            known.boxes = Some((boxes.collect(), mask));
        }
    }

    /// Whether `text` has a mask in it.
    pub fn has_mask(&self, text: &str) -> bool {
        self.read().has_mask(text)
    }

    /// Takes note of a password before it is given to `page`.
    ///
    /// One that is short, or is a word of the page already, is hidden only as the value of a parameter. Hiding `admin`
    /// or `password` everywhere would garble the page, and the gaps would spell it out.
    pub fn note_password(&self, password: &str, page: &Page) {
        if self.read().named.iter().any(|(_, secret)| secret.text() == password) {
            return;
        }
        let is_common = password.trim().chars().count() < MIN_DISTINCTIVE
            || password.eq_ignore_ascii_case("password")
            || is_word_of(page, password);
        let mut known = self.write();
        known.learn(password_needle(password, is_common));
        for encoded in base64_needles(password, PASSWORD_MASK).into_iter().filter(|_| !is_common) {
            known.learn(encoded);
        }
    }

    /// Takes note of what a password field holds, whoever filled it.
    ///
    /// A page chooses that text, so a plain word is hidden only as the value of a parameter.
    pub fn note_found_password(&self, password: &str) {
        let mut known = self.write();
        // A row of stars or dots stands in for a password that the page does not have.
        if !password.contains(char::is_alphanumeric) || known.needles().any(|needle| needle.text() == password) {
            return;
        }
        let is_common = password.trim().chars().count() < MIN_DISTINCTIVE || is_plain_word(password);
        known.found.truncate(MAX_FOUND - 1);
        known.found.push_front(password_needle(password, is_common));
        known.revision += 1;
    }

    /// The names of the secrets that `text` holds.
    pub fn names_in(&self, text: &str) -> Vec<String> {
        let is_held = |(_, needle): &&(String, Needle)| !search::find(text, [needle].into_iter()).is_empty();
        self.read().named.iter().filter(is_held).map(|(name, _)| name.clone()).collect()
    }

    /// The nodes of `page` that draw a secret or a password, which the model has only as a mask.
    pub fn nodes_showing<'a>(&self, page: &'a Page) -> Vec<Node<'a>> {
        let known = self.read();
        let has_mask = |text: &str| known.has_mask(text);
        // A secret that runs across several nodes is masked in none of them.
        let (mut joined, mut pieces) = (String::new(), Vec::new());
        let mut showing = Vec::new();
        for node in page.nodes() {
            if let Some(text) = node.raw_text().filter(|_| node.is_text()) {
                pieces.push((joined.len()..joined.len() + text.len(), node));
                joined.push_str(text);
                showing.extend(has_mask(text).then_some(node));
                continue;
            }
            let is_revealed =
                node.is_password() && node.is_filled() && node.input_type().is_none_or(|kind| kind != "password");
            let is_field = matches!(node.tag(), "input" | "textarea" | "select");
            let value = node.value().filter(|_| is_field);
            let mut drawn = DRAWN_ATTRIBUTES.iter().filter_map(|name| node.attribute(name)).chain(value.as_deref());
            showing.extend((is_revealed || drawn.any(has_mask)).then_some(node));
        }
        for (found, _) in search::find(&joined, known.needles()) {
            let first = pieces.partition_point(|(range, _)| range.end <= found.start);
            showing
                .extend(pieces[first..].iter().take_while(|(range, _)| range.start < found.end).map(|(_, node)| *node));
        }
        // The browser draws the options of a select itself.
        let drawer = |node: Node<'a>| node.ancestors().find(|ancestor| ancestor.tag() == "select").unwrap_or(node);
        showing.into_iter().map(drawer).collect()
    }

    /// A number that changes whenever there is more to hide. What was redacted before then may show it.
    pub fn revision(&self) -> u64 {
        self.read().revision
    }

    /// `text` with a mask in place of each secret, be it plain, in another letter case or Unicode form, or
    /// encoded for a URL, JSON, HTML or CSV, or in Base64.
    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.read().redact(text)
    }

    /// What [`Self::redact`] would replace, and with which masks.
    pub fn find(&self, text: &str) -> Vec<(Range<usize>, String)> {
        search::find(text, self.read().needles()).into_iter().map(|(range, mask)| (range, mask.into())).collect()
    }

    /// Like [`Self::redact`], for a name in which the browser has replaced the characters that no file name may hold.
    pub fn redact_file_name(&self, name: &str) -> String {
        let known = self.read();
        let name = known.redact(name);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        let is_held = |needle: &&Needle| {
            let secret = letters(needle.text());
            needle.counts_anywhere() && secret.chars().count() >= MIN_DISTINCTIVE && letters(&name).contains(&secret)
        };
        match known.needles().filter(|needle| !name.contains(needle.mask())).find(is_held) {
            Some(needle) if letters(stem).contains(&letters(needle.text())) => format!("{}.{extension}", needle.mask()),
            Some(needle) => needle.mask().into(),
            None => name.into_owned(),
        }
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
        if known.needles().next().is_none() {
            return;
        }
        known.redact_in_place(&mut capture.summary.url);
        known.redact_in_place(&mut capture.summary.title);
        for element in &mut capture.elements {
            if let Some((boxes, mask)) = &known.boxes
                && boxes.contains(&Key::element(document, element.id))
            {
                let mirrors =
                    element.attributes.as_chunks_mut().0.iter_mut().filter(|[name, _]| name.contains("value"));
                let pieces = element.value.iter_mut().chain(mirrors.map(|[_, value]| value));
                pieces.filter(|piece| !piece.is_empty()).for_each(|piece| *piece = mask.as_str().into());
            }
            let texts = element.value.iter_mut().chain(&mut element.problem).chain(&mut element.marker);
            texts.for_each(|text| known.redact_in_place(text));
            for child in &mut element.children {
                if let Child::Text(text) | Child::PlacedText(text, _) | Child::Generated { generated: text } = child {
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
