//! The page as a reader meets it: its visible controls, headings, pictures and runs of text, in order.
//!
//! A view is a selection from this list and a diff compares two of them, so both speak of the same things.

mod layout;

use kashsearch_text::clip;
use rustc_hash::FxHashSet;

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
    /// A control that is out of sight until the pointer is near it. Of its twins in other records, only the first is listed.
    OnHover,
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
    /// The row or card that it is a part of, all of which is one line.
    pub record: Option<NodeId>,
    /// Whether it is all there is to that record.
    pub fills_record: bool,
    /// Whether a table's cell, or another field of a record, begins with it.
    pub opens_cell: bool,
    /// How many cells before it are empty, in a table whose columns have heads.
    pub empty_cells: usize,
    /// How many nameless controls like it follow, and are not listed.
    pub repeats: usize,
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
            Kind::Figure | Kind::Text | Kind::OnHover => None,
        }
    }

    /// What it says: its text, or else its name.
    pub fn words<'a>(&'a self, page: &'a Page) -> &'a str {
        if self.text.is_empty() { page.node(self.node).marked_name() } else { &self.text }
    }

    /// Whether its words could tell its record from others, unlike those of a box, an icon or a button.
    pub fn is_title(&self, page: &Page) -> bool {
        let node = page.node(self.node);
        let may_be = match self.kind {
            Kind::Control => matches!(node.role(), Role::Link | Role::Clickable) && !node.has_guessed_name(),
            kind => kind != Kind::OnHover && kind != Kind::Figure && !node.is_icon_word(),
        };
        may_be && self.words(page).contains(char::is_alphabetic)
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
        } else if node.shows_on_hover() {
            builder.add_on_hover(node);
        } else if node.visibility() != super::Visibility::Hidden {
            builder.add_element(node);
        }
    }
    builder.end_run();
    layout::arrange(page, builder.items)
}

/// How a box parts what is in it from what is around it.
#[derive(Clone, Copy, PartialEq)]
enum Border {
    Word,
    /// It ends a run of text within a record.
    Field,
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
    /// How many cells under column heads have begun since the last item of their row.
    cells_begun: usize,
    /// The end of the table whose column heads have been met.
    heads_until: Option<NodeId>,
    /// The record that is being kept on one line.
    record: Option<Node<'a>>,
    /// The words of the controls that were listed as showing on hover.
    on_hover: FxHashSet<String>,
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
        self.record.take_if(|record| record.span().end <= id);
        self.heads_until.take_if(|end| *end <= id);
        self.told_until.take_if(|end| *end <= id);
    }

    fn cross(&mut self, border: Border) {
        self.is_run_over |= border != Border::Word;
        self.line += u32::from(border == Border::Line);
        self.cell_due = border == Border::Cell || (self.cell_due && border != Border::Line);
    }

    fn border_of(&mut self, node: Node<'a>) -> Option<Border> {
        let Some(record) = self.record else {
            (self.record, self.cells_begun) = (layout::is_record(node).then_some(node), 0);
            return (node.is_block() || self.record.is_some()).then_some(Border::Line);
        };
        if matches!(node.role(), Role::Cell | Role::HeaderCell) {
            if node.role() == Role::HeaderCell && self.heads_until.is_none() {
                self.heads_until = node.ancestors().find(|outer| outer.role() == Role::Table).map(|it| it.span().end);
            }
            self.cells_begun += usize::from(self.heads_until.is_some() && node.is_visible());
            return Some(Border::Cell);
        }
        node.is_block().then_some(if record.role() == Role::Row { Border::Word } else { Border::Field })
    }

    fn add_on_hover(&mut self, control: Node<'a>) {
        let holder = control.ancestors().find(|outer| outer.is_visible());
        // A site's menus open on hover too, and are too many to list.
        let is_in_menu = control.ancestors().any(|outer| matches!(outer.role(), Role::Navigation | Role::Header));
        // Its name may repeat its record's, and its text is the same in every record.
        let text = control.text_where(SHOWN_NAME, |text| !text.is_icon_word());
        let words = if text.contains(char::is_alphabetic) { text } else { control.name().into() };
        if !is_in_menu && !words.is_empty() && self.told_until.is_none() && self.on_hover.insert(words.clone()) {
            self.push(control, Kind::OnHover, words);
            self.items.last_mut().into_iter().for_each(|item| item.on_screen = holder.is_some_and(Node::is_on_screen));
        }
    }

    fn add_element(&mut self, node: Node<'a>) {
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
        // In a table of changes, a dash in a cell of its own marks a deleted line.
        let is_mark = item.opens_cell && text == "-";
        if is_mark || !text.chars().all(|c| c.is_whitespace() || "|·•/,.:;-–—›»>()~".contains(c)) {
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
            record: self.record.map(Node::id),
            fills_record: false,
            opens_cell,
            empty_cells: std::mem::take(&mut self.cells_begun).saturating_sub(1),
            repeats: 0,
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
