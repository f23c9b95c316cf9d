//! Finds who wrote an article.

use common::declared::{Declared, Thing};
use common::flow::Line;
use common::names;
use common::terms::Terms;
use kashsearch_sdk::Node;

static BY: Terms = Terms::new("by, written by, posted by, story by, author, von, par, por, di, door, av, автор, текст");
static BYLINE: Terms = Terms::new("author*, byline*, writer");
/// What follows a name in a byline.
static TRAILER: Terms =
    Terms::new("on, in, at, for, published, updated, posted, publiziert, veröffentlicht, am, publié, le, em");

const META_TAGS: [&str; 6] =
    ["author", "article:author", "citation_author", "dc.creator", "parsely-author", "sailthru.author"];
const MOST_WORDS: usize = 10;

/// The declared authors, or else those in a byline among the lines `near` the headline.
pub fn find(declared: Option<&Declared<'_>>, articles: &[Thing<'_>], near: &[&Line<'_>]) -> Option<String> {
    let of_article = |article: &Thing<'_>| {
        let authors = article.all("author").map(|author| declared.map_or(author, |it| it.resolve(author)));
        let mut names = Vec::from_iter(authors.filter_map(|it| name(&it.as_text().or_else(|| it.text(&["name"]))?)));
        names.dedup();
        Some(names.join(", ")).filter(|names| !names.is_empty())
    };
    let in_meta_tags = || META_TAGS.iter().find_map(|tag| name(&declared?.meta(&[tag])?));
    articles.iter().find_map(of_article).or_else(|| near.iter().find_map(|line| byline(line))).or_else(in_meta_tags)
}

fn byline(line: &Line<'_>) -> Option<String> {
    if line.text.len() > 200 || line.block.tag() == "h1" {
        return None;
    }
    let is_marked =
        |element: &Node<'_>| element.attribute("rel") == Some("author") || BYLINE.occur_in(&names::of(*element));
    let marked = || {
        line.runs.iter().filter_map(|run| run.node.ancestors().take(2).find(is_marked)).find_map(|it| name(&it.text()))
    };
    BY.begin(&line.text).then(|| name(&line.text)).flatten().or_else(marked)
}

/// The name in `By Ada Lovelace | 3 May`.
fn name(text: &str) -> Option<String> {
    let lower = text.to_lowercase();
    let start = BY.matches(&lower).next().filter(|by| by.start == 0).map_or(0, |by| by.end);
    let is_word = |term: &std::ops::Range<usize>| term.start > start + 1 && lower[..term.start].ends_with(' ');
    let end = TRAILER.matches(&lower).find(is_word).map_or(text.len(), |term| term.start);
    let name = text.get(start..end)?.split(['|', '·', '•', '—', '–', '/', '@', '(']).next()?.split(" - ").next()?;
    // A date follows a comma, or else nothing tells where it begins.
    let name = match name.find(|c: char| c.is_ascii_digit()) {
        Some(digit) => name[..digit].rsplit_once(',').map_or_else(|| crate::date::before(name), |(name, _)| name),
        None => name,
    };
    let name = name.trim_matches([' ', ':', ',', '-']);
    let is_name =
        name.starts_with(char::is_alphabetic) && !name.starts_with("http") && name.split(' ').count() <= MOST_WORDS;
    (is_name && (start == 0 || !name.starts_with(char::is_lowercase))).then(|| name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::name;

    #[test]
    fn a_name_is_cut_out_of_its_byline() {
        for byline in [
            "Ada Byron",
            "By Ada Byron | Science",
            "by: Ada Byron, 3 May 2021",
            "Posted by Ada Byron on May 3",
            "By Ada Byron May 3, 2021",
        ] {
            assert_eq!(name(byline).as_deref(), Some("Ada Byron"), "{byline}");
        }
        for other in ["By", "https://social.test/ada", "By the end of the day", "3 May 2021"] {
            assert_eq!(name(other), None, "{other}");
        }
    }
}
