//! The labels of a page, and the nodes that answer to one, whatever their place or purpose.

mod folded;
mod shortened;
mod typo;

use std::borrow::Cow;

use kashsearch_page::{Node, Page, Role, Visibility};
use kashsearch_text::squash;

pub use self::folded::Folded;
use self::folded::Overlap;
pub(crate) use self::shortened::leading_words;
pub use self::shortened::{is_abridged, is_same_number};
pub(crate) use self::typo::typo;

/// Longer text is prose, of which only the start is read.
const MAX_TEXT: usize = 400;
/// An element with more nodes than this is no cell or line.
const MAX_WRAPPED: usize = 24;

/// How a label matches, from best to worst. Only matches of one grade can tie.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grade {
    /// It is the same, decoration included.
    Verbatim,
    Exact,
    /// It says the same: a synonym, or a number written another way.
    Equivalent,
    /// It adds a count, a shortcut, an icon, a code or another line.
    Abridged,
    /// It goes on with more words.
    Leading,
    Typo,
}

/// What a label is to its node, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Name,
    /// A control's text, caption, placeholder or tooltip, where its name is another.
    Alias,
    /// A run of text.
    Text,
}

/// A node that answers to a target.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Match<'a> {
    pub(crate) node: Node<'a>,
    pub(crate) grade: Grade,
    pub(crate) source: Source,
    pub(crate) confidence: f32,
}

impl<'a> Match<'a> {
    /// A match in which no label had a part.
    pub(crate) fn unlabelled(node: Node<'a>, confidence: f32) -> Self {
        Self { node, grade: Grade::Equivalent, source: Source::Name, confidence }
    }

    /// Its node, or the parent of text.
    pub(crate) fn element(&self) -> Node<'a> {
        self.node.parent().filter(|_| self.node.is_text()).unwrap_or(self.node)
    }

    /// The match that input would go to. Text or a picture within a control is only a part of that control's label,
    /// so it gives none, and the text of a field's label gives the field.
    pub(crate) fn for_input(self) -> Option<Self> {
        match self.node.control() {
            None => Some(self),
            Some(control) if control == self.node || (control.takes_text() && control.contains(self.node)) => {
                Some(self)
            }
            Some(control) if control.contains(self.node) => None,
            Some(field) => {
                let is_label = |outer: &Node<'_>| outer.control() == Some(field) && !outer.is_text();
                let label = self.node.lineage().take_while(is_label).last().unwrap_or(self.node);
                let is_all = Folded::new(&self.node.text_up_to(MAX_TEXT)).is_said_by(&label.text_up_to(MAX_TEXT));
                is_all.then_some(Self { node: field, source: Source::Alias, ..self })
            }
        }
    }
}

/// One label of a node.
pub(crate) struct Entry<'a> {
    pub(crate) node: Node<'a>,
    pub(crate) source: Source,
    pub(crate) text: Cow<'a, str>,
}

impl<'a> Entry<'a> {
    pub(crate) fn matched(&self, grade: Grade, confidence: f32) -> Match<'a> {
        Match { node: self.node, grade, source: self.source, confidence }
    }

    /// Whether it is text that runs on from the text beside it, as in `West <b>Virginia</b>`, and so is no label.
    pub(crate) fn is_fragment(&self) -> bool {
        self.node.is_text() && runs_on(self.node, Node::previous_sibling) | runs_on(self.node, Node::next_sibling)
    }

    /// The whole text that it is the start of. None for a fragment that starts nothing.
    pub(crate) fn whole_text(&self) -> Option<Cow<'_, str>> {
        if !self.is_fragment() {
            return Some(Cow::Borrowed(&self.text));
        }
        let holder = self.node.ancestors().find(|outer| !is_emphasis(*outer))?;
        let is_first = holder.descendants().find(|text| text.is_text() && !text.is_blank()) == Some(self.node);
        is_first.then(|| holder.text_up_to(MAX_TEXT).into())
    }
}

/// Every label among some nodes.
pub(crate) struct LabelIndex<'a>(Vec<Entry<'a>>);

impl<'a> LabelIndex<'a> {
    /// The names, other names and texts of `page`.
    pub(crate) fn of_page(page: &'a Page) -> Self {
        let mut entries = Vec::new();
        for node in page.nodes().filter(|node| !node.is_blank()) {
            let (source, text) = node.raw_text().map_or((Source::Name, node.name()), |text| (Source::Text, text));
            entries.extend((!text.is_empty()).then(|| Entry { node, source, text: text.into() }));
            if node.is_control() && node.visibility() != Visibility::Hidden && may_have_alias(node) {
                entries.extend(node.other_names().into_iter().map(|it| Entry {
                    node,
                    source: Source::Alias,
                    text: it.into(),
                }));
            }
        }
        Self(entries)
    }

    /// The names of `options`, or their texts where they have none.
    pub(crate) fn of_options(options: &[Node<'a>]) -> Self {
        let label =
            |node: Node<'a>| if node.name().is_empty() { node.text_up_to(MAX_TEXT).into() } else { node.name().into() };
        Self(options.iter().map(|node| Entry { node: *node, source: Source::Name, text: label(*node) }).collect())
    }

    pub(crate) fn entries(&self) -> &[Entry<'a>] {
        &self.0
    }

    /// The nodes whose whole name, other name or text is `label`.
    pub(crate) fn exact(&self, label: &str) -> Vec<Match<'a>> {
        let (wanted, verbatim) = (Folded::new(label), squash(label).to_lowercase());
        let grade = |text: &str| {
            let folded = (wanted.overlap(text) == Overlap::Possible).then(|| Folded::new(text))?;
            let is_verbatim = || squash(text).to_lowercase() == verbatim;
            (wanted.is(&folded) || wanted.is_clipped_from(&folded))
                .then(|| if is_verbatim() { Grade::Verbatim } else { Grade::Exact })
        };
        let own = |entry: &Entry<'a>| Some(entry.matched(grade(&entry.text).filter(|_| !entry.is_fragment())?, 1.0));
        // A label may run on through inline tags: `<b>Ber</b>lin`.
        let wrapper = |entry: &Entry<'a>| {
            let begins = entry.node.is_text() && wanted.starts_with(&entry.text);
            let is_small = |outer: &Node<'_>| {
                begins && outer.descendants().nth(MAX_WRAPPED).is_none() && !outer.descendants().any(Node::is_control)
            };
            let mut wrappers = entry.node.ancestors().take(4).take_while(is_small).filter(|outer| !is_emphasis(*outer));
            wrappers.find_map(|node| Some(Match { node, ..entry.matched(grade(&node.text_up_to(MAX_TEXT))?, 1.0) }))
        };
        let possible = self.0.iter().filter(|entry| wanted.overlap(&entry.text) != Overlap::None);
        possible.filter_map(|entry| own(entry).or_else(|| wrapper(entry))).collect()
    }

    /// The nodes whose label starts with the whole words of `label`, and goes on.
    pub(crate) fn leading(&self, label: &str) -> Vec<Match<'a>> {
        let wanted = Folded::new(label);
        let leads = |entry: &&Entry<'a>| {
            wanted.may_start(&entry.text)
                && entry.whole_text().is_some_and(|text| leading_words(&wanted, &text).is_some())
        };
        self.0.iter().filter(leads).map(|entry| entry.matched(Grade::Leading, 0.7)).collect()
    }
}

/// Whether a control shows no words, as an icon or a sign does.
pub fn is_wordless(control: Node<'_>) -> bool {
    control.text_up_to(8).chars().filter(|c| c.is_alphanumeric()).count() < 2
}

/// This is false for the common link or button whose name is its text, which spares most controls a closer look.
fn may_have_alias(node: Node<'_>) -> bool {
    let parts = || node.subtree().take(12);
    let renames = |(name, _): (&str, &str)| matches!(name, "aria-label" | "aria-labelledby" | "aria-hidden" | "title");
    node.role().is_field()
        || node.name().len() < 4
        || node.has_guessed_name()
        || parts()
            .any(|part| part.role() == Role::Image || part.is_generated() || (!part.is_visible() && !part.is_blank()))
        || parts().filter_map(Node::element).any(|element| element.attribute_pairs().any(renames))
}

fn is_emphasis(node: Node<'_>) -> bool {
    matches!(node.tag(), "b" | "strong" | "i" | "em" | "mark" | "u") && !node.is_block() && !node.is_control()
}

/// Whether the sentence of `text` goes on in the direction of `step`.
fn runs_on<'a>(text: Node<'a>, step: fn(Node<'a>) -> Option<Node<'a>>) -> bool {
    let piece = text.lineage().take_while(|outer| *outer == text || is_emphasis(*outer)).last().unwrap_or(text);
    let Some(neighbour) = step(piece).filter(|it| it.is_visible() && !it.is_blank()) else { return false };
    let words = neighbour.text_up_to(MAX_TEXT);
    let is_label = |words: &str| words.ends_with(':') || !words.contains(char::is_alphanumeric);
    (neighbour.is_text() || is_emphasis(neighbour))
        && !is_label(&words)
        && !is_label(text.raw_text().unwrap_or_default().trim())
}
