//! An element as a recording stores it: the clues to it, and those that told it from its look-alikes.

use std::collections::BTreeSet;
use std::fmt;

use kashsearch_page::dom::Flags;
use kashsearch_page::{Node, Role, Visibility};
use kashsearch_text::escape::quote;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::clue::{Clue, Clues};
use super::heal::{Match, candidates};
use super::surroundings;

/// Enough about an element to find it on a later page, or to know that it is gone.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Descriptor {
    /// The target in the words of an intent. They are used if there are no clues, or their values have changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub words: Option<String>,
    #[serde(flatten)]
    pub(super) clues: Clues,
    /// The texts that identify its record.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) row: Vec<String>,
    /// For each kind of look-alike, the clues in which that differed. A match agrees on one clue of every set, so
    /// nothing else that was on the page can stand in for the element.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) told_by: BTreeSet<BTreeSet<Clue>>,
    /// Its place, from 1, among so many look-alikes that no clue told apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) among: Option<(usize, usize)>,
}

impl Descriptor {
    /// The description of `node` on its page.
    pub fn of(node: Node<'_>) -> Self {
        let node = unwrapped(node);
        let mut this = Self { clues: Clue::read_all(node), row: surroundings::record_key(node), ..Self::default() };
        this.drop_shared_handles(node);

        let rivals: Vec<_> = candidates(&this, node.page()).filter(|rival| !rival.is_as_good_as(node)).collect();
        let mut differences: BTreeSet<_> = rivals.iter().map(|rival| this.differences(rival)).collect();
        // What looks like its record may be only a part of the card that is.
        let card = surroundings::outer_row(node).filter(|card| surroundings::is_small(*card));
        let is_next_card = |rival: &Match<'_, '_>| {
            let theirs = surroundings::outer_row(rival.node);
            !rival.agrees(Clue::Within)
                && card.zip(theirs).is_some_and(|(card, theirs)| card.parent() == theirs.parent())
        };
        if rivals.iter().any(|rival| rival.agrees(Clue::Name) && is_next_card(rival)) {
            differences.insert(
                this.firm_handles()
                    .filter(|clue| rivals.iter().all(|it| !it.agrees(*clue)))
                    .chain([Clue::Within])
                    .collect(),
            );
        }
        // Reordering hands the text beside an element to its twin, so that alone is too little where more can be had.
        let is_told_by_neighbour = |rival: &&Match<'_, '_>| this.differences(rival) == BTreeSet::from([Clue::Near]);
        if rivals.iter().filter(is_told_by_neighbour).any(|rival| !rival.agrees(Clue::Class)) {
            differences.insert(BTreeSet::from([Clue::Class]));
        }
        // A link of the same name in a shut menu may be on show another time.
        let is_namesake = |other: Node<'_>| {
            other.visibility() == Visibility::Hidden
                && other.name() == node.name()
                && Clue::Href.read(other).is_some_and(|href| href != this.clue(Clue::Href))
        };
        if this.clues.contains_key(&Clue::Href) && node.page().controls().any(is_namesake) {
            differences.insert(this.firm_handles().chain((!this.row.is_empty()).then_some(Clue::Row)).collect());
        }
        let has_twins = differences.iter().any(BTreeSet::is_empty);
        let telling = || differences.iter().filter(|set| !set.is_empty());
        let is_implied = |set: &BTreeSet<_>| telling().any(|other| other != set && other.is_subset(set));
        this.told_by = telling().filter(|set| !is_implied(set)).cloned().collect();
        if has_twins {
            let twins: Vec<_> = this.admitted(node.page()).iter().map(|twin| twin.node).collect();
            this.among = twins.iter().position(|twin| *twin == node).map(|index| (index + 1, twins.len()));
        }
        this
    }

    /// Whether there is more to it than [`Self::words`].
    pub fn has_clues(&self) -> bool {
        !self.clues.is_empty()
    }

    /// The recorded value of a clue; empty if there is none.
    pub(super) fn clue(&self, clue: Clue) -> &str {
        self.clues.get(&clue).map_or("", String::as_str)
    }

    fn firm_handles(&self) -> impl Iterator<Item = Clue> {
        Clue::HANDLES.into_iter().filter(|clue| clue.is_firm(self.clue(*clue)))
    }

    /// A handle that also sits on an element of another name says nothing of which one is meant.
    fn drop_shared_handles(&mut self, node: Node<'_>) {
        let name = self.clue(Clue::Name).to_owned();
        let others = candidates(self, node.page()).filter(|other| !other.is_as_good_as(node));
        let others: Vec<_> =
            others.map(|other| other.node).filter(|other| surroundings::title(*other) != name).collect();
        self.clues.retain(|clue, value| {
            !Clue::HANDLES.contains(clue) || others.iter().all(|other| clue.read(*other).as_ref() != Some(value))
        });
    }

    /// The most lasting clues in which `rival` differs.
    fn differences(&self, rival: &Match<'_, '_>) -> BTreeSet<Clue> {
        let differing = || Clue::all().filter(|clue| !rival.agrees(*clue));
        let mut set: BTreeSet<_> = self.firm_handles().filter(|clue| !rival.agrees(*clue)).collect();
        // When an element goes, its neighbour may inherit its class, its numbered id and the text beside it.
        let circumstances: &[Clue] = if !self.row.is_empty() && !rival.agrees(Clue::Row) {
            set.insert(Clue::Row);
            &[]
        } else if rival.agrees(Clue::Name) {
            &[
                Clue::Role,
                Clue::Type,
                Clue::Hint,
                Clue::Column,
                Clue::Within,
                Clue::Near,
                Clue::Section,
                Clue::Dialog,
                Clue::Landmark,
            ]
        } else {
            &[Clue::Type, Clue::Section, Clue::Dialog, Clue::Landmark]
        };
        set.extend(
            differing()
                .filter(|clue| *clue == Clue::Name || (circumstances.contains(clue) && self.clues.contains_key(clue))),
        );
        // The text beside an element passes to its twin sooner than its heading does.
        if set.contains(&Clue::Section) {
            set.remove(&Clue::Near);
        }
        if set.is_empty() {
            set.extend(differing().filter(|clue| !Clue::HANDLES.contains(clue)));
        }
        set
    }
}

/// What `node` merely wraps, since wrappers come and go.
fn unwrapped(mut node: Node<'_>) -> Node<'_> {
    while let Some(inner) = wrapped(node) {
        node = inner;
    }
    node
}

/// The only child of an element that has no meaning of its own.
pub(super) fn wrapped(node: Node<'_>) -> Option<Node<'_>> {
    let is_plain = node.role() == Role::Generic && !node.flags().contains(Flags::SCROLLS);
    let mut children = node.children().filter(|child| !child.is_blank());
    let only =
        children.next().filter(|child| is_plain && !child.is_text() && child.is_visible() && !child.is_control())?;
    (children.next().is_none() && only.rect().height * 2 >= node.rect().height).then_some(only)
}

/// The element in a few words: `button "Delete" in "Ada"`.
impl fmt::Display for Descriptor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(words) = &self.words {
            return f.write_str(&quote(words, 64));
        }
        let role = Some(self.clue(Clue::Role)).filter(|role| !matches!(*role, "" | "generic")).unwrap_or("text");
        write!(f, "{role} {}", quote(self.clue(Clue::Name), 64))?;
        let is_telling = |clue: &Clue| self.told_by.iter().any(|set| set.contains(clue));
        let mut places = [Clue::Dialog, Clue::Section, Clue::Within].into_iter().filter(is_telling);
        match self.row.first().or_else(|| places.find_map(|clue| self.clues.get(&clue))) {
            Some(place) => write!(f, " in {}", quote(place, 40)),
            None => Ok(()),
        }
    }
}

impl Serialize for Descriptor {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

/// A person may write a target as its words alone.
impl<'de> Deserialize<'de> for Descriptor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let this = match Value::deserialize(deserializer)? {
            Value::String(words) => Self { words: Some(words), ..Self::default() },
            object => Self::deserialize(object)
                .map_err(|error| D::Error::custom(error.to_string().replace("variant", "field")))?,
        };
        let has_words = this.words.as_ref().is_some_and(|words| !words.trim().is_empty());
        if this.clues.contains_key(&Clue::Role) || (has_words && !this.has_clues()) {
            Ok(this)
        } else {
            Err(D::Error::custom("a target is either words, such as \"Save\", or an object with a `role`"))
        }
    }
}
