//! Judges one claim against a page.

use kashsearch_page::refs::{Label, Ref, Refs};
use kashsearch_page::{Node, Page, Role};
use kashsearch_report::notation;
use kashsearch_text::escape::quote;
use kashsearch_text::number::{self, NumberError};
use kashsearch_text::{list, squash};
use percent_encoding::percent_decode_str;

use super::{Claim, ConditionError, Finding, Operator, Source, State, Test, presence};
use crate::reading::flow::{Flow, excerpt};
use crate::reading::kind::Kind;
use crate::reading::pairs::pairs;
use crate::reading::phrase::{Phrase, bare_label};
use crate::reading::subject::{Subject, controls, value_of};
use crate::reading::words::{around, is_one_of, quoted, unquote, without_article};

/// How many elements a verdict names.
const MAX_LISTED: usize = 3;

pub(super) fn claim(claim: &Claim, page: &Page, refs: &mut Refs) -> Result<Finding, ConditionError> {
    Ok(match claim {
        Claim::Visible(words) => presence::visible(words, page, refs),
        Claim::Count(things, comparison) => presence::counted(things, *comparison, page),
        Claim::State(words, state) => in_state(words, *state, page, refs),
        Claim::Text(Source::Value(words), test) => has_value(words, test, page, refs)?,
        Claim::Text(Source::Title, test) => {
            let title = squash(page.title());
            Finding { is_true: test.on_value(&title, page.root())?, actual: format!("title is {}", quote(&title, 120)) }
        }
        Claim::Text(Source::Url, test) => {
            let results: Vec<_> = spellings(page.url(), test).iter().map(|url| test.on(url)).collect();
            let is_true = if results.contains(&Some(true)) { Some(true) } else { results[0] };
            Finding { is_true, actual: format!("url is {}", quote(page.url(), 200)) }
        }
        Claim::Text(Source::Page, test) => page_text(test, page),
    })
}

impl Test {
    /// Like [`Self::on`], for the value at `node`, in whose language a number is read.
    fn on_value(&self, text: &str, node: Node<'_>) -> Result<Option<bool>, ConditionError> {
        let Self::Number(comparison) = self else { return Ok(self.on(text)) };
        // These fields hold their number as a program writes it.
        let is_plain = node.role() == Role::Slider || node.input_type().is_some_and(|kind| kind == "number");
        match number::read(text, if is_plain { "en" } else { node.language() }) {
            Ok(number) => Ok(Some(comparison.holds_for(number.value()))),
            Err(NumberError::NotANumber) => Ok(None),
            Err(cause) => Err(ConditionError::AmbiguousNumber { text: quote(text, 60), cause: cause.to_string() }),
        }
    }

    /// Whether `text` passes; none if that is unclear.
    fn on(&self, text: &str) -> Option<bool> {
        match self {
            Self::Matches(pattern) => Some(pattern.is_match(text)),
            Self::Number(_) => None,
            Self::Literal(operator, operand) => {
                let holds = operator.holds(unquote(operand), text);
                // Unquoted, `a or b` and a closing full stop may be the sentence's and not the value's.
                let parts = around(operand, "and|or|nor").flat_map(|(left, right)| [left, right]);
                let mut parts = parts.chain(operand.strip_suffix('.'));
                let is_unclear = quoted(operand).is_none() && parts.any(|part| operator.holds(unquote(part), text));
                (holds || !is_unclear).then_some(holds)
            }
        }
    }
}

impl Operator {
    fn holds(self, operand: &str, text: &str) -> bool {
        let phrase = Phrase::new(operand);
        match self {
            Self::Is => phrase.is(text) || (text.is_empty() && squash(operand).is_empty()),
            Self::Contains => phrase.find_in(text).next().is_some(),
            Self::StartsWith => phrase.find_in(text).next().is_some_and(|found| found.start == 0),
            Self::EndsWith => phrase.ends(text),
        }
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

fn page_text(test: &Test, page: &Page) -> Finding {
    let flow = Flow::visible(page, page.root().span());
    let text = flow.text().replace(['\n', '\t', '\r'], " ");
    let found = match test {
        Test::Literal(Operator::Contains, operand) => {
            let phrase = Phrase::new(unquote(operand));
            flow.search(|text| phrase.find_in(text).next()).into_iter().next()
        }
        Test::Matches(pattern) => pattern.find(&text).map(|found| found.range()),
        _ => None,
    };
    let is_true =
        if found.is_some() { Some(true) } else { test.on(&text) }.filter(|holds| *holds || !page.is_truncated());
    let actual = match (found, test) {
        (Some(found), _) => format!("the page has {}", quote(excerpt(flow.text(), found), 80)),
        (None, Test::Literal(Operator::Contains, operand)) => {
            let advice = if is_true.is_none() { ", but a part of it; quote exact text" } else { "" };
            format!("the page has no {}{advice}", quote(unquote(operand), 60))
        }
        (None, _) => format!("the page's text is {}", quote(&text, 80)),
    };
    Finding { is_true, actual }
}

fn in_state(words: &str, state: State, page: &Page, refs: &mut Refs) -> Finding {
    let is_overlay = |(_, kind): (&str, Kind)| matches!(kind.noun(), "dialog" | "menu");
    let nodes = match named(words, page, refs) {
        Ok(nodes) => nodes,
        Err(finding) => return finding,
    };
    let judged: Vec<_> = nodes.iter().filter_map(|node| Some((*node, state.of(*node)?))).collect();
    if judged.is_empty() && state.is_openness() && Kind::ending(words).is_some_and(is_overlay) {
        return presence::visible(words, page, refs);
    }
    if nodes.is_empty() {
        let findings = beside(words, page).into_iter().map(|(value, actual, _)| (state.named_by(&value), actual));
        return unanimous(findings.collect()).unwrap_or_else(|| missing(words, page, refs));
    }
    let findings = judged.into_iter().enumerate().map(|(index, (node, holds))| {
        let label = Label::with_ref(node, (index < MAX_LISTED).then(|| refs.of(node)));
        (Some(holds), format!("{label} is {}", state.word(holds)))
    });
    unanimous(findings.collect()).unwrap_or_else(|| {
        Finding::undecided(format!(
            "{} is neither {} nor {}",
            notation::control(nodes[0], refs),
            state.word(true),
            state.word(false)
        ))
    })
}

fn has_value(words: &str, test: &Test, page: &Page, refs: &mut Refs) -> Result<Finding, ConditionError> {
    let nodes = match named(words, page, refs) {
        Ok(nodes) => nodes,
        Err(finding) => return Ok(finding),
    };
    if let Some(field) = nodes.iter().find(|node| node.is_password()) {
        let label = Label::of(*field, refs);
        return Ok(Finding::undecided(format!("{label} is a password; only filled or empty is told")));
    }
    // `the heading is Inbox` and `the alert contains Saved` are about an element's text.
    let is_kind_alone = matches!(Kind::ending(without_article(words)), Some(("", _))) || words.parse::<Ref>().is_ok();
    let reads_text = is_kind_alone || matches!(test, Test::Literal(Operator::Contains, _) | Test::Matches(_));
    let text_of = |node: Node<'_>| (reads_text && (is_kind_alone || !node.is_control())).then(|| node.text());
    let values = nodes.iter().filter_map(|node| Some((*node, squash(&value_of(*node).or_else(|| text_of(*node))?))));
    let mut findings = Vec::new();
    for (node, value) in values {
        let label = Label::with_ref(node, (findings.len() < MAX_LISTED && node.is_control()).then(|| refs.of(node)));
        let subject =
            if node.name().is_empty() || node.name() == value { label.kind.into() } else { label.to_string() };
        findings.push((test.on_value(&value, node)?, format!("{subject} is {}", quote(&value, 120))));
    }
    if findings.is_empty() {
        for (value, actual, node) in beside(words, page) {
            findings.push((test.on_value(&value, node)?, actual));
        }
    }
    let is_page = is_one_of(without_article(words), "body|content") && reads_text;
    Ok(unanimous(findings).unwrap_or_else(|| if is_page { page_text(test, page) } else { missing(words, page, refs) }))
}

/// The elements that a ref or a label names.
fn named<'a>(words: &str, page: &'a Page, refs: &mut Refs) -> Result<Vec<Node<'a>>, Finding> {
    let Ok(id) = words.parse::<Ref>() else { return Ok(controls(page, words)) };
    refs.lookup(page, id).map(|node| vec![node]).map_err(|stale| Finding::undecided(stale.to_string()))
}

/// The values beside the label `words`, each with the sentence that says so and the label's node.
fn beside<'a>(words: &str, page: &'a Page) -> Vec<(String, String, Node<'a>)> {
    let readings = Subject::readings(words).into_iter().filter(|subject| subject.kind.is_none());
    let mut found = readings.map(|subject| {
        let label = bare_label(subject.name);
        let pairs = subject.places(page).into_iter().flat_map(|place| pairs(page, place));
        let pairs = pairs.filter(|pair| bare_label(&pair.label) == label);
        let said = |label: &str, value: &str| format!("{} is {}", quote(label, 60), quote(value, 120));
        pairs.map(|pair| (pair.value.clone(), said(&pair.label, &pair.value), pair.node)).collect::<Vec<_>>()
    });
    found.find(|values| !values.is_empty()).unwrap_or_default()
}

/// The finding that all of several like-named elements agree on; none if there are none.
fn unanimous(findings: Vec<(Option<bool>, String)>) -> Option<Finding> {
    let (first, actual) = findings.first()?.clone();
    if findings.iter().all(|(is_true, _)| *is_true == first) {
        return Some(Finding { is_true: first, actual });
    }
    let listed = list(findings.into_iter().map(|(_, actual)| actual), MAX_LISTED, "other");
    Some(Finding::undecided(format!("several have that name: {listed}; name one by its ref or row")))
}

fn missing(words: &str, page: &Page, refs: &mut Refs) -> Finding {
    let name = Subject::readings(words)
        .iter()
        .filter(|it| it.container.is_none())
        .map(|it| it.name)
        .rfind(|it| !it.is_empty());
    let phrase = Phrase::new(name.unwrap_or(words));
    let near = page.controls().filter(|control| phrase.find_in(control.name()).next().is_some());
    let near = near.min_by_key(|control| (control.visibility(), control.name().len())).map(|control| {
        let note = if control.is_visible() { "" } else { " hidden" };
        format!("; closest: {}{note}", notation::control(control, refs))
    });
    Finding::undecided(format!(
        "no control or value is labelled {}{}",
        quote(unquote(words), 60),
        near.unwrap_or_default()
    ))
}
