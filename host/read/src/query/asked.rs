//! A question as the words that carry meaning, so that it can be compared with a page's text.

use kashsearch_language::question::{Interrogative, Question};
use kashsearch_text::terms::{stem, terms};

use crate::reading::sort::Sort;

/// Words that only say that a count is wanted.
const COUNTING: &str = "number count total found available altogether";

/// What a question asks for.
pub(super) struct Asked {
    /// Its meaningful words.
    pub terms: Vec<String>,
    /// Its words as they were written.
    pub words: String,
    /// Words that a label may have though the question only implies them: `date` for `when`.
    pub implied: Vec<String>,
    /// The sort of value that would answer it.
    pub sort: Option<Sort>,
    /// What it calls the page itself: `job` in `this job`.
    pub own_noun: Option<String>,
    pub is_count: bool,
    /// Whether it wants a yes, a no or a reason, which no single value is.
    pub is_open: bool,
}

impl Asked {
    pub fn of(question: &Question) -> Self {
        let (is_count, mut asked) = (question.interrogative == Interrogative::HowMany, terms(&question.text));
        asked.retain(|term| !is_count || !terms(COUNTING).contains(term));
        let (implied, sort) = match question.interrogative {
            Interrogative::HowMany => ("number count total", None),
            Interrogative::When => ("date time", Some(Sort::Date)),
            Interrogative::HowMuch => ("price amount", Some(Sort::Price)),
            Interrogative::Where => ("location address", Some(Sort::Address)),
            Interrogative::Who => ("name", None),
            Interrogative::What | Interrogative::Open => ("", None),
        };
        let named = asked.iter().find_map(|term| Sort::ALL.into_iter().find(|sort| *term == stem(sort.noun())));
        Self {
            own_noun: question.own_noun.as_ref().and_then(|noun| terms(noun).pop()),
            implied: terms(implied),
            sort: sort.or(named),
            terms: asked,
            words: question.text.clone(),
            is_count,
            is_open: question.interrogative == Interrogative::Open,
        }
    }
}
