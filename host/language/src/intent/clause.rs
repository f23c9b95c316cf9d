//! Finds where the steps of an intent may begin and end, before any page is consulted.

use std::ops::Range;

use kashsearch_text::values::Values;

use super::lead::{self, Setting, without_courtesies};
use super::step::StepParser;
use super::verb::Verb;
use super::{IntentError, MAX_STEPS};
use crate::action::{Action, Step};
use crate::condition::Condition;
use crate::keys::Chord;
use crate::target::Target;
use crate::token::{Phrases, Words};

const SEPARATORS: Phrases = ",|，|;|.|。|\n|then|and|after that|afterwards|finally|&&|->|→";
const IF_PRESENT: Phrases = "if present|if visible|if shown|if any|if there|if available|if exists|if it exists\
    |if it is present|if it's present|if it appears|if it is there|if it's there|if it is visible|if it is shown";
const ENDINGS: Phrases = ".|。|, please";

/// A stretch of an intent that starts with a verb. It is a step, unless it turns out to be part of a label or value.
#[derive(Debug, Clone)]
pub(super) struct Clause {
    /// The tokens that lead up to the verb.
    lead: Range<usize>,
    /// The tokens from the verb on.
    pub(super) body: Range<usize>,
    pub(super) verb: Verb,
    /// Whether only `and` separates it from the clause before.
    pub(super) follows_and: bool,
    /// Whether its verb is that of the clause before, and so is not in its body.
    pub(super) repeats_verb: bool,
}

impl Clause {
    /// The clause that starts at token `at` of `intent` and reaches to the end. With `may_have_lead`, words that say
    /// where may come before its verb.
    fn starting(intent: Words<'_>, at: usize, may_have_lead: bool) -> Option<Self> {
        let index = |rest: Words<'_>| intent.len() - rest.len();
        let start = without_courtesies(intent.skip(at));
        let body =
            Verb::starting(start).map(|_| start).or_else(|| lead::after_lead(start).filter(|_| may_have_lead))?;
        let (verb, _) = Verb::starting(body)?;
        Some(Self::new(index(start)..index(body), index(body)..intent.len(), verb))
    }

    fn new(lead: Range<usize>, body: Range<usize>, verb: Verb) -> Self {
        Self { lead, body, verb, follows_and: false, repeats_verb: false }
    }

    /// Its rest from token `start`, as a clause that has `verb` without saying it.
    pub(super) fn resumed(&self, start: usize, verb: Verb) -> Self {
        Self { repeats_verb: true, ..Self::new(self.lead.clone(), start..self.body.end, verb) }
    }

    /// The press of Enter that sends a search which this clause has typed.
    pub(super) fn submission(&self) -> Self {
        Self::new(0..0, self.body.end..self.body.end, Verb::Press)
    }

    /// Whether it ends in text to type that no quote closes.
    pub(super) fn is_open_ended(&self, intent: Words<'_>) -> bool {
        self.verb.types() && !intent.slice(self.body.clone()).each().any(Words::is_quoted)
    }

    /// Every parse of it. There is none if it is malformed.
    pub(super) fn steps(&self, intent: Words<'_>, values: &Values) -> Vec<Step> {
        if self.body.is_empty() {
            return vec![Step {
                action: Action::Press { chords: vec![Chord::enter()], target: None },
                if_present: false,
            }];
        }
        let parser = StepParser { values, setting: Setting::of(intent.slice(self.lead.clone())) };
        let whole = intent.slice(self.body.clone());
        let trimmed = whole.trim_end(ENDINGS);
        // Text to type may well end in `if available`.
        let optional = trimmed.before(if self.verb == Verb::Fill { "if present" } else { IF_PRESENT });
        let body = optional.map_or(trimmed, |body| body.trim_end(","));
        let verbed =
            if self.repeats_verb || self.verb == Verb::None { Some((self.verb, body)) } else { Verb::starting(body) };
        let Some((verb, rest)) = verbed else { return Vec::new() };

        // A full stop closes a sentence, but in `fill Note with See you soon.` it is part of the value.
        let ends_in_prose = !rest.last().is_quoted() && !rest.last().written().contains(['@', '}']);
        let is_sentence = whole.is_capitalized() || !self.lead.is_empty() || optional.is_some();
        let keeps_stop =
            matches!(verb, Verb::Fill | Verb::Type) && ends_in_prose && !is_sentence && whole.last().is(".");
        let with_stop = whole.skip(body.len() - rest.len());
        let mut actions =
            parser.actions(verb, if keeps_stop || (rest.is_empty() && verb == Verb::Press) { with_stop } else { rest });

        let is_label = matches!(verb, Verb::None | Verb::Label)
            || (verb.may_start_label() && !self.repeats_verb && (!rest.is_empty() || verb == Verb::Search));
        if is_label && !body.is_empty() {
            let whole_label = Target::command(body.written(), values);
            actions.push(Action::click(if parser.setting.is_some() { parser.target(body) } else { whole_label }));
        }
        actions.dedup();
        actions.into_iter().map(|action| Step { action, if_present: optional.is_some() }).collect()
    }

    /// Whether it is a step if it ends before token `end`.
    fn is_step_until(&self, intent: Words<'_>, end: usize) -> bool {
        !Self { body: self.body.start..end, ..self.clone() }.steps(intent, &Values::default()).is_empty()
    }

    /// Whether it more likely ends a label than starts a step, where only `and` precedes it: `Review and accept`.
    fn may_end_label(&self, intent: Words<'_>) -> bool {
        let rest = Verb::starting(intent.skip(self.body.start)).map_or(intent, |(_, rest)| rest);
        match self.verb {
            Verb::Label | Verb::Search => true,
            Verb::Reload | Verb::Back | Verb::Forward => false,
            _ => rest.is_empty() || rest.after(SEPARATORS).is_some(),
        }
    }
}

/// Cuts an intent wherever a separator is followed by a well-formed step.
pub(super) fn split(intent: Words<'_>) -> Result<Vec<Clause>, IntentError> {
    let intent = intent.trim_end(",|;|\n");
    let start = without_courtesies(intent.trim_start(SEPARATORS));
    if start.is_empty() {
        return Err(IntentError::Empty);
    } else if lead::is_conditional(start) {
        return Err(IntentError::Conditional);
    }
    let mut at = intent.len() - start.len();
    let verbless = Clause::new(0..0, at..intent.len(), Verb::None);
    let (mut clauses, mut current) = (Vec::new(), Clause::starting(intent, at, true).unwrap_or(verbless));
    while at < intent.len() {
        let body = intent.skip(current.body.start);
        at = at.max(intent.len() - Verb::starting(body).map_or(body.skip(1), |(_, rest)| rest).len());
        let rest = intent.skip(at).trim_start(SEPARATORS);
        let separator = intent.slice(at..intent.len() - rest.len());
        if separator.is_empty() {
            at += 1;
            continue;
        }
        if lead::is_conditional(rest) && rest.after(IF_PRESENT).is_none() {
            return Err(IntentError::Conditional);
        }
        let (follows_and, may_have_lead) = (separator.is("and"), !separator.is(",|and|, and"));
        let starts_step = |next: &Clause| {
            let is_search = || intent.skip(next.body.start + 1).after("for").is_some();
            !(follows_and && next.may_end_label(intent)) && (next.verb != Verb::Search || is_search())
        };
        if let Some(next) = Clause::starting(intent, at + separator.len(), may_have_lead).filter(starts_step) {
            current.body.end = at;
            clauses.push(std::mem::replace(&mut current, Clause { follows_and, ..next }));
        }
        at += separator.len();
        if clauses.len() > MAX_STEPS * 4 {
            return Err(IntentError::TooManySteps);
        }
    }
    clauses.push(current);
    join_fragments(clauses, intent)
}

/// Joins a clause that is no step by itself to its neighbour: `Cut and fill`, `type salt and check into Notes`.
fn join_fragments(clauses: Vec<Clause>, intent: Words<'_>) -> Result<Vec<Clause>, IntentError> {
    let (mut steps, mut clauses) = (Vec::<Clause>::new(), clauses.into_iter().peekable());
    while let Some(mut clause) = clauses.next() {
        let end = clause.body.end;
        let is_command = clause.verb.is_unmistakable() && !clause.follows_and;
        let is_step = clause.is_step_until(intent, end);
        let runs_on = |previous: &&mut Clause| {
            if is_step {
                continues_condition(previous, &clause, intent)
            } else {
                !is_command && previous.is_step_until(intent, end)
            }
        };
        if let Some(previous) = steps.last_mut().filter(runs_on) {
            previous.body.end = end;
            continue;
        }
        if !is_step {
            let completes = |next: &Clause| {
                (next.follows_and || !next.verb.is_unmistakable()) && clause.is_step_until(intent, next.body.end)
            };
            let malformed = IntentError::Malformed { step: steps.len() + 1, example: clause.verb.example() };
            clause.body.end = clauses.next_if(completes).ok_or(malformed)?.body.end;
        }
        steps.push(clause);
    }
    if steps.len() > MAX_STEPS { Err(IntentError::TooManySteps) } else { Ok(steps) }
}

/// Whether `clause` is more of the condition of `previous`: `wait for Saved visible and Upload enabled`.
fn continues_condition(previous: &Clause, clause: &Clause, intent: Words<'_>) -> bool {
    let body = intent.slice(clause.body.clone());
    matches!(previous.verb, Verb::Wait | Verb::Assert)
        && clause.follows_and
        && (body.is_capitalized() || !clause.verb.is_unmistakable())
        && body.trim_end(".").before(IF_PRESENT).is_none()
        && Condition::parse(body.written(), &Values::default()).is_ok()
}
