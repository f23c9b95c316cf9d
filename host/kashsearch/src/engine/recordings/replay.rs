//! Runs a recording, step by step, through the same code as an agent's own calls.

use std::time::Instant;

use kashsearch_browser::Error as BrowserError;
use kashsearch_language::action;
use kashsearch_language::action::Action;
use kashsearch_language::target::Target;
use kashsearch_page::Page;
use kashsearch_page::refs::{Label, Ref};
use kashsearch_recording::{Descriptor, Lost, Recording, Step, StepKind};
use kashsearch_report::notice::Notice;
use kashsearch_text::escape::quote;
use kashsearch_text::list;
use kashsearch_text::values::{Text, Values};

use super::Tabs;
use super::store::Store;
use crate::engine::act::{PATIENCE, Plan, picks_after};
use crate::engine::observe::Show;
use crate::engine::session::Session;
use crate::{
    Answer, Command, Done, Error, Outcome, RecordingError, Replay, ReplayFailure, ReplayedStep, Result, StepStatus,
};

/// One run of a recording.
struct Run<'a> {
    recording: &'a Recording,
    given: &'a Values,
    tabs: Tabs,
    /// What the steps have extracted.
    extracted: Vec<Answer>,
}

impl Session {
    pub(in crate::engine) async fn replay(&mut self, id: &str, values: &[String]) -> Result<Outcome> {
        let (mut loaded, given) = (Store::new(self).load(id.trim())?, &self.values(values)?);
        adopt_secrets(&mut loaded.recording, &self.secrets.names(), given);
        self.check_recording(&loaded, &Values::parse(values)?, given)?;
        let recording = &loaded.recording;
        let mut run = Run { recording, given, tabs: Tabs::of(&*self.start().await?).await?, extracted: Vec::new() };
        let earlier_rules = self.interceptions();
        self.scope = None;

        let mut steps: Vec<_> =
            recording.steps.iter().map(|step| ReplayedStep::new(step.to_string(), StepStatus::NotRun)).collect();
        let mut failure = None;
        for ((step, report), number) in recording.steps.iter().zip(&mut steps).zip(1..) {
            let (began, total) = (Instant::now(), recording.steps.len());
            self.report_progress(number - 1, Some(total), format!("step {number} of {total}: {}", report.what));
            report.status = StepStatus::Passed;
            let next_picks = types_then_picks(recording, step, recording.steps.get(number));
            let result = self.replay_step(&mut run, step, next_picks, report).await;
            report.ms = began.elapsed().as_millis() as u64;
            if let Err(cause) = result {
                failure = Some((number, report.what.clone(), cause));
                report.status = StepStatus::Failed;
                break;
            }
        }

        self.tell_of_rules_since(&earlier_rules);
        let outcome = Outcome::from(Answer::Replay(Replay { steps, extracted: run.extracted }));
        let Some((step, what, cause)) = failure else { return self.report(outcome, Show::Page).await };
        let is_lost = matches!(cause, Error::Browser(BrowserError::Disconnected));
        let so_far = if is_lost { outcome } else { self.report(outcome.clone(), Show::Page).await.unwrap_or(outcome) };
        Err(Error::Replay(Box::new(ReplayFailure { step, what, cause, so_far })))
    }

    async fn replay_step(
        &mut self,
        run: &mut Run<'_>,
        step: &Step,
        next_picks: bool,
        report: &mut ReplayedStep,
    ) -> Result<()> {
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
        let sought = targets.into_iter().map(|(target, _)| target).filter(is_sought).chain(step.elements.values());
        let sought: Vec<_> = sought.collect();
        let found = match self.find_recorded(&sought, report).await {
            Err(Error::Lost(Lost::Gone { .. })) if step.if_present => {
                report.status = StepStatus::Skipped;
                return Ok(());
            }
            found => found?,
        };
        let ref_of = |wanted: &Descriptor| sought.iter().position(|it| *it == wanted).map(|at| found[at].to_string());
        let mut refs = Values::default();
        step.elements.iter().for_each(|(name, element)| refs.insert(name, &ref_of(element).unwrap_or_default()));
        let mut step = step.clone();
        step.substitute(&refs);

        let is_skipped = match step.kind {
            StepKind::Act(action) => {
                let was_there = action.targets().iter().any(|(target, _)| target.has_clues());
                let words = |target: &Descriptor| ref_of(target).or(target.words.clone()).unwrap_or_default();
                let action = action.map(|target, _| Target::with_values(&words(target), &values));
                let step = action::Step { action, if_present: step.if_present };
                let done = self
                    .replay_action(Plan { step, next_picks }, values, &mut run.tabs, was_there && found.is_empty())
                    .await?;
                let is_skipped = done.is_skipped();
                report.remarks.extend(done.remarks.into_iter().filter(|_| !is_skipped));
                is_skipped
            }
            StepKind::Call { tool, arguments } => {
                let mut command = Command::from_call(&tool, arguments)?;
                if let Command::SwitchTab { tab } = &mut command {
                    *tab = self.await_tab(&mut run.tabs, *tab).await?;
                }
                match self.replay_call(command, values, &mut run.extracted).await {
                    Err(Error::Resolve(error)) if step.if_present && error.is_absent() => true,
                    result => result.map(|()| false)?,
                }
            }
        };
        if is_skipped {
            report.status = StepStatus::Skipped;
        }
        Ok(())
    }

    /// A target that `is_awaited` gets the usual time to appear, even if the step may be skipped.
    async fn replay_action(
        &mut self,
        Plan { mut step, next_picks }: Plan,
        values: Values,
        tabs: &mut Tabs,
        is_awaited: bool,
    ) -> Result<Done> {
        for text in step.action.texts_mut() {
            *text = Text::new(text.template(), &values)?;
        }
        if let Action::CloseTab { number: Some(number) } = &mut step.action {
            *number = self.await_tab(tabs, *number).await?;
        }
        self.record_steps_with(Some(values));
        let deadline = Instant::now() + PATIENCE;
        let may_skip = || step.if_present && (!is_awaited || Instant::now() >= deadline);
        let plan = |_: &Page| Some(Plan { step: action::Step { if_present: may_skip(), ..step.clone() }, next_picks });
        Ok(self.run_step(plan, PATIENCE, None).await?.done)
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

    async fn replay_call(&mut self, command: Command, values: Values, extracted: &mut Vec<Answer>) -> Result<()> {
        // The agent's pause before it looked is not in the recording, so an assertion gets a moment to come true.
        if let Command::Assert { condition } = &command {
            match self.await_condition(&self.condition(&Text::filled(condition, &values))?, PATIENCE).await {
                Err(Error::TimedOut { actual, .. }) => return Err(RecordingError::Assertion(actual).into()),
                held => held?,
            }
        }
        let is_extraction = matches!(command, Command::Extract(_));
        let outcome = Box::pin(self.run_and_record(command, values)).await?;
        self.notices.extend(outcome.notices.into_iter().filter(|notice| !matches!(notice, Notice::Dialog(_))));
        extracted.extend(outcome.answer.filter(|_| is_extraction));
        Ok(())
    }

    /// Gives each recorded element a ref, waiting for those that are not there yet.
    async fn find_recorded(&mut self, sought: &[&Descriptor], report: &mut ReplayedStep) -> Result<Vec<Ref>> {
        let deadline = Instant::now() + PATIENCE;
        while !sought.is_empty() {
            let page = self.look().await?;
            match sought.iter().map(|target| target.find(&page)).collect::<Result<Vec<_>, _>>() {
                Err(lost) if Instant::now() >= deadline => return Err(lost.into()),
                Err(_) => self.tab().await?.await_change(deadline).await,
                Ok(found) => {
                    for healed in found.iter().filter(|found| found.healed) {
                        report.status = StepStatus::Healed;
                        report.remarks.push(format!("now {}", Label::with_ref(healed.node, None)));
                    }
                    return Ok(found.iter().map(|found| self.refs.of(found.node)).collect());
                }
            }
        }
        Ok(Vec::new())
    }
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
