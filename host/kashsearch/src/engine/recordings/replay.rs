//! Runs a recording, step by step, through the same code as an agent's own calls.

use std::time::Instant;

use kashsearch_browser::Error as BrowserError;
use kashsearch_language::action;
use kashsearch_language::action::Action;
use kashsearch_language::target::Target;
use kashsearch_page::refs::{Label, Ref};
use kashsearch_page::{Node, Page};
use kashsearch_recording::{Descriptor, Found, Lost, Recording, Repair, Step, StepKind};
use kashsearch_report::diff::Churn;
use kashsearch_report::notice::Notice;
use kashsearch_text::escape::quote;
use kashsearch_text::values::{Text, Values};
use kashsearch_text::{count, list};
use kashsearch_trace::Step as Traced;

use super::Tabs;
use super::rebase::rebase;
use super::store::{self, Store};
use crate::engine::ReplayOptions;
use crate::engine::act::{PATIENCE, Plan, Ran, Substitute, picks_after};
use crate::engine::observe::Show;
use crate::engine::session::Session;
use crate::{ActError, Answer, Command, Error, Outcome, RecordingError, Replay, ReplayFailure, Result, StepStatus};

/// One run of a recording.
struct Run<'a> {
    recording: &'a Recording,
    given: &'a Values,
    is_strict: bool,
    tabs: Tabs,
    /// What the steps have extracted.
    extracted: Vec<Answer>,
    /// What the replies to its steps told, for the reply to all of it.
    notices: Vec<Notice>,
}

impl Session {
    pub(in crate::engine) async fn replay(&mut self, id: &str, values: &[String]) -> Result<Outcome> {
        self.replay_with(id, values, &ReplayOptions::default()).await
    }

    pub(in crate::engine) async fn replay_with(
        &mut self,
        id: &str,
        values: &[String],
        options: &ReplayOptions,
    ) -> Result<Outcome> {
        self.notices.extend(self.recover_recordings().into_iter().map(Notice::Note));
        let (mut loaded, given) = (Store::new(self).load(id.trim())?, &self.values(values)?);
        adopt_secrets(&mut loaded.recording, &self.secrets.names(), given);
        options.base_url.as_ref().map(|base_url| rebase(&mut loaded.recording, base_url)).transpose()?;
        self.check_recording(&loaded, &Values::parse(values)?, given)?;
        let (recording, is_strict, tabs) =
            (&loaded.recording, options.is_strict, Tabs::of(&*self.start().await?).await?);
        let mut run = Run { recording, given, is_strict, tabs, extracted: Vec::new(), notices: Vec::new() };
        let earlier_rules = self.interceptions();
        self.scope = None;
        self.take_log();

        let mut steps: Vec<_> = recording.steps.iter().map(|step| Traced::new(step.to_string())).collect();
        let (mut repairs, mut failure) = (Vec::new(), None);
        for (index, traced) in steps.iter_mut().enumerate() {
            match self.replay_and_trace(&mut run, index, traced).await {
                Ok(own) => repairs.extend(own.into_iter().map(|repair| (index, repair))),
                Err(cause) => {
                    failure = Some((index + 1, traced.what.clone(), cause));
                    break;
                }
            }
        }

        self.notices.splice(..0, run.notices);
        self.tell_of_rules_since(&earlier_rules);
        // Only a flow that reached its end has shown that what it took were the right elements.
        if options.updates && failure.is_none() && !repairs.is_empty() {
            let steps = count(store::update(&loaded.path, &repairs)?, "step");
            self.notices.push(Notice::Note(format!("updated {steps} in {}", loaded.path.display())));
        }
        steps.iter_mut().for_each(|step| step.scrub(&self.secrets));
        let outcome = Outcome::from(Answer::Replay(Replay::new(steps, run.extracted)));
        let Some((step, what, cause)) = failure else { return self.report(outcome, Show::Page).await };
        let is_lost = matches!(cause, Error::Browser(BrowserError::Disconnected));
        let so_far = if is_lost { outcome } else { self.report(outcome.clone(), Show::Page).await.unwrap_or(outcome) };
        Err(Error::Replay(Box::new(ReplayFailure { step, what, cause, so_far })))
    }

    /// Runs the step at `index`, and fills in `traced`. Gives what would make its healing needless.
    async fn replay_and_trace(&mut self, run: &mut Run<'_>, index: usize, traced: &mut Traced) -> Result<Vec<Repair>> {
        let (began, steps, mut repairs) = (Instant::now(), &run.recording.steps, Vec::new());
        self.report_progress(
            index,
            Some(steps.len()),
            format!("step {} of {}: {}", index + 1, steps.len(), traced.what),
        );
        let next_picks = types_then_picks(run.recording, &steps[index], steps.get(index + 1));
        let result = self.replay_step(run, &steps[index], next_picks, traced, &mut repairs).await;
        traced.ms = began.elapsed().as_millis() as u64;
        let reply = match &result {
            Ok(outcome) if outcome.done.is_empty() => Some(outcome.clone()),
            _ if self.camera.is_none() => None,
            Ok(outcome) => self.report(outcome.clone(), Show::Changes(Churn::Ignore)).await.ok(),
            Err(_) => self.report(Outcome::default(), Show::Page).await.ok(),
        };
        if let Some(reply) = reply {
            traced.reply = reply.to_string();
            run.notices.extend(reply.notices.into_iter().filter(|notice| !matches!(notice, Notice::Dialog(_))));
        }
        match &result {
            Err(cause) => (traced.status, traced.error) = (StepStatus::Failed, cause.to_string()),
            Ok(_) if traced.status == StepStatus::NotRun => traced.status = StepStatus::Passed,
            Ok(_) => {}
        }
        self.complete_trace(traced, index + 1 == steps.len()).await;
        result.map(|_| repairs)
    }

    async fn replay_step(
        &mut self,
        run: &mut Run<'_>,
        step: &Step,
        next_picks: bool,
        traced: &mut Traced,
        repairs: &mut Vec<Repair>,
    ) -> Result<Outcome> {
        let values = run.recording.values_for(step, run.given);
        if let Some(recorder) = &mut self.recorder {
            let private = run.recording.secrets.iter().filter_map(|name| values.get(name));
            private.for_each(|value| recorder.draft.keep_private(value));
        }
        let recorded = run.recording.values_for(step, &Values::default());
        // A target that was named by a parameter is another element once that has another value.
        let is_sought = |target: &&Descriptor| {
            let words = Text::from(target.words.clone().unwrap_or_default());
            target.has_clues() && words.names().all(|name| values.get(name) == recorded.get(name))
        };
        let targets = if let StepKind::Act(action) = &step.kind { action.targets() } else { Vec::new() };
        let targets = Vec::from_iter(targets.into_iter().map(|(target, _)| target));
        let sought = Vec::from_iter(targets.iter().copied().filter(is_sought).chain(step.elements.values()));
        let found = match self.find_recorded(&sought, run.is_strict, traced, repairs).await {
            Err(Error::Lost(Lost::Gone { .. })) if step.if_present => return Ok(skip(traced)),
            found => found?,
        };
        let ref_of = |wanted: &Descriptor| sought.iter().position(|it| *it == wanted).map(|at| found[at].to_string());
        let mut refs = Values::default();
        step.elements.iter().for_each(|(name, element)| refs.insert(name, &ref_of(element).unwrap_or_default()));
        let mut step = step.clone();
        step.substitute(&refs);

        match step.kind {
            StepKind::Act(action) => {
                let is_awaited = found.is_empty() && targets.iter().any(|target| target.has_clues());
                let words = |target: &Descriptor| ref_of(target).or(target.words.clone()).unwrap_or_default();
                let action = action.map(|target, _| Target::with_values(&words(target), &values));
                let plan = Plan {
                    step: action::Step { action, if_present: step.if_present },
                    next_picks,
                    is_strict: run.is_strict,
                };
                let Ran { done, substitutes, harm } =
                    self.replay_action(plan, values, &mut run.tabs, is_awaited).await?;
                if done.is_skipped() {
                    return Ok(skip(traced));
                }
                repairs.extend(substitutes.into_iter().filter_map(|substitute| heal(substitute, &targets, traced)));
                traced.remarks.extend(done.remarks.iter().cloned());
                // A flow may be the test of just that, so it is named and stops nothing. The other harms show by themselves.
                traced.remarks.extend(harm.filter(|harm| *harm == ActError::FormRefused).map(|harm| harm.to_string()));
                Ok(Outcome { done: vec![done], ..Outcome::default() })
            }
            StepKind::Call { tool, arguments } => {
                let mut command = Command::from_call(&tool, arguments)?;
                if let Command::SwitchTab { tab } = &mut command {
                    *tab = self.await_tab(&mut run.tabs, *tab).await?;
                }
                match self.replay_call(command, values, &mut run.extracted).await {
                    Err(Error::Resolve(error)) if step.if_present && error.is_absent() => Ok(skip(traced)),
                    result => result,
                }
            }
        }
    }

    /// A target that `is_awaited` gets the usual time to appear, even if the step may be skipped.
    async fn replay_action(
        &mut self,
        Plan { mut step, next_picks, is_strict }: Plan,
        values: Values,
        tabs: &mut Tabs,
        is_awaited: bool,
    ) -> Result<Ran> {
        for text in step.action.texts_mut() {
            *text = Text::new(text.template(), &values)?;
        }
        if let Action::CloseTab { number: Some(number) } = &mut step.action {
            *number = self.await_tab(tabs, *number).await?;
        }
        self.record_steps_with(Some(values));
        let deadline = Instant::now() + PATIENCE;
        let may_skip = || step.if_present && (!is_awaited || Instant::now() >= deadline);
        let plan = |_: &Page| {
            Some(Plan { step: action::Step { if_present: may_skip(), ..step.clone() }, next_picks, is_strict })
        };
        self.run_step(plan, PATIENCE, None).await
    }

    /// The session's number for a tab of the flow, which the page may yet have to open.
    async fn await_tab(&mut self, tabs: &mut Tabs, wanted: u32) -> Result<u32> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let context = self.context()?;
            let numbers = tabs.numbers(&context).clone().into_iter().zip(1..);
            let open = Vec::from_iter(numbers.filter(|(number, _)| context.tab(*number).is_ok()));
            if let Some((number, _)) = open.iter().find(|(_, own)| *own == wanted) {
                return Ok(*number);
            }
            if Instant::now() >= deadline {
                return Err(BrowserError::NoSuchTab { wanted, open: open.iter().map(|(_, own)| *own).collect() }.into());
            }
            context.current().await?.await_change(deadline).await;
        }
    }

    /// The blocks and mocks of a flow stay in force, since the page that it leaves may depend on them.
    fn tell_of_rules_since(&mut self, earlier: &[Command]) {
        let added = self.interceptions().into_iter().filter(|rule| !earlier.contains(rule));
        let pattern =
            |rule| if let Command::Intercept { pattern, .. } = rule { Some(quote(&pattern, 60)) } else { None };
        let patterns = list(added.filter_map(pattern), 4, "other");
        if !patterns.is_empty() {
            self.notices.push(Notice::Note(format!("still mocked or blocked, until intercept stops it: {patterns}")));
        }
    }

    async fn replay_call(&mut self, command: Command, values: Values, extracted: &mut Vec<Answer>) -> Result<Outcome> {
        // The agent's pause before it looked is not in the recording, so an assertion gets a moment to come true.
        if let Command::Assert { condition, .. } = &command {
            match self.await_condition(&self.condition(&Text::filled(condition, &values))?, PATIENCE).await {
                Err(Error::TimedOut { actual, .. }) => return Err(RecordingError::Assertion(actual).into()),
                held => held?,
            }
        }
        let is_extraction = matches!(command, Command::Extract(_));
        let outcome = Box::pin(self.run_and_record(command, values)).await?;
        extracted.extend(outcome.answer.clone().filter(|_| is_extraction));
        Ok(outcome)
    }

    /// Gives each recorded element a ref, waiting for those that are not there yet.
    async fn find_recorded(
        &mut self,
        sought: &[&Descriptor],
        is_strict: bool,
        traced: &mut Traced,
        repairs: &mut Vec<Repair>,
    ) -> Result<Vec<Ref>> {
        let deadline = Instant::now() + PATIENCE;
        while !sought.is_empty() {
            let page = self.look().await?;
            let find = |target: &&Descriptor| match target.find(&page)? {
                Found { node, healed: true } if is_strict => {
                    let now = Label::with_ref(node, None).to_string();
                    Err(Error::from(RecordingError::Changed { was: target.to_string(), now }))
                }
                found => Ok(found),
            };
            match sought.iter().map(find).collect::<Result<Vec<_>>>() {
                Err(lost) if Instant::now() >= deadline => return Err(lost),
                Err(_) => self.tab().await?.await_change(deadline).await,
                Ok(found) => {
                    let healed = sought.iter().zip(&found).filter(|(_, found)| found.healed);
                    repairs.extend(healed.map(|(old, found)| heal_target(old, found.node, traced)));
                    return Ok(found.iter().map(|found| self.refs.of(found.node)).collect());
                }
            }
        }
        Ok(Vec::new())
    }
}

fn skip(traced: &mut Traced) -> Outcome {
    traced.status = StepStatus::Skipped;
    Outcome::default()
}

/// Marks a step as healed by `substitute`. Gives the repair, unless a parameter chose what it stands in for.
fn heal(substitute: Substitute, targets: &[&Descriptor], traced: &mut Traced) -> Option<Repair> {
    match substitute {
        Substitute::Target { place, page, key } => {
            let repair = heal_target(targets[place], page.find(key)?, traced);
            let words = Text::from(targets[place].words.clone().unwrap_or_default());
            words.names().next().is_none().then_some(repair)
        }
        Substitute::Option { wanted, name } => {
            traced.status = StepStatus::Healed;
            traced.remarks.push(format!("now {}", quote(&name, 80)));
            Some(Repair::Option { old: wanted, new: name })
        }
    }
}

fn heal_target(old: &Descriptor, node: Node<'_>, traced: &mut Traced) -> Repair {
    traced.status = StepStatus::Healed;
    traced.remarks.push(format!("now {}", Label::with_ref(node, None)));
    Repair::Target { old: old.clone().into(), new: old.renewed(node).into() }
}

/// Whether `step` types, and `next` picks from what that brings up. The fill must then leave the picking to it.
fn types_then_picks(recording: &Recording, step: &Step, next: Option<&Step>) -> bool {
    let (StepKind::Act(Action::Fill { text, .. }), Some(StepKind::Act(next))) =
        (&step.kind, next.map(|next| &next.kind))
    else {
        return false;
    };
    let recorded =
        Text::new(text.template(), &recording.values_for(step, &Values::default())).unwrap_or_else(|_| text.clone());
    picks_after(recorded.value(), next.map(|target, _| Target::literal(&target.to_string())))
}

/// Lets a secret serve the private parameter whose name it has in another letter case, as variables are written in capitals.
fn adopt_secrets(recording: &mut Recording, secrets: &[String], given: &Values) {
    for name in recording.parameters().into_iter().filter(|name| given.get(name).is_none()) {
        let is_private = recording.secrets.contains(&name) || !recording.values.contains_key(&name);
        if let Some(secret) = secrets.iter().find(|secret| is_private && secret.eq_ignore_ascii_case(&name)) {
            recording.steps.iter_mut().for_each(|step| step.rename(&name, secret));
            recording.secrets.insert(secret.clone());
        }
    }
}
