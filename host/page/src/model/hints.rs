//! Guesses what to call a control that has no name: from the text beside it, its icon or its attributes.

use super::{Node, NodeId, Role, Span};

/// How many nodes before or after a field are searched for its caption.
const REACH: u32 = 16;
/// Longer text is prose, not a caption.
const MAX_CAPTION: usize = 80;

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

/// The text that a person takes for a field's label: just before it or, for a box or radio, just after it.
pub(super) fn caption_beside(field: Node<'_>) -> Option<Node<'_>> {
    if !field.role().is_field() {
        return None;
    }
    let page = field.page();
    let end = field.span().end;
    // What is drawn for the field is its value, and no caption.
    let start = if field.role().is_checkable() { field.id() } else { field.pointer_target().id().min(field.id()) };
    let is_value = |text: &Node<'_>| {
        text.rect().intersects(field.rect())
            && text
                .raw_text()
                .is_some_and(|it| field.role() == Role::ComboBox && text.control() == Some(field) || it.len() == 1)
    };
    let before = Span { start: NodeId(start.0.saturating_sub(REACH)), end: start }.nodes(page).rev();
    let before = before.filter(|node| !is_value(node));
    let after = Span { start: end, end: NodeId(end.0 + REACH).min(page.root().span().end) }.nodes(page);
    let beside = |text: &Node<'_>| text.rect().shares_line_with(field.rect());
    let above = |text: &Node<'_>| {
        let (across, down) = text.rect().gap(field.rect());
        across == 0 && down <= 40 && text.rect().y < field.rect().y
    };
    let following = || nearest_text(field, after).filter(beside);
    let preceding = || nearest_text(field, before).filter(|text| beside(text) || above(text));
    if field.role().is_checkable() { following().or_else(preceding) } else { preceding() }
}

/// The first free text among `nodes`, with its inline wrappers, unless another field comes first.
fn nearest_text<'a>(field: Node<'a>, nodes: impl Iterator<Item = Node<'a>>) -> Option<Node<'a>> {
    let has_words = |node: &Node<'_>| node.raw_text().is_some_and(|text| text.chars().any(char::is_alphanumeric));
    let text = nodes
        .filter(|node| node.is_visible() && !node.contains(field))
        .take_while(|node| !node.role().is_field())
        .find(has_words)
        .filter(|text| text.control().is_none_or(|control| control == field))?;
    let is_caption = |node: &Node<'_>| {
        !node.contains(field) && node.span().end.0 - node.id().0 <= 6 && !node.subtree().any(Node::is_control)
    };
    let mut caption = text;
    for wrapper in text.ancestors().take_while(is_caption) {
        caption = wrapper;
        if wrapper.is_block() {
            break;
        }
    }
    let is_title = caption.heading_level().is_some_and(|level| level <= 2);
    (!is_title && caption.text_up_to(MAX_CAPTION + 1).len() <= MAX_CAPTION).then_some(caption)
}

/// A name from the control's icon, or else from the attributes that its author named it by.
pub(super) fn from_markup(control: Node<'_>) -> Option<String> {
    let from_attributes = || {
        let named_by =
            ["data-tooltip", "data-title", "data-original-title", "name", "data-testid", "data-action", "id"];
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
    let from_class = || words(classes?.split_whitespace().next_back()?);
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
}

fn icon_name(node: Node<'_>) -> Option<String> {
    let from_class = |class: &str| {
        let (prefix, rest) = class.split_once(['-', '_']).unwrap_or_default();
        if ICON_PREFIXES.contains(&prefix) {
            return words(rest);
        }
        let (before, after) = class.rsplit_once("icon")?;
        words(after.trim_start_matches('s')).or_else(|| words(before.rsplit("__").next()?))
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
