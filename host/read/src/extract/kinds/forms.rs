//! Forms as the questions that they ask: all that is needed to fill one in with a single `act`.

use kashsearch_page::{Checked, Node, NodeId, Role};
use kashsearch_text::{clip, fold};
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::{node_field, record, visible};
use crate::extract::Request;
use crate::reading::flow::{Flow, holder_of};
use crate::reading::grid::outermost;
use crate::reading::markup;

const MAX_NOTE: usize = 200;
/// How many levels above a field its hint and error are looked for.
const WRAPPER_DEPTH: usize = 4;
const ERROR_WORDS: [&str; 5] = ["error", "errors", "errorlist", "invalid", "danger"];
const HINT_WORDS: [&str; 6] = ["hint", "help", "helptext", "helper", "description", "muted"];

pub(super) fn forms(request: &Request<'_>) -> Value {
    let is_wanted = |node: &Node<'_>| node.role().is_field() || node.role() == Role::ListBox || submits(*node);
    let controls: Vec<_> = visible(request).filter(is_wanted).collect();
    let mut forms: Vec<_> = controls.iter().filter_map(|control| form_of(*control)).collect();
    forms.dedup();
    let is_one_form = controls.windows(2).all(|pair| form_of(pair[0]) == form_of(pair[1]));
    let mut told: FxHashSet<NodeId> = FxHashSet::default();
    let mut records = Vec::new();
    for (index, control) in controls.iter().enumerate() {
        if told.contains(&control.id()) {
            continue;
        }
        let radios: Vec<_> = controls[index..].iter().copied().filter(|it| are_one_choice(*control, *it)).collect();
        told.extend(radios.iter().map(|radio| radio.id()));
        let form = (!is_one_form).then(|| title_of(form_of(*control), &forms));
        records.push(question(*control, &radios, form));
    }
    records.into()
}

fn form_of(control: Node<'_>) -> Option<Node<'_>> {
    control.ancestors().find(|outer| outer.tag() == "form" || outer.role() == Role::Form)
}

fn title_of(form: Option<Node<'_>>, forms: &[Node<'_>]) -> String {
    let Some(form) = form else { return "none".into() };
    let number = forms.iter().position(|other| *other == form).unwrap_or_default() + 1;
    let heading = || form.descendants().find(|node| node.role() == Role::Heading).map_or("", Node::name);
    format!("{number} {}", if form.name().is_empty() { heading() } else { form.name() }).trim_end().to_owned()
}

fn submits(node: Node<'_>) -> bool {
    let kind = node.attribute("type").unwrap_or(if node.tag() == "button" { "submit" } else { "" });
    node.role() == Role::Button && matches!(kind, "submit" | "image") && form_of(node).is_some()
}

fn group_of(field: Node<'_>) -> Option<Node<'_>> {
    field.ancestors().find(|outer| outer.role() == Role::Group)
}

fn are_one_choice(a: Node<'_>, b: Node<'_>) -> bool {
    let name = a.attribute("name");
    (a.role(), b.role()) == (Role::Radio, Role::Radio)
        && name == b.attribute("name")
        && if name.is_some() { form_of(a) == form_of(b) } else { group_of(a) == group_of(b) }
}

/// The record of `field`, or of all the `radios` of which it is the first.
fn question(field: Node<'_>, radios: &[Node<'_>], form: Option<String>) -> Value {
    let choices: Vec<_> = if radios.is_empty() { field.options().collect() } else { radios.to_vec() };
    let is_chosen = |choice: &&Node<'_>| choice.is_selected() || choice.checked() == Some(Checked::Yes);
    let chosen = || choices.iter().filter(is_chosen).map(|choice| choice.name()).collect::<Vec<_>>().join(", ");
    let wrapper = wrapper_of(field, radios.last().copied().unwrap_or(field));
    let group = group_of(field).filter(|group| !group.name().is_empty());
    let asked = match radios {
        [] => field.name().to_owned(),
        _ => lead_of(wrapper, field).or(group.map(|group| group.name().to_owned())).unwrap_or_default(),
    };
    let error = error_of(field, wrapper);
    let hint = hint_of(field, wrapper).filter(|hint| Some(hint) != error.as_ref() && *hint != asked);
    let is_starred = asked.ends_with(['*', '✱']) || asked.starts_with('*') || fold(&asked).ends_with(" required");
    let is_required = is_starred || field.is_required() || group.is_some_and(Node::is_required);
    record([
        ("form", form.into()),
        node_field(field),
        ("question", asked.as_str().into()),
        ("type", type_of(field).into()),
        ("group", group.map(Node::name).filter(|name| *name != asked).into()),
        ("value", field.value().map_or_else(chosen, String::from).into()),
        ("checked", (radios.is_empty() && field.checked() == Some(Checked::Yes)).into()),
        ("filled", (field.is_password() && field.is_filled()).into()),
        ("options", choices.iter().map(|choice| choice.name()).filter(|name| !name.is_empty()).collect()),
        ("hint", hint.into()),
        ("error", error.into()),
        ("required", is_required.into()),
        ("disabled", field.is_disabled().into()),
        ("readonly", field.is_read_only().into()),
    ])
}

fn type_of(field: Node<'_>) -> String {
    match field.role() {
        Role::Button => "submit".into(),
        _ if field.is_password() => "password".into(),
        Role::Select if field.attribute("multiple").is_some() => "multiselect".into(),
        Role::TextBox if field.tag() == "textarea" => "textarea".into(),
        Role::TextBox => field.input_type().unwrap_or("text".into()),
        role => role.as_str().into(),
    }
}

/// The largest box around one question's fields that holds no other's.
fn wrapper_of<'a>(first: Node<'a>, last: Node<'a>) -> Node<'a> {
    let is_other = |node: Node<'_>| {
        let is_part = node.role().is_field() || submits(node) || node.role() == Role::Heading;
        is_part && node.is_visible() && !(first.id()..=last.id()).contains(&node.id())
    };
    let start = holder_of(first, last);
    let outer = start.ancestors().take(WRAPPER_DEPTH).filter(|outer| !matches!(outer.tag(), "body" | "html"));
    outer.take_while(|outer| !outer.descendants().any(is_other)).last().unwrap_or(start)
}

/// The text that stands before a set of radios.
fn lead_of(wrapper: Node<'_>, first: Node<'_>) -> Option<String> {
    let flow = Flow::visible(wrapper.page(), wrapper.span());
    let line = flow.lines().next().filter(|line| line.last.id() < first.id() && line.first.control() != Some(first))?;
    Some(clip(line.text, MAX_NOTE).into_owned())
}

fn error_of(field: Node<'_>, wrapper: Node<'_>) -> Option<String> {
    let is_error = |node: Node<'_>| node.role() == Role::Alert || is_styled_as(node, &ERROR_WORDS);
    let declared = field.related("aria-errormessage").filter(|_| field.is_invalid());
    let described = field.related("aria-describedby").filter(|note| is_error(*note));
    let nearby = outermost(wrapper, |node| is_error(node) && is_note_on(field, node));
    note(declared.chain(described))
        .or_else(|| note(nearby))
        .or(field.validation_message().map(String::from))
        .or(field.is_invalid().then(|| "invalid".into()))
}

fn hint_of(field: Node<'_>, wrapper: Node<'_>) -> Option<String> {
    let is_hint = |node: Node<'_>| node.tag() == "small" || is_styled_as(node, &HINT_WORDS);
    let described = field.related("aria-describedby").filter(|note| !is_styled_as(*note, &ERROR_WORDS));
    note(described.filter(|note| note.role() != Role::Alert))
        .or_else(|| note(outermost(wrapper, |node| is_hint(node) && is_note_on(field, node))))
        .or_else(|| field.placeholder())
}

fn is_note_on(field: Node<'_>, node: Node<'_>) -> bool {
    !node.contains(field) && node.control().is_none()
}

fn is_styled_as(node: Node<'_>, words: &[&str]) -> bool {
    markup(node).split(' ').any(|word| words.contains(&word))
}

fn note<'a>(nodes: impl Iterator<Item = Node<'a>>) -> Option<String> {
    let texts: Vec<_> = nodes.map(Node::text).filter(|text| !text.is_empty()).collect();
    (!texts.is_empty()).then(|| clip(&texts.join(" "), MAX_NOTE).into_owned())
}
