//! Writes part of the model as HTML, for plugins that bring a parser of their own.

use kashsearch_page::{Node, NodeId, Role, Visibility};

const VOID: [&str; 13] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"];

pub(super) fn all(root: Node<'_>) -> String {
    write(root, |_| true)
}

pub(super) fn visible(root: Node<'_>) -> String {
    // These draw nothing themselves, but shape what is drawn.
    let shapes = |node: &Node<'_>| matches!(node.tag(), "br" | "td" | "th") && node.visibility() != Visibility::Hidden;
    let mut seen = root.subtree().filter(|node| node.is_visible() || shapes(node)).peekable();
    write(root, |node| {
        while seen.next_if(|seen| seen.id() < node.id()).is_some() {}
        seen.peek().is_some_and(|seen| node.contains(*seen))
    })
}

/// `keep` is asked in document order, and what it rejects is left out with all in it.
fn write<'a>(root: Node<'a>, mut keep: impl FnMut(Node<'a>) -> bool) -> String {
    let (mut html, mut open) = (String::new(), Vec::<Node<'_>>::new());
    let mut next = root.id();
    loop {
        while let Some(ended) = open.pop_if(|element| element.span().end <= next) {
            html.extend(["</", ended.tag(), ">"]);
        }
        let Some(node) = root.page().get(next).filter(|node| root.contains(*node)) else { return html };
        next = node.span().end;
        if node.tag() == "style" || node.is_generated() || !keep(node) {
            continue;
        }
        if let Some(text) = node.raw_text() {
            escape(text, &mut html);
            continue;
        }
        start_tag(node, &mut html);
        if VOID.contains(&node.tag()) {
            continue;
        }
        open.push(node);
        if let Some(json) = node.json() {
            html.push_str(&json.replace('<', "\\u003c"));
        } else if node.tag() != "script" && node.role() != Role::Frame {
            next = NodeId(node.id().0 + 1);
        }
    }
}

fn start_tag(element: Node<'_>, html: &mut String) {
    html.extend(["<", element.tag()]);
    for (name, value) in element.attributes() {
        html.extend([" ", name, "=\""]);
        escape(value, html);
        html.push('"');
    }
    html.push('>');
}

pub(crate) fn escape(text: &str, html: &mut String) {
    for c in text.chars() {
        match c {
            '&' => html.push_str("&amp;"),
            '<' => html.push_str("&lt;"),
            '>' => html.push_str("&gt;"),
            '"' => html.push_str("&quot;"),
            c => html.push(c),
        }
    }
}
