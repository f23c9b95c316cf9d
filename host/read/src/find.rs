//! Finds a keyword as a browser's own search does, and also in hidden text, labels and placeholders.

use std::str::FromStr;

use kashsearch_page::refs::Refs;
use kashsearch_page::{Node, Omission, Page, Role};
use kashsearch_report::view::{Focus, View};
use kashsearch_text::escape::{escape, quote};
pub use kashsearch_text::input::BadLength;
use kashsearch_text::{clip, squash};

use crate::reading::flow::{Flow, excerpt, holder_of};
use crate::reading::on_page;
use crate::reading::phrase::Phrase;

/// How many of the later matches a reply places.
const MAX_NEXT: usize = 3;
const CODE_TAGS: [&str; 5] = ["script", "style", "noscript", "template", "head"];

/// Literal text to look for, in any letter case.
#[derive(Debug, Clone)]
pub struct Keyword {
    text: String,
    phrase: Phrase,
}

/// One occurrence of a [`Keyword`].
#[derive(Debug, Clone)]
pub struct Match<'a> {
    /// The smallest element that holds it.
    pub element: Node<'a>,
    /// Whether a person cannot see it.
    pub is_hidden: bool,
    /// The match, with a few words on either side.
    pub excerpt: String,
    /// Where it starts: in a text node, or else in an attribute of the element.
    start: Node<'a>,
}

/// Why there is no match to show.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FindError {
    /// It occurs nowhere.
    #[error("0 matches for {0}; try fewer words, or query")]
    Absent(String),
    /// It does not occur, or not that often, in the part of the page that there is.
    #[error("{cause}{}", omission_line(Some(*omission)))]
    Incomplete {
        /// What the search of that part gave.
        cause: Box<Self>,
        /// What could not be searched.
        omission: Omission,
    },
    /// It occurs, but not that often.
    #[error("skip {skip} is past the last match: there are {total} in all")]
    PastTheEnd {
        /// How many were to be skipped.
        skip: usize,
        /// How many there are.
        total: usize,
    },
}

fn omission_line(omission: Option<Omission>) -> String {
    omission.map(|omission| format!("\n[{omission}]")).unwrap_or_default()
}

impl FromStr for Keyword {
    type Err = BadLength;

    fn from_str(text: &str) -> Result<Self, BadLength> {
        let text = kashsearch_text::input::checked(text, "keyword")?;
        Ok(Self { phrase: Phrase::new(&text), text })
    }
}

impl Keyword {
    /// The match after the first `skip`, and the reply: `3 of 7`, the view around it, and where the next few are.
    pub fn find<'a>(
        &self,
        page: &'a Page,
        refs: &mut Refs,
        skip: usize,
        budget: usize,
    ) -> Result<(Match<'a>, String), FindError> {
        let matches = self.checked_matches(page, skip).map_err(|cause| match page.omission() {
            Some(omission) => FindError::Incomplete { cause: cause.into(), omission },
            None => cause,
        })?;
        let found = &matches[skip];
        let view = View::of(page, refs, Focus::Around(found.start.id()), budget).to_string();
        let mut reply = format!("{} of {}", skip + 1, matches.len());
        reply.extend(on_page(found.start));
        if found.is_hidden || !view.contains(&escape(&found.excerpt)) {
            reply += &format!(": {}", found.quoted(160));
        }
        if !view.is_empty() {
            reply += &format!("\n{view}");
        }
        let later = matches[skip + 1..].iter().take(MAX_NEXT).zip(skip + 1..).map(|(later, skip)| {
            let heading = later.start.section_heading().filter(|heading| !heading.contains(later.start));
            let place = heading.map(|heading| format!(" under {}", quote(heading.name(), 30)));
            let place = on_page(later.start).or(place);
            format!("skip {skip}: {}{}", later.quoted(70), place.unwrap_or_default())
        });
        let later: Vec<_> = later.collect();
        if !later.is_empty() {
            reply += &format!("\n[next: {}]", later.join(" | "));
        }
        reply += &omission_line(page.omission());
        Ok((found.clone(), reply))
    }

    fn checked_matches<'a>(&self, page: &'a Page, skip: usize) -> Result<Vec<Match<'a>>, FindError> {
        match self.matches(page) {
            matches if matches.is_empty() => Err(FindError::Absent(quote(&self.text, 60))),
            matches if skip >= matches.len() => Err(FindError::PastTheEnd { skip, total: matches.len() }),
            matches => Ok(matches),
        }
    }

    /// Every occurrence, in the page's order.
    fn matches<'a>(&self, page: &'a Page) -> Vec<Match<'a>> {
        let is_seen =
            |node: Node<'_>| node.is_shown() || node.parent().is_some_and(|it| it.tag() == "option" && it.is_shown());
        let is_unseen = |node: Node<'_>| !(is_seen(node) || (node.is_text() && is_code(node)));
        let whole = page.root().span();
        let mut matches = Vec::new();
        // Apart, so that a hidden word neither breaks a visible phrase nor completes one.
        for (flow, is_hidden) in [(Flow::of(page, whole, is_seen), false), (Flow::of(page, whole, is_unseen), true)] {
            let found = flow.search(|text| self.phrase.find_in(text).collect::<Vec<_>>());
            for found in found.into_iter().filter(|found| !flow.text()[found.clone()].contains('\n')) {
                let (start, end) = flow.ends_of(found.clone());
                let excerpt = excerpt(flow.text(), found).to_owned();
                let select = start.ancestors().take(3).find(|outer| outer.role() == Role::Select);
                matches.push(Match { element: select.unwrap_or(holder_of(start, end)), is_hidden, start, excerpt });
            }
        }
        matches.sort_by_key(|found| found.start.id());
        let in_attributes: Vec<_> = page.nodes().filter_map(|node| self.in_attributes(node, &matches)).collect();
        matches.extend(in_attributes);
        matches.sort_by_key(|found| found.start.id());
        matches
    }

    /// The match in an element's label, placeholder or value, or in a ruby reading, unless its own text has it too.
    fn in_attributes<'a>(&self, node: Node<'a>, in_text: &[Match<'_>]) -> Option<Match<'a>> {
        let is_field = matches!(node.tag(), "input" | "textarea") && node.is_control();
        let typed = is_field.then(|| node.value()).flatten();
        let caption = node.attribute("value").filter(|_| is_field && node.role() == Role::Button);
        let labels = ["placeholder", "aria-label", "alt"].map(|name| node.attribute(name));
        let tooltip = node.attribute("title").filter(|_| node.is_control());
        let reading = (node.tag() == "rt").then(|| node.text());
        let mut texts = [typed.as_deref(), caption, reading.as_deref()]
            .into_iter()
            .chain(labels)
            .chain([tooltip])
            .flatten()
            .map(squash);
        let excerpt = texts.find_map(|text| Some(excerpt(&text, self.phrase.find_in(&text).next()?).to_owned()))?;
        let next = in_text.get(in_text.partition_point(|found| found.start.id() < node.id()));
        let is_counted = next.is_some_and(|found| node.contains(found.start));
        (!is_counted).then(|| Match { element: node, is_hidden: !node.is_visible(), start: node, excerpt })
    }
}

impl Match<'_> {
    fn quoted(&self, limit: usize) -> String {
        format!("{}{}", quote(&clip(&self.excerpt, limit), limit), if self.is_hidden { " hidden" } else { "" })
    }
}

fn is_code(text: Node<'_>) -> bool {
    text.ancestors().any(|outer| CODE_TAGS.contains(&outer.tag()))
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};
    use kashsearch_page::fixture;

    use super::*;

    #[track_caller]
    fn check(html: &str, keyword: &str, skip: usize, expected: Expect) {
        let page = fixture::page(html);
        let reply = keyword.parse::<Keyword>().unwrap().find(&page, &mut Refs::default(), skip, 300);
        expected.assert_eq(&reply.map_or_else(|error| error.to_string(), |(_, reply)| reply));
    }

    #[test]
    fn each_occurrence_counts_once() {
        let html =
            "<title>Cart</title><h2>Hat</h2><p><b><button aria-label='Add to cart'>Add to <i>ca</i>rt</button></b></p>
            <p>A cart, a CART</p><input placeholder='Cart code' aria-label='Cart code'><p hidden>Empty cart</p>";
        check(
            html,
            "cart",
            0,
            expect![[r#"
            1 of 5
            [h2: Hat]
            [btn: Add to cart(e0)]
            A cart, a CART
            [input: Cart code(e1)]
            [next: skip 1: "A cart, a CART" under "Hat" | skip 2: "A cart, a CART" under "Hat" | skip 3: "Cart code" under "Hat"]"#]],
        );
        check(
            html,
            "cart",
            4,
            expect![[r#"
            5 of 5: "Empty cart" hidden
            [h2: Hat]
            [btn: Add to cart(e0)]
            A cart, a CART
            [input: Cart code(e1)]"#]],
        );
        check(html, "cart", 5, expect!["skip 5 is past the last match: there are 5 in all"]);
    }

    #[test]
    fn a_search_of_a_page_past_the_limit_says_that_it_saw_a_part() {
        let page = fixture::page_with("<p>Ada", |summary| summary.truncated = true);
        for (keyword, skip) in [("Ada", 0), ("Ada", 1), ("Grace", 0)] {
            let reply = keyword.parse::<Keyword>().unwrap().find(&page, &mut Refs::default(), skip, 300);
            let reply = reply.map_or_else(|error| error.to_string(), |(_, reply)| reply);
            assert!(reply.ends_with("\n[only the first 250,000 elements are modelled]"), "{reply}");
        }
    }

    #[test]
    fn the_keyword_is_literal_and_stays_within_a_block() {
        check(
            "<p>Price (net): $5.00 [*]</p>",
            "(net): $5.00 [*]",
            0,
            expect![[r#"
            1 of 1
            Price (net): $5.00 \[*\]"#]],
        );
        check(
            "<p>one</p><p>two</p><input type=password value='one two'>",
            "one two",
            0,
            expect![[r#"0 matches for "one two"; try fewer words, or query"#]],
        );
        assert!(" ".parse::<Keyword>().is_err());
    }
}
