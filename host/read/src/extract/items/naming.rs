//! Finds what a page itself calls a column of its list: in a tooltip, or in a class.

use kashsearch_page::Node;
use kashsearch_text::{fold, same_noun};

use super::list::classes;
use super::pieces::Piece;

/// Words that name a field wherever in a class they stand, as in `Card_price__x1`.
const NOUNS: &str = "price date time author location address phone email department team category company employer \
    rating review status tag specialty description summary excerpt salary brand sku stock availability \
    distance hour city country view reply comment vote score size duration role position subtitle type name title";
/// Words by which a class tells how something looks or what kind of box it is, and not what it holds.
const STYLE_WORDS: &str = "text txt font bold semibold italic underline uppercase lowercase capitalize muted light dark \
    small medium large big mini tiny primary secondary success danger warning info red green blue grey gray white black \
    left right top bottom center middle start end first last odd even flex grid col column row cell inline block float \
    pull align justify items self grow shrink relative absolute hidden visible truncate ellipsis nowrap clearfix \
    border rounded shadow auto full wrap wrapper container inner outer box body content main header footer item card \
    link btn button icon value field data meta detail details group list lead css jsx title heading";
const MAX_WORDS: usize = 3;

/// A well-known name of a field in the markup around `piece`.
pub(super) fn noun(piece: &Piece<'_>) -> Option<&'static str> {
    let markup = |node: Node<'_>| {
        ["class", "data-testid", "id", "itemprop"].map(|name| node.attribute(name).unwrap_or_default()).join(" ")
    };
    wrappers(piece).map(|node| fold(&markup(node))).find_map(|markup| {
        markup.rsplit(' ').find_map(|word| NOUNS.split_whitespace().find(|noun| same_noun(noun, word)))
    })
}

/// The tooltip that all of a column's pieces share, on themselves or on their icon, though their texts differ.
pub(super) fn caption(column: &[&Piece<'_>]) -> Option<String> {
    let tooltip = |piece: &Piece<'_>| {
        let mut parts = wrappers(piece).flat_map(|wrapper| [wrapper].into_iter().chain(wrapper.children()));
        let text =
            parts.find_map(|part| ["title", "aria-label", "alt"].iter().find_map(|name| part.attribute(name)))?;
        Some(text.trim().to_owned()).filter(|text| (1..=MAX_WORDS).contains(&text.split_whitespace().count()))
    };
    let (first, rest) = column.split_first()?;
    let is_shared = |caption: &String| rest.iter().all(|piece| tooltip(piece).as_ref() == Some(caption));
    tooltip(first).filter(|caption| rest.iter().any(|piece| piece.text != first.text) && is_shared(caption))
}

/// The words of a class that `piece` has and the `others` lack, unless it is one of style or made by a machine.
pub(super) fn class(piece: &Piece<'_>, others: &[&Piece<'_>]) -> Option<String> {
    let is_shared =
        |class: &str| others.iter().flat_map(|other| wrappers(other)).flat_map(classes).any(|it| it == class);
    wrappers(piece).flat_map(classes).filter(|class| !is_shared(class)).find_map(|class| {
        // In `card__owner--small`, the part is `owner`.
        let part = class.rsplit("__").next()?.split("--").next()?;
        let words = Vec::from_iter(part.split(['-', '_']).flat_map(humps).map(str::to_lowercase));
        let is_word = |word: &String| {
            word.len() >= 3 && word.chars().all(char::is_alphabetic) && word.contains(['a', 'e', 'i', 'o', 'u', 'y'])
        };
        let is_style = |word: &String| STYLE_WORDS.split_whitespace().any(|style| style == word);
        (words.len() <= MAX_WORDS && words.iter().all(|word| is_word(word) && !is_style(word))).then(|| words.join(" "))
    })
}

/// The words of `dueDate`.
fn humps(name: &str) -> impl Iterator<Item = &str> {
    let starts = name.match_indices(char::is_uppercase).map(|(at, _)| at).filter(|at| *at > 0);
    [0].into_iter().chain(starts.clone()).zip(starts.chain([name.len()])).map(|(start, end)| &name[start..end])
}

/// The elements that hold little else than `piece`, the innermost first.
fn wrappers<'a>(piece: &Piece<'a>) -> impl Iterator<Item = Node<'a>> {
    piece.owner.lineage().take(3).take_while(|node| node.text_up_to(400).len() <= piece.text.len() * 3)
}
