//! The ways in which a label may be written shorter, or otherwise, and still name the same thing.
//!
//! Each goes by the label's structure and by none of its words, so it holds in any language.

use kashsearch_language::keys::Chord;
use kashsearch_page::geometry::Rect;
use kashsearch_page::{Node, Role};
use kashsearch_text::number;

use super::{Folded, MAX_TEXT};

/// A control with more nodes than this is not taken apart.
const MAX_PARTS: usize = 120;
/// Two boxes on one line that are closer than this read as one phrase.
const WORD_GAP: i32 = 16;

/// Whether `wanted` is the label of `node` less a count, a shortcut, an icon or a code, or is one of its lines.
pub fn is_abridged(wanted: &Folded, node: Node<'_>, label: &str) -> bool {
    let is_said =
        |text: &str| wanted.is_said_by(text) || without_remark(text).is_some_and(|rest| wanted.is_said_by(rest));
    let is_built = node.descendants().nth(1).is_some() && node.descendants().nth(MAX_PARTS).is_none();
    is_said(label) || (is_built && (is_said(&without_badges(node)) || lines(node).iter().any(|line| is_said(line))))
}

/// How many words `wanted` has if they are the leading words of `text`, and the words that follow them.
///
/// Only white space ends a word, so `api-v2` does not lead `api-v2-old`, nor does a character lead a word of Chinese.
pub(crate) fn leading_words<'t>(wanted: &Folded, text: &'t str) -> Option<(usize, &'t str)> {
    let text = &text[..text.floor_char_boundary(MAX_TEXT)];
    let mut cuts = text.match_indices(char::is_whitespace).map(|(at, _)| text.split_at(at));
    let (start, rest) = cuts.find(|(start, _)| wanted.is_said_by(start))?;
    let words = start.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count();
    rest.contains(char::is_alphanumeric).then(|| (words, rest.trim()))
}

/// Whether the two differ only in how their numbers are written: `$25` and `$25.00`.
pub fn is_same_number(wanted: &str, label: &str, language: &str) -> bool {
    let unit = |word: &str| word.replace(|c: char| c.is_numeric() || ".,'".contains(c), "").to_lowercase();
    let is_equal = |asked: &str, said: &str| {
        let numbers = number::read(asked, "en").ok().zip(number::read(said, language).ok());
        // Version 1.10 is not version 1.1, but $1.10 is $1.1.
        let is_amount = |value: f64| value.fract() == 0.0 || unit(said).contains(|c: char| !c.is_alphabetic());
        numbers.is_some_and(|(a, b)| a.value() == b.value() && is_amount(a.value())) && unit(asked) == unit(said)
    };
    let (asked, said) = (wanted.split_whitespace(), label.split_whitespace());
    asked.clone().count() == said.clone().count()
        && asked.zip(said).all(|(asked, said)| Folded::new(asked).is_said_by(said) || is_equal(asked, said))
}

/// `text` without a closing shortcut, or without a count or a code in brackets at either end.
fn without_remark(text: &str) -> Option<&str> {
    let is_shortcut = |text: &str| text.parse::<Chord>().is_ok_and(|chord| chord.is_shortcut());
    let is_code = |text: &str| is_shortcut(text) || text.chars().all(|c| c.is_ascii_graphic() && !c.is_lowercase());
    let text = text.trim().trim_end_matches([':', '*', ' ']);
    let closing = text.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '[']));
    let opening = || text.strip_prefix(['(', '['])?.split_once([')', ']']).map(|(code, rest)| (rest, code));
    let bracketed = closing.or_else(opening).filter(|(_, code)| is_code(code));
    bracketed.or_else(|| text.rsplit_once(' ').filter(|(_, keys)| is_shortcut(keys))).map(|(rest, _)| rest)
}

/// The text of `node` without its keys, its icon font's words, and a count that has an element of its own.
fn without_badges(node: Node<'_>) -> String {
    let texts: Vec<_> = node.descendants().filter(|it| it.is_text() && !it.is_blank() && it.is_visible()).collect();
    let is_count = |text: Node<'_>| {
        let digits = text.raw_text().unwrap_or_default().trim().trim_matches(['(', ')', '+']);
        // Four digits with no separator are more likely a year or an id.
        let is_small = digits.split([',', '.']).all(|group| group.len() <= 3);
        let is_badge = text.parent().is_some_and(|parent| parent != node && !super::is_emphasis(parent));
        is_badge && is_small && number::parse(digits.trim_end_matches(['k', 'K']), "en").is_ok()
    };
    node.text_where(MAX_TEXT, |text| {
        let is_at_end = [texts.first(), texts.last()].contains(&Some(&text));
        let is_shortcut = || text.ancestors().take_while(|it| *it != node).any(|outer| outer.tag() == "kbd");
        let is_extra = || (is_at_end && is_count(text)) || text.is_icon_word() || is_shortcut();
        text.is_visible() && !is_extra()
    })
}

/// The lines of a label that has several, and the names of its pictures where those have a line of their own.
fn lines(node: Node<'_>) -> Vec<String> {
    let block_of = |part: Node<'_>| part.ancestors().find(|outer| outer.is_block() || *outer == node).map(Node::id);
    let mut runs: Vec<Vec<Node<'_>>> = Vec::new();
    let mut is_broken = true;
    for part in node.descendants().filter(|part| part.is_visible() || part.tag() == "br") {
        is_broken |= part.is_block();
        if part.is_text() || (part.role() == Role::Image && !part.name().is_empty()) {
            let is_broken = std::mem::take(&mut is_broken) || part.role() == Role::Image;
            match runs.last_mut().filter(|run| !is_broken && run[0].is_text() && block_of(run[0]) == block_of(part)) {
                Some(run) => run.push(part),
                None => runs.push(vec![part]),
            }
        }
    }
    let line = |run: &Vec<Node<'_>>| {
        let text = node.text_where(MAX_TEXT, |text| run.contains(&text));
        let rect = run.iter().filter(|part| !part.is_blank()).map(|part| part.rect()).reduce(|a, b| a.union(b))?;
        Some((if run[0].is_text() { text } else { run[0].name().into() }, rect))
    };
    let lines: Vec<_> = runs.iter().filter_map(line).filter(|(text, _)| text.contains(char::is_alphanumeric)).collect();
    // Each item of a flexible box is a block, so `Close` and `account` may be two that read as one phrase.
    let stands_apart = |(text, rect): &&(String, Rect)| {
        let touches = |other| other != *rect && rect.shares_line_with(other) && rect.gap(other).0 < WORD_GAP;
        text.contains(' ') || !lines.iter().any(|(_, other)| touches(*other))
    };
    lines.iter().filter(stands_apart).map(|(text, _)| text.clone()).collect()
}
