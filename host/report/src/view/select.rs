//! Chooses which items a view shows.

use std::collections::BTreeMap;
use std::ops::Range;

use kashsearch_page::geometry::Rect;
use kashsearch_page::outline::{Item, Kind};
use kashsearch_page::{Node, Page, Role};
use kashsearch_text::tokens;

use super::Focus;
use crate::notation;

/// What the line of counts takes.
const REMAINDER_COST: usize = 24;
/// What a ref and the brackets or bar around an item take.
const CONTROL_OVERHEAD: usize = 3;
/// How many headings beyond the screen are named.
const MAX_DISTANT_HEADINGS: usize = 8;
const MAX_BELOW_SCREEN: usize = 12;
/// No text is cut shorter than this many tokens to make room for more texts.
const MIN_TEXT_SHARE: usize = 45;
/// How many items on either side of a node count as its neighbourhood.
const NEIGHBOURS: usize = 5;

/// The items to show, by their place in the outline, each with the number of characters that its text may take.
#[derive(Debug, Default)]
pub(super) struct Selection {
    chosen: BTreeMap<usize, usize>,
    /// The order in which they were chosen, most important first.
    order: Vec<usize>,
}

impl Selection {
    /// Everything in focus, unless it plainly cannot fit.
    pub fn whole(page: &Page, focus: Focus, budget: usize) -> Option<Self> {
        let range = range_of(page, focus);
        let characters = || page.outline()[range.clone()].iter().map(|item| item.text.len()).sum::<usize>();
        let may_fit = matches!(focus, Focus::Page | Focus::Region(_)) && range.len() * 2 <= budget;
        (may_fit && characters() <= budget * 8)
            .then(|| Self { chosen: range.clone().map(|index| (index, usize::MAX)).collect(), order: range.collect() })
    }

    /// The most useful items for about `budget` tokens, of which `spent` are taken.
    pub fn by_priority(page: &Page, focus: Focus, budget: usize, spent: usize) -> Self {
        let mut picker =
            Picker { page, items: page.outline(), selection: Self::default(), spent: spent + REMAINDER_COST };
        match focus {
            Focus::Around(node) => picker.pick_around(page.node(node), budget),
            _ => picker.pick_screen(focus, budget),
        }
        picker.selection
    }

    /// Drops the least important item, if there is any.
    pub fn drop_least(&mut self) -> bool {
        self.order.pop().and_then(|index| self.chosen.remove(&index)).is_some()
    }

    pub fn len(&self) -> usize {
        self.order.len()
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
    let items = page.outline();
    let Focus::Region(span) = focus else { return 0..items.len() };
    items.partition_point(|item| item.node < span.start)..items.partition_point(|item| item.node < span.end)
}

struct Picker<'a> {
    page: &'a Page,
    items: &'a [Item],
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
        let (mut texts, others): (Vec<_>, Vec<_>) = screen.iter().copied().partition(is_text);
        let (mut controls, headings): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|index| self.items[*index].control().is_some());
        let typical = if matches!(focus, Focus::Region(_)) { budget } else { budget * 4 / 9 };
        let is_blocked = self.page.modals().next().is_some() && focus == Focus::Page;
        let ceiling = if is_blocked { budget * 2 / 3 } else { budget };

        let (urgent_texts, urgent): (Vec<_>, Vec<_>) = self.urgent(range.clone()).into_iter().partition(is_text);
        self.take(urgent, budget / 2, 0);
        self.take(urgent_texts, (self.spent + budget / 5).min(budget * 2 / 3), budget / 9);

        controls.sort_by_cached_key(|index| rank_of_control(self.node(*index)));
        self.take(controls, ceiling * 7 / 9, 0);
        self.take(headings, ceiling * 8 / 9, 0);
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

        // A screen that is all picture or empty space says too little to go on.
        if focus == Focus::Page && self.spent < typical / 2 {
            self.take(self.content_below_screen(), typical * 5 / 8, MIN_TEXT_SHARE);
        }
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

    /// Adds `candidates` in turn while the total stays within `limit`, each text cut to `share` tokens.
    fn take(&mut self, candidates: Vec<usize>, limit: usize, share: usize) {
        for index in candidates {
            if self.selection.limit(index).is_some() {
                continue;
            }
            let (item, left) = (&self.items[index], limit.saturating_sub(self.spent));
            let (cost, characters) = if item.kind == Kind::Text {
                let start = tokens::truncate(item.unread_text(self.page), share.min(left.saturating_sub(2)));
                let is_whole = start.len() == item.text.len();
                if !is_whole && left < 12 {
                    break;
                }
                (tokens::count(start) + 1, start.chars().count())
            } else {
                let overhead = if item.control().is_some() { CONTROL_OVERHEAD } else { 1 };
                let is_link = self.node(index).role() == Role::Link;
                let written =
                    if item.is_named_by_row { "checkbox:".into() } else { notation::item(item, self.page, None, 0) };
                // Links mostly stand in runs, where their role is not repeated.
                (tokens::count(&written) + overhead - usize::from(is_link), usize::MAX)
            };
            if cost > left {
                break;
            }
            self.spent += cost;
            self.selection.chosen.insert(index, characters);
            self.selection.order.push(index);
        }
    }
}

fn is_furniture(node: Node<'_>) -> bool {
    matches!(node.role(), Role::Navigation | Role::Header | Role::Footer | Role::Aside)
}

/// Lower is kept longer when a screen has more controls than fit.
fn rank_of_control(node: Node<'_>) -> u8 {
    match node.role() {
        _ if node.has_guessed_name() && !node.role().is_field() => 3,
        _ if node.row().is_some_and(|row| row.role() == Role::Row) => 2,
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
