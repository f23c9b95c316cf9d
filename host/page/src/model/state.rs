//! The state of a control, whether native or declared through ARIA.

use std::borrow::Cow;

use kashsearch_text::squash;

use super::{Marks, Node, Role, drawn, editor};
use crate::dom::Flags;

/// The state of a box, radio or switch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Checked {
    /// Clear.
    No,
    /// Ticked.
    Yes,
    /// Partly ticked.
    Mixed,
}

impl<'a> Node<'a> {
    /// What a field holds: its text, its chosen options, or its files. Never a password.
    pub fn value(self) -> Option<Cow<'a, str>> {
        if self.is_password() {
            return None;
        }
        let native = self.element()?.value.as_deref().map(Cow::from);
        let declared = || self.attribute("aria-valuetext").or(self.attribute("aria-valuenow")).map(Cow::from);
        match self.role() {
            Role::Select => {
                let chosen: Vec<_> = self.options().filter(|option| option.is_selected()).map(Node::name).collect();
                Some(chosen.join(", ").into())
            }
            Role::ComboBox if self.is_drawn_field() => Some(drawn::shown_value(self).into()),
            Role::Slider | Role::Progress => native.or_else(declared),
            Role::TextBox | Role::ComboBox | Role::File => {
                let drawn = super::face::drawn_value(self).map(Cow::from);
                drawn.or(native).or_else(declared).or_else(|| Some(editor::lines(self).into()))
            }
            _ => None,
        }
    }

    /// The language in which a number in its value is written. Number fields and sliders hold it as a program does.
    pub fn value_language(self) -> &'a str {
        let is_plain = self.role() == Role::Slider || self.input_type().is_some_and(|kind| kind == "number");
        if is_plain { "en" } else { self.language() }
    }

    /// Whether it is or was a password field.
    pub fn is_password(self) -> bool {
        self.flags().contains(Flags::PASSWORD)
    }

    /// Whether a field holds anything, a password included.
    pub fn is_filled(self) -> bool {
        self.flags().contains(Flags::FILLED) || self.value().is_some_and(|value| !value.is_empty())
    }

    /// Whether keys pressed in it enter text.
    pub fn takes_text(self) -> bool {
        let is_native = matches!(self.tag(), "input" | "textarea") || self.flags().contains(Flags::EDITABLE);
        self.role() == Role::TextBox || (self.role() == Role::ComboBox && is_native)
    }

    /// An input's `type` in lower case, `text` by default; none for other elements.
    pub fn input_type(self) -> Option<String> {
        (self.tag() == "input").then(|| self.attribute("type").unwrap_or("text").to_ascii_lowercase())
    }

    /// The options within it.
    pub fn options(self) -> impl Iterator<Item = Self> + Clone {
        self.descendants().filter(|node| node.role() == Role::Option)
    }

    /// The name of the group that an option is listed under.
    pub fn option_group(self) -> Option<&'a str> {
        let group = self.ancestors().take(3).find(|outer| outer.tag() == "optgroup" || outer.role() == Role::Group)?;
        group.attribute("label").or(Some(group.name())).filter(|name| !name.is_empty())
    }

    /// A link's absolute address.
    pub fn href(self) -> Option<&'a str> {
        self.raw_value_of(&["a", "area"])
    }

    /// An image's absolute address.
    pub fn src(self) -> Option<&'a str> {
        self.raw_value_of(&["img"])
    }

    /// The source of a script that holds JSON, such as JSON-LD.
    pub fn json(self) -> Option<&'a str> {
        self.raw_value_of(&["script"])
    }

    /// Whether it is ticked; none if it cannot be.
    pub fn checked(self) -> Option<Checked> {
        if self.tag() == "input" && self.role().is_checkable() {
            return Some(match self.flags() {
                flags if flags.contains(Flags::MIXED) => Checked::Mixed,
                flags if flags.contains(Flags::CHECKED) => Checked::Yes,
                _ => Checked::No,
            });
        }
        match self.attribute("aria-checked") {
            Some("true") => Some(Checked::Yes),
            Some("mixed") => Some(Checked::Mixed),
            Some(_) => Some(Checked::No),
            None if !self.role().is_checkable() => None,
            None => Some(if self.is_drawn_field() && drawn::is_on(self) { Checked::Yes } else { Checked::No }),
        }
    }

    /// Whether it is a plain element or a button that is a field only by how it is drawn.
    pub fn is_drawn_field(self) -> bool {
        self.entry().marks.contains(Marks::DRAWN_FIELD)
    }

    /// Whether it is a control that is out of sight until the pointer rests on what holds it.
    pub fn shows_on_hover(self) -> bool {
        let unseen = self.lineage().take_while(|outer| !outer.is_visible()).last();
        let is_revealed = |outer: Node<'_>| outer.flags().contains(Flags::SHOWS_ON_HOVER);
        // A menu within what hovering reveals still has to be opened.
        let is_shut_apart = |it: Node<'_>| it.flags().contains(Flags::ABSOLUTE) && it != self && Some(it) != unseen;
        let mut within = self.lineage().take_while(|outer| !outer.is_visible());
        self.is_control() && within.clone().any(is_revealed) && !within.any(is_shut_apart)
    }

    /// Whether it is visible, or is an option of a visible native select.
    pub fn is_shown(self) -> bool {
        let select = || self.ancestors().take(2).find(|outer| outer.role() == Role::Select);
        self.is_visible() || (self.tag() == "option" && select().is_some_and(Self::is_visible))
    }

    /// Whether an option or tab is the chosen one.
    pub fn is_selected(self) -> bool {
        (self.tag() == "option" && self.flags().contains(Flags::CHECKED)) || self.declares("aria-selected")
    }

    /// Whether a toggle button is down; none if it is no toggle.
    pub fn pressed(self) -> Option<bool> {
        self.attribute("aria-pressed").map(|value| value == "true")
    }

    /// Whether what it opens is open; none if it opens nothing.
    pub fn expanded(self) -> Option<bool> {
        if self.tag() == "summary" {
            return self.parent().map(|details| details.attribute("open").is_some());
        }
        self.attribute("aria-expanded").map(|value| value == "true")
    }

    /// Whether it is the current one of a set, such as the link to this page.
    pub fn is_current(self) -> bool {
        self.declares("aria-current")
    }

    /// Whether it refuses input.
    pub fn is_disabled(self) -> bool {
        self.flags().contains(Flags::DISABLED) || self.entry().marks.contains(Marks::DISABLED)
    }

    /// Whether its value cannot be edited.
    pub fn is_read_only(self) -> bool {
        (self.takes_text() && self.attribute("readonly").is_some()) || self.declares("aria-readonly")
    }

    /// Whether a form needs it filled.
    pub fn is_required(self) -> bool {
        self.attribute("required").is_some() || self.declares("aria-required")
    }

    /// Whether the browser or the page has rejected its value.
    pub fn is_invalid(self) -> bool {
        self.validation_message().is_some() || self.declares("aria-invalid")
    }

    /// The browser's own reason for rejecting its value.
    pub fn validation_message(self) -> Option<&'a str> {
        self.element()?.problem.as_deref()
    }

    /// The hint that it shows while empty.
    pub fn placeholder(self) -> Option<String> {
        let hint = ["placeholder", "aria-placeholder", "data-placeholder"].iter().find_map(|name| self.attribute(name));
        hint.map(squash).filter(|hint| !hint.is_empty())
    }

    fn declares(self, attribute: &str) -> bool {
        self.attribute(attribute).is_some_and(|value| !matches!(value, "" | "false"))
    }

    fn raw_value_of(self, tags: &[&str]) -> Option<&'a str> {
        self.element().filter(|element| tags.contains(&&*element.tag))?.value.as_deref()
    }
}
