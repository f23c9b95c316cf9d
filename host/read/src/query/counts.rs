//! Counts that a page states, and the length of the list that a question names.

use std::sync::LazyLock;

use kashsearch_page::{Node, Page};
use kashsearch_text::escape::quote;
use kashsearch_text::terms::terms;
use kashsearch_text::{count, pattern};
use regex::Regex;

use super::asked::Asked;
use crate::extract::items::{List, MEMBER_NOUNS, records};
use crate::reading::flow::Flow;

const NUMBER: &str = r"\d(?:[\d,.]*\d)?[kKmM]?\+?";

/// A number and the words after it. The first group is there if it only bounds a range or a page size.
static LEADING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(r"(?i)(\d ?[-–] ?|\b(?:to|top|show|next|last|first) )?\b({NUMBER}) (\p{{L}}+)(?: (\p{{L}}+))?"))
});
/// A few words and then their count: `Issues (107)`.
static TRAILING: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"^(\p{{L}}[\p{{L}} ]{{2,40}}?) ?(\()?{NUMBER}\)?$")));

/// A count in the page's own words.
pub(super) struct Statement<'a> {
    /// What is counted.
    pub things: String,
    /// The words that say so.
    pub words: String,
    pub node: Node<'a>,
}

pub(super) fn statements<'a>(page: &'a Page, flow: &Flow<'_>) -> Vec<Statement<'a>> {
    let mut statements = Vec::new();
    for line in
        flow.lines().filter(|line| line.text.len() < 120 && line.first.control().is_none_or(|it| it.href().is_some()))
    {
        for parts in LEADING.captures_iter(line.text).filter(|parts| parts.get(1).is_none()) {
            let longer = parts.get(4).map(|second| format!("{} {}", &parts[3], second.as_str()));
            if longer.as_ref().is_some_and(|longer| longer.ends_with(" per")) {
                continue;
            }
            let wordings = longer.filter(|longer| terms(longer).len() == 2).into_iter().chain([parts[3].to_owned()]);
            let node = page.node(line.first.id());
            statements.extend(wordings.map(|things| Statement {
                words: format!("{} {things}", &parts[2]),
                things,
                node,
            }));
        }
    }
    for node in page.nodes().filter(|node| node.is_visible() && (node.is_control() || node.is_row())) {
        let words = node.text_up_to(60);
        // Without brackets or a badge of its own, the number is part of a name: `Room 12`.
        let has_badge =
            || node.descendants().filter(|it| it.is_text() && !it.is_blank() && it.is_visible()).count() > 1;
        if let Some(parts) = TRAILING.captures(&words).filter(|parts| parts.get(2).is_some() || has_badge()) {
            statements.push(Statement { things: parts[1].to_owned(), words: words.clone(), node });
        }
    }
    statements
}

/// How long the list is whose members the question names. `theme` is what the whole page is about.
pub(super) fn length_of_list(asked: &Asked, page: &Page, theme: &[String]) -> Option<String> {
    let list = List::best(page, page.root().span(), &asked.words)?;
    let opening = list.members.first()?.pieces.iter().take(2).map(|piece| &*piece.text).collect::<Vec<_>>().join(" ");
    let names = terms(&format!("{} {MEMBER_NOUNS}", list.names()));
    let is_meant = asked.terms.iter().all(|term| names.contains(term) || theme.contains(term));
    is_meant.then(|| {
        format!("{} in the list that starts with {}", count(records(&list, &list).len(), "item"), quote(&opening, 40))
    })
}
