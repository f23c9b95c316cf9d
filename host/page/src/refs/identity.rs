//! What an element stood for when it was shown, so that a reused or replaced DOM node can be told from it.

use kashsearch_text::escape::escape;
use kashsearch_text::{clip, squash};

use super::{Label, Ref};
use crate::geometry::Rect;
use crate::model::{Node, Page, Role};

/// How many of a row's first nodes are searched for the text that identifies it.
const ROW_REACH: usize = 120;

#[derive(Debug)]
pub(super) struct Identity {
    role: Role,
    name: String,
    href: Option<String>,
    rect: Rect,
    /// The identifying text of each row around it, innermost first.
    leads: Vec<String>,
    /// Whether it is all there is to its row, so that its own name identifies the record.
    name_is_record: bool,
    /// The heading or dialog that it stood under. Only a successor has to match it.
    setting: String,
}

impl Identity {
    pub(super) fn of(node: Node<'_>) -> Self {
        let dialog = node.page().dialogs().find(|dialog| dialog.contains(node));
        let heading = || node.section_heading().map(|heading| heading.name().to_owned());
        Self {
            role: node.role(),
            name: node.name().to_owned(),
            href: node.href().map(str::to_owned),
            rect: node.rect(),
            leads: rows(node).filter_map(|row| lead(row, node)).collect(),
            name_is_record: Self::name_is_record(node),
            setting: dialog.map(|dialog| dialog.text_up_to(200)).or_else(heading).unwrap_or_default(),
        }
    }

    pub(super) fn name_is_record(node: Node<'_>) -> bool {
        let leads_row = |row: Node<'_>| {
            let first = texts(row).find(|text| has_letters(*text));
            first.is_none_or(|text| text.control() == Some(node)) || lead(row, node).is_none()
        };
        node.row().is_some_and(leads_row)
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn rename(&mut self, node: Node<'_>) {
        node.name().clone_into(&mut self.name);
    }

    /// Whether the same DOM node still shows the record that it showed.
    pub(super) fn still_describes(&self, node: Node<'_>) -> bool {
        let shows = |lead: &String| rows(node).flat_map(texts).any(|text| piece(text) == *lead);
        let leads_hold = self.leads.iter().all(shows) || node.row().is_none();
        leads_hold && (!self.name_is_record || self.name == node.name())
    }

    /// Whether another DOM node stands for the very same thing.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        (self.role, &self.name, &self.href, &self.leads, &self.setting)
            == (other.role, &other.name, &other.href, &other.leads, &other.setting)
    }

    pub(super) fn record(&self) -> String {
        let own = self.name_is_record.then_some(&self.name);
        format!("\"{}\"", escape(&clip(own.or(self.leads.first()).unwrap_or(&self.name), 60)))
    }

    pub(super) fn label(&self, id: Ref) -> Label {
        Label::new(self.role, &self.name, Some(id))
    }

    pub(super) fn in_its_place<'a>(&self, page: &'a Page) -> Option<Node<'a>> {
        page.controls().find(|node| node.is_visible() && node.rect().intersects(self.rect))
    }
}

/// Whether the very row that a node lies in, saying what it said, now lies in another list.
pub(super) fn is_carried_over(before: Node<'_>, now: Node<'_>) -> bool {
    let Some((old, new)) = before.row().zip(now.row()) else { return false };
    let list = |row: Node<'_>| row.parent().map(Node::key);
    old.key() == new.key() && list(old) != list(new) && texts(old).map(piece).eq(texts(new).map(piece))
}

fn rows(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.lineage().filter(|outer| outer.is_row()).take(3)
}

fn texts(row: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    row.subtree().take(ROW_REACH).filter(|node| node.is_text() && !node.is_blank() && !node.is_churning())
}

fn piece(text: Node<'_>) -> String {
    let raw = text.raw_text().unwrap_or_default();
    squash(&raw[..raw.floor_char_boundary(120)])
}

fn has_letters(text: Node<'_>) -> bool {
    text.raw_text().is_some_and(|text| text.chars().any(char::is_alphabetic))
}

/// The first text of `row`, outside `node` and other buttons, that the row next to it does not have.
fn lead(row: Node<'_>, node: Node<'_>) -> Option<String> {
    let is_twin = |other: &Node<'_>| other.is_row();
    let next = std::iter::successors(row.next_sibling(), |other| other.next_sibling()).take(3).find(is_twin);
    let previous =
        || std::iter::successors(row.previous_sibling(), |other| other.previous_sibling()).take(3).find(is_twin);
    let shared: Vec<_> = next.or_else(previous).into_iter().flat_map(texts).map(piece).collect();
    let is_data = |text: &Node<'_>| {
        let in_action = text.control().is_some_and(|control| {
            control.contains(*text) && (control.role().is_field() || control.role() == Role::Button)
        });
        text.is_visible() && !node.contains(*text) && !in_action && !shared.contains(&piece(*text))
    };
    let mut own = texts(row).filter(is_data);
    own.clone().find(|text| has_letters(*text)).or_else(|| own.next()).map(piece)
}
