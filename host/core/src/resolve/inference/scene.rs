//! Where on the page a sentence's words occur, and how near that is to a control.

use kashsearch_page::{Node, Page, Role};

use super::echo::{Echo, Echoes};
use super::family::are_peers;
use super::wording::{Set, Word, Wording};
use crate::intent::sketch::{Part, Sketch, Sort};
use crate::resolve::likeness::is_word;
use crate::resolve::record;

/// How near a word must be to a control to be about it.
pub(super) const NEAR: f32 = 0.3;
/// How near it must be to be about no other.
pub(super) const OWN: f32 = 0.55;
/// How near the heading of its section is, at the least.
const HEADING: f32 = 0.5;
/// How much of plain text a sentence has to say, to be taken to mean it.
const ENTRY: f32 = 0.3;
/// Text that this many controls share says nothing of any of them.
const CROWD: f32 = 30.0;
/// Text this many pixels away is a third as telling as text that touches.
const REACH: f32 = 100.0;

/// A page, as one sentence bears on it.
pub(super) struct Scene<'s, 'a> {
    pub(super) page: &'a Page,
    pub(super) sketch: &'s Sketch,
    pub(super) echoes: Echoes<'s>,
    /// The visible controls, in document order.
    pub(super) controls: Vec<Node<'a>>,
    /// The words that say what the whole page is about.
    pub(super) topic: Set,
    /// Whether the markup says where the footer is.
    pub(super) has_footer: bool,
    /// The texts that have a word of the sentence, in document order.
    texts: Vec<(Node<'a>, Echo)>,
    /// For each word, the texts that have it.
    occurrences: Vec<Vec<Node<'a>>>,
    /// The English words that a page in another language lacks.
    untranslated: Set,
}

/// How closely a word is tied to a control, each from 0 to 1.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Nearness {
    /// By the markup: how few other controls share it.
    pub(super) held: f32,
    /// By the layout.
    pub(super) close: f32,
    /// Whether it is in another record, and not in the control's own.
    pub(super) is_anothers: bool,
}

impl<'s, 'a> Scene<'s, 'a> {
    pub(super) fn new(page: &'a Page, sketch: &'s Sketch, wording: &'s Wording) -> Self {
        let echoes = Echoes::new(wording);
        let echoed = |node: Node<'a>| {
            let is_named = node.role() == Role::Image || node.role().is_field();
            let echo = echoes.of(node.raw_text().or(is_named.then(|| node.name()))?);
            wording.telling().any(|word| echo.has(word)).then_some((node, echo))
        };
        let texts: Vec<_> = page.nodes().filter(|node| node.is_visible()).filter_map(echoed).collect();
        let holding = |word| texts.iter().filter(move |(_, echo)| (echo.same | echo.alike).has(word)).map(|it| it.0);
        let occurrences: Vec<Vec<_>> = wording.words.iter().map(|word| holding(word).collect()).collect();

        let titles = page.headings().filter(|heading| heading.heading_level() == Some(1)).take(2).map(Node::name);
        let title = echoes.of_all(titles.chain([page.title()]));
        let is_foreign = page.root().attribute("lang").is_some_and(|code| !code.is_empty() && !code.starts_with("en"));
        let mut untranslated = Set::default();
        let absent = wording.telling().filter(|word| is_foreign && occurrences[word.index].is_empty());
        absent.filter(|word| is_english(word)).for_each(|word| untranslated.add(word));
        Self {
            page,
            sketch,
            echoes,
            controls: page.controls().filter(|node| node.pointer_target().is_visible()).collect(),
            topic: title.same | title.kin | title.alike,
            has_footer: page.nodes().any(|node| node.role() == Role::Footer && node.is_visible()),
            texts,
            occurrences,
            untranslated,
        }
    }

    pub(super) fn wording(&self) -> &'s Wording {
        self.echoes.wording
    }

    /// Whether the page may lack the word only for being in another language.
    pub(super) fn is_lost_in_translation(&self, word: &Word) -> bool {
        self.untranslated.has(word)
    }

    /// How many texts have the word.
    pub(super) fn count(&self, word: &Word) -> usize {
        self.occurrences[word.index].len()
    }

    pub(super) fn controls_in(&self, holder: Node<'a>) -> &[Node<'a>] {
        let at = |id| self.controls.partition_point(|control| control.id() < id);
        &self.controls[at(holder.id())..at(holder.span().end)]
    }

    pub(super) fn nearness(&self, control: Node<'a>, word: &Word) -> Nearness {
        let all = &self.occurrences[word.index];
        let before = all[..all.partition_point(|text| text.id() < control.id())].last();
        let after = all.get(all.partition_point(|text| text.id() < control.span().end));
        let each = before.into_iter().chain(after).filter_map(|text| self.nearness_of(*text, control));
        let nearer = |a: Nearness, b: Nearness| Nearness { held: a.held.max(b.held), close: a.close.max(b.close), ..a };
        each.reduce(nearer).unwrap_or(Nearness { is_anothers: !all.is_empty(), ..Nearness::default() })
    }

    /// None if `text` belongs to another control.
    fn nearness_of(&self, text: Node<'a>, control: Node<'a>) -> Option<Nearness> {
        let holder = control.ancestors().find(|outer| outer.contains(text))?;
        let are_fields = |other: Node<'_>| other != control && other.role().is_field() && control.role().is_field();
        // One link of a menu says nothing of the next, but a row's title link does of its Download.
        let is_rivals =
            holder.role() != Role::Row && text.control().is_some_and(|it| are_peers(control, it) || are_fields(it));
        let titles_others = text
            .ancestors()
            .take(3)
            .any(|it| it.tag() == "legend" && !it.parent().is_some_and(|group| group.contains(control)));
        if is_rivals || titles_others || record::are_apart(control, text) || record::is_in_other_section(control, text)
        {
            return None;
        }
        let sharing = self.controls_in(holder).len().max(1) as f32;
        let is_heading = control.section_heading().is_some_and(|heading| heading.contains(text));
        let held = (1.0 - sharing.ln() / CROWD.ln()).max(if is_heading { HEADING } else { 0.0 });
        let (across, down) = control.rect().gap(text.rect());
        // What follows a control is more often about the next one.
        let gap = across as f32 / 4.0 + down as f32 * if text.id() < control.id() { 1.0 } else { 2.0 };
        Some(Nearness { held, close: (-gap / REACH).exp(), is_anothers: false })
    }

    /// The entries of a list without controls that the sentence bears on. A listener higher up may serve them all.
    pub(super) fn entries(&self) -> impl Iterator<Item = Node<'a>> {
        let is_entry = |text: &Node<'a>| {
            text.row().is_some_and(|row| self.controls_in(row).is_empty()) && text.control().is_none()
        };
        let texts = self.texts.iter().filter(|(_, echo)| echo.share >= ENTRY).map(|(node, _)| *node);
        texts.filter(is_entry).filter_map(Node::parent).filter(|entry| entry.children().count() == 1)
    }

    /// The texts that best answer to the words of a spot.
    pub(super) fn anchors(&self, part: Part) -> Vec<Node<'a>> {
        let fit = |(node, echo): &(Node<'a>, Echo)| {
            let said = self.wording().telling().filter(|word| word.part == part && echo.has(word));
            let named = said.clone().filter(|word| word.sort >= Sort::Plain).count();
            (named > 0).then(|| (*node, named as f32 + 0.3 * said.count() as f32 + echo.share))
        };
        let fits: Vec<_> = self.texts.iter().filter_map(fit).collect();
        let best = fits.iter().map(|(_, fit)| *fit).fold(0.0, f32::max);
        fits.into_iter().filter(|(_, fit)| *fit >= best - 0.25).map(|(node, _)| node).collect()
    }
}

fn is_english(word: &Word) -> bool {
    word.sort < Sort::Quoted && word.folded.bytes().all(|byte| byte.is_ascii_lowercase()) && is_word(&word.folded)
}
