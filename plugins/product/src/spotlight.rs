//! Tells what on a page is about its product from what is about others.

use common::flow::{self, Line, Run};
use common::names::{self, common_ancestor};
use common::terms::Terms;
use kashsearch_sdk::Node;

/// The names of elements that hold other products or the site's own furniture.
static ELSEWHERE: Terms = Terms::new(
    "nav, navigation, navbar, menu, megamenu, footer, contentinfo, banner, minicart, mini cart, related, similar*, \
     recommend*, reco, recs, upsell*, up sell*, crosssell*, cross sell*, xsell, carousel, slider, swiper, slick, \
     accessor*, recently, viewed, also, sponsored, suggest*, bundle*, together, compare table, comparison, reviews, \
     tile, thumb*, teaser, iframe",
);

pub struct Spotlight<'l, 'a> {
    pub lines: &'l [Line<'a>],
    /// The product's name.
    name: Option<Node<'a>>,
    /// The index of the name's line.
    center: usize,
}

impl<'l, 'a> Spotlight<'l, 'a> {
    pub fn new(lines: &'l [Line<'a>], name: Option<Node<'a>>) -> Self {
        Self { lines, name, center: name.map_or(0, |name| flow::position(lines, name)) }
    }

    /// How near a line is to the product's name, in the text or on the screen: 1 beside it, 0 far away.
    pub fn nearness(&self, line: usize) -> f64 {
        let Some(name) = self.name else { return if self.lines.len() < 30 { 0.8 } else { 0.4 } };
        // What belongs to a name mostly follows it.
        let lines = if line < self.center { 3 * (self.center - line) } else { line - self.center };
        let below = self.lines[line].start().rect().y - name.rect().y;
        let pixels = if below < 0.0 { -3.0 * below } else { below };
        let fade = |distance: f64, half: f64| half / (half + distance);
        (2.0 * fade(lines as f64, 30.0) + fade(pixels, 500.0)) / 3.0
    }

    /// Whether text lies in a link to another page, a card or a part of the page that is about other things.
    pub fn is_elsewhere(&self, run: Run<'a>) -> bool {
        let mut apart = self.apart(run.node);
        run.link.is_some_and(|link| leads_away(link) && self.name.is_none_or(|name| !link.contains(name)))
            || apart.any(|outer| ELSEWHERE.occur_in(&names::of(outer)))
            || self.card(run.node).is_some()
    }

    /// The card that a node lies in: one of several of its shape, each with a heading or a link of its own.
    pub fn card(&self, node: Node<'a>) -> Option<Node<'a>> {
        let is_card = |row: Node<'a>| {
            let has = |is_it: fn(Node<'a>) -> bool| row.descendants().any(is_it);
            let opening = flow::within(self.lines, row).first().and_then(|line| line.runs[0].link);
            opening.is_some_and(leads_away)
                || (row.descendants().len() < 50 && has(|inner| matches!(inner.tag(), "h2" | "h3" | "h4")))
                || (has(|inner| inner.tag() == "img") && has(|inner| inner.tag() == "a" && leads_away(inner)))
        };
        let rows = std::iter::successors(node.row(), |row| row.parent()?.row());
        let mut small = rows.take_while(|row| row.descendants().len() < 250);
        small.find(|row| self.name.is_none_or(|name| !row.contains(name)) && is_card(*row))
    }

    /// The elements around `node` that do not hold the name.
    fn apart(&self, node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        let shared = self.name.map(|name| common_ancestor(node, name));
        node.ancestors().take_while(move |outer| Some(*outer) != shared && outer.tag() != "body")
    }
}

fn leads_away(link: Node<'_>) -> bool {
    link.attribute("href")
        .is_some_and(|href| !href.is_empty() && !href.starts_with('#') && !href.starts_with("javascript"))
}
