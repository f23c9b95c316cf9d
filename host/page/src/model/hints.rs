//! Guesses what to call a control that has no name and no caption: from its icon or its attributes.

use super::markup::{mentions_in_class, only};
use super::{Node, Role};

/// Words of class names and file names that say how an icon is drawn and not what it means.
const STYLE_WORDS: &[&str] = &[
    "icon",
    "icons",
    "ico",
    "svg",
    "png",
    "jpg",
    "jpeg",
    "gif",
    "webp",
    "img",
    "btn",
    "button",
    "solid",
    "regular",
    "light",
    "thin",
    "brands",
    "outline",
    "outlined",
    "fill",
    "filled",
    "rounded",
    "fw",
    "xs",
    "sm",
    "md",
    "lg",
    "xl",
    "alt",
    "small",
    "large",
    "wrapper",
    "container",
    "only",
    "js",
    "primary",
    "secondary",
    "default",
    "link",
    "root",
    "material",
    "symbols",
    "inline",
];
/// Prefixes after which icon sets put an icon's name.
const ICON_PREFIXES: &[&str] =
    &["fa", "bi", "mdi", "glyphicon", "lucide", "feather", "ti", "ri", "pi", "ph", "bx", "ion", "octicon", "codicon"];

/// A name from the control's icon, or else from the attributes that its author named it by.
pub(super) fn from_markup(control: Node<'_>) -> Option<String> {
    let from_attributes = || {
        let named_by = ["data-tooltip", "data-title", "data-original-title", "name", "data-action", "id"];
        named_by.iter().find_map(|name| words(control.attribute(name)?))
    };
    let from_picture = || control.subtree().take(8).find_map(|node| words(file_name(node.src()?)));
    let from_address = || {
        let address = url::Url::parse(control.href()?).ok()?;
        let is_elsewhere = !control.page().url().starts_with(&address.origin().ascii_serialization());
        let host = address.host_str().filter(|_| is_elsewhere).map(|host| host.trim_start_matches("www.").to_owned());
        host.or_else(|| if address.path() == "/" { Some("home".into()) } else { words(file_name(address.path())) })
    };
    // A long list of classes is one of styles.
    let classes = control.attribute("class").filter(|classes| classes.split_whitespace().count() <= 4);
    let from_class = || classes?.split_whitespace().find_map(last_words);
    if control.role().is_field() || control.role() == Role::Canvas {
        return from_attributes();
    }
    control.icon_name().or_else(from_address).or_else(from_attributes).or_else(from_picture).or_else(from_class)
}

impl Node<'_> {
    /// What the markup calls the icon that it shows, such as `trash`.
    pub fn icon_name(self) -> Option<String> {
        self.subtree().take(8).find_map(icon_name)
    }

    /// Whether it is text that is drawn as a picture: an icon font's word, the letters in an icon, or an avatar's initials.
    pub fn is_icon_word(self) -> bool {
        let Some(word) = self.raw_text().map(str::trim).filter(|word| (1..=32).contains(&word.len())) else {
            return false;
        };
        let Some(parent) = self.parent().filter(|_| !word.contains(' ') && !word.starts_with(char::is_numeric)) else {
            return false;
        };
        let is_short = word.chars().count() <= 2;
        let is_small_picture =
            |outer: Node<'_>| outer.tag() == "svg" && outer.rect().width.max(outer.rect().height) <= 32;
        let is_ligature = word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_');
        let is_own_element = || !parent.is_control() && only(parent.children().filter(|it| !it.is_blank())).is_some();
        let is_called_so = if is_short {
            mentions_in_class(parent, &["icon", "symbols", "avatar"])
        } else {
            is_ligature && (mentions_in_class(parent, &["icon", "symbols"]) || parent.tag().ends_with("-icon"))
        };
        (is_called_so && is_own_element()) || (is_short && self.ancestors().take(3).any(is_small_picture))
    }
}

fn icon_name(node: Node<'_>) -> Option<String> {
    let from_class = |class: &str| {
        let (prefix, rest) = class.split_once(['-', '_']).unwrap_or_default();
        if ICON_PREFIXES.contains(&prefix) {
            return words(rest);
        }
        let (before, after) = class.rsplit_once("icon")?;
        words(after.trim_start_matches('s')).or_else(|| last_words(before.rsplit("__").next()?))
    };
    let sprite = || node.attribute("href").or(node.attribute("xlink:href")).filter(|_| node.tag() == "use");
    node.attribute("data-icon")
        .or_else(|| sprite()?.rsplit('#').next())
        .or_else(|| node.attribute("name").or(node.attribute("icon")).filter(|_| node.tag().ends_with("-icon")))
        .or_else(|| node.attribute("data-testid").filter(|_| node.tag() == "svg"))
        .and_then(words)
        .or_else(|| node.attribute("class")?.split_whitespace().find_map(from_class))
}

fn file_name(address: &str) -> &str {
    let path = address.split(['?', '#']).next().filter(|_| !address.starts_with("data:")).unwrap_or_default();
    let name = path.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    name.split('.').next().unwrap_or_default()
}

/// The end of a class, whose start is the name of its library or its component.
fn last_words(class: &str) -> Option<String> {
    let words = words(class)?;
    Some(words.rmatch_indices(' ').nth(1).map_or(&*words, |(at, _)| &words[at + 1..]).to_owned())
}

/// The meaningful words of an identifier such as `closeDialog` or `btn-close`; none if it looks generated.
fn words(identifier: &str) -> Option<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for c in identifier.chars().take(60) {
        if c.is_uppercase() && after_lower {
            spaced.push(' ');
        }
        after_lower = c.is_lowercase();
        spaced.extend(c.to_lowercase());
    }
    let is_word = |word: &&str| {
        let is_pronounceable = !word.is_ascii() || word.contains(['a', 'e', 'i', 'o', 'u', 'y']) || word.len() <= 3;
        word.chars().all(char::is_alphabetic) && is_pronounceable && !STYLE_WORDS.contains(word)
    };
    let parts = spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1 || *word == "x");
    let words: Vec<_> = parts.filter(is_word).take(4).collect();
    (!words.is_empty()).then(|| words.join(" "))
}
