//! A context's tabs: their numbers, whose they are, and which is current.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Tab;

/// What one of an agent's contexts hands to the next, so that no number is given twice, and a tab that outlives a
/// connection is found again.
#[derive(Debug, Clone, Default)]
pub struct Numbering {
    last: u32,
    /// The number of each open tab, by target.
    numbers: FxHashMap<String, u32>,
    /// The targets of the tabs that the agent, or one of its pages, opened.
    own: FxHashSet<String>,
    /// The target of the tab that was current.
    current: Option<String>,
}

impl Numbering {
    /// The number that the next tab will get.
    pub fn upcoming(&self) -> u32 {
        self.last + 1
    }

    pub(crate) fn is_unused(&self) -> bool {
        self.last == 0
    }
}

#[derive(Default)]
pub(super) struct Roster {
    /// Whether tabs are taken in yet.
    pub is_open: bool,
    /// The tabs that the agent works in, in the order in which they were last current.
    pub recent: Vec<Arc<Tab>>,
    /// The tabs of a person who shares the browser. Nothing is done to them, and none is current unless it is chosen.
    pub aside: Vec<Arc<Tab>>,
    /// Whether the current tab is so only because it was in front.
    pub is_offer: bool,
    pub numbering: Numbering,
}

impl Roster {
    pub fn all(&self) -> impl Iterator<Item = &Arc<Tab>> {
        self.recent.iter().chain(&self.aside)
    }

    pub fn with_target(&self, target: &str) -> Option<Arc<Tab>> {
        self.all().find(|tab| tab.target() == target).cloned()
    }

    pub fn number_for(&mut self, target: &str) -> u32 {
        let Numbering { last, numbers, .. } = &mut self.numbering;
        *numbers.entry(target.into()).or_insert_with(|| {
            *last += 1;
            *last
        })
    }

    pub fn mark_own(&mut self, tab: &Tab) {
        self.numbering.own.insert(tab.target().into());
    }

    pub fn is_own(&self, tab: &Tab) -> bool {
        self.numbering.own.contains(tab.target())
    }

    /// Makes a tab current because the agent asked for it.
    pub fn choose(&mut self, tab: &Tab) {
        self.set_aside_unused();
        self.make_current(tab);
        self.is_offer = false;
    }

    /// Makes a person's tab current until the agent opens or chooses another.
    pub fn offer(&mut self, tab: &Tab) {
        self.make_current(tab);
        self.is_offer = true;
    }

    /// Withdraws an offer that the agent has not taken up.
    pub fn set_aside_unused(&mut self) {
        if std::mem::take(&mut self.is_offer) {
            self.aside.extend(self.recent.extract_if(.., |tab| !tab.is_driven()));
        }
    }

    fn make_current(&mut self, tab: &Tab) {
        self.recent.extend(self.aside.extract_if(.., |other| other.number() == tab.number()));
        self.recent.sort_by_key(|other| other.number() == tab.number());
    }

    /// The tab that was current in the context before this one, if it is still open.
    pub fn formerly_current(&self) -> Option<Arc<Tab>> {
        self.with_target(self.numbering.current.as_deref()?)
    }

    /// Takes out a tab that has closed, and says whether the agent worked in it.
    pub fn remove(&mut self, closed: &Tab) -> bool {
        self.numbering.numbers.remove(closed.target());
        self.numbering.own.remove(closed.target());
        self.aside.retain(|tab| tab.number() != closed.number());
        self.recent.extract_if(.., |tab| tab.number() == closed.number()).count() > 0
    }

    pub fn handover(&self) -> Numbering {
        let current = self.recent.last().filter(|tab| !self.is_offer || tab.is_driven());
        Numbering { current: current.map(|tab| tab.target().into()), ..self.numbering.clone() }
    }
}
