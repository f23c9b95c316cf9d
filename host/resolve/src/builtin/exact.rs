//! The exact stage: a whole name, caption, text, placeholder or tooltip, ignoring case, accents, spacing and decoration.

use kashsearch_language::target::Selector;

use crate::search::{Found, Search};

pub(super) fn find<'a>(search: &mut Search<'a>, selector: &Selector) -> Option<Found<'a>> {
    let matches = search.labels().exact(&selector.label).into_iter().filter_map(|it| search.with_role(it, selector));
    let matches = matches.filter(|(_, has_role)| *has_role).map(|(it, _)| it).collect();
    search.narrow(matches, selector)
}
