//! Looks for an option that an open list does not show yet.

use std::sync::Arc;

use kashsearch_browser::Scrolled;
use kashsearch_language::action::{Direction, Distance, Motion};
use kashsearch_page::Node;
use kashsearch_resolve::ResolveError;
use kashsearch_text::escape::quote;
use kashsearch_text::values::mask;
use kashsearch_widget as widget;

use super::{Opened, Pick, pick};
use crate::engine::act::Attempt;
use crate::engine::act::perform::MAX_SHOWN;
use crate::{ActError, Result};

/// So many screenfuls are gone through however long that takes.
const SURE_SCREENS: usize = 8;

fn is_exact(found: &Result<Pick, ResolveError>) -> bool {
    found.as_ref().is_ok_and(|pick| pick.note.is_none())
}

impl Attempt<'_> {
    /// Types the option's name; failing that, the name of what fitted loosely, then its first word.
    pub(super) async fn search_by_typing(
        &mut self,
        opened: &mut Opened<'_>,
        wanted: &str,
        unfiltered: Result<Pick, ResolveError>,
    ) -> Result<Pick> {
        let name = &*self.session.secrets.redact(wanted);
        let page = Arc::clone(&opened.page);
        let masks: Vec<_> = self.session.secrets.names().iter().map(|name| mask(name)).collect();
        let is_typable = |text: &&str| !masks.iter().any(|mask| text.contains(mask));
        // What a field holds is typed over only if it can be put back.
        let filter = opened.dropdown().filter().map(|filter| page.node(filter.id()));
        let former =
            filter.and_then(|filter| filter.element()?.value.as_deref().or((!filter.is_filled()).then_some("")));
        let Some((filter, former)) = filter.zip(former.filter(is_typable)) else {
            return self.search_by_scrolling(opened, name, unfiltered).await;
        };
        // A part of a secret would not be known for one where the page repeats it.
        let first_word = name.split([' ', ',']).next().filter(|word| *word != name && name == wanted);
        let queries = [Some(wanted), unfiltered.as_ref().ok().map(|pick| &*pick.name), first_word];
        self.session.secrets.note_typing(filter, wanted);
        let mut refusal = None;
        for query in queries.into_iter().flatten().filter(is_typable) {
            self.filter_by(opened, filter, query).await?;
            let options = opened.dropdown().options_for(&self.session.secrets.redact(query));
            match pick(&options, name) {
                Ok(pick) => return Ok(pick),
                Err(tie @ ResolveError::Tie { .. }) => {
                    refusal = Some(tie);
                    break;
                }
                // These are only the options that the query has left.
                Err(ResolveError::NoOption { wanted, options: left }) if !options.is_empty() => {
                    refusal.get_or_insert(ResolveError::NoOption { wanted, options: left + " | …" });
                }
                Err(_) => {}
            }
        }
        self.filter_by(opened, filter, former).await?;
        Err(match refusal.or(unfiltered.err()) {
            Some(error) if !matches!(&error, ResolveError::NoOption { options, .. } if options.is_empty()) => {
                error.into()
            }
            _ => ActError::NoSuggestion { target: self.label(opened.opener), wanted: quote(name, MAX_SHOWN) }.into(),
        })
    }

    /// Types over what `filter` holds. A list that redraws itself as it narrows has another field by now.
    async fn filter_by(&mut self, opened: &mut Opened<'_>, filter: Node<'_>, text: &str) -> Result<()> {
        let page = Arc::clone(&opened.page);
        let successor = || opened.dropdown().filter().map(|successor| page.node(successor.id()));
        self.type_over(page.find(filter.key()).or_else(successor).unwrap_or(filter), text).await?;
        self.follow(opened).await
    }

    /// Goes through a list that draws only the options in sight, or that loads more at its end.
    async fn search_by_scrolling(
        &mut self,
        opened: &mut Opened<'_>,
        name: &str,
        mut found: Result<Pick, ResolveError>,
    ) -> Result<Pick> {
        let mut loose: Vec<String> = Vec::new();
        let (mut direction, mut screens) = (Direction::Up, 0);
        while !is_exact(&found) {
            let options = opened.dropdown().options();
            let Some((scroller, is_partial)) = widget::option_scroller(&options) else { break };
            let distance =
                if is_partial && direction == Direction::Down { Distance::Screens(1.0) } else { Distance::End };
            let (key, tab) = (scroller.key(), self.session.tab().await?);
            screens += 1;
            if screens > SURE_SCREENS && self.is_overdue() {
                return Err(self.unfit(
                    opened.opener,
                    "has too long a list to go through; open it, scroll it and click the option",
                ));
            }
            tab.begin_action().await?;
            let scrolled = tab.scroll(key.document, Some(key.element), Motion { direction, distance }).await?;
            self.settle(&tab).await?;
            self.follow(opened).await?;
            found = pick(&opened.dropdown().options(), name);
            match &found {
                Ok(pick) if !loose.contains(&pick.name) => loose.push(pick.name.clone()),
                Err(ResolveError::Tie { .. }) if !is_partial => break,
                _ => {}
            }
            if std::mem::replace(&mut direction, Direction::Down) == Direction::Down && scrolled != Scrolled::Moved {
                break;
            }
        }
        match &loose[..] {
            others if !is_exact(&found) && others.len() > usize::from(found.is_ok()) => Err(ActError::LooseOptions {
                wanted: quote(name, MAX_SHOWN),
                options: loose.iter().map(|name| quote(name, MAX_SHOWN)).collect(),
            }
            .into()),
            _ => Ok(found?),
        }
    }
}
