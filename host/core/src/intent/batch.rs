//! The steps of one intent, read one at a time.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use kashsearch_page::{Node, Page};

use super::clause::{self, Clause};
use super::goal::{PATH, Ways};
use super::verbs::Verb;
use super::words::{Token, Words, tokenize};
use super::{Action, IntentError, MAX_INTENT_BYTES, Step, Text, Values};
use crate::resolve::support::{self, Support};

/// How many further clauses one label or value may run over.
const MAX_JOINED: usize = 3;
/// How many commas of one clause are tried as the start of another field.
const MAX_SEAMS: usize = 8;

/// The steps of an intent that have not run yet. Clone it to read a step again on a later page.
#[derive(Clone)]
pub struct Batch {
    source: Arc<Source>,
    clauses: VecDeque<Clause>,
    has_begun: bool,
}

struct Source {
    intent: String,
    tokens: Vec<Token>,
    values: Values,
}

impl Batch {
    /// Checks an intent's size, verbs and placeholders.
    pub fn parse(intent: &str, values: &Values) -> Result<Self, IntentError> {
        if intent.len() > MAX_INTENT_BYTES {
            return Err(IntentError::TooLong);
        }
        values.measure(intent)?;
        let source = Source { intent: intent.into(), tokens: tokenize(intent), values: values.used_by(intent) };
        let words = Words::new(&source.intent, &source.tokens);
        // Without values, so that one that is too long is refused before it is copied.
        let clauses = clause::split(words, &Values::default())?;
        for clause in &clauses {
            let steps = clause.readings(words, clause.body.end, &Values::default());
            for mut step in steps.into_iter().take(1) {
                let mut templates: Vec<_> =
                    step.action.targets().iter().map(|(target, _)| target.to_string()).collect();
                templates.extend(step.action.texts_mut().iter().map(|text| text.template().to_owned()));
                templates.iter().try_for_each(|template| Text::new(template, values).map(drop))?;
            }
        }
        Ok(Self { source: Arc::new(source), clauses: clauses.into(), has_begun: false })
    }

    /// The one step of an intent that [`Self::parse`] refused with `error`, if it may be a request in other words.
    /// Only the page can tell: if the step's target is not there, `error` stands.
    pub fn of_prose(intent: &str, error: &IntentError) -> Option<Self> {
        if !matches!(error, IntentError::UnknownVerb { .. } | IntentError::Malformed { step: 1, .. }) {
            return None;
        }
        let source = Source { intent: intent.into(), tokens: tokenize(intent), values: Values::default() };
        let clause = Clause::of_prose(Words::new(&source.intent, &source.tokens));
        let batch = Self { source: Arc::new(source), clauses: [clause].into(), has_begun: false };
        (!batch.remaining().is_empty()).then_some(batch)
    }

    /// Takes the next step, in the reading that `page` supports.
    pub fn next_step(&mut self, page: &Page) -> Option<Step> {
        let mut clause = self.clauses.pop_front()?;
        // A later step waits for its target to appear, and a likely one that is there already must not take its place.
        let may_infer = !std::mem::replace(&mut self.has_begun, true);
        let ends = self.clauses.iter().take(MAX_JOINED).map(|next| next.body.end).enumerate().rev();
        let mut joined = ends.filter_map(|(index, end)| Some((index, self.label_reaching(&clause, end, page)?)));
        if let Some((index, step)) = joined.next() {
            self.clauses.drain(..=index);
            return Some(step);
        }
        if let Some((end, rest)) = self.ellipsis(&clause, page).or_else(|| self.path(&clause, page)) {
            clause.body.end = end;
            self.clauses.push_front(rest);
        }
        while let Some(next) = self.clauses.front().filter(|next| self.continues_value(&clause, next, page)) {
            clause.body.end = next.body.end;
            self.clauses.pop_front();
        }
        let step = self.best_reading(&clause, page)?;
        let step = if may_infer { self.best_in_sentence(&clause, step, page) } else { step };
        let is_sent_next = self.clauses.front().is_some_and(|next| matches!(next.verb, Verb::Press));
        if clause.verb == Verb::Search && matches!(step.action, Action::Fill { .. }) && !is_sent_next {
            self.clauses.push_front(clause.sending());
        }
        Some(step)
    }

    /// `step` with its sentence to go by, or another reading if only that one's target can be inferred.
    fn best_in_sentence(&self, clause: &Clause, step: Step, page: &Page) -> Step {
        let step = clause.in_sentence(self.words(), step);
        let is_unaimed = matches!(step.action, Action::Fill { target: None, .. });
        let mut others = self.readings(clause, clause.body.end);
        others.retain(|other| is_unaimed && !other.action.targets().is_empty());
        let has_cursor = || page.focused().is_some_and(Node::takes_text);
        let is_in_vain = || if is_unaimed { !has_cursor() } else { support::of(page, &step.action) < Support::NEUTRAL };
        others.extend(clause.as_looking(self.words()).filter(|_| is_in_vain()));
        let mut others = others.into_iter().map(|other| clause.in_sentence(self.words(), other));
        let is_inferred = |step: &Step| support::is_inferred(page, &step.action);
        others.find(is_inferred).filter(|_| !is_inferred(&step)).unwrap_or(step)
    }

    fn best_reading(&self, clause: &Clause, page: &Page) -> Option<Step> {
        let mut readings = self.readings(clause, clause.body.end);
        let Ways { actions: ways, gesture, has_means } = clause.ways_to_goal(self.words(), &self.source.values);
        if readings.len() == 1 && ways.is_empty() {
            return readings.pop();
        }
        let supported = readings.into_iter().map(|step| (support::of(page, &step.action), step));
        // Of equals, the first.
        let (support, step) = supported.rev().max_by_key(|(support, _)| *support)?;
        if gesture.is_none() && if has_means { support.is_exact() } else { support >= Support::NEUTRAL } {
            return Some(step);
        }
        let way = ways.into_iter().find(|way| support::of(page, way) > Support::NEUTRAL);
        Some(Step { action: way.or(gesture).unwrap_or(step.action), ..step })
    }

    /// Whether every step has been taken.
    pub fn is_done(&self) -> bool {
        self.clauses.is_empty()
    }

    /// The steps not yet taken, each as its verb and target, never with a value.
    pub fn remaining(&self) -> Vec<String> {
        let outline = |Step { action, .. }: Step| match action.targets().first() {
            Some((target, _)) => format!("{} {target}", action.verb()),
            None => action.verb().into(),
        };
        self.clauses.iter().filter_map(|it| self.readings(it, it.body.end).into_iter().next()).map(outline).collect()
    }

    fn words(&self) -> Words<'_> {
        Words::new(&self.source.intent, &self.source.tokens)
    }

    fn readings(&self, clause: &Clause, end: usize) -> Vec<Step> {
        clause.readings(self.words(), end, &self.source.values)
    }

    /// The step whose label or option runs on to token `end`, if the page has it: `click Save and go back`.
    fn label_reaching(&self, clause: &Clause, end: usize, page: &Page) -> Option<Step> {
        let seam = self.words().take(clause.body.end + 2).skip(clause.body.end.saturating_sub(1)).written();
        let mut readings = self.readings(clause, end).into_iter();
        readings.find(|step| support::has_label_across(page, &step.action, seam))
    }

    /// Where `clause` goes on to another field without repeating its verb: `fill Name with Ada and City with Bern`,
    /// `check Wi-Fi and Parking`. Only a field of that very label makes it so.
    fn ellipsis(&self, clause: &Clause, page: &Page) -> Option<(usize, Clause)> {
        if !matches!(clause.verb, Verb::Fill | Verb::Type | Verb::Set | Verb::Select | Verb::Check(_)) {
            return None;
        }
        let body = self.words().take(clause.body.end).skip(clause.body.start);
        let seams = body.splits(", and|,|and").take(MAX_SEAMS);
        let seams: Vec<_> =
            seams.map(|(left, right)| (clause.body.start + left.len(), clause.body.end - right.len())).collect();
        let names_field = |clause: &Clause, end| {
            let is_aimed =
                |step: &Step| matches!(step.action, Action::Fill { .. } | Action::Select { .. } | Action::Check { .. });
            self.readings(clause, end).iter().any(|step| is_aimed(step) && support::of(page, &step.action).is_exact())
        };
        let is_one_box = || matches!(clause.verb, Verb::Check(_)) && names_field(clause, clause.body.end);
        seams.iter().find_map(|&(end, start)| {
            let rest = clause.resumed_at(start);
            let next_end = seams.iter().map(|seam| seam.0).find(|next| *next > start).unwrap_or(clause.body.end);
            let has_target = || {
                self.readings(clause, end).iter().any(|step| {
                    matches!(
                        step.action,
                        Action::Fill { target: Some(_), .. } | Action::Select { .. } | Action::Check { .. }
                    )
                })
            };
            (names_field(&rest, next_end) && has_target() && !is_one_box()).then_some((end, rest))
        })
    }

    /// Where `clause` goes on to the next stop of a way through menus: `open Settings > Privacy`.
    fn path(&self, clause: &Clause, page: &Page) -> Option<(usize, Clause)> {
        use Verb::{Click, GoTo, Goal, Open, Select};
        let body = self.words().take(clause.body.end).skip(clause.body.start);
        let (first, rest) =
            body.splits(PATH).next().filter(|_| matches!(clause.verb, Click(_) | Open | GoTo | Select | Goal))?;
        let is_borne_out = |step: &Step| support::of(page, &step.action) > Support::NEUTRAL;
        let next = Clause { verb: Open, ..clause.resumed_at(clause.body.end - rest.len()) };
        // The whole may be one label, or the last stop may show already under a heading.
        (!self.readings(clause, clause.body.end).iter().any(is_borne_out))
            .then_some((clause.body.start + first.len(), next))
    }

    /// Whether `next` is more of the text that `clause` types: `fill Note with Call Bob and check the invoice`.
    ///
    /// A step's target may appear only later, so this takes prose that names nothing on the page.
    fn continues_value(&self, clause: &Clause, next: &Clause, page: &Page) -> bool {
        let is_open_ended = clause.verb.types()
            && !self.words().take(clause.body.end).skip(clause.body.start).each().any(Words::is_quoted);
        if !is_open_ended || next.is_elliptic || (next.verb.is_unmistakable() && !next.follows_and) {
            return false;
        }
        let best =
            |clause, end| self.readings(clause, end).into_iter().rev().max_by_key(|it| support::of(page, &it.action));
        let (Some(alone), Some(following)) = (best(clause, clause.body.end), best(next, next.body.end)) else {
            return false;
        };
        let body = self.words().take(clause.body.end);
        match &alone.action {
            // `type salt and type 2 into Notes` names its field only in the later clause.
            Action::Fill { target: None, .. } if support::of(page, &following.action) < Support::NEUTRAL => {
                best(clause, next.body.end).is_some_and(|step| support::of(page, &step.action) > Support::NEUTRAL)
            }
            Action::Fill { text, .. } if body.written().ends_with(text.template()) && text.names().next().is_none() => {
                !following.if_present && support::is_prose(page, &following.action)
            }
            _ => false,
        }
    }
}

/// An intent may hold a password.
impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Batch").field(&self.remaining()).finish()
    }
}
