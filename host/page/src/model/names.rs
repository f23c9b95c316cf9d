//! Names controls, headings and regions, as the accessible name computation does, and guesses where that gives nothing.

use kashsearch_text::{Joiner, clip, squash};
use rustc_hash::FxHashMap;

use super::structure::labelled_field;
use super::{Marks, Node, NodeId, Page, Role, Visibility, face, hints};

/// Names are cut to this many characters.
const MAX_NAME: usize = 300;

pub(super) fn assign(page: &mut Page) {
    let mut labels: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
    for label in page.nodes() {
        if let Some(field) = labelled_field(label) {
            let field = label.control().filter(|_| field.tag() == "textarea").unwrap_or(field);
            labels.entry(field.id()).or_default().push(label.id());
        }
    }
    for id in (0..page.entries.len() as u32).map(NodeId) {
        let node = page.node(id);
        if matches!(node.role(), Role::Text | Role::Generic) {
            continue;
        }
        let labels = labels.get(&id).into_iter().flatten().map(|label| page.node(*label));
        // An editor calls itself the same on every page, and it is the page's word for it that tells it apart.
        let is_editor = face::is_code_editor(node) || (node.role() == Role::TextBox && node.tag() == "body");
        let of_page = || {
            joined(labels.clone().map(|label| content(label, node)))
                .or_else(|| Some(hints::caption_beside(node)?.text()))
        };
        let mut name = is_editor.then(of_page).flatten().or_else(|| declared_name(node, labels)).unwrap_or_default();
        let mut caption = labelled_by(node).next().filter(|_| node.role().is_field());
        let is_guess = name.is_empty() && node.is_control() && node.visibility() != Visibility::Hidden;
        if is_guess {
            caption = hints::caption_beside(node);
            name = caption.map(Node::text).or_else(|| hints::from_markup(node)).unwrap_or_default();
        }
        let caption = caption.filter(|caption| caption.control().is_none() && !caption.contains(node)).map(Node::span);

        let entry = page.entry_mut(id);
        entry.name = clip(&name, MAX_NAME).into();
        entry.marks.set(Marks::GUESSED_NAME, is_guess);
        for part in caption.into_iter().flat_map(|span| span.start.index()..span.end.index()) {
            page.entries[part].control.get_or_insert(id);
        }
    }
}

/// What `aria-labelledby` names, less the option that a drop-down has chosen, which is its value.
fn labelled_by(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_value = move |label: &Node<'_>| node.role() == Role::ComboBox && label.role() == Role::Option;
    node.related("aria-labelledby").filter(move |label| !is_value(label))
}

fn declared_name<'a>(node: Node<'a>, labels: impl Iterator<Item = Node<'a>>) -> Option<String> {
    let attribute = |name| node.attribute(name).map(squash).and_then(non_empty);
    let label_of = |label: Node<'a>| label.attribute("aria-label").map_or_else(|| content(label, node), squash);
    joined(labelled_by(node).map(label_of))
        .or_else(|| attribute("aria-label"))
        .or_else(|| joined(labels.map(|label| content(label, node))))
        .or_else(|| native_name(node))
        .or_else(|| is_named_by_content(node).then(|| content(node, node)).and_then(non_empty))
        .or_else(|| attribute("title"))
        .or_else(|| node.placeholder())
        // Text kept from screen readers is still what a person reads on the control.
        .or_else(|| is_named_by_content(node).then(|| node.text_up_to(MAX_NAME)).and_then(non_empty))
}

fn native_name(node: Node<'_>) -> Option<String> {
    let child = |tag| node.children().find(|child| child.tag() == tag).map(|child| content(child, child));
    let name = match node.tag() {
        "img" | "area" => node.attribute("alt").map(squash),
        "option" => node.attribute("label").map(squash),
        "fieldset" => child("legend"),
        "table" => child("caption"),
        "details" => child("summary"),
        "input" if node.role() == Role::Button => {
            let default = match node.input_type()?.as_str() {
                "submit" => Some("Submit"),
                "reset" => Some("Reset"),
                _ => None,
            };
            node.attribute("alt").or(node.attribute("value")).or(default).map(squash)
        }
        // Only within an SVG is a title captured as a child.
        _ => child("title").or_else(|| node.attribute("xlink:title").map(squash)),
    };
    name.and_then(non_empty)
}

fn is_named_by_content(node: Node<'_>) -> bool {
    let role = node.role();
    role == Role::Heading || role.is_checkable() || (role.is_control() && !role.is_field() && role != Role::Canvas)
}

/// The text alternative of all in `root`, leaving out the field `named` and the lists that open from it.
fn content(root: Node<'_>, named: Node<'_>) -> String {
    let root_is_hidden = root.visibility() == Visibility::Hidden;
    let mut joiner = Joiner::default();
    let mut resume = root.id();
    for node in root.descendants() {
        if joiner.as_str().len() > MAX_NAME * 4 {
            break;
        }
        if node.id() < resume {
            continue;
        }
        if node.starts_word_within(root) {
            joiner.separate();
        }
        let is_hidden = node.visibility() == Visibility::Hidden && !root_is_hidden;
        if let Some(text) = node.raw_text() {
            if !is_hidden {
                joiner.push(&text[..text.ceil_char_boundary(MAX_NAME * 4)]);
            }
            continue;
        }
        let is_sublist = matches!(node.role(), Role::Menu | Role::ListBox)
            || (root.role() == Role::TreeItem && node.role() == Role::Group);
        let is_field = node.role().is_field() && !node.role().is_checkable();
        if node == named || is_sublist || is_field || node.attribute("aria-hidden") == Some("true") {
            resume = node.span().end;
        } else if let Some(alternative) = text_alternative(node).filter(|_| !is_hidden) {
            joiner.separate();
            joiner.push(&alternative);
            joiner.separate();
            resume = node.span().end;
        }
    }
    joiner.finish()
}

fn text_alternative(node: Node<'_>) -> Option<String> {
    let attribute = |name| node.attribute(name).map(squash).and_then(non_empty);
    let is_picture = node.tag() == "img" || node.tag() == "svg" || node.is_titled_shape();
    attribute("aria-label")
        .or_else(|| is_picture.then(|| native_name(node)).flatten())
        .or_else(|| (is_picture || node.children().next().is_none()).then(|| attribute("title")).flatten())
}

fn joined(parts: impl Iterator<Item = String>) -> Option<String> {
    non_empty(squash(&parts.collect::<Vec<_>>().join(" ")))
}

fn non_empty(text: String) -> Option<String> {
    (!text.is_empty()).then_some(text)
}

impl Node<'_> {
    /// Whether it is a part of an SVG that a `<title>` names.
    pub(super) fn is_titled_shape(self) -> bool {
        self.tag() != "svg" && self.children().any(|child| child.tag() == "title")
    }

    /// What else a person might call a control: the text on it, its placeholder, its tooltip, its icon, the text
    /// beside it. None repeats its name.
    pub fn other_names(self) -> Vec<String> {
        let is_field = self.role().is_field();
        let has_words = !self.has_guessed_name() && self.name().chars().any(char::is_alphanumeric);
        let shown = if is_field && !self.role().is_checkable() { String::new() } else { self.text_up_to(MAX_NAME) };
        let is_icon = !is_field && !shown.chars().any(char::is_alphanumeric);
        let candidates = [
            self.placeholder(),
            self.attribute("title").map(squash),
            self.attribute("value").filter(|_| self.tag() == "input" && self.role() == Role::Button).map(squash),
            is_field.then(|| hints::caption_beside(self)).flatten().map(Node::text),
            (is_icon || !has_words).then(|| hints::from_markup(self)).flatten(),
            Some(shown),
        ];
        let mut names = Vec::new();
        for name in candidates.into_iter().flatten() {
            if !name.is_empty() && name != self.name() && !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }
}
