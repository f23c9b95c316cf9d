//! Shows the parts of a long text that changed, since its start may tell nothing.

use std::ops::Range;

use kashsearch_text::clip;
use similar::{Algorithm, DiffOp, DiffTag};

/// How many words are kept on either side of a change.
const CONTEXT: usize = 4;
/// Comparing takes quadratic time, so a longer stretch between the first change and the last counts as rewritten.
const MAX_COMPARED_WORDS: usize = 2000;
/// How many characters of a deleted passage are quoted.
const MAX_DELETED: usize = 60;

/// What changed in a text.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Excerpt {
    /// The changed passages as they read now, with `…` for what lies between them.
    pub passages: String,
    /// The words that were taken out with nothing in their place.
    pub deleted: Option<String>,
}

impl Excerpt {
    /// The changes from `old` to `new` in about `limit` characters; none if there are none.
    pub fn of(old: &str, new: &str, limit: usize) -> Option<Self> {
        let (old, new) = (words(old), words(new));
        let changes = changes(&old, &new);
        let mut spans: Vec<Range<usize>> = Vec::new();
        for change in changes.iter().map(DiffOp::new_range) {
            let span = change.start.saturating_sub(CONTEXT)..new.len().min(change.end + CONTEXT);
            match spans.last_mut().filter(|last| last.end >= span.start) {
                Some(last) => last.end = span.end,
                None => spans.push(span),
            }
        }
        let cut = |is_cut| if is_cut { "…" } else { "" };
        let (before, after) = (cut(spans.first()?.start > 0), cut(spans.last()?.end < new.len()));
        let passages = join(spans.iter().map(|span| new[span.clone()].concat()));
        let deletions = changes.iter().filter(|change| change.tag() == DiffTag::Delete);
        let deleted = join(deletions.map(|change| old[change.old_range()].concat()));
        Some(Self {
            passages: clip(&format!("{before}{passages}{after}"), limit).into(),
            deleted: (!deleted.is_empty()).then(|| clip(&deleted, MAX_DELETED).into()),
        })
    }
}

/// The words of `text`, each with the space after it. Scripts without spaces break at their punctuation.
fn words(text: &str) -> Vec<&str> {
    text.split_inclusive(|c: char| c.is_whitespace() || matches!(c, '。' | '、' | '，' | '；' | '！' | '？')).collect()
}

fn join(passages: impl Iterator<Item = String>) -> String {
    passages.map(|passage| passage.trim().to_owned()).collect::<Vec<_>>().join(" … ")
}

fn changes(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    // The last word has no space after it, and gains one when more is appended.
    let [old, new] = [old, new].map(|words| words.iter().map(|word| word.trim_end()).collect::<Vec<_>>());
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (was, is) = (start..old.len() - end, start..new.len() - end);
    if was.len().min(is.len()) > 0 && was.len().max(is.len()) > MAX_COMPARED_WORDS {
        return vec![DiffOp::Replace { old_index: start, old_len: was.len(), new_index: start, new_len: is.len() }];
    }
    let mut changes = similar::capture_diff(Algorithm::Myers, &old, was, &new, is);
    changes.retain(|change| change.tag() != DiffTag::Equal);
    changes
}
