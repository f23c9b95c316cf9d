//! The view: what an agent is shown of a page, within a budget of tokens.
//!
//! Invariants: a view never passes its budget, and it counts whatever it leaves out.

mod familiar;
mod remainder;
mod render;
mod select;
#[cfg(test)]
mod tests;

use std::fmt;

use kashsearch_page::refs::Refs;
use kashsearch_page::{Node, NodeId, Page, Span};
use kashsearch_text::escape::{escape, guard_line};
use kashsearch_text::{clip, tokens};
use rustc_hash::FxHashSet;

pub use self::familiar::Familiar;
use self::render::Renderer;
use self::select::Selection;

/// The most tokens that a view or a diff takes, unless the user sets another budget.
pub const DEFAULT_BUDGET: usize = 900;
/// The smallest budget in which a view can say what it left out.
pub const MIN_BUDGET: usize = 100;

/// What a view is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    /// The page, from its current screen.
    Page,
    /// The screen that scrolling brought up, without the headings and fixed bars that the last view gave.
    Scrolled,
    /// One region.
    Region(Span),
    /// The neighbourhood of one node.
    Around(NodeId),
}

/// A page, or a part of it, in notation.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[serde(transparent)]
pub struct View(String);

impl View {
    /// Shows `focus` in at most `budget` tokens, handing out refs to the controls shown.
    pub fn of(page: &Page, refs: &mut Refs, focus: Focus, budget: usize) -> Self {
        Self::compose(page, page.url(), refs, focus, budget, &FxHashSet::default()).0
    }

    /// Shows a page after the view that `familiar` remembers, and has it remember this one. What both have is only
    /// mentioned, and the origin that both have is then left out.
    pub fn following(familiar: &mut Familiar, page: &Page, refs: &mut Refs, budget: usize) -> Self {
        let repeats = familiar.repeats(page);
        let path = familiar.path_within_site(page).filter(|_| !repeats.is_empty());
        let (view, selection) = Self::compose(page, path.unwrap_or(page.url()), refs, Focus::Page, budget, &repeats);
        *familiar = Familiar::of(page, selection.iter().map(|(index, _)| &page.outline()[index]));
        view
    }

    fn compose(
        page: &Page,
        address: &str,
        refs: &mut Refs,
        focus: Focus,
        budget: usize,
        familiar: &FxHashSet<NodeId>,
    ) -> (Self, Selection) {
        let renderer = Renderer::new(page, focus, header(page, address, focus, budget), familiar);
        // Trial renderings borrow a ref as dear as any that they could get, so that none is spent on a line left out.
        let trial = |selection: &Selection| {
            let dearest = refs.upcoming_after(selection.len());
            renderer.render(selection, &mut |_| dearest)
        };
        let whole_budget = if focus == Focus::Page { budget * 2 / 3 } else { budget };
        let whole = Selection::whole(page, focus, whole_budget).filter(|all| tokens::fits(&trial(all), whole_budget));
        let selection = whole.unwrap_or_else(|| {
            let mut selection = Selection::by_priority(page, focus, budget, tokens::count(renderer.header()), familiar);
            while !tokens::fits(&trial(&selection), budget) && selection.drop_least() {}
            selection
        });
        (Self(renderer.render(&selection, &mut |node: Node<'_>| refs.of(node))), selection)
    }
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// `Title: address`, for the views that are about a whole page.
fn header(page: &Page, address: &str, focus: Focus, budget: usize) -> String {
    if focus != Focus::Page {
        return String::new();
    }
    let within = |text: &str, limit| match tokens::truncate(text, budget / 6) {
        start if start.len() < text.len() => format!("{}…", clip(start, limit).trim_end_matches('…')),
        _ => clip(text, limit).into_owned(),
    };
    let (title, url) = (escape(&within(page.title(), 70)), within(address, 160));
    let mut header = if title.is_empty() { url } else { guard_line(format!("{title}: {url}")) };
    if let Some(omission) = page.omission() {
        header += &format!("\n[{omission}]");
    }
    header
}
