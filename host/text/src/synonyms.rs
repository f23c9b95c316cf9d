//! The one table of synonyms. It is English, and labels in other languages go by their own words.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::letters;

/// The phrases of each line name the same thing on any page, so either may be acted on for the other.
const SAME: &str = "\
    sign in|log in|login|log on|sign on
    sign out|log out|logout|log off|sign off
    sign up|register|create account|create an account
    settings|preferences
    ok|okay
    cart|basket|shopping cart|shopping basket|shopping bag
    add to cart|add to basket|add to bag
    home|home page
    email|email address
    phone|telephone|tel|phone number|telephone number
    zip|zip code|postcode|postal code
    first name|given name|forename
    last name|surname|family name
    date of birth|birth date|dob
    quantity|qty
    color|colour
    favorite|favourite
    organization|organisation
    faq|faqs|frequently asked questions
    contact|contact us
    about|about us
    docs|documentation
    refresh|reload
    previous|prev
    terms of service|terms of use
    privacy policy|privacy statement|privacy notice";

/// Each line has a meaning, and then the pictures and signs by which an icon shows it.
const PICTURES: &str = "\
    close|x|×|cross|times|xmark|dismiss
    delete|trash|trash can|bin|🗑
    edit|pencil|pen|✎|✏
    search|magnifying glass|magnifier|magnify|🔍
    settings|gear|cog|⚙
    menu|hamburger|bars|☰|≡
    more|ellipsis|three dots|kebab|…|⋯|⋮
    next|chevron right|arrow right|angle right|>|›|→
    previous|chevron left|arrow left|angle left|<|‹|←
    back|chevron left|arrow left|←
    add|plus|+
    plus|+
    minus|-
    help|question mark|?
    info|ⓘ|ℹ
    cart|🛒
    home|house|🏠
    email|envelope|✉
    refresh|↻|⟳
    notifications|bell|🔔
    favorite|star|★|☆
    like|heart|♥|♡
    print|printer
    attach|paperclip|📎";

/// The words of each line are about one thing. That ranks passages and suggestions, but is too little to act on.
const RELATED: &str = "\
    price|prices|priced|cost|costs
    location|locations|located|based
    author|writer|wrote|written
    salary|pay|wage|wages|compensation
    deadline|due
    delete|remove
    edit|modify
    next|continue|proceed
    submit|send
    accept|agree
    reject|decline|deny|refuse
    close|dismiss
    careers|jobs
    city|town";

/// A table's lines, by the [`key`] of each phrase on them.
type Index = HashMap<String, Vec<Vec<&'static str>>>;

static SAME_INDEX: LazyLock<Index> = LazyLock::new(|| index(SAME));
static PICTURES_INDEX: LazyLock<Index> = LazyLock::new(|| index(PICTURES));
static HEAD_WORDS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let lines = lines(SAME).chain(lines(RELATED)).filter(|line| !line[0].contains(' '));
    lines.flat_map(|line| line.clone().into_iter().map(move |word| (word, line[0]))).collect()
});

/// The other ways to write `label`: as a whole, or with another phrase of several words in it.
pub fn rewordings(label: &str) -> Vec<String> {
    let words: Vec<_> = label.split_whitespace().collect();
    let mut rewordings: Vec<String> = alike(&SAME_INDEX, label).map(String::from).collect();
    for at in (0..words.len().saturating_sub(1)).filter(|_| words.len() > 2) {
        let others = alike(&SAME_INDEX, &words[at..at + 2].join(" ")).filter(|other| other.contains(' '));
        rewordings.extend(others.map(|other| [&words[..at], &[other], &words[at + 2..]].concat().join(" ")));
    }
    rewordings
}

/// The pictures and signs that show `meaning`.
pub fn pictures(meaning: &str) -> impl Iterator<Item = &'static str> + use<> {
    let meaning = key(meaning);
    let lines = PICTURES_INDEX.get(&meaning).into_iter().flatten();
    lines.filter(move |line| key(line[0]) == meaning).flat_map(|line| line[1..].iter().copied())
}

/// The meanings that `picture` shows, and the other pictures that show them.
pub fn pictured_by(picture: &str) -> impl Iterator<Item = &'static str> + use<> {
    alike(&PICTURES_INDEX, picture)
}

/// The word that stands for `word`, which is folded, and for all that are the same or related.
pub fn head_word(word: &str) -> &str {
    HEAD_WORDS.get(word).copied().unwrap_or(word)
}

/// The other phrases on the lines that have `phrase`.
fn alike(index: &'static Index, phrase: &str) -> impl Iterator<Item = &'static str> + use<> {
    let own = key(phrase);
    index.get(&own).into_iter().flatten().flatten().copied().filter(move |other| key(other) != own)
}

fn index(table: &'static str) -> Index {
    let mut index = Index::new();
    for line in lines(table) {
        line.iter().for_each(|phrase| index.entry(key(phrase)).or_default().push(line.clone()));
    }
    index.values_mut().for_each(Vec::dedup);
    index
}

fn lines(table: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    table.lines().map(|line| line.trim().split('|').collect())
}

/// A phrase without its case and spacing, or a sign as it is.
fn key(phrase: &str) -> String {
    Some(letters(phrase)).filter(|letters| !letters.is_empty()).unwrap_or_else(|| phrase.trim().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_reworded_within_a_label_and_a_word_is_not() {
        assert!(rewordings("Log in with Acme").contains(&"sign in with Acme".into()));
        assert!(rewordings("Basket").contains(&"cart".into()));
        assert_eq!(rewordings("Wicker picnic basket"), [""; 0]);
    }

    #[test]
    fn related_words_are_no_rewordings() {
        assert_eq!((head_word("remove"), rewordings("Remove").len()), ("delete", 0));
    }
}
