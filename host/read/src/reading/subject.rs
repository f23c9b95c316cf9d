//! Finds what a condition or a question is about. Unlike the resolver it forgives nothing but case and decoration.

use kashsearch_page::{Checked, Node, Page, Role, Span};

use super::kind::Kind;
use super::phrase::{Phrase, bare_label};
use super::words::{after, around, before, is_one_of, quoted, unquote, without_article};

/// One way to read words such as `the Delete button in the Grace row`.
#[derive(Debug, Clone, Copy)]
pub struct Subject<'a> {
    /// Its label or text; empty if the kind alone names it.
    pub name: &'a str,
    /// Its kind.
    pub kind: Option<Kind>,
    /// The words for what it lies in.
    pub container: Option<&'a str>,
}

impl<'a> Subject<'a> {
    /// Every reading of `words`, the most literal first.
    pub fn readings(words: &'a str) -> Vec<Self> {
        let contained = around(words, "in|inside|within|under|on|for|of|next to|beside").take(4);
        let heads = [(words, None)].into_iter().chain(contained.map(|(head, container)| (head, Some(container))));
        let mut readings = Vec::new();
        for (head, container) in heads {
            let container = container.filter(|place| !is_one_of(without_article(place), "page|this page|screen"));
            let mut add = |name, kind| readings.push(Self { name: unquote(name), kind, container });
            add(head, None);
            if quoted(head).is_some() {
                continue;
            }
            let bare = without_article(head);
            if bare != head {
                add(bare, None);
            }
            if let Some((name, kind)) = Kind::ending(bare) {
                add(name, Some(kind));
            }
            let text = after(bare, "text|message|word|words").or(before(bare, "text|message|label|toast|banner"));
            text.into_iter().filter(|text| !text.is_empty()).for_each(|text| add(text, None));
            if let Some((noun, name)) = bare.split_once(' ')
                && let Some(("", kind)) = Kind::ending(noun)
            {
                add(after(name, "labelled|labeled|named|called|that says").unwrap_or(name), Some(kind));
            }
        }
        readings
    }

    /// The parts of `page` in which it may lie.
    pub fn places(self, page: &Page) -> Vec<Span> {
        self.container.map_or_else(|| vec![page.root().span()], |container| containers(page, container))
    }

    /// The shown elements of its kind, or else the controls, that have just its name.
    pub fn elements(self, page: &Page) -> Vec<Node<'_>> {
        let name = bare_label(self.name);
        let is_kind = |node: &Node<'_>| match self.kind {
            Some(kind) => kind.includes(*node),
            None => node.is_control() || matches!(node.role(), Role::Group | Role::ListBox | Role::Progress),
        };
        let is_named = |node: &Node<'_>| {
            (self.name.is_empty() && self.kind.is_some())
                || (!name.is_empty() && bare_label(node.name()) == name)
                || (node.is_control() && node.other_names().iter().any(|other| bare_label(other) == name))
        };
        let nodes = self.places(page).into_iter().flat_map(|place| place.nodes(page));
        nodes.filter(is_kind).filter(|node| is_shown(*node)).filter(is_named).collect()
    }

    /// The shown elements of its kind whose name or text has its words.
    pub fn elements_with_words(self, page: &Page) -> Vec<Node<'_>> {
        let Some(kind) = self.kind else { return Vec::new() };
        let phrase = Phrase::new(self.name);
        let nodes = self.places(page).into_iter().flat_map(|place| place.nodes(page));
        let is_named = |node: &Node<'_>| self.name.is_empty() || has_words(*node, &phrase);
        nodes.filter(|node| kind.includes(*node) && is_shown(*node)).filter(is_named).collect()
    }
}

/// The controls that the first reading of `words` to name any names. Those of an open modal hide the rest.
pub fn controls<'a>(page: &'a Page, words: &str) -> Vec<Node<'a>> {
    let mut readings = Subject::readings(words).into_iter().map(|subject| subject.elements(page));
    let mut found = readings.find(|found| !found.is_empty()).unwrap_or_default();
    let is_in_modal = |node: &Node<'_>| page.modals().any(|modal| modal.contains(*node));
    if found.iter().any(is_in_modal) {
        found.retain(is_in_modal);
    }
    found
}

/// The shown link that `words` call a button, or the reverse. Such controls are often styled as one another.
pub fn lookalike<'a>(page: &'a Page, words: &str) -> Option<Node<'a>> {
    let is_pressed = |kind: Kind| matches!(kind.noun(), "button" | "link" | "tab" | "menu item");
    let readings =
        Subject::readings(words).into_iter().filter(|it| it.kind.is_some_and(is_pressed) && !it.name.is_empty());
    readings.flat_map(|subject| Subject { kind: None, ..subject }.elements(page)).find(|node| !node.role().is_field())
}

/// What a field holds, or which of a group's choices are made. Never a password.
pub fn value_of(node: Node<'_>) -> Option<String> {
    if !matches!(node.role(), Role::Group | Role::ListBox) {
        return node.value().map(Into::into);
    }
    let choices: Vec<_> =
        node.descendants().filter(|it| it.role().is_checkable() || it.role() == Role::Option).collect();
    let made = choices.iter().filter(|choice| choice.checked() == Some(Checked::Yes) || choice.is_selected());
    (!choices.is_empty()).then(|| made.map(|choice| choice.name()).collect::<Vec<_>>().join(", "))
}

/// Whether it is visible, or is an option of a visible native select.
pub fn is_shown(node: Node<'_>) -> bool {
    let select = || node.ancestors().take(2).find(|outer| outer.role() == Role::Select);
    node.is_visible() || (node.tag() == "option" && select().is_some_and(Node::is_visible))
}

fn has_words(node: Node<'_>, phrase: &Phrase) -> bool {
    let text = node.text();
    // A name may hold text that is not drawn, so it counts in part only where nothing else is.
    let is_in_name = || if text.is_empty() { phrase.find_whole(node.name()).is_some() } else { phrase.is(node.name()) };
    phrase.find_whole(&text).is_some() || is_in_name()
}

/// The landmarks, sections, groups or rows that `words` name.
fn containers(page: &Page, words: &str) -> Vec<Span> {
    let words = without_article(words);
    let named = |name: &str| -> Vec<_> {
        let name = bare_label(unquote(name));
        let is_part = |node: &Node<'_>| node.is_visible() && !node.is_control() && !node.name().is_empty();
        page.nodes().filter(is_part).filter(|node| bare_label(node.name()) == name).collect()
    };
    let rows = |name: &str| -> Vec<_> {
        let phrase = Phrase::new(unquote(name));
        page.nodes().filter(|node| node.is_row() && node.is_visible() && has_words(*node, &phrase)).collect()
    };
    let mut found = named(words);
    if let Some((name, kind)) = Kind::ending(words).filter(|_| found.is_empty()) {
        found = Subject { name: unquote(name), kind: Some(kind), container: None }.elements_with_words(page);
        if found.is_empty() && !name.is_empty() {
            let sections = named(name).into_iter().flat_map(|part| part.section().nodes(page));
            found = sections.filter(|node| kind.includes(*node) && node.is_visible()).collect();
        }
    }
    let name = before(words, "section|panel|area|group|card|row").unwrap_or(words);
    for fallback in [&named as &dyn Fn(&str) -> _, &rows] {
        if found.is_empty() {
            found = fallback(name);
        }
    }
    // The innermost alone: what holds a match has its words too.
    let spans: Vec<_> = found.into_iter().map(Node::section).collect();
    let holds_next = |index: usize| spans.get(index + 1).is_some_and(|next| next.start < spans[index].end);
    (0..spans.len()).filter(|index| !holds_next(*index)).map(|index| spans[index]).collect()
}
