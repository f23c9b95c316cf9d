//! Finds the element that holds an article's text, and keeps what in it is that text.

mod clutter;
mod paragraph;

use std::collections::BTreeMap;

use kashsearch_sdk::{Node, Page};

use self::clutter::{Clutter, Kind};
pub use self::clutter::{is_appeal, is_aside};
pub use self::paragraph::Paragraph;
use self::paragraph::Paragraphs;
use crate::flow::Line;

/// How many levels above its densest part an article may extend.
const REACH: usize = 4;
/// Text with no sentence in it is an article only if it has as many lines, as a poem or a list has.
const LEAST_SHORT_LINES: usize = 8;
/// After this weight of prose below the headline, more counts about half.
const HALF_WAY: f64 = 1500.0;

/// Those of `lines` that are the article under `headline`. A `summary` often quotes it.
pub fn body<'l, 'a>(
    page: &'a Page,
    lines: &'l [Line<'a>],
    headline: Option<Node<'a>>,
    summary: Option<&str>,
) -> Option<Vec<&'l Line<'a>>> {
    let outside_headline = lines.iter().filter(|line| headline.is_none_or(|it| !it.contains(line.start())));
    let paragraphs = Paragraphs::new(outside_headline);
    let mut prose = paragraphs.all.iter().filter(|paragraph| paragraph.is_prose()).map(|it| it.line.start());
    let opening = headline.and_then(|headline| prose.find(|start| headline < *start));
    let search = Search { paragraphs, headline, opening, clutter: Clutter::new(page.root()) };
    let core = search.core(page, summary)?;
    let content = search.content(search.widen(core), core);
    let content = trim(&content, core);
    let is_article = content.iter().any(|paragraph| paragraph.is_prose()) || content.len() >= LEAST_SHORT_LINES;
    is_article.then(|| content.iter().map(|paragraph| paragraph.line).collect())
}

struct Search<'l, 'a> {
    paragraphs: Paragraphs<'l, 'a>,
    headline: Option<Node<'a>>,
    /// The first prose after the headline.
    opening: Option<Node<'a>>,
    clutter: Clutter,
}

impl<'l, 'a> Search<'l, 'a> {
    /// The element with the most prose directly in it, or in its children.
    fn core(&self, page: &'a Page, summary: Option<&str>) -> Option<Node<'a>> {
        let mut scores = BTreeMap::<u32, f64>::new();
        let (mut passed, mut summarised) = (0.0, Vec::new());
        for paragraph in &self.paragraphs.all {
            // Verse and lists have no long lines, but many.
            let least = if paragraph.linked == 0.0 { 0.25 * paragraph.length.min(40) as f64 } else { 0.0 };
            let mut weight = paragraph.weight().max(least);
            if weight == 0.0 {
                continue;
            }
            weight *= self.trust(paragraph.line.block);
            // An article follows its headline, in the same column and with little prose between.
            if let Some(headline) = self.headline {
                let (above, own) = (headline.rect(), paragraph.line.block.rect());
                weight *= if own.x < above.right() && above.x < own.right() { 1.0 } else { 0.6 };
                if paragraph.line.start() < headline {
                    weight *= 0.3;
                } else {
                    let fade = 0.15 + 0.85 * HALF_WAY / (HALF_WAY + passed);
                    passed += weight;
                    weight *= fade;
                }
            }
            let mut holders = self.holders(paragraph);
            let holder = holders.next().unwrap_or(paragraph.line.block);
            *scores.entry(holder.id()).or_default() += weight;
            holders.take(1).for_each(|outer| *scores.entry(outer.id()).or_default() += weight / 3.0);
            if summary.is_some_and(|summary| paragraph.is_summarised_by(summary)) && !summarised.contains(&holder) {
                summarised.push(holder);
            }
        }
        summarised.into_iter().take(3).for_each(|holder| *scores.entry(holder.id()).or_default() *= 2.5);
        scores.into_iter().max_by(|one, other| one.1.total_cmp(&other.1)).and_then(|(id, _)| page.node(id))
    }

    /// The elements around a paragraph that each add some others to it.
    fn holders(&self, paragraph: &Paragraph<'l, 'a>) -> impl Iterator<Item = Node<'a>> {
        let mut count = 1;
        paragraph.line.start().ancestors().filter(|outer| !is_part_of_text(*outer)).filter(move |outer| {
            let inner = std::mem::replace(&mut count, self.paragraphs.within(*outer).len());
            count > inner
        })
    }

    /// How far prose in `block` can be taken for the article's, by the names of what holds it.
    fn trust(&self, block: Node<'a>) -> f64 {
        let is_apart = |outer: &Node<'a>| !self.is_backbone(*outer);
        let around = [block].into_iter().chain(block.ancestors()).take_while(is_apart);
        let kinds = Vec::from_iter(around.map(|outer| self.clutter.kind(outer)));
        // A name such as `with-sidebar` far outside says less than one such as `article-body` within it.
        let (inside, outside) = kinds.split_at(kinds.iter().position(|it| *it == Kind::Body).unwrap_or(kinds.len()));
        let factors = [
            (0.1, inside.contains(&Kind::Apart)),
            (0.4, inside.contains(&Kind::Interruption)),
            (1.5, !outside.is_empty()),
            (0.3, outside.contains(&Kind::Apart)),
        ];
        factors.into_iter().filter(|(_, holds)| *holds).map(|(factor, _)| factor).product()
    }

    /// Whether an element's name says nothing against it, since it holds the headline, or most prose from there on.
    fn is_backbone(&self, element: Node<'a>) -> bool {
        let is_most = || self.paragraphs.weight(element) > self.paragraphs.weight(element.page().root()) / 2.0;
        let holds = |node: Option<Node<'a>>| node.is_some_and(|node| element.contains(node));
        element.tag() == "body" || holds(self.headline) || (holds(self.opening) && is_most())
    }

    /// The element around `core` that also holds the rest of an article that adverts or sections have split.
    fn widen(&self, core: Node<'a>) -> Node<'a> {
        let mut root = core;
        let mut weight: f64 = self.content(core, core).iter().map(|it| it.weight()).sum();
        let (mut inner, mut levels) = (core, 0);
        for outer in core.ancestors() {
            let is_whole = inner.tag() == "article" && self.headline.is_none_or(|it| inner.contains(it));
            if is_whole || levels == REACH {
                break;
            }
            if self.paragraphs.within(outer).len() > self.paragraphs.within(inner).len() {
                levels += 1;
                let mut added = self.content(outer, core);
                added.retain(|paragraph| !root.contains(paragraph.line.start()));
                let gain: f64 = added.iter().map(|it| it.weight()).sum();
                let kin: f64 = added.iter().filter(|it| is_kin(it.line.block, core)).map(|it| it.weight()).sum();
                let noise = added.iter().filter(|it| !it.is_prose()).count() as f64 * 25.0;
                if kin > gain / 2.0 || gain - noise > weight * 0.4 {
                    (root, weight, levels) = (outer, weight + gain, 0);
                }
            }
            inner = outer;
        }
        root
    }

    /// The paragraphs in `root` that are not clutter. What holds `core` is none, whatever its name.
    fn content(&self, root: Node<'a>, core: Node<'a>) -> Vec<&Paragraph<'l, 'a>> {
        let headline = self.headline.filter(|headline| root.contains(*headline) && *headline < core);
        let usual = self.usual_class(core);
        let is_content = |paragraph: &&Paragraph<'l, 'a>| {
            let Line { runs, block, .. } = paragraph.line;
            let last = runs.iter().rfind(|run| !run.text.trim().is_empty()).map_or(*block, |run| run.node);
            let around = paragraph.line.start().ancestors().take_while(|outer| !outer.contains(core));
            // Posts, tables and code that an article shows come in wrappers of any name.
            let is_exhibit = around.clone().any(|outer| matches!(outer.tag(), "blockquote" | "table" | "pre"));
            let is_clutter = |outer: Node<'a>| match self.clutter.kind(outer) {
                Kind::Apart | Kind::Interruption if usual.is_some() && outer.attribute("class") == usual => false,
                Kind::Apart => true,
                Kind::Interruption if is_exhibit && outer.tag() != "figcaption" => false,
                Kind::Interruption => self.paragraphs.weight(outer) <= self.paragraphs.weight(root) / 2.0,
                Kind::Body | Kind::Content => !is_exhibit && self.is_link_list(outer),
            };
            headline.is_none_or(|headline| headline < last)
                && !around.filter(|outer| outer.contains(last)).any(is_clutter)
                && !clutter::is_aside(paragraph)
        };
        self.paragraphs.within(root).iter().filter(is_content).collect()
    }

    /// The class of the children that hold most of `core`'s prose. Whatever it says, it marks no clutter.
    fn usual_class(&self, core: Node<'a>) -> Option<&'a str> {
        let mut weights = BTreeMap::<&str, f64>::new();
        for (class, child) in core.children().filter_map(|child| Some((child.attribute("class")?, child))) {
            *weights.entry(class).or_default() += self.paragraphs.weight(child);
        }
        weights.into_iter().find(|(_, weight)| *weight > 0.7 * self.paragraphs.weight(core)).map(|(class, _)| class)
    }

    /// Whether an element is mostly links, as a list of other articles is.
    fn is_link_list(&self, element: Node<'a>) -> bool {
        let paragraphs = self.paragraphs.within(element);
        if !element.is_block() || paragraphs.len() > 60 {
            return false;
        }
        let length: usize = paragraphs.iter().map(|it| it.length).sum();
        let linked: f64 = paragraphs.iter().map(|it| it.linked * it.length as f64).sum();
        linked > 0.75 * length as f64 && !paragraphs.iter().any(Paragraph::is_prose)
    }
}

/// Whether an element is a piece of running text, and so not what holds an article.
fn is_part_of_text(element: Node<'_>) -> bool {
    matches!(element.tag(), "p" | "ul" | "ol" | "li" | "blockquote" | "dl" | "dd")
}

/// Whether `block` lies in an element that is styled as `core` is.
fn is_kin(block: Node<'_>, core: Node<'_>) -> bool {
    let class = core.attribute("class").and_then(|classes| classes.split_whitespace().next());
    let is_alike = |outer: Node<'_>| {
        let own = outer.attribute("class").and_then(|classes| classes.split_whitespace().next());
        outer.tag() == core.tag() && own == class && (class.is_some() || outer.parent() == core.parent())
    };
    [block].into_iter().chain(block.ancestors()).take(3).any(|outer| !outer.contains(core) && is_alike(outer))
}

/// Leaves out the labels before the text, and the labels, appeals and small print after it.
fn trim<'k, 'p, 'l, 'a>(content: &'k [&'p Paragraph<'l, 'a>], core: Node<'a>) -> &'k [&'p Paragraph<'l, 'a>] {
    let is_text = |paragraph: &&Paragraph<'l, 'a>| {
        let block = paragraph.line.block;
        let is_running = is_part_of_text(block) || matches!(block.tag(), "pre" | "td");
        paragraph.is_prose() || (is_running && core.contains(block) && paragraph.linked < 0.5)
    };
    let in_core = content.iter().filter(|paragraph| core.contains(paragraph.line.start()));
    let mut sizes = Vec::from_iter(in_core.map(|paragraph| paragraph.font_size() as u32));
    sizes.sort_unstable();
    let small = sizes.get(sizes.len() / 2).map_or(0.0, |usual| 0.8 * f64::from(*usual));
    let is_ending = |it: &&Paragraph<'l, 'a>| is_text(it) && it.font_size() > small && !clutter::is_appeal(it);
    match (content.iter().position(is_text), content.iter().rposition(is_ending)) {
        (Some(first), Some(last)) => &content[first..=last],
        _ => content,
    }
}
