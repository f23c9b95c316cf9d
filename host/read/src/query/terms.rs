//! Reduces questions and page text to the words that carry meaning, so that the two can be compared.

use kashsearch_text::fold;

use crate::reading::sort::Sort;
use crate::reading::words::{after, around, is_one_of};

const FILLER: &str = "a an the is are was were be been do does did of for in on at to by with from and it its this that \
    these there what whats which who whos whom when where how much many me i my we our you your can could should \
    will would please tell give get has have had as about listed shown displayed given s";
const PERIODS: &str = "morning|evening|day|week|weekend|month|quarter|season|year|time";
/// Each group's first word stands for the others.
const SYNONYMS: [&str; 6] = [
    "price cost costs priced prices",
    "phone telephone tel",
    "location located based locations",
    "author wrote written writer",
    "salary pay wage wages compensation",
    "deadline due",
];

/// The stems of the meaningful words of `text`, in order.
pub(super) fn terms(text: &str) -> Vec<String> {
    let folded =
        fold(&text.replace("'s ", " ").replace("’s ", " ").replace(" No.", " number").replace(" NO.", " number"))
            .replace("e mail", "email");
    let words: Vec<_> = folded.split(' ').filter(|word| !word.is_empty()).collect();
    // In `Plan A` the letter is a name, and in `phone number` the noun adds nothing.
    let is_filler = |index: usize| match words[index] {
        "a" | "i" | "s" if index > 0 && index + 1 == words.len() => false,
        "number" | "no" => index > 0 && matches!(words[index - 1], "phone" | "telephone" | "fax" | "tel"),
        "address" => index > 0 && words[index - 1] == "email",
        word => FILLER.split_whitespace().any(|filler| filler == word),
    };
    (0..words.len()).filter(|index| !is_filler(*index)).map(|index| stem(words[index])).collect()
}

fn stem(word: &str) -> String {
    let group = SYNONYMS.iter().find(|group| group.split(' ').any(|known| known == word));
    let word = group.and_then(|group| group.split(' ').next()).unwrap_or(word);
    let endings = [("ies", "y"), ("ing", ""), ("ed", ""), ("es", ""), ("ss", "ss"), ("s", ""), ("e", "")];
    let mut stems = endings.iter().filter_map(|(ending, stand_in)| Some((word.strip_suffix(ending)?, stand_in)));
    stems
        .find(|(stem, _)| stem.len() > 2)
        .map_or_else(|| word.to_owned(), |(stem, stand_in)| format!("{stem}{stand_in}"))
}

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
    pub fn of(question: &str) -> Self {
        let mut terms = terms(question);
        let counts = |text| after(text, "how many|number of|the number of|the total number of|count of").is_some();
        let is_count = counts(question) || around(question, "is").next().is_some_and(|(_, rest)| counts(rest));
        if is_count {
            terms.retain(|term| {
                !["number", "count", "total", "found", "availabl", "altogether"].contains(&term.as_str())
            });
        }
        let (implied, sort) = match () {
            () if is_count => ("number count total", None),
            () if after(question, "when").is_some() => ("date time", Some(Sort::Date)),
            () if after(question, "how much").is_some() => ("price amount", Some(Sort::Price)),
            () if after(question, "where").is_some() => ("location address", Some(Sort::Address)),
            () if after(question, "who").is_some() => ("name", None),
            () => ("", None),
        };
        let named = terms.iter().find_map(|term| Sort::ALL.into_iter().find(|sort| *term == stem(sort.noun())));
        let is_open = after(question, "is|are|does|do|can|did|was|will|should|why|how do|how can|how to").is_some();
        let after_this = around(question, "this").next().and_then(|(_, rest)| rest.split(' ').next());
        let own_noun = after_this.filter(|noun| !is_one_of(noun, PERIODS)).and_then(|noun| self::terms(noun).pop());
        Self {
            own_noun,
            implied: self::terms(implied),
            sort: sort.or(named),
            terms,
            words: question.to_owned(),
            is_count,
            is_open,
        }
    }
}
