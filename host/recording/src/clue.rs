//! The facts by which an element is known again, and what each is worth.

use std::collections::BTreeMap;

use kashsearch_page::{Node, Role};
use kashsearch_text::{clip, squash};
use serde::{Deserialize, Serialize};
use url::{Position, Url};

use super::surroundings;

/// Longer values are data, not identifiers.
const MAX_ATTRIBUTE: usize = 400;
pub(super) const TEST_IDS: [&str; 6] =
    ["data-testid", "data-test-id", "data-test", "data-qa", "data-cy", "data-automation-id"];

/// A kind of fact about an element. The names are part of the file format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Clue {
    Role,
    Name,
    Id,
    TestId,
    /// What a form sends it as.
    Field,
    Href,
    Type,
    /// Its placeholder or tooltip.
    Hint,
    Class,
    /// The record that it belongs to. Its texts are kept apart from the other clues.
    Row,
    Column,
    /// The card or group around its row.
    Within,
    Near,
    Section,
    Dialog,
    Landmark,
}

pub(super) type Clues = BTreeMap<Clue, String>;

impl Clue {
    /// What authors give an element in order to refer to it. These tend to outlive its wording and its place.
    pub(super) const HANDLES: [Self; 4] = [Self::Id, Self::TestId, Self::Field, Self::Href];
    const OWN: [Self; 5] = [Self::Role, Self::Name, Self::Type, Self::Hint, Self::Class];
    pub(super) const PLACE: [Self; 6] =
        [Self::Column, Self::Within, Self::Near, Self::Section, Self::Dialog, Self::Landmark];

    pub(super) fn all() -> impl Iterator<Item = Self> {
        Self::OWN.into_iter().chain(Self::HANDLES).chain([Self::Row]).chain(Self::PLACE)
    }

    /// The points that agreeing on `value` earns.
    pub(super) fn weight(self, value: &str) -> f32 {
        match self {
            Self::Name => 40.0,
            _ if self.is_firm(value) => 35.0,
            Self::Row => 30.0,
            Self::Hint => 15.0,
            Self::Role | Self::Type | Self::Class | Self::Landmark => 5.0,
            _ => 10.0,
        }
    }

    /// Whether it is a handle that stays with its element. One with a counter or a hash in it passes to another.
    pub(super) fn is_firm(self, value: &str) -> bool {
        let digits = value.split(|c: char| !c.is_ascii_digit()).map(str::len).max().unwrap_or(0);
        !value.is_empty()
            && match self {
                Self::Href => true,
                Self::Id => digits == 0 && !value.starts_with("_r_") && !value.contains([':', '«']),
                // A long number here is a key in the site's data.
                Self::TestId | Self::Field => digits == 0 || digits > 3,
                _ => false,
            }
    }

    pub(super) fn read(self, node: Node<'_>) -> Option<String> {
        let attribute = |name| node.attribute(name).filter(|value| value.len() <= MAX_ATTRIBUTE).map(squash);
        let value = match self {
            Self::Role => Some(node.role().as_str().into()),
            Self::Name => Some(surroundings::title(node)),
            Self::Id => attribute("id"),
            Self::TestId => TEST_IDS.into_iter().find_map(attribute),
            Self::Field => {
                // A value that a person types is no part of the field's identity, and may be private.
                let is_fixed = node.role().is_checkable() || (node.role() == Role::Button && node.tag() == "button");
                let value = attribute("value").filter(|_| is_fixed && !node.is_password());
                attribute("name").map(|name| value.map_or(name.clone(), |value| format!("{name}={value}")))
            }
            Self::Href => address(node),
            Self::Type if node.is_password() => Some("password".into()),
            Self::Type => node.input_type().filter(|kind| node.takes_text() && kind != "text"),
            Self::Hint => node.placeholder().or_else(|| attribute("title")).filter(|hint| hint != node.name()),
            Self::Class => attribute("class").map(|all| all.split(' ').take(4).collect::<Vec<_>>().join(" ")),
            Self::Row => None,
            Self::Column => surroundings::column(node),
            Self::Within => surroundings::outer_row(node).map(surroundings::title),
            Self::Near => surroundings::nearest_text(node),
            Self::Section => surroundings::section(node).map(surroundings::title),
            Self::Dialog => node.page().dialogs().find(|dialog| dialog.contains(node)).map(surroundings::title),
            Self::Landmark => node.landmark().map(|landmark| {
                format!("{} {}", landmark.role().as_str(), clip(landmark.name(), 40)).trim_end().into()
            }),
        };
        value.filter(|value| !value.is_empty())
    }

    pub(super) fn read_all(node: Node<'_>) -> Clues {
        Self::all().filter_map(|clue| Some((clue, clue.read(node)?))).collect()
    }
}

/// Where a link leads, without the origin if that is the page's own, so that a flow can run on another host.
fn address(node: Node<'_>) -> Option<String> {
    let href = node.destination().filter(|href| href.len() <= MAX_ATTRIBUTE)?;
    let page = Url::parse(node.page().url()).ok()?;
    let path = href.strip_prefix(&page[..Position::BeforePath]).filter(|path| path.starts_with('/'));
    Some(path.unwrap_or(href).into())
}
