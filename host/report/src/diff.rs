//! What differs between the page that the agent was last sent and the page now, off screen too.

mod entries;
mod excerpt;
mod matching;
mod pairing;
mod render;
#[cfg(test)]
mod tests;

use std::fmt;

use kashsearch_page::Page;
use kashsearch_page::refs::Refs;

use self::matching::Matching;

/// Past this share of change, a fresh view tells more than a diff.
const MOST_OF_THE_PAGE: f64 = 0.7;
/// The same for a page whose address has changed, as in a single-page application.
const ANOTHER_SCREEN: f64 = 0.3;

/// Whether a diff tells of elements that keep changing by themselves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Churn {
    /// They are reported like any change.
    Report,
    /// They are left out, since no action caused them.
    Ignore,
}

/// The changes between two pages, in notation.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize)]
pub struct Diff {
    /// The address, if it changed.
    pub url: Option<String>,
    /// The title, if it changed.
    pub title: Option<String>,
    /// What appeared.
    pub added: Vec<String>,
    /// What went away.
    pub removed: Vec<String>,
    /// What has another text or state, as it is now.
    pub modified: Vec<String>,
    /// What changed places, in its new order.
    pub moved: Vec<String>,
}

impl Diff {
    /// The changes from `before` to `after` in at most `budget` tokens; none if a full view is due instead.
    pub fn between(before: &Page, after: &Page, refs: &mut Refs, churn: Churn, budget: usize) -> Option<Self> {
        if std::ptr::eq(before, after) {
            return Some(Self::default());
        }
        if before.document() != after.document() {
            return None;
        }
        let (old_url, new_url) = (before.url().trim_end_matches('#'), after.url().trim_end_matches('#'));
        let has_navigated = place(old_url) != place(new_url);
        let matching = Matching::of(before, after, refs, churn);
        let threshold = if has_navigated { ANOTHER_SCREEN } else { MOST_OF_THE_PAGE };
        let has_jumped = has_navigated && before.viewport() != after.viewport();
        if has_jumped || matching.changed_share() > threshold {
            return None;
        }
        let header = Self {
            url: (old_url != new_url).then(|| render::short(after.url(), budget)),
            title: (before.title() != after.title()).then(|| render::short(after.title(), budget)),
            ..Self::default()
        };
        Some(render::within_budget(header, &matching, before, after, refs, budget))
    }

    /// Whether nothing changed.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// An address's path and fragment. A change of the query alone refines a page and does not leave it.
fn place(url: &str) -> (&str, &str) {
    let (address, fragment) = url.split_once('#').unwrap_or((url, ""));
    (address.split_once('?').map_or(address, |(path, _)| path), fragment)
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let facts = [("url", &self.url), ("title", &self.title)];
        let facts = facts.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}", value.as_ref()?)));
        let lists =
            [("added", &self.added), ("removed", &self.removed), ("modified", &self.modified), ("moved", &self.moved)];
        let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
        let lines: Vec<_> = facts.chain(lists.map(|(name, list)| format!("{name}: [{}]", list.join(", ")))).collect();
        if lines.is_empty() { f.write_str("no change") } else { f.write_str(&lines.join("\n")) }
    }
}
