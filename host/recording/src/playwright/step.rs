//! One step as statements.

use std::collections::BTreeSet;

use kashsearch_language::action::{Action, ClickKind, Direction, Distance, Emulation, Motion, Offset, Purpose};
use kashsearch_language::field::input_value;
use kashsearch_language::keys::Chord;
use kashsearch_language::target::Target;
use kashsearch_text::values::{Text, Values};
use serde_json::{Map, Value};

use super::Code;
use super::code::{Constants, string};
use crate::clue::Clue;
use crate::{Descriptor, Recording, Step, StepKind};

/// How long `watch` and `wait for` wait unless they are told otherwise, in milliseconds.
const WAIT: u64 = 10_000;

/// One step, and the test that it is written into.
pub(super) struct Writer<'a> {
    pub recording: &'a Recording,
    pub step: &'a Step,
    pub constants: &'a Constants<'a>,
    /// The statements that the test begins with.
    pub setup: &'a mut BTreeSet<&'static str>,
    /// The options of its browser context.
    pub options: &'a mut Vec<String>,
}

/// A target, with its locator.
struct Located<'a> {
    target: &'a Descriptor,
    code: String,
}

impl std::fmt::Display for Located<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.code)
    }
}

impl Writer<'_> {
    /// The statements for the step, which comes before the `later` ones.
    pub fn write(&mut self, later: &[Step]) -> Code<Vec<String>> {
        let step = self.step;
        let (mut lines, awaited) = match &step.kind {
            StepKind::Act(Action::Dialog { .. }) => return self.await_dialog(later),
            StepKind::Act(action) => {
                let action = action
                    .try_map(|target, purpose| Code::Ok(Located { target, code: self.locator(target, purpose)? }))?;
                (self.action(&action)?, action.targets().first().map(|(first, _)| first.code.clone()))
            }
            StepKind::Call { tool, arguments } => (self.call(tool, arguments)?, None),
        };
        if let Some(tab) = step.then_tab.filter(|_| !matches!(step.kind, StepKind::Act(Action::GoTo { .. }))) {
            lines.push(format!("page = {};", self.tab(tab.into())));
        }
        if let Some(awaited) = awaited.filter(|_| step.if_present) {
            let inner = lines.into_iter().map(|line| format!("  {line}"));
            lines =
                [format!("if (await appears({awaited})) {{")].into_iter().chain(inner).chain(["}".into()]).collect();
        }
        // A dialog holds up the action that opens it, so its answer has to be ready.
        let answers =
            later.iter().map_while(|step| Writer { step, setup: self.setup, options: self.options, ..*self }.answer());
        Ok(answers.flatten().chain(lines).collect())
    }

    fn action(&mut self, action: &Action<Located<'_>>) -> Code<Vec<String>> {
        let list = |texts: &[Text]| {
            format!("[{}]", Vec::from_iter(texts.iter().map(|it| self.text(it.template()))).join(", "))
        };
        let call = match action {
            Action::Click { target, kind: ClickKind::Single, at: None }
                if target.target.clue(Clue::Role) == "option" =>
            {
                choose(target)
            }
            Action::Click { target, kind, at } => {
                let button = (*kind == ClickKind::Right).then(|| "button: 'right'".to_owned());
                let options = Vec::from_iter(button.into_iter().chain(at.map(|at| format!("position: {}", point(at)))));
                let options = if options.is_empty() { String::new() } else { format!("{{ {} }}", options.join(", ")) };
                format!("{target}.{}({options})", if *kind == ClickKind::Double { "dblclick" } else { "click" })
            }
            Action::Hover { target } => format!("{target}.hover()"),
            Action::Fill { target: None, text } => {
                format!("page.locator(':focus').fill({})", self.text(text.template()))
            }
            Action::Fill { target: Some(target), text } => self.fill(target, text)?,
            Action::Type { text } => {
                let call = if text.template().contains('\n') { "insertText" } else { "type" };
                format!("page.keyboard.{call}({})", self.text(text.template()))
            }
            Action::Highlight { target, text } => {
                format!("highlight({}, {})", holder(target.as_ref()), self.text(text.template()))
            }
            Action::Replace { target, texts: [old, new] } => {
                let (old, new) = (self.text(old.template()), self.text(new.template()));
                format!("replace({}, {old}, {new})", holder(target.as_ref()))
            }
            Action::Select { target, options } if target.target.clue(Clue::Role) == "select" => {
                format!("{target}.selectOption({})", list(options))
            }
            Action::Select { target, options } => format!("select({target}, {})", list(options)),
            Action::Choose { target } => choose(target),
            Action::Check { target, on } => format!("{target}.{}()", if *on { "check" } else { "uncheck" }),
            Action::Press { chords, target } => {
                let keyboard = |first| target.as_ref().filter(|_| first).map_or("page.keyboard", |target| &target.code);
                let press = |(at, chord)| format!("await {}.press({});", keyboard(at == 0), string(&keys(chord)));
                return Ok(chords.iter().enumerate().map(press).collect());
            }
            Action::Scroll { motion, within } => scroll(*motion, within.as_ref()),
            Action::ScrollTo { target } => format!("{target}.scrollIntoViewIfNeeded()"),
            Action::DragTo { target, to, at } => {
                let position = at.map(|at| format!(", targetPosition: {}", point(at))).unwrap_or_default();
                format!("{target}.dragTo({to}, {{ steps: 10{position} }})")
            }
            Action::DragBy { target, by } => format!("dragBy({target}, {})", point(*by)),
            Action::Upload { paths, target: None } => {
                format!("page.locator('input[type=file]').setInputFiles({})", list(paths))
            }
            Action::Upload { paths, target: Some(target) } if target.target.clue(Clue::Role) == "file" => {
                format!("{target}.setInputFiles({})", list(paths))
            }
            Action::Upload { paths, target: Some(target) } => format!("upload({target}, {})", list(paths)),
            Action::WaitFor { condition } => return self.condition(condition.template(), Some(WAIT)),
            Action::Assert { condition } => return self.condition(condition.template(), None),
            Action::Wait { seconds } => format!("page.waitForTimeout({})", (seconds * 1000.0).round()),
            Action::GoTo { url, new_tab: false } => format!("page.goto({})", self.address(url.template())),
            Action::GoTo { url, new_tab: true } => {
                return Ok(vec![format!("page = await openTab(context, {});", self.address(url.template()))]);
            }
            Action::Reload => "page.reload()".into(),
            Action::Back => "page.goBack()".into(),
            Action::Forward => "page.goForward()".into(),
            Action::Resize { width, height } => format!("page.setViewportSize({{ width: {width}, height: {height} }})"),
            Action::Emulate { what: Emulation::Dark } => "page.emulateMedia({ colorScheme: 'dark' })".into(),
            Action::Emulate { what: Emulation::Light } => "page.emulateMedia({ colorScheme: 'light' })".into(),
            Action::Emulate { what } => format!("emulate(page, {})", string(&format!("{what:?}").to_lowercase())),
            Action::CloseTab { number } => {
                let tab = number.map_or("page".into(), |number| format!("({})", self.tab(number.into())));
                let fall_back = "if (page.isClosed()) page = context.pages().at(-1) ?? (await context.newPage());";
                let fall_back = self.step.then_tab.is_none().then(|| fall_back.into());
                return Ok([format!("await {tab}.close();")].into_iter().chain(fall_back).collect());
            }
            Action::Dialog { .. } => unreachable!("a dialog is answered from the step before it"),
        };
        Ok(vec![format!("await {call};")])
    }

    fn fill(&self, field: &Located<'_>, text: &Text) -> Code {
        let (kind, mut recorded) = (field.target.clue(Clue::Type), Values::default());
        text.names().for_each(|name| self.recorded(name).into_iter().for_each(|value| recorded.insert(name, value)));
        let given = recorded.fill(text.template());
        let code = match input_value(kind, &given) {
            Ok(value) if value != given && text.names().next().is_some() => {
                return Err(format!("Playwright takes this value only as {value}; make that the parameter's value"));
            }
            Ok(value) if value != given => string(&value),
            _ => self.text(text.template()),
        };
        Ok(match field.target.clue(Clue::Role) {
            "textbox" | "slider" | "combobox" => format!("{field}.fill({code})"),
            "select" => format!("{field}.selectOption({code})"),
            _ => format!("enter({field}, {code})"),
        })
    }

    fn call(&mut self, tool: &str, arguments: &Map<String, Value>) -> Code<Vec<String>> {
        let text = |name: &str| arguments.get(name).and_then(Value::as_str).ok_or(format!("it has no {name}"));
        // A person may have put a number in quotes.
        let number = |name: &str| arguments.get(name)?.to_string().trim_matches(['"', ' ']).parse::<u64>().ok();
        let line = match tool {
            "navigate" => format!("await page.goto({});", self.address(text("url")?)),
            "assert" => return self.condition(text("condition")?, None),
            "watch" => return self.condition(text("condition")?, Some(number("timeout").unwrap_or(WAIT))),
            "switch_tab" => format!("page = {};", self.tab(number("tabId").ok_or("it has no tabId")?)),
            // A recorded target needs no scope to be found, so all that is left of one is that its region is there.
            "scope" if self.step.if_present || text("region")?.trim().eq_ignore_ascii_case("page") => {
                return Ok(Vec::new());
            }
            "scope" => {
                let region = self.by_words(&Target::new(text("region")?), Purpose::Region)?;
                format!("await expect({region}.first()).toBeVisible();")
            }
            "intercept" => {
                let pattern = format!("requests({})", self.text(text("pattern")?));
                match (text("action").ok(), number("status"), text("body").ok()) {
                    (Some("block"), ..) => format!("await context.route({pattern}, (route) => route.abort());"),
                    (Some("stop"), ..) if text("pattern")? == "*" => "await context.unrouteAll();".into(),
                    (Some("stop"), ..) => format!("await context.unroute({pattern});"),
                    // Watching changes nothing, and Playwright's trace has every request.
                    (None, None, None) => return Ok(Vec::new()),
                    (_, status, body) => {
                        format!(
                            "await mock(context, {pattern}, {}, {});",
                            status.unwrap_or(200),
                            self.text(body.unwrap_or_default())
                        )
                    }
                }
            }
            "extract"
                if text("what")?.trim() == "text" && arguments.values().filter(|it| !it.is_null()).count() == 1 =>
            {
                "await test.info().attach('text', { body: await page.locator('body').innerText() });".into()
            }
            _ => {
                return Err(
                    "Playwright has no extractors; only `extract text`, with no other argument, is exported".into()
                );
            }
        };
        Ok(vec![line])
    }

    /// What readies the answer, if the step answers a dialog. A sign-in is an option of the context instead.
    fn answer(&mut self) -> Option<Option<String>> {
        let StepKind::Act(Action::Dialog { accept, answers }) = &self.step.kind else { return None };
        if let Some([name, password]) = self.credentials() {
            let (name, password) = (self.text(name.template()), self.text(password.template()));
            self.options.push(format!("httpCredentials: {{ username: {name}, password: {password} }}"));
            return Some(None);
        }
        self.setup.insert("const answers = answerDialogs(context);");
        let text = Vec::from_iter(answers.iter().map(Text::template)).join(" and ");
        let text = if text.is_empty() { text } else { format!(", text: {}", self.text(&text)) };
        Some(Some(format!("answers.push({{ accept: {accept}{text} }});")))
    }

    /// The name and the password, if the step signs in. Only then is the second of two answers kept secret.
    fn credentials(&self) -> Option<&[Text; 2]> {
        let StepKind::Act(Action::Dialog { accept: true, answers }) = &self.step.kind else { return None };
        <&[Text; 2]>::try_from(&answers[..])
            .ok()
            .filter(|[_, password]| password.names().any(|it| self.recorded(it).is_none()))
    }

    /// The last of several dialogs in a row waits until all have come.
    fn await_dialog(&self, later: &[Step]) -> Code<Vec<String>> {
        let is_dialog = |step: &Step| matches!(step.kind, StepKind::Act(Action::Dialog { .. }));
        if self.recording.steps.iter().take(self.recording.steps.len() - later.len()).all(is_dialog) {
            return Err("no step before it opens the dialog".into());
        }
        Ok(match () {
            () if self.credentials().is_some() || later.first().is_some_and(is_dialog) => Vec::new(),
            () if self.step.if_present => vec!["answers.length = 0;".into()],
            () => vec!["await expect.poll(() => answers.length, 'a dialog has not opened').toBe(0);".into()],
        })
    }

    fn tab(&mut self, number: u64) -> String {
        self.setup.insert("const tab = numberTabs(page);");
        format!("await tab({number})")
    }

    fn address(&self, template: &str) -> String {
        let code = self.text(template);
        if template.starts_with(['/', '?', '#']) { format!("new URL({code}, page.url()).href") } else { code }
    }
}

fn choose(option: &Located<'_>) -> String {
    match option.target.clue(Clue::Role) {
        "radio" | "checkbox" | "switch" => format!("{option}.check()"),
        "" | "option" => format!("choose({option})"),
        _ => format!("{option}.click()"),
    }
}

/// What holds the words of a step: its target, or else the focused field, or else the page.
fn holder<'a>(target: Option<&'a Located<'_>>) -> &'a str {
    target.map_or("page.locator('body, :read-write:focus').last()", |target| &target.code)
}

fn scroll(Motion { direction, distance }: Motion, within: Option<&Located<'_>>) -> String {
    let distance = match distance {
        Distance::Screens(screens) => format!("screens: {screens}"),
        Distance::Pixels(pixels) => format!("pixels: {pixels}"),
        Distance::End => "screens: 1000".into(),
    };
    let (x, y) = match direction {
        Direction::Up => (0.0, -1.0),
        Direction::Down => (0.0, 1.0),
        Direction::Left => (-1.0, 0.0),
        Direction::Right => (1.0, 0.0),
    };
    let within = within.map(|within| format!(", within: {within}")).unwrap_or_default();
    format!("scroll(page, {}, {{ {distance}{within} }})", point(Offset { x, y }))
}

fn point(Offset { x, y }: Offset) -> String {
    format!("{{ x: {x}, y: {y} }}")
}

/// `Control+k`.
fn keys(chord: &Chord) -> String {
    Vec::from_iter(chord.held_keys().map(|held| held.key).chain([chord.key.clone()])).join("+")
}
