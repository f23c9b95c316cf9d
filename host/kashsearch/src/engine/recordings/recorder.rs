//! Notes what an agent does while a recording is under way. Only what went through is kept.

use std::collections::BTreeSet;

use kashsearch_core::dom::Key;
use kashsearch_core::intent::{self, Action, Values};
use kashsearch_core::page::{Node, Page};
use kashsearch_core::recording::{Deed, Descriptor, Draft, Step, TOOLS};
use serde_json::{Value, json};

use super::Tabs;
use crate::engine::session::Session;
use crate::{Answer, Command, Outcome, Result};

pub(in crate::engine) struct Recorder {
    pub(super) name: String,
    pub(super) draft: Draft,
    /// The kinds of step that had to be left out.
    pub(super) omitted: BTreeSet<&'static str>,
    /// The values of the intent that is running. Without them steps are a tool's own, such as `extract`'s paging.
    pub(super) values: Option<Values>,
    /// The page that was open at the start, until it is clear whether the flow needs it.
    opening: Option<String>,
    tabs: Tabs,
}

impl Recorder {
    pub(super) fn new(name: &str, secrets: Vec<String>, tabs: Tabs, page: Option<&Page>) -> Self {
        let opening = page.map(|page| page.url().to_owned()).filter(|url| !url.starts_with("about:"));
        Self { name: name.into(), draft: Draft::new(secrets), omitted: BTreeSet::new(), values: None, opening, tabs }
    }

    fn push(&mut self, step: Step, types_password: bool) {
        match &step.deed {
            Deed::Act(Action::GoTo { new_tab: false, .. }) => self.opening = None,
            Deed::Call { tool, .. } if tool == "navigate" => self.opening = None,
            // These prepare for a page that is yet to be opened.
            Deed::Call { tool, .. } if tool == "intercept" => {}
            Deed::Act(Action::Emulate { .. } | Action::Resize { .. }) => {}
            _ => {
                if let Some(step) = self.opening.take().and_then(|url| call(&Command::Navigate { url })) {
                    self.push(step, false);
                }
            }
        }
        self.draft.push(step, &self.values.clone().unwrap_or_default(), types_password);
    }
}

impl Session {
    /// Runs `command` and, if a recording is under way, adds it.
    pub(in crate::engine) async fn run_and_record(&mut self, command: Command) -> Result<Outcome> {
        if self.recorder.is_none() {
            return self.run(command).await;
        }
        let values = if let Command::Act { values, .. } = &command { Some(self.values(values)?) } else { None };
        self.record_steps_with(values);
        // Refs are described first, since the command may leave their page.
        let step = call(&command).and_then(|step| self.without_refs(step, self.latest.clone().as_deref()));
        let outcome = self.run(command.clone()).await?;

        match command {
            _ if matches!(&outcome.answer, Some(Answer::Verdict(verdict)) if !verdict.holds) => {}
            Command::Back {} => self.push(Deed::Act(Action::Back).into()),
            Command::Forward {} => self.push(Deed::Act(Action::Forward).into()),
            Command::Inject { .. } => self.omit("inject"),
            Command::SwitchTab { tab } => self.record_switch(tab),
            Command::Find { url, citation_id, .. } => {
                citation_id.into_iter().for_each(|tab| self.record_switch(tab));
                url.and_then(|url| call(&Command::Navigate { url })).into_iter().for_each(|step| self.push(step));
            }
            _ => step.into_iter().for_each(|step| self.push(step)),
        }
        Ok(outcome)
    }

    /// Says whether the steps that run from now on are the agent's own, and with which values.
    pub(super) fn record_steps_with(&mut self, values: Option<Values>) {
        if let Some(recorder) = &mut self.recorder {
            recorder.values = values;
        }
    }

    /// Adds a step that was done on `page` with the elements of `found`, or else skipped for want of them.
    pub(in crate::engine) fn record_step(&mut self, page: &Page, step: &intent::Step, found: Option<&Action<Key>>) {
        if self.recorder.as_ref().is_none_or(|recorder| recorder.values.is_none()) {
            return;
        }
        let nodes: Vec<_> = found.iter().flat_map(|it| it.targets()).filter_map(|(key, _)| page.find(*key)).collect();
        let mut described = nodes.iter().map(|node| Descriptor::of(*node));
        let action = step.action.try_map(|target, _| {
            let mut descriptor = described.next().unwrap_or_default();
            descriptor.words = Some(target.to_string()).filter(|_| !target.mentions_a_ref());
            Some(descriptor).filter(|descriptor| descriptor.has_clues() || descriptor.words.is_some()).ok_or(())
        });
        let Ok(mut action) = action else { return self.omit("a step with a ref that reached nothing") };

        let is_password = nodes.first().copied().or(page.focused()).is_some_and(Node::is_password);
        let types_password = match &mut action {
            Action::Fill { .. } => is_password,
            // Of two answers, the second is the password of HTTP authentication.
            Action::Dialog { answers, .. } => {
                answers.len() > 1 || answers.iter().any(|it| it.template().contains(" and "))
            }
            Action::Press { chords, .. }
                if is_password
                    && chords
                        .iter()
                        .any(|chord| chord.to_string().trim_start_matches("Shift+").chars().count() == 1) =>
            {
                return self.omit("a character pressed in a password field");
            }
            Action::CloseTab { number: Some(number) } => {
                let Some(own) = self.own_tab_number(*number) else { return };
                *number = own;
                false
            }
            _ => false,
        };
        let step = Step { if_present: step.if_present, ..Deed::Act(action).into() };
        if let Some((step, recorder)) = self.without_refs(step, Some(page)).zip(self.recorder.as_mut()) {
            recorder.push(step, types_password);
        }
    }

    /// A tab from before the recording will not be there at a replay, so its address is opened in a new one.
    fn record_switch(&mut self, number: u32) {
        if let Some(step) = self.own_tab_number(number).and_then(|tab| call(&Command::SwitchTab { tab })) {
            self.push(step);
        } else if let Some((recorder, page)) = self.recorder.as_mut().zip(self.latest.as_ref()) {
            recorder.tabs.numbers.push(number);
            recorder.push(Deed::Act(Action::GoTo { url: page.url().to_owned().into(), new_tab: true }).into(), false);
        }
    }

    fn own_tab_number(&mut self, number: u32) -> Option<u32> {
        let context = self.context().ok()?;
        let numbers = self.recorder.as_mut()?.tabs.numbers(&context);
        numbers.iter().zip(1..).find_map(|(known, own)| (*known == number).then_some(own))
    }

    fn without_refs(&mut self, mut step: Step, page: Option<&Page>) -> Option<Step> {
        let described = step.describe_refs(page.unwrap_or(&Page::blank()), &mut self.refs);
        described.inspect_err(|_| self.omit("a step with a ref that reached nothing")).ok().map(|()| step)
    }

    fn push(&mut self, step: Step) {
        if let Some(recorder) = &mut self.recorder {
            recorder.push(step, false);
        }
    }

    fn omit(&mut self, what: &'static str) {
        if let Some(recorder) = &mut self.recorder {
            recorder.omitted.insert(what);
        }
    }
}

/// `command` as a step, if it is of a tool that recordings hold.
fn call(command: &Command) -> Option<Step> {
    let Value::Object(mut arguments) = json!(command) else { return None };
    let tool = arguments.shift_remove("tool")?;
    Some(Deed::Call { tool: TOOLS.into_iter().find(|known| tool == *known)?.into(), arguments }.into())
}
