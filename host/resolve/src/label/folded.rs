//! A label reduced to what it says.

use kashsearch_text::fold;

/// Signs that mean the opposite of each other.
const OPPOSITE_SIGNS: [(&str, &str); 3] = [("+", "-"), ("<‹«←◀◄", ">›»→▶►"), ("↑▲", "↓▼")];

/// A label's words, without case, accents or decoration. Symbols stay where they carry meaning: `C++`, `-5`, `×`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Folded {
    words: Vec<String>,
    /// The words without the spaces, which people put in different places.
    key: String,
    /// Signs beside the words, as in `Zoom +`.
    signs: String,
    /// Whether it ends in `…`, as a name that a view cut short does.
    is_clipped: bool,
}

impl Folded {
    /// Folds a label.
    pub fn new(text: &str) -> Self {
        let characters: Vec<_> = text.chars().map(plain_sign).collect();
        let mut label = Self { is_clipped: text.ends_with('…') || text.ends_with("..."), ..Self::default() };
        let mut run = String::new();
        for (at, &c) in characters.iter().enumerate() {
            if is_meaningful(&characters, at) {
                label.push_words(&std::mem::take(&mut run));
                label.words.push(c.into());
            } else if c == '&' && characters.len() > 1 {
                run.push_str(" and ");
            } else {
                run.push(c);
                label.signs.extend(is_sign(&characters, at).then_some(c));
            }
        }
        label.push_words(&run);
        if label.words.is_empty() {
            let symbols: String = characters.iter().filter(|c| !c.is_whitespace() && **c != '\u{fe0f}').collect();
            label.words.extend((!symbols.is_empty()).then(|| symbols.replace("...", "…")));
            label.is_clipped = false;
        }
        label.join_numbers();
        label.key = label.words.iter().fold(String::new(), |key, word| {
            let separates_numbers = key.ends_with(char::is_numeric) && word.starts_with(char::is_numeric);
            key + if separates_numbers { " " } else { "" } + word
        });
        label
    }

    fn push_words(&mut self, text: &str) {
        for word in fold(text).split(' ').filter(|word| !word.is_empty()) {
            // Scripts without spaces have no words to go by, so each character counts as one.
            let mut rest = word;
            while let Some((at, c)) = rest.char_indices().find(|(_, c)| is_unspaced(*c)) {
                self.words.extend((at > 0).then(|| rest[..at].to_owned()));
                self.words.push(c.into());
                rest = &rest[at + c.len_utf8()..];
            }
            self.words.extend((!rest.is_empty()).then(|| rest.to_owned()));
        }
    }

    /// Makes one word of `1.5`, `-5` and `C++`, so that neither half matches by itself.
    fn join_numbers(&mut self) {
        let mut joins_next = false;
        self.words.dedup_by(|word, previous| {
            let joins = joins_next || matches!(word.as_str(), "." | "#") || (word == "+" && !previous.is_empty());
            joins_next = word == ".";
            let joins = joins || (previous == "-" && word.starts_with(char::is_numeric));
            if joins {
                previous.push_str(word);
            }
            joins
        });
    }

    /// Whether it has neither words nor symbols.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Whether the two say the same, letter for letter.
    pub fn is(&self, other: &Self) -> bool {
        self.key == other.key && !self.is_empty() && !self.has_opposite_sign(other)
    }

    /// Like [`Self::is`], and quick where the answer is no.
    pub fn is_said_by(&self, text: &str) -> bool {
        self.overlap(text) == Overlap::Possible && self.is(&Self::new(text))
    }

    /// Whether it is the start of `other`, cut short by a view.
    pub(super) fn is_clipped_from(&self, other: &Self) -> bool {
        self.is_clipped && self.key.len() >= 12 && other.key.starts_with(&self.key)
    }

    /// Whether one has a plus or an arrow where the other has its opposite.
    pub fn has_opposite_sign(&self, other: &Self) -> bool {
        let lean = |label: &Self, (one, other): (&str, &str)| {
            let has = |signs: &str| label.signs.chars().any(|sign| signs.contains(sign));
            i8::from(has(one)) - i8::from(has(other))
        };
        OPPOSITE_SIGNS.into_iter().any(|pair| lean(self, pair) * lean(other, pair) < 0)
    }

    /// How much of this label `text` may be, judged without allocating, since it is asked of every node.
    pub(super) fn overlap(&self, text: &str) -> Overlap {
        let mut own = self.key.bytes().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
        let mut has_letters = false;
        for byte in text.bytes() {
            if !byte.is_ascii() || byte == b'&' {
                return Overlap::Possible;
            } else if byte.is_ascii_alphanumeric() {
                match own.next() {
                    None if self.is_clipped => return Overlap::Possible,
                    next if next != Some(byte.to_ascii_lowercase()) => return Overlap::None,
                    _ => has_letters = true,
                }
            }
        }
        match own.next() {
            None => Overlap::Possible,
            Some(_) if has_letters => Overlap::Start,
            Some(_) if self.key.is_ascii() => Overlap::None,
            Some(_) => Overlap::Possible,
        }
    }

    /// Whether `text` is the beginning of this label, or all of it.
    pub(super) fn starts_with(&self, text: &str) -> bool {
        let start = Self::new(text);
        !start.is_empty() && self.key.starts_with(&start.key)
    }

    /// Whether `text` may begin as this label does. Like [`Self::overlap`], it only rules out.
    pub(crate) fn may_start(&self, text: &str) -> bool {
        let letters =
            text.bytes().take_while(|byte| byte.is_ascii() && *byte != b'&').filter(u8::is_ascii_alphanumeric);
        letters
            .zip(self.key.bytes().filter(u8::is_ascii_alphanumeric))
            .all(|(said, asked)| said.to_ascii_lowercase() == asked)
    }

    /// Whether `text` may have this label's words among its own. It only rules out.
    pub fn may_be_within(&self, text: &str) -> bool {
        let Some(word) = self.words.iter().max_by_key(|word| word.len()) else { return false };
        let has_word = || text.as_bytes().windows(word.len()).any(|run| run.eq_ignore_ascii_case(word.as_bytes()));
        !text.is_ascii() || text.contains(['\'', '&']) || has_word()
    }

    /// Its words, in lower case and without accents.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// Its words without the spaces.
    pub fn key(&self) -> &str {
        &self.key
    }
}

/// What a glance at a text tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Overlap {
    None,
    /// It is at most the label's beginning.
    Start,
    /// It takes a closer look.
    Possible,
}

fn plain_sign(c: char) -> char {
    match c {
        '−' | '➖' | '－' | '–' => '-',
        '＋' | '➕' => '+',
        '✕' | '✖' | '✗' | '✘' | '╳' | '⨯' | '❌' => '×',
        c => c,
    }
}

/// Whether the symbol at `at` is part of a word or number.
fn is_meaningful(text: &[char], at: usize) -> bool {
    let before = at.checked_sub(1).map_or(' ', |at| text[at]);
    let after = text.get(at + 1).copied().unwrap_or(' ');
    match text[at] {
        '+' | '#' => {
            let stem = text[..at].iter().rev().take_while(|c| c.is_alphanumeric() || **c == '+');
            let stem: Vec<_> = stem.take(6).filter(|c| **c != '+').collect();
            !after.is_alphanumeric() && (stem.len() == 1 || (text[at] == '+' && before.is_numeric()))
        }
        '-' => after.is_numeric() && before.is_whitespace(),
        '.' => before.is_numeric() && after.is_numeric(),
        '%' => before.is_numeric(),
        '$' | '€' | '£' | '¥' | '₹' => before.is_numeric() || after.is_numeric(),
        _ => false,
    }
}

fn is_sign(text: &[char], at: usize) -> bool {
    let is_hyphen = text[at] == '-' && at > 0 && at + 1 < text.len();
    !is_hyphen && OPPOSITE_SIGNS.iter().any(|(one, other)| one.contains(text[at]) || other.contains(text[at]))
}

/// Thai, Lao, Myanmar, Khmer, kana and Han.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{30ff}')
        || matches!(c, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{2ffff}')
}
