//! A recording while it is being made. Here values become parameters, and passwords are set aside.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::{Deed, Defaults, Descriptor, Recording, Step};
use crate::intent::{Action, Values, placeholders};
use crate::notation::pattern;
use crate::page::Page;
use crate::refs::{Refs, StaleRef};
use crate::secrets::Secrets;

/// Quoted text, which is literal, or else a ref.
static REF: LazyLock<Regex> = LazyLock::new(|| pattern(r#""[^"]*"|“[^”]*”|(?:^|\s)(e\d+)\b"#));
static URL_PASSWORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(?:\w+://)?[^/:@]*:([^/@]+)@"));

/// The steps so far.
#[derive(Default)]
pub struct Draft {
    recording: Recording,
    /// The names under which the environment holds secrets.
    secrets: BTreeSet<String>,
    passwords: Defaults,
}

impl Draft {
    /// An empty recording. The values called `secrets` are never stored.
    pub fn new(secrets: Vec<String>) -> Self {
        Self { secrets: secrets.into_iter().collect(), ..Self::default() }
    }

    /// Adds a step that ran with `values`. If it `types_password`, the last of its texts is one.
    pub fn push(&mut self, mut step: Step, values: &Values, types_password: bool) {
        match &mut step.deed {
            Deed::Act(action) => {
                *action = action.map(|target, _| self.shareable(target));
                if let Action::GoTo { url, .. } = action {
                    *url = self.without_url_password(url.template(), values).into();
                }
                if let Some(text) = action.texts_mut().last_mut().filter(|_| types_password) {
                    *text = self.set_aside(text.template(), values).into();
                }
            }
            Deed::Call { arguments, .. } => {
                if let Some(Value::String(url)) = arguments.get_mut("url") {
                    *url = self.without_url_password(url, values);
                }
            }
        }
        for name in step.parameters().into_iter().filter(|name| !self.secrets.contains(name)) {
            let Some(value) = values.get(&name) else { continue };

            let known = self.passwords.get(&name);
            if known.unwrap_or_else(|| self.recording.values.entry(name.clone()).or_insert(value.into())) != value {
                step.values.insert(name, value.into());
            }
        }
        self.recording.steps.push(step);
    }

    /// The recording, and the passwords that go with it.
    ///
    /// What is hidden may also have been written out somewhere else. There its placeholder takes its place.
    pub fn finish(&self, secrets: &Secrets) -> (Recording, Defaults) {
        let (mut recording, mut passwords) = (self.recording.clone(), self.passwords.clone());
        let mut known = Values::default();
        passwords.iter().for_each(|(name, value)| known.insert(name, value));
        secrets.add_to(&mut known);
        let is_hidden = |text: &str| secrets.redact(text) != text;
        let hidden: Vec<_> = known.iter().filter(|(_, value)| is_hidden(value)).collect();
        for step in &mut recording.steps {
            step.rewrite_texts(|_, text| {
                hidden.iter().fold(text.into(), |text, (name, value)| text.replace(value, &format!("{{{{{name}}}}}")))
            });
            step.values.retain(|name, value| passwords.get(name) != Some(value));
        }
        let is_private = |name: &String, value: &mut String| self.passwords.contains_key(name) || is_hidden(value);
        passwords.extend(recording.values.extract_if(.., is_private));
        recording.secrets = recording.parameters();
        recording.secrets.retain(|name| self.secrets.contains(name) || passwords.contains_key(name));
        (recording, passwords)
    }

    /// Words are kept only for the parameters in them. An element named by a secret is known by nothing else.
    fn shareable(&self, target: &Descriptor) -> Descriptor {
        let words = target.words.as_deref().unwrap_or_default();
        let own: Vec<String> = placeholders(words).map(|(_, name)| name.into()).collect();
        if own.iter().any(|name| self.secrets.contains(name) || self.passwords.contains_key(name)) {
            Descriptor { words: target.words.clone(), ..Descriptor::default() }
        } else if own.is_empty() && target.has_clues() {
            Descriptor { words: None, ..target.clone() }
        } else {
            target.clone()
        }
    }

    fn without_url_password(&mut self, url: &str, values: &Values) -> String {
        let Some(password) = URL_PASSWORD.captures(url).and_then(|found| found.get(1)) else { return url.into() };
        format!("{}{}{}", &url[..password.start()], self.set_aside(password.as_str(), values), &url[password.end()..])
    }

    /// Moves all that `template` stands for, secrets apart, among the passwords. Returns what to store in its place.
    fn set_aside(&mut self, template: &str, values: &Values) -> String {
        let (mut stored, mut done) = (String::new(), 0);
        for (range, name) in placeholders(template) {
            stored += &self.password("password", &template[done..range.start]);
            stored += &match values.get(name).filter(|_| !self.secrets.contains(name)) {
                Some(value) => self.password(name, value),
                None => template[range.clone()].into(),
            };
            done = range.end;
        }
        stored + &self.password("password", &template[done..])
    }

    /// The placeholder for `value`: `name`, with a number if that stands for something else.
    fn password(&mut self, name: &str, value: &str) -> String {
        if value.is_empty() {
            return String::new();
        }
        let is_free = |name: &String| {
            let known = self.passwords.get(name).or(self.recording.values.get(name));
            !self.secrets.contains(name) && known.is_none_or(|known| known == value)
        };
        let mut names = std::iter::once(name.into()).chain((2..).map(|number| format!("{name}{number}")));
        let name = names.find(is_free).unwrap_or_default();
        self.passwords.insert(name.clone(), value.into());
        format!("{{{{{name}}}}}")
    }
}

impl Step {
    /// Replaces each ref in its text by a placeholder for the description of that element.
    pub fn describe_refs(&mut self, page: &Page, refs: &mut Refs) -> Result<(), StaleRef> {
        let mut elements = BTreeMap::new();
        let mut stale = None;
        let mut replace = |text: &str| {
            let described = |found: &Captures<'_>| {
                let Some(id) = found.get(1).and_then(|id| id.as_str().parse().ok()) else { return found[0].into() };
                let name = format!("element{}", elements.len() + 1);
                match refs.lookup(page, id) {
                    Ok(node) => drop(elements.insert(name.clone(), Descriptor::of(node))),
                    Err(error) => stale = Some(error),
                }
                found[0].replace(&found[1], &format!("{{{{{name}}}}}"))
            };
            REF.replace_all(text, described).into_owned()
        };
        self.rewrite_texts(|key, text| {
            if matches!(key, "condition" | "region" | "what" | "next") { replace(text) } else { text.into() }
        });
        self.elements = elements;
        stale.map_or(Ok(()), Err)
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::{Map, json};

    use super::*;
    use crate::fixture::page;

    fn fill(words: &str, text: &str) -> Step {
        let target = Descriptor { words: Some(words.into()), ..Descriptor::default() };
        Deed::Act(Action::Fill { target: Some(target), text: text.to_owned().into() }).into()
    }

    fn call(tool: &str, key: &str, text: &str) -> Step {
        Deed::Call { tool: tool.into(), arguments: Map::from_iter([(key.into(), text.into())]) }.into()
    }

    #[test]
    fn values_stay_parameters_and_passwords_go_elsewhere() {
        let values = |pairs: &str| Values::parse(pairs.split(' ')).unwrap();
        let mut draft = Draft::new(vec!["KEY".into()]);
        draft.push(call("navigate", "url", "https://ada:s3same@a.test/x:y@z"), &Values::default(), false);
        draft.push(fill("City", "{{city}}"), &values("city=Oslo unused=1"), false);
        draft.push(fill("City", "{{city}} {{KEY}}"), &values("city=Lima KEY=k3y"), false);
        draft.push(fill("Hint", "{{pw}}"), &values("pw=0ld"), false);
        draft.push(fill("Old", "{{pw}}"), &values("pw=0ld"), true);
        draft.push(fill("New", "{{pw}}"), &values("pw=n3w"), true);
        draft.push(fill("Token", "{{KEY}}9876"), &values("KEY=k3y"), true);
        draft.push(fill("Note", "my k3y-s3cret"), &Values::default(), false);
        draft.push(fill("Token", ""), &Values::default(), true);

        let (recording, passwords) = draft.finish(&Secrets::new([("KEY".into(), "k3y-s3cret".into())]));
        assert_eq!(json!(passwords), json!({"password": "s3same", "password2": "9876", "pw": "0ld", "pw2": "n3w"}));
        expect![[r#"
            {"version":1,"values":{"city":"Oslo"},"secrets":["KEY","password","password2","pw","pw2"],"steps":[
            {"do":"navigate","url":"https://ada:{{password}}@a.test/x:y@z"},
            {"do":"fill","target":{"words":"City"},"text":"{{city}}"},
            {"do":"fill","target":{"words":"City"},"text":"{{city}} {{KEY}}","values":{"city":"Lima"}},
            {"do":"fill","target":{"words":"Hint"},"text":"{{pw}}"},
            {"do":"fill","target":{"words":"Old"},"text":"{{pw}}"},
            {"do":"fill","target":{"words":"New"},"text":"{{pw2}}"},
            {"do":"fill","target":{"words":"Token"},"text":"{{KEY}}{{password2}}"},
            {"do":"fill","target":{"words":"Note"},"text":"my {{KEY}}"},
            {"do":"fill","target":{"words":"Token"},"text":""}]}"#]]
        .assert_eq(&recording.to_json().to_string().replace("{\"do", "\n{\"do"));
    }

    #[test]
    fn refs_in_text_become_descriptions() {
        let (page, mut refs) = (page("<input type=checkbox aria-label=Terms>"), Refs::default());
        let id = refs.of(page.controls().next().unwrap());
        let mut step = call("assert", "condition", &format!("{id} is checked and not \"an {id} b\" visible"));
        step.describe_refs(&page, &mut refs).unwrap();
        let recording = Recording { steps: vec![step], ..Recording::default() };
        expect![[r#"{"do":"assert","condition":"{{element1}} is checked and not \"an e0 b\" visible","elements":{"element1":{"role":"checkbox","name":"Terms"}}}"#]].assert_eq(&recording.to_json()["steps"][0].to_string());
        assert!(call("scope", "region", "e99").describe_refs(&page, &mut refs).is_err());
    }
}
