//! The grammar of intents: `fill Email with a@b.test, click Sign in` becomes typed steps.
//!
//! A comma or a keyword may belong to a label or a value, and only the page of the moment can tell. So a [`Batch`]
//! cuts an intent wherever a step could start, and offers each other way to cut it when that step's turn comes.

mod arguments;
mod clause;
mod error;
mod lead;
mod scroll;
mod step;
mod typing;
mod verb;

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use kashsearch_text::escape::quote;
use kashsearch_text::values::{Text, Values};

use self::clause::Clause;
pub use self::error::IntentError;
use self::verb::Verb;
use crate::action::{Action, Step};
use crate::condition::Condition;
use crate::token::{Tokens, Words};

/// The longest intent.
pub const MAX_INTENT_BYTES: usize = 16 << 10;
/// The most steps in one intent.
pub const MAX_STEPS: usize = 100;
/// The longest pause, in seconds.
pub const MAX_PAUSE: f64 = 10.0;
/// How many further clauses one label may run over.
const MAX_JOINED: usize = 3;
/// How many separators of one clause are tried as the start of another step.
const MAX_CUTS: usize = 8;

/// The steps of an intent that have not run yet. A clone is cheap.
#[derive(Clone)]
pub struct Batch {
    source: Arc<(Tokens, Values)>,
    clauses: VecDeque<Clause>,
}

/// Another way to cut the steps of a [`Batch`], and what the page has to show for it to be meant.
#[derive(Debug)]
pub enum Recut {
    /// The next step runs on over a separator, as in `click Save and go back`. The page needs a label that holds
    /// `seam`, the words around that separator.
    LongerLabel {
        /// The steps, cut so.
        batch: Batch,
        /// The words around the separator.
        seam: String,
    },
    /// The next step ends early and the rest repeats its verb, as in `fill Name with Ada and City with Bern`. The
    /// page needs a field with exactly the second label.
    RepeatedVerb(Batch),
    /// The next step is the first stop of a way through menus, as in `open Settings > Privacy`. The page must have no
    /// label that is the whole.
    Path(Batch),
    /// The step after the next is more of the text that the next types, as in `fill Note with Call Bob and check the
    /// invoice`. The page must lack that step's target.
    LongerValue(Batch),
}

impl Recut {
    /// The steps, cut this way.
    pub fn into_batch(self) -> Batch {
        match self {
            Self::LongerLabel { batch, .. }
            | Self::RepeatedVerb(batch)
            | Self::Path(batch)
            | Self::LongerValue(batch) => batch,
        }
    }
}

impl Batch {
    /// Checks an intent's size, verbs, conditions and placeholders.
    pub fn parse(intent: &str, values: &Values) -> Result<Self, IntentError> {
        if intent.len() > MAX_INTENT_BYTES {
            return Err(IntentError::TooLong);
        }
        values.measure(intent)?;
        let tokens = Tokens::new(intent);
        let clauses = clause::split(tokens.words())?;
        // The values are left out here, so that one which is too long is refused before it is copied.
        for mut step in clauses.iter().filter_map(|it| it.steps(tokens.words(), &Values::default()).into_iter().next())
        {
            let mut templates: Vec<_> = step.action.targets().iter().map(|(target, _)| target.to_string()).collect();
            templates.extend(step.action.texts_mut().iter().map(|text| text.template().to_owned()));
            templates.iter().try_for_each(|template| Text::new(template, values).map(drop))?;
            match &step.action {
                Action::WaitFor { condition } | Action::Assert { condition } => {
                    Condition::parse(condition.template(), values)?;
                }
                Action::Wait { seconds } if *seconds > MAX_PAUSE => return Err(IntentError::PauseTooLong),
                _ => {}
            }
        }
        Ok(Self { source: Arc::new((tokens, values.used_by(intent))), clauses: clauses.into() })
    }

    /// Whether every step has been taken.
    pub fn is_done(&self) -> bool {
        self.clauses.is_empty()
    }

    /// Every parse of the next step. The first is the one to take where the page decides nothing.
    pub fn parses(&self) -> Vec<Step> {
        self.clauses.front().map_or_else(Vec::new, |clause| self.steps(clause))
    }

    /// Whether the next step is written with `text` at its end.
    pub fn next_ends_with(&self, text: &str) -> bool {
        self.clauses.front().is_some_and(|clause| self.words().slice(clause.body.clone()).written().ends_with(text))
    }

    /// Whether the next step has text in quotes.
    pub fn next_has_quotation(&self) -> bool {
        self.clauses.front().is_some_and(|clause| self.words().slice(clause.body.clone()).each().any(Words::is_quoted))
    }

    /// The steps that are left once the next has been taken as `step`.
    pub fn after(&self, step: &Step) -> Self {
        let mut rest = self.clone();
        let taken = rest.clauses.pop_front();
        let is_sent_next = rest.clauses.front().is_some_and(|next| next.verb == Verb::Press);
        let has_typed_search = taken.as_ref().is_some_and(|it| it.verb == Verb::Search) && step.action.types();
        if let Some(search) = taken.filter(|_| has_typed_search && !is_sent_next) {
            rest.clauses.push_front(search.submission());
        }
        rest
    }

    /// The other ways to cut the next step from the rest, the likeliest first.
    pub fn recuts(&self) -> Vec<Recut> {
        let Some(clause) = self.clauses.front() else { return Vec::new() };
        let seam = self.words().slice(clause.body.end.saturating_sub(1)..clause.body.end + 2).written();
        let longer = (1..self.clauses.len().min(MAX_JOINED + 1)).rev().map(|count| self.joined(count));
        let mut recuts: Vec<_> = longer.map(|batch| Recut::LongerLabel { batch, seam: seam.into() }).collect();

        if clause.verb.repeats() {
            recuts.extend(self.cuts(clause, ", and|,|and", clause.verb).map(Recut::RepeatedVerb));
        }
        if clause.verb.opens() {
            recuts.extend(self.cuts(clause, ">|›|»", Verb::Open).take(1).map(Recut::Path));
        }
        // A later step's target may appear only later, so a verb that is seldom anything else starts a step.
        let may_be_text = |next: &Clause| !next.repeats_verb && (next.follows_and || !next.verb.is_unmistakable());
        if clause.is_open_ended(self.words()) && self.clauses.get(1).is_some_and(may_be_text) {
            recuts.push(Recut::LongerValue(self.joined(1)));
        }
        recuts
    }

    /// Why the next step is refused if the page has no control with its words, should it have no verb.
    pub fn unknown_verb(&self, closest: String) -> Option<IntentError> {
        let clause = self.clauses.front().filter(|clause| clause.verb == Verb::None)?;
        Some(IntentError::UnknownVerb {
            word: quote(&self.words().skip(clause.body.start).take(1).text(), 24),
            closest,
        })
    }

    /// The steps not yet taken, each as its verb and target and never with a value.
    pub fn remaining(&self) -> Vec<String> {
        let outline = |action: Action| match action.targets().first() {
            Some((target, _)) => format!("{} {target}", action.verb()),
            None => action.verb().into(),
        };
        self.actions().map(outline).collect()
    }

    /// The actions not yet taken, as they are parsed where the page decides nothing.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.clauses.iter().filter_map(|clause| self.steps(clause).into_iter().next()).map(|step| step.action)
    }

    fn words(&self) -> Words<'_> {
        self.source.0.words()
    }

    fn steps(&self, clause: &Clause) -> Vec<Step> {
        clause.steps(self.words(), &self.source.1)
    }

    /// The same steps, with the next running on over `count` more.
    fn joined(&self, count: usize) -> Self {
        let mut batch = self.clone();
        batch.clauses[0].body.end = self.clauses[count].body.end;
        batch.clauses.drain(1..=count);
        batch
    }

    /// The same steps with `clause`, the next, cut in two at each of `separators`. The second part gets `verb`.
    fn cuts(&self, clause: &Clause, separators: &'static str, verb: Verb) -> impl Iterator<Item = Self> {
        let splits = self.words().slice(clause.body.clone()).splits(separators).take(MAX_CUTS);
        let cuts = splits.map(move |(left, right)| {
            let mut batch = self.clone();
            batch.clauses[0].body.end = clause.body.start + left.len();
            batch.clauses.insert(1, clause.resumed(clause.body.end - right.len(), verb));
            batch
        });
        cuts.filter(|batch| batch.clauses.iter().take(2).all(|clause| !self.steps(clause).is_empty()))
    }
}

/// An intent may hold a password.
impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Batch").field(&self.remaining()).finish()
    }
}
