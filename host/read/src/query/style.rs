//! Questions about how an element looks: its box and its style.

use kashsearch_language::target::{Kind, Target};
use kashsearch_page::Node;
use kashsearch_page::refs::Label;
use kashsearch_resolve::Finder;
use kashsearch_text::{fold, list};

use super::Answer;
use crate::reading::flow::Flow;
use crate::reading::phrase::Phrase;

/// The box of the element that `target` names, or else these `properties` of it.
pub(super) fn answer(
    target: &Target,
    properties: &[String],
    may_be_fact: bool,
    finder: &mut Finder<'_, '_>,
) -> Option<Answer> {
    let nodes = elements(target, may_be_fact, finder);
    Some(match nodes[..] {
        [] => return None,
        [node] if !properties.is_empty() => Answer::Style { element: node.key(), properties: properties.into() },
        [node] => Answer::Text(place(node)),
        _ => {
            let labels: Vec<_> = nodes.iter().take(4).map(|node| Label::of(*node, finder.refs).to_string()).collect();
            Answer::Text(format!("{} have that name; ask by ref: {}", nodes.len(), list(labels, 4, "other")))
        }
    })
}

/// The elements that `target` names. `where is Leeds` is about the world, so if the question `may_be_fact`, a link or
/// a line of text is meant only where a role word says so.
fn elements<'a>(target: &Target, may_be_fact: bool, finder: &mut Finder<'a, '_>) -> Vec<Node<'a>> {
    let (page, selectors) = (finder.page(), target.selectors());
    if matches!(fold(&target.text()).trim_start_matches("the "), "page" | "body") {
        return page.nodes().find(|node| node.tag() == "body").into_iter().collect();
    }
    let is_of_page = !may_be_fact || selectors.iter().any(|it| it.kind.is_some());
    let mut nodes = finder.elements(target).unwrap_or_default();
    nodes.retain(|node| is_of_page || node.href().is_none());
    let flow = Flow::visible(page, page.root().span());
    for selector in selectors.iter().filter(|it| is_of_page && matches!(it.kind, None | Some(Kind::Text))) {
        let phrase = Phrase::new(&selector.label);
        let lines = flow.lines().filter(|line| phrase.is(line.text)).map(|line| page.node(line.holder().id()));
        if nodes.is_empty() {
            nodes = finder.qualified(lines.collect(), selector);
        }
    }
    nodes
}

fn place(node: Node<'_>) -> String {
    let rect = node.rect();
    let note = if node.is_on_screen() { "" } else { ", off screen" };
    format!("{}x{} px at {},{} on the page{note}", rect.width, rect.height, rect.x, rect.y)
}
