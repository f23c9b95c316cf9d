//! Judges how well a label answers to the words that were asked for.
//!
//! Invariant: a label that says something else is no match, however alike it looks: not across a negation, another
//! word, another number or an added commitment.

use kashsearch_text::{same_noun, tokens};

use super::phrase::{Phrase, is_unspaced};
use super::vocabulary::{self as words, lists, meaning};

/// The least edit similarity of a typo.
const MIN_SIMILARITY: f32 = 0.6;

/// How a label matches, from best to worst. Only matches of one grade can tie.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grade {
    /// The same, decoration included.
    Verbatim,
    Exact,
    /// The whole label in other words.
    Synonym,
    /// Some of its words, in a row.
    Part,
    /// The same through a synonym or a plural.
    PartInOtherWords,
    /// Some of its words, in any order.
    Scattered,
    /// The start of a word.
    Stem,
    Typo,
}

/// A match short of exact, with its confidence. `guarded` refuses added commitments, as a click must.
pub(crate) fn semantic(wanted: &Phrase, label: &Phrase, guarded: bool) -> Option<(Grade, f32)> {
    if wanted.is_empty() || wanted.has_opposite_sign(label) {
        return None;
    }
    let (asked, said) = (content(&wanted.words), content(&label.words));
    if !asked.is_empty() && asked.len() == said.len() && starts_alike(&said, &asked) {
        return Some((Grade::Synonym, 0.9));
    }
    let share = wanted.key().len() as f32 / label.key().len().max(wanted.key().len()) as f32;
    let (grade, floor) = if label.is_annotated(wanted) {
        (Grade::Synonym, 0.72)
    } else if label.contains(wanted) {
        (Grade::Part, 0.7)
    } else if asked.is_empty() || (asked.len() == 1 && is_far_fetched(wanted, label)) {
        return None;
    } else if said.windows(asked.len()).any(|run| starts_alike(run, &asked)) {
        (Grade::PartInOtherWords, 0.65)
    } else if is_scattered(&asked, &said) {
        (Grade::Scattered, 0.6)
    } else if is_stem(&wanted.words, &label.words) {
        (Grade::Stem, 0.6)
    } else {
        return None;
    };
    let is_vetoed =
        adds_negation(wanted, label) || turns_around(wanted, label) || (guarded && adds_commitment(wanted, label));
    (!is_vetoed).then_some((grade, floor + 0.18 * share))
}

/// Whether only a weak synonym could tie one word to a longer label.
fn is_far_fetched(wanted: &Phrase, label: &Phrase) -> bool {
    let is_shared = wanted.words.iter().any(|word| label.words.iter().any(|other| same_word(word, other)));
    !is_shared && wanted.words.iter().chain(&label.words).any(|word| lists(words::WEAK_SYNONYMS, word))
}

/// What words mean, without the fillers.
fn content(phrase: &[String]) -> Vec<&str> {
    let mut content = meaning(phrase);
    // The `A` of `Plan A` is no article.
    let last = content.pop_if(|word| *word == "a");
    content.retain(|word| !lists(words::FILLERS, word));
    content.extend(last);
    content
}

fn starts_alike(said: &[&str], asked: &[&str]) -> bool {
    said.iter().zip(asked).all(|(said, asked)| same_word(said, asked))
}

pub(super) fn same_word(a: &str, b: &str) -> bool {
    a == b || (same_noun(a, b) && a.len().min(b.len()) > 2 && !matches!(a.min(b), "new"))
}

fn is_scattered(asked: &[&str], said: &[&str]) -> bool {
    // A particle, a number or a letter belongs to the word before it: `Sign up in seconds` has no `sign in`.
    let is_year = |word: &str| word.parse::<u16>().is_ok_and(|number| (1900..2100).contains(&number));
    let is_letter = |word: &str| word.chars().count() == 1;
    let is_bound = |word: &str| {
        lists(words::PARTICLES, word) || is_letter(word) || (word.contains(char::is_numeric) && !is_year(word))
    };
    let is_said = |pair: &[&str]| said.windows(2).any(|run| starts_alike(run, pair));
    // The `e` of `e-commerce` belongs to the word after it.
    let is_prefix = |at: usize| {
        asked[at].chars().all(char::is_alphabetic) && is_letter(asked[at]) && asked.get(at..at + 2).is_some_and(is_said)
    };
    let keeps_bond = |at: usize| !is_bound(asked[at]) || is_said(&asked[at - 1..=at]) || is_prefix(at);
    (2..=said.len()).contains(&asked.len())
        && asked.iter().all(|word| said.iter().any(|other| same_word(word, other)))
        && (1..asked.len()).all(keeps_bond)
}

/// Whether the last word asked for is cut short: `Account sett`. An ending that changes the sense is no such cut.
fn is_stem(wanted: &[String], label: &[String]) -> bool {
    let Some((stem, leading)) = wanted.split_last() else { return false };
    let is_cut = |word: &String| {
        let ending =
            word.strip_prefix(stem.as_str()).filter(|it| !matches!(*it, "d" | "ed" | "ing" | "less" | "out" | "off"));
        // `Star` is not `Start` cut short.
        ending.is_some_and(|ending| ending.chars().count() >= 3 || !is_word(stem))
    };
    stem.chars().count() >= 3
        && !stem.contains(char::is_numeric)
        && label.windows(wanted.len()).any(|run| run.starts_with(leading) && run.last().is_some_and(is_cut))
        && !lists(words::COMMITMENTS, stem)
        && (label.len() == wanted.len() || !is_word(stem))
}

/// Whether `label` negates what `wanted` says: `Don't save`, `Cancel order`.
pub(crate) fn adds_negation(wanted: &Phrase, label: &Phrase) -> bool {
    let first = label.words.iter().position(|word| wanted.words.contains(word)).unwrap_or(label.words.len());
    let is_near = |at: usize| label.words.len() <= 5 || (at < first && first - at <= 3);
    // `No. 41` is a number.
    let is_numbering = |at: usize| {
        label.words[at] == "no" && label.words.get(at + 1).is_some_and(|it| it.starts_with(char::is_numeric))
    };
    let negates = |(at, word): (usize, &String)| {
        lists(words::NEGATIONS, word) && !wanted.words.contains(word) && is_near(at) && !is_numbering(at)
    };
    label.words.iter().enumerate().any(negates) || adds_unspaced(words::UNSPACED_NEGATIONS, wanted, label)
}

/// Whether `label` goes from where `wanted` goes to: `Transfer from Savings`.
fn turns_around(wanted: &Phrase, label: &Phrase) -> bool {
    let says = |phrase: &Phrase, word: &str| phrase.words.iter().any(|own| own == word);
    let is_outward = says(wanted, "to") && !says(label, "to") && says(label, "from") && !says(wanted, "from");
    is_outward || swaps_ends(wanted, label)
}

/// Whether one goes from A to B and the other from B to A: `high to low`.
pub(super) fn swaps_ends(wanted: &Phrase, label: &Phrase) -> bool {
    let mut ways = wanted.words.windows(3).filter(|way| way[1] == "to" && way[0] != way[2]);
    ways.any(|way| label.words.windows(3).any(|back| back.iter().eq(way.iter().rev())))
}

/// Whether `label` commits to more than `wanted` does: `Continue and pay`, `Delete all`.
pub(crate) fn adds_commitment(wanted: &Phrase, label: &Phrase) -> bool {
    let asked = meaning(&wanted.words);
    let is_new =
        |word: &String| !wanted.words.contains(word) && !asked.contains(&meaning(std::slice::from_ref(word))[0]);
    let commits = |(at, word): (usize, &String)| {
        let follows = |links: &str| at > 0 && lists(links, &label.words[at - 1]);
        // Deep in a long label, such as a headline, it is a word like any other; and `Order history` orders nothing.
        let is_noun =
            matches!(word.as_str(), "order" | "book" | "transfer" | "checkout") && !follows("and then place confirm");
        let is_command = at == 0 || label.words.len() <= 4 || follows("and then to");
        lists(words::COMMITMENTS, word) && is_new(word) && is_command && !is_noun
    };
    let is_commitment = wanted.words.iter().any(|word| lists(words::COMMITMENTS, word) && word != "accept");
    label.words.iter().enumerate().any(commits)
        || (starts_with_command(label) && is_new(&label.words[0]))
        || (is_commitment && label.words.iter().any(|word| lists(words::WIDENERS, word) && is_new(word)))
        || adds_unspaced(words::UNSPACED_COMMITMENTS, wanted, label)
}

/// Whether `label` begins by asking for something that is hard to take back.
pub(super) fn is_command(label: &Phrase) -> bool {
    let has_object = || !label.words[1..].iter().all(|word| lists(words::FURNITURE, word));
    label.words.first().is_some_and(|word| lists(words::COMMITMENTS, word))
        || (starts_with_command(label) && has_object())
}

/// `Report Bob` does, and `Report of 2024` or `Leave a comment` do not.
fn starts_with_command(label: &Phrase) -> bool {
    let [verb, object, ..] = &label.words[..] else { return false };
    let is_object = !lists("of on for a an", object) && !object.starts_with(char::is_numeric);
    lists(words::COMMANDS, verb) && is_object && label.words.len() <= 4
}

fn adds_unspaced(list: &str, wanted: &Phrase, label: &Phrase) -> bool {
    !label.key().is_ascii() && list.split(' ').any(|word| label.key().contains(word) && !wanted.key().contains(word))
}

/// The edit similarity of the two, if `wanted` is `label` mistyped.
pub(crate) fn typo(wanted: &Phrase, label: &Phrase) -> Option<f32> {
    let (asked, said) = (wanted.key(), label.key());
    if asked.len().abs_diff(said.len()) > 8 || wanted.has_opposite_sign(label) {
        return None;
    }
    let is_mistyped = if wanted.words.len() == label.words.len() {
        wanted.words.iter().zip(&label.words).all(|(asked, said)| asked == said || is_misspelling(asked, said))
    } else {
        strsim::osa_distance(asked, said) == 1 && asked.len() > 5 && is_misspelling(asked, said) && {
            // `Plan` is not `Plan B` mistyped.
            let (short, long) = if asked.len() < said.len() { (wanted, label) } else { (label, wanted) };
            !short.words.iter().all(|word| long.words.contains(word))
        }
    };
    is_mistyped.then(|| similarity(wanted, label)).filter(|similarity| *similarity >= MIN_SIMILARITY)
}

/// From 0 to 1, by edits over length. Two letters that changed places are two edits, or one in a short label.
pub(super) fn similarity(a: &Phrase, b: &Phrase) -> f32 {
    let plain = strsim::normalized_levenshtein(a.key(), b.key()) as f32;
    if plain >= MIN_SIMILARITY { plain } else { strsim::normalized_damerau_levenshtein(a.key(), b.key()) as f32 }
}

fn is_misspelling(asked: &str, said: &str) -> bool {
    let length = asked.chars().count().max(said.chars().count());
    let is_exacting = |c: char| !c.is_alphabetic() || is_unspaced(c);
    if length < 4 || !asked.chars().filter(|c| is_exacting(*c)).eq(said.chars().filter(|c| is_exacting(*c))) {
        return false;
    }
    let edits = strsim::osa_distance(asked, said);
    let negates =
        |long: &str, short: &str| long.strip_suffix(short).is_some_and(|it| lists(words::NEGATING_PREFIXES, it));
    // Opposites differ at the start: import and export, increase and decrease.
    let starts_alike = asked.chars().take(2).eq(said.chars().take(2));
    (edits == 1 || (edits == 2 && length >= 8 && starts_alike))
        && !negates(asked, said)
        && !negates(said, asked)
        && (!is_word(asked) || is_variant(asked, said))
}

/// Whether the two spell one word: `colour` and `color`, `adress` and `address`, `recieve` and `receive`.
fn is_variant(a: &str, b: &str) -> bool {
    let sound = |word: &str| {
        let alike = [("our", "or"), ("ie", "ei"), ("z", "s"), ("tre", "ter"), ("ence", "ense"), ("ogue", "og")];
        let mut letters: Vec<_> =
            alike.iter().fold(word.to_owned(), |word, (from, to)| word.replace(from, to)).chars().collect();
        letters.dedup();
        // In a long word an unstressed `a` is often written `e`: `calender`.
        letters.iter_mut().filter(|letter| word.len() >= 8 && **letter == 'a').for_each(|letter| *letter = 'e');
        letters
    };
    a.len().max(b.len()) >= 6 && sound(a) == sound(b)
}

/// Whether it is a word or name in its own right. The token vocabulary, made of the common words of many languages,
/// serves as the dictionary.
pub(super) fn is_word(word: &str) -> bool {
    let mut letters = word.chars();
    let capitalized: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    [word, &capitalized].iter().any(|spelling| tokens::count(&format!(" {spelling}")) == 1)
}
