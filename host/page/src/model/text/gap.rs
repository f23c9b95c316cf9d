//! What parts two texts, though no character does.

use crate::dom::Flags;
use crate::model::{Node, NodeId, Span};

/// How many pixels between two texts make them two words, and two columns.
const WORD_GAP: i32 = 4;
const COLUMN_GAP: i32 = 48;

/// What parts two runs of text, from least to most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    /// Nothing, unless two digits would meet.
    BetweenDigits,
    /// Nothing, unless two letters or digits would meet.
    BetweenWords,
    Space,
    /// A `<br>`, or a newline in preformatted text.
    Break,
    Block,
}

impl Gap {
    /// What boxes and margins put between two text nodes.
    pub fn between(last: Node<'_>, next: Node<'_>) -> Self {
        let by_boxes = boundaries(last, next).map(Self::around).max().unwrap_or_default();
        let by_size = if last.font_size() == next.font_size() { Self::None } else { Self::BetweenDigits };
        by_boxes.max(by_size).max(Self::drawn(last, next))
    }

    fn around(element: Node<'_>) -> Self {
        match element.tag() {
            "br" => Self::Break,
            "mspace" => Self::Space,
            _ if element.is_in_formula() => Self::None,
            "math" if !element.is_block() => Self::BetweenWords,
            "button" | "option" | "iframe" => Self::Block,
            _ if element.is_block() || element.role().is_field() => Self::Block,
            _ if element.flags().contains(Flags::INLINE_BOX) => Self::Space,
            _ => Self::None,
        }
    }

    fn drawn(left: Node<'_>, right: Node<'_>) -> Self {
        let is_laid_out = |text: Node<'_>| text.is_visible() && !text.is_in_formula();
        match left.rect().gap(right.rect()).0 {
            _ if !is_laid_out(left) || !is_laid_out(right) || !left.rect().shares_line_with(right.rect()) => Self::None,
            // A reading that is wider than its word pushes the next one away.
            _ if [left, right].iter().any(|text| text.ancestors().take(2).any(|it| it.tag() == "ruby")) => Self::None,
            COLUMN_GAP.. => Self::Block,
            WORD_GAP.. => Self::Space,
            _ => Self::None,
        }
    }

    /// Whether it takes a character to keep `left` and `right` apart.
    pub fn parts(self, left: char, right: char) -> bool {
        match self {
            Self::None => false,
            Self::BetweenDigits => left.is_numeric() && right.is_numeric(),
            Self::BetweenWords => left.is_alphanumeric() && right.is_alphanumeric(),
            Self::Space | Self::Break | Self::Block => true,
        }
    }
}

/// Whether a block or a `<br>` stands between two text nodes.
pub(super) fn breaks_line(last: Node<'_>, next: Node<'_>) -> bool {
    boundaries(last, next).any(Node::is_block)
}

/// Whether two texts touch on one line, whatever boxes they lie in.
pub(super) fn are_adjacent(left: Node<'_>, right: Node<'_>) -> bool {
    left.rect().shares_line_with(right.rect()) && left.rect().gap(right.rect()).0 < WORD_GAP
}

/// The elements that end or begin between two text nodes.
pub(super) fn boundaries<'a>(last: Node<'a>, next: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let closed = last.ancestors().take_while(move |outer| !outer.contains(next));
    let between = Span { start: NodeId(last.id().0 + 1), end: next.id() }.nodes(last.page());
    let is_laid_out = |node: &Node<'_>| !node.is_text() && !node.flags().contains(Flags::UNRENDERED);
    closed.chain(between.filter(move |node| node.contains(next) || (is_laid_out(node) && !node.is_annotation())))
}
