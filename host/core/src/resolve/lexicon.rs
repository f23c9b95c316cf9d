//! Finds the nodes of a page that answer to a label, whatever their place or purpose.

use std::sync::OnceLock;

use kashsearch_page::{Node, Page, Role, Visibility};
use kashsearch_text::squash;

use super::likeness::{self, Grade};
use super::phrase::{Overlap, Phrase};
use super::vocabulary::{is_language, lists};

/// Longer text is prose: only an exact match reaches it.
const MAX_TEXT: usize = 400;

/// No language has a longer name, in bytes.
pub(super) const MAX_LANGUAGE: usize = 24;

/// The endings of files that a link downloads.
const DOCUMENTS: &str = "pdf doc docx xls xlsx ppt pptx csv zip";

/// What a match was made on, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Name,
    /// A control's text, placeholder, tooltip or icon, where its name is another.
    Alias,
    /// Text, in a control or not.
    Text,
    /// What a field holds, or what type it is.
    Hint,
    /// What the author of a wordless control called it in its markup.
    Markup,
}

/// A node that answers to a label.
#[derive(Debug, Clone, Copy)]
pub(super) struct Hit<'a> {
    pub(super) node: Node<'a>,
    pub(super) grade: Grade,
    pub(super) source: Source,
    pub(super) confidence: f32,
}

impl<'a> Hit<'a> {
    /// A hit that no label had a part in.
    pub(super) fn unlabelled(node: Node<'a>, confidence: f32) -> Self {
        Self { node, grade: Grade::Synonym, source: Source::Name, confidence }
    }

    /// Its node, or the parent of text.
    pub(super) fn element(&self) -> Node<'a> {
        self.node.parent().filter(|_| self.node.is_text()).unwrap_or(self.node)
    }
}

/// A page's labels. Those that cost something to work out are worked out once, when first needed.
pub(super) struct Lexicon<'a> {
    page: &'a Page,
    aliases: OnceLock<Vec<(Node<'a>, String)>>,
    phrases: OnceLock<Vec<(Node<'a>, Source, Phrase)>>,
}

impl<'a> Lexicon<'a> {
    pub(super) fn new(page: &'a Page) -> Self {
        Self { page, aliases: OnceLock::new(), phrases: OnceLock::new() }
    }

    /// The nodes whose whole name, alias or text is `label`.
    pub(super) fn exact(&self, label: &str) -> Vec<Hit<'a>> {
        let (wanted, verbatim) = (Phrase::new(label), squash(label).to_lowercase());
        let judge = |node, source, text: &str| {
            let phrase = (wanted.overlap(text) == Overlap::Possible).then(|| Phrase::new(text))?;
            let is_verbatim = || squash(text).to_lowercase() == verbatim;
            let grade = (wanted.is(&phrase) || wanted.is_start_of(&phrase))
                .then(|| if is_verbatim() { Grade::Verbatim } else { Grade::Exact })?;
            Some(Hit { node, grade, source, confidence: 1.0 })
        };
        let mut hits = Vec::new();
        for node in self.page.nodes() {
            match node.raw_text() {
                None if node.name().is_empty() => {}
                None => hits.extend(judge(node, Source::Name, node.name())),
                Some(text) => match wanted.overlap(text) {
                    Overlap::None => {}
                    overlap => hits.extend(judge(node, Source::Text, text).or_else(|| {
                        // The label may run on through inline tags: `<b>Ber</b>lin`.
                        let begins = overlap == Overlap::Start || wanted.begins_with(&Phrase::new(text));
                        let mut wrappers =
                            node.ancestors().take(4).take_while(|it| begins && it.descendants().nth(24).is_none());
                        wrappers.find_map(|outer| judge(outer, Source::Text, &outer.text_up_to(MAX_TEXT)))
                    })),
                },
            }
        }
        hits.extend(self.aliases().iter().filter_map(|(node, alias)| judge(*node, Source::Alias, alias)));
        hits
    }

    /// The nodes that say `label` in part or in other words.
    pub(super) fn semantic(&self, label: &str, guarded: bool) -> Vec<Hit<'a>> {
        let wanted = Phrase::new(label);
        self.judged(|phrase| likeness::semantic(&wanted, phrase, guarded))
    }

    /// The nodes whose label `label` misspells.
    pub(super) fn fuzzy(&self, label: &str) -> Vec<Hit<'a>> {
        let wanted = Phrase::new(label);
        self.judged(|phrase| Some((Grade::Typo, likeness::typo(&wanted, phrase)?)))
    }

    /// The nodes that look like `label`, whatever they mean. The confidence is how much.
    pub(super) fn look_alikes(&self, label: &str) -> Vec<Hit<'a>> {
        let wanted = Phrase::new(label);
        self.judged(|phrase| {
            let (short, long) =
                (wanted.key().len().min(phrase.key().len()), wanted.key().len().max(phrase.key().len()));
            let shared = wanted.words.iter().filter(|word| phrase.words.contains(word)).map(String::len).sum::<usize>();
            let by_words = if shared < 3 { 0.0 } else { 0.45 + 0.5 * shared as f32 / long as f32 };
            let by_letters = if short * 2 > long && long < 80 { likeness::similarity(&wanted, phrase) } else { 0.0 };
            Some((Grade::Typo, by_words.max(by_letters))).filter(|(_, likeness)| *likeness >= 0.55)
        })
    }

    fn judged(&self, judge: impl Fn(&Phrase) -> Option<(Grade, f32)>) -> Vec<Hit<'a>> {
        let hit = |(node, source, phrase): &(Node<'a>, Source, Phrase)| {
            judge(phrase).map(|(grade, confidence)| Hit { node: *node, grade, source: *source, confidence })
        };
        self.phrases().iter().filter_map(hit).collect()
    }

    fn aliases(&self) -> &[(Node<'a>, String)] {
        self.aliases.get_or_init(|| {
            let controls =
                self.page.controls().filter(|node| node.visibility() != Visibility::Hidden && may_have_alias(*node));
            controls.flat_map(|node| node.other_names().into_iter().map(move |alias| (node, alias))).collect()
        })
    }

    fn phrases(&self) -> &[(Node<'a>, Source, Phrase)] {
        self.phrases.get_or_init(|| {
            let mut phrases = Vec::new();
            for node in self.page.nodes().filter(|node| node.visibility() != Visibility::Hidden || node.is_control()) {
                let mut add = |source, text: &str| phrases.push((node, source, Phrase::new(text)));
                match node.raw_text() {
                    Some(text) if text.len() > MAX_TEXT || node.is_blank() => {}
                    Some(_) if node.control().is_some_and(|it| it.contains(node) && !it.role().is_field()) => {}
                    Some(text) => add(Source::Text, text),
                    None if node.name().is_empty() => {}
                    None => add(Source::Name, node.name()),
                }
                hints(node).for_each(|hint| add(Source::Hint, &hint));
                // What switches the language shows the present one, or the other.
                if node.is_control() && node.name().len() <= MAX_LANGUAGE && is_language(&Phrase::new(node.name())) {
                    add(Source::Hint, "language");
                }
                if node.is_control() && node.is_visible() {
                    node.markup_names().iter().for_each(|name| add(Source::Markup, name));
                }
            }
            phrases.extend(self.aliases().iter().map(|(node, alias)| (*node, Source::Alias, Phrase::new(alias))));
            phrases
        })
    }
}

/// False for the common link or button whose name is simply its text, which spares most controls a closer look.
fn may_have_alias(node: Node<'_>) -> bool {
    let mut parts = node.subtree().take(12).filter_map(Node::element);
    let is_renamed =
        |(name, _): (&str, &str)| matches!(name, "aria-label" | "aria-labelledby" | "aria-hidden" | "title");
    node.role().is_field()
        || node.name().len() < 4
        || node.has_guessed_name()
        || node
            .descendants()
            .take(12)
            .any(|inner| inner.role() == Role::Image || (!inner.is_visible() && !inner.is_blank()))
        || parts.any(|element| element.attribute_pairs().any(is_renamed))
}

/// What a control may be called although it does not say so.
pub(super) fn hints(node: Node<'_>) -> impl Iterator<Item = String> {
    let is_file = |href: &str| {
        let ending = href.split(['?', '#']).next().and_then(|path| path.rsplit_once('.'));
        ending.is_some_and(|(_, ending)| lists(DOCUMENTS, &ending.to_ascii_lowercase()))
    };
    let downloads = node.href().is_some_and(|href| node.attribute("download").is_some() || is_file(href));
    let field = node.role().is_field().then_some(node).filter(|field| !field.role().is_checkable());
    downloads.then(|| "download".into()).into_iter().chain(field.into_iter().flat_map(|field| {
        let is_search = field.takes_text()
            && (field.attribute("role") == Some("searchbox")
                || field.ancestors().any(|outer| outer.role() == Role::Search)
                || matches!(field.attribute("name"), Some("q" | "s" | "query" | "search" | "keyword" | "keywords")));
        let kind = field.input_type().filter(|kind| kind != "text");
        let kind = kind.or((field.tag() == "textarea").then(|| "text area".into()));
        let value = field.value().filter(|value| value.len() <= MAX_TEXT).map(String::from);
        [is_search.then(|| "search".into()), kind, value].into_iter().flatten().filter(|hint| !hint.is_empty())
    }))
}
