//! Parses conditions.
//!
//! ```text
//! condition = clause (("and" | "or") clause)*
//! clause    = ["not"] (target ["is"] ["not"] (presence | state) | source ["not"] operator text | count | logged)
//! logged    = number faults | "request" [method] address "is" ["not"] status
//! ```

use std::ops::RangeInclusive;

use kashsearch_text::values::{Values, placeholders};
use kashsearch_text::{clip, number, squash};
use regex::{Regex, RegexBuilder};

use super::{
    Bound, Claim, Clause, Comparison, ConditionError, Countable, Logged, Operand, Operator, Source, State, Test,
    ValueClaim,
};
use crate::target::{Kind, Target};
use crate::token::{Phrases, Tokens, Words};

const JOINTS: Phrases = "and|&&|or|but";
const SHOWN: Phrases = "visible|shown|displayed|present|showing|appears|appear|appeared|exists|exist";
const GONE: Phrases = "hidden|invisible|gone|absent|disappears|disappear|disappeared";
/// Words that may stand between a subject and what is said of it, and add nothing.
const AUXILIARIES: Phrases = "is|are|be|to|should|must|does|do|has|becomes|become|now|still";
const NEGATIONS: Phrases = "not|isn't|isn’t|aren't|aren’t|doesn't|doesn’t|don't|shouldn't|no longer";
/// After `not`, these begin messages such as "not found" more often than they name anything.
const MESSAGES: Phrases = "found|available|allowed|authorized|authorised|now|set|started";

const CONSOLE_ERRORS: Phrases = "console errors|console error|errors in the console";
const FAILED_REQUESTS: Phrases = "failed requests|failed request";
const METHODS: Phrases = "get|post|put|patch|delete|head|options";

/// The operators. `matches` has none, since it takes a pattern.
const OPERATORS: &[(Option<Operator>, Phrases)] = &[
    (Some(Operator::Contains), "contains|contain|includes|include"),
    (Some(Operator::StartsWith), "starts with|start with|begins with|begin with"),
    (Some(Operator::EndsWith), "ends with|end with"),
    (Some(Operator::Is), "has the value|has value|have the value|have value|equals|equal to|equal|set to|==|="),
    (None, "matches|match"),
];

const BOUNDS: &[(Bound, Phrases)] = &[
    (Bound::AtLeast, "at least|no fewer than|no less than|>="),
    (Bound::AtMost, "at most|no more than|up to|<="),
    (Bound::Over, "more than|greater than|over|above|>"),
    (Bound::Under, "fewer than|less than|under|below|<"),
];
const OPEN_ENDS: &[(Bound, Phrases)] = &[(Bound::AtLeast, "or more"), (Bound::AtMost, "or fewer|or less")];

/// A claim, and whether its words deny it.
type Parsed = (Claim, bool);

/// Alternatives of conjunctions. An `and` separates clauses only where each side is one, and is text otherwise.
pub(super) fn condition(words: Words<'_>, values: &Values) -> Result<Vec<Vec<Clause>>, ConditionError> {
    let parser = Parser { values };
    let is_clause = |words: Words<'_>| !matches!(parser.clause(words), Ok(None));
    let starts_with_clause = |words: Words<'_>| {
        is_clause(words) || words.splits(JOINTS).next().is_some_and(|(first, _)| is_clause(first.trim_end(",")))
    };
    let (mut any_of, mut all_of, mut rest) = (Vec::new(), Vec::new(), words.after("until|that").unwrap_or(words));
    loop {
        let cut = rest.splits(JOINTS).find(|(left, right)| is_clause(left.trim_end(",")) && starts_with_clause(*right));
        let words = cut.map_or(rest, |(left, _)| left.trim_end(","));
        all_of.push(
            parser.clause(words)?.ok_or_else(|| ConditionError::NotUnderstood(clip(words.written(), 80).into()))?,
        );
        if cut.is_none_or(|(left, _)| rest.skip(left.len()).after("or").is_some()) {
            any_of.push(std::mem::take(&mut all_of));
        }
        let Some((_, right)) = cut else { return Ok(any_of) };
        rest = right;
    }
}

/// The elements that `words` count, if they name a role: `disabled buttons in the footer`.
pub(crate) fn countable(words: Words<'_>, container: Option<Words<'_>>, values: &Values) -> Option<Countable> {
    let words = words.trim_start("visible");
    let state = State::starting(words).filter(|(_, rest)| !rest.is_empty() && !words.is_capitalized());
    let things = state.map_or(words, |(_, rest)| rest).written();
    let text = container.map_or_else(|| things.into(), |container| format!("{things} in {}", container.written()));
    let target = Target::with_values(&text, values);
    let names_role = target.selectors().iter().any(|selector| selector.kind.is_some());
    names_role.then(|| Countable { target, state: state.map(|(state, _)| state) })
}

struct Parser<'a> {
    values: &'a Values,
}

impl Parser<'_> {
    fn clause(&self, words: Words<'_>) -> Result<Option<Clause>, ConditionError> {
        let negated = words.after("not").filter(|rest| {
            let is_message = words.written().starts_with("Not") || rest.after(MESSAGES).is_some();
            !(is_message && rest.trim_end(".").before(SHOWN).is_some())
        });
        let inner = negated.unwrap_or(words);
        if let Some(text) = negated.and_then(|it| it.written().strip_prefix('(')?.strip_suffix(')')) {
            let clause = self.clause(Tokens::new(text).words())?;
            return Ok(clause.map(|clause| Clause { is_negated: !clause.is_negated, ..clause }));
        }
        // A closing full stop ends a sentence, but may be part of a value.
        let sentence = inner.before(".").unwrap_or(inner);
        if let Some((logged, denies)) = self.fault_count(sentence).or_else(|| self.answered(sentence)) {
            let claim = Claim::Logged(logged);
            return Ok(Some(Clause { is_negated: negated.is_some(), claim, denies, as_value: None }));
        }
        let compared = self.text_claim(inner)?;
        let is_of_page = |(claim, _): &Parsed| !matches!(claim, Claim::Text(Source::Value(_), _));
        let parsed =
            compared.clone().filter(is_of_page).or_else(|| self.predicate(sentence)).or_else(|| self.count(sentence));
        Ok(parsed.or(compared).map(|(claim, denies)| {
            let is_plain = matches!(claim, Claim::Text(_, Test::Literal(Operator::Is, _))) && !denies;
            let as_value = self.value_claim(sentence).filter(|_| !is_plain);
            Clause { is_negated: negated.is_some(), claim, denies, as_value }
        }))
    }

    /// `no console errors`, `at most 2 failed requests`.
    fn fault_count(&self, words: Words<'_>) -> Option<(Logged, bool)> {
        let (comparison, faults) = self.comparison(words.trim_start("there are|there is|there were"))?;
        let errors = faults.is(CONSOLE_ERRORS).then_some(Logged::ConsoleErrors(comparison));
        Some((errors.or(faults.is(FAILED_REQUESTS).then_some(Logged::FailedRequests(comparison)))?, false))
    }

    /// `request POST /api/save is 201`, `the request to /api/* is not 5xx`.
    fn answered(&self, words: Words<'_>) -> Option<(Logged, bool)> {
        let (subject, answer) = words.trim_start("the").after("request")?.splits("is|was|returns|returned").next()?;
        let method = subject.take(1).is(METHODS).then(|| subject.take(1).written().to_uppercase());
        let address = subject.skip(usize::from(method.is_some())).trim_start("to|for");
        // `Request ID is 201` is about a label on the page.
        let is_address = address.len() == 1 && (method.is_some() || self.text(address).contains(['/', '*', '.']));
        let statuses = statuses(&self.text(answer.after("not").unwrap_or(answer))).filter(|_| is_address)?;
        Some((Logged::Answered { method, address: self.text(address), statuses }, answer.after("not").is_some()))
    }

    fn value_claim(&self, words: Words<'_>) -> Option<ValueClaim> {
        let (subject, value) = words.splits("is").next()?;
        let Source::Value(subject) = self.source(subject) else { return None };
        let is_shouted = !words.skip(words.len() - value.len() - 1).written().starts_with("is");
        let is_capitalized = value.is_capitalized() && !is_shouted;
        (!value.last().is_quoted()).then(|| ValueClaim { subject, value: self.text(value), is_capitalized })
    }

    /// `X visible`, `X is not disabled` and the like.
    fn predicate(&self, words: Words<'_>) -> Option<Parsed> {
        let words = words.before("on the page|on page|on the screen|on screen|any more|anymore|again").unwrap_or(words);
        let presence = words.before(SHOWN).map(|rest| (true, rest)).or(words.before(GONE).map(|rest| (false, rest)));
        let state = State::ending(words).filter(|_| presence.is_none());
        let (mut holds, mut subject) = presence.or(state.map(|((_, holds), rest)| (holds, rest)))?;
        // Each auxiliary is taken off once, from the right, so that `What to do is visible` keeps its subject.
        let is_infinitive = words.before("appear|disappear|exist").is_some() || subject.before("to be").is_some();
        for phrases in ["now|still", "be|become", if is_infinitive { "to" } else { "be" }, NEGATIONS, AUXILIARIES] {
            if let Some(rest) = subject.before(phrases).filter(|rest| !rest.is_empty()) {
                (subject, holds) = (rest, holds != (phrases == NEGATIONS));
            }
        }
        // `Note contains not visible` compares text.
        let is_text = subject.before("contains|contain|matches").is_some();
        if self.text(subject).is_empty() || subject.is(AUXILIARIES) || subject.is(NEGATIONS) || is_text {
            return None;
        }
        let claim = match state {
            Some(((state, _), _)) => Claim::State(self.target(subject), state),
            // `3 links visible` counts them, but `3 Items visible` and `No items visible` are a page's words.
            None => self
                .leading_count(subject)
                .filter(|_| !subject.is_capitalized() && !subject.last().is_capitalized())
                .unwrap_or_else(|| Claim::Visible(self.target(subject))),
        };
        Some((claim, !holds))
    }

    /// `3 links`, `there are at least 2 rows`, `the table has 5 rows`, `link count is 3`, `rows > 2`.
    fn count(&self, words: Words<'_>) -> Option<Parsed> {
        let words = words.after("there are|there is|page has|the page has").unwrap_or(words);
        let owned = || {
            let (container, rest) = words.splits("has|have|contains|shows").next()?;
            let (comparison, things) = self.comparison(rest)?;
            Some(Claim::Count(countable(things, Some(container), self.values)?, comparison))
        };
        let trailing = |at: usize| {
            let (left, right) = (words.take(at).trim_start("the"), words.skip(at));
            let (comparison, _) = self.comparison(right.trim_start("is|equals")).filter(|(_, rest)| rest.is_empty())?;
            let is_plural = left.written().ends_with('s') && right.after("<|<=|>|>=").is_some();
            let things = left.after("count of|number of").or(left.before("count")).or(is_plural.then_some(left))?;
            Some(Claim::Count(countable(things, None, self.values)?, comparison))
        };
        let claim = self.leading_count(words).or_else(owned).or_else(|| (1..words.len()).find_map(trailing));
        claim.map(|claim| (claim, false))
    }

    /// `3 links`. Markup does not say what a result, a card or a message is, so those words count nothing.
    fn leading_count(&self, words: Words<'_>) -> Option<Claim> {
        let (comparison, things) = self.comparison(words)?;
        let is_page_text = Kind::ending(things)
            .any(|(kind, _)| kind == Kind::Text || (kind == Kind::Item && things.before("item|items").is_none()));
        Some(Claim::Count(countable(things, None, self.values).filter(|_| !is_page_text)?, comparison))
    }

    /// The comparison that `words` start with, and the rest.
    fn comparison<'w>(&self, words: Words<'w>) -> Option<(Comparison, Words<'w>)> {
        let worded = words.after_one_of(BOUNDS);
        let (bound, rest) = worded.unwrap_or((Bound::Exactly, words.trim_start("exactly|only|==|=")));
        let (word, rest) = (rest.take(1), rest.skip(1));
        // Only after the words of a bound is `1.2M` sure to be a number.
        let read = if worded.is_some() { number::read } else { number::parse };
        let spelled = word.count().or(word.is("no").then_some(0)).map(f64::from);
        let number = spelled.or_else(|| Some(read(&self.values.fill(word.written()), "en").ok()?.value()))?;
        let (bound, rest) = rest.after_one_of(OPEN_ENDS).unwrap_or((bound, rest));
        Some((Comparison { bound, number }, rest))
    }

    /// `title contains X`, `Email is not X`, `Total is over 5`.
    fn text_claim(&self, words: Words<'_>) -> Result<Option<Parsed>, ConditionError> {
        let compared = (1..words.len()).find_map(|at| Some((self.source(words.take(at)), operator(words.skip(at))?)));
        let shown = || {
            let (subject, value) = words.splits("shows|says|has text|has the text").next()?;
            let source = self.source(subject);
            let operator = if matches!(source, Source::Page) { Operator::Contains } else { Operator::Is };
            Some((source, (false, Some(operator), value)))
        };
        let Some((source, (denies, operator, value))) = compared.or_else(shown) else { return Ok(None) };
        let bound = self.comparison(value).filter(|(_, rest)| rest.is_empty() && value.after_one_of(BOUNDS).is_some());
        // `the page is loaded` and `Title is visible` are about no text.
        let is_about_text = !value.is(SHOWN)
            && !value.is(GONE)
            && (!matches!(source, Source::Page) || words.each().any(|word| word.is("text")));
        let test = match (operator, bound) {
            (None, _) => Test::Matches(self.pattern(value)?),
            (Some(Operator::Is), Some((comparison, _))) => Test::Number(comparison),
            (Some(Operator::Is), _) if !is_about_text => return Ok(None),
            (Some(Operator::Is), _) if value.is("empty|blank") => Test::Literal(Operator::Is, Operand::default()),
            (Some(operator), _) if operator != Operator::Is && self.text(value).is_empty() => return Ok(None),
            (Some(operator), _) => {
                let parts = value.alternatives().chain(value.before("."));
                Test::Literal(
                    operator,
                    Operand { text: self.text(value), parts: parts.map(|it| self.text(it)).collect() },
                )
            }
        };
        Ok(Some((Claim::Text(source, test), denies)))
    }

    fn source(&self, subject: Words<'_>) -> Source {
        let bare = subject.trim_start("the|current");
        let property = bare.after("page|page's|document|tab").unwrap_or(bare);
        let is_of_page = property.len() < bare.len();
        if property.is("title") {
            Source::Title
        } else if property.is("url") || (is_of_page && property.is("address")) {
            Source::Url
        } else if property.is("text") || (is_of_page && (property.is_empty() || property.is("content|body"))) {
            Source::Page
        } else {
            let field = bare.after("value of|text of").or(bare.before("value")).filter(|field| !field.is_empty());
            let field = field.map_or(subject.written(), |field| field.before_possessive().unwrap_or(field.written()));
            Source::Value(Target::with_values(field, self.values))
        }
    }

    fn pattern(&self, words: Words<'_>) -> Result<Regex, ConditionError> {
        let text = words.text();
        // Slashes may be a script's delimiters or a path's own. A path keeps one between its parts.
        let delimited = text.strip_prefix('/').and_then(|rest| rest.strip_suffix("/i").or(rest.strip_suffix('/')));
        let source =
            delimited.filter(|inner| !inner.is_empty() && !inner.replace("\\/", "").contains('/')).unwrap_or(&text);
        let mut escaped = Values::default();
        for (_, name) in placeholders(source) {
            self.values.get(name).into_iter().for_each(|value| escaped.insert(name, &regex::escape(&squash(value))));
        }
        RegexBuilder::new(&escaped.fill(source)).case_insensitive(true).build().map_err(|error| {
            ConditionError::BadPattern {
                pattern: clip(&text, 80).into_owned(),
                cause: error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned(),
            }
        })
    }

    fn target(&self, words: Words<'_>) -> Target {
        Target::with_values(words.written(), self.values)
    }

    fn text(&self, words: Words<'_>) -> String {
        squash(&self.values.fill(&words.text()))
    }
}

/// The HTTP statuses that `201` or `2xx` stands for.
fn statuses(text: &str) -> Option<RangeInclusive<u16>> {
    let [first, last] = ["00", "99"].map(|digits| text.to_lowercase().replace("xx", digits).parse().ok());
    Some(first?..=last?).filter(|statuses| (100..600).contains(statuses.start()))
}

/// Whether the operator that `words` start with is denied, which it is, and its operand.
fn operator(words: Words<'_>) -> Option<(bool, Option<Operator>, Words<'_>)> {
    if let Some(value) = words.after("!=").filter(|value| !value.is_empty()) {
        return Some((true, Some(Operator::Is), value));
    }
    let rest = words.after("is|does|should|must|to").unwrap_or(words);
    let denied = rest.after(NEGATIONS).filter(|rest| !rest.is_empty());
    let rest = denied.unwrap_or(rest);
    let equates = words.after("is|isn't|isn’t|<|<=|>|>=").is_some();
    let plain = rest.after("be").filter(|_| rest.len() < words.len()).or(equates.then_some(rest));
    let (operator, value) = rest.after_one_of(OPERATORS).or(plain.map(|value| (Some(Operator::Is), value)))?;
    (!value.is_empty()).then_some((denied.is_some(), operator, value))
}
