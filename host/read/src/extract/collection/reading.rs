//! One reading of a list: its records, where each stands, and what the page says of its own state.

use std::hash::{BuildHasher, Hash};
use std::sync::LazyLock;

use kashsearch_page::dom::{DocumentId, ElementId, Flags, Key};
use kashsearch_page::geometry::Rect;
use kashsearch_page::{Node, NodeId, Page, Role};
use kashsearch_text::pattern;
use regex::Regex;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde_json::Value;

use crate::extract::paging::paragraphs;
use crate::extract::write::as_prose;
use crate::extract::{NODE_FIELD, ROW_FIELD};

/// Fields that change while a record stays the same: a picture that loads late, and the title of its table.
const UNSTEADY_FIELDS: [&str; 3] = ["image", "size", "table"];

/// An age, which goes on counting: `3 min ago`, `vor 2 Stunden`, `just now`.
static AGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)(?:\d+|\ban?|\ba few) ?\p{L}+\.? (?:ago|geleden|fa|temu|sedan|назад)\b",
        r"|\b(?:vor|hace|há|il y a) \d+ ?\p{L}+|\d+ ?[秒分時间間小时钟]+前|\bjust now\b",
    ))
});
static LOADING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)^(?:(?:loading|fetching|processing|searching)(?:(?: \w+){1,3}(?:\.\.\.|…))|loading(?: more)?|please wait",
        r"|wird geladen|lädt|laden|chargement(?: en cours)?|cargando|carregando|caricamento|ładowanie|загрузка",
        r"|(?:processing|searching)(?:\.\.\.|…)|(?:正在)?加载中?|読み込み中|로딩 ?중)[ .…]*$",
    ))
});
static PAGE_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\d ?(?:of|/|von|de|sur|di|van|из) ?\d|\b(?:page|seite|página|pagina) \d"));

/// A record, with what tells it from others.
#[derive(Debug, Clone)]
pub(super) struct Row {
    pub record: Value,
    /// Its place among all the records of its reading.
    pub order: usize,
    /// The names and values of its steady fields, with ages blanked.
    pub fields: Vec<(String, String)>,
    /// A digest of those.
    pub digest: u64,
    pub place: Option<Place>,
    pub is_tabular: bool,
}

/// Where a record's element is.
#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    pub key: Key,
    /// Its box within all that its scroller holds, which scrolling does not change.
    pub rect: Rect,
    pub is_on_screen: bool,
}

#[derive(Debug, Default)]
pub(super) struct Reading {
    /// The rows of each table, or of the one list. None is empty.
    pub lists: Vec<(String, Vec<Row>)>,
    /// Records that are the same wherever they recur: links, paragraphs, and the footers of tables.
    pub recurring: Vec<Row>,
    /// How many rows on screen stand in for records that are to come.
    pub placeholders: usize,
    /// Whether anything on screen says that the page is loading.
    pub is_loading: bool,
    /// Whether the end of the page is missing.
    pub is_cut: bool,
    /// A digest of the address and of whatever says which page of the list this is.
    pub page_number: u64,
    /// What scrolls the list, and how far it has.
    pub scroller: Option<(DocumentId, Option<ElementId>)>,
    pub scroll: Option<i32>,
}

impl Reading {
    pub fn of(page: &Page, records: Value) -> Self {
        let records = as_prose(&records).map(Value::from).unwrap_or(records);
        let is_text = records.is_string();
        let records = match records {
            Value::Array(records) => records,
            Value::String(text) => paragraphs(&text).map(|paragraph| paragraph.trim_end().into()).collect(),
            Value::Null => Vec::new(),
            single => vec![single],
        };
        let mut reading =
            Self { is_loading: page.nodes().any(shows_loading), is_cut: page.omission().is_some(), ..Self::default() };
        let (mut elements, mut is_placed_freely, total) = (Vec::new(), true, records.len());
        for (order, mut record) in records.into_iter().enumerate() {
            // A node id means nothing once its page has been left.
            let [member, node] = [ROW_FIELD, NODE_FIELD].map(|field| take_node(&mut record, field, page));
            let table = record["table"].as_str().and_then(|title| title.split(' ').next()).unwrap_or("1").to_owned();
            let row = Row::new(record, order, member.or(node));
            if row.is_placeholder(member, total == 1) {
                // One at the end only says that more can be had.
                let is_sentinel = order + 1 == total && order > 0;
                reading.placeholders +=
                    usize::from(!is_sentinel && member.is_some_and(Node::is_on_screen) && total > 1);
                continue;
            }
            let is_footer = member.and_then(Node::parent).is_some_and(|parent| parent.tag() == "tfoot");
            if is_text || is_footer || (member.is_none() && row.address().is_some()) {
                reading.recurring.push(row);
                continue;
            }
            elements.extend(member.or(node));
            is_placed_freely &= member.is_some_and(|member| member.flags().contains(Flags::ABSOLUTE));
            match reading.lists.iter_mut().find(|(name, _)| *name == table) {
                Some((_, rows)) => rows.push(row),
                None => reading.lists.push((table, vec![row])),
            }
        }
        if is_placed_freely {
            reading.lists.iter_mut().for_each(|(_, rows)| sort_as_drawn(rows));
        }
        reading.page_number = page_number(page, &elements);
        if let Some(middle) = elements.get(elements.len() / 2) {
            let scroller = scroller_of(*middle);
            let key = scroller.key();
            reading.scroller = Some((key.document, (scroller.tag() != "html").then_some(key.element)));
            reading.scroll = Some(Place::of(*middle).rect.y - middle.rect().y + page.viewport().y);
        }
        reading
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.lists.iter().flat_map(|(_, rows)| rows)
    }

    pub fn is_empty(&self) -> bool {
        self.lists.is_empty() && self.recurring.is_empty()
    }

    pub fn digest(&self) -> u64 {
        digest(self.rows().map(|row| row.digest).collect::<Vec<_>>())
    }

    /// Whether two rows have one address, which shows that an address does not name a record.
    pub fn has_shared_address(&self) -> bool {
        let mut addresses = FxHashSet::default();
        self.rows().filter_map(Row::address).any(|address| !addresses.insert(address))
    }
}

impl Row {
    fn new(record: Value, order: usize, element: Option<Node<'_>>) -> Self {
        let text = |value: &Value| {
            let text = value.as_str().map_or_else(|| value.to_string(), String::from);
            AGE.replace_all(&text, "").into_owned()
        };
        let all = record.as_object().into_iter().flatten();
        let steady = all.filter(|(name, _)| !UNSTEADY_FIELDS.contains(&name.as_str()));
        let mut fields: Vec<_> = steady.map(|(name, value)| (name.clone(), text(value))).collect();
        if fields.is_empty() {
            fields.push((String::new(), text(&record)));
        }
        Self {
            digest: digest(fields.iter().map(|(_, value)| value).collect::<Vec<_>>()),
            place: element.map(Place::of),
            is_tabular: element.is_some_and(|element| element.role() == Role::Row || element.tag() == "tr"),
            record,
            order,
            fields,
        }
    }

    pub fn address(&self) -> Option<&str> {
        self.record["url"].as_str()
    }

    pub fn key(&self) -> Option<Key> {
        self.place.map(|place| place.key)
    }

    /// Whether it says that records are to come or, alone across a table, that there are none.
    fn is_placeholder(&self, member: Option<Node<'_>>, is_alone: bool) -> bool {
        let mut values = self.fields.iter().map(|(_, value)| value).filter(|value| !value.is_empty());
        let Some(first) = values.next() else { return member.is_some() };
        let is_banner = || member.is_some_and(|row| row.children().filter(|cell| !cell.is_text()).count() == 1);
        let is_message =
            LOADING.is_match(first) || (is_alone && self.is_tabular && self.fields.len() > 1 && is_banner());
        (is_message && values.all(|value| value == first)) || member.is_some_and(is_busy)
    }
}

impl Place {
    fn of(element: Node<'_>) -> Self {
        let scroller = scroller_of(element);
        let (x, y) = scroller.element().map_or((0, 0), |element| element.scroll);
        let rect = element.rect().moved(x - scroller.rect().x, y - scroller.rect().y);
        Self { key: element.key(), rect, is_on_screen: element.is_on_screen() }
    }
}

/// The box that scrolls `element` up and down, or else the root of its document.
fn scroller_of(element: Node<'_>) -> Node<'_> {
    let scrolls_down = |outer: Node<'_>| {
        let overflows = || outer.children().any(|child| child.rect().bottom() > outer.rect().bottom() + 1);
        outer.flags().contains(Flags::SCROLLS) && (outer.element().is_some_and(|it| it.scroll != (0, 0)) || overflows())
    };
    element.ancestors().find(|outer| outer.tag() == "html" || scrolls_down(*outer)).unwrap_or(element.page().root())
}

/// A list that reuses its elements keeps them in any order.
fn sort_as_drawn(rows: &mut [Row]) {
    let orders: Vec<_> = rows.iter().map(|row| row.order).collect();
    rows.sort_by_key(|row| row.place.map(|place| (place.rect.y, place.rect.x)));
    rows.iter_mut().zip(orders).for_each(|(row, order)| row.order = order);
}

fn take_node<'a>(record: &mut Value, field: &str, page: &'a Page) -> Option<Node<'a>> {
    let id = record.as_object_mut()?.shift_remove(field)?.as_u64()?;
    page.get(NodeId(id.try_into().ok()?))
}

fn is_busy(node: Node<'_>) -> bool {
    node.attribute("aria-busy") == Some("true")
}

fn shows_loading(node: Node<'_>) -> bool {
    let is_spinner = || node.role() == Role::Progress && node.value().is_none_or(|value| value.is_empty());
    let says_so = |text: &str| text.len() < 60 && LOADING.is_match(text.trim());
    node.is_on_screen() && (node.raw_text().is_some_and(says_so) || is_busy(node) || is_spinner())
}

/// `members` are the elements of the list's records, whose own text says nothing of the page.
fn page_number(page: &Page, members: &[Node<'_>]) -> u64 {
    let is_outside = |node: &Node<'_>| {
        members
            .first()
            .zip(members.last())
            .is_none_or(|(first, last)| !(first.id()..last.span().end).contains(&node.id()))
    };
    let signs = page.nodes().filter(|node| node.is_visible() && is_outside(node)).filter_map(|node| {
        let is_counter = |text: &&str| text.len() < 80 && PAGE_NUMBER.is_match(text);
        node.raw_text().filter(is_counter).or_else(|| (node.is_control() && node.is_current()).then(|| node.name()))
    });
    digest((page.url(), signs.collect::<Vec<_>>()))
}

fn digest(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
