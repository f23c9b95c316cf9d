//! The tokenizer: splits what an agent wrote into words, and matches phrases against them.
//!
//! Invariant: only a bare word ever equals a keyword; quoted text and placeholders never do.

use std::borrow::Cow;
use std::ops::Range;

use kashsearch_text::values::placeholders;
use rustc_hash::FxHashMap;

use crate::keys::ends_with_modifier;

const QUOTES: [(char, char); 9] =
    [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’'), ('„', '“'), ('«', '»'), ('「', '」'), ('『', '』')];

/// What stands before a CSS selector. With the quotation after it, it is one token.
pub(crate) const CSS: &str = "css=";

/// Alternatives separated by `|`, each of one or more lower-case words: `next to|beside`.
pub(crate) type Phrases = &'static str;

/// A word, a quotation or a punctuation mark.
#[derive(Debug, Clone)]
struct Token {
    range: Range<usize>,
    is_quoted: bool,
}

/// A text with its tokens.
#[derive(Debug, Clone)]
pub(crate) struct Tokens {
    source: String,
    tokens: Vec<Token>,
}

impl Tokens {
    pub(crate) fn new(source: &str) -> Self {
        Self { source: source.into(), tokens: tokenize(source) }
    }

    pub(crate) fn words(&self) -> Words<'_> {
        Words { source: &self.source, tokens: &self.tokens }
    }
}

/// The tokens of `source`. A quote that is never closed is an ordinary character.
fn tokenize(source: &str) -> Vec<Token> {
    let mut values = placeholders(source).map(|(range, _)| range).peekable();
    let (mut tokens, mut at) = (Vec::new(), 0);
    let mut closers = Closers::default();
    while let Some(first) = source[at..].chars().next() {
        let start = at;
        let selector =
            source[start..].starts_with(CSS).then(|| quotation_length(source, start + CSS.len(), &mut closers));
        if let Some(length) = selector.flatten() {
            at += CSS.len() + length;
            tokens.push(Token { range: start..at, is_quoted: false });
            continue;
        }
        let quotation = quotation_length(source, start, &mut closers);
        at += quotation.unwrap_or(first.len_utf8());
        if is_gap(first) {
            continue;
        }
        if quotation.is_none() && !starts_with_mark(source, start) {
            at = start;
            while let Some(c) = source[at..].chars().next().filter(|c| !is_gap(*c) && !starts_with_mark(source, at)) {
                while values.next_if(|value| value.start < at).is_some() {}
                at = values.next_if(|value| value.start == at).map_or(at + c.len_utf8(), |value| value.end);
            }
        }
        tokens.push(Token { range: start..at, is_quoted: quotation.is_some() });
    }
    tokens
}

fn is_gap(c: char) -> bool {
    (c.is_whitespace() && c != '\n') || c == '\u{feff}'
}

fn starts_with_mark(source: &str, at: usize) -> bool {
    let (before, mut rest) = (&source[..at], source[at..].chars());
    let (mark, next) = (rest.next(), rest.next());
    // `Ctrl+,` and `Ctrl+.` are keys, but the comma of `C++,` ends a word.
    let is_key = || before.strip_suffix('+').is_some_and(ends_with_modifier);
    match mark {
        Some(',') if before.ends_with(|c: char| c.is_ascii_digit()) && next.is_some_and(|c| c.is_ascii_digit()) => {
            false
        }
        Some(',') => !is_key(),
        Some('\n' | '，' | '。') => true,
        Some('.' | ';' | ':') => next.is_none_or(char::is_whitespace) && !before.ends_with('.') && !is_key(),
        _ => false,
    }
}

/// For each kind of quote that has been met, where in the source it could close: unescaped, and at all.
type Closers = FxHashMap<char, [Vec<usize>; 2]>;

/// A quote closes only where a word ends, so apostrophes and inner quotes stay in the text.
fn quotation_length(source: &str, start: usize, closers: &mut Closers) -> Option<usize> {
    let (_, close) = *QUOTES.iter().find(|(open, _)| source[start..].starts_with(*open))?;
    let places = closers.entry(close).or_insert_with(|| {
        let ends_word = |at: &usize| {
            let next = source[at + close.len_utf8()..].chars().next();
            next.is_none_or(|c| c.is_whitespace() || ",.;:!)，。".contains(c))
        };
        let all: Vec<_> = source.match_indices(close).map(|(at, _)| at).filter(ends_word).collect();
        // An escaped one serves if there is no other, since a path may end in a backslash.
        [all.iter().copied().filter(|at| !source[..*at].ends_with('\\')).collect(), all]
    });
    let at = places.iter().find_map(|places| places.get(places.partition_point(|at| *at <= start)))?;
    Some(at + close.len_utf8() - start)
}

/// A run of tokens.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Words<'a> {
    source: &'a str,
    tokens: &'a [Token],
}

impl<'a> Words<'a> {
    pub(crate) fn len(self) -> usize {
        self.tokens.len()
    }

    pub(crate) fn is_empty(self) -> bool {
        self.tokens.is_empty()
    }

    /// The first `count` tokens.
    pub(crate) fn take(self, count: usize) -> Self {
        Self { tokens: &self.tokens[..count.min(self.len())], ..self }
    }

    /// All but the first `count` tokens.
    pub(crate) fn skip(self, count: usize) -> Self {
        Self { tokens: &self.tokens[count.min(self.len())..], ..self }
    }

    /// The tokens at these places.
    pub(crate) fn slice(self, range: Range<usize>) -> Self {
        self.take(range.end).skip(range.start)
    }

    /// The last token, if there is one.
    pub(crate) fn last(self) -> Self {
        self.skip(self.len().saturating_sub(1))
    }

    /// Each token by itself.
    pub(crate) fn each(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        self.tokens.chunks(1).map(move |tokens| Self { tokens, ..self })
    }

    /// The words as they were written, with their quotes and spacing.
    pub(crate) fn written(self) -> &'a str {
        let ends = self.tokens.first().zip(self.tokens.last());
        ends.map_or("", |(first, last)| &self.source[first.range.start..last.range.end])
    }

    /// Whether they are one quotation.
    pub(crate) fn is_quoted(self) -> bool {
        matches!(self.tokens, [only] if only.is_quoted)
    }

    /// What they say: a quotation's content, or else the words as written.
    pub(crate) fn text(self) -> Cow<'a, str> {
        let mut inner = self.written().chars();
        match inner.next().and(inner.next_back()).filter(|_| self.is_quoted()) {
            Some(close) => inner.as_str().replace(&format!("\\{close}"), &close.to_string()).into(),
            None => self.written().into(),
        }
    }

    /// Whether they start with a capital letter, as a label or a sentence does.
    pub(crate) fn is_capitalized(self) -> bool {
        self.written().starts_with(char::is_uppercase)
    }

    /// Whether they hold no name, number, quotation or value, and so single nothing out.
    pub(crate) fn names_nothing(self) -> bool {
        let is_plain = |c: char| c.is_lowercase() || c.is_whitespace() || ",.'’-".contains(c);
        self.written().chars().all(is_plain) && !self.each().any(Self::is_quoted)
    }

    /// The whole number that they are, in digits or as a word up to ten.
    pub(crate) fn count(self) -> Option<u32> {
        let mut names = "zero one two three four five six seven eight nine ten".split(' ').zip(0..);
        self.written().parse().ok().or_else(|| names.find(|(name, _)| self.is(name)).map(|(_, number)| number))
    }

    /// What is written before a closing `'s`.
    pub(crate) fn before_possessive(self) -> Option<&'a str> {
        self.written().strip_suffix("'s").or(self.written().strip_suffix("’s"))
    }

    /// Whether they are one of `phrases`.
    pub(crate) fn is(self, phrases: Phrases) -> bool {
        self.after(phrases).is_some_and(Self::is_empty)
    }

    /// What follows the longest of `phrases` that they start with.
    pub(crate) fn after(self, phrases: Phrases) -> Option<Self> {
        let lengths = phrases.split('|').filter_map(|phrase| common_length(self.each(), phrase.split(' ')));
        lengths.max().map(|length| self.skip(length))
    }

    /// The entry of `table` with the longest phrase that they start with, and what follows that phrase.
    pub(crate) fn after_one_of<T: Copy>(self, table: &[(T, Phrases)]) -> Option<(T, Self)> {
        let matches = table.iter().filter_map(|(entry, phrases)| Some((*entry, self.after(phrases)?)));
        matches.min_by_key(|(_, rest)| rest.len())
    }

    /// What precedes the longest of `phrases` that they end with.
    pub(crate) fn before(self, phrases: Phrases) -> Option<Self> {
        let lengths = phrases.split('|').filter_map(|phrase| common_length(self.each().rev(), phrase.rsplit(' ')));
        lengths.max().map(|length| self.take(self.len() - length))
    }

    /// Without any of `phrases` at the start.
    pub(crate) fn trim_start(self, phrases: Phrases) -> Self {
        std::iter::successors(Some(self), |words| words.after(phrases)).last().unwrap_or(self)
    }

    /// Without any of `phrases` at the end.
    pub(crate) fn trim_end(self, phrases: Phrases) -> Self {
        std::iter::successors(Some(self), |words| words.before(phrases)).last().unwrap_or(self)
    }

    /// Each way to cut them at one of `phrases` with words on both sides, from the left.
    pub(crate) fn splits(self, phrases: Phrases) -> impl DoubleEndedIterator<Item = (Self, Self)> {
        let split = move |at| Some((self.take(at), self.skip(at).after(phrases).filter(|rest| !rest.is_empty())?));
        (1..self.len()).filter_map(split)
    }

    /// The words on either side of each `and` or `or`.
    pub(crate) fn alternatives(self) -> impl Iterator<Item = Self> {
        self.splits("and|or|nor").flat_map(|(left, right)| [left, right])
    }

    /// The items of a list such as `a, b and c`.
    pub(crate) fn items(self) -> Vec<Self> {
        let (mut items, mut rest) = (Vec::new(), self);
        while let Some((item, more)) = rest.splits(", and|,|and").next() {
            items.push(item);
            rest = more;
        }
        items.push(rest);
        items
    }
}

fn common_length<'a>(
    mut words: impl Iterator<Item = Words<'a>>,
    mut phrase: impl Iterator<Item = &'static str>,
) -> Option<usize> {
    let is_same =
        |word: &str, part: &str| word.len() == part.len() && word.chars().flat_map(char::to_lowercase).eq(part.chars());
    phrase.try_fold(0, |length, part| is_same(words.next()?.written(), part).then_some(length + 1))
}
