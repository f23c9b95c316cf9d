//! The words that narrow a label down: role words, ordinals, places and relations.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Target;
use super::words::{Phrases, Words};

/// What a role word says that an element is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Button,
    Link,
    /// Anything that takes a value.
    Field,
    /// A field or a check box.
    Box,
    CheckBox,
    Radio,
    Switch,
    Dropdown,
    Option,
    Tab,
    /// A list of commands or links, or what opens one.
    Menu,
    Slider,
    Icon,
    Image,
    Logo,
    /// A phone number that is a link.
    Phone,
    /// An address that is a link.
    Email,
    Canvas,
    Heading,
    Text,
    /// Any element.
    Thing,
    Row,
    /// One of several records or choices.
    Item,
    Cell,
    Column,
    Table,
    List,
    Form,
    Dialog,
    Frame,
    Section,
    Navigation,
    Breadcrumb,
    Header,
    Footer,
    Sidebar,
    Main,
}

/// Each kind's words; the first is what plugins are told.
const KINDS: &[(Kind, Phrases)] = &[
    (Kind::Button, "button|btn|buttons|push button|submit button|toggle button"),
    (Kind::Link, "link|links|hyperlink|text link|anchor"),
    (
        Kind::Field,
        "field|input|textbox|textarea|text box|text field|text area|text input|input field|input box|form field\
        |entry field|editor|fields|date picker|date field|file input",
    ),
    (Kind::Box, "box|bar"),
    (Kind::CheckBox, "checkbox|check box|tick box|tickbox|check-box"),
    (Kind::Radio, "radio|radio button|radio option"),
    (Kind::Switch, "switch|toggle|toggle switch"),
    (
        Kind::Dropdown,
        "dropdown|drop-down|drop down|select|combo|combobox|combo box|listbox|list box|select box|picker|selector\
        |switcher|dropdown menu|drop-down menu|dropdown list|drop-down list|drop down menu|drop down list|filter",
    ),
    (
        Kind::Option,
        "option|choice|suggestion|menuitem|menu item|menu option|menu entry|menu link|nav item|nav link|treeitem",
    ),
    (Kind::Tab, "tab"),
    (Kind::Menu, "menu|submenu|context menu"),
    (Kind::Slider, "slider"),
    (Kind::Icon, "icon|symbol|icon button|icon link|arrow|arrow button|arrow icon|chevron|glyph"),
    (Kind::Image, "image|img|picture|photo|thumbnail|avatar|graphic|badge"),
    (Kind::Logo, "logo|logo link|logo image"),
    (Kind::Canvas, "canvas"),
    (Kind::Email, "email address|e-mail address|email link"),
    (Kind::Phone, "phone number|telephone number"),
    (Kind::Breadcrumb, "breadcrumb|breadcrumbs|breadcrumb trail|breadcrumb link|breadcrumb bar"),
    (Kind::Heading, "heading|title|headline|subheading|h1|h2|h3|h4"),
    (Kind::Text, "text|label|word|words|phrase|message|paragraph|caption"),
    (Kind::Thing, "element|control|one|thing|widget"),
    (Kind::Row, "row|line|record|table row"),
    (
        Kind::Item,
        "item|card|tile|entry|result|search result|list item|listing|post|article|story|product|plan|topic|thread\
        |category|tag|chip|pill|task|job|posting|document|video|file|comment\
        |announcement|review|event|course",
    ),
    (Kind::Cell, "cell"),
    (Kind::Column, "column|lane"),
    (Kind::Table, "table|grid"),
    (Kind::List, "list"),
    (Kind::Form, "form"),
    (
        Kind::Dialog,
        "dialog|dialog box|dialogue|modal|popup|pop-up|pop up|overlay|window|prompt|modal dialog|popup window",
    ),
    (Kind::Frame, "frame|iframe"),
    (
        Kind::Section,
        "section|panel|area|region|group|pane|block|fieldset|toolbar|banner|notice|part|zone|accordion|carousel|hero",
    ),
    (
        Kind::Navigation,
        "navigation|nav|navbar|nav bar|navigation bar|navigation menu|nav menu|menu bar|menubar|main menu\
        |main navigation|main nav|main navigation bar|main navigation menu|site navigation",
    ),
    (Kind::Header, "header|page header|site header|masthead|top bar|header bar|utility bar|title bar"),
    (Kind::Footer, "footer|page footer|site footer|bottom bar"),
    (Kind::Sidebar, "sidebar|side bar|aside|side panel|side menu|side navigation|side nav|sidebar menu"),
    (Kind::Main, "main|main content|content|body|main area|content area|main content area"),
];

impl Kind {
    pub(crate) fn as_str(self) -> &'static str {
        KINDS.iter().find(|(kind, _)| *kind == self).and_then(|(_, names)| names.split('|').next()).unwrap_or_default()
    }

    /// Whether it is a part of a page that holds other things.
    pub(crate) fn is_container(self) -> bool {
        use Kind::*;
        matches!(self, Row | Item | Cell | Column | Table | List | Form | Dialog | Section | Menu | Tab | Sidebar | Box)
    }

    /// Whether its words say how a control is worked. Others, such as `row` or `image`, are common in labels too.
    pub(crate) fn is_widget(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Button | Link | Field | Box | CheckBox | Radio | Switch | Dropdown | Option | Tab | Slider | Icon
        )
    }

    /// Each role word that `words` end with, and what precedes it; the shortest first.
    pub(super) fn ending(words: Words<'_>) -> impl Iterator<Item = (Self, Words<'_>)> {
        (1..=words.len().min(3)).filter_map(move |length| {
            let at = words.len() - length;
            Some((Self::of(words.skip(at))?, words.take(at)))
        })
    }

    /// The longest role word that `words` start with, and what follows it.
    pub(super) fn starting(words: Words<'_>) -> Option<(Self, Words<'_>)> {
        (1..=words.len().min(3)).rev().find_map(|at| Some((Self::of(words.take(at))?, words.skip(at))))
    }

    pub(super) fn of(words: Words<'_>) -> Option<Self> {
        static BY_NAME: LazyLock<FxHashMap<&str, Kind>> = LazyLock::new(|| {
            KINDS.iter().flat_map(|(kind, names)| names.split('|').map(|name| (name, *kind))).collect()
        });
        (words.len() <= 3).then(|| BY_NAME.get(&*words.written().to_ascii_lowercase()).copied())?
    }
}

/// A place in a sequence: 1 is the first, -1 the last.
pub(super) fn ordinal(words: Words<'_>) -> Option<(i32, Words<'_>)> {
    const NAMES: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth";
    if let Some(rest) = words.after("last|final|very last") {
        return Some((-1, rest));
    }
    if let Some(rest) = words.after("penultimate|next to last|next-to-last|second-to-last|second-last") {
        return Some((-2, rest));
    }
    let words = words.trim_start("very");
    let word = words.take(1).written().to_ascii_lowercase();
    let numbered = || ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)?.parse::<u16>().ok());
    let number = NAMES.split(' ').zip(1..).find(|(name, _)| *name == word).map(|(_, number)| number);
    let number = i32::from(number.or_else(numbered).filter(|number| *number > 0)?);
    let from_end = words.skip(1).after("last|to last|from last|from the last|from the end|from the bottom");
    Some(from_end.map_or((number, words.skip(1)), |rest| (-number, rest)))
}

/// Where along one axis something is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    /// The left, or the top.
    Start,
    Middle,
    /// The right, or the bottom.
    End,
}

/// A part of the page, such as the top right.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) across: Option<Side>,
    pub(crate) down: Option<Side>,
}

impl Place {
    /// The place that `words` start with, and what follows it.
    pub(super) fn starting(words: Words<'_>) -> Option<(Self, Words<'_>)> {
        let (mut place, mut length, mut is_central) = (Self::default(), 0, false);
        for word in words.each() {
            let mut next = place;
            let understood = word.written().to_ascii_lowercase().split('-').all(|part| {
                match part.strip_suffix("most").unwrap_or(part) {
                    "top" | "upper" => next.down = Some(Side::Start),
                    "bottom" | "lower" => next.down = Some(Side::End),
                    "left" => next.across = Some(Side::Start),
                    "right" => next.across = Some(Side::End),
                    "middle" | "center" | "centre" => is_central = true,
                    "far" | "very" => {}
                    "" | "hand" | "side" | "corner" | "edge" | "end" | "half" => return next != Self::default(),
                    _ => return false,
                }
                true
            });
            if !understood {
                break;
            }
            (place, length) = (next, length + 1);
        }
        if is_central {
            place = Self { across: place.across.or(Some(Side::Middle)), down: place.down.or(Some(Side::Middle)) };
        }
        (place != Self::default()).then(|| (place, words.skip(length)))
    }

    pub(crate) fn describe(self) -> String {
        let name = |side: Option<Side>, names: [&'static str; 3]| side.map(|side| names[side as usize]);
        let parts = [name(self.down, ["top", "middle", "bottom"]), name(self.across, ["left", "center", "right"])];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

/// How an element stands to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    /// In its row, card or section.
    In,
    Near,
    Above,
    Below,
    /// In its section, or else below it.
    Under,
    LeftOf,
    RightOf,
    Before,
    After,
    /// It holds the other.
    With,
}

/// Each relation's words; the first is what plugins are told.
const RELATIONS: &[(Relation, Phrases)] = &[
    (
        Relation::In,
        "in|inside|inside of|within|for|of|on|from|at|belonging to|that belongs to\
        |associated with|corresponding to",
    ),
    (
        Relation::Near,
        "near|near to|next to|beside|by|alongside|adjacent to|close to|closest to|nearest|nearest to|right next to|right beside\
    |at the end of",
    ),
    (Relation::Above, "above|over|on top of|right above"),
    (Relation::Below, "below|beneath|underneath|right below"),
    (Relation::Under, "under|right under"),
    (Relation::LeftOf, "left of|to the left of|on the left of"),
    (Relation::RightOf, "right of|to the right of|on the right of"),
    (Relation::Before, "before|preceding"),
    (Relation::After, "after|following|between"),
    (Relation::With, "with|containing|that contains|which contains|that has|having|that mentions|mentioning|about"),
];

impl Relation {
    pub(crate) fn as_str(self) -> &'static str {
        let names = RELATIONS.iter().find(|(relation, _)| *relation == self);
        names.and_then(|(_, names)| names.split('|').next()).unwrap_or_default()
    }

    /// The relation that `words` start with, and what follows it.
    pub(super) fn starting(words: Words<'_>) -> Option<(Self, Words<'_>)> {
        let matches = RELATIONS.iter().filter_map(|(relation, names)| Some((*relation, words.after(names)?)));
        matches.min_by_key(|(_, rest)| rest.len())
    }
}

/// A relation to another element.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Link {
    pub(crate) relation: Relation,
    pub(crate) anchor: Target,
    /// Whether the anchor is a nameless part of the page, such as `the green bar`.
    pub(crate) is_scenery: bool,
}
