//! Finds a secret in text, however each of its characters is spelled there.
//!
//! Encoders disagree on which characters they escape, so no list of encoded forms is ever complete. Matching one
//! character at a time, in any of its spellings, covers them all, and mixtures such as JSON within a URL.

use std::borrow::Cow;
use std::ops::Range;

use kashsearch_text::{fold_char, is_invisible};

/// How much of a secret is hidden when an ellipsis cuts it off.
const MIN_CLIPPED: usize = 4;
/// How often text may have been percent-encoded: an address within an address is, twice.
const MAX_LAYERS: usize = 3;
/// The most readings that are followed at once. Only a run of backslashes or quotes has more.
const MAX_READINGS: usize = 16;

/// Where a match counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    Anywhere,
    /// Not within a longer word or number.
    Word,
    /// As the whole value of a parameter of an address, a form or JSON.
    Parameter,
}

/// Text to hide, and what to show instead.
#[derive(PartialEq, Eq)]
pub(super) struct Needle {
    text: String,
    /// The characters to find: `text` with single spaces and none around it, folded if any form of it counts.
    wanted: Vec<char>,
    is_folded: bool,
    mask: String,
    setting: Setting,
}

impl Needle {
    pub fn new(text: &str, mask: String, setting: Setting) -> Self {
        let wanted = text.split_whitespace().collect::<Vec<_>>().join(" ").chars().collect();
        Self { text: text.into(), wanted, is_folded: false, mask, setting }
    }

    /// The same, found also in another letter case or Unicode form, and without its accents.
    pub fn in_any_form(self) -> Self {
        let folded = String::from_iter(self.wanted.iter().flat_map(|c| fold_char(*c)));
        let Self { wanted, .. } = Self::new(&folded, String::new(), self.setting);
        if wanted.is_empty() { self } else { Self { wanted, is_folded: true, ..self } }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn mask(&self) -> &str {
        &self.mask
    }

    pub fn is_blank(&self) -> bool {
        self.wanted.is_empty()
    }

    pub fn counts_anywhere(&self) -> bool {
        self.setting == Setting::Anywhere
    }

    /// Adds each place where it stands in `text`.
    fn find<'a>(&'a self, text: &str, found: &mut Vec<(Range<usize>, &'a str)>) {
        let Some(&first) = self.wanted.first() else { return };
        let may_begin = |c: char| match c {
            '%' | '\\' | '&' => true,
            _ if !self.is_folded => c == first,
            _ if c.is_ascii() => c.to_ascii_lowercase() == first,
            _ => fold_char(c).next() == Some(first),
        };
        let mut done = 0;
        for (start, _) in text.match_indices(may_begin) {
            let end = if start < done { None } else { self.end_of_match(text, start) };
            if let Some(end) = end.filter(|end| self.counts(&text[..start], &text[*end..])) {
                found.push((start..end, &self.mask));
                done = end;
            }
        }
    }

    /// Follows each way to read `text` from `start`. A reading is a place in it, with how much of the needle lies before.
    fn end_of_match(&self, text: &str, start: usize) -> Option<usize> {
        let (mut current, mut next) = (vec![(start, 0)], Vec::new());
        let (mut whole, mut clipped) = (None, None);
        while !current.is_empty() {
            for &(at, matched) in &current {
                let rest = &text[at..];
                if matched == self.wanted.len() {
                    whole = whole.max(Some(at));
                } else if matched >= MIN_CLIPPED && self.counts_anywhere() && rest.starts_with('…') {
                    clipped = clipped.max(Some(at));
                }
                if self.wanted.get(matched) == Some(&' ') {
                    spaces(rest, |length| next.push((at + length, matched + 1)));
                }
                readings(rest, &mut |read, length| {
                    next.extend(self.advance(matched, read).map(|matched| (at + length, matched)));
                });
            }
            next.sort_unstable();
            next.dedup();
            next.truncate(MAX_READINGS);
            current.clear();
            std::mem::swap(&mut current, &mut next);
        }
        whole.or(clipped)
    }

    /// How much of the needle is matched once `read` follows the first `matched` characters; none if it does not fit.
    fn advance(&self, matched: usize, read: char) -> Option<usize> {
        let step = |matched: usize, c: char| (c != ' ' && self.wanted.get(matched) == Some(&c)).then_some(matched + 1);
        if !self.is_folded {
            return step(matched, read);
        }
        if matched == self.wanted.len() && is_invisible(read) {
            return None;
        }
        // An accent folds to nothing, and belongs to the match only after its first character.
        fold_char(read).try_fold(matched, step).filter(|matched| *matched > 0)
    }

    fn counts(&self, before: &str, after: &str) -> bool {
        let ends_word = !after.starts_with(char::is_alphanumeric);
        match self.setting {
            Setting::Anywhere => true,
            Setting::Word => ends_word && (!before.ends_with(char::is_alphanumeric) || ends_with_escape(before)),
            Setting::Parameter if before.ends_with('=') => ends_word,
            Setting::Parameter => (before.ends_with("\":\"") || before.ends_with("\": \"")) && after.starts_with('"'),
        }
    }
}

/// Where the needles stand in `text`, in order, each with its mask. Two that overlap are one.
pub(super) fn find<'n>(text: &str, needles: impl Iterator<Item = &'n Needle> + Clone) -> Vec<(Range<usize>, &'n str)> {
    let mut found = Vec::new();
    needles.clone().for_each(|needle| needle.find(text, &mut found));
    if found.is_empty() {
        return found;
    }
    // Text is redacted more than once on its way, and a mask may itself hold a secret such as `secret`.
    for needle in needles {
        found.extend(text.match_indices(&needle.mask).map(|(at, _)| (at..at + needle.mask.len(), &*needle.mask)));
    }
    found.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
    found.dedup_by(|(next, _), (kept, _)| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    found
}

/// `text` with its mask in place of each needle.
pub(super) fn replace<'a, 'n>(text: &'a str, needles: impl Iterator<Item = &'n Needle> + Clone) -> Cow<'a, str> {
    let (mut redacted, mut done) = (String::new(), 0);
    for (range, mask) in find(text, needles) {
        redacted.extend([&text[done..range.start], mask]);
        done = range.end;
    }
    if done == 0 { text.into() } else { (redacted + &text[done..]).into() }
}

/// Whether the letter or digit that ends `text` is part of an escape such as `%3D` or `\n`.
fn ends_with_escape(text: &str) -> bool {
    matches!(text.as_bytes(), [.., b'%', _, _] | [.., b'\\', _])
}

/// Gives the length of each spelling of a run of white space that `text` starts with.
fn spaces(text: &str, mut found: impl FnMut(usize)) {
    let mut run = 0;
    loop {
        let mut step = None;
        readings(&text[run..], &mut |read, length| {
            step = step.or((read.is_whitespace() || read == '+').then_some(length));
        });
        let Some(step) = step else { return };
        run += step;
        if !text[run..].starts_with(char::is_whitespace) {
            found(run);
        }
    }
}

/// Gives each character that the start of `text` can stand for, with the length of its spelling.
fn readings(text: &str, found: &mut dyn FnMut(char, usize)) {
    // JSON within JSON escapes the escape.
    if let [b'\\', b'\\', b'\\', mark @ (b'"' | b'\\' | b'/'), ..] = text.as_bytes() {
        found(char::from(*mark), 4);
    }
    for layers in 0..=MAX_LAYERS {
        let Some((first, length)) = decode(text, layers) else { return };
        found(first, length);
        let rest = &text[length..];
        let escaped = match first {
            '\\' => unescape(rest, layers),
            '&' => entity(rest),
            '"' => rest.starts_with('"').then_some(('"', 1)),
            _ => None,
        };
        if let Some((read, more)) = escaped {
            found(read, length + more);
        }
        if !text.starts_with('%') {
            return;
        }
    }
}

/// The first character of `text`, once that many layers of percent-encoding are off it.
fn decode(text: &str, layers: usize) -> Option<(char, usize)> {
    if layers == 0 || !text.starts_with('%') {
        return text.chars().next().map(|first| (first, first.len_utf8()));
    }
    let sign = &"%2525"[..layers * 2 - 1];
    let (mut bytes, mut rest) = ([0; 4], text);
    for count in 1..=bytes.len() {
        let (digits, after) = rest.strip_prefix(sign)?.split_at_checked(2)?;
        (bytes[count - 1], rest) = (u8::from_str_radix(digits, 16).ok()?, after);
        if let Ok(read) = str::from_utf8(&bytes[..count]) {
            return Some((read.chars().next()?, text.len() - rest.len()));
        }
    }
    None
}

/// The character that a backslash makes of the start of `text`.
fn unescape(text: &str, layers: usize) -> Option<(char, usize)> {
    let unit = |text: &str, sign| u16::from_str_radix(text.strip_prefix(sign)?.get(..4)?, 16).ok();
    if let Some(first) = unit(text, "u") {
        let read = char::decode_utf16([first].into_iter().chain(unit(&text[5..], "\\u"))).next()?.ok()?;
        return Some((read, read.len_utf16() * 6 - 1));
    }
    let (mark, length) = decode(text, layers)?;
    Some((if matches!(mark, 'n' | 'r' | 't') { ' ' } else { mark }, length))
}

/// The character that an ampersand makes of the start of `text`.
fn entity(text: &str) -> Option<(char, usize)> {
    let name = &text[..text.bytes().take(9).position(|byte| byte == b';')?];
    let read = match name {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        "nbsp" => ' ',
        _ => {
            let number = name.strip_prefix('#')?;
            let code =
                number.strip_prefix(['x', 'X']).map_or_else(|| number.parse(), |hex| u32::from_str_radix(hex, 16));
            char::from_u32(code.ok()?)?
        }
    };
    Some((read, name.len() + 1))
}
