//! The page as a reader meets it: its visible controls, headings, pictures and runs of text, in order.
//!
//! A view is a selection from this list and a diff compares two of them, so both speak of the same things.

use kashsearch_text::{Joiner, clip};

use super::{Node, NodeId, Page, Role, SHOWN_NAME, face};

/// A smaller picture is an icon or an ornament.
const MIN_PICTURE_SIDE: i32 = 32;

/// What an [`Item`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A control.
    Control,
    /// A heading, and the link that is all there is to it.
    Heading(Option<NodeId>),
    /// A picture, a player or a progress bar.
    Figure,
    /// A run of text.
    Text,
}

/// One thing that a reader meets.
#[derive(Debug)]
pub struct Item {
    /// What it is.
    pub kind: Kind,
    /// The element, or the first text node of a run.
    pub node: NodeId,
    /// Items with the same number stand on one line.
    pub line: u32,
    /// Whether a table cell begins with it.
    pub opens_cell: bool,
    /// Whether some of it is on screen.
    pub on_screen: bool,
    /// Whether it is a row's box, whose name only repeats the item after it.
    pub is_named_by_row: bool,
    /// The words of a run or a heading.
    pub text: String,
}

impl Item {
    /// The control that acting on it reaches.
    pub fn control(&self) -> Option<NodeId> {
        match self.kind {
            Kind::Control => Some(self.node),
            Kind::Heading(link) => link,
            Kind::Figure | Kind::Text => None,
        }
    }

    /// Its text from where the screen begins, for a block so long that scrolling has passed a part of it.
    pub fn unread_text(&self, page: &Page) -> &str {
        let (rect, viewport) = (page.node(self.node).rect(), page.viewport());
        let passed = viewport.y.saturating_sub(rect.y);
        if self.kind != Kind::Text || rect.height <= viewport.height || !(1..rect.height).contains(&passed) {
            return &self.text;
        }
        let offset = (self.text.len() as u64 * passed as u64 / rect.height as u64) as usize;
        &self.text[self.text.floor_char_boundary(offset)..]
    }
}

/// Lists what can be seen on `page`.
pub(super) fn build(page: &Page) -> Vec<Item> {
    let mut builder = Builder::default();
    for node in page.nodes() {
        builder.leave_boxes_before(node.id());
        if node.is_text() {
            builder.add_text(node);
        } else if node.visibility() != super::Visibility::Hidden {
            builder.add_element(node);
        }
    }
    builder.end_run();
    let mut items = builder.items;
    for index in 1..items.len() {
        items[index - 1].is_named_by_row = is_named_by(page, &items[index - 1], &items[index]);
    }
    items
}

fn is_named_by(page: &Page, item: &Item, next: &Item) -> bool {
    let node = page.node(item.node);
    let words = if next.text.is_empty() { page.node(next.node).name() } else { &next.text };
    let opens_row = node.role().is_checkable() && next.opens_cell && next.line == item.line;
    opens_row && words.len() > 2 && node.name().len() > words.len() && node.name().contains(words)
}

/// How a box parts what is in it from what is around it.
#[derive(Clone, Copy, PartialEq)]
enum Border {
    Word,
    Cell,
    Line,
}

#[derive(Default)]
struct Builder {
    items: Vec<Item>,
    /// The open boxes, each with its end.
    boxes: Vec<(NodeId, Border)>,
    run: Option<(Item, Joiner)>,
    line: u32,
    cell_due: bool,
    /// The end of the table row that is being kept on one line.
    row_end: Option<NodeId>,
    /// The end of the heading or figure whose text has been taken already.
    told_until: Option<NodeId>,
    /// The link that the last heading stands for.
    heading_link: Option<NodeId>,
}

impl Builder {
    fn leave_boxes_before(&mut self, id: NodeId) {
        while let Some((_, border)) = self.boxes.pop_if(|(end, _)| *end <= id) {
            self.cross(border);
        }
        self.row_end.take_if(|end| *end <= id);
        self.told_until.take_if(|end| *end <= id);
    }

    fn cross(&mut self, border: Border) {
        match (border, &mut self.run) {
            (Border::Word, Some((_, text))) => text.separate(),
            (Border::Word, None) => {}
            (Border::Cell | Border::Line, _) => self.end_run(),
        }
        self.line += u32::from(border == Border::Line);
        self.cell_due = border == Border::Cell || (self.cell_due && border == Border::Word);
    }

    fn border_of(&mut self, node: Node<'_>) -> Option<Border> {
        // A row that is taller than a few lines lays a page out and is no record.
        if node.role() == Role::Row && node.rect().height <= 150 {
            self.row_end = Some(node.span().end);
            return Some(Border::Line);
        }
        if self.row_end.is_some() && matches!(node.role(), Role::Cell | Role::HeaderCell) {
            return Some(Border::Cell);
        }
        let is_box = node.is_block() || node.flags().contains(crate::dom::Flags::INLINE_BOX);
        is_box.then_some(if node.is_block() && self.row_end.is_none() { Border::Line } else { Border::Word })
    }

    fn add_element(&mut self, node: Node<'_>) {
        if let Some(border) = self.border_of(node) {
            self.cross(border);
            self.boxes.push((node.span().end, border));
        }
        if !node.is_visible() {
            return;
        }
        if node.is_control() {
            let is_native_option = node.tag() == "option" && node.ancestors().any(|outer| outer.tag() == "select");
            if !is_native_option && self.heading_link != Some(node.id()) {
                self.push(node, Kind::Control, String::new());
            }
        } else if node.role() == Role::Heading {
            self.add_heading(node);
        } else if is_figure(node) && node.control().is_none() && self.told_until.is_none() {
            self.push(node, Kind::Figure, String::new());
            self.told_until = Some(node.span().end);
        }
    }

    fn add_heading(&mut self, heading: Node<'_>) {
        let text = Some(heading.text_up_to(1000)).filter(|text| !text.is_empty());
        let text = text.unwrap_or_else(|| heading.name().to_owned());
        let is_in_label = |control: Node<'_>| clip(control.name(), SHOWN_NAME).contains(&*clip(&text, 30));
        if text.is_empty() || heading.control().is_some_and(is_in_label) {
            return;
        }
        let mut controls = heading.descendants().filter(|inner| inner.is_control() && inner.is_visible());
        self.heading_link = controls.next().filter(|only| only.name() == text).map(Node::id);
        self.push(heading, Kind::Heading(self.heading_link), text);
        self.told_until = Some(heading.span().end);
    }

    fn add_text(&mut self, node: Node<'_>) {
        let Some(text) = node.raw_text().filter(|_| node.is_visible() && self.told_until.is_none()) else { return };
        let tells_it = |control: Node<'_>| {
            control.is_visible()
                && (control.contains(node) || face::draws_value(control, node) || control.name().contains(text.trim()))
        };
        if node.control().is_some_and(tells_it) || (self.run.is_none() && node.is_blank()) {
            return;
        }
        if self.run.is_none() {
            self.run = Some((self.item(node, Kind::Text, String::new()), Joiner::default()));
        }
        if let Some((item, joiner)) = &mut self.run {
            item.on_screen |= node.is_on_screen() && !node.is_blank();
            joiner.push(text);
        }
    }

    fn end_run(&mut self) {
        let Some((item, joiner)) = self.run.take() else { return };
        let is_separator = |c: char| c.is_whitespace() || "|·•/,.:;-–—›»>()".contains(c);
        if !joiner.as_str().chars().all(is_separator) {
            self.items.push(Item { text: joiner.finish(), ..item });
        }
    }

    fn push(&mut self, node: Node<'_>, kind: Kind, text: String) {
        self.end_run();
        let item = self.item(node, kind, text);
        self.items.push(item);
    }

    fn item(&mut self, node: Node<'_>, kind: Kind, text: String) -> Item {
        let opens_cell = std::mem::take(&mut self.cell_due);
        Item {
            kind,
            node: node.id(),
            line: self.line,
            opens_cell,
            on_screen: node.is_on_screen(),
            is_named_by_row: false,
            text,
        }
    }
}

fn is_figure(node: Node<'_>) -> bool {
    match node.role() {
        Role::Image => !node.name().is_empty() && node.rect().width.max(node.rect().height) >= MIN_PICTURE_SIDE,
        Role::Media | Role::Progress => true,
        _ => false,
    }
}
