//! What a line's own text shows.

use std::collections::{BTreeMap, BTreeSet};

use common::article::{self, Paragraph};
use common::flow::Line;
use common::terms::Terms;

use crate::markup::digest;

/// Shares of a line, from 0 to 1, which mean something when averaged over many lines too.
pub type Traits<T = f64> = [T; 9];
pub const LINKED: usize = 0;
pub const PROSE: usize = 1;
pub const ARTICLE: usize = 2;
pub const PRICE: usize = 7;

/// The words of a site's own small print and appeals.
static BOILERPLATE: Terms = Terms::new(
    "cookie*, privacy, terms of, all rights, ©, copyright, javascript, browser, newsletter*, subscribe, sign up, \
     sign in, log in, login, your email, your cart, affiliate, commission",
);
/// What marks a post or a review, rather than the site's own voice.
static FIRST_PERSON: Terms = Terms::new("i, my, me, ich, mein*, je, j, mon, mi, yo");

/// The traits of each line. `uses` is how often the page has its text, and `topic` what the page says it is about.
pub fn of(paragraphs: &[Paragraph<'_, '_>], in_article: &[bool], uses: &[f64], topic: &str) -> Vec<Traits> {
    let topic = BTreeSet::from_iter(keywords(topic));
    let words = Vec::from_iter(paragraphs.iter().map(|paragraph| keywords(&paragraph.line.text)));
    let mut of_article = BTreeMap::<u64, usize>::new();
    for word in words.iter().zip(in_article).filter(|(_, is_in)| **is_in).flat_map(|(words, _)| words) {
        *of_article.entry(*word).or_default() += 1;
    }
    let traits = |(line, paragraph): (usize, &Paragraph<'_, '_>)| {
        let text = &paragraph.line.text;
        let share = |is_wanted: &dyn Fn(&u64) -> bool| {
            words[line].iter().filter(|word| is_wanted(word)).count() as f64 / words[line].len().max(1) as f64
        };
        [
            paragraph.linked,
            f64::from(paragraph.is_prose()),
            f64::from(in_article[line]),
            share(&|word| topic.contains(word)),
            share(&|word| of_article.get(word).is_some_and(|uses| *uses > usize::from(in_article[line]))),
            f64::from(uses[line] > 1.0),
            f64::from(text.len() < 400 && BOILERPLATE.occur_in(text)),
            f64::from(text.len() < 60 && text.contains(['$', '€', '£', '¥', '₹'])),
            f64::from(FIRST_PERSON.occur_in(&text[..text.floor_char_boundary(200)])),
        ]
    };
    paragraphs.iter().enumerate().map(traits).collect()
}

/// How a line looks by itself.
pub fn look(paragraph: &Paragraph<'_, '_>) -> [f64; 11] {
    let Line { text, block, .. } = paragraph.line;
    let share =
        |is_of: fn(char) -> bool| text.chars().filter(|c| is_of(*c)).count() as f64 / paragraph.length.max(1) as f64;
    let level = block.tag().strip_prefix('h').and_then(|level| level.parse().ok());
    [
        paragraph.length as f64,
        share(char::is_numeric),
        share(char::is_uppercase),
        share(|c| matches!(c, ',' | '.' | '，' | '。')),
        f64::from(text.ends_with(['.', '!', '?', '。'])),
        f64::from(text.ends_with('…') || text.ends_with("...") || text.ends_with("…]")),
        level.unwrap_or(7.0),
        f64::from(block.tag() == "p"),
        f64::from(paragraph.line.start().is_bold()),
        f64::from(article::is_aside(paragraph)),
        f64::from(article::is_appeal(paragraph)),
    ]
}

/// The digests of the longer words in `text`, which tell what it is about.
fn keywords(text: &str) -> Vec<u64> {
    text.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 4).map(digest).collect()
}
