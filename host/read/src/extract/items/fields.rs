//! Lines up the pieces of a list's members, and names each place that they share.

use std::sync::LazyLock;

use kashsearch_page::dom::Flags;
use kashsearch_page::{Node, Role};
use kashsearch_text::{fold, pattern};
use regex::Regex;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::list::{List, Member, classes};
use super::pieces::Piece;
use super::{datetime, leads_somewhere, links, naming};
use crate::extract::NODE_FIELD;
use crate::extract::kinds::{add_field, image_address};
use crate::reading::sort::Sort;

/// How the words on a button or link begin when they say what to do and not what a member is.
const ACTIONS: &str = "more|view|learn|read|see|show|details|download|add|apply|get|buy|book|make|request|find|save|share|edit|delete|remove|select|open";
/// A place that a member fills more often than this holds a list, which stays one field.
const MAX_REPEATS: usize = 6;

static LABELLED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\p{L}[\p{L}\d .#/'()-]{0,30}?) ?[:：](?: (.+))?$"));

/// A piece, with its label taken off.
struct Field<'a> {
    /// Its label if it has one; otherwise the tags and classes that lead to it.
    place: String,
    label: Option<String>,
    piece: &'a Piece<'a>,
    text: String,
}

/// A place in the members of a list.
struct Slot {
    place: String,
    /// Which of the place's pieces it is; none for all of them, joined.
    repeat: Option<usize>,
    name: String,
}

/// The fields of a list's records.
#[derive(Default)]
pub(super) struct Layout {
    slots: Vec<Slot>,
    /// The words of buttons and links that most members have, which tell none apart.
    boilerplate: Vec<String>,
}

impl Layout {
    pub fn of(list: &List<'_>) -> Self {
        Self::default().extended_by(list)
    }

    /// Adds the places of `list` that are not known yet.
    pub fn extended_by(mut self, list: &List<'_>) -> Self {
        if self.slots.is_empty() {
            self.boilerplate = boilerplate(list);
        }
        let members: Vec<_> = list.members.iter().map(|member| fields(member, &self.boilerplate)).collect();
        let (known, mut columns) = (self.slots.len(), Vec::new());
        for field in members.iter().flatten() {
            if self.slots.iter().any(|slot| slot.place == field.place) {
                continue;
            }
            let uses = members.iter().map(|fields| fields.iter().filter(|it| it.place == field.place).collect());
            let uses: Vec<Vec<_>> = uses.filter(|uses: &Vec<_>| !uses.is_empty()).collect();
            let repeats = uses[0].len();
            let is_steady = repeats > 1 && repeats <= MAX_REPEATS && uses.iter().all(|it| it.len() == repeats);
            let is_steady = is_steady && uses.len() > 1 && field.piece.owner.tag() != "li";
            for repeat in if is_steady { (0..repeats).map(Some).collect() } else { vec![None] } {
                let column: Vec<_> = uses.iter().map(|uses| uses[repeat.unwrap_or(0)]).collect();
                self.slots.push(Slot { place: field.place.clone(), repeat, name: String::new() });
                columns.push(column);
            }
        }
        let title =
            (0..columns.len()).rev().max_by_key(|it| title_rank(&columns[*it], members.len())).filter(|_| known == 0);
        for (index, column) in columns.iter().enumerate() {
            let others = columns.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, it)| it[0].piece);
            let is_title = Some(index) == title && column[0].label.is_none();
            let names = if is_title { vec!["title".into()] } else { names_for(column, &Vec::from_iter(others)) };
            let name = names.first().cloned().unwrap_or("text".into());
            let numbered = (2..).map(|number| format!("{name} {number}"));
            let mut names = names.into_iter().chain([name.clone()]).chain(numbered);
            let is_free = |name: &String| self.slots.iter().all(|slot| slot.name != *name);
            self.slots[known + index].name = names.find(is_free).unwrap_or(name);
        }
        self.slots.sort_by_key(|slot| slot.name != "title");
        self
    }

    pub fn record(&self, member: &Member<'_>) -> Map<String, Value> {
        let (fields, page) = (fields(member, &self.boilerplate), member.root.page());
        let filled = self.slots.iter().filter_map(|slot| {
            let uses: Vec<_> = fields.iter().filter(|field| field.place == slot.place).collect();
            let is_last = !self.slots.iter().any(|it| it.place == slot.place && it.repeat > slot.repeat);
            let uses = uses.get(slot.repeat.unwrap_or(0)..)?.iter().take(if is_last { usize::MAX } else { 1 });
            let uses: Vec<_> = uses.collect();
            let texts = uses.iter().map(|field| field.text.clone());
            let text = texts.reduce(|all, next| {
                format!("{all}{} {next}", if all.ends_with(['.', ':', '!', '?', ',']) { "" } else { ";" })
            });
            Some((slot, uses.first()?.piece, text?))
        });
        let filled: Vec<_> = filled.collect();
        let of_title = filled.first().and_then(|(_, piece, _)| piece.first.ancestors().find(|it| leads_somewhere(*it)));
        let link = of_title.or_else(|| links(page, member.span).next());
        let mut record = Map::from_iter(link.map(|link| (NODE_FIELD.to_owned(), link.id().0.into())));
        for (slot, _, text) in filled {
            if !slot.name.starts_with("text") || record.values().all(|known| *known != text) {
                add_field(&mut record, &slot.name, text);
            }
        }
        let is_picture = |node: &Node<'_>| node.tag() == "img" && node.is_visible() && node.rect().width >= 40;
        let image = member.span.nodes(page).filter(is_picture).find_map(image_address);
        for (name, address) in [("url", link.and_then(Node::href).map(String::from)), ("image", image)] {
            address.into_iter().for_each(|address| add_field(&mut record, name, address));
        }
        record
    }
}

fn boilerplate(list: &List<'_>) -> Vec<String> {
    let is_action = |piece: &&Piece<'_>| {
        let control = piece.first.control().filter(|control| !control.role().is_field());
        control.is_some_and(|control| control.name() == piece.text || starts_with_action(&piece.text))
    };
    let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
    for piece in list.members.iter().flat_map(|member| member.pieces.iter().skip(1)).filter(is_action) {
        *uses.entry(&piece.text).or_default() += 1;
    }
    // A link that all have may still be their author or their category.
    let is_common = |(text, uses): &(&str, usize)| {
        *uses > 1 && (starts_with_action(text) || *uses == list.members.len() && *uses > 4)
    };
    uses.into_iter().filter(is_common).map(|(text, _)| text.to_owned()).collect()
}

fn fields<'a>(member: &'a Member<'a>, boilerplate: &[String]) -> Vec<Field<'a>> {
    let mut fields: Vec<Field<'_>> = Vec::new();
    let mut pieces = member.pieces.iter().filter(|piece| !boilerplate.contains(&piece.text)).peekable();
    while let Some(mut piece) = pieces.next() {
        let lines = std::iter::once(piece).chain(pieces.clone()).map(|piece| piece.text.as_str());
        if let Some((text, length)) = Sort::address_from(lines).filter(|_| !fields.is_empty()) {
            pieces.by_ref().take(length - 1).for_each(drop);
            fields.push(Field { place: "address".into(), label: Some("address".into()), piece, text });
            continue;
        }
        let mut text = piece.text.as_str();
        // A colon in a title or a link is part of its wording.
        let is_plain = |node: Node<'_>| node.role() != Role::Heading && (node == member.root || node.href().is_none());
        let parts = LABELLED.captures(text).filter(|parts| {
            let is_short = parts[1].split(' ').count() <= 3 && !fields.is_empty() && text.len() < 120;
            parts.get(2).is_none() || (is_short && piece.first.ancestors().take(3).all(is_plain))
        });
        let is_term = piece.first.ancestors().take(2).any(|outer| outer.tag() == "dt" && outer != member.root);
        // A sentence that style has cut into boxes: `opened`, a time, `by`, a name.
        let leads_on = text.split(' ').count() <= 2
            && text.chars().all(|c| c.is_lowercase() || c == ' ')
            && pieces.peek().is_some_and(|next| next.owner != piece.owner && piece.owner.contains(next.first))
            && pieces.peek().is_some_and(|next| next.first.rect().shares_line_with(piece.first.rect()));
        let label = parts.as_ref().map(|parts| parts[1].to_owned());
        let mut label = label.or((is_term || leads_on).then(|| text.to_owned()));
        if let Some(value) = parts.and_then(|parts| parts.get(2)) {
            text = value.as_str();
        } else if let Some(next) = pieces.next_if(|next| label.is_some() && !next.text.ends_with(':')) {
            (piece, text) = (next, &next.text);
        } else {
            label = None;
        }
        // A price that is struck is no longer the price, wherever it stands.
        if label.is_none() && piece.first.is_struck() && piece.last.is_struck() && Sort::Price.is_most_of(text) {
            (label, text) = (Some("old price".into()), text.trim_matches('~'));
        }
        // Where a telephone number stands depends on how many lines come before it.
        let contact = || {
            [Sort::Phone, Sort::Email].into_iter().find(|sort| sort.is_most_of(text)).map(|sort| sort.noun().to_owned())
        };
        let place = label.clone().or_else(contact).unwrap_or_else(|| place_of(piece, member));
        let time = piece.time();
        let is_all_time = time.is_some_and(|time| time.text() == text);
        let exact = time.and_then(datetime);
        let text = exact.filter(|_| is_all_time).unwrap_or(text).to_owned();
        fields.push(Field { place: place.clone(), label, piece, text });
        // A sentence keeps its words, and the time in it becomes a field of its own.
        if let Some(exact) = exact.filter(|_| !is_all_time) {
            fields.push(Field { place: place + "@datetime", label: Some("date".into()), piece, text: exact.into() });
        }
    }
    fields
}

pub(super) fn place_of(piece: &Piece<'_>, member: &Member<'_>) -> String {
    let within = piece.owner.lineage().take_while(|node| node.id() > member.root.id());
    // Emphasis comes and goes from member to member.
    let steps = within.filter(|node| !matches!(node.tag(), "em" | "i" | "u" | "font" | "mark")).map(|node| {
        let class = classes(node).next().unwrap_or_default().trim_end_matches(|c: char| c.is_ascii_digit());
        let column = (node.tag() == "td").then(|| node.parent().into_iter().flat_map(Node::children));
        let column = column.and_then(|cells| cells.filter(|cell| !cell.is_text()).position(|cell| cell == node));
        format!("/{}.{class}{}", node.tag(), column.unwrap_or_default())
    });
    steps.collect()
}

/// Higher for the column that is likelier to be what the members are called.
fn title_rank(column: &[&Field<'_>], members: usize) -> (bool, bool, bool, bool, bool) {
    let around = || column[0].piece.first.ancestors().take(4);
    let mut texts: Vec<_> = column.iter().map(|field| &field.text).collect();
    texts.sort_unstable();
    texts.dedup();
    let is_wordy = texts.iter().any(|text| {
        text.chars().filter(|c| c.is_alphabetic()).count() > text.chars().filter(char::is_ascii_digit).count()
    });
    let is_name = column.len() * 3 > members * 2
        && texts.len() * 4 > column.len()
        && is_wordy
        && column[0].label.is_none()
        && sort_of(column).is_none();
    let is_heading = around().any(|node| node.role() == Role::Heading);
    let is_named = matches!(naming::noun(column[0].piece), Some("title" | "name"));
    (is_name, is_heading, is_named, around().any(leads_somewhere), around().any(|it| it.flags().contains(Flags::BOLD)))
}

/// What a column may be called, the best first. `others` holds a piece of each other column.
fn names_for(column: &[&Field<'_>], others: &[&Piece<'_>]) -> Vec<String> {
    let (piece, pieces) = (column[0].piece, Vec::from_iter(column.iter().map(|field| field.piece)));
    let declared =
        || piece.first.ancestors().take(3).find_map(|it| it.attribute("data-label").or(it.attribute("itemprop")));
    if let Some(label) = column[0].label.as_deref().or_else(declared) {
        return vec![label.to_owned()];
    }
    let sort = sort_of(column).map(Sort::noun);
    let time = piece.first.ancestors().take(3).any(|it| it.tag() == "time" || datetime(it).is_some()).then_some("date");
    let known = [sort, naming::noun(piece).filter(|noun| *noun != "title"), time].map(|name| name.map(String::from));
    known.into_iter().chain([naming::caption(&pieces), naming::class(piece, others)]).flatten().collect()
}

/// The sort of value that most of a column is.
fn sort_of(column: &[&Field<'_>]) -> Option<Sort> {
    let is_mostly = |sort: &Sort| column.iter().filter(|field| sort.is_most_of(&field.text)).count() * 2 > column.len();
    Sort::ALL.into_iter().find(is_mostly)
}

/// Whether `text` starts with the words of a button.
fn starts_with_action(text: &str) -> bool {
    let words = fold(text) + " ";
    ACTIONS.split('|').any(|action| words.strip_prefix(action).is_some_and(|rest| rest.starts_with(' ')))
}
