//! Answers questions about a page, without a language model.
//!
//! Invariant: a bare answer is given only when every word of the question is accounted for and one value fits. All
//! else gets the closest passages, marked as such.

mod asked;
mod counts;
mod facts;
mod passages;
mod sorted;
mod style;
#[cfg(test)]
mod tests;

use kashsearch_language::condition::{Claim, Condition, Countable};
use kashsearch_language::question::{Aspect, Query, Question};
use kashsearch_language::target::{Kind, Target};
use kashsearch_page::dom::Key;
use kashsearch_page::refs::Label;
use kashsearch_page::{Checked, Node, Page, Role, editor};
use kashsearch_report::notation;
use kashsearch_resolve::Finder;
use kashsearch_text::escape::{defang, escape, guard_line, quote};
use kashsearch_text::{clip, count, list, tokens};

use self::asked::Asked;
use crate::condition::{self, Finding, lookalike, number_of};
use crate::extract::kinds::metadata;
use crate::reading::value_of;

/// The most characters in an answer.
const MAX_ANSWER: usize = 400;
/// The most tokens in the value of a text area or an editor.
const MAX_VALUE_TOKENS: usize = 2500;

/// What a question leads to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    /// The answer alone, or the closest passages.
    Text(String),
    /// A style is asked for, which only the live page knows.
    Style {
        /// The element.
        element: Key,
        /// The CSS properties to read.
        properties: Vec<String>,
    },
}

/// Answers from the page of `finder`, by the first parse that it can. The controls that the answer names get refs.
pub fn answer(question: &Question, finder: &mut Finder<'_, '_>) -> Answer {
    let (page, asked) = (finder.page(), Asked::of(question));
    let exact = question.queries.iter().find_map(|query| {
        let text = match query {
            Query::Title => Some(shown(page.title())),
            Query::Url => Some(shown(page.url())),
            Query::MainHeading => main_heading(page).map(|heading| shown(heading.name())),
            Query::Metadata(name) => metadata(page).get(name)?.as_str().map(shown),
            Query::Focus => Some(page.focused().map_or("nothing".into(), |node| notation::control(node, finder.refs))),
            Query::Whether(condition) => whether(condition, finder),
            Query::Exists(target) => exists(target, finder),
            Query::Count(things) => counted(things, &asked, finder),
            Query::Element(aspect, target) => about_element(*aspect, target, finder),
            Query::Fact => facts::answer(&asked, page),
            Query::Style { target, properties, may_be_fact } => {
                return style::answer(target, properties, *may_be_fact, finder);
            }
        };
        text.map(|text| Answer::Text(guard_line(text)))
    });
    exact.unwrap_or_else(|| Answer::Text(passages::closest(&asked, page)))
}

/// Whether the text of an [`Answer`] only says that there is none.
pub fn is_no_answer(text: &str) -> bool {
    ["no answer,", "no answer:", "no exact answer;"].iter().any(|start| text.starts_with(start))
}

/// Page text as an answer gives it.
fn shown(text: &str) -> String {
    if text.trim().is_empty() { "(empty)".into() } else { escape(&clip(text, MAX_ANSWER)) }
}

/// A value, with what it belongs to if the question did not name that in full.
fn shown_for(value: &str, subject: Option<&str>) -> String {
    subject.map_or_else(|| shown(value), |subject| format!("{} (for {})", shown(value), quote(subject, 80)))
}

fn main_heading(page: &Page) -> Option<Node<'_>> {
    let named = page.headings().filter(|heading| !heading.name().is_empty());
    let top = named.clone().filter_map(Node::heading_level).min()?;
    unique(named.filter(|heading| heading.heading_level() == Some(top)))
}

fn whether(condition: &Condition, finder: &mut Finder<'_, '_>) -> Option<String> {
    let [all_of] = &condition.any_of[..] else { return None };
    let [clause] = &all_of[..] else { return None };
    yes_or_no(condition::judge(clause, finder).ok()?)
}

fn exists(target: &Target, finder: &mut Finder<'_, '_>) -> Option<String> {
    let finding = condition::check(&Claim::Visible(target.clone()), finder).ok()?;
    // That a page has no "login button" does not mean that it has no way to log in.
    let is_literal = target.to_string().contains(['"', '“']) || target.selectors().iter().any(|it| it.label.is_empty());
    let certain = (finding.is_true == Some(true) || is_literal).then(|| yes_or_no(finding)).flatten();
    certain.or_else(|| Some(format!("yes, as {}", Label::of(lookalike(target, finder)?, finder.refs))))
}

fn yes_or_no(Finding { is_true, actual }: Finding) -> Option<String> {
    Some(if is_true? { "yes".into() } else { format!("no: {actual}") })
}

/// How many elements of a role there are. What the page itself counts is a fact like any other.
fn counted(things: &Countable, asked: &Asked, finder: &mut Finder<'_, '_>) -> Option<String> {
    let (number, selector) = number_of(things, finder)?;
    let kind = selector.kind?;
    if matches!(kind, Kind::Item | Kind::Text | Kind::Article | Kind::Video | Kind::Image) {
        let stated = facts::answer(asked, finder.page());
        if stated.is_some() || matches!(kind, Kind::Item | Kind::Text) {
            return stated;
        }
    }
    // No `social links` means only that no link says "social".
    (number > 0 || selector.label.is_empty()).then(|| number.to_string())
}

/// A control's value, state or address, or an element's text.
fn about_element(aspect: Aspect, target: &Target, finder: &mut Finder<'_, '_>) -> Option<String> {
    let (nodes, selectors) = (finder.elements(target).ok()?, target.selectors());
    if aspect == Aspect::Chosen
        && selectors.iter().any(|it| it.label.is_empty())
        && nodes.iter().all(|it| value_of(*it).is_none())
    {
        let chosen = nodes.iter().filter(|node| node.is_selected() || node.checked() == Some(Checked::Yes));
        return unique(chosen.map(|node| shown(node.name())));
    }
    let is_element = target.as_ref().is_some()
        || target.as_css().is_some()
        || selectors.iter().any(|it| it.kind.is_some() && !it.role_may_be_label);
    let is_proposed = !finder.proposed(target).is_empty();
    unique(nodes.into_iter().filter_map(|node| match aspect {
        _ if aspect == Aspect::State || node.is_password() => Some(notation::control(node, finder.refs)),
        Aspect::Address => node.href().map(shown),
        Aspect::Options => {
            let names: Vec<_> = node.options().map(|option| escape(&clip(option.name(), 60))).collect();
            (!names.is_empty()).then(|| list(names, 30, "option"))
        }
        Aspect::Value | Aspect::Unsaid if node.value().is_some_and(|value| value.contains('\n')) => whole_value(node),
        // `what is the price?` is not about a filter of that name, be it empty or showing its own label.
        Aspect::Unsaid if !is_element => {
            let is_entered = node.role() == Role::Group || node.takes_text() || node.role() == Role::Slider;
            value_of(node).filter(|value| is_entered && !value.is_empty() && value != node.name()).map(|it| shown(&it))
        }
        _ => {
            let has_text = aspect == Aspect::Value && (is_element || is_proposed);
            value_of(node).or_else(|| has_text.then(|| node.marked_text())).map(|it| shown(&it))
        }
    }))
}

/// A value of several lines, with a word on what it lacks.
fn whole_value(field: Node<'_>) -> Option<String> {
    let value = field.value()?;
    let start = tokens::truncate(&value, MAX_VALUE_TOKENS);
    let mut lines: Vec<_> = start.lines().map(|line| guard_line(defang(line))).collect();
    if start.len() < value.len() {
        lines.push(format!("[partial: {} of {}]", lines.len(), count(value.lines().count(), "line")));
    } else if editor::is_partial(field) {
        lines.push("[partial: the editor draws only these lines; scroll in it for the others]".into());
    }
    Some(lines.join("\n"))
}

/// The one value that all of `values` are.
fn unique<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    values.next().filter(|first| values.all(|other| other == *first))
}
