//! Role words: what a target says that an element is.

use kashsearch_text::same_noun;

use crate::token::{Phrases, Words};

/// What a role word says that an element is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "most variants are named by their role word")]
pub enum Kind {
    Button,
    Link,
    /// Anything that is pressed. No word stands for it: it is the kind of a step that is itself a label.
    Command,
    /// The control with which a dialog closes itself.
    CloseControl,
    /// Any control.
    Control,
    /// Anything that takes a value.
    Field,
    TextField,
    SearchField,
    /// A field or a check box.
    Box,
    CheckBox,
    Radio,
    Switch,
    Dropdown,
    Option,
    MenuItem,
    Tab,
    /// A list of commands or links, or what opens one.
    Menu,
    Slider,
    Icon,
    Image,
    Video,
    Canvas,
    Progress,
    /// A heading of this level, or of any.
    Heading(Option<u8>),
    Text,
    Paragraph,
    Alert,
    Row,
    /// One of several records: a list item, a card, a result.
    Item,
    Article,
    Cell,
    Column,
    Table,
    List,
    Form,
    Dialog,
    Frame,
    Section,
    Navigation,
    Header,
    Footer,
    Sidebar,
    Main,
}

/// The most words in a role's name.
const MAX_NOUN: usize = 3;

/// Each kind's nouns in the singular. Replies and plugins get the first.
const NOUNS: &[(Kind, Phrases)] = &[
    (Kind::Button, "button|btn"),
    (Kind::Link, "link|hyperlink"),
    (Kind::CloseControl, "close-control"),
    (Kind::Control, "control|element|one"),
    (Kind::Field, "field|input|input field|input box|form field|editor|date picker|file input"),
    (Kind::TextField, "text field|textbox|text box|text input|textarea|text area"),
    (Kind::SearchField, "search field|search box|search bar|search input|searchbox"),
    (Kind::Box, "box|bar"),
    (Kind::CheckBox, "checkbox|check box|tick box"),
    (Kind::Radio, "radio|radio button"),
    (Kind::Switch, "switch|toggle"),
    (
        Kind::Dropdown,
        "dropdown|drop-down|drop down|select|combo|combobox|combo box|listbox|list box|select box|picker|selector\
        |dropdown menu|drop-down menu|dropdown list|drop-down list",
    ),
    (Kind::Option, "option|choice|suggestion"),
    (Kind::MenuItem, "menu item|menuitem|menu option|menu entry"),
    (Kind::Tab, "tab"),
    (Kind::Menu, "menu|submenu|context menu"),
    (Kind::Slider, "slider"),
    (Kind::Icon, "icon|icon button|symbol|arrow"),
    (Kind::Image, "image|img|picture|photo|thumbnail|logo"),
    (Kind::Video, "video"),
    (Kind::Canvas, "canvas"),
    (Kind::Progress, "progress bar|progressbar"),
    (Kind::Heading(None), "heading|headline|title"),
    (Kind::Heading(Some(1)), "h1"),
    (Kind::Heading(Some(2)), "h2"),
    (Kind::Heading(Some(3)), "h3"),
    (Kind::Text, "text|label|word|message|toast"),
    (Kind::Paragraph, "paragraph"),
    (Kind::Alert, "alert"),
    (Kind::Row, "row|table row|data row"),
    (Kind::Item, "item|list item|card|tile|entry|result|search result"),
    (Kind::Article, "article"),
    (Kind::Cell, "cell"),
    (Kind::Column, "column"),
    (Kind::Table, "table|grid"),
    (Kind::List, "list"),
    (Kind::Form, "form"),
    (Kind::Dialog, "dialog|dialog box|dialogue|modal|modal dialog|popup|pop-up|overlay"),
    (Kind::Frame, "frame|iframe"),
    (Kind::Section, "section|panel|area|region|group|pane|fieldset|toolbar|banner"),
    (Kind::Navigation, "navigation|nav|navbar|nav bar|navigation bar|navigation menu|menu bar|main menu"),
    (Kind::Header, "header|page header|site header|top bar"),
    (Kind::Footer, "footer|page footer|site footer"),
    (Kind::Sidebar, "sidebar|side bar|aside|side panel"),
    (Kind::Main, "main|main content|content area"),
];

impl Kind {
    /// Its usual noun.
    pub fn noun(self) -> &'static str {
        self.nouns().split('|').next().unwrap_or_default()
    }

    /// Whether it is a part of a page that is named by some of the text in it.
    pub fn is_container(self) -> bool {
        use Kind::*;
        self.is_record() || matches!(self, Cell | Column | Table | List | Form | Dialog | Section | Alert)
    }

    /// Whether it stands for one record among others like it.
    pub fn is_record(self) -> bool {
        matches!(self, Self::Row | Self::Item | Self::Article)
    }

    /// Whether it holds a value or a tick.
    pub fn is_field(self) -> bool {
        use Kind::*;
        matches!(self, Field | TextField | SearchField | Box | CheckBox | Radio | Switch | Dropdown | Slider)
    }

    /// Whether a person can act on it.
    pub fn is_control(self) -> bool {
        use Kind::*;
        self.is_field()
            || matches!(self, Button | Link | Command | CloseControl | Control | Option | MenuItem | Tab | Icon)
    }

    /// Each role word that `words` end with, and what precedes it. The shortest role word comes first.
    pub(crate) fn ending(words: Words<'_>) -> impl Iterator<Item = (Self, Words<'_>)> {
        let starts = (words.len().saturating_sub(MAX_NOUN)..words.len()).rev();
        starts.filter_map(move |at| Some((Self::of(words.skip(at))?, words.take(at))))
    }

    /// The longest role word that `words` start with, and what follows it.
    pub(super) fn starting(words: Words<'_>) -> Option<(Self, Words<'_>)> {
        (1..=words.len().min(MAX_NOUN)).rev().find_map(|at| Some((Self::of(words.take(at))?, words.skip(at))))
    }

    /// The kind that `words` name, in the singular or the plural.
    pub(super) fn of(words: Words<'_>) -> Option<Self> {
        let written = (words.len() <= MAX_NOUN).then(|| words.written().to_ascii_lowercase())?;
        let is_named = |noun: &str| noun.len() <= written.len() && same_noun(noun, &written);
        NOUNS.iter().find(|(_, nouns)| nouns.split('|').any(is_named)).map(|(kind, _)| *kind)
    }

    pub(super) fn is_singular(self, noun: Words<'_>) -> bool {
        noun.is(self.nouns())
    }

    fn nouns(self) -> Phrases {
        NOUNS.iter().find(|(kind, _)| *kind == self).map_or("control", |(_, nouns)| nouns)
    }
}
