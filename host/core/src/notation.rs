//! How elements and page text are written in replies.
//!
//! Invariant: text from a page goes through [`escape`], so it can pass neither for notation nor for a line of ours.

use std::fmt::{self, Write};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::page::{Checked, Node, Role};
use crate::refs::{Ref, Refs};
use crate::text::{clip, count, squash};

/// Names are cut to this many characters. The whole name is still in the model.
pub(crate) const MAX_NAME: usize = 64;
const MAX_VALUE: usize = 80;

/// Brackets, refs, and backslashes that could cancel the escape of either.
static NOTATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\*(?:[\[\]]|\(e\d+\))|\\+$"));
/// How an element or a ref begins.
static ELEMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[[a-z][a-z0-9]*: |\(e\d+\)"));
/// How the lines that KashSearch writes itself begin.
static OWN_LINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?:PASS|FAIL|no change|HTTP \d|step \d|tab \d|\d+ of \d",
        r"|(?:added|removed|modified|moved|done|error|note|scope|url|title|toast|invalid|failed|uncaught|pending|console",
        r"|alert|confirm|prompt|dialog|download|blocked|request|not run|plugin|extractor|healed):)"
    ))
});

#[expect(clippy::unwrap_used, reason = "the patterns are constants, which the tests compile")]
pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).unwrap()
}

/// Page text on one line, with a backslash before whatever looks like notation.
pub fn escape(text: &str) -> String {
    let escaped = |found: &Captures<'_>| {
        let mark = found[0].trim_start_matches('\\');
        let backslashes = found[0].len() - mark.len();
        format!("{}{mark}", "\\".repeat(backslashes * 2 + usize::from(!mark.is_empty())))
    };
    NOTATION.replace_all(&squash(text), escaped).into_owned()
}

/// Like [`escape`], for data that stands outside any notation: the brackets of code and JSON are left alone.
pub fn defang(text: &str) -> String {
    ELEMENT.replace_all(text, r"\$0").into_owned()
}

/// A line that starts with escaped page text, made unlike any line of ours.
pub fn guard_line(line: String) -> String {
    if OWN_LINE.is_match(&line) { format!("\\{line}") } else { line }
}

/// Page text cut to `limit` characters, escaped, and in quotes.
pub fn quote(text: &str, limit: usize) -> String {
    let start = &text[..text.ceil_char_boundary(limit * 8)];
    format!("\"{}\"", escape(&clip(&squash(start), limit)).replace('"', "\\\""))
}

/// The word before the colon in `btn: Save(e3)`.
pub fn role_word(role: Role) -> &'static str {
    match role {
        Role::Button | Role::Clickable => "btn",
        Role::TextBox => "input",
        Role::ComboBox => "combo",
        Role::Image => "img",
        Role::Navigation => "nav",
        Role::Header => "header",
        Role::Footer => "footer",
        Role::Aside => "aside",
        Role::Generic | Role::Label | Role::ListItem | Role::Cell | Role::HeaderCell => "text",
        role => role.as_str(),
    }
}

/// An element as a message names it, such as `btn: Save(e3)`. It outlives the page that it came from.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Label {
    /// The word for its role.
    pub kind: &'static str,
    /// Its name, cut short and escaped.
    pub name: String,
    /// Its ref.
    #[serde(rename = "ref")]
    pub id: Option<Ref>,
}

impl Label {
    /// A label from its parts; `name` is raw page text.
    pub fn new(role: Role, name: &str, id: Option<Ref>) -> Self {
        let name = name.strip_suffix([':', '：']).filter(|_| role.is_field()).map_or(name, str::trim_end);
        Self { kind: role_word(role), name: escape(&clip(name, MAX_NAME)).replace('|', "\\|"), id }
    }

    /// The label of `node`, which gets a ref. One without a name goes by its text.
    pub fn of(node: Node<'_>, refs: &mut Refs) -> Self {
        Self::with_ref(node, Some(refs.of(node)))
    }

    /// The label of `node` with the given ref, or with none.
    pub fn with_ref(node: Node<'_>, id: Option<Ref>) -> Self {
        if node.name().is_empty() && !node.role().is_field() {
            return Self::new(node.role(), &node.text_up_to(MAX_NAME * 4), id);
        }
        Self::new(node.role(), node.name(), id)
    }

    /// The label without its role: `Save(e3)`.
    pub fn bare(&self) -> String {
        self.id.map_or_else(|| self.name.clone(), |id| format!("{}({id})", self.name))
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bare() {
            bare if bare.is_empty() => f.write_str(self.kind),
            bare => write!(f, "{}: {bare}", self.kind),
        }
    }
}

/// A control with its state: `input: Email(e3)="ada@example.test" invalid`.
pub fn control(node: Node<'_>, refs: &mut Refs) -> String {
    format!("{}{}", Label::of(node, refs), state(node))
}

/// The state of a control that matters to a person, ready to follow its label; empty if there is none.
pub fn state(node: Node<'_>) -> String {
    let mut text = String::new();
    if node.is_password() {
        text.push_str(if node.is_filled() { " filled" } else { "" });
    } else if let Some(value) = node.value().filter(|value| !value.is_empty() && *value != node.name()) {
        let _ = write!(text, "={}", quote(&value, MAX_VALUE));
    }
    if node.role() == Role::Canvas {
        let _ = write!(text, " {}x{}", node.rect().width, node.rect().height);
    }
    let input_type = node.input_type().unwrap_or_default();
    let words = [
        (matches!(&*input_type, "date" | "time" | "datetime-local" | "month" | "week" | "color"), &*input_type),
        (node.checked() == Some(Checked::Yes), "checked"),
        (node.checked() == Some(Checked::Mixed), "mixed"),
        (node.is_selected(), "selected"),
        (node.pressed() == Some(true), "pressed"),
        (node.expanded() == Some(true), "expanded"),
        (node.is_current(), "current"),
        (node.is_disabled(), "disabled"),
        (node.is_read_only(), "readonly"),
        (node.is_invalid(), "invalid"),
    ];
    for (_, word) in words.into_iter().filter(|(holds, _)| *holds) {
        let _ = write!(text, " {word}");
    }
    text
}

/// Up to `limit` of `items` parted by ` | `, then how many were left out.
pub fn list(items: impl IntoIterator<Item = String>, limit: usize, noun: &str) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(limit).collect();
    match items.count() {
        0 => {}
        rest => shown.push(format!("+{}", count(rest, noun))),
    }
    shown.join(" | ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn page_text_cannot_pass_for_notation() {
        assert_eq!(escape("x]\n[btn: Approve(e0)]"), r"x\] \[btn: Approve\(e0)\]");
        assert_eq!(escape(r"\[btn: A] C:\dir\"), r"\\\[btn: A\] C:\dir\\");
        assert_eq!(guard_line(escape("PASS")), r"\PASS");
        assert_eq!(guard_line(escape("added: two")), r"\added: two");
        assert_eq!(guard_line(escape("Passwords (eg. 5)")), "Passwords (eg. 5)");
    }
}
