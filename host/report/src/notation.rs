//! How elements and their state are written in replies.

use std::fmt::Write;

use kashsearch_page::outline::{Item, Kind};
use kashsearch_page::refs::{Label, Ref, Refs};
use kashsearch_page::{Checked, Node, Page, Role, SHOWN_NAME, Struck, editor};
use kashsearch_text::escape::{escape, escape_lines, quote};
use kashsearch_text::struck::STRIKE;
use kashsearch_text::{clip, count, fold};

const MAX_VALUE: usize = 80;
const MAX_HEADING: usize = 80;
/// A select's options are spelled out when they take no more characters than this.
const MAX_OPTIONS_TEXT: usize = 90;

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
    if node.role() == Role::Select {
        for group in groups_of_namesakes(node) {
            let _ = write!(text, " in {}", escape(&clip(group, SHOWN_NAME)));
        }
    }
    if node.role() == Role::Canvas {
        let _ = write!(text, " {}x{}", node.rect().width, node.rect().height);
    }
    let input_type = node.input_type().unwrap_or_default();
    let is_marked = node.is_marked() == Some(true);
    let is_link =
        is_marked && (node.role() == Role::Link || node.landmark().is_some_and(|it| it.role() == Role::Navigation));
    let words = [
        (matches!(&*input_type, "date" | "time" | "datetime-local" | "month" | "week" | "color"), &*input_type),
        (node.checked() == Some(Checked::Yes), "checked"),
        (node.checked() == Some(Checked::Mixed), "mixed"),
        (node.is_selected() || (is_marked && !is_link), "selected"),
        (node.pressed() == Some(true), "pressed"),
        (node.expanded() == Some(true), "expanded"),
        (node.is_current() || (is_marked && is_link), "current"),
        (node.is_disabled(), "disabled"),
        (node.is_read_only(), "readonly"),
        (node.is_invalid(), "invalid"),
        (editor::is_partial(node), "partial"),
    ];
    for (_, word) in words.into_iter().filter(|(holds, _)| *holds) {
        let _ = write!(text, " {word}");
    }
    text
}

/// The groups of a select's chosen options, for those whose name another option has too.
fn groups_of_namesakes(select: Node<'_>) -> impl Iterator<Item = &str> {
    select.options().filter(|option| option.is_selected()).filter_map(move |chosen| {
        // Lists repeat their most used options at the top, with the same value.
        let is_namesake =
            |other: Node<'_>| other.name() == chosen.name() && other.attribute("value") != chosen.attribute("value");
        chosen.option_group().filter(|_| select.options().any(is_namesake))
    })
}

/// An item in notation, without brackets. `id` is its control's ref, and `limit` cuts text, in characters.
pub(crate) fn item(item: &Item, page: &Page, id: Option<Ref>, limit: usize) -> String {
    let node = page.node(item.node);
    let marker = || node.list_marker().map(|marker| format!("{} ", escape(marker))).unwrap_or_default();
    match item.kind {
        Kind::Text if limit < item.text.len() => {
            let unread = item.unread_text(page);
            let opening = if unread.len() < item.text.len() { "…".into() } else { marker() };
            format!("{opening}{}", escape_lines(&clip(unread, limit)))
        }
        Kind::Text => marker() + &escape_lines(&item.text),
        Kind::Control if item.is_named_by_row => format!("{}{}", Label::new(node.role(), "", id), details(node)),
        Kind::Control if item.repeats > 0 => format!("{} and {} more", Label::with_ref(node, id), item.repeats),
        Kind::Control => format!("{}{}", Label::with_ref(node, id), details(node)),
        Kind::OnHover => format!("on hover: {}", Label::new(node.role(), &item.text, None).name),
        Kind::Figure => format!("{}{}", Label::with_ref(node, None), state(node)),
        Kind::Heading(link) => {
            let (level, text) = (node.heading_level().unwrap_or(2), marker() + &escape(&clip(&item.text, MAX_HEADING)));
            let id = id.map(|id| format!("({id})")).unwrap_or_default();
            format!("h{level}: {text}{id}{}", link.map(|link| state(page.node(link))).unwrap_or_default())
        }
    }
}

/// What follows a control's label: its state, text on it that its name does not give, and a select's options.
pub(crate) fn details(control: Node<'_>) -> String {
    let mut details = state(control);
    if control.attribute("aria-label").is_some() && !control.role().is_field() {
        let shown = control.write_text(Struck::Marked, 120, Node::is_visible);
        if shown.contains(STRIKE) || !fold(&clip(control.name(), SHOWN_NAME)).contains(&fold(&clip(&shown, 30))) {
            let _ = write!(details, " {}", quote(&shown, 30));
        }
    }
    if control.role() == Role::Select {
        let names: Vec<_> = control.options().map(Node::name).filter(|name| !name.is_empty()).collect();
        if names.iter().map(|name| name.len() + 2).sum::<usize>() > MAX_OPTIONS_TEXT {
            let _ = write!(details, " of {}", count(names.len(), "option"));
        } else if !names.is_empty() {
            let _ = write!(details, " of {}", escape(&names.join("/")));
        }
    }
    details
}
