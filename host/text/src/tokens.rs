//! Counts tokens with the o200k vocabulary, so that a budget is a fact and no estimate.
//!
//! Loading the vocabulary takes a moment. A token is at least a byte, so short texts are judged without it.

use tiktoken_rs::o200k_base_singleton;

/// Text is counted in pieces of this many bytes, since merging one endless word takes quadratic time.
const PIECE: usize = 2048;

/// Loads the vocabulary ahead of its first use.
pub fn warm_up() {
    o200k_base_singleton();
}

/// How many tokens `text` takes.
pub fn count(text: &str) -> usize {
    pieces(text).map(count_piece).sum()
}

/// Whether `text` takes at most `budget` tokens. The time taken depends on the budget, not on the text.
pub fn fits(text: &str, budget: usize) -> bool {
    text.len() <= budget || pieces(text).try_fold(budget, |left, piece| left.checked_sub(count_piece(piece))).is_some()
}

/// The longest start of `text` that takes at most `budget` tokens.
pub fn truncate(text: &str, budget: usize) -> &str {
    if fits(text, budget) {
        return text;
    }
    let (mut fitting, mut too_long) = (0, text.len().min(budget.saturating_mul(16)));
    while too_long - fitting > 1 {
        let middle = fitting.midpoint(too_long);
        if fits(&text[..text.floor_char_boundary(middle)], budget) {
            fitting = middle;
        } else {
            too_long = middle;
        }
    }
    &text[..text.floor_char_boundary(fitting)]
}

fn count_piece(piece: &str) -> usize {
    o200k_base_singleton().encode_ordinary(piece).len()
}

fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let limit = text.floor_char_boundary(PIECE);
        // A token never spans the start of a word, so a cut there changes no count.
        let word_start = (limit < text.len()).then(|| text[..limit].rfind(' ')).flatten();
        let (piece, rest) = text.split_at(word_start.filter(|at| *at > 0).unwrap_or(limit));
        text = rest;
        (!piece.is_empty()).then_some(piece)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counting_in_pieces_agrees_with_counting_whole() {
        let text = "[link: Start a trial(e4)] Plans from $9 a month. ".repeat(200);
        assert_eq!(count(&text), count_piece(&text));
    }

    #[test]
    fn truncation_fills_the_budget() {
        let text = "語 word ".repeat(10_000);
        assert!((98..=100).contains(&count(truncate(&text, 100))));
    }
}
