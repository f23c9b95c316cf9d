//! Finds the element that names what a page is about. The first `h1` is as often a logo or an advert.

use kashsearch_sdk::{Node, Page, Result};

use crate::declared::Declared;

/// The second kind costs more to find, and is looked for only if no heading is convincing.
const CANDIDATES: [&str; 2] = [
    "h1, h2, h3",
    "[itemprop~=name], [itemprop~=headline], [class*=title i], [class*=headline i], [class*=name i], [id*=title i]",
];
/// An element with more nodes in it is a container.
const MOST_NODES: usize = 40;
const MOST_CANDIDATES: usize = 1000;
const LEAST_SCORE: f64 = 0.45;
const CONVINCING: f64 = 0.9;

pub struct Headline<'a> {
    pub node: Node<'a>,
    pub text: String,
}

/// The visible element in scope that is most like the page's titles and the `names` that it declares.
pub fn find<'a>(page: &'a Page, declared: &Declared<'_>, names: &[String]) -> Result<Option<Headline<'a>>> {
    let titles = [page.title()].into_iter().chain(declared.meta(&["og:title", "twitter:title"]));
    let titles = Vec::from_iter(titles.chain(names.iter().cloned()).map(|title| Pairs::of(&title)));
    let site = Pairs::of(&declared.meta(&["og:site_name"]).unwrap_or_default());

    let score = |node: Node<'_>, text: &str| {
        let pairs = Pairs::of(text);
        let likeness = titles.iter().map(|title| pairs.likeness(title)).fold(0.0, f64::max);
        let rank = match node.tag() {
            "h1" => 0.5,
            "h2" => 0.2,
            "h3" => 0.1,
            _ => 0.0,
        };
        let is_link = node.ancestors().take(3).chain([node]).any(|outer| outer.tag() == "a");
        likeness + rank - 0.2 * f64::from(is_link) - 0.6 * f64::from(pairs.likeness(&site) > 0.9)
    };

    let mut best = (if page.is_scoped() { 0.0 } else { LEAST_SCORE }, None);
    for selector in CANDIDATES {
        let mut nodes = page.select(selector)?;
        nodes.retain(|node| node.is_visible() && node.descendants().len() <= MOST_NODES);
        nodes.truncate(MOST_CANDIDATES);
        for (node, text) in nodes.iter().copied().zip(page.read(&nodes, "text")?) {
            let Some(text) = text.filter(|text| text.contains(char::is_alphanumeric)) else { continue };
            let score = score(node, &text);
            if score > best.0 {
                best = (score, Some(Headline { node, text }));
            }
        }
        if best.0 >= CONVINCING {
            break;
        }
    }
    Ok(best.1)
}

/// How alike two names are, from 0 to 1.
pub fn likeness(one: &str, other: &str) -> f64 {
    Pairs::of(one).likeness(&Pairs::of(other))
}

/// The pairs of neighbouring letters in a text, which compare texts of any script.
struct Pairs(Vec<[char; 2]>);

impl Pairs {
    fn of(text: &str) -> Self {
        let letters = Vec::from_iter(text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).take(200));
        let mut pairs = Vec::from_iter(letters.windows(2).map(|pair| [pair[0], pair[1]]));
        pairs.sort_unstable();
        pairs.dedup();
        Self(pairs)
    }

    /// Lacking part of `title` costs less than adding to it, since a title also names the site and the section.
    fn likeness(&self, title: &Self) -> f64 {
        let shared = self.0.iter().filter(|pair| title.0.binary_search(pair).is_ok()).count() as f64;
        let share = |of: &Self| shared / of.0.len().max(1) as f64;
        share(self).powi(2) * share(title).sqrt()
    }
}
