//! What an element stood for when it was shown, so that a reused or replaced DOM node can be told from it.

use kashsearch_text::escape::escape;
use kashsearch_text::{clip, squash};

use super::{Label, Ref};
use crate::geometry::Rect;
use crate::model::{Node, Page, Role};

/// How many of a row's first nodes are searched for the text that identifies it.
const ROW_REACH: usize = 120;
/// How many nodes around a control are searched for another of its name.
const FELLOW_REACH: usize = 1000;

#[derive(Debug)]
pub(super) struct Identity {
    role: Role,
    name: String,
    /// Its name without a counter, if no other control near it has that: `Inbox` of `Inbox (3)`.
    stem: Option<String>,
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
        let heading = || node.section_heading().map(stem);
        Self {
            role: node.role(),
            name: node.name().to_owned(),
            stem: own_stem(node),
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

    /// What a successor has in common with it at the least.
    pub(super) fn kin(&self) -> (Role, String) {
        kin(self.role, &self.name)
    }

    pub(super) fn rect(&self) -> Rect {
        self.rect
    }

    pub(super) fn rename(&mut self, node: Node<'_>) {
        node.name().clone_into(&mut self.name);
    }

    /// Whether the same DOM node still shows the record that it showed.
    pub(super) fn still_describes(&self, node: Node<'_>) -> bool {
        let shows = |lead: &String| rows(node).flat_map(texts).any(|text| piece(text) == *lead);
        let leads_hold = self.leads.iter().all(shows) || node.row().is_none();
        leads_hold && (!self.name_is_record || self.name == node.name() || self.has_stem(&own_stem(node)))
    }

    /// Whether another DOM node stands for the very same thing, whatever its counter or its icon now shows.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        let is_same_icon =
            !self.name.contains(char::is_alphanumeric) && !self.leads.is_empty() && self.rect == other.rect;
        (self.name == other.name || self.has_stem(&other.stem) || is_same_icon)
            && (self.role, &self.href, &self.leads, &self.setting)
                == (other.role, &other.href, &other.leads, &other.setting)
    }

    fn has_stem(&self, stem: &Option<String>) -> bool {
        self.stem.is_some() && self.stem == *stem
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

/// A role with the letters of a name, which no counter or icon changes.
pub(super) fn kin(role: Role, name: &str) -> (Role, String) {
    (role, name.chars().filter(|c| c.is_alphabetic()).collect())
}

/// The name of `node` less a count at its end that is in brackets or has an element of its own.
fn stem(node: Node<'_>) -> String {
    let name = node.name();
    let Some((rest, last)) = name.rsplit_once(' ') else { return name.into() };
    let digits = last.trim_matches(['(', ')', '+']);
    let is_count = !digits.is_empty() && digits.split([',', '.']).all(|it| it.len() <= 3 && it.parse::<u16>().is_ok());
    let is_badge = || {
        let text = node.descendants().rfind(|text| text.is_text() && !text.is_blank());
        text.is_some_and(|text| text.raw_text().map(str::trim) == Some(last) && text.parent() != Some(node))
    };
    if is_count && (last.starts_with('(') || is_badge()) { rest.into() } else { name.into() }
}

/// Among `Order 12` and `Order 13`, the number is no counter.
fn own_stem(node: Node<'_>) -> Option<String> {
    let own = stem(node);
    let is_rival = |other: Node<'_>| other != node && other.name().starts_with(&own) && stem(other) == own;
    let mut fellows = node.ancestors().nth(2).unwrap_or(node.page().root()).descendants().take(FELLOW_REACH);
    (!own.is_empty() && !fellows.any(|it| it.is_control() && it.is_visible() && is_rival(it))).then_some(own)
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
