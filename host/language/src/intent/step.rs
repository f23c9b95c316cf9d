//! Parses what follows a verb.

use kashsearch_text::values::{Text, Values};

use super::lead::Setting;
use super::verb::Verb;
use super::{arguments, scroll};
use crate::action::{Action, ClickKind, Offset};
use crate::target::{Kind, Target};
use crate::token::{Phrases, Words};

/// How many places of one keyword are tried as the end of a target.
pub(super) const MAX_SPLITS: usize = 6;
const BROWSER_DIALOG: Phrases = "dialog|dialogue|alert|prompt|confirm|confirmation|confirm dialog|confirmation dialog";
const NEW_TAB: Phrases = "in a new tab|in new tab|in another tab|in a new window";

/// Parses the steps of one clause.
pub(super) struct StepParser<'a> {
    pub(super) values: &'a Values,
    pub(super) setting: Option<Setting<'a>>,
}

impl StepParser<'_> {
    /// Every parse of `verb` followed by `rest`, the likeliest first. There is none if `rest` is malformed.
    pub(super) fn actions(&self, verb: Verb, rest: Words<'_>) -> Vec<Action> {
        let rest = rest.trim_start(":");
        let only = Vec::from_iter::<Option<Action>>;
        let some = (!rest.is_empty()).then_some(rest);
        let condition = || some.map(|words| Text::filled(words.written(), self.values));
        match verb {
            Verb::None | Verb::Label => Vec::new(),
            Verb::Click(kind) => self.click(kind, rest),
            Verb::Open if arguments::has_scheme(&rest.take(1).text()) || rest.before(NEW_TAB).is_some() => {
                self.go_to(rest)
            }
            Verb::Open => {
                let site = some.filter(|it| !it.is_quoted() && arguments::is_site(it.written()));
                let site = site.map(|it| Action::GoTo { url: self.text(it), new_tab: false });
                site.into_iter().chain(self.click(ClickKind::Single, rest)).collect()
            }
            Verb::Hover => self.each_target([rest.trim_start("over|on"), rest], |target| Action::Hover { target }),
            Verb::Fill => {
                [self.field_first(rest, "with|with the text|with the value|as|=|:"), self.value_first(rest)].concat()
            }
            Verb::Type => self.typing(rest),
            Verb::Highlight => self.highlighting(rest),
            Verb::Replace => self.replacing(rest),
            Verb::Set => self.field_first(rest.trim_start("the value of"), "to|as|=|:"),
            Verb::Clear => vec![Action::Fill { target: self.optional_target(rest), text: Text::default() }],
            Verb::Search => self.search(rest),
            Verb::Select => self.select(rest),
            Verb::Check(on) => self.each_target([rest], |target| Action::Check { target, on }),
            Verb::Turn => match (rest.before("on"), rest.before("off")) {
                (Some(switch), _) => self.actions(Verb::Check(true), switch),
                (_, Some(switch)) => self.actions(Verb::Check(false), switch),
                _ => Vec::new(),
            },
            Verb::Press => self.press(rest),
            Verb::Scroll => scroll::parses(rest).iter().map(|it| it.map(|words, _| self.bare_target(*words))).collect(),
            Verb::Drag => self.drag(rest),
            Verb::Upload => self.upload(rest),
            Verb::Dialog(true) => only(self.dialog(true, rest)),
            Verb::Dialog(false) => only(self.dialog(false, rest).or_else(|| self.close_dialog(rest))),
            Verb::Assert => only(condition().map(|condition| Action::Assert { condition })),
            Verb::Wait => {
                let pause = arguments::seconds(rest).map(|seconds| Action::Wait { seconds });
                only(pause.or_else(|| condition().map(|condition| Action::WaitFor { condition })))
            }
            Verb::GoTo => self.go_to(rest),
            Verb::Reload => only(rest.trim_start("the|this|page|tab").is_empty().then_some(Action::Reload)),
            Verb::Back => only((rest.is_empty() || rest.is("a page|to the previous page")).then_some(Action::Back)),
            Verb::Forward => only((rest.is_empty() || rest.is("a page|to the next page")).then_some(Action::Forward)),
            Verb::Resize => only(arguments::size(rest).map(|(width, height)| Action::Resize { width, height })),
            Verb::Emulate => only(arguments::emulation(rest).map(|what| Action::Emulate { what })),
            Verb::Close => {
                let tab = arguments::tab_number(rest).map(|number| Action::CloseTab { number });
                only(tab.or_else(|| self.close_dialog(rest)))
            }
        }
    }

    fn click(&self, kind: ClickKind, words: Words<'_>) -> Vec<Action> {
        let plain = words.trim_start("on|inside|into");
        let plain = plain.after("in").filter(|rest| rest.after("the").is_some()).unwrap_or(plain);
        let pointed =
            pointed(plain).map(|(target, at)| Action::Click { target: self.target(target), kind, at: Some(at) });
        let clicks = self.each_target([plain, words], |target| Action::Click { target, kind, at: None });
        pointed.into_iter().chain(clicks).collect()
    }

    /// `Large from Size`, or an option alone. Where `from` names a list, the option is never looked for outside it.
    fn select(&self, words: Words<'_>) -> Vec<Action> {
        let splits = first_splits(words, &["from", "in", "for|as|under|on"]);
        let in_setting = self.optional_target(words.take(0)).map(|list| (words, list));
        let lists = splits.iter().map(|(options, list)| (*options, self.target(*list))).chain(in_setting);
        let selections: Vec<_> = lists.flat_map(|(options, list)| self.selections(options, list)).collect();
        if words.splits("from").next().is_none() {
            return [self.each_target([words], |target| Action::Choose { target }), selections].concat();
        }
        // Radios may stand under a plain caption, with nothing around them to be the list.
        let radio = Action::Check { target: self.target(words), on: true };
        let whole_label = Action::click(Target::command(words.written(), self.values));
        [selections, vec![radio, whole_label]].concat()
    }

    /// The parses of `options`, which may be one option with `and` in its name, or several.
    fn selections(&self, options: Words<'_>, list: Target) -> Vec<Action> {
        let named = options.trim_start("the").trim_start("option").trim_end("option|options");
        let items = named.items();
        let is_quoted = items.iter().all(|item| item.is_quoted());
        let parses = if is_quoted { vec![items] } else { vec![vec![options], vec![named], items] };
        let masked = self.values.clone().masked();
        let option = |item: Words<'_>| Text::filled(&item.text(), &masked);
        let parses = parses.into_iter().filter(|items| items.iter().all(|item| !item.is_empty()));
        parses
            .map(|items| Action::Select { target: list.clone(), options: items.into_iter().map(option).collect() })
            .collect()
    }

    fn press(&self, words: Words<'_>) -> Vec<Action> {
        if let Some(chords) = arguments::chords(words) {
            return vec![Action::Press { chords, target: self.optional_target(words.take(0)) }];
        }
        let aimed = words.splits("in|on|inside").next().and_then(|(keys, target)| {
            Some(Action::Press { chords: arguments::chords(keys)?, target: Some(self.target(target)) })
        });
        // `press Delete in the Grace row` is the button, if that row has one.
        aimed.into_iter().chain(self.click(ClickKind::Single, words)).collect()
    }

    fn drag(&self, words: Words<'_>) -> Vec<Action> {
        let by = words.splits("by").next_back().and_then(|(target, offset)| {
            Some(Action::DragBy { target: self.target(target), by: arguments::pair(offset)? })
        });
        let keywords = ["to|onto|into|on to|over to|and drop it on|and drop it in|and drop it onto", "on|over"];
        let onto = keywords.into_iter().flat_map(|keyword| words.splits(keyword).take(MAX_SPLITS));
        let onto = onto.map(|(target, to)| {
            let (to, at) = pointed(to).map_or((to, None), |(to, at)| (to, Some(at)));
            Action::DragTo { target: self.target(target), to: self.bare_target(to), at }
        });
        by.into_iter().chain(onto).collect()
    }

    fn upload(&self, words: Words<'_>) -> Vec<Action> {
        let upload = |files: Words<'_>, target| {
            let files = files.trim_start("the file|the files|file|files");
            let items = files.items();
            // `Terms and Conditions.pdf` is one file.
            let is_list = items.iter().all(|item| item.is_quoted() || item.written().contains(['.', '{']));
            let paths = if is_list { items } else { vec![files] }.into_iter().map(|path| self.text(path)).collect();
            (!files.is_empty()).then_some(Action::Upload { paths, target })
        };
        let mut splits: Vec<_> = words.splits("to|into|in|as|via|using|for|on").take(MAX_SPLITS).collect();
        splits.sort_by_key(|(files, _)| !files.written().contains(['.', '"', '{']));
        if splits.is_empty() {
            return upload(words, self.optional_target(words.take(0))).into_iter().collect();
        }
        splits.into_iter().filter_map(|(files, target)| upload(files, Some(self.target(target)))).collect()
    }

    /// The answer to one of the browser's own dialogs.
    fn dialog(&self, accept: bool, words: Words<'_>) -> Option<Action> {
        let rest = words.trim_start("the");
        let rest = rest.after(BROWSER_DIALOG).unwrap_or(rest);
        let is_set_apart = |word: Words<'_>| !word.written().chars().all(char::is_alphabetic);
        let answers = match rest.after("with").filter(|answer| accept && !answer.is_empty()) {
            // Only authentication takes two, so `salt and pepper` stays one answer.
            Some(answer) => match answer.splits("and").next().filter(|_| answer.len() == 3) {
                Some((user, password)) if is_set_apart(user) || is_set_apart(password) => vec![user, password],
                _ => vec![answer],
            },
            None => rest.is_empty().then(Vec::new)?,
        };
        Some(Action::Dialog { accept, answers: answers.into_iter().map(|answer| self.text(answer)).collect() })
    }

    /// The click on the close control of a dialog of the page: `the dialog`, `the Cookies pop-up`.
    fn close_dialog(&self, words: Words<'_>) -> Option<Action> {
        let control = format!("the {} of {}", Kind::CloseControl.noun(), words.written());
        let names_dialog = Kind::ending(words).any(|(kind, _)| kind == Kind::Dialog);
        names_dialog.then(|| Action::click(Target::with_values(&control, self.values)))
    }

    fn go_to(&self, words: Words<'_>) -> Vec<Action> {
        let address = words.before(NEW_TAB).unwrap_or(words);
        let new_tab = address.len() < words.len();
        let is_address = new_tab || (self.setting.is_none() && arguments::is_address(&address.text()));
        if is_address && !address.is_empty() {
            return vec![Action::GoTo { url: self.text(address), new_tab }];
        }
        let page = words.before("page").filter(|name| !name.is("the"));
        self.each_target([words].into_iter().chain(page), Action::click)
    }

    fn each_target<'w>(
        &self,
        parses: impl IntoIterator<Item = Words<'w>>,
        action: impl Fn(Target) -> Action,
    ) -> Vec<Action> {
        parses.into_iter().filter(|words| !words.is_empty()).map(|words| action(self.target(words))).collect()
    }

    /// The target of `words`, in the step's setting.
    pub(super) fn target(&self, words: Words<'_>) -> Target {
        match self.setting {
            Some(setting) if words.is("it") => self.bare_target(setting.anchor),
            _ => self.in_setting(words.written()),
        }
    }

    pub(super) fn in_setting(&self, target: &str) -> Target {
        let placed = self.setting.map(|it| format!("{target} {} {}", it.relation.as_str(), it.anchor.written()));
        Target::with_values(placed.as_deref().unwrap_or(target), self.values)
    }

    fn bare_target(&self, words: Words<'_>) -> Target {
        Target::with_values(words.written(), self.values)
    }

    /// Without words of its own, a step aims at its setting: `In the Search box, type otters`.
    pub(super) fn optional_target(&self, words: Words<'_>) -> Option<Target> {
        if words.is_empty() { self.setting.map(|it| self.bare_target(it.anchor)) } else { Some(self.target(words)) }
    }

    pub(super) fn text(&self, words: Words<'_>) -> Text {
        Text::filled(&words.text(), self.values)
    }
}

/// The element and the point of `e9 at 120,80`.
fn pointed(words: Words<'_>) -> Option<(Words<'_>, Offset)> {
    let (element, point) = words.splits("at|at position|at point").next_back()?;
    Some((element, arguments::pair(point)?))
}

/// The splits at the first of `keywords` that occurs. In `A17 in the box under Order ID`, `under` is the target's.
pub(super) fn first_splits<'a>(words: Words<'a>, keywords: &[Phrases]) -> Vec<(Words<'a>, Words<'a>)> {
    let splits = |keyword: &Phrases| words.splits(keyword).collect::<Vec<_>>();
    let mut splits = keywords.iter().map(splits).find(|splits| !splits.is_empty()).unwrap_or_default();
    splits.split_off(splits.len().saturating_sub(MAX_SPLITS))
}
