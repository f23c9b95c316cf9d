//! Keys as people name them, and as a browser needs them described.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

bitflags::bitflags! {
    /// Keys that are held. The bits are those of Chrome's input protocol.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Modifiers: u8 {
        /// Alt, or Option.
        const ALT = 1;
        /// Control.
        const CONTROL = 2;
        /// Command, or the Windows key.
        const META = 4;
        /// Shift.
        const SHIFT = 8;
    }
}

/// Each modifier with its names, the usual one first.
const MODIFIERS: [(Modifiers, &[&str]); 4] = [
    (Modifiers::CONTROL, &["Control", "ctrl", "ctl", "⌃"]),
    (Modifiers::ALT, &["Alt", "option", "opt", "⌥"]),
    (Modifiers::SHIFT, &["Shift", "⇧"]),
    (Modifiers::META, &["Meta", "cmd", "command", "win", "windows", "super", "⌘"]),
];

/// Keys that type nothing: the DOM's name, the virtual key code, and other names without their spaces.
const NAMED: &[(&str, u8, &[&str])] = &[
    ("Enter", 13, &["return", "↵", "⏎"]),
    ("Tab", 9, &[]),
    ("Escape", 27, &["esc"]),
    ("Backspace", 8, &["⌫"]),
    ("Delete", 46, &["del"]),
    ("Insert", 45, &["ins"]),
    ("Home", 36, &[]),
    ("End", 35, &[]),
    ("PageUp", 33, &["pgup"]),
    ("PageDown", 34, &["pgdn", "pgdown"]),
    ("ArrowLeft", 37, &["left", "leftarrow", "←"]),
    ("ArrowUp", 38, &["up", "uparrow", "↑"]),
    ("ArrowRight", 39, &["right", "rightarrow", "→"]),
    ("ArrowDown", 40, &["down", "downarrow", "↓"]),
    ("ContextMenu", 93, &[]),
    ("CapsLock", 20, &[]),
    ("Shift", 16, &[]),
    ("Control", 17, &["ctrl"]),
    ("Alt", 18, &[]),
    ("Meta", 91, &["cmd"]),
];

/// The rest of a US keyboard: a key's character, that with Shift, its code and its virtual key code.
const PUNCTUATION: &[(char, char, &str, u8)] = &[
    (' ', ' ', "Space", 32),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

/// A key with the modifiers that are held while it is pressed, such as `Ctrl+K`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Chord {
    /// What is held.
    pub modifiers: Modifiers,
    /// The DOM's `key`.
    pub key: String,
    /// The DOM's `code`; empty for a character that a US keyboard lacks.
    pub code: String,
    /// The Windows virtual key code; zero for such a character.
    pub virtual_key: u8,
}

/// The text names no key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("not a key such as Enter, Tab, Escape, ArrowDown, F2 or Ctrl+K")]
pub struct NotAKey;

impl Chord {
    /// The press that types `c`.
    pub fn typing(c: char) -> Self {
        let (code, virtual_key, is_shifted) = if c.is_ascii_alphabetic() {
            (format!("Key{}", c.to_ascii_uppercase()), c.to_ascii_uppercase() as u8, c.is_ascii_uppercase())
        } else if let Some(digit) = "0123456789".find(c).or(SHIFTED_DIGITS.find(c)) {
            (format!("Digit{digit}"), b'0' + digit as u8, !c.is_ascii_digit())
        } else if let Some((plain, _, code, number)) = PUNCTUATION.iter().find(|key| key.0 == c || key.1 == c) {
            ((*code).into(), *number, c != *plain)
        } else {
            (String::new(), 0, false)
        };
        let modifiers = if is_shifted { Modifiers::SHIFT } else { Modifiers::empty() };
        Self { modifiers, key: c.into(), code, virtual_key }
    }

    /// The press that removes what is selected.
    pub fn backspace() -> Self {
        Self { modifiers: Modifiers::empty(), key: "Backspace".into(), code: "Backspace".into(), virtual_key: 8 }
    }

    /// The press that sends a form.
    pub(crate) fn enter() -> Self {
        Self { modifiers: Modifiers::empty(), key: "Enter".into(), code: "Enter".into(), virtual_key: 13 }
    }

    /// Whether a key other than Shift is held, as in the shortcut that a menu shows.
    pub fn is_shortcut(&self) -> bool {
        !(self.modifiers - Modifiers::SHIFT).is_empty()
    }

    /// What the press types, if anything.
    pub fn text(&self) -> Option<&str> {
        let typed = if self.key == "Enter" { Some("\r") } else { self.character().map(|_| self.key.as_str()) };
        typed.filter(|_| !self.is_shortcut())
    }

    /// The presses of its modifiers, in the order in which they go down.
    pub fn held_keys(&self) -> impl DoubleEndedIterator<Item = Self> {
        let held = MODIFIERS.iter().filter(|(modifier, _)| self.modifiers.contains(*modifier));
        held.filter_map(|(_, names)| Self::named(names[0]))
    }

    fn character(&self) -> Option<char> {
        self.key.parse().ok()
    }

    fn named(name: &str) -> Option<Self> {
        let name = name.to_lowercase().replace([' ', '-', '_'], "");
        let plain =
            |key: &str, code, virtual_key| Self { modifiers: Modifiers::empty(), key: key.into(), code, virtual_key };
        if let Some(number @ 1..=24) = name.strip_prefix('f').and_then(|digits| digits.parse::<u8>().ok()) {
            return Some(plain(&format!("F{number}"), format!("F{number}"), 111 + number));
        }
        if let Some((key, number, _)) =
            NAMED.iter().find(|key| key.0.eq_ignore_ascii_case(&name) || key.2.contains(&&*name))
        {
            let side = if MODIFIERS.iter().any(|(_, names)| names[0] == *key) { "Left" } else { "" };
            return Some(plain(key, format!("{key}{side}"), *number));
        }
        let spelled = match &*name {
            "spacebar" => ' ',
            "plus" => '+',
            _ => PUNCTUATION.iter().find(|key| key.2.eq_ignore_ascii_case(&name))?.0,
        };
        Some(Self::typing(spelled))
    }

    /// The press of the key that bears `c` while `held` is down. A shortcut's letter is written large but typed small.
    fn of_character(c: char, held: Modifiers) -> Self {
        let shifted = || {
            let of_digit = || SHIFTED_DIGITS.chars().nth(c.to_digit(10)? as usize);
            PUNCTUATION.iter().find(|key| key.0 == c).map(|key| key.1).or_else(of_digit)
        };
        Self::typing(match held {
            held if held.contains(Modifiers::SHIFT) => shifted().unwrap_or(c.to_ascii_uppercase()),
            held if held.is_empty() => c,
            _ => c.to_ascii_lowercase(),
        })
    }
}

/// Whether the last word of `text` names a modifier, as in `press Ctrl+Shift`.
pub(crate) fn ends_with_modifier(text: &str) -> bool {
    let word = text.rsplit([' ', '+']).next().unwrap_or_default();
    MODIFIERS.iter().flat_map(|(_, names)| *names).any(|name| name.eq_ignore_ascii_case(word))
}

/// The modifier that `text` starts with, and the rest, which is never empty.
fn split_modifier(text: &str) -> Option<(Modifiers, &str)> {
    let mut names = MODIFIERS.iter().flat_map(|(modifier, names)| names.iter().map(move |name| (*modifier, *name)));
    names.find_map(|(modifier, name)| {
        let (_, rest) = text.split_at_checked(name.len()).filter(|(start, _)| start.eq_ignore_ascii_case(name))?;
        let joined = rest.trim_start().strip_prefix(['+', '-']).filter(|key| !key.is_empty());
        let key = joined.or((rest.starts_with(' ') || !name.is_ascii()).then_some(rest))?.trim_start();
        (!key.is_empty()).then_some((modifier, key))
    })
}

impl FromStr for Chord {
    type Err = NotAKey;

    fn from_str(text: &str) -> Result<Self, NotAKey> {
        let (mut held, mut rest) = (Modifiers::empty(), text.trim());
        while let Some((modifier, key)) = split_modifier(rest) {
            (held, rest) = (held | modifier, key);
        }
        let character = || Some(Self::of_character(rest.parse().ok()?, held));
        let chord = Self::named(rest).or_else(character).ok_or(NotAKey)?;
        Ok(Self { modifiers: chord.modifiers | held, ..chord })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_typed = self.character().is_some_and(|c| Self::typing(c) == *self);
        for held in self.held_keys().filter(|_| !is_typed) {
            write!(f, "{}+", if held.key == "Control" { "Ctrl" } else { &held.key })?;
        }
        match self.character() {
            Some(' ') => f.write_str("Space"),
            Some(c) if !is_typed => write!(f, "{}", c.to_ascii_uppercase()),
            _ => f.write_str(&self.key),
        }
    }
}

impl TryFrom<String> for Chord {
    type Error = NotAKey;

    fn try_from(text: String) -> Result<Self, NotAKey> {
        text.parse()
    }
}

impl From<Chord> for String {
    fn from(chord: Chord) -> Self {
        chord.to_string()
    }
}
