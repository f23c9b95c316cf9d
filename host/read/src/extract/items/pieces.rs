//! Cuts text into the pieces that may be fields: finer than lines, yet never through a sentence.

use kashsearch_page::dom::Flags;
use kashsearch_page::{Node, NodeId, Page, Span, Struck, TextWriter};

use crate::reading::sort::Sort;

/// Text that belongs together.
#[derive(Debug, Clone)]
pub(crate) struct Piece<'a> {
    /// The element whose text it is.
    pub owner: Node<'a>,
    pub first: Node<'a>,
    pub last: Node<'a>,
    pub text: String,
}

impl<'a> Piece<'a> {
    /// The first element around or within it that gives a time in full.
    pub(super) fn time(&self) -> Option<Node<'a>> {
        let within = Span { start: self.first.id(), end: self.last.id() }.nodes(self.first.page());
        self.first.ancestors().take(3).chain(within).find(|node| super::datetime(*node).is_some())
    }
}

pub(super) fn pieces(page: &Page, span: Span) -> Vec<Piece<'_>> {
    let mut has_words = vec![false; page.nodes().len()];
    let is_wordy = |node: &Node<'_>| node.raw_text().is_some_and(|text| text.chars().any(char::is_alphanumeric));
    for parent in span.nodes(page).filter(|node| node.is_visible() && is_wordy(node)).filter_map(Node::parent) {
        has_words[parent.id().index()] = true;
    }
    let mut pieces: Vec<(Piece<'_>, TextWriter<'_>)> = Vec::new();
    let mut block_ends: Vec<NodeId> = Vec::new();
    let (mut is_broken, mut is_spaced) = (true, true);
    for node in span.nodes(page) {
        while block_ends.pop_if(|end| *end <= node.id()).is_some() {
            is_broken = true;
        }
        if node.is_block() && !node.flags().contains(Flags::UNRENDERED) {
            block_ends.push(node.span().end);
            is_broken = true;
        }
        is_spaced |= node.flags().contains(Flags::INLINE_BOX);
        let Some(text) = node.raw_text().filter(|_| node.is_visible() && !node.is_annotation()) else { continue };
        is_spaced |= text.starts_with(char::is_whitespace);
        if node.is_blank() {
            pieces.last_mut().map(|(_, writer)| writer.push(node));
            continue;
        }
        let owner = owner_of(node, &has_words);
        let runs_on = |(piece, so_far): &&mut (Piece<'_>, TextWriter<'_>)| {
            let is_fragment = is_fragment(so_far.as_str()) || is_fragment(text) || owner.tag() == "mark";
            // A comma ties the parts of a name or a place, such as `Leeds, UK`.
            let is_listed =
                (so_far.as_str().ends_with(',') || text.starts_with(',')) && piece.last.control() == node.control();
            !is_broken
                && (piece.owner == owner
                    || piece.last.is_in_formula() && node.is_in_formula()
                    || is_listed
                    || (!is_spaced
                        && is_fragment
                        && piece.last.is_struck() == node.is_struck()
                        && piece.last.control() == node.control()))
        };
        if pieces.last_mut().filter(runs_on).is_none() {
            let writer = TextWriter::new(node.start_of_marks(), Struck::Marked);
            pieces.push((Piece { owner, first: node, last: node, text: String::new() }, writer));
        }
        if let Some((piece, writer)) = pieces.last_mut() {
            writer.push(node);
            piece.last = node;
        }
        (is_broken, is_spaced) = (false, text.ends_with(char::is_whitespace));
    }
    let pieces = pieces
        .into_iter()
        .map(|(piece, writer)| Piece { text: writer.finish().trim_start_matches([',', ';', ' ']).to_owned(), ..piece });
    pieces.flat_map(parted).filter(|piece| !piece.text.chars().all(|c| " |·•/,.:;-–—›»>()[]".contains(c))).collect()
}

/// A line such as `12 Elm St | 555-010-2000` in its parts. A bar between mere words is part of a title.
fn parted(piece: Piece<'_>) -> Vec<Piece<'_>> {
    let parts: Vec<_> = piece.text.split(['|', '·', '•']).map(str::trim).collect();
    if parts.len() == 1 || !parts.iter().any(|part| Sort::ALL.iter().any(|sort| sort.is_most_of(part))) {
        return vec![piece];
    }
    parts.into_iter().map(|part| Piece { text: part.to_owned(), ..piece }).collect()
}

/// The outermost element of the line that has words of its own, since all in it is part of its sentence.
fn owner_of<'a>(text: Node<'a>, has_words: &[bool]) -> Node<'a> {
    let mut owner = text.parent().unwrap_or(text);
    for outer in text.ancestors() {
        if has_words[outer.id().index()] {
            owner = outer;
        }
        // A link that opens a line and is followed by a remark is a title with a remark.
        let opens_line = outer.href().is_some() && outer.previous_sibling().is_none_or(Node::is_blank);
        if outer.is_block() || outer.flags().contains(Flags::INLINE_BOX) || opens_line {
            break;
        }
    }
    owner
}

/// Whether `text` is too little to stand alone, as the sign or the cents of a price are.
fn is_fragment(text: &str) -> bool {
    text.trim().chars().count() <= 3 && !text.chars().any(char::is_alphabetic)
}
