//! Judges whether a label that has changed can still name the same thing.
//!
//! A new label is the old one only where a step that said the old one would be sure of it. The word lists here never
//! admit an element: they refuse one that has kept a recorded handle and now says something else.

use std::sync::LazyLock;

use kashsearch_page::Node;
use kashsearch_resolve::label::{Folded, is_abridged, is_same_number};
use kashsearch_text::pattern;
use kashsearch_text::synonyms::{head_word, rewordings};
use kashsearch_text::terms::terms;
use regex::Regex;

use crate::surroundings::{is_pressed_whole, title};

/// A small number at either end of a label.
static COUNT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\(?\d[\d,.]*[kK+]?\)?\s*|\s*\(?\d[\d,.]*[kK+]?\)?$"));

/// Words that turn a label into its opposite.
const NEGATIONS: &str = "not no dont never without non cannot cant wont stop undo cancel disable revoke reject decline \
    deny except nicht kein keine ohne pas sans sin nao sem niet geen не нет без لا 不 非 未 无 無 勿 안";
/// Beginnings that do the same to a word.
const NEGATING_PREFIXES: &str = "un dis de non in im ir anti mis не";
/// Negations of several characters in scripts without spaces.
const UNSPACED_NEGATIONS: &str = "取消 解除 停止 禁用 退 ない ません ไม่ ยกเลิก";
/// Words that widen what a label does.
const WIDENERS: &str = "all everything permanently forever";
/// Each line has two opposed sets of meanings.
const OPPOSITES: &str = "\
    accept approve allow grant yes ok confirm save apply submit|reject cancel discard block no dismiss
    add create new save keep restore join follow install|delete discard leave erase
    on enable activate start resume play|off disable deactivate stop pause end
    open expand view more maximize reveal|close collapse hide less fewer minimize
    next last newer newest later|previous first older oldest earlier
    up increase add raise higher highest ascending max top|down decrease minus reduce lower lowest descending min bottom
    in login signin|out logout signout up register
    out logout signout|up register
    buy deposit|sell withdraw refund
    import upload|export download
    public online|private offline
    light|dark
    left|right
    undo|redo
    true|false
    old current|new
    billing|shipping";
/// Words for paying and for destroying. One may be reworded as another of its kind, but no label gains one.
const STAKES: [&str; 2] = [
    "pay payment buy purchase checkout order charge donate upgrade renew transfer withdraw",
    "delete remove erase destroy discard wipe overwrite reset clear terminate deactivate",
];

/// How much of a label is left after a change, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    Unrelated,
    /// One is the other with more words, which makes it worth naming and no more.
    Partial,
    /// It is a synonym, or has gained a shortcut, a code or a line.
    Equivalent,
    /// Only accents, spacing or decoration differ.
    Restyled,
    /// Only a count differs, which follows the data and is no change of design.
    Recounted,
    Identical,
}

/// A label from before a change.
pub(crate) struct OldLabel {
    text: String,
    folded: Folded,
    rewordings: Vec<String>,
}

impl OldLabel {
    pub(crate) fn new(text: &str) -> Self {
        Self { text: text.to_lowercase(), folded: Folded::new(text), rewordings: rewordings(text) }
    }

    /// How much of it is left in the label of `node`. A link that `leads_alike` may also have had a count before.
    pub(crate) fn likeness(&self, node: Node<'_>, leads_alike: bool) -> Likeness {
        let label = title(node);
        // What it shows may have been its name, before it had a caption or its icon was known for one.
        let is_told_apart =
            is_pressed_whole(node) || (node.is_control() && node.subtree().take(16).any(Node::is_icon_word));
        let shown =
            is_told_apart.then(|| node.text()).or_else(|| node.placeholder().filter(|_| node.has_guessed_name()));
        let texts = node.name_without_generated().into_iter().chain(shown).chain([label.clone()]);
        let worded = texts.map(|text| self.likeness_of_text(&text)).max().unwrap_or(Likeness::Unrelated);
        if worded >= Likeness::Restyled || !node.is_control() || !(leads_alike || self.folded.may_be_within(&label)) {
            return worded;
        }
        let bare = without_count(node).unwrap_or_else(|| label.clone());
        let had_count = || leads_alike && Folded::new(&COUNT.replace(&self.text, "")).is_said_by(&bare);
        if !self.folded.is_empty() && (self.folded.is_said_by(&bare) || had_count()) {
            Likeness::Recounted
        } else if is_abridged(&self.folded, node, &label) && !self.is_contradicted_by(&label) {
            Likeness::Equivalent
        } else {
            worded
        }
    }

    fn likeness_of_text(&self, text: &str) -> Likeness {
        let (old, new) = (&self.folded, &Folded::new(text));
        let (short, long) = if old.key().len() <= new.key().len() { (old, new) } else { (new, old) };
        let is_part = || {
            let (kept, all) = (meaning(short), meaning(long));
            // A sentence is not a word in it.
            !kept.is_empty() && all.len() <= kept.len() + 3 && kept.iter().all(|word| all.contains(word))
        };
        let has_same_number = || text.contains(char::is_numeric) && is_same_number(&self.text, text, "en");
        if self.text == text.to_lowercase() {
            Likeness::Identical
        } else if old.is(new) {
            Likeness::Restyled
        } else if self.rewordings.iter().any(|other| new.is_said_by(other)) || has_same_number() {
            Likeness::Equivalent
        } else if is_part() {
            Likeness::Partial
        } else {
            Likeness::Unrelated
        }
    }

    /// Whether `text` negates it, is its opposite, has another number or commits to more.
    pub(crate) fn is_contradicted_by(&self, text: &str) -> bool {
        let (old, new) = (&self.folded, &Folded::new(text));
        let gains = |list: &str| has(new, list) && !has(old, list);
        let is_extension = old.words().iter().all(|word| new.words().contains(word));
        // `Save` may become `Save changes`, but `Save and publish` does one thing more.
        let adds_action = is_extension && gains("and then");
        !old.is(new) && (are_at_odds(old, new) || adds_action || STAKES.into_iter().any(gains) || gains(WIDENERS))
    }

    /// Whether acting on it spends or destroys something.
    pub(crate) fn is_weighty(&self) -> bool {
        STAKES.into_iter().chain(["cancel refund submit publish approve"]).any(|list| has(&self.folded, list))
    }
}

/// The label of a control less its count, if it has one in brackets or in an element of its own.
pub(crate) fn without_count(node: Node<'_>) -> Option<String> {
    let label = title(node);
    let bare = COUNT.replace(&label, "");
    let has_count = bare != label && bare.contains(char::is_alphabetic);
    (has_count && is_abridged(&Folded::new(&bare), node, &label)).then(|| bare.into_owned())
}

/// Whether two texts differ in nothing but a number that is long enough to identify something.
pub(crate) fn names_another_record(old: &str, new: &str) -> bool {
    let (old, new) = (Folded::new(old), Folded::new(new));
    let is_identifier = |word: &String| word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_digit());
    let is_amount = old.words().iter().any(|word| lists("$ € £ ¥ ₹", word));
    let mut differing = old.words().iter().zip(new.words()).filter(|(old, new)| old != new).peekable();
    let is_same_form = old.words().len() == new.words().len() && !is_amount;
    is_same_form && differing.peek().is_some() && differing.all(|(old, new)| is_identifier(old) && is_identifier(new))
}

/// Whether two dialogs' titles are at odds, or have nothing in common.
pub(crate) fn asks_something_else(old: &str, new: &str) -> bool {
    let (label, asked, said) = (OldLabel::new(old), terms(old), terms(new));
    let has_common_word = asked.iter().any(|word| said.contains(word));
    old != new && !asked.is_empty() && !said.is_empty() && (!has_common_word || label.is_contradicted_by(new))
}

fn are_at_odds(a: &Folded, b: &Folded) -> bool {
    let is_negative = |folded: &Folded| {
        has(folded, NEGATIONS) || UNSPACED_NEGATIONS.split(' ').any(|word| folded.key().contains(word))
    };
    let (these, those) = (numbers(a), numbers(b));
    (these != those && !these.is_empty() && !those.is_empty()) || is_negative(a) != is_negative(b) || are_opposed(a, b)
}

/// Whether a word or a sign of one is the opposite of one of the other.
fn are_opposed(a: &Folded, b: &Folded) -> bool {
    let opposes = |line: &str| {
        let lean = |folded| {
            line.trim().split('|').zip([1, -1]).map(|(side, sign)| sign * i8::from(has(folded, side))).sum::<i8>()
        };
        lean(a) * lean(b) < 0
    };
    a.has_opposite_sign(b) || negates_by_prefix(a, b) || negates_by_prefix(b, a) || OPPOSITES.lines().any(opposes)
}

fn negates_by_prefix(a: &Folded, b: &Folded) -> bool {
    let negates = |word: &String, stem: &String| {
        stem.len() > 2 && word.strip_suffix(stem.as_str()).is_some_and(|prefix| lists(NEGATING_PREFIXES, prefix))
    };
    a.words()
        .iter()
        .filter(|word| !b.words().contains(word))
        .any(|word| b.words().iter().any(|stem| negates(word, stem)))
}

fn numbers(folded: &Folded) -> Vec<&String> {
    folded.words().iter().filter(|word| word.contains(char::is_numeric)).collect()
}

/// The words of `label`, with one word for each set of synonyms.
fn meaning(label: &Folded) -> Vec<&str> {
    label.words().iter().map(|word| head_word(word)).collect()
}

/// Whether a word of `label`, or what it means, is in `list`.
fn has(label: &Folded, list: &str) -> bool {
    label.words().iter().flat_map(|word| [word, head_word(word)]).any(|word| lists(list, word))
}

fn lists(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|entry| entry == word)
}
