//! A small page with one of each thing that intents, conditions and questions name.

use std::sync::LazyLock;

use kashsearch_page::Page;
use kashsearch_page::dom::{Capture, Child, Document, DocumentId, Element, ElementId, Flags, Summary};
use kashsearch_page::geometry::Rect;

const LINE: i32 = 20;

/// Each element after its parent: its depth, tag, attributes and text.
const OUTLINE: &[(usize, &str, &[&str], &str)] = &[
    (0, "body", &[], ""),
    (1, "nav", &[], ""),
    (2, "a", &["href", "/pricing"], "Pricing"),
    (1, "h1", &[], "Café orders"),
    (1, "p", &[], "Total: $1,204.50"),
    (1, "form", &[], ""),
    (2, "label", &[], "Email"),
    (3, "input", &["type", "email"], ""),
    (2, "input", &["type", "date", "aria-label", "Start"], ""),
    (2, "input", &["type", "checkbox", "aria-label", "Terms"], ""),
    (2, "select", &["aria-label", "Size"], ""),
    (3, "option", &[], "Large"),
    (2, "button", &[], "Save and go back"),
    (2, "button", &[], "Sign in"),
    (1, "table", &[], ""),
    (2, "tr", &[], ""),
    (3, "th", &[], "Name"),
    (3, "th", &[], "Action"),
    (2, "tr", &[], ""),
    (3, "td", &[], "Ada"),
    (3, "td", &[], ""),
    (4, "button", &[], "Delete"),
    (2, "tr", &[], ""),
    (3, "td", &[], "Grace"),
    (3, "td", &[], ""),
    (4, "button", &[], "Delete"),
    (1, "button", &[], "登录 🙂"),
];

pub static PAGE: LazyLock<Page> = LazyLock::new(|| {
    let (mut elements, mut lineage) = (Vec::<Element>::new(), Vec::new());
    for (index, &(depth, tag, attributes, text)) in OUTLINE.iter().enumerate() {
        lineage.truncate(depth);
        let id = index as ElementId + 1;
        let parent = lineage.last().copied();
        let descendants = OUTLINE[index + 1..].iter().take_while(|(other, ..)| *other > depth).count();
        let lines_down = index - parent.unwrap_or(0);
        elements.push(Element {
            id,
            tag: tag.into(),
            flags: Flags::BLOCK,
            rect: Rect::new(0, LINE * lines_down as i32, 400, LINE * (1 + descendants as i32)),
            children: Vec::from_iter((!text.is_empty()).then(|| Child::Text(text.into()))),
            attributes: attributes.iter().map(|&word| word.into()).collect(),
            ..Element::default()
        });
        if let Some(parent) = parent {
            elements[parent].children.push(Child::Element(id));
        }
        lineage.push(index);
    }
    let screen = Rect::new(0, 0, 1280, 720);
    let (url, title) = ("https://shop.test/orders".into(), "Orders".into());
    let summary = Summary { url, title, root: 1, viewport: screen, extent: screen, ..Summary::default() };
    let mut document = Document::new(DocumentId(1));
    document.apply(Capture { whole: true, summary, elements, removed: Vec::new() });
    Page::build(&document, |_| None)
});
