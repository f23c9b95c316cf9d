//! Finds a recorded element on a later page, by weighted similarity over its clues.
//!
//! Invariant: points only rank the elements that could be the recorded one. Whether one could is decided by rules
//! that no sum outweighs, and a winner without a clear margin is no winner.

#[cfg(test)]
mod redesign;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use kashsearch_page::refs::Label;
use kashsearch_page::{Node, Page, Role, Visibility};
use kashsearch_text::{fold, list};

use super::clue::{Clue, Clues};
use super::descriptor::{Descriptor, wrapped};
use super::surroundings;
use crate::rewording::{Likeness, OldLabel, asks_something_else, names_another_record};

/// The points by which the best match must lead: more than a class or a landmark earns.
const MARGIN: f32 = 8.0;

/// The element that a [`Descriptor`] stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Found<'a> {
    /// The element.
    pub node: Node<'a>,
    /// Whether it has changed since it was recorded.
    pub healed: bool,
}

/// Why a [`Descriptor`] stands for no element.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Lost {
    /// Nothing could be it.
    #[error("{target} is gone{}", refused.as_ref().map(|(label, why)| format!("; {label} {why}")).unwrap_or_default())]
    Gone {
        /// What was recorded.
        target: String,
        /// What came closest, and why it was not taken.
        refused: Option<(Label, &'static str)>,
    },
    /// Several elements could be it.
    #[error("{target} now fits {} equally well", list(candidates.iter().map(Label::to_string), 3, "other"))]
    Ambiguous {
        /// What was recorded.
        target: String,
        /// Those that fit.
        candidates: Vec<Label>,
    },
}

impl Descriptor {
    /// The one element of `page` that this describes.
    pub fn find<'a>(&self, page: &'a Page) -> Result<Found<'a>, Lost> {
        let matches = self.admitted(page);
        let Some(best) = best_of(matches.iter()) else {
            let refused: Vec<_> = candidates(self, page).collect();
            let refused =
                best_of(refused.iter()).and_then(|it| Some((Label::with_ref(it.node, None), it.objection()?)));
            return Err(Lost::Gone { target: self.to_string(), refused });
        };
        let close: Vec<_> = matches.iter().filter(|other| other.score() > best.score() - MARGIN).collect();

        let winner = match self.among {
            None => close.iter().all(|other| other.is_as_good_as(best.node)).then_some(best),
            Some((_, total)) if total != matches.len() => None,
            Some(_) if close.len() == 1 => Some(best),
            // One that has parted from the rest may be the recorded one, and has shifted the others.
            Some((_, total)) if close.len() != total => None,
            Some((place, _)) => place.checked_sub(1).and_then(|index| matches.get(index)),
        };
        winner.map(|it| Found { node: it.node, healed: it.has_changed() }).ok_or_else(|| {
            let candidates = close.iter().map(|it| Label::with_ref(it.node, None)).collect();
            Lost::Ambiguous { target: self.to_string(), candidates }
        })
    }

    /// The elements that could be this one, in document order.
    pub(super) fn admitted<'d, 'a>(&'d self, page: &'a Page) -> Vec<Match<'d, 'a>> {
        candidates(self, page).filter(|candidate| candidate.objection().is_none()).collect()
    }
}

/// Of equals, the innermost that a person can see.
fn best_of<'m, 'd, 'a>(matches: impl Iterator<Item = &'m Match<'d, 'a>>) -> Option<&'m Match<'d, 'a>> {
    let order = |it: &Match<'_, '_>| (it.node.visibility(), it.node.span().end, Reverse(it.node.id()));
    matches.min_by(|a, b| b.score().total_cmp(&a.score()).then(order(a).cmp(&order(b))))
}

/// The elements of the right kind that have something of the recorded name, or one of the recorded handles.
pub(super) fn candidates<'d, 'a>(wanted: &'d Descriptor, page: &'a Page) -> impl Iterator<Item = Match<'d, 'a>> {
    let (role, label) = (wanted.clue(Clue::Role), OldLabel::new(wanted.clue(Clue::Name)));
    let is_present = move |node: &Node<'_>| {
        // File inputs and the options of a closed select are used unseen.
        let works_hidden = matches!(node.role(), Role::File | Role::Option) && node.role().as_str() == role;
        !node.is_text() && (node.visibility() != Visibility::Hidden || works_hidden)
    };
    let is_of_kind = move |node: &Node<'_>| {
        kind(node.role().as_str()) == kind(role) || (kind(role) == "button" && surroundings::is_pressed_whole(*node))
    };
    let of_kind = page.nodes().filter(is_present).filter(is_of_kind);
    of_kind.filter(|node| wrapped(*node).is_none()).filter_map(move |node| {
        let has_handle =
            |clue: &Clue| clue.is_firm(wanted.clue(*clue)) && clue.read(node).as_ref() == wanted.clues.get(clue);
        let name = label.likeness(node, has_handle(&Clue::Href));
        (name != Likeness::Unrelated || Clue::HANDLES.iter().any(has_handle)).then(|| Match::new(wanted, node, name))
    })
}

/// A redesign may turn a role into any other of its kind.
fn kind(role: &str) -> &str {
    match role {
        "button" | "link" | "clickable" | "menuitem" | "tab" | "treeitem" | "option" => "button",
        "checkbox" | "switch" | "radio" => "checkbox",
        "textbox" | "combobox" | "select" | "slider" => "textbox",
        "file" | "canvas" => role,
        _ => "text",
    }
}

/// An element beside the description that it may answer to.
pub(super) struct Match<'d, 'a> {
    wanted: &'d Descriptor,
    pub(super) node: Node<'a>,
    clues: Clues,
    name: Likeness,
    is_in_record: bool,
    row_agrees: bool,
}

impl<'d, 'a> Match<'d, 'a> {
    fn new(wanted: &'d Descriptor, node: Node<'a>, name: Likeness) -> Self {
        let is_in_record = surroundings::record(node).is_some();
        let row_agrees =
            if wanted.row.is_empty() { !is_in_record } else { surroundings::shows_record(node, &wanted.row) };
        Self { wanted, node, clues: Clue::read_all(node), name, is_in_record, row_agrees }
    }

    fn clue(&self, clue: Clue) -> &str {
        self.clues.get(&clue).map_or("", String::as_str)
    }

    pub(super) fn agrees(&self, clue: Clue) -> bool {
        let (was, is) = (self.wanted.clue(clue), self.clue(clue));
        match clue {
            Clue::Name => self.name >= Likeness::Restyled,
            Clue::Row => self.row_agrees,
            _ if Clue::PLACE.contains(&clue) => fold(was) == fold(is),
            _ => was == is,
        }
    }

    /// Whether acting on it and on `other` come to the same: it is `other` or the box around that text, or
    /// they are links to one address for one record.
    pub(super) fn is_as_good_as(&self, other: Node<'_>) -> bool {
        let is_same_link = self.node.leads_where(other);
        let is_next_record = || {
            let rows = surroundings::record(self.node).zip(surroundings::record(other));
            rows.is_some_and(|(mine, theirs)| mine != theirs && mine.parent() == theirs.parent())
                && self.node.name() == other.name()
        };
        self.node == other
            || (!self.node.is_control() && self.node.contains(other))
            || (is_same_link && !is_next_record())
    }

    fn score(&self) -> f32 {
        let row = if self.row_agrees && !self.wanted.row.is_empty() { Clue::Row.weight("") } else { 0.0 };
        row + self.wanted.clues.iter().map(|(clue, value)| clue.weight(value) * self.similarity(*clue)).sum::<f32>()
    }

    fn similarity(&self, clue: Clue) -> f32 {
        match clue {
            Clue::Name => match self.name {
                Likeness::Identical | Likeness::Recounted => 1.0,
                Likeness::Restyled => 0.9,
                Likeness::Equivalent => 0.75,
                Likeness::Partial => 0.5,
                Likeness::Unrelated => 0.0,
            },
            Clue::Class => {
                let [was, is] =
                    [self.wanted.clue(clue), self.clue(clue)].map(|all| all.split(' ').collect::<BTreeSet<_>>());
                was.intersection(&is).count() as f32 / was.union(&is).count() as f32
            }
            _ => f32::from(self.agrees(clue)),
        }
    }

    /// Why it cannot be the recorded element, if it cannot.
    fn objection(&self) -> Option<&'static str> {
        let wanted = self.wanted;
        let has = |clue: Clue| clue.is_firm(wanted.clue(clue)) && self.agrees(clue);
        let has_handle = Clue::HANDLES.into_iter().any(has);
        // A test id is often the same in every row.
        let has_own_handle = [Clue::Id, Clue::Field, Clue::Href].into_iter().any(has);
        let differs = |clue, how: fn(&str, &str) -> bool| how(wanted.clue(clue), self.clue(clue));
        let label = OldLabel::new(wanted.clue(Clue::Name));
        // Where there is no label to go by, the circumstances have to serve.
        let is_named_alike =
            self.name >= Likeness::Equivalent && (!self.clue(Clue::Name).is_empty() || self.is_in_place());
        let is_in_other_row = !wanted.row.is_empty() && self.is_in_record && !self.row_agrees;
        let is_about_other_number = || Clue::PLACE.into_iter().any(|clue| differs(clue, names_another_record));

        if self.name < Likeness::Equivalent && label.is_contradicted_by(self.clue(Clue::Name)) {
            Some("means something else")
        } else if (wanted.clue(Clue::Type) == "password") != self.node.is_password() {
            Some("is another kind of field")
        } else if (is_in_other_row && !has_own_handle) || (label.is_weighty() && is_about_other_number()) {
            Some("belongs to another record")
        } else if differs(Clue::Dialog, asks_something_else) {
            Some("belongs to another dialog")
        } else if !wanted.told_by.iter().all(|set| self.is_told_by(set)) {
            Some("only looks like it")
        } else if !is_named_alike && !has_handle {
            Some("is not like it enough")
        } else {
            None
        }
    }

    /// Whether it sides with the recorded element against a look-alike that differed in the clues of `set`.
    fn is_told_by(&self, set: &BTreeSet<Clue>) -> bool {
        // A look-alike may move into the element's place, but it keeps its own field name or address.
        let is_denied = set.iter().any(|clue| self.denies(*clue));
        set.iter().any(|clue| self.agrees(*clue) && !(is_denied && Clue::PLACE.contains(clue)))
    }

    /// Whether it sends or leads to something else than the recorded element did.
    fn denies(&self, clue: Clue) -> bool {
        matches!(clue, Clue::Field | Clue::Href) && !self.clue(clue).is_empty() && !self.agrees(clue)
    }

    /// Whether most of the recorded circumstances hold, and no handle says that it is something else.
    fn is_in_place(&self) -> bool {
        let recorded = || self.wanted.clues.keys().copied();
        let circumstances = || recorded().filter(|clue| *clue != Clue::Name && !Clue::HANDLES.contains(clue));
        let held: f32 = circumstances().map(|clue| self.similarity(clue)).sum();
        !recorded().any(|clue| self.denies(clue)) && held * 2.0 >= circumstances().count() as f32
    }

    /// Whether its design has changed. Classes, neighbouring text and whatever has a number in it follow the page's
    /// state and data, as times, counters and the numbers of records do.
    fn has_changed(&self) -> bool {
        let is_data = |text: &str| text.contains(char::is_numeric);
        let tells_time = |part: Node<'_>| part.subtree().any(|inner| inner.attribute("datetime").is_some());
        let lasts = |clue: Clue, value: &str| match clue {
            Clue::Name | Clue::Class | Clue::Near | Clue::Within => false,
            Clue::Id | Clue::TestId | Clue::Field => clue.is_firm(value) && !is_data(value),
            // A time may be in words, as `now` and `yesterday` are.
            Clue::Section if surroundings::section(self.node).is_some_and(tells_time) => false,
            _ => !is_data(value),
        };
        let Descriptor { clues, row, .. } = self.wanted;
        self.name < Likeness::Recounted
            || clues.iter().any(|(clue, value)| lasts(*clue, value) && !self.agrees(*clue))
            || (!row.is_empty() && !self.row_agrees && !row.iter().any(|text| is_data(text)))
    }
}
