//! Notes what an agent does while a recording is under way. Only what went through is kept.

use std::collections::BTreeSet;

use kashsearch_language::action;
use kashsearch_language::action::Action;
use kashsearch_page::dom::Key;
use kashsearch_page::{Node, Page};
use kashsearch_recording::{Defaults, Descriptor, Draft, Privacy, Recording, Repair, Step, StepKind, TOOLS};
use kashsearch_text::values::Values;
use serde_json::{Value, json};

use super::Tabs;
use super::backup::Backup;
use super::store::Store;
use crate::engine::act::Substitute;
use crate::engine::session::Session;
use crate::{Answer, Command, Outcome, Result, Secrets};

pub(in crate::engine) struct Recorder {
    pub(super) name: String,
    pub(super) draft: Draft,
    /// The kinds of step that had to be left out.
    pub(super) omitted: BTreeSet<&'static str>,
    /// The values of the intent that is running. Without them steps are a tool's own, such as `extract`'s paging.
    pub(super) values: Option<Values>,
    /// Whether the dialog that was last answered asked for a name and a password.
    has_signed_in: bool,
    /// The blocks and mocks that were in force at the start, until there is a step for them to precede.
    rules: Vec<Step>,
    /// The way to the page and scope of the start, until it is clear whether the flow needs them.
    opening: Vec<Step>,
    tabs: Tabs,
    /// The flow's number for the tab that the last step ended in.
    tab: u32,
    pub(super) backup: Option<Backup>,
}

impl Recorder {
    /// The recording as it stands, the content of its file, and its passwords.
    pub(super) fn so_far(&self, secrets: &Secrets) -> (Recording, Value, Defaults) {
        let (recording, passwords) = self.draft.finish(secrets);
        let mut content = recording.to_json();
        secrets.scrub_json(&mut content["steps"]);
        (recording, content, passwords)
    }

    fn push(&mut self, step: Step, values: &Values, privacy: Privacy) {
        let mut earlier = std::mem::take(&mut self.rules);
        match &step.kind {
            StepKind::Act(Action::GoTo { new_tab: false, .. }) => self.opening.clear(),
            StepKind::Call { tool, .. } if tool == "navigate" => self.opening.clear(),
            // These prepare for a page that is yet to be opened.
            StepKind::Call { tool, .. } if tool == "intercept" => {}
            StepKind::Act(Action::Emulate { .. } | Action::Resize { .. }) => {}
            _ => earlier.append(&mut self.opening),
        }
        earlier.into_iter().for_each(|step| self.draft.push(step, &Values::default(), Privacy::Shared));
        self.draft.push(step, values, privacy);
    }
}

impl Session {
    /// Starts a recording from the page, the scope and the rules that there are.
    pub(super) async fn begin_recording(&mut self, name: &str) -> Result<()> {
        let tabs = Tabs::of(&*self.start().await?).await?;
        let page = self.look_unless_blocked().await?;
        let mut opening = Vec::new();
        if let Some(page) = page.filter(|page| !page.url().starts_with("about:")) {
            opening.extend(call(&Command::Navigate { url: self.unmasked_url().await? }));
            let scope = self.scope.as_ref().and_then(|scope| call(&Command::Scope { region: scope.words.clone() }));
            opening.extend(scope.and_then(|step| self.without_refs(step, Some(&page))));
        }
        self.recorder = Some(Recorder {
            name: name.into(),
            draft: Draft::new(self.secrets.names()),
            omitted: BTreeSet::new(),
            values: None,
            has_signed_in: false,
            rules: self.interceptions().iter().filter_map(call).collect(),
            opening,
            tabs,
            tab: 1,
            backup: None,
        });
        Ok(())
    }

    /// Runs `command` with `values` and, if a recording is under way, adds it.
    pub(in crate::engine) async fn run_and_record(
        &mut self,
        mut command: Command,
        mut values: Values,
    ) -> Result<Outcome> {
        // A recording keeps a condition's values apart from its step, as parameters.
        if let Command::Assert { values: own, .. } | Command::Watch { values: own, .. } = &mut command {
            self.values(&std::mem::take(own))?.iter().for_each(|(name, value)| values.insert(name, value));
            self.secrets.add_to(&mut values);
        }
        if self.recorder.is_none() {
            return self.run(command, &values).await;
        }
        let own = if let Command::Act { values, .. } = &command { Some(self.values(values)?) } else { None };
        self.record_steps_with(own);
        // Refs are described first, since the command may leave their page.
        let step = call(&command).and_then(|step| self.without_refs(step, self.latest.clone().as_deref()));
        let outcome = self.run(command.clone(), &values).await?;

        match command {
            _ if matches!(&outcome.answer, Some(Answer::Verdict(verdict)) if !verdict.holds) => {}
            Command::Back {} => self.push(Some(StepKind::Act(Action::Back).into()), &values),
            Command::Forward {} => self.push(Some(StepKind::Act(Action::Forward).into()), &values),
            Command::Inject { .. } => self.omit("inject"),
            Command::SwitchTab { tab } => self.record_switch(tab).await,
            Command::Find { url, citation_id, .. } => {
                if let Some(tab) = citation_id {
                    self.record_switch(tab).await;
                }
                self.push(url.and_then(|url| call(&Command::Navigate { url })), &values);
            }
            _ => self.push(step, &values),
        }
        Ok(outcome)
    }

    /// Says whether the dialog that is being answered takes a password.
    pub(in crate::engine) fn record_sign_in(&mut self, signs_in: bool) {
        if let Some(recorder) = &mut self.recorder {
            recorder.has_signed_in = signs_in;
        }
    }

    /// Says whether the steps that run from now on are the agent's own, and with which values.
    pub(super) fn record_steps_with(&mut self, values: Option<Values>) {
        if let Some(recorder) = &mut self.recorder {
            recorder.values = values;
        }
    }

    /// Adds a step that was done on `page` with the elements of `found`, or else skipped for want of them.
    pub(in crate::engine) fn record_step(
        &mut self,
        page: &Page,
        step: &action::Step,
        found: Option<&Action<Key>>,
        substitutes: &[Substitute],
    ) {
        let Some(Recorder { values: Some(values), has_signed_in, .. }) = &self.recorder else { return };
        let (values, has_signed_in) = (values.clone(), *has_signed_in);
        let nodes: Vec<_> = found.iter().flat_map(|it| it.targets()).filter_map(|(key, _)| page.find(*key)).collect();
        let mut undescribed = nodes.iter();
        let action = step.action.try_map(|target, _| {
            let mut descriptor = undescribed.next().map(|node| Descriptor::as_named(*node, target)).unwrap_or_default();
            descriptor.words =
                Some(target.to_string()).filter(|_| target.as_ref().is_none() && target.refs().is_empty());
            Some(descriptor).filter(|descriptor| descriptor.has_clues() || descriptor.words.is_some()).ok_or(())
        });
        let Ok(mut action) = action else { return self.omit("a step with a ref that reached nothing") };

        let is_password = nodes.first().copied().or(page.focused()).is_some_and(Node::is_password);
        let privacy = match &mut action {
            // What a skipped step would have typed into is unknown, so it may have been a password field.
            Action::Fill { target, .. } if found.is_none() => {
                let names_password = target.as_ref().is_some_and(|it| it.to_string().to_lowercase().contains("pass"));
                if names_password { Privacy::Password } else { Privacy::Private }
            }
            Action::Dialog { answers, .. } if found.is_none() => {
                let signs_in = answers.len() > 1 || answers.iter().any(|answer| answer.value().contains(" and "));
                if signs_in { Privacy::Password } else { Privacy::Private }
            }
            Action::Type { .. } | Action::Replace { .. } if found.is_none() => Privacy::Private,
            Action::Fill { .. } | Action::Type { .. } if is_password => Privacy::Password,
            Action::Dialog { .. } if has_signed_in => Privacy::Password,
            Action::Press { chords, .. }
                if (is_password || found.is_none())
                    && chords
                        .iter()
                        .any(|chord| chord.to_string().trim_start_matches("Shift+").chars().count() == 1) =>
            {
                return self.omit("a character pressed in what may be a password field");
            }
            Action::CloseTab { number: Some(number) } => {
                let Some(own) = self.own_tab_number(*number) else { return };
                *number = own;
                Privacy::Shared
            }
            _ => Privacy::Shared,
        };
        let mut step = Step { if_present: step.if_present, ..StepKind::Act(action).into() };
        // A replay is to ask for the very option that was picked.
        for substitute in substitutes {
            if let Substitute::Option { wanted, name } = substitute {
                step.repair(&Repair::Option { old: wanted.clone(), new: name.clone() });
            }
        }
        if let Some(step) = self.without_refs(step, Some(page)) {
            self.push_with(step, &values, privacy);
        }
    }

    /// A tab from before the recording will not be there at a replay, so its address is opened in a new one.
    async fn record_switch(&mut self, number: u32) {
        if let Some(tab) = self.own_tab_number(number) {
            self.push(call(&Command::SwitchTab { tab }), &Values::default());
        } else if let Some((url, recorder)) = self.unmasked_url().await.ok().zip(self.recorder.as_mut()) {
            recorder.tabs.numbers.push(number);
            self.push(Some(StepKind::Act(Action::GoTo { url: url.into(), new_tab: true }).into()), &Values::default());
        }
    }

    fn own_tab_number(&mut self, number: u32) -> Option<u32> {
        let context = self.living_context()?;
        let numbers = self.recorder.as_mut()?.tabs.numbers(&context);
        numbers.iter().zip(1..).find_map(|(known, own)| (*known == number).then_some(own))
    }

    fn without_refs(&mut self, mut step: Step, page: Option<&Page>) -> Option<Step> {
        let described = step.describe_refs(page.unwrap_or(&Page::blank()), &mut self.refs);
        described.inspect_err(|_| self.omit("a step with a ref that reached nothing")).ok().map(|()| step)
    }

    fn push(&mut self, step: Option<Step>, values: &Values) {
        step.into_iter().for_each(|step| self.push_with(step, values, Privacy::Shared));
    }

    fn push_with(&mut self, mut step: Step, values: &Values, privacy: Privacy) {
        let current = self.living_context().and_then(|context| context.current_number());
        let (tab, store) = (current.and_then(|number| self.own_tab_number(number)), Store::new(self));
        let Some(recorder) = &mut self.recorder else { return };
        let is_switch = matches!(&step.kind, StepKind::Call { tool, .. } if tool == "switch_tab");
        step.then_tab = tab.filter(|tab| std::mem::replace(&mut recorder.tab, *tab) != *tab && !is_switch);
        recorder.push(step, values, privacy);

        let (_, content, passwords) = recorder.so_far(&self.secrets);
        // `stop` will meet the same fault, and says so to the agent.
        if let Err(error) = store.back_up(&mut recorder.backup, &recorder.name, &content, &passwords) {
            tracing::warn!("the recording has no backup: {error}");
        }
    }

    /// Notes that `what` has happened, which no recording can hold.
    pub(in crate::engine) fn omit(&mut self, what: &'static str) {
        if let Some(recorder) = &mut self.recorder {
            recorder.omitted.insert(what);
        }
    }
}

/// `command` as a step, if it is of a tool that recordings hold.
fn call(command: &Command) -> Option<Step> {
    let Value::Object(mut arguments) = json!(command) else { return None };
    let tool = arguments.shift_remove("tool")?;
    Some(StepKind::Call { tool: TOOLS.into_iter().find(|known| tool == *known)?.into(), arguments }.into())
}
