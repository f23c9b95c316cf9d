//! Runs a recording, step by step, through the same code as an agent's own calls.
//!
//! Invariant: whatever can be checked without a page is checked before the first step, so that a fault in the file
//! never leaves a flow half done.

use std::time::Instant;

use kashsearch_browser::Error as BrowserError;
use kashsearch_core::condition::Condition;
use kashsearch_core::intent::{self, Action, Target, Text, Values};
use kashsearch_core::notation::{Label, list, quote};
use kashsearch_core::notice::Notice;
use kashsearch_core::recording::{Deed, Descriptor, FormatError, Lost, Recording, Step, TEXT_ARGUMENTS};
use kashsearch_core::refs::Ref;
use kashsearch_core::text::count;
use serde_json::{Map, Value};

use super::Tabs;
use super::store::{Loaded, Store, malformed};
use crate::engine::act::{PATIENCE, picks_after};
use crate::engine::observe::Show;
use crate::engine::session::Session;
use crate::{Answer, Command, Error, Outcome, RecordingError, Replay, ReplayFailure, ReplayedStep, Result, StepStatus};

/// How many steps `record show` spells out.
const MAX_SHOWN: usize = 100;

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
        let loaded = Store::new(self).load(id.trim())?;
        check(&loaded, &Values::parse(values)?, &self.values(values)?)?;
        let (recording, given) = (&loaded.recording, &self.values(values)?);
        let mut run = Run { recording, given, tabs: Tabs::of(&*self.start().await?).await?, extracted: Vec::new() };
        self.scope = None;

        let mut steps: Vec<_> =
            recording.steps.iter().map(|step| ReplayedStep::new(step.to_string(), StepStatus::NotRun)).collect();
        let mut failure = None;
        for ((step, report), number) in recording.steps.iter().zip(&mut steps).zip(1..) {
            let began = Instant::now();
            report.status = StepStatus::Passed;
            self.next_step_picks = types_then_picks(recording, step, recording.steps.get(number));
            let result = self.replay_step(&mut run, step, report).await;
            self.next_step_picks = false;
            report.ms = began.elapsed().as_millis() as u64;
            if let Err(cause) = result {
                failure = Some((number, report.what.clone(), cause));
                report.status = StepStatus::Failed;
                break;
            }
        }

        let outcome = Outcome::from(Answer::Replay(Replay { steps, extracted: run.extracted }));
        let Some((step, what, cause)) = failure else { return self.report(outcome, Show::Page).await };
        let is_lost = matches!(cause, Error::Browser(BrowserError::Disconnected));
        let so_far = if is_lost { outcome } else { self.report(outcome.clone(), Show::Page).await.unwrap_or(outcome) };
        Err(Error::Replay(Box::new(ReplayFailure { step, what, cause, so_far })))
    }

    async fn replay_step(&mut self, run: &mut Run<'_>, step: &Step, report: &mut ReplayedStep) -> Result<()> {
        let mut values = run.recording.values_for(step, run.given);
        let recorded = run.recording.values_for(step, &Values::default());
        // A target that was named by a parameter is another element once that has another value.
        let is_sought = |target: &&Descriptor| {
            let words = Text::from(target.words.clone().unwrap_or_default());
            target.has_clues() && words.names().all(|name| values.get(name) == recorded.get(name))
        };
        let targets = if let Deed::Act(action) = &step.deed { action.targets() } else { Vec::new() };
        let sought = targets.into_iter().map(|(target, _)| target).filter(is_sought).chain(step.elements.values());
        let sought: Vec<_> = sought.collect();
        let found = match self.find_recorded(&sought, step.if_present, report).await {
            Err(Error::Lost(Lost::Gone { .. })) if step.if_present => {
                report.status = StepStatus::Skipped;
                return Ok(());
            }
            found => found?,
        };
        let ref_of = |wanted: &Descriptor| sought.iter().position(|it| *it == wanted).map(|at| found[at].to_string());
        step.elements.iter().for_each(|(name, element)| values.insert(name, &ref_of(element).unwrap_or_default()));

        let mut real_number = |session: &mut Self, own: &mut u32| {
            let numbers = run.tabs.numbers(&*session.context()?).iter().zip(1..);
            let open = || BrowserError::NoSuchTab { wanted: *own, open: numbers.clone().map(|(_, own)| own).collect() };
            *own = *numbers.clone().find(|(_, number)| number == own).ok_or_else(open)?.0;
            Result::<()>::Ok(())
        };
        match &step.deed {
            Deed::Act(action) => {
                let words = |target: &Descriptor| ref_of(target).or(target.words.clone()).unwrap_or_default();
                let mut action = action.map(|target, _| Target::with_values(&words(target), &values));
                for text in action.texts_mut() {
                    *text = Text::new(text.template(), &values)?;
                }
                if let Action::CloseTab { number: Some(number) } = &mut action {
                    real_number(self, number)?;
                }
                self.record_steps_with(Some(values));
                let step = intent::Step { action, if_present: step.if_present };
                let done = self.run_read_step(|_| Some(step.clone()), PATIENCE).await?;
                if done.remarks.iter().any(|remark| remark.starts_with("skipped")) {
                    report.status = StepStatus::Skipped;
                } else {
                    report.remarks.extend(done.remarks);
                }
                Ok(())
            }
            Deed::Call { tool, arguments } => {
                let mut command = command(tool, arguments, &values)?;
                if let Command::SwitchTab { tab } = &mut command {
                    real_number(self, tab)?;
                }
                self.replay_call(command, &mut run.extracted).await
            }
        }
    }

    async fn replay_call(&mut self, command: Command, extracted: &mut Vec<Answer>) -> Result<()> {
        // The agent's pause before it looked is not in the recording, so an assertion gets a moment to come true.
        if let Command::Assert { condition } = &command {
            match self.await_condition(&condition.parse()?, PATIENCE).await {
                Err(Error::TimedOut { actual, .. }) => return Err(RecordingError::Assertion(actual).into()),
                held => held?,
            }
        }
        let is_extraction = matches!(command, Command::Extract(_));
        let outcome = Box::pin(self.run_and_record(command)).await?;
        self.notices.extend(outcome.notices.into_iter().filter(|notice| !matches!(notice, Notice::Dialog(_))));
        extracted.extend(outcome.answer.filter(|_| is_extraction));
        Ok(())
    }

    /// Gives each recorded element a ref, waiting for those that are not there yet unless they are `optional`.
    async fn find_recorded(
        &mut self,
        sought: &[&Descriptor],
        optional: bool,
        report: &mut ReplayedStep,
    ) -> Result<Vec<Ref>> {
        let deadline = Instant::now() + PATIENCE;
        while !sought.is_empty() {
            let page = self.look().await?;
            match sought.iter().map(|target| target.find(&page)).collect::<Result<Vec<_>, _>>() {
                Err(lost) if optional || Instant::now() >= deadline => return Err(lost.into()),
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
    let (Deed::Act(Action::Fill { text, .. }), Some(Deed::Act(next))) = (&step.deed, next.map(|next| &next.deed))
    else {
        return false;
    };
    let recorded =
        Text::new(text.template(), &recording.values_for(step, &Values::default())).unwrap_or_else(|_| text.clone());
    picks_after(recorded.value(), next.map(|target, _| Target::literal(&target.to_string())))
}

/// Checks that every call is well formed, that every parameter has a value, and that each one `asked` for exists.
fn check(Loaded { path, recording }: &Loaded, asked: &Values, given: &Values) -> Result<()> {
    let parameters = recording.parameters();
    if let Some((name, _)) = asked.iter().find(|(name, _)| !parameters.contains(*name)) {
        return Err(RecordingError::NoParameter { name: name.into(), known: list(parameters, 20, "other") }.into());
    }
    for (step, number) in recording.steps.iter().zip(1..) {
        let mut values = recording.values_for(step, given);
        if let Some(name) = step.parameters().into_iter().find(|name| values.get(name).is_none()) {
            return Err(RecordingError::NoValue(name).into());
        }
        step.elements.keys().for_each(|name| values.insert(name, "e0"));
        let checked = match &step.deed {
            Deed::Call { tool, arguments } => command(tool, arguments, &values).and_then(|command| match command {
                Command::Assert { condition } | Command::Watch { condition, .. } => {
                    Ok(condition.parse::<Condition>().map(drop)?)
                }
                _ => Ok(()),
            }),
            Deed::Act(_) => Ok(()),
        };
        let fault = |error| FormatError::Malformed { line: step.line, cause: format!("step {number}: {error}") };
        checked.map_err(fault).map_err(malformed(path))?;
    }
    Ok(())
}

fn command(tool: &str, arguments: &Map<String, Value>, values: &Values) -> Result<Command> {
    let mut arguments = arguments.clone();
    for key in TEXT_ARGUMENTS {
        if let Some(Value::String(text)) = arguments.get_mut(key) {
            *text = Text::new(text, values)?.value().into();
        }
    }
    crate::mcp::tools::command(tool, arguments)
}

/// A recording in a line a step.
pub(super) fn outline(Loaded { path, recording }: &Loaded) -> String {
    let mut lines = vec![path.display().to_string()];
    let parameter = |name: String| match recording.values.get(&name).filter(|_| !recording.secrets.contains(&name)) {
        Some(value) => format!("{name}={}", quote(value, 40)),
        None => name,
    };
    let parameters = list(recording.parameters().into_iter().map(parameter), MAX_SHOWN, "other");
    lines.extend((!parameters.is_empty()).then(|| format!("values: {parameters}")));
    lines.extend(recording.steps.iter().zip(1..=MAX_SHOWN).map(|(step, number)| format!("{number}. {step}")));
    let rest = recording.steps.len().saturating_sub(MAX_SHOWN);
    lines.extend((rest > 0).then(|| format!("[more: {}]", count(rest, "step"))));
    lines.join("\n")
}
