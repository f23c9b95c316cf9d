//! The region that the agent is working in.

use std::sync::Arc;

use kashsearch_page::dom::Key;
use kashsearch_page::refs::{Label, role_word};
use kashsearch_page::{Node, Page, Span};
use kashsearch_report::notice::Notice;
use kashsearch_report::view::{Focus, View};
use kashsearch_text::fold;

use super::observe::Show;
use super::session::Session;
use crate::{Outcome, Result};

/// What asks for no scope.
const WHOLE_PAGE: [&str; 8] = ["", "page", "the page", "this page", "whole page", "full page", "all", "none"];

pub(super) struct Scope {
    /// What replies call it.
    pub name: String,
    key: Key,
    /// What was asked for, by which it is found again after a re-render.
    pub words: String,
    /// The address that it belongs to: see [`place_of`].
    place: String,
}

impl Session {
    pub(super) async fn scope(&mut self, words: &str) -> Result<Outcome> {
        if is_whole_page(words) {
            self.scope = None;
            return self.report(Outcome::default(), Show::Page).await;
        }
        let page = self.look().await?;
        let region = self.region(&page, words).await?;
        self.scope =
            Some(Scope { name: name_of(region), key: region.key(), words: words.into(), place: place_of(&page) });
        let mut outcome = Outcome::default();
        self.add_notices(&mut outcome).await?;
        let budget = self.budget_beside(&outcome);
        outcome.view = Some(View::of(&page, &mut self.refs, Focus::Region(region.section()), budget));
        Ok(outcome)
    }

    /// The part of `page` that is in scope.
    pub(super) fn scope_in(&self, page: &Page) -> Option<Span> {
        page.find(self.scope.as_ref()?.key).map(Node::section)
    }

    /// Keeps the scope on its region through re-renders. It ends with a navigation, or when the region is gone.
    pub(super) async fn follow_scope(&mut self, page: &Arc<Page>) {
        let is_here = |scope: &Scope| page.documents().contains(&scope.key.document) && scope.place == place_of(page);
        let Some(scope) = self.scope.take().filter(is_here) else { return };
        let region = match page.find(scope.key) {
            None => self.region(page, &scope.words).await.ok(),
            region => region,
        };
        match region.filter(|region| region.is_visible()) {
            Some(region) => self.scope = Some(Scope { key: region.key(), ..scope }),
            None => self.notices.push(Notice::Note(format!("the scope {} is gone", scope.name))),
        }
    }
}

pub(super) fn is_whole_page(words: &str) -> bool {
    WHOLE_PAGE.contains(&&*fold(words))
}

fn name_of(region: Node<'_>) -> String {
    if region.name().is_empty() { role_word(region.role()).into() } else { Label::with_ref(region, None).name }
}

/// A page's address without its query, and without its fragment unless that is a route.
fn place_of(page: &Page) -> String {
    let (address, fragment) = page.url().split_once('#').unwrap_or((page.url(), ""));
    let route = if fragment.starts_with(['/', '!']) { fragment } else { "" };
    [address, route].map(|part| part.split('?').next().unwrap_or_default().trim_end_matches(['/', '!'])).join("#")
}
