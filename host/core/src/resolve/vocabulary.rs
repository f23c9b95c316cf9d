//! What the resolver knows about words: which mean the same, which negate, and which commit a person to something.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::phrase::Phrase;

/// Each line's phrases mean the same on a control. Icons go by what they show.
pub(super) const SYNONYMS: &str = "\
    sign in|log in|login|signin|log on|logon|sign on
    sign out|log out|logout|signout|log off|logoff|sign off
    sign up|signup|register|create account|create an account|new account|registration
    delete|remove|trash|trash can|bin|garbage|🗑
    edit|modify|pencil|pen|✎|✏
    close|dismiss|x|×|cross|times|xmark
    search|open search|toggle search|site search|magnifying glass|magnifier|magnify|find|loupe|lens|🔍
    settings|setting|preferences|preference|gear|cog|cogwheel|⚙
    menu|hamburger|hamburger menu|burger|bars|three lines|three line|three line menu|three bars|three horizontal lines|nav menu|☰|≡|toggle navigation|navigation menu|toggle menu|open menu
    more|more options|more actions|ellipsis|three dots|three dot|three dot menu|three dots menu|show options|kebab|overflow|…|⋯|⋮
    next|continue|proceed|>|›|»|→|chevron right|arrow right|right arrow|right pointing arrow|forward arrow|next arrow|angle right
    previous|prev|back|go back|<|‹|«|←|chevron left|arrow left|left arrow|left pointing arrow|back arrow|previous arrow|angle left
    add|plus|+
    minus|-
    help|?|question mark
    info|information|ⓘ|ℹ
    submit|send
    ok|okay
    accept|agree|i agree|i accept
    reject|decline|deny|refuse
    cart|basket|bag|shopping cart|shopping basket|shopping bag|trolley|🛒
    home|homepage|home page|house|🏠
    email|e mail|email address|e mail address|mail|envelope|✉
    phone|telephone|tel|phone number|telephone number|mobile number
    zip|zip code|zipcode|postcode|post code|postal code
    first name|given name|forename
    last name|surname|family name
    username|user name|user id|login name
    date of birth|birth date|birthdate|birthday|dob
    quantity|qty
    city|town
    company|organization|organisation
    faq|faqs|frequently asked questions
    contact|contact us|get in touch
    about|about us
    careers|career|jobs|job
    docs|doc|documentation
    refresh|reload|↻|⟳
    notifications|notification|bell|notification bell|🔔
    favorite|favorites|favourite|favourites|star|★|☆
    like|heart|♥|♡
    print|printer
    attach|attachment|paperclip|📎
    account|my account|profile|my profile
    terms of service|terms of use|terms and conditions|terms conditions
    privacy policy|privacy statement|privacy notice
    language|globe|🌐
    twitter|x twitter|twitter x
    chat|chat bubble|speech bubble|live chat|messenger
    accessibility|wheelchair|accessible|a11y
    clear filters|clear the filters|clear all filters|reset filters|reset the filters|reset all filters
    book appointment|book an appointment|schedule appointment|schedule an appointment|make appointment|make an appointment
    donate|make a donation|make a gift
    back to|return to|go back to
    chain link|permalink|🔗
    calendar|date picker
    time zone|timezone
    view|see|show";

/// Each line is a language, as menus call it.
pub(super) const LANGUAGES: &str = "\
    english
    spanish|español
    french|français
    german|deutsch
    italian|italiano
    portuguese|português
    dutch|nederlands
    polish|polski
    swedish|svenska
    turkish|türkçe
    greek|ελληνικά
    russian|русский
    ukrainian|українська
    arabic|العربية|عربي|عربى
    hebrew|עברית
    persian|farsi|فارسی
    urdu|اردو
    hindi|हिन्दी|हिंदी
    thai|ไทย
    vietnamese|tiếng việt
    chinese|中文
    japanese|日本語
    korean|한국어";
/// What menus call a language for short. These are words or initials too, so they count only as a whole label.
const LANGUAGE_CODES: [(&str, &str); 8] = [
    ("en", "english"),
    ("es", "spanish"),
    ("fr", "french"),
    ("de", "german"),
    ("pt", "portuguese"),
    ("ru", "russian"),
    ("ar", "arabic"),
    ("zh", "chinese"),
];

/// The longest synonym, in words.
const LONGEST: usize = 3;

/// Words that a label can gain or lose without saying anything else.
pub(super) const FILLERS: &str =
    "a an the my your our and of to for please here now page enter required optional dr mr mrs";
/// Synonyms that hold for a whole label, but not for one word of a longer one: `Find a doctor` is no `Search`.
pub(super) const WEAK_SYNONYMS: &str = "remove find continue proceed send dismiss see show modify mail bag town star like \
    back profile agree jobs job pen cross times house bars lens bin";
/// Pictures of deleting that are also the names of folders.
pub(super) const BINS: &str = "trash bin garbage";
/// Pictures on buttons, which never stand for the field beside them.
pub(super) const PICTURES: &str = "magnifyingglass magnifier loupe lens envelope pencil globe";
/// Words that turn a label into its opposite.
pub(super) const NEGATIONS: &str = "not no dont never without non cannot cant wont stop undo cancel disable revoke \
    reject decline deny except nicht kein keine ohne pas sans sin nao sem niet geen не нет без لا 不 非 未 无 無 勿 안";
/// Beginnings that do the same to a word.
pub(super) const NEGATING_PREFIXES: &str = "un dis de non in im ir anti mis не";
/// Negations of several characters in scripts without spaces.
pub(super) const UNSPACED_NEGATIONS: &str = "取消 解除 停止 禁用 退 ない ません ไม่ ยกเลิก";
/// Words for what costs money, destroys something or cannot be called back.
pub(super) const COMMITMENTS: &str = "pay buy purchase checkout order charge donate subscribe upgrade renew transfer \
    withdraw delete remove erase destroy discard wipe overwrite reset terminate deactivate unsubscribe publish send \
    submit merge deploy agree accept approve add book bezahlen kaufen loschen payer acheter supprimer pagar comprar eliminar \
    excluir оплатить купить удалить";
/// Verbs that destroy something.
pub(super) const DESTROYING: &str =
    "delete remove erase destroy discard wipe overwrite reset clear terminate deactivate";
/// Verbs that do something to what follows them, when they begin a short label: `Empty trash`.
pub(super) const COMMANDS: &str = "close empty clear archive leave block ban suspend report revoke reject cancel";
/// What a label may say that its verb acts on, and still be about no more than the page.
pub(super) const FURNITURE: &str = "this dialog modal window popup pop up overlay banner notice message alert panel";
pub(super) const UNSPACED_COMMITMENTS: &str = "支付 付款 购买 删除 刪除 削除 購入 支払";
/// Words that widen a commitment.
pub(super) const WIDENERS: &str = "all everything permanently forever";
/// Words that make another verb of the one before them: `sign in`, `sign up`.
pub(super) const PARTICLES: &str = "in out up down on off";

/// Whether `word` is in one of the lists above.
pub(super) fn lists(list: &str, word: &str) -> bool {
    // Most words are in no list, and a search for a substring finds that out fastest.
    list.contains(word) && list.split(' ').any(|entry| entry == word)
}

static MEANINGS: LazyLock<FxHashMap<Vec<String>, String>> = LazyLock::new(|| {
    let entries = |line: &'static str| {
        let meaning = line.trim().split('|').next().unwrap_or_default();
        line.trim().split('|').map(move |phrase| (Phrase::new(phrase).words, meaning.to_owned()))
    };
    SYNONYMS.lines().chain(LANGUAGES.lines()).flat_map(entries).collect()
});

/// Whether `label` is the name of a language.
pub(super) fn is_language(label: &Phrase) -> bool {
    let is_listed = |name: &str| LANGUAGES.lines().any(|line| line.trim().split('|').next() == Some(name));
    matches!(meaning(&label.words)[..], [name] if LANGUAGES.contains(name) && is_listed(name))
}

/// `words` with each synonym replaced by the first of its kind.
pub(super) fn meaning(words: &[String]) -> Vec<&str> {
    if let Some((_, language)) = LANGUAGE_CODES.iter().find(|(code, _)| words == [*code]) {
        return vec![language];
    }
    let (mut meaning, mut rest) = (Vec::new(), words);
    while let Some(first) = rest.first() {
        let known =
            (1..=rest.len().min(LONGEST)).rev().find_map(|length| Some((length, MEANINGS.get(&rest[..length])?)));
        // A letter is a sign only when it stands alone: `X`, but `Model X`.
        let (length, word) =
            known.filter(|_| first.chars().count() > 1 || words.len() == 1 || first == "i").unwrap_or((1, first));
        meaning.push(word.as_str());
        rest = &rest[length..];
    }
    meaning
}
