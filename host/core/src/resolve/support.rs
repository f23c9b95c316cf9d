//! Tells the grammar which reading of a step the page bears out.

use kashsearch_page::refs::Refs;
use kashsearch_page::{Node, Page, Role};

use super::fit::{self, Fitness};
use super::phrase::Phrase;
use super::pursuit::Pursuit;
use super::standing::Class;
use super::{Builtin, Resolved, element, option};
use crate::intent::{Action, Purpose, Target, Text};

/// How well a page bears a reading out. More is better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Support {
    /// That of its weakest target.
    level: u8,
    /// Whether the list has the options, where they can be seen.
    has_options: bool,
    /// Of two exact readings, the one with the longer label is less likely to be chance.
    matched: usize,
}

impl Support {
    /// That of a reading with nothing to look for. It beats one whose target is missing or is found by a stretch.
    pub(crate) const NEUTRAL: Self = Self { level: 3, has_options: false, matched: 0 };
    const ABSENT: u8 = 0;
    const EXACT: u8 = 6;

    /// Whether a control of the right kind has the very label.
    pub(crate) fn is_exact(self) -> bool {
        self.level == Self::EXACT
    }
}

pub(crate) fn of(page: &Page, action: &Action) -> Support {
    let mut support = None::<Support>;
    for (target, purpose) in action.targets() {
        let (level, node) = find(page, target, purpose);
        let has_options = match (action, node) {
            (Action::Select { options, .. }, Some(list)) => options.iter().all(|wanted| offers(list, wanted)),
            _ => false,
        };
        let is_sure_list = has_options && level > Support::NEUTRAL.level;
        let level = if is_sure_list { Support::EXACT } else { level };
        let matched =
            node.filter(|_| level == Support::EXACT).map_or(0, |node| node.name().len().min(target.text().len()));
        let own = Support { level, has_options, matched };
        support = Some(support.map_or(own, |other| other.min(own)));
    }
    support.unwrap_or(Support::NEUTRAL)
}

fn find<'a>(page: &'a Page, target: &Target, purpose: Purpose) -> (u8, Option<Node<'a>>) {
    if target.as_ref().is_some() {
        return (Support::EXACT, None);
    }
    let Some(finding) = Pursuit::new(page, target, purpose, None, Vec::new()).run(Builtin::Fuzzy) else {
        return (Support::ABSENT, None);
    };
    let level = match (finding.found.standing.class, Builtin::named(&finding.stage)) {
        (Class::Proper, Some(Builtin::Exact)) => Support::EXACT,
        (Class::Passable | Class::Concealed, Some(Builtin::Exact)) => 5,
        (Class::Proper, _) => 4,
        (Class::Hidden, _) => 1,
        _ => 2,
    };
    (level, Some(finding.found.hits[0].node))
}

/// Whether `action` has a target with a sentence, and that leads to an element that suits it.
pub(crate) fn is_inferred(page: &Page, action: &Action) -> bool {
    let is_found = |&(target, purpose): &(&Target, Purpose)| {
        let suits = |found: Resolved<'_>| fit::fitness(found.node, purpose) == Some(Fitness::Proper);
        target.sentence().is_some() && element(page, &mut Refs::default(), target, purpose, None).is_ok_and(suits)
    };
    action.targets().iter().any(is_found)
}

fn offers(list: Node<'_>, wanted: &Text) -> bool {
    let parts = list.subtree().chain(list.related("aria-controls").flat_map(Node::subtree));
    let options: Vec<_> = parts.filter(|node| node.role() == Role::Option || node.role().is_checkable()).collect();
    option(&options, wanted.value()).is_ok()
}

/// Whether a label or an option of `action` is on the page and holds `seam`, the words around a separator.
pub(crate) fn has_label_across(page: &Page, action: &Action, seam: &str) -> bool {
    let seam = Phrase::new(seam);
    let mut labels: Vec<_> =
        action.targets().iter().flat_map(|(target, _)| target.descriptions()).map(|it| it.label).collect();
    if let Action::Select { options, .. } = action {
        labels.extend(options.iter().map(|option| option.value().to_owned()));
    }
    let spanning: Vec<_> = labels.iter().map(|it| Phrase::new(it)).filter(|it| it.key().contains(seam.key())).collect();
    let is_named = |node: Node<'_>| {
        let text = node.raw_text().unwrap_or(node.name());
        spanning.iter().any(|label| label.is_said_by(text) || (node.is_control() && label.is_within(text)))
    };
    !spanning.is_empty() && page.nodes().filter(|node| node.is_visible() || node.role() == Role::Option).any(is_named)
}

/// Whether a step reads like ordinary words: its target is in lower case, has no role word and is not on the page.
pub(crate) fn is_prose(page: &Page, action: &Action) -> bool {
    let is_plain = |target: &Target| {
        target.to_string().starts_with(char::is_lowercase)
            && target.descriptions().iter().all(|it| it.kind.is_none() && it.ordinal.is_none())
    };
    match action {
        Action::Click { target, .. } | Action::Check { target, .. } | Action::Choose { target } => {
            is_plain(target) && of(page, action).level == Support::ABSENT
        }
        // Straight after a fill, this would only replace what was typed.
        Action::Fill { target: None, .. } => true,
        Action::Fill { target: Some(target), text } if text.template().is_empty() => {
            is_plain(target) && of(page, action).level == Support::ABSENT
        }
        _ => false,
    }
}
