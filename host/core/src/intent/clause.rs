//! Finds where the steps of an intent may begin and end, before any page is consulted.

use std::ops::Range;

use kashsearch_text::escape::quote;

use super::caveats::Caveats;
use super::goal::Ways;
use super::grammar::Grammar;
use super::lead::{self, Lead, Opening, leads, without_courtesies};
use super::sketch::{Mood, Sentence};
use super::verbs::Verb;
use super::words::{Phrases, Words};
use super::{Action, Chord, ClickKind, IntentError, MAX_STEPS, Purpose, Step, Target, Values, goal, prose};

const SEPARATORS: Phrases = ",|，|;|.|。|\n|then|and|after that|afterwards|finally|&&|->|→";
const IF_PRESENT: Phrases = "if present|if visible|if shown|if any|if there|if available|if exists|if it exists\
    |if it is present|if it's present|if it appears|if it is there|if it's there|if it is visible|if it is shown";
const ENDINGS: Phrases = ".|。|, please";
const STATES: Phrases = "visible|hidden|enabled|disabled|checked|unchecked|gone";
/// A longer sentence is not read as a goal.
const MAX_GOAL: usize = 32;

/// A stretch of an intent that starts with a verb. It is a step, unless it turns out to be part of a label or value.
#[derive(Debug, Clone)]
pub(super) struct Clause {
    /// The tokens that lead up to the verb.
    pub(super) lead: Range<usize>,
    /// Whether they say where.
    pub(super) has_setting: bool,
    /// The tokens from the verb on.
    pub(super) body: Range<usize>,
    pub(super) verb: Verb,
    /// Whether only `and` parts it from the clause before.
    pub(super) follows_and: bool,
    /// Whether its verb is that of the clause before, and so is not in its body.
    pub(super) is_elliptic: bool,
}

impl Clause {
    /// The clause that starts at token `at`, reaching to the end.
    fn starting(words: Words<'_>, at: usize, opening: Opening) -> Option<Self> {
        let index = |rest: Words<'_>| words.len() - rest.len();
        let start = lead::without_preamble(unnumbered(words.skip(at)), opening);
        let clause = |body: Words<'_>, has_setting| {
            let (lead, body) = (index(start)..index(body), without_courtesies(body));
            let is_goal = || opening == Opening::Any && goal::is_stated(body);
            let verb = Verb::starting(body).map(|(verb, _)| verb).or(is_goal().then_some(Verb::Goal));
            let verb = verb.filter(|verb| {
                *verb != Verb::Search || opening == Opening::Any || body.skip(1).after("for").is_some()
            })?;
            let body = index(body)..words.len();
            Some(Self { lead, has_setting, body, verb, follows_and: false, is_elliptic: false })
        };
        let plain = clause(start, false);
        let is_goal =
            opening == Opening::Any && plain.as_ref().is_none_or(|it| it.verb.may_state_goal() && !it.verb.types());
        if let Some(typing) = lead::typing_after_goal(start).filter(|_| is_goal) {
            return clause(typing, false);
        }
        if opening == Opening::Verb || plain.as_ref().is_some_and(|it| !matches!(it.verb, Verb::Goal | Verb::Search)) {
            return plain;
        }
        let mut led = leads(start, opening).filter_map(|Lead { is_setting, body }| clause(body, is_setting));
        // `Find Ada and click Edit` begins as a goal does.
        led.find(|led| plain.is_none() || led.verb != Verb::Goal).or(plain)
    }

    /// All of `words` as one sentence.
    pub(super) fn of_prose(words: Words<'_>) -> Self {
        let body = 0..words.len();
        Self { lead: 0..0, has_setting: false, body, verb: Verb::Prose, follows_and: false, is_elliptic: false }
    }

    /// `step`, with this clause's sentence for its target to go by.
    pub(super) fn in_sentence(&self, words: Words<'_>, step: Step) -> Step {
        let whole = words.take(self.body.end).skip(self.lead.start.min(self.body.start));
        let attach = |target: &Target, purpose| {
            let text = match purpose {
                // What is typed says nothing of the field.
                Purpose::Fill | Purpose::Select => target.to_string(),
                Purpose::Click | Purpose::Choose | Purpose::Check | Purpose::Hover => whole.written().into(),
                _ => return target.clone(),
            };
            let is_worded = !step.if_present && !target.mentions_a_ref() && !self.is_terse(words, &text);
            let sentence = Sentence::new(&text, Mood::Command).filter(|_| is_worded && target.sentence().is_none());
            sentence.map_or_else(|| target.clone(), |sentence| target.clone().in_sentence(sentence))
        };
        Step { action: step.action.map(attach), ..step }
    }

    /// The step of `Check my order status` or `Enter the forum`, where that asks for no tick and no typing.
    pub(super) fn as_looking(&self, words: Words<'_>) -> Option<Step> {
        let sentence = words.take(self.body.end).skip(self.body.start).trim_end(ENDINGS);
        let names_field = sentence.each().any(|word| word.is("box|checkbox|option|field|if|into|as"));
        let is_entering = sentence.after("enter the").is_some();
        let is_checking = sentence.after("check").is_some() && !Target::new(sentence.written()).is_bare();
        let (text, mood) = if is_entering { (sentence.skip(1), Mood::Question) } else { (sentence, Mood::Request) };
        let action = prose::click(text, mood).filter(|_| (is_entering || is_checking) && !names_field)?;
        Some(Step { action, if_present: false })
    }

    /// Whether it is a gesture and a label, as copied from a view: `click Save draft`. That label is there or is not.
    fn is_terse(&self, words: Words<'_>, text: &str) -> bool {
        let is_gesture = !self.verb.may_state_goal() || matches!(self.verb, Verb::Check(_) | Verb::Set | Verb::Clear);
        is_gesture
            && self.lead(words).is_empty()
            && Target::new(text.strip_prefix("click on").unwrap_or(text)).is_bare()
    }

    /// The step that sends a search which this clause has typed.
    pub(super) fn sending(&self) -> Self {
        Self {
            verb: Verb::Press,
            body: self.body.end..self.body.end,
            lead: 0..0,
            has_setting: false,
            ..self.resumed_at(0)
        }
    }

    /// Its rest from token `start`, as a clause with the same verb.
    pub(super) fn resumed_at(&self, start: usize) -> Self {
        Self { body: start..self.body.end, is_elliptic: true, follows_and: false, ..self.clone() }
    }

    fn lead<'a>(&self, words: Words<'a>) -> Words<'a> {
        words.take(self.lead.end).skip(self.lead.start)
    }

    fn grammar<'a>(&self, words: Words<'a>, values: &'a Values) -> Grammar<'a> {
        let lead = self.lead(words);
        let caveats = if self.has_setting { Caveats::default() } else { lead::caveats(lead).filled(values) };
        Grammar { values, setting: self.has_setting.then(|| lead::setting(lead)), caveats }
    }

    /// What may reach its goal, should the page bear none of its readings out.
    pub(super) fn ways_to_goal(&self, words: Words<'_>, values: &Values) -> Ways {
        let sentence = words.take(self.body.end).skip(self.body.start).trim_end(ENDINGS);
        let sentence = sentence.before(IF_PRESENT).unwrap_or(sentence).trim_end(",");
        if self.verb.may_state_goal() && !self.is_elliptic && sentence.len() <= MAX_GOAL {
            self.grammar(words, values).ways_to(sentence)
        } else {
            Ways::default()
        }
    }

    /// The readings of the step that runs from this clause's verb up to token `end`.
    pub(super) fn readings(&self, words: Words<'_>, end: usize, values: &Values) -> Vec<Step> {
        if self.body.is_empty() && self.verb == Verb::Press {
            return vec![Step {
                action: Action::Press { chords: vec![Chord::enter()], target: None },
                if_present: false,
            }];
        }
        let grammar = self.grammar(words, values);
        let whole = words.take(end).skip(self.body.start);
        let trimmed = whole.trim_end(ENDINGS);
        // Text to type may well end in `if available`.
        let optional = trimmed
            .before(if self.verb == Verb::Fill { "if present" } else { IF_PRESENT })
            .map(|body| body.trim_end(","));
        let body = optional.unwrap_or(trimmed);
        let verbed = if self.is_elliptic || matches!(self.verb, Verb::Goal | Verb::Prose) {
            Some((self.verb, body))
        } else {
            Verb::starting(body).or(Verb::starting(whole))
        };
        let Some((verb, rest)) = verbed else { return Vec::new() };
        let mut actions = grammar.readings(verb, rest);
        // A full stop closes a sentence, but in `fill Note with See you soon.` it is part of the value.
        let keeps_stop =
            optional.is_none() && !whole.is_capitalized() && !self.has_setting && whole.before(".").is_some();
        let ends_in_text =
            !rest.each().next_back().is_some_and(|it| it.is_quoted() || it.written().contains(['@', '}']));
        if rest.is_empty() || (keeps_stop && ends_in_text && matches!(verb, Verb::Fill | Verb::Type)) {
            let stopped = grammar.readings(verb, whole.skip(body.len() - rest.len()));
            actions = if stopped.is_empty() || !(keeps_stop || actions.is_empty()) { actions } else { stopped };
        }
        // The verb may be the first word of a label: `clear filters`, `accept all cookies`.
        let is_button_text = matches!(verb, Verb::Label | Verb::Goal)
            || (matches!(verb, Verb::Dialog(_) | Verb::Close | Verb::Search | Verb::Back | Verb::Forward | Verb::Turn)
                && (!rest.is_empty() || verb == Verb::Search)
                && actions.is_empty())
            || (verb == Verb::Set && actions.is_empty() && goal::names_means(body));
        let may_be_label = matches!(
            verb,
            Verb::Open
                | Verb::Clear
                | Verb::Select
                | Verb::Check(_)
                | Verb::Upload
                | Verb::Download
                | Verb::GoTo
                | Verb::Search
        );
        if is_button_text || (may_be_label && !actions.is_empty()) {
            actions.push(Action::Click { target: grammar.target(body), kind: ClickKind::Single, at: None });
        }
        let mut steps = Vec::new();
        for step in actions.into_iter().map(|action| Step { action, if_present: optional.is_some() }) {
            if !steps.contains(&step) {
                steps.push(step);
            }
        }
        steps
    }
}

/// Without the `2.` of a numbered list.
fn unnumbered(words: Words<'_>) -> Words<'_> {
    let is_number = words.take(1).written().trim_end_matches(')').parse::<u8>().is_ok();
    let rest = if words.take(1).written().ends_with(')') { Some(words.skip(1)) } else { words.skip(1).after(".") };
    rest.filter(|_| is_number).unwrap_or(words)
}

/// Cuts an intent wherever a separator is followed by a well-formed step.
pub(super) fn split(words: Words<'_>, values: &Values) -> Result<Vec<Clause>, IntentError> {
    let words = words.trim_end(",|;|\n");
    let start = words.trim_start(SEPARATORS);
    if without_courtesies(start).is_empty() {
        return Err(IntentError::Empty);
    }
    let unknown = || IntentError::UnknownVerb { word: quote(&without_courtesies(start).take(1).text(), 24) };
    let mut clauses = vec![Clause::starting(words, words.len() - start.len(), Opening::Any).ok_or_else(unknown)?];
    let mut at = 0;
    while let Some(current) = clauses.last_mut().filter(|_| at < words.len()) {
        let body = words.skip(current.body.start);
        at = at.max(words.len() - Verb::starting(body).map_or(body.skip(1), |(_, rest)| rest).len());
        let separator =
            words.skip(at).take(words.len().saturating_sub(at) - words.skip(at).trim_start(SEPARATORS).len());
        let (follows_and, is_pause) = (separator.is("and"), separator.is(",|and|, and"));
        let is_typing =
            || current.verb.types() && !words.take(at).skip(current.body.start).each().any(Words::is_quoted);
        let opening = match is_pause {
            true => Opening::Verb,
            false if separator.is_empty() || separator.before("then").is_none() || is_typing() => Opening::Setting,
            false => Opening::Any,
        };
        let next = (!separator.is_empty()).then(|| Clause::starting(words, at + separator.len(), opening)).flatten();
        // Too many labels end so: `Save and sign out`, `Review and accept`.
        let is_bare = |next: &Clause| {
            let rest = Verb::starting(words.skip(next.body.start)).map(|(_, rest)| rest);
            let needs_nothing = matches!(next.verb, Verb::Reload | Verb::Back | Verb::Forward);
            !needs_nothing && rest.is_some_and(|rest| rest.is_empty() || rest.after(SEPARATORS).is_some())
        };
        let is_label_end = |next: &Clause| {
            follows_and && (matches!(next.verb, Verb::Label | Verb::Download | Verb::Search) || is_bare(next))
        };
        let is_more_text =
            |next: &Clause| lead::is_conditional(next.lead(words)) && !next.verb.is_unmistakable() && is_typing();
        if let Some(next) = next.filter(|next| !is_label_end(next) && !is_more_text(next)) {
            current.body.end =
                at + usize::from(separator.after(".").is_some() && words.skip(current.body.start).is_capitalized());
            clauses.push(Clause { follows_and, ..next });
        } else {
            at += separator.len().max(1);
        }
        if clauses.len() > MAX_STEPS * 4 {
            return Err(IntentError::TooManySteps);
        }
    }
    if clauses.iter().any(|clause| lead::is_conditional(clause.lead(words))) {
        return Err(IntentError::Conditional);
    }
    mend(clauses, words, values)
}

/// Joins a clause that is no step by itself to its neighbour: `Cut and fill`, `type salt and check into Notes`.
fn mend(clauses: Vec<Clause>, words: Words<'_>, values: &Values) -> Result<Vec<Clause>, IntentError> {
    let is_step = |clause: &Clause, end| !clause.readings(words, end, values).is_empty();
    let (mut steps, mut clauses) = (Vec::<Clause>::new(), clauses.into_iter().peekable());
    while let Some(mut clause) = clauses.next() {
        // `wait for Saved visible and Upload enabled` is one condition.
        let body = words.take(clause.body.end).trim_end(".");
        let is_state = clause.follows_and && body.before(STATES).is_some() && body.before(IF_PRESENT).is_none();
        if let Some(wait) = steps.last_mut().filter(|previous| previous.verb == Verb::Wait && is_state) {
            wait.body.end = clause.body.end;
            continue;
        }
        if !is_step(&clause, clause.body.end) {
            let is_command = clause.verb.is_unmistakable() && !clause.follows_and;
            let completes =
                |next: &Clause| (next.follows_and || !next.verb.is_unmistakable()) && is_step(&clause, next.body.end);
            if let Some(previous) = steps.last_mut().filter(|it| !is_command && is_step(it, clause.body.end)) {
                previous.body.end = clause.body.end;
                continue;
            }
            let malformed = IntentError::Malformed { step: steps.len() + 1, example: clause.verb.example() };
            clause.body.end = clauses.next_if(completes).ok_or(malformed)?.body.end;
        }
        steps.push(clause);
    }
    if steps.len() > MAX_STEPS { Err(IntentError::TooManySteps) } else { Ok(steps) }
}
