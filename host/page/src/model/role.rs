//! What an element is to a person, from its ARIA role or else its tag.

use crate::dom::{Element, Flags};

/// What a node is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(missing_docs, reason = "most variants are the ARIA roles of the same name")]
pub enum Role {
    /// A text node.
    Text,
    /// An element with no meaning of its own.
    Generic,
    Link,
    Button,
    /// Anything typed into: inputs, text areas and editable content.
    TextBox,
    CheckBox,
    Radio,
    Switch,
    /// A native `<select>`.
    Select,
    /// A scripted drop-down or an input with suggestions.
    ComboBox,
    /// The list of a scripted selection. Its options are the controls.
    ListBox,
    Option,
    Slider,
    Tab,
    MenuItem,
    TreeItem,
    /// A file input.
    File,
    /// A plain element that behaves as a button.
    Clickable,
    Canvas,
    Heading,
    Image,
    /// Audio or video.
    Media,
    /// A progress bar or meter.
    Progress,
    Label,
    List,
    ListItem,
    Table,
    Row,
    Cell,
    HeaderCell,
    Dialog,
    Alert,
    /// A polite live region.
    Status,
    Form,
    /// A fieldset or any other named group of controls.
    Group,
    Menu,
    TabList,
    Article,
    Frame,
    Navigation,
    Main,
    Header,
    Footer,
    Aside,
    Search,
    /// A section or tab panel.
    Region,
}

impl Role {
    /// Whether a person can act on it. Controls get refs.
    pub fn is_control(self) -> bool {
        use Role::*;
        self.is_field() || matches!(self, Link | Button | Option | Tab | MenuItem | TreeItem | Clickable | Canvas)
    }

    /// Whether it holds a value or a tick, and is named by a label and not by its content.
    pub fn is_field(self) -> bool {
        use Role::*;
        self.is_checkable() || matches!(self, TextBox | Select | ComboBox | Slider | File)
    }

    /// Whether it is ticked or clear.
    pub fn is_checkable(self) -> bool {
        matches!(self, Self::CheckBox | Self::Radio | Self::Switch)
    }

    /// Whether it is one of the main parts of a page.
    pub fn is_landmark(self) -> bool {
        use Role::*;
        matches!(self, Navigation | Main | Header | Footer | Aside | Search | Form | Dialog)
    }

    /// Its name in data and in plugins: the ARIA role where there is one. These strings are public API.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Generic => "generic",
            Self::Link => "link",
            Self::Button => "button",
            Self::TextBox => "textbox",
            Self::CheckBox => "checkbox",
            Self::Radio => "radio",
            Self::Switch => "switch",
            Self::Select => "select",
            Self::ComboBox => "combobox",
            Self::ListBox => "listbox",
            Self::Option => "option",
            Self::Slider => "slider",
            Self::Tab => "tab",
            Self::MenuItem => "menuitem",
            Self::TreeItem => "treeitem",
            Self::File => "file",
            Self::Clickable => "clickable",
            Self::Canvas => "canvas",
            Self::Heading => "heading",
            Self::Image => "image",
            Self::Media => "media",
            Self::Progress => "progressbar",
            Self::Label => "label",
            Self::List => "list",
            Self::ListItem => "listitem",
            Self::Table => "table",
            Self::Row => "row",
            Self::Cell => "cell",
            Self::HeaderCell => "columnheader",
            Self::Dialog => "dialog",
            Self::Alert => "alert",
            Self::Status => "status",
            Self::Form => "form",
            Self::Group => "group",
            Self::Menu => "menu",
            Self::TabList => "tablist",
            Self::Article => "article",
            Self::Frame => "frame",
            Self::Navigation => "navigation",
            Self::Main => "main",
            Self::Header => "banner",
            Self::Footer => "contentinfo",
            Self::Aside => "complementary",
            Self::Search => "search",
            Self::Region => "region",
        }
    }

    /// The role of this name, which is one that [`Self::as_str`] gives or one of ARIA's.
    pub fn named(name: &str) -> Option<Self> {
        use Role::*;
        let beyond_aria = [Text, Generic, Select, File, Clickable, Canvas, Media, Label, Frame];
        beyond_aria.into_iter().find(|role| role.as_str() == name).or_else(|| Self::of_aria(name))
    }

    /// `in_content` tells whether an article or the like encloses it, whose header is not the page's.
    pub(super) fn of(element: &Element, in_content: bool) -> Self {
        let native = Self::of_tag(element, in_content);
        let declared = element.attribute("role").and_then(|roles| roles.split_whitespace().find_map(Self::of_aria));
        match declared {
            None if native == Self::Generic => Self::of_live_region(element),
            None => native,
            Some(_) if native == Self::Select => native,
            // No role takes away what a person can do with a native control.
            Some(role) if native.is_control() && !role.is_control() => native,
            Some(role) => role,
        }
    }

    fn of_live_region(element: &Element) -> Self {
        match element.attribute("aria-live") {
            Some("assertive") => Self::Alert,
            Some("polite") => Self::Status,
            _ => Self::Generic,
        }
    }

    fn of_tag(element: &Element, in_content: bool) -> Self {
        if element.flags.contains(Flags::EDITABLE) {
            return Self::TextBox;
        }
        match &*element.tag {
            "a" | "area" if element.value.is_some() => Self::Link,
            "button" | "summary" => Self::Button,
            "input" => Self::of_input(element),
            "textarea" => Self::TextBox,
            "select" => Self::Select,
            "option" => Self::Option,
            "canvas" => Self::Canvas,
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Self::Heading,
            "img" | "svg" => Self::Image,
            "video" | "audio" => Self::Media,
            "progress" | "meter" => Self::Progress,
            "label" => Self::Label,
            "ul" | "ol" | "menu" | "dl" => Self::List,
            "li" => Self::ListItem,
            "table" => Self::Table,
            "tr" => Self::Row,
            "td" => Self::Cell,
            "th" => Self::HeaderCell,
            "dialog" => Self::Dialog,
            "output" => Self::Status,
            "form" => Self::Form,
            "fieldset" | "details" => Self::Group,
            "article" => Self::Article,
            "iframe" | "frame" => Self::Frame,
            "nav" => Self::Navigation,
            "main" => Self::Main,
            "header" if !in_content => Self::Header,
            "footer" if !in_content => Self::Footer,
            "aside" => Self::Aside,
            "search" => Self::Search,
            "section" => Self::Region,
            _ => Self::Generic,
        }
    }

    fn of_input(element: &Element) -> Self {
        match element.attribute("type").unwrap_or_default().to_ascii_lowercase().as_str() {
            "hidden" => Self::Generic,
            "button" | "submit" | "reset" | "image" => Self::Button,
            "checkbox" => Self::CheckBox,
            "radio" => Self::Radio,
            "range" => Self::Slider,
            "file" => Self::File,
            _ => Self::TextBox,
        }
    }

    fn of_aria(role: &str) -> Option<Self> {
        Some(match role {
            "none" | "presentation" => Self::Generic,
            "link" => Self::Link,
            "button" => Self::Button,
            "textbox" | "searchbox" | "spinbutton" => Self::TextBox,
            "checkbox" | "menuitemcheckbox" => Self::CheckBox,
            "radio" | "menuitemradio" => Self::Radio,
            "switch" => Self::Switch,
            "combobox" => Self::ComboBox,
            "listbox" => Self::ListBox,
            "option" => Self::Option,
            "slider" => Self::Slider,
            "tab" => Self::Tab,
            "menuitem" => Self::MenuItem,
            "treeitem" => Self::TreeItem,
            "heading" => Self::Heading,
            "img" | "image" => Self::Image,
            "progressbar" | "meter" => Self::Progress,
            "list" => Self::List,
            "listitem" => Self::ListItem,
            "table" | "grid" | "treegrid" => Self::Table,
            "row" => Self::Row,
            "cell" | "gridcell" => Self::Cell,
            "columnheader" | "rowheader" => Self::HeaderCell,
            "dialog" | "alertdialog" => Self::Dialog,
            "alert" => Self::Alert,
            "status" | "log" => Self::Status,
            "form" => Self::Form,
            "group" | "radiogroup" | "toolbar" => Self::Group,
            "menu" | "menubar" => Self::Menu,
            "tablist" => Self::TabList,
            "article" => Self::Article,
            "navigation" => Self::Navigation,
            "main" => Self::Main,
            "banner" => Self::Header,
            "contentinfo" => Self::Footer,
            "complementary" => Self::Aside,
            "search" => Self::Search,
            "region" | "tabpanel" => Self::Region,
            _ => return None,
        })
    }
}
