//! Scrolling what a person would scroll.

use std::cmp::Reverse;
use std::sync::Arc;

use kashsearch_browser::{Align, Scrolled, Tab};
use kashsearch_language::action::{Direction, Distance, Motion};
use kashsearch_page::dom::{DocumentId, ElementId, Flags};
use kashsearch_page::geometry::{Point, Rect};
use kashsearch_page::{Node, Page, Role};
use kashsearch_widget as widget;

use super::perform::Remark;
use crate::engine::act::Attempt;
use crate::outcome::Effect;
use crate::{ActError, Result};

/// How much of a box one screenful of the wheel is, so that no line is lost at the edge.
const WHEEL_SCREEN: f64 = 0.9;
const WHEEL_TO_END: f64 = 1e6;

/// A document's window, or an element in it.
type Scroller = (DocumentId, Option<ElementId>);

impl Attempt<'_> {
    pub(super) async fn scroll(&mut self, page: &Page, within: Option<Node<'_>>, motion: Motion) -> Result<Remark> {
        let tab = self.session.tab().await?;
        tab.begin_action().await?;
        let (near, far) = match within {
            Some(node) => (scrollers_in(node), scrollers_over(node)),
            None => (scrollers_of(page), Vec::new()),
        };
        let mut outcome = scroll_first(&tab, near, motion).await?;
        if outcome == Scrolled::Fixed && turn_wheel(&tab, within.unwrap_or(page.root()), motion).await? {
            self.settle(&tab).await?;
            return Ok(self.wheeled());
        }
        if outcome == Scrolled::Fixed {
            outcome = scroll_first(&tab, far, motion).await?;
        }
        self.settle(&tab).await?;
        self.effect = Effect::Scrolled { has_moved: outcome == Scrolled::Moved };
        let has_scrolled = |now: Arc<Page>| widget::has_scrolled(page, &now);
        Ok(match outcome {
            Scrolled::Moved => None,
            Scrolled::AtEnd => Some("already at the end".into()),
            // A script may follow the wheel without taking it.
            Scrolled::Fixed if self.session.look_unless_blocked().await?.is_some_and(has_scrolled) => self.wheeled(),
            Scrolled::Fixed => Some("nothing scrolls that way".into()),
        })
    }

    fn wheeled(&mut self) -> Remark {
        self.effect = Effect::Wheeled;
        Some("by the wheel".into())
    }

    pub(super) async fn scroll_to(&mut self, node: Node<'_>) -> Result<()> {
        self.effect = Effect::ScrolledTo;
        let tab = self.session.tab().await?;
        tab.begin_action().await?;
        // What follows a heading or fills a region is what is wanted.
        let align = if node.is_control() { Align::Center } else { Align::Start };
        if !tab.scroll_to(node.pointer_target().key(), align).await? {
            return Err(ActError::Gone(self.label(node)).into());
        }
        self.settle(&tab).await
    }
}

async fn scroll_first(tab: &Tab, scrollers: Vec<Scroller>, motion: Motion) -> Result<Scrolled> {
    for (document, element) in scrollers {
        match tab.scroll(document, element, motion).await? {
            Scrolled::Fixed => {}
            outcome => return Ok(outcome),
        }
    }
    Ok(Scrolled::Fixed)
}

/// Turns the wheel over `node`, for maps, grids and lists that scroll by script, and says whether one did.
pub(super) async fn turn_wheel(tab: &Tab, node: Node<'_>, Motion { direction, distance }: Motion) -> Result<bool> {
    let screen = node.page().viewport();
    let (area, at) = match node.parent() {
        None => (screen, Some(Rect { x: 0, y: 0, ..screen }.center())),
        Some(_) => (node.rect(), tab.locate(node.key(), (!node.is_on_screen()).then_some(Align::Center)).await?),
    };
    let Some(at) = at else { return Ok(false) };
    let length = |side: i32| match distance {
        Distance::Screens(screens) => screens * f64::from(side) * WHEEL_SCREEN,
        Distance::Pixels(pixels) => f64::from(pixels),
        Distance::End => WHEEL_TO_END,
    };
    let (x, y) = match direction {
        Direction::Up => (0.0, -length(area.height.min(screen.height))),
        Direction::Down => (0.0, length(area.height.min(screen.height))),
        Direction::Left => (-length(area.width.min(screen.width)), 0.0),
        Direction::Right => (length(area.width.min(screen.width)), 0.0),
    };
    Ok(tab.turn_wheel(node.key().document, at, Point { x, y }).await?)
}

fn scroller(node: Node<'_>) -> Option<Scroller> {
    if node.role() == Role::Frame {
        return node.children().next().map(|root| (root.key().document, None));
    }
    node.flags().contains(Flags::SCROLLS).then(|| (node.key().document, Some(node.key().element)))
}

/// The boxes among `nodes` that scroll, each with its area on screen, the largest first.
fn largest_first<'a>(nodes: impl Iterator<Item = Node<'a>>) -> Vec<(Scroller, i64)> {
    let area = |node: Node<'_>| node.rect().intersection(node.page().viewport()).area();
    let mut found: Vec<_> =
        nodes.filter(|node| node.is_visible()).filter_map(|node| Some((scroller(node)?, area(node)))).collect();
    found.sort_by_key(|(_, area)| Reverse(*area));
    found
}

/// What to try, in order: an open modal, a pane that fills most of the screen, the window, then any other box.
fn scrollers_of(page: &Page) -> Vec<Scroller> {
    let mut boxes = largest_first(page.nodes().filter(|node| node.is_on_screen()));
    let panes = boxes.partition_point(|(_, area)| area * 2 > page.viewport().area());
    boxes.insert(panes, ((page.document(), None), 0));
    page.modals()
        .rev()
        .flat_map(|modal| [scrollers_in(modal), scrollers_over(modal)].concat())
        .filter(|it| *it != (page.document(), None))
        .chain(boxes.into_iter().map(|(it, _)| it))
        .collect()
}

/// An element itself, then what lies in it.
fn scrollers_in(node: Node<'_>) -> Vec<Scroller> {
    let inner = largest_first(node.section().nodes(node.page())).into_iter().map(|(it, _)| it);
    scroller(node).into_iter().chain(inner).collect()
}

/// What an element lies in, from the inside out.
fn scrollers_over(node: Node<'_>) -> Vec<Scroller> {
    node.ancestors().filter_map(scroller).chain([(node.page().document(), None)]).collect()
}
