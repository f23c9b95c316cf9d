//! What a control says of itself, in words and in its markup.

use kashsearch_page::{Node, Role};
use kashsearch_text::clip;

use super::echo::{Echo, Echoes};
use super::thesaurus;
use super::wording::{Set, Word, is_action};
use crate::intent::qualifier::Kind;
use crate::resolve::kind::{self, Aptness};
use crate::resolve::lexicon::MAX_LANGUAGE;
use crate::resolve::phrase::Phrase;
use crate::resolve::vocabulary::{is_language, meaning};
use crate::resolve::{lexicon, record, tie};

/// How much of a label is read for its verb, in characters.
const MAX_VERB: usize = 24;
/// How many lines of a card may each be its label.
const MAX_LINES: usize = 8;
/// Markup further out is about the page.
const MAX_HOLDERS: usize = 6;

/// A control, and what it has in common with the sentence.
pub(super) struct Labelled<'a> {
    pub(super) node: Node<'a>,
    pub(super) label: Echo,
    /// The words that its icon or its behaviour bear out.
    pub(super) implied: Set,
    /// Those that its address does.
    hinted: Set,
    /// Those that its column's header says, or the markup of what holds it: `carousel`, `pagination`.
    pub(super) framed: Set,
    /// Whether it says that it does something which the sentence does not mention: `Save`, for `Open the report`.
    pub(super) has_unasked_verb: bool,
}

impl<'a> Labelled<'a> {
    pub(super) fn new(node: Node<'a>, echoes: &Echoes<'_>) -> Self {
        let (implied, hinted) = (echoes.of_all(behaviours(node)), echoes.of_all(address(node)));
        let verb = thesaurus::words(&clip(node.name(), MAX_VERB)).into_iter().next().filter(|word| is_action(word));
        Self {
            node,
            label: echoes.of_all(labels(node)).or(echoes.of_all(lines(node)).of_part()),
            implied: implied.same | implied.kin,
            hinted: hinted.same | hinted.kin,
            framed: echoes.of_all(frames(node)).same,
            has_unasked_verb: verb.is_some_and(|verb| !echoes.wording.asks_to(&verb)),
        }
    }

    pub(super) fn says(&self, word: &Word) -> bool {
        self.label.has(word) || (self.implied | self.hinted).has(word)
    }
}

fn labels(node: Node<'_>) -> Vec<String> {
    let mut labels = vec![node.name().to_owned()];
    labels.extend(node.other_names());
    labels.extend(language(node));
    labels.extend(node.value().filter(|_| matches!(node.role(), Role::Select | Role::ComboBox)).map(String::from));
    labels.retain(|label| !label.is_empty());
    labels
}

fn behaviours(node: Node<'_>) -> Vec<String> {
    let is = |kind| kind::embodies(node, kind) == Some(Aptness::Right);
    let behaviours = [
        (is(Kind::Phone), "phone number"),
        (node.href().is_some_and(|href| href.starts_with("mailto:")) || is(Kind::Email), "email address"),
        (is(Kind::Logo), "logo home"),
        (language(node).is_some(), "language"),
        (node.name().parse::<u64>().is_ok(), "number"),
        (submits(node), "submit"),
        (is_street_address(node.name()), "street address"),
        (node.role().is_field() && node.attribute("name").is_some(), node.attribute("name").unwrap_or_default()),
    ];
    let behaviours = behaviours.into_iter().filter(|(holds, _)| *holds).map(|(_, hint)| hint.to_owned());
    behaviours.chain(lexicon::hints(node)).chain(node.markup_names()).collect()
}

/// The texts of a control that has several, as a card does.
fn lines(node: Node<'_>) -> Vec<&str> {
    let texts = node.descendants().filter(|part| part.is_visible() && !part.is_blank()).filter_map(Node::raw_text);
    Some(texts.take(MAX_LINES).collect::<Vec<_>>()).filter(|lines| lines.len() > 1).unwrap_or_default()
}

/// The English name of the language that it is labelled with: `german` for `DE`.
fn language(node: Node<'_>) -> Option<String> {
    let label = (node.name().len() <= MAX_LANGUAGE).then(|| Phrase::new(node.name())).filter(is_language)?;
    Some(meaning(&label.words).concat())
}

fn frames(node: Node<'_>) -> Vec<String> {
    let holders = node.lineage().take(MAX_HOLDERS).take_while(|outer| !matches!(outer.tag(), "body" | "main"));
    let names = holders.flat_map(|outer| ["class", "id", "aria-label"].map(|name| outer.attribute(name))).flatten();
    names.map(String::from).chain(record::header_over(node).map(Node::text)).collect()
}

/// `12 Main St, Springfield`.
fn is_street_address(label: &str) -> bool {
    let number = label.split(' ').next().unwrap_or_default();
    label.contains(',') && label.len() < 100 && number.parse::<u16>().is_ok()
}

fn submits(node: Node<'_>) -> bool {
    let is_default = node.attribute("type").map_or(node.tag() == "button", |kind| kind == "submit");
    is_default && node.ancestors().any(|outer| outer.tag() == "form")
}

/// The words of a link's address that say what is there: the end of its path, and a host that is not the page's.
fn address(node: Node<'_>) -> Option<String> {
    let url = url::Url::parse(tie::destination(node)?).ok()?;
    let is_elsewhere = !node.page().url().starts_with(&url.origin().ascii_serialization());
    let end = url.path_segments()?.rfind(|segment| !segment.is_empty());
    let site = url.host_str().filter(|_| is_elsewhere && (end.is_none() || node.has_guessed_name()));
    let end = end.map(|end| percent_encoding::percent_decode_str(end).decode_utf8_lossy());
    let is_map = url.host_str().is_some_and(|host| host.starts_with("maps.")) || url.path().starts_with("/maps");
    let words =
        [site, end.as_deref().or(Some(if is_elsewhere { "website" } else { "home" })), is_map.then_some("map address")];
    Some(words.into_iter().flatten().collect::<Vec<_>>().join(" "))
}
