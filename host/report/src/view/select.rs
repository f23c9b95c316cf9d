//! Chooses which items a view shows.

use std::collections::BTreeMap;
use std::ops::Range;

use kashsearch_page::geometry::Rect;
use kashsearch_page::outline::{Item, Kind};
use kashsearch_page::{Node, NodeId, Page, Role};
use kashsearch_text::tokens;
use rustc_hash::FxHashSet;

use super::Focus;
use crate::{notation, runs};

/// What the line of counts takes.
const REMAINDER_COST: usize = 24;
/// What a ref and the brackets or bar around an item take.
const CONTROL_OVERHEAD: usize = 3;
/// How many headings beyond the screen are named.
const MAX_DISTANT_HEADINGS: usize = 8;
const MAX_BELOW_SCREEN: usize = 12;
/// No text is cut shorter than this many tokens to make room for more texts.
const MIN_TEXT_SHARE: usize = 45;
/// How many tokens a text in a record may take, however little room there is.
const MIN_RECORD_SHARE: usize = 12;
/// More records than this fit no budget.
const MAX_PRICED_RECORDS: usize = 100;
/// A screen with so many fields, or actions in records, is one to work in.
const MIN_WORK: usize = 4;
/// More items than this fit no budget.
const MAX_FOLLOWING: usize = 200;
/// Of a longer run of controls, the rest gives way to all other controls.
const LONG_RUN: usize = 12;
/// How many items on either side of a node count as its neighbourhood.
const NEIGHBOURS: usize = 5;

/// The items to show, by their place in the outline, each with the number of characters that its text may take.
#[derive(Debug, Default)]
pub(super) struct Selection {
    chosen: BTreeMap<usize, usize>,
    /// The order in which they were chosen, most important first. The items of a record come and go together.
    order: Vec<Vec<usize>>,
}

impl Selection {
    /// Everything in focus, unless it plainly cannot fit.
    pub fn whole(page: &Page, focus: Focus, budget: usize) -> Option<Self> {
        let range = range_of(page, focus);
        let characters = || page.outline()[range.clone()].iter().map(|item| item.text.len()).sum::<usize>();
        let may_fit = matches!(focus, Focus::Page | Focus::Region(_)) && range.len() * 2 <= budget;
        (may_fit && characters() <= budget * 8)
            .then(|| Self { chosen: range.clone().map(|index| (index, usize::MAX)).collect(), order: Vec::new() })
    }

    /// The most useful items for about `budget` tokens, of which `spent` are taken.
    pub fn by_priority(page: &Page, focus: Focus, budget: usize, spent: usize, familiar: &FxHashSet<NodeId>) -> Self {
        let (items, spent) = (page.outline(), spent + REMAINDER_COST);
        let mut picker = Picker { page, items, familiar, selection: Self::default(), spent };
        match focus {
            Focus::Around(node) => picker.pick_around(page.node(node), budget),
            _ => picker.pick_screen(focus, budget),
        }
        picker.selection
    }

    /// Drops the least important item or record, if there is any.
    pub fn drop_least(&mut self) -> bool {
        self.order.pop().map(|least| self.chosen.retain(|index, _| !least.contains(index))).is_some()
    }

    pub fn len(&self) -> usize {
        self.chosen.len()
    }

    /// How many characters of an item are shown; none if it is left out.
    pub fn limit(&self, index: usize) -> Option<usize> {
        self.chosen.get(&index).copied()
    }

    /// The chosen items' places and limits, in document order.
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        self.chosen.iter().map(|(index, limit)| (*index, *limit))
    }
}

/// The part of the outline that a view of `focus` answers for.
pub(super) fn range_of(page: &Page, focus: Focus) -> Range<usize> {
    if let Focus::Region(span) = focus { page.outline_range(span) } else { 0..page.outline().len() }
}

struct Picker<'a> {
    page: &'a Page,
    items: &'a [Item],
    familiar: &'a FxHashSet<NodeId>,
    selection: Selection,
    spent: usize,
}

impl<'a> Picker<'a> {
    fn node(&self, index: usize) -> Node<'a> {
        self.page.node(self.items[index].node)
    }

    fn pick_around(&mut self, node: Node<'_>, budget: usize) {
        let anchor = node.control().unwrap_or(node).id();
        let centre = self.items.partition_point(|item| item.node <= anchor).saturating_sub(1);
        let heading = node.section_heading().map(|heading| self.items.partition_point(|item| item.node < heading.id()));
        let neighbours = (1..=NEIGHBOURS).flat_map(|distance| [centre.checked_sub(distance), Some(centre + distance)]);
        let is_near = |index: &usize| self.node(*index).rect().gap(node.rect()).1 < self.page.viewport().height / 2;
        let exists = |index: &usize| *index < self.items.len();
        let neighbours: Vec<_> = neighbours.flatten().filter(exists).filter(is_near).collect();
        let first: Vec<_> = [Some(centre), heading].into_iter().flatten().filter(exists).collect();
        self.take(first, budget, budget / 2);
        self.take(neighbours, budget, MIN_TEXT_SHARE);
    }

    fn pick_screen(&mut self, focus: Focus, budget: usize) {
        let range = range_of(self.page, focus);
        let screen = self.screen(focus, range.clone());
        let is_text = |index: &usize| matches!(self.items[*index].kind, Kind::Text | Kind::Figure);
        let (mut records, loose): (Vec<_>, Vec<_>) =
            screen.iter().copied().partition(|it| self.is_in_whole_record(*it));
        records.dedup_by_key(|index| self.items[*index].record);
        let (mut texts, others): (Vec<_>, Vec<_>) = loose.into_iter().partition(is_text);
        let (controls, headings): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|index| !matches!(self.items[*index].kind, Kind::Heading(None)));
        let (mut controls, tails) = self.without_tails(controls);
        let typical = if matches!(focus, Focus::Region(_)) { budget } else { budget * 4 / 9 };
        let is_blocked = self.page.modals().next().is_some() && focus == Focus::Page;
        let ceiling = if is_blocked { budget * 2 / 3 } else { budget };

        let (urgent_texts, urgent): (Vec<_>, Vec<_>) = self.urgent(range.clone()).into_iter().partition(is_text);
        self.take(urgent, budget / 2, 0);
        self.take(urgent_texts, (self.spent + budget / 5).min(budget * 2 / 3), budget / 9);

        controls.sort_by_cached_key(|index| rank_of_control(self.node(*index)));
        let room_for_records = self.cost_of_records(&records, MIN_RECORD_SHARE).min(ceiling / 2);
        self.take(controls.clone(), ceiling * 7 / 9 - room_for_records * 2 / 3, 0);
        self.take(headings, ceiling * 8 / 9, 0);
        let room = if focus == Focus::Page { typical } else { ceiling * 8 / 9 };
        let shares = [
            (MIN_RECORD_SHARE * 16, room),
            (MIN_RECORD_SHARE * 4, room),
            (MIN_RECORD_SHARE * 2, room.max(ceiling * 2 / 3)),
        ];
        let share =
            shares.into_iter().find(|(share, room)| self.spent + self.cost_of_records(&records, *share) <= *room);
        self.take(records, ceiling * 8 / 9, share.map_or(MIN_RECORD_SHARE, |(share, _)| share));
        self.take([controls, tails].concat(), ceiling * 7 / 9, 0);
        if focus != Focus::Scrolled {
            self.take(self.main_headings(range.clone()), ceiling * 8 / 9, 0);
        }
        self.take(self.rest_of_forms(&screen, range), typical, 0);

        // However many controls there are, some text is needed to make sense of them; more where a link pointed at it.
        let target = self.page.fragment_target().filter(|target| target.is_on_screen());
        let is_prose = target.is_some() || focus == Focus::Scrolled || !self.page.content_type().contains("html");
        let limit = if is_prose { self.spent + budget / 3 } else { self.spent + budget / 12 }.max(typical).min(ceiling);
        let limit = if texts.len() == 1 && is_prose { ceiling } else { limit };
        texts.sort_by_cached_key(|index| rank_of_text(self.node(*index), target));
        let share = (limit.saturating_sub(self.spent) / texts.len().clamp(1, 4)).max(MIN_TEXT_SHARE);
        self.take(texts, limit, share);

        if focus != Focus::Scrolled || self.spent < typical {
            self.take(self.rest_of_work(&screen, range_of(self.page, focus)), ceiling / 2, MIN_RECORD_SHARE);
        }

        // A screen that is all picture or empty space says too little to go on.
        if focus == Focus::Page && self.spent < typical / 2 {
            self.take(self.content_below_screen(), typical * 5 / 8, MIN_TEXT_SHARE);
        }
    }

    /// What follows a screen that ends in the midst of fields, or of records with actions. Whoever is there to work needs
    /// the rest of them, and a call to scroll costs more than they do.
    fn rest_of_work(&self, screen: &[usize], range: Range<usize>) -> Vec<usize> {
        let is_work = |index: &usize| {
            let node = self.node(*index);
            let is_action = self.items[*index].kind == Kind::Control && node.role() != Role::Link;
            is_action
                && (node.role().is_field() || self.is_in_whole_record(*index))
                && !node.ancestors().any(is_furniture)
        };
        let work: Vec<_> = screen.iter().copied().filter(is_work).collect();
        let Some(last) = work.last().filter(|_| work.len() >= MIN_WORK) else { return Vec::new() };
        let later: Vec<_> = (*last..range.end).take(MAX_FOLLOWING).collect();
        let end = later.iter().rposition(is_work).map_or(0, |at| at + 1);
        let is_needed = |index: &usize| self.items[*index].kind != Kind::Text || self.items[*index].text.len() <= 60;
        later[..end].iter().copied().filter(is_needed).collect()
    }

    /// The first items past the screen that are no furniture.
    fn content_below_screen(&self) -> Vec<usize> {
        let is_next = |index: &usize| {
            let node = self.node(*index);
            node.rect().y >= self.page.viewport().bottom() && !node.ancestors().any(is_furniture)
        };
        (0..self.items.len()).filter(is_next).take(MAX_BELOW_SCREEN).collect()
    }

    /// The items on screen or, for a region that is not, those in its first screenful.
    fn screen(&self, focus: Focus, range: Range<usize>) -> Vec<usize> {
        let is_repeat = |index: usize| focus == Focus::Scrolled && self.is_in_fixed_bar(self.node(index));
        let on_screen = range.clone().filter(|index| self.items[*index].on_screen && !is_repeat(*index));
        let Focus::Region(_) = focus else { return on_screen.collect() };
        let Some(first) = on_screen.clone().next().or(range.clone().next()) else { return Vec::new() };
        let window = Rect { y: self.node(first).rect().y, height: self.page.viewport().height * 2, ..Rect::EVERYWHERE };
        (first..range.end).filter(|index| self.node(*index).rect().intersects(window)).collect()
    }

    /// Whether it lies in something fixed that cannot itself have scrolled.
    fn is_in_fixed_bar(&self, node: Node<'_>) -> bool {
        node.is_pinned() && !node.ancestors().any(|outer| outer.flags().contains(kashsearch_page::dom::Flags::SCROLLS))
    }

    /// What lies in open dialogs and alerts, the part on screen first.
    fn urgent(&self, range: Range<usize>) -> Vec<usize> {
        let alerts = self.page.nodes().filter(|node| node.role() == Role::Alert && node.is_visible());
        let spans = self.page.modals().chain(self.page.dialogs()).chain(alerts).map(Node::span);
        let inside = spans.flat_map(|span| range_of(self.page, Focus::Region(span)).take(400));
        let mut urgent: Vec<_> = inside.filter(|index| range.contains(index)).collect();
        urgent.sort_by_key(|index| !self.items[*index].on_screen);
        urgent
    }

    /// The first headings of the two highest ranks in the page's content.
    fn main_headings(&self, range: Range<usize>) -> Vec<usize> {
        let in_content = |index: &usize| {
            let is_chrome = |outer: Node<'_>| matches!(outer.role(), Role::Navigation | Role::Footer);
            matches!(self.items[*index].kind, Kind::Heading(_)) && !self.node(*index).ancestors().any(is_chrome)
        };
        let level = |index: &usize| self.node(*index).heading_level().unwrap_or(u8::MAX);
        let headings: Vec<_> = range.filter(in_content).collect();
        let deepest = headings.iter().map(level).min().unwrap_or(2).max(2);
        // Once the reader is past them, only the title is still of use.
        let lies_ahead =
            |index: &usize| level(index) == 1 || self.node(*index).rect().bottom() >= self.page.viewport().y;
        headings
            .into_iter()
            .filter(|index| level(index) <= deepest && lies_ahead(index))
            .take(MAX_DISTANT_HEADINGS)
            .collect()
    }

    /// The buttons, then the fields, that lie beyond the screen in a form that has begun on it.
    fn rest_of_forms(&self, screen: &[usize], range: Range<usize>) -> Vec<usize> {
        let fields = screen.iter().map(|index| self.node(*index)).filter(|node| node.takes_text());
        let mut forms: Vec<_> = fields.filter_map(|field| field.ancestors().find(|n| n.role() == Role::Form)).collect();
        forms.dedup();
        let submits = |node: Node<'_>| node.attribute("type") == Some("submit") || node.tag() == "button";
        let inside = forms.iter().flat_map(|form| range_of(self.page, Focus::Region(form.span())));
        let wanted = |index: &usize| {
            let node = self.node(*index);
            range.contains(index) && (node.role().is_field() || submits(node)) && !self.items[*index].on_screen
        };
        let mut rest: Vec<_> = inside.filter(wanted).take(60).collect();
        // So many controls are a list, or a whole page wrapped in a form.
        if rest.len() > 30 {
            rest.clear();
        }
        rest.sort_by_key(|index| self.node(*index).attribute("type") != Some("submit"));
        rest
    }

    /// Whether it is in a record that is shown whole or not at all, since its buttons or boxes need its texts.
    fn is_in_whole_record(&self, index: usize) -> bool {
        let needs_text = |index: usize| {
            let node = self.node(index);
            let is_action = self.items[index].kind == Kind::Control && node.role() != Role::Link;
            is_action || node.row().is_some_and(|row| row.role() == Role::Row)
        };
        let record = self.page.record_range(index);
        record.len() > 1 && record.clone().any(needs_text) && !self.node(index).ancestors().any(is_menu_bar)
    }

    /// Parts `controls` into those that start a run or stand alone, and the rest of the long runs of boxes and buttons.
    fn without_tails(&self, controls: Vec<usize>) -> (Vec<usize>, Vec<usize>) {
        let word =
            |index: usize| runs::word_for(self.page, &self.items[index]).filter(|it| !matches!(*it, "nav" | "links"));
        let runs = controls.chunk_by(|a, b| a + 1 == *b && word(*a).is_some() && word(*a) == word(*b));
        let (heads, tails): (Vec<_>, Vec<_>) = runs.map(|run| run.split_at(run.len().min(LONG_RUN))).unzip();
        (heads.concat(), tails.concat())
    }

    /// Adds `candidates` in turn while the total stays within `limit`, each text cut to `share` tokens.
    /// One that is in a record which has to be whole brings the rest of that record.
    fn take(&mut self, candidates: Vec<usize>, limit: usize, share: usize) {
        for index in candidates {
            let is_whole = self.is_in_whole_record(index);
            let unit = if is_whole { self.page.record_range(index) } else { index..index + 1 };
            let unit: Vec<_> = unit.filter(|index| self.selection.limit(*index).is_none()).collect();
            let left = limit.saturating_sub(self.spent);
            let share = if is_whole { share.max(MIN_RECORD_SHARE) } else { share.min(left.saturating_sub(2)) };
            let prices: Vec<_> = unit.iter().map(|index| self.price(*index, share)).collect();
            let cost = prices.iter().map(|(cost, _)| cost).sum::<usize>();
            let is_stub = |(index, (_, characters)): (&usize, &(usize, usize))| {
                left < 12 && *characters < self.items[*index].text.chars().count()
            };
            if cost > left || unit.iter().zip(&prices).any(is_stub) {
                break;
            }
            self.spent += cost;
            self.selection.chosen.extend(unit.iter().zip(prices).map(|(index, (_, characters))| (*index, characters)));
            self.selection.order.extend(Some(unit).filter(|unit| !unit.is_empty()));
        }
    }

    fn cost_of_records(&self, records: &[usize], share: usize) -> usize {
        let items = records.iter().take(MAX_PRICED_RECORDS).flat_map(|index| self.page.record_range(*index));
        items.map(|index| self.price(index, share).0).sum()
    }

    /// The tokens that an item takes with its text cut to `share`, and the characters of that text.
    fn price(&self, index: usize, share: usize) -> (usize, usize) {
        let item = &self.items[index];
        if self.familiar.contains(&item.node) {
            return (1, usize::MAX);
        } else if item.kind == Kind::Text {
            let start = tokens::truncate(item.unread_text(self.page), share);
            return (tokens::count(start) + 1, start.chars().count());
        }
        let overhead = if item.control().is_some() { CONTROL_OVERHEAD } else { 1 };
        // In a run, the word for its kind is not repeated.
        let word = runs::word_for(self.page, item);
        let is_in_run = word.is_some() && index > 0 && runs::word_for(self.page, &self.items[index - 1]) == word;
        let written = tokens::count(&notation::item(item, self.page, None, 0));
        (written + overhead - usize::from(is_in_run), usize::MAX)
    }
}

fn is_menu_bar(node: Node<'_>) -> bool {
    matches!(node.role(), Role::Navigation | Role::Header | Role::Footer)
}

fn is_furniture(node: Node<'_>) -> bool {
    matches!(node.role(), Role::Navigation | Role::Header | Role::Footer | Role::Aside)
}

/// Lower is kept longer when a screen has more controls than fit.
fn rank_of_control(node: Node<'_>) -> u8 {
    match node.role() {
        _ if !node.is_visible() => 3,
        _ if node.has_guessed_name() && !node.role().is_field() => 2,
        Role::Link => 1,
        _ => 0,
    }
}

/// Lower is shown sooner: what a fragment points at, then the content, then the page's furniture and pictures.
fn rank_of_text(node: Node<'_>, target: Option<Node<'_>>) -> (bool, u8) {
    let rank = match node {
        _ if !node.is_text() => 3,
        _ if node.ancestors().any(|outer| outer.role() == Role::Status) => 0,
        _ if node.ancestors().any(is_furniture) => 2,
        _ => 1,
    };
    (target.is_some_and(|target| node.id() < target.id()), rank)
}
