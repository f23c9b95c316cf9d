//! A label reduced to what it says.

use kashsearch_text::fold;

/// Signs that mean the opposite of each other.
const OPPOSITE_SIGNS: [(&str, &str); 3] = [("+", "-"), ("<‹«←◀◄", ">›»→▶►"), ("↑▲", "↓▼")];

/// A label's words, without case, accents or decoration. Symbols stay where they carry meaning: `C++`, `-5`, `×`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Phrase {
    pub(super) words: Vec<String>,
    /// The words without the spaces, which people put in different places.
    key: String,
    /// Signs beside the words, as in `Zoom +`.
    signs: String,
    /// How many words precede a remark in brackets, as in `Inbox (3)`.
    before_remark: Option<usize>,
    /// Whether it ends in `…`, as a name that a view cut short does.
    pub(super) is_clipped: bool,
}

impl Phrase {
    pub(crate) fn new(text: &str) -> Self {
        let characters: Vec<_> = text.chars().map(plain_sign).collect();
        let mut phrase = Self { is_clipped: text.ends_with('…') || text.ends_with("..."), ..Self::default() };
        let mut run = String::new();
        for (at, &c) in characters.iter().enumerate() {
            if is_meaningful(&characters, at) {
                phrase.push_words(&std::mem::take(&mut run));
                phrase.words.push(c.into());
            } else if c == '('
                && phrase.before_remark.is_none()
                && text.trim_end_matches(['*', ':', ' ']).ends_with(')')
            {
                phrase.push_words(&std::mem::take(&mut run));
                phrase.before_remark = Some(phrase.words.len());
            } else if c == '&' && characters.len() > 1 {
                run.push_str(" and ");
            } else {
                run.push(c);
                phrase.signs.extend(is_sign(&characters, at).then_some(c));
            }
        }
        phrase.push_words(&run);
        if phrase.words.is_empty() {
            let symbols: String = characters.iter().filter(|c| !c.is_whitespace() && **c != '\u{fe0f}').collect();
            phrase.words.extend((!symbols.is_empty()).then(|| symbols.replace("...", "…")));
            phrase.is_clipped = false;
        }
        phrase.join_numbers();
        phrase.key = phrase.words.iter().fold(String::new(), |key, word| {
            let parts_numbers = key.ends_with(char::is_numeric) && word.starts_with(char::is_numeric);
            key + if parts_numbers { " " } else { "" } + word
        });
        phrase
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

    pub(crate) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Whether the two say the same, letter for letter.
    pub(crate) fn is(&self, other: &Self) -> bool {
        self.key == other.key && !self.is_empty() && !self.has_opposite_sign(other)
    }

    /// Whether it is `core` with a remark in brackets after it.
    pub(super) fn is_annotated(&self, core: &Self) -> bool {
        self.before_remark == Some(core.words.len()) && self.words.starts_with(&core.words)
    }

    /// Whether `part`'s words are among its own, in a row.
    pub(super) fn contains(&self, part: &Self) -> bool {
        !part.is_empty() && self.words.windows(part.words.len()).any(|run| run == part.words)
    }

    /// Whether `text` has these words among its own, in a row. It is quick where the answer is no.
    pub(super) fn is_within(&self, text: &str) -> bool {
        let Some(word) = self.words.iter().max_by_key(|word| word.len()) else { return false };
        let is_plain = text.is_ascii() && !text.contains(['\'', '&']);
        let has_word = || text.as_bytes().windows(word.len()).any(|run| run.eq_ignore_ascii_case(word.as_bytes()));
        text.len() > self.key.len() && (!is_plain || has_word()) && Self::new(text).contains(self)
    }

    /// Like [`Self::is`], and quick where the answer is no.
    pub(super) fn is_said_by(&self, text: &str) -> bool {
        self.overlap(text) == Overlap::Possible && self.is(&Self::new(text))
    }

    /// Whether `other` is the whole of which this is the clipped start.
    pub(super) fn is_start_of(&self, other: &Self) -> bool {
        self.is_clipped && self.key.len() >= 12 && other.key.starts_with(&self.key)
    }

    pub(super) fn has_opposite_sign(&self, other: &Self) -> bool {
        let lean = |phrase: &Self, (one, other): (&str, &str)| {
            let has = |signs: &str| phrase.signs.chars().any(|sign| signs.contains(sign));
            i8::from(has(one)) - i8::from(has(other))
        };
        OPPOSITE_SIGNS.into_iter().any(|pair| lean(self, pair) * lean(other, pair) < 0)
    }

    /// How much of this phrase `text` may be, judged without allocating, since it is asked of every node.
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

    /// Whether `start` is the beginning of this phrase, and not all of it.
    pub(super) fn begins_with(&self, start: &Self) -> bool {
        !start.is_empty() && self.key.len() > start.key.len() && self.key.starts_with(&start.key)
    }

    pub(super) fn key(&self) -> &str {
        &self.key
    }
}

/// What a glance at a text tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Overlap {
    None,
    /// It is at most the phrase's beginning.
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
pub(super) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{30ff}')
        || matches!(c, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{2ffff}')
}
