//! A recorded element as a locator: its role and name, narrowed by what told it from its look-alikes.

use std::collections::BTreeSet;

use kashsearch_language::action::Purpose;
use kashsearch_language::target::Target;
use kashsearch_text::pattern;
use kashsearch_text::values::placeholders;

use super::Code;
use super::code::string;
use super::step::Writer;
use crate::Descriptor;
use crate::clue::{Clue, TEST_IDS};
use crate::markup::{NO_ROLE, Naming, attribute_selector, usual_role};

/// The clues that can narrow a locator, the most lasting and readable first.
const NARROWING: [Clue; 13] = [
    Clue::Row,
    Clue::Dialog,
    Clue::TestId,
    Clue::Id,
    Clue::Field,
    Clue::Href,
    Clue::Column,
    Clue::Landmark,
    Clue::Section,
    Clue::Within,
    Clue::Hint,
    Clue::Near,
    Clue::Class,
];
/// The clues that can stand in for a name.
const NAMING: [Clue; 6] = [Clue::TestId, Clue::Id, Clue::Field, Clue::Href, Clue::Hint, Clue::Class];

/// One element on its way to a locator.
struct Element<'a> {
    writer: &'a Writer<'a>,
    target: &'a Descriptor,
    /// The page, or the frame that the element is in.
    root: String,
}

impl Writer<'_> {
    pub(super) fn locator(&self, target: &Descriptor, purpose: Purpose) -> Code {
        let frames = target.markup.frames.iter().map(|frame| format!(".locator({}).contentFrame()", string(frame)));
        let element = Element { writer: self, target, root: format!("page{}", frames.collect::<String>()) };
        let words = target.words.as_deref().unwrap_or_default();
        // A constant that names the target has to reach the locator, so that another value names another element.
        let is_in_clues = |name| element.texts().any(|text| element.parameter_for(text) == Some(name));
        if target.has_clues() && placeholders(words).all(|(_, name)| is_in_clues(name)) {
            element.locator()
        } else {
            self.by_words(&Target::new(words), purpose)
        }
    }
}

impl Element<'_> {
    fn locator(&self) -> Code {
        let Descriptor { markup, told_by, among, .. } = self.target;
        let named = self.by_name();
        let mut telling =
            Vec::from_iter(told_by.iter().filter(|set| !self.is_told_by_name(set, named.is_some())).cloned());
        if self.has_parameter() {
            let set_by_value =
                NARROWING.into_iter().filter(|clue| self.texts_of(*clue).any(|it| self.parameter_for(it).is_some()));
            telling.splice(..0, set_by_value.take(1).map(|clue| BTreeSet::from([clue])));
        }
        let handle = NAMING.into_iter().find_map(|clue| Some((clue, self.by_attribute(clue)?)));
        let (mut used, mut locator) = match (named, handle) {
            (Some(named), _) => (BTreeSet::new(), named),
            (None, Some((clue, found))) if self.role() == NO_ROLE => (BTreeSet::from([clue]), found + self.visible()),
            (None, Some((clue, found))) => (BTreeSet::from([clue]), format!("{}.and({found})", self.by_role(None))),
            (None, None) if self.role() != NO_ROLE => {
                telling.push(BTreeSet::from([Clue::Row, Clue::Near]));
                (BTreeSet::new(), self.by_role(None))
            }
            (None, None) => return Err("its target has no role, label or attribute that Playwright could find".into()),
        };
        for set in telling {
            if set.is_disjoint(&used) {
                let narrowed = NARROWING
                    .into_iter()
                    .filter(|clue| set.contains(clue))
                    .find_map(|clue| Some((clue, self.narrow(&locator, clue)?)));
                let (clue, narrowed) =
                    narrowed.ok_or("nothing that Playwright can see tells its target from the others")?;
                used.insert(clue);
                locator = narrowed;
            }
        }
        Ok(match among {
            Some((place, _)) => format!("{locator}.nth({})", place.saturating_sub(1)),
            None if markup.repeated => locator + ".first()",
            None => locator,
        })
    }

    fn role(&self) -> &str {
        self.target.markup.role.as_deref().unwrap_or(match self.target.clue(Clue::Type) {
            "search" => "searchbox",
            "number" => "spinbutton",
            _ => usual_role(self.target.clue(Clue::Role)),
        })
    }

    fn is_told_by_name(&self, set: &BTreeSet<Clue>, is_named: bool) -> bool {
        let has_role = self.role() != NO_ROLE;
        (is_named && set.contains(&Clue::Name)) || (has_role && set.contains(&Clue::Role))
    }

    /// None if its name is one that only KashSearch gives it.
    fn by_name(&self) -> Option<String> {
        let (name, naming) = (self.target.clue(Clue::Name), self.target.markup.name);
        let (label, exact) = match (name.strip_suffix('…').filter(|start| start.len() > 60), naming) {
            _ if name.is_empty() => return None,
            (_, Some(Naming::Guessed)) => return None,
            (Some(start), _) => (string(start), ""),
            (_, Some(Naming::Decorated)) => (format!("like({})", self.name()), ""),
            (_, Some(Naming::Counted)) => (format!("like({}, {{ counted: true }})", self.name()), ""),
            (_, None) => (self.name(), "exact: true"),
        };
        let (root, options) = (&self.root, if exact.is_empty() { String::new() } else { format!(", {{ {exact} }}") });
        Some(match (self.role(), self.target.clue(Clue::Role)) {
            (NO_ROLE, "file" | "textbox") => format!("{root}.getByLabel({label}{options}){}", self.visible()),
            (NO_ROLE, _) => format!("{root}.getByText({label}{options}){}", self.visible()),
            _ => self.by_role(Some(format!("name: {label}, {exact}").trim_end_matches([',', ' ']))),
        })
    }

    fn by_role(&self, options: Option<&str>) -> String {
        let options = options.map(|options| format!(", {{ {options} }}")).unwrap_or_default();
        format!("{}.getByRole({}{options})", self.root, string(self.role()))
    }

    /// Only a role locator leaves out what is hidden by itself. A file input is used unseen.
    fn visible(&self) -> &'static str {
        if self.target.clue(Clue::Role) == "file" { "" } else { ".filter({ visible: true })" }
    }

    /// The elements that have the attribute which `clue` was read from, if that is one that lasts.
    fn by_attribute(&self, clue: Clue) -> Option<String> {
        let value = Some(self.target.clue(clue)).filter(|value| !value.is_empty())?;
        let any_of =
            |names: &[&str]| Vec::from_iter(names.iter().map(|it| attribute_selector(it, "=", value))).join(", ");
        let selector = match clue {
            // A handle belongs to the recorded element, and a constant may name another.
            _ if Clue::HANDLES.contains(&clue) && (!clue.is_firm(value) || self.has_parameter()) => return None,
            Clue::TestId => {
                self.target.markup.test_id.as_deref().map_or_else(|| any_of(&TEST_IDS), |name| any_of(&[name]))
            }
            Clue::Id => any_of(&["id"]),
            Clue::Field => value
                .splitn(2, '=')
                .zip(["name", "value"])
                .map(|(it, name)| attribute_selector(name, "=", it))
                .collect(),
            // An attribute may hold only the last part of the address.
            Clue::Href => attribute_selector(
                "href",
                "$=",
                value.rsplit('/').next().filter(|it| it.contains(['.', '?', '#'])).unwrap_or(value),
            ),
            Clue::Hint => any_of(&["placeholder", "title"]),
            Clue::Class => value.split(' ').map(|class| attribute_selector("class", "~=", class)).collect(),
            _ => return None,
        };
        Some(format!("{}.locator({})", self.root, string(&selector)))
    }

    /// `locator` less the elements that lack `clue`. None if it was not recorded, or Playwright cannot see it.
    fn narrow(&self, locator: &str, clue: Clue) -> Option<String> {
        let (root, markup, first) = (&self.root, &self.target.markup, self.texts_of(clue).next()?);
        let within = |outer: String| Some(format!("{root}.{outer}{}", &locator[root.len()..]));
        let showing = || {
            String::from_iter(
                self.texts_of(clue).map(|it| format!(".filter({{ has: showing({root}, {}) }})", self.text(it))),
            )
        };
        match clue {
            Clue::Row if let Some(row) = &markup.row => within(format!("locator({}){}.last()", string(row), showing())),
            Clue::Row | Clue::Within | Clue::Near => {
                within(format!("locator('*'){}.filter({{ has: {locator} }}).last()", showing()))
            }
            Clue::Dialog => {
                within("locator('dialog, [role$=dialog], [aria-modal=true]').filter({ visible: true })".into())
                    .filter(|_| !markup.undeclared_dialog)
            }
            Clue::Landmark => {
                let (role, name) = first.split_once(' ').map_or((first, None), |(role, name)| (role, Some(name)));
                let name = name.map(|name| format!(", {{ name: {} }}", string(name.trim_end_matches('…'))));
                let landmark = match (role, name) {
                    ("dialog", _) => return None,
                    // A form has a role only if it has a name.
                    ("form", None) => "locator('form')".into(),
                    (role, name) => format!("getByRole({}{})", string(role), name.unwrap_or_default()),
                };
                within(landmark)
            }
            Clue::Column => Some(format!("{locator}.and({root}.locator(':is(td, th):nth-child({}) *'))", markup.cell?)),
            Clue::Section => Some(format!("{locator}.locator(under({}))", self.text(first))),
            _ => Some(format!("{locator}.and({})", self.by_attribute(clue)?)),
        }
    }

    fn texts_of(&self, clue: Clue) -> impl Iterator<Item = &str> {
        let row = self.target.row.iter().filter(move |_| clue == Clue::Row);
        row.chain(self.target.clues.get(&clue)).map(String::as_str)
    }

    /// The texts that a locator can show as a constant.
    fn texts(&self) -> impl Iterator<Item = &str> {
        [Clue::Name, Clue::Row, Clue::Section, Clue::Within, Clue::Near]
            .into_iter()
            .flat_map(|clue| self.texts_of(clue))
    }

    fn has_parameter(&self) -> bool {
        self.texts().any(|text| self.parameter_for(text).is_some())
    }

    /// The parameter among its words that had `text` as its value.
    fn parameter_for(&self, text: &str) -> Option<&str> {
        let mut names = placeholders(self.target.words.as_deref()?).map(|(_, name)| name);
        names.find(|name| self.writer.recorded(name).is_some_and(|value| value == text))
    }

    /// A name may hold a parameter's value among other words, as in `Delete “Ada”`.
    fn name(&self) -> String {
        let name = self.target.clue(Clue::Name);
        let names = placeholders(self.target.words.as_deref().unwrap_or_default()).map(|(_, name)| name);
        let template = names.fold(name.to_owned(), |template, parameter| match self.writer.recorded(parameter) {
            Some(value) if !value.is_empty() && template.contains(value) => {
                let words = pattern(&format!(r"\b{{start-half}}{}\b{{end-half}}", regex::escape(value)));
                words.replace(&template, format!("{{{{{parameter}}}}}")).into_owned()
            }
            _ => template,
        });
        if template == name { string(name) } else { self.writer.text(&template) }
    }

    fn text(&self, text: &str) -> String {
        self.parameter_for(text).map_or_else(|| string(text), |name| self.writer.value(name))
    }
}
