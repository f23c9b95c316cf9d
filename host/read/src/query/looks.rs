//! Questions about how an element looks: its box and its style.

use kashsearch_page::refs::{Label, Refs};
use kashsearch_page::{Node, Page};
use kashsearch_text::list;

use super::{Answer, named};
use crate::reading::flow::Flow;
use crate::reading::phrase::Phrase;
use crate::reading::subject::Subject;
use crate::reading::words::{after, around, before, is_one_of, without_article};

const BOX: &str =
    "box|bounding box|position|size|dimensions|width|height|coordinates|size and position|position and size";
/// The words for a style, and its CSS properties.
const STYLES: [(&str, &str); 5] = [
    ("color|colour|text color|text colour|font color|font colour", "color"),
    ("background|background colour|background color", "background-color"),
    ("font|typeface", "font-family font-size font-weight"),
    ("text size", "font-size"),
    ("style|styles|css", "color background-color font-family font-size font-weight"),
];
/// How the names of other CSS properties begin.
const PROPERTIES: &str = "font|border|margin|padding|display|opacity|outline|overflow|cursor|visibility|z|line|text|\
    background|box|letter|transform|flex|gap";

pub(super) fn answer(text: &str, topic: &str, page: &Page, refs: &mut Refs) -> Option<Answer> {
    let sized = after(text, "how big is|how wide is|how tall is|how large is|where is").map(|words| ("box", words));
    let asked_first = after(text, "what|which").and_then(|rest| around(rest, "is|does").next());
    let asked_first = asked_first.map(|(property, words)| (property, before(words, "have|use").unwrap_or(words)));
    [sized, around(topic, "of").next(), asked_first].into_iter().flatten().find_map(|(property, words)| {
        let properties = if is_one_of(property, BOX) { Vec::new() } else { properties(property)? };
        // `the size of the Oxford shirt` and `where is Leeds` are about the world, not about text that mentions it.
        let is_of_page = properties.iter().any(|name| name != "color")
            || property.contains(' ')
            || is_one_of(property, "box") && sized.is_none();
        let nodes = elements(words, is_of_page, page, refs);
        Some(match nodes[..] {
            [] => return None,
            [node] if !properties.is_empty() => Answer::Style { element: node.key(), properties },
            [node] => Answer::Text(place(node)),
            _ => {
                let labels: Vec<_> = nodes.iter().take(4).map(|node| Label::of(*node, refs).to_string()).collect();
                Answer::Text(format!("{} have that name; ask by ref: {}", nodes.len(), list(labels, 4, "other")))
            }
        })
    })
}

fn properties(words: &str) -> Option<Vec<String>> {
    let words = after(words, "computed|css").filter(|rest| !rest.is_empty()).unwrap_or(words).to_lowercase();
    if let Some((_, names)) = STYLES.iter().find(|(known, _)| is_one_of(&words, known)) {
        return Some(names.split(' ').map(String::from).collect());
    }
    let name = words.replace(' ', "-").replace("colour", "color");
    (is_one_of(name.split('-').next()?, PROPERTIES) && name != "text").then(|| vec![name])
}

/// The elements that `words` name. Without `is_of_page`, only a ref, a kind or the word `text` names one.
fn elements<'a>(words: &str, is_of_page: bool, page: &'a Page, refs: &mut Refs) -> Vec<Node<'a>> {
    if is_one_of(without_article(words), "page|body") {
        return page.nodes().find(|node| node.tag() == "body").into_iter().collect();
    }
    let readings = Subject::readings(words);
    let mut nodes = named(words, page, refs);
    let is_explicit = is_of_page || before(words, "text").is_some() || readings.iter().any(|it| it.kind.is_some());
    nodes.retain(|node| is_explicit || node.href().is_none());
    if nodes.is_empty() && is_explicit {
        let flow = Flow::visible(page, page.root().span());
        for subject in readings.iter().filter(|it| it.container.is_none() && it.kind.is_none()) {
            let phrase = Phrase::new(subject.name);
            nodes.extend(flow.lines().filter(|line| phrase.is(line.text)).map(|line| page.node(line.holder().id())));
        }
    }
    nodes
}

fn place(node: Node<'_>) -> String {
    let rect = node.rect();
    let note = if node.is_on_screen() { "" } else { ", off screen" };
    format!("{}x{} px at {},{} on the page{note}", rect.width, rect.height, rect.x, rect.y)
}
