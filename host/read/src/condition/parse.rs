//! The grammar of conditions.

use kashsearch_text::{clip, number, squash};
use regex::RegexBuilder;

use super::{Claim, Clause, Comparison, ConditionError, Operator, Source, State, Test};
use crate::reading::kind::Kind;
use crate::reading::subject::Subject;
use crate::reading::words::{FENCE, after, around, before, gaps, is_one_of, unquote, without_article};

const SHOWN: &str = "visible|shown|displayed|present|showing|appears|appear|appeared|exists|exist";
const GONE: &str = "hidden|invisible|gone|absent|disappears|disappear|disappeared";
/// Words that may stand between a subject and what is said of it, and add nothing.
const LINKS: &str = "is|are|be|to|should|must|does|do|has|becomes|become|now|still";
const NEGATIONS: &str = "not|isn't|isn’t|aren't|aren’t|doesn't|doesn’t|don't|shouldn't|no longer";
/// After `not`, these begin messages such as "not found" more often than they name anything.
const MESSAGES: &str = "found|available|allowed|authorized|authorised|now|set|started";

const OPERATORS: [(&str, Option<Operator>); 5] = [
    ("contains|contain|includes|include", Some(Operator::Contains)),
    ("starts with|start with|begins with|begin with", Some(Operator::StartsWith)),
    ("ends with|end with", Some(Operator::EndsWith)),
    ("matches|match", None),
    ("has the value|has value|have the value|have value|equals|equal to|equal|set to|==|=", Some(Operator::Is)),
];

type Accepts = fn(&f64, &f64) -> bool;
const COMPARISONS: [(&str, Accepts); 5] = [
    ("at least|no fewer than|no less than|>=", f64::ge),
    ("at most|no more than|up to|<=", f64::le),
    ("more than|greater than|over|above|>", f64::gt),
    ("fewer than|less than|under|below|<", f64::lt),
    ("exactly|only|==|=", f64::eq),
];

/// Alternatives of conjunctions. A conjunction parts clauses only where each side is one: otherwise it is text.
pub(super) fn condition(text: &str) -> Result<Vec<Vec<Clause>>, ConditionError> {
    let text = after(text, "until|that").unwrap_or(text);
    let mut any_of = vec![Vec::new()];
    let mut rest = text;
    loop {
        let is_clause = |text: &str| !matches!(clause(text), Ok(None));
        let cut = around(rest, "and|&&|or|but")
            .find(|(left, right)| is_clause(left.trim_end_matches(',')) && is_clause(right));
        let words = cut.map_or(rest, |(left, _)| left.trim_end_matches(','));
        let parsed =
            clause(words)?.ok_or_else(|| ConditionError::NotUnderstood(clip(&squash(words), 80).into_owned()))?;
        any_of.last_mut().into_iter().for_each(|all_of: &mut Vec<_>| all_of.push(parsed.clone()));
        let Some((left, right)) = cut else { return Ok(any_of) };
        if after(rest[left.len()..].trim_start(), "or").is_some() {
            any_of.push(Vec::new());
        }
        rest = right;
    }
}

fn clause(source: &str) -> Result<Option<Clause>, ConditionError> {
    let inner = after(source, "not").filter(|rest| {
        let is_message = source.starts_with("Not") || after(rest, MESSAGES).is_some();
        !(is_message && before(rest.trim_end_matches('.'), SHOWN).is_some())
    });
    let text = inner.unwrap_or(source);
    let text =
        text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).filter(|_| inner.is_some()).unwrap_or(text);
    // A closing full stop ends a sentence, but may be part of a value.
    let sentence = text.strip_suffix('.').unwrap_or(text);
    let compared = comparison_of_text(text)?;
    let is_of_page = |(_, claim): &(bool, Claim)| !matches!(claim, Claim::Text(Source::Value(_), _));
    let claim = compared.clone().filter(is_of_page).or_else(|| predicate(sentence)).or_else(|| count(sentence));
    Ok(claim.or(compared).map(|(is_negated, claim)| Clause { is_negated: is_negated != inner.is_some(), claim }))
}

/// `X visible`, `X is not disabled` and the like.
fn predicate(text: &str) -> Option<(bool, Claim)> {
    let text = before(text, "on the page|on page|on the screen|on screen|any more|anymore|again").unwrap_or(text);
    let presence = before(text, SHOWN).map(|rest| (rest, false)).or(before(text, GONE).map(|rest| (rest, true)));
    let state = State::ending(text);
    let (mut subject, mut is_negated) = presence.or(state.map(|(rest, _, is_opposite)| (rest, is_opposite)))?;
    // Each verb is taken off once, from the right, so that `What to do is visible` keeps its subject.
    for words in ["now|still", "be|become", "to", NEGATIONS, LINKS] {
        let is_bare_to = words == "to" && before(text, "appear|disappear|exist").is_none() && !text.contains(" to be");
        if let Some(rest) = before(subject, words).filter(|rest| !rest.is_empty() && !is_bare_to) {
            (subject, is_negated) = (rest, is_negated != (words == NEGATIONS));
        }
    }
    if squash(unquote(subject)).is_empty() || is_one_of(subject, LINKS) || is_one_of(subject, NEGATIONS) {
        return None;
    }
    let claim = match state.filter(|_| presence.is_none()) {
        Some((_, state, _)) => Claim::State(subject.to_owned(), state),
        None => Claim::Visible(subject.to_owned()),
    };
    // `Note contains not visible` compares text.
    before(subject, "contains|contain|matches").is_none().then_some((is_negated, claim))
}

/// `3 links`, `there are at least 2 rows`, `the table has 5 rows`, `link count is 3`, `rows > 2`.
fn count(text: &str) -> Option<(bool, Claim)> {
    let text = after(text, "there are|there is|page has|the page has").unwrap_or(text);
    let claim = |things: &str, comparison| {
        let is_countable = Subject::readings(things).iter().any(|subject| subject.kind.is_some());
        is_countable.then(|| (false, Claim::Count(things.to_owned(), comparison)))
    };
    let leading = || leading_comparison(text).and_then(|(comparison, things)| claim(things, comparison));
    let owned = || {
        let (container, rest) = around(text, "has|have|contains|shows").next()?;
        let (comparison, things) = leading_comparison(rest)?;
        claim(&format!("{things} in {container}"), comparison)
    };
    let trailing = || {
        gaps(text).find_map(|(left, right)| {
            let (comparison, "") = leading_comparison(after(right, "is|equals").unwrap_or(right))? else { return None };
            let left = without_article(left);
            let is_plural = left.ends_with('s') && right.starts_with(['<', '>']) && Kind::ending(left).is_some();
            let things = after(left, "count of|number of").or(before(left, "count")).or(is_plural.then_some(left))?;
            claim(things, comparison)
        })
    };
    leading().or_else(owned).or_else(trailing)
}

/// The comparison that `text` starts with, and the rest.
pub(super) fn leading_comparison(text: &str) -> Option<(Comparison, &str)> {
    let worded = COMPARISONS.iter().find_map(|(words, accepts)| Some((after(text, words)?, *accepts)));
    let (rest, accepts) = worded.unwrap_or((text, f64::eq));
    let (word, rest) = rest.split_once(' ').unwrap_or((rest, ""));
    let spelled = "zero one two three four five six seven eight nine ten".split(' ').position(|it| is_one_of(word, it));
    let number = spelled.or(is_one_of(word, "no").then_some(0)).map(|number| number as f64);
    // Only after the words of a comparison is `1.2M` sure to be a number.
    let read = if worded.is_some() { number::read } else { number::parse };
    let number = number.or_else(|| Some(read(word, "en").ok()?.value()))?;
    let open_ended = [("or more", f64::ge as Accepts), ("or fewer|or less", f64::le)];
    let open_ended = open_ended.iter().find_map(|(words, accepts)| Some((after(rest, words)?, *accepts)));
    let (rest, accepts) = open_ended.unwrap_or((rest, accepts));
    Some((Comparison { accepts, number }, rest))
}

/// `title contains X`, `Email is not X`, `Total is over 5`.
fn comparison_of_text(text: &str) -> Result<Option<(bool, Claim)>, ConditionError> {
    let found = gaps(text).find_map(|(subject, rest)| operator(rest).map(|operator| (source_of(subject), operator)));
    let shown = || {
        let (subject, value) = around(text, "shows|says|has text|has the text").next()?;
        let is_page = matches!(source_of(subject), Source::Page);
        Some((source_of(subject), (false, Some(if is_page { Operator::Contains } else { Operator::Is }), value)))
    };
    let Some((source, (is_negated, operator, value))) = found.or_else(shown) else { return Ok(None) };
    let is_comparison = |value: &str| COMPARISONS[..4].iter().any(|(words, _)| after(value, words).is_some());
    let test = match (operator, leading_comparison(value)) {
        (None, _) => Test::Matches(pattern(unquote(value))?),
        (Some(Operator::Is), Some((comparison, ""))) if is_comparison(value) => Test::Number(comparison),
        (Some(Operator::Is), _) if is_one_of(value, "empty|blank") => Test::Literal(Operator::Is, "\"\"".into()),
        // `the page is loaded` and `Title is visible` are about no text.
        (Some(Operator::Is), _) if is_one_of(value, SHOWN) || is_one_of(value, GONE) => return Ok(None),
        (Some(Operator::Is), _) if matches!(source, Source::Page) && !text.to_lowercase().contains("text") => {
            return Ok(None);
        }
        (Some(operator), _) if operator != Operator::Is && squash(unquote(value)).is_empty() => return Ok(None),
        (Some(operator), _) => Test::Literal(operator, value.to_owned()),
    };
    Ok(Some((is_negated, Claim::Text(source, test))))
}

/// Whether the operator that `text` starts with is negated, which it is (none for `matches`), and its operand.
fn operator(text: &str) -> Option<(bool, Option<Operator>, &str)> {
    if let Some(value) = after(text, "!=") {
        return Some((true, Some(Operator::Is), value)).filter(|_| !value.is_empty());
    }
    let rest = after(text, "is|does|should|must|to").unwrap_or(text);
    let denied = after(rest, NEGATIONS);
    let rest = denied.unwrap_or(rest);
    let named = OPERATORS.iter().find_map(|(words, operator)| Some((*operator, after(rest, words)?)));
    let equates = after(text, "is|isn't|isn’t").is_some() || text.starts_with(['<', '>']);
    let plain = after(rest, "be").filter(|_| rest != text).or(equates.then_some(rest));
    let (operator, value) = named.or(plain.map(|value| (Some(Operator::Is), value)))?;
    (!value.is_empty()).then_some((denied.is_some(), operator, value))
}

fn source_of(subject: &str) -> Source {
    let bare = without_article(subject);
    let bare = after(bare, "current").unwrap_or(bare);
    let property = after(bare, "page|page's|document|tab").unwrap_or(bare);
    if is_one_of(property, "title") {
        Source::Title
    } else if is_one_of(property, "url") || (property != bare && is_one_of(property, "address")) {
        Source::Url
    } else if is_one_of(property, "|text") || (property != bare && is_one_of(property, "content|body")) {
        Source::Page
    } else {
        let field = after(bare, "value of|text of").or(before(bare, "value")).filter(|field| !field.is_empty());
        Source::Value(field.map_or(subject, |field| field.trim_end_matches("'s")).to_owned())
    }
}

fn pattern(text: &str) -> Result<regex::Regex, ConditionError> {
    // Slashes may be a script's delimiters or a path's own; a path keeps one between its parts.
    let delimited = text.strip_prefix('/').and_then(|rest| rest.strip_suffix("/i").or(rest.strip_suffix('/')));
    let source = delimited.filter(|inner| !inner.is_empty() && !inner.replace("\\/", "").contains('/')).unwrap_or(text);
    let is_value = [false, true].into_iter().cycle();
    let piece = |(piece, is_value): (&str, bool)| if is_value { regex::escape(piece) } else { piece.into() };
    let source: String = source.split(FENCE).zip(is_value).map(piece).collect();
    RegexBuilder::new(&source).case_insensitive(true).build().map_err(|error| ConditionError::BadPattern {
        pattern: clip(&squash(text), 80).into_owned(),
        cause: error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned(),
    })
}
