//! Names controls, headings and regions, as the accessible name computation does, and guesses where that gives nothing.

use kashsearch_text::{clip, squash};
use rustc_hash::FxHashMap;

use super::structure::labelled_field;
use super::{Marks, Node, NodeId, Page, Role, Struck, TextWriter, Visibility, captions, diagram, editor, hints};

/// Names are cut to this many characters.
const MAX_NAME: usize = 300;

pub(super) fn assign(page: &mut Page) {
    let mut labels = Labels::default();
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
        let Name { text, caption, is_guess } = Name::of(node, &labels, Struck::Plain);
        // The head of a column is shared by all the fields under it.
        let is_own = |it: &Node<'_>| it.control().is_none() && !it.contains(node) && it.role() != Role::HeaderCell;
        let caption = caption.filter(is_own).map(Node::span);

        let entry = page.entry_mut(id);
        entry.name = clip(&text, MAX_NAME).into();
        entry.marks.set(Marks::GUESSED_NAME, is_guess);
        for part in caption.into_iter().flat_map(|span| span.start.index()..span.end.index()) {
            page.entries[part].control.get_or_insert(id);
        }
    }
    page.marked_names = marked_names(page, &labels);
}

/// The `<label>` elements of each field.
type Labels = FxHashMap<NodeId, Vec<NodeId>>;

struct Name<'a> {
    text: String,
    /// The element apart from it that gives the name, other than a `<label>`.
    caption: Option<Node<'a>>,
    is_guess: bool,
}

impl<'a> Name<'a> {
    fn of(node: Node<'a>, labels: &Labels, struck: Struck) -> Self {
        let labels = labels.get(&node.id()).into_iter().flatten().map(|label| node.page().node(*label));
        let text_of = |caption: Node<'_>| caption.write_text(struck, usize::MAX, Node::is_visible);
        // An editor calls itself the same on every page, and it is the page's word for it that tells it apart.
        let is_editor = editor::is_code_editor(node) || (node.role() == Role::TextBox && node.tag() == "body");
        let of_page = || {
            joined(labels.clone().map(|label| content(label, node, struck))).or_else(|| captions::of(node).map(text_of))
        };
        if let Some(caption) = (!is_editor).then(|| plain_caption(node, labels.clone())).flatten() {
            return Self { text: text_of(caption), caption: Some(caption), is_guess: true };
        }
        let text =
            is_editor.then(of_page).flatten().or_else(|| declared_name(node, labels, struck)).unwrap_or_default();
        if !text.is_empty() || !node.is_control() || node.visibility() == Visibility::Hidden {
            return Self {
                text,
                caption: labelled_by(node).next().filter(|_| node.role().is_field()),
                is_guess: false,
            };
        }
        let caption = captions::of(node).or_else(|| diagram::text_on(node));
        let is_dropdown = node.role() == Role::ComboBox && !node.takes_text();
        let on_it = || is_dropdown.then(|| content(node, node, struck)).and_then(non_empty);
        let guess = || on_it().or_else(|| diagram::name_by_place(node)).or_else(|| hints::from_markup(node));
        Self { text: caption.map(text_of).or_else(guess).unwrap_or_default(), caption, is_guess: true }
    }
}

/// The label of a field that its author has not bound to it. It says more than a hint or a tooltip does.
fn plain_caption<'a>(field: Node<'a>, mut labels: impl Iterator<Item = Node<'a>>) -> Option<Node<'a>> {
    let is_named =
        labels.next().is_some() || ["aria-label", "aria-labelledby"].iter().any(|it| field.attribute(it).is_some());
    let takes_one = field.role().is_field() && field.is_visible() && !is_named;
    let has_own_words = field.role().is_checkable() && !field.is_drawn_field();
    (takes_one && !has_own_words).then(|| captions::of_group(field)).flatten().filter(|it| captions::is_label(*it))
}

/// The names of the controls and headings that have struck text, with its marks.
fn marked_names(page: &Page, labels: &Labels) -> FxHashMap<NodeId, Box<str>> {
    let mut names = FxHashMap::default();
    for text in page.nodes().filter(|node| node.is_struck() && node.is_text() && node.is_visible()) {
        for named in text.control().into_iter().chain(text.ancestors().find(|outer| outer.role() == Role::Heading)) {
            let marked = || clip(&Name::of(named, labels, Struck::Marked).text, MAX_NAME).into();
            names.entry(named.id()).or_insert_with(marked);
        }
    }
    names
}

/// What `aria-labelledby` names, less the option that a drop-down has chosen, which is its value.
fn labelled_by(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_value = move |label: &Node<'_>| node.role() == Role::ComboBox && label.role() == Role::Option;
    node.related("aria-labelledby").filter(move |label| !is_value(label))
}

fn declared_name<'a>(node: Node<'a>, labels: impl Iterator<Item = Node<'a>>, struck: Struck) -> Option<String> {
    let attribute = |name| node.attribute(name).map(squash).and_then(non_empty);
    let label_of = |label: Node<'a>| label.attribute("aria-label").map_or_else(|| content(label, node, struck), squash);
    joined(labelled_by(node).map(label_of))
        .or_else(|| attribute("aria-label"))
        .or_else(|| joined(labels.map(|label| content(label, node, struck))))
        .or_else(|| native_name(node))
        .or_else(|| is_named_by_content(node).then(|| content(node, node, struck)).and_then(non_empty))
        .or_else(|| attribute("title"))
        .or_else(|| node.placeholder())
        // Text kept from screen readers is still what a person reads on the control.
        .or_else(|| {
            is_named_by_content(node).then(|| node.write_text(struck, MAX_NAME, Node::is_visible)).and_then(non_empty)
        })
}

fn native_name(node: Node<'_>) -> Option<String> {
    let child =
        |tag| node.children().find(|child| child.tag() == tag).map(|child| content(child, child, Struck::Plain));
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
fn content(root: Node<'_>, named: Node<'_>, struck: Struck) -> String {
    let root_is_hidden = root.visibility() == Visibility::Hidden;
    let mut writer = TextWriter::new(root, struck).up_to(MAX_NAME * 4);
    let mut resume = root.id();
    for node in root.descendants() {
        if writer.is_full() {
            break;
        }
        if node.id() < resume {
            continue;
        }
        let is_hidden = node.visibility() == Visibility::Hidden && !root_is_hidden;
        if node.is_text() {
            if !is_hidden && !node.is_icon_word() {
                writer.push(node);
            }
            continue;
        }
        let is_sublist = matches!(node.role(), Role::Menu | Role::ListBox)
            || (matches!(node.role(), Role::MenuItem | Role::Option) && root.expanded().is_some())
            || (root.role() == Role::TreeItem && node.role() == Role::Group);
        let is_field = node.role().is_field() && !node.role().is_checkable();
        if node == named || is_sublist || is_field || node.attribute("aria-hidden") == Some("true") {
            resume = node.span().end;
        } else if let Some(alternative) = text_alternative(node).filter(|_| !is_hidden) {
            writer.push_words(node, &alternative);
            resume = node.span().end;
        }
    }
    writer.finish()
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

    /// For a control to which style adds text, what it would be called without that: a badge may come and go.
    pub fn name_without_generated(self) -> Option<String> {
        let is_own = |text: Node<'_>| text.is_visible() && !text.is_generated();
        let name = || non_empty(self.text_where(MAX_NAME, is_own)).or_else(|| hints::from_markup(self));
        (self.is_control() && self.subtree().take(32).any(Node::is_generated)).then(name).flatten()
    }

    /// What else a person might call a control: the text on it, its placeholder, its tooltip or the text
    /// beside it. None repeats its name.
    pub fn other_names(self) -> Vec<String> {
        let is_field = self.role().is_field();
        let shown = if is_field && !self.role().is_checkable() { String::new() } else { self.text_up_to(MAX_NAME) };
        let candidates = [
            self.placeholder(),
            self.attribute("title").map(squash),
            self.attribute("value").filter(|_| self.tag() == "input" && self.role() == Role::Button).map(squash),
            is_field.then(|| captions::of(self)).flatten().map(Node::text),
            self.name_without_generated(),
            // A scripted or native drop-down shows its chosen option, and often has no other label.
            matches!(self.role(), Role::Select | Role::ComboBox)
                .then(|| self.value())
                .flatten()
                .map(String::from)
                .filter(|_| !self.takes_text()),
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
