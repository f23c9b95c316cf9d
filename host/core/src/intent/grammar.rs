//! Every reading of what follows a verb.

use super::caveats::Caveats;
use super::verbs::Verb;
use super::words::{Phrases, Words};
use super::{Action, ClickKind, Target, Text, Values, arguments, goal, prose, scroll};

/// How many places of one keyword are tried as the end of a target.
pub(super) const MAX_SPLITS: usize = 6;
const DIALOG: Phrases = "dialog|dialogue|alert|prompt|confirm|confirmation|confirm dialog|confirmation dialog";
const NEW_TAB: Phrases = "in a new tab|in new tab|in another tab|in a new window";

/// Reads the steps of one intent.
pub(super) struct Grammar<'a> {
    pub(super) values: &'a Values,
    pub(super) setting: Option<Setting<'a>>,
    /// Those of the words before the verb that are passed over.
    pub(super) caveats: Caveats,
}

/// The words before the verb that say where: `Under Billing, click Edit`.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub(super) relation: &'a str,
    pub(super) anchor: Words<'a>,
}

impl Grammar<'_> {
    /// Every reading of `verb` followed by `rest`, the one to take on an empty page first; none if it is malformed.
    pub(super) fn readings(&self, verb: Verb, rest: Words<'_>) -> Vec<Action> {
        let rest = rest.trim_start(":");
        let some = (!rest.is_empty()).then_some(rest);
        match verb {
            Verb::Click(kind) => self.click(kind, rest),
            Verb::Open if arguments::has_scheme(&rest.take(1).text()) || rest.before(NEW_TAB).is_some() => {
                self.go_to(rest)
            }
            Verb::Open => {
                let address = some.filter(|it| !it.is_quoted() && arguments::is_address(it.written()) && is_site(*it));
                let address = address.map(|it| Action::GoTo { url: self.text(it), new_tab: false });
                address.into_iter().chain(self.click(ClickKind::Single, rest.trim_start("up"))).collect()
            }
            Verb::Label | Verb::Goal => Vec::new(),
            Verb::Prose => prose::reading(rest).into_iter().collect(),
            Verb::Search => self.search(rest),
            Verb::Download => {
                let beside = some.map(|it| Target::with_values(&format!("Download for {}", it.written()), self.values));
                let beside = beside.map(|target| Action::Click { target, kind: ClickKind::Single, at: None });
                beside.into_iter().chain(self.click(ClickKind::Single, rest)).collect()
            }
            Verb::Hover => {
                let over = rest.trim_start("over|on|to|your mouse|the mouse|the pointer|the cursor");
                self.each_target([over, rest], |target| Action::Hover { target })
            }
            Verb::Fill => {
                let readings =
                    [self.field_first(rest, "with|with the text|with the value|as|=|:"), self.value_first(rest)]
                        .concat();
                if readings.is_empty() { self.captioned(rest).into_iter().collect() } else { readings }
            }
            Verb::Type => self.typing(rest),
            Verb::Set => self.set(rest.trim_start("the value of")),
            Verb::Clear => {
                let field = rest.trim_start("the text in|the contents of|the value of");
                let fill = Action::Fill { target: self.optional_target(field), text: Text::default() };
                let unticked = some.map(|it| Action::Check { target: self.target(it), on: false });
                std::iter::once(fill).chain(unticked).collect()
            }
            Verb::Select => self.select(rest),
            Verb::Check(on) => self.each_target([rest], |target| Action::Check { target, on }),
            Verb::Turn => match (rest.before("on"), rest.before("off")) {
                (Some(it), _) | (_, Some(it)) => self.readings(Verb::Check(rest.before("on").is_some()), it),
                _ => rest.after("to").map_or_else(Vec::new, |it| self.click(ClickKind::Single, it)),
            },
            Verb::Press => self.press(rest),
            Verb::Scroll => {
                scroll::readings(rest).iter().map(|action| action.map(|words, _| self.bare_target(*words))).collect()
            }
            Verb::Drag => self.drag(rest),
            Verb::Upload => self.upload(rest),
            Verb::Dialog(accept) => self.dialog(accept, rest),
            Verb::Wait => {
                let is_pause =
                    rest.before("s|sec|second|seconds|ms|moment|bit|while|minute").is_some_and(|it| it.len() <= 1);
                let condition = some.filter(|_| !is_pause).map(|it| Text::filled(it.written(), self.values));
                condition.map(|condition| Action::WaitFor { condition }).into_iter().collect()
            }
            Verb::GoTo => self.go_to(rest),
            Verb::Reload => {
                rest.trim_start("the|this|page|tab").is_empty().then_some(Action::Reload).into_iter().collect()
            }
            Verb::Back | Verb::Forward => {
                let is_plain = rest.is_empty() || rest.is("a page|one page|to the previous page|to the next page");
                is_plain
                    .then_some(if verb == Verb::Back { Action::Back } else { Action::Forward })
                    .into_iter()
                    .collect()
            }
            Verb::Resize => {
                arguments::size(rest).map(|(width, height)| Action::Resize { width, height }).into_iter().collect()
            }
            Verb::Emulate => arguments::emulation(rest).map(|what| Action::Emulate { what }).into_iter().collect(),
            Verb::Close => arguments::tab_number(rest).map(|number| Action::CloseTab { number }).into_iter().collect(),
        }
    }

    fn click(&self, kind: ClickKind, words: Words<'_>) -> Vec<Action> {
        let plain = words.trim_start("on|inside|into|through to|anywhere");
        let plain = plain.after("in").filter(|rest| rest.after("the").is_some()).unwrap_or(plain);
        let pointed = plain.splits("at|at position|at point").next_back().and_then(|(target, point)| {
            Some(Action::Click { target: self.target(target), kind, at: Some(arguments::pair(point)?) })
        });
        pointed
            .into_iter()
            .chain(self.each_target([plain, words], |target| Action::Click { target, kind, at: None }))
            .collect()
    }

    fn select(&self, words: Words<'_>) -> Vec<Action> {
        let mut lists = Vec::new();
        let mut add = |options: Words<'_>, target: Target| {
            let named = options.trim_start("the").trim_start("option").trim_end("option|options");
            let items = named.items();
            let is_quoted = items.iter().all(|item| item.is_quoted());
            let mut ways = vec![vec![options], vec![named], items];
            ways.drain(..if is_quoted { 2 } else { 0 });
            let ways = ways.into_iter().filter(|items| items.iter().all(|item| !item.is_empty()));
            let option = |item: Words<'_>| Text::filled(&item.text(), &self.values.clone().masked());
            lists.extend(ways.map(|items| Action::Select {
                target: target.clone(),
                options: items.into_iter().map(option).collect(),
            }));
        };
        let splits = first_splits(words, &["from", "in", "for|as|under|on"]).into_iter();
        // `About, across from Home` names no list.
        let names_list = |(options, _): &(Words<'_>, Words<'_>)| options.before("across").is_none_or(Words::is_empty);
        for (options, list) in splits.filter(names_list) {
            add(options, self.target(list));
        }
        if let Some(list) = self.optional_target(words.take(0)) {
            add(words, list);
        }
        let mut choice = self.each_target([words], |target| Action::Choose { target });
        choice.extend(words.splits("as").next().map(|(option, question)| Action::Choose {
            target: self.target_in_words(&format!("{} for {}", option.written(), question.written())),
        }));
        if words.splits("from").next().is_some() { [lists, choice] } else { [choice, lists] }.concat()
    }

    fn press(&self, words: Words<'_>) -> Vec<Action> {
        if let Some(chords) = arguments::chords(words) {
            return vec![Action::Press { chords, target: self.optional_target(words.take(0)) }];
        }
        let aimed = words.splits("in|on|inside").next().and_then(|(keys, target)| {
            Some(Action::Press { chords: arguments::chords(keys)?, target: Some(self.target(target)) })
        });
        let click = self.click(ClickKind::Single, words);
        // `press Delete in the Grace row` is the button, if that row has one.
        aimed.into_iter().chain(click).collect()
    }

    fn drag(&self, words: Words<'_>) -> Vec<Action> {
        let by = words.splits("by").next_back().and_then(|(target, offset)| {
            Some(Action::DragBy { target: self.target(target), by: arguments::pair(offset)? })
        });
        let splits =
            ["to|onto|into|on to|over to|and drop it on|and drop it in|and drop it onto|and drop it into", "on|over"];
        let onto = splits.into_iter().flat_map(|keyword| words.splits(keyword).take(MAX_SPLITS));
        let onto = onto.map(|(target, to)| Action::DragTo { target: self.target(target), to: self.bare_target(to) });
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

    fn dialog(&self, accept: bool, words: Words<'_>) -> Vec<Action> {
        let rest = words.trim_start("the");
        let rest = rest.after(DIALOG).unwrap_or(rest);
        let answers = match rest.after("with").filter(|answer| accept && !answer.is_empty()) {
            Some(answer) => match answer.splits("and").next() {
                // Only authentication takes two, so `salt and pepper` stays one answer unless it is set apart.
                Some((user, password)) if user.len() == 1 && password.len() == 1 && is_set_apart(user, password) => {
                    vec![user, password]
                }
                _ => vec![answer],
            },
            None if rest.is_empty() => Vec::new(),
            None => return Vec::new(),
        };
        vec![Action::Dialog { accept, answers: answers.into_iter().map(|answer| self.text(answer)).collect() }]
    }

    fn go_to(&self, words: Words<'_>) -> Vec<Action> {
        let address = words.before(NEW_TAB).unwrap_or(words);
        let new_tab = address.len() < words.len();
        let is_link = self.setting.is_some() && !new_tab;
        if !address.is_empty() && !is_link && (new_tab || arguments::is_address(&address.text())) {
            return vec![Action::GoTo { url: self.text(address), new_tab }];
        }
        let page = words.before("page|section").filter(|name| !name.is("the"));
        self.each_target([words].into_iter().chain(page), |target| Action::Click {
            target,
            kind: ClickKind::Single,
            at: None,
        })
    }

    fn each_target<'w>(
        &self,
        ways: impl IntoIterator<Item = Words<'w>>,
        action: impl Fn(Target) -> Action,
    ) -> Vec<Action> {
        ways.into_iter().filter(|words| !words.is_empty()).map(|words| action(self.target(words))).collect()
    }

    /// The target of `words`, in the step's setting.
    pub(super) fn target(&self, words: Words<'_>) -> Target {
        match self.setting {
            None => self.bare_target(words),
            Some(Setting { anchor, .. }) if words.is("it") => self.bare_target(anchor),
            Some(_) => self.target_in_words(goal::without_back_reference(words).written()),
        }
    }

    /// The same for words that were put together.
    pub(super) fn target_in_words(&self, text: &str) -> Target {
        let placed = self.setting.map(|it| format!("{text} {} {}", it.relation.to_lowercase(), it.anchor.written()));
        Target::with_values(placed.as_deref().unwrap_or(text), self.values).with_caveats(self.caveats.clone())
    }

    fn bare_target(&self, words: Words<'_>) -> Target {
        Target::with_values(words.written(), self.values).with_caveats(self.caveats.clone())
    }

    /// Without words of its own, a step aims at its setting: `In the Search box, type otters`.
    pub(super) fn optional_target(&self, words: Words<'_>) -> Option<Target> {
        if words.is_empty() { self.setting.map(|it| self.bare_target(it.anchor)) } else { Some(self.target(words)) }
    }

    pub(super) fn text(&self, words: Words<'_>) -> Text {
        Text::filled(&words.text(), self.values)
    }
}

/// The splits at the first of `keywords` that occurs. In `A17 in the box under Order ID`, `under` is the target's.
pub(super) fn first_splits<'a>(words: Words<'a>, keywords: &[Phrases]) -> Vec<(Words<'a>, Words<'a>)> {
    let splits = |keyword: &Phrases| words.splits(keyword).collect::<Vec<_>>();
    let mut splits = keywords.iter().map(splits).find(|splits| !splits.is_empty()).unwrap_or_default();
    splits.split_off(splits.len().saturating_sub(MAX_SPLITS))
}

fn is_set_apart(user: Words<'_>, password: Words<'_>) -> bool {
    [user, password].iter().any(|word| word.is_quoted() || !word.written().chars().all(char::is_alphabetic))
}

/// Whether an address is a site's rather than a file's name: `open example.com`, but not `open report.pdf`.
fn is_site(words: Words<'_>) -> bool {
    let host = words.written().split('/').next().unwrap_or_default();
    let is_common = |ending| matches!(ending, "com" | "org" | "net" | "io" | "dev" | "gov" | "edu" | "test");
    host.starts_with("www.") || host.starts_with("localhost") || host.rsplit('.').next().is_some_and(is_common)
}
