//! Judges a field's value, an element's text, or the value beside a label.

use kashsearch_language::condition::{Claim, Clause, ConditionError, Operator, Test, ValueClaim};
use kashsearch_language::target::Target;
use kashsearch_page::Node;
use kashsearch_page::refs::Label;
use kashsearch_report::notation;
use kashsearch_resolve::Finder;
use kashsearch_text::escape::quote;
use kashsearch_text::struck::in_force;
use kashsearch_text::{fold, squash};

use super::{Finding, MAX_LISTED, text};
use crate::reading::flow::Flow;
use crate::reading::pairs::{Pair, pairs};
use crate::reading::phrase::{Phrase, bare_label};
use crate::reading::value_of;

/// A value that a target has.
pub(super) struct Value<'a> {
    pub(super) text: String,
    /// The sentence that says so.
    pub(super) actual: String,
    node: Node<'a>,
}

pub(super) fn check(target: &Target, test: &Test, finder: &mut Finder<'_, '_>) -> Result<Finding, ConditionError> {
    let is_search = matches!(test, Test::Literal(Operator::Contains, _) | Test::Matches(_));
    let values = match values(target, is_search, finder) {
        Ok(values) => values,
        Err(finding) => return Ok(finding),
    };
    let judge = |it: Value<'_>| Ok(Finding { is_true: text::passes_at(test, &it.text, it.node)?, actual: it.actual });
    let findings = values.into_iter().map(judge).collect::<Result<_, ConditionError>>()?;
    let is_page = is_search && matches!(fold(&target.text()).trim_start_matches("the "), "body" | "content");
    Ok(Finding::unanimous(findings)
        .unwrap_or_else(|| if is_page { text::page(test, finder.page()) } else { missing(target, finder) }))
}

/// What the page makes of a clause whose keywords may be a value, as in `Status is Not started`. None if they are not.
pub(super) fn settle(
    claim: &ValueClaim,
    clause: &Clause,
    finder: &mut Finder<'_, '_>,
) -> Result<Option<Finding>, ConditionError> {
    let (phrase, values) = (Phrase::new(&claim.value), values(&claim.subject, false, finder).unwrap_or_default());
    let has_value = values.iter().any(|it| !it.text.is_empty());
    let findings = values.into_iter().map(|it| Finding::decided(phrase.is(&it.text), it.actual));
    let Some(finding) = Finding::unanimous(findings.collect()).filter(|_| has_value) else { return Ok(None) };
    if finding.is_true != Some(false) || claim.is_capitalized {
        return Ok(Some(finding));
    }
    // Where the page uses the words as a value elsewhere, they may be meant as one here.
    let page = finder.page();
    let is_known_value = || {
        let mut options = page.controls().filter(|control| control.tag() == "option");
        options.any(|it| phrase.is(it.name()))
            || Flow::visible(page, page.root().span()).lines().any(|line| phrase.is(line.text))
    };
    if clause.denies && matches!(clause.claim, Claim::Text(..)) && is_known_value() {
        return Err(ConditionError::TwoMeanings { actual: finding.actual, denied: quote(&claim.value, 60) });
    }
    Ok(None)
}

/// The values that `target` has, or why none can be told. With `is_search`, the text of a group counts as its value.
fn values<'a>(target: &Target, is_search: bool, finder: &mut Finder<'a, '_>) -> Result<Vec<Value<'a>>, Finding> {
    let nodes = finder.elements(target).map_err(|stale| Finding::undecided(stale.to_string()))?;
    if let Some(field) = nodes.iter().find(|node| node.is_password()) {
        let label = Label::of(*field, finder.refs);
        return Err(Finding::undecided(format!("{label} is a password; only filled or empty is told")));
    }
    // `the heading is Inbox` is about an element's text, but `Total is 5` is not about a button called Total.
    let label = bare_label(&target.barest().label);
    let is_unlabelled = |node: Node<'_>| {
        target.selectors().iter().any(|it| it.label.is_empty()) || !bare_label(&node.text()).contains(&label)
    };
    let text_of = |node: Node<'_>| {
        (is_unlabelled(node) || (is_search && !node.is_control())).then(|| in_force(&node.marked_text()).into_owned())
    };
    let mut values = Vec::new();
    for node in nodes {
        let Some(text) = value_of(node).or_else(|| text_of(node)).map(|text| squash(&text)) else { continue };
        let label =
            Label::with_ref(node, (values.len() < MAX_LISTED && node.is_control()).then(|| finder.refs.of(node)));
        let subject = if node.name().is_empty() || node.name() == text { label.kind.into() } else { label.to_string() };
        values.push(Value { actual: format!("{subject} is {}", quote(&text, 120)), text, node });
    }
    // A page's own `Title: …` or `Message: …` is meant sooner than the role that the word may name.
    let is_by_role = values.iter().all(|it| !it.node.role().is_field()) && target.as_ref().is_none();
    let labelled = if is_by_role { beside(target, finder) } else { Vec::new() };
    Ok(if labelled.is_empty() { values } else { labelled })
}

/// The values beside the label that `target` names.
pub(super) fn beside<'a>(target: &Target, finder: &mut Finder<'a, '_>) -> Vec<Value<'a>> {
    let pairs = pairs(finder.page(), finder.page().root().span());
    let mut found = target.selectors().into_iter().filter(|selector| selector.kind.is_none()).map(|selector| {
        let label = bare_label(&selector.label);
        let named: Vec<_> = pairs.iter().filter(|pair| bare_label(&pair.label) == label).collect();
        let placed = finder.qualified(named.iter().map(|pair| pair.node).collect(), &selector);
        let value = |pair: &&Pair<'a>| Value {
            text: in_force(&pair.value).into(),
            actual: format!("{} is {}", quote(&pair.label, 60), quote(&pair.value, 120)),
            node: pair.node,
        };
        named.iter().filter(|pair| placed.contains(&pair.node)).map(value).collect::<Vec<_>>()
    });
    found.find(|values| !values.is_empty()).unwrap_or_default()
}

/// Says that nothing has the label of `target`, with the control that comes closest.
pub(super) fn missing(target: &Target, finder: &mut Finder<'_, '_>) -> Finding {
    let phrase = Phrase::new(&target.barest().label);
    let near = finder.page().controls().filter(|control| phrase.find_in(control.name()).next().is_some());
    let near = near.min_by_key(|control| (control.visibility(), control.name().len())).map(|control| {
        let note = if control.is_visible() { "" } else { " hidden" };
        format!("; closest: {}{note}", notation::control(control, finder.refs))
    });
    Finding::undecided(format!(
        "no control or value is labelled {}{}",
        quote(&target.text(), 60),
        near.unwrap_or_default()
    ))
}
