//! Joins text nodes, working out from the markup between them what parts them and what marks them.

use std::ops::Range;

use kashsearch_text::struck::STRIKE;
use kashsearch_text::{is_icon_glyph, is_invisible};

use super::formula;
use super::gap::{self, Gap};
use super::script::Script;
use crate::dom::Flags;
use crate::model::{Node, NodeId};

const CLOSING_PUNCTUATION: &str = ".,;:!?)]”’、。";

/// How text that is struck through is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Struck {
    /// Between `~~` and `~~`, for a reader.
    Marked,
    /// As it is, for matching: a task that is done still goes by its words.
    Plain,
}

/// How white space is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Spacing {
    /// All of it as single spaces.
    OneLine,
    /// With the separators of a [`Flow`](super::flow::Flow).
    Lines,
    /// With the lines and indentation of preformatted text.
    Verbatim,
}

/// What is written around an element's text.
#[derive(Debug, Clone, Copy)]
pub(super) struct Affix {
    pub open: &'static str,
    pub close: &'static str,
    /// What parts it from the text on either side.
    pub gap: Gap,
    /// Whether it belongs to the text before it, whatever space is drawn between them.
    pub is_attached: bool,
}

impl Affix {
    pub fn new(open: &'static str, close: &'static str) -> Self {
        Self { open, close, gap: Gap::BetweenWords, is_attached: false }
    }

    pub fn apart(gap: Gap) -> Self {
        Self { gap, ..Self::new("", "") }
    }
}

/// Writes the text nodes that it is given, in document order. The caller chooses which.
#[derive(Debug)]
pub struct TextWriter<'a> {
    /// Elements that began before this node add no marks.
    start: Node<'a>,
    struck: Struck,
    spacing: Spacing,
    limit: usize,
    text: String,
    /// The marks that a search may pass over. One between digits is not among them.
    optional_marks: Vec<Range<usize>>,
    /// The last node that gave a character.
    last: Option<Node<'a>>,
    /// The last preformatted node, be it only white space.
    last_preformatted: Option<Node<'a>>,
    gap: Gap,
    /// The preformatted white space since the last character.
    space: String,
    /// The marked elements that have not ended yet, each with its end.
    open: Vec<(NodeId, Affix)>,
    /// While struck text is being written, whether it began a word.
    strike: Option<bool>,
}

impl<'a> TextWriter<'a> {
    /// A writer of one line, for text from `start` on.
    pub fn new(start: Node<'a>, struck: Struck) -> Self {
        Self {
            start,
            struck,
            spacing: Spacing::OneLine,
            limit: usize::MAX,
            text: String::new(),
            optional_marks: Vec::new(),
            last: None,
            last_preformatted: None,
            gap: Gap::None,
            space: String::new(),
            open: Vec::new(),
            strike: None,
        }
    }

    /// A writer that keeps the lines and indentation of code.
    pub fn verbatim(start: Node<'a>) -> Self {
        Self { spacing: Spacing::Verbatim, ..Self::new(start, Struck::Marked) }
    }

    pub(super) fn lines(start: Node<'a>) -> Self {
        Self { spacing: Spacing::Lines, ..Self::new(start, Struck::Marked) }
    }

    /// Makes it leave struck text unmarked.
    pub fn unmarked(self) -> Self {
        Self { struck: Struck::Plain, ..self }
    }

    /// Makes it stop soon after `bytes`.
    pub fn up_to(self, bytes: usize) -> Self {
        Self { limit: bytes, ..self }
    }

    /// Whether it takes no more.
    pub fn is_full(&self) -> bool {
        self.text.len() >= self.limit
    }

    /// The text so far, in which marks may still be open.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether the code so far ends with a newline.
    pub fn ends_line(&self) -> bool {
        self.space.contains('\n')
    }

    /// Whether `node` is the raised cents of the figure before it, and so goes with it whatever box it lies in.
    pub fn has_cents_in(&self, node: Node<'_>) -> bool {
        !node.is_in_formula() && self.last.is_some_and(|last| Script::is_drawn_raised(last, node))
    }

    /// Appends a text node. If that gives any characters, says where they start, with their marks.
    pub fn push(&mut self, node: Node<'a>) -> Option<usize> {
        let text = node.raw_text().filter(|_| !node.is_annotation() || self.start.is_annotation())?;
        // Within a formula, white space only indents the markup.
        let is_markup = node.is_in_formula() && node.parent().is_some_and(|parent| parent.tag() != "mtext");
        let is_preformatted = node.entry().element.flags.contains(Flags::PREFORMATTED);
        if self.spacing == Spacing::Verbatim && is_preformatted {
            self.break_before(node);
        }
        let mut start = None;
        for c in (if is_markup { text.trim() } else { text }).chars() {
            if self.is_full() {
                break;
            } else if c.is_whitespace() {
                self.gap = self.gap.max(if c == '\n' && is_preformatted { Gap::Break } else { Gap::Space });
                self.space.extend((self.spacing == Spacing::Verbatim && is_preformatted).then_some(c));
            } else if !is_invisible(c) && !is_icon_glyph(c) {
                match start {
                    None => start = Some(self.begin(node, c)),
                    Some(_) if self.gap == Gap::None => {}
                    Some(_) => self.write_gap(c, node),
                }
                self.text.push(c);
            }
        }
        start
    }

    /// Appends words that stand for an element, such as the description of a picture.
    pub fn push_words(&mut self, element: Node<'a>, words: &str) {
        self.close_before(element.id());
        self.end_strike(' ');
        self.gap = self.gap.max(Gap::Space);
        self.write_gap(' ', element);
        self.text.push_str(words);
        self.gap = Gap::Space;
    }

    /// The text.
    pub fn finish(self) -> String {
        self.finish_with_marks().0
    }

    pub(super) fn finish_with_marks(mut self) -> (String, Vec<Range<usize>>) {
        self.close_before(NodeId(u32::MAX));
        self.end_strike(' ');
        (self.text, self.optional_marks)
    }

    /// Writes all that comes between the last character and `first`, the first of `node`.
    fn begin(&mut self, node: Node<'a>, first: char) -> usize {
        self.close_before(node.id());
        let Some(last) = self.last else { return self.open(node, first, Vec::new()) };
        self.gap = self.gap.max(Gap::between(last, node));
        if !node.is_struck() || (self.spacing != Spacing::OneLine && self.gap >= Gap::Break) {
            self.end_strike(first);
        }
        let drawn =
            self.has_cents_in(node).then(|| (node.span().end, Script::Raised.affix(node, &self.text, Gap::None)));
        self.open(node, first, drawn.into_iter().collect())
    }

    /// Opens the marks of `node` and of the elements that begin with it. `drawn` stands if no element has any.
    fn open(&mut self, node: Node<'a>, first: char, drawn: Vec<(NodeId, Affix)>) -> usize {
        let affixes = Some(self.affixes_of(node)).filter(|affixes| !affixes.is_empty()).unwrap_or(drawn);
        for (_, affix) in &affixes {
            self.gap = if affix.is_attached { Gap::None } else { self.gap.max(affix.gap) };
        }
        let opens_strike = node.is_struck() && self.strike.is_none();
        if opens_strike && self.struck == Struck::Plain {
            self.gap = self.gap.max(Gap::BetweenDigits);
        }
        let opening = affixes.iter().find_map(|(_, affix)| affix.open.chars().next());
        let is_line_start = self.gap == Gap::Block || self.text.is_empty();
        self.write_gap(opening.unwrap_or(first), node);
        let start = self.text.len();
        if let Some(marker) = (self.spacing == Spacing::Lines && is_line_start).then(|| node.list_marker()).flatten() {
            self.text.extend([marker, " "]);
        }
        let joins_digits = first.is_numeric() && self.text.ends_with(char::is_numeric);
        if opens_strike {
            self.strike = Some(!self.text.ends_with(char::is_alphanumeric));
            self.write_strike(joins_digits);
        }
        for (end, affix) in affixes {
            self.write_mark(affix.open, joins_digits || node.is_in_formula());
            self.open.push((end, affix));
        }
        self.last = Some(node);
        start
    }

    /// The marks of the elements that begin with `node`, from the outermost.
    fn affixes_of(&self, node: Node<'a>) -> Vec<(NodeId, Affix)> {
        let from = self.last.unwrap_or(self.start).id();
        let opened = node.ancestors().take_while(|outer| outer.id() >= from);
        if node.is_in_formula() {
            let parts: Vec<_> = opened.filter(|outer| outer.is_in_formula() && *outer != self.start).collect();
            let of_part = |part: Node<'a>| formula::affixes(part).map(move |affix| (part.span().end, affix));
            return parts.into_iter().rev().flat_map(of_part).collect();
        }
        let script = opened.filter_map(|outer| Some((outer, Script::of(outer)?))).last();
        Vec::from_iter(script.map(|(outer, script)| (outer.span().end, script.affix(outer, &self.text, self.gap))))
    }

    /// Closes the marks of the elements that end before `next`.
    fn close_before(&mut self, next: NodeId) {
        while let Some((_, affix)) = self.open.pop_if(|(end, _)| *end <= next) {
            self.write_mark(affix.close, self.last.is_some_and(Node::is_in_formula));
            self.gap = self.gap.max(affix.gap);
        }
    }

    /// Ends the struck text, if there is any, ahead of the character `next`.
    fn end_strike(&mut self, next: char) {
        let Some(is_whole_word) = self.strike.take() else { return };
        let joins_digits = next.is_numeric() && self.text.ends_with(char::is_numeric);
        self.write_strike(!is_whole_word && joins_digits);
        // What replaces a whole word is another word, and what replaces a letter is not.
        self.gap = self.gap.max(match self.struck {
            _ if is_whole_word && !CLOSING_PUNCTUATION.contains(next) => Gap::Space,
            Struck::Plain => Gap::BetweenDigits,
            Struck::Marked => Gap::None,
        });
    }

    fn write_strike(&mut self, is_needed: bool) {
        if self.struck == Struck::Marked {
            self.write_mark(STRIKE, is_needed);
        }
    }

    fn write_mark(&mut self, mark: &str, is_needed: bool) {
        if self.spacing == Spacing::Lines && !is_needed && !mark.is_empty() {
            self.optional_marks.push(self.text.len()..self.text.len() + mark.len());
        }
        self.text.push_str(mark);
    }

    /// Turns the `<br>`s or the edge of a block before `node` into newlines, ahead of its indentation.
    fn break_before(&mut self, node: Node<'a>) {
        let Some(previous) = self.last_preformatted.replace(node) else { return };
        let breaks = gap::boundaries(previous, node).filter(|element| element.tag() == "br").count();
        if breaks > 0 || (gap::breaks_line(previous, node) && !previous.rect().shares_line_with(node.rect())) {
            self.space.truncate(self.space.trim_end_matches([' ', '\t']).len());
            self.space += &"\n".repeat(breaks.max(usize::from(self.space.is_empty())));
        }
    }

    /// Writes what parts the text so far from `next`, a character of `node`.
    fn write_gap(&mut self, next: char, node: Node<'a>) {
        let gap = std::mem::take(&mut self.gap);
        if gap == Gap::None {
            return self.space.clear();
        }
        let space = std::mem::take(&mut self.space);
        let Some(last) = self.text.chars().next_back() else {
            return self.text.push_str(space.rsplit('\n').next().unwrap_or_default());
        };
        let is_beside = || self.last.is_some_and(|last| last != node && last.rect().shares_line_with(node.rect()));
        let separator = match (self.spacing, gap) {
            _ if !gap.parts(last, next) => "",
            (Spacing::Lines, Gap::Break) => "\r",
            (Spacing::Lines, Gap::Block) if is_beside() => "\t",
            (Spacing::Lines, Gap::Block) => "\n",
            (Spacing::Verbatim, _) if space.contains('\n') => &space,
            (Spacing::Verbatim, Gap::Break | Gap::Block) if !is_beside() => "\n",
            (Spacing::Verbatim, _) if !space.is_empty() => &space,
            _ => " ",
        };
        self.text.push_str(separator);
    }
}
