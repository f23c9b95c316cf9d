//! Answers questions about a page, without a language model.
//!
//! Invariant: a bare answer is given only when every word of the question is accounted for and one value fits. All
//! else gets the closest passages, marked as such.

mod counts;
mod facts;
mod looks;
mod passages;
mod sorted;
mod terms;
#[cfg(test)]
mod tests;

use std::str::FromStr;

use kashsearch_page::dom::Key;
use kashsearch_page::refs::{Label, Ref, Refs};
use kashsearch_page::{Node, Page, Role};
use kashsearch_report::notation;
use kashsearch_text::escape::{escape, guard_line, quote};
pub use kashsearch_text::input::{BadLength, MAX_INPUT};
use kashsearch_text::{clip, list};

use self::terms::Asked;
use crate::condition::{Condition, number_of};
use crate::extract::kinds::metadata;
use crate::reading::kind::Kind;
use crate::reading::subject::{controls, lookalike, value_of};
use crate::reading::words::{after, around, before, gaps, is_one_of, quoted, without_article};

/// The most characters in an answer.
const MAX_ANSWER: usize = 400;
const ON_THE_PAGE: &str = "on the page|on this page|in the page|in this page|of the page|of this page|of the current page|\
    does the page have|does this page have|here";

/// Something asked about a page, such as `what is the balance?`.
#[derive(Debug, Clone)]
pub struct Question(String);

/// What a [`Question`] leads to.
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

impl FromStr for Question {
    type Err = BadLength;

    fn from_str(text: &str) -> Result<Self, BadLength> {
        let text = kashsearch_text::input::checked(text, "question")?;
        let text = text.trim_end_matches(['?', '？', '.', ' ']);
        let text = after(text, "please").unwrap_or(text);
        Ok(Self(before(text, ON_THE_PAGE).filter(|rest| !rest.is_empty()).unwrap_or(text).to_owned()))
    }
}

impl Question {
    /// Answers from `page`. The controls that the answer names get refs.
    pub fn answer(&self, page: &Page, refs: &mut Refs) -> Answer {
        let (text, asked) = (self.0.as_str(), Asked::of(&self.0));
        let topic = topic_of(text);
        let exact = about_page(topic, page)
            .or_else(|| yes_or_no(text, page, refs))
            .or_else(|| counted(text, &asked, page))
            .or_else(|| about_control(text, topic, page, refs))
            .or_else(|| facts::answer(&asked, page));
        let exact = exact.map(|answer| Answer::Text(guard_line(answer)));
        exact
            .or_else(|| looks::answer(text, topic, page, refs))
            .unwrap_or_else(|| Answer::Text(passages::closest(&asked, page)))
    }
}

/// What a question asks for, without the words that make it a question.
fn topic_of(text: &str) -> &str {
    let leads = "what is|what's|what’s|whats|what are|which is|tell me|give me|show me|get|read";
    let topic = without_article(after(text, leads).unwrap_or(text));
    after(topic, "current").unwrap_or(topic)
}

/// Page text as an answer gives it.
fn shown(text: &str) -> String {
    if text.trim().is_empty() { "(empty)".into() } else { escape(&clip(text, MAX_ANSWER)) }
}

/// A value, with what it belongs to if the question did not name that in full.
fn shown_for(value: &str, subject: Option<&str>) -> String {
    subject.map_or_else(|| shown(value), |subject| format!("{} (for {})", shown(value), quote(subject, 80)))
}

fn about_page(topic: &str, page: &Page) -> Option<String> {
    let property = after(topic, "page|page's|document|tab|site|website|this page's").unwrap_or(topic);
    let is = |words| is_one_of(property, words);
    if is("title") {
        return Some(shown(page.title()));
    }
    if is("url")
        || (is("address") && property != topic)
        || is_one_of(topic, "where am i|what page am i on|what page is this")
    {
        return Some(shown(page.url()));
    }
    if is("main heading|h1|headline|heading|top heading") {
        let top = page.headings().filter(|it| !it.name().is_empty()).filter_map(Node::heading_level).min()?;
        let mut tops = page.headings().filter(|it| it.heading_level() == Some(top) && !it.name().is_empty());
        return tops.next().filter(|_| tops.next().is_none()).map(|heading| shown(heading.name()));
    }
    let name = match after(property, "meta") {
        Some(name) => name,
        None if is("language|lang")
            || is_one_of(topic, "what language is the page in|what language is this page in") =>
        {
            "language"
        }
        None if property != topic && is("description") => "description",
        None => before(property, "canonical url|canonical link").map(|_| "canonical")?,
    };
    metadata(page).get(&name.to_lowercase())?.as_str().map(shown)
}

/// `is Alerts checked`, `is there a dialog`, `does the title contain Inbox`.
fn yes_or_no(text: &str, page: &Page, refs: &mut Refs) -> Option<String> {
    let mut decide = |claim: String| claim.parse::<Condition>().ok()?.decide(page, refs);
    let (is_true, actual) = if let Some(thing) = after(text, "is there|are there|does the page have") {
        let thing = without_article(after(thing, "any").unwrap_or(thing));
        // That a page has no "login button" does not mean that it has no way to log in.
        let is_literal = quoted(thing).is_some()
            || Kind::ending(thing).is_some_and(|(name, _)| name.is_empty() || quoted(name).is_some());
        match decide(format!("{thing} is visible")) {
            Some((is_there, actual)) if is_there || is_literal => (is_there, actual),
            _ => return Some(format!("yes, as {}", Label::of(lookalike(page, thing)?, refs))),
        }
    } else if let Some(rest) = after(text, "is|are") {
        let claims = gaps(rest).take(12).map(|(subject, predicate)| format!("{subject} is {predicate}"));
        let claims: Vec<_> = claims.collect();
        claims.into_iter().rev().find_map(decide)?
    } else {
        decide(after(text, "does|do")?.to_owned())?
    };
    Some(if is_true { "yes".into() } else { format!("no: {actual}") })
}

/// How many elements of a kind there are. What the page itself counts is a fact like any other.
fn counted(text: &str, asked: &Asked, page: &Page) -> Option<String> {
    let things = after(text, "how many|count").or(after(topic_of(text), "number of|count of|total number of"))?;
    let owned =
        around(things, "does|do").next().and_then(|(things, owner)| Some((things, before(owner, "have|contain")?)));
    let owned = owned.or(around(things, "are there in|are in|are on").next());
    let things = before(things, "are there|are shown|are listed|are visible|are|exist").unwrap_or(things);
    let things = owned.map_or(things.to_owned(), |(things, owner)| format!("{things} in {owner}"));
    let (number, noun) = number_of(&things, page)?;
    if matches!(noun, "item" | "article" | "video" | "image") {
        let stated = facts::answer(asked, page);
        if stated.is_some() || noun == "item" {
            return stated;
        }
    }
    // No `social links` means only that no link says "social".
    let is_bare = Kind::ending(&things).is_some_and(|(name, _)| name.is_empty());
    (number > 0 || is_bare).then(|| number.to_string())
}

/// A control's value, state or address, or an element's text.
fn about_control(text: &str, topic: &str, page: &Page, refs: &mut Refs) -> Option<String> {
    if is_one_of(
        text,
        "what has focus|what has the focus|what is focused|which element has focus|which element is focused",
    ) {
        return Some(page.focused().map_or("nothing".into(), |node| notation::control(node, refs)));
    }
    let about = |leads, ends| after(text, leads).and_then(|rest| before(rest, ends));
    let chosen = around(text, "selected in|selected for|chosen in|chosen for").next().map(|(_, field)| field);
    let chosen =
        chosen.or(about("which|what", "is selected|is chosen|is checked|is active")).or(after(topic, "selected"));
    let valued = after(topic, "value of|value in|text of|text in|content of|in").or(before(topic, "value"));
    let said = about("what does", "say|show|contain|read|hold").or(about("what is", "set to"));
    let address = after(topic, "url of|href of|target of|link of|url for").or(before(topic, "url|href"));
    let address = address.or(about("where does", "go to|go|lead to|lead|point to|point|link to"));
    let (state, options) = (
        after(topic, "state of"),
        after(topic, "options in|options of|options for|choices in").or(before(topic, "options")),
    );

    let words = [chosen, valued, said, address, state, options].into_iter().flatten().next().unwrap_or(topic);
    let mut nodes = named(words, page, refs);
    if chosen.is_some() && Kind::ending(words).is_some_and(|(name, _)| name.is_empty()) {
        nodes.retain(|node| node.is_selected() || node.checked() == Some(kashsearch_page::Checked::Yes));
        return unique(nodes.iter().map(|node| shown(node.name())));
    }
    let is_element = words.parse::<Ref>().is_ok() || Kind::ending(without_article(words)).is_some();
    unique(nodes.into_iter().filter_map(|node| {
        match node {
            _ if state.is_some() || node.is_password() => Some(notation::control(node, refs)),
            _ if address.is_some() => node.href().map(shown),
            _ if options.is_some() => {
                let names: Vec<_> = node.options().map(|option| escape(&clip(option.name(), 60))).collect();
                (!names.is_empty()).then(|| list(names, 30, "option"))
            }
            // `what is the price?` is not about a filter of that name, be it empty or showing its own label.
            _ if words == topic && !is_element => {
                let is_chosen = node.role() == Role::Group || node.takes_text() || node.role() == Role::Slider;
                value_of(node)
                    .filter(|value| is_chosen && !value.is_empty() && value != node.name())
                    .map(|it| shown(&it))
            }
            _ => value_of(node)
                .or_else(|| (is_element && valued.or(said).is_some()).then(|| node.text()))
                .map(|it| shown(&it)),
        }
    }))
}

/// The elements that a ref or a label names.
fn named<'a>(words: &str, page: &'a Page, refs: &mut Refs) -> Vec<Node<'a>> {
    words.parse::<Ref>().map_or_else(|_| controls(page, words), |id| refs.lookup(page, id).into_iter().collect())
}

/// The one value that all of `values` are.
fn unique<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    values.next().filter(|first| values.all(|other| other == *first))
}
