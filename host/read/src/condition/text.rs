//! Judges text: the title, the address, all of the page, or a value.

use kashsearch_language::condition::{ConditionError, Operator, Test};
use kashsearch_page::{Node, Page};
use kashsearch_text::escape::quote;
use kashsearch_text::number::{self, NumberError};
use kashsearch_text::squash;
use percent_encoding::percent_decode_str;

use super::Finding;
use crate::reading::flow::{Flow, excerpt};
use crate::reading::phrase::Phrase;

pub(super) fn title(test: &Test, page: &Page) -> Result<Finding, ConditionError> {
    let title = squash(page.title());
    Ok(Finding { is_true: passes_at(test, &title, page.root())?, actual: format!("title is {}", quote(&title, 120)) })
}

pub(super) fn url(test: &Test, page: &Page) -> Finding {
    let results: Vec<_> = spellings(page.url(), test).iter().map(|url| passes(test, url)).collect();
    let is_true = if results.contains(&Some(true)) { Some(true) } else { results[0] };
    Finding { is_true, actual: format!("url is {}", quote(page.url(), 200)) }
}

pub(super) fn page(test: &Test, page: &Page) -> Finding {
    let flow = Flow::visible(page, page.root().span());
    let text = flow.text().replace(['\n', '\t', '\r'], " ");
    let found = match test {
        Test::Literal(Operator::Contains, operand) => {
            let phrase = Phrase::new(&operand.text);
            flow.search(|text| phrase.find_in(text).next()).into_iter().next()
        }
        Test::Matches(pattern) => pattern.find(&text).map(|found| found.range()),
        _ => None,
    };
    let is_true = if found.is_some() { Some(true) } else { passes(test, &text) };
    let is_true = is_true.filter(|holds| *holds || !page.is_truncated());
    let actual = match (found, test) {
        (Some(found), _) => format!("the page has {}", quote(excerpt(flow.text(), found), 80)),
        (None, Test::Literal(Operator::Contains, operand)) => {
            let advice = if is_true.is_none() { ", but a part of it; quote exact text" } else { "" };
            format!("the page has no {}{advice}", quote(&operand.text, 60))
        }
        (None, _) => format!("the page's text is {}", quote(&text, 80)),
    };
    Finding { is_true, actual }
}

/// Like [`passes`], for the value at `node`, in whose language a number is read.
pub(super) fn passes_at(test: &Test, text: &str, node: Node<'_>) -> Result<Option<bool>, ConditionError> {
    let Test::Number(comparison) = test else { return Ok(passes(test, text)) };
    match number::read(text, node.value_language()) {
        Ok(number) => Ok(Some(comparison.holds_for(number.value()))),
        Err(NumberError::NotANumber) => Ok(None),
        Err(cause) => Err(ConditionError::AmbiguousNumber { text: quote(text, 60), cause: cause.to_string() }),
    }
}

/// Whether `text` passes. None if that is unclear.
fn passes(test: &Test, text: &str) -> Option<bool> {
    match test {
        Test::Matches(pattern) => Some(pattern.is_match(text)),
        Test::Number(_) => None,
        Test::Literal(operator, operand) => {
            let is_true = holds(*operator, &operand.text, text);
            (is_true || !operand.parts.iter().any(|part| holds(*operator, part, text))).then_some(is_true)
        }
    }
}

fn holds(operator: Operator, operand: &str, text: &str) -> bool {
    let phrase = Phrase::new(operand);
    match operator {
        Operator::Is => phrase.is(text) || (text.is_empty() && operand.is_empty()),
        Operator::Contains => phrase.find_in(text).next().is_some(),
        Operator::StartsWith => phrase.find_in(text).next().is_some_and(|found| found.start == 0),
        Operator::EndsWith => phrase.ends(text),
    }
}

/// The ways to write an address that a test may be using: decoded, and for a whole one, without scheme or host.
fn spellings(url: &str, test: &Test) -> Vec<String> {
    let mut spellings = vec![url.to_owned(), percent_decode_str(url).decode_utf8_lossy().into_owned()];
    if let Test::Literal(Operator::Is | Operator::StartsWith, _) = test {
        for whole in spellings.clone() {
            let from_host = whole.split_once("://").map_or(&*whole, |(_, rest)| rest);
            let from_path = from_host.find('/').map_or("/", |at| &from_host[at..]);
            let parts = [&*whole, from_host, from_path].into_iter();
            spellings.extend(parts.flat_map(|part| [part, part.strip_suffix('/').unwrap_or(part)]).map(String::from));
        }
    }
    spellings.retain(|spelling| !spelling.is_empty() || url.is_empty());
    spellings
}
