//! Role words: what a description says that an element is.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::intent::words::{Phrases, Words};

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
    /// An icon that belongs to the label beside it.
    Arrow,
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
    (Kind::Button, "button|btn|buttons|push button|submit button|toggle button|call to action"),
    (Kind::Link, "link|links|hyperlink|text link|anchor"),
    (
        Kind::Field,
        "field|input|textbox|textarea|text box|text field|text area|text input|input field|input box|form field\
        |entry field|editor|fields|text fields|text boxes|date picker|date field|file input",
    ),
    (Kind::Box, "box|bar|boxes"),
    (Kind::CheckBox, "checkbox|checkboxes|check box|tick box|tickbox|check-box"),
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
    (Kind::Tab, "tab|tabs"),
    (Kind::Menu, "menu|submenu|context menu"),
    (Kind::Slider, "slider"),
    (Kind::Icon, "icon|symbol|icon button|icons|icon link|glyph|bubble|circle|sign"),
    (
        Kind::Arrow,
        "arrow|arrow button|arrow icon|chevron|caret|triangle|down arrow|downward arrow|dropdown arrow|drop-down arrow",
    ),
    (Kind::Image, "image|img|picture|photo|thumbnail|avatar|graphic|badge"),
    (Kind::Logo, "logo|logo link|logo image"),
    (Kind::Canvas, "canvas"),
    (Kind::Email, "email address|e-mail address|email link|email address link"),
    (Kind::Phone, "phone number|telephone number"),
    (Kind::Breadcrumb, "breadcrumb|breadcrumbs|breadcrumb trail|breadcrumb link|breadcrumb bar"),
    (Kind::Heading, "heading|title|headline|subheading|h1|h2|h3|h4"),
    (Kind::Text, "text|label|word|words|phrase|message|paragraph|caption|username"),
    (Kind::Thing, "element|control|one|thing|widget"),
    (Kind::Row, "row|line|record|table row"),
    (
        Kind::Item,
        "item|sub-item|card|tile|entry|result|search result|list item|listing|post|article|story|product|plan|topic|thread\
        |category|tag|chip|pill|task|job|posting|document|video|file|comment\
        |announcement|review|event|course|reply|question|paper|release",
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

    /// Whether it stands for one thing among others like it.
    pub(crate) fn is_record(self) -> bool {
        matches!(self, Self::Row | Self::Item)
    }

    /// Whether its words say how a control is worked. Others, such as `row` or `image`, are common in labels too.
    pub(crate) fn is_widget(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Button | Link | Field | Box | CheckBox | Radio | Switch | Dropdown | Option | Tab | Slider | Icon | Arrow
        )
    }

    /// Each role word that `words` end with, and what precedes it; the shortest first.
    pub(in crate::intent) fn ending(words: Words<'_>) -> impl Iterator<Item = (Self, Words<'_>)> {
        (1..=words.len().min(3)).filter_map(move |length| {
            let at = words.len() - length;
            Some((Self::of(words.skip(at))?, words.take(at)))
        })
    }

    /// The longest role word that `words` start with, and what follows it.
    pub(in crate::intent) fn starting(words: Words<'_>) -> Option<(Self, Words<'_>)> {
        (1..=words.len().min(3)).rev().find_map(|at| Some((Self::of(words.take(at))?, words.skip(at))))
    }

    pub(in crate::intent) fn of(words: Words<'_>) -> Option<Self> {
        (words.len() <= 3).then(|| Self::named(words.written()))?
    }

    pub(in crate::intent) fn named(name: &str) -> Option<Self> {
        static BY_NAME: LazyLock<FxHashMap<&str, Kind>> = LazyLock::new(|| {
            KINDS.iter().flat_map(|(kind, names)| names.split('|').map(|name| (name, *kind))).collect()
        });
        BY_NAME.get(&*name.to_ascii_lowercase()).copied()
    }
}
