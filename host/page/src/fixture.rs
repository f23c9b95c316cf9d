//! Builds pages from HTML for tests, with a toy layout in place of a browser.
//!
//! Blocks stack in lines of 20 px, a character is 8 px wide, cells are 200 px wide, and the screen is 1280x720.
//! `data-box="x,y,width,height"` places an element anywhere. `data-key="7"` fixes its identity across pages; without
//! one, identity follows document order.
//! Of CSS, only a few declarations in `style` attributes are understood.

#![allow(clippy::unwrap_used, reason = "a malformed fixture should fail its test")]

use scraper::{ElementRef, Html};

use crate::dom::{Capture, Child, Document, DocumentId, Element, Flags, Summary};
use crate::geometry::Rect;
use crate::model::Page;

const LINE: i32 = 20;
const WIDTH: i32 = 1280;
const BLOCKS: &str = "html body div p h1 h2 h3 h4 h5 h6 ul ol li dl dt dd table caption thead tbody tfoot tr td th \
    form fieldset legend nav main header footer aside section article dialog details summary pre blockquote hr figure \
    figcaption search";

/// The page of `html` at `https://example.test/`.
pub fn page(html: &str) -> Page {
    page_with(html, |_| {})
}

/// The page of `html`, after `adjust` has changed its address, scroll position or the like.
pub fn page_with(html: &str, adjust: impl FnOnce(&mut Summary)) -> Page {
    Page::build(&document(DocumentId(1), html, adjust), |_| None)
}

/// The document of `html`, to be shown by itself or in a frame.
pub fn document(id: DocumentId, html: &str, adjust: impl FnOnce(&mut Summary)) -> Document {
    let parsed = Html::parse_document(html);
    let mut layout = Layout { next_id: 100_000, ..Layout::default() };
    layout.summary.url = "https://example.test/".into();
    layout.summary.content_type = "text/html".into();
    let root = layout.element(parsed.root_element(), false, Flags::empty());
    let Layout { mut summary, mut elements, lowest, .. } = layout;
    summary.root = root.id;
    summary.viewport = Rect::new(0, 0, WIDTH, 720);
    summary.extent = Rect::new(0, 0, WIDTH, lowest.max(720));
    adjust(&mut summary);
    elements.push(root);
    let mut document = Document::new(id);
    document.apply(Capture { whole: true, summary, elements, removed: Vec::new() });
    document
}

#[derive(Default)]
struct Layout {
    summary: Summary,
    elements: Vec<Element>,
    next_id: u32,
    left: i32,
    x: i32,
    y: i32,
    lowest: i32,
}

impl Layout {
    fn break_line(&mut self) {
        if self.x > self.left {
            self.y += LINE;
        }
        self.x = self.left;
    }

    fn advance(&mut self, width: i32) -> Rect {
        if self.x + width > WIDTH {
            self.break_line();
        }
        let rect = Rect::new(self.x, self.y, width.min(WIDTH), LINE * (1 + width / WIDTH));
        (self.x, self.y) = (self.x + rect.width, rect.bottom() - LINE);
        rect
    }

    /// Lays an element out. Its box is absolute until its parent makes it relative.
    fn element(&mut self, source: ElementRef<'_>, is_unrendered: bool, inherited: Flags) -> Element {
        let tag = source.value().name();
        let mut flags = flags_of(source) | inherited;
        flags.set(Flags::UNRENDERED, is_unrendered || flags.contains(Flags::UNRENDERED));
        self.next_id += 1;
        let id = source.attr("data-key").map_or(self.next_id, |key| key.parse().unwrap());
        let placed = source.attr("data-box").map(|numbers| {
            let numbers: Vec<i32> = numbers.split(',').map(|number| number.parse().unwrap()).collect();
            Rect::new(numbers[0], numbers[1], numbers[2], numbers[3])
        });
        let (is_unrendered, is_cell) = (flags.contains(Flags::UNRENDERED), matches!(tag, "td" | "th"));
        let starts_line = flags.contains(Flags::BLOCK) && !is_cell && !is_unrendered && placed.is_none();
        if starts_line || tag == "br" {
            self.break_line();
        }
        let outer = (self.left, self.x, self.y);
        if let Some(rect) = placed {
            (self.left, self.x, self.y) = (rect.x, rect.x, rect.y);
        } else if is_cell {
            self.left = self.x;
        }

        let (mut children, mut elements, mut rect) = (Vec::new(), Vec::new(), Rect::default());
        for child in source.children().filter(|_| !matches!(tag, "script" | "style" | "textarea")) {
            if let Some(inner) = ElementRef::wrap(child) {
                let is_folded = tag == "details" && source.attr("open").is_none() && inner.value().name() != "summary";
                let inherited = flags & (Flags::INVISIBLE | Flags::POINTER | Flags::PREFORMATTED | Flags::STRUCK);
                let inner = self.element(inner, is_unrendered || is_folded || tag == "select", inherited);
                rect = rect.union(inner.rect);
                children.push(Child::Element(inner.id));
                elements.push(inner);
            } else if let Some(text) = child.value().as_text() {
                if is_unrendered || text.trim().is_empty() {
                    children.push(Child::Text((**text).into()));
                } else {
                    let placed = self.advance(8 * text.trim().chars().count() as i32);
                    rect = rect.union(placed);
                    children.push(Child::PlacedText((**text).into(), placed));
                }
            }
        }
        if tag == "select" && !elements.iter().any(|option| option.flags.contains(Flags::CHECKED)) {
            let first = elements.first_mut().filter(|_| source.attr("multiple").is_none());
            first.into_iter().for_each(|option| option.flags |= Flags::CHECKED);
        }
        if rect.is_empty() && !is_unrendered && (!flags.contains(Flags::BLOCK) || is_cell) && tag != "br" {
            let is_box = matches!(source.attr("type"), Some("checkbox" | "radio"));
            rect = self.advance(if matches!(tag, "input" | "select" | "textarea") && !is_box { 160 } else { LINE });
        }
        if let Some(placed) = placed {
            (rect, (self.left, self.x, self.y)) = (placed, outer);
        } else if is_cell {
            rect = Rect::new(outer.1, outer.2, rect.width.max(200), LINE);
            (self.left, self.x, self.y) = (outer.0, rect.right(), outer.2);
        } else if starts_line {
            self.break_line();
        }
        self.lowest = self.lowest.max(rect.bottom());

        let origin = if tag == "html" { Rect::default() } else { rect };
        for child in &mut children {
            if let Child::PlacedText(_, placed) = child {
                *placed = placed.moved(-origin.x, -origin.y);
            }
        }
        for mut inner in elements {
            inner.rect = inner.rect.moved(-origin.x, -origin.y);
            self.elements.push(inner);
        }
        self.note(source, id);
        Element {
            id,
            tag: tag.into(),
            flags,
            rect: if tag == "html" { Rect::new(0, 0, WIDTH, rect.bottom()) } else { rect },
            font_size: if tag == "h1" { 32 } else { 16 },
            children,
            attributes: source.value().attrs().flat_map(|(name, value)| [name.into(), value.into()]).collect(),
            value: value_of(source).filter(|_| !flags.contains(Flags::PASSWORD)).map(Into::into),
            marker: marker_of(source).map(Into::into),
            ..Element::default()
        }
    }

    fn note(&mut self, source: ElementRef<'_>, id: u32) {
        if source.value().name() == "title" && self.summary.title.is_empty() {
            self.summary.title = source.text().collect();
        }
        if source.attr("autofocus").is_some() {
            self.summary.focus = Some(id);
        }
    }
}

fn marker_of(item: ElementRef<'_>) -> Option<String> {
    let list = ElementRef::wrap(item.parent()?).filter(|list| list.value().name() == "ol")?;
    let start = list.attr("start").map_or(1, |start| start.parse().unwrap());
    Some(format!("{}.", start + list.child_elements().position(|other| other == item)?))
}

fn value_of(source: ElementRef<'_>) -> Option<String> {
    let absolute = |address| Some(url::Url::parse("https://example.test/").unwrap().join(address).ok()?.into());
    match source.value().name() {
        "a" => absolute(source.attr("href")?),
        "img" => absolute(source.attr("src")?),
        "input" => Some(source.attr("value").unwrap_or_default().into()),
        "textarea" | "script" => Some(source.text().collect()),
        _ => None,
    }
}

fn flags_of(source: ElementRef<'_>) -> Flags {
    let tag = source.value().name();
    let style = source.attr("style").unwrap_or_default().replace(' ', "");
    let styled = |declaration| style.split(';').any(|part| part == declaration);
    let has = |attribute| source.attr(attribute).is_some();
    let is_password = source.attr("type") == Some("password");
    let is_unrendered = matches!(tag, "head" | "script" | "style" | "template")
        || has("hidden")
        || styled("display:none")
        || source.attr("type") == Some("hidden")
        || (tag == "dialog" && !has("open"));
    [
        (Flags::UNRENDERED, is_unrendered),
        (Flags::INVISIBLE, styled("visibility:hidden")),
        (Flags::TRANSPARENT, styled("opacity:0")),
        (Flags::TEXTLESS, styled("font-size:0")),
        (Flags::BLOCK, BLOCKS.split_whitespace().any(|block| block == tag) || styled("display:block")),
        (Flags::INLINE_BOX, matches!(tag, "button" | "input" | "select" | "textarea")),
        (Flags::FIXED | Flags::POSITIONED, styled("position:fixed")),
        (Flags::ABSOLUTE | Flags::POSITIONED, styled("position:absolute")),
        (Flags::CLIPS_X | Flags::CLIPS_Y, styled("overflow:hidden")),
        (Flags::CLIPS_X | Flags::CLIPS_Y | Flags::SCROLLS, styled("overflow:auto")),
        (Flags::POINTER, styled("cursor:pointer")),
        (Flags::LISTENS, has("onclick")),
        (Flags::PREFORMATTED, tag == "pre"),
        (Flags::BOLD, matches!(tag, "b" | "strong" | "th")),
        (Flags::STRUCK, matches!(tag, "s" | "del" | "strike") || styled("text-decoration:line-through")),
        (Flags::RAISED, styled("vertical-align:super")),
        (Flags::CHECKED, has("checked") || has("selected")),
        (Flags::DISABLED, has("disabled")),
        (Flags::EDITABLE, has("contenteditable")),
        (Flags::PASSWORD, is_password),
        (Flags::FILLED, is_password && has("value")),
    ]
    .into_iter()
    .filter(|(_, holds)| *holds)
    .map(|(flag, _)| flag)
    .collect()
}
