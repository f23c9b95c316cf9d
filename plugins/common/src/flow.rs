//! The text that a person can see, in the lines that blocks and breaks make of it.

use kashsearch_sdk::{Node, Page, Result};

/// A link with more in it was never closed, and has taken in the text after it.
const MOST_LINKED_NODES: usize = 100;

/// One text node.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub node: Node<'a>,
    pub text: &'a str,
    /// The link that it lies in.
    pub link: Option<Node<'a>>,
}

/// Text between two breaks, however often it wraps. Its first run is not blank.
pub struct Line<'a> {
    /// The innermost block that holds it.
    pub block: Node<'a>,
    pub runs: Vec<Run<'a>>,
    /// Its text, with single spaces and the marks of struck and raised parts.
    pub text: String,
}

impl<'a> Line<'a> {
    /// Its first text node.
    pub fn start(&self) -> Node<'a> {
        self.runs[0].node
    }
}

/// The lines in the page's scope.
pub fn lines(page: &Page) -> Result<Vec<Line<'_>>> {
    let links = page.select("a[href]")?;
    let mut lines = Vec::<Line<'_>>::new();
    let (mut blocks, mut link, mut is_broken) = (Vec::<Node<'_>>::new(), None::<Node<'_>>, true);
    for node in page.nodes().filter(|node| node.is_rendered()) {
        while blocks.pop_if(|block| !block.contains(node)).is_some() {
            is_broken = true;
        }
        link = link.filter(|link| link.contains(node));
        match node.tag() {
            "" if node.is_visible() => {
                let run = Run { node, text: node.data().unwrap_or_default(), link };
                match lines.last_mut().filter(|_| !is_broken) {
                    Some(line) => line.runs.push(run),
                    None if run.text.chars().all(is_space) => {}
                    None => {
                        let block = blocks.last().copied().or(node.parent()).unwrap_or(node);
                        lines.push(Line { block, runs: vec![run], text: String::new() });
                        is_broken = false;
                    }
                }
            }
            "" => {}
            "br" => is_broken = true,
            tag => {
                if tag == "a" && links.binary_search(&node).is_ok() && node.descendants().len() <= MOST_LINKED_NODES {
                    link = Some(node);
                }
                if node.is_block() {
                    blocks.push(node);
                    is_broken = true;
                }
            }
        }
    }
    for line in &mut lines {
        // The host's line is not this one where the scope begins in the middle of it.
        let joined = || squeeze(&String::from_iter(line.runs.iter().map(|run| run.text)));
        line.text = line.start().line().map_or_else(joined, String::from);
    }
    Ok(lines)
}

/// The index of the line that `node` begins or lies in, or else of the next one.
pub fn position(lines: &[Line<'_>], node: Node<'_>) -> usize {
    lines.partition_point(|line| line.runs.last().is_some_and(|run| run.node < node))
}

/// The lines that have text within `element`.
pub fn within<'l, 'a>(lines: &'l [Line<'a>], element: Node<'_>) -> &'l [Line<'a>] {
    let last = element.descendants().next_back().map_or(element.id(), Node::id);
    let rest = &lines[position(lines, element)..];
    &rest[..rest.partition_point(|line| line.start().id() <= last)]
}

/// `text` with one space between words and none around them.
pub fn squeeze(text: &str) -> String {
    Vec::from_iter(text.split(is_space).filter(|word| !word.is_empty())).join(" ")
}

/// White space, or a mark of no width that pages put in its place.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
}
