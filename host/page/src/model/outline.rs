//! The page as a reader meets it: its visible controls, headings, pictures and runs of text, in order.
//!
//! A view is a selection from this list and a diff compares two of them, so both speak of the same things.

use kashsearch_text::clip;

use super::{Node, NodeId, Page, Role, SHOWN_NAME, Struck, TextWriter, face};

/// A smaller picture is an icon or an ornament.
const MIN_PICTURE_SIDE: i32 = 32;
/// How many wrappers a highlighter may put around a piece of code.
const CODE_DEPTH: usize = 6;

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
    /// The words of a run or a heading, with their marks. Code keeps its lines and indentation.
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
    let words = if next.text.is_empty() { page.node(next.node).marked_name() } else { &next.text };
    let opens_row = node.role().is_checkable() && next.opens_cell && next.line == item.line;
    opens_row && words.len() > 2 && node.marked_name().len() > words.len() && node.marked_name().contains(words)
}

/// How a box parts what is in it from what is around it.
#[derive(Clone, Copy, PartialEq)]
enum Border {
    Word,
    Cell,
    Line,
}

#[derive(Default)]
struct Builder<'a> {
    items: Vec<Item>,
    /// The open boxes, each with its end.
    boxes: Vec<(NodeId, Border)>,
    run: Option<(Item, TextWriter<'a>)>,
    /// Whether a box has ended the run, unless the next text belongs to its last figure.
    is_run_over: bool,
    line: u32,
    cell_due: bool,
    /// The end of the table row that is being kept on one line.
    row_end: Option<NodeId>,
    /// The end of the heading or figure whose text has been taken already.
    told_until: Option<NodeId>,
    /// The link that the last heading stands for.
    heading_link: Option<NodeId>,
}

impl<'a> Builder<'a> {
    fn leave_boxes_before(&mut self, id: NodeId) {
        while let Some((_, border)) = self.boxes.pop_if(|(end, _)| *end <= id) {
            self.cross(border);
        }
        self.row_end.take_if(|end| *end <= id);
        self.told_until.take_if(|end| *end <= id);
    }

    fn cross(&mut self, border: Border) {
        self.is_run_over |= border != Border::Word;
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
        node.is_block().then_some(if self.row_end.is_none() { Border::Line } else { Border::Word })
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
        let text = Some(heading.write_text(Struck::Marked, 1000, Node::is_visible)).filter(|text| !text.is_empty());
        let text = text.unwrap_or_else(|| heading.marked_name().to_owned());
        let is_in_label = |control: Node<'_>| clip(control.marked_name(), SHOWN_NAME).contains(&*clip(&text, 30));
        if text.is_empty() || heading.control().is_some_and(is_in_label) {
            return;
        }
        let mut controls = heading.descendants().filter(|inner| inner.is_control() && inner.is_visible());
        self.heading_link = controls.next().filter(|only| only.marked_name() == text).map(Node::id);
        self.push(heading, Kind::Heading(self.heading_link), text);
        self.told_until = Some(heading.span().end);
    }

    fn add_text(&mut self, node: Node<'a>) {
        let Some(text) = node.raw_text().filter(|_| node.is_visible() && self.told_until.is_none()) else { return };
        let tells_it = |control: Node<'_>| {
            control.is_visible()
                && (control.contains(node) || face::draws_value(control, node) || control.name().contains(text.trim()))
        };
        if node.control().is_some_and(tells_it) {
            return;
        }
        if self.is_run_over && !self.run.as_ref().is_some_and(|(_, writer)| writer.has_cents_in(node)) {
            if text == " " {
                return;
            }
            self.end_run();
        }
        if self.run.is_none() {
            self.is_run_over = false;
            let is_code = node.ancestors().take(CODE_DEPTH).any(|outer| matches!(outer.tag(), "pre" | "code"));
            let indentation = &text[..text.len() - text.trim_start().len()];
            self.line += u32::from(is_code && indentation.contains('\n'));
            if node.is_blank() && !(is_code && text.len() > 1) {
                return;
            }
            let start = node.start_of_marks();
            let writer = if is_code { TextWriter::verbatim(start) } else { TextWriter::new(start, Struck::Marked) };
            self.run = Some((self.item(node, Kind::Text, String::new()), writer));
        }
        if let Some((item, writer)) = &mut self.run {
            item.on_screen |= node.is_on_screen() && !node.is_blank();
            writer.push(node);
        }
    }

    fn end_run(&mut self) {
        let Some((item, writer)) = self.run.take() else { return };
        self.line += u32::from(writer.ends_line());
        let text = writer.finish();
        if !text.chars().all(|c| c.is_whitespace() || "|·•/,.:;-–—›»>()~".contains(c)) {
            self.items.push(Item { text, ..item });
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
