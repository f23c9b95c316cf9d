//! Chooses among the parses of a step: the one that the page supports wins.

use kashsearch_language::action::{Action, Purpose, Step};
use kashsearch_language::intent::{Batch, Recut};
use kashsearch_language::target::Target;
use kashsearch_page::{Node, Page, Role};

use crate::label::{Folded, Grade, leading_words};
use crate::option::option;
use crate::pipeline::Pipeline;
use crate::search::Search;
use crate::tier::Class;

/// How well a page supports a target, from worst to best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Support {
    Absent,
    Hidden,
    /// It is there, but is not what the verb is made for.
    Unfit,
    /// There is no target to look for.
    Neutral,
    /// A control was found by a stage past exact.
    Near,
    /// Text, or a control that is out of sight, has the very label.
    ExactText,
    Exact,
}

/// The support of a parse's weakest target, whether its list has the options, and the length of the matched label. Of
/// two exact parses, the one with the longer label is less likely to be chance.
type Score = (Support, bool, usize);

/// The next step of `batch` as `page` supports it, and the steps that are left. None if there is no step.
pub fn next_step(batch: &Batch, page: &Page) -> Option<(Step, Batch)> {
    let mut judge = Judge(Search::new(page, Purpose::Click, None));
    let mut batch = batch.clone();
    // Text to type may run on over several steps, and is joined one at a time.
    while let Some(recut) = batch.recuts().into_iter().find(|recut| judge.supports(&batch, recut)) {
        let is_final = !matches!(recut, Recut::LongerValue(_));
        batch = recut.into_batch();
        if is_final {
            break;
        }
    }
    let mut parses = batch.parses();
    let step = if parses.len() > 1 { judge.best(parses)?.1 } else { parses.pop()? };
    let rest = batch.after(&step);
    Some((step, rest))
}

struct Judge<'a>(Search<'a>);

impl<'a> Judge<'a> {
    fn supports(&mut self, batch: &Batch, recut: &Recut) -> bool {
        match recut {
            Recut::LongerLabel { batch, seam } => {
                batch.parses().iter().any(|step| self.has_label_across(&step.action, seam))
            }
            Recut::RepeatedVerb(cut) => {
                let Some(first) = cut.parses().into_iter().find(is_for_field) else { return false };
                // `check Terms and Conditions` is one box if there is such a box.
                let is_one_box =
                    matches!(first.action, Action::Check { .. }) && self.support_of(batch) == Support::Exact;
                // The rest may itself go on to a third field.
                let rest = cut.after(&first);
                let shorter =
                    rest.recuts().into_iter().find(|it| matches!(it, Recut::RepeatedVerb(_))).map(Recut::into_batch);
                !is_one_box && [rest].into_iter().chain(shorter).any(|rest| self.names_field(&rest))
            }
            Recut::Path(_) => self.support_of(batch) <= Support::Neutral,
            Recut::LongerValue(joined) => self.continues_value(batch, joined),
        }
    }

    /// Whether the second step of `batch` reads as more of the text that the first types.
    fn continues_value(&mut self, batch: &Batch, joined: &Batch) -> bool {
        let Some((_, first)) = self.best(batch.parses()) else { return false };
        let Some(((support, ..), second)) = self.best(batch.after(&first).parses()) else { return false };
        let is_prose = |target: &Target| {
            let is_plain = target
                .selectors()
                .iter()
                .all(|it| it.ordinal.is_none() && it.kind.is_none_or(|_| it.needs_whole_label));
            is_plain && target.to_string().starts_with(char::is_lowercase) && support == Support::Absent
        };
        match (&first.action, &second.action) {
            // `type salt and type 2 into Notes` names its field only in the later clause.
            (Action::Type { .. }, _) if support < Support::Neutral => self.support_of(joined) > Support::Neutral,
            (Action::Fill { text, .. } | Action::Type { text }, _)
                if !batch.next_ends_with(text.template()) || text.names().next().is_some() =>
            {
                false
            }
            _ if second.if_present || !first.action.types() => false,
            // Straight after other text, these are more of its words than steps of their own.
            (_, Action::Fill { target: None, .. } | Action::Type { .. }) => true,
            (_, Action::Highlight { target: None, .. } | Action::Replace { target: None, .. }) => {
                !batch.after(&first).next_has_quotation()
            }
            (_, Action::Fill { target: Some(target), text }) => text.template().is_empty() && is_prose(target),
            (_, Action::Click { target, .. } | Action::Check { target, .. } | Action::Choose { target }) => {
                is_prose(target)
            }
            _ => false,
        }
    }

    fn names_field(&mut self, batch: &Batch) -> bool {
        batch.parses().iter().any(|step| is_for_field(step) && self.score(&step.action).0 == Support::Exact)
    }

    /// Whether a label or an option of `action` holds `seam`, the words around a separator, and is on the page.
    fn has_label_across(&self, action: &Action, seam: &str) -> bool {
        let mut labels: Vec<_> =
            action.targets().iter().flat_map(|(target, _)| target.selectors()).map(|it| it.label).collect();
        if let Action::Select { options, .. } = action {
            labels.extend(options.iter().map(|option| option.value().to_owned()));
        }
        let seam = Folded::new(seam);
        labels.iter().map(|label| Folded::new(label)).filter(|label| label.key().contains(seam.key())).any(|label| {
            let entries =
                self.0.labels().entries().iter().filter(|it| it.node.is_visible() || it.node.role() == Role::Option);
            let mut texts = entries.filter(|it| label.may_start(&it.text)).map(|it| &it.text);
            texts.any(|text| label.is_said_by(text) || leading_words(&label, text).is_some())
        })
    }

    fn support_of(&mut self, batch: &Batch) -> Support {
        self.best(batch.parses()).map_or(Support::Absent, |((support, ..), _)| support)
    }

    /// The best of `parses`, and of equals the first.
    fn best(&mut self, parses: Vec<Step>) -> Option<(Score, Step)> {
        parses.into_iter().rev().map(|step| (self.score(&step.action), step)).max_by_key(|(score, _)| *score)
    }

    fn score(&mut self, action: &Action) -> Score {
        let scores = action.targets().into_iter().map(|(target, purpose)| {
            let (support, node) = self.find(target, purpose);
            let has_options = match (action, node) {
                (Action::Select { options, .. }, Some(list)) => {
                    options.iter().all(|wanted| offers(list, wanted.value()))
                }
                _ => false,
            };
            let support = match (action, support) {
                _ if has_options && support >= Support::Unfit => Support::Exact,
                // A button that opens a list is all that a list can be known by while it is shut.
                (Action::Select { .. }, Support::Unfit) => Support::Near,
                // What is no box cannot be ticked, so it does not speak for that parse.
                (Action::Check { .. }, Support::Unfit) => Support::Absent,
                _ => support,
            };
            let length =
                node.filter(|_| support == Support::Exact).map_or(0, |it| it.name().len().min(target.text().len()));
            (support, has_options, length)
        });
        scores.min().unwrap_or((Support::Neutral, false, 0))
    }

    fn find(&mut self, target: &Target, purpose: Purpose) -> (Support, Option<Node<'a>>) {
        if target.as_ref().is_some() || target.as_css().is_some() {
            return (Support::Exact, None);
        }
        self.0.purpose = purpose;
        let mut pipeline = Pipeline::new(&mut self.0, target);
        pipeline.run_builtins();
        let Some((_, found)) = pipeline.best else { return (Support::Absent, None) };
        let support = match (found.tier.class, found.matches[0].grade <= Grade::Exact) {
            (Class::Ideal, true) => Support::Exact,
            (Class::Usable | Class::Concealed, true) => Support::ExactText,
            (Class::Ideal, false) => Support::Near,
            (Class::Hidden, _) => Support::Hidden,
            _ => Support::Unfit,
        };
        (support, Some(found.matches[0].node))
    }
}

fn is_for_field(step: &Step) -> bool {
    matches!(step.action, Action::Fill { target: Some(_), .. } | Action::Select { .. } | Action::Check { .. })
}

fn offers(list: Node<'_>, wanted: &str) -> bool {
    let parts = list.section().nodes(list.page()).chain(list.related("aria-controls").flat_map(Node::subtree));
    let is_entry = |node: &Node<'_>| matches!(node.role(), Role::Option | Role::Link) || node.role().is_checkable();
    let options: Vec<_> =
        parts.filter(|node| is_entry(node) && (node.role() != Role::Link || !node.is_visible())).collect();
    option(&options, wanted).is_ok()
}
